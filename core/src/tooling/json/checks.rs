//! What can only be checked once a whole file is read: ids, relations, cycles and names.

use std::collections::{HashMap, HashSet};

use super::parser::{Checked, Parser, Token};
use super::reader::Values;
use super::scene::{LoadOptions, Part, Scene, Target};
use super::text::{excerpt, units_of, unquoted};
use crate::components::ComponentType;
use crate::world::World;

/// The position of each id. The string `"7"` and the number `7` are one id.
#[derive(Default)]
struct Ids {
    /// How many of the first entities are numbered from 1, as a save numbers them.
    counted: u32,
    others: HashMap<Vec<u16>, u32>,
}

/// An id without its quotes.
#[inline]
fn bare(id: Token<'_>) -> &str {
    unquoted(id.raw).unwrap_or(id.raw)
}

impl Ids {
    fn text_of(id: Token) -> Checked<Vec<u16>> {
        let is_integer = id.raw.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        let text = if is_integer { Some(id.raw.encode_utf16().collect()) } else { units_of(id.raw) };
        text.ok_or_else(|| id.mismatch("an id, which is a string or a whole number"))
    }

    /// The position that an id has if it is counted.
    #[inline]
    fn position_of(text: &str) -> Option<u32> {
        text.parse::<u32>().ok().filter(|_| !text.starts_with(['0', '+'])).map(|number| number - 1)
    }

    fn find(&self, id: Token) -> Checked<Option<u32>> {
        let counted = |text: &str| Self::position_of(text).filter(|&position| position < self.counted);
        if let Some(position) = counted(bare(id)) {
            return Ok(Some(position));
        }
        let text = Self::text_of(id)?;
        Ok(self.others.get(&text).copied().or_else(|| counted(&String::from_utf16_lossy(&text))))
    }

    #[inline]
    fn add(&mut self, id: Token, position: u32) -> Checked {
        if position == self.counted && Self::position_of(bare(id)) == Some(position) {
            self.counted += 1;
        } else if self.find(id)?.is_some() {
            return Err(id.place().problem(format!("Two entities have the id {}. Change one.", excerpt(id.raw))));
        } else {
            self.others.insert(Self::text_of(id)?, position);
        }
        Ok(())
    }

    fn resolve(&self, id: Token) -> Checked<u32> {
        self.find(id)?.ok_or_else(|| {
            id.place().problem(format!("No entity has the id {}. Correct it, or add that entity.", excerpt(id.raw)))
        })
    }
}

/// A member of an entity that is one scalar, and no component.
#[derive(Clone, Copy)]
pub(super) enum Label {
    Id,
    Name,
    Parent,
}

