//! The Rust API beside hecs and bevy_ecs. `cargo xtask bench --rust` runs it.

mod contestants;

use std::time::{Duration, Instant};

use bevy_ecs::component::Component;
use contestants::{Bevy, Contestant, Ferrecs, Hecs};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

const SIZES: [usize; 2] = [1_000, 100_000];

#[derive(Clone, Copy, Component)]
struct Position([f32; 3]);

#[derive(Clone, Copy, Component)]
struct Velocity([f32; 3]);

#[derive(Clone, Copy, Component)]
struct Health(u32);

#[inline(always)]
fn drift(position: &mut Position, velocity: &Velocity) {
    position.0 = std::array::from_fn(|axis| position.0[axis] + velocity.0[axis] / 64.0);
}

/// One world and the handles of its entities.
struct Scene<C: Contestant> {
    world: C,
    entities: Vec<C::Entity>,
    size: usize,
}

#[derive(Clone, Copy, Debug)]
enum Work {
    Spawn,
    AddRemove,
    Iterate,
}

impl<C: Contestant> Scene<C> {
    fn new(size: usize) -> Self {
        let mut scene = Self { world: C::new(), entities: Vec::new(), size };
        scene.populate();
        scene
    }

    fn populate(&mut self) {
        let spawn = |n| self.world.spawn(Position([n as f32, 2.0, 3.0]), Velocity([4.0, 5.0, 6.0]));
        self.entities.extend((0..self.size).map(spawn));
    }

    /// Does the work once and gives its time. `inspect` sees the world after each step.
    fn run(&mut self, work: Work, mut inspect: impl FnMut(&mut C)) -> Duration {
        if let Work::Spawn = work {
            self.entities.drain(..).for_each(|entity| self.world.despawn(entity));
        }
        let start = Instant::now();
        match work {
            Work::Spawn => self.populate(),
            Work::Iterate => self.world.drift(),
            Work::AddRemove => {
                self.entities.iter().for_each(|&entity| self.world.add(entity, Health(7)));
                inspect(&mut self.world);
                self.entities.iter().for_each(|&entity| self.world.remove(entity));
            }
        }
        let took = start.elapsed();
        inspect(&mut self.world);
        took
    }
}

/// Times one contestant, and gives the checksums of its first run.
fn enter<C: Contestant>(group: &mut BenchmarkGroup<WallTime>, work: Work, size: usize) -> Vec<u64> {
    let (mut scene, mut checksums) = (Scene::<C>::new(size), Vec::new());
    scene.run(work, |world| checksums.push(world.checksum()));
    group.bench_function(BenchmarkId::new(C::NAME, size), |bencher| {
        bencher.iter_custom(|runs| (0..runs).map(|_| scene.run(work, |_| {})).sum());
    });
    checksums
}

fn compare(criterion: &mut Criterion) {
    for (name, work) in [("spawn", Work::Spawn), ("add-remove", Work::AddRemove), ("iterate", Work::Iterate)] {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(20).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
        for size in SIZES {
            group.throughput(Throughput::Elements(size as u64));
            let [ours, hecs, bevy] =
                [enter::<Ferrecs>, enter::<Hecs>, enter::<Bevy>].map(|enter| enter(&mut group, work, size));
            assert!(ours == hecs && ours == bevy, "the checksums of {work:?} disagree: {ours:?}, {hecs:?}, {bevy:?}");
        }
        group.finish();
    }
}

criterion_group!(benches, compare);
criterion_main!(benches);
