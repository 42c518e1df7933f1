//! Compares the scan and the grid with brute force, on seeded scenes full of awkward numbers.

use std::array;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{Ball, Bounds, Grid, Positions, Region};
use crate::kernels::isa::Isa;

const INFINITY: f32 = f32::INFINITY;
const AWKWARD: [f32; 12] =
    [0.0, f32::NAN, INFINITY, f32::MAX, 1e30, 1.8e19, 1.9e19, 3e9, 16_777_216.0, 2e-23, 4e-23, 1e-45];

/// Draws numbers from a lattice, so that many positions lie exactly on the edges of regions and of cells.
struct Scene {
    rng: TestRng,
    step: f32,
    steps: u32,
    awkward: bool,
}

impl Scene {
    fn new() -> Self {
        Self { rng: TestRng::deterministic_rng(RngAlgorithm::XorShift), step: 1.0, steps: 1, awkward: false }
    }

    fn change(&mut self) {
        self.step = self.pick(&[1.0, 1.0, 0.1, 0.25, 1e-23, 1e-42, 3e8, 1e18]);
        self.steps = self.pick(&[2, 6, 20, 100]);
        self.awkward = self.pick(&[false, true]);
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.next_u32() as usize % options.len()]
    }

    fn length(&mut self) -> f32 {
        if self.awkward && self.rng.next_u32().is_multiple_of(12) {
            return self.pick(&AWKWARD);
        }
        (self.rng.next_u32() % self.steps) as f32 * self.step
    }

    fn point<const D: usize>(&mut self) -> [f32; D] {
        array::from_fn(|_| self.length() * self.pick(&[1.0, -1.0]))
    }

    fn points<const D: usize>(&mut self) -> Vec<[f32; D]> {
        (0..self.pick(&[0, 1, 15, 64, 65, 300, 1024, 1500])).map(|_| self.point()).collect()
    }

    fn radius(&mut self) -> f32 {
        self.length() * self.pick(&[1.0, 1.0, 0.2, 0.2, 0.05, -1.0, INFINITY])
    }

    fn bounds<const D: usize>(&mut self) -> Bounds<D> {
        let (a, b) = (self.point::<D>(), self.point::<D>());
        let sorted = self.pick(&[true, true, true, false]);
        let swap = |axis: usize| sorted && a[axis] > b[axis];
        Bounds {
            min: array::from_fn(|axis| if swap(axis) { b[axis] } else { a[axis] }),
            max: array::from_fn(|axis| if swap(axis) { a[axis] } else { b[axis] }),
        }
    }
}

fn squared_distance<const D: usize>(a: [f32; D], b: [f32; D]) -> f32 {
    (0..D).fold(0.0, |sum, axis| sum + (a[axis] - b[axis]) * (a[axis] - b[axis]))
}

fn in_ball<const D: usize>(points: &[[f32; D]], center: [f32; D], radius: f32) -> Vec<u64> {
    rows_where(points, |point| {
        let squared = squared_distance(point, center);
        radius >= 0.0 && squared.is_finite() && squared <= radius * radius
    })
}

fn in_bounds<const D: usize>(points: &[[f32; D]], bounds: Bounds<D>) -> Vec<u64> {
    rows_where(points, |point| (0..D).all(|axis| (bounds.min[axis]..=bounds.max[axis]).contains(&point[axis])))
}

fn rows_where<const D: usize>(points: &[[f32; D]], test: impl Fn([f32; D]) -> bool) -> Vec<u64> {
    (0..).zip(points).filter(|&(_, &point)| test(point)).map(|(row, _)| row).collect()
}

fn grid_of<const D: usize>(cell_size: f32, points: &[[f32; D]]) -> Grid<D> {
    let mut grid = Grid::new(cell_size);
    grid.rebuild((0..).zip(points.iter().copied()));
    grid
}

