//! Cutting a query down to a limit, also where its entities take one another along.

use rustc_hash::FxHashMap;

use super::World;
use crate::commands::{Command, Encoder, Op, Reader};
use crate::components::{Cleanup, ComponentId, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::queries::{QueryId, Scope};
use crate::storage::{ArchetypeId, Storage, flag};

/// How a query's entities are cut down to a limit. Rows go from the end of each archetype.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Truncation {
    /// The total is the limit, and each archetype keeps its share of it.
    ///
    /// Matches that would go with another, as its descendants or by a relation to it, go first and count. Fewer
    /// than the limit are left only if that takes a group whose members can only go together.
    #[default]
    Proportional,
    /// Each archetype keeps at most the limit.
    PerArchetype,
    /// The same as `Proportional`.
    Exact,
}

impl Truncation {
    const ALL: [Self; 3] = [Self::Proportional, Self::PerArchetype, Self::Exact];
}

/// One archetype's part in a cut.
struct Share {
    archetype: ArchetypeId,
    keep: u32,
    excess: u32,
}

enum Victims {
    /// In each archetype, the rows from the given one on.
    Tails(Vec<(ArchetypeId, u32)>),
    Listed(Vec<Entity>),
}

fn truncation_of(cut: Command) -> Truncation {
    Truncation::ALL[usize::from(cut.mode())]
}

/// Whether a `Cut` command runs again after the death of a relation's target, which can move entities into its query.
pub(super) fn repeats(cut: Command) -> bool {
    truncation_of(cut) != Truncation::PerArchetype
}

fn may_have_dependents(storage: &Storage, entity: Entity) -> bool {
    let flags = storage.records.flags(entity);
    flags & flag::TARGET != 0 || (flags & flag::IN_TREE != 0 && storage.tree.children(entity.index()).next().is_some())
}

impl World {
    /// Despawns entities of the query until `limit` are left, without waiting for an unlock.
    pub(crate) fn cut_query(&mut self, query: QueryId, limit: usize, truncation: Truncation) -> Result<()> {
        let subject = u64::from(query) | (limit.min(u32::MAX as usize) as u64) << 32;
        self.submit_now(Reader { words: &Encoder::header(Op::Cut, truncation as u8, subject), values: &[] })
    }

    /// Applies a `Cut` command that no observer has to hear of.
    pub(super) fn run_cut(&mut self, cut: Command) -> Result<()> {
        loop {
            match self.plan_cut(cut) {
                Victims::Tails(tails) if tails.is_empty() => return Ok(()),
                Victims::Tails(tails) => self.despawn_tails(&tails)?,
                Victims::Listed(entities) => self.despawn_list(entities)?,
            }
            if !repeats(cut) {
                return Ok(());
            }
        }
    }

    /// The entities that a `Cut` command would despawn now.
    pub(super) fn victims_of_cut(&mut self, cut: Command) -> Vec<Entity> {
        match self.plan_cut(cut) {
            Victims::Tails(tails) => self.entities_in(&tails),
            Victims::Listed(entities) => entities,
        }
    }

    fn plan_cut(&mut self, cut: Command) -> Victims {
        let (query, limit) = (cut.subject().to_raw() as QueryId, cut.subject().to_raw() >> 32);
        let shares = shares_of(&self.queries.rows_in_scope(query, &self.storage), limit, truncation_of(cut));
        let (storage, scope) = (&self.storage, self.queries.scope(query, &self.storage));
        let losers = || shares.iter().filter(|share| share.excess > 0);
        let tails = || {
            losers().flat_map(|share| scope.entities_in(storage.archetype(share.archetype)).skip(share.keep as usize))
        };
        if limit > 0 && repeats(cut) && tails().any(|entity| may_have_dependents(storage, entity)) {
            Victims::Listed(Choice::new(storage, scope, &shares).make(&shares, tails()))
        } else if scope.has_whole_archetypes() || losers().next().is_none() {
            Victims::Tails(losers().map(|share| (share.archetype, share.keep)).collect())
        } else {
            Victims::Listed(tails().collect())
        }
    }
}

/// Rounding the running total, and not each share, makes the shares add up to the limit.
fn shares_of(rows: &[(ArchetypeId, u32)], limit: u64, truncation: Truncation) -> Vec<Share> {
    let total: u64 = rows.iter().map(|&(_, count)| u64::from(count)).sum();
    let kept_of = |rows: u64| (rows * limit.min(total) + total / 2) / total;
    let mut seen = 0;
    let share = |&(archetype, count): &(ArchetypeId, u32)| {
        let before = seen;
        seen += u64::from(count);
        let keep = match truncation {
            Truncation::PerArchetype => limit.min(count.into()),
            Truncation::Proportional | Truncation::Exact => kept_of(seen) - kept_of(before),
        } as u32;
        Share { archetype, keep, excess: count - keep }
    };
    rows.iter().map(share).collect()
}

#[derive(Clone, Copy)]
enum Mark {
    /// Its group is not complete, and it has this position in the list of such entities.
    Open(usize),
    /// All the matches that would go with it are victims.
    Taken,
    /// More matches would go with it than are wanted.
    Spared,
}

/// Chooses victims so that each comes after all that would go with it, which makes their number exact.
///
/// That is a depth-first search for strongly connected components, since relations can form cycles.
struct Choice<'a> {
    storage: &'a Storage,
    scope: Scope<'a>,
    /// How many more entities each archetype of the scope should lose.
    quotas: FxHashMap<ArchetypeId, u32>,
    wanted: usize,
    marks: FxHashMap<Entity, Mark>,
    victims: Vec<Entity>,
    /// The size and a member of the smallest group that was too large.
    smallest_spared: Option<(usize, Entity)>,
}

