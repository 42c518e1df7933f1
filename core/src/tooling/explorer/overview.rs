//! The routes that are about the whole world: its figures, systems, resources and archetypes.

use std::cmp::Reverse;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::Explorer;
use super::entities::write_identity;
use super::pending::Place;
use super::reply::Reply;
use super::route::Page;
use super::view::{View, is_visible};
use super::writer::{object, objects};
use crate::components::{ComponentType, Layout};
use crate::entity::Entity;

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// The core cannot know how large a managed value is, so it counts one reference.
fn cell_bytes(ty: ComponentType) -> u64 {
    match ty.layout() {
        Layout::Empty => 0,
        Layout::Bytes { size, .. } => size.into(),
        Layout::Managed | Layout::Behavior => size_of::<usize>() as u64,
    }
}

impl View<'_> {
    pub fn stats(&self, explorer: &Explorer) -> Reply {
        Reply::of(object(|writer| {
            writer
                .member("name", explorer.options.name.as_str())
                .member("started", explorer.started)
                .member("frame", self.world.runtime.clock.frame)
                .member("paused", explorer.pause.is_on())
                .member("entities", self.world.len())
                .member("archetypes", self.world.archetype_count())
                .member("allowWrites", explorer.options.allow_writes);
        }))
    }

    pub fn systems(&self, page: Page) -> Reply {
        let schedule = &self.world.runtime.schedule;
        let (systems, total) =
            page.cut(schedule.run_order().into_iter().filter_map(|id| Some((id, schedule.named(id)?))));
        let systems = objects(systems, |writer, (id, (system, phase))| {
            let stats = self.world.runtime.stats_of(system);
            writer
                .member("id", id)
                .member("name", system.name.as_deref())
                .member("phase", phase)
                .optional("tier", (self.tier_of)(id))
                .member("enabled", system.enabled)
                .member("runs", stats.runs)
                .member("entities", stats.entities)
                .member("lastMs", milliseconds(stats.last))
                .member("maxMs", milliseconds(stats.max))
                .member("totalMs", milliseconds(stats.total));
        });
        Reply::of(systems).out_of(total)
    }

    pub fn resources(&self, page: Page) -> Reply {
        let mut named: Vec<_> = self.world.storage.resources().map(|(ty, _)| (self.schemas.name_of(ty), ty)).collect();
        named.sort_unstable();
        let (named, total) = page.cut(named.into_iter());
        let resources = objects(named, |writer, (name, ty)| {
            writer.member("id", ty.0).member("name", name);
            self.write_value_at(writer, Place::Resource(ty));
        });
        Reply::of(resources).out_of(total)
    }

    /// The largest first.
    pub fn archetypes(&self, page: Page) -> Reply {
        let (world, mut cells) = (self.world, FxHashMap::default());
        let sized = world.storage.live().filter(|(_, archetype)| !archetype.is_overflow).map(|(_, archetype)| {
            let cells = archetype.components().map(|id| *cells.entry(id.ty).or_insert_with(|| cell_bytes(id.ty)));
            let row = size_of::<Entity>() as u64 + cells.sum::<u64>();
            (row * u64::from(archetype.capacity()), row, archetype)
        });
        let mut sized: Vec<_> = sized.collect();
        sized.sort_by_key(|&(bytes, ..)| Reverse(bytes));
        let (sized, total) = page.cut(sized.into_iter());
        let archetypes = objects(sized, |writer, (bytes, row, archetype)| {
            let base = archetype.base().filter(|&base| world.is_alive(base));
            writer
                .member("id", archetype.serial)
                .member("entities", archetype.len())
                .member("capacity", archetype.capacity())
                .member("rowBytes", row)
                .member("bytes", bytes)
                .optional("isA", base.map(|base| super::entities::item(world, base)));
            self.write_tags(writer, archetype.components());
            let components = archetype.components().filter(|id| is_visible(id.ty));
            writer.list("components", components, |writer, id| write_identity(writer, world, self.schemas, id));
        });
        Reply::of(archetypes).out_of(total)
    }
}
