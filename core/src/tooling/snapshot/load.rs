//! Reading a file's values as the types of this program.
//!
//! An unchanged type with a size is copied as a block. If any other has changed, all others are converted together,
//! since they may share objects. A conversion is a load of the values' JSON, so it has the rules of a scene.

use std::ops::Range;

use super::compare::Comparison;
use super::format::{collect, reserve};
use super::layout::is_tag;
use super::limits::too_large;
use super::parse::SavedObject;
use super::values::{Converter, Way};
use crate::components::{ComponentType, Layout};
use crate::tooling::json::{self, LoadOptions};
use crate::tooling::wire::{Graph, Object};
use crate::tooling::{Fault, Schemas, TypeId};
use crate::world::World;

/// For how many rows a new archetype may get room, however few it has.
const LEAST_ROOM: usize = 32;

/// The saved values of one column, resource or link.
pub(super) struct Run<'a> {
    pub ty: ComponentType,
    /// The schema that they were saved with, and the one that the type has now.
    pub schemas: (TypeId, TypeId),
    pub count: usize,
    pub bytes: &'a [u8],
    pub is_column: bool,
    pub is_link: bool,
}

/// Where the values of a run have gone.
pub(super) struct Place {
    /// The bytes of the column or resource, which are zero if the host replaces them.
    pub stored: Range<usize>,
    /// Their range of the graph, if the host has to make them.
    pub hosted: Option<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Loaded {
    /// For each run.
    pub places: Vec<Place>,
    pub stored: Vec<u8>,
    pub graph: Vec<u8>,
    pub warnings: Vec<String>,
}

pub(super) struct Loader<'a> {
    pub world: &'a World,
    pub old: &'a Schemas,
    pub new: &'a Schemas,
    pub objects: &'a [SavedObject<'a>],
    pub options: &'a LoadOptions,
}

impl Run<'_> {
    /// How many bytes of each value the core stores.
    fn stored_size(&self) -> usize {
        if let (Layout::Bytes { size, .. }, false) = (self.ty.layout(), self.is_link) { size as usize } else { 0 }
    }
}

impl Loader<'_> {
    pub fn load(&self, runs: &[Run]) -> Result<Loaded, Fault> {
        let mut comparison = Comparison::new(self.old, self.new);
        let same: Vec<_> = runs.iter().map(|run| comparison.is_unchanged(run.schemas.0, run.schemas.1)).collect();
        let types = collect(self.objects.iter().map_while(|object| comparison.type_of_object(object.schema)))?;
        let converts = same.contains(&false) || types.len() < self.objects.len();
        let is_copied = |n: usize| same[n] && (!converts || self.new.get(runs[n].schemas.1).size.is_some());
        let changed: Vec<_> = (0..runs.len()).filter(|&n| !is_copied(n)).map(|n| &runs[n]).collect();
        let json::Converted { bytes, mut objects, runs: converted, warnings } =
            if converts { self.convert(&changed)? } else { json::Converted::default() };

        let (mut loaded, mut converted) =
            (Loaded { graph: bytes, warnings, ..Loaded::default() }, converted.into_iter());
        let way = Way::Loading(self.world.storage.records.tag);
        let mut converter = Converter::new(self.new, way, if converts { Vec::new() } else { types.clone() });
        // The host puts the result of a migration into the graph.
        let migrates = objects.iter().any(|object| object.destination.is_some());
        for (n, run) in runs.iter().enumerate() {
            let (Loaded { stored, graph, .. }, id) = (&mut loaded, run.schemas.1);
            let (start, end) = (stored.len(), stored.len() + run.count * run.stored_size());
            let is_hosted = run.is_link || self.new.get(id).size.is_none() || migrates && !is_copied(n) && end > start;
            reserve(stored, end - start)?;
            let hosted = match if is_copied(n) { None } else { converted.next() } {
                Some(range) if is_hosted => Some(range),
                Some(range) => {
                    stored.extend_from_slice(&graph[range]);
                    None
                }
                None if is_hosted => {
                    let first = graph.len();
                    converter.convert(id, run.count, run.bytes, graph).map(|()| Some(first..graph.len()))?
                }
                None => converter.convert(id, run.count, run.bytes, stored).map(|()| None)?,
            };
            stored.resize(end, 0);
            loaded.places.push(Place { stored: start..end, hosted });
        }
        if !converts {
            objects = self.copy_objects(&mut converter, &types, &mut loaded.graph)?;
        }
        Graph::finish(&mut loaded.graph, &objects)?;
        if loaded.graph.len() > i32::MAX as usize { Err(too_large()) } else { Ok(loaded) }
    }

    fn copy_objects(
        &self,
        converter: &mut Converter,
        types: &[TypeId],
        to: &mut Vec<u8>,
    ) -> Result<Vec<Object>, Fault> {
        let mut objects = Vec::new();
        reserve(&mut objects, types.len())?;
        for (position, (saved, &ty)) in self.objects.iter().zip(types).enumerate() {
            let start = to.len() as u32;
            converter.convert_object(position, saved.option, &saved.content, to)?;
            objects.push(Object { ty, option: saved.option, content: start..to.len() as u32, destination: None });
        }
        converter.check_subtypes().map(|()| objects)
    }

    fn convert(&self, runs: &[&Run]) -> Result<json::Converted, Fault> {
        let room = runs.iter().map(|run| {
            let old = Some(self.old.get(run.schemas.0)).filter(|old| is_tag(old)).and_then(|tag| tag.size);
            let rows = if run.is_column { run.count.max(LEAST_ROOM) } else { run.count };
            (rows as u64).saturating_mul(run.stored_size() as u64 + u64::from(old.unwrap_or(0)))
        });
        if room.fold(0, u64::saturating_add) > self.options.max_bytes.saturating_mul(4) {
            return Err(too_large());
        }
        let types = collect(self.objects.iter().map(|object| object.schema))?;
        let (mut checker, mut bytes) = (Converter::new(self.old, Way::Checking, types.clone()), Vec::new());
        runs.iter().try_for_each(|run| checker.convert(run.schemas.0, run.count, run.bytes, &mut bytes))?;
        let objects = self.copy_objects(&mut checker, &types, &mut bytes)?;
        Graph::finish(&mut bytes, &objects)?;
        let runs = runs.iter().map(|run| json::Run { old: run.schemas.0, new: run.schemas.1, count: run.count });
        let old = (self.old, Graph::parse(&bytes)?);
        json::convert(old, &runs.collect::<Vec<_>>(), self.new, self.world, self.options).map_err(|failure| {
            match failure {
                json::Unconverted::TooLarge => too_large(),
                json::Unconverted::Invalid(cause) => super::format::damaged(cause),
                json::Unconverted::Other(fault) => fault,
            }
        })
    }
}
