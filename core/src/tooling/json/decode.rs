//! Reading the members of a scene, with its entities' ids left as they are written.

use std::collections::HashMap;

use super::checks::{Draft, Label};
use super::lookup::Keys;
use super::parser::{Checked, Doubt, Parser, Shape, Token};
use super::patterns::{Patterns, Role};
use super::reader::Values;
use super::scalars::integer_of;
use super::scene::{LoadOptions, Part, Scene, Target, check_unlocked};
use super::text::{excerpt, units_of};
use super::types::{Known, Types};
use super::{FORMAT, MAX_LEVELS, VERSION, source};
use crate::components::ComponentType;
use crate::tooling::{Fault, Schemas, files};
use crate::world::World;

/// The most bytes of text, and of values, whatever the options say. A .NET span holds no more.
const MAX_BYTES: u64 = i32::MAX as u64;

const CORRECT: &str = "Correct or remove it.";

impl Scene {
    /// Reads a file and checks it against an unlocked world, which stays as it is.
    pub fn decode(world: &World, schemas: &Schemas, bytes: &[u8], options: &LoadOptions) -> Result<Self, Fault> {
        check_unlocked(world)?;
        files::check_size(bytes.len() as u64, options.max_bytes.min(MAX_BYTES))?;
        let settings = (options.max_depth.min(MAX_LEVELS), options.strict);
        let (mut scene, warnings) = source::parse(bytes, settings, |parser| {
            let values = Values::new(schemas, options.max_bytes.saturating_mul(4).min(MAX_BYTES) as usize);
            let (types, draft, tags) = (Types::new(world, schemas), Draft::default(), HashMap::new());
            let mut decoder =
                Decoder { options, types, values, draft, tags, off: Vec::new(), patterns: Patterns::default() };
            decoder.read(parser, Level::Scene)?;
            decoder.draft.finish(parser, decoder.values, world, options)
        })?;
        scene.warnings = warnings;
        Ok(scene)
    }
}

/// An object or an array of the format.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Scene,
    Resources,
    Entities,
    Entity,
    Tags,
    Components,
    Off,
    Relations,
    Relation,
}

impl Level {
    /// The names of its members. Those that it must have come first, and the number says how many they are.
    fn members(self) -> (&'static [&'static str], usize) {
        match self {
            Self::Scene => (&["format", "version", "resources", "entities"], 2),
            Self::Entity => (&["id", "name", "parent", "isA", "tags", "components", "off", "relations"], 0),
            Self::Relation => (&["type", "target", "value"], 2),
            _ => (&[], 0),
        }
    }
}

struct Decoder<'s, 't> {
    options: &'s LoadOptions,
    types: Types<'s, 't>,
    values: Values<'s, 't>,
    draft: Draft<'t>,
    tags: HashMap<Vec<u16>, u32>,
    /// The names in the current entity's `off`.
    off: Vec<Token<'t>>,
    patterns: Patterns<'s, 't>,
}

/// A level that is being read.
struct Open<'a, 's, 't> {
    decoder: &'a mut Decoder<'s, 't>,
    level: Level,
    keys: Keys,
    relation: Relation<'t>,
}

/// The members of a relation, which may come in any order.
#[derive(Default)]
struct Relation<'t> {
    /// None before the type is read, and then whether it is known.
    known: Option<Option<Known>>,
    target: Option<Token<'t>>,
    /// A value that came before its type.
    early: Option<Token<'t>>,
    part: Option<Part>,
}

impl<'s, 't> Decoder<'s, 't> {
    fn read(&mut self, parser: &mut Parser<'t>, level: Level) -> Checked {
        let place = parser.next_place();
        let mut open = Open { decoder: self, level, keys: Keys::default(), relation: Relation::default() };
        parser.read(&mut open)?;
        let (members, required) = level.members();
        if let Some(lacking) = (0..required).find(|&member| !open.keys.has(member)) {
            let remedy = match level {
                Level::Scene => format!("A scene starts with {{ \"format\": \"{FORMAT}\", \"version\": {VERSION}."),
                _ => "Add it.".into(),
            };
            return Err(place.problem(format!("The member \"{}\" is missing. {remedy}", members[lacking])));
        }
        let relation = open.relation;
        match level {
            Level::Entity => self.end_entity(parser)?,
            Level::Relation => self.end_relation(parser, relation)?,
            _ => {}
        }
        Ok(())
    }

