//! Which runs an edit has made stale.

use rigor_ruby_index::{BitSet, BodyRef, FileId, Index, RubyFile};
use rigor_ruby_syntax::{Body, BodyId, Span};
use rustc_hash::FxHashSet;

use crate::run::Run;

/// The bodies that an edit reaches directly.
#[derive(Default)]
pub struct EditScope {
    /// Those whose code differs or is gone, or whose questions the index now answers in another way.
    changed: FxHashSet<BodyRef>,
    /// Those with the same code at another place, of which only findings are stale.
    moved: FxHashSet<BodyRef>,
    files: BitSet,
    pub reach: Reach,
}

/// How much of what the index is built from has changed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Nothing,
    Variables,
    /// What files define, but no signature, and no call that the hierarchy was built from.
    Definitions,
    Hierarchy,
    /// A file or a `require` has come or gone.
    World,
}

impl Reach {
    fn between(index: &Index, old: &RubyFile, new: &RubyFile) -> Self {
        if old.outline.requires != new.outline.requires {
            Self::World
        } else if !old.signatures.declares_same_as(&new.signatures)
            || old.syntax.has_strict_locals != new.syntax.has_strict_locals
            || index.watches_change(old, new)
        {
            Self::Hierarchy
        } else if old.outline == new.outline {
            Self::Nothing
        } else if old.outline.has_hierarchy_of(&new.outline) {
            Self::Variables
        } else {
            Self::Definitions
        }
    }
}

impl EditScope {
    /// Takes in that a file is new, gone, or has another text.
    pub fn add(
        &mut self,
        index: &Index,
        file: FileId,
        old: Option<&RubyFile>,
        new: Option<&RubyFile>,
    ) {
        self.files.insert(file.index());
        let (Some(old), Some(new)) = (old, new) else {
            self.reach = Reach::World;
            return;
        };
        let reach = Reach::between(index, old, new);
        self.reach = self.reach.max(reach);
        // Magic comments, and the parser's recovery from errors, reach into every body.
        let is_local = [old, new].iter().all(|file| file.syntax.errors.is_empty())
            && old.syntax.frozen_string_literal == new.syntax.frozen_string_literal
            && old.syntax.text.has_encoding_of(&new.syntax.text);
        for (was, &number) in old.syntax.bodies.iter().zip(old.numbering.numbers()) {
            let position = new.numbering.position(number).filter(|_| is_local);
            // A class with no name is told from the file's others by its place among them.
            let keeps_classes =
                |&it: &BodyId| reach <= Reach::Variables || new.class_blocks(it).is_empty();
            let shift =
                position.filter(keeps_classes).and_then(|it| shift(old, was, new, &new.syntax[it]));
            match shift {
                Some(0) => false,
                Some(_) => self.moved.insert(BodyRef { file, number }),
                None => self.changed.insert(BodyRef { file, number }),
            };
        }
    }

    pub(super) fn add_changed(&mut self, bodies: impl Iterator<Item = BodyRef>) {
        for body in bodies {
            self.changed.insert(body);
            self.files.insert(body.file.index());
        }
    }

    pub(super) fn touches(&self, file: FileId) -> bool {
        self.files.contains(file.index())
    }

    /// Whether the run, which is of `body`, may no longer hold even for the same facts.
    pub(super) fn spoils(&self, body: BodyRef, run: &Run) -> bool {
        run.callees.iter().chain([&body]).any(|it| self.changed.contains(it))
            || run.findings.iter().any(|finding| {
                self.moved.contains(&finding.body) || self.moved.contains(&finding.shown_in())
            })
    }
}

/// By how many bytes a body has moved; `None` if its code differs.
fn shift(old: &RubyFile, was: &Body, new: &RubyFile, is: &Body) -> Option<i64> {
    let (from, to) = (extent(was), extent(is));
    let bytes = |span: Span| span.start as usize..span.end as usize;
    let is_alike = was.len() == is.len()
        && was.locals == is.locals
        && old.syntax.text.bytes().get(bytes(from)) == new.syntax.text.bytes().get(bytes(to))
        && old.signatures.assertions_in(from).eq(new.signatures.assertions_in(to));
    is_alike.then(|| i64::from(to.start) - i64::from(from.start))
}

/// From the first byte of any of a body's expressions to the last, heredocs included.
fn extent(body: &Body) -> Span {
    let spans = body.exprs().map(|(id, _)| body.span(id));
    spans
        .reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) })
        .unwrap_or_default()
}
