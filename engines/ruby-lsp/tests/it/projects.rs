//! Which project a document belongs to, and by which URI.

use serde_json::json;

use crate::editor::{Editor, at};

const NOPE: &str = "0:2-6 1 call.undefined-method";

#[test]
fn each_workspace_folder_is_a_project() {
    let files = [
        ("one/a.rb", "A = 1\nA.nope"),
        ("two/a.rb", "1.nope"),
        ("two/.rigor.yml", "severity_profile: strict"),
    ];
    let mut editor = Editor::uninitialized(&files);
    let [one, two] = ["one", "two"].map(|name| json!([{ "uri": editor.uri(name), "name": name }]));
    editor.initialize(json!({ "workspaceFolders": one }));
    editor.expect("one/a.rb", &["1:2-6 1 call.undefined-method"]);
    assert_eq!(editor.published.len(), 1);
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": two, "removed": one } }),
    );
    editor.expect("two/a.rb", &[NOPE]);
    editor.expect("one/a.rb", &[]);
}

#[test]
fn a_file_from_elsewhere_is_read_with_its_own_project_while_it_is_open() {
    let files = [
        ("mine/a.rb", "A = 'mine'"),
        ("gem/Gemfile", ""),
        ("gem/a.rb", "A = 1\n1.nope"),
        ("gem/b.rb", ""),
    ];
    let mut editor = Editor::uninitialized(&files);
    editor.initialize(json!({ "rootUri": editor.uri("mine") }));
    editor.open("gem/b.rb", "A.nope");
    assert_eq!(editor.ask("hover", "gem/b.rb", at(0, 0))["contents"]["value"], "1");
    editor.expect("gem/b.rb", &[NOPE]);
    editor.close("gem/b.rb");
    editor.expect("gem/b.rb", &[]);
    assert!(!editor.published.contains_key(&editor.uri("gem/a.rb")));
}

#[test]
fn a_document_that_is_no_file_is_checked_alone() {
    let mut editor = Editor::new(&[("a.rb", "A = 1")]);
    editor.open("untitled:Untitled-1", "A = 'x'\nA.nope");
    editor.open("git:/a.rb?ref=HEAD", "1.nope");
    editor.open("b.rb", "A");
    editor.expect("untitled:Untitled-1", &["1:2-6 1 call.undefined-method"]);
    editor.expect("git:/a.rb?ref=HEAD", &[NOPE]);
    assert_eq!(
        editor.ask("definition", "untitled:Untitled-1", at(1, 0))[0]["uri"],
        "untitled:Untitled-1"
    );
    assert_eq!(editor.ask("hover", "b.rb", at(0, 0))["contents"]["value"], "1");
}

#[test]
fn other_languages_are_left_alone() {
    let mut editor = Editor::new(&[]);
    let document = json!({ "uri": editor.uri("a.erb"), "languageId": "eruby", "version": 1, "text": "<%= 1 %>" });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    editor.open("bin/script", "1.nope");
    editor.expect("bin/script", &[NOPE]);
    assert_eq!(editor.published.len(), 1);
}

#[test]
fn an_open_file_goes_by_the_clients_spelling() {
    let mut editor = Editor::new(&[("é b.rb", "1.nope")]);
    let (ours, theirs) = ("%C3%A9%20b.rb", "%c3%a9%20b%2Erb");
    editor.expect(ours, &[NOPE]);
    editor.open(theirs, "1.nope");
    editor.expect(theirs, &[NOPE]);
    editor.expect(ours, &[]);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_keeps_its_name() {
    let mut editor = Editor::uninitialized(&[("real/a.rb", "1.nope\nA = 1"), ("real/b.rb", "")]);
    std::os::unix::fs::symlink("real", editor.root.join("link")).unwrap();
    editor.initialize(json!({ "rootUri": editor.uri("link") }));
    editor.expect("link/a.rb", &[NOPE]);
    editor.open("link/b.rb", "A");
    assert_eq!(editor.ask("definition", "link/b.rb", at(0, 0))[0]["uri"], editor.uri("link/a.rb"));
}
