//! Telling observers of what a command will remove, before it does.
//!
//! Such a command takes several visits. The first chooses its entities and raises the events. The last, after those
//! have fired, applies it to the same entities. Observers can spawn meanwhile, and a command may take what they
//! spawn along, so it is visited again until it has nothing new to tell.

use rustc_hash::FxHashSet;

use super::archetypes::{Signature, takes_away};
use super::events::{ABSTRACT, Audience};
use super::playback::buffered_mode;
use super::{World, truncate};
use crate::commands::{Command, Items, Op, mode};
use crate::components::{ComponentId, Event, Item, Key};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::queries::QueryId;

/// Its lists keep their capacity from one command to the next.
#[derive(Default)]
pub(super) struct Removal {
    /// How often the command has raised events. Zero between commands.
    rounds: usize,
    /// The entities that the command applies to.
    subjects: Vec<Entity>,
    /// The components that observers have been told of.
    told: Vec<(Entity, ComponentId)>,
    /// Those of earlier rounds, for lookups.
    told_before: FxHashSet<(Entity, ComponentId)>,
    /// How many entities lived when the last round was raised.
    population: usize,
}

impl Removal {
    pub fn is_staged(&self) -> bool {
        self.rounds > 0
    }

    /// Whether the command is about to remove this component, and has raised the event.
    pub fn has_told(&mut self, entity: Entity, id: ComponentId) -> bool {
        self.index_told();
        self.told_before.contains(&(entity, id))
    }

    fn index_told(&mut self) {
        self.told_before.extend(&self.told[self.told_before.len()..]);
    }

    /// How many rounds observers have caused.
    pub fn repeats(&self) -> usize {
        self.rounds.saturating_sub(1)
    }
}

impl World {
    /// One visit to a command in a world with observers. Returns whether the command is done.
    pub(super) fn run_watched(&mut self, command: Command) -> Result<bool> {
        let outcome = match command.op() {
            Op::Despawn if !self.is_alive(command.subject()) => return self.run(command).map(|()| true),
            Op::Despawn | Op::DespawnList | Op::DespawnWith | Op::Cut => self.visit_despawn(command),
            _ if !self.deferred.flush.removal.is_staged() && !self.may_remove(command) => {
                return self.run(command).map(|()| true);
            }
            _ => self.visit_change(command),
        };
        if outcome != Ok(false) {
            self.end_removal();
            self.deferred.flush.removal.rounds = 0;
        }
        outcome
    }

    fn may_remove(&self, command: Command) -> bool {
        let is_watched = |item: Item| self.storage.types.watches(item.id.ty, Event::Remove) || item.id == ABSTRACT;
        matches!(command.op(), Op::Change | Op::ChangeSubtree | Op::Batch | Op::Spawn)
            && command.items().any(is_watched)
            || (command.op() == Op::Attach && self.storage.types.get(ABSTRACT.ty).stored)
    }

    /// Follows a removal that has been applied, or has failed.
    fn end_removal(&mut self) {
        let mut told = std::mem::take(&mut self.deferred.flush.removal.told);
        told.drain(..).for_each(|(entity, id)| self.mark_stale(entity, id));
        let removal = &mut self.deferred.flush.removal;
        removal.told = told;
        if !removal.told_before.is_empty() {
            removal.told_before.clear();
            // Clearing takes as long as the set is large.
            removal.told_before.shrink_to(64);
        }
        removal.subjects.clear();
    }

    /// Raises the removal of a component, unless an earlier round has.
    #[inline]
    pub(super) fn tell(&mut self, entity: Entity, id: ComponentId, audience: Audience) {
        let removal = &mut self.deferred.flush.removal;
        if self.storage.types.watches(id.ty, Event::Remove) && !removal.told_before.contains(&(entity, id)) {
            removal.told.push((entity, id));
            self.raise(Event::Remove, entity, id, audience);
        }
    }

    /// Ends a round. Returns whether it raised events, which have to fire before the command is applied.
    fn waits_for_observers(&mut self) -> bool {
        let (waits, population) = (!self.events.is_empty(), self.len());
        let removal = &mut self.deferred.flush.removal;
        (removal.rounds, removal.population) = (removal.rounds + usize::from(waits), population);
        waits
    }

    fn visit_change(&mut self, command: Command) -> Result<bool> {
        let (subject, mode, is_staged) = (command.subject(), command.mode(), self.deferred.flush.removal.is_staged());
        let items = self.live_items(command);
        if is_staged && self.len() != self.deferred.flush.removal.population {
            self.deferred.flush.removal.index_told();
            self.charge_round(self.deferred.flush.removal.told.len());
            self.tell_consequences(command, &items);
            if self.waits_for_observers() {
                return Ok(false);
            }
        }
        match command.op() {
            Op::Batch | Op::ChangeSubtree if is_staged => {
                let subjects = std::mem::take(&mut self.deferred.flush.removal.subjects);
                return self.change_each(&subjects, &items, mode).map(|()| true);
            }
            op @ (Op::Batch | Op::ChangeSubtree) => {
                let subjects =
                    if op == Op::Batch { self.entities_of(subject.to_raw() as QueryId) } else { self.subtree(subject) };
                let lenient = mode::PRESERVE | mode::ALLOW_ABSENT;
                subjects.iter().try_for_each(|&entity| self.check_change(entity, &items, lenient))?;
                subjects.iter().for_each(|&entity| self.tell_losses(entity, &items));
                self.deferred.flush.removal.subjects = subjects;
            }
            _ if is_staged || !self.is_alive(subject) => return self.run(command).map(|()| true),
            Op::Change if mode & mode::BUFFERED == 0 => {
                self.check_change(subject, &items, mode)?;
                self.tell_losses(subject, &items);
            }
            Op::Change if self.admits_buffered(&command.items().collect::<Items>())? => {
                self.check_change(subject, &items, buffered_mode(&items, mode))?;
                self.tell_losses(subject, &items);
            }
            Op::Spawn => self.tell_losses(subject, &items),
            Op::Attach => {
                let parent = items.first().and_then(|item| item.id.key.target()).filter(|&own| self.is_alive(own));
                parent.map_or(Ok(()), |parent| self.check_reparent(subject, Some(parent)))?;
            }
            _ => return self.run(command).map(|()| true),
        }
        self.tell_consequences(command, &items);
        if self.waits_for_observers() { Ok(false) } else { self.run(command).map(|()| true) }
    }

