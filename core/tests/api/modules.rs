use crate::support::*;

struct Outer;
struct Inner;

#[test]
fn a_second_import_runs_nothing() -> Result<()> {
    let mut world = World::new()?;
    let module = world.import::<Outer>(|_| Ok(()))?;
    assert_eq!(world.import::<Outer>(|_| unreachable!())?, module);
    Ok(())
}

#[test]
fn a_module_gates_only_its_own_systems_and_keeps_their_flags() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    let module = world.import::<Outer>(|world| {
        world.import::<Inner>(|world| log.named(world, "inner", Phase::UPDATE).map(drop))?;
        log.named(world, "outer", Phase::UPDATE)?;
        let stopped = log.named(world, "stopped", Phase::UPDATE)?;
        world.set_system_enabled(stopped, false)
    })?;
    for (enabled, expected) in [(false, &["inner"][..]), (true, &["inner", "outer"])] {
        world.set_module_enabled(module, enabled)?;
        world.progress(0.0)?;
        assert_eq!(log.take(), expected);
    }
    Ok(())
}

#[test]
fn a_failed_import_leaves_nothing_and_can_be_retried() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    let outcome = world.import::<Outer>(|world| {
        world.add_system("idle", Phase::UPDATE, |_, _| Ok(()))?;
        log.observer(world, Event::Add, None)?;
        world.import::<Outer>(|_| Ok(())).map(drop)
    });
    spawn::<1>(&mut world);
    assert_eq!((outcome, world.systems(), log.take()), (Err(Error::ImportCycle), vec![], vec![]));
    world.import::<Outer>(|world| world.add_system("idle", Phase::UPDATE, |_, _| Ok(())).map(drop))?;
    assert_eq!(world.systems().len(), 1);
    Ok(())
}
