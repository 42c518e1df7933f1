use crate::support::*;

#[test]
fn a_freed_index_is_reused_at_once_without_spare_capacity() -> Result<()> {
    let mut world = world_with(|options| options.initial_capacity = 0)?;
    let [old] = spawn(&mut world);
    world.despawn(old)?;
    let [new] = spawn(&mut world);
    assert_eq!([old.to_string(), new.to_string()], ["E-00000001:00001", "E-00000001:00002"]);
    assert_eq!(world.get::<Health>(old), Err(Error::Dead(old)));
    Ok(())
}

#[test]
fn freed_indices_queue_behind_the_initial_ones() -> Result<()> {
    let mut world = world_with(|options| options.initial_capacity = 3)?;
    let [first, second] = spawn(&mut world);
    world.despawn(second)?;
    world.despawn(first)?;
    let ids = spawn::<4>(&mut world).map(|entity| entity.to_string());
    assert_eq!(ids, ["E-00000003:00001", "E-00000002:00002", "E-00000001:00002", "E-00000004:00001"]);
    Ok(())
}

#[test]
fn an_index_retires_after_its_last_generation() -> Result<()> {
    let mut world = world_with(|options| options.initial_capacity = 0)?;
    for generation in 1..=u16::MAX {
        let entity = world.spawn(())?;
        assert_eq!(entity.generation(), generation);
        world.despawn(entity)?;
    }
    assert_eq!(world.spawn(())?.to_string(), "E-00000002:00001");
    Ok(())
}

#[test]
fn only_a_raw_value_from_a_handle_names_an_entity() -> Result<()> {
    let mut world = World::new()?;
    let [entity] = spawn(&mut world);
    assert_eq!(Entity::from_raw(entity.to_raw()), entity);
    for raw in [0, 1, u64::MAX, entity.to_raw() + 1, entity.to_raw() + (1 << 29)] {
        assert_refused!(world.despawn(Entity::from_raw(raw)), Error::Dead(_));
    }
    Ok(())
}

#[test]
fn a_refused_change_applies_none_of_its_parts() -> Result<()> {
    let mut world = World::new()?;
    let [entity] = spawn(&mut world);
    let speed = || Changes::new().with(Speed(1));
    assert_refused!(world.change(entity, &speed().with(Health(9))), Error::Duplicate(..));
    assert_refused!(world.change(entity, &speed().without::<Likes>()), Error::Missing(..));
    assert_refused!(world.change(entity, &speed().with_keyed(Key::ANY, Likes)), Error::Wildcard(_));
    assert_refused!(world.change(entity, &speed().with(Speed(2))), Error::Overlap(_));
    assert_eq!((world.components(entity).count(), world.get(entity)?), (1, &Health(0)));
    Ok(())
}

#[test]
fn an_error_names_the_entity_and_the_type() -> Result<()> {
    let mut world = World::new()?;
    let [entity] = spawn(&mut world);
    let message = world.remove::<Speed>(entity).unwrap_err().to_string();
    assert!(message.contains(&entity.to_string()) && message.contains("Speed"), "{message}");
    Ok(())
}

#[test]
fn handles_of_another_world_are_refused() -> Result<()> {
    let (mut world, mut other) = (World::new()?, World::new()?);
    let ([own], [foreign]) = (spawn(&mut world), spawn(&mut other));
    let query = other.query().compile()?;
    let system = other.add_system("idle", Phase::UPDATE, |_, _| Ok(()))?;
    let observer = Log::new().observer(&mut other, Event::Add, None)?;
    let module = other.import::<Health>(|_| Ok(()))?;
    assert_eq!(world.despawn(foreign), Err(Error::Dead(foreign)));
    assert_refused!(world.add_keyed(own, Key::relation(foreign), Likes), Error::ForeignTarget(_));
    assert_refused!(world.count(query), Error::ForeignHandle);
    assert_refused!(world.own::<Speed>(other.add_aspect()), Error::ForeignHandle);
    assert_refused!(world.remove_system(system), Error::ForeignHandle);
    assert_refused!(world.remove_observer(observer), Error::ForeignHandle);
    assert_refused!(world.set_module_enabled(module, false), Error::ForeignHandle);
    Ok(())
}

#[test]
fn a_handle_stays_dead_when_its_worlds_slot_is_reused() -> Result<()> {
    let stale = World::new()?.spawn(())?;
    for _ in 0..2 * MAX_WORLDS {
        let mut world = World::new()?;
        world.spawn(())?;
        assert!(!world.is_alive(stale));
    }
    Ok(())
}

