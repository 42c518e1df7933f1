//! Reading the objects that references lead to. Each gets its number when it is first met, and is read in its turn.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};

use super::document::Node;
use super::lookup;
use super::problems::{Checked, push};
use super::reader::{Values, elements_of};
use super::scalars::integer_of;
use crate::error::Error;
use crate::tooling::wire::{COMPARERS, Object};
use crate::tooling::{Fault, Kind, Scalar, Type, TypeId};

/// The keys of an object that wraps a value, to say more about it.
const WRAPPING: [&str; 4] = ["\"$ref\"", "\"$type\"", "\"$comparer\"", "\"$value\""];

#[derive(Default)]
pub(super) struct Objects<'d> {
    pub all: Vec<Object>,
    /// The contents of the last of them, which have not been read yet.
    unread: VecDeque<Node<'d>>,
    /// The file's table of objects: each one's text, and its number once it has been met.
    table: HashMap<Cow<'d, str>, (Node<'d>, u32)>,
    /// Whether the file is from before keys that start with `$` had a meaning.
    is_plain: bool,
    /// For a declared type and the text of a `$type`, the exact type.
    subtypes: HashMap<(TypeId, &'d str), TypeId>,
}

impl<'d> Objects<'d> {
    pub fn new(table: Option<Node<'d>>, is_plain: bool) -> Checked<Self> {
        let mut objects = Self { is_plain, ..Self::default() };
        for (key, value) in table.map(|table| table.members("the objects")).transpose()?.into_iter().flatten() {
            objects.table.try_reserve(1).map_err(|_| Fault::from(Error::OutOfMemory))?;
            if objects.table.insert(key.name()?, (value, 0)).is_some() {
                return Err(key.repeated());
            }
        }
        Ok(objects)
    }

    /// The member `key` of an object that only wraps a value.
    fn wrapped(&self, node: Node<'d>, key: &str) -> Option<Node<'d>> {
        let value = node.member(key).filter(|_| !self.is_plain)?;
        node.members("").ok()?.all(|(key, _)| WRAPPING.contains(&key.raw())).then_some(value)
    }

    fn add(&mut self, object: Object, content: Node<'d>) -> Checked<u32> {
        self.unread.try_reserve(1).map_err(|_| Fault::from(Error::OutOfMemory))?;
        self.unread.push_back(content);
        push(&mut self.all, object).map(|()| self.all.len() as u32)
    }
}

/// The version that a `$version` gives, which is 1 without one.
pub(super) fn version_of(given: Option<Node>, ty: &Type) -> Checked<u32> {
    let Some(given) = given else { return Ok(1) };
    match integer_of(given.raw()) {
        Some(version) if version > ty.version.into() => Err(given.problem(format!(
            "This {} has version {version}, and the program knows up to {}. Load it with a newer program.",
            ty.name, ty.version
        ))),
        Some(version @ 1..) => Ok(version as u32),
        _ => Err(given.mismatch("a version from 1")),
    }
}

/// Whether a map with such keys is written as an object, and not as an array of pairs.
pub(super) fn is_name(key: &Type) -> bool {
    matches!(key.kind, Kind::String | Kind::Enum(..)) || matches!(key.kind, Kind::Scalar(own) if own.is_integer())
}

impl<'d> Values<'_, 'd> {
    /// The number of the object that a reference of the type `declared` leads to, or 0 for null.
    pub fn refer(&mut self, node: Node<'d>, declared: TypeId) -> Checked<u32> {
        if node.is_null() {
            return Ok(0);
        }
        let Some(id) = self.objects.wrapped(node, "\"$ref\"") else { return self.introduce(node, declared) };
        let name = if id.is_string() { id.name()? } else { id.raw().into() };
        match self.objects.table.get(&name) {
            None => Err(id.problem(format!("No object has the id {}. Correct it, or add that object.", id.shown()))),
            Some(&(text, 0)) => {
                let number = self.introduce(text, declared)?;
                self.objects.table.insert(name, (text, number));
                Ok(number)
            }
            Some(&(_, number)) => match self.objects.all[number as usize - 1].ty {
                exact if self.schemas.subtypes(declared).any(|subtype| subtype == exact) => Ok(number),
                exact => Err(id.expected(
                    &format!("a {}", self.schemas.get(declared).name),
                    &format!("the id of a {}", self.schemas.get(exact).name),
                )),
            },
        }
    }

