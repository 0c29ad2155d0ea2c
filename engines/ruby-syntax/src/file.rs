//! Parsing one file, and the limits on what is parsed.

use std::ops::Index;
use std::sync::Arc;
use std::{iter, panic, thread};

use ruby_prism::{CommentType, Options, ParseResult, Version};

use crate::lower::{self, span_of};
use crate::template::{SourceMap, unbalanced_end};
use crate::{Body, BodyId, MAX_DEPTH, SourceText, Span, SyntaxError, encoding};

/// The size of the largest file that is parsed.
pub const MAX_FILE_BYTES: usize = 10 * MEGABYTE;

/// How many syntax errors are kept for a file. Later ones mostly follow from these.
pub const MAX_ERRORS: usize = 100;

/// The stack on which [`parse`] is safe, and so is a recursive walk of its tree that takes
/// several frames of 2 KB for each level. Only the part that is used takes memory.
pub const STACK_BYTES: usize = 64 * MEGABYTE;

const MEGABYTE: usize = 1 << 20;

/// Prism bounds most of its recursion, but not that over chains in conditions or over nested
/// parameters. There a byte of source takes less than this much stack.
const STACK_PER_SOURCE_BYTE: usize = 1024;

/// How much of a large file is parsed first, to refuse it early.
const PREVIEW_BYTES: usize = 32 * 1024;

/// A parsed file.
#[derive(Debug)]
pub struct SourceFile {
    /// What was parsed.
    pub text: SourceText,
    /// The top level first. A body comes before those nested in it.
    pub bodies: Box<[Body]>,
    /// Syntax errors in the order found, or the one reason why the file was refused.
    pub errors: Box<[SyntaxError]>,
    /// The `#` comments in order, without line endings. Those in a template's own syntax are
    /// among them, line by line.
    pub comments: Box<[Span]>,
    /// Whether a magic comment freezes string literals.
    pub frozen_string_literal: bool,
    /// Whether it is a template with a `locals:` comment, which lists all that it may be given.
    pub has_strict_locals: bool,
    /// Whether it was read as a template.
    pub is_template: bool,
}

impl Index<BodyId> for SourceFile {
    type Output = Body;

    fn index(&self, id: BodyId) -> &Body {
        &self.bodies[id.index()]
    }
}

/// Parses a file with the grammar nearest to the version `ruby`, given as major and minor.
///
/// After syntax errors, what the parser recovered is lowered. A file that is past a limit, or
/// saved in a form that Ruby cannot read, has an empty top level and one error. The thread needs
/// a stack of [`STACK_BYTES`].
pub fn parse(bytes: Arc<[u8]>, ruby: (u8, u8)) -> SourceFile {
    let text = SourceText::new(bytes);
    let parsed = check_readable(&text)
        .and_then(|()| check_line_endings(&text))
        .and_then(|()| Unit { source: text.bytes(), text: &text, map: None }.parse(ruby));
    SourceFile::new(text, parsed)
}

