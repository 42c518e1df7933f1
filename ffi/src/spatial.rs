//! Scans of position columns, and spatial indexes. None of these calls back.
//!
//! An index may be in any number of lookups at once, or else in one other call.

use std::array;

use ferrecs::host::spatial::{Area, Index, Membership, Record, Records, Rows, Standing};
use ferrecs::spatial::{Ball, Bounds, Positions};
use interoptopus::ffi;

use crate::slice;
use crate::status::{contain, contain_value};
use crate::worlds::NativeWorld;

crate::exports!(
    ferrecs_positions_scan,
    ferrecs_index_new,
    ferrecs_index_free,
    ferrecs_index_catch_up,
    ferrecs_index_rebuild,
    ferrecs_index_within,
    ferrecs_index_nearest,
);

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

/// A world's records, lent for one lookup.
#[ffi]
#[derive(Clone, Copy)]
pub struct LentRecords {
    /// Those of the main aspect.
    pub main: *const u32,
    /// Those of the aspect that stores the position.
    pub aspect: *const u32,
    /// The number of records in `main`.
    pub main_count: u32,
    /// The number of records in `aspect`.
    pub aspect_count: u32,
}

/// A spatial index.
#[ffi(opaque)]
pub struct NativeIndex {
    axes: Axes,
}

enum Axes {
    Two(Index<2>),
    Three(Index<3>),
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
    unsafe fn positions<const D: usize>(&self) -> Positions<'_, D> {
        // SAFETY: the crate's contract covers a position in each row.
        unsafe { Positions::from_raw(self.positions, self.stride as usize, 0, self.count as usize) }
    }

    unsafe fn convert<const D: usize>(&self) -> Rows<'_, D> {
        // SAFETY: the crate's contract.
        let (entities, positions) = unsafe { (slice(self.entities, self.count), self.positions()) };
        Rows { archetype: self.archetype, entities, positions }
    }
}

impl LentRecords {
    #[inline(always)]
    unsafe fn convert(&self) -> Records<'_> {
        // SAFETY: the crate's contract.
        let records = |first: *const u32, count| unsafe { slice(first.cast::<Record>(), count) };
        Records { main: records(self.main, self.main_count), aspect: records(self.aspect, self.aspect_count) }
    }
}

/// Counts the rows whose position is in the area. Unless `mask` is null, it gets a bit for each row.
#[ffi]
pub unsafe fn ferrecs_positions_scan(rows: &PositionRows, area: &NativeArea, mask: *mut u64) -> u32 {
    // SAFETY: the crate's contract covers the rows, and a word of the mask for every 64 of them.
    contain_value(|| unsafe {
        let mask = (!mask.is_null()).then(|| std::slice::from_raw_parts_mut(mask, rows.count.div_ceil(64) as usize));
        match area.ball_axes.max(area.bounds_axes) {
            2 => area.convert::<2>().scan(rows.positions(), mask) as u32,
            _ => area.convert::<3>().scan(rows.positions(), mask) as u32,
        }
    })
}

/// Makes an empty index. The last three numbers before it are queries, as `Membership` describes them.
#[ffi]
pub fn ferrecs_index_new(
    axes: u32,
    cell_size: f32,
    positioned: u32,
    active: u32,
    source: u32,
    index: &mut *mut NativeIndex,
) -> u32 {
    let membership = Membership { positioned, active, source };
    contain(|| {
        let axes = match axes {
            2 => Axes::Two(Index::new(cell_size, membership)),
            _ => Axes::Three(Index::new(cell_size, membership)),
        };
        *index = Box::into_raw(Box::new(NativeIndex { axes }));
        Ok(())
    })
}

/// Frees an index, on any thread. Its world may be gone.
#[ffi]
pub unsafe fn ferrecs_index_free(index: *mut NativeIndex) {
    // SAFETY: the pointer came from `ferrecs_index_new`, and is not used again.
    contain_value(|| drop(unsafe { Box::from_raw(index) }));
}

/// Tells an index of the archetypes that have come and gone.
#[ffi]
pub fn ferrecs_index_catch_up(index: &mut NativeIndex, world: &mut NativeWorld) {
    contain_value(|| with_index!(&mut index.axes, |index| index.catch_up(&world.host)));
}

/// Replaces an index's snapshot.
#[ffi]
pub unsafe fn ferrecs_index_rebuild(index: &mut NativeIndex, rows: *const PositionRows, count: u32) -> u32 {
    // SAFETY: the crate's contract.
    contain(|| unsafe {
        with_index!(&mut index.axes, |index| index.rebuild(slice(rows, count).iter().map(|rows| rows.convert())));
        Ok(())
    })
}

/// Counts the entities in an area, inactive ones too unless `only_active`, and writes as many as there is `room` for.
#[ffi]
pub unsafe fn ferrecs_index_within(
    index: &NativeIndex,
    area: &NativeArea,
    only_active: u32,
    records: &LentRecords,
    results: *mut u64,
    room: u32,
) -> u32 {
    let least = if only_active == 0 { Standing::Member } else { Standing::Active };
    // SAFETY: the crate's contract.
    contain_value(|| unsafe {
        let results = if room == 0 { &mut [] } else { std::slice::from_raw_parts_mut(results, room as usize) };
        with_index!(&index.axes, |index| index.within(area.convert(), least, records.convert(), results)) as u32
    })
}

/// The active entity in the area's ball that is nearest to its centre, or zero.
#[ffi]
pub unsafe fn ferrecs_index_nearest(index: &NativeIndex, area: &NativeArea, records: &LentRecords) -> u64 {
    // SAFETY: the crate's contract.
    let records = unsafe { records.convert() };
    contain_value(|| with_index!(&index.axes, |index| index.nearest(area.center.convert(), area.radius, records)))
        .unwrap_or(0)
}
