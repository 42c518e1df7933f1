use ferrecs::{Clause, Error, World};

#[test]
fn tags_are_added_removed_and_queried_like_components() {
    let mut world = World::new().unwrap();
    let [boss, grunt] = [1u32, 2].map(|number| world.spawn((number,)).unwrap());
    let bosses = world.query().tag(Clause::Has, "boss").compile().unwrap();
    world.add_tag(boss, "boss").unwrap();
    world.add_tag(grunt, "größer").unwrap();

    assert_eq!(world.entities(bosses).unwrap().collect::<Vec<_>>(), [boss]);
    assert_eq!(world.tags(grunt).collect::<Vec<_>>(), ["größer"]);
    assert!(matches!(world.add_tag(boss, "boss"), Err(Error::Duplicate(..))));
    assert!(matches!(world.remove_tag(grunt, "boss"), Err(Error::Missing(..))));

    world.lock();
    world.remove_tag(boss, "boss").unwrap();
    assert!(world.has_tag(boss, "boss"));
    world.unlock().unwrap();
    assert!(!world.has_tag(boss, "boss") && !world.has_tag(boss, "unheard of"));
}

#[test]
fn a_copy_in_another_world_has_the_same_texts() {
    let (mut world, mut other) = (World::new().unwrap(), World::new().unwrap());
    let (entity, native) = (world.spawn((1u32,)).unwrap(), other.spawn(()).unwrap());
    world.add_tag(entity, "red").unwrap();
    other.add_tag(native, "blue").unwrap();
    let all = world.query().has::<u32>().compile().unwrap();

    let copy = world.copy_to(all, &mut other).unwrap()[&entity];

    assert_eq!(other.tags(copy).collect::<Vec<_>>(), ["red"]);
}
