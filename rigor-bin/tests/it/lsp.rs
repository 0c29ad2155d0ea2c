//! `rigor lsp` as a process. The server itself is tested in its own crate.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, TYPO, assert_has, run_in};

fn serve(sandbox: &Sandbox, command: &str, messages: &[Value]) -> Run {
    let root = format!("file://{}", sandbox.path("project").display());
    let hello = json!({ "id": 0, "method": "initialize", "params": { "rootUri": root } });
    let frame =
        |message: &Value| format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len());
    run_in(
        &sandbox.path(""),
        command,
        [&hello].into_iter().chain(messages).map(frame).collect::<String>(),
    )
}

fn reply(run: &Run, id: u32) -> Value {
    let bodies = run.stdout.split("Content-Length: ").skip(1);
    let mut messages =
        bodies.map(|it| it.split_once("\r\n\r\n").unwrap().1.parse::<Value>().unwrap());
    messages.find(|message| message["id"] == id).unwrap()
}

#[test]
fn the_status_says_whether_the_editor_shut_it_down() {
    let sandbox = Sandbox::new(&[("project/a.rb", TYPO)]);
    let (shutdown, exit) = (json!({ "id": 1, "method": "shutdown" }), json!({ "method": "exit" }));
    let run = serve(&sandbox, "lsp --stdio --format json", &[shutdown, exit.clone()]);
    assert_eq!((run.exit, &reply(&run, 1)["result"], &*run.stderr), (0, &Value::Null, ""));
    assert_eq!(serve(&sandbox, "lsp", &[exit]).exit, 1);
    assert_eq!(serve(&sandbox, "lsp", &[]).exit, 1);

    let typed = run_in(&sandbox.path(""), "lsp", "hello\n");
    assert_eq!(typed.exit, 64);
    assert_has(&typed.stderr.into(), "Have an editor start `rigor lsp`");
}

#[test]
fn a_command_runs_in_the_workspace_folder_with_the_servers_config() {
    let sandbox = Sandbox::new(&[
        ("project/a.rb", TYPO),
        ("elsewhere.rb", TYPO),
        ("soft.yml", "severity_overrides:\n  call: warning\n"),
    ]);
    let check = json!({ "id": 1, "method": "workspace/executeCommand", "params": { "command": "rigor_check" } });
    let run = serve(
        &sandbox,
        "lsp --config soft.yml",
        &[check, json!({ "id": 2, "method": "shutdown" })],
    );
    let checked = &reply(&run, 1)["result"];
    assert_eq!((&checked["files_checked"], &checked["warning_count"]), (&json!(1), &json!(1)));
}

#[test]
fn a_bad_frame_neither_ends_the_session_nor_is_quoted() {
    let frame =
        |body: &[u8]| [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
    let document = |name: &str| json!({ "uri": format!("untitled:{name}"), "languageId": "ruby", "version": 1, "text": "'BAD'; def classified; end" });
    let open = |name: &str, bad: &[u8]| {
        let params = json!({ "textDocument": document(name) });
        let body = json!({ "method": "textDocument/didOpen", "params": params }).to_string();
        let (before, after) = body.split_once("BAD").unwrap();
        frame(&[before.as_bytes(), bad, after.as_bytes()].concat())
    };
    let request = |id: u32, method: &str, params: Value| {
        frame(json!({ "id": id, "method": method, "params": params }).to_string().as_bytes())
    };
    let symbols = |id, name| {
        request(id, "textDocument/documentSymbol", json!({ "textDocument": document(name) }))
    };
    let input = [
        request(0, "initialize", json!({})),
        open("surrogate", br"\ud83d"),
        open("latin", b"\xe9"),
        open("broken", b"\""),
        b"Content-Length: many\r\n\r\n{classified}".to_vec(),
        b"Content-Length: 18446744073709551615\r\n\r\n{classified}".to_vec(),
        frame(br#"{"id": 1, "method": ["classified"]}"#),
        symbols(2, "surrogate"),
        symbols(3, "latin"),
        request(4, "shutdown", Value::Null),
    ];
    let run = run_in(&Sandbox::new(&[]).path(""), "lsp", input.concat());
    assert_eq!((run.exit, &*run.stderr), (0, ""));
    assert_eq!(run.stdout.matches("-32700").count(), 3);
    assert_eq!(reply(&run, 1)["error"]["code"], -32600);
    for id in [2, 3] {
        let range = &reply(&run, id)["result"][0]["location"]["range"];
        assert_eq!(range["start"]["character"], "'x'; ".len(), "{run:?}");
    }
}
