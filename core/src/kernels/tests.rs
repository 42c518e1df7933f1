//! Compares every instruction set and thread count with scalar code, bit for bit.

use std::fmt::Debug;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::isa::Isa;
use super::raw::{self, Arithmetic, Columns, Reduction, Segment};
use super::{Lane, accumulate, add_scaled, clamp, lerp, max, min, scale, sum};

/// The reference arithmetic, written without the code under test.
trait Number: Lane + Debug + Default {
    /// An ordinary number or, now and then if `odd` is set, one from the edges of the type.
    fn random(rng: &mut TestRng, odd: bool) -> Self;
    /// The bits, with all NaNs alike.
    fn bits(self) -> u64;
    fn arithmetic(self, arithmetic: Arithmetic, source: Self, factor: f64) -> Self;
    fn extreme(values: impl Iterator<Item = Self>, reduction: Reduction) -> Self;
}

macro_rules! float_number {
    ($float:ident) => {
        impl Number for $float {
            fn random(rng: &mut TestRng, odd: bool) -> Self {
                let edges = [0.0, -0.0, Self::NAN, Self::INFINITY, Self::NEG_INFINITY, Self::MAX, Self::from_bits(1)];
                match edges.get(rng.next_u32() as usize % 32) {
                    Some(&edge) if odd => edge,
                    _ => rng.next_u32() as i32 as Self / 1e6,
                }
            }

            fn bits(self) -> u64 {
                if self.is_nan() { u64::MAX } else { self.to_bits() as _ }
            }

            fn arithmetic(self, arithmetic: Arithmetic, source: Self, factor: f64) -> Self {
                let factor = factor as Self;
                match arithmetic {
                    Arithmetic::Scale => self * factor,
                    Arithmetic::Accumulate => self + source,
                    Arithmetic::AddScaled => self + source * factor,
                    Arithmetic::Lerp => self + (source - self) * factor,
                }
            }

            fn extreme(values: impl Iterator<Item = Self>, reduction: Reduction) -> Self {
                let numbers = values.filter(|value| !value.is_nan());
                let extreme = match reduction {
                    Reduction::Min => numbers.min_by(Self::total_cmp),
                    _ => numbers.max_by(Self::total_cmp),
                };
                extreme.unwrap_or(Self::NAN)
            }
        }
    };
}

float_number!(f32);
float_number!(f64);

impl Number for i32 {
    fn random(rng: &mut TestRng, _odd: bool) -> Self {
        rng.next_u32() as Self
    }

    fn bits(self) -> u64 {
        self as u64
    }

    fn arithmetic(self, _arithmetic: Arithmetic, source: Self, _factor: f64) -> Self {
        self.wrapping_add(source)
    }

    fn extreme(values: impl Iterator<Item = Self>, reduction: Reduction) -> Self {
        if reduction == Reduction::Min { values.min() } else { values.max() }.unwrap()
    }
}

/// Segments laid out in one buffer, with untouched lanes between them that shift their alignment.
struct Case<T> {
    lanes: usize,
    /// The first lane and the number of rows of each segment.
    segments: Vec<(usize, usize)>,
    values: Vec<T>,
    sources: Vec<T>,
    threads: &'static [usize],
}

impl<T: Number> Case<T> {
    fn new(rng: &mut TestRng, lanes: usize, rows: &[usize], odd: bool, threads: &'static [usize]) -> Self {
        let mut end = 0;
        let mut segments = Vec::new();
        for &rows in rows {
            let start = end + 1 + rng.next_u32() as usize % 16;
            segments.push((start, rows));
            end = start + rows * lanes;
        }
        let mut buffer = || (0..end + 32).map(|_| T::random(rng, odd)).collect();
        Self { lanes, segments, values: buffer(), sources: buffer(), threads }
    }

    fn all(odd: bool) -> Vec<Self> {
        let rng = &mut TestRng::deterministic_rng(RngAlgorithm::XorShift);
        let every_length: Vec<_> = (0..70).collect();
        let mut cases = vec![Self::new(rng, 3, &[], odd, &[1]), Self::new(rng, 1, &every_length, odd, &[1])];
        for lanes in [1, 2, 3, 4, 5, 7, 16, 17, 127, 128, 129, 400] {
            for rows in [&[1][..], &[3], &[0, 11, 0], &[2, 1000 / lanes + 1, 0, 5, 300 / lanes]] {
                cases.push(Self::new(rng, lanes, rows, odd, &[1]));
            }
        }
        let enough_for_three_threads = 1_200_000 / (3 * size_of::<T>());
        cases.push(Self::new(rng, 3, &[7, 0, enough_for_three_threads, 1, 2000], odd, &[1, 2, 3]));
        cases
    }

