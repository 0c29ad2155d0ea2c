use rigor_ruby_lsp::Ending;
use serde_json::{Value, json};

use crate::editor::{Editor, at};

#[test]
fn only_a_shutdown_makes_the_ending_orderly() {
    let mut editor = Editor::new(&[]);
    assert_eq!(editor.request("shutdown", Value::Null).unwrap(), Value::Null);
    assert_eq!(editor.request("textDocument/hover", at(0, 0)).unwrap_err().code, -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.leave(), Ending::Orderly);

    let editor = Editor::new(&[]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.leave(), Ending::Abrupt);
    assert_eq!(Editor::uninitialized(&[]).leave(), Ending::Abrupt);
}

#[test]
fn what_was_asked_before_a_shutdown_is_answered() {
    let mut editor = Editor::new(&[]);
    editor.open("a.rb", "1");
    let params =
        json!({ "textDocument": { "uri": editor.uri("a.rb") }, "position": at(0, 0)["position"] });
    let hover = editor.send("textDocument/hover", params);
    editor.send("shutdown", Value::Null);
    assert_eq!(editor.reply_to(&hover).unwrap()["contents"]["value"], "1");
}

#[test]
fn bad_messages_are_refused_and_the_server_goes_on() {
    let mut editor = Editor::uninitialized(&[]);
    let code =
        |editor: &mut Editor, method, params| editor.request(method, params).unwrap_err().code;
    assert_eq!(code(&mut editor, "textDocument/hover", json!({})), -32002);
    assert_eq!(code(&mut editor, "initialize", json!({ "rootUri": 1 })), -32602);
    editor.initialize(json!({ "rootUri": editor.uri("") }));
    assert_eq!(code(&mut editor, "initialize", json!({})), -32600);
    assert_eq!(code(&mut editor, "textDocument/formatting", json!({})), -32601);
    assert_eq!(code(&mut editor, "textDocument/hover", json!({})), -32602);
    editor.notify("textDocument/didOpen", json!([]));
    editor.change("closed.rb", json!([{ "text": "" }]));
    assert_eq!(editor.ask("hover", "closed.rb", at(0, 0)), Value::Null);
    assert!(editor.heard("window/logMessage").iter().any(|it| it.to_string().contains("didOpen")));

    editor.open("a.rb", "1.nope");
    assert_eq!(
        editor.ask("hover", "a.rb", at(u32::MAX, u32::MAX))["range"]["start"]["character"],
        2
    );
    assert!(editor.capabilities.get("documentFormattingProvider").is_none());
}

#[test]
fn the_client_is_asked_only_for_what_it_can_do() {
    let workspace = json!({
        "didChangeWatchedFiles": { "dynamicRegistration": true },
        "inlayHint": { "refreshSupport": true },
    });
    let mut able = Editor::able(&[("a.rb", "1.nope")], json!({ "workspace": workspace }));
    able.until(|it| !it.heard("workspace/inlayHint/refresh").is_empty());
    able.ask("hover", "a.rb", at(0, 0));
    let registration = &able.heard("client/registerCapability")[0]["registrations"][0];
    assert_eq!(registration["method"], "workspace/didChangeWatchedFiles");

    let mut plain = Editor::new(&[("a.rb", "1.nope")]);
    plain.expect("a.rb", &["0:2-6 1 call.undefined-method"]);
    plain.ask("hover", "a.rb", at(0, 0));
    assert_eq!(plain.heard, []);
}
