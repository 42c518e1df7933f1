//! Parents and children, as linked lists in a side table, so that parenting moves no row.

use super::memory::{Memory, NoticeKind};
use super::shared::{Shared, SharedValue};
use super::{Storage, flag};
use crate::components::ComponentType;
use crate::entity::Entity;
use crate::error::Result;

/// An entity's neighbours. Each is an index plus one, or zero for none.
#[derive(Clone, Copy, Default)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub(crate) struct Node {
    pub(super) parent: u32,
    pub first_child: u32,
    pub(super) last_child: u32,
    pub(super) previous: u32,
    pub next: u32,
}

impl Node {
    /// Makes `child`, which has no parent, the last child of `parent`.
    #[inline]
    pub fn append(nodes: &mut [Self], parent: usize, child: usize) {
        let link = child as u32 + 1;
        let previous = std::mem::replace(&mut nodes[parent].last_child, link);
        match index_of(previous) {
            Some(previous) => nodes[previous].next = link,
            None => nodes[parent].first_child = link,
        }
        (nodes[child].parent, nodes[child].previous) = (parent as u32 + 1, previous);
    }
}

// SAFETY: five `u32`s, as the registry says.
unsafe impl SharedValue for Node {
    const TYPE: ComponentType = ComponentType::NODES;
    const MOVED: NoticeKind = NoticeKind::NodesMoved;
}

pub(crate) struct Tree {
    pub(super) nodes: Shared<Node>,
    /// Changes with every link.
    pub version: u64,
}

fn index_of(link: u32) -> Option<usize> {
    link.checked_sub(1).map(|index| index as usize)
}

impl Tree {
    pub(super) fn new() -> Self {
        Self { nodes: Shared::new(), version: 0 }
    }

    #[inline]
    pub(super) fn node(&self, index: usize) -> Node {
        self.nodes.get(index).copied().unwrap_or_default()
    }

    #[inline]
    pub fn parent(&self, index: usize) -> Option<usize> {
        index_of(self.node(index).parent)
    }

    /// The index of the parent of one that has no child, and else all ones.
    #[cfg(feature = "host")]
    #[inline]
    pub fn parent_of_leaf(&self, index: usize) -> u32 {
        self.nodes.get(index).map_or(0, |node| if node.first_child == 0 { node.parent } else { 0 }).wrapping_sub(1)
    }

    /// In the order of attachment.
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(index_of(self.node(index).first_child), |&child| index_of(self.node(child).next))
    }

    /// Parents first, without recursion.
    pub fn descendants(&self, root: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.children(root).next(), move |&index| {
            let mut line =
                std::iter::successors(Some(index), |&index| self.parent(index)).take_while(|&index| index != root);
            self.children(index).next().or_else(|| line.find_map(|index| index_of(self.node(index).next)))
        })
    }

    /// Visits what is below `root`, children first and without recursion, leaving out `skipped` subtrees.
    pub fn below_children_first(&self, root: Entity, skipped: impl Fn(usize) -> bool, mut visit: impl FnMut(usize)) {
        let from = |link| {
            std::iter::successors(index_of(link), |&index| index_of(self.node(index).next))
                .find(|&index| !skipped(index))
        };
        let (mut index, mut descending) = (root.index(), true);
        loop {
            while let Some(child) = descending.then(|| from(self.node(index).first_child)).flatten() {
                index = child;
            }
            if index == root.index() {
                return;
            }
            visit(index);
            let (node, sibling) = (self.node(index), from(self.node(index).next));
            (index, descending) = (sibling.unwrap_or(node.parent as usize - 1), sibling.is_some());
        }
    }

    /// Whether `other` is `entity` or descends from it.
    #[inline]
    pub fn contains(&self, entity: Entity, other: Entity) -> bool {
        let ancestors = std::iter::successors(self.parent(other.index()), |&index| self.parent(index));
        // An entity has no fewer descendants than levels below it. So the cost is the lesser of a depth and a size,
        // which keeps building a deep tree near linear from either end.
        entity == other || self.descendants(entity.index()).zip(ancestors).any(|(_, index)| index == entity.index())
    }

    /// Whether a bounded search shows that `other` is not `entity` and does not descend from it.
    #[cfg(feature = "host")]
    #[inline]
    pub fn is_plainly_outside(&self, entity: Entity, other: Entity) -> bool {
        const LEVELS: usize = 64;
        let line = std::iter::successors(Some(other.index()), |&index| self.parent(index));
        let mut before = line.take_while(|&index| index != entity.index()).take(LEVELS);
        entity != other
            && (self.node(entity.index()).first_child == 0 || before.any(|index| self.parent(index).is_none()))
    }

    #[inline]
    pub fn covers(&self, entity: Entity) -> bool {
        entity.index() < self.nodes.len()
    }

    #[inline(always)]
    pub fn detach(&mut self, index: usize) {
        let node = self.node(index);
        let Some(parent) = index_of(node.parent) else { return };
        let nodes = &mut *self.nodes;
        match index_of(node.previous) {
            Some(previous) => nodes[previous].next = node.next,
            None => nodes[parent].first_child = node.next,
        }
        match index_of(node.next) {
            Some(next) => nodes[next].previous = node.previous,
            None => nodes[parent].last_child = node.previous,
        }
        let own = &mut nodes[index];
        (own.parent, own.previous, own.next) = (0, 0, 0);
        self.version += 1;
    }

    /// Cuts all of an entity's links.
    pub(super) fn isolate(&mut self, entity: Entity) {
        self.detach(entity.index());
        while let Some(child) = index_of(self.node(entity.index()).first_child) {
            self.detach(child);
        }
    }

    pub(super) fn release(&mut self, memory: &mut Memory) {
        self.nodes.release(memory);
    }
}

impl Storage {
    /// Makes sure that every entity, those reserved included, can be linked.
    pub fn reserve_tree(&mut self) -> Result<()> {
        let needed = self.records.capacity();
        if self.tree.nodes.len() < needed { self.tree.nodes.grow(needed, 0, &mut self.memory) } else { Ok(()) }
    }

    /// Makes `child` the last child of `parent`, unless it is one already. Both live, and no cycle results.
    #[inline]
    pub fn attach(&mut self, child: Entity, parent: Entity) {
        let tree = &mut self.tree;
        if tree.parent(child.index()) == Some(parent.index()) {
            return;
        }
        tree.detach(child.index());
        Node::append(&mut tree.nodes, parent.index(), child.index());
        tree.version += 1;
        self.records.set_flag(child, flag::IN_TREE);
        self.records.set_flag(parent, flag::IN_TREE);
    }
}