impl SourceFile {
    pub(crate) fn new(text: SourceText, parsed: Result<Parsed, SyntaxError>) -> Self {
        let Parsed { bodies, errors, comments, frozen_string_literal, has_strict_locals } = parsed
            .unwrap_or_else(|refusal| Parsed {
                bodies: Box::new([lower::empty_body()]),
                errors: Box::new([refusal]),
                ..Parsed::default()
            });
        Self {
            text,
            bodies,
            errors,
            comments,
            frozen_string_literal,
            has_strict_locals,
            is_template: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Parsed {
    pub(crate) bodies: Box<[Body]>,
    pub(crate) errors: Box<[SyntaxError]>,
    pub(crate) comments: Box<[Span]>,
    pub(crate) frozen_string_literal: bool,
    pub(crate) has_strict_locals: bool,
}

fn refusal(message: String) -> SyntaxError {
    SyntaxError { span: Span::default(), message }
}

pub(crate) fn check_readable(text: &SourceText) -> Result<(), SyntaxError> {
    if text.bytes().len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES / MEGABYTE;
        return Err(refusal(format!(
            "the file is larger than the limit of {limit} MB; split it or exclude it"
        )));
    }
    if encoding::is_utf16(text.bytes()) {
        return Err(refusal(
            "the file is encoded as UTF-16, which Ruby cannot read; save it as UTF-8".into(),
        ));
    }
    Ok(())
}

fn check_line_endings(text: &SourceText) -> Result<(), SyntaxError> {
    // Ruby would read one long line, and after a leading comment nothing at all.
    if !text.bytes().contains(&b'\n') && text.bytes().contains(&b'\r') {
        return Err(refusal(
            "the lines end in a lone carriage return, which Ruby takes for a space; \
             save the file with LF or CRLF"
                .into(),
        ));
    }
    Ok(())
}

/// Ruby to parse: a file, or the translation of a template.
#[derive(Clone, Copy)]
pub(crate) struct Unit<'a> {
    pub(crate) source: &'a [u8],
    /// The file that it comes from.
    pub(crate) text: &'a SourceText,
    /// For a template, the way from `source` to `text`.
    pub(crate) map: Option<&'a SourceMap>,
}

impl Unit<'_> {
    /// The result's positions are those in `source`.
    pub(crate) fn parse(self, ruby: (u8, u8)) -> Result<Parsed, SyntaxError> {
        let size = self.source.len();
        let unbounded_stack = size.saturating_mul(STACK_PER_SOURCE_BYTE);
        if unbounded_stack <= STACK_BYTES / 2 {
            return parse_and_lower(self, ruby);
        }
        // Prism is slow to get through runaway nesting, which a file's beginning usually gives away.
        if size > 4 * PREVIEW_BYTES {
            parse_and_lower(Self { source: &self.source[..PREVIEW_BYTES], ..self }, ruby)?;
        }
        let stack = STACK_BYTES.saturating_add(unbounded_stack);
        on_stack(stack, || parse_and_lower(self, ruby))
    }
}

/// Runs `work` on a stack of that size, or on the largest that the system grants.
fn on_stack<T: Send>(bytes: usize, work: impl Fn() -> T + Sync) -> T {
    thread::scope(|scope| {
        let worker = iter::successors(Some(bytes), |bytes| Some(bytes / 2))
            .take_while(|&bytes| bytes > STACK_BYTES)
            .find_map(|bytes| {
                let builder = thread::Builder::new().stack_size(bytes);
                builder.spawn_scoped(scope, &work).ok()
            });
        match worker {
            Some(worker) => worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
            None => work(),
        }
    })
}

fn parse_and_lower(unit: Unit<'_>, ruby: (u8, u8)) -> Result<Parsed, SyntaxError> {
    let options = Options::default().version(nearest_version(ruby)).build();
    let result = ruby_prism::parse_with_options(unit.source, &options);
    let bodies =
        lower::program(&result.node(), unit.text, unit.map).map_err(|span| SyntaxError {
            span: Span::empty_at(span.start),
            message: format!(
                "the code nests deeper than the limit of {MAX_DEPTH} levels, where each link of a \
             chain of calls, operators or `elsif`s counts; split the expression or exclude the file"
            ),
        })?;
    let errors = result.errors().take(MAX_ERRORS).map(|error| SyntaxError {
        span: span_of(error.location()),
        message: unit.text.decode(error.message()).into_owned(),
    });
    let unbalanced = unit.map.and_then(|map| unbalanced_end(&result, map));
    Ok(Parsed {
        bodies,
        errors: unbalanced.map_or_else(|| errors.collect(), |error| [error].into()),
        comments: comments(&result),
        frozen_string_literal: result.frozen_string_literals(),
        has_strict_locals: false,
    })
}

/// Whether a snippet has no syntax error. It must be short enough to need no stack of its own.
pub(crate) fn is_valid(source: &[u8], ruby: (u8, u8)) -> bool {
    let options = Options::default().version(nearest_version(ruby)).build();
    ruby_prism::parse_with_options(source, &options).errors().next().is_none()
}

fn nearest_version(ruby: (u8, u8)) -> Version {
    match ruby {
        (..=2, _) | (3, ..=3) => Version::CRuby3_3,
        (3, 4) => Version::CRuby3_4,
        (3, _) | (4, 0) => Version::CRuby4_0,
        _ => Version::CRuby4_1,
    }
}

fn comments(result: &ParseResult<'_>) -> Box<[Span]> {
    let mut spans: Box<[Span]> = result
        .comments()
        .filter(|comment| comment.type_() == CommentType::InlineComment)
        .map(|comment| {
            let Span { start, end } = span_of(comment.location());
            Span { start, end: end - u32::from(comment.text().ends_with(b"\r")) }
        })
        .collect();
    // A heredoc is read before the rest of the line that opens it.
    spans.sort_unstable();
    spans
}
