//! A cache that threads share.

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

const SLOTS: usize = 1 << 14;
/// Fewer answers than this are not worth the slots.
const SMALL: usize = 256;

/// Answers to a pure function. Two threads may both compute one, and get equal values.
pub(crate) struct Memo<K, V> {
    answers: boxcar::Vec<(K, V)>,
    positions: DashMap<K, u32, FxBuildHasher>,
    /// Recent positions by hash. A hit writes nothing, so cores do not fight over a lock.
    slots: OnceLock<Box<[AtomicU32]>>,
}

impl<K: Clone + Eq + Hash, V> Memo<K, V> {
    /// No lock is held during `compute`, so it may ask this cache again.
    pub(crate) fn get_ref(&self, key: K, compute: impl FnOnce() -> V) -> &V {
        let slot =
            self.slots.get().map(|slots| &slots[FxBuildHasher.hash_one(&key) as usize % SLOTS]);
        if let Some((known, answer)) =
            slot.and_then(|slot| self.answers.get(slot.load(Ordering::Relaxed) as usize))
            && *known == key
        {
            return answer;
        }
        let known = self.positions.get(&key).map(|position| *position);
        let position = known.unwrap_or_else(|| {
            let answer = compute();
            *self
                .positions
                .entry(key.clone())
                .or_insert_with(|| self.answers.push((key, answer)) as u32)
        });
        match slot {
            Some(slot) => slot.store(position, Ordering::Relaxed),
            None if position as usize >= SMALL => {
                self.slots.get_or_init(|| (0..SLOTS).map(|_| AtomicU32::new(0)).collect());
            }
            None => {}
        }
        &self.answers[position as usize].1
    }

    pub(crate) fn get(&self, key: K, compute: impl FnOnce() -> V) -> V
    where
        V: Clone,
    {
        self.get_ref(key, compute).clone()
    }
}

impl<K: Eq + Hash, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { answers: boxcar::Vec::new(), positions: DashMap::default(), slots: OnceLock::new() }
    }
}