    fn entity(&mut self, parser: &mut Parser<'t>) -> Checked {
        if !self.patterns.read(parser, &mut self.values, &mut self.draft)? {
            let start = Patterns::watch(parser, &mut self.values, &self.draft);
            self.read(parser, Level::Entity)?;
            self.patterns.learn(start, parser, &mut self.values, &self.draft);
        }
        Ok(())
    }

    fn label(&mut self, label: Label, token: Token<'t>) -> Checked {
        self.values.trail.note(token, Role::Label(label));
        self.draft.label(label, token)
    }

    /// Reads the value of a component or a resource.
    #[inline]
    fn part(&mut self, parser: &mut Parser<'t>, known: Known) -> Checked<Part> {
        let (place, start, references) = (parser.next_place(), self.values.wire.len(), self.values.references.len());
        if !known.is_flat {
            self.values.trail.abandon();
        }
        self.values.append(parser, known.schema)?;
        if known.is_null(self.values.schemas, &self.values.wire[start..]) {
            return Err(place.mismatch("a value, since a component or resource cannot be null", "null"));
        }
        Ok(Part {
            value: start as u32..self.values.wire.len() as u32,
            hosted: known.hosted,
            names_entities: self.values.references.len() > references,
            ..Part::new(known.ty, Target::None)
        })
    }

    /// Reads a member of `components` or `resources`.
    #[inline]
    fn typed(&mut self, parser: &mut Parser<'t>, (level, keys): (Level, &mut Keys), key: Token<'t>) -> Checked {
        let Some(known) = self.types.find(key, level == Level::Components)? else {
            return if keys.admit_unknown(key)? { parser.skip(key, unknown(key)) } else { Err(key.repeated()) };
        };
        if !keys.mark(known.number) {
            return Err(key.repeated());
        }
        let part = self.part(parser, known)?;
        if level == Level::Components {
            self.draft.add(part);
        } else {
            self.draft.scene.resources.push(part);
        }
        Ok(())
    }

    fn tag(&mut self, token: Token<'t>) -> Checked {
        let is_blank = |text: &Vec<u16>| String::from_utf16_lossy(text).trim().is_empty();
        let text = units_of(token.raw).filter(|text| !is_blank(text));
        let (text, scene) = (text.ok_or_else(|| token.mismatch("a tag that is not blank"))?, &mut self.draft.scene);
        let number = *self.tags.entry(text).or_insert_with_key(|text| {
            scene.tags.push(text.clone());
            scene.tags.len() as u32 - 1
        });
        self.draft.add_keyed(Part::new(ComponentType::TAG, Target::Tag(number)), token);
        Ok(())
    }

    fn end_relation(&mut self, parser: &mut Parser<'t>, relation: Relation<'t>) -> Checked {
        let (Some(Some(known)), Some(target)) = (relation.known, relation.target) else {
            return relation.early.map_or(Ok(()), |value| parser.check_depth(value));
        };
        let part = match (relation.part, relation.early) {
            (Some(part), _) => part,
            (None, Some(value)) => parser.reread(value, |parser| self.part(parser, known))?,
            (None, None) if known.is_tag(self.values.schemas) => Part::new(known.ty, Target::None),
            (None, None) => return Err(target.place().problem("The relation has no member \"value\". Add it.")),
        };
        self.draft.add_keyed(part, target);
        Ok(())
    }

    fn end_entity(&mut self, parser: &mut Parser<'t>) -> Checked {
        let position = self.draft.scene.ends.len();
        self.draft.scene.end_entity();
        for name in self.off.drain(..) {
            let is_held = |ty: &ComponentType| self.draft.holds(position, *ty);
            match self.types.find(name, false)?.map(|known| known.ty).filter(is_held) {
                Some(ty) => self.draft.scene.off.push((position as u32, ty)),
                None => parser
                    .warn(name.place(), (format!("The entity has no {} to switch off", excerpt(name.raw)), CORRECT))?,
            }
        }
        Ok(())
    }
}

