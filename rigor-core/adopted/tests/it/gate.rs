//! Only `confirm: true`, or a person's answer, runs a verb that takes `--yes`.

use std::fs;

use serde_json::{Value, json};

use crate::program::{Program, Server, text};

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
    let mut server = program.serve("mcp");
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
        ("depot_spawn", false, true, false),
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
