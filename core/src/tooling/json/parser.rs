//! The parser's events as calls on a [`Shape`], with the place of each and a limit on their depth.
//!
//! Scalars and keys are taken as raw text. That shows where they are, lets an `f32` be rounded once, and keeps
//! the lone surrogates that a Rust string cannot hold.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::de::StrRead;
use serde_json::value::RawValue;

use super::locator::{Locator, Place, string_length, too_deep};
use super::text::{excerpt, str_of};
use crate::tooling::Fault;

/// The most warnings that are listed. Each stands for all that have the same text.
const MAX_WARNINGS: usize = 100;

/// The parser's own input.
pub(super) type Input<'t> = serde_json::Deserializer<StrRead<'t>>;

/// The [`Parser`] keeps its own limit on depth.
pub(super) fn input_of(text: &str) -> Input<'_> {
    let mut input = Input::from_str(text);
    input.disable_recursion_limit();
    input
}

pub(super) enum Problem {
    At(Place, String),
    Other(Fault),
}

/// What is left out: its cause, and a sentence with the remedy.
pub(super) type Doubt = (String, &'static str);

/// Why reading ended early.
pub(super) enum Stop<E> {
    /// The parser's own error. It also carries a problem, which is then in [`Parser::problem`], through the parser.
    Syntax(E),
    Problem(Box<Problem>),
}

/// The result of a step that does not run the parser.
pub(super) type Checked<T = ()> = Result<T, Box<Problem>>;

impl<E> From<Box<Problem>> for Stop<E> {
    fn from(problem: Box<Problem>) -> Self {
        Self::Problem(problem)
    }
}

impl From<Fault> for Box<Problem> {
    fn from(fault: Fault) -> Self {
        Box::new(Problem::Other(fault))
    }
}

impl Place {
    #[cold]
    pub fn problem(self, message: impl Into<String>) -> Box<Problem> {
        Box::new(Problem::At(self, message.into()))
    }

    #[cold]
    pub fn mismatch(self, expected: &str, found: &str) -> Box<Problem> {
        self.problem(format!("Expected {expected}, but found {}. Correct the value.", excerpt(found)))
    }
}

/// A scalar or a key, as it stands in the text.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub raw: &'t str,
    offset: usize,
}

impl<'t> Token<'t> {
    pub fn place(self) -> Place {
        Place { from: self.offset, skipped: 0 }
    }

    pub fn is_null(self) -> bool {
        self.raw == "null"
    }

    #[inline]
    pub fn name(self) -> Checked<Cow<'t, str>> {
        str_of(self.raw).ok_or_else(|| self.mismatch("a string"))
    }

    #[cold]
    pub fn mismatch(self, expected: &str) -> Box<Problem> {
        self.place().mismatch(expected, self.raw)
    }

    #[cold]
    pub fn repeated(self) -> Box<Problem> {
        self.place().problem(format!("{} is given twice. Remove one of them.", excerpt(self.raw)))
    }
}

/// What an object or an array is read into.
pub(super) trait Shape<'t> {
    fn is_array(&self) -> bool {
        false
    }

    fn takes_null(&self) -> bool {
        false
    }

    /// What it stands for, such as "an entity".
    fn describe(&self) -> String;

    /// Reads the value of an object's member, or an array's element, whose key is empty.
    fn part<D: Deserializer<'t>>(&mut self, parser: &mut Parser<'t>, key: Token<'t>, value: D) -> Step<'t, D>;
}

/// The result of a step that runs the parser.
pub(super) type Step<'t, D, T = ()> = Result<T, Stop<<D as Deserializer<'t>>::Error>>;

