//! The trees that a file's entities form, and which of those entities are abstract.

use super::scene::Scene;
use crate::components::ComponentType;

pub(super) struct Outline {
    /// Every entity, tree by tree, each before its descendants.
    order: Vec<u32>,
    /// For each entity, its range of `order` together with its descendants.
    spans: Vec<(u32, u32)>,
    pub parents: Vec<Option<u32>>,
    pub roots: Vec<u32>,
    pub is_abstract: Vec<bool>,
}

impl Outline {
    /// The scene's parents have no cycle. `follows_parent` says whether an entity below an abstract one is abstract.
    pub fn of(scene: &Scene, follows_parent: impl Fn(u32) -> bool) -> Self {
        let count = scene.ends.len();
        let (mut parents, mut by_parent) = (vec![None; count], scene.parents.clone());
        by_parent.iter().for_each(|&(child, parent)| parents[child as usize] = Some(parent));
        by_parent.sort_by_key(|&(_, parent)| parent);
        let (mut order, mut spans) = (Vec::with_capacity(count), vec![(0, 0); count]);
        let (mut roots, mut is_abstract) = (vec![0; count], vec![false; count]);
        let mut pending: Vec<_> =
            (0..count as u32).rev().filter(|&entity| parents[entity as usize].is_none()).collect();
        while let Some(entity) = pending.pop() {
            let (own, parent) = (entity as usize, parents[entity as usize].map(|parent| parent as usize));
            roots[own] = parent.map_or(entity, |parent| roots[parent]);
            is_abstract[own] = scene.holds(entity, ComponentType::ABSTRACT)
                || parent.is_some_and(|parent| is_abstract[parent] && follows_parent(entity));
            spans[own] = (order.len() as u32, order.len() as u32 + 1);
            order.push(entity);
            let children = &by_parent[by_parent.partition_point(|link| link.1 < entity)..];
            pending
                .extend(children[..children.partition_point(|link| link.1 == entity)].iter().rev().map(|link| link.0));
        }
        for &entity in order.iter().rev() {
            if let Some(parent) = parents[entity as usize] {
                spans[parent as usize].1 = spans[parent as usize].1.max(spans[entity as usize].1);
            }
        }
        Self { order, spans, parents, roots, is_abstract }
    }

    /// An entity and then its descendants, each after its parent.
    pub fn tree(&self, entity: u32) -> &[u32] {
        let (start, end) = self.spans[entity as usize];
        &self.order[start as usize..end as usize]
    }

    pub fn children(&self, entity: u32) -> impl Iterator<Item = u32> {
        let mut rest = &self.tree(entity)[1..];
        std::iter::from_fn(move || {
            let &child = rest.first()?;
            rest = &rest[self.tree(child).len()..];
            Some(child)
        })
    }
}
