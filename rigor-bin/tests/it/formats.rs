use serde_json::json;

use crate::sandbox::{CLEAN, Sandbox, TYPO, column};

/// A file name that each format has to escape.
fn awkward() -> Sandbox {
    Sandbox::new(&[("a, b&%.rb", &TYPO.repeat(2))])
}

#[test]
fn sarif_has_rules_and_uris() {
    let run = awkward().run("check --format sarif");
    let log = &run.json()["runs"][0];
    assert_eq!(column(&log["tool"]["driver"]["rules"], "id"), ["call.undefined-method"]);
    let expected = json!({
        "artifactLocation": { "uri": "a%2C%20b%26%25.rb" },
        "region": { "startLine": 2, "startColumn": 5, "endLine": 2, "endColumn": 10 },
    });
    assert_eq!(log["results"][1]["locations"][0]["physicalLocation"], expected);
    assert_eq!(run.exit, 1);
}

#[test]
fn github_escapes_properties() {
    let text = awkward().run("check --format github").stdout;
    let start = "::error file=a%2C b&%25.rb,line=1,col=5,endColumn=9,title=call.undefined-method::";
    assert!(text.starts_with(start) && text.lines().count() == 2, "{text}");
}

#[test]
fn gitlab_fingerprints_differ_and_survive_a_move() {
    let sandbox = awkward();
    let fingerprints = || column(&sandbox.run("check --format gitlab").json(), "fingerprint");
    let before = fingerprints();
    assert_ne!(before[0], before[1]);
    sandbox.write("a, b&%.rb", format!("\n\n{TYPO}{TYPO}"));
    assert_eq!(fingerprints(), before);
}

#[test]
fn xml_escapes_names() {
    let checkstyle = awkward().run("check --format checkstyle").stdout;
    assert_eq!(checkstyle.matches("<file name=\"a, b&amp;%.rb\">").count(), 1);
    assert!(checkstyle.contains("<error line=\"2\" column=\"5\" severity=\"error\""));
    let junit = awkward().run("check --format junit").stdout;
    assert!(junit.contains("tests=\"2\" failures=\"2\""), "{junit}");
    assert!(junit.contains("<testcase name=\"a, b&amp;%.rb:1:5\""), "{junit}");
}

#[test]
fn a_clean_junit_report_has_one_passing_case() {
    let junit = Sandbox::new(&[("a.rb", CLEAN)]).run("check --format junit").stdout;
    assert!(junit.contains("tests=\"1\" failures=\"0\""), "{junit}");
}
