//! The texts of string tags, and the key of each.

use std::collections::HashMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::components::Key;

/// Texts are in UTF-16, as names are. Each is kept for as long as its world.
#[derive(Default)]
pub(crate) struct Tags {
    keys: HashMap<Arc<[u16]>, Key>,
    texts: FxHashMap<Key, Arc<[u16]>>,
}

impl Tags {
    pub fn find(&self, text: &[u16]) -> Option<Key> {
        self.keys.get(text).copied()
    }

    pub fn text(&self, key: Key) -> Option<&[u16]> {
        self.texts.get(&key).map(|text| &**text)
    }

    /// The text's key, which is new if the text is.
    pub fn intern(&mut self, text: &[u16]) -> Key {
        self.find(text).unwrap_or_else(|| self.insert(text, Key::link(self.keys.len() as u32 + 1)))
    }

    /// Records a key that the world's owner has chosen. Such a world interns none itself.
    pub fn insert(&mut self, text: &[u16], key: Key) -> Key {
        let text = Arc::<[u16]>::from(text);
        self.texts.insert(key, Arc::clone(&text));
        self.keys.insert(text, key);
        key
    }
}
