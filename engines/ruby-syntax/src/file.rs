//! Parsing one file, and the limits on what is parsed.

use std::ops::Index;
use std::sync::Arc;
use std::{iter, panic, thread};

use ruby_prism::{CommentType, Options, ParseResult, Version};

use crate::lower::{self, span_of};
use crate::{Body, BodyId, SourceText, Span, encoding};

/// The size of the largest file that is parsed.
pub const MAX_FILE_BYTES: usize = 10 * MEGABYTE;

/// The depth of the deepest tree that is lowered, counted across nested bodies. Each link of a
/// chain of calls, operators or `elsif`s is a level.
pub const MAX_DEPTH: u32 = 2_000;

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
    /// The `#` comments in order, without line endings.
    pub comments: Box<[Span]>,
    /// Whether a magic comment freezes string literals.
    pub frozen_string_literal: bool,
}

impl Index<BodyId> for SourceFile {
    type Output = Body;

    fn index(&self, id: BodyId) -> &Body {
        &self.bodies[id.index()]
    }
}

/// Something that keeps a file from being read as Ruby.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Where it is.
    pub span: Span,
    /// What is wrong.
    pub message: String,
}

/// Parses a file with the grammar nearest to the version `ruby`, given as major and minor.
///
/// After syntax errors, what the parser recovered is lowered. A file that is past a limit, or
/// saved in a form that Ruby cannot read, has an empty top level and one error. The thread needs
/// a stack of [`STACK_BYTES`].
pub fn parse(bytes: Arc<[u8]>, ruby: (u8, u8)) -> SourceFile {
    let text = SourceText::new(bytes);
    let Parsed { bodies, errors, comments, frozen_string_literal } =
        parse_within_limits(&text, ruby).unwrap_or_else(|refusal| Parsed {
            bodies: Box::new([lower::empty_body()]),
            errors: Box::new([refusal]),
            ..Parsed::default()
        });
    SourceFile { text, bodies, errors, comments, frozen_string_literal }
}

#[derive(Default)]
struct Parsed {
    bodies: Box<[Body]>,
    errors: Box<[SyntaxError]>,
    comments: Box<[Span]>,
    frozen_string_literal: bool,
}

fn parse_within_limits(text: &SourceText, ruby: (u8, u8)) -> Result<Parsed, SyntaxError> {
    let refusal = |message| SyntaxError { span: Span::default(), message };
    let size = text.bytes().len();
    if size > MAX_FILE_BYTES {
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
    // Ruby would read one long line, and after a leading comment nothing at all.
    if text.line_count() == 1 && !text.bytes().ends_with(b"\n") && text.bytes().contains(&b'\r') {
        return Err(refusal(
            "the lines end in a lone carriage return, which Ruby takes for a space; \
             save the file with LF or CRLF"
                .into(),
        ));
    }
    let unbounded_stack = size.saturating_mul(STACK_PER_SOURCE_BYTE);
    if unbounded_stack <= STACK_BYTES / 2 {
        return parse_and_lower(text, ruby);
    }
    // Prism is slow to get through runaway nesting, which a file's beginning usually gives away.
    if size > 4 * PREVIEW_BYTES {
        parse_and_lower(&SourceText::new(text.bytes()[..PREVIEW_BYTES].into()), ruby)?;
    }
    let stack = STACK_BYTES.saturating_add(unbounded_stack);
    on_stack(stack, || parse_and_lower(text, ruby))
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

fn parse_and_lower(text: &SourceText, ruby: (u8, u8)) -> Result<Parsed, SyntaxError> {
    let options = Options::default().version(nearest_version(ruby)).build();
    let result = ruby_prism::parse_with_options(text.bytes(), &options);
    let bodies = lower::program(&result.node(), text).map_err(|span| SyntaxError {
        span: Span::empty_at(span.start),
        message: format!(
            "the code nests deeper than the limit of {MAX_DEPTH} levels, where each link of a \
             chain of calls, operators or `elsif`s counts; split the expression or exclude the file"
        ),
    })?;
    let errors = result.errors().take(MAX_ERRORS).map(|error| SyntaxError {
        span: span_of(error.location()),
        message: text.decode(error.message()).into_owned(),
    });
    Ok(Parsed {
        bodies,
        errors: errors.collect(),
        comments: comments(&result),
        frozen_string_literal: result.frozen_string_literals(),
    })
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
