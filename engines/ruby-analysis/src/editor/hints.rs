//! What each method returns, to be shown after its parameters.

use std::ops::RangeInclusive;

use rigor_ruby_syntax::{Body, Expr, ParamKind, Position, SourceFile, Span, name};

use super::document::Document;
use crate::queries::signature::spelled;
use crate::queries::syntax::name_span;

/// The inferred result of one `def`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReturnHint {
    /// Just after the parameters, or after the name if there are none.
    pub position: Position,
    /// The type, in RBS.
    pub type_text: String,
}

impl Document<'_> {
    /// The hints on these lines, in order. A method has none if its result is unknown, if it is an
    /// `initialize`, or if an annotation beside it already says what it returns.
    pub fn return_hints(&self, lines: RangeInclusive<u32>) -> Vec<ReturnHint> {
        let (file, context) = (&self.file().syntax, self.view.model.context());
        let mut hints = Vec::new();
        for outer in &file.bodies {
            for (id, expr) in outer.exprs() {
                let Expr::Def { name, body, .. } = *expr else { continue };
                let Some(span) = name_span(file, outer, id) else { continue };
                let position = file.text.position(end_of_header(file, &file[body], span));
                if name == name!("initialize")
                    || !lines.contains(&position.line)
                    || self.index().declared.annotation(self.stand_in(body)).is_some()
                {
                    continue;
                }
                let type_text = spelled(self.typed(&context, body).returns);
                if type_text != "untyped" {
                    hints.push(ReturnHint { position, type_text });
                }
            }
        }
        hints.sort_by_key(|hint| hint.position);
        hints
    }
}

fn end_of_header(file: &SourceFile, body: &Body, name: Span) -> u32 {
    let ends = body.params.list.iter().map(|param| match (param.default, param.kind) {
        (Some(default), _) => body.span(default).end,
        (None, ParamKind::RequiredKeyword) => param.span.end + 1,
        (None, _) => param.span.end,
    });
    let (bytes, last) = (file.text.bytes(), ends.fold(name.end, u32::max));
    let mut after_name = bytes.iter().skip(name.end as usize);
    if after_name.find(|byte| !b" \t".contains(byte)) != Some(&b'(') {
        return last;
    }
    let is_in_comment = |offset: u32| {
        let next = file.comments.partition_point(|comment| comment.end <= offset);
        file.comments.get(next).is_some_and(|comment| comment.contains(offset))
    };
    // While the parenthesis is still to be typed, the body's start ends the search.
    let limit = body.span(body.root).start.min(bytes.len() as u32);
    let closes = |&offset: &u32| bytes[offset as usize] == b')' && !is_in_comment(offset);
    (last..limit).find(closes).map_or(last, |offset| offset + 1)
}
