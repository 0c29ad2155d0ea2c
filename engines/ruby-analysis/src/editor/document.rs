//! A file as an editor has it.

use std::borrow::Cow;

use rigor_ruby_frameworks::DIALECT;
use rigor_ruby_index::{Index, Owner, RubyFile, Source};
use rigor_ruby_syntax::{Position, SourceText, Span, as_saved};

use crate::queries::Navigator;
use crate::view::FileView;

/// A file as an editor has it.
pub struct Document<'a> {
    pub(super) view: FileView<'a>,
    /// The editor's text, unless it is the very one that was analysed.
    pub(super) draft: Option<RubyFile>,
    /// The class of each target in the draft's outline, unless that is the one that was analysed.
    pub(super) owners: Option<Vec<Option<Owner>>>,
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
    pub(super) fn new(view: FileView<'a>, bytes: Vec<u8>) -> Self {
        let mut document = Self { view, draft: None, owners: None };
        if bytes != view.file.syntax.text.bytes() {
            let source = Source { path: view.file.path.clone(), bytes: bytes.into() };
            document.draft = Some(RubyFile::read(source, view.model.settings.target_ruby, DIALECT));
            let outline = &document.file().outline;
            document.owners =
                (*outline != view.file.outline).then(|| view.model.index.resolve_draft(outline));
        }
        document
    }

    pub(super) fn file(&self) -> &RubyFile {
        self.draft.as_ref().unwrap_or(self.view.file)
    }

    pub(super) fn text(&self) -> &SourceText {
        &self.file().syntax.text
    }

    pub(super) fn index(&self) -> &'a Index {
        &self.view.model.index
    }

    pub(super) fn navigator(&self) -> Navigator<'a> {
        Navigator::new(self.view.model, &[])
    }

    /// The same document, with `replacement` in the place of `span`.
    pub(super) fn with(&self, span: Span, replacement: &str) -> Self {
        let mut bytes = self.text().bytes().to_vec();
        bytes.splice(span.start as usize..span.end as usize, replacement.bytes());
        Self::new(self.view, bytes)
    }
}
