//! What goes into a child, and what comes out of it.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::program::{PATIENCE, Program, Server, TRUSTING, text};

#[test]
fn a_filter_takes_more_input_than_a_pipe_holds_and_need_not_read_it() {
    let program = Program::new("filter");
    let (mut server, input) = (program.serve(TRUSTING), "é\r\n\x1b[1m".repeat(12_000));
    assert_eq!(text(&server.call("filter_copy", json!({"stdin": input}))), input);
    assert_eq!(text(&server.call("filter_skip", json!({"stdin": input}))), "");
    assert_eq!(text(&server.call("filter_copy", json!({}))), "");
    assert_eq!(server.error("filter_linger", json!({"stdin": "y"}))["code"], "invalid_arguments");
}

#[test]
fn consent_is_to_one_input() {
    let program = Program::new("filter");
    let mut server = program.serve("mcp");
    let plan = server.error("filter_copy", json!({"stdin": "one"}))["plan"].take();
    assert_eq!(plan["arguments"], json!({"stdin": "one"}));
    let call = |stdin| json!({"stdin": stdin, "confirm": true, "plan_digest": plan["digest"]});
    assert_eq!(server.error("filter_copy", call("other"))["code"], "confirmation_required");
    assert_eq!(text(&server.call("filter_copy", call("one"))), "one");
}

#[test]
fn colours_are_stripped_and_what_is_not_text_is_attached() {
    let program = Program::new("filter");
    let mut server = program.serve(TRUSTING);
    let mut print = |bytes: &[u8]| server.call("filter_print", json!({"bytes": bytes}));
    assert_eq!(
        print(b"\x1b[31mred\x1b[0m\0")["content"],
        json!([{"type": "text", "text": "red\0"}])
    );

    let image = print(b"\x89PNG");
    assert_eq!(text(&image), "[The output is 4 bytes of image/png, and is attached.]\n");
    assert_eq!(
        image["content"][1],
        json!({"type": "image", "mimeType": "image/png", "data": "iVBORw=="})
    );

    let latin = print(b"caf\xe9");
    assert_eq!(text(&latin), r"caf\xe9");
    assert_eq!(latin["content"][1]["resource"]["blob"], "Y2Fm6Q==");
}

#[test]
fn a_secret_that_the_child_prints_is_masked() {
    let program = Program::new("filter");
    let mut command = program.command(TRUSTING);
    command.env("FILTER_PASS", "open-sesame");
    let mut server = Server::new(command, json!({}));
    let error = server.error("filter_leak", json!({}));
    assert_eq!(error["stderr"], "Some(\"***\") is refused\n");

    let latin = server.call("filter_print", json!({"bytes": b"\xe9open-sesame"}));
    assert_eq!(text(&latin), r"\xe9***");
    assert_eq!(latin["content"][1]["resource"]["blob"], "6SoqKg==");
}

#[test]
fn a_task_has_standard_error_as_its_status_and_can_be_cancelled() {
    let program = Program::new("filter");
    let mut server = program.serve(TRUSTING);
    let mut ask = |method: &str, mut params: Value| {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {"extensions": {"io.modelcontextprotocol/tasks": {}}},
        });
        server.send(json!({"id": 1, "method": method, "params": params}));
        server.next()["result"].take()
    };
    let id = json!({"taskId": ask("tools/call", json!({"name": "filter_linger"}))["taskId"]});
    let began = Instant::now();
    for (key, awaited) in [("statusMessage", "warming up"), ("status", "cancelled")] {
        while ask("tasks/get", id.clone())[key] != awaited {
            assert!(began.elapsed() < PATIENCE, "the task never became {awaited}");
            std::thread::sleep(Duration::from_millis(5));
        }
        ask("tasks/cancel", id.clone());
    }
}
