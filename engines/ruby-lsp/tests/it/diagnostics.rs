use std::fs;

use fastrand::Rng;
use serde_json::json;

use crate::editor::{Editor, at, range};

const CALLEE: &str = "class A\n  def f = 1\nend\n";
const NOPE: &str = "0:2-6 1 call.undefined-method";

#[test]
fn an_edit_breaks_and_mends_another_file() {
    let mut editor = Editor::new(&[("a.rb", CALLEE), ("b.rb", "'😀'; A.new.f.abs")]);
    editor.open("a.rb", CALLEE);
    editor.expect("a.rb", &[]);
    editor.change("a.rb", json!([{ "range": range(1, 10, 11), "text": "'one'" }]));
    editor.expect("b.rb", &["0:14-17 1 call.undefined-method"]);
    editor.close("a.rb");
    editor.expect("b.rb", &[]);
}

#[test]
fn columns_are_in_the_encoding_that_the_client_prefers() {
    for (offered, chosen, columns) in [
        (json!(["utf-8", "utf-16"]), "utf-8", "9-13"),
        (json!(["utf-7", "utf-32"]), "utf-32", "5-9"),
        (json!(null), "utf-16", "6-10"),
    ] {
        let text = "1\r\n'é😀'.nope\r\n";
        let capabilities = json!({ "general": { "positionEncodings": offered } });
        let mut editor = Editor::able(&[("closed.rb", &format!("\u{feff}{text}"))], capabilities);
        assert_eq!(editor.capabilities["positionEncoding"], chosen);
        editor.open("open.rb", text);
        for name in ["open.rb", "closed.rb"] {
            editor.expect(name, &[&format!("1:{columns} 1 call.undefined-method")]);
        }
    }
}

#[test]
fn text_is_checked_in_the_encoding_that_it_declares() {
    let mut editor = Editor::new(&[]);
    editor.open("a.rb", "# encoding: euc-jp\n'あ😀'.nope\n");
    editor.expect("a.rb", &["1:6-10 1 call.undefined-method"]);
}

#[test]
fn random_edits_end_with_the_diagnostics_of_the_final_text() {
    let lines = ["'😀'.nope", "x = 'é'", "", "1.nope", "[1].first.abs"];
    let mut editor = Editor::new(&[]);
    for seed in 0..4 {
        let (mut rng, name) = (Rng::with_seed(seed), format!("{seed}.rb"));
        let (mut text, mut version) = (Vec::<&str>::new(), 0);
        editor.open(&name, "");
        for _ in 0..40 {
            let changes = (0..rng.usize(1..=3)).map(|_| {
                let (new, from) = (lines[rng.usize(..lines.len())], rng.usize(..=text.len()));
                let to = rng.usize(from..=text.len().min(from + 1));
                text.splice(from..to, [new]);
                let [start, end] = [from, to].map(|line| at(line as u32, 0)["position"].clone());
                json!({ "range": { "start": start, "end": end }, "text": format!("{new}\r\n") })
            });
            version = editor.change(&name, changes.collect());
        }
        let uri = editor.uri(&name);
        editor.until(|it| it.published.get(&uri).is_some_and(|sent| sent["version"] == version));
        let expected = text.iter().enumerate().filter_map(|(line, code)| {
            let start = code[..code.find("nope")?].encode_utf16().count();
            Some(format!("{line}:{start}-{} 1 call.undefined-method", start + 4))
        });
        let expected: Vec<_> = expected.collect();
        editor.expect(&name, &expected.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

#[test]
fn other_files_are_reported_on_while_the_typing_never_pauses() {
    let mut editor = Editor::new(&[("a.rb", ""), ("b.rb", "1.nope")]);
    editor.open("a.rb", "");
    let uri = editor.uri("b.rb");
    let is_reported = (0..1_000_000).any(|number| {
        editor.change("a.rb", json!([{ "text": format!("x = {number}") }]));
        editor.ask("documentSymbol", "a.rb", json!({}));
        editor.published.contains_key(&uri)
    });
    assert!(is_reported);
}

#[test]
fn changes_on_disk_are_noticed_when_told_and_when_not() {
    let mut editor = Editor::new(&[("a.rb", "1.nope")]);
    editor.expect("a.rb", &[NOPE]);
    fs::rename(editor.root.join("a.rb"), editor.root.join("b.rb")).unwrap();
    editor.notice_disk();
    editor.expect("a.rb", &[]);
    editor.expect("b.rb", &[NOPE]);
    editor.write("b.rb", "1.succ");
    editor.expect("b.rb", &[]);
}

#[test]
fn severities_and_the_baseline_are_those_of_the_config() {
    let config = "baseline: known.yml\nseverity_overrides:\n  call.undefined-method: warning\n";
    let known = "version: 1\nignored:\n- { file: a.rb, rule: call.undefined-method, count: 1 }\n";
    let mut editor = Editor::new(&[
        (".rigor.yml", config),
        ("known.yml", known),
        ("a.rb", "1.nope"),
        ("b.rb", "1.nope"),
    ]);
    editor.expect("b.rb", &["0:2-6 2 call.undefined-method"]);
    assert!(!editor.published.contains_key(&editor.uri("a.rb")));
    editor.open("a.rb", "1.nope");
    editor.expect("a.rb", &[]);
    editor.change("a.rb", json!([{ "text": "1.nope\n2.nope" }]));
    editor.expect("a.rb", &["0:2-6 2 call.undefined-method", "1:2-6 2 call.undefined-method"]);
}

#[test]
fn a_broken_config_is_told_once_and_leaves_nothing_stale() {
    let mut editor = Editor::new(&[(".rigor.yml", ""), ("a.rb", "1.nope"), ("b.rb", "1.nope")]);
    editor.open("a.rb", "1.nope");
    editor.expect("a.rb", &[NOPE]);
    editor.expect("b.rb", &[NOPE]);

    editor.write(".rigor.yml", "paths: [");
    editor.notice_disk();
    editor.expect("a.rb", &[]);
    editor.expect("b.rb", &[]);
    let (version, uri) = (editor.change("a.rb", json!([{ "text": "2.nope" }])), editor.uri("a.rb"));
    editor.until(|it| it.published[&uri]["version"] == version);
    assert_eq!(editor.ask("hover", "a.rb", at(0, 0))["contents"]["value"], "2");

    editor.write(".rigor.yml", "paths: [.]");
    editor.notice_disk();
    editor.expect("a.rb", &[NOPE]);
    editor.expect("b.rb", &[NOPE]);
    let [told] = editor.heard("window/showMessage")[..] else { panic!("{:?}", editor.heard) };
    assert!(told["message"].as_str().unwrap().contains(".rigor.yml:1"), "{told}");
}

#[test]
fn a_config_that_is_broken_from_the_start_holds_no_request_up() {
    let mut editor = Editor::new(&[(".rigor.yml", "paths: [")]);
    editor.open("a.rb", "A = 1");
    assert!(editor.ask("hover", "a.rb", at(0, 4)).is_null());
    assert_eq!(editor.ask("documentSymbol", "a.rb", json!({}))[0]["name"], "A");
}
