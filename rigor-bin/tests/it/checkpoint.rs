//! What a checkpoint finds in the Ruby that an agent has changed.

use serde_json::Value;

use crate::sandbox::{ARITY, CLEAN, Sandbox, TYPO, assert_has, column, run_in};

const CHECKPOINT: &str = "checkpoint --agent-id a --progress-pct 5 --summary s --quality-score 90";
const CART: &str = "class Cart\n  def total = 1\nend\n";
const CHANGED_CART: &str = "class Cart\n  def total(tax) = tax\nend\n";
const CALLER: &str = "Cart.new.total\n";

/// A repository of `files`, all of which the agent `a` holds.
fn repository(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(files);
    for command in ["init", "add .", "commit -m first"] {
        sandbox.git("", command);
    }
    sandbox.run("agent register --agent-id a --task-scope .");
    sandbox
}

fn checkpoint(sandbox: &Sandbox, folder: &str, options: &str) -> Value {
    run_in(&sandbox.path(folder), &format!("{CHECKPOINT} --format json {options}"), "").json()
}

#[track_caller]
fn assert_errors_in(result: &Value, paths: &[&str]) {
    assert_eq!(column(&result["newErrors"], "path"), paths, "{result}");
    assert_eq!(result["newErrorCount"], paths.len(), "{result}");
}

#[test]
fn reports_the_errors_gained_since_registering() {
    let sandbox = repository(&[("a.rb", TYPO), ("b.rb", CLEAN), ("deleted.rb", CLEAN)]);
    assert_eq!(checkpoint(&sandbox, "", "")["newErrorCount"], Value::Null);
    sandbox.write("a.rb", format!("{ARITY}{TYPO}"));
    sandbox.write("b.rb", TYPO);
    sandbox.git("", "rm deleted.rb");
    sandbox.git("", "commit -am second");
    let result = checkpoint(&sandbox, "", "--files-changed a.rb deleted.rb typo.rb notes.md");
    assert_eq!(column(&result["newErrors"], "rule"), ["call.wrong-arity", "call.undefined-method"]);
    assert_eq!(column(&result["warnings"], "code"), ["files_not_found", "new_errors"]);
    assert_has(&result["warnings"][0]["message"], "1 named file, such as typo.rb");

    sandbox.write(".rigor.yml", "paths: [");
    let unchecked = checkpoint(&sandbox, "", "");
    assert_eq!(unchecked["number"], 3);
    assert_has(&unchecked["warnings"][0]["code"], "check_failed");
}

#[test]
fn finds_the_callers_that_an_edit_breaks() {
    let sandbox = repository(&[("lib/cart.rb", CART), ("app/pay.rb", CALLER), ("old.rb", TYPO)]);
    sandbox.write("lib/cart.rb", CHANGED_CART);
    let since = sandbox.json("check --since HEAD");
    for options in ["--files-changed lib/cart.rb", "--files-changed notes.md", ""] {
        let result = checkpoint(&sandbox, "", options);
        assert_errors_in(&result, &["app/pay.rb"]);
        assert_eq!(result["newErrors"], since["diagnostics"]);
    }
    assert_errors_in(&checkpoint(&sandbox, "lib", ""), &["../app/pay.rb"]);
    assert_eq!(sandbox.run(CHECKPOINT).exit, 1);
}

#[test]
fn a_deleted_file_breaks_callers_too() {
    let optional = "class Cart\n  def total(tax = 0) = tax\nend\n";
    let files = [("a.rb", CHANGED_CART), ("patch/b.rb", optional), ("pay.rb", CALLER)];
    let sandbox = repository(&files);
    sandbox.git("", "rm patch/b.rb");
    assert_errors_in(&checkpoint(&sandbox, "", "--files-changed patch/b.rb"), &["pay.rb"]);
}

#[test]
fn each_project_of_a_repository_is_checked_by_its_own_config() {
    let config = "disable: [call.wrong-arity]\n";
    let sandbox = repository(&[("one/.rigor.yml", config), ("two/Gemfile", "")]);
    for file in ["one/lib/é a.rb", "two/b.rb"] {
        sandbox.write(file, format!("{ARITY}{TYPO}"));
    }
    assert_errors_in(&checkpoint(&sandbox, "", ""), &["one/lib/é a.rb", "two/b.rb", "two/b.rb"]);
}

#[test]
fn git_tells_what_changed_outside_the_scope() {
    let sandbox = repository(&[("a.md", "")]);
    sandbox.run("agent register --agent-id a --task-scope a.md");
    sandbox.run("agent register --agent-id b --task-scope b.md");
    for file in ["a.md", "b.md", "doc/c.md"] {
        sandbox.write(file, "changed");
    }
    let warnings = &checkpoint(&sandbox, "", "")["warnings"];
    assert_eq!(column(warnings, "message"), ["changed outside the scope of a: doc/c.md"]);
}

#[test]
fn new_files_in_a_worktree_are_checked_wherever_the_call_is_made() {
    let sandbox = repository(&[(".gitignore", "/trees\n"), ("lib/a.rb", CLEAN)]);
    sandbox.git("", "worktree add trees/side");
    sandbox.write("trees/side/lib/new.rb", TYPO);
    let absolute = format!("--files-changed {}", sandbox.path("trees/side/lib/new.rb").display());
    for options in ["--files-changed trees/side/lib/new.rb", &absolute, "--cwd trees/side"] {
        assert_errors_in(&checkpoint(&sandbox, "", options), &["lib/new.rb"]);
    }

    sandbox.run("agent deregister --agent-id a");
    sandbox.run("agent register --agent-id a --task-scope lib --cwd trees/side");
    // The worktree lacks this config, and finds it above itself.
    sandbox.write(".rigor.yml", "paths: [lib]\n");
    for folder in ["", "trees/side"] {
        for options in ["--files-changed lib/new.rb", ""] {
            let result = checkpoint(&sandbox, folder, options);
            assert_errors_in(&result, &["lib/new.rb"]);
            assert_eq!(column(&result["warnings"], "code"), ["new_errors"]);
        }
    }
}

#[test]
fn what_no_commit_has_counts_as_new() {
    let ignoring = repository(&[(".gitignore", "local.rb\n"), ("a.rb", TYPO)]);
    ignoring.write("local.rb", TYPO);
    assert_errors_in(&checkpoint(&ignoring, "", "--files-changed local.rb"), &["local.rb"]);

    let sandbox = Sandbox::new(&[("cart.rb", CHANGED_CART), ("pay.rb", CALLER), ("Gemfile", "")]);
    sandbox.run("agent register --agent-id a --task-scope .");
    assert_errors_in(&checkpoint(&sandbox, "", "--files-changed cart.rb"), &["pay.rb"]);
    sandbox.git("", "init");
    sandbox.run("agent register --agent-id a --task-scope .");
    assert_errors_in(&checkpoint(&sandbox, "", ""), &["pay.rb"]);
}
