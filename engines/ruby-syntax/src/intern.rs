//! Values stored once and named by a small integer.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 64;
const RECENT: usize = 1 << 14;

/// A set that only grows, shared between threads. Ids count from 0 in order of arrival.
pub struct Interner<T> {
    values: boxcar::Vec<T>,
    shards: [Shard; SHARDS],
    /// Recent ids by hash, so that a common value is found without a lock.
    recent: [AtomicU32; RECENT],
}

impl<T> Interner<T> {
    /// An empty interner.
    pub const fn new() -> Self {
        Self {
            values: boxcar::Vec::new(),
            shards: [const { Shard::new() }; SHARDS],
            recent: [const { AtomicU32::new(0) }; RECENT],
        }
    }

    /// The value behind an id. It takes no lock.
    ///
    /// # Panics
    ///
    /// If this interner did not give out the id.
    #[inline]
    pub fn get(&self, id: u32) -> &T {
        &self.values[id as usize]
    }
}

impl<T: Hash + Eq> Interner<T> {
    /// The id of the value, which is stored if it is new.
    pub fn intern(&self, value: T) -> u32 {
        self.find_or_store::<T, T>(value, |value| value)
    }

    /// Like [`intern`](Self::intern), but copies the value only if it is new.
    pub fn intern_ref<'a, Q>(&self, value: &'a Q) -> u32
    where
        Q: Hash + Eq + ?Sized,
        T: Borrow<Q> + From<&'a Q>,
    {
        self.find_or_store::<Q, &Q>(value, T::from)
    }

    fn find_or_store<Q, K>(&self, key: K, into_value: impl FnOnce(K) -> T) -> u32
    where
        Q: Hash + Eq + ?Sized,
        K: Borrow<Q>,
        T: Borrow<Q>,
    {
        let hash = FxBuildHasher.hash_one(key.borrow());
        let recent = &self.recent[hash as usize % RECENT];
        let id = recent.load(Ordering::Relaxed);
        if self.values.get(id as usize).is_some_and(|value| value.borrow() == key.borrow()) {
            return id;
        }
        // The table itself uses the lowest and the highest bits.
        let shard = &self.shards[(hash >> 32) as usize % SHARDS];
        let mut ids = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&id) = ids.find(hash, |&id| self.get(id).borrow() == key.borrow()) {
            recent.store(id, Ordering::Relaxed);
            return id;
        }
        let id = u32::try_from(self.values.push(into_value(key))).expect("ids fit in 32 bits");
        ids.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(self.get(id)));
        id
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Aligned so that no two locks share a cache line.
#[repr(align(64))]
struct Shard(Mutex<HashTable<u32>>);

impl Shard {
    const fn new() -> Self {
        Self(Mutex::new(HashTable::new()))
    }
}
