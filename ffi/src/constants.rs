//! The numbers that both sides must agree on, from which the C# enums are generated.

use std::fmt::Debug;

use ferrecs::host::{NoticeKind, Op, mode};
use ferrecs::{Clause, Truncation};

use crate::status::STATUSES;

/// The version that the library reports, and the package expects.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// In the order of their numbers.
pub(crate) const CLAUSES: [Clause; 3] = [Clause::Has, Clause::Not, Clause::Any];
/// In the order of `Query.TruncateMode`.
pub(crate) const TRUNCATIONS: [Truncation; 3] = [Truncation::Proportional, Truncation::PerArchetype, Truncation::Exact];

fn named<T: Debug + Copy>(values: &[T], number: impl Fn(T) -> u32) -> Vec<(String, u32)> {
    values.iter().map(|&value| (format!("{value:?}"), number(value))).collect()
}

/// Each enum's name, with the names and numbers of its members.
pub fn enumerations() -> Vec<(&'static str, Vec<(String, u32)>)> {
    let modes = [
        ("Strict", 0),
        ("Preserve", mode::PRESERVE),
        ("Replace", mode::REPLACE),
        ("AllowAbsent", mode::ALLOW_ABSENT),
        ("AllowDead", mode::ALLOW_DEAD),
    ];
    vec![
        ("Status", named(STATUSES, |status| status as u32)),
        ("Clause", named(&CLAUSES, |clause| clause as u32)),
        ("Op", named(&Op::ALL, |op| op as u32)),
        ("Mode", modes.iter().map(|&(name, bit)| (name.to_owned(), bit.into())).collect()),
        ("NoticeKind", named(&NoticeKind::ALL, |kind| kind as u32)),
    ]
}
