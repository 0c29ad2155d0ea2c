//! What a gemspec says with literals.

use rigor_ruby_syntax::{Body, Expr, ExprId, SourceFile};

use crate::survey::Names;

/// The gems that are needed at run time.
pub(crate) fn dependencies(gemspec: &SourceFile) -> Names {
    let named = |method| arguments(gemspec, method).filter_map(|it| it.into_iter().next());
    // An older gemspec lists its development dependencies again, for a RubyGems that lacked them.
    let development: Names = named("add_development_dependency").collect();
    let plain = named("add_dependency").filter(|it| !development.contains(it));
    plain.chain(named("add_runtime_dependency")).collect()
}

/// The folders on the load path. `lib` is always among them.
pub(crate) fn require_paths(gemspec: &SourceFile) -> Names {
    let paths = arguments(gemspec, "require_paths=").chain(arguments(gemspec, "require_path="));
    let relative = paths.flatten().filter(|it| !it.starts_with(['/', '.']));
    relative.chain(["lib".to_owned()]).collect()
}

/// The strings in the first argument of each call of `method`.
fn arguments(gemspec: &SourceFile, method: &str) -> impl Iterator<Item = Vec<String>> {
    let body = &gemspec.bodies[0];
    body.exprs().filter_map(move |(_, expr)| match expr {
        Expr::Call(call) if call.name.as_str() == method => {
            Some(strings(body, *body[call.args].first()?))
        }
        _ => None,
    })
}

fn strings(body: &Body, id: ExprId) -> Vec<String> {
    let text = |id| match &body[id] {
        Expr::String(text) => Some(text.to_string()),
        _ => None,
    };
    body.subtree(id).filter_map(text).collect()
}
