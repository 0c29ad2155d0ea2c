//! The strings that may name something without being just its name.

use rigor_ruby_syntax::{Body, Expr, ExprId};

use super::syntax::{is_word, parents, word_of};

/// Whether a string is evaluated, or looks like a template.
pub(super) fn is_code(body: &Body, string: ExprId) -> bool {
    let whole =
        parents(body, string).next().filter(|&it| matches!(body[it], Expr::Interpolated { .. }));
    let evaluates = |id| match body[id] {
        Expr::Call(call) => call.name.as_str().ends_with("eval") && call.block.is_none(),
        _ => false,
    };
    word_of(&body[string]).is_some_and(|text| text.contains("<%"))
        || parents(body, whole.unwrap_or(string)).take(2).any(evaluates)
}

/// Whether the expression is text with interpolation, which could come out as the name.
pub(super) fn may_spell(body: &Body, id: ExprId, name: &str) -> bool {
    let Expr::Interpolated { parts, .. } = body[id] else { return false };
    let literal = |part: Option<&ExprId>| match part.map(|&it| &body[it]) {
        Some(Expr::String(text)) => &**text,
        _ => "",
    };
    let parts = &body[parts];
    let texts = parts.iter().map(|it| literal(Some(it)));
    let says_enough = |byte| is_word(byte) && byte != b'_' || byte == b'=' || byte == b'?';
    name.starts_with(literal(parts.first()))
        && name.ends_with(literal(parts.last()))
        && texts.clone().all(|text| name.contains(text))
        && texts.flat_map(str::bytes).any(says_enough)
}
