//! Columns as typed slices, for the Rust API.
//!
//! Invariant: a column whose type is `ComponentType::of::<T>()` holds values of `T`. The typed API is the
//! only writer of such columns, and takes both the type and the bytes from one `T`.

use std::ops::Range;
use std::ptr::NonNull;

use super::Storage;
use super::archetype::Run;
use crate::components::{Component, ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::error::{Error, Result};

/// Which columns a loop borrows: `&T`, `&mut T`, or a tuple of up to eight of those.
pub trait Fetch: sealed::Columns {}

impl<F: sealed::Columns> Fetch for F {}

pub(crate) mod sealed {
    use super::*;

    pub trait Columns {
        /// One row's values.
        type Row<'a>;
        /// A run of rows, as a slice for each column.
        type Slices<'a>;
        /// The type of each column.
        type Types: Copy + Sync;

        fn types() -> Result<Self::Types>;

        /// Visits each column's type, and whether it is borrowed for writing.
        fn each(types: Self::Types, visit: &mut impl FnMut(ComponentType, bool));

        /// Borrows the columns, unless `column_of` lacks one.
        ///
        /// # Safety
        /// `types` came from `Self::types`. `column_of` gives a column of the type that it is asked for, whose
        /// `rows` have values and may be borrowed as `each` says.
        unsafe fn slices<'a>(
            types: Self::Types,
            column_of: &impl Fn(ComponentType) -> Option<*mut u8>,
            rows: Range<usize>,
        ) -> Option<Self::Slices<'a>>;

        fn rows<'a>(slices: Self::Slices<'a>) -> impl Iterator<Item = Self::Row<'a>>;
    }
}

use sealed::Columns;

pub(super) fn first_of<T>(column: *mut u8, row: usize) -> *mut T {
    if size_of::<T>() == 0 { NonNull::dangling().as_ptr() } else { column.cast::<T>().wrapping_add(row) }
}

macro_rules! borrowed_column {
    ($writes:literal, $from_raw_parts:ident $(, $mutable:tt)?) => {
        impl<T: Component> Columns for &$($mutable)? T {
            type Row<'a> = &'a $($mutable)? T;
            type Slices<'a> = &'a $($mutable)? [T];
            type Types = ComponentType;

            #[inline]
            fn types() -> Result<Self::Types> {
                ComponentType::of::<T>()
            }

            #[inline]
            fn each(ty: Self::Types, visit: &mut impl FnMut(ComponentType, bool)) {
                visit(ty, $writes);
            }

            #[inline]
            unsafe fn slices<'a>(
                ty: Self::Types,
                column_of: &impl Fn(ComponentType) -> Option<*mut u8>,
                rows: Range<usize>,
            ) -> Option<Self::Slices<'a>> {
                let first = first_of(column_of(ty)?, rows.start);
                // SAFETY: the caller's promise and the module invariant.
                Some(unsafe { std::slice::$from_raw_parts(first, rows.len()) })
            }

            #[inline]
            fn rows<'a>(slices: Self::Slices<'a>) -> impl Iterator<Item = Self::Row<'a>> {
                slices.into_iter()
            }
        }
    };
}

borrowed_column!(false, from_raw_parts);
borrowed_column!(true, from_raw_parts_mut, mut);

macro_rules! zipped {
    ($last:ident) => { $last };
    ($first:ident $($rest:ident)+) => { $first.zip(zipped!($($rest)+)) };
}

macro_rules! nested {
    ($last:ident) => { $last };
    ($first:ident $($rest:ident)+) => { ($first, nested!($($rest)+)) };
}

macro_rules! borrowed_tuple {
    ($($member:ident $value:ident)+) => {
        impl<$($member: Columns),+> Columns for ($($member,)+) {
            type Row<'a> = ($($member::Row<'a>,)+);
            type Slices<'a> = ($($member::Slices<'a>,)+);
            type Types = ($($member::Types,)+);

            #[inline]
            fn types() -> Result<Self::Types> {
                Ok(($($member::types()?,)+))
            }

            #[inline]
            fn each(($($value,)+): Self::Types, visit: &mut impl FnMut(ComponentType, bool)) {
                $($member::each($value, visit);)+
            }

            #[inline]
            unsafe fn slices<'a>(
                ($($value,)+): Self::Types,
                column_of: &impl Fn(ComponentType) -> Option<*mut u8>,
                rows: Range<usize>,
            ) -> Option<Self::Slices<'a>> {
                // SAFETY: the caller's promise holds for each part, which gets its own types.
                Some(unsafe { ($($member::slices($value, column_of, rows.clone())?,)+) })
            }

            #[inline]
            fn rows<'a>(($($value,)+): Self::Slices<'a>) -> impl Iterator<Item = Self::Row<'a>> {
                $(let $value = $member::rows($value);)+
                zipped!($($value)+).map(|nested!($($value)+)| ($($value,)+))
            }
        }
    };
}

crate::for_each_tuple!(borrowed_tuple);

