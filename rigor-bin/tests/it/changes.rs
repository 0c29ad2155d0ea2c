//! `check --changes`, `--since` and `--watch`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{ARITY, CLEAN, Sandbox, TYPO, assert_has};

const NAME: &str = "module Name\n  def self.get = gets.to_s\nend\n";
const NUMBER: &str = "module Name\n  def self.get = gets.to_i\nend\n";

/// The places of what is introduced, and of what is resolved.
fn places(result: &Value) -> [Vec<String>; 2] {
    let place = |it: &Value| format!("{}:{}", it["path"].as_str().unwrap(), it["line"]);
    let list = |key| result[key].as_array().unwrap_or_else(|| panic!("{result}"));
    ["diagnostics", "resolved"].map(|key| list(key).iter().map(place).collect())
}

fn edit(before: &str, after: &str) -> [Vec<String>; 2] {
    let sandbox = Sandbox::new(&[("a.rb", before), ("buffer", after)]);
    places(&sandbox.json("check --tmp-file buffer --instead-of a.rb --changes"))
}

#[test]
fn what_has_only_moved_is_no_change() {
    let twice = "p(a: 1,\n  a: 2)\n";
    for (before, after) in [
        (TYPO.to_owned(), format!("\n# comment\n{TYPO}")),
        (format!("{TYPO}{CLEAN}{ARITY}"), format!("{ARITY}{CLEAN}{TYPO}")),
        (TYPO.to_owned(), format!("if ARGV.any?\r\n\t{}\r\nend", TYPO.trim())),
        (TYPO.to_owned(), format!("puts {TYPO}")),
        (twice.to_owned(), format!("\n\n{twice}")),
    ] {
        assert_eq!(edit(&before, &after), [[""; 0]; 2], "{after}");
    }
}

#[test]
fn of_two_equal_faults_the_new_one_is_named() {
    let (old, new) = (format!("p 1\np 2\n{TYPO}"), format!("{TYPO}p 1\np 2\n{TYPO}"));
    assert_eq!(edit(&old, &new), [vec!["a.rb:1"], vec![]]);
    assert_eq!(edit(&new, &old), [vec![], vec!["a.rb:1"]]);
    assert_eq!(edit(TYPO, ARITY), [["a.rb:1"], ["a.rb:1"]]);
}

#[test]
fn a_syntax_error_resolves_nothing() {
    let broken = format!("{TYPO}end\n");
    assert_eq!(edit(TYPO, &broken), [vec!["a.rb:2"], vec![]]);
    assert_eq!(edit("end\n", CLEAN), [vec![], vec!["a.rb:1"]]);
}

#[test]
fn unsaved_text_stands_in_for_no_folder() {
    let sandbox = Sandbox::new(&[("lib/a.rb", CLEAN), ("buffer", TYPO)]);
    let error = sandbox.error("check --tmp-file buffer --instead-of lib");
    assert_has(&error["message"], "it is a folder");
}

#[test]
fn an_edit_is_followed_into_other_files() {
    let user = format!("{TYPO}Name.get.upcase\nName.get.even?\n");
    let sandbox = Sandbox::new(&[("Gemfile", ""), ("name.rb", NAME), ("user.rb", &user)]);
    for paths in [json!([]), json!(["name.rb"])] {
        let call =
            json!({ "paths": paths, "source": NUMBER, "instead_of": "name.rb", "changes": true });
        let result = &sandbox.call("mcp", "rigor_check", call)["structuredContent"];
        assert_eq!(places(result), [["user.rb:2"], ["user.rb:3"]]);
        assert_eq!((&result["success"], &result["error_count"]), (&json!(false), &json!(1)));
    }
    let call = json!({ "source": TYPO, "instead_of": "new.rb", "changes": true });
    assert_eq!(
        places(&sandbox.call("mcp", "rigor_check", call)["structuredContent"]),
        [vec!["new.rb:1"], vec![]]
    );
    assert_has(&sandbox.error("check --changes")["hint"], "--since HEAD");
}

#[test]
fn since_compares_the_working_tree_with_a_commit() {
    let sandbox = Sandbox::committed(&[
        ("app/.rigor.yml", "exclude: [old]"),
        ("app/name.rb", NAME),
        ("app/user.rb", "Name.get.upcase\n"),
        ("app/moved.rb", TYPO),
        ("app/gone é.rb", ARITY),
        ("app/old/excluded.rb", ARITY),
    ]);
    let since =
        |rest: &str| sandbox.json(&format!("check --config app/.rigor.yml --since HEAD {rest}"));
    assert_eq!(places(&since("")), [[""; 0]; 2]);

    sandbox.git("", "mv app/moved.rb app/renamed.rb");
    sandbox.git("", "rm app/gone* app/old/excluded.rb");
    sandbox.write("app/name.rb", NUMBER);
    sandbox.write("app/untracked.rb", "1.evn?\n");
    assert_eq!(
        places(&since("")),
        [vec!["app/untracked.rb:1", "app/user.rb:1"], vec!["app/gone é.rb:1"]]
    );
    assert_eq!(places(&since("app/user.rb")), [vec!["app/user.rb:1"], vec![]]);
    let renamed = since("app/renamed.rb");
    assert_eq!(places(&renamed), [[""; 0]; 2]);
    assert_eq!(renamed["files_checked"], 1);

    let text = sandbox.run("check --config app/.rigor.yml --since HEAD");
    assert!(
        text.stdout.ends_with("2 errors introduced, 1 resolved.\n") && text.exit == 1,
        "{text:?}"
    );
}

