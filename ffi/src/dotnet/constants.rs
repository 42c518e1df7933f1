//! The numbers that both sides must agree on, from which the C# enums are generated.

use std::fmt::Debug;

use ferrecs::host::{self, NoticeKind, Op, Placement, QuickOutcome, include, mode};
use ferrecs::{Clause, Event, Truncation};

use super::kernels::{Kernel, LANE_TYPES};
use super::{explorer, loans, status};

/// The version that the library reports, and the package expects.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// In the order of their numbers.
pub(crate) const CLAUSES: [Clause; 7] =
    [Clause::Has, Clause::Not, Clause::Any, Clause::Reads, Clause::Enabled, Clause::Changed, Clause::Added];
pub(crate) const EVENTS: [Event; 5] = [Event::Add, Event::Set, Event::Remove, Event::Emit, Event::Stale];
pub(crate) const TRUNCATIONS: [Truncation; 3] = [Truncation::Proportional, Truncation::PerArchetype, Truncation::Exact];

fn named<T: Debug + Copy>(values: &[T], number: impl Fn(T) -> u32) -> Vec<(String, u32)> {
    values.iter().map(|&value| (format!("{value:?}"), number(value))).collect()
}

fn listed<T: Copy>(values: &[(&str, T)], number: impl Fn(T) -> u32) -> Vec<(String, u32)> {
    values.iter().map(|&(name, value)| (name.to_owned(), number(value))).collect()
}

/// Each enum's name, with the names and numbers of its members.
pub fn enumerations() -> Vec<(&'static str, Vec<(String, u32)>)> {
    let modes = [
        ("Strict", 0),
        ("Preserve", mode::PRESERVE),
        ("Replace", mode::REPLACE),
        ("AllowAbsent", mode::ALLOW_ABSENT),
        ("AllowDead", mode::ALLOW_DEAD),
        ("Buffered", mode::BUFFERED),
        ("Existing", mode::EXISTING),
    ];
    vec![
        ("Status", named(status::Status::ALL, |status| status as u32)),
        ("Clause", named(&CLAUSES, |clause| clause as u32)),
        ("Op", named(&Op::ALL, |op| op as u32)),
        ("Mode", listed(&modes, u32::from)),
        (
            "Include",
            listed(&[("None", 0), ("Disabled", include::DISABLED), ("Abstract", include::ABSTRACT)], u32::from),
        ),
        ("BuiltIn", listed(&host::BUILT_IN_TYPES, host::type_token)),
        ("Event", named(&EVENTS, |event| event as u32)),
        ("SystemEdit", named(&host::SystemEdit::ALL, |edit| edit as u32)),
        ("TaskKind", named(explorer::TaskKind::ALL, |kind| kind as u32)),
        ("Tier", named(explorer::Tier::ALL, |tier| tier as u32)),
        ("LoanRequest", named(loans::LoanRequest::ALL, |request| request as u32)),
        ("LoanDenial", named(loans::LoanDenial::ALL, |denial| denial as u32)),
        ("NoticeKind", named(&NoticeKind::ALL, |kind| kind as u32)),
        ("Placement", named(&[Placement::Fixed, Placement::Movable, Placement::Packed], |kind| kind as u32)),
        ("QuickOutcome", listed(&QuickOutcome::NAMED, |outcome| outcome.0)),
        ("Truncation", named(&TRUNCATIONS, |truncation| truncation as u32)),
        ("Kernel", named(Kernel::ALL, |kernel| kernel as u32)),
        ("LaneType", named(&LANE_TYPES, |ty| ty as u32)),
    ]
}

/// The bits of handles, keys, commands and stamps: each group's name, with the names and values of its constants.
pub fn constants() -> [(&'static str, &'static [(&'static str, u64)]); 4] {
    [
        ("EntityBits", host::ENTITY_BITS),
        ("KeyBits", host::KEY_BITS),
        ("CommandBits", host::COMMAND_BITS),
        ("StampBits", host::STAMP_BITS),
    ]
}
