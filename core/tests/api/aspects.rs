use crate::support::*;

#[test]
fn a_change_in_one_aspect_moves_no_row_in_another() -> Result<()> {
    let mut world = World::new()?;
    let aspect = world.add_aspect();
    world.own::<Speed>(aspect)?;
    let entities = spawn::<3>(&mut world);
    world.add(entities[0], Speed(1))?;
    let query = world.query().has::<Health>().compile()?;
    assert_eq!(listed(&mut world, query), entities);
    Ok(())
}

#[test]
fn an_entity_is_a_member_while_it_has_an_owned_type() -> Result<()> {
    let mut world = World::new()?;
    let aspect = world.add_aspect();
    world.own::<Speed>(aspect)?;
    let members = world.query().in_aspect(aspect).compile()?;
    let (entity, _) = (world.spawn((Speed(1),))?, world.spawn(())?);
    assert_eq!(listed(&mut world, members), [entity]);
    world.add(entity, Disabled)?;
    assert_eq!(world.count(members)?, 0);
    world.change(entity, &Changes::new().without::<Disabled>().without::<Speed>())?;
    assert_eq!((world.count(members)?, world.len()), (0, 2));
    Ok(())
}

#[test]
fn a_type_has_one_owner_and_a_query_one_aspect() -> Result<()> {
    let mut world = World::new()?;
    let (first, second) = (world.add_aspect(), world.add_aspect());
    world.own::<Speed>(first)?;
    world.own::<Speed>(first)?;
    spawn::<1>(&mut world);
    assert_refused!(world.own::<Speed>(second), Error::OwnedElsewhere(_));
    assert_refused!(world.own::<Health>(second), Error::Frozen(_));
    assert_refused!(world.query().has::<Health>().has::<Speed>().compile(), Error::WrongAspect(_));
    Ok(())
}

#[test]
fn strict_aspects_refuse_an_unowned_type() -> Result<()> {
    let mut world = world_with(|options| options.strict_aspects = true)?;
    assert_refused!(world.spawn((Likes,)), Error::Unowned(_));
    assert_refused!(world.query().has::<Likes>().compile(), Error::Unowned(_));
    world.own::<Likes>(world.main_aspect())?;
    world.spawn((Likes,))?;
    assert_eq!(world.len(), 1);
    Ok(())
}
