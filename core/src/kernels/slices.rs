//! The safe kernels: each hands its slices to `raw` as a single segment.

use std::mem::MaybeUninit;
use std::{ptr, slice};

use super::lanes::sealed::Sealed;
use super::lanes::{FloatLane, Lanes};
use super::raw::{self, Arithmetic, Columns, Reduction, Segment};
use crate::pool;

/// Computes `value *= factor` for every lane.
pub fn scale<T: Lanes<Lane: FloatLane>>(values: &mut [T], factor: T::Lane) {
    // SAFETY: the segment is `values`, which is borrowed exclusively, and scaling reads no source.
    unsafe { raw::apply(&columns::<T>(&[writable(values)]), Arithmetic::Scale, factor.into()) }
}

/// Computes `value += source` for every lane. Integers wrap.
///
/// # Panics
///
/// If the slices differ in length.
#[track_caller]
pub fn accumulate<T: Lanes, S: Lanes<Lane = T::Lane>>(values: &mut [T], sources: &[S]) {
    combine(values, sources, Arithmetic::Accumulate, 1.0);
}

/// Computes `value += source * factor` for every lane, rounding after each operation.
///
/// # Panics
///
/// If the slices differ in length.
#[track_caller]
pub fn add_scaled<T: Lanes<Lane: FloatLane>, S: Lanes<Lane = T::Lane>>(
    values: &mut [T],
    sources: &[S],
    factor: T::Lane,
) {
    combine(values, sources, Arithmetic::AddScaled, factor.into());
}

/// Computes `value += (target - value) * t` for every lane, rounding after each operation.
///
/// # Panics
///
/// If the slices differ in length.
#[track_caller]
pub fn lerp<T: Lanes<Lane: FloatLane>, S: Lanes<Lane = T::Lane>>(values: &mut [T], targets: &[S], t: T::Lane) {
    combine(values, targets, Arithmetic::Lerp, t.into());
}

/// Limits every lane to the range between the same lanes of `min` and `max`.
///
/// A NaN value stays as it is, and a NaN limit limits nothing.
///
/// # Panics
///
/// If a lane of `min` is greater than that lane of `max`.
#[track_caller]
pub fn clamp<T: Lanes>(values: &mut [T], min: T, max: T) {
    if let Some(lane) = columns_of(&min).zip(columns_of(&max)).position(|(low, high)| low > high) {
        panic!("lane {lane} of `min` is greater than that of `max`");
    }
    let (min, max) = (ptr::from_ref(&min).cast(), ptr::from_ref(&max).cast());
    // SAFETY: the segment is `values`, which is borrowed exclusively, and each limit is a whole `T`.
    unsafe { raw::clamp(&columns::<T>(&[writable(values)]), min, max) }
}

/// Adds the values up, lane by lane. Integers wrap, and an empty slice gives zeros.
///
/// The order of the additions is fixed but is not left to right, so a floating-point sum may differ from
/// a simple loop's in its last digits.
#[must_use]
pub fn sum<T: Lanes>(values: &[T]) -> T {
    reduce(values, Reduction::Sum)
}

/// Finds the least value of each lane, or `None` for an empty slice.
///
/// NaN is skipped unless a lane holds nothing else. Negative zero is less than positive zero.
#[must_use]
pub fn min<T: Lanes>(values: &[T]) -> Option<T> {
    (!values.is_empty()).then(|| reduce(values, Reduction::Min))
}

/// Finds the greatest value of each lane, or `None` for an empty slice.
///
/// NaN is skipped unless a lane holds nothing else. Positive zero is greater than negative zero.
#[must_use]
pub fn max<T: Lanes>(values: &[T]) -> Option<T> {
    (!values.is_empty()).then(|| reduce(values, Reduction::Max))
}

#[track_caller]
fn combine<T: Lanes, S: Lanes<Lane = T::Lane>>(values: &mut [T], sources: &[S], arithmetic: Arithmetic, factor: f64) {
    const { assert!(size_of::<T>() == size_of::<S>(), "the two components differ in their number of lanes") };
    assert_eq!(values.len(), sources.len(), "the two slices differ in length");
    let segment = Segment { source: sources.as_ptr().cast(), ..writable(values) };
    // SAFETY: the slices have the same lanes and length, and the exclusive borrow keeps them apart.
    unsafe { raw::apply(&columns::<T>(&[segment]), arithmetic, factor) }
}

fn reduce<T: Lanes>(values: &[T], reduction: Reduction) -> T {
    let segment = Segment { values: values.as_ptr().cast_mut().cast(), source: ptr::null(), rows: values.len() };
    let mut result = MaybeUninit::<T>::uninit();
    // SAFETY: a reduction only reads the segment, which is `values`. It writes every lane of `result`,
    // and `Lanes` promises that any lanes make a `T`.
    unsafe {
        raw::reduce(&columns::<T>(&[segment]), reduction, result.as_mut_ptr().cast());
        result.assume_init()
    }
}

fn writable<T>(values: &mut [T]) -> Segment {
    Segment { rows: values.len(), values: values.as_mut_ptr().cast(), source: ptr::null() }
}

fn columns<T: Lanes>(segments: &[Segment]) -> Columns<'_> {
    Columns::new(segments, T::Lane::TYPE, lane_count::<T>(), pool::default_threads())
}

fn lane_count<T: Lanes>() -> usize {
    const { assert!(size_of::<T>() > 0, "the component has no lanes") };
    size_of::<T>() / size_of::<T::Lane>()
}

fn columns_of<T: Lanes>(value: &T) -> impl Iterator<Item = T::Lane> {
    // SAFETY: `Lanes` promises that `T` has no padding, so all its bytes are initialised.
    let bytes = unsafe { slice::from_raw_parts(ptr::from_ref(value).cast::<u8>(), size_of::<T>()) };
    // SAFETY: each chunk is as long as a lane, and any bits make a number.
    bytes.chunks_exact(size_of::<T::Lane>()).map(|lane| unsafe { lane.as_ptr().cast::<T::Lane>().read_unaligned() })
}