pub(super) struct Parser<'t> {
    text: &'t str,
    next: Place,
    levels_left: u32,
    max_depth: u32,
    strict: bool,
    /// The first place and the count of each.
    warnings: HashMap<Doubt, (Place, usize)>,
    unlisted: usize,
    pub problem: Option<Box<Problem>>,
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t str, (max_depth, strict): (u32, bool)) -> Self {
        let (next, warnings) = Default::default();
        Self { text, next, levels_left: max_depth, max_depth, strict, warnings, unlisted: 0, problem: None }
    }

    /// Where the value that comes next starts.
    pub fn next_place(&self) -> Place {
        self.next
    }

    #[inline]
    fn note(&mut self, raw: &'t str) -> Token<'t> {
        let offset = raw.as_ptr().addr() - self.text.as_ptr().addr();
        self.next = Place { from: offset + raw.len(), skipped: 0 };
        Token { raw, offset }
    }

    /// Takes a whole value as text.
    #[inline]
    pub fn token<D: Deserializer<'t>>(&mut self, value: D) -> Step<'t, D, Token<'t>> {
        Ok(self.note(<&RawValue>::deserialize(value).map_err(Stop::Syntax)?.get()))
    }

    /// Passes over a value that has no use, with a warning about the name before it.
    pub fn skip<D: Deserializer<'t>>(&mut self, name: Token<'t>, value: D, doubt: Doubt) -> Step<'t, D> {
        self.warn(name.place(), doubt)?;
        let token = self.token(value)?;
        Ok(self.check_depth(token)?)
    }

    pub fn check_depth(&self, token: Token) -> Checked {
        too_deep(token.raw, self.levels_left)
            .map_or(Ok(()), |offset| Err(self.too_deep(Place { from: token.offset + offset, skipped: 0 })))
    }

    fn too_deep(&self, place: Place) -> Box<Problem> {
        place.problem(format!("This is nested more than {} levels deep. Raise MaxDepth to load it.", self.max_depth))
    }

    /// Takes note of something that is left out, or, if the load is strict, refuses it.
    pub fn warn(&mut self, place: Place, doubt: Doubt) -> Checked {
        if self.strict {
            return Err(place.problem(format!("{}. {}", doubt.0, doubt.1)));
        }
        if self.warnings.len() < MAX_WARNINGS || self.warnings.contains_key(&doubt) {
            self.warnings.entry(doubt).or_insert((place, 0)).1 += 1;
        } else {
            self.unlisted += 1;
        }
        Ok(())
    }

    pub fn warnings(self, locator: &mut Locator) -> Vec<String> {
        let mut warnings: Vec<_> =
            self.warnings.into_iter().map(|(doubt, (place, count))| (place, doubt, count)).collect();
        warnings.sort();
        let listed = warnings.into_iter().map(|(place, (cause, remedy), count)| {
            let others = if count == 1 { String::new() } else { format!(", here and in {} more places", count - 1) };
            locator.describe(place, format!("{cause}, so it was skipped{others}. {remedy}")).to_string()
        });
        listed.chain((self.unlisted > 0).then(|| format!("{} more things were skipped.", self.unlisted))).collect()
    }

    /// Reads an object or an array into a shape. Returns false for a null that the shape takes.
    #[inline]
    pub fn read<S: Shape<'t>, D: Deserializer<'t>>(&mut self, shape: &mut S, value: D) -> Step<'t, D, bool> {
        let place = self.next;
        self.next.skipped += 1;
        value.deserialize_any(Visit { parser: self, shape, place }).map_err(Stop::Syntax)
    }

    /// Reads a value that was taken as text before its type was known.
    pub fn reread<T>(
        &mut self,
        token: Token<'t>,
        read: impl FnOnce(&mut Self, &mut Input<'t>) -> Result<T, Stop<serde_json::Error>>,
    ) -> Checked<T> {
        let after = std::mem::replace(&mut self.next, token.place());
        self.levels_left -= 1;
        let outcome = read(self, &mut input_of(token.raw));
        (self.next, self.levels_left) = (after, self.levels_left + 1);
        outcome.map_err(|stop| match stop {
            Stop::Problem(problem) => problem,
            Stop::Syntax(_) => self.problem.take().unwrap_or_else(|| token.mismatch("a value of the type")),
        })
    }

    fn carry<E: Error>(&mut self, stop: Stop<E>) -> E {
        match stop {
            Stop::Syntax(error) => error,
            Stop::Problem(problem) => {
                self.problem = Some(problem);
                E::custom("")
            }
        }
    }
}