fn unknown(name: Token) -> Doubt {
    let remedy =
        "Mark the type [Reflect], or register it before the load. If it was renamed, give it that former name.";
    (format!("No known type is named {}", excerpt(name.raw)), remedy)
}

impl<'t> Open<'_, '_, 't> {
    /// Reads a member that has one of the format's own names.
    fn member(&mut self, parser: &mut Parser<'t>, name: &str) -> Checked {
        let (decoder, relation) = (&mut *self.decoder, &mut self.relation);
        let token = match name {
            "components" => return decoder.read(parser, Level::Components),
            "resources" => return decoder.read(parser, Level::Resources),
            "entities" => return decoder.read(parser, Level::Entities),
            "tags" => return decoder.read(parser, Level::Tags),
            "off" => return decoder.read(parser, Level::Off),
            "relations" => return decoder.read(parser, Level::Relations),
            "value" => match relation.known.flatten() {
                Some(known) => return decoder.part(parser, known).map(|part| relation.part = Some(part)),
                None => parser.token()?,
            },
            _ => parser.token()?,
        };
        match name {
            "id" => decoder.label(Label::Id, token)?,
            "format" if !token.name()?.eq_ignore_ascii_case(FORMAT) => Err(token.mismatch(&format!("\"{FORMAT}\"")))?,
            "version" => check_version(token)?,
            "name" => decoder.label(Label::Name, token)?,
            "parent" => decoder.label(Label::Parent, token)?,
            "isA" if !token.is_null() => decoder.draft.add_keyed(Part::new(ComponentType::BASE, Target::None), token),
            "target" => relation.target = Some(token),
            "value" => relation.early = Some(token),
            "type" if relation.known.insert(decoder.types.find(token, true)?).is_none() => {
                parser.warn(token.place(), unknown(token))?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn check_version(token: Token) -> Checked {
    match integer_of(token.raw) {
        Some(version) if version > VERSION.into() => Err(token.place().problem(format!(
            "The file has version {version}, and this release reads up to {VERSION}. Update Ferrecs to load it."
        ))),
        Some(1..) => Ok(()),
        _ => Err(token.mismatch("a version from 1")),
    }
}

impl<'t> Shape<'t> for Open<'_, '_, 't> {
    fn is_array(&self) -> bool {
        matches!(self.level, Level::Entities | Level::Tags | Level::Off | Level::Relations)
    }

    fn describe(&self) -> String {
        let text = match self.level {
            Level::Scene => "a scene",
            Level::Resources => "the resources",
            Level::Entities => "the entities",
            Level::Entity => "an entity",
            Level::Tags => "the tags",
            Level::Components => "the components",
            Level::Off => "the components that are off",
            Level::Relations => "the relations",
            Level::Relation => "a relation",
        };
        text.into()
    }

    fn part(&mut self, parser: &mut Parser<'t>, key: Token<'t>) -> Checked {
        let (limit, decoder) = (self.decoder.options.max_entities, &mut *self.decoder);
        match self.level {
            Level::Components | Level::Resources => decoder.typed(parser, (self.level, &mut self.keys), key),
            Level::Entities if decoder.draft.scene.ends.len() >= limit as usize => {
                let message = format!("The file has more than {limit} entities. Raise MaxEntities to load it.");
                Err(parser.next_place().problem(message))
            }
            Level::Entities => decoder.entity(parser),
            Level::Relations => decoder.read(parser, Level::Relation),
            Level::Tags => decoder.tag(parser.token()?),
            Level::Off => parser.token().map(|name| decoder.off.push(name)),
            level => match self.keys.admit(key, level.members().0, |name| (name, &[]))? {
                Some(member) => self.member(parser, level.members().0[member]),
                None => parser.skip(key, (format!("The format has no member {} here", excerpt(key.raw)), CORRECT)),
            },
        }
    }
}
