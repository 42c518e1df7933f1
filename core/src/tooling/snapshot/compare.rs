//! Whether a saved type is unchanged, so that its bytes mean in this program what they meant in the one that saved.

use std::collections::{HashMap, HashSet};

use super::layout::is_tag;
use crate::tooling::{Field, Kind, Schemas, Type, TypeId};

pub(super) struct Comparison<'a> {
    old: &'a Schemas,
    new: &'a Schemas,
    results: HashMap<(TypeId, TypeId), bool>,
    /// For each saved type of objects that has been met, this program's.
    objects: HashMap<TypeId, TypeId>,
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a Schemas, new: &'a Schemas) -> Self {
        Self { old, new, results: HashMap::new(), objects: HashMap::new() }
    }

    /// Compares two types of components or resources, with all that they reach.
    pub fn is_unchanged(&mut self, old: TypeId, new: TypeId) -> bool {
        if let Some(&known) = self.results.get(&(old, new)) {
            return known;
        }
        let result = is_tag(self.old.get(old)) && is_tag(self.new.get(new))
            || self.are_one_table() && old == new
            || self.compare(old, new).is_some();
        *self.results.entry((old, new)).or_insert(result)
    }

    /// This program's type for that of a saved object, if an unchanged type reaches it.
    pub fn type_of_object(&self, old: TypeId) -> Option<TypeId> {
        if self.are_one_table() { Some(old) } else { self.objects.get(&old).copied() }
    }

    fn are_one_table(&self) -> bool {
        std::ptr::eq(self.old, self.new)
    }

    /// Gives none at the first difference.
    fn compare(&mut self, old: TypeId, new: TypeId) -> Option<()> {
        let (mut pending, mut seen) = (vec![(old, new)], HashSet::new());
        while let Some((old, new)) = pending.pop() {
            if !seen.insert((old, new)) {
                continue;
            }
            let (before, now) = (self.old.get(old), self.new.get(new));
            have_one_shape(before, now).then_some(())?;
            pending.extend(before.inner_types().zip(now.inner_types()));
            for subtype in self.old.subtypes(old).filter(|_| before.kind.is_reference()) {
                let own = if subtype == old { new } else { self.subtype_named(new, &self.old.get(subtype).name)? };
                (*self.objects.entry(subtype).or_insert(own) == own).then(|| pending.push((subtype, own)))?;
            }
        }
        Some(())
    }

    fn subtype_named(&self, base: TypeId, name: &str) -> Option<TypeId> {
        let mut named = self.new.named_subtypes(base).into_iter().filter(|&id| self.new.get(id).name == name);
        named.next().filter(|_| named.next().is_none())
    }
}

/// Compares all of two types but their names and their parts.
fn have_one_shape(old: &Type, new: &Type) -> bool {
    let same_place = |a: u32, b: u32| old.size.is_none() || a == b;
    let same_field = |(a, b): (&Field, &Field)| a.name == b.name && same_place(a.offset, b.offset);
    let same_kind = match (&old.kind, &new.kind) {
        (Kind::Struct(a), Kind::Struct(b)) | (Kind::Object(a), Kind::Object(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(same_field)
        }
        (Kind::Enum(a, before), Kind::Enum(b, now)) => {
            let now: HashSet<_> = now.iter().collect();
            a == b && before.iter().all(|member| now.contains(member))
        }
        (Kind::Scalar(a), Kind::Scalar(b)) => a == b,
        (&Kind::Nullable(_, a), &Kind::Nullable(_, b)) => same_place(a, b),
        (Kind::FixedArray(_, a), Kind::FixedArray(_, b)) | (Kind::Array(_, a), Kind::Array(_, b)) => a == b,
        (Kind::Surrogate { is_object: a, .. }, Kind::Surrogate { is_object: b, .. }) => a == b,
        (Kind::String, Kind::String) | (Kind::List(_), Kind::List(_)) | (Kind::Map(..), Kind::Map(..)) => true,
        (a, b) => *a == Kind::Abstract && a == b,
    };
    same_kind && (old.size, old.version) == (new.size, new.version)
}
