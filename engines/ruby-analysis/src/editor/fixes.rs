//! The edits that correct or silence a diagnostic.

use rigor_ruby_syntax::{Body, Expr, ExprId, Position, Span, Template};

use super::document::Document;
use crate::queries::place::{Range, range};
use crate::queries::syntax::is_word;
use crate::rules::{MARKER, Rule, directive};

/// New text for a range, which is empty if the text is only inserted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replacement {
    /// What goes.
    pub range: Range,
    /// What comes in its place.
    pub text: String,
}

impl Document<'_> {
    /// Writes a diagnostic's `suggestion` over the slip that its `message` names. The slip may be
    /// what the diagnostic points `at`, a key or keyword of that call, or a word of that comment.
    pub fn correction(&self, at: Range, message: &str, suggestion: &str) -> Option<Replacement> {
        let text = self.text();
        let at = Span { start: text.offset(at.start)?, end: text.offset(at.end)? };
        // `a.b = c` calls `b=`, and spells only `b`.
        let meant = suggestion.strip_suffix('=').unwrap_or(suggestion);
        let (span, _) = (self.places_about(at).into_iter().flat_map(|span| self.words(span)))
            .map(|span| (span, text.slice(span)))
            .filter(|(_, word)| word != meant && message.contains(&**word))
            .min_by_key(|(_, word)| strsim::osa_distance(word, meant))?;
        Some(Replacement { range: range(text, span), text: meant.to_owned() })
    }

    /// A comment that silences `rule` on a line, unless the line ends where none can stand.
    pub fn line_suppression(&self, line: u32, rule: Rule) -> Option<Replacement> {
        let (text, id) = (self.text(), rule.id());
        let start = text.offset(Position { line, column: 1 })?;
        let column = text.line(line).trim_end().chars().count() as u32 + 1;
        let end = text.offset(Position { line, column })?;
        let mut comments = self.file().syntax.comments.iter();
        let comment = comments.find(|comment| (start..end).contains(&comment.start));
        let marker = format!("{MARKER} ");
        let listed =
            memchr::memmem::find(&text.bytes()[start as usize..end as usize], marker.as_bytes());
        // Only one directive of a comment counts, and none after a quote.
        let attempts = [
            listed.map(|at| (start + (at + marker.len()) as u32, format!("{id}, "))),
            (self.view.markup() == Some(Template::Erb))
                .then(|| (end, format!("<%# {MARKER} {id} %>"))),
            Some((end, format!(" # {MARKER} {id}"))),
            comment.map(|comment| (comment.start, format!("# {MARKER} {id} "))),
        ];
        let directive_before = comment.and_then(|&it| Some(directive(&text.slice(it))?.0));
        let works = |(offset, inserted): &(u32, String)| {
            let edited = self.with(Span { start: *offset, end: *offset }, inserted);
            let syntax = &edited.file().syntax;
            let silences = |comment: &Span| {
                directive(&syntax.text.slice(*comment)).is_some_and(|it| !it.0 && it.1.contains(id))
            };
            syntax.errors.len() <= self.file().syntax.errors.len()
                && syntax.comments.iter().any(|it| {
                    (*offset..offset + inserted.len() as u32).contains(&it.start.max(*offset))
                        && it.end > *offset
                        && silences(it)
                })
        };
        let is_for_file = directive_before == Some(true);
        let (offset, inserted) =
            attempts.into_iter().flatten().find(works).filter(|_| !is_for_file)?;
        Some(Replacement {
            range: range(text, Span { start: offset, end: offset }),
            text: inserted,
        })
    }

    /// A line that silences `rule` in the whole file, below any shebang and magic comments.
    pub fn file_suppression(&self, rule: Rule) -> Replacement {
        let text = self.text();
        let is_magic = |&line: &u32| {
            let line = text.line(line);
            let words = ["#!", "-*-", "coding", "frozen_string_literal:", "typed:", "rbs_inline:"];
            line.trim_start_matches(['<', '%', '-']).starts_with('#')
                && words.iter().any(|word| line.contains(word))
        };
        let line = (1..text.line_count()).take_while(is_magic).count() as u32 + 1;
        let is_crlf = memchr::memchr(b'\n', text.bytes())
            .is_some_and(|at| text.bytes()[..at].ends_with(b"\r"));
        let (position, ending) =
            (Position { line, column: 1 }, if is_crlf { "\r\n" } else { "\n" });
        Replacement {
            range: position..position,
            text: self.view.comment_line(&format!("{MARKER}-file {}", rule.id())) + ending,
        }
    }

    /// The span itself and, if it names a call, the keys and keywords that the call is given.
    fn places_about(&self, at: Span) -> Vec<Span> {
        let mut places = vec![at];
        for body in &self.file().syntax.bodies {
            for (id, expr) in body.exprs() {
                let args = match *expr {
                    Expr::Call(call) if call.name_span() == at => call.args,
                    Expr::Super { args: Some(args), .. } if body.span(id).start == at.start => args,
                    _ => continue,
                };
                places.extend(body[args].iter().flat_map(|&arg| keys(body, arg)));
            }
        }
        places
    }

    /// The names and rule ids in a span.
    fn words(&self, span: Span) -> Vec<Span> {
        let bytes =
            self.text().bytes().get(span.start as usize..span.end as usize).unwrap_or_default();
        let (mut words, mut start) = (Vec::new(), span.start);
        for word in bytes.split(|byte| !is_word(*byte) && !b"?!.-".contains(byte)) {
            let end = start + word.len() as u32;
            words.extend((start < end).then_some(Span { start, end }));
            start = end + 1;
        }
        words
    }
}

fn keys(body: &Body, argument: ExprId) -> Vec<Span> {
    match &body[argument] {
        Expr::Symbol(_) | Expr::String(_) => vec![body.span(argument)],
        Expr::Hash { entries, .. } => {
            entries.iter().filter_map(|entry| Some(body.span(entry.key?))).collect()
        }
        _ => Vec::new(),
    }
}
