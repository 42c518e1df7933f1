//! What is wrong with a document, and what a load that is not strict skips instead.

use std::collections::HashMap;

use super::document::Node;
use super::text::excerpt;
use crate::error::Error;
use crate::tooling::Fault;

/// The most warnings that are listed. Each stands for all that have the same text.
const MAX_WARNINGS: usize = 100;

/// A token of a document, and its offset in the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(pub u32, pub usize);

/// Why reading ended early.
pub(super) enum Problem {
    At(Place, String),
    Other(Fault),
}

pub(super) type Checked<T = ()> = Result<T, Box<Problem>>;

impl From<Fault> for Box<Problem> {
    fn from(fault: Fault) -> Self {
        Box::new(Problem::Other(fault))
    }
}

/// Makes room in a list whose length a file decides.
#[inline]
pub(super) fn reserve<T>(list: &mut Vec<T>, more: usize) -> Checked {
    list.try_reserve(more).map_err(|_| Fault::from(Error::OutOfMemory).into())
}

/// Adds to a list whose length a file decides.
#[inline]
pub(super) fn push<T>(list: &mut Vec<T>, item: T) -> Checked {
    reserve(list, 1).map(|()| list.push(item))
}

impl Node<'_> {
    fn place(self) -> Place {
        Place(self.index, self.offset())
    }

    /// Its start, fit to stand in a message.
    pub fn shown(self) -> String {
        excerpt(self.raw())
    }

    #[cold]
    pub fn problem(self, message: impl Into<String>) -> Box<Problem> {
        Box::new(Problem::At(self.place(), message.into()))
    }

    #[cold]
    pub fn expected(self, expected: &str, found: &str) -> Box<Problem> {
        self.problem(format!("Expected {expected}, but found {found}. Correct the value."))
    }

    #[cold]
    pub fn mismatch(self, expected: &str) -> Box<Problem> {
        let kind = self.is_array().then_some("an array").or(self.is_object().then_some("an object"));
        self.expected(expected, &kind.map_or_else(|| self.shown(), String::from))
    }

    #[cold]
    pub fn not_a(self, kind: &str, what: &str) -> Box<Problem> {
        self.mismatch(&format!("{kind} for {what}"))
    }

    #[cold]
    pub fn repeated(self) -> Box<Problem> {
        self.problem(format!("{} is given twice. Remove one of them.", self.shown()))
    }
}

/// What a load has skipped.
pub(super) struct Warnings {
    strict: bool,
    /// For each cause: its first place, its count and its remedy.
    listed: HashMap<String, (Place, usize, String)>,
    unlisted: usize,
}

impl Warnings {
    pub fn new(strict: bool) -> Self {
        Self { strict, listed: HashMap::new(), unlisted: 0 }
    }

    /// Takes note of something that is left out or, if the load is strict, refuses it. A remedy is whole sentences.
    #[cold]
    pub fn skip(&mut self, node: Node, cause: String, remedy: impl FnOnce() -> String) -> Checked {
        if self.strict {
            return Err(node.problem(format!("{cause}. {} To skip it, load with Strict = false.", remedy())));
        }
        if self.listed.len() < MAX_WARNINGS || self.listed.contains_key(&cause) {
            self.listed.entry(cause).or_insert_with(|| (node.place(), 0, remedy())).1 += 1;
        } else {
            self.unlisted += 1;
        }
        Ok(())
    }

    /// The warnings in the order of the text. `describe` puts a place before a message.
    pub fn into_texts(self, mut describe: impl FnMut(Place, String) -> String) -> Vec<String> {
        let mut listed: Vec<_> = self.listed.into_iter().map(|(cause, warning)| (warning, cause)).collect();
        listed.sort();
        let texts = listed.into_iter().map(|((place, count, remedy), cause)| {
            let others = if count == 1 { String::new() } else { format!(", here and in {} more places", count - 1) };
            describe(place, format!("{cause}, so it was skipped{others}. {remedy}"))
        });
        texts.chain((self.unlisted > 0).then(|| format!("{} more things were skipped.", self.unlisted))).collect()
    }
}
