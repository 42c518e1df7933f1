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

#[test]
fn a_subtree_moves_to_another_world_with_the_relations_inside_it() -> Result<()> {
    let (mut world, mut other) = (World::new()?, World::new()?);
    let (root, child, outsider) = (world.spawn((Speed(1),))?, world.spawn(())?, world.spawn(())?);
    world.set_parent(child, Some(root))?;
    world.add_keyed(child, Key::relation(root), Health(2))?;
    world.add_keyed(child, Key::relation(outsider), Health(3))?;
    let query = world.query().has::<Speed>().compile()?;

    assert_eq!((world.copy_to(query, &mut other)?.len(), world.len()), (2, 3));
    let moved = world.move_to(query, &mut other)?;

    assert_eq!((world.len(), other.len(), other.parent(moved[&child])), (1, 4, Some(moved[&root])));
    assert_eq!(other.get_keyed(moved[&child], Key::relation(moved[&root])), Ok(&Health(2)));
    assert_eq!(other.components(moved[&child]).count(), 1);
    Ok(())
}
