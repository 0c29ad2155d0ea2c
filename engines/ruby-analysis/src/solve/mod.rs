//! Inferring all bodies together.
//!
//! Inference goes in rounds. In the first, every fact is `Dynamic`; each later one reads the facts
//! that the one before it wrote. So every round is sound, stopping early loses only precision, and
//! the result depends on neither the order of the bodies nor the number of threads. A body is
//! inferred again only if a fact that it read has changed.

mod facts;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rigor_ruby_syntax::BodyId;

pub(crate) use facts::{Facts, Key, Slot};

use crate::file::RubyFile;
use crate::index::{BodyRef, FileId, Index};
use crate::infer::{Context, Run};
use crate::{Cancelled, Observer};

/// How many calls, assignments and returns a type can travel through.
const MAX_ROUNDS: usize = 12;

pub(crate) struct Solution {
    /// The facts that the last runs read.
    pub(crate) facts: Facts,
    pub(crate) runs: Vec<Run>,
}

pub(crate) fn solve(
    index: &Index,
    files: &[RubyFile],
    observer: &dyn Observer,
) -> Result<Solution, Cancelled> {
    let bodies: Vec<BodyRef> = (0..)
        .map(FileId)
        .zip(files)
        .flat_map(|(file, ruby)| {
            (0..ruby.syntax.bodies.len() as u32)
                .map(move |body| BodyRef { file, body: BodyId(body) })
        })
        .collect();
    let mut facts = Facts::default();
    let mut runs: Vec<Run> = Vec::new();
    runs.resize_with(bodies.len(), Run::default);
    let mut earlier: Option<Facts> = None;
    for round in 0..MAX_ROUNDS {
        if observer.cancelled() {
            return Err(Cancelled);
        }
        observer.progress(round + 1, MAX_ROUNDS + 1);
        let context = Context::new(index, files, &facts);
        let inferred = AtomicUsize::new(0);
        runs.par_iter_mut().zip(&bodies).for_each(|(run, &body)| {
            if earlier.as_ref().is_none_or(|earlier| {
                run.reads.iter().any(|&key| earlier.get(key) != facts.get(key))
            }) {
                *run = context.run(body);
                inferred.fetch_add(1, Ordering::Relaxed);
            }
        });
        drop(context);
        if inferred.into_inner() == 0 || round + 1 == MAX_ROUNDS {
            break;
        }
        let next = Facts::gather(runs.iter().flat_map(|run| &run.writes));
        earlier = Some(std::mem::replace(&mut facts, next));
    }
    observer.progress(MAX_ROUNDS + 1, MAX_ROUNDS + 1);
    Ok(Solution { facts, runs })
}
