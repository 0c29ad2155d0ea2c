//! The reference page and the skills say what `rigor` does today.

use std::fs;

use serde_json::Value;

const UPDATE: &str = "UPDATE_CATALOG=rigor cargo test -p rigor-catalog-parity-tests";

fn catalog(words: &[&str]) -> String {
    let outcome = rigor::app().run(["rigor", "catalog"].iter().chain(words));
    assert_eq!(outcome.exit.code(), 0, "{}{}", outcome.stdout, outcome.stderr);
    outcome.stdout
}

#[test]
fn generated_files_are_current() {
    let skills = tempfile::tempdir().unwrap();
    catalog(&["skills", skills.path().to_str().unwrap(), "--yes"]);
    let skill = |file| fs::read_to_string(skills.path().join("rigor").join(file)).unwrap();
    for (path, current) in [
        ("../docs/reference.md", catalog(&["--format=markdown"])),
        ("../skills/rigor/SKILL.md", skill("SKILL.md")),
        ("../skills/rigor/reference.md", skill("reference.md")),
    ] {
        if std::env::var_os("UPDATE_CATALOG").is_some_and(|name| name == "rigor") {
            fs::write(path, &current).unwrap();
        }
        let saved = fs::read_to_string(path).unwrap_or_default().replace('\r', "");
        assert!(saved == current, "{path} is out of date; run `{UPDATE}`");
    }
}

#[test]
fn real_clients_accept_the_tools() {
    assert!(catalog(&["lint"]).ends_with("Problems: 0.\n"));
}

/// A playbook writes each call as `` `TOOL {JSON}` ``.
#[test]
fn playbooks_make_calls_that_exist() {
    let export: Value = catalog(&["--format=json"]).parse().unwrap();
    let tools = export["tools"].as_array().unwrap();
    for name in ["rigor-check-edit", "rigor-coordinate", "rigor-triage-project"] {
        let text = fs::read_to_string(format!("../skills/{name}/SKILL.md")).unwrap();
        assert_eq!(text.lines().nth(1), Some(format!("name: {name}").as_str()));
        let calls: Vec<_> = text.split('`').filter(|span| span.starts_with("rigor_")).collect();
        assert!(!calls.is_empty(), "{name} makes no call");
        for call in calls {
            let (tool, arguments) = call.split_once(' ').unwrap_or((call, "{}"));
            let tool = tools.iter().find(|it| it["name"] == tool).expect(call);
            for key in arguments.parse::<Value>().expect(call).as_object().unwrap().keys() {
                assert!(tool["inputSchema"]["properties"].get(key).is_some(), "{call}: `{key}`");
            }
        }
    }
}
