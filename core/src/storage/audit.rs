//! Checks what the storage's modules promise, by the plainest reading of their data.

use rustc_hash::{FxHashMap, FxHashSet};

use super::archetype::{Archetype, ArchetypeId, NO_ARCHETYPE, ROOT};
use super::index::{ArchetypeList, keys_of};
use super::{Storage, flag};
use crate::audit::{Finding, require};
use crate::components::{ComponentId, ComponentType, Event, Key, MAIN};

impl Storage {
    pub fn audit(&self) -> Finding {
        self.audit_records()?;
        self.audit_free_indices()?;
        for (id, archetype) in self.live() {
            self.audit_shape(id, archetype)?;
            self.audit_rows(id, archetype)?;
            self.audit_targets(id, archetype)?;
        }
        self.audit_index()?;
        self.audit_sparse()?;
        self.audit_tree()
    }

    fn audit_records(&self) -> Finding {
        let records = &self.records;
        require!(records.used <= records.capacity(), "more indices are in use than have records");
        for index in 0..records.capacity() {
            let entity = records.entity_at(index);
            let (lives, flags) = (index < records.used && records.find(entity).is_some(), records.flags(entity));
            require!(lives || flags == 0, "the vacant index {index} has the flags {flags:#b}");
            require!(flags & flag::DYING == 0, "{entity} is still marked as dying");
            for aspect in 0..records.aspects() {
                let place = records.place(aspect, entity);
                if place.archetype != NO_ARCHETYPE {
                    require!(lives, "the vacant index {index} has a row in aspect {aspect}");
                    let archetype = self.archetypes.get(place.archetype as usize).filter(|own| own.aspect == aspect);
                    let found = archetype.and_then(|archetype| archetype.entities().get(place.row as usize));
                    require!(found == Some(&entity), "the record of {entity} in aspect {aspect} leads to {found:?}");
                    require!(aspect == MAIN || flags & flag::OUTSIDE != 0, "{entity} is in an aspect unmarked");
                }
            }
            for ty in self.switches.off(entity) {
                let held = lives && self.holds(entity, ComponentId::plain(ty));
                require!(held && flags & flag::SWITCHED != 0, "{entity} has a stray bit that switches off {ty}");
            }
        }
        Ok(())
    }

    fn audit_free_indices(&self) -> Finding {
        let (records, mut seen) = (&self.records, FxHashSet::default());
        let mut index = records.head as usize;
        for position in 1..=records.free {
            require!(index < records.used && seen.insert(index), "the free list strays or loops at index {index}");
            let entity = records.entity_at(index);
            require!(records.find(entity).is_none(), "{entity} lives, and its index is on the free list");
            require!(entity.generation() != 0, "the retired index {index} is on the free list");
            require!(position < records.free || index == records.tail as usize, "the free list misses its tail");
            index = records.place(MAIN, entity).row as usize;
        }
        let living = records.living().count();
        require!(living + records.free + records.retired == records.used, "{living} entities live, not as counted");
        Ok(())
    }

    fn audit_shape(&self, id: ArchetypeId, archetype: &Archetype) -> Finding {
        let (types, own) = (&self.types, archetype.components());
        require!(archetype.len.max(archetype.limit) <= archetype.capacity, "archetype {id} exceeds its capacity");
        require!(archetype.len == 0 || archetype.is_active(), "archetype {id} hides its rows from loops");
        require!(own.clone().map(|own| types.order(own)).is_sorted_by(|a, b| a < b), "archetype {id} is out of order");
        for component in own.clone() {
            let ty = component.ty;
            require!(!types.is_sparse(component), "archetype {id} stores the sparse {component}");
            require!(!component.key.is_wildcard(), "archetype {id} stores the wildcard {component}");
            require!(types.belongs(ty, archetype.aspect), "archetype {id} stores {ty} of another aspect");
            require!(types.get(ty).stored && ty >= ComponentType::TAG, "archetype {id} should not store {ty}");
            let relations = archetype.select(ComponentId { ty, key: Key::ANY_RELATION });
            require!(!types.get(ty).exclusive || relations.count() <= 1, "archetype {id} has the exclusive {ty} twice");
            let hurried = types.watches(ty, Event::Remove) && !archetype.despawns_slowly;
            require!(!hurried, "a despawn in archetype {id} would pass over the observers of {ty}");
        }
        let is_member = archetype.aspect == MAIN || own.clone().any(|own| !own.ty.is_universal());
        require!(is_member, "archetype {id} has nothing that its aspect owns");
        if archetype.capacity > 0 {
            let mut stored = archetype.columns.iter().chain([&archetype.entities]).filter(|column| column.has_values());
            let backed = stored.all(|column| if column.managed { column.handle != 0 } else { !column.data.is_null() });
            require!(backed, "archetype {id} has a column without memory");
            let shown = self.states.get(id as usize).map(|state| state.length);
            require!(shown == Some(archetype.len), "archetype {id} has {} rows and shows {shown:?}", archetype.len);
        }
        if archetype.overflow != NO_ARCHETYPE {
            let segment = self.archetype(archetype.overflow);
            let fits = segment.serial != 0 && segment.is_overflow && segment.components().eq(own);
            require!(fits && segment.aspect == archetype.aspect, "archetype {id} overflows into an unlike one");
        }
        Ok(())
    }

