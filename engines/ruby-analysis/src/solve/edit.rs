//! Which runs an edit has made stale.

use rigor_ruby_syntax::{Body, BodyId, SourceFile, Span};
use rustc_hash::FxHashSet;

use super::Solution;
use crate::file::RubyFile;
use crate::index::{BodyRef, Difference, FileId, Index};
use crate::infer::Run;

/// An edit that has left the list of files, and the shape of every class, as it was.
#[derive(Default)]
pub(crate) struct Edit {
    /// The bodies whose code differs, or whose questions the index now answers in another way.
    changed: FxHashSet<BodyRef>,
    /// Those with the same code at another place, of which only findings are stale.
    moved: FxHashSet<BodyRef>,
    files: FxHashSet<FileId>,
    pub(crate) reach: Reach,
}

/// How much of what the index is built from has changed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    #[default]
    Nothing,
    Variables,
    Hierarchy,
}

impl Reach {
    fn between(index: &Index, old: &RubyFile, new: &RubyFile) -> Self {
        if !old.signatures.declares_same_as(&new.signatures) || index.watches_change(old, new) {
            Self::Hierarchy
        } else if old.outline == new.outline {
            Self::Nothing
        } else if old.outline.has_hierarchy_of(&new.outline) {
            Self::Variables
        } else {
            Self::Hierarchy
        }
    }
}

impl Edit {
    pub(crate) fn add(&mut self, index: &Index, file: FileId, old: &RubyFile, new: &RubyFile) {
        self.reach = self.reach.max(Reach::between(index, old, new));
        let (old_notes, new_notes) = (&old.signatures, &new.signatures);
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
        let is_local = old.errors.is_empty()
            && new.errors.is_empty()
            && old.frozen_string_literal == new.frozen_string_literal
            && !touches_encoding(before, head);
        for (body, (was, is)) in (0..).map(BodyId).zip(old.bodies.iter().zip(&new.bodies)) {
            let (from, to) = (extent(was), extent(is));
            let from_end = |file: &SourceFile, span: Span| {
                (file.text.bytes().len() as u32 - span.start, span.end - span.start)
            };
            let is_alike = is_local
                && was.len() == is.len()
                && was.locals == is.locals
                && old_notes.assertions_in(from).eq(new_notes.assertions_in(to));
            if is_alike && from == to && from.end as usize <= head {
                continue;
            }
            let is_moved = is_alike
                && from_end(old, from) == from_end(new, to)
                && from_end(old, from).0 as usize <= tail;
            if is_moved { &mut self.moved } else { &mut self.changed }
                .insert(BodyRef { file, body });
        }
        self.files.insert(file);
    }

    /// Takes in that the index was built again; `None` if no run can be trusted after that.
    pub(crate) fn reindexed(mut self, old: &Index, new: &Index, runs: &Solution) -> Option<Self> {
        let difference = Difference::between(old, new, &self.files)?;
        let is_misled = |run: &Run| run.asked.iter().any(|question| difference.concerns(question));
        self.changed.extend(runs.bodies_with(is_misled));
        self.changed.extend(difference.resettled);
        self.files.extend(self.changed.iter().map(|body| body.file));
        Some(self)
    }

    pub(super) fn touches(&self, file: FileId) -> bool {
        self.files.contains(&file)
    }

    pub(super) fn has_changed(&self, body: &BodyRef) -> bool {
        self.touches(body.file) && self.changed.contains(body)
    }

    pub(super) fn spoils(&self, run: &Run) -> bool {
        run.callees.iter().any(|callee| self.has_changed(callee))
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
