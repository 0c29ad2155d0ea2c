//! `catalog`, and its `diff`, `lint` and `skills`.

use std::fs;

use rigor_core::{App, Outcome, Tool, verbs};
use serde_json::{Value, json};

/// Greets: "politely".
#[derive(clap::Parser, Tool)]
#[command(name = "Say_it")]
enum Cli {
    Hello(Hello),
    Catalog(verbs::Catalog),
}

/// Greet <NAME>.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "Say_it hello")]
struct Hello {
    /// Loud | soft.
    #[arg(long, default_value = "soft", value_parser = ["loud", "soft"])]
    tone: String,
}

echo!(Hello);

/// Runs `catalog`, with a file for each of `files` after `words`.
fn catalog(words: &[&str], files: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let paths = files.iter().enumerate().map(|(index, text)| {
        let path = folder.path().join(index.to_string());
        fs::write(&path, text).unwrap();
        path.into_os_string()
    });
    App::new::<Cli>().run(["Say_it", "catalog"].iter().chain(words).map(Into::into).chain(paths))
}

fn export() -> Value {
    catalog(&["--format=json"], &[]).stdout.parse().unwrap()
}

/// The export, with `value` at a path within its tool. Null removes the key.
fn with(changes: &[(&str, Value)]) -> String {
    let mut export = export();
    for (path, value) in changes {
        let (parent, key) = path.rsplit_once('/').unwrap();
        let parent = export["tools"][0].pointer_mut(parent).unwrap().as_object_mut().unwrap();
        match value {
            Value::Null => parent.remove(key),
            _ => parent.insert(key.to_owned(), value.clone()),
        };
    }
    export.to_string()
}

const KEY: &str = "/inputSchema/properties/key";

/// Whether a change is breaking. It must be reported, one way or the other.
#[track_caller]
fn breaks(old: &[(&str, Value)], new: &[(&str, Value)]) -> bool {
    let outcome = catalog(&["diff", "--format=json"], &[&with(old), &with(new)]);
    let changes: Value = outcome.stdout.parse().unwrap();
    let [breaking, compatible] = ["breaking", "compatible"].map(|it| changes[it] != json!([]));
    assert!(breaking || compatible, "{old:?} to {new:?}");
    assert_eq!(outcome.exit.code(), u8::from(breaking), "{changes}");
    breaking
}

#[test]
fn lists_and_exports() {
    assert_eq!(catalog(&[], &[]).stdout, "Say_it_hello  read-only  Greet <NAME>\n");
    assert_eq!(export()["tools"][0]["inputSchema"]["properties"]["tone"]["default"], "soft");
    let page = catalog(&["--format=markdown"], &[]).stdout;
    let row = r#"| `--tone` | `tone` | `"loud" \| "soft"` | Loud \| soft. Default: `"soft"`. |"#;
    for part in [row, "Greet &lt;NAME>", "| `invalid_catalog` | 64 |"] {
        assert!(page.contains(part), "`{part}` is not in {page}");
    }
}

#[test]
fn takes_the_listing_that_connect_prints() {
    let tool = &export()["tools"][0];
    let listed = json!({
        "name": tool["name"],
        "description": null,
        "claims": tool["annotations"],
        "input_schema": tool["inputSchema"],
        "output_schema": tool["outputSchema"],
    });
    let listing = json!({ "name": "s", "protocol": "2025-06-18", "tools": [listed] }).to_string();
    assert_eq!(catalog(&["lint"], &[&listing]).stdout, "Tools: 1. Problems: 0.\n");
    let changes = catalog(&["diff"], &[&listing]).stdout;
    assert!(changes.ends_with("has a new description\n0 breaking, 1 compatible\n"), "{changes}");
}

#[test]
fn a_skill_is_written_with_consent() {
    let folder = tempfile::tempdir().unwrap();
    let skills = folder.path().to_str().unwrap();
    assert_eq!(catalog(&["skills", skills], &[]).exit.code(), 64);
    assert!(!folder.path().join("say-it").exists());
    assert_eq!(catalog(&["skills", skills, "--yes"], &[]).exit.code(), 0);
    let skill = fs::read_to_string(folder.path().join("say-it/SKILL.md")).unwrap();
    let front = "---\nname: \"say-it\"\ndescription: \"Greets: \\\"politely\\\". Use when";
    assert!(skill.starts_with(front) && skill.contains("\"ok\":false"), "{skill}");
    assert!(catalog(&["skills", skills], &[]).stdout.ends_with("is current\n"));
}

#[test]
fn a_skill_replaces_only_what_was_generated() {
    for name in ["SKILL.md", "reference.md"] {
        let folder = tempfile::tempdir().unwrap();
        let write = || catalog(&["skills", folder.path().to_str().unwrap(), "--yes"], &[]);
        write();
        let file = folder.path().join("say-it").join(name);
        fs::write(&file, fs::read_to_string(&file).unwrap() + "Out of date.\n").unwrap();
        assert!(write().stdout.starts_with("Wrote"));
        fs::write(&file, "My own.\n").unwrap();
        assert_eq!(write().exit.code(), 64);
        assert_eq!(fs::read_to_string(&file).unwrap(), "My own.\n");
    }
}

