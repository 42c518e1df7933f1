//! Reading the members of a scene, with its entities' ids left as they are written.

use std::collections::HashMap;

use super::checks::Draft;
use super::document::Node;
use super::lookup::{self, Keys};
use super::objects::Objects;
use super::problems::{Checked, Warnings, push};
use super::reader::Values;
use super::scalars::integer_of;
use super::scene::{Part, Scene, Target, check_unlocked};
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
            };
            decoder.draft.scene.times = times.filter(|_| options.replace);
            resources.filter(|_| options.resources).map_or(Ok(()), |resources| decoder.typed(resources, false))?;
            entities.map_or(Ok(()), |entities| decoder.entities(entities, options.max_entities))?;
            let scene = decoder.draft.finish(decoder.values, world, options)?;
            scene.check_archetypes(entities.unwrap_or(root), options.archetype_limit(bytes.len())).map(|()| scene)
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
}

impl<'d> Decoder<'_, 'd> {
    fn entities(&mut self, node: Node<'d>, limit: u32) -> Checked {
        for (position, entity) in node.elements("the entities")?.enumerate() {
            if position >= limit as usize {
                let message = format!("The file has more than {limit} entities. Raise MaxEntities to load it.");
                return Err(entity.problem(message));
            }
            self.entity(entity)?;
        }
        Ok(())
    }

    fn entity(&mut self, node: Node<'d>) -> Checked {
        let names = ["id", "name", "parent", "isA", "tags", "components", "off", "relations", "links"];
        let [id, name, parent, base, tags, components, off, relations, links] =
            lookup::members((node, "an entity"), names, self.values.warnings)?;
        let given = |member: Option<Node<'d>>| member.filter(|node| !node.is_null());
        self.draft.label(id, given(name), given(parent))?;
        if let Some(base) = given(base) {
            self.draft.add_keyed(Part::new(ComponentType::BASE, Target::Entity(0)), base)?;
        }
        elements(tags, "the tags")?.try_for_each(|tag| self.tag(tag))?;
        components.map_or(Ok(()), |components| self.typed(components, true))?;
        elements(relations, "the relations")?.try_for_each(|relation| self.relation(relation))?;
        elements(links, "the links")?.try_for_each(|link| self.link(link))?;
        let position = self.draft.scene.end_entity()?;
        elements(off, "the components that are off")?.try_for_each(|name| self.switch_off(position, name))
    }

    /// Reads the value of a component or a resource.
    #[inline]
    fn part(&mut self, node: Node<'d>, known: Known, target: Target) -> Checked<Part> {
        let kind = &self.values.schemas.get(known.schema).kind;
        if node.is_null() && (kind.is_reference() || matches!(kind, Kind::String | Kind::Nullable(..))) {
            return Err(node.mismatch("a value, since a component or resource cannot be null"));
        }
        let (entities, objects) = (self.values.entities.len(), self.values.objects.all.len());
        let value = self.values.read(node, known.schema)?;
        let is_made_by_host = known.hosted || self.values.objects.all.len() > objects;
        self.draft.scene.hosts_entities |= is_made_by_host && self.values.entities.len() > entities;
        Ok(Part { ty: known.ty, target, value, hosted: known.hosted })
    }

    /// Reads the components of an entity, which are `stored` on it, or else the resources.
    #[inline]
    fn typed(&mut self, node: Node<'d>, stored: bool) -> Checked {
        let mut keys = Keys::default();
        for (key, value) in node.members(if stored { "the components" } else { "the resources" })? {
            let known = self.types.find(key, stored)?;
            keys.mark(key, known.map(|known| known.number))?;
            match known.map(|known| self.part(value, known, Target::None)).transpose()? {
                Some(part) if stored => self.draft.add(part)?,
                Some(part) => {
                    self.draft.scene.hosts_entities |= !self.values.entities.is_empty();
                    self.draft.scene.resources.push(part);
                }
                None => self.types.skip(key, self.values.warnings)?,
            }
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
        self.draft.add_keyed(Part::new(ComponentType::TAG, Target::Tag(number)), node)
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
        let part = match (known, value) {
            (None, _) => return Ok(()),
            (Some(known), Some(value)) => self.part(value, known, Target::Entity(0))?,
            (Some(known), None) if known.is_tag(self.values.schemas) => Part::new(known.ty, Target::Entity(0)),
            (Some(_), None) => return Err(target.problem("The relation has no member \"value\". Add it.")),
        };
        self.draft.add_keyed(part, target)
    }

    fn link(&mut self, node: Node<'d>) -> Checked {
        let [name, value] = lookup::members((node, "a link"), ["type", "value"], self.values.warnings)?;
        let (Some(known), value) = (self.type_of(node, name)?, required(node, "value", value)?) else { return Ok(()) };
        let kind = &self.values.schemas.get(known.schema).kind;
        if !kind.is_reference() && *kind != Kind::String {
            return Err(node.problem("Only an object can be linked. Make this a component, or a relation."));
        }
        let part = self.part(value, known, Target::None)?;
        let wire = &self.values.wire[part.value.start as usize..part.value.end as usize];
        let target = self.draft.link_to(known.ty, wire);
        self.draft.add_keyed(Part { target, ..part }, value)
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
