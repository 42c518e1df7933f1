//! Snapshots of random worlds, and the seeded, short form of the fuzz target `snapshot`.

#[path = "../operations/heap.rs"]
mod heap;
mod hostile;
#[path = "../operations/picture.rs"]
mod picture;
mod sample;
mod stage;
#[path = "../operations/steps.rs"]
mod steps;

use ferrecs::tooling::Fault;
use ferrecs::tooling::snapshot::Snapshot;
use ferrecs::{Error, World};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use picture::Value;
use sample::SCHEMAS;
use stage::{Stage, seal};

/// Three scripts for each round.
fn scripts(rounds: usize) -> impl Iterator<Item = [[u8; 250]; 3]> {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let rounds = std::env::var("FERRECS_ROUNDS").map_or(rounds, |rounds| rounds.parse().expect("a count"));
    (0..rounds).map(move |_| {
        let mut scripts = [[0; 250]; 3];
        random.fill_bytes(scripts.as_flattened_mut());
        scripts
    })
}

/// Every entity's index and generation, in the order of iteration.
fn order(stage: &mut Stage) -> Vec<String> {
    stage.host.core().entities(stage.everyone).unwrap().map(|entity| entity.to_string()).collect()
}

#[test]
fn a_replay_after_a_detour_gives_the_same_world() {
    let mut compared = 0;
    for [before, after, detour] in scripts(100) {
        let mut stage = Stage::new(before[0]);
        let mut repeats = stage.play(&before);
        let (mut snapshot, start) = (stage.capture(), (stage.picture(), order(&mut stage), stage.bytes()));
        repeats &= stage.play(&after);
        let (mut later, end) = (stage.capture(), (stage.picture(), order(&mut stage), stage.bytes()));
        stage.restore(&mut snapshot).unwrap();
        repeats &= stage.play(&detour);
        stage.restore(&mut later).unwrap();
        assert_eq!((stage.picture(), order(&mut stage), stage.bytes()), end);
        stage.restore(&mut snapshot).unwrap();
        assert_eq!((stage.picture(), order(&mut stage), stage.bytes()), start);
        if repeats {
            stage.play(&after);
            assert_eq!((stage.picture(), order(&mut stage), stage.bytes()), end);
            compared += 1;
        }
    }
    assert!(compared > 10, "only {compared} replays were compared");
}

#[test]
fn worlds_with_different_pasts_go_on_alike_from_the_same_bytes() {
    let mut compared = 0;
    for [before, after, other] in scripts(100) {
        let (mut first, mut second) = (Stage::new(before[0]), Stage::new(other[0]));
        let repeats = first.play(&before) & second.play(&other);
        let bytes = first.bytes();
        for stage in [&mut first, &mut second] {
            stage.try_bytes(&bytes).unwrap();
            assert_eq!(stage.bytes(), bytes);
        }
        if repeats && first.play(&after) & second.play(&after) {
            assert_eq!((order(&mut first), first.bytes()), (order(&mut second), second.bytes()));
            compared += 1;
        }
    }
    assert!(compared > 10, "only {compared} replays were compared");
}

#[test]
fn a_restore_that_runs_out_of_memory_changes_nothing() {
    let mut refusals = 0;
    for [before, other, _] in scripts(15) {
        let (mut source, mut target) = (Stage::new(before[0]), Stage::new(other[0]));
        source.play(&before);
        target.play(&other);
        let (bytes, picture) = (source.bytes(), target.picture());
        for allowance in 0.. {
            target.heap.allow(Some(allowance));
            let Err(fault) = target.try_bytes(&bytes) else { break };
            assert_eq!((fault, &target.picture()), (Fault::World(Error::OutOfMemory), &picture));
            refusals += 1;
        }
        assert_eq!(target.bytes(), bytes);
    }
    assert!(refusals > 50, "memory ran out only {refusals} times");
}

#[test]
fn a_restore_adds_all_of_its_resources_or_none() {
    let (mut source, mut target) = (Stage::new(0), Stage::new(0));
    source.host.core().spawn((Value([3; 6]),)).unwrap();
    let mut snapshot = Snapshot::from_bytes(&source.bytes()).unwrap();
    sample::RESOURCES.iter().for_each(|&ty| assert!(target.host.have_resource(ty, false).unwrap()));

    let refusals = (0..).take_while(|&allowance| {
        assert_eq!(target.host.resource_types(), []);
        target.heap.allow(Some(allowance));
        target.restore(&mut snapshot).is_err()
    });

    assert!(refusals.count() > 2, "memory never ran out after the resources were added");
    assert_eq!(target.host.resource_types().len(), 2);
}

#[test]
fn damaged_bytes_are_refused_or_give_a_sound_world() {
    scripts(200).for_each(|scripts| stage::play_damaged(&scripts[0]));
}

#[test]
fn every_truncation_is_refused_even_with_a_right_checksum() {
    let mut stage = Stage::new(0);
    stage.play(&scripts(1).next().unwrap()[0]);
    let bytes = stage.bytes();
    for length in 0..bytes.len() {
        assert!(matches!(stage.try_bytes(&bytes[..length]), Err(Fault::Format(_))));
        assert!(matches!(stage.try_bytes(&seal(bytes[..length].to_vec())), Err(Fault::Format(_))));
    }
}

#[test]
fn a_world_whose_columns_rust_allocates_is_restored_too() {
    let (mut world, mut snapshot) = (World::new().unwrap(), Snapshot::default());
    let entity = world.spawn((Value([3; 6]),)).unwrap();
    world.add_keyed(entity, ferrecs::Key::link(9), Value([4])).unwrap();
    snapshot.capture(&world).unwrap();
    world.despawn(entity).unwrap();

    snapshot.restore(&mut world, &SCHEMAS, &[]).unwrap();

    assert_eq!(world.get::<Value<6>>(entity).unwrap().0, [3; 6]);
    assert_eq!(world.get_keyed::<Value<1>>(entity, ferrecs::Key::link(9)).unwrap().0, [4]);
    assert!(matches!(snapshot.restore(&mut World::new().unwrap(), &SCHEMAS, &[]), Err(Fault::Unsupported(_))));
    assert_eq!(ferrecs::host::audit(&world), Ok(()));
}

#[test]
fn the_seeds_of_the_fuzz_target_load() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/seeds/snapshot");
    let mut versions = Vec::new();
    for seed in std::fs::read_dir(folder).unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap()) {
        Stage::new(0).restore(&mut Snapshot::from_bytes(&seed).unwrap()).unwrap();
        versions.push(seed[4]);
    }
    assert!(versions.contains(&1) && versions.contains(&2));
}
