use std::path::Path;

use serde_json::json;

use crate::sandbox::{CLEAN, Sandbox, TYPO, assert_has, run_in};

const GREETER: &str = "class Greeter\n  def greet = \"hi\"\nend\n";

#[test]
fn the_shop_has_its_five_bugs_and_no_other() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let run = run_in(&repository, "check examples/shop --format json", "");
    let report = run.json();
    let found = report["diagnostics"].as_array().unwrap().iter();
    let found = found.map(|it| json!([it["path"], it["line"], it["column"], it["rule"]]));
    let bug = |file: &str, line: u32, column: u32, rule: &str| {
        json!([format!("examples/shop/lib/shop/{file}.rb"), line, column, rule])
    };
    let expected = [
        bug("cart", 35, 11, "call.undefined-method"),
        bug("catalog", 16, 25, "call.wrong-arity"),
        bug("product", 19, 12, "call.undefined-method"),
        bug("receipt", 18, 27, "call.wrong-arity"),
        bug("receipt", 23, 13, "call.undefined-method"),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert_eq!((run.exit, &report["error_count"]), (1, &json!(5)));
}

#[test]
fn text_points_at_the_name_and_suggests_another() {
    let sandbox = Sandbox::new(&[("a.rb", "\n\"é\".upcse\n")]);
    let text = sandbox.run("check a.rb").stdout;
    let snippet = " --> a.rb:2:5\n  |\n2 | \"é\".upcse\n  |     ^^^^^ did you mean `upcase`?\n";
    assert!(text.starts_with("error[call.undefined-method]: "), "{text}");
    assert!(text.contains(snippet), "{text}");
    assert!(text.ends_with("\nChecked 1 file: 1 error.\n"), "{text}");
}

#[test]
fn source_cannot_drive_the_terminal() {
    let sandbox = Sandbox::new(&[("a.rb", "\"a\".upcse # \u{1b}[2J \u{9b}2J\n")]);
    let text = sandbox.run("check").stdout;
    assert!(text.contains("upcse # ") && !text.contains(['\u{1b}', '\u{9b}']), "{text:?}");
}

#[test]
fn a_clean_project_succeeds() {
    let run = Sandbox::new(&[("a.rb", CLEAN)]).run("check");
    assert_eq!((run.exit, run.stdout.as_str()), (0, "Checked 1 file: no problems.\n"));
}

#[test]
fn fail_on_sets_the_bar() {
    let config = "severity_overrides: { call: warning }";
    let sandbox = Sandbox::new(&[("a.rb", TYPO), (".rigor.yml", config)]);
    for (level, exit) in [("error", 0), ("warning", 1), ("info", 1)] {
        let run = sandbox.run(&format!("check --format json --fail-on {level}"));
        assert_eq!((run.exit, run.json()["success"] == true), (exit, exit == 0));
    }
}

#[test]
fn only_named_files_are_reported_but_all_are_read() {
    let sandbox = Sandbox::new(&[
        ("Gemfile", ""),
        ("lib/greeter.rb", GREETER),
        ("lib/other.rb", TYPO),
        ("app/main.rb", "Greeter.new.greet.upcse\n"),
    ]);
    assert_eq!(sandbox.each("check ./app/ app/main.rb", "path"), ["app/main.rb"]);
    assert_eq!(sandbox.each("check app", "rule"), ["call.undefined-method"]);
}

#[test]
fn a_missing_path_fails_and_suggests_a_neighbour() {
    let error = Sandbox::new(&[("cart.rb", CLEAN)]).error("check crat.rb");
    assert_eq!(error["code"], "path_not_found");
    assert_has(&error["hint"], "`cart.rb`");
}

#[test]
fn a_syntax_error_spares_the_other_files() {
    let sandbox = Sandbox::new(&[("a.rb", "def broken(\n"), ("b.rb", TYPO)]);
    let rules = sandbox.each("check", "rule");
    assert!(rules[0].is_null());
    assert_eq!(rules.last().unwrap(), "call.undefined-method");
    assert_eq!(sandbox.run("check").exit, 1);
}

#[test]
fn a_buffer_stands_in_for_its_file() {
    let sandbox = Sandbox::new(&[("Gemfile", ""), ("a.rb", CLEAN), ("b.rb", TYPO), ("text", TYPO)]);
    assert_eq!(sandbox.each("check --tmp-file text --instead-of a.rb", "path"), ["a.rb"]);
    let new_file = "check . --tmp-file text --instead-of new/c.rb";
    assert_eq!(sandbox.each(new_file, "path"), ["b.rb", "new/c.rb"]);
    assert_eq!(sandbox.error("check --tmp-file text")["code"], "invalid_arguments");
    assert_eq!(sandbox.error("check --instead-of a.rb")["code"], "invalid_arguments");
}

#[test]
fn timings_name_each_phase_and_leave_the_report_alone() {
    let sandbox = Sandbox::new(&[("a.rb", TYPO)]);
    let (plain, timed) = (sandbox.run("check"), sandbox.run("check --timings"));
    assert_eq!((timed.exit, &timed.stdout, &*plain.stderr), (plain.exit, &plain.stdout, ""));
    for phase in ["find files", "find gems", "read", "index", "infer", "judge", "total"] {
        let rows = timed.stderr.lines().filter(|row| row.split("  ").next() == Some(phase));
        assert_eq!(rows.count(), 1, "{phase} in {}", timed.stderr);
    }
}

#[test]
fn the_report_ends_with_the_share_of_calls_that_were_judged() {
    let sandbox =
        Sandbox::new(&[("a.rb", "def shout(text) = text.strip\n\"a\".upcase.chop.size\n")]);
    let report = sandbox.json("check");
    assert_eq!((&report["judged_count"], &report["call_count"]), (&json!(3), &json!(4)));
    assert_eq!(
        sandbox.run("check").stdout,
        "Checked 1 file: no problems.\nJudged 75% of 4 calls; `rigor doctor` says what hides the rest.\n"
    );
}