    /// The position of each lane in the buffers, row after row.
    fn positions(&self) -> impl Iterator<Item = usize> {
        self.segments.iter().flat_map(|&(start, rows)| start..start + rows * self.lanes)
    }

    /// Runs `kernel` on a fresh copy of the values in every configuration, and checks what it leaves there.
    fn check(&self, aliased: bool, expected: &[T], kernel: impl Fn(&Columns)) {
        for isa in Isa::available() {
            for &threads in self.threads {
                let mut values = self.values.clone();
                let base = values.as_mut_ptr();
                let sources = if aliased { base } else { self.sources.as_ptr() };
                let segment = |&(start, rows)| Segment {
                    values: base.wrapping_add(start).cast(),
                    source: sources.wrapping_add(start).cast(),
                    rows,
                };
                let segments: Vec<_> = self.segments.iter().map(segment).collect();
                let columns = Columns { isa, ..Columns::new(&segments, T::TYPE, self.lanes, threads) };
                kernel(&columns);
                assert_same(&values, expected, &columns);
            }
        }
    }
}

fn assert_same<T: Number>(actual: &[T], expected: &[T], columns: &Columns) {
    if let Some(lane) = actual.iter().zip(expected).position(|(a, b)| a.bits() != b.bits()) {
        panic!("lane {lane} is {:?}, not {:?}, for {columns:?}", actual[lane], expected[lane]);
    }
}

fn check_arithmetic<T: Number>(operations: &[(Arithmetic, bool)]) {
    const FACTOR: f64 = 0.3;
    for case in Case::<T>::all(true) {
        for &(arithmetic, aliased) in operations {
            let sources = if aliased { &case.values } else { &case.sources };
            let mut expected = case.values.clone();
            case.positions().for_each(|at| expected[at] = expected[at].arithmetic(arithmetic, sources[at], FACTOR));
            // SAFETY: `check` passes disjoint segments of its own buffer, with equal or separate sources.
            case.check(aliased, &expected, |columns| unsafe { raw::apply(columns, arithmetic, FACTOR) });
        }
    }
}

fn check_clamp<T: Number>() {
    let rng = &mut TestRng::deterministic_rng(RngAlgorithm::XorShift);
    for case in Case::<T>::all(true) {
        let pairs = (0..case.lanes).map(|_| (T::random(rng, true), T::random(rng, true)));
        let (min, max): (Vec<_>, Vec<_>) = pairs.map(|(a, b)| if a > b { (b, a) } else { (a, b) }).unzip();
        let mut expected = case.values.clone();
        for (at, lane) in case.positions().zip((0..case.lanes).cycle()) {
            if expected[at] < min[lane] {
                expected[at] = min[lane];
            } else if expected[at] > max[lane] {
                expected[at] = max[lane];
            }
        }
        // SAFETY: `check` passes disjoint segments of its own buffer, and each limit is one component.
        case.check(false, &expected, |columns| unsafe {
            raw::clamp(columns, min.as_ptr().cast(), max.as_ptr().cast());
        });
    }
}

/// Sums one lane of every row in the documented order. The numbers are literal because saved games and
/// replays depend on them.
fn ordered_sum<T: Number>(values: &[T], lanes: usize) -> T {
    let add = |a: T, b: T| a.arithmetic(Arithmetic::Accumulate, b, 1.0);
    let span_sums = values.chunks(131_072 / (lanes * size_of::<T>())).map(|span| {
        let mut width = 128_usize.div_ceil(lanes).next_power_of_two();
        let mut tile = vec![T::default(); width];
        span.iter().enumerate().for_each(|(row, &value)| tile[row % width] = add(tile[row % width], value));
        while width > 1 {
            width /= 2;
            (0..width).for_each(|row| tile[row] = add(tile[row], tile[row + width]));
        }
        tile[0]
    });
    span_sums.fold(T::default(), add)
}

