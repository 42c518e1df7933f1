use crate::support::*;

#[test]
fn two_spawns_can_relate_to_each_other() -> Result<()> {
    let (mut world, mut buffer) = (World::new()?, CommandBuffer::new());
    let (first, second) = (buffer.spawn(Some("first"), ())?, buffer.spawn(None, ())?);
    buffer.add_relation(first, Speed(1), second)?;
    buffer.add_relation(second, Speed(2), first)?;
    let spawned = world.play(&mut buffer)?;
    assert_eq!(world.named("first"), Some(spawned[0]));
    assert_eq!(world.get_keyed(spawned[0], Key::relation(spawned[1])), Ok(&Speed(1)));
    assert_eq!(world.get_keyed(spawned[1], Key::relation(spawned[0])), Ok(&Speed(2)));
    Ok(())
}

#[test]
fn a_failure_keeps_earlier_commands_and_drops_later_ones() -> Result<()> {
    for locked in [false, true] {
        let (mut world, mut buffer) = (World::new()?, CommandBuffer::new());
        for name in ["a", "b", "a", "c", "d"] {
            buffer.spawn(Some(name), (Likes,))?;
        }
        if locked {
            world.lock();
        }
        let outcome = world.play(&mut buffer).and_then(|_| world.unlock());
        assert_refused!(outcome, Error::Command { index: 2, .. });
        assert_eq!((world.len(), world.named("c"), world.play(&mut buffer)?), (2, None, vec![]));
    }
    Ok(())
}

#[test]
fn spawns_are_bare_until_the_unlock() -> Result<()> {
    let (mut world, mut buffer) = (World::new()?, CommandBuffer::new());
    buffer.spawn(Some("late"), (Health(3),))?;
    world.lock();
    let entity = world.play(&mut buffer)?[0];
    assert_eq!((world.is_alive(entity), world.has::<Health>(entity), world.name(entity)), (true, false, None));
    world.unlock()?;
    assert_eq!((world.get(entity)?, world.named("late")), (&Health(3), Some(entity)));
    Ok(())
}

#[test]
fn a_placeholder_beyond_the_buffers_spawns_is_refused() -> Result<()> {
    let (mut world, mut buffer) = (World::new()?, CommandBuffer::new());
    let placeholder = buffer.spawn(None, ())?;
    assert_refused!(CommandBuffer::new().despawn(placeholder), Error::ForeignHandle);
    world.play(&mut buffer)?;
    assert_refused!(buffer.add(placeholder, Likes), Error::ForeignHandle);
    Ok(())
}

#[test]
fn a_stale_placeholder_never_names_a_later_spawn() -> Result<()> {
    let (mut world, mut buffer) = (World::new()?, CommandBuffer::new());
    let stale = buffer.spawn(None, ())?;
    world.play(&mut buffer)?;
    buffer.spawn(None, ())?;
    assert_refused!(buffer.despawn(stale), Error::ForeignHandle);
    Ok(())
}
