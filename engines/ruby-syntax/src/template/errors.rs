//! Syntax errors in a template's terms, where prism would speak of what the translation added.

use ruby_prism::ParseResult;

use super::{OUTPUT, SourceMap, TEXT};
use crate::SyntaxError;
use crate::lower::{span_of, template_method};

/// An `end` too many closes the template's method, and one too few leaves it open.
pub(crate) fn unbalanced_end(result: &ParseResult<'_>, map: &SourceMap) -> Option<SyntaxError> {
    let first_error = result.errors().next()?.location().start();
    let method = template_method(&result.node())?;
    let error = |span, message: &str| SyntaxError { span, message: message.into() };
    if let Some(end) = method.end_keyword_loc().map(span_of).filter(|it| it.start < it.end) {
        return (end.end <= first_error && map.is_written(end.start))
            .then(|| error(end, "unexpected `end`; nothing is open here"));
    }
    let statements = method.body()?.as_statements_node()?.body();
    let spans = statements.iter().map(|statement| span_of(statement.location()));
    let last = spans.filter(|span| map.offset(span.start) < map.span(*span).end).last()?;
    let is_outside = |offset| !(last.start..last.end).contains(&offset);
    let is_sound = result.errors().all(|error| {
        let at = error.location().start();
        is_outside(at) && !map.is_written(at)
    });
    let message = "an `end` is missing, for this or for something inside it";
    is_sound.then(|| error(last, message))
}

/// Calls the variables that stand for text and output what they are.
pub(super) fn reword(error: SyntaxError, ruby: &[u8]) -> SyntaxError {
    let token = ruby.get(error.span.start as usize..error.span.end as usize);
    let mut meanings = [(TEXT, "text"), (OUTPUT, "output")].into_iter();
    match meanings.find(|(variable, _)| token == Some(variable.as_bytes())) {
        Some((_, meant)) => {
            SyntaxError { message: error.message.replace("global variable", meant), ..error }
        }
        None => error,
    }
}
