use ferrecs::World;

#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(align(64))]
struct Wind(u8, f32);

#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(align(16))]
struct Paused;

#[test]
fn a_world_has_one_aligned_value_of_each_type() {
    let (mut world, other) = (World::new().unwrap(), World::new().unwrap());
    world.set_resource(Wind(1, 2.0)).unwrap();
    world.set_resource(Wind(3, 4.0)).unwrap();
    world.set_resource(Paused).unwrap();
    world.resource_mut::<Wind>().unwrap().0 += 1;

    assert_eq!((world.resource(), world.resource()), (Some(&Wind(4, 4.0)), Some(&Paused)));
    assert!(std::ptr::from_ref(world.resource::<Wind>().unwrap()).is_aligned());
    assert_eq!((other.resource::<Wind>(), world.resource::<u32>()), (None, None));
    assert_eq!((world.remove_resource(), world.remove_resource::<Wind>()), (Some(Wind(4, 4.0)), None));
}