fn assert_scan_finds<const D: usize>(mut positions: Positions<D>, rows: usize, region: impl Region<D>, found: &[u64]) {
    let mut expected = vec![0; rows.div_ceil(64)];
    found.iter().for_each(|&row| expected[row as usize / 64] |= 1 << (row % 64));
    expected.push(u64::MAX);
    for isa in Isa::available() {
        positions.isa = isa;
        let mut mask = vec![u64::MAX; expected.len()];
        assert_eq!(positions.mask(region, &mut mask), found.len(), "{positions:?}");
        assert_eq!(mask, expected, "{positions:?}");
        assert_eq!(positions.count(region), found.len(), "{positions:?}");
    }
}

fn check_scan<const D: usize>() {
    let mut scene = Scene::new();
    for _ in 0..200 {
        scene.change();
        let points = scene.points::<D>();
        let (offset, after) = (scene.pick(&[0, 0, 0, 1, 4, 8]), scene.pick(&[0, 0, 4, 3, 40]));
        let component = |point: &[f32; D]| [vec![0xFF; offset], point.map(f32::to_ne_bytes).concat(), vec![0; after]];
        let column: Vec<u8> = points.iter().flat_map(component).flatten().collect();
        // SAFETY: `column` was just built from that many components of that shape.
        let positions = unsafe { Positions::from_raw(column.as_ptr(), offset + 4 * D + after, offset, points.len()) };

        let (center, radius, bounds) = (scene.point(), scene.radius(), scene.bounds());
        assert_scan_finds(positions, points.len(), Ball::new(center, radius), &in_ball(&points, center, radius));
        assert_scan_finds(positions, points.len(), bounds, &in_bounds(&points, bounds));
    }
}

fn accepted(id: u64) -> bool {
    id % 5 != 1
}

fn assert_grid_finds<const D: usize>(grid: &mut Grid<D>, region: impl Region<D>, mut expected: Vec<u64>) {
    expected.retain(|&id| accepted(id));
    let mut first_order = None;
    for isa in Isa::available() {
        grid.isa = isa;
        let mut found = vec![0; expected.len()];
        assert_eq!(grid.within(region, &mut found, accepted), expected.len());
        assert_eq!(*first_order.get_or_insert_with(|| found.clone()), found);
        found.sort_unstable();
        assert_eq!(found, expected);
    }
}

fn check_grid<const D: usize>() {
    let mut scene = Scene::new();
    for _ in 0..100 {
        scene.change();
        let mut grid = Grid::<D>::new((scene.step * scene.pick(&[1.0, 1.0, 3.0, 0.3, 10.0, 1e-12, 1e12])).max(1e-45));
        for _ in 0..2 {
            let points = scene.points();
            grid.rebuild((0..).zip(points.iter().copied()));
            for _ in 0..8 {
                let (center, radius, bounds) = (scene.point(), scene.radius(), scene.bounds());
                let near = in_ball(&points, center, radius);
                let distance = |id: &u64| squared_distance(points[*id as usize], center).to_bits();
                let nearest = near.iter().copied().filter(|&id| accepted(id)).min_by_key(distance);
                assert_eq!(grid.nearest(center, radius, accepted), nearest, "{center:?}, {radius}");
                let mut ranked = Vec::from_iter(near.iter().copied().filter(|&id| accepted(id)));
                ranked.sort_by_key(distance);
                let k = scene.pick(&[0, 2, 7, 100]);
                ranked.truncate(k);
                let (mut ids, mut places) = (vec![0; k], vec![[0.0; D]; k]);
                let found = grid.k_nearest(center, radius, &mut ids, &mut places, accepted);
                assert_eq!(ids[..found], ranked, "{center:?}, {radius}");
                assert!(ranked.iter().zip(places).all(|(&id, place)| points[id as usize] == place));
                assert_grid_finds(&mut grid, Ball::new(center, radius), near);
                assert_grid_finds(&mut grid, bounds, in_bounds(&points, bounds));
            }
        }
    }
}

#[test]
fn a_scan_of_the_plane_equals_brute_force() {
    check_scan::<2>();
}

#[test]
fn a_scan_of_space_equals_brute_force() {
    check_scan::<3>();
}

#[test]
fn a_grid_of_the_plane_equals_brute_force() {
    check_grid::<2>();
}

#[test]
fn a_grid_of_space_equals_brute_force() {
    check_grid::<3>();
}

