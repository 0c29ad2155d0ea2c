//! What becomes of a child process, and of what it prints.

use std::fs::{self, File};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::program::{PATIENCE, Program, TRUSTING, text};

fn eventually(holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn helper_started(program: &Program) -> bool {
    fs::read(program.path("lock")).is_ok_and(|text| text == b"held")
}

fn helper_ended(program: &Program) -> bool {
    File::open(program.path("lock")).unwrap().try_lock().is_ok()
}

#[test]
fn standard_output_is_the_result_and_structured_if_an_object() {
    let program = Program::new("depot");
    let mut server = program.serve(TRUSTING);
    for (said, structured) in [
        ("{\"a\": 1}\n", json!({"a": 1})),
        ("[1]", Value::Null),
        ("$(touch x); `y` * é", Value::Null),
    ] {
        let result = server.call("depot_say", json!({"text": said}));
        assert_eq!((text(&result), &result["structuredContent"]), (said, &structured));
        assert_eq!(result["content"].as_array().unwrap().len(), 1);
    }
    let result =
        server.call("depot_say", json!({"text": "out", "warning": "\u{1b}[31mcareful\u{1b}[0m"}));
    assert_eq!(result["content"][1]["text"], "Standard error:\ncareful");
}

#[test]
fn a_failure_has_its_status_and_both_streams() {
    let call = json!({"text": "out", "warning": "bad", "status": 3});
    let error = Program::new("depot").serve(TRUSTING).error("depot_say", call);
    let parts = ["code", "exit_code", "stdout", "stderr"].map(|key| &error[key]);
    assert_eq!(json!(parts), json!(["command_failed", 3, "out", "bad"]));
}

#[test]
fn input_is_empty_and_a_default_with_a_unit_makes_a_string() {
    let result = Program::new("depot").serve(TRUSTING).call("depot_peek", json!({"size": "2k"}));
    assert_eq!(result["structuredContent"]["input"], "");
    assert_eq!(result["structuredContent"]["size"], 2000);
}

#[test]
fn the_servers_token_is_not_inherited() {
    let program = Program::new("depot");
    let mut command = program.command(TRUSTING);
    command.env("DEPOT_MCP_TOKEN", "classified");
    let result = crate::program::Server::new(command, json!({})).call("depot_peek", json!({}));
    assert_eq!(result["structuredContent"].get("token"), Some(&json!(null)));
}

#[test]
fn an_empty_string_for_a_parsed_value_is_omitted() {
    let program = Program::new("depot");
    for line in [TRUSTING, "mcp"] {
        let [blank, omitted] = [json!({"size": ""}), json!({})]
            .map(|arguments| program.serve(line).call("depot_peek", arguments));
        assert_eq!(blank, omitted);
    }
}

#[test]
fn long_output_is_cut_between_characters_with_a_note() {
    let call = json!({"text": "€", "times": 1_000_000});
    let result = Program::new("declared").serve(TRUSTING).call("depot_say", call);
    let note = "[Output truncated: these are the first 999 of 3000000 bytes.]";
    assert_eq!(text(&result), format!("{}\n{note}\n", "€".repeat(333)));
}

#[test]
fn values_that_no_command_line_carries_are_refused() {
    let program = Program::new("depot");
    let mut server = program.serve(TRUSTING);
    for text in ["a\0b".to_owned(), "a".repeat(3 << 20)] {
        assert_eq!(server.error("depot_say", json!({"text": text}))["code"], "invalid_arguments");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_outlives_the_file_that_it_was_started_from() {
    use crate::program::{BINARY, Server};

    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (program, link) = (Program::new("depot"), folder.path().join("depot"));
    fs::hard_link(BINARY, &link).unwrap();
    let mut command = std::process::Command::new(&link);
    command.args(["mcp", "--trust=*"]).current_dir(&program.0);
    let mut server = Server::new(command, json!({}));
    fs::remove_file(link).unwrap();
    assert_eq!(text(&server.call("depot_say", json!({"text": "still here"}))), "still here");
}

#[test]
fn cancelling_ends_the_childs_children() {
    let program = Program::new("depot");
    let mut server = program.serve(TRUSTING);
    server.start("depot_spawn", json!({"lock": "lock"}));
    eventually(|| helper_started(&program));
    assert!(!helper_ended(&program));
    server.send(json!({"method": "notifications/cancelled", "params": {"requestId": 1}}));
    eventually(|| helper_ended(&program));
}

#[test]
fn a_time_out_ends_them_too_and_keeps_the_output() {
    let program = Program::new("impatient");
    let mut server = program.serve(TRUSTING);
    let error = server.error("depot_spawn", json!({"lock": "lock"}));
    assert_eq!(json!([error["code"], error["stdout"]]), json!(["timed_out", "started\n"]));
    eventually(|| helper_ended(&program));
}

#[test]
fn a_process_left_running_holds_up_no_reply() {
    let program = Program::new("depot");
    let result =
        program.serve(TRUSTING).call("depot_spawn", json!({"lock": "lock", "detach": true}));
    assert_eq!(text(&result), "started\n");
    eventually(|| helper_started(&program));
    assert!(!helper_ended(&program));
}

#[test]
#[cfg(unix)]
fn no_signal_to_the_server_leaves_a_childs_children_running() {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};

    for signal in [Signal::HUP, Signal::KILL, Signal::TERM] {
        let program = Program::new("depot");
        let mut command = program.command(TRUSTING);
        command.process_group(0);
        let mut server = crate::program::Server::new(command, json!({}));
        server.start("depot_spawn", json!({"lock": "lock"}));
        eventually(|| helper_started(&program));
        assert!(!helper_ended(&program));
        kill_process_group(Pid::from_child(&server.child), signal).unwrap();
        eventually(|| helper_ended(&program));
    }
}
