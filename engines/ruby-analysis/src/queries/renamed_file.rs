//! One file's part in a rename, and the last check of it.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::sync::Arc;

use rigor_ruby_frameworks::DIALECT;
use rigor_ruby_index::{RubyFile, Source};
use rigor_ruby_syntax::{Body, SourceFile, SourceText, Span};

use super::entity::Entity;
use super::error::NameError;
use super::navigator::Navigator;
use super::place::{Range, range};
use super::refusals::fixed;

/// One file that a rename changes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenamedFile {
    /// Relative to the project's root.
    pub path: String,
    /// Its new path, if it is named after what is renamed.
    pub moved_to: Option<String>,
    /// Each range of the analysed text with what takes its place, in order.
    pub edits: Vec<(Range, String)>,
    /// The text that was analysed.
    pub before: Arc<[u8]>,
    /// The same, with the edits.
    pub after: Vec<u8>,
}

impl RenamedFile {
    pub(super) fn new(
        path: &str,
        moved_to: Option<String>,
        text: &SourceText,
        edits: BTreeMap<Span, String>,
    ) -> Self {
        let mut after = text.bytes().to_vec();
        for (span, new) in edits.iter().rev() {
            after.splice(span.start as usize..span.end as usize, new.bytes());
        }
        let edits = edits.into_iter().map(|(span, new)| (range(text, span), new)).collect();
        Self { path: path.to_owned(), moved_to, edits, before: text.shared_bytes().clone(), after }
    }
}

impl Navigator<'_> {
    /// Parses the new text, and fails unless it is the old code but for its names. A name can
    /// change how Ruby reads a line: `size -1` is a subtraction once `size` is a variable.
    pub(super) fn check_file(&self, entity: Entity, file: &RenamedFile) -> Result<(), NameError> {
        let RenamedFile { path, edits, before, after, .. } = file;
        let Some(id) = self.model.files.find(path) else {
            return Err(fixed(entity, &format!("{path}, which has it, is not of the project")));
        };
        if str::from_utf8(before).is_err() && edits.iter().any(|(_, new)| !new.is_ascii()) {
            let reason = format!("{path} is not in UTF-8, and the new name is not ASCII");
            return Err(fixed(entity, &reason));
        }
        let source = Source { path: path.clone(), bytes: after.as_slice().into() };
        let renamed = RubyFile::read(source, self.model.settings.target_ruby, DIALECT);
        match have_one_shape(&self.model.files.get(id).syntax, &renamed.syntax) {
            true => Ok(()),
            false => Err(NameError::Clash(format!("Ruby would read {path} as other code"))),
        }
    }
}

fn have_one_shape(old: &SourceFile, new: &SourceFile) -> bool {
    let [old_kinds, new_kinds] = [old, new]
        .map(|file| file.bodies.iter().flat_map(Body::exprs).map(|(_, expr)| discriminant(expr)));
    old.errors.len() == new.errors.len() && old_kinds.eq(new_kinds)
}
