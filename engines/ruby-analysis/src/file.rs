//! All that is known of one Ruby file by itself.

use std::sync::Arc;

use rigor_ruby_signatures::RubyVersion;
use rigor_ruby_syntax::SourceFile;

use crate::Source;
use crate::outline::Outline;
use crate::vocabulary::Vocabulary;

pub(crate) struct RubyFile {
    pub(crate) path: String,
    pub(crate) syntax: SourceFile,
    pub(crate) outline: Arc<Outline>,
    pub(crate) vocabulary: Vocabulary,
}

impl RubyFile {
    pub(crate) fn read(source: Source, ruby: RubyVersion) -> Self {
        let syntax = rigor_ruby_syntax::parse(source.bytes, ruby.numbers());
        Self {
            path: source.path,
            outline: Arc::new(Outline::of(&syntax)),
            vocabulary: Vocabulary::of(&syntax),
            syntax,
        }
    }
}
