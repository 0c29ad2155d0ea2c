//! All that is known of one file by itself.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use rigor_ruby_signatures::RubyVersion;
use rigor_ruby_syntax::{BodyId, SourceFile, SourceText, parse_template};

use crate::declared;
use crate::declared::Written;
use crate::ids::BodyNumber;
use crate::language::Language;
use crate::numbering::Numbering;
use crate::outline::{ClassBlock, Dialect, Outline};
use crate::vocabulary::Vocabulary;

/// One file of a project.
#[derive(Clone, Debug, Hash)]
pub struct Source {
    /// Relative to the project's root, with `/` between folders. `.rbs` files are signatures.
    pub path: String,
    /// Its content.
    pub bytes: Arc<[u8]>,
}

/// An `.rbs` file is one too: it has text, errors and signatures, and no code.
pub struct RubyFile {
    pub path: String,
    pub syntax: SourceFile,
    pub outline: Arc<Outline>,
    pub numbering: Arc<Numbering>,
    pub vocabulary: Vocabulary,
    pub signatures: Written,
    /// The class of `self` in each block that is run as a class body. Sorted.
    class_blocks: Box<[ClassBlock]>,
    /// What a framework has made of a [`Language::Data`] file.
    data: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl RubyFile {
    pub fn read(source: Source, ruby: RubyVersion, dialect: Dialect) -> Self {
        let parse = |bytes| {
            let _span = tracing::trace_span!("parse").entered();
            rigor_ruby_syntax::parse(bytes, ruby.numbers())
        };
        let without_code = |text, errors| SourceFile { text, errors, ..parse(Arc::default()) };
        let (signatures, syntax) = match Language::of(&source.path) {
            Language::Ruby => {
                let syntax = parse(source.bytes);
                (declared::read_inline(&syntax), syntax)
            }
            Language::Signatures => {
                let text = SourceText::new(source.bytes);
                match declared::read_rbs(&text) {
                    Ok(signatures) => (signatures, without_code(text, Box::default())),
                    Err(error) => (Written::default(), without_code(text, [error].into())),
                }
            }
            Language::Template(template) => {
                (Written::default(), parse_template(source.bytes, template, ruby.numbers()))
            }
            Language::Data => {
                (Written::default(), without_code(SourceText::new(source.bytes), Box::default()))
            }
        };
        let _span = tracing::trace_span!("outline").entered();
        let (outline, class_blocks) = Outline::with_class_blocks(&syntax, dialect);
        Self {
            path: source.path,
            numbering: Arc::new(Numbering::in_order(&outline)),
            outline: Arc::new(outline),
            vocabulary: Vocabulary::of(&syntax),
            signatures,
            syntax,
            class_blocks,
            data: OnceLock::new(),
        }
    }

    /// What `read` makes of the text. It is kept for as long as the file is unchanged.
    ///
    /// # Panics
    ///
    /// If the file has been read as another type.
    pub fn data<T: Any + Send + Sync>(&self, read: impl FnOnce(&str) -> T) -> &T {
        let data = self.data.get_or_init(|| {
            let text = String::from_utf8_lossy(self.syntax.text.bytes());
            Box::new(read(text.trim_start_matches('\u{feff}')))
        });
        data.downcast_ref().expect("each kind of data has one reader")
    }

    /// Gives its bodies the numbers that they had in an `earlier` text.
    pub(crate) fn renumber_after(&mut self, earlier: &Self) {
        self.numbering = Arc::new(earlier.numbering.continued(&earlier.outline, &self.outline));
    }

    /// # Panics
    ///
    /// If an edit has removed the body.
    #[inline]
    pub fn position(&self, number: BodyNumber) -> BodyId {
        self.numbering.position(number).expect("only bodies that exist are referred to")
    }

    /// The blocks of one body that are run as class bodies.
    pub fn class_blocks(&self, body: BodyId) -> &[ClassBlock] {
        let from = &self.class_blocks[self.class_blocks.partition_point(|it| it.body < body)..];
        &from[..from.partition_point(|it| it.body == body)]
    }
}
