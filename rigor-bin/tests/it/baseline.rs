use serde_json::json;

use crate::sandbox::{ARITY, CLEAN, Sandbox, TYPO, UNKNOWN, assert_has, column, run_in};

const FILE: &str = ".rigor-baseline.yml";

/// A project whose config names a baseline of two typos in `a.rb` and an arity in `lib/b.rb`.
fn baselined() -> Sandbox {
    let sandbox = Sandbox::new(&[
        (".rigor.yml", "baseline: .rigor-baseline.yml"),
        ("a.rb", &TYPO.repeat(2)),
        ("lib/b.rb", ARITY),
    ]);
    assert_eq!(sandbox.error("check")["code"], "baseline_not_found");
    assert_eq!(sandbox.json("baseline generate --yes")["active"], true);
    sandbox
}

#[test]
fn generate_writes_buckets_that_hide_everything() {
    let sandbox = baselined();
    let text = "version: 1\nignored:\n  \
        - file: a.rb\n    rule: call.undefined-method\n    count: 2\n  \
        - file: lib/b.rb\n    rule: call.wrong-arity\n    count: 1\n";
    assert_eq!(sandbox.read(FILE), text);
    assert_eq!(sandbox.json("check")["baselined_count"], 3);
    assert_eq!(run_in(&sandbox.path("lib"), "check b.rb", "").exit, 0);
    assert_eq!(sandbox.json("check --no-baseline")["error_count"], 3);
}

#[test]
fn a_baseline_needs_consent_and_applies_once_named() {
    let sandbox = Sandbox::new(&[("a.rb", TYPO)]);
    assert_eq!(sandbox.error("baseline generate")["code"], "confirmation_required");
    assert!(!sandbox.path(FILE).exists());
    assert_eq!(sandbox.json("baseline generate --yes")["active"], false);
    assert_eq!(sandbox.run("check").exit, 1);
    assert_eq!(sandbox.run(&format!("check --baseline {FILE}")).exit, 0);
}

#[test]
fn a_bucket_over_its_count_shows_whole() {
    let sandbox = baselined();
    sandbox.write("a.rb", TYPO.repeat(3));
    assert_eq!(sandbox.each("check", "line"), [1, 2, 3]);
}

#[test]
fn message_buckets_tell_one_typo_from_another() {
    let sandbox = baselined();
    sandbox.run("baseline generate --match-mode message --yes");
    assert_eq!(sandbox.run("check").exit, 0);
    sandbox.write("a.rb", format!("{TYPO}\"a\".downcse\n"));
    assert_eq!(sandbox.each("check", "line"), [2]);
}

#[test]
fn drift_sorts_buckets_by_status() {
    let sandbox = baselined();
    assert_eq!(sandbox.run("baseline drift").exit, 0);
    sandbox.write("a.rb", format!("{TYPO}{ARITY}"));
    sandbox.write("lib/b.rb", ARITY.repeat(2));
    let run = sandbox.run("baseline drift --format json");
    let report = run.json();
    assert_eq!(column(&report["buckets"], "status"), ["over", "under"]);
    assert_eq!(column(&report["buckets"], "actual"), [2, 1]);
    assert_eq!((run.exit, &report["summary"]["unrecorded"]), (1, &json!(1)));
}

#[test]
fn prune_only_lowers() {
    let sandbox = baselined();
    sandbox.write("a.rb", format!("{TYPO}{ARITY}"));
    sandbox.write("lib/b.rb", CLEAN);
    assert_eq!(sandbox.json("baseline prune --yes")["removed_diagnostics"], 2);
    let text =
        "version: 1\nignored:\n  - file: a.rb\n    rule: call.undefined-method\n    count: 1\n";
    assert_eq!(sandbox.read(FILE), text);
}

#[test]
fn prune_keeps_the_buckets_of_a_file_that_does_not_parse() {
    let sandbox = baselined();
    let text = format!("# A comment.\n{}", sandbox.read(FILE));
    sandbox.write(FILE, &text);
    sandbox.write("a.rb", "def broken(\n");
    assert_eq!(sandbox.run("baseline prune --yes").exit, 0);
    assert_eq!(sandbox.read(FILE), text);
}

