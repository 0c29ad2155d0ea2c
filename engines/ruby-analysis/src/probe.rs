//! Conditions by which code asks what kind of Ruby it runs on.

use rigor_ruby_syntax::{Body, Expr, ExprId};

/// Whether a condition tests the version, the platform or what is loaded. The code under it may
/// be meant for another Ruby than the target, so what it lacks on ours is no bug.
pub(crate) fn is_probe(body: &Body, condition: ExprId) -> bool {
    body.subtree(condition).any(|id| match &body[id] {
        Expr::Constant { name, .. } => {
            let name = name.as_str();
            name.starts_with("RUBY_")
                || name.ends_with("VERSION")
                || matches!(name, "RbConfig" | "Version")
        }
        Expr::Defined(tested) => !matches!(body[*tested], Expr::Variable(_) | Expr::Yield(_)),
        Expr::Call(call) => match call.name.as_str() {
            "const_defined?"
            | "method_defined?"
            | "private_method_defined?"
            | "public_method_defined?"
            | "instance_method"
            | "instance_methods"
            | "win_platform?"
            | "java_platform?"
            | "ruby_version" => true,
            "respond_to?" => call.receiver.is_some_and(|receiver| {
                !matches!(body[receiver], Expr::Variable(_) | Expr::Call(_) | Expr::SelfRef)
            }),
            _ => false,
        },
        _ => false,
    })
}
