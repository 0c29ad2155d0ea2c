//! A catalog of 300 verbs.

use serde_json::{Value, json};

use crate::program::{Program, text};

#[test]
fn two_tools_find_and_call_the_rest_and_keep_the_gate() {
    let program = Program::new("cloud");
    let mut server = program.serve("mcp");
    assert!(server.tool("cloud_thing42_remove").is_null());
    assert!(
        server.tool("cloud_search_tools")["description"].as_str().unwrap().contains("301 tools")
    );

    let found = server.call("cloud_search_tools", json!({"query": "delete a thing42"}));
    let best = serde_json::from_str::<Value>(text(&found)).unwrap()["tools"][0].take();
    assert_eq!(best, program.serve("mcp --list-tools all").tool("cloud_thing42_remove"));

    let refusal = server.error("cloud_call_tool", json!({"name": best["name"]}));
    assert_eq!(refusal["plan"]["steps"], json!(["cloud thing42 remove"]));
    let result = server
        .call("cloud_call_tool", json!({"name": best["name"], "arguments": {"confirm": true}}));
    assert_eq!(result["structuredContent"]["words"], json!(["thing42", "remove"]));
}
