//! A cache that threads share.

use std::hash::Hash;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

/// Answers to a pure function. Two threads may both compute one, and get equal values.
pub(crate) struct Memo<K, V>(DashMap<K, V, FxBuildHasher>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// No lock is held during `compute`, so it may ask this cache again.
    pub(crate) fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.get(&key) {
            return known.clone();
        }
        let value = compute();
        self.0.entry(key).or_insert(value).clone()
    }
}

impl<K: Eq + Hash, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(DashMap::default())
    }
}
