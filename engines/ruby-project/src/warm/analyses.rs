//! The analyses of one project that are kept for the next call to start from.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rigor_ruby_analysis::{Analysis, Observer, Settings, Source};

use super::allocator::return_free_memory;
use super::locking::lock;
use crate::{ProjectError, Result};

/// How often a call that waits for its turn looks whether it has been cancelled.
const PATIENCE: Duration = Duration::from_millis(10);

/// An analysis that took longer than this has replaced much of the one before it.
const LARGE_WORK: Duration = Duration::from_millis(200);

/// So have this many smaller ones. Returning memory slows the next few, which must take it again.
const MANY_EDITS: usize = 32;

#[derive(Default)]
pub(crate) struct Analyses {
    kept: Mutex<Kept>,
    turn_ended: Condvar,
}

#[derive(Default)]
struct Kept {
    /// Of the project's own files, as saved.
    plain: Option<Arc<Analysis>>,
    /// The latest with unsaved text or further files, so that the two kinds do not evict each other.
    varied: Option<Arc<Analysis>>,
    /// One call analyses at a time, so that a burst of calls does the work once.
    is_writing: bool,
    /// How many analyses have been replaced.
    edits: usize,
}

/// What turns an analysis into that of other sources.
#[derive(Default)]
struct Difference {
    written: Vec<Source>,
    removed: Vec<String>,
    added: usize,
}

struct Turn<'a>(&'a Analyses);

impl Analyses {
    /// The analysis of `sources`, which are sorted by path. If it is at hand, this never waits.
    pub(crate) fn of(
        &self,
        sources: Vec<Source>,
        settings: &Settings,
        is_plain: bool,
        observer: &dyn Observer,
    ) -> Result<Arc<Analysis>> {
        let mut kept = lock(&self.kept);
        let nearest = loop {
            let candidates = [&kept.plain, &kept.varied].into_iter().flatten();
            let candidates = candidates.filter(|it| it.settings() == settings);
            let candidates = candidates.map(|it| (it.clone(), Difference::between(it, &sources)));
            match candidates.min_by_key(|(_, difference)| difference.cost()) {
                Some((analysis, difference)) if difference.cost() == (0, 0) => {
                    if is_plain {
                        kept.plain = Some(analysis.clone());
                    }
                    return Ok(analysis);
                }
                nearest if !kept.is_writing => break nearest,
                _ if observer.cancelled() => return Err(ProjectError::Cancelled),
                _ => {}
            }
            let woken = self.turn_ended.wait_timeout(kept, PATIENCE);
            kept = woken.unwrap_or_else(PoisonError::into_inner).0;
        };
        kept.is_writing = true;
        drop(kept);

        let (_turn, start) = (Turn(self), Instant::now());
        let analysis = match nearest {
            Some((analysis, it)) => analysis.edited(it.written, &it.removed, observer),
            None => Analysis::new(sources, settings, observer),
        };
        let analysis = Arc::new(analysis.map_err(|_| ProjectError::Cancelled)?);
        let mut kept = lock(&self.kept);
        let replaced =
            if is_plain { &mut kept.plain } else { &mut kept.varied }.replace(analysis.clone());
        if let Some(replaced) = replaced {
            kept.edits += 1;
            let was_large = start.elapsed() > LARGE_WORK || kept.edits.is_multiple_of(MANY_EDITS);
            // Freeing it takes a while, and nobody need wait for that.
            rayon::spawn(move || {
                drop(replaced);
                if was_large {
                    return_free_memory();
                }
            });
        }
        Ok(analysis)
    }
}

impl Difference {
    fn between(analysis: &Analysis, sources: &[Source]) -> Self {
        let mut difference = Self::default();
        let mut known = analysis.sources().peekable();
        for source in sources {
            while let Some((gone, _)) = known.next_if(|(path, _)| **path < *source.path) {
                difference.removed.push(gone.to_owned());
            }
            let old = known.next_if(|(path, _)| **path == *source.path).map(|(_, bytes)| bytes);
            if old.is_none_or(|old| !Arc::ptr_eq(old, &source.bytes) && *old != source.bytes) {
                difference.added += usize::from(old.is_none());
                difference.written.push(source.clone());
            }
        }
        difference.removed.extend(known.map(|(path, _)| path.to_owned()));
        difference
    }

    /// Adding or removing a file costs more than any edit.
    fn cost(&self) -> (usize, usize) {
        (self.added + self.removed.len(), self.written.len())
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.0.kept).is_writing = false;
        self.0.turn_ended.notify_all();
    }
}
