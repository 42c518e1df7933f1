use crate::support::*;

#[test]
fn descendants_are_listed_parents_first_and_despawned_children_first() -> Result<()> {
    let (mut world, log) = (World::new()?, Log::new());
    let [root, left, right, leaf] = spawn(&mut world);
    let archetypes = world.archetype_count();
    for (child, parent) in [(left, root), (right, root), (leaf, left)] {
        world.set_parent(child, Some(parent))?;
    }
    assert_eq!(
        (Vec::from_iter(world.descendants(root)), world.archetype_count()),
        (vec![left, leaf, right], archetypes)
    );
    assert_eq!(world.set_parent(root, Some(leaf)), Err(Error::ParentCycle(root, leaf)));
    world.set_parent(right, None)?;
    log.observer(&mut world, Event::Remove, None)?;
    world.despawn(root)?;
    assert_eq!(log.take(), [3, 1, 0].map(|health| (Event::Remove, health)));
    Ok(())
}

#[test]
fn a_deep_chain_needs_no_deep_stack() -> Result<()> {
    const DEPTH: usize = 100_000;
    let run = || {
        let mut world = World::new()?;
        let chain = world.spawn_many(DEPTH, &Changes::new())?;
        chain.windows(2).try_for_each(|pair| world.set_parent(pair[1], Some(pair[0])))?;
        let copy = world.duplicate(chain[0], true)?;
        world.despawn(chain[0])?;
        assert_eq!((world.len(), world.descendants(copy).count()), (DEPTH, DEPTH - 1));
        Ok(())
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap()
}
