//! Which member, field, enum value or type a name in a file means.

use smallvec::SmallVec;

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
    known: SmallVec<[u64; 1]>,
    unknown: std::collections::BTreeSet<String>,
    /// Files mostly keep to the order of the candidates.
    likely: usize,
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
        let is_written = |position: &usize| names(&candidates[*position]).0.as_bytes() == written;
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
        Ok(self.unknown.insert(key.name()?.into_owned()))
    }

    /// Returns whether the position is new.
    #[inline]
    pub fn mark(&mut self, position: usize) -> bool {
        let is_new = !self.has(position);
        while self.known.len() <= position / 64 {
            self.known.push(0);
        }
        self.known[position / 64] |= 1 << (position % 64);
        self.likely = position + 1;
        is_new
    }

    #[inline]
    pub fn has(&self, position: usize) -> bool {
        self.known.get(position / 64).is_some_and(|bits| bits >> (position % 64) & 1 == 1)
    }
}
