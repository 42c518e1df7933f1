use crate::support::*;

#[test]
fn an_instance_copies_what_it_lacks() -> Result<()> {
    let mut world = World::new()?;
    let base = world.spawn((Abstract, Health(40), Speed(7)))?;
    let instance = world.spawn((Health(90),))?;
    world.set_base(instance, base)?;
    world.get_mut::<Speed>(base)?.0 = 8;
    assert_eq!((world.get(instance)?, world.get(instance)?), (&Health(90), &Speed(7)));
    let query = world.query().has::<Speed>().compile()?;
    assert_eq!(listed(&mut world, query), [instance]);
    Ok(())
}

#[test]
fn a_shared_value_is_read_from_the_base_unless_overridden() -> Result<()> {
    let mut world = World::new()?;
    world.share::<Speed>()?;
    let (base, instance) = (world.spawn((Abstract, Speed(7)))?, world.spawn(())?);
    world.set_base(instance, base)?;
    world.get_mut::<Speed>(base)?.0 = 8;
    assert_eq!((world.read(instance)?, world.has::<Speed>(instance)), (&Speed(8), false));
    world.add(instance, Speed(1))?;
    assert_eq!(world.read(instance), Ok(&Speed(1)));
    world.remove::<Speed>(instance)?;
    assert_eq!(world.read(instance), Ok(&Speed(8)));
    Ok(())
}

#[test]
fn a_dying_base_leaves_its_instances_its_shared_values_and_its_base() -> Result<()> {
    let mut world = World::new()?;
    world.share::<Speed>()?;
    let (top, middle, instance) = (world.spawn((Abstract,))?, world.spawn((Abstract, Speed(7)))?, world.spawn(())?);
    world.set_base(middle, top)?;
    world.set_base(instance, middle)?;
    let query = world.query().inheriting(top).compile()?;
    assert_eq!(listed(&mut world, query), [instance]);
    world.despawn(middle)?;
    assert_eq!((world.get(instance)?, world.base(instance)), (&Speed(7), Some(top)));
    assert_eq!(listed(&mut world, query), [instance]);
    Ok(())
}

#[test]
fn abstract_children_are_instantiated() -> Result<()> {
    let mut world = World::new()?;
    let (base, part, instance) = (world.spawn((Abstract,))?, world.spawn((Abstract, Health(5)))?, world.spawn(())?);
    world.set_parent(part, Some(base))?;
    world.set_base(instance, base)?;
    let parts: Vec<_> = world.children(instance).map(|child| (world.base(child), world.get(child))).collect();
    assert_eq!(parts, [(Some(part), Ok(&Health(5)))]);
    Ok(())
}

#[test]
fn a_base_is_acyclic_and_stays_abstract_while_in_use() -> Result<()> {
    let mut world = World::new()?;
    let (base, derived, [plain]) = (world.spawn((Abstract,))?, world.spawn((Abstract,))?, spawn(&mut world));
    world.set_base(derived, base)?;
    assert_eq!(world.set_base(derived, plain), Err(Error::NotAbstract(plain)));
    assert_refused!(world.set_base(base, derived), Error::BaseCycle(..));
    assert_eq!(world.remove::<Abstract>(base), Err(Error::BaseInUse(base)));
    assert_refused!(world.share::<Health>(), Error::InUse(_));
    Ok(())
}

#[test]
fn a_variant_passes_on_its_parts_with_relations_to_the_instances_own() -> Result<()> {
    let mut world = World::new()?;
    let (tank, heavy, turret) = (world.spawn((Abstract,))?, world.spawn((Abstract,))?, world.spawn((Speed(1),))?);
    world.set_base(heavy, tank)?;
    world.set_name(turret, Some("turret"))?;
    world.set_parent(turret, Some(tank))?;
    world.add_keyed(tank, Key::relation(turret), Health(2))?;

    let instance = world.spawn(())?;
    world.set_base(instance, heavy)?;

    let (own, turrets) = (world.lookup(instance, "turret").unwrap(), world.query().has::<Speed>().compile()?);
    assert_eq!(listed(&mut world, turrets), [own]);
    assert_eq!(world.get_keyed(instance, Key::relation(own)), Ok(&Health(2)));
    Ok(())
}
