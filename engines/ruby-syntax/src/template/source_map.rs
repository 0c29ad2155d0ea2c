//! The way from the Ruby that a template was translated into, back to the template.

use std::ops::Range;

use crate::tree::Footprint;
use crate::{AssignOp, Body, Call, Expr, Span};

#[derive(Clone, Default)]
pub(crate) struct SourceMap {
    /// In the order of the Ruby, which they cover with no gap.
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
struct Piece {
    /// Its offset in the Ruby.
    start: u32,
    /// What it stands for in the template.
    origin: Span,
    /// Whether it is those very bytes.
    is_copy: bool,
}

impl SourceMap {
    /// Notes what the Ruby from `start` on stands for.
    pub(super) fn push(&mut self, start: usize, origin: Range<usize>, is_copy: bool) {
        self.pieces.push(Piece { start: start as u32, origin: Span::of(origin), is_copy });
    }

    pub(crate) fn span(&self, span: Span) -> Span {
        let start = self.offset(span.start);
        if span.end <= span.start {
            return Span::empty_at(start);
        }
        let last = self.piece(span.end - 1);
        let end = if last.is_copy { last.offset(span.end) } else { last.origin.end };
        Span { start, end: end.max(start) }
    }

    pub(crate) fn offset(&self, offset: u32) -> u32 {
        let piece = self.piece(offset);
        if piece.is_copy { piece.offset(offset) } else { piece.origin.start }
    }

    /// Whether the template's author wrote this byte of the Ruby.
    pub(crate) fn is_written(&self, offset: u32) -> bool {
        self.piece(offset).is_copy
    }

    /// The part of a comment that lies in the same run of code as its `#`.
    pub(super) fn comment(&self, comment: Span) -> Option<Span> {
        let piece = Some(self.piece(comment.start)).filter(|piece| piece.is_copy)?;
        Some(Span { start: piece.offset(comment.start), end: piece.offset(comment.end) })
    }

    /// Takes every position in a body back to the template.
    pub(super) fn relocate(&self, body: &mut Body) {
        let relocate = |span: &mut Span| *span = self.span(*span);
        for Footprint { node, span, .. } in &mut body.footprints {
            *node = node.filter(|_| self.is_written(span.start));
            relocate(span);
        }
        body.params.list.iter_mut().for_each(|param| relocate(&mut param.span));
        for expr in &mut body.exprs {
            match expr {
                Expr::Call(Call { name_span: span, .. })
                | Expr::OpAssign { op: AssignOp::Call(_, span), .. } => {
                    *span = self.span((*span).into()).into()
                }
                Expr::Block { params, .. } => {
                    params.list.iter_mut().for_each(|param| relocate(&mut param.span));
                }
                Expr::Begin(begin) => {
                    begin.rescues.iter_mut().for_each(|rescue| relocate(&mut rescue.keyword));
                }
                Expr::Def { name_start, .. } => *name_start = self.offset(*name_start),
                _ => {}
            }
        }
    }

    fn piece(&self, offset: u32) -> Piece {
        self.pieces[self.pieces.partition_point(|piece| piece.start <= offset) - 1]
    }
}

impl Piece {
    fn offset(self, offset: u32) -> u32 {
        self.origin.start.saturating_add(offset - self.start).min(self.origin.end)
    }
}
