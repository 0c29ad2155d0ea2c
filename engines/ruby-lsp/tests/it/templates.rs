use serde_json::{Value, json};

use crate::editor::{Editor, at, range};

const MODEL: &str = "app/models/cart.rb";
const CONTROLLER: &str = "app/controllers/carts_controller.rb";

/// Each template has `@cart.total` at the same place in its first line, and a slip in its second.
const TEMPLATES: [(&str, &str); 3] = [
    ("app/views/carts/show.html.erb", "<%= @cart.total %> class A\n<%= @cart.totl %>\n"),
    ("app/views/carts/show.html.haml", "%p= @cart.total\n%p= @cart.totl\n"),
    ("app/views/carts/show.html.slim", "p = @cart.total\np = @cart.totl\n"),
];
const SLIP: &str = "1:10-14 1 call.undefined-method";

fn controller(value: &str) -> String {
    format!("class CartsController < ActionController::Base\n  def show = @cart = {value}\nend\n")
}

fn editing(name: &str, text: &str) -> Editor {
    let mut editor = Editor::new(&[
        ("Gemfile", "gem 'rails'\n"),
        (MODEL, "class Cart\n  def total = 1\nend\n"),
        (CONTROLLER, &controller("Cart.new")),
        (name, ""),
    ]);
    let document =
        json!({ "uri": editor.uri(name), "languageId": "html", "version": 0, "text": text });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    editor.expect(name, &[SLIP]);
    editor
}

#[test]
fn a_template_has_hover_definitions_and_completion_but_no_symbols() {
    for (name, text) in TEMPLATES {
        let mut editor = editing(name, text);
        assert_eq!(editor.ask("hover", name, at(0, 11))["range"], range(0, 10, 15), "{name}");
        let definition = json!([{ "uri": editor.uri(MODEL), "range": range(1, 6, 11) }]);
        assert_eq!(editor.ask("definition", name, at(0, 11)), definition, "{name}");
        assert_eq!(editor.ask("completion", name, at(1, 13))["items"][0]["label"], "total");
        assert_eq!(editor.ask("documentSymbol", name, json!({})), json!([]), "{name}");
    }
}

#[test]
fn an_edit_of_the_action_reaches_its_template() {
    let (name, text) = TEMPLATES[0];
    let mut editor = editing(name, text);
    editor.open(CONTROLLER, &controller("1"));
    editor.expect(name, &["0:10-15 1 call.undefined-method", SLIP]);
}

#[test]
fn each_quick_fix_clears_the_diagnostic() {
    for (name, text) in TEMPLATES {
        let mut editor = editing(name, text);
        let (uri, asked) = (editor.uri(name), json!({ "range": range(1, 0, 0), "context": {} }));
        let Value::Array(actions) = editor.ask("codeAction", name, asked) else { panic!("{name}") };
        assert_eq!(actions.len(), 3, "{name}: {actions:?}");
        for action in actions {
            let edit = &action["edit"]["changes"][&uri][0];
            let changes =
                json!([{ "text": text }, { "range": edit["range"], "text": edit["newText"] }]);
            let version = editor.change(name, changes);
            editor.until(|it| it.published[&uri]["version"] == version);
            assert_eq!(editor.published[&uri]["diagnostics"], json!([]), "{name}: {action}");
        }
    }
}
