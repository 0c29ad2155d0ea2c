//! The verbs as MCP tools.

use serde_json::json;

use crate::sandbox::{CLEAN, Sandbox, TYPO, column};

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
