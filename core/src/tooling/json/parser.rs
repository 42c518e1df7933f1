//! A text as calls on a [`Shape`], with the place of each and a limit on their depth.
//!
//! Scalars and keys are taken as raw text. That lets an `f32` be rounded once, and keeps the lone surrogates that a
//! Rust string cannot hold.
//!
//! Invariant: between calls, a parser is not at white space.

use std::borrow::Cow;
use std::collections::HashMap;

use super::locator::Locator;
use super::scanner::{blank_end, key_end, too_deep, value_end};
use super::text::{excerpt, str_of};
use crate::tooling::Fault;

/// The most warnings that are listed. Each stands for all that have the same text.
const MAX_WARNINGS: usize = 100;

/// Why reading ended early.
pub(super) enum Problem {
    /// The text is not JSON. `source` finds out where and why.
    Syntax,
    At(Place, String),
    Other(Fault),
}

#[cold]
fn syntax() -> Box<Problem> {
    Box::new(Problem::Syntax)
}

/// What is left out: its cause, and a sentence with the remedy.
pub(super) type Doubt = (String, &'static str);

pub(super) type Checked<T = ()> = Result<T, Box<Problem>>;

impl From<Fault> for Box<Problem> {
    fn from(fault: Fault) -> Self {
        Box::new(Problem::Other(fault))
    }
}

/// The offset at which a value or a key starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(pub usize);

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

/// A value or a key, as it stands in the text.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub raw: &'t str,
    offset: usize,
}

impl<'t> Token<'t> {
    pub fn place(self) -> Place {
        Place(self.offset)
    }

    pub fn end(self) -> Place {
        Place(self.offset + self.raw.len())
    }

    #[inline]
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
    fn part(&mut self, parser: &mut Parser<'t>, key: Token<'t>) -> Checked;
}

