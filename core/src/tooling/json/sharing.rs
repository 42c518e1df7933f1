//! Which objects of a graph several references lead to, and whether a load could make all of them again.

use rustc_hash::FxHashSet;

use crate::error::Error;
use crate::tooling::wire::{Graph, Reader, References};
use crate::tooling::{Fault, Kind, Schemas, TypeId};

/// How an object is referred to.
#[derive(Clone, Copy, Default)]
pub(super) struct Use {
    /// How often, counted up to two.
    pub count: u8,
    /// Whether some reference is of another type than the object.
    pub as_base: bool,
    /// Its id in the file's table of objects, or 0 while it has none.
    pub id: u32,
}

/// The use of each object of a graph that starts with values of these types.
pub(super) fn survey(schemas: &Schemas, graph: Graph, types: impl Iterator<Item = TypeId>) -> Result<Vec<Use>, Fault> {
    let (mut uses, mut checked) = (Vec::new(), FxHashSet::default());
    if graph.count() == 0 {
        return Ok(uses);
    }
    uses.try_reserve_exact(graph.count() as usize).map_err(|_| Error::OutOfMemory)?;
    uses.resize(graph.count() as usize, Use::default());
    let mut walk = References(schemas, |declared, number| {
        let exact = graph.object(number)?.0.ty;
        if exact != declared && checked.insert((declared, exact)) {
            check_subtype(schemas, declared, exact)?;
        }
        let used = &mut uses[number as usize - 1];
        (used.count, used.as_base) = (2.min(used.count + 1), used.as_base || exact != declared);
        Ok(())
    });
    let values = &mut Reader(graph.bytes);
    { types }.try_for_each(|ty| walk.in_values(ty, 1, values))?;
    for number in 1..=graph.count() {
        let (object, mut content) = graph.object(number)?;
        walk.in_content(object.ty, &mut content)?;
        if let Kind::Surrogate { .. } = schemas.get(object.ty).kind {
            check_acyclic(schemas, graph, number)?;
        }
    }
    Ok(uses)
}

/// Refuses a graph whose objects a load could not make again. It starts with values of these types.
pub(in crate::tooling) fn check_graph(
    schemas: &Schemas,
    graph: Graph,
    types: impl Iterator<Item = TypeId>,
) -> Result<(), Fault> {
    survey(schemas, graph, types).map(drop)
}

fn check_subtype(schemas: &Schemas, declared: TypeId, exact: TypeId) -> Result<(), Fault> {
    let (base, ty) = (&schemas.get(declared).name, schemas.get(exact));
    if ty.transient || !schemas.subtypes(declared).any(|other| other == exact) {
        return Err(Fault::Unsupported(format!(
            "A {} is stored as a {base}, and a load would not know it as one. Mark it [Reflect], without Transient, \
             or the field [NonSerialized].",
            ty.name
        )));
    }
    if schemas.named_subtypes(declared).into_iter().any(|other| other != exact && schemas.get(other).name == ty.name) {
        return Err(Fault::ambiguous(&ty.name));
    }
    schemas.check_whole(exact)
}

/// An object is made from its surrogate, so that has to be complete without it.
fn check_acyclic(schemas: &Schemas, graph: Graph, start: u32) -> Result<(), Fault> {
    let (mut seen, mut pending, mut next) = (FxHashSet::default(), Vec::new(), Some(start));
    while let Some(number) = next {
        let (object, mut content) = graph.object(number)?;
        let reached = |_, other| {
            pending.extend(seen.insert(other).then_some(other));
            Ok(())
        };
        References(schemas, reached).in_content(object.ty, &mut content)?;
        next = pending.pop();
    }
    if !seen.contains(&start) {
        return Ok(());
    }
    let name = &schemas.get(graph.object(start)?.0.ty).name;
    Err(Fault::Unsupported(format!(
        "The surrogate of a {name} leads back to that {name}, so it could not be loaded. Leave that reference out."
    )))
}
