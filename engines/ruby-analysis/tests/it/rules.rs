//! What the rules say of themselves is true.

use rigor_ruby_analysis::{Analysis, Profile, Rule, Settings, Severity, Source};

/// Severities under the lenient, balanced and strict profiles. Users' CI depends on them.
const TABLE: &[(&str, &str)] = &[
    ("assert.type-mismatch", "EEE"),
    ("call.argument-type-mismatch", "WEE"),
    ("call.missing-action", "IWE"),
    ("call.missing-template", "WEE"),
    ("call.missing-translation", "IWE"),
    ("call.unknown-attribute", "WEE"),
    ("call.unknown-method", "IWW"),
    ("call.unlikely-arguments", "IWW"),
    ("const.unknown", "IWW"),
    ("call.possible-nil-receiver", "IWE"),
    ("call.raise-non-exception", "WEE"),
    ("call.self-undefined-method", "WEE"),
    ("call.undefined-method", "EEE"),
    ("call.unresolved-toplevel", "-WE"),
    ("call.wrong-arity", "EEE"),
    ("call.wrong-keyword", "EEE"),
    ("const.undefined", "WEE"),
    ("def.ivar-write-mismatch", "WWE"),
    ("def.method-visibility-mismatch", "WEE"),
    ("def.override-param-narrowed", "-WE"),
    ("def.override-return-widened", "-WE"),
    ("def.override-visibility-reduced", "-WE"),
    ("def.return-type-mismatch", "WWE"),
    ("dump.type", "III"),
    ("flow.always-raises", "WEE"),
    ("flow.always-truthy-condition", "IWE"),
    ("flow.dead-assignment", "IWE"),
    ("flow.duplicate-hash-key", "IWE"),
    ("flow.return-in-ensure", "IWE"),
    ("flow.shadowed-rescue-clause", "IWE"),
    ("flow.unreachable-branch", "IWE"),
    ("flow.unreachable-clause", "IIW"),
    ("suppression.unknown-rule", "WWW"),
];

#[test]
fn the_rules_and_their_severities_are_the_promised_ones() {
    let levels = |rule: Rule| {
        [Profile::Lenient, Profile::Balanced, Profile::Strict]
            .map(|profile| label(rule.severity(profile))[..1].to_uppercase())
            .concat()
    };
    let mut found: Vec<_> = Rule::all().map(|rule| (rule.id(), levels(rule))).collect();
    found.sort();
    let mut promised: Vec<_> = TABLE.iter().map(|&(id, levels)| (id, levels.to_owned())).collect();
    promised.sort();
    assert_eq!(found, promised);
}

#[test]
fn the_authored_severity_is_the_balanced_one() {
    for rule in Rule::all() {
        assert_eq!(rule.entry().severity, label(rule.severity(Profile::Balanced)), "{rule:?}");
    }
}

#[test]
fn each_rule_has_an_example_that_fires_and_one_that_does_not() {
    for rule in Rule::all() {
        for fires in [true, false] {
            let found = rule.entry().examples.iter().any(|example| example.fires == fires);
            assert!(found, "{rule:?} has no example with fires = {fires}");
        }
    }
}

#[test]
fn the_examples_do_as_they_say() {
    let mut failures = Vec::new();
    for rule in Rule::all() {
        for example in rule.entry().examples {
            let source =
                Source { path: "example.rb".into(), bytes: example.source.as_bytes().into() };
            let analysis = Analysis::new(vec![source], &Settings::default(), &()).unwrap();
            let found = analysis.file("example.rb").unwrap().diagnostics();
            let has = |rule| found.iter().any(|diagnostic| diagnostic.rule == rule);
            // A syntax error would keep any rule from firing.
            if has(Some(rule)) != example.fires || has(None) {
                let should = if example.fires { "should" } else { "should not" };
                failures.push(format!("{rule:?} {should} fire on\n{}{found:?}", example.source));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn label(severity: Option<Severity>) -> &'static str {
    match severity {
        Some(Severity::Error) => "error",
        Some(Severity::Warning) => "warning",
        Some(Severity::Info) => "info",
        None => "-",
    }
}
