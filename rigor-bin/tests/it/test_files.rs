//! What is reported in a project's tests.

use serde_json::json;

use crate::sandbox::{ARITY, Sandbox, column};

const LAX: &str = "def a\n  unused = 1\n  gets.to_s.match(/a/).pre_match\nend\n";
const RULES: [&str; 2] = ["flow.dead-assignment", "call.possible-nil-receiver"];

#[test]
fn tests_at_any_depth_are_checked_for_names_and_arguments() {
    for (path, is_test) in [
        ("test/a.rb", true),
        ("core/spec/models/a.rb", true),
        ("checks/a.rb", true),
        ("lib/plugins/tree/test/a.rb", true),
        ("lib/rack/test/a.rb", false),
        ("contest/a.rb", false),
    ] {
        let config = (".rigor.yml", "test_paths: [checks]");
        let plugin = ("lib/plugins/tree/lib/a.rb", "");
        let sandbox = Sandbox::new(&[config, plugin, (path, &format!("{LAX}{ARITY}"))]);
        let rules = [if is_test { &[] } else { &RULES[..] }, &["call.wrong-arity"]].concat();
        assert_eq!(sandbox.each("check", "rule"), rules, "{path}");
    }
}

#[test]
fn an_override_or_the_strict_profile_brings_the_rules_back() {
    for (config, rules) in [
        ("severity_profile: strict", &RULES[..]),
        ("severity_overrides: {dead-assignment: warning}", &RULES[..1]),
        ("severity_overrides: {call: error}", &RULES[1..]),
        ("severity_overrides: {call.wrong-arity: info}", &[]),
    ] {
        let sandbox = Sandbox::new(&[(".rigor.yml", config), ("test/a.rb", LAX)]);
        assert_eq!(sandbox.each("check", "rule"), rules, "{config}");
    }
}

#[test]
fn the_tests_of_a_monorepo_are_observed_and_get_no_signatures() {
    let sandbox = Sandbox::new(&[
        ("core/lib/a.rb", "class A\n  def twice(n) = n * 2\nend\n"),
        ("core/test/a.rb", "class ATest\n  def test = A.new.twice(1)\nend\n"),
    ]);
    let candidates = &sandbox.json("sig-gen --params observed")["candidates"];
    assert_eq!(column(candidates, "rbs"), [json!("def twice: (Integer n) -> Integer")]);
}
