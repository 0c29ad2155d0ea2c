//! A cache that threads share.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};

use crate::Interner;

/// Answers to a pure function. Two threads may both compute one, and get equal values.
pub struct Memo<K, V>(Interner<Answer<K, V>>);

impl<K: Eq + Hash, V> Memo<K, V> {
    /// An empty cache.
    pub const fn new() -> Self {
        Self(Interner::new())
    }

    /// No lock is held during `compute`, so it may ask this cache again.
    #[inline]
    pub fn get_ref(&self, key: K, compute: impl FnOnce() -> V) -> &V {
        match self.0.find(&key) {
            Some((_, answer)) => &answer.value,
            None => self.remember(key, compute),
        }
    }

    /// The same as a value.
    #[inline]
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V
    where
        V: Clone,
    {
        self.get_ref(key, compute).clone()
    }

    #[inline(never)]
    fn remember(&self, key: K, compute: impl FnOnce() -> V) -> &V {
        &self.0.get(self.0.intern(Answer { key, value: compute() })).value
    }
}

impl<K: Eq + Hash, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

/// It is found by its key alone.
struct Answer<K, V> {
    key: K,
    value: V,
}

impl<K, V> Borrow<K> for Answer<K, V> {
    fn borrow(&self) -> &K {
        &self.key
    }
}

impl<K: Eq, V> PartialEq for Answer<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<K: Eq, V> Eq for Answer<K, V> {}

impl<K: Hash, V> Hash for Answer<K, V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}
