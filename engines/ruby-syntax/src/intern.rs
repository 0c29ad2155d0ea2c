//! Values stored once and named by a small integer.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxBuildHasher;

/// The slots of the first table. Each later one has twice as many as the one before.
const FIRST_SLOTS: usize = 64;
const TABLES: usize = 26;

/// A set that only grows, shared between threads. Ids count from 0 in order of arrival.
///
/// Only storing takes a lock. Finding writes nothing, so cores do not fight over common values.
pub struct Interner<T> {
    values: Apart<boxcar::Vec<T>>,
    /// An outgrown table stays, since another thread may still be searching it.
    tables: [OnceLock<Buckets>; TABLES],
    newest: AtomicUsize,
    storing: Apart<Mutex<()>>,
}

/// On cache lines of its own, so that writing to it does not slow the readers of its neighbours.
#[repr(align(64))]
struct Apart<T>(T);

impl<T> Interner<T> {
    /// An empty interner.
    pub const fn new() -> Self {
        Self {
            values: Apart(boxcar::Vec::new()),
            tables: [const { OnceLock::new() }; TABLES],
            newest: AtomicUsize::new(0),
            storing: Apart(Mutex::new(())),
        }
    }

    /// The value behind an id.
    ///
    /// # Panics
    ///
    /// If this interner did not give out the id.
    #[inline]
    pub fn get(&self, id: u32) -> &T {
        &self.values.0[id as usize]
    }

    /// The stored value that equals `key`, with its id.
    #[inline]
    pub fn find<Q>(&self, key: &Q) -> Option<(u32, &T)>
    where
        Q: Hash + Eq + ?Sized,
        T: Borrow<Q>,
    {
        let table = self.tables[self.newest.load(Ordering::Acquire)].get()?;
        let hash = hash_of(key);
        let mut position = hash as usize;
        loop {
            let entry = Bucket::read(table.slot(position))?;
            if entry.hash == hash && self.get(entry.id).borrow() == key {
                return Some((entry.id, self.get(entry.id)));
            }
            position = position.wrapping_add(1);
        }
    }

    /// The id of the value, which is stored if it is new. Where it seldom is, try
    /// [`find`](Self::find) first.
    #[cold]
    pub fn intern(&self, value: T) -> u32
    where
        T: Hash + Eq,
    {
        let _storing = self.storing.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((id, _)) = self.find(&value) {
            return id;
        }
        let hash = hash_of(&value);
        let id = u32::try_from(self.values.0.push(value)).expect("ids fit in 32 bits");
        self.table_with_room_for(id).insert(Bucket { hash, id });
        id
    }

    fn table_with_room_for(&self, id: u32) -> &Buckets {
        let newest = self.newest.load(Ordering::Acquire);
        let table = self.tables[newest].get_or_init(|| Buckets::new(FIRST_SLOTS));
        if (id as usize) < table.0.len() / 4 * 3 {
            return table;
        }
        let larger = self.tables[newest + 1].get_or_init(|| Buckets::new(2 * table.0.len()));
        table.0.iter().filter_map(Bucket::read).for_each(|entry| larger.insert(entry));
        self.newest.store(newest + 1, Ordering::Release);
        larger
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self::new()
    }
}

#[inline]
fn hash_of<Q: Hash + ?Sized>(key: &Q) -> u32 {
    // Linear probing needs better mixed bits than this hasher gives for small integers.
    let hash = FxBuildHasher.hash_one(key);
    (hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

/// A hash table with linear probing, whose length is a power of two. It is never full.
struct Buckets(Box<[AtomicU64]>);

impl Buckets {
    fn new(slots: usize) -> Self {
        Self((0..slots).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    fn slot(&self, position: usize) -> &AtomicU64 {
        &self.0[position & (self.0.len() - 1)]
    }

    /// Only one thread at a time may do this.
    fn insert(&self, entry: Bucket) {
        let mut position = entry.hash as usize;
        while Bucket::read(self.slot(position)).is_some() {
            position = position.wrapping_add(1);
        }
        entry.write(self.slot(position));
    }
}

/// An id with its value's hash, so that neither a mismatch nor a resize has to fetch the value.
#[derive(Clone, Copy)]
struct Bucket {
    hash: u32,
    id: u32,
}

impl Bucket {
    #[inline]
    fn read(slot: &AtomicU64) -> Option<Self> {
        let bits = slot.load(Ordering::Acquire);
        Some(Self { hash: (bits >> 32) as u32, id: (bits as u32).checked_sub(1)? })
    }

    fn write(self, slot: &AtomicU64) {
        slot.store(u64::from(self.hash) << 32 | u64::from(self.id + 1), Ordering::Release);
    }
}
