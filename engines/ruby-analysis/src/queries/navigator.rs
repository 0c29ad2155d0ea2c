//! What the queries share while they answer one question.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use memchr::memmem::Finder;
use rigor_ruby_frameworks::DIALECT;
use rigor_ruby_index::{BodyRef, DataKind, FileId, Index, Language, Origins, RubyFile, Source};
use rigor_ruby_infer::Typed;
use rigor_ruby_syntax::{SourceText, Span, on_workers};
use rustc_hash::FxHashMap;

use super::place::Spot;
use super::signature::Signatures;
use super::syntax::{is_in_erb_tag, words_in};
use crate::analysis::Analysis;
use crate::model::Model;

const WHOLE_FILE: Span = Span { start: 0, end: u32::MAX };

/// Answers questions about the names in a project.
pub struct Navigator<'a> {
    pub(crate) model: &'a Model,
    pub(crate) index: &'a Index,
    /// Files that are not analysed and may yet name code, each with its path.
    pub(super) unanalysed: &'a [(String, SourceText)],
    signatures: OnceCell<Signatures<'a>>,
    origins: RefCell<FxHashMap<FileId, Rc<Origins<'a>>>>,
    types: RefCell<FxHashMap<BodyRef, Rc<Typed>>>,
}

impl Analysis {
    /// Asks about names. A word in one of the `unanalysed` files is a possible use.
    pub fn navigate<T: Send>(
        &self,
        unanalysed: Vec<Source>,
        ask: impl FnOnce(&Navigator<'_>) -> T + Send,
    ) -> T {
        let unanalysed: Vec<_> =
            unanalysed.into_iter().map(|it| (it.path, SourceText::new(it.bytes))).collect();
        on_workers(|| ask(&Navigator::new(&self.model, &unanalysed)))
    }
}

impl<'a> Navigator<'a> {
    pub(crate) fn new(model: &'a Model, unanalysed: &'a [(String, SourceText)]) -> Self {
        Self {
            model,
            index: &model.index,
            unanalysed,
            signatures: OnceCell::new(),
            origins: RefCell::default(),
            types: RefCell::default(),
        }
    }

    pub(crate) fn signatures(&self) -> &Signatures<'a> {
        self.signatures.get_or_init(|| Signatures::new(self.model))
    }

    pub(super) fn origins(&self, file: FileId) -> Rc<Origins<'a>> {
        let walk = || Rc::new(Origins::of(&self.model.files.get(file).syntax, DIALECT));
        self.origins.borrow_mut().entry(file).or_insert_with(walk).clone()
    }

    pub(super) fn typed(&self, at: BodyRef) -> Rc<Typed> {
        let infer = || Rc::new(self.signatures().context.typed(at));
        self.types.borrow_mut().entry(at).or_insert_with(infer).clone()
    }

    /// The project's files that may have the word. Most need not be looked at any closer.
    pub(super) fn files_with(&self, word: &str) -> impl Iterator<Item = (FileId, &'a RubyFile)> {
        // A file's encoding may spell other words in other bytes.
        let finder = word.is_ascii().then(|| Finder::new(word));
        self.model.files.iter().filter(move |(_, file)| {
            finder.as_ref().is_none_or(|it| it.find(file.syntax.text.bytes()).is_some())
        })
    }

    /// Where the word stands in text whose Ruby was not read: in files that are not analysed or
    /// do not parse, in the ERB of fixtures, and in templates of another language.
    ///
    /// In YAML only `is_code` makes it more than a word, given what stands before it on its line.
    pub(super) fn unread_spots(&self, word: &str, is_code: fn(&str) -> bool) -> Vec<Spot<'a>> {
        let is_unread = |file: &&RubyFile| match Language::of(&file.path) {
            Language::Data => {
                matches!(DataKind::of(&file.path), None | Some(DataKind::Fixtures))
            }
            _ => !file.syntax.errors.is_empty(),
        };
        let files = self.files_with(word).map(|(_, file)| file).filter(is_unread);
        let unanalysed = self.unanalysed.iter().map(|(path, text)| (path.as_str(), text));
        let mut spots = Vec::new();
        for (path, text) in files.map(|it| (it.path.as_str(), &it.syntax.text)).chain(unanalysed) {
            let is_yaml = Spot { path, text, span: WHOLE_FILE }.is_yaml();
            let is_markup = is_yaml || path.ends_with(".erb");
            let may_run = |span: &Span| {
                let before = &text.bytes()[..span.start as usize];
                let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
                let line = String::from_utf8_lossy(&before[start..]);
                let is_comment =
                    line.trim_start().strip_prefix('#').is_some_and(|it| !it.starts_with('{'));
                match is_markup {
                    true => is_in_erb_tag(before) || is_yaml && !is_comment && is_code(&line),
                    false => !is_comment,
                }
            };
            let spans = words_in(text.bytes(), WHOLE_FILE, word).filter(may_run);
            spots.extend(spans.map(|span| Spot { path, text, span }));
        }
        spots
    }
}
