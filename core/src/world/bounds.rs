//! Checks that what a host calls without leaving its collector's mode declines all that is not bounded.

use super::World;
use crate::commands::{Encoder, Op};
use crate::components::{ComponentId, ComponentType, Item};
use crate::entity::Entity;
use crate::storage::bytes_of;
use crate::{Component, Event, Key};

fn addition<T: Component>(entity: Entity, value: T) -> Encoder {
    let (id, mut encoder) = (ComponentId::plain(ComponentType::of::<T>().unwrap()), Encoder::default());
    encoder.begin(Op::Change, 0, entity.to_raw()).item(Item { id, value: Some(bytes_of(&value)) });
    encoder
}

#[test]
fn a_quick_queuing_neither_grows_the_queue_nor_copies_much() {
    let mut world = World::new().unwrap();
    let entity = world.spawn(()).unwrap();
    let (small, large) = (addition(entity, 1u8), addition(entity, [0u8; 257]));
    world.lock();
    assert!(!world.queues_quickly(&small.reader()));

    world.add(entity, [1u8; 4096]).unwrap();
    world.unlock().unwrap();
    world.lock();

    assert!(world.queues_quickly(&small.reader()));
    assert!(!world.queues_quickly(&large.reader()));
}

#[test]
fn a_quick_attachment_climbs_only_a_few_levels() {
    let mut world = World::new().unwrap();
    let chain = Vec::from_iter((0..102).map(|_| world.spawn(()).unwrap()));
    chain[..100].windows(2).for_each(|pair| world.set_parent(pair[1], Some(pair[0])).unwrap());
    world.set_parent(chain[101], Some(chain[100])).unwrap();
    let tree = &world.storage.tree;

    assert!(tree.is_plainly_outside(chain[100], chain[10]));
    assert!(!tree.is_plainly_outside(chain[100], chain[99]));
    assert!(!tree.is_plainly_outside(chain[5], chain[10]));
}

#[test]
fn a_quick_advance_passes_over_only_a_few_events() {
    let mut world = World::new().unwrap();
    let rare = world.query().has::<u16>().compile().unwrap();
    world.observe::<u8>(Event::Add, Key::PLAIN, Some(rare), |_, _, _, _| Ok(())).unwrap();
    let item = Item { id: ComponentId::plain(ComponentType::of::<u8>().unwrap()), value: Some(bytes_of(&1u8)) };
    world.spawn_rows(1000, &[item]).unwrap();

    assert!(world.advance_quick().is_none() && world.has_work());
    assert!(world.advance().unwrap().is_none() && !world.has_work());
}
