//! The calls that a sequence is made of. They name entities by number, so that any shortened sequence is valid.

use ferrecs::{AddConflict, Key};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::values::{KINDS, Kind};

/// Chooses an entity or a query.
pub type Pick = usize;

#[derive(Clone, Copy, Debug)]
pub enum KeyPick {
    Fixed(Key),
    Relation(Pick),
}

/// An addition, which has a seed, or a removal.
pub type Edit = (Kind, KeyPick, Option<u8>);

#[derive(Clone, Debug)]
pub enum Recorded {
    Add(Option<Pick>, Kind, u8),
    Relate(Option<Pick>, Kind, u8, Option<Pick>),
    Remove(Option<Pick>, Kind, KeyPick),
    Despawn(Option<Pick>),
}

#[derive(Clone, Debug)]
pub enum Step {
    Spawn(u8),
    SpawnMany(usize, Vec<Edit>),
    Edit(Pick, Edit),
    Change(Pick, Vec<Edit>, AddConflict, bool),
    ChangeAll(Pick, Vec<Edit>, AddConflict),
    Write(Pick, Kind, u8),
    Despawn(Pick),
    TryDespawn(Pick),
    DespawnAllWith(Kind, KeyPick),
    Truncate(Pick, usize),
    Duplicate(Pick, bool),
    SetParent(Pick, Option<Pick>),
    SetName(Pick, Option<u8>),
    SetEnabled(Pick, Kind, bool),
    /// A buffer that starts with a spawn, for which `None` stands in the commands after it.
    Play(u8, Vec<Recorded>),
    Collect,
    Lock,
    Unlock,
}

fn pick() -> impl Strategy<Value = Pick> {
    prop_oneof![0..4usize, 0..64usize]
}

fn kind() -> impl Strategy<Value = Kind> {
    select(KINDS)
}

fn key() -> impl Strategy<Value = KeyPick> {
    prop_oneof![
        4 => Just(KeyPick::Fixed(Key::PLAIN)),
        2 => pick().prop_map(KeyPick::Relation),
        1 => (0..2u32).prop_map(|number| KeyPick::Fixed(Key::link(number))),
    ]
}

fn selector() -> impl Strategy<Value = KeyPick> {
    let wildcards = vec![Key::ANY, Key::ANY_TARGET, Key::ANY_RELATION, Key::ANY_LINK];
    prop_oneof![key(), select(wildcards).prop_map(KeyPick::Fixed)]
}

fn addition() -> impl Strategy<Value = Edit> {
    (kind(), key(), any::<u8>().prop_map(Some))
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![3 => addition(), 2 => (kind(), selector(), Just(None))]
}

fn recorded() -> impl Strategy<Value = Recorded> {
    let target = || proptest::option::of(pick());
    prop_oneof![
        2 => (target(), kind(), any::<u8>()).prop_map(|(entity, kind, seed)| Recorded::Add(entity, kind, seed)),
        2 => (target(), kind(), any::<u8>(), target())
            .prop_map(|(entity, kind, seed, target)| Recorded::Relate(entity, kind, seed, target)),
        2 => (target(), kind(), selector()).prop_map(|(entity, kind, key)| Recorded::Remove(entity, kind, key)),
        1 => target().prop_map(Recorded::Despawn),
    ]
}

pub fn step() -> impl Strategy<Value = Step> {
    use AddConflict::{Preserve, Replace, Strict};
    use proptest::option::weighted;
    prop_oneof![
        6 => any::<u8>().prop_map(Step::Spawn),
        4 => (0..7usize, vec(addition(), 0..4)).prop_map(|(count, edits)| Step::SpawnMany(count, edits)),
        12 => (pick(), edit()).prop_map(|(entity, edit)| Step::Edit(entity, edit)),
        6 => (pick(), vec(edit(), 1..4), select(vec![Strict, Preserve, Replace]), any::<bool>())
            .prop_map(|(entity, edits, conflict, lenient)| Step::Change(entity, edits, conflict, lenient)),
        4 => (pick(), vec(edit(), 1..4), select(vec![Preserve, Replace]))
            .prop_map(|(query, edits, conflict)| Step::ChangeAll(query, edits, conflict)),
        3 => (pick(), kind(), any::<u8>()).prop_map(|(entity, kind, seed)| Step::Write(entity, kind, seed)),
        3 => pick().prop_map(Step::Despawn),
        1 => pick().prop_map(Step::TryDespawn),
        1 => (kind(), selector()).prop_map(|(kind, key)| Step::DespawnAllWith(kind, key)),
        1 => (pick(), 0..4usize).prop_map(|(query, limit)| Step::Truncate(query, limit)),
        2 => (pick(), any::<bool>()).prop_map(|(entity, deep)| Step::Duplicate(entity, deep)),
        5 => (pick(), weighted(0.85, pick())).prop_map(|(child, parent)| Step::SetParent(child, parent)),
        2 => (pick(), weighted(0.85, 0..4u8)).prop_map(|(entity, name)| Step::SetName(entity, name)),
        5 => (pick(), kind(), proptest::bool::weighted(0.2))
            .prop_map(|(entity, kind, enabled)| Step::SetEnabled(entity, kind, enabled)),
        3 => (any::<u8>(), vec(recorded(), 0..5)).prop_map(|(seed, commands)| Step::Play(seed, commands)),
        1 => Just(Step::Collect),
    ]
}
