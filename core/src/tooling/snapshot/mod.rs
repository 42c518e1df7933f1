//! Snapshots: the whole state of a world, in memory for rolling back, and as bytes for saving.
//!
//! To take one, call [`Snapshot::capture`]. A host that has managed values calls [`Snapshot::survey`] instead, copies
//! those that [`Snapshot::surveyed`] lists, and then calls [`Snapshot::commit`]. To put it back:
//!
//! 1. [`Snapshot::prepare`] checks it against the world, and changes nothing there.
//! 2. The host makes what only it can: a key for each of [`Snapshot::links`], and the values of
//!    [`Snapshot::cells`] and [`Snapshot::resources`]. It may fail at that.
//! 3. [`Snapshot::restore`] replaces the world's state, or changes nothing.
//! 4. The host applies the journal, and copies its values into the blocks that those two now name.
//!
//! To make its bytes, the host writes [`Snapshot::wanted`] as one graph, and passes that to [`Snapshot::to_bytes`].
//! `docs/snapshot-format.md` describes them.

mod bind;
mod capture;
mod changes;
mod check;
mod compare;
mod directory;
mod encode;
mod format;
mod layout;
mod limits;
mod load;
mod outline;
mod parse;
mod regroup;
mod schemas;
mod setup;
mod values;
mod version1;

use std::ops::Range;
use std::sync::Arc;

use outline::Outline;
pub use outline::{Source, Values};

use super::json::LoadOptions;
use super::wire::Graph;
use super::{Fault, Schemas, files};
use crate::components::{ComponentType, Key};
use crate::entity::{Entity, WorldTag};
use crate::storage::ArchetypeId;
use crate::world::{Placement, State, World};

/// The values of one column that has rows, or of one resource, which the host stores.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    /// Their type.
    pub ty: ComponentType,
    /// How many there are.
    pub count: u32,
    /// Their part of the graph of a snapshot from bytes. Of any other, the host has kept copies.
    pub wire: Option<&'a [u8]>,
    /// Whether they are the objects of a link, which are never copied.
    pub is_link: bool,
    /// Their block in the world and the position of the first there, as of the last capture or restore.
    pub block: (u32, u32),
    /// The entity of each row. A resource has none.
    pub entities: &'a [Entity],
    /// The rows whose behaviors have yet to start, in order.
    pub waiting: &'a [u32],
}

/// A key that the host has to give a number for.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    /// The key that it had when it was captured. A snapshot from bytes has none.
    pub key: Option<Key>,
    /// Its text, in UTF-16, if it is the key of a string tag.
    pub tag: Option<&'a [u16]>,
    /// Otherwise, in a snapshot from bytes, its object.
    pub object: Option<Cells<'a>>,
}

/// Where a `Cells` lies in a snapshot.
struct Kept {
    ty: ComponentType,
    count: u32,
    wire: Option<Range<usize>>,
    is_link: bool,
    block: (u32, u32),
    /// The column's table, and its position there.
    place: Option<(usize, usize)>,
    waiting: Vec<u32>,
}

impl Kept {
    fn new(ty: ComponentType, count: u32, wire: Option<Range<usize>>, place: Option<(usize, usize)>) -> Self {
        Self { ty, count, wire, is_link: false, block: (0, 0), place, waiting: Vec::new() }
    }
}

/// What the key of a tag or a link stands for.
enum Linked {
    Text(Arc<[u16]>),
    /// The host keeps a captured one itself.
    Object(Option<Kept>),
}

/// What the host gave, or has to make.
#[derive(Default)]
struct Hosted {
    wire: Vec<u8>,
    /// In the order of their columns.
    cells: Vec<Kept>,
    resources: Vec<Kept>,
    /// For each of the state's links.
    links: Vec<Linked>,
}

/// The checked bytes that a snapshot was made from.
struct File {
    bytes: Vec<u8>,
    options: LoadOptions,
    /// How many schemas there were when the state was made from the bytes. More may give them another meaning.
    schemas: u32,
    warnings: Vec<String>,
}

/// The state of a world at one moment. A default one is empty, and waits for a capture.
#[derive(Default)]
pub struct Snapshot {
    /// The world whose handles and keys the state has.
    world: Option<WorldTag>,
    state: State,
    hosted: Hosted,
    saved: Option<File>,
    spare: Hosted,
    ids: Vec<ArchetypeId>,
    sparse: Vec<ComponentType>,
    keys: Vec<Key>,
    placement: Placement,
}

impl Snapshot {
    /// Takes the world's state, into the memory that the snapshot has. If that fails, it keeps what it held.
    pub fn capture(&mut self, world: &World) -> Result<(), Fault> {
        self.survey(world).and_then(|()| self.commit(world))
    }

