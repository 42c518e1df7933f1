//! Scenes and single values as JSON, for a world that C owns.

use std::sync::Arc;

use super::{Context, Handle, Id, Result};
use crate::components::Key;
use crate::entity::Entity;
use crate::tooling::TypeId;
use crate::tooling::json::{self, LoadOptions, Scene};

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
            if options.replace && !validate_only {
                Scene::clear(context.world)?;
            }
            decoded = Some(scene);
            Ok(())
        });
        // An observer of the old entities that fails stops nothing.
        let Some(mut scene) = decoded else { return cleared };
        if validate_only {
            return loaded(&scene);
        }
        cleared.and(self.change(|context| context.spawn_scene(&mut scene).and_then(|()| loaded(&scene))))
    }
}

impl Context<'_> {
    fn spawn_scene(&mut self, scene: &mut Scene) -> Result<()> {
        let catalog = &mut self.kept.catalog;
        let tags: Vec<Key> = scene.tags().iter().map(|text| catalog.intern_tag(text)).collect();
        scene.spawn(self.world, &tags)?;
        scene.hosted().try_for_each(|resource| catalog.store_resource(resource.ty, resource.wire))
    }

    /// A scene of `roots` with their descendants and bases or, given none, of the world and its resources.
    pub fn write_scene(&mut self, roots: Option<&[Entity]>) -> Result<Vec<u8>> {
        self.check_own("write JSON")?;
        let (schemas, mut text) = (Arc::clone(&self.kept.catalog.schemas), Vec::new());
        json::save(self.world, &schemas, &mut self.kept.catalog, roots, &mut text)?;
        Ok(text)
    }

    fn schema_of(&self, id: Id, size: usize) -> Result<TypeId> {
        self.check_own("convert JSON")?;
        let (ty, known) = self.kept.catalog.plain(id)?;
        known.check_size(size)?;
        Ok(self.kept.catalog.schemas.of(ty)?)
    }

    /// The JSON of one value.
    pub fn write_value(&self, id: Id, value: &[u8]) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        json::write_value(&self.kept.catalog.schemas, self.schema_of(id, value.len())?, value, &mut text)?;
        Ok(text)
    }

    /// The `size` bytes of the value that a JSON text stands for.
    pub fn read_value(&self, id: Id, size: usize, text: &[u8]) -> Result<Vec<u8>> {
        Ok(json::read_value(&self.kept.catalog.schemas, self.schema_of(id, size)?, text, Some(self.world))?)
    }
}
