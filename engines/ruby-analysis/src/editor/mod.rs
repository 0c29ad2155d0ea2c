//! What an editor asks about a file, whose text may be newer than the analysis and may not parse.
//!
//! A query reads the text as it is now, and infers only the bodies that it needs against the
//! analysis. It runs on the calling thread, so it never queues behind the next analysis. That
//! thread needs a stack of [`STACK_BYTES`].

mod completion;
mod definition;
mod document;
mod fixes;
mod hints;
mod hover;
mod methods;
mod signature_help;
mod subject;
mod surroundings;
mod symbols;

pub use completion::{Completion, Completions};
pub use definition::DefinitionSite;
pub use document::Document;
pub use fixes::Replacement;
pub use hints::ReturnHint;
pub use hover::Hover;
pub use rigor_ruby_syntax::{Position, STACK_BYTES, as_saved};
pub use signature_help::{SignatureHelp, SignatureLabel};
pub use symbols::{Symbol, symbols};

pub use crate::queries::{Kind, Range};
