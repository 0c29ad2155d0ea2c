//! Conditions by which code asks what kind of Ruby it runs on.

use rigor_ruby_syntax::{Body, Expr, ExprId, Variable};

/// Whether a condition tests the version, the platform, a switch or what is loaded. The code under
/// it may be meant for another Ruby than the target, so what it lacks on ours is no bug.
pub fn is_environment_test(body: &Body, condition: ExprId) -> bool {
    matches!(body[condition], Expr::Constant { .. })
        || body.subtree(condition).any(|id| tests_environment(body, id))
}

fn tests_environment(body: &Body, id: ExprId) -> bool {
    match &body[id] {
        Expr::Constant { name, .. } => {
            let name = name.as_str();
            name.starts_with("RUBY_")
                || name.ends_with("VERSION")
                || matches!(name, "RbConfig" | "Version")
        }
        Expr::Variable(Variable::Global(name)) => {
            matches!(name.as_str(), "$LOADED_FEATURES" | "$\"")
        }
        Expr::Defined(tested) => !matches!(body[*tested], Expr::Variable(_) | Expr::Yield(_)),
        Expr::Call(call) => {
            match (call.name.as_str(), call.receiver.map(|receiver| &body[receiver])) {
                ("respond_to?", Some(receiver)) => {
                    !matches!(receiver, Expr::Variable(_) | Expr::Call(_) | Expr::SelfRef)
                }
                ("name" | "to_s", Some(Expr::Call(inner))) => inner.name.as_str() == "class",
                (name, _) => is_reflection(name) || is_platform_test(name),
            }
        }
        _ => false,
    }
}

fn is_reflection(method: &str) -> bool {
    matches!(
        method,
        "const_defined?"
            | "method_defined?"
            | "private_method_defined?"
            | "public_method_defined?"
            | "instance_method"
            | "instance_methods"
            | "methods"
            | "public_methods"
            | "arity"
            | "parameters"
            | "constants"
            | "loaded_specs"
    )
}

fn is_platform_test(method: &str) -> bool {
    matches!(
        method,
        "win_platform?"
            | "java_platform?"
            | "ruby_version"
            | "jruby?"
            | "truffleruby?"
            | "mri?"
            | "rubinius?"
            | "java?"
            | "windows?"
            | "mswin?"
            | "mingw?"
            | "linux?"
            | "darwin?"
            | "macos?"
            | "mac?"
            | "unix?"
    )
}
