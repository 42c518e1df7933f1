use crate::support::*;

#[test]
fn the_last_row_takes_the_place_of_one_that_leaves() -> Result<()> {
    let mut world = World::new()?;
    let [a, b, c, d] = spawn(&mut world);
    let query = world.query().has::<Health>().compile()?;
    assert_eq!(listed(&mut world, query), [a, b, c, d]);
    world.despawn(b)?;
    assert_eq!(listed(&mut world, query), [a, d, c]);
    Ok(())
}

#[test]
fn archetypes_are_visited_by_the_first_use_of_their_types() -> Result<()> {
    let mut world = World::new()?;
    let all = world.spawn((Health(0), Speed(0), Likes))?;
    let liking = world.spawn((Likes, Health(0)))?;
    let moving = world.spawn((Health(0), Speed(0)))?;
    let [bare] = spawn(&mut world);
    let query = world.query().has::<Health>().compile()?;
    assert_eq!(listed(&mut world, query), [bare, moving, all, liking]);
    Ok(())
}

#[test]
fn equal_terms_in_any_order_give_one_query() -> Result<()> {
    let mut world = World::new()?;
    let query = world.query().has::<Health>().lacks::<Speed>().compile()?;
    assert_eq!(world.query().lacks::<Speed>().has::<Health>().compile()?, query);
    assert_ne!(world.query().has::<Health>().compile()?, query);
    Ok(())
}

#[test]
fn one_alternative_is_enough() -> Result<()> {
    let mut world = World::new()?;
    let query = world.query().any::<Speed>().any::<Likes>().compile()?;
    let entities = [world.spawn((Speed(0),))?, world.spawn((Likes,))?, world.spawn((Health(0),))?];
    assert_eq!(entities.map(|entity| world.contains(query, entity)), [Ok(true), Ok(true), Ok(false)]);
    Ok(())
}

#[test]
fn disabled_entities_match_only_on_request() -> Result<()> {
    let mut world = World::new()?;
    let (active, idle) = (world.spawn((Likes,))?, world.spawn((Likes, Disabled))?);
    let usual = world.query().has::<Likes>().compile()?;
    let including = world.query().has::<Likes>().include_disabled().compile()?;
    let naming = world.query().has::<Disabled>().compile()?;
    assert_eq!(
        [usual, including, naming].map(|query| listed(&mut world, query)),
        [vec![active], vec![active, idle], vec![idle]]
    );
    Ok(())
}

#[test]
fn a_loop_skips_archetypes_that_lack_a_fetched_type() -> Result<()> {
    let mut world = World::new()?;
    let (still, moving) = (world.spawn((Health(1),))?, world.spawn((Health(1), Speed(2)))?);
    let query = world.query().has::<Health>().compile()?;
    world.for_each::<(&mut Health, &Speed)>(query, |_, (health, speed)| health.0 += speed.0)?;
    assert_eq!((world.get(still)?, world.get(moving)?), (&Health(1), &Health(3)));
    Ok(())
}

#[test]
fn a_chunk_is_a_whole_archetype_that_has_rows() -> Result<()> {
    let mut world = World::new()?;
    let many = world.spawn_many(5000, &Changes::new().with(Health(1)))?;
    let gone = world.spawn((Health(0), Likes))?;
    world.despawn(gone)?;
    let (query, mut chunks) = (world.query().has::<Health>().compile()?, Vec::new());
    world.for_each_chunk::<&Health>(query, |entities, column| chunks.push((entities.to_vec(), column.to_vec())))?;
    assert_eq!(chunks, [(many, vec![Health(1); 5000])]);
    Ok(())
}

#[test]
fn a_parallel_loop_visits_each_row_once() -> Result<()> {
    for threads in [1, 2, 8] {
        let mut world = world_with(|options| options.threads = Some(threads))?;
        world.spawn_many(50_001, &Changes::new().with(0u64))?;
        world.spawn_many(3, &Changes::new().with(0u64).with(Likes))?;
        let (query, mut right) = (world.query().has::<u64>().compile()?, 0);
        world.par_for_each::<&mut u64>(query, |entity, sum| *sum += entity.to_raw())?;
        world.for_each::<&u64>(query, |entity, &sum| right += usize::from(sum == entity.to_raw()))?;
        assert_eq!(right, 50_004);
    }
    Ok(())
}

#[test]
fn a_loop_may_not_borrow_a_written_column_twice() -> Result<()> {
    let mut world = World::new()?;
    spawn::<1>(&mut world);
    let query = world.query().has::<Health>().compile()?;
    assert_refused!(world.for_each::<(&mut Health, &Health)>(query, |_, _| unreachable!()), Error::Overlap(_));
    assert_refused!(world.for_each_chunk::<(&Health, &mut Health)>(query, |_, _| unreachable!()), Error::Overlap(_));
    assert_refused!(
        world.par_for_each::<(&mut Health, (&mut Health,))>(query, |_, _| unreachable!()),
        Error::Overlap(_)
    );
    world.for_each::<(&Health, &Health)>(query, |_, (first, second)| assert_eq!(first, second))?;
    Ok(())
}

#[test]
fn a_strict_batch_is_judged_by_the_terms() -> Result<()> {
    let mut world = World::new()?;
    let query = world.query().has::<Health>().lacks::<Speed>().compile()?;
    assert_refused!(world.change_all(query, &Changes::new().with(Likes)), Error::NotExcluded(_));
    assert_refused!(world.change_all(query, &Changes::new().without::<Likes>()), Error::NotRequired(_));
    let [entity] = spawn(&mut world);
    world.change_all(query, &Changes::new().with(Speed(4)).without::<Health>())?;
    assert_eq!((world.get(entity)?, world.has::<Health>(entity)), (&Speed(4), false));
    Ok(())
}

#[test]
fn truncation_leaves_the_limit_although_parents_take_their_children() -> Result<()> {
    for limit in 0..=4 {
        let mut world = World::new()?;
        let [a, b, c, parent] = spawn(&mut world);
        [a, b, c].into_iter().try_for_each(|child| world.set_parent(child, Some(parent)))?;
        let query = world.query().has::<Health>().compile()?;
        world.truncate(query, limit, Truncation::default())?;
        assert_eq!(world.count(query)?, limit);
    }
    Ok(())
}

#[test]
fn truncation_keeps_the_first_rows_of_each_archetype() -> Result<()> {
    for (truncation, kept) in [(Truncation::PerArchetype, [3, 4]), (Truncation::Proportional, [2, 2])] {
        let mut world = World::new()?;
        let few = world.spawn_many(3, &Changes::new().with(Likes))?;
        let many = world.spawn_many(5, &Changes::new().with(Likes).with(Speed(0)))?;
        let query = world.query().has::<Likes>().compile()?;
        world.truncate(query, 4, truncation)?;
        assert_eq!(listed(&mut world, query), [&few[..kept[0]], &many[..kept[1]]].concat());
    }
    Ok(())
}
