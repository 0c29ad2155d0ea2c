//! Which runs an edit has made stale.

use std::slice;
use std::sync::Arc;

use rigor_ruby_syntax::{Body, BodyId, SourceFile, Span};
use rustc_hash::FxHashSet;

use crate::file::RubyFile;
use crate::index::{BodyRef, Difference, FileId, Index};
use crate::infer::Run;

/// An edit that has left the list of files, and the shape of every class, as it was.
#[derive(Default)]
pub(crate) struct Edit<'a> {
    /// The bodies whose code differs.
    changed: FxHashSet<BodyRef>,
    /// Those with the same code at another place, of which only findings are stale.
    moved: FxHashSet<BodyRef>,
    files: Vec<FileId>,
    /// Whether what the index is built from has changed.
    redefines: bool,
    difference: Option<Difference<'a>>,
}

impl<'a> Edit<'a> {
    pub(crate) fn add(&mut self, file: FileId, old: &RubyFile, new: &RubyFile) {
        self.redefines |=
            old.outline != new.outline || !old.signatures.declares_same_as(&new.signatures);
        let is_asserted = old.signatures.has_assertions() || new.signatures.has_assertions();
        let (old, new) = (&old.syntax, &new.syntax);
        let (before, after) = (old.text.bytes(), new.text.bytes());
        let head = before.iter().zip(after).take_while(|(a, b)| a == b).count();
        let tail = before[head..]
            .iter()
            .rev()
            .zip(after[head..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        // Magic comments, and the parser's recovery from errors, reach into every body.
        let is_local = !is_asserted
            && old.errors.is_empty()
            && new.errors.is_empty()
            && old.frozen_string_literal == new.frozen_string_literal
            && !touches_encoding(before, head);
        for (body, (was, is)) in (0..).map(BodyId).zip(old.bodies.iter().zip(&new.bodies)) {
            let (from, to) = (extent(was), extent(is));
            let from_end = |file: &SourceFile, span: Span| {
                (file.text.bytes().len() as u32 - span.start, span.end - span.start)
            };
            let is_alike = is_local && was.len() == is.len() && was.locals == is.locals;
            if is_alike && from == to && from.end as usize <= head {
                continue;
            }
            let is_moved = is_alike
                && from_end(old, from) == from_end(new, to)
                && from_end(old, from).0 as usize <= tail;
            if is_moved { &mut self.moved } else { &mut self.changed }
                .insert(BodyRef { file, body });
        }
        self.files.push(file);
    }

    pub(crate) fn redefines(&self) -> bool {
        self.redefines
    }

    /// Takes in that the index was built again; `None` if no run can be trusted after that.
    pub(crate) fn reindexed(mut self, old: &'a Index, new: &'a Index) -> Option<Self> {
        let difference = Difference::between(old, new, &self.files)?;
        self.changed.extend(&difference.resettled);
        Some(Self { difference: Some(difference), ..self })
    }

    /// Whether the index now has another answer to something that these runs asked.
    pub(super) fn contradicts(&self, runs: &[Arc<Run>]) -> bool {
        self.difference.as_ref().is_some_and(|difference| {
            runs.iter().flat_map(|run| &run.asked).any(|question| difference.concerns(question))
        })
    }

    pub(super) fn touches(&self, file: FileId) -> bool {
        self.files.contains(&file)
    }

    pub(super) fn has_changed(&self, body: &BodyRef) -> bool {
        self.touches(body.file) && self.changed.contains(body)
    }

    pub(super) fn spoils(&self, run: &Arc<Run>) -> bool {
        self.contradicts(slice::from_ref(run))
            || run.callees.iter().any(|callee| self.has_changed(callee))
            || run.findings.iter().any(|finding| {
                self.moved.contains(&finding.body) || self.moved.contains(&finding.shown_in())
            })
    }
}

/// Whether an edit at `offset` is in the first two lines, where a comment may name the encoding.
fn touches_encoding(text: &[u8], offset: usize) -> bool {
    text[..offset].iter().filter(|&&byte| byte == b'\n').take(2).count() < 2
}

/// From the first byte of any of a body's expressions to the last, heredocs included.
fn extent(body: &Body) -> Span {
    let spans = body.exprs().map(|(id, _)| body.span(id));
    spans
        .reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) })
        .unwrap_or_default()
}
