//! `class_eval`, `instance_eval` and `eval`, with a block or with text.

use rigor_ruby_syntax::Expr;

use super::DefiningCall;
use crate::outline::names::{HOLE, NamePattern, Spelling};
use crate::outline::place::Place;
use crate::outline::{Definition, MethodSource, TargetId};

pub(super) fn rewrite(site: &mut DefiningCall<'_, '_>) -> bool {
    let (module, singleton) = match site.name.as_str() {
        "class_eval" | "module_eval" | "class_exec" | "module_exec" => {
            let module = site.module();
            (module, site.walker.singleton(module))
        }
        "instance_eval" | "instance_exec" => {
            let singleton = site.singleton();
            (singleton, singleton)
        }
        // With a binding, the text could be evaluated anywhere.
        "eval" if site.is_on_self() && site.args.len() > 1 && !is_own_binding(site) => {
            (TargetId::UNKNOWN, TargetId::UNKNOWN)
        }
        "eval" if site.is_on_self() => (site.place.definee, site.place.this),
        _ => return false,
    };
    match (site.call.block.map(|block| (block, site.expr(block))), site.args.first()) {
        // Running a caller's block on an instance is how DSLs work; it seldom defines methods.
        (Some((_, Expr::BlockPass(_))), _) if module == singleton => {}
        (Some((_, Expr::BlockPass(_))), _) => open_wide(site, module),
        (Some(_), _) if module != singleton => site.walk_block_within(module),
        (Some((block, _)), _) => {
            let mut inside = Place { tentative: true, ..site.place.within(module, singleton) };
            site.walker.walk(block, &mut inside);
        }
        (None, Some(&code)) => {
            for text in site.texts(&[code]) {
                read_code(site, &text, module, singleton);
            }
        }
        (None, None) => {}
    }
    true
}

fn is_own_binding(site: &DefiningCall<'_, '_>) -> bool {
    match site.expr(site.args[1]) {
        Expr::Call(call) => call.receiver.is_none() && call.name.as_str() == "binding",
        other => *other == Expr::Nil,
    }
}

/// Anything at all may have been defined on the module.
pub(super) fn open_wide(site: &mut DefiningCall<'_, '_>, module: TargetId) {
    let singleton = site.walker.singleton(module);
    site.define(module, Definition::OpenMethods(NamePattern::default()));
    site.define(singleton, Definition::OpenMethods(NamePattern::default()));
    site.define(module, Definition::OpenConstants(NamePattern::default()));
}

/// Finds the `def`s in text that has holes, and so cannot be parsed.
fn read_code(site: &mut DefiningCall<'_, '_>, code: &str, module: TargetId, singleton: TargetId) {
    let is_name_part =
        |c: char| c.is_alphanumeric() || matches!(c, '_' | '?' | '!' | '=' | '.' | HOLE);
    // What a method hands to a plain `eval` is wanted for its value.
    let is_expression = site.name.as_str() == "eval" && site.place.in_method;
    let mut in_definition = false;
    for statement in code.split(['\n', ';']).map(str::trim) {
        let first_word = statement.split(|c: char| !is_name_part(c)).next().unwrap_or_default();
        let defined = statement
            .split_once("def ")
            .filter(|(before, _)| before.is_empty() || before.ends_with(' '));
        if let Some(class) = statement
            .strip_prefix("class ")
            .or(statement.strip_prefix("module "))
            .and_then(|it| it.split([' ', ':']).next())
            && let Spelling::Exact(name) = Spelling::of(class)
        {
            site.define(module, Definition::Autoload(name));
        }
        if let Some((_, rest)) = defined {
            in_definition = true;
            let name = rest.trim_start().split(['(', ' ']).next().unwrap_or_default();
            let (target, name) = match name.split_once('.') {
                Some(("self", name)) => (singleton, name),
                Some((_, name)) => (TargetId::UNKNOWN, name),
                None => (module, name),
            };
            let place = Place { tentative: true, definee: TargetId::UNKNOWN, ..*site.place };
            site.walker.define_spelt(target, Spelling::of(name), MethodSource::Opaque, place);
        } else if first_word.starts_with("attr")
            || first_word.starts_with("alias")
            || first_word.starts_with("define_")
            || matches!(
                first_word,
                "class" | "module" | "include" | "extend" | "prepend" | "module_function"
            )
            || !in_definition && may_define(statement, first_word) && !is_expression
        {
            site.walker.open_methods(module, NamePattern::default(), *site.place);
            site.walker.open_methods(singleton, NamePattern::default(), *site.place);
            site.define(module, Definition::OpenConstants(NamePattern::default()));
        }
        for variable in statement.split('@').skip(1) {
            let name: String = variable
                .chars()
                .take_while(|&c| c.is_alphanumeric() || matches!(c, '_' | HOLE))
                .collect();
            site.define(
                module,
                Definition::UnknownVariables(Spelling::of(&format!("@{name}")).into_pattern()),
            );
        }
    }
}

/// Whether a statement outside any `def` may be a macro that makes methods.
fn may_define(statement: &str, first_word: &str) -> bool {
    let is_harmless =
        ["before_", "after_", "around_", "validate"].iter().any(|it| first_word.starts_with(it))
            || matches!(first_word, "private" | "protected" | "public" | "end");
    !statement.is_empty() && !statement.starts_with('#') && !is_harmless
}
