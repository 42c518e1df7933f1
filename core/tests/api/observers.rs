use crate::support::*;

use ferrecs::Event::{Add, Emit, Remove, Set};

fn watched() -> Result<(World, Log<(Event, i32)>)> {
    let (mut world, log) = (World::new()?, Log::new());
    for event in [Remove, Set, Add, Emit] {
        log.observer(&mut world, event, None)?;
    }
    Ok((world, log))
}

#[test]
fn a_component_is_added_then_set_then_removed() -> Result<()> {
    let (mut world, log) = watched()?;
    let entity = world.spawn((Health(1),))?;
    world.change(entity, &Changes::new().with(Health(2)).on_conflict(AddConflict::Replace))?;
    world.get_mut::<Health>(entity)?.0 = 3;
    world.despawn(entity)?;
    assert_eq!(log.take(), [(Add, 1), (Set, 1), (Set, 2), (Remove, 3)]);
    Ok(())
}

#[test]
fn observers_run_locked_and_in_registration_order() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    for number in 0..3 {
        let log = log.clone();
        world.observe(Add, Key::ANY, None, move |world, _, key, Likes| {
            log.push((number, key, world.is_locked()));
            Ok(())
        })?;
    }
    world.spawn_many(1, &Changes::new().with_keyed(Key::link(7), Likes))?;
    assert_eq!(log.take(), [0, 1, 2].map(|number| (number, Key::link(7), true)));
    Ok(())
}

#[test]
fn queued_events_fire_in_queue_order() -> Result<()> {
    let (mut world, log) = watched()?;
    let entity = world.spawn(())?;
    world.lock();
    world.add(entity, Health(1))?;
    world.emit(entity, Health(2))?;
    world.despawn(entity)?;
    world.emit(entity, Health(3))?;
    assert_eq!(log.take(), []);
    world.unlock()?;
    assert_eq!(log.take(), [(Add, 1), (Set, 1), (Emit, 2), (Remove, 1)]);
    Ok(())
}

#[test]
fn a_batch_fires_all_removals_before_any_addition() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    spawn::<2>(&mut world);
    log.observer(&mut world, Remove, None)?;
    let additions = log.clone();
    world.observe(Add, Key::PLAIN, None, move |_, _, _, Speed(speed)| {
        additions.push((Add, speed));
        Ok(())
    })?;
    let query = world.query().has::<Health>().lacks::<Speed>().compile()?;
    world.change_all(query, &Changes::new().with(Speed(9)).without::<Health>())?;
    assert_eq!(log.take(), [(Remove, 0), (Remove, 1), (Add, 9), (Add, 9)]);
    Ok(())
}

#[test]
fn a_filtered_stopped_or_removed_observer_hears_nothing() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    let filter = world.query().has::<Likes>().compile()?;
    let observer = log.observer(&mut world, Add, Some(filter))?;
    world.spawn((Health(1),))?;
    for (enabled, health) in [(false, 2), (true, 3)] {
        world.set_observer_enabled(observer, enabled)?;
        world.spawn((Health(health), Likes))?;
    }
    world.remove_observer(observer)?;
    world.spawn((Health(4), Likes))?;
    assert_eq!((log.take(), world.remove_observer(observer)), (vec![(Add, 3)], Err(Error::Removed)));
    Ok(())
}

#[test]
fn an_observers_error_stops_nothing() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    world.observe(Add, Key::PLAIN, None, |_, _, _, Health(_)| Err(Error::InvalidTime))?;
    log.observer(&mut world, Add, None)?;
    let entity = world.spawn(())?;
    assert_eq!(world.add(entity, Health(1)), Err(Error::InvalidTime));
    assert_eq!((log.take(), world.has::<Health>(entity)), (vec![(Add, 1)], true));
    Ok(())
}

#[test]
fn an_observers_panic_resumes_after_the_drain() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    world.observe(Add, Key::PLAIN, None, |_, _, _, Health(_)| panic!("observer"))?;
    log.observer(&mut world, Add, None)?;
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| world.spawn((Health(1),)))).unwrap_err();
    assert_eq!((panic.downcast_ref(), log.take(), world.is_locked()), (Some(&"observer"), vec![(Add, 1)], false));
    Ok(())
}

#[test]
fn observers_may_feed_themselves_but_not_for_ever() -> Result<()> {
    let mut world = World::new()?;
    world.observe(Emit, Key::PLAIN, None, |world, entity, _, Speed(left)| {
        world.get_mut::<Health>(entity)?.0 += 1;
        if left == 0 { Ok(()) } else { world.emit(entity, Speed(left - 1)) }
    })?;
    let [entity] = spawn(&mut world);
    assert_eq!(world.emit(entity, Speed(-1)), Err(Error::Runaway));
    world.get_mut::<Health>(entity)?.0 = 0;
    world.emit(entity, Speed(999))?;
    assert_eq!(world.get(entity), Ok(&Health(1000)));
    Ok(())
}

#[test]
fn what_an_observer_changes_goes_before_the_next_queued_change() -> Result<()> {
    let (mut world, log) = watched()?;
    let victim = world.spawn((Health(100),))?;
    world.observe(Emit, Key::PLAIN, None, |world, entity, _, Speed(damage)| {
        let left = Health(world.get::<Health>(entity)?.0 - damage);
        world.change(entity, &Changes::new().with(left).on_conflict(AddConflict::Replace))
    })?;
    log.take();
    world.lock();
    world.emit(victim, Speed(30))?;
    world.emit(victim, Speed(30))?;
    world.unlock()?;
    assert_eq!(log.take(), [(Set, 70), (Set, 40)]);
    Ok(())
}