impl<'a> Choice<'a> {
    fn new(storage: &'a Storage, scope: Scope<'a>, shares: &[Share]) -> Self {
        let quotas = shares.iter().map(|share| (share.archetype, share.excess)).collect();
        let wanted = shares.iter().map(|share| share.excess as usize).sum();
        Self { storage, scope, quotas, wanted, marks: FxHashMap::default(), victims: Vec::new(), smallest_spared: None }
    }

    /// Those of `tails` that take others along come first, so that the rest can even out the shares.
    fn make(mut self, shares: &[Share], tails: impl Iterator<Item = Entity>) -> Vec<Entity> {
        let (storage, scope) = (self.storage, self.scope);
        let leaders: Vec<_> = tails.filter(|&entity| may_have_dependents(storage, entity)).collect();
        let rows = shares.iter().flat_map(|share| scope.entities_in(storage.archetype(share.archetype)).rev());
        for entity in leaders.into_iter().rev().chain(rows.clone()) {
            if self.quotas[&self.home(entity)] > 0 {
                self.take_with_dependents(entity);
            }
        }
        rows.for_each(|entity| self.take_with_dependents(entity));
        self.victims.extend(self.smallest_spared.filter(|_| self.wanted > 0).map(|(_, member)| member));
        self.victims
    }

    fn home(&self, entity: Entity) -> ArchetypeId {
        self.storage.records.place(self.scope.terms.aspect, entity).archetype
    }

    fn is_match(&self, entity: Entity) -> bool {
        self.quotas.contains_key(&self.home(entity)) && self.scope.admits(entity)
    }

    /// The entities that die with this one, and the matches that stop matching without their relation to it.
    fn dependents(&self, entity: Entity) -> Vec<Entity> {
        let (storage, key) = (self.storage, Key::relation(entity));
        let mut found = Vec::new();
        for id in storage.with_key(key) {
            let holder = storage.archetype(id);
            let is_fatal = |own: ComponentId| own.key == key && storage.types.get(own.ty).cleanup == Cleanup::Despawn;
            let is_lost = |term: ComponentId| {
                holder.has(term) && holder.components().all(|own| own.key == key || !term.selects(own))
            };
            if holder.components().any(is_fatal) {
                found.extend(holder.entities());
            } else if self.quotas.contains_key(&id) && self.scope.wanted().any(is_lost) {
                found.extend(self.scope.entities_in(holder));
            }
        }
        for (source, ty) in storage.sparse_sources(entity, |_| true) {
            let is_lost =
                |term: ComponentId| term.ty == ty && matches!(*storage.cells(source, term), [only] if only.key == key);
            if storage.types.get(ty).cleanup == Cleanup::Despawn
                || (self.is_match(source) && self.scope.wanted().any(is_lost))
            {
                found.push(source);
            }
        }
        found.extend(storage.tree.children(entity.index()).map(|index| storage.records.entity_at(index)));
        found
    }

    fn take_with_dependents(&mut self, root: Entity) {
        if self.wanted == 0 || self.marks.contains_key(&root) {
            return;
        }
        // For each group that is still open: where it starts in `open`, and whether it takes a spared one along.
        let mut groups: Vec<(usize, bool)> = Vec::new();
        let (mut open, mut path) = (Vec::new(), vec![(usize::MAX, vec![root])]);
        while let Some((position, dependents)) = path.last_mut().filter(|_| self.wanted > 0) {
            let mut is_blocked = false;
            match dependents.pop().map(|next| (next, self.marks.get(&next).copied())) {
                Some((next, None)) => {
                    self.marks.insert(next, Mark::Open(open.len()));
                    groups.push((open.len(), false));
                    path.push((open.len(), self.dependents(next)));
                    open.push(next);
                }
                Some((_, Some(Mark::Open(earlier)))) => {
                    while let Some((_, blocked)) = groups.pop_if(|group| group.0 > earlier) {
                        is_blocked |= blocked;
                    }
                }
                Some((_, Some(mark))) => is_blocked = matches!(mark, Mark::Spared),
                None => {
                    if let Some((start, blocked)) = groups.pop_if(|group| group.0 == *position) {
                        is_blocked = !self.take_group(&open[start..], blocked);
                        open.truncate(start);
                    }
                    path.pop();
                }
            }
            if let Some((_, blocked)) = groups.last_mut() {
                *blocked |= is_blocked;
            }
        }
    }

    /// Makes victims of the matches among entities that can only go together, if they are not too many.
    fn take_group(&mut self, group: &[Entity], is_blocked: bool) -> bool {
        let matches: Vec<_> = group.iter().copied().filter(|&entity| self.is_match(entity)).collect();
        let fits = !is_blocked && matches.len() <= self.wanted;
        self.marks.extend(group.iter().map(|&entity| (entity, if fits { Mark::Taken } else { Mark::Spared })));
        if fits {
            self.wanted -= matches.len();
            for victim in matches {
                self.quotas.entry(self.home(victim)).and_modify(|quota| *quota = quota.saturating_sub(1));
                self.victims.push(victim);
            }
        } else if !is_blocked && self.smallest_spared.is_none_or(|(size, _)| matches.len() < size) {
            self.smallest_spared = Some((matches.len(), matches[0]));
        }
        fits
    }
}
