use serde_json::{Value, json};

use crate::editor::{Editor, at, range};

const CART: &str = "class Cart\n  '😀'; def total = 1\nend\n";

/// An editor whose snapshot can no longer follow its edits, since the config has broken.
fn behind(files: &[(&str, &str)]) -> Editor {
    let mut editor = Editor::new(files);
    for (name, text) in files {
        editor.open(name, text);
        let uri = editor.uri(name);
        editor.until(|it| it.published.get(&uri).is_some_and(|sent| sent.get("version").is_some()));
    }
    editor.write(".rigor.yml", "paths: [");
    editor.notice_disk();
    editor.until(|it| !it.heard("window/showMessage").is_empty());
    editor
}

#[test]
fn hover_is_in_the_format_that_the_client_renders() {
    let capabilities = json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } });
    let mut editor = Editor::able(&[("cart.rb", CART)], capabilities);
    editor.open("a.rb", "'😀'; Cart.new.total");
    let contents =
        json!({ "kind": "markdown", "value": "```rbs\n1\n\nCart#total: () -> Integer\n```" });
    assert_eq!(
        editor.ask("hover", "a.rb", at(0, 15)),
        json!({ "contents": contents, "range": range(0, 15, 20) })
    );
}

#[test]
fn completion_reads_the_text_that_the_analysis_has_not_seen() {
    let mut editor = behind(&[("cart.rb", CART), ("a.rb", "")]);
    editor.change("a.rb", json!([{ "text": "def f\n  cart = Cart.new\n  '😀'; cart.to\nend" }]));
    let first = &editor.ask("completion", "a.rb", at(2, 15))["items"][0];
    assert_eq!(first["textEdit"], json!({ "range": range(2, 13, 15), "newText": "total" }));
    assert_eq!(first["detail"], "Cart#total: () -> Integer");
}

#[test]
fn only_a_double_colon_triggers_completion() {
    let mut editor = Editor::new(&[]);
    editor.open("a.rb", "Float::\n{ a: }");
    let mut triggered = |mut params: Value| {
        params["context"] = json!({ "triggerKind": 2, "triggerCharacter": ":" });
        editor.ask("completion", "a.rb", params)
    };
    assert_eq!(triggered(at(0, 7))["items"][0]["label"], "DIG");
    assert_eq!(triggered(at(1, 4)), Value::Null);
}

#[test]
fn a_definition_is_where_it_is_now_or_nowhere() {
    let mut editor = Editor::new(&[("cart.rb", CART)]);
    editor.open("a.rb", "Cart.new.total");
    let expected = json!([{ "uri": editor.uri("cart.rb"), "range": range(1, 12, 17) }]);
    assert_eq!(editor.ask("definition", "a.rb", at(0, 9)), expected);

    let mut editor = behind(&[("cart.rb", CART), ("a.rb", "Cart.new.total")]);
    editor.change("cart.rb", json!([{ "range": range(0, 0, 0), "text": "\n\n" }]));
    assert_eq!(editor.ask("definition", "a.rb", at(0, 9))[0]["range"], range(3, 12, 17));
    editor.change("cart.rb", json!([{ "range": range(3, 12, 17), "text": "sum" }]));
    assert_eq!(editor.ask("definition", "a.rb", at(0, 9)), json!([]));
}

#[test]
fn a_definition_may_be_in_a_gem() {
    let source = "vendor/bundle/gems/cart-1.0/lib/cart.rb";
    let lock = ("Gemfile.lock", "GEM\n  specs:\n    cart (1.0)\n");
    let mut editor = Editor::new(&[lock, (source, CART)]);
    editor.open("a.rb", "Cart.new.total");
    let expected = json!([{ "uri": editor.uri(source), "range": range(1, 12, 17) }]);
    assert_eq!(editor.ask("definition", "a.rb", at(0, 9)), expected);
    assert_eq!(editor.ask("definition", "a.rb", at(0, 1))[0]["uri"], editor.uri(source));
}

#[test]
fn symbols_nest_for_a_client_that_can_show_it() {
    let capabilities = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let (mut able, mut plain) = (Editor::able(&[], capabilities), Editor::new(&[]));
    able.open("cart.rb", CART);
    plain.open("cart.rb", CART);
    assert_eq!(
        able.ask("documentSymbol", "cart.rb", json!({}))[0]["children"],
        json!([{ "name": "total", "kind": 6, "range": range(1, 8, 21), "selectionRange": range(1, 12, 17), "children": [] }])
    );
    assert_eq!(plain.ask("documentSymbol", "cart.rb", json!({}))[1]["containerName"], "Cart");
}

#[test]
fn hints_are_for_the_lines_asked_and_the_text_as_it_is_now() {
    let mut editor = behind(&[("cart.rb", CART)]);
    let long = "def long = { alpha: 1, beta: 2, gamma: 3, delta: 4 }\n";
    editor.change("cart.rb", json!([{ "range": range(0, 0, 0), "text": long }]));
    assert_eq!(
        editor.ask("inlayHint", "cart.rb", json!({ "range": range(2, 0, 30) })),
        json!([{ "position": at(2, 17)["position"], "kind": 1, "paddingLeft": true, "label": "-> Integer" }])
    );
    let cut = &editor.ask("inlayHint", "cart.rb", json!({ "range": range(0, 0, 30) }))[0];
    assert_eq!(cut["label"], "-> { alpha: Integer, beta: Integer, gamma: …");
}

#[test]
fn each_quick_fix_clears_the_diagnostic() {
    let (mut editor, text) = (Editor::new(&[]), "'😀'.lenght\r\n");
    editor.open("a.rb", text);
    editor.expect("a.rb", &["0:5-11 1 call.undefined-method"]);
    let uri = editor.uri("a.rb");
    let message = &editor.published[&uri]["diagnostics"][0]["message"];
    assert_eq!(message, "undefined method `lenght` for String; did you mean `length`?");

    let mut actions = |only| {
        let context = json!({ "diagnostics": [], "only": only });
        editor.ask("codeAction", "a.rb", json!({ "range": range(0, 0, 0), "context": context }))
    };
    assert_eq!(actions(json!(["source.organizeImports"])), Value::Null);
    let Value::Array(actions) = actions(Value::Null) else { panic!("no actions") };
    assert_eq!(
        actions.iter().map(|action| &action["title"]).collect::<Vec<_>>(),
        [
            "Change to `length`",
            "Disable call.undefined-method on this line",
            "Disable call.undefined-method in this file"
        ]
    );
    for action in actions {
        let edit = &action["edit"]["changes"][&uri][0];
        let changes =
            json!([{ "text": text }, { "range": edit["range"], "text": edit["newText"] }]);
        let version = editor.change("a.rb", changes);
        editor.until(|it| it.published[&uri]["version"] == version);
        assert_eq!(editor.published[&uri]["diagnostics"], json!([]), "{action}");
    }
}