    /// Numbers a new object.
    fn introduce(&mut self, node: Node<'d>, declared: TypeId) -> Checked<u32> {
        let wrapped = self.objects.wrapped(node, "\"$value\"");
        let kind = &self.schemas.get(declared).kind;
        let is_typed = wrapped.is_some() || matches!(kind, Kind::Object(_) | Kind::Abstract);
        let id = match node.member("\"$type\"").filter(|_| is_typed) {
            Some(name) => self.subtype(declared, name)?,
            None if *kind == Kind::Abstract => return Err(self.untyped(node, declared)),
            None => declared,
        };
        let (ty, content) = (self.schemas.get(id), wrapped.unwrap_or(node));
        if id != declared && wrapped.is_none() && !ty.kind.has_fields() {
            return Err(node.problem(format!("Expected only \"$type\" and \"$value\" for a {}. Correct it.", ty.name)));
        }
        if ty.kind.has_fields()
            && let Some(number) = self.migrate(content, id, None)?
        {
            return Ok(number);
        }
        let mut object = Object { ty: id, ..Object::default() };
        if let Some(name) = wrapped.and(node.member("\"$comparer\"")) {
            let found = lookup::find((name, &name.name()?), &COMPARERS, |name| (name, &[]))?;
            let found = found.filter(|_| matches!(ty.kind, Kind::List(_) | Kind::Map(..)));
            let unknown = || name.mismatch(&format!("a set's or a dictionary's comparer ({})", COMPARERS.join(", ")));
            object.option = found.ok_or_else(unknown)? as u32 + 1;
        }
        self.objects.add(object, content)
    }

    #[cold]
    fn untyped(&self, node: Node, declared: TypeId) -> Box<super::problems::Problem> {
        let known = self.schemas.subtypes(declared).take(3).map(|id| format!("\"{}\"", self.schemas.get(id).name));
        let (name, known) = (&self.schemas.get(declared).name, known.collect::<Vec<_>>().join(" or "));
        let example = if known.is_empty() { known } else { format!(", such as {known}") };
        node.problem(format!("A {name} has to say which type it is. Write an object with a \"$type\"{example}."))
    }

    fn subtype(&mut self, declared: TypeId, name: Node<'d>) -> Checked<TypeId> {
        if let Some(&known) = self.objects.subtypes.get(&(declared, name.raw())) {
            return Ok(known);
        }
        let schemas = self.schemas;
        let ids = schemas.named_subtypes(declared);
        let found = lookup::find((name, &name.name()?), &ids, |&id| (&schemas.get(id).name, &schemas.get(id).formerly));
        let id = ids[found?.ok_or_else(|| {
            name.problem(format!(
                "No known subtype of {} is named {}. {}Mark the type [Reflect] or, if it was renamed, give it that \
                 former name.",
                schemas.get(declared).name,
                name.shown(),
                lookup::nearest(name, ids.iter().map(|&id| &*schemas.get(id).name))
            ))
        })?];
        schemas.check_whole(id)?;
        self.objects.subtypes.insert((declared, name.raw()), id);
        Ok(id)
    }

    /// If a struct or an object is of an earlier version, numbers it as an object that the host converts.
    pub fn migrate(&mut self, node: Node<'d>, id: TypeId, destination: Option<u32>) -> Checked<Option<u32>> {
        let ty = self.schemas.get(id);
        let version = version_of(node.member("\"$version\""), ty)?;
        if version == ty.version {
            return Ok(None);
        }
        let old = ty.migration(version).ok_or_else(|| {
            node.problem(format!(
                "This {} has version {version}, and no migration leads from that to version {1}. Register one or, \
                 if the value has today's fields, add \"$version\": {1}.",
                ty.name, ty.version
            ))
        })?;
        if self.objects.subtypes.insert((old, ""), old).is_none() {
            self.schemas.check_whole(old)?;
        }
        self.objects.add(Object { ty: id, option: version, content: 0..0, destination }, node).map(Some)
    }

