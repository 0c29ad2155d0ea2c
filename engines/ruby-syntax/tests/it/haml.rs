use rigor_ruby_syntax::Template::Haml;

use crate::template::{check, check_every_prefix, comments, first_error};

#[test]
fn scripts_and_text() {
    check(Haml, "!!!\n- a = 1\n%p= a\n!= b # c\n~ d", "(do T (= a 1) T (out a) (out .b) (out .d))");
    check(Haml, "é #{a} \\#{b}\n\\= c\n%p== #{d}", "(do T (out .a) T T T (out .d))");
    check(Haml, "\\#{a} #@b #c", "(do (out .a) T (out @b) T)");
    check(Haml, "#{a}\n/ #{b}\n#c.d<= e", "(do (out .a) T (out .b) T (out .e))");
}

#[test]
fn indentation_ends_blocks() {
    check(
        Haml,
        "- if a\n\t%b\n\n- elsif c\n- else\n\t= d\n= e",
        "(do (if .a T (if .c _ (out .d))) (out .e))",
    );
    check(Haml, "%p= a do | b |\n  = b\nc", "(do T (out (.a (block |b| (out b)))) T)");
    check(Haml, "- a do\n  -# b\n- c\n  -# d", "(do (.a (block nil)) .c)");
    check(Haml, "- a do\n  b\n- end.c", "((.a (block T)).c)");
    for source in
        ["- case a\n- when 1\n  b\n- else\n  c", "- case a\n  - when 1\n    b\n  - else\n    c"]
    {
        check(Haml, source, "(case .a (when 1 T) T)");
    }
}

#[test]
fn lines_continue() {
    check(Haml, "= a 1,\n\n    b\n= ?,\nc", "(do (out (.a 1 .b)) (out ',') T)");
    check(Haml, "= a(1 + |\n    b) |\n= c", "(do (out (.a (1.+ .b))) (out .c))");
}

#[test]
fn attributes() {
    check(Haml, "%a{b, c: '}',\n  d: e}= f", "(do T (out [.b (hash (:c '}') (:d .e))]) (out .f))");
    check(
        Haml,
        "%a(b=c d\n  e='#{f('g')}')[@h] (i)",
        "(do T (out .c) (out (.f 'g')) (out [@h]) T)",
    );
}

#[test]
fn filters() {
    check(Haml, ":ruby\n  a = <<B\n  c |\n  B\n= a", "(do (= a 'c |\\n') (out a))");
    check(Haml, ":javascript\n  - a(#{b})\n:erb\n  <% if %>", "(do T (out .b) T T)");
}

#[test]
fn comments_hide_what_is_nested() {
    let source = "-# locals: (a:)\n-# b\n  = (\n= a # c";
    check(Haml, source, "|a:| (out a)");
    assert_eq!(comments(Haml, source), ["# locals: (a:)", "# b", "= (", "# c"]);
}

#[test]
fn broken_ruby_is_an_error_but_broken_markup_is_not() {
    assert_eq!(first_error(Haml, "%p\n  = a(1 2)\nb").0, 2);
    assert_eq!(first_error(Haml, "%p\n%a{b: 1 c: 2}\nd").0, 2);
    check(Haml, "#{)}\n%a(b=\"\n  = (\n%c{", "(do T T T T)");
    check_every_prefix(
        Haml,
        "%a.é{b: '}'}(c=\"#{d}\\\"\" e=f)[g]<&= h |\n  i |\n:ruby\n  j\r-# k\n- l,\n m",
    );
}
