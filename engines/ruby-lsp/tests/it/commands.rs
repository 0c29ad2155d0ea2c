use serde_json::json;

use crate::editor::Editor;

#[test]
fn a_command_takes_one_object_and_fails_alone() {
    let mut editor = Editor::new(&[]);
    assert_eq!(editor.capabilities["executeCommandProvider"]["commands"][0], "echo");
    let root = editor.root.clone();
    let mut run = |command, arguments| {
        editor.request(
            "workspace/executeCommand",
            json!({ "command": command, "arguments": arguments }),
        )
    };
    assert_eq!(
        run("panic", json!([])).unwrap_err().data.unwrap()["error"]["code"],
        "internal_error"
    );
    assert_eq!(run("fail", json!([])).unwrap_err().message, "it failed. Try again.");
    assert_eq!(run("nope", json!([])).unwrap_err().code, -32602);
    assert_eq!(run("echo", json!([{}, {}])).unwrap_err().code, -32602);
    assert_eq!(run("echo", json!([{ "a": 1 }])).unwrap(), json!([{ "a": 1 }, root]));
    assert_eq!(run("echo", json!(null)).unwrap(), json!([{}, root]));
}