    /// Reads the objects that have been numbered, and those that they lead to.
    #[inline]
    pub fn read_objects(&mut self) -> Checked {
        while let Some(node) = self.objects.unread.pop_front() {
            let (index, start) = (self.objects.all.len() - self.objects.unread.len() - 1, self.wire.len() as u32);
            let Object { ty, option, .. } = self.objects.all[index];
            self.append_content(node, self.schemas.get(ty).migration(option).unwrap_or(ty))?;
            self.objects.all[index].content = start..self.wire.len() as u32;
        }
        Ok(())
    }

    fn append_content(&mut self, node: Node<'d>, id: TypeId) -> Checked {
        let ty = self.schemas.get(id);
        match ty.kind {
            Kind::Struct(_) | Kind::Object(_) => {
                self.grow(node, if ty.is_versioned_struct() { 4 } else { 0 })?;
                self.append_fields(node, ty, true)
            }
            Kind::List(element) => {
                let mut elements = node.elements(&ty.name)?;
                self.append_number(node, elements.clone().count() as u32)?;
                elements.try_for_each(|node| self.append(node, element))
            }
            Kind::Map(key, value) if is_name(self.schemas.get(key)) && !node.is_array() => {
                self.append_entries(node, node.members(&ty.name)?.map(Ok), (key, value))
            }
            Kind::Map(key, value) => {
                let pair = |pair| {
                    let mut both = elements_of(pair, "a key and its value", 2)?;
                    Ok(both.next().zip(both.next()).expect("they were counted"))
                };
                self.append_entries(node, node.elements(&ty.name)?.map(pair), (key, value))
            }
            Kind::Array(element, rank) => self.append_array(node, &ty.name, element, rank),
            Kind::Surrogate { value, .. } => self.append(node, value),
            _ if node.is_null() => Err(node.mismatch(&format!("a {}", ty.name))),
            _ => self.append(node, id),
        }
    }

    fn append_entries(
        &mut self,
        node: Node,
        entries: impl Iterator<Item = Checked<(Node<'d>, Node<'d>)>> + Clone,
        (keys, values): (TypeId, TypeId),
    ) -> Checked {
        self.append_number(node, entries.clone().count() as u32)?;
        let (kind, mut seen) = (&self.schemas.get(keys).kind, HashSet::new());
        for entry in entries {
            let ((key, value), at) = (entry?, self.wire.len());
            if key.is_null() && (kind.is_reference() || *kind == Kind::String) {
                return Err(key.mismatch("a key"));
            }
            self.append(key, keys)?;
            // The host compares the keys that have parts.
            let identity = match kind {
                Kind::Scalar(Scalar::Entity) => Some(key.raw().trim_matches('"').as_bytes()),
                _ => is_name(self.schemas.get(keys)).then(|| &self.wire[at..]),
            };
            if identity.is_some_and(|identity| !seen.insert(identity.to_vec())) {
                return Err(key.repeated());
            }
            self.append(value, values)?;
        }
        Ok(())
    }

    /// Reads arrays within arrays, or the lengths of an array that has no elements.
    fn append_array(&mut self, node: Node<'d>, name: &str, element: TypeId, rank: u32) -> Checked {
        if let Some(given) = node.member("\"$lengths\"") {
            let length = |node: Node| integer_of(node.raw()).and_then(|length| u32::try_from(length).ok());
            let lengths: Option<Vec<_>> = elements_of(given, "the lengths", rank)?.map(length).collect();
            let lengths = lengths.filter(|all| all.contains(&0) && all.iter().all(|&one| one <= i32::MAX as u32));
            let lengths = lengths.ok_or_else(|| given.expected("lengths of which one is 0", &given.shown()))?;
            return lengths.into_iter().try_for_each(|length| self.append_number(node, length));
        }
        let (mut lengths, mut first) = (Vec::new(), Some(node));
        for _ in 0..rank {
            let elements = first.map(|first| first.elements(name)).transpose()?.into_iter().flatten();
            lengths.push(elements.clone().count() as u32);
            self.append_number(node, lengths[lengths.len() - 1])?;
            first = { elements }.next();
        }
        self.append_rows(node, name, element, &lengths)
    }

    fn append_rows(&mut self, node: Node<'d>, name: &str, element: TypeId, lengths: &[u32]) -> Checked {
        let Some((&length, inner)) = lengths.split_first() else { return self.append(node, element) };
        elements_of(node, name, length)?.try_for_each(|row| self.append_rows(row, name, element, inner))
    }
}
