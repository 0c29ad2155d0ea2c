//! What the Ruby tools reach when nobody has named a root.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::sandbox::{CLEAN, Sandbox, TYPO, assert_has};

const MONEY: &str = "class Money\n  def cents = 100\nend\n";
/// Wrong only for one who knows that `cents` is an integer.
const USE: &str = "require \"money\"\nMoney.new.cents.upcase\n";

fn text(result: &Value) -> Value {
    serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap()
}

fn check(sandbox: &Sandbox, folder: &str, command: &str, arguments: Value) -> Value {
    text(&sandbox.call_in(folder, command, "rigor_check", arguments))
}

#[test]
fn a_file_outside_the_project_is_not_shown() {
    let sandbox = Sandbox::new(&[("shop/Gemfile", ""), (".env", "KEY=classified\n")]);
    symlink("../.env", sandbox.path("shop/link.rb")).unwrap();
    sandbox.write("shop/other.yml", "includes: [../.env]\n");
    for (tool, arguments) in [
        ("rigor_annotate", json!({ "file": "../.env" })),
        ("rigor_annotate", json!({ "file": sandbox.path(".env") })),
        ("rigor_annotate", json!({ "file": "link.rb" })),
        ("rigor_init", json!({ "config": "../.env" })),
        ("rigor_check", json!({ "config": "other.yml" })),
        ("rigor_agent_status", json!({ "cwd": ".." })),
    ] {
        let result = sandbox.call_in("shop", "mcp", tool, arguments);
        assert_eq!(text(&result)["error"]["code"], "outside_root", "{tool}: {result}");
        assert!(!result.to_string().contains("classified"));
    }
}

#[test]
fn what_the_root_keeps_out_is_named() {
    let sandbox = Sandbox::new(&[("shop/a.rb", CLEAN), ("shared/b.rb", TYPO)]);
    symlink("../shared", sandbox.path("shop/lib")).unwrap();
    let checked = check(&sandbox, "shop", "mcp", json!({}));
    assert_eq!(checked["error_count"], 0);
    assert_has(&checked["warnings"], "lib was not read");
    assert_eq!(
        check(&sandbox, "shop", "mcp --root . --root ../shared", json!({}))["error_count"],
        1
    );

    sandbox.write(".rigor.yml", "");
    let checked = check(&sandbox, "shop", "mcp --root .", json!({}));
    assert_has(&checked["warnings"], ".rigor.yml was not read");
}

#[test]
fn a_server_in_a_subfolder_has_the_whole_project() {
    for marker in ["Gemfile", ".rigor.yml", ".git/HEAD"] {
        let sandbox = Sandbox::new(&[(marker, ""), ("lib/a.rb", CLEAN), ("b.rb", TYPO)]);
        let checked = check(&sandbox, "lib", "mcp", json!({ "paths": ["../b.rb"] }));
        assert_eq!(checked["error_count"], 1, "{marker}: {checked}");
    }
}

#[test]
fn the_worktrees_of_the_project_are_inside() {
    let sandbox = Sandbox::new(&[("main/a.rb", TYPO)]);
    for command in ["init", "add .", "commit -m a", "worktree add ../one", "worktree add ../two"] {
        sandbox.git("main", command);
    }
    for (folder, other) in [("main", "../one"), ("one", "../main"), ("one", "../two")] {
        let checked = check(&sandbox, folder, "mcp", json!({ "paths": [other] }));
        assert_eq!(checked["error_count"], 1, "{checked}");
        let status = sandbox.call_in(folder, "mcp", "rigor_agent_status", json!({ "cwd": other }));
        assert_eq!(text(&status)["agents"], json!([]), "{status}");
    }
    std::fs::remove_file(sandbox.path("two/.git")).unwrap();
    let checked = check(&sandbox, "main", "mcp", json!({ "paths": ["../two"] }));
    assert_eq!(checked["error"]["code"], "outside_root");
}

#[test]
fn the_config_that_the_server_was_started_with_is_read() {
    let soft = "severity_overrides:\n  call: warning\n";
    let sandbox = Sandbox::new(&[("shop/a.rb", TYPO), ("soft.yml", soft), ("next.rb", TYPO)]);
    let command = "mcp --config ../soft.yml";
    assert_eq!(check(&sandbox, "shop", command, json!({}))["warning_count"], 1);
    for arguments in [json!({ "paths": ["../next.rb"] }), json!({ "config": "../next.rb" })] {
        assert_eq!(check(&sandbox, "shop", command, arguments)["error"]["code"], "outside_root");
    }

    symlink("../soft.yml", sandbox.path("shop/link.yml")).unwrap();
    let checked = check(&sandbox, "shop", "mcp --config link.yml", json!({}));
    assert_eq!(checked["error"]["code"], "outside_root");

    sandbox.write("shop/.rigor.yml", soft);
    let command = format!("mcp --config {}", sandbox.path("shop/.rigor.yml").display());
    assert_eq!(check(&sandbox, "/", &command, json!({}))["warning_count"], 1);
}

#[test]
fn installed_gems_are_read_under_any_root() {
    let released = "GEM\n  specs:\n    money (1.2.0)\n";
    let beside = "PATH\n  remote: ../money\n  specs:\n    money (1.2.0)\n";
    for (lock, files) in [
        (released, ["bundle/gems/money-1.2.0/lib/money.rb", "unused"]),
        (beside, ["money/lib/money.rb", "money/money.gemspec"]),
    ] {
        let sandbox = Sandbox::new(&[
            ("shop/Gemfile.lock", lock),
            ("shop/.bundle/config", "---\nBUNDLE_PATH: \"../bundle\"\n"),
            ("shop/a.rb", USE),
            (files[0], MONEY),
            (files[1], ""),
        ]);
        for command in ["mcp", "mcp --root ."] {
            assert_has(&check(&sandbox, "shop", command, json!({}))["diagnostics"], "`upcase`");
        }
    }
}

#[test]
fn a_project_cannot_pass_off_other_code_as_a_gem() {
    let beside = "PATH\n  remote: ../money\n  specs:\n    money (1.2.0)\n";
    let sandbox = Sandbox::new(&[("shop/a.rb", USE), ("money/lib/money.rb", MONEY)]);
    sandbox.write("shop/vendor/bundle/gems/README", "");
    symlink(sandbox.path("money"), sandbox.path("shop/vendor/bundle/gems/money-1.2.0")).unwrap();
    for lock in [beside, "GEM\n  specs:\n    money (1.2.0)\n"] {
        sandbox.write("shop/Gemfile.lock", lock);
        assert_eq!(check(&sandbox, "shop", "mcp --root /", json!({}))["error_count"], 1);
        assert_eq!(check(&sandbox, "shop", "mcp", json!({}))["error_count"], 0);
    }
}
