//! Instance variables that hold one kind of thing here and another there.

use rigor_core::Explain;
use rigor_ruby_index::Owner;
use rigor_ruby_syntax::{AssignOp, Expr, ExprId, Name, Span, Variable, name};
use rustc_hash::FxHashMap;

use super::scope::LintScope;
use super::value;
use crate::rules::report::Report;
use crate::rules::rule::{ERROR, Rule, SUPPRESSION, WARNING};

/// One instance variable is given literals of unrelated classes.
///
/// # Fires when
///
/// - The methods of a class, in one file, assign it literals of two classes. The one in `initialize`, or else the first, sets the standard.
///
/// ```ruby
/// class Cart
///   def initialize = @items = []
///   def clear = @items = {}
/// end
/// ```
///
/// # Does not fire when
///
/// - One of the values is `nil`, `true` or `false`, or both are numbers.
/// - The assignment is in a block, which may run with another `self`.
/// - A signature declares the variable.
///
/// ```ruby
/// class Cart
///   def initialize = @items = []
///   def close = @items = nil
/// end
/// ```
#[derive(Explain)]
#[explain(id = "def.ivar-write-mismatch", severity = "warning", since = "0.1.0", suppression = SUPPRESSION)]
struct IvarWriteMismatch;
pub(super) const RULE: Rule = Rule::new::<IvarWriteMismatch>([WARNING, WARNING, ERROR]);

/// The literals that a file's methods give to each instance variable.
#[derive(Default)]
pub(super) struct Writes(FxHashMap<(Owner, Name), Vec<Write>>);

struct Write {
    class: Name,
    span: Span,
    line: u32,
    initial: bool,
}

impl Writes {
    pub(super) fn collect(&mut self, scope: &LintScope<'_>) {
        let (body, index) = (scope.body, scope.index());
        let (Some(method), Some(owner)) = (index.context(scope.at).method, index.this(scope.at))
        else {
            return;
        };
        // Going backwards, a block comes just before what it holds.
        let mut block_start = ExprId::at(u32::MAX);
        for id in body.subtree(body.root).rev() {
            match body[id] {
                _ if id >= block_start => {}
                Expr::Block { .. } => block_start = body.subtree(id).next().unwrap_or(id),
                Expr::Assign { target, value }
                | Expr::OpAssign { target, op: AssignOp::Or, value } => {
                    if let Expr::Variable(Variable::Instance(variable)) = body[target]
                        && let Some(class) = value::class_of(&body[value])
                        && !matches!(body[value], Expr::Nil | Expr::Bool(_))
                        && index.declared_variable(owner, variable).is_none()
                    {
                        let (span, initial) = (body.span(target), method == name!("initialize"));
                        let write = Write { class, span, line: scope.line(span), initial };
                        self.0.entry((owner, variable)).or_default().push(write);
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn check(self) -> Vec<Report> {
        let mut reports = Vec::new();
        for ((_, variable), mut writes) in self.0 {
            writes.sort_unstable_by_key(|write| (!write.initial, write.span));
            let Some((standard, others)) = writes.split_first() else { continue };
            for write in others.iter().filter(|write| !are_related(write.class, standard.class)) {
                let message = format!(
                    "`{variable}` is given {} here, but {} on line {}",
                    write.class, standard.class, standard.line
                );
                reports.push(Report::new(RULE, write.span, message));
            }
        }
        reports
    }
}

fn are_related(a: Name, b: Name) -> bool {
    a == b || [a, b].iter().all(|class| matches!(class.as_str(), "Integer" | "Float"))
}
