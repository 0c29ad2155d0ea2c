//! The Ruby in templates.
//!
//! A template is translated into one Ruby method, as Rails does it. That is parsed like any file,
//! and each position is then taken back to the template.

mod erb;
mod errors;
mod haml;
mod indented;
mod lines;
mod slim;
mod source_map;
mod strict_locals;
mod translation;
mod variables;

use std::sync::Arc;

pub(crate) use self::errors::unbalanced_end;
pub(crate) use self::source_map::SourceMap;
use self::strict_locals::StrictLocals;
use self::translation::Translation;
pub(crate) use self::variables::{OUTPUT, TEXT};
use crate::file::{Parsed, check_readable};
use crate::{SourceFile, SourceText, SyntaxError};

/// A language that views are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Template {
    /// `.erb`
    Erb,
    /// `.haml`
    Haml,
    /// `.slim`
    Slim,
    /// `.jbuilder`, `.builder` and `.ruby`, which are Ruby throughout.
    Ruby,
}

impl Template {
    /// The language that a path's last extension names.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "erb" => Some(Self::Erb),
            "haml" => Some(Self::Haml),
            "slim" => Some(Self::Slim),
            "jbuilder" | "builder" | "ruby" => Some(Self::Ruby),
            _ => None,
        }
    }
}

/// Like [`parse`](crate::parse), for a template. Every position is one in the template.
///
/// The first body is the template's code as a method, whose parameters are its strict locals. In
/// it, text is an [`Expr::Opaque`](crate::Expr::Opaque) string, and code whose value is written
/// out is the one part of an [`Expr::Interpolated`](crate::Expr::Interpolated). Neither has a
/// [`Body::node`](crate::Body::node).
///
/// In Haml and Slim, Ruby inside text or an attribute is left out if it does not parse by itself
/// or is longer than 16 KB, and so is an `erb` filter. Mistakes in the markup are not reported.
pub fn parse_template(bytes: Arc<[u8]>, template: Template, ruby: (u8, u8)) -> SourceFile {
    let text = SourceText::new(bytes);
    let parsed = check_readable(&text).and_then(|()| read(&text, template, ruby));
    SourceFile { is_template: true, ..SourceFile::new(text, parsed) }
}

fn read(text: &SourceText, template: Template, ruby: (u8, u8)) -> Result<Parsed, SyntaxError> {
    let locals = StrictLocals::find(text.bytes());
    let mut translation = Translation::new(text, locals);
    match template {
        Template::Erb => return erb::read(translation, ruby),
        Template::Haml => translation = haml::translate(translation, ruby),
        Template::Slim => translation = slim::translate(translation, ruby),
        Template::Ruby => translation.code(text.content()),
    }
    translation.parse(ruby)
}