#[test]
fn a_despawn_frees_the_name() -> Result<()> {
    let mut world = World::new()?;
    let [first, second] = spawn(&mut world);
    world.set_name(first, Some("Zoë 🦀"))?;
    assert_eq!(world.set_name(second, Some("Zoë 🦀")), Err(Error::NameTaken("Zoë 🦀".into())));
    world.despawn(first)?;
    assert_eq!((world.named("Zoë 🦀"), world.name(first)), (None, None));
    world.set_name(second, Some("Zoë 🦀"))?;
    assert_eq!(world.named("Zoë 🦀"), Some(second));
    Ok(())
}

#[test]
fn values_of_every_size_survive_moves_and_despawns() -> Result<()> {
    fn check<const SIZE: usize>() -> Result<()> {
        let value = |n: usize| -> [u8; SIZE] { std::array::from_fn(|byte| (n * 31 + byte) as u8) };
        let mut world = World::new()?;
        let entities = (0..20).map(|n| world.spawn((value(n),))).collect::<Result<Vec<_>>>()?;
        entities.iter().try_for_each(|&entity| world.add(entity, Likes))?;
        entities.iter().step_by(2).try_for_each(|&entity| world.remove::<Likes>(entity))?;
        entities.iter().step_by(3).try_for_each(|&entity| world.despawn(entity))?;
        for (n, &entity) in entities.iter().enumerate().filter(|(n, _)| n % 3 != 0) {
            assert_eq!(world.get(entity), Ok(&value(n)), "{SIZE} bytes");
        }
        Ok(())
    }
    macro_rules! sizes {
        ($($size:literal)+) => { $(check::<$size>()?;)+ };
    }
    sizes!(1 2 3 4 5 7 8 9 12 15 16 17 32 33 63 64 65 200);
    Ok(())
}

#[test]
fn relations_to_more_targets_than_the_edge_cache_holds_come_and_go() -> Result<()> {
    let mut world = World::new()?;
    let [follower] = spawn(&mut world);
    let targets = world.spawn_many(5_000, &Changes::new())?;
    for (n, &target) in targets.iter().chain(&targets).chain(&targets).enumerate() {
        // An archetype that has a row is never swept, so its edges stay.
        if n < targets.len() {
            let resident = world.spawn((Health(0),))?;
            world.add_keyed(resident, Key::relation(target), Speed(-1))?;
        }
        world.add_keyed(follower, Key::relation(target), Speed(n as i32))?;
        assert_eq!(world.get_keyed(follower, Key::relation(target)), Ok(&Speed(n as i32)));
        world.remove_keyed::<Speed>(follower, Key::relation(target))?;
    }
    assert_eq!(world.components(follower).count(), 1);
    Ok(())
}

#[test]
fn spawns_into_reserved_room_move_no_column() -> Result<()> {
    let (mut world, template) = (World::new()?, Changes::new().with(Health(7)));
    let [first] = spawn(&mut world);
    world.reserve_many(50_000, &template)?;
    let before = std::ptr::from_ref(world.get::<Health>(first)?);
    world.spawn_many(50_000, &template)?;
    assert_eq!(std::ptr::from_ref(world.get::<Health>(first)?), before);

    world.lock();
    assert_eq!(world.reserve_many(1, &template), Err(Error::Locked));
    Ok(())
}

#[test]
fn a_world_can_be_changed_while_its_thread_ends() {
    struct Farewell(World, Entity, Log<Result<Health>>);

    impl Drop for Farewell {
        fn drop(&mut self) {
            let Self(world, entity, log) = self;
            let changed = world.change(*entity, &Changes::new().with(Health(2)).on_conflict(AddConflict::Replace));
            log.push(changed.and_then(|()| world.get(*entity).copied()));
        }
    }

    thread_local!(static KEPT: std::cell::RefCell<Option<Farewell>> = const { std::cell::RefCell::new(None) });
    let log = Log::new();
    let theirs = log.clone();
    let thread = std::thread::spawn(move || {
        // The change comes after the first use of `KEPT`, so any thread-local that it made would be dropped first.
        KEPT.with_borrow_mut(|kept| {
            let mut world = World::new().unwrap();
            let [entity] = spawn(&mut world);
            world.change(entity, &Changes::new().with(Likes)).unwrap();
            *kept = Some(Farewell(world, entity, theirs));
        });
    });
    thread.join().unwrap();
    assert_eq!(log.take(), [Ok(Health(2))]);
}