/// A scene whose ids are still text.
#[derive(Default)]
pub(super) struct Draft<'t> {
    pub scene: Scene,
    ids: Ids,
    /// For each relation, base and tag: its entity, its part, and its target or text.
    keyed: Vec<(u32, usize, Token<'t>)>,
    parents: Vec<(u32, Token<'t>)>,
    names: Vec<(u32, Vec<u16>, Token<'t>)>,
}

impl<'t> Draft<'t> {
    /// The position of the entity that is being read.
    #[inline]
    fn current(&self) -> u32 {
        self.scene.ends.len() as u32
    }

    #[inline]
    pub fn label(&mut self, label: Label, token: Token<'t>) -> Checked {
        match label {
            Label::Id => self.ids.add(token, self.current())?,
            _ if token.is_null() => {}
            Label::Name => {
                let text = units_of(token.raw).ok_or_else(|| token.mismatch("a string"))?;
                self.names.push((self.current(), text, token));
            }
            Label::Parent => self.parents.push((self.current(), token)),
        }
        Ok(())
    }

    /// Adds a part to the entity that is being read.
    #[inline]
    pub fn add(&mut self, part: Part) {
        if part.hosted {
            self.scene.hosted.push((self.current(), self.scene.parts.len()));
        }
        self.scene.parts.push(part);
    }

    /// Adds a tag, or a part whose target has the id `written`.
    pub fn add_keyed(&mut self, mut part: Part, written: Token<'t>) {
        if part.target == Target::None {
            part.target = Target::Entity(u32::MAX);
        }
        self.keyed.push((self.current(), self.scene.parts.len(), written));
        self.add(part);
    }

    /// Whether an entity that has been read has the plain component.
    pub fn holds(&self, entity: usize, ty: ComponentType) -> bool {
        self.scene.parts_of(entity).iter().any(|part| part.ty == ty && part.target == Target::None)
    }

    pub fn finish(
        mut self,
        parser: &mut Parser,
        values: Values,
        world: &World,
        options: &LoadOptions,
    ) -> Checked<Scene> {
        let resolved = values.references.iter().map(|&(at, id)| Ok((at, self.ids.resolve(id)?)));
        (self.scene.references, self.scene.values) = (resolved.collect::<Checked<_>>()?, values.wire);
        let bases = self.resolve_targets(world)?;
        check_acyclic(self.current(), &bases, "base")?;
        let parents = self.parents.iter().map(|&(child, id)| Ok((child, self.ids.resolve(id)?, id)));
        let parents: Vec<_> = parents.collect::<Checked<_>>()?;
        check_acyclic(self.current(), &parents, "ancestor")?;
        self.scene.parents = parents.into_iter().map(|(child, parent, _)| (child, parent)).collect();

        let mut given = HashSet::new();
        for (entity, text, name) in &self.names {
            if given.insert(text) && (options.replace || world.names.find(text).is_none()) {
                self.scene.names.push((*entity, text.clone()));
            } else {
                parser.warn(
                    name.place(),
                    (format!("The name {} is taken", excerpt(name.raw)), "Rename one of the two entities."),
                )?;
            }
        }
        Ok(self.scene)
    }

    /// Gives each relation its target, and lists the instances with their bases.
    fn resolve_targets(&mut self, world: &World) -> Checked<Vec<(u32, u32, Token<'t>)>> {
        let (mut bases, mut abstracts) = (Vec::new(), HashSet::new());
        for own in self.keyed.chunk_by(|a, b| a.0 == b.0) {
            let mut seen = HashSet::new();
            for &(entity, part, id) in own {
                let (ty, mut target) = (self.scene.parts[part].ty, self.scene.parts[part].target);
                if let Target::Entity(position) = &mut target {
                    *position = self.ids.resolve(id)?;
                    bases.extend((ty == ComponentType::BASE).then_some((entity, *position, id)));
                }
                self.scene.parts[part].target = target;
                let exclusive = world.storage.types.get(ty).exclusive;
                if own.len() > 1 && !seen.insert((ty, if exclusive { Target::None } else { target })) {
                    let text =
                        "This type of relation is exclusive, and the entity has one already. Remove one of them.";
                    return Err(if exclusive { id.place().problem(text) } else { id.repeated() });
                }
            }
        }
        for &(_, base, id) in &bases {
            if abstracts.insert(base) && !self.holds(base as usize, ComponentType::ABSTRACT) {
                let text = format!("The base {} is not abstract. Give it the component \"Abstract\".", excerpt(id.raw));
                return Err(id.place().problem(text));
            }
        }
        Ok(bases)
    }
}

/// Refuses links, at most one from each of `count` entities, that lead back to where they start.
fn check_acyclic(count: u32, links: &[(u32, u32, Token)], role: &str) -> Checked {
    // Each entity's link, until a walk has passed it, and the walk that did.
    let mut entities = vec![(None, usize::MAX); if links.is_empty() { 0 } else { count as usize }];
    links.iter().enumerate().for_each(|(link, &(from, ..))| entities[from as usize].0 = Some(link));
    for (walk, &(mut entity, ..)) in links.iter().enumerate() {
        while let Some(link) = entities[entity as usize].0.take() {
            entities[entity as usize].1 = walk;
            entity = links[link].1;
            if entities[entity as usize].1 == walk {
                return Err(links[link]
                    .2
                    .place()
                    .problem(format!("This makes the entity its own {role}. Break the cycle.")));
            }
        }
    }
    Ok(())
}
