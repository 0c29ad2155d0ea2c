//! The reference page, the skills and the plugin say what `rigor` does today.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

const PLUGIN: &str = "skills/.claude-plugin/plugin.json";
const UPDATE: &str = "UPDATE_CATALOG=rigor cargo test -p rigor-catalog-parity-tests";

fn catalog(words: &[&str]) -> String {
    let outcome = rigor::app().run(["rigor", "catalog"].iter().chain(words));
    assert_eq!(outcome.exit.code(), 0, "{}{}", outcome.stdout, outcome.stderr);
    outcome.stdout
}

#[test]
fn generated_files_are_current() {
    let folder = tempfile::tempdir().unwrap();
    catalog(&["skills", folder.path().to_str().unwrap(), "--yes"]);
    let mut files = vec![("docs/reference.md".into(), catalog(&["--format=markdown"]))];
    for path in skill_files(folder.path()) {
        let text = fs::read_to_string(folder.path().join(&path)).unwrap();
        files.push((Path::new("skills").join(path), text));
    }
    files.push(("skills/.claude-plugin/hooks.json".into(), plugin_hooks()));
    files.push((PLUGIN.into(), plugin_manifest()));

    for (path, current) in &files {
        let path = Path::new("..").join(path);
        if std::env::var_os("UPDATE_CATALOG").is_some_and(|name| name == "rigor") {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, current).unwrap();
        }
        let saved = fs::read_to_string(&path).unwrap_or_default().replace('\r', "");
        let is_current = saved == current.replace('\r', "");
        assert!(is_current, "{} is out of date; run `{UPDATE}`", path.display());
    }
    assert_eq!(skill_files("../skills".as_ref()), skill_files(folder.path()));
}

/// The files of each skill in `folder`, by their paths from it.
fn skill_files(folder: &Path) -> BTreeSet<PathBuf> {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let skills = entries(folder).filter(|skill| skill.join("SKILL.md").exists());
    let files = skills.flat_map(|skill| entries(&skill));
    files.map(|file| file.strip_prefix(folder).unwrap().to_owned()).collect()
}

/// What `mcp install --hooks` writes, for a `rigor` that is on the path.
fn plugin_hooks() -> String {
    let line = "rigor mcp install claude-code --hooks --print --format=json";
    let printed: Value = rigor::app().run(line.split(' ')).stdout.parse().unwrap();
    let mut hooks: Value = printed["hooks"][0]["snippet"].as_str().unwrap().parse().unwrap();
    for groups in hooks["hooks"].as_object_mut().unwrap().values_mut() {
        groups[0]["hooks"][0]["command"] = "rigor hook claude-code".into();
    }
    format!("{hooks:#}\n")
}

/// Claude Code updates an installed plugin only when its version changes, so it has the program's.
fn plugin_manifest() -> String {
    let saved = fs::read_to_string(Path::new("..").join(PLUGIN)).unwrap();
    let mut manifest: Value = saved.parse().unwrap();
    manifest["version"] = env!("CARGO_PKG_VERSION").into();
    format!("{manifest:#}\n")
}

#[test]
fn playbooks_run_commands_that_parse() {
    let text = fs::read_to_string("../rigor-bin/src/playbooks/test-server.md").unwrap();
    let lines: Vec<_> = text.split('`').filter(|span| span.starts_with("rigor ")).collect();
    assert!(!lines.is_empty());
    for line in lines {
        // clap reads the words before `--help`, and then runs nothing.
        let words = line.split(' ').take_while(|word| *word != "--").chain(["--help"]);
        assert_eq!(rigor::app().run(words).stderr, "", "{line}");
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