/// `F`'s types, unless it names one that it writes twice.
#[inline]
fn exclusive_types<F: Fetch>() -> Result<F::Types> {
    let (types, mut clash) = (F::types()?, None);
    F::each(types, &mut |written, writes| {
        let mut uses = 0;
        F::each(types, &mut |ty, _| uses += u32::from(ty == written));
        clash = clash.or((writes && uses > 1).then_some(written));
    });
    clash.map_or(Ok(types), |ty| Err(Error::Overlap(ComponentId::plain(ty))))
}

impl Storage {
    /// Borrows the columns of a run for `visit`. Where a type is sparse, or of another aspect for a query that spans those, it
    /// does so for one row at a time.
    ///
    /// # Safety
    /// `types` came from `exclusive_types`, and nothing else borrows the run's components meanwhile.
    #[inline]
    unsafe fn borrow<F: Fetch>(
        &self,
        run: Run,
        types: F::Types,
        spans_aspects: bool,
        mut visit: impl FnMut(&[Entity], F::Slices<'_>),
    ) {
        let (archetype, entities, first) = (self.archetype(run.archetype), self.entities_of(run), run.start as usize);
        let column_of = |ty| Some(archetype.columns[archetype.position(ComponentId::plain(ty))?].data);
        // SAFETY: the caller's promise. The rows exist, and `column_of` finds a column by its type.
        if let Some(slices) = unsafe { F::slices(types, &column_of, first..first + entities.len()) } {
            return visit(entities, slices);
        }
        let mut has_all = true;
        F::each(types, &mut |ty, _| {
            has_all &= spans_aspects || self.sparse.get(ty).is_some() || column_of(ty).is_some()
        });
        for entity in entities.iter().take_while(|_| has_all) {
            let value_of = |ty| self.cell(*entity, ComponentId::plain(ty)).map(|cell| cell.column.at(cell.row));
            // SAFETY: the caller's promise, and `value_of` finds one value by its type.
            if let Some(slices) = unsafe { F::slices(types, &value_of, 0..1) } {
                visit(std::slice::from_ref(entity), slices);
            }
        }
    }

    fn value_at<T: Component>(&self, entity: Entity, key: Key) -> Result<*mut T> {
        let id = ComponentId { ty: ComponentType::of::<T>()?, key };
        if self.records.find(entity).is_none() {
            return Err(Error::Dead(entity));
        }
        self.types.check_owned(id.ty)?;
        let Some(cell) = self.cell(entity, id) else { return Err(Error::Missing(entity, id)) };
        Ok(first_of(cell.column.data, cell.row as usize))
    }

    pub fn value<T: Component>(&self, entity: Entity, key: Key) -> Result<&T> {
        // SAFETY: the record names a row of a column of `T`, and `&self` keeps writers out.
        self.value_at(entity, key).map(|value| unsafe { &*value })
    }

    pub fn value_mut<T: Component>(&mut self, entity: Entity, key: Key) -> Result<&mut T> {
        // SAFETY: the record names a row of a column of `T`, and `&mut self` keeps all others out.
        self.value_at(entity, key).map(|value| unsafe { &mut *value })
    }

    /// Visits the rows of `runs` that have all of `F`'s components.
    pub fn visit<F: Fetch>(
        &mut self,
        runs: &[Run],
        spans_aspects: bool,
        mut visit: impl FnMut(&[Entity], F::Slices<'_>),
    ) -> Result<()> {
        let types = exclusive_types::<F>()?;
        // SAFETY: `&mut self` keeps all others out, and each borrow ends before the next begins.
        runs.iter().for_each(|&run| unsafe { self.borrow::<F>(run, types, spans_aspects, &mut visit) });
        Ok(())
    }

    /// Like `visit`, but in pieces, on up to `threads` threads. The runs are of one aspect, and have no row twice.
    pub fn visit_parallel<F: Fetch>(
        &mut self,
        runs: &mut [Run],
        spans_aspects: bool,
        threads: usize,
        visit: impl Fn(&[Entity], F::Slices<'_>) + Sync,
    ) -> Result<()> {
        const PIECES_PER_THREAD: usize = 8;
        let types = exclusive_types::<F>()?;
        runs.sort_unstable_by_key(|run| (run.archetype, run.start));
        let aspect = |run: &Run| self.archetype(run.archetype).aspect;
        let are_apart =
            |a: &Run, b: &Run| (a.archetype, a.start + a.count) <= (b.archetype, b.start) && aspect(a) == aspect(b);
        assert!(runs.is_sorted_by(are_apart));
        let total: usize = runs.iter().map(|run| run.count as usize).sum();
        let step = total.div_ceil(threads.max(1).saturating_mul(PIECES_PER_THREAD)).max(1);
        let split = |&run: &Run| {
            let end = run.start + run.count;
            (run.start..end).step_by(step).map(move |start| Run { start, count: (end - start).min(step as u32), ..run })
        };
        let short: Vec<_> = runs.iter().flat_map(split).collect();
        let pieces: Vec<_> = short.chunks((short.len() * step / total.max(1)).max(1)).collect();
        crate::pool::run(threads, pieces.len(), &|piece| {
            // SAFETY: `&mut self` keeps all others out, no entity is in two runs, and the pool runs each piece once.
            pieces[piece].iter().for_each(|&run| unsafe { self.borrow::<F>(run, types, spans_aspects, &visit) });
        });
        Ok(())
    }
}