#[test]
fn a_file_that_git_ignores_counts_as_saved() {
    let sandbox = Sandbox::committed(&[
        (".rigor.yml", "paths: [lib]"),
        (".gitignore", "made*"),
        ("lib/new/made.rb", TYPO),
        ("buffer", ARITY),
    ]);
    assert_eq!(places(&sandbox.json("check --since HEAD")), [[""; 0]; 2]);
    let unsaved = sandbox.json("check --since HEAD --tmp-file buffer --instead-of lib/new/made.rb");
    assert_eq!(places(&unsaved), [["lib/new/made.rb:1"]; 2]);

    sandbox.write("lib/new/written.rb", TYPO);
    sandbox.write("lib/made_but_added.rb", TYPO);
    sandbox.git("", "add --force lib/made_but_added.rb");
    assert_eq!(
        places(&sandbox.json("check --since HEAD")),
        [vec!["lib/made_but_added.rb:1", "lib/new/written.rb:1"], vec![]]
    );
}

#[test]
fn a_project_that_git_ignores_whole_is_new() {
    let sandbox =
        Sandbox::committed(&[(".gitignore", "app"), ("app/.rigor.yml", ""), ("app/a.rb", TYPO)]);
    let result = sandbox.json("check --config app/.rigor.yml --since HEAD");
    assert_eq!(places(&result), [vec!["app/a.rb:1"], vec![]]);
}

#[test]
fn since_works_in_a_git_hook_below_the_top_of_the_repository() {
    let sandbox = Sandbox::committed(&[("app/Gemfile", ""), ("app/a.rb", TYPO)]);
    let mut hook = Command::new(env!("CARGO_BIN_EXE_rigor"));
    hook.args(["check", "--since=HEAD"]).current_dir(sandbox.path("app"));
    let output = hook.env("GIT_DIR", sandbox.path(".git")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn since_needs_a_commit() {
    let sandbox = Sandbox::committed(&[("lib/a.rb", CLEAN)]);
    for revision in ["nowhere", "--output=stolen", "HEAD:lib/a.rb", "HEAD:lib", "HEAD..HEAD"] {
        let error = sandbox.error(&format!("check --since={revision}"));
        assert_eq!(error["code"], "revision_unreadable");
        assert_has(&error["message"], "no such commit");
    }
    assert!(!sandbox.path("stolen").exists());
}

#[test]
fn watch_reports_each_change_and_outlives_a_broken_config() {
    let sandbox = Sandbox::new(&[("a.rb", CLEAN)]);
    let mut watcher = Command::new(env!("CARGO_BIN_EXE_rigor"));
    watcher.args(["check", "--watch", "--format=json"]).current_dir(sandbox.path(""));
    let mut watcher = watcher.stdout(Stdio::piped()).spawn().unwrap();
    let mut results = BufReader::new(watcher.stdout.take().unwrap()).lines();
    let mut after_saving = |path: &str, text: &str| {
        sandbox.write(".saving", text);
        std::fs::rename(sandbox.path(".saving"), sandbox.path(path)).unwrap();
        results.next().unwrap().unwrap().parse::<Value>().unwrap()
    };
    assert_eq!(after_saving("notes.txt", "")["error_count"], 0);
    assert_eq!(after_saving("b.rb", TYPO)["error_count"], 1);
    assert_eq!(after_saving(".rigor.yml", "paths: [")["error"]["code"], "config_invalid");
    assert_eq!(after_saving(".rigor.yml", "disable: [call]")["error_count"], 0);

    drop(results);
    sandbox.write("c.rb", CLEAN);
    assert!(watcher.wait().unwrap().success(), "it ends when its reader does");
}

#[test]
fn deleting_a_file_outside_the_paths_counts_for_its_users_alone() {
    let sandbox = Sandbox::committed(&[
        (".rigor.yml", "paths: [lib]"),
        ("lib/a.rb", TYPO),
        ("patches/string.rb", &format!("class String\n  def upcse = 1\nend\n{ARITY}")),
    ]);
    sandbox.git("", "rm -q patches/string.rb");
    assert_eq!(places(&sandbox.json("check --since HEAD")), [vec!["lib/a.rb:1"], vec![]]);
}
