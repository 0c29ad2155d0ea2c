//! Values stored once and named by a small integer.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxBuildHasher;

use crate::Store;

/// The slots of the first table. Each later one has twice as many as the one before.
const FIRST_SLOTS: usize = 64;
const TABLES: usize = 26;

/// A set that only grows, shared between threads. Ids count from 0 in order of arrival.
///
/// Only storing takes a lock. Finding writes nothing, so cores do not fight over common values.
pub struct Interner<T, S = boxcar::Vec<T>> {
    values: Apart<S>,
    /// An outgrown table stays, since another thread may still be searching it.
    tables: [OnceLock<Buckets>; TABLES],
    newest: AtomicUsize,
    /// How many values there are.
    storing: Apart<Mutex<u32>>,
    value: PhantomData<T>,
}

/// On cache lines of its own, so that writing to it does not slow the readers of its neighbours.
#[repr(align(64))]
struct Apart<T>(T);

impl<T, S: Store<T>> Interner<T, S> {
    /// An empty interner.
    pub const fn new() -> Self {
        Self {
            values: Apart(S::EMPTY),
            tables: [const { OnceLock::new() }; TABLES],
            newest: AtomicUsize::new(0),
            storing: Apart(Mutex::new(0)),
            value: PhantomData,
        }
    }

    /// The value behind an id.
    ///
    /// # Panics
    ///
    /// If this interner did not give out the id.
    #[inline]
    pub fn get(&self, id: u32) -> &T {
        self.try_get(id).expect("the id is one of this interner's")
    }

    /// The value behind an id, if that has been given out.
    #[inline]
    pub fn try_get(&self, id: u32) -> Option<&T> {
        self.values.0.at(id as usize)
    }

    /// The stored value that equals `key`, with its id.
    #[inline]
    pub fn find<Q>(&self, key: &Q) -> Option<(u32, &T)>
    where
        Q: Hash + Eq + ?Sized,
        T: Borrow<Q>,
    {
        let table = self.tables[self.newest.load(Ordering::Acquire)].get()?;
        table
            .candidates(hash_of(key))
            .map(|id| (id, self.get(id)))
            .find(|(_, value)| (*value).borrow() == key)
    }

    /// The id of the value, which is stored if it is new. Where it seldom is, try
    /// [`find`](Self::find) first.
    #[cold]
    pub fn intern(&self, value: T) -> u32
    where
        T: Hash + Eq,
    {
        let mut count = self.storing.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((id, _)) = self.find(&value) {
            return id;
        }
        let hash = hash_of(&value);
        let id = *count;
        self.values.0.add(id as usize, value);
        *count = id.checked_add(1).expect("ids fit in 32 bits");
        self.table_with_room_for(id).insert(hash, id);
        id
    }

    fn table_with_room_for(&self, id: u32) -> &Buckets
    where
        T: Hash,
    {
        let newest = self.newest.load(Ordering::Acquire);
        let table = self.tables[newest].get_or_init(|| Buckets::new(FIRST_SLOTS));
        if (id as usize) < table.0.len() / 4 * 3 {
            return table;
        }
        let larger = self.tables[newest + 1].get_or_init(|| Buckets::new(2 * table.0.len()));
        (0..id).for_each(|earlier| larger.insert(hash_of(self.get(earlier)), earlier));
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
///
/// An id plus one is less than that length, so a slot has it in its low bits. The other bits are
/// the hash's, so that a mismatch seldom has to fetch the value. An empty slot is zero.
struct Buckets(Box<[AtomicU32]>);

impl Buckets {
    fn new(slots: usize) -> Self {
        Self((0..slots).map(|_| AtomicU32::new(0)).collect())
    }

    /// The ids whose values may have this hash.
    #[inline]
    fn candidates(&self, hash: u32) -> impl Iterator<Item = u32> {
        let taken =
            self.probe(hash).map(|slot| slot.load(Ordering::Acquire)).take_while(|&bits| bits != 0);
        let low = self.low_bits();
        taken.filter(move |bits| bits & !low == hash & !low).map(move |bits| (bits & low) - 1)
    }

    /// Only one thread at a time may do this.
    fn insert(&self, hash: u32, id: u32) {
        let free = self.probe(hash).find(|slot| slot.load(Ordering::Relaxed) == 0);
        free.expect("the table is never full")
            .store(hash & !self.low_bits() | (id + 1), Ordering::Release);
    }

    #[inline]
    fn probe(&self, hash: u32) -> impl Iterator<Item = &AtomicU32> {
        (hash as usize..).map(|position| &self.0[position & (self.0.len() - 1)])
    }

    #[inline]
    fn low_bits(&self) -> u32 {
        (self.0.len() - 1) as u32
    }
}
