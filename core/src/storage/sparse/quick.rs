//! The quick path for one sparse component. Like that along an edge, it does its whole job or nothing.

use crate::components::{ComponentId, ComponentType, Event, Key};
use crate::entity::Entity;
use crate::storage::edges::{Arrival, NewCells};
use crate::storage::{ArchetypeId, Label, QuickOutcome, Storage, flag};

impl Storage {
    /// Whether the label is of one sparse type, of which a component has been stored.
    #[inline(always)]
    pub(in crate::storage) fn has_set_for(&self, label: Label) -> bool {
        self.sparse.position(label.0 as usize).is_some()
    }

    /// `change_quick` for such a label, and a living entity whose main row is in `home`.
    #[inline(never)]
    pub(in crate::storage) fn change_sparse_quick<const ADDS: bool>(
        &mut self,
        (entity, home): (Entity, ArchetypeId),
        label: Label,
        announced: bool,
        fill: impl FnOnce(NewCells),
    ) -> QuickOutcome {
        // A constant key leaves the commonest case none of the code for lists.
        if label.1 == 0 {
            self.change_entry::<ADDS>((entity, home), (label.0 as usize, Key::PLAIN), announced, fill)
        } else {
            self.change_relation::<ADDS>((entity, home), label, announced, fill)
        }
    }

    #[inline(never)]
    fn change_relation<const ADDS: bool>(
        &mut self,
        subject: (Entity, ArchetypeId),
        label: Label,
        announced: bool,
        fill: impl FnOnce(NewCells),
    ) -> QuickOutcome {
        match Key(label.1).target().and_then(|target| self.records.find(target)) {
            Some(_) => self.change_entry::<ADDS>(subject, (label.0 as usize, Key(label.1)), announced, fill),
            None => QuickOutcome::DECLINED,
        }
    }

    #[inline(always)]
    fn change_entry<const ADDS: bool>(
        &mut self,
        (entity, home): (Entity, ArchetypeId),
        (ty, key): (usize, Key),
        announced: bool,
        fill: impl FnOnce(NewCells),
    ) -> QuickOutcome {
        let Some(position) = self.sparse.position(ty) else { return QuickOutcome::DECLINED };
        let (set, target) = (&mut self.sparse.sets[position], key.target());
        let id = ComponentId { ty: ComponentType(ty as u16), key };
        let (usage, found) = (self.types.get(id.ty), set.find(entity, key));
        let watched =
            usage.watched() & if ADDS { Event::Add as u8 | Event::Set as u8 } else { Event::Remove as u8 } != 0;
        // Which observers hear of a base is for the general path to say.
        if found.is_some() == ADDS
            || self.records.flags(entity) & (flag::BASE | flag::SWITCHED) != 0
            || (watched && self.archetypes[home as usize].has(ComponentId::ABSTRACT))
        {
            return QuickOutcome::DECLINED;
        }
        let slot = match found {
            Some(_) if watched && !announced => return QuickOutcome::WATCHED,
            Some(slot) => {
                set.remove_known(slot, (entity, key), &mut self.memory);
                if !self.changes.is_empty() {
                    self.note_removed(entity, id);
                }
                return QuickOutcome::DONE;
            }
            None if !set.has_room(entity, target) || (target.is_some() && !usage.stored_as_relation) => {
                return QuickOutcome::DECLINED;
            }
            None => match set.find(entity, Key::ANY_RELATION).filter(|_| target.is_some() && usage.exclusive) {
                Some(_) if usage.watched() != 0 || self.changes.get(id.ty).is_some() => return QuickOutcome::DECLINED,
                Some(slot) => {
                    set.retarget(slot, key);
                    slot
                }
                None => set.insert(entity, key),
            },
        };
        let (column, row) = set.values.cell(slot);
        let (arrivals, columns) = (&[Arrival::at(column, 0)], std::slice::from_ref(column));
        fill(NewCells { arrivals, columns, row, memory: &mut self.memory });
        self.note_sparse_arrival(entity, id);
        if watched { QuickOutcome::WATCHED } else { QuickOutcome::DONE }
    }
}