#[test]
fn generate_keeps_the_buckets_of_a_file_that_does_not_parse() {
    let sandbox = baselined();
    let text = sandbox.read(FILE);
    sandbox.write("a.rb", "def broken(\n");
    assert_eq!(sandbox.json("baseline generate --yes")["diagnostics"], 3);
    assert_eq!(sandbox.read(FILE), text);

    sandbox.write(FILE, format!("{text}>>>>>>> theirs\n"));
    assert_has(&sandbox.error("baseline generate --yes")["message"], "mend this or a.rb");
}

const ANNOTATED: &str = "\
# Known since the upgrade.
version: 1 # do not change
ignored:
  # Billing.
  - file: lib/b.rb # ask first
    rule: call.wrong-arity
    count: 1

  # The old importer.
  - file: a.rb
    rule: call.undefined-method
    # Both are in dead code.
    count: 2  # was 5
    ticket: 12
# The end.
";

#[test]
fn a_rewrite_keeps_what_people_added() {
    for verb in ["prune", "generate"] {
        for ending in ["\n", "\r\n"] {
            let sandbox = baselined();
            sandbox.write(FILE, ANNOTATED.replace('\n', ending));
            sandbox.write("a.rb", TYPO);
            sandbox.json(&format!("baseline {verb} --yes"));
            let lowered = ANNOTATED.replace("count: 2", "count: 1");
            assert_eq!(sandbox.read(FILE), lowered.replace('\n', ending), "{verb}");

            sandbox.write("lib/b.rb", CLEAN);
            sandbox.json(&format!("baseline {verb} --yes"));
            let gone = "- file: lib/b.rb # ask first\n    rule: call.wrong-arity\n    count: 1";
            let shortened = lowered.replace(gone, "# ask first");
            assert_eq!(sandbox.read(FILE), shortened.replace('\n', ending), "{verb}");
        }
    }
}

#[test]
fn generate_mends_a_merge_conflict_and_keeps_the_comments() {
    let sandbox = baselined();
    let conflict = "<<<<<<< ours\n    count: 1\n=======\n    count: 3\n>>>>>>> theirs\n";
    sandbox.write("known.yml", ANNOTATED.replace("    count: 1\n", conflict));
    sandbox.json("baseline generate --yes --output known.yml");
    assert_eq!(sandbox.read("known.yml").matches('#').count(), ANNOTATED.matches('#').count());
    assert_eq!(sandbox.json("check --baseline known.yml")["baselined_count"], 3);
}

#[test]
fn a_baseline_may_be_written_by_a_person() {
    let sandbox = baselined();
    let bucket = "- { file: ./a.rb, rule: undefined-method, count: 1, message: upc.e }\r\n";
    sandbox.write(FILE, format!("\u{feff}version: 1\r\nignored:\r\n{bucket}{bucket}"));
    assert_eq!(sandbox.each("check", "path"), ["lib/b.rb"]);
}

#[test]
fn a_bad_baseline_fails_at_its_position() {
    let sandbox = baselined();
    let bucket = |rest| format!("version: 1\nignored:\n- file: a.rb\n  rule: wrong-arity\n{rest}");
    for (text, start) in [
        (String::new(), "1:1: `version` is missing"),
        ("version: 2".to_owned(), "1:10: only `version: 1`"),
        (bucket(""), "3:3: `count` is missing"),
        (bucket("  count: -1"), "5:10: `count` must be a whole number"),
        (bucket("  count: 1\n  message: (a"), "6:12: `message` is not a valid pattern"),
    ] {
        sandbox.write(FILE, text);
        assert_has(&sandbox.error("check")["message"], &format!("{FILE}:{start}"));
    }
}

#[test]
fn a_bucket_under_the_earlier_id_of_a_rule_still_hides_it() {
    let baseline = "version: 1\nignored:\n- { file: a.rb, rule: call.likely-typo, count: 1 }\n";
    let sandbox = Sandbox::new(&[("a.rb", UNKNOWN), (FILE, baseline)]);
    let report = sandbox.json(&format!("check --baseline {FILE}"));
    assert_eq!((&report["diagnostics"], &report["baselined_count"]), (&json!([]), &json!(1)));
}
