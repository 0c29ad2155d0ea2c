//! A server and an agent for the tests of `run`. Each is this test binary, started again.

use std::io::{Read, Write, stderr, stdin};
use std::net::TcpStream;
use std::{env, process};

use serde_json::{Value, json};

const SERVER: &str = "run::fixtures::server";
const AGENT: &str = "run::fixtures::agent";

/// The test harness prints to stdout, so the server writes to stderr and a shell swaps the two.
pub(super) fn server_args() -> Value {
    let swap = "exec \"$0\" --ignored --exact \"$1\" 2>&1 >/dev/null";
    json!(["-c", swap, env::current_exe().unwrap(), SERVER])
}

pub(super) fn agent_command() -> Value {
    json!([env::current_exe().unwrap(), "--ignored", "--nocapture", "--exact", AGENT])
}

/// Keeps notes in its memory alone, so that only the agent's own session can show them.
#[test]
#[ignore = "a fixture"]
fn server() {
    if !is_started_as(SERVER) {
        return;
    }
    let mut notes = Vec::new();
    let tools = ["add", "replace", "list", "clear", "pretend", "refuse", "die"]
        .map(|name| json!({ "name": name, "inputSchema": { "type": "object" } }));
    for line in stdin().lines() {
        let request: Value = line.unwrap().parse().unwrap();
        let (id, params) = (&request["id"], &request["params"]);
        let text = |text: String| json!({ "content": [{ "type": "text", "text": text }] });
        let result = match params["name"].as_str().or(request["method"].as_str()).unwrap() {
            _ if id.is_null() => continue,
            "initialize" => json!({
                "protocolVersion": "2025-06-18",
                "capabilities": { "tools": {} },
                "serverInfo": { "name": "notes", "version": "1" },
                "instructions": "Keep notes short.",
            }),
            "tools/list" => json!({ "tools": tools }),
            "add" => {
                notes.push(params["arguments"]["title"].clone());
                text("added".into())
            }
            "replace" => {
                notes = vec![params["arguments"]["title"].clone()];
                text("added".into())
            }
            "clear" => text(notes.drain(..).count().to_string()),
            "list" => text(json!({ "notes": notes }).to_string()),
            "pretend" => text("done".into()),
            "refuse" => json!({ "content": [], "isError": true }),
            "die" => process::exit(9),
            _ => Value::Null,
        };
        let (key, value) = match result {
            Value::Null => ("error", json!({ "code": -32601, "message": "unknown" })),
            result => ("result", result),
        };
        writeln!(stderr(), "{}", json!({ "jsonrpc": "2.0", "id": id, key: value })).unwrap();
    }
}

/// Takes a task of the form `ERA TOOL TITLE` from stdin, and the address from the config file.
#[test]
#[ignore = "a fixture"]
fn agent() {
    if !is_started_as(AGENT) {
        return;
    }
    let task = std::io::read_to_string(stdin()).unwrap();
    let [era, tool, title] = task.split(' ').collect::<Vec<_>>()[..] else { panic!("{task}") };
    let config = std::fs::read_to_string(env::var("RIGOR_MCP_CONFIG").unwrap()).unwrap();
    let config: Value = config.parse().unwrap();
    let url = config["mcpServers"]["notes"]["url"].as_str().unwrap();
    let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();

    let ask = |path: &str, header: &str, method: &str, mut params: Value| {
        if era == "2026-07-28" {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": era,
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let (body, mut stream) = (body.to_string(), TcpStream::connect(host).unwrap());
        let request = format!(
            "POST /{path} HTTP/1.1\r\nhost: {host}\r\nconnection: close\r\n{header}\
             content-type: application/json\r\naccept: application/json, text/event-stream\r\n\
             mcp-protocol-version: {era}\r\nmcp-method: {method}\r\nmcp-name: {tool}\r\n\
             content-length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    };
    let client = json!({ "name": "test", "version": "1" });
    let hello = json!({ "protocolVersion": era, "capabilities": {}, "clientInfo": client });
    let greeting = match era {
        "2026-07-28" => ask(path, "", "server/discover", json!({})),
        _ => ask(path, "", "initialize", hello),
    };
    assert!(greeting.contains("Keep notes short."), "{greeting}");
    assert!(ask(path, "", "tools/list", json!({})).contains("pretend"));

    let call = json!({ "name": tool, "arguments": { "title": title } });
    assert!(ask("mcp", "", "tools/call", call.clone()).starts_with("HTTP/1.1 404"));
    let from_a_page = ask(path, "origin: https://example.com\r\n", "tools/call", call.clone());
    assert!(from_a_page.starts_with("HTTP/1.1 403"), "{from_a_page}");
    println!("{}", ask(path, "", "tools/call", call));
}

/// False when all ignored tests are run, and there is nobody to serve.
fn is_started_as(fixture: &str) -> bool {
    env::args().any(|arg| arg == fixture)
}
