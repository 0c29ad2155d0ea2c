use rigor_ruby_syntax::Template::Erb;

use crate::template::{check, comments, first_error, parse};

#[test]
fn tags() {
    check(Erb, "it's \\ <%= a %><%== b -%>\n<%- c =%>", "(do T (out .a) (out .b) .c)");
    check(Erb, "<%%= a %> <%% b %> <% c", "T");
    check(Erb, "<%= a if b %><%= yield :c %>", "(do (out (if .b .a _)) (out (yield :c)))");
    check(Erb, "<%= a(<<~B)\n  #{c}\nB\n%>", "(out (.a (out .c '\\n')))");
    check(Erb, "<%\n=begin\n%>\n<%= a %>\n<%\n=end\n%>\n<% b %>", ".b");
}

#[test]
fn blocks_and_branches_span_tags() {
    check(Erb, "<%= a b do |f| %><%= f %><% end %>", "(out (.a .b (block |f| (out f))))");
    check(Erb, "<%= a(b { %>c<% }) %>", "(out (.a (.b (block T))))");
    check(Erb, "<% if a %>\n  b\n<% else %>\n<% end %>\n", "(if .a T nil)");
    check(Erb, "<% case a %>\n  <%# b %>\n  <% when 1 %>\nc<% end %>", "(case .a (when 1 T) _)");
}

#[test]
fn what_rails_cannot_compile_is_an_error() {
    assert_eq!(first_error(Erb, "<% case a %> b\n<% when 1 %><% end %>").0, 1);
    assert_eq!(first_error(Erb, "a\n<%= if b %>c<% end %>").0, 2);
    assert_eq!(first_error(Erb, "a\n<%= b(, %>\nc\n").0, 2);
    assert_eq!(
        first_error(Erb, "a\n<% if b %>\nc\n"),
        (2, 4, "an `end` is missing, for this or for something inside it".into())
    );
    assert_eq!(
        first_error(Erb, "a\né<% end %>\nb\n"),
        (2, 5, "unexpected `end`; nothing is open here".into())
    );
}

#[test]
fn a_ruby_comment_runs_to_the_end_of_its_line() {
    check(Erb, "<% # a %>\n<% b # c %>\n<%= d %>", "(do .b (out .d))");
    check(Erb, "<% a # b %><%= hidden -%>\n<% c %>\n<% d %>", "(do .a .d)");
    for source in ["a\n<%= b # c %>\nd\n", "a\n<% if b # c %>d<% end %>\n"] {
        let (line, _, message) = first_error(Erb, source);
        assert!(line == 2 && message.contains("runs on past `%>`"), "{message}");
    }
}

#[test]
fn comments_end_with_their_tag() {
    let source = "<%= a %><%# b -%>\r\n<% c # d %>\r\n<%# e\r\n  f %> # text";
    assert_eq!(comments(Erb, source), ["# b", "# d", "# e", "f"]);
}

#[test]
fn the_first_tag_may_declare_the_encoding() {
    let (file, tree) = parse(Erb, b"<%# encoding: iso-8859-1 -%>\n\xE9<%= caf\xE9 %>");
    assert_eq!((&*file.errors, &*tree), (&[][..], "(do T (out .café))"));
    check(Erb, "<%# coding: a matter of taste %><%= café %>", "(out .café)");
}
