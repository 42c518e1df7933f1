//! Playing back neighbouring commands of one shape in a loop that decodes the shape once.
//!
//! A streak takes only the quick path, and ends before the first command that needs anything else. The world
//! is unlocked and has no observer.

use crate::commands::{Op, Reader, mode, value_len};
use crate::components::{Bytes, ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::storage::{Label, NO_ARCHETYPE, QuickOutcome};
use crate::world::World;
use crate::world::quick::label_of;

/// Takes commands of `WORDS` words and `size` value bytes while they differ from the first only in their subject
/// and their value, and `apply` accepts them. Gives their number.
#[inline(always)]
fn streak<const WORDS: usize>(
    commands: &mut Reader,
    size: usize,
    mut apply: impl FnMut(Entity, &Bytes) -> bool,
) -> usize {
    let (all, mut values) = (commands.words.as_chunks::<WORDS>().0, commands.values);
    let Some(&first) = all.first() else { return 0 };
    let taken = all.iter().take_while(|words| {
        (0..WORDS).all(|n| n == 1 || words[n] == first[n])
            && values.split_off(..size).is_some_and(|value| apply(Entity::from_bits(words[1]), value))
    });
    let count = taken.count();
    (commands.words, commands.values) = (&commands.words[count * WORDS..], &commands.values[count * size..]);
    count
}

impl World {
    /// Runs the leading commands for as long as the quick path takes them, and gives their number.
    pub(super) fn run_streaks(&mut self, commands: &mut Reader, spawned: &mut Vec<Entity>) -> usize {
        let mut total = 0;
        while let Some(first) = commands.clone().next() {
            let count = match (first.op(), first.words) {
                (Op::Despawn, [_, _]) => self.despawn_streak(commands),
                (Op::Change, &[_, _, _, 0]) => {
                    let item = first.first_item();
                    match item.value {
                        None => self.remove_streak(commands, Label::one(item.id)),
                        Some(value) if first.mode() & mode::EXISTING == 0 => {
                            self.add_streak(commands, Label::one(item.id), value.len())
                        }
                        Some(value) => self.set_streak(commands, item.id.ty, value.len()),
                    }
                }
                (Op::Spawn, [_, 0, ..]) => self.spawn_streak(commands, spawned),
                _ => 0,
            };
            if count == 0 {
                break;
            }
            total += count;
        }
        total
    }

    #[inline(never)]
    fn despawn_streak(&mut self, commands: &mut Reader) -> usize {
        streak::<2>(commands, 0, |entity, _| self.storage.despawn_quick(entity))
    }

    #[inline(never)]
    fn add_streak(&mut self, commands: &mut Reader, label: Label, size: usize) -> usize {
        streak::<4>(commands, size, |entity, value| {
            self.storage.change_quick::<true>(
                entity,
                label,
                true,
                #[inline(always)]
                |mut cells| cells.write(value),
            ) == QuickOutcome::DONE
        })
    }

    #[inline(never)]
    fn remove_streak(&mut self, commands: &mut Reader, label: Label) -> usize {
        streak::<4>(commands, 0, |entity, _| {
            self.storage.change_quick::<false>(entity, label, true, |_| {}) == QuickOutcome::DONE
        })
    }

    /// A type of another aspect is in no archetype of the main one, which ends the streak.
    #[inline(never)]
    fn set_streak(&mut self, commands: &mut Reader, ty: ComponentType, size: usize) -> usize {
        let id = ComponentId { ty, key: Key::PLAIN };
        let (mut archetype, mut position) = (NO_ARCHETYPE, 0);
        streak::<4>(commands, size, |entity, value| {
            let Some(place) = self.storage.records.find(entity) else { return false };
            if place.archetype != archetype {
                let Some(found) = self.storage.archetype(place.archetype).position(id) else { return false };
                (archetype, position) = (place.archetype, found);
            }
            self.storage.overwrite_at(archetype, position, place.row, 1, value);
            true
        })
    }

    #[inline(never)]
    fn spawn_streak(&mut self, commands: &mut Reader, spawned: &mut Vec<Entity>) -> usize {
        let Some(first) = commands.clone().next() else { return 0 };
        let Some((label, true)) = label_of(first) else { return 0 };
        let before = spawned.len();
        while let Some((words, rest)) = commands.words.split_at_checked(first.words.len())
            && words.iter().zip(first.words).all(|(word, expected)| word == expected)
            && let Some((mut values, later)) = commands.values.split_at_checked(first.values.len())
            && let Some(entity) = self.storage.spawn_quick(
                label,
                #[inline(always)]
                |mut cells| {
                    for &[head, _] in first.item_words() {
                        cells.write(
                            values.split_off(..value_len(head).unwrap_or(0)).expect("the reader measured the values"),
                        );
                    }
                },
            )
        {
            spawned.push(entity);
            (commands.words, commands.values) = (rest, later);
        }
        spawned.len() - before
    }
}
