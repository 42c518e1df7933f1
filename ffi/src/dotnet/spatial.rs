//! Scans of position columns, and spatial indexes. None of these calls back.
//!
//! An index may be in any number of lookups at once, or else in one other call.

use std::array;

use ferrecs::host::spatial::{Area, Index as Grid, Membership, Record, Records, Results, Rows, Standing};
use ferrecs::spatial::{Ball, Bounds, Positions};
use interoptopus::ffi;

use super::slice;
use super::status::{Status, contain, contain_value};
use super::types::{Address, Code, Flag, Index, Owned, RawEntity, Span, hand_out};
use super::worlds::NativeWorld;

/// A point. One of a plane leaves `z` unused.
#[ffi]
#[derive(Clone, Copy)]
pub struct NativePoint {
    /// The first axis.
    pub x: f32,
    /// The second axis.
    pub y: f32,
    /// The third axis.
    pub z: f32,
}

/// A ball, bounds, or what the two have in common.
#[ffi]
#[derive(Clone, Copy)]
pub struct NativeArea {
    /// The number of axes of the ball, or zero if there is none.
    pub ball_axes: u32,
    /// The number of axes of the bounds, or zero if there are none.
    pub bounds_axes: u32,
    /// The ball's centre.
    pub center: NativePoint,
    /// The ball's radius.
    pub radius: f32,
    /// The least corner of the bounds.
    pub min: NativePoint,
    /// The greatest corner of the bounds.
    pub max: NativePoint,
}

/// Consecutive rows of one archetype.
#[ffi]
#[derive(Clone, Copy)]
pub struct PositionRows {
    /// The first row's position.
    pub positions: *const u8,
    /// The first row's entity. Only a rebuild reads it.
    pub entities: *const u64,
    /// The bytes from one position to the next.
    pub stride: u32,
    /// The number of rows.
    pub count: u32,
    /// The archetype. Only a rebuild reads it.
    pub archetype: u32,
}

/// A spatial index.
#[ffi(opaque)]
pub struct NativeIndex {
    axes: Axes,
}

enum Axes {
    Two(Grid<2>),
    Three(Grid<3>),
}

macro_rules! with_index {
    ($axes:expr, |$index:ident| $body:expr) => {
        match $axes {
            Axes::Two($index) => $body,
            Axes::Three($index) => $body,
        }
    };
}

impl NativePoint {
    #[inline(always)]
    fn convert<const D: usize>(self) -> [f32; D] {
        array::from_fn(|axis| [self.x, self.y, self.z][axis])
    }
}

impl NativeArea {
    #[inline(always)]
    fn convert<const D: usize>(&self) -> Area<D> {
        let ball = Ball::new(self.center.convert(), self.radius);
        let bounds = Bounds { min: self.min.convert(), max: self.max.convert() };
        match (self.ball_axes, self.bounds_axes) {
            (_, 0) => Area::Ball(ball),
            (0, _) => Area::Bounds(bounds),
            _ => Area::Both(ball, bounds),
        }
    }
}

impl PositionRows {
    /// # Safety
    /// There is a position in each row.
    unsafe fn positions<const D: usize>(&self) -> Positions<'_, D> {
        // SAFETY: the caller promises `count` positions, `stride` bytes apart.
        unsafe { Positions::from_raw(self.positions, self.stride as usize, 0, self.count as usize) }
    }

    /// # Safety
    /// There is a position and an entity in each row.
    unsafe fn convert<const D: usize>(&self) -> Rows<'_, D> {
        // SAFETY: the caller promises `count` of each.
        let (entities, positions) = unsafe { (slice(self.entities, self.count), self.positions()) };
        Rows { archetype: self.archetype, entities, positions }
    }
}

