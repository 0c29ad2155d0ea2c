//! Whether the code has tested something that a nil depends on, in a way that types do not follow.

use rigor_ruby_syntax::{Body, Expr, ExprId, Name, Variable};

use super::state::{Inference, Test};

/// Something that an expression's value depends on.
#[derive(Clone, Copy, PartialEq)]
enum Dependency {
    Variable(Variable),
    Constant(Name),
    /// The state of `self`.
    Own,
}

impl Inference<'_> {
    pub(super) fn note_test(&mut self, condition: ExprId, construct: ExprId) {
        self.tests.push(Test { condition, construct });
    }

    /// `receiver` has just been evaluated, and may be nil.
    pub(super) fn is_guarded(&self, receiver: ExprId) -> bool {
        let body = self.body;
        let tests = || self.tests.iter().filter(move |test| test.condition < receiver);
        let governs = |test: &Test, id: ExprId| body.contains(test.construct, id);
        let variable @ Expr::Variable(own) = &body[receiver] else {
            let causes: Vec<_> = dependencies(body, receiver).collect();
            return tests()
                .any(|it| dependencies(body, it.condition).any(|it| causes.contains(&it)));
        };
        let assignments = || {
            self.assignments.iter().filter_map(|&id| match body[id] {
                Expr::Assign { target, value } | Expr::OpAssign { target, value, .. } => {
                    Some((id, target, value))
                }
                _ => None,
            })
        };
        let is_own = |&(id, target, _): &(ExprId, ExprId, ExprId)| {
            id < receiver && body.subtree(target).any(|part| body[part] == *variable)
        };
        let own_assignments: Vec<_> = assignments().filter(is_own).collect();
        if let Some(&(.., value)) = own_assignments.last()
            && matches!(body[value], Expr::Variable(Variable::Local(_)))
            && self.is_guarded(value)
        {
            return true;
        }
        let (deciding, later): (Vec<&Test>, Vec<_>) = tests().partition(|test| {
            own_assignments.iter().any(|it| governs(test, it.0)) && !governs(test, receiver)
        });
        let mut causes: Vec<_> =
            own_assignments.iter().flat_map(|it| dependencies(body, it.0)).collect();
        causes.extend(deciding.iter().flat_map(|test| dependencies(body, test.condition)));
        // A flag that is set beside the value tells whether the value was. So does a stored test of it.
        let tells = |&(id, _, value): &(ExprId, ExprId, ExprId)| {
            deciding.iter().any(|test| governs(test, id))
                || dependencies(body, value).any(|it| it == Dependency::Variable(*own))
        };
        causes.extend(assignments().filter(tells).filter_map(|it| dependencies(body, it.1).next()));
        let first = own_assignments.first().map(|it| it.0).unwrap_or_default();
        later.iter().filter(|test| test.condition > first || governs(test, receiver)).any(|test| {
            dependencies(body, test.condition).any(|it| {
                causes.contains(&it)
                    && !(it == Dependency::Variable(*own) && is_plain_test(body, test.condition))
            })
        })
    }
}

/// Whether narrowing has already drawn all there is from a test of one variable.
fn is_plain_test(body: &Body, condition: ExprId) -> bool {
    match &body[condition] {
        Expr::Variable(_) => true,
        Expr::Call(call) if matches!(call.name.as_str(), "nil?" | "!") => {
            call.receiver.is_some_and(|operand| is_plain_test(body, operand))
        }
        _ => false,
    }
}

fn dependencies(body: &Body, id: ExprId) -> impl Iterator<Item = Dependency> {
    body.subtree(id).filter_map(|id| match &body[id] {
        Expr::Variable(Variable::Instance(_)) | Expr::SelfRef => Some(Dependency::Own),
        Expr::Variable(variable) => Some(Dependency::Variable(*variable)),
        Expr::Constant { name, .. } => Some(Dependency::Constant(*name)),
        Expr::Call(call) if call.receiver.is_none() => Some(Dependency::Own),
        _ => None,
    })
}
