//! Scenes and single values as JSON, for a world that C owns.

use super::{Context, Handle, Id, Result};
use crate::entity::Entity;
use crate::tooling::json::{self, LoadOptions, Scene};
use crate::tooling::wire::Graph;
use crate::tooling::{TypeId, snapshot};

impl Handle {
    /// Loads a scene, or only checks it, and shows it to `loaded` before the observers hear of its entities.
    pub fn load_scene(
        self,
        text: &[u8],
        options: &LoadOptions,
        validate_only: bool,
        loaded: impl FnOnce(&Scene) -> Result<()>,
    ) -> Result<()> {
        let mut decoded = None;
        let cleared = self.change(|context| {
            context.check_own("load JSON")?;
            let scene = Scene::decode(context.world, &context.kept.catalog.schemas, text, options)?;
            match (validate_only, options.replace) {
                (true, _) => {}
                (false, true) => Scene::clear(context.world)?,
                (false, false) => scene.prune(context.world)?,
            }
            decoded = Some(scene);
            Ok(())
        });
        // An observer of the old entities that fails stops nothing.
        let Some(mut scene) = decoded else { return cleared };
        if validate_only {
            return loaded(&scene);
        }
        let cleared = cleared.and(if options.replace { self.discard_spawned() } else { Ok(()) });
        cleared.and(self.change(|context| context.spawn_scene(&mut scene).and_then(|()| loaded(&scene))))
    }

    /// Despawns what observers have spawned while the world was cleared. Nothing that they do then is kept.
    fn discard_spawned(self) -> Result<()> {
        let has_begun = self.read(|context| {
            let has_entities = context.world.storage.records.living().next().is_some();
            if has_entities {
                snapshot::begin_replacement(context.world)?;
                context.kept.waiting += 1;
            }
            Ok(has_entities)
        })?;
        self.end_replacement(has_begun, |context| Ok(Scene::discard_all(context.world)?))
    }
}

impl Context<'_> {
    fn spawn_scene(&mut self, scene: &mut Scene) -> Result<()> {
        let tags = scene.intern_tags(self.world);
        self.kept.catalog.tags.extend(&tags);
        Ok(scene.spawn(self.world, &self.kept.catalog.schemas, &tags)?)
    }

    /// A scene of `roots` with their descendants and bases or, given none, of the world and its resources.
    pub fn write_scene(&self, roots: Option<&[Entity]>) -> Result<Vec<u8>> {
        self.check_own("write JSON")?;
        Ok(json::save(self.world, &self.kept.catalog.schemas, roots)?)
    }

    fn schema_of(&self, id: Id, size: usize) -> Result<TypeId> {
        self.check_own("convert JSON")?;
        let (ty, known) = self.kept.catalog.plain(id)?;
        known.check_size(size)?;
        Ok(self.kept.catalog.schemas.of(ty)?)
    }

    /// The JSON of one value.
    pub fn write_value(&self, id: Id, value: &[u8]) -> Result<Vec<u8>> {
        Ok(json::write_value(&self.kept.catalog.schemas, self.schema_of(id, value.len())?, Graph::flat(value))?)
    }

    /// Bytes that start with the `size` of the value that a JSON text stands for.
    pub fn read_value(&self, id: Id, size: usize, text: &[u8]) -> Result<Vec<u8>> {
        Ok(json::read_value(
            &self.kept.catalog.schemas,
            self.schema_of(id, size)?,
            text,
            Some(self.world),
            &LoadOptions::default(),
        )?)
    }
}
