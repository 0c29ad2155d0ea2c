//! Reading an `.rbs` file.

use rigor_ruby_signatures::rbs;
use rigor_ruby_syntax::{MAX_FILE_BYTES, SourceText, Span, SyntaxError};

use super::written::Written;

/// Stands for each invalid byte, so that offsets hold. RBS takes it in comments and strings only.
const SUBSTITUTE: char = '\u{1a}';

/// A file with an error declares nothing, since half a signature would refuse good calls.
pub(crate) fn read_rbs(text: &SourceText) -> Result<Written, SyntaxError> {
    let bytes = text.bytes();
    if bytes.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        let message =
            format!("the file is larger than the limit of {limit} MB; split it or exclude it");
        return Err(SyntaxError { span: Span::default(), message });
    }
    let mut source = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        source.push_str(chunk.valid());
        source.extend(chunk.invalid().iter().map(|_| SUBSTITUTE));
    }
    match rbs::parse_file(&source) {
        Ok(rbs) => Ok(Written { rbs, ..Written::default() }),
        Err(error) if source.as_bytes().get(error.offset) != bytes.get(error.offset) => {
            let message = "this byte is not UTF-8; save the file as UTF-8".into();
            Err(syntax_error(&rbs::Error { message, ..error }))
        }
        Err(error) => Err(syntax_error(&error)),
    }
}

pub(super) fn syntax_error(error: &rbs::Error) -> SyntaxError {
    let start = error.offset as u32;
    SyntaxError { span: Span { start, end: start }, message: format!("invalid RBS: {error}") }
}
