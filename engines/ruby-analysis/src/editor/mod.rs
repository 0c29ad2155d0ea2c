//! What an editor asks about a file, whose text may be newer than the analysis and may not parse.
//!
//! A query reads the text as it is now, and infers only the bodies that it needs against the
//! analysis. It runs on the calling thread, so it never queues behind the next analysis. That
//! thread needs a stack of [`STACK_BYTES`].

mod completion;
mod definition;
mod fixes;
mod hints;
mod hover;
mod methods;
mod rbs;
mod signature;
mod subject;
mod surroundings;
mod symbols;

use std::borrow::Cow;

pub use completion::{Completion, Completions};
pub use definition::Definition;
pub use fixes::Replacement;
pub use hints::ReturnHint;
pub use hover::Hover;
pub use rigor_ruby_syntax::{Position, STACK_BYTES, as_saved};
use rigor_ruby_syntax::{SourceText, Span};
pub use symbols::{Symbol, symbols};

use crate::file::RubyFile;
use crate::index::{Index, Owner};
use crate::{FileView, Source};

/// A file as an editor has it.
pub struct Document<'a> {
    view: FileView<'a>,
    /// The editor's text, unless it is the very one that was analysed.
    draft: Option<RubyFile>,
    /// The class of each target in the draft's outline, unless that is the one that was analysed.
    owners: Option<Vec<Option<Owner>>>,
}

/// From one position to just before another.
pub type Range = std::ops::Range<Position>;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "Ruby's own terms")]
pub enum Kind {
    Class,
    Module,
    Constant,
    Method,
    Attribute,
    LocalVariable,
    InstanceVariable,
}

impl<'a> FileView<'a> {
    /// The file with the text that an editor has for it.
    pub fn document(self, text: &str) -> Document<'a> {
        Document::new(self, as_saved(text))
    }

    /// The text that was analysed, without a byte order mark.
    pub fn text(self) -> Cow<'a, str> {
        let text = &self.file.syntax.text;
        let start = text.offset(Position { line: 1, column: 1 }).unwrap_or(0);
        text.slice(Span { start, end: u32::MAX })
    }
}

impl<'a> Document<'a> {
    fn new(view: FileView<'a>, bytes: Vec<u8>) -> Self {
        let mut document = Self { view, draft: None, owners: None };
        if bytes != view.file.syntax.text.bytes() {
            let source = Source { path: view.file.path.clone(), bytes: bytes.into() };
            document.draft = Some(RubyFile::read(source, view.analysis.settings.target_ruby));
            document.resolve_targets();
        }
        document
    }

    fn file(&self) -> &RubyFile {
        self.draft.as_ref().unwrap_or(self.view.file)
    }

    fn text(&self) -> &SourceText {
        &self.file().syntax.text
    }

    fn index(&self) -> &'a Index {
        &self.view.analysis.index
    }

    /// The same document, with `replacement` in the place of `span`.
    fn with(&self, span: Span, replacement: &str) -> Self {
        let mut bytes = self.text().bytes().to_vec();
        bytes.splice(span.start as usize..span.end as usize, replacement.bytes());
        Self::new(self.view, bytes)
    }
}

fn range(text: &SourceText, span: Span) -> Range {
    text.position(span.start)..text.position(span.end)
}

/// Whether the byte may be part of a name, in any encoding that Ruby reads.
fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}
