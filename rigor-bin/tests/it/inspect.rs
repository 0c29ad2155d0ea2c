//! `type-of`, `annotate`, `coverage`, `triage` and `explain`.

use serde_json::json;

use crate::sandbox::{ARITY, Sandbox, TYPO, assert_has, column};

#[test]
fn type_of_takes_both_spellings() {
    let sandbox = Sandbox::new(&[("a.rb", "x = 3\nx\n")]);
    let expected = json!({
        "file": "a.rb", "line": 2, "column": 1, "node": "LocalVariableReadNode", "type": "3",
    });
    for command in ["type-of a.rb:2:1", "type-of a.rb 2 1"] {
        let mut found = sandbox.json(command);
        assert!(found.as_object_mut().unwrap().remove("erased").is_some());
        assert_eq!(found, expected);
    }
}

#[test]
fn a_signature_file_is_not_taken_for_ruby() {
    let sandbox = Sandbox::new(&[("sig/a.rbs", "class A\nend\n")]);
    for command in ["type-of sig/a.rbs:1:1", "annotate sig/a.rbs"] {
        assert_has(&sandbox.error(command)["message"], "it is RBS");
    }
}

#[test]
fn type_of_says_why_it_has_no_answer() {
    let sandbox = Sandbox::new(&[("lib/a.rb", "x = 3\n\nx\n")]);
    assert_has(&sandbox.error("type-of lib/a.rb:9:1")["message"], "has 3 lines");
    for (arguments, code) in [
        ("lib/a.rb:2:1", "no_expression"),
        ("lib/a.rb:1:99", "no_expression"),
        ("lib/a.rb", "invalid_arguments"),
        ("lib/a.rb 1", "invalid_arguments"),
        ("lib/a.rb:0:1", "invalid_arguments"),
        ("lib:1:1", "file_unreadable"),
        ("gone.rb:1:1", "path_not_found"),
    ] {
        assert_eq!(sandbox.error(&format!("type-of {arguments}"))["code"], code, "{arguments}");
    }
}

#[test]
fn annotate_lines_up_its_comments() {
    let sandbox = Sandbox::new(&[("a.rb", "# Note.\r\nx = 3\r\n\r\nlong = :b")]);
    let expected = "# Note.\nx = 3      #=> dump_type: 3\n\nlong = :b  #=> dump_type: :b\n";
    assert_eq!(sandbox.run("annotate a.rb --no-color").stdout, expected);
    sandbox.write("a.rb", "def broken(\n");
    assert_eq!(sandbox.error("annotate a.rb")["code"], "syntax_error");
}

#[test]
fn coverage_adds_up_and_holds_a_threshold() {
    let sandbox =
        Sandbox::new(&[("a.rb", "1\n"), ("b.rb", "def f(x) = x.y.z\n"), ("c.rb", "def broken(\n")]);
    let report = sandbox.json("coverage");
    assert_eq!(column(&report["files"], "path"), ["a.rb", "b.rb"]);
    assert_eq!(report["files"][0]["precision_ratio"], 1.0);
    let tiers = report["tiers"].as_object().unwrap().values();
    let total: u64 = tiers.map(|count| count.as_u64().unwrap()).sum();
    assert_eq!(report["summary"]["expressions_typed"], total);
    assert_has(&report["warnings"], "c.rb");
    assert_eq!(sandbox.run("coverage --threshold 0.1").exit, 0);
    assert_eq!(sandbox.run("coverage --threshold 0.9").exit, 1);
    assert_eq!(sandbox.error("coverage --threshold 90")["code"], "invalid_arguments");
}

#[test]
fn triage_ranks_rules_and_files() {
    let sandbox = Sandbox::new(&[("a.rb", ARITY), ("b.rb", &TYPO.repeat(3))]);
    let report = sandbox.json("triage --top 1");
    assert_eq!(report["summary"], json!({ "total_diagnostics": 4, "files_with_diagnostics": 2 }));
    let commonest = json!({ "rule": "call.undefined-method", "count": 3, "pct": 75.0 });
    assert_eq!(report["distribution"][0], commonest);
    assert_eq!(report["hotspots"], json!([{ "path": "b.rb", "count": 3 }]));
}

#[test]
fn each_hint_follows_from_its_evidence() {
    for (id, files, named) in [
        ("H1", &[("a.rb", "\"a\".squish\n")][..], "String#squish"),
        ("H2", &[("a.rb", TYPO), ("b.rb", TYPO), ("c.rb", TYPO)], "String#upcse (3)"),
        ("H3", &[("a.rb", "require \"left_pad\"\n")], "left_pad"),
        ("H4", &[("a.rb", "[1].where(a: 1)\n")], "Array#where"),
        ("H5", &[("a.rb", &ARITY.repeat(8))], "call.wrong-arity in a.rb (8)"),
        ("H6", &[("a.rb", ARITY)], "a.rb:1"),
        ("H6", &[("a.rb", "[1].joins(\",\")\n")], "a.rb:1"),
        ("H7", &[("a.rb", "frobnicate 1\n")], "frobnicate"),
    ] {
        let hints = &Sandbox::new(files).json("triage")["hints"];
        assert_eq!(column(hints, "id"), [id]);
        assert_has(&hints[0]["message"], named);
    }
}

#[test]
fn explain_knows_rules_verbs_and_errors() {
    let sandbox = Sandbox::new(&[]);
    for (name, id) in [
        ("wrong-arity", "call.wrong-arity"),
        ("check", "check"),
        ("config_invalid", "config_invalid"),
        ("no_expression", "no_expression"),
    ] {
        assert_eq!(column(&sandbox.json(&format!("explain {name}")), "id"), [id]);
    }
}

#[test]
fn type_of_says_why_a_type_is_unknown() {
    let code = "class Ghost\n  def method_missing(name) = name\nend\n\
        Ghost.new.walk\ndef shout(text) = text.strip\nrequire \"house_tools\"\nHouseTools.start\n";
    let sandbox = Sandbox::new(&[("a.rb", code)]);
    for (place, why) in [
        ("4:11", "Ghost has `method_missing` (a.rb:2)"),
        ("5:24", "not all that is passed for `text` is known"),
        ("7:12", "`HouseTools` was not read"),
    ] {
        assert_eq!(sandbox.json(&format!("type-of a.rb:{place}"))["why"], why);
        let text = sandbox.run(&format!("type-of a.rb:{place}")).stdout;
        assert!(text.ends_with(&format!("why:     {why}\n")), "{text}");
    }
}
