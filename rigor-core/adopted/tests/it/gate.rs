//! Only `confirm: true`, or a person's answer, runs a guarded verb.

use std::fs;

use serde_json::{Value, json};

use crate::program::{Program, Server, TRUSTING, text};

const REMOVE: &str = "depot_file_remove";

fn keys(tool: &Value) -> Vec<&str> {
    tool["inputSchema"]["properties"].as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn the_refusal_shows_the_command_and_its_digest_runs_it() {
    let program = Program::new("depot");
    fs::write(program.path("it's $x"), "").unwrap();
    let mut server = program.serve("mcp");
    let tool = server.tool(REMOVE);
    assert!(keys(&tool).contains(&"confirm") && !keys(&tool).contains(&"yes"));

    let error = server.error(REMOVE, json!({"paths": ["it's $x"], "format": "a b"}));
    assert_eq!(error["code"], "confirmation_required");
    let shown = shlex::split(error["plan"]["steps"][0].as_str().unwrap()).unwrap();
    assert_eq!(shown, ["depot", "file", "remove", "--format=a b", "--yes", "--", "it's $x"]);

    let digest = &error["plan"]["digest"];
    let call =
        |path| json!({"paths": [path], "format": "a b", "confirm": true, "plan_digest": digest});
    assert_eq!(server.error(REMOVE, call("note.txt"))["code"], "confirmation_required");
    assert_eq!(server.call(REMOVE, call("it's $x"))["isError"], false);
    assert!(program.path("note.txt").exists() && !program.path("it's $x").exists());
}

#[test]
fn no_key_value_or_variable_is_consent() {
    let program = Program::new("depot");
    let mut server = program.serve(TRUSTING);
    for word in ["--yes", "-y", "-vy", "--ye", "--sure", "--yes=true"] {
        server.error(REMOVE, json!({"paths": ["note.txt", word]}));
        server.error(REMOVE, json!({"paths": ["note.txt"], "tags": ["old", word]}));
        server.error(REMOVE, json!({"paths": ["note.txt"], "format": word}));
    }
    for (key, value) in [("yes", json!(true)), ("sure", json!(true)), ("confirm", json!("true"))] {
        let error = server.error(REMOVE, json!({"paths": ["note.txt"], key: value}));
        assert_eq!(error["code"], "invalid_arguments");
    }
    assert!(program.path("note.txt").exists());
    assert_eq!(server.call("depot_peek", json!({}))["structuredContent"]["yes"], Value::Null);
}

#[test]
fn the_flag_is_passed_in_the_place_and_form_that_it_has() {
    for (shape, line, tool, words) in [
        ("parent", "--yes mcp", "parent_drop", json!(["--yes", "drop"])),
        ("valued", "mcp", "valued", json!(["--yes=true"])),
        ("mixed", "--yes mcp", "mixed_file_wipe", json!(["file", "wipe", "--yes"])),
    ] {
        let program = Program::new(shape);
        let mut server = program.serve(line);
        assert_eq!(server.error(tool, json!({}))["code"], "confirmation_required");
        assert_eq!(
            server.call(tool, json!({"confirm": true}))["structuredContent"]["words"],
            words
        );
    }
}

#[test]
fn a_key_that_conflicts_with_the_flag_runs_without_it() {
    let program = Program::new("depot");
    let call = json!({"paths": ["note.txt"], "dry_run": true, "confirm": true});
    assert_eq!(text(&program.serve("mcp").call(REMOVE, call)), "nothing was done\n");
}

#[test]
fn a_person_is_asked_where_the_client_can_ask() {
    let program = Program::new("depot");
    let mut server = Server::new(program.command("mcp"), json!({"elicitation": {}}));
    for (action, is_kept) in [("decline", true), ("accept", false)] {
        server.start(REMOVE, json!({"paths": ["note.txt"]}));
        let question = server.next();
        let message = question["params"]["message"].as_str().unwrap();
        assert!(message.contains("depot file remove --yes -- note.txt"), "{message}");
        let answer = json!({"action": action, "content": {"confirm": true}});
        server.send(json!({"id": question["id"], "result": answer}));
        assert_eq!(server.next()["result"]["isError"], is_kept);
        assert_eq!(program.path("note.txt").exists(), is_kept);
    }
}

#[test]
fn the_builder_declares_effects_consent_and_exclusions() {
    let program = Program::new("declared");
    let mut server = program.serve("mcp");
    for (tool, read_only, destructive, is_guarded) in [
        ("depot_say", true, false, false),
        ("depot_file_show", true, false, false),
        // Its group is read-only, and that lifts no gate.
        (REMOVE, false, true, true),
        ("depot_file_clear", false, true, true),
        ("depot_spawn", false, true, true),
    ] {
        let tool = server.tool(tool);
        assert_eq!(tool["annotations"]["readOnlyHint"], read_only, "{tool}");
        assert_eq!(tool["annotations"]["destructiveHint"], destructive, "{tool}");
        assert_eq!(keys(&tool).contains(&"confirm"), is_guarded, "{tool}");
        assert!(!keys(&tool).contains(&"force") && !keys(&tool).contains(&"tools"));
    }
    assert_eq!(server.tool("depot_peek"), Value::Null);
    assert_eq!(server.error("depot_peek", json!({}))["code"], "terminal_only");
    server.call("depot_file_clear", json!({"path": "note.txt", "confirm": true}));
    assert_eq!(fs::read(program.path("note.txt")).unwrap(), b"");
}

#[test]
fn a_verb_of_no_declared_effect_is_guarded_until_it_is_trusted() {
    let program = Program::new("depot");
    let said = || json!({"text": "hi"});
    let confirmed = || json!({"text": "hi", "confirm": true});
    for (line, call) in [
        ("mcp", said()),
        ("mcp --confirm=human", confirmed()),
        ("mcp --trust depot_peek", said()),
        ("mcp --trust * --guard depot_say", said()),
    ] {
        let error = program.serve(line).error("depot_say", call);
        assert_eq!(error["code"], "confirmation_required", "{line}");
    }
    assert_eq!(text(&program.serve("mcp").call("depot_say", confirmed())), "hi");

    let mut server = program.serve("mcp --confirm=human --trust depot_s*,depot_file_*");
    assert_eq!(text(&server.call("depot_say", said())), "hi");
    assert!(!keys(&server.tool("depot_say")).contains(&"confirm"));
    assert_eq!(server.error(REMOVE, json!({"paths": "note.txt"}))["code"], "confirmation_required");
    // Trust is not consent, so `--force` is not passed.
    let cleared = server.call("depot_file_clear", json!({"path": "note.txt"}));
    assert_eq!(text(&cleared), "nothing was done\n");
    assert_eq!(program.run("mcp --trust depot_sya").status.code(), Some(64));
}

#[test]
fn the_operator_guards_adopted_and_derived_verbs() {
    let program = Program::new("mixed");
    let mut server = program.serve("mcp --guard mixed_file_{list,count}");
    let error = server.error("mixed_file_count", json!({"words": "a"}));
    assert_eq!(error["plan"]["steps"], json!(["mixed file count -- a"]));
    let counted = server.call("mixed_file_count", json!({"words": "a", "confirm": true}));
    assert_eq!(text(&counted), "\"1 words\"\n");
    assert_eq!(server.error("mixed_file_list", json!({}))["code"], "confirmation_required");
    let listed = server.call("mixed_file_list", json!({"confirm": true}));
    assert_eq!(listed["structuredContent"]["words"], json!(["file", "list"]));
}

#[test]
fn other_spellings_of_yes_are_consent_and_no_keys() {
    let program = Program::new("consents");
    let mut server = program.serve("mcp");
    for (verb, own_keys, passed) in [
        ("short", &[][..], &["--go"][..]),
        ("long", &[], &["--no-confirm"]),
        ("forced", &[], &["--force"]),
        ("both", &[], &["--yes"]),
        ("print", &["yaml"], &[]),
        ("fetch", &["force"], &[]),
        ("push", &[], &[]),
    ] {
        let name = format!("consents_{verb}");
        let tool = server.tool(&name);
        assert_eq!(keys(&tool), [own_keys, &["confirm", "plan_digest"]].concat());
        let warns = tool["description"].as_str().unwrap().contains("passes `--force`");
        assert_eq!(warns, verb == "forced", "{tool}");
        let result = server.call(&name, json!({"confirm": true}));
        assert_eq!(result["structuredContent"]["words"], json!([&[verb], passed].concat()));
    }
}

#[test]
fn a_value_parser_runs_only_past_the_gate() {
    let program = Program::new("shipit");
    let mut server = program.serve("mcp");
    let error = server.error("shipit_deploy", json!({"log": "note.txt"}));
    assert_eq!(error["code"], "confirmation_required");
    assert_eq!(fs::read(program.path("note.txt")).unwrap(), b"kept");

    server.call("shipit_deploy", json!({"log": "note.txt", "confirm": true}));
    assert_eq!(fs::read(program.path("note.txt")).unwrap(), b"");
    let error = server.error("shipit_deploy", json!({"log": "no/such/folder", "confirm": true}));
    assert_eq!(json!([error["code"], error["key"]]), json!(["invalid_arguments", "log"]));
}

#[test]
fn a_value_parser_gets_no_path_outside_the_root() {
    let (program, other) = (Program::new("shipit"), Program::new("shipit"));
    let mut server = program.serve("mcp --trust * --root .");
    let error = server.error("shipit_deploy", json!({"log": other.path("note.txt")}));
    assert_eq!(error["code"], "outside_root");
    assert_eq!(fs::read(other.path("note.txt")).unwrap(), b"kept");
}