struct Visit<'a, 't, S> {
    parser: &'a mut Parser<'t>,
    shape: &'a mut S,
    place: Place,
}

impl<'t, S: Shape<'t>> Visit<'_, 't, S> {
    #[cold]
    fn refuse<E: Error>(&mut self, found: &str) -> E {
        let kind = if self.shape.is_array() { "an array" } else { "an object" };
        let problem = self.place.mismatch(&format!("{kind} for {}", self.shape.describe()), found);
        self.parser.carry(problem.into())
    }

    #[inline]
    fn enter<E: Error>(&mut self, is_array: bool) -> Result<(), E> {
        if is_array != self.shape.is_array() {
            return Err(self.refuse(if is_array { "an array" } else { "an object" }));
        }
        if self.parser.levels_left == 0 {
            return Err(self.parser.carry(self.parser.too_deep(self.place).into()));
        }
        self.parser.levels_left -= 1;
        Ok(())
    }
}

macro_rules! refuse {
    ($($visit:ident: $kind:ty),+) => {$(
        fn $visit<E: Error>(mut self, found: $kind) -> Result<bool, E> {
            Err(self.refuse(&format!("{found:?}")))
        }
    )+};
}

impl<'t, S: Shape<'t>> Visitor<'t> for Visit<'_, 't, S> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.shape.describe())
    }

    refuse!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: Error>(mut self) -> Result<bool, E> {
        if self.shape.takes_null() { Ok(false) } else { Err(self.refuse("null")) }
    }

    #[inline]
    fn visit_map<A: MapAccess<'t>>(mut self, mut members: A) -> Result<bool, A::Error> {
        self.enter(false)?;
        while let Some(key) = members.next_key_seed(Key(self.parser))? {
            members.next_value_seed(Part(self.parser, self.shape, key))?;
        }
        self.parser.levels_left += 1;
        Ok(true)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'t>>(mut self, mut elements: A) -> Result<bool, A::Error> {
        self.enter(true)?;
        while elements.next_element_seed(Part(self.parser, self.shape, Token { raw: "", offset: 0 }))?.is_some() {}
        self.parser.levels_left += 1;
        Ok(true)
    }
}

/// A member's key. As bytes it comes sooner than as raw text, and it may have lone surrogates too.
struct Key<'a, 't>(&'a mut Parser<'t>);

impl<'t> DeserializeSeed<'t> for Key<'_, 't> {
    type Value = Token<'t>;

    #[inline]
    fn deserialize<D: Deserializer<'t>>(self, key: D) -> Result<Token<'t>, D::Error> {
        key.deserialize_bytes(self)
    }
}

impl<'t> Visitor<'t> for Key<'_, 't> {
    type Value = Token<'t>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline]
    fn visit_borrowed_bytes<E>(self, content: &'t [u8]) -> Result<Token<'t>, E> {
        let start = content.as_ptr().addr() - self.0.text.as_ptr().addr();
        Ok(self.0.note(&self.0.text[start - 1..start + content.len() + 1]))
    }

    /// A key with escapes has been copied, but it is the first string after the last token.
    fn visit_bytes<E>(self, _: &[u8]) -> Result<Token<'t>, E> {
        let rest = self.0.text[self.0.next.from..].trim_start_matches(|char| char != '"');
        Ok(self.0.note(&rest[..string_length(rest.as_bytes())]))
    }
}

struct Part<'a, 't, S>(&'a mut Parser<'t>, &'a mut S, Token<'t>);

impl<'t, S: Shape<'t>> DeserializeSeed<'t> for Part<'_, 't, S> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'t>>(self, value: D) -> Result<(), D::Error> {
        self.1.part(self.0, self.2, value).map_err(|stop| self.0.carry(stop))
    }
}
