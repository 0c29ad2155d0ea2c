//! The other clients' events, and the answers that their docs describe.

use serde_json::{Value, json};

use super::{CHANGED_CART, claim, project};
use crate::sandbox::{Run, assert_has, run_in};

const BROKEN: &str = "lib/shop.rb:1:10";
const HELD: &str = "`other` holds lib/cart.rb";

/// The answers after an edit that breaks a caller, at a stop, and before an edit that is barred.
fn answers(client: &str, [before, after, stop]: [Value; 3]) -> [Run; 3] {
    let sandbox = project();
    let send =
        |event: &Value| run_in(&sandbox.path(""), &format!("hook {client}"), event.to_string());
    let allowed = send(&before);
    assert!(allowed.exit == 0 && ["", "{\"cancel\":false}\n"].contains(&&*allowed.stdout));
    sandbox.write("lib/cart.rb", CHANGED_CART);
    let [told, stopped] = [&after, &stop].map(send);
    claim(&sandbox, "other", "lib/");
    [told, stopped, send(&before)]
}

fn events(names: [&str; 3], tool: &str, input: Value) -> [Value; 3] {
    names.map(|name| json!({ "hook_event_name": name, "tool_name": tool, "tool_input": input }))
}

#[test]
fn codex() {
    let patch = "*** Begin Patch\r\n*** Add File: a.txt\r\n+a\r\n*** Update File: lib/cart.rb\r\n*** End Patch";
    let events =
        events(["PreToolUse", "PostToolUse", "Stop"], "apply_patch", json!({ "command": patch }));
    let [told, stopped, refused] = answers("codex", events).map(|run| run.json());
    assert_has(&told["hookSpecificOutput"]["additionalContext"], BROKEN);
    assert_eq!(stopped["decision"], "block");
    assert_has(&refused["hookSpecificOutput"]["permissionDecisionReason"], HELD);
}

#[test]
fn vs_code() {
    let input = json!({ "replacements": [{ "filePath": "lib/cart.rb" }] });
    let events =
        events(["PreToolUse", "PostToolUse", "Stop"], "multi_replace_string_in_file", input);
    let answers = answers("vscode", events).map(|run| run.json()["hookSpecificOutput"].take());
    let [told, stopped, refused] = answers;
    assert_has(&told["additionalContext"], BROKEN);
    assert_eq!([&stopped["hookEventName"], &stopped["decision"]], ["Stop", "block"]);
    assert_eq!(refused["permissionDecision"], "deny");
}

#[test]
fn gemini() {
    let input = json!({ "file_path": "lib/cart.rb" });
    let events = events(["BeforeTool", "AfterTool", "AfterAgent"], "replace", input);
    let [told, stopped, refused] = answers("gemini", events).map(|run| run.json());
    assert_has(&told["hookSpecificOutput"]["additionalContext"], BROKEN);
    assert_eq!([&stopped["decision"], &refused["decision"]], ["deny"; 2]);
    assert_has(&refused["reason"], HELD);
}

#[test]
fn cursor() {
    let input = json!({ "file_path": "lib/cart.rb" });
    let mut events = events(["preToolUse", "postToolUse", "stop"], "Write", input);
    events[2]["status"] = "completed".into();
    let [told, stopped, refused] = answers("cursor", events.clone()).map(|run| run.json());
    assert_has(&told["additional_context"], BROKEN);
    assert_has(&stopped["followup_message"], BROKEN);
    assert_eq!(refused["permission"], "deny");
    assert_has(&refused["agent_message"], HELD);

    events[2]["status"] = "aborted".into();
    assert_eq!(answers("cursor", events)[1].stdout, "");
}

#[test]
fn windsurf() {
    let events = ["pre_write_code", "post_write_code", "post_cascade_response"].map(
        |name| json!({ "agent_action_name": name, "tool_info": { "file_path": "lib/cart.rb" } }),
    );
    let [told, stopped, refused] = answers("windsurf", events);
    assert_eq!([told.exit, stopped.exit, refused.exit], [2, 0, 2]);
    assert!(told.stderr.contains(BROKEN) && refused.stderr.contains(HELD));
}

#[test]
fn cline() {
    let call = json!({ "toolName": "replace_in_file", "parameters": { "path": "lib/cart.rb" } });
    let events = ["preToolUse", "postToolUse", "taskComplete"].map(|key| json!({ key: call }));
    let [told, stopped, refused] = answers("cline", events).map(|run| run.json());
    assert_has(&told["contextModification"], BROKEN);
    assert_eq!([&told["cancel"], &stopped["cancel"], &refused["cancel"]], [false, false, true]);
    assert_has(&refused["errorMessage"], HELD);
}