pub(super) struct Parser<'t> {
    text: &'t str,
    at: usize,
    levels_left: u32,
    max_depth: u32,
    strict: bool,
    /// The first place and the count of each.
    warnings: HashMap<Doubt, (Place, usize)>,
    unlisted: usize,
    doubts: usize,
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t str, (max_depth, strict): (u32, bool)) -> Self {
        let at = blank_end(text.as_bytes(), 0);
        Self { text, at, levels_left: max_depth, max_depth, strict, warnings: HashMap::new(), unlisted: 0, doubts: 0 }
    }

    /// Where the value that comes next starts.
    #[inline]
    pub fn next_place(&self) -> Place {
        Place(self.at)
    }

    /// Goes back to what `next_place` has given.
    #[inline]
    pub fn return_to(&mut self, place: Place) {
        self.at = place.0;
    }

    /// A part of the text, without white space at its start.
    pub fn text_between(&self, from: Place, to: Place) -> &'t str {
        &self.text[blank_end(self.text.as_bytes(), from.0)..to.0]
    }

    /// Passes over a text, if it comes next.
    #[inline]
    pub fn accept_text(&mut self, text: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(text.as_bytes());
        if found {
            self.at = blank_end(self.text.as_bytes(), self.at + text.len());
        }
        found
    }

    /// Refuses text after the document.
    pub fn check_end(&self) -> Checked {
        if self.at == self.text.len() { Ok(()) } else { Err(syntax()) }
    }

    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Passes over a bracket, a comma or a colon, if it comes next.
    #[inline(always)]
    fn accept(&mut self, mark: u8) -> bool {
        let found = self.peek() == Some(mark);
        if found {
            self.at = blank_end(self.text.as_bytes(), self.at + 1);
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, mark: u8) -> Checked {
        if self.accept(mark) { Ok(()) } else { Err(syntax()) }
    }

    #[inline(always)]
    fn take_to(&mut self, end: Option<usize>) -> Checked<Token<'t>> {
        let Some(end) = end else { return Err(syntax()) };
        let token = Token { raw: &self.text[self.at..end], offset: self.at };
        self.at = blank_end(self.text.as_bytes(), end);
        Ok(token)
    }

    /// Takes a whole value as text.
    #[inline]
    pub fn token(&mut self) -> Checked<Token<'t>> {
        self.take_to(value_end(self.text, self.at))
    }

    /// Passes over a value that has no use, with a warning about the name before it.
    #[cold]
    pub fn skip(&mut self, name: Token<'t>, doubt: Doubt) -> Checked {
        self.warn(name.place(), doubt)?;
        let token = self.token()?;
        self.check_depth(token)
    }

    pub fn check_depth(&self, token: Token) -> Checked {
        too_deep(token.raw, self.levels_left).map_or(Ok(()), |offset| Err(self.too_deep(Place(token.offset + offset))))
    }

    #[cold]
    fn too_deep(&self, place: Place) -> Box<Problem> {
        place.problem(format!("This is nested more than {} levels deep. Raise MaxDepth to load it.", self.max_depth))
    }

    /// Takes note of something that is left out, or, if the load is strict, refuses it.
    pub fn warn(&mut self, place: Place, doubt: Doubt) -> Checked {
        if self.strict {
            return Err(place.problem(format!("{}. {}", doubt.0, doubt.1)));
        }
        self.doubts += 1;
        if self.warnings.len() < MAX_WARNINGS || self.warnings.contains_key(&doubt) {
            self.warnings.entry(doubt).or_insert((place, 0)).1 += 1;
        } else {
            self.unlisted += 1;
        }
        Ok(())
    }

    /// How many things have been left out so far.
    pub fn doubts(&self) -> usize {
        self.doubts
    }

    pub fn warnings(self, locator: &mut Locator) -> Vec<String> {
        let mut warnings: Vec<_> =
            self.warnings.into_iter().map(|(doubt, (place, count))| (place, doubt, count)).collect();
        warnings.sort();
        let listed = warnings.into_iter().map(|(place, (cause, remedy), count)| {
            let others = if count == 1 { String::new() } else { format!(", here and in {} more places", count - 1) };
            locator.describe(place.0, format!("{cause}, so it was skipped{others}. {remedy}")).to_string()
        });
        listed.chain((self.unlisted > 0).then(|| format!("{} more things were skipped.", self.unlisted))).collect()
    }

    /// Reads an object or an array into a shape. Returns false for a null that the shape takes.
    #[inline]
    pub fn read(&mut self, shape: &mut impl Shape<'t>) -> Checked<bool> {
        let (place, is_array) = (self.next_place(), shape.is_array());
        let [opening, closing] = if is_array { *b"[]" } else { *b"{}" };
        if !self.accept(opening) {
            return self.read_null(shape).map(|()| false);
        }
        self.levels_left = self.levels_left.checked_sub(1).ok_or_else(|| self.too_deep(place))?;
        let mut more = self.peek() != Some(closing);
        while more {
            let key = if is_array { self.begin_element() } else { self.begin_member() }?;
            shape.part(self, key)?;
            more = self.accept(b',');
        }
        self.levels_left += 1;
        self.expect(closing).map(|()| true)
    }

    /// A shape counts each part that it is given, so a comment or a trailing comma must not be taken for one.
    #[inline(always)]
    fn begin_element(&self) -> Checked<Token<'t>> {
        match self.peek() {
            None | Some(b']' | b'/' | b'#') => Err(syntax()),
            _ => Ok(Token { raw: "", offset: self.at }),
        }
    }

    #[inline(always)]
    fn begin_member(&mut self) -> Checked<Token<'t>> {
        let key = self.take_to(key_end(self.text, self.at))?;
        self.expect(b':').map(|()| key)
    }

    /// Reads what stands in place of a shape's bracket, which may only be a null that it takes.
    #[inline(never)]
    fn read_null(&mut self, shape: &dyn Shape<'t>) -> Checked {
        let place = self.next_place();
        let found = match self.peek() {
            Some(b'[') => "an array",
            Some(b'{') => "an object",
            _ => self.token()?.raw,
        };
        if found == "null" && shape.takes_null() {
            return Ok(());
        }
        let kind = if shape.is_array() { "an array" } else { "an object" };
        Err(place.mismatch(&format!("{kind} for {}", shape.describe()), found))
    }

    /// Reads a member of the object that has just ended, which was taken as text before its type was known.
    pub fn reread<T>(&mut self, token: Token<'t>, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let after = std::mem::replace(&mut self.at, token.offset);
        self.levels_left -= 1;
        let value = read(self)?;
        (self.at, self.levels_left) = (after, self.levels_left + 1);
        Ok(value)
    }
}
