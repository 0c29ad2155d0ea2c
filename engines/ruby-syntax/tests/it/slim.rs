use rigor_ruby_syntax::Template::Slim;

use crate::template::{check, check_every_prefix, comments, first_error};

#[test]
fn scripts_and_text() {
    check(Slim, "doctype html\n- a = 1\np = a\n==> b # c", "(do T (= a 1) T (out a) (out .b))");
    check(Slim, "| é #{a} \\#{b}\n  = c #{{d}}", "(do T (out .a) T (out .d))");
    check(Slim, "p a\n  - b\n<i>#{c}\n  = d", "(do T T T (out .c) (out .d))");
    check(Slim, "li.a: b.w-1/2.md:c = d 1,\n  e \\\n  + 2", "(do T T (out (.d 1 (.e.+ 2))))");
}

#[test]
fn indentation_ends_blocks_and_implies_do() {
    check(Slim, "- if a\n\tb\n/ c\n- else\n\t= d\n= e", "(do (if .a T (out .d)) (out .e))");
    check(
        Slim,
        "= a 1\n  b\n- c do |d| # e\n  = d",
        "(do (out (.a 1 (block T))) (.c (block |d| (out d))))",
    );
    check(Slim, "= a\n  / b", "(out .a)");
    for source in
        ["- case a\n- when 1\n  b\n- else\n  c", "- case a\n  - when 1\n    b\n  - else\n    c"]
    {
        check(Slim, source, "(case .a (when 1 T) T)");
    }
}

#[test]
fn attributes() {
    check(
        Slim,
        "a b=c(1, 2) d=\"#{e \"f\"}\" *g h",
        "(do T (out (.c 1 2)) (out (.e 'f')) (out .g) T)",
    );
    check(Slim, "a(b\n  c == d) = e\n*f", "(do T (out .d) (out .e) (out .f))");
}

#[test]
fn embedded_languages() {
    check(Slim, "ruby:\n  a = 1\n\n  b\n= a", "(do (= a 1) .b (out a))");
    check(Slim, "javascript:\n  - a(#{b})\np: own:\n  = (", "(do T (out .b) T T T)");
}

#[test]
fn comments_hide_what_is_nested() {
    let source = "/# locals: (a:)\n/ b\n  = (\n/[if IE]\n  = a # c";
    check(Slim, source, "|a:| (do T (out a))");
    assert_eq!(comments(Slim, source), ["# locals: (a:)", "/ b", "= (", "# c"]);
}

#[test]
fn broken_ruby_is_an_error_but_other_settings_are_not() {
    assert_eq!(first_error(Slim, "p\n  = a(1 2)\nb").0, 2);
    check(Slim, "p {{ a }}\np b=1c\n@role\n  = d", "(do T T T T (out .d))");
    check_every_prefix(
        Slim,
        "a.é<(b=\"#{c}\" *d\n e==f(1,\n2)): g: ruby:\n  h\n/! i\n- j \\\n k\n*",
    );
}