    /// Tells observers of the components that `items` will take from a living entity. To those that pass over
    /// bases, an entity that becomes one loses them all.
    fn tell_losses(&mut self, entity: Entity, items: &[Item]) {
        for (n, item) in items.iter().enumerate() {
            let types = &self.storage.types;
            if types.watches(item.id.ty, Event::Remove) {
                let cells = self.storage.cells(entity, ComponentId { key: Key::ANY, ..item.id });
                let held = cells.into_iter().map(|cell| ComponentId { key: cell.key, ..item.id });
                let is_lost = |&own: &_| takes_away(&items[n..=n], own, types) && !takes_away(&items[..n], own, types);
                held.filter(is_lost)
                    .collect::<Signature>()
                    .into_iter()
                    .for_each(|id| self.tell(entity, id, Audience::All));
            }
        }
        if items.iter().any(|item| item.id == ABSTRACT && item.value.is_some()) && !self.holds(entity, ABSTRACT) {
            let kept: Signature =
                self.held(entity).filter(|&own| !takes_away(items, own, &self.storage.types)).collect();
            kept.into_iter().for_each(|id| self.tell(entity, id, Audience::Concrete));
        }
    }

    /// The same for all else that a command changes: entities that become parts of a base, and variants.
    fn tell_consequences(&mut self, command: Command, items: &[Item]) {
        let subject = [command.subject()];
        let is_bulk = matches!(command.op(), Op::Batch | Op::ChangeSubtree);
        let subjects = if is_bulk { &self.deferred.flush.removal.subjects[..] } else { &subject };
        let mut others = Vec::from_iter(subjects.iter().flat_map(|&subject| self.consequences(subject, items)));
        if !others.is_empty() {
            let mut told = FxHashSet::from_iter(subjects.iter().copied());
            others.retain(|&(other, _)| told.insert(other));
        }
        others.into_iter().for_each(|(other, items)| self.tell_losses(other, &items));
        let parent = items.first().filter(|_| command.op() == Op::Attach).and_then(|item| item.id.key.target());
        for part in parent.map(|parent| self.becoming_parts(subject[0], parent)).unwrap_or_default() {
            self.tell_losses(part, &[Item::blank(ABSTRACT)]);
        }
    }

    fn visit_despawn(&mut self, command: Command) -> Result<bool> {
        let mut is_new = !self.deferred.flush.removal.is_staged();
        loop {
            if is_new {
                self.choose_victims(command);
            }
            if is_new || self.len() != self.deferred.flush.removal.population {
                self.tell_deaths(is_new);
                if self.waits_for_observers() {
                    return Ok(false);
                }
            }
            let victims = std::mem::take(&mut self.deferred.flush.removal.subjects);
            // Entities can move into the query when their relation's target dies, so a cut looks again.
            let looks_again = command.op() == Op::Cut && truncate::repeats(command) && self.any_target(&victims);
            let outcome = match command.op() {
                Op::Despawn => self.despawn_one(command.subject(), command.mode()),
                _ => self.despawn_list(victims.iter().copied()),
            };
            self.deferred.flush.removal.subjects = victims;
            if outcome.is_err() || !looks_again {
                return outcome.map(|()| true);
            }
            self.end_removal();
            is_new = true;
        }
    }

    fn choose_victims(&mut self, command: Command) {
        let mut victims = std::mem::take(&mut self.deferred.flush.removal.subjects);
        match command.op() {
            Op::Despawn => victims.push(command.subject()),
            Op::DespawnList => victims.extend(command.list()),
            Op::DespawnWith => victims = self.holders_of(command.first_item().id),
            _ => victims = self.victims_of_cut(command),
        }
        self.deferred.flush.removal.subjects = victims;
    }

    fn tell_deaths(&mut self, is_new: bool) {
        let victims = std::mem::take(&mut self.deferred.flush.removal.subjects);
        if !is_new {
            self.deferred.flush.removal.index_told();
        }
        self.charge_round(victims.len());
        self.deferred.flush.removal.subjects = self.announce_despawn(victims);
    }

    /// Counts a round that looks at so many entities, if observers have caused it.
    fn charge_round(&mut self, count: usize) {
        let (entities, flush) = (self.len(), &mut self.deferred.flush);
        if flush.removal.rounds > 1 {
            flush.budget.charge_entities(count, entities);
            if flush.budget.is_spent(flush.removal.rounds) {
                self.fail(Error::Runaway);
            }
        }
    }
}
