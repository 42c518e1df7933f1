use crate::support::*;

#[test]
fn the_archetypes_of_a_dead_target_are_freed() -> Result<()> {
    let mut world = World::new()?;
    let [holder] = spawn(&mut world);
    let mut counts = Vec::new();
    for _ in 0..100 {
        let target = world.spawn(())?;
        world.add_keyed(holder, Key::relation(target), Likes)?;
        world.despawn(target)?;
        counts.push(world.archetype_count());
    }
    assert_eq!(counts, [counts[0]; 100]);
    Ok(())
}

#[test]
fn collect_frees_empty_archetypes() -> Result<()> {
    let mut world = World::new()?;
    let [entity] = spawn(&mut world);
    world.collect()?;
    let before = world.archetype_count();
    world.add(entity, Likes)?;
    world.remove::<Likes>(entity)?;
    assert_eq!(world.archetype_count(), before + 1);
    world.collect()?;
    assert_eq!(world.archetype_count(), before);
    Ok(())
}

#[test]
fn a_relation_to_a_dead_target_never_matches_its_successor() -> Result<()> {
    let mut world = world_with(|options| options.initial_capacity = 0)?;
    let [holder, target] = spawn(&mut world);
    world.despawn(target)?;
    world.add_keyed(holder, Key::relation(target), Likes)?;
    let successor = world.spawn(())?;
    assert!(!world.has_keyed::<Likes>(holder, Key::relation(successor)));
    Ok(())
}

#[test]
fn despawn_cleanup_follows_a_cycle_of_sources() -> Result<()> {
    let mut world = World::new()?;
    world.configure_relation::<Likes>(Cleanup::Despawn, false)?;
    let [a, b, c, onlooker] = spawn(&mut world);
    for (source, target) in [(a, b), (b, c), (c, a)] {
        world.add_keyed(source, Key::relation(target), Likes)?;
    }
    world.add_keyed(onlooker, Key::relation(b), Speed(0))?;
    world.despawn(a)?;
    assert_eq!((world.len(), world.components(onlooker).count()), (1, 1));
    Ok(())
}

#[test]
fn an_exclusive_relation_replaces_the_last() -> Result<()> {
    let mut world = World::new()?;
    world.configure_relation::<Likes>(Cleanup::Remove, true)?;
    let [holder, old, new] = spawn(&mut world);
    world.add_keyed(holder, Key::relation(old), Likes)?;
    world.add_keyed(holder, Key::relation(new), Likes)?;
    assert_eq!(Vec::from_iter(world.components(holder).filter_map(|id| id.key().target())), [new]);
    assert_refused!(world.configure_relation::<Likes>(Cleanup::Despawn, false), Error::InUse(_));
    Ok(())
}

#[test]
fn despawn_all_catches_entities_that_move_into_the_query() -> Result<()> {
    let mut world = World::new()?;
    let [target, holder] = spawn(&mut world);
    world.add_keyed(holder, Key::relation(target), Likes)?;
    let query = world.query().term::<Likes>(Clause::Not, Key::ANY).compile()?;
    world.despawn_all(query)?;
    assert!(world.is_empty());
    Ok(())
}

#[test]
fn sources_are_those_with_the_relation_to_the_target() -> Result<()> {
    let mut world = World::new()?;
    let [target, first, second, other] = spawn(&mut world);
    world.add_keyed(second, Key::relation(target), Likes)?;
    world.add_keyed(first, Key::relation(target), Likes)?;
    world.add_keyed(other, Key::relation(target), 1u8)?;
    assert_eq!(world.sources::<Likes>(target)?, [first, second]);
    Ok(())
}
