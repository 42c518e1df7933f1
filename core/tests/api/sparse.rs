use ferrecs::{Error, World};

#[test]
fn a_sparse_type_is_stored_queried_and_removed_like_any_other() {
    let mut world = World::new().unwrap();
    world.make_sparse::<u8>().unwrap();
    let all = [1u32, 2, 3].map(|number| world.spawn((number,)).unwrap());
    world.add(all[2], 30u8).unwrap();
    world.add(all[0], 10u8).unwrap();
    let with = world.query().has::<u32>().has::<u8>().compile().unwrap();
    let without = world.query().has::<u32>().lacks::<u8>().compile().unwrap();

    world.for_each::<(&mut u32, &u8)>(with, |_, (number, more)| *number += u32::from(*more)).unwrap();
    world.remove::<u8>(all[0]).unwrap();

    let mut seen = Vec::new();
    world.for_each::<&u32>(without, |_, number| seen.push(*number)).unwrap();
    assert_eq!((seen, world.get::<u32>(all[2]), world.get::<u8>(all[2])), (vec![11, 2], Ok(&33), Ok(&30)));
    assert!(matches!(world.make_sparse::<u32>(), Err(Error::InUse(_))));
}
