//! Spatial filters and indexes on behalf of a host.
//!
//! An index is a snapshot of positions, but it reports only entities that qualify now. It decides that from
//! the records, which the host lends to each lookup, and from a table of archetypes. So a lookup never touches
//! the world, and any number of threads may look up at once.

use super::HostWorld;
use crate::entity::Entity;
use crate::spatial::{Ball, Bounds, Grid, Positions};
pub use crate::storage::Record;

/// The spatial filters of one query.
#[derive(Clone, Copy, Debug)]
pub enum Area<const D: usize> {
    /// A radius alone.
    Ball(Ball<D>),
    /// Bounds alone.
    Bounds(Bounds<D>),
    /// What the two have in common.
    Both(Ball<D>, Bounds<D>),
}

/// Compiles an expression once for each kind of area, so that no loop tests which kind it has.
macro_rules! with_region {
    ($area:expr, |$region:ident| $body:expr) => {
        match $area {
            Area::Ball($region) => $body,
            Area::Bounds($region) => $body,
            Area::Both(ball, bounds) => {
                let $region = (ball, bounds);
                $body
            }
        }
    };
}

impl<const D: usize> Area<D> {
    /// Counts the positions inside, and marks them in `mask` if there is one. See [`Positions::mask`].
    pub fn scan(self, positions: Positions<D>, mask: Option<&mut [u64]>) -> usize {
        match mask {
            Some(mask) => with_region!(self, |region| positions.mask(region, mask)),
            None => with_region!(self, |region| positions.count(region)),
        }
    }
}

/// Where a world's entities are now.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    /// The main aspect's records, which say who lives.
    pub main: &'a [Record],
    /// The records of the aspect that stores the position.
    pub aspect: &'a [Record],
}

/// Where a lookup writes.
pub struct Results<'a> {
    /// The bits of an entity to leave out, or zero.
    pub except: u64,
    /// Room for the bits of the entities.
    pub entities: &'a mut [u64],
    /// Room for the coordinates of their positions, which may be empty.
    pub positions: &'a mut [f32],
}

/// What an archetype's entities are to an index. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Standing {
    /// They have no position, or are not of the index's source.
    Outside,
    /// They belong in the index.
    Member,
    /// They belong in the index and are active.
    Active,
}

/// The queries that decide the standing of an archetype.
#[derive(Clone, Copy)]
pub struct Membership {
    /// The entities that have the position.
    pub positioned: u32,
    /// The active ones among them.
    pub active: u32,
    /// The entities that the index is limited to.
    pub source: u32,
}

/// One archetype's rows, for a rebuild.
pub struct Rows<'a, const D: usize> {
    /// The archetype.
    pub archetype: u32,
    /// The bits of its entities.
    pub entities: &'a [u64],
    /// Their positions.
    pub positions: Positions<'a, D>,
}

/// A grid of one world's entities.
pub struct Index<const D: usize> {
    grid: Grid<D>,
    membership: Membership,
    /// By archetype. Those beyond the end are outside.
    standings: Vec<Standing>,
    /// The versions of the `positioned` and `source` queries that `standings` was made for.
    versions: [u64; 2],
}

impl<const D: usize> Index<D> {
    /// An empty index. The host holds the queries for as long as it uses it.
    pub fn new(cell_size: f32, membership: Membership) -> Self {
        Self { grid: Grid::new(cell_size), membership, standings: Vec::new(), versions: [0; 2] }
    }

    /// Learns of the archetypes that have come and gone. Rebuilds and lookups need that after any was created.
    pub fn catch_up(&mut self, host: &HostWorld) {
        let (queries, storage) = (&host.world.queries, &host.world.storage);
        let Membership { positioned, active, source } = self.membership;
        let (positioned, active, source) = (queries.get(positioned), queries.get(active), queries.get(source));
        let judge = |id: u32| {
            let standing = match positioned.matched.contains(&id) && source.matched.contains(&id) {
                false => Standing::Outside,
                true if active.matched.contains(&id) => Standing::Active,
                true => Standing::Member,
            };
            self.standings.resize(self.standings.len().max(id as usize + 1), Standing::Outside);
            self.standings[id as usize] = standing;
        };
        match (positioned.changed_since(self.versions[0]), source.changed_since(self.versions[1])) {
            (Some(some), Some(others)) => some.iter().chain(others).copied().for_each(judge),
            _ => (0..storage.archetypes.len() as u32).for_each(judge),
        }
        self.versions = [positioned.version, source.version];
    }

    /// Takes a new snapshot, of those of `rows` that are members.
    pub fn rebuild<'a>(&mut self, rows: impl Iterator<Item = Rows<'a, D>>) {
        let members = rows.filter(|rows| standing_of(&self.standings, rows.archetype) >= Standing::Member);
        self.grid.rebuild(members.flat_map(|rows| rows.entities.iter().copied().zip(rows.positions.iter())));
    }

    /// Finds the entities that were in `area` and now have at least a standing. Writes as many as fit, and
    /// returns how many it found.
    #[inline]
    pub fn within(&self, area: Area<D>, least: Standing, records: Records, results: Results) -> usize {
        let (Results { except, entities, positions }, having) = (results, self.having(least, records));
        let positions = positions.as_chunks_mut().0;
        with_region!(area, |region| self.grid.within_at(region, entities, positions, |id| id != except && having(id)))
    }

    /// Fills the results with the active entities that were nearest to `center`, and returns how many it wrote.
    pub fn nearest(&self, center: [f32; D], max_radius: f32, records: Records, results: Results) -> usize {
        let (Results { except, entities, positions }, having) = (results, self.having(Standing::Active, records));
        self.grid.k_nearest(center, max_radius, entities, positions.as_chunks_mut().0, |id| id != except && having(id))
    }

    /// Finds the pairs of active entities that were at most `radius` apart. See [`Grid::pairs_within`].
    pub fn pairs_within(&self, radius: f32, records: Records, results: &mut [[u64; 2]]) -> u64 {
        self.grid.pairs_within(radius, results, self.having(Standing::Active, records))
    }

    #[inline(always)]
    fn having(&self, least: Standing, records: Records) -> impl Fn(u64) -> bool {
        let standings = self.standings.as_slice();
        move |bits| {
            let entity = Entity::from_bits(bits);
            match (records.main.get(entity.index()), records.aspect.get(entity.index())) {
                (Some(&Record { check, .. }), Some(&Record { archetype, .. })) => {
                    check == entity.check() && standing_of(standings, archetype) >= least
                }
                _ => false,
            }
        }
    }
}

#[inline(always)]
fn standing_of(standings: &[Standing], archetype: u32) -> Standing {
    standings.get(archetype as usize).copied().unwrap_or(Standing::Outside)
}