/// Counts the rows whose position is in the area. Unless `mask` is empty, it gets a bit for each row.
///
/// # Safety
/// There is a position in each row.
#[ffi]
pub unsafe fn ferrecs_positions_scan(rows: &PositionRows, area: &NativeArea, mask: &mut Span<u64>) -> Index {
    let mask = (!mask.is_empty()).then_some(&mut **mask);
    // SAFETY: the caller promises the positions that `rows` describes.
    contain_value(|| unsafe {
        match area.ball_axes.max(area.bounds_axes) {
            2 => area.convert::<2>().scan(rows.positions(), mask) as u32,
            _ => area.convert::<3>().scan(rows.positions(), mask) as u32,
        }
    })
}

/// Makes an empty index. The last three numbers before it are queries, as `Membership` describes them.
#[ffi]
pub fn ferrecs_index_new(
    axes: Index,
    cell_size: f32,
    positioned: u32,
    active: u32,
    source: u32,
    index: &mut Address,
) -> Code<Status> {
    let membership = Membership { positioned, active, source };
    contain(|| {
        let axes = match axes {
            2 => Axes::Two(Grid::new(cell_size, membership)),
            _ => Axes::Three(Grid::new(cell_size, membership)),
        };
        *index = hand_out(NativeIndex { axes });
        Ok(())
    })
}

/// Frees an index, on any thread. Its world may be gone.
#[ffi]
pub fn ferrecs_index_free(index: Owned<NativeIndex>) {
    contain_value(|| drop(index));
}

/// Tells an index of the archetypes that have come and gone.
#[ffi]
pub fn ferrecs_index_catch_up(index: &mut NativeIndex, world: &mut NativeWorld) {
    contain_value(|| with_index!(&mut index.axes, |index| index.catch_up(&world.host)));
}

/// Replaces an index's snapshot.
///
/// # Safety
/// There is a position and an entity in each row.
#[ffi]
pub unsafe fn ferrecs_index_rebuild(index: &mut NativeIndex, rows: &Span<PositionRows>) -> Code<Status> {
    // SAFETY: the caller promises what each of `rows` describes.
    contain(|| unsafe {
        with_index!(&mut index.axes, |index| index.rebuild(rows.iter().map(|rows| rows.convert())));
        Ok(())
    })
}

/// Counts the entities in an area, inactive ones too unless `only_active`, and writes as many as fit, and as many of
/// their positions. The records are those of the main aspect and of the one that stores the position.
#[ffi]
#[allow(clippy::too_many_arguments)]
pub fn ferrecs_index_within(
    index: &NativeIndex,
    area: &NativeArea,
    only_active: Flag,
    left_out: RawEntity,
    main: &Span<Record>,
    aspect: &Span<Record>,
    entities: &mut Span<RawEntity>,
    positions: &mut Span<f32>,
) -> Index {
    let least = if only_active == 0 { Standing::Member } else { Standing::Active };
    let (records, results) = (Records { main, aspect }, Results { except: left_out, entities, positions });
    contain_value(|| with_index!(&index.axes, |index| index.within(area.convert(), least, records, results)) as u32)
}

/// Writes the active entities in the area's ball that are nearest to its centre, in order, and counts them.
#[ffi]
pub fn ferrecs_index_nearest(
    index: &NativeIndex,
    area: &NativeArea,
    left_out: RawEntity,
    main: &Span<Record>,
    aspect: &Span<Record>,
    entities: &mut Span<RawEntity>,
    positions: &mut Span<f32>,
) -> Index {
    let (records, results) = (Records { main, aspect }, Results { except: left_out, entities, positions });
    contain_value(|| {
        with_index!(&index.axes, |index| index.nearest(area.center.convert(), area.radius, records, results)) as u32
    })
}

/// Counts the pairs of active entities within a radius of each other, and writes as many as fit, two entities each.
#[ffi]
pub fn ferrecs_index_pairs(
    index: &NativeIndex,
    radius: f32,
    main: &Span<Record>,
    aspect: &Span<Record>,
    pairs: &mut Span<RawEntity>,
) -> u64 {
    let (records, pairs) = (Records { main, aspect }, pairs.as_chunks_mut().0);
    contain_value(|| with_index!(&index.axes, |index| index.pairs_within(radius, records, pairs)))
}