    /// The first half of a capture, which leaves what the snapshot holds as it is.
    pub fn survey(&mut self, world: &World) -> Result<(), Fault> {
        world.list_by_age(&mut self.ids)?;
        world.storage.types.list_links(&mut self.keys);
        world.storage.list_sparse(&mut self.sparse);
        self.spare.capture(world, (&self.ids, &self.sparse), &self.keys);
        Ok(())
    }

    /// What `cells` and then `resources` will list after the commit, without their entities.
    pub fn surveyed(&self) -> impl Iterator<Item = Cells<'_>> {
        self.spare.cells.iter().chain(&self.spare.resources).map(|kept| {
            let Kept { ty, count, is_link, block, .. } = *kept;
            Cells { ty, count, wire: None, is_link, block, entities: &[], waiting: &[] }
        })
    }

    /// The second half of a capture. The world has not changed since the survey.
    pub fn commit(&mut self, world: &World) -> Result<(), Fault> {
        world.copy_state(&self.ids, &self.sparse, &mut self.state)?;
        std::mem::swap(&mut self.hosted, &mut self.spare);
        (self.world, self.saved) = (Some(world.storage.records.tag), None);
        Ok(())
    }

    /// Right after a capture, takes note that a behavior in one of `cells` has yet to start. Rows come in order.
    pub fn note_waiting(&mut self, cells: usize, row: u32) {
        let kept = &mut self.hosted.cells[cells];
        assert!(row < kept.count && kept.waiting.last().is_none_or(|&last| last < row));
        kept.waiting.push(row);
    }

    /// Checks all of `bytes` that does not depend on this program's types, and keeps a copy. `prepare` checks the rest.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        Self::read(bytes, None)
    }

    /// The same, with the limits of a load and its `strict`.
    pub fn from_bytes_with(bytes: &[u8], options: &LoadOptions) -> Result<Self, Fault> {
        files::check_size(bytes.len() as u64, options.max_bytes).and_then(|()| Self::read(bytes, Some(options)))
    }

    fn read(bytes: &[u8], options: Option<&LoadOptions>) -> Result<Self, Fault> {
        let saved = parse::parse(bytes)?;
        options.map_or(Ok(()), |options| limits::check_counts(&saved, options))?;
        check::check(&saved)?;
        let (options, bytes) = (limits::for_conversion(bytes.len(), options), format::copy_of(bytes)?);
        Ok(Self { saved: Some(File { bytes, options, schemas: 0, warnings: Vec::new() }), ..Self::default() })
    }

    /// Says whether the next `prepare` refuses what is unknown in a snapshot from bytes, or skips it.
    pub fn set_strict(&mut self, strict: bool) {
        if let Some(file) = self.saved.as_mut().filter(|file| file.options.strict != strict) {
            (file.options.strict, self.world) = (strict, None);
        }
    }

    /// The values that `to_bytes` needs from the host: those that hold references or surrogates.
    pub fn wanted<'a>(&'a self, schemas: &'a Schemas) -> Result<Vec<Values<'a>>, Fault> {
        if self.saved.is_some() {
            return Ok(Vec::new());
        }
        Ok(Outline::of(&self.state, &self.hosted, schemas)?.wanted().map(|(values, _)| values).collect())
    }

    /// The snapshot's bytes, without transient types. It needs a schema for every other type.
    ///
    /// `graph` starts with the `wanted` values.
    pub fn to_bytes(&self, schemas: &Schemas, graph: Graph) -> Result<Vec<u8>, Fault> {
        match (&self.saved, self.world) {
            (Some(file), _) => format::copy_of(&file.bytes),
            (None, Some(world)) => encode::encode(&Outline::of(&self.state, &self.hosted, schemas)?, graph, world),
            (None, None) => Err(empty()),
        }
    }

    /// Makes the snapshot ready for the world. One from bytes suits any world, and another only its own.
    pub fn prepare(&mut self, world: &World, schemas: &Schemas) -> Result<(), Fault> {
        world.check_at_rest()?;
        let is_bound = self.saved.as_ref().is_none_or(|file| file.schemas == schemas.len() && self.suits(world));
        if let Some(file) = self.saved.as_mut().filter(|_| !is_bound) {
            (self.state, self.hosted, file.warnings) =
                bind::bind(parse::parse(&file.bytes)?, world, schemas, &file.options)?;
            (self.world, file.schemas) = (Some(world.storage.records.tag), schemas.len());
        }
        self.check_world(world)
    }

    /// What a prepared snapshot from bytes has skipped.
    pub fn warnings(&self) -> &[String] {
        self.saved.as_ref().map_or(&[], |file| &file.warnings)
    }

    /// The bytes of the [`Graph`] of a prepared snapshot from bytes. The host puts the results of migrations into them.
    pub fn graph(&mut self) -> Option<&mut [u8]> {
        (self.saved.is_some() && self.world.is_some()).then_some(&mut self.hosted.wire)
    }

    /// The types whose writes the host has to report once a prepared snapshot is restored.
    pub fn tracked(&self) -> impl Iterator<Item = ComponentType> {
        self.state.stamps.tracked()
    }

    /// The keys of the string tags and object links that a prepared snapshot has.
    pub fn links(&self) -> impl ExactSizeIterator<Item = Link<'_>> {
        self.state.links.iter().zip(&self.hosted.links).map(|(&key, linked)| {
            let key = self.saved.is_none().then_some(key);
            match linked {
                Linked::Text(text) => Link { key, tag: Some(text), object: None },
                Linked::Object(kept) => Link { key, tag: None, object: kept.as_ref().map(|kept| self.view(kept)) },
            }
        })
    }

    /// The columns of a prepared snapshot that the host has to fill.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cells<'_>> {
        self.hosted.cells.iter().map(|kept| self.view(kept))
    }

    /// The resources of a prepared snapshot that the host has to fill.
    pub fn resources(&self) -> impl ExactSizeIterator<Item = Cells<'_>> {
        self.hosted.resources.iter().map(|kept| self.view(kept))
    }

    /// Replaces the world's state with a prepared snapshot's, or changes nothing. It raises no event.
    ///
    /// `keys` has the world's key for each of `links`.
    pub fn restore(&mut self, world: &mut World, schemas: &Schemas, keys: &[Key]) -> Result<(), Fault> {
        self.check_world(world)?;
        assert!(keys.len() == self.state.links.len() && keys.iter().all(|key| key.is_link()));
        keys.clone_into(&mut self.keys);
        self.keys.sort_unstable();
        if self.keys.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Fault::Unsupported(
                "Two linked objects that differed when the snapshot was taken are now equal. \
                 Do not change what a link's Equals compares."
                    .into(),
            ));
        }
        // Bytes say nothing of transient resources, which therefore stay.
        world
            .put_state(&self.state, keys, &mut self.placement, |ty| self.saved.is_some() && schemas.is_transient(ty))?;
        for kept in &mut self.hosted.resources {
            kept.block = world.storage.resource(kept.ty).expect("the resource is restored").place();
        }
        for kept in &mut self.hosted.cells {
            let (table, column) = kept.place.expect("a column has a place");
            kept.block = match self.placement.homes.get(table) {
                Some(&home) => world.storage.archetype(home).column_block(column),
                None => (world.storage.sparse.get(kept.ty).map_or(0, |set| set.block()), 0),
            };
        }
        Ok(())
    }

    /// About how many bytes of memory it holds.
    pub fn memory(&self) -> usize {
        let (state, places) = (&self.state, self.state.ledger.places.iter());
        let tables = places.map(|records| size_of_val(&**records)).sum::<usize>() + size_of_val(&*state.ledger.nodes);
        tables
            + self.hosted.wire.capacity()
            + size_of_val(&*state.entities)
            + state.values.len()
            + self.saved.as_ref().map_or(0, |file| file.bytes.len())
    }

    fn view<'a>(&'a self, kept: &'a Kept) -> Cells<'a> {
        let rows = kept.place.map_or(0..0, |(table, _)| self.state.tables[table].rows.clone());
        let (entities, wire) = (&self.state.entities[rows], kept.wire.clone().map(|at| &self.hosted.wire[at]));
        Cells {
            ty: kept.ty,
            count: kept.count,
            wire,
            is_link: kept.is_link,
            block: kept.block,
            entities,
            waiting: &kept.waiting,
        }
    }

    /// Whether the state is this world's, and fits the way in which the world is set up now.
    fn suits(&self, world: &World) -> bool {
        self.world == Some(world.storage.records.tag) && setup::check_setup(&self.state, world, None).is_ok()
    }

    fn check_world(&self, world: &World) -> Result<(), Fault> {
        match self.world {
            Some(own) if own == world.storage.records.tag => setup::check_setup(&self.state, world, None),
            None if self.saved.is_none() => Err(empty()),
            _ => Err(Fault::Unsupported(
                "The snapshot is of another world, whose entities its components may hold. \
                 To move it to this one, turn it into bytes and read those."
                    .into(),
            )),
        }
    }
}

fn empty() -> Fault {
    Fault::Unsupported("The snapshot is empty. Capture a world with it first.".into())
}

/// Before a restore that observers are to hear of: raises the removal of every component, and locks the world.
/// A flush then fires those events, and applies nothing.
pub fn begin_replacement(world: &mut World) -> Result<(), Fault> {
    Ok(world.begin_replacement()?)
}

/// Unlocks the world after that flush. It must be restored at once, which drops what the observers have queued.
pub fn end_replacement(world: &mut World) -> bool {
    world.end_replacement()
}

/// After a restore that observers are to hear of: raises the addition of every component, for the next flush.
pub fn announce_all(world: &mut World) {
    world.announce_all();
}
