//! Which expressions are so plainly written that a reader can see their values.
//!
//! Inference knows of many a condition that it is always true. Code that is prepared for other
//! values is not wrong, though, so a lint calls only these pointless.

use rigor_ruby_syntax::{Call, Expr, ExprId, Variable};
use rigor_ruby_types::Type;

use super::scope::LintScope;
use super::value;

/// How many expressions one question may visit. A longer argument would convince no reader.
const MAX_STEPS: u32 = 32;

/// Methods of the core classes whose result has the same class whatever the receiver holds.
#[rustfmt::skip]
const CLASS_KEEPING: &[&str] = &[
    "%", "&", "*", "+", "-", "/", "|", "chars", "chomp", "collect", "compact", "count", "downcase",
    "each", "filter", "filter_map", "find_all", "flat_map", "flatten", "grep", "grep_v", "gsub",
    "join", "keys", "length", "lines", "map", "merge", "reject", "reverse", "scan", "select",
    "size", "sort", "sort_by", "split", "strip", "sub", "to_a", "to_f", "to_i", "to_s", "to_sym",
    "uniq", "upcase", "values",
];

/// The type of a plain expression, which it has in every program that holds this body.
pub(super) fn plain_type(scope: &LintScope<'_>, id: ExprId) -> Option<Type> {
    let id = scope.bare(id);
    if !is_plain(scope, id, &mut { MAX_STEPS }) {
        return None;
    }
    let ty = scope.own_type(id);
    // A script keeps its switches in variables of the top level.
    let is_switch = scope.at.is_top_level()
        && matches!(scope.body[id], Expr::Variable(_))
        && matches!(ty, Type::NIL | Type::TRUE | Type::FALSE);
    (ty != Type::BOT && ty.known() == ty && !is_switch).then(|| ty.with_frozen(false))
}

fn is_plain(scope: &LintScope<'_>, id: ExprId, steps_left: &mut u32) -> bool {
    let Some(fewer) = steps_left.checked_sub(1) else { return false };
    *steps_left = fewer;
    let (body, id) = (scope.body, scope.bare(id));
    let mut is_plain = |id| is_plain(scope, id, steps_left);
    match &body[id] {
        Expr::Variable(Variable::Local(local)) => {
            scope.sole_value(*local, id).is_some_and(is_plain)
        }
        Expr::Assign { value, .. } => is_plain(*value),
        Expr::If { then, otherwise, .. } => then.iter().chain(otherwise).copied().all(is_plain),
        Expr::Call(Call { name, receiver: Some(receiver), .. })
            if CLASS_KEEPING.contains(&name.as_str()) =>
        {
            // A constant's value may be a setting, but its class is not.
            matches!(body[*receiver], Expr::Constant { .. })
                && scope.class_named(*receiver).is_none()
                || is_plain(*receiver)
        }
        Expr::Call(Call { receiver: Some(receiver), args, block: None, .. }) => {
            let mut operands = [receiver].into_iter().chain(&body[*args]).copied();
            operands.clone().all(is_plain)
                && operands.all(|it| scope.own_type(it).is_literal())
                && scope.own_type(id).is_literal()
        }
        expr => value::class_of(expr).is_some(),
    }
}