#[test]
fn an_input_may_only_widen_and_an_output_only_narrow() {
    let list = |items: &str| json!({ "type": "array", "items": { "type": items } });
    let object = |required: &[&str]| json!({ "properties": { "a": {} }, "required": required });
    for (narrow, wide) in [
        (json!({ "type": "integer" }), json!({ "type": "number" })),
        (json!({ "type": "string" }), json!({})),
        (json!({ "type": "string" }), json!({ "type": ["string", "null"] })),
        (list("integer"), json!({ "anyOf": [list("number"), { "type": "boolean" }] })),
        (json!({ "enum": ["a"] }), json!({ "enum": ["a", "b"] })),
        (json!({ "type": "string", "const": "a" }), json!({ "type": "string" })),
        (json!({ "minimum": 2 }), json!({ "minimum": 1 })),
        (json!({ "maxItems": 1 }), json!({ "maxItems": 2 })),
        (json!({ "pattern": "a" }), json!({})),
        (json!({ "additionalProperties": false }), json!({})),
        (list("integer"), list("number")),
        (object(&["a"]), object(&[])),
    ] {
        for (path, is_input) in [(KEY, true), ("/outputSchema", false)] {
            let [narrow, wide] = [&narrow, &wide].map(|it| [(path, it.clone())]);
            assert_eq!(breaks(&wide, &narrow), is_input, "{wide:?} to {narrow:?}");
            assert_eq!(breaks(&narrow, &wide), !is_input, "{narrow:?} to {wide:?}");
        }
    }
}

#[test]
fn tools_keys_and_gates_come_and_go() {
    let key = (KEY, json!({ "type": "string" }));
    let required = ("/inputSchema/required", json!(["key"]));
    assert!(breaks(&[], &[key.clone(), required]));
    let key = [key];
    assert!(!breaks(&[], &key) && breaks(&key, &[]));
    assert!(breaks(&key, &[(KEY, json!({ "type": "integer" }))]));
    assert!(breaks(&[], &[("/inputSchema/properties/tone/default", json!("loud"))]));
    assert!(!breaks(&[], &[("/description", json!("Other words"))]));

    let result = [("/outputSchema", json!({ "properties": { "a": {} }, "required": ["a"] }))];
    let empty = [("/outputSchema", json!({}))];
    assert!(!breaks(&empty, &result) && breaks(&result, &empty));
    assert!(breaks(&result, &[("/outputSchema", Value::Null)]));

    let writes = [("/annotations/readOnlyHint", json!(false))];
    assert!(breaks(&[], &writes) && !breaks(&writes, &[]));
    let guarded = [
        writes[0].clone(),
        ("/annotations/destructiveHint", json!(true)),
        ("/inputSchema/properties/confirm", json!({ "type": "boolean" })),
    ];
    assert!(breaks(&guarded, &writes) && breaks(&writes, &guarded));

    let renamed = catalog(&["diff"], &[&with(&[("/name", json!("old"))])]).stdout;
    let lines = "breaking: old: tool was removed\ncompatible: Say_it_hello: tool is new\n";
    assert_eq!(renamed, format!("{lines}1 breaking, 1 compatible\n"));
}

#[test]
fn another_spelling_is_no_change() {
    let saved = format!("\u{feff}{:#}", export()).replace('\n', "\r\n");
    assert_eq!(catalog(&["diff"], &[&saved]).stdout, "0 breaking, 0 compatible\n");
    let constants = ["b", "a"].map(|word| json!({ "type": "string", "const": word }));
    let [old, new] =
        [json!({ "type": "string", "enum": ["a", "b"] }), json!({ "oneOf": constants })]
            .map(|schema| with(&[("/outputSchema", schema)]));
    assert_eq!(catalog(&["diff"], &[&old, &new]).stdout, "0 breaking, 0 compatible\n");
}

#[test]
fn what_is_no_catalog_is_refused() {
    let tool = &export()["tools"][0];
    let twice = json!({ "tools": [tool, tool] }).to_string();
    for text in ["", "{}", "[]", r#"{"tools": [{"name": "a"}]}"#, &twice] {
        let outcome = catalog(&["diff", "--format=json"], &[text]);
        assert!(outcome.stdout.contains("invalid_catalog"), "{text} gave {outcome:?}");
    }
}

#[test]
fn each_lint_can_fire() {
    let fired = |export: &str| {
        let outcome = catalog(&["lint", "--format=json"], &[export]);
        assert_eq!(outcome.exit.code(), 1, "{export}");
        let findings: Value = outcome.stdout.parse().unwrap();
        findings["problems"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["rule"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(catalog(&["lint"], &[]).stdout, "Tools: 1. Problems: 0.\n");
    let long_key = format!("{KEY}{}", "y".repeat(62));
    for (rule, path, value) in [
        ("top-level-combinator", "/inputSchema/oneOf", json!([])),
        ("reference", "/outputSchema", json!({ "items": { "$ref": "#" } })),
        ("nullable-input", KEY, json!({ "anyOf": [{ "type": "null" }] })),
        ("nullable-input", KEY, json!({ "type": ["string", "null"] })),
        ("format", KEY, json!({ "format": "uint32" })),
        ("schema-key", "/inputSchema/$schema", json!("")),
        ("tool-name", "/name", json!("a.b")),
        ("tool-name", "/name", json!("a".repeat(55))),
        ("key-name", &long_key, json!({})),
        ("array-items", KEY, json!({ "type": "array" })),
        ("enum", KEY, json!({ "type": "string", "enum": [""] })),
        ("enum", KEY, json!({ "enum": ["a"] })),
        ("open-input", "/inputSchema/additionalProperties", Value::Null),
        ("annotations", "/annotations/openWorldHint", Value::Null),
    ] {
        assert_eq!(fired(&with(&[(path, value)])), [rule]);
    }
    let mut tools = vec![export()["tools"][0].take(); 41];
    tools.iter_mut().enumerate().for_each(|(index, tool)| tool["name"] = index.to_string().into());
    assert_eq!(fired(&json!({ "tools": tools }).to_string()), ["too-many-tools"]);
}