    fn audit_rows(&self, id: ArchetypeId, archetype: &Archetype) -> Finding {
        fn universal(archetype: &Archetype) -> impl Iterator<Item = ComponentId> {
            archetype.components().filter(|id| id.ty.is_universal())
        }
        for (row, &entity) in (0..).zip(archetype.entities()) {
            let main = self.records.find(entity).ok_or_else(|| format!("archetype {id} holds the dead {entity}"))?;
            let place = self.records.place(archetype.aspect, entity);
            require!((place.archetype, place.row) == (id, row), "{entity} is in row {row} of {id} without a record");
            let agrees = archetype.aspect == MAIN || universal(archetype).eq(universal(self.archetype(main.archetype)));
            require!(agrees, "the tags, markers or base of {entity} differ between its aspects");
        }
        Ok(())
    }

    /// A relation may be added to an entity that is dead already. A base lives as long as it has instances.
    fn audit_targets(&self, id: ArchetypeId, archetype: &Archetype) -> Finding {
        for target in archetype.components().filter_map(|id| id.key.target()) {
            require!(self.records.tag.owns(target), "archetype {id} targets {target} of another world");
            let unmarked = self.records.find(target).is_some() && self.records.flags(target) & flag::TARGET == 0;
            require!(!unmarked, "archetype {id} would outlive its target {target}");
        }
        if let Some(base) = archetype.base().filter(|_| archetype.len > 0) {
            require!(self.records.find(base).is_some(), "archetype {id} has instances of the dead {base}");
            require!(self.records.flags(base) & flag::BASE != 0, "{base} has instances unmarked");
            require!(self.bases(archetype).nth(self.records.alive()).is_none(), "{base} inherits from itself");
        }
        Ok(())
    }

    fn audit_sparse(&self) -> Finding {
        let is_marked = |entity, flag| self.records.find(entity).is_some() && self.records.flags(entity) & flag != 0;
        for set in self.sparse.all() {
            let (ty, mut seen) = (set.ty, FxHashSet::default());
            require!(set.is_linked_rightly(), "the sparse set of {ty} is linked wrongly");
            for (entity, key) in set.entries().iter().map(|entry| (entry.entity(), entry.key())) {
                require!(is_marked(entity, flag::OUTSIDE), "{entity} has a sparse {ty}, but is dead or unmarked");
                require!(key.target().is_none_or(|target| is_marked(target, flag::TARGET)), "{ty} outlives {key:?}");
                let rival = if self.types.get(ty).exclusive && key != Key::PLAIN { Key::ANY_RELATION } else { key };
                require!(seen.insert((entity, rival)), "{entity} has the sparse {ty} twice");
                require!(self.types.rank(ty) != 0, "the sparse {ty} has no rank");
            }
        }
        Ok(())
    }

    fn audit_index(&self) -> Finding {
        let (all, mut expected) = (&self.archetypes, FxHashMap::<ComponentId, Vec<ArchetypeId>>::default());
        require!(self.archetype(ROOT).serial != 0 && self.archetype(NO_ARCHETYPE).serial == 0, "the root is misplaced");
        let free: FxHashSet<_> = self.free.iter().filter(|&&id| self.archetype(id).serial == 0).collect();
        let counted = free.len() == self.free.len() && free.len() + self.live().count() + 1 == all.len();
        require!(counted, "the free positions are not those without an archetype");
        for (id, archetype) in self.live() {
            let components: Vec<_> = archetype.components().collect();
            let found = self.index.find(archetype.aspect, &components, all);
            require!(archetype.is_overflow || found == Some(id), "the components of archetype {id} find {found:?}");
            let types = components.chunk_by(|a, b| a.ty == b.ty).map(|group| ComponentId::plain(group[0].ty));
            let keys = keys_of(archetype).into_iter().map(|key| ComponentId { ty: ComponentType::ENTITIES, key });
            types.chain(keys).for_each(|entry| expected.entry(entry).or_default().push(id));
        }
        for (entry, holders) in expected {
            let listed = self.index.candidates(entry).and_then(|list| self.members(list));
            require!(listed.as_ref() == Some(&holders), "the index has {listed:?} for {entry}, not {holders:?}");
        }
        Ok(())
    }

    /// A list's live archetypes by position, unless it miscounts them.
    fn members(&self, list: &ArchetypeList) -> Option<Vec<ArchetypeId>> {
        let mut members: Vec<_> = list.iter(&self.archetypes).collect();
        members.sort_unstable();
        (members.len() == list.len()).then_some(members)
    }

    fn audit_tree(&self) -> Finding {
        let (records, tree) = (&self.records, &self.tree);
        let (mut parented, mut listed) = (0, 0);
        for index in 0..records.capacity() {
            let (entity, node) = (records.entity_at(index), tree.node(index));
            let links = [node.parent, node.first_child, node.last_child, node.previous, node.next];
            let marked = records.find(entity).is_some() && records.flags(entity) & flag::IN_TREE != 0;
            require!(marked || links == [0; 5], "{entity} is in the hierarchy, but dead or unmarked");
            require!(node.parent != 0 || (node.previous, node.next) == (0, 0), "the root {entity} has siblings");
            parented += usize::from(node.parent != 0);
            let mut previous = 0;
            // Each child names the one before it, so a list that loops fails here.
            for child in tree.children(index) {
                let linked = tree.parent(child) == Some(index) && tree.node(child).previous == previous;
                require!(linked, "the children of {entity} are linked wrongly at index {child}");
                (previous, listed) = (child as u32 + 1, listed + 1);
            }
            require!(node.last_child == previous, "{entity} names the wrong last child");
        }
        require!(listed == parented, "{parented} entities have a parent, and {listed} are listed as children");
        let roots = (0..records.capacity()).filter(|&index| tree.parent(index).is_none());
        require!(roots.flat_map(|root| tree.descendants(root)).count() == parented, "the hierarchy has a cycle");
        Ok(())
    }
}
