//! Reading an entity that is written like an earlier one, but for its scalars. Most of a large scene is such entities.
//!
//! Where the text between the scalars is the same, so are the keys, the types and the outcome of every check of those.
//! An entity that fits no pattern, or has a bad value, is left to the decoder, which reports all that is wrong.

use std::ops::Range;

use super::checks::{Draft, Label};
use super::parser::{Checked, Parser, Place, Token};
use super::reader::Values;
use super::scene::{Part, Target};
use crate::tooling::{Kind, Schemas, Type, TypeId};

/// How many patterns are tried. Each that does not fit costs a little.
const MAX_PATTERNS: usize = 4;
/// An entity with so many scalars gives no pattern.
const MAX_SCALARS: usize = 256;

/// Whether each scalar of the type has bytes of its own, and decides nothing but those.
pub(super) fn is_flat(schemas: &Schemas, id: TypeId) -> bool {
    schemas.reachable(id).into_iter().map(|id| schemas.get(id)).all(|ty| {
        let mut fields: Vec<_> = ty.fields().iter().map(|field| (field.offset, schemas.get(field.ty).size)).collect();
        fields.sort_unstable();
        let are_apart = |pair: &[(u32, Option<u32>)]| pair[0].0 + pair[0].1.unwrap_or(0) <= pair[1].0;
        ty.size.is_some() && !matches!(ty.kind, Kind::Nullable(..)) && fields.windows(2).all(are_apart)
    })
}

/// What a scalar of an entity is read as.
#[derive(Clone, Copy)]
pub(super) enum Role<'s> {
    Label(Label),
    /// Its type, and where it lies among the values.
    Value(&'s Type, usize),
}

/// The scalars of the entity that the decoder is reading, for as long as that may give a pattern.
#[derive(Default)]
pub(super) struct Trail<'s, 't> {
    scalars: Vec<(Token<'t>, Role<'s>)>,
    is_open: bool,
}

impl<'s, 't> Trail<'s, 't> {
    #[inline]
    pub fn note(&mut self, token: Token<'t>, role: Role<'s>) {
        if self.is_open {
            self.scalars.push((token, role));
            self.is_open = self.scalars.len() < MAX_SCALARS;
        }
    }

    /// The entity has a type that is not flat.
    #[inline]
    pub fn abandon(&mut self) {
        self.is_open = false;
    }
}

/// How far a load had come before an entity.
pub(super) struct Start {
    place: Place,
    bytes: usize,
    /// The number of warnings, and of components that are off.
    extras: (usize, usize),
}

/// An entity that has only labels, and plain components of flat types.
#[derive(Default)]
struct Pattern<'s, 't> {
    /// The text before each scalar.
    leads: Vec<(&'t str, Role<'s>)>,
    tail: &'t str,
    /// Its range of the values.
    bytes: Range<usize>,
    /// Its position in the file.
    entity: usize,
}

#[derive(Default)]
pub(super) struct Patterns<'s, 't> {
    /// The one that was last used comes first.
    known: Vec<Pattern<'s, 't>>,
    scalars: Vec<Token<'t>>,
}

impl<'s, 't> Patterns<'s, 't> {
    /// Before the decoder reads an entity.
    pub fn watch(parser: &Parser, values: &mut Values, draft: &Draft) -> Start {
        values.trail.scalars.clear();
        values.trail.is_open = true;
        Start { place: parser.next_place(), bytes: values.wire.len(), extras: extras_of(parser, draft) }
    }

    /// After the decoder has read that entity.
    pub fn learn(&mut self, start: Start, parser: &Parser<'t>, values: &mut Values<'s, 't>, draft: &Draft) {
        let entity = draft.scene.ends.len() - 1;
        let is_plain = draft.scene.parts_of(entity).iter().all(|part| part.target == Target::None);
        if !(std::mem::take(&mut values.trail.is_open) && is_plain && start.extras == extras_of(parser, draft)) {
            return;
        }
        let oldest = (self.known.len() == MAX_PATTERNS).then(|| self.known.pop()).flatten();
        let (mut leads, mut from) = (oldest.unwrap_or_default().leads, start.place);
        leads.clear();
        for &(token, role) in &values.trail.scalars {
            leads.push((parser.text_between(from, token.place()), role));
            from = token.end();
        }
        let (tail, bytes) = (parser.text_between(from, parser.next_place()), start.bytes..values.wire.len());
        self.known.insert(0, Pattern { leads, tail, bytes, entity });
    }

    /// Reads the next entity if it fits a pattern. Otherwise it gives false, and has changed nothing.
    #[inline]
    pub fn read(
        &mut self,
        parser: &mut Parser<'t>,
        values: &mut Values<'s, 't>,
        draft: &mut Draft<'t>,
    ) -> Checked<bool> {
        let (place, first) = (parser.next_place(), values.wire.len());
        let fitting = self.known.iter().position(|pattern| {
            parser.return_to(place);
            pattern.take_scalars(parser, &mut self.scalars)
        });
        let Some(fitting) = fitting.filter(|&position| self.known[position].append_values(&self.scalars, values))
        else {
            parser.return_to(place);
            return Ok(false);
        };
        self.known[fitting].add_entity(&self.scalars, first, draft)?;
        if fitting > 0 {
            self.known[..=fitting].rotate_right(1);
        }
        Ok(true)
    }
}

fn extras_of(parser: &Parser, draft: &Draft) -> (usize, usize) {
    (parser.doubts(), draft.scene.off.len())
}

impl<'s, 't> Pattern<'s, 't> {
    #[inline]
    fn take_scalars(&self, parser: &mut Parser<'t>, scalars: &mut Vec<Token<'t>>) -> bool {
        scalars.clear();
        for &(lead, _) in &self.leads {
            let Some(Ok(token)) = parser.accept_text(lead).then(|| parser.token()) else { return false };
            scalars.push(token);
        }
        parser.accept_text(self.tail)
    }

    /// Appends a copy of the pattern's values with other scalars, or nothing if one is bad or memory is short.
    #[inline]
    fn append_values(&self, scalars: &[Token<'t>], values: &mut Values<'s, 't>) -> bool {
        let (first, references) = (values.wire.len(), values.references.len());
        if !values.make_room(self.bytes.len()) {
            return false;
        }
        values.wire.extend_from_within(self.bytes.clone());
        for (&(_, role), &token) in self.leads.iter().zip(scalars) {
            if let Role::Value(ty, at) = role
                && values.put(ty, token, first + at - self.bytes.start).is_err()
            {
                values.wire.truncate(first);
                values.references.truncate(references);
                return false;
            }
        }
        true
    }

    /// Adds the entity whose values start at `first`.
    #[inline]
    fn add_entity(&self, scalars: &[Token<'t>], first: usize, draft: &mut Draft<'t>) -> Checked {
        for (&(_, role), &token) in self.leads.iter().zip(scalars) {
            if let Role::Label(label) = role {
                draft.label(label, token)?;
            }
        }
        let (scene, shift) = (&mut draft.scene, (first - self.bytes.start) as u32);
        for position in scene.range_of(self.entity) {
            let Part { ty, ref value, .. } = scene.parts[position];
            scene.parts.push(Part { value: value.start + shift..value.end + shift, ..Part::new(ty, Target::None) });
        }
        scene.end_entity();
        Ok(())
    }
}