fn check_reductions<T: Number>() {
    for case in Case::<T>::all(false).into_iter().chain(Case::all(true)) {
        let rows: Vec<_> = case.positions().map(|at| case.values[at]).collect();
        for reduction in [Reduction::Sum, Reduction::Min, Reduction::Max] {
            if rows.is_empty() && reduction != Reduction::Sum {
                continue;
            }
            let reduce_lane = |lane| {
                let values = rows.iter().copied().skip(lane).step_by(case.lanes);
                match reduction {
                    Reduction::Sum => ordered_sum(&values.collect::<Vec<_>>(), case.lanes),
                    _ => T::extreme(values, reduction),
                }
            };
            let expected: Vec<_> = (0..case.lanes).map(reduce_lane).collect();
            case.check(false, &case.values, |columns| {
                let mut result = vec![case.values[0]; case.lanes];
                // SAFETY: `check` passes segments of its own buffer, and `result` is one component.
                unsafe { raw::reduce(columns, reduction, result.as_mut_ptr().cast()) };
                assert_same(&result, &expected, columns);
            });
        }
    }
}

#[test]
fn arithmetic_equals_the_scalar_expression() {
    let all = [Arithmetic::Scale, Arithmetic::Accumulate, Arithmetic::AddScaled, Arithmetic::Lerp];
    check_arithmetic::<f32>(&all.map(|arithmetic| (arithmetic, false)));
    check_arithmetic::<f64>(&all.map(|arithmetic| (arithmetic, false)));
    check_arithmetic::<i32>(&[(Arithmetic::Accumulate, false)]);
}

#[test]
fn a_column_can_be_its_own_source() {
    check_arithmetic::<f32>(&[(Arithmetic::AddScaled, true), (Arithmetic::Lerp, true)]);
    check_arithmetic::<i32>(&[(Arithmetic::Accumulate, true)]);
}

#[test]
fn clamp_applies_each_lanes_own_limits() {
    check_clamp::<f32>();
    check_clamp::<f64>();
    check_clamp::<i32>();
}

#[test]
fn f32_reductions_follow_the_fixed_order() {
    check_reductions::<f32>();
}

#[test]
fn f64_reductions_follow_the_fixed_order() {
    check_reductions::<f64>();
}

#[test]
fn i32_reductions_equal_scalar_code() {
    check_reductions::<i32>();
}

#[test]
fn extremes_skip_nan_and_tell_the_zeros_apart() {
    let rows = [[0.0, -0.0, f32::NAN, -f32::NAN], [-0.0, 0.0, 2.0, -f32::NAN]];
    assert_eq!(min(&rows).unwrap().map(f32::to_bits), [0x8000_0000, 0x8000_0000, 0x4000_0000, 0x7FC0_0000]);
    assert_eq!(max(&rows).unwrap().map(f32::to_bits), [0, 0, 0x4000_0000, 0x7FC0_0000]);
}

#[test]
fn an_empty_slice_sums_to_zero_and_has_no_extremes() {
    let empty: [[i32; 2]; 0] = [];
    assert_eq!((sum(&empty), min(&empty), max(&empty)), ([0, 0], None, None));
}

#[test]
fn the_slice_functions_run_their_operations() {
    let mut values = [[1.0, 2.0], [3.0, 4.0]];
    scale(&mut values, 2.0);
    accumulate(&mut values, &[[1.0, 0.0]; 2]);
    add_scaled(&mut values, &[[2.0, 4.0]; 2], 0.5);
    assert_eq!(values, [[4.0, 6.0], [8.0, 10.0]]);
    lerp(&mut values, &[[0.0, 2.0]; 2], 0.5);
    clamp(&mut values, [3.0, 0.0], [9.0, 5.0]);
    assert_eq!(values, [[3.0, 4.0], [4.0, 5.0_f64]]);
}

#[test]
#[should_panic(expected = "differ in length")]
fn slices_of_different_lengths_are_refused() {
    accumulate(&mut [1, 2], &[1]);
}

#[test]
#[should_panic(expected = "lane 1 of `min`")]
fn inverted_limits_are_refused() {
    clamp(&mut [[0, 0]], [0, 2], [1, 1]);
}