#[test]
fn the_pairs_within_a_radius_equal_brute_force() {
    let mut scene = Scene::new();
    for _ in 0..60 {
        scene.change();
        let (points, radius) = (Vec::from_iter((0..80).map(|_| scene.point::<2>())), scene.radius());
        let partners = |(a, &point)| in_ball(&points, point, radius).into_iter().map(move |b| [a, b]);
        let all = (0..).zip(&points).flat_map(partners);
        let expected = Vec::from_iter(all.filter(|&[a, b]| a < b && accepted(a) && accepted(b)));
        let (grid, mut found) = (grid_of(scene.step, &points), vec![[0; 2]; expected.len()]);
        assert_eq!(grid.pairs_within(radius, &mut found, accepted), expected.len() as u64);
        found.sort_unstable();
        assert_eq!(found, expected);
    }
}

#[test]
fn a_count_adds_up_over_a_long_column() {
    let points: Vec<_> = (0..150_000).map(|row| [(row % 3) as f32, 0.0]).collect();
    assert_eq!(Positions::new(&points).count(Ball::new([0.0, 0.0], 1.0)), 100_000);
}

#[test]
fn an_infinite_radius_holds_only_finite_squared_distances() {
    let points = [[1.8e19, 0.0], [1.9e19, 0.0], [INFINITY, 0.0], [f32::NAN, 0.0]];
    let ball = Ball::new([0.0, 0.0], INFINITY);
    assert_scan_finds(Positions::new(&points), points.len(), ball, &[0]);
    assert_grid_finds(&mut grid_of(1.0, &points), ball, vec![0]);
}

#[test]
fn infinite_bounds_hold_infinite_positions() {
    let points = [[INFINITY, -INFINITY], [f32::NAN, 0.0], [0.0, 0.0]];
    let bounds = Bounds { min: [-INFINITY; 2], max: [INFINITY; 2] };
    assert_scan_finds(Positions::new(&points), points.len(), bounds, &[0, 2]);
    assert_grid_finds(&mut grid_of(1.0, &points), bounds, vec![0, 2]);
}

#[test]
fn a_match_that_rounding_brings_in_from_the_next_cell_is_found() {
    // The offset of 1 + 1e-8 rounds to 1, and the offset of 2e-23 squares to zero.
    assert_grid_finds(&mut grid_of(1e-4, &[[-1e-8, 0.0]]), Ball::new([1.0, 0.0], 1.0), vec![0]);
    assert_grid_finds(&mut grid_of(1e-24, &[[2e-23, 0.0]]), Ball::new([0.0, 0.0], 0.0), vec![0]);
}

#[test]
fn a_lookup_counts_the_matches_that_do_not_fit() {
    let mut results = [9; 2];
    assert_eq!(grid_of(1.0, &[[0.0; 3]; 5]).within(Ball::new([0.0; 3], 0.0), &mut results, |_| true), 5);
    assert_eq!(results, [0, 1]);
}

#[test]
fn a_grid_that_was_never_built_finds_nothing() {
    let grid = Grid::new(1.0);
    assert_eq!(grid.within(Ball::new([0.0; 2], INFINITY), &mut [], |_| true), 0);
    assert_eq!(grid.nearest([0.0; 2], INFINITY, |_| true), None);
}

#[test]
fn a_fruitless_search_for_the_nearest_asks_about_each_item_at_most_twice_on_average() {
    let points: Vec<_> = (0..5000).map(|row| [if row % 100 == 0 { 2_f32.powi(row / 100) } else { 0.0 }, 0.0]).collect();
    let mut asked = 0;
    let nearest = grid_of(1.0, &points).nearest([0.0; 2], INFINITY, |_| {
        asked += 1;
        false
    });
    assert_eq!(nearest, None);
    assert!(asked <= 2 * points.len(), "asked {asked} times");
}

#[test]
fn threads_can_share_a_grid() {
    let grid = grid_of(1.0, &[[0.0, 0.0], [5.0, 0.0]]);
    crate::pool::run(3, 30, &|_| assert_eq!(grid.nearest([4.0, 0.0], INFINITY, |_| true), Some(1)));
}
