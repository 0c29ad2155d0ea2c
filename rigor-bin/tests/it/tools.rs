//! The verbs as MCP tools.

use serde_json::{Value, json};

use crate::sandbox::{CLEAN, Sandbox, TYPO, column};

#[test]
fn the_list_of_tools_is_short_and_the_catalog_has_the_rest() {
    let sandbox = Sandbox::new(&[]);
    let list = sandbox.request("", "mcp", "tools/list", json!({}));
    let bytes = list.to_string().len();
    assert!(bytes <= 45_000, "tools/list takes {bytes} bytes");

    let diagnostics = "/tools/0/outputSchema/properties/diagnostics";
    let outline = json!({ "type": "array", "items": { "type": "object" } });
    assert_eq!(list.pointer(diagnostics), Some(&outline));
    let catalog = sandbox.json("catalog");
    assert!(catalog.pointer(diagnostics).unwrap()["items"]["properties"]["rule"].is_object());
}

#[test]
fn a_long_result_comes_in_pages() {
    let sandbox = Sandbox::new(&[("a.rb", &TYPO.repeat(250))]);
    let first = sandbox.call("mcp", "rigor_check", json!({}));
    let on_command_line = sandbox.run("check --limit 200 --format json").stdout;
    assert_eq!(first["content"][0]["text"], on_command_line);
    let first = &first["structuredContent"];
    assert_eq!((&first["error_count"], &first["page"]["next_offset"]), (&json!(250), &json!(200)));

    let rest = &sandbox.call("mcp", "rigor_check", json!({ "offset": 200 }))["structuredContent"];
    assert_eq!(column(&rest["diagnostics"], "line"), (201..=250).collect::<Vec<_>>());
    assert!(rest["page"]["next_offset"].is_null());
    let all = sandbox.call("mcp", "rigor_check", json!({ "limit": 0 }));
    assert_eq!(all["structuredContent"], sandbox.json("check"));
}

#[test]
fn tools_take_unsaved_source() {
    let sandbox = Sandbox::new(&[("a.rb", CLEAN)]);
    let checked =
        sandbox.call("mcp", "rigor_check", json!({ "source": TYPO, "instead_of": "a.rb" }));
    assert_eq!(column(&checked["structuredContent"]["diagnostics"], "path"), ["a.rb"]);
    let arguments = json!({ "file": "new.rb", "line": 1, "col": 1, "source": ":b" });
    let typed = sandbox.call("mcp", "rigor_type_of", arguments);
    assert_eq!(typed["structuredContent"]["type"], ":b");
}

#[test]
fn a_calls_config_beats_the_servers_which_beats_discovery() {
    let sandbox = Sandbox::new(&[
        ("a.rb", TYPO),
        (".rigor.yml", ""),
        ("server.yml", "severity_overrides: { all: warning }"),
        ("call.yml", "severity_overrides: { all: info }"),
    ]);
    for (server, arguments, severity) in [
        ("mcp", json!({}), "error"),
        ("mcp --config server.yml", json!({}), "warning"),
        ("mcp --config server.yml", json!({ "config": "call.yml" }), "info"),
    ] {
        let result = sandbox.call(server, "rigor_check", arguments);
        assert_eq!(result["structuredContent"]["diagnostics"][0]["severity"], severity);
    }
}

#[test]
fn annotate_returns_the_source() {
    let sandbox = Sandbox::new(&[("a.rb", "1\n")]);
    let result = sandbox.call("mcp", "rigor_annotate", json!({ "file": "a.rb" }));
    assert_eq!(result["content"][0]["text"], "1  #=> dump_type: 1\n");
}

/// `arguments`, with `""` for every other string or list that the tool takes.
fn with_blanks(tools: &Value, tool: &str, arguments: &Value) -> Value {
    let tool = tools.as_array().unwrap().iter().find(|it| it["name"] == tool).unwrap();
    let mut all = arguments.as_object().unwrap().clone();
    for (key, schema) in tool["inputSchema"]["properties"].as_object().unwrap() {
        if schema["type"] == "string" || schema["type"] == "array" {
            all.entry(key).or_insert(json!(""));
        }
    }
    all.into()
}

#[test]
fn every_tool_takes_an_empty_string_for_an_omitted_one() {
    let tools = Sandbox::new(&[]).json("catalog")["tools"].take();
    let required = json!({
        "file": "a.rb", "line": 1, "col": 1, "name": "String", "new_name": "Text",
        "agentId": "a", "taskScope": ["a.rb"], "progressPct": 1, "summary": "s", "qualityScore": 90,
        "fromAgentId": "a", "toAgentId": "b", "taskDescription": "t", "handoffId": "handoff-1",
        "message": "m",
    });
    let sandboxes = [(); 2].map(|()| Sandbox::new(&[("a.rb", TYPO)]));
    for tool in tools.as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        let keys = tool["inputSchema"]["required"].as_array().into_iter().flatten();
        let plain: Value =
            keys.map(|key| key.as_str().unwrap()).map(|key| (key, required[key].clone())).collect();
        let calls = [with_blanks(&tools, name, &plain), plain];
        let [blank, omitted] = [0, 1].map(|side| {
            let result = sandboxes[side].call("mcp", name, calls[side].clone());
            let text = result["content"][0]["text"].as_str().unwrap();
            let text =
                text.replace(sandboxes[side].path("").file_name().unwrap().to_str().unwrap(), "");
            // The rest of a failure, and a time, differ from one run to the next.
            match text.parse::<Value>() {
                Ok(failure) if failure["ok"] == false => failure["error"]["message"].to_string(),
                _ if name.contains("agent_status") => text.replace(char::is_numeric, ""),
                _ => text,
            }
        });
        assert_eq!(blank, omitted, "{name}");
    }
}

#[test]
fn an_unsaved_file_may_be_empty() {
    let sandbox = Sandbox::new(&[("a.rb", TYPO)]);
    let tools = sandbox.json("catalog")["tools"].take();
    let arguments = json!({ "source": "", "instead_of": "a.rb" });
    for arguments in [with_blanks(&tools, "rigor_check", &arguments), arguments] {
        let checked = &sandbox.call("mcp", "rigor_check", arguments)["structuredContent"];
        assert_eq!((&checked["files_checked"], &checked["error_count"]), (&json!(1), &json!(0)));
    }
}
