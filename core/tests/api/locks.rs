use crate::support::*;

#[test]
fn only_the_last_unlock_applies_the_queue() -> Result<()> {
    let mut world = World::new()?;
    let [entity] = spawn(&mut world);
    world.lock();
    world.lock();
    world.remove::<Health>(entity)?;
    world.add(entity, Health(7))?;
    world.unlock()?;
    assert_eq!(world.get(entity), Ok(&Health(0)));
    world.unlock()?;
    assert_eq!(world.get(entity), Ok(&Health(7)));
    Ok(())
}

#[test]
fn spawns_under_a_lock_are_immediate_and_keep_their_order() -> Result<()> {
    let mut world = World::new()?;
    let mut entities = spawn::<3>(&mut world).to_vec();
    let query = world.query().has::<Health>().compile()?;
    world.lock();
    entities.extend(world.spawn_many(10_000, &Changes::new().with(Health(5)))?);
    assert_eq!((world.count(query)?, world.get(entities[10_002])?), (10_003, &Health(5)));
    world.unlock()?;
    assert_eq!(listed(&mut world, query), entities);
    assert_eq!(world.get(entities[2]), Ok(&Health(2)));
    Ok(())
}

#[test]
fn a_failed_change_is_reported_after_the_rest_are_applied() -> Result<()> {
    let mut world = World::new()?;
    let [gone, kept] = spawn(&mut world);
    world.lock();
    world.despawn(gone)?;
    world.add(gone, Likes)?;
    world.add(kept, Health(9))?;
    world.add(kept, Likes)?;
    assert_eq!(world.unlock(), Err(Error::Dead(gone)));
    assert!(world.has::<Likes>(kept) && !world.is_locked());
    Ok(())
}

#[test]
fn changes_after_try_despawn_or_a_cascade_are_skipped() -> Result<()> {
    let mut world = World::new()?;
    let [parent, child] = spawn(&mut world);
    world.set_parent(child, Some(parent))?;
    world.lock();
    assert_eq!([world.try_despawn(parent)?, world.try_despawn(parent)?], [true, false]);
    world.add(parent, Likes)?;
    world.add(child, Likes)?;
    assert_eq!((world.unlock(), world.len()), (Ok(()), 0));
    Ok(())
}
