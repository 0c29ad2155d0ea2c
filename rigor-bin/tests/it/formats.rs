use serde_json::json;

use crate::sandbox::{CLEAN, Sandbox, TYPO, assert_has, column, run_in};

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
fn sarif_has_the_help_of_explain_and_fingerprints_that_survive_a_move() {
    let sandbox = Sandbox::new(&[("a.rb", &TYPO.repeat(2)), ("b.rb", "def")]);
    let log = || sandbox.run("check --format sarif").json()["runs"][0].take();
    let (before, entry) = (log(), sandbox.json("explain call.undefined-method")[0].take());
    let [rule, syntax] = [0, 1].map(|index| &before["tool"]["driver"]["rules"][index]["help"]);
    for part in [&entry["fires_when"][0], &entry["does_not_fire_when"][0], &entry["suppression"]] {
        assert_has(&rule["markdown"], part.as_str().unwrap());
    }
    assert_has(&syntax["text"], "exclude");

    let fingerprints = column(&before["results"], "partialFingerprints");
    assert_ne!(fingerprints[0], fingerprints[1]);
    sandbox.write("a.rb", format!("\n\n{TYPO}{TYPO}"));
    assert_eq!(column(&log()["results"], "partialFingerprints"), fingerprints);
}

#[test]
fn paths_count_from_the_repositorys_root_however_they_were_named() {
    let sandbox =
        Sandbox::new(&[("repo/apps/shop/Gemfile", ""), ("repo/apps/shop/lib/a.rb", TYPO)]);
    sandbox.git("repo", "init");
    let absolute = sandbox.path("repo/apps/shop/lib/a.rb").display().to_string();
    for format in ["github", "gitlab", "sarif"] {
        let check = |folder, paths: &str| {
            run_in(&sandbox.path(folder), &format!("check {paths} --format {format}"), "").stdout
        };
        let expected = check("repo", "apps/shop");
        assert!(expected.replace("file=", "\"").contains("\"apps/shop/lib/a.rb"), "{expected}");
        for (folder, paths) in [
            ("repo/apps/shop", ""),
            ("repo/apps/shop/lib", "../lib/./a.rb"),
            ("", &absolute),
            ("", "--cwd repo/apps/shop lib"),
        ] {
            assert_eq!(check(folder, paths), expected, "{paths} in {folder}");
        }
    }
}

#[test]
fn without_git_paths_count_from_the_checkout_that_the_service_names() {
    let sandbox = Sandbox::new(&[("apps/shop/Gemfile", ""), ("apps/shop/a.rb", TYPO)]);
    let command = "check --cwd apps/shop --format gitlab";
    let path =
        |variables| sandbox.run_under(variables, command).json()[0]["location"]["path"].take();
    assert_eq!(path(&[]), "a.rb");
    assert_eq!(path(&[("CI_PROJECT_DIR", "")]), "apps/shop/a.rb");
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
