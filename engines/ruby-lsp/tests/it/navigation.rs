use serde_json::{Value, json};

use crate::editor::{Editor, at, range};

const CART: &str = "class Cart\n  def total(tip, tax: 0) = 1\n  def label = total(1).to_s\nend\n";
const MAIN: &str = "'😀'; Cart.new.total(2)\n";

/// `main.rb` is open with a text that the disk lacks, and that no analysis has had time to read.
fn editing(text: &str) -> Editor {
    let mut editor = Editor::new(&[("Gemfile", ""), ("cart.rb", CART), ("main.rb", "")]);
    editor.open("main.rb", text);
    editor
}

fn with(mut params: Value, key: &str, value: Value) -> Value {
    params[key] = value;
    params
}

#[test]
fn references_wait_for_the_text_as_it_is_now() {
    let mut editor = editing("");
    editor.change("main.rb", json!([{ "text": MAIN }]));
    let params = with(at(0, 16), "context", json!({ "includeDeclaration": true }));
    let place = |name, range| json!({ "uri": editor.uri(name), "range": range });
    let expected = json!([
        place("cart.rb", range(1, 6, 11)),
        place("cart.rb", range(2, 14, 19)),
        place("main.rb", range(0, 15, 20)),
    ]);
    assert_eq!(editor.ask("references", "main.rb", params), expected);
}

#[test]
fn a_rename_edits_closed_files_too_and_tells_what_it_left() {
    let mut editor = editing(&format!("{MAIN}STEPS = [:total]\n"));
    assert_eq!(editor.ask("prepareRename", "main.rb", at(0, 16)), range(0, 15, 20));
    let edit = |range| json!({ "range": range, "newText": "sum" });
    let changes = json!({
        editor.uri("cart.rb"): [edit(range(1, 6, 11)), edit(range(2, 14, 19))],
        editor.uri("main.rb"): [edit(range(0, 15, 20))],
    });
    let params = with(at(0, 16), "newName", json!("sum"));
    assert_eq!(editor.ask("rename", "main.rb", params), json!({ "changes": changes }));
    let told = editor.heard("window/showMessage")[0]["message"].as_str().unwrap();
    assert!(told.ends_with("were left: main.rb:2"), "{told}");

    let params = with(at(0, 16), "newName", json!("label"));
    let params = with(params, "textDocument", json!({ "uri": editor.uri("main.rb") }));
    let error = editor.request("textDocument/rename", params).unwrap_err();
    assert!(error.code == -32803 && error.message.contains("`Cart#label` exists"), "{error:?}");
}

#[test]
fn a_class_moves_its_file_if_the_editor_can() {
    let files = [("Gemfile", "gem 'rails'\n"), ("app/models/till.rb", "class Till; end\n")];
    let able = json!({ "workspace": { "workspaceEdit": { "resourceOperations": ["rename"] } } });
    for (capabilities, can_move) in [(able, true), (json!({}), false)] {
        let mut editor = Editor::able(&files, capabilities);
        let params = with(at(0, 7), "textDocument", json!({ "uri": editor.uri(files[1].0) }));
        let answer =
            editor.request("textDocument/rename", with(params, "newName", json!("CashBox")));
        let moved = answer.map(|it| it["documentChanges"][1]["newUri"].clone()).ok();
        assert_eq!(moved, can_move.then(|| editor.uri("app/models/cash_box.rb").into()));
    }
}

#[test]
fn symbols_are_found_with_no_document_open() {
    let mut editor = Editor::new(&[("cart.rb", CART)]);
    let location = json!({ "uri": editor.uri("cart.rb"), "range": range(1, 6, 11) });
    let expected = json!([{ "name": "Cart#total", "kind": 6, "location": location }]);
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "TOT" })).unwrap(), expected);
}

#[test]
fn signature_help_marks_the_parameter() {
    let mut editor = editing("Cart.new.total(1, tax: \n");
    let help = editor.ask("signatureHelp", "main.rb", at(0, 23));
    let signature = &help["signatures"][0];
    assert!(signature["label"].as_str().unwrap().starts_with("Cart#total: ("), "{help}");
    assert_eq!(help["activeParameter"], 1);
    assert!(signature["parameters"][1]["label"].as_str().unwrap().starts_with("?tax: "), "{help}");
}

