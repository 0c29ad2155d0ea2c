//! The parameters of the call whose arguments are being written.

use std::ops::Range;

use rigor_ruby_syntax::{Body, BodyId, Call, CallForm, Expr, ExprId, Position, Span};

use super::document::Document;
use super::hover::{MAX_METHODS, method_label};
use crate::queries::signature::Signatures;
use crate::queries::syntax::{is_word, word_of};

/// What may be missing at the cursor for the call to parse.
const MENDS: [&str; 3] = [")", "nil", "nil)"];

/// The ways to call a method.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignatureHelp {
    /// Each overload of each method that the call may reach.
    pub signatures: Vec<SignatureLabel>,
    /// The first of them that takes the argument at the cursor.
    pub active: usize,
}

/// One overload.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignatureLabel {
    /// Such as `Cart#add: (Item item, ?count: Integer) -> Cart`.
    pub text: String,
    /// The bytes of each parameter in the text.
    pub parameters: Vec<Range<usize>>,
    /// The one that takes the argument at the cursor.
    pub active: Option<usize>,
}

/// The argument at the cursor.
#[derive(Clone, Copy)]
enum CurrentArgument<'b> {
    Positional(usize),
    /// With its name, once that is written.
    Keyword(Option<&'b str>),
}

impl Document<'_> {
    /// `None` outside the arguments of a call whose method is known. The code need not parse.
    pub fn signature_help(&self, position: Position) -> Option<SignatureHelp> {
        let cursor = self.text().offset(position)?;
        let errors = |document: &Self| document.file().syntax.errors.len();
        let here = Span { start: cursor, end: cursor };
        // After a comma or a space, the parser would take the next line for the argument.
        let is_awaited = self.text().bytes()[..cursor as usize].trim_ascii_end().ends_with(b",");
        let mends = MENDS.iter().filter(|_| errors(self) > 0 || is_awaited);
        let mended = mends.map(|mend| self.with(here, mend)).min_by_key(errors);
        mended.as_ref().filter(|it| errors(it) <= errors(self)).unwrap_or(self).help_at(cursor)
    }

    fn help_at(&self, cursor: u32) -> Option<SignatureHelp> {
        let file = &self.file().syntax;
        let calls = (0..).map(BodyId).zip(&file.bodies).flat_map(|(at, body)| {
            body.exprs().filter_map(move |(id, expr)| match *expr {
                Expr::Call(call) => Some((at, body, id, call)),
                _ => None,
            })
        });
        let around =
            calls.filter(|(_, body, id, call)| self.takes_argument(body, *id, call, cursor));
        let (at, body, id, call) = around.max_by_key(|(.., call)| call.name_span().start)?;
        let spelling = Signatures::new(self.view.model);
        let callees = self.callees(at, &self.typed(&spelling.context, at), id)?;
        let argument = self.current_argument(body, &call, cursor);
        let mut signatures = Vec::new();
        for method in callees.methods.iter().take(MAX_METHODS) {
            let label = method_label(Some(method.owner), method.name);
            let overloads = spelling.of(method).into_iter();
            signatures.extend(overloads.map(|it| SignatureLabel::new(&label, &it, argument)));
        }
        let active = signatures.iter().position(|it| it.active.is_some()).unwrap_or(0);
        (!signatures.is_empty()).then_some(SignatureHelp { signatures, active })
    }

    fn takes_argument(&self, body: &Body, id: ExprId, call: &Call, cursor: u32) -> bool {
        let (bytes, name) = (self.text().bytes(), call.name_span());
        let is_written_out = call.form == CallForm::Plain
            && bytes.get(name.start as usize).is_some_and(|&it| is_word(it));
        let block = call.block.filter(|&it| matches!(body[it], Expr::Block { .. }));
        let end = block.map_or(body.span(id).end, |it| body.span(it).start) as usize;
        let written = bytes.get(name.end as usize..end).unwrap_or_default().trim_ascii_end();
        let is_closed = written.starts_with(b"(") && written.ends_with(b")");
        let last = name.end + written.len() as u32 - u32::from(is_closed);
        is_written_out && name.end < cursor && cursor <= last
    }

    fn current_argument<'b>(
        &self,
        body: &'b Body,
        call: &Call,
        cursor: u32,
    ) -> CurrentArgument<'b> {
        let is_passed = |id: ExprId| {
            let between = self.text().bytes().get(body.span(id).end as usize..cursor as usize);
            between.is_some_and(|it| it.contains(&b','))
        };
        let arguments = &body[call.args];
        for &id in arguments.iter().filter(|&&it| body.span(it).start <= cursor) {
            if let Expr::Hash { entries, braces: false } = &body[id] {
                let entry = entries.iter().find(|it| !is_passed(it.value));
                return CurrentArgument::Keyword(entry.and_then(|it| word_of(&body[it.key?])));
            }
        }
        CurrentArgument::Positional(arguments.iter().filter(|&&it| is_passed(it)).count())
    }
}

impl SignatureLabel {
    fn new(method: &str, overload: &str, argument: CurrentArgument<'_>) -> Self {
        let text = format!("{method}: {overload}");
        let parameters = parameters(&text, method.len());
        let written = || parameters.iter().map(|it| text[it.clone()].trim_start_matches('?'));
        let is_keyword = |it: &str| keyword(it).is_some() || it.starts_with("**");
        let active = match argument {
            CurrentArgument::Positional(position) => {
                let rest = written().position(|it| it.starts_with('*') && !is_keyword(it));
                let count = written().take_while(|it| !is_keyword(it)).count();
                (rest.filter(|&rest| rest <= position))
                    .or((position < count).then_some(position))
                    .or(written().position(is_keyword))
            }
            CurrentArgument::Keyword(Some(name)) => (written()
                .position(|it| keyword(it) == Some(name)))
            .or(written().position(|it| it.starts_with("**"))),
            CurrentArgument::Keyword(None) => None,
        };
        Self { text, parameters, active }
    }
}

/// The parts of the first list in parentheses after `from`, between its own commas.
fn parameters(text: &str, from: usize) -> Vec<Range<usize>> {
    let (mut found, mut depth, mut start, mut is_quoted) = (Vec::new(), 0, None, false);
    for (at, byte) in text.bytes().enumerate().skip(from) {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' if depth == 0 => (depth, start) = (1, Some(at + 1)),
            b'(' | b'[' | b'{' => depth += 1,
            b',' | b')'
                if depth == 1
                    && let Some(first) = start =>
            {
                found.extend((first < at && &text[first..at] != "?").then_some(first..at));
                start = Some(at + 2);
                if byte == b')' {
                    break;
                }
            }
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    found
}

fn keyword(parameter: &str) -> Option<&str> {
    parameter.split_once(": ").map(|(name, _)| name).filter(|name| name.bytes().all(is_word))
}
