use ferrecs::{AddConflict, Changes, Entity, Error, Query, World};

/// The entities whose `u32` counts as changed by `work`. The two are in different archetypes.
fn changed_by(work: impl FnOnce(&mut World, Query, [Entity; 2])) -> [bool; 2] {
    let mut world = World::new().unwrap();
    let entities = [world.spawn((1u32,)).unwrap(), world.spawn((2u32, 0u8)).unwrap()];
    let all = world.query().has::<u32>().compile().unwrap();
    let first = world.change_stamp();
    assert_eq!(world.has_changed::<u32>(entities[0], first), Ok(true));
    let stamp = world.change_stamp();

    work(&mut world, all, entities);

    let mut visited = Vec::new();
    world.for_each_changed::<u32, &u32>(all, stamp, |entity, _| visited.push(entity)).unwrap();
    let changed = entities.map(|entity| world.has_changed::<u32>(entity, stamp).unwrap());
    assert_eq!(changed, entities.map(|entity| visited.contains(&entity)));
    changed
}

#[test]
fn every_way_to_write_counts_and_no_way_to_read_does() {
    let replace = Changes::new().on_conflict(AddConflict::Replace).with(5u32);

    assert_eq!(changed_by(|world, _, [a, _]| *world.get_mut::<u32>(a).unwrap() = 3), [true, false]);
    assert_eq!(changed_by(|world, _, [_, b]| world.change(b, &replace).unwrap()), [false, true]);
    assert_eq!(changed_by(|world, all, _| world.for_each::<&mut u32>(all, |_, n| *n += 1).unwrap()), [true; 2]);
    assert_eq!(changed_by(|world, all, _| world.par_for_each::<&mut u32>(all, |_, n| *n += 1).unwrap()), [true; 2]);
    assert_eq!(changed_by(|world, all, _| world.for_each::<(&u32, &mut u8)>(all, |_, _| {}).unwrap()), [false; 2]);
    assert_eq!(changed_by(|world, _, [a, _]| assert_eq!(world.get::<u32>(a), Ok(&1))), [false; 2]);
}

#[test]
fn changes_and_additions_are_told_apart_row_by_row() {
    let mut world = World::new().unwrap();
    let [written, _] = [1u32, 2].map(|number| world.spawn((number,)).unwrap());
    let all = world.query().has::<u32>().compile().unwrap();
    let first = world.change_stamp();
    world.has_changed::<u32>(written, first).unwrap();
    let stamp = world.change_stamp();

    *world.get_mut::<u32>(written).unwrap() = 10;
    world.spawn((3u32,)).unwrap();

    let (mut changed, mut added) = (Vec::new(), Vec::new());
    world.for_each_changed::<u32, &u32>(all, stamp, |_, number| changed.push(*number)).unwrap();
    world.for_each_added::<u32, &u32>(all, stamp, |_, number| added.push(*number)).unwrap();
    assert_eq!((changed, added), (vec![10, 3], vec![3]));
}

#[test]
fn a_stamp_is_good_only_in_its_world() {
    let (mut world, mut other) = (World::new().unwrap(), World::new().unwrap());
    let entity = world.spawn((1u32,)).unwrap();

    assert_eq!(world.has_changed::<u32>(entity, other.change_stamp()), Err(Error::ForeignHandle));
}
