use crate::support::*;

#[test]
fn phases_run_in_order_and_the_start_only_once() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    let (late, manual) = (world.add_phase("Late", Some(Phase::UPDATE))?, world.add_phase("Manual", None)?);
    for (name, phase) in [
        ("render", Phase::RENDER),
        ("late", late),
        ("manual", manual),
        ("update", Phase::UPDATE),
        ("start", Phase::START),
    ] {
        log.named(&mut world, name, phase)?;
    }
    world.progress(0.0)?;
    assert_eq!(log.take(), ["start", "update", "late", "render"]);
    world.progress(0.0)?;
    world.run_phase(manual, 0.0)?;
    assert_eq!(log.take(), ["update", "late", "render", "manual"]);
    Ok(())
}

#[test]
fn the_earliest_system_whose_predecessors_are_placed_runs_next() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    let [a, b, c] = ["a", "b", "c"].map(|name| log.named(&mut world, name, Phase::UPDATE).unwrap());
    world.order_systems(c, a)?;
    world.progress(0.0)?;
    assert_eq!((log.take(), world.systems()), (vec!["b", "c", "a"], vec![b, c, a]));
    Ok(())
}

#[test]
fn an_impossible_schedule_is_refused() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    let [a, b, c] = ["a", "b", "c"].map(|name| log.named(&mut world, name, Phase::UPDATE).unwrap());
    let draw = log.named(&mut world, "draw", Phase::RENDER)?;
    world.order_systems(a, b)?;
    world.order_systems(b, c)?;
    let Err(Error::OrderCycle(path)) = world.order_systems(c, a) else { panic!("the cycle was accepted") };
    assert!(["a -> b -> c -> a", "c -> a -> b -> c"].contains(&&*path), "{path}");
    assert_refused!(world.order_systems(a, draw), Error::OtherPhase(_));
    assert_refused!(log.named(&mut world, "a", Phase::RENDER), Error::NameTaken(_));
    assert_eq!(world.systems(), [a, b, c, draw]);
    Ok(())
}

#[test]
fn fixed_steps_carry_a_remainder_and_drop_the_excess() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    world.set_fixed_step(0.25, 3)?;
    log.system(&mut world, "physics", Phase::FIXED_UPDATE, |time| time.delta)?;
    for (seconds, steps) in [(0.125, 0), (0.375, 2), (10.0, 3), (0.0, 0)] {
        world.progress(seconds)?;
        assert_eq!(log.take(), vec![0.25; steps]);
    }
    Ok(())
}

#[test]
fn a_step_rounded_to_f32_fits_once_in_every_frame() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    world.set_fixed_step(0.02, 8)?;
    log.system(&mut world, "physics", Phase::FIXED_UPDATE, |time| time.frame)?;
    (0..10_000).try_for_each(|_| world.progress(0.02f32.into()).map(drop))?;
    assert!(log.take().into_iter().eq(1..=10_000));
    Ok(())
}

#[test]
fn an_interval_passes_the_time_since_the_last_run() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    let system = log.system(&mut world, "slow", Phase::UPDATE, |time| (time.total, time.delta))?;
    world.set_system_interval(system, 1.0)?;
    (0..4).try_for_each(|_| world.progress(0.75).map(drop))?;
    assert_eq!((log.take(), world.system_stats(system)?.runs), (vec![(1.5, 1.5), (2.25, 0.75), (3.0, 0.75)], 3));
    Ok(())
}

#[test]
fn quit_lets_the_frame_finish() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    world.add_system("quit", Phase::UPDATE, |world, _| {
        world.quit();
        Ok(())
    })?;
    log.named(&mut world, "draw", Phase::RENDER)?;
    assert_eq!((world.progress(0.0)?, world.progress(0.0)?, log.take()), (false, false, vec!["draw"]));
    Ok(())
}

#[test]
fn a_failing_system_ends_the_frame_and_keeps_its_changes() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    let [entity] = spawn(&mut world);
    let failing = world.add_system("fail", Phase::UPDATE, move |world, _| {
        world.add(entity, Likes)?;
        world.get::<Likes>(entity).map(drop)
    })?;
    log.named(&mut world, "draw", Phase::RENDER)?;
    assert_refused!(world.progress(0.0), Error::Missing(..));
    assert_eq!((world.has::<Likes>(entity), log.take()), (true, vec![]));
    world.remove_system(failing)?;
    assert_eq!((world.progress(0.0)?, log.take()), (true, vec!["draw"]));
    assert_refused!(world.run_system(failing, 0.0), Error::Removed);
    Ok(())
}

#[test]
fn a_frame_needs_a_valid_time_and_an_unlocked_world() -> Result<()> {
    let mut world = World::new()?;
    for seconds in [-1.0, f64::NAN, f64::INFINITY] {
        assert_refused!(world.progress(seconds), Error::InvalidTime);
    }
    assert_refused!(world.set_fixed_step(0.0, 8), Error::InvalidTime);
    world.lock();
    assert_refused!(world.progress(0.0), Error::Locked);
    Ok(())
}
