//! Which member, field, enum value or type a name in a file means.

use std::collections::HashSet;

use super::parser::{Checked, Token};
use super::text::excerpt;

fn same_but_for_case(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// The position of the candidate that `key` names: by its name, by a former one, or by either in another case,
/// in that order. `names` gives a candidate's name and its former ones.
pub(super) fn find<T>(key: Token, candidates: &[T], names: impl Fn(&T) -> (&str, &[String])) -> Checked<Option<usize>> {
    let name = key.name()?;
    for (former, exact) in [(false, true), (true, true), (false, false), (true, false)] {
        let is = |other: &str| if exact { other == name } else { same_but_for_case(other, &name) };
        let mut found = candidates.iter().enumerate().filter(|(_, candidate)| match names(candidate) {
            (_, formerly) if former => formerly.iter().any(|other| is(other)),
            (own, _) => is(own),
        });
        match (found.next(), found.next()) {
            (None, _) => {}
            (Some((position, _)), None) => return Ok(Some(position)),
            (Some((_, first)), Some((_, second))) => {
                let (name, first, second) = (excerpt(key.raw), names(first).0, names(second).0);
                return Err(key.place().problem(format!(
                    "{name} could mean {first} or {second}. Write the name exactly, or rename one of the two."
                )));
            }
        }
    }
    Ok(None)
}

/// The keys that one object has had, so that none is given twice.
#[derive(Default)]
pub(super) struct Keys {
    /// A bit for each of the first 64 candidates.
    first: u64,
    others: Option<Box<Others>>,
    /// Files mostly keep to the order of the candidates.
    likely: usize,
}

#[derive(Default)]
struct Others {
    known: HashSet<usize>,
    unknown: HashSet<String>,
}

impl Keys {
    /// Like [`find`], and refuses a key that the object has had.
    #[inline]
    pub fn admit<T>(
        &mut self,
        key: Token,
        candidates: &[T],
        names: impl Fn(&T) -> (&str, &[String]),
    ) -> Checked<Option<usize>> {
        let written = key.raw.as_bytes().get(1..key.raw.len().saturating_sub(1)).unwrap_or_default();
        // Names are short, so a loop beats a call to compare memory.
        let is = |name: &[u8]| name.len() == written.len() && (0..name.len()).all(|at| name[at] == written[at]);
        let is_written = |position: &usize| is(names(&candidates[*position]).0.as_bytes());
        let found = match (self.likely..candidates.len()).find(is_written) {
            Some(position) => Some(position),
            None => find(key, candidates, &names)?,
        };
        let is_new = match found {
            Some(position) => self.mark(position),
            None => self.admit_unknown(key)?,
        };
        if is_new { Ok(found) } else { Err(key.repeated()) }
    }

    /// Returns whether the key is new.
    pub fn admit_unknown(&mut self, key: Token) -> Checked<bool> {
        Ok(self.others.get_or_insert_default().unknown.insert(key.name()?.into_owned()))
    }

    /// Returns whether the position is new.
    #[inline]
    pub fn mark(&mut self, position: usize) -> bool {
        self.likely = position + 1;
        if position >= 64 {
            return self.others.get_or_insert_default().known.insert(position);
        }
        let is_new = !self.has(position);
        self.first |= 1 << position;
        is_new
    }

    /// Whether it has had one of the first 64 candidates.
    #[inline]
    pub fn has(&self, position: usize) -> bool {
        self.first >> position & 1 == 1
    }
}
