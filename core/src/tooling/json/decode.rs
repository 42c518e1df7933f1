//! Reading the members of a scene, with its entities' ids left as they are written.

use std::collections::HashMap;

use super::checks::Draft;
use super::document::Node;
use super::lookup::{self, Keys};
use super::objects::{Objects, version_of};
use super::problems::{Checked, Warnings, push};
use super::reader::Values;
use super::scalars::integer_of;
use super::scene::{Scene, SceneValue, Target, check_unlocked};
use super::text::units_of;
use super::types::{Known, Types};
use super::{FORMAT, LoadOptions, VERSION, clock, source};
use crate::components::ComponentType;
use crate::tooling::{Fault, Kind, Schemas};
use crate::world::World;

impl Scene {
    /// Reads a file and checks it against an unlocked world, which stays as it is.
    pub fn decode(world: &World, schemas: &Schemas, bytes: &[u8], options: &LoadOptions) -> Result<Self, Fault> {
        check_unlocked(world)?;
        let (mut scene, warnings) = source::parse(bytes, options, |root, warnings| {
            let version = read_version(root)?;
            let names = ["format", "version", "clock", "resources", "entities", "objects"];
            let [_, _, clock, resources, entities, objects] = lookup::members((root, "a scene"), names, warnings)?;
            let times = clock.map(|clock| clock::read(clock, warnings)).transpose()?;
            let mut decoder = Decoder {
                types: Types::new(world, schemas),
                values: Values::new(schemas, warnings, Objects::new(objects, version == 1)?, options.value_limit()),
                draft: Draft::default(),
                tags: HashMap::new(),
                max_tags: options.tag_limit(bytes.len()),
                may_override: false,
            };
            decoder.draft.scene.times = times.filter(|_| options.replace);
            resources.filter(|_| options.resources).map_or(Ok(()), |resources| decoder.typed(resources, false))?;
            entities.map_or(Ok(()), |entities| decoder.entities(entities, options.max_entities))?;
            let archetypes = options.archetype_limit(bytes.len());
            let scene = decoder.draft.finish(decoder.values, world, options, (archetypes, version > 1))?;
            scene.check_archetypes(entities.unwrap_or(root), archetypes).map(|()| scene)
        })?;
        scene.warnings = warnings;
        Ok(scene)
    }
}

/// Nothing else of a file is judged before it is known to be a scene that this release reads.
fn read_version(root: Node) -> Checked<u64> {
    let [format, version] = lookup::members((root, "a scene"), ["format", "version"], &mut Warnings::new(false))?;
    let start = format!("A scene starts with {{ \"format\": \"{FORMAT}\", \"version\": {VERSION}.");
    let missing = |name| root.problem(format!("The member \"{name}\" is missing. {start}"));
    let format = format.ok_or_else(|| missing("format"))?;
    if !format.name()?.eq_ignore_ascii_case(FORMAT) {
        return Err(format.mismatch(&format!("\"{FORMAT}\"")));
    }
    let node = version.ok_or_else(|| missing("version"))?;
    match integer_of(node.raw()) {
        Some(version) if version > VERSION.into() => Err(node.problem(format!(
            "The file has version {version}, and this release reads up to {VERSION}. Update Ferrecs to load it."
        ))),
        Some(version @ 1..) => Ok(version as u64),
        _ => Err(node.mismatch("a version from 1")),
    }
}

/// The elements of a member that may be missing.
fn elements<'d>(node: Option<Node<'d>>, what: &str) -> Checked<impl Iterator<Item = Node<'d>> + use<'d>> {
    Ok(node.map(|node| node.elements(what)).transpose()?.into_iter().flatten())
}

fn required<'d>(owner: Node, name: &str, member: Option<Node<'d>>) -> Checked<Node<'d>> {
    member.ok_or_else(|| owner.problem(format!("The member \"{name}\" is missing. Add it.")))
}

struct Decoder<'a, 'd> {
    types: Types<'a, 'd>,
    values: Values<'a, 'd>,
    draft: Draft<'d>,
    tags: HashMap<Vec<u16>, u32>,
    max_tags: usize,
    /// Whether the current entity may have a prefab, or stand for a part of one.
    may_override: bool,
}

