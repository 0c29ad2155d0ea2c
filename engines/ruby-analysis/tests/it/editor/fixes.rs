use rigor_ruby_analysis::Diagnostic;
use rigor_ruby_analysis::editor::{Document, Position, Replacement};

use super::{analyse, offset};

/// The text once its one diagnostic is fixed, which leaves it with none.
#[track_caller]
fn fixed(
    text: &str,
    fix: impl Fn(&Document, &Diagnostic) -> Option<Replacement>,
) -> Option<String> {
    let analysis = analyse(text);
    let view = analysis.file("main.rb").unwrap();
    let [diagnostic] = &view.diagnostics()[..] else { panic!("{:?}", view.diagnostics()) };
    let Replacement { range, text: new, .. } = fix(&view.document(text), diagnostic)?;
    let mut fixed = text.to_owned();
    fixed.replace_range(offset(text, range.start)..offset(text, range.end), &new);
    assert_eq!(analyse(&fixed).file("main.rb").unwrap().diagnostics(), [], "{fixed}");
    Some(fixed)
}

#[test]
fn a_suggestion_replaces_the_slip_wherever_that_is() {
    for (slip, meant) in [
        ("'😀'.lenght", "'😀'.length"),
        ("Shop::Boook", "Shop::Book"),
        ("Shop::Item.sample.nmae = 'a'", "Shop::Item.sample.name = 'a'"),
        (
            "def f(size: 1, to: 1) = 1\nf(to: 2,\n  sise: 1)",
            "def f(size: 1, to: 1) = 1\nf(to: 2,\n  size: 1)",
        ),
        ("{ color: 1 }.fetch(:colour)", "{ color: 1 }.fetch(:color)"),
        ("1 # rigor:disable undefined-methd", "1 # rigor:disable undefined-method"),
    ] {
        let fixed = fixed(slip, |document, it| {
            let start = Position { line: it.line, column: it.column };
            let end = Position { line: it.end_line, column: it.end_column };
            document.correction(start..end, &it.message, it.suggestion.as_ref()?)
        });
        assert_eq!(fixed.as_deref(), Some(meant));
    }
}

#[test]
fn a_line_is_silenced_beside_any_comment() {
    for (text, expected) in [
        ("1.nope\r\n", Some("1.nope # rigor:disable RULE\r\n")),
        ("1.nope # why", Some("1.nope # why # rigor:disable RULE")),
        ("1.nope # it's", Some("1.nope # rigor:disable RULE # it's")),
        ("1.nope # rigor:disable flow", Some("1.nope # rigor:disable RULE, flow")),
        ("1.nope(<<~A)\n  a\nA\n", Some("1.nope(<<~A) # rigor:disable RULE\n  a\nA\n")),
        ("<<~A\n  #{1.nope}\nA\n", None),
        ("1.nope 'a\nb'", None),
        ("1.nope \\\n  2", None),
    ] {
        let expected = expected.map(|it| it.replace("RULE", "call.undefined-method"));
        assert_eq!(
            fixed(text, |document, it| document.line_suppression(it.line, it.rule?)),
            expected
        );
    }
}

#[test]
fn a_file_is_silenced_below_its_magic_comments() {
    let head = "#!/usr/bin/env ruby\r\n# frozen_string_literal: true\r\n";
    let fixed =
        fixed(&format!("{head}1.nope"), |document, it| Some(document.file_suppression(it.rule?)));
    assert_eq!(
        fixed.unwrap(),
        format!("{head}# rigor:disable-file call.undefined-method\r\n1.nope")
    );
}
