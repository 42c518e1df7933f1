//! Which member, field, enum value or type a name in a file means.

use std::collections::HashSet;

use super::document::Node;
use super::problems::{Checked, Warnings};
use super::text::excerpt;

fn same_but_for_case(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// The position of the candidate that `name`, which stands at `node`, means: by its name, by a former one, or by
/// either in another case, in that order. `names` gives a candidate's name and its former ones.
pub(super) fn find<'c, T>(
    (node, name): (Node, &str),
    candidates: &'c [T],
    names: impl Fn(&'c T) -> (&'c str, &'c [String]),
) -> Checked<Option<usize>> {
    for (former, exact) in [(false, true), (true, true), (false, false), (true, false)] {
        let is = |other: &str| if exact { other == name } else { same_but_for_case(other, name) };
        let mut found = candidates.iter().enumerate().filter(|&(_, candidate)| match names(candidate) {
            (_, formerly) if former => formerly.iter().any(|other| is(other)),
            (own, _) => is(own),
        });
        match (found.next(), found.next()) {
            (None, _) => {}
            (Some((position, _)), None) => return Ok(Some(position)),
            (Some((_, first)), Some((_, second))) => {
                let (name, first, second) = (node.shown(), names(first).0, names(second).0);
                return Err(node.problem(format!(
                    "{name} could mean {first} or {second}. Write the name exactly, or rename one of the two."
                )));
            }
        }
    }
    Ok(None)
}

/// A sentence with the known name that is most like the one at `node`, and a space. It is empty if none is known.
pub(super) fn nearest<'c>(node: Node, known: impl Iterator<Item = &'c str>) -> String {
    nearest_name(node.raw().trim_matches('"'), known)
}

/// The same for any name.
pub(in crate::tooling) fn nearest_name<'c>(name: &str, known: impl IntoIterator<Item = &'c str>) -> String {
    let (name, known) = (excerpt(name).to_lowercase(), known.into_iter());
    // A type that has moved to another namespace is near, however long that is.
    let unqualified = |name: &str| name.rsplit(['.', '+']).next().unwrap_or_default().to_lowercase();
    let distance = |other: &&str| {
        let whole = strsim::osa_distance(&name, &other.to_lowercase());
        (whole.min(strsim::osa_distance(&unqualified(&name), &unqualified(other))), whole)
    };
    known.min_by_key(distance).map_or_else(String::new, |other| format!("The nearest known name is \"{other}\". "))
}

/// The values of the members that the format gives an object, which stands for `what`, in the order of `names`.
#[inline]
pub(super) fn members<'d, const N: usize>(
    (node, what): (Node<'d>, &str),
    names: [&'static str; N],
    warnings: &mut Warnings,
) -> Checked<[Option<Node<'d>>; N]> {
    let (mut keys, mut values) = (Keys::default(), [None; N]);
    for (key, value) in node.members(what)? {
        match keys.admit(key, &names, |name| (name, &[]))? {
            Some(position) => values[position] = Some(value),
            None => warnings.skip(key, format!("The format has no member {} here", key.shown()), || {
                format!("{}Correct or remove it.", nearest(key, names.into_iter()))
            })?,
        }
    }
    Ok(values)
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
    pub fn admit<'c, T>(
        &mut self,
        key: Node,
        candidates: &'c [T],
        names: impl Fn(&'c T) -> (&'c str, &'c [String]),
    ) -> Checked<Option<usize>> {
        let raw = key.raw().as_bytes();
        let written = &raw[1..raw.len() - 1];
        // Names are short, so a loop beats a call to compare memory.
        let is = |name: &[u8]| name.len() == written.len() && (0..name.len()).all(|at| name[at] == written[at]);
        let is_written = |position: &usize| is(names(&candidates[*position]).0.as_bytes());
        let found = match (self.likely..candidates.len()).find(is_written) {
            Some(position) => Some(position),
            None => find((key, &key.name()?), candidates, &names)?,
        };
        self.mark(key, found).map(|()| found)
    }

    /// Refuses a key that the object has had. `found` is the position of its candidate, if it has one.
    #[inline]
    pub fn mark(&mut self, key: Node, found: Option<usize>) -> Checked {
        let is_new = match found {
            Some(position @ ..64) => {
                let before = self.first;
                (self.first, self.likely) = (before | 1 << position, position + 1);
                self.first != before
            }
            Some(position) => self.others.get_or_insert_default().known.insert(position),
            None => self.others.get_or_insert_default().unknown.insert(key.name()?.into_owned()),
        };
        if is_new { Ok(()) } else { Err(key.repeated()) }
    }
}
