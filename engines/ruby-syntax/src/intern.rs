//! Values stored once and named by a small integer.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 64;
const RECENT: usize = 1 << 14;

/// A set that only grows, shared between threads. Ids count from 0 in order of arrival.
pub struct Interner<T> {
    values: boxcar::Vec<T>,
    shards: [Shard; SHARDS],
    /// Recent entries by hash, so that a common value is found without a lock.
    recent: [AtomicU64; RECENT],
}

impl<T> Interner<T> {
    /// An empty interner.
    pub const fn new() -> Self {
        Self {
            values: boxcar::Vec::new(),
            shards: [const { Shard::new() }; SHARDS],
            recent: [const { AtomicU64::new(0) }; RECENT],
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
        let hash = FxBuildHasher.hash_one(key.borrow()) as u32;
        let is_match = |entry: &Entry| {
            entry.hash == hash
                && self
                    .values
                    .get(entry.id as usize)
                    .is_some_and(|value| value.borrow() == key.borrow())
        };
        let recent = &self.recent[hash as usize % RECENT];
        let entry = Entry::from_bits(recent.load(Ordering::Relaxed));
        if is_match(&entry) {
            return entry.id;
        }
        let shard = &self.shards[(hash >> 26) as usize % SHARDS];
        let mut entries = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.find(spread(hash), is_match).copied().unwrap_or_else(|| {
            let id = u32::try_from(self.values.push(into_value(key))).expect("ids fit in 32 bits");
            *entries
                .insert_unique(spread(hash), Entry { hash, id }, |entry| spread(entry.hash))
                .get()
        });
        recent.store(entry.bits(), Ordering::Relaxed);
        entry.id
    }
}

/// An id with its value's hash, so that neither a mismatch nor a resize has to fetch the value.
#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    id: u32,
}

impl Entry {
    fn bits(self) -> u64 {
        u64::from(self.hash) << 32 | u64::from(self.id)
    }

    fn from_bits(bits: u64) -> Self {
        Self { hash: (bits >> 32) as u32, id: bits as u32 }
    }
}

/// The table uses both the lowest and the highest bits of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Aligned so that no two locks share a cache line.
#[repr(align(64))]
struct Shard(Mutex<HashTable<Entry>>);

impl Shard {
    const fn new() -> Self {
        Self(Mutex::new(HashTable::new()))
    }
}