#[test]
fn the_call_hierarchy_goes_both_ways() {
    let mut editor = editing(MAIN);
    let total = editor.ask("prepareCallHierarchy", "main.rb", at(0, 16))[0].take();
    let callers = editor.request("callHierarchy/incomingCalls", json!({ "item": total })).unwrap();
    assert_eq!(
        [&callers[0]["from"]["name"], &callers[1]["from"]["name"]],
        ["Cart#label", "main.rb"]
    );
    assert_eq!(callers[1]["fromRanges"], json!([range(0, 15, 20)]));
    let label = json!({ "item": callers[0]["from"] });
    let expected = json!([{ "to": total, "fromRanges": [range(2, 14, 19)] }]);
    assert_eq!(editor.request("callHierarchy/outgoingCalls", label).unwrap(), expected);
}

const SCHEMA: &str = "ActiveRecord::Schema[8.0].define(version: 1) do
  create_table 'users' do |t|
    t.string 'email'
  end
end
";
const USER: &str =
    "class User < ActiveRecord::Base\n  before_save :tidy\n  def tidy = email\nend\n";
const VIEW: &str = "app/views/users/show.html.erb";

fn application() -> Editor {
    Editor::new(&[
        ("Gemfile", "gem 'rails'\n"),
        ("db/schema.rb", SCHEMA),
        ("config/routes.rb", "Rails.application.routes.draw do\n  resources :users\nend\n"),
        ("app/models/user.rb", USER),
        (
            "app/models/current.rb",
            "class Current < ActiveSupport::CurrentAttributes\n  attribute :user\nend\n",
        ),
        (
            "app/controllers/users_controller.rb",
            "class UsersController < ActionController::Base\n  def show = Current.user = @user = User.find(1)\nend\n",
        ),
        (VIEW, ""),
        ("app/views/users/_card.html.erb", ""),
    ])
}

#[test]
fn definitions_of_what_rails_makes() {
    let mut editor = application();
    editor.open("app/models/user.rb", USER);
    editor.open(VIEW, "<%= user_path(@user) %>\n<%= render 'card' %>\n");
    for (from, (line, column), to, range) in [
        ("app/models/user.rb", (1, 16), "app/models/user.rb", range(2, 6, 10)),
        ("app/models/user.rb", (2, 14), "db/schema.rb", range(2, 13, 20)),
        (VIEW, (0, 5), "config/routes.rb", range(1, 2, 11)),
        (VIEW, (1, 5), "app/views/users/_card.html.erb", range(0, 0, 0)),
        (VIEW, (1, 13), "app/views/users/_card.html.erb", range(0, 0, 0)),
    ] {
        let expected = json!([{ "uri": editor.uri(to), "range": range }]);
        assert_eq!(editor.ask("definition", from, at(line, column)), expected, "{from}:{line}");
    }
}

#[test]
fn a_record_is_completed_in_code_and_in_templates() {
    let mut editor = application();
    let controller = "app/controllers/others_controller.rb";
    for (name, text) in [
        (VIEW, "<%= @user.‸ %>"),
        (VIEW, "<% @seen = 1 %><%= Current.user.‸ %>"),
        (VIEW, "<p><%= @user.‸\n</p>"),
        (
            controller,
            "class OthersController < UsersController\n  def edit\n    @user.‸\n  end\nend",
        ),
        (
            controller,
            "class OthersController < UsersController\n  def edit\n    Current.user.e‸\n  end\nend",
        ),
    ] {
        let before = &text[..text.find('‸').unwrap()];
        let cursor =
            at(before.lines().count() as u32 - 1, before.lines().last().unwrap().len() as u32);
        editor.open(name, &text.replace('‸', ""));
        let items = editor.ask("completion", name, cursor)["items"].take();
        let has = |label: &str| {
            items.as_array().is_some_and(|all| all.iter().any(|it| it["label"] == label))
        };
        assert!(has("email") && has("tidy"), "{text}");
        editor.close(name);
    }
}

#[cfg(unix)]
#[test]
fn a_project_may_be_named_by_its_path_on_a_windows_share() {
    let mut editor = Editor::uninitialized(&[("cart.rb", CART)]);
    let root = editor.uri("").replace("file://", "file://wsl.localhost/Ubuntu");
    editor.initialize(json!({ "rootUri": root, "capabilities": {} }));
    let found = editor.request("workspace/symbol", json!({ "query": "total" })).unwrap();
    assert_eq!(found[0]["location"]["uri"], format!("{}/cart.rb", root.trim_end_matches('/')));
}
