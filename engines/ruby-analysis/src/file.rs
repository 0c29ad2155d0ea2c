//! All that is known of one file by itself.

use std::sync::Arc;

use rigor_ruby_signatures::RubyVersion;
use rigor_ruby_syntax::{SourceFile, SourceText};

use crate::Source;
use crate::declared::{self, Written};
use crate::outline::Outline;
use crate::vocabulary::Vocabulary;

/// An `.rbs` file is one too: it has text, errors and signatures, and no code.
pub(crate) struct RubyFile {
    pub(crate) path: String,
    pub(crate) syntax: SourceFile,
    pub(crate) outline: Arc<Outline>,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) signatures: Written,
}

impl RubyFile {
    pub(crate) fn read(source: Source, ruby: RubyVersion) -> Self {
        let parse = |bytes| rigor_ruby_syntax::parse(bytes, ruby.numbers());
        let (signatures, syntax) = if source.path.ends_with(".rbs") {
            let text = SourceText::new(source.bytes);
            let (signatures, errors) = match declared::read_rbs(&text) {
                Ok(signatures) => (signatures, Box::default()),
                Err(error) => (Written::default(), [error].into()),
            };
            (signatures, SourceFile { text, errors, ..parse(Arc::default()) })
        } else {
            let syntax = parse(source.bytes);
            (declared::read_inline(&syntax), syntax)
        };
        Self {
            path: source.path,
            outline: Arc::new(Outline::of(&syntax)),
            vocabulary: Vocabulary::of(&syntax),
            signatures,
            syntax,
        }
    }

    pub(crate) fn is_migration(&self) -> bool {
        ["db/migrate/", "db/post_migrate/", "db/data/"].iter().any(|it| self.path.contains(it))
    }
}
