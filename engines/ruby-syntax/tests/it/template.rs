//! What holds for templates in every language, and the helpers for each one's tests.

use std::{env, fs};

use rigor_ruby_syntax::{Expr, SourceFile, Span, Template, parse_template};

use crate::{RUBY, on_large_stack, print};

/// Parses a template, and prints its tree with `T` for text and `(out ...)` for output.
pub(crate) fn parse(template: Template, source: impl AsRef<[u8]>) -> (SourceFile, String) {
    let bytes = source.as_ref().to_vec();
    on_large_stack(|| {
        let file = parse_template(bytes.into(), template, RUBY);
        let tree = print::file(&file).replace("<String>", "T").replace("(String ", "(out ");
        (file, tree)
    })
}

/// Checks the tree, also with CRLF and a byte order mark, and that each call's name is in place.
#[track_caller]
pub(crate) fn check(template: Template, source: &str, expected: &str) {
    for source in [source.to_owned(), format!("\u{feff}{}", source.replace('\n', "\r\n"))] {
        let (file, tree) = parse(template, &source);
        assert_eq!(*file.errors, [], "{source:?}");
        assert_eq!(tree, expected, "{source:?}");
        for (_, expr) in file.bodies.iter().flat_map(|body| body.exprs()) {
            if let Expr::Call(call) = expr {
                let written = file.text.slice(call.name_span());
                assert!(!written.is_empty() && call.name.as_str().starts_with(&*written));
            }
        }
    }
}

/// Checks the invariants of the tree at each stage of typing a template.
pub(crate) fn check_every_prefix(template: Template, source: &str) {
    for end in 0..=source.len() {
        let (file, _) = parse(template, &source.as_bytes()[..end]);
        assert!(file.errors.iter().all(|error| error.span.end as usize <= end));
    }
}

/// The line and column of the first syntax error, and its message.
#[track_caller]
pub(crate) fn first_error(template: Template, source: &str) -> (u32, u32, String) {
    let (file, _) = parse(template, source);
    let error = file.errors.first().expect("a syntax error");
    let position = file.text.position(error.span.start);
    (position.line, position.column, error.message.clone())
}

pub(crate) fn comments(template: Template, source: &str) -> Vec<String> {
    let (file, _) = parse(template, source);
    assert_eq!(*file.errors, []);
    texts(&file, file.comments.iter().copied())
}

fn texts(file: &SourceFile, spans: impl Iterator<Item = Span>) -> Vec<String> {
    spans.map(|span| file.text.slice(span).trim().to_owned()).collect()
}

#[test]
fn the_last_extension_names_the_language() {
    assert_eq!(Template::of("app/views/a/show.html.erb"), Some(Template::Erb));
    assert_eq!(Template::of("a.erb.haml"), Some(Template::Haml));
    assert_eq!(Template::of("a.slim"), Some(Template::Slim));
    for path in ["a.json.jbuilder", "a.rss.builder", "a.csv.ruby"] {
        assert_eq!(Template::of(path), Some(Template::Ruby));
    }
    for path in ["a.rb", "erb", "a.erb/b", "a.erb.bak"] {
        assert_eq!(Template::of(path), None);
    }
}

#[test]
fn a_ruby_template_is_the_body_of_a_method() {
    check(Template::Ruby, "", "nil");
    check(
        Template::Ruby,
        "return if a\njson.b yield # c",
        "(do (if .a (Return) _) (.json.b (yield)))",
    );
    check(Template::Ruby, "# locals: (a:)\n[a, __LINE__]\n", "|a:| [a 2]");
    assert_eq!(first_error(Template::Ruby, "a\nB = 1\n").0, 2);
}

#[test]
fn strict_locals_are_parameters() {
    let source = "é\n<%# locals: (note:, size: max(1),\n  **rest) -%>\n<%= note %>";
    check(Template::Erb, source, "|note: size:(.max 1) keyrest:rest| (do T (out note))");
    let (file, _) = parse(Template::Erb, source);
    assert!(file.has_strict_locals);
    let params = file.bodies[0].params.list.iter().map(|param| param.span);
    assert_eq!(texts(&file, params), ["note", "size", "rest"]);

    check(Template::Erb, "<%# locals: () %>", "|**nil| nil");
    check(Template::Erb, "<% # locals: (a:) %><%= a %>", "|a:| (out a)");
    for source in ["<%# locals: a, b %>", "<%#locals: (a:) %>", "<%= f locals: (a) %>"] {
        assert!(!parse(Template::Erb, source).0.has_strict_locals, "{source}");
    }
}

#[test]
fn only_what_is_written_has_a_node() {
    let (file, _) = parse(Template::Erb, "é <%= a.b(1) %> <% c { |d| @e += d } %>");
    let body = &file.bodies[0];
    let written = body.exprs().filter(|&(id, _)| body.node(id).is_some());
    assert_eq!(
        texts(&file, written.map(|(id, _)| body.span(id))),
        ["a", "1", "a.b(1)", "d", "@e += d", "{ |d| @e += d }", "c { |d| @e += d }"]
    );
}

#[test]
#[ignore = "needs the answers of real Rails, which .ci/checks/rails-readers gives it"]
fn agrees_with_rails_on_what_compiles() {
    let folder = env::var("RIGOR_RAILS_ANSWERS").unwrap();
    let verdicts = fs::read_to_string(format!("{folder}/templates.txt")).unwrap();
    assert!(verdicts.contains("true ") && verdicts.contains("false "));
    let disagrees = |line: &&str| {
        let (compiles, path) = line.split_once(' ').unwrap();
        let (file, _) = parse(Template::of(path).unwrap(), fs::read(path).unwrap());
        file.errors.is_empty() != (compiles == "true")
    };
    assert_eq!(verdicts.lines().filter(disagrees).collect::<Vec<_>>(), [""; 0]);
}