impl<'d> Decoder<'_, 'd> {
    /// Reads entities, each followed by those that stand within it.
    fn entities(&mut self, node: Node<'d>, limit: u32) -> Checked {
        self.draft.weights.push(self.values.wire.len() as u32);
        let mut open = vec![(None, node.elements("the entities")?)];
        while let Some((outer, rest)) = open.last_mut() {
            let (outer, position) = (*outer, self.draft.current());
            let Some(entity) = rest.next() else {
                open.pop();
                continue;
            };
            if position >= limit {
                let message = format!("The file has more than {limit} entities. Raise MaxEntities to load it.");
                return Err(entity.problem(message));
            }
            if let Some(children) = self.entity(entity, outer)? {
                open.push((Some(position), children.elements("the children")?));
            }
            push(&mut self.draft.weights, self.values.wire.len() as u32)?;
        }
        Ok(())
    }

    /// Reads an entity that may stand within another, and gives its member `children`.
    fn entity(&mut self, node: Node<'d>, outer: Option<u32>) -> Checked<Option<Node<'d>>> {
        let names = [
            "id",
            "name",
            "parent",
            "concrete",
            "ifAbsent",
            "isA",
            "prefab",
            "tags",
            "components",
            "off",
            "relations",
            "links",
            "children",
        ];
        let [id, name, parent, concrete, if_absent, base, prefab, tags, components, off, relations, links, children] =
            lookup::members((node, "an entity"), names, self.values.warnings)?;
        let given = |member: Option<Node<'d>>| member.filter(|node| !node.is_null());
        let (position, name, prefab) = (self.draft.current(), given(name), given(prefab));
        let parent = match (outer, given(parent)) {
            (Some(_), Some(id)) => {
                return Err(id.problem("This entity is among its parent's children. Remove \"parent\"."));
            }
            (Some(_), None) => Some((outer, node)),
            (None, id) => id.map(|id| (None, id)),
        };
        self.draft.label(id, name, parent)?;
        for (flag, set) in [(concrete, &mut self.draft.concrete), (if_absent, &mut self.draft.if_absent)] {
            if let Some(flag) = flag
                && flag.raw().parse().map_err(|_| flag.mismatch("true or false"))?
            {
                set.insert(position);
            }
        }
        match (given(base), prefab) {
            (Some(_), Some(name)) => return Err(name.problem("An entity has one base. Remove \"isA\" or \"prefab\".")),
            (Some(id), None) => self.draft.add_keyed(SceneValue::new(ComponentType::BASE, Target::Entity(0)), id)?,
            (None, Some(name)) => push(&mut self.draft.instances, (position, name))?,
            (None, None) => {}
        }
        elements(tags, "the tags")?.try_for_each(|tag| self.tag(tag))?;
        self.may_override = prefab.is_some() || (name.is_some() && parent.is_some());
        components.map_or(Ok(()), |components| self.typed(components, true))?;
        elements(relations, "the relations")?.try_for_each(|relation| self.relation(relation))?;
        elements(links, "the links")?.try_for_each(|link| self.link(link))?;
        self.draft.scene.end_entity()?;
        elements(off, "the components that are off")?.try_for_each(|name| self.switch_off(position, name))?;
        Ok(children)
    }

    /// Reads the value of a component or a resource.
    #[inline]
    fn entry(&mut self, node: Node<'d>, known: Known, target: Target) -> Checked<SceneValue> {
        let kind = &self.values.schemas.get(known.schema).kind;
        if node.is_null() && (kind.is_reference() || matches!(kind, Kind::String | Kind::Nullable(..))) {
            return Err(node.mismatch("a value, since a component or resource cannot be null"));
        }
        let (entities, objects) = (self.values.entities.len(), self.values.objects.all.len());
        let value = self.values.read(node, known.schema)?;
        let is_made_by_host = known.hosted || self.values.objects.all.len() > objects;
        self.draft.scene.hosts_entities |= is_made_by_host && self.values.entities.len() > entities;
        Ok(SceneValue { ty: known.ty, target, value, hosted: known.hosted })
    }

    /// Reads the components of an entity, which are `stored` on it, or else the resources.
    #[inline]
    fn typed(&mut self, node: Node<'d>, stored: bool) -> Checked {
        let mut keys = Keys::default();
        for (key, value) in node.members(if stored { "the components" } else { "the resources" })? {
            let known = self.types.find(key, stored)?;
            keys.mark(key, known.map(|known| known.number))?;
            match known.map(|known| self.entry(value, known, Target::None)).transpose()? {
                Some(entry) if stored => {
                    known.filter(|_| self.may_override).map_or(Ok(()), |known| self.note_missing(value, known))?;
                    self.draft.add(entry)?;
                }
                Some(entry) if entry.hosted => self.draft.scene.hosted_resources.push(entry),
                Some(entry) => self.draft.scene.resources.push(entry),
                None => self.types.skip(key, self.values.warnings)?,
            }
        }
        Ok(())
    }

    /// Takes note of the fields that the next entry leaves out, unless it replaces a value whole.
    fn note_missing(&mut self, node: Node, known: Known) -> Checked {
        let ty = self.values.schemas.get(known.schema);
        if !ty.kind.has_fields() || version_of(node.member("\"$version\""), ty).ok() != Some(ty.version) {
            return Ok(());
        }
        let mut missing: Vec<_> = (0..ty.fields().len() as u32).collect();
        for (key, _) in node.members(&ty.name)? {
            match lookup::find((key, &key.name()?), ty.fields(), |field| (&field.name, &field.formerly))? {
                Some(given) => missing.retain(|&position| position as usize != given),
                None if ["\"$ref\"", "\"$type\"", "\"$value\""].contains(&key.raw()) => return Ok(()),
                None if !ty.private_fields.is_empty() => return Ok(()),
                None => {}
            }
        }
        if !missing.is_empty() {
            self.draft.scene.prefabs.partial.insert(self.draft.scene.entries.len(), (known.schema, missing));
        }
        Ok(())
    }

    fn tag(&mut self, node: Node<'d>) -> Checked {
        let is_blank = |text: &Vec<u16>| String::from_utf16_lossy(text).trim().is_empty();
        let text = units_of(node.raw()).filter(|text| !is_blank(text));
        let (text, scene) = (text.ok_or_else(|| node.mismatch("a tag that is not blank"))?, &mut self.draft.scene);
        let number = *self.tags.entry(text).or_insert_with_key(|text| {
            scene.tags.push(text.clone());
            scene.tags.len() as u32 - 1
        });
        if scene.tags.len() > self.max_tags {
            let limit = self.max_tags;
            return Err(node.problem(format!("The file has more than {limit} tags. Raise MaxTags to load it.")));
        }
        self.draft.add_keyed(SceneValue::new(ComponentType::TAG, Target::Tag(number)), node)
    }

    /// The type that a relation or a link names, unless it is skipped.
    fn type_of(&mut self, owner: Node, name: Option<Node<'d>>) -> Checked<Option<Known>> {
        let name = required(owner, "type", name)?;
        let known = self.types.find(name, true)?;
        if known.is_none() {
            self.types.skip(name, self.values.warnings)?;
        }
        Ok(known)
    }

    fn relation(&mut self, node: Node<'d>) -> Checked {
        let names = ["type", "target", "value"];
        let [name, target, value] = lookup::members((node, "a relation"), names, self.values.warnings)?;
        let (known, target) = (self.type_of(node, name)?, required(node, "target", target)?);
        let entry = match (known, value) {
            (None, _) => return Ok(()),
            (Some(known), Some(value)) => self.entry(value, known, Target::Entity(0))?,
            (Some(known), None) if known.is_tag(self.values.schemas) => SceneValue::new(known.ty, Target::Entity(0)),
            (Some(_), None) => return Err(target.problem("The relation has no member \"value\". Add it.")),
        };
        self.draft.add_keyed(entry, target)
    }

    fn link(&mut self, node: Node<'d>) -> Checked {
        let [name, value] = lookup::members((node, "a link"), ["type", "value"], self.values.warnings)?;
        let (Some(known), value) = (self.type_of(node, name)?, required(node, "value", value)?) else { return Ok(()) };
        let kind = &self.values.schemas.get(known.schema).kind;
        if !kind.is_reference() && *kind != Kind::String {
            return Err(node.problem("Only an object can be linked. Make this a component, or a relation."));
        }
        let entry = self.entry(value, known, Target::None)?;
        let wire = &self.values.wire[entry.value.start as usize..entry.value.end as usize];
        let target = self.draft.link_to(known.ty, wire);
        self.draft.add_keyed(SceneValue { target, ..entry }, value)
    }

    fn switch_off(&mut self, position: u32, name: Node<'d>) -> Checked {
        let is_held = |ty: &ComponentType| self.draft.scene.holds(position, *ty);
        match self.types.find(name, false)?.map(|known| known.ty).filter(is_held) {
            Some(ty) => push(&mut self.draft.scene.off, (position, ty)),
            None => {
                let cause = format!("The entity has no {} to switch off", name.shown());
                self.values.warnings.skip(name, cause, || "Correct or remove it.".into())
            }
        }
    }
}
