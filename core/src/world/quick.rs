//! Running a `Change` command by the storage's quick path, without decoding its items.

use super::World;
use crate::commands::{Command, mode, value_len};
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::storage::{Label, QuickOutcome};

/// The label of a command's items, if they are all plain and either all added or all removed.
#[inline]
pub(super) fn label_of(command: Command) -> Option<(Label, bool)> {
    let words = command.item_words();
    let adds = |&[head, _]: &[u64; 2]| value_len(head).is_some();
    let first = words.first().is_none_or(adds);
    let alike = words.len() <= Label::MAX_TYPES && words.iter().all(|item| item[1] == 0 && adds(item) == first);
    alike.then(|| (Label::of(words.iter().map(|&[head, _]| ComponentType(head as u16))), first))
}

impl World {
    /// Runs a `Change` command along a cached edge, or in place, if it is one of those.
    pub(super) fn change_along_edge(&mut self, entity: Entity, command: Command) -> bool {
        match label_of(command).or_else(|| self.sparse_relation_of(command)) {
            Some((label, true)) if command.mode() & mode::EXISTING == 0 => {
                let outcome = self.storage.change_quick::<true>(entity, label, true, |mut cells| {
                    command.items().filter_map(|item| item.value).for_each(|value| cells.write(value));
                });
                if outcome == QuickOutcome::WATCHED {
                    self.announce_label(entity, label);
                }
                outcome != QuickOutcome::DECLINED
            }
            Some((_, true)) if matches!(command.words, [_, _, _, 0]) => {
                self.overwrite_existing(entity, command.first_item().id, command.values)
            }
            Some((label, false)) => {
                self.storage.change_quick::<false>(entity, label, true, |_| {}) == QuickOutcome::DONE
            }
            _ => false,
        }
    }

    /// The same as [`label_of`] for one sparse relation. An edge for another would seldom be taken twice.
    fn sparse_relation_of(&self, command: Command) -> Option<(Label, bool)> {
        let &[[head, key]] = command.item_words() else { return None };
        let id = ComponentId { ty: ComponentType(head as u16), key: Key(key) };
        (id.key.target().is_some() && self.storage.types.is_sparse(id))
            .then(|| (Label::one(id), value_len(head).is_some()))
    }

    /// Raises the events of an addition along an edge.
    #[inline(never)]
    pub(crate) fn announce_label(&mut self, entity: Entity, label: Label) {
        label.components().for_each(|id| self.announce_added(entity, id));
    }
}
