//! The texts of string tags, and the key of each.

use std::collections::HashMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::components::Key;

/// Texts are in UTF-16, as names are. One that is interned is kept for as long as its world.
#[derive(Default)]
pub(crate) struct Tags {
    keys: HashMap<Arc<[u16]>, Key>,
    texts: FxHashMap<Key, Arc<[u16]>>,
}

impl Tags {
    pub fn find(&self, text: &[u16]) -> Option<Key> {
        self.keys.get(text).copied()
    }

    /// The text of a key that a tag has.
    pub fn text(&self, key: Key) -> &Arc<[u16]> {
        &self.texts[&key]
    }

    /// The text's key, which is new if the text is.
    pub fn intern(&mut self, text: &[u16]) -> Key {
        self.find(text).unwrap_or_else(|| {
            let (key, text) = (Key::link(self.keys.len() as u32 + 1), Arc::<[u16]>::from(text));
            self.texts.insert(key, Arc::clone(&text));
            self.keys.insert(text, key);
            key
        })
    }

    /// Records or forgets the text of a key that a host has chosen among those of its links. It interns none.
    pub fn set(&mut self, key: Key, text: Option<&[u16]>) {
        match text {
            Some(text) => self.texts.insert(key, text.into()),
            None => self.texts.remove(&key),
        };
    }
}
