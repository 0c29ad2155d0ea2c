use std::hint::black_box;

use rigor_ruby_syntax::{Body, BodyId, ExprId, MAX_DEPTH, MAX_ERRORS, MAX_FILE_BYTES};

use crate::{RUBY, check, on_large_stack, parse, print};

#[track_caller]
fn check_refused(source: impl AsRef<[u8]>, cause: &str) {
    let (file, tree) = parse(source);
    assert_eq!(tree, "nil");
    let [error] = &*file.errors else { panic!("{} errors", file.errors.len()) };
    assert!(error.message.contains(cause), "{}", error.message);
}

#[test]
fn files_as_editors_save_them() {
    let tree = r"(do (= é 'a\n') é)";
    check("é = <<A\na\nA\né", tree);
    check("\u{FEFF}é = <<A\r\na\r\nA\r\n\r\n\té\r\n__END__\r\n)(", tree);
    check(b"# coding: iso-8859-1\n\xE9 = \"a\\n\"; \xE9", tree);
    check(b"1 # \xFF\n", "1");
}

#[test]
fn comments_are_sorted_and_exclude_line_endings() {
    let (file, _) =
        parse("# frozen_string_literal: true\r\n<<A # b\r\n#{1 # c\n}\nA\n=begin\n=end\n# d");
    let comments: Vec<_> = file.comments.iter().map(|&span| file.text.slice(span)).collect();
    assert_eq!(comments, ["# frozen_string_literal: true", "# b", "# c", "# d"]);
    assert!(file.frozen_string_literal);
    assert!(!parse("1").0.frozen_string_literal);
}

#[test]
fn the_version_selects_the_grammar() {
    let tree = |ruby| print::file(&rigor_ruby_syntax::parse(b"a { it }"[..].into(), ruby));
    assert_eq!(tree((3, 1)), "(.a (block .it))");
    assert_eq!(tree((3, 4)), "(.a (block |it| it))");
    assert_eq!(tree((9, 0)), tree((3, 4)));
}

#[test]
fn what_is_recovered_after_an_error_is_lowered() {
    for (source, expected) in [
        (&b"def a\n  1 +\nend\nB"[..], "(do (def a (1.+ ?)) B)"),
        (b"A.", "(do A ?)"),
        (b"A::", "(do A ?)"),
        (b"'\xFF'; B", "(do '\u{FFFD}' B)"),
    ] {
        let (file, tree) = parse(source);
        assert!(!file.errors.is_empty());
        assert_eq!(tree, expected);
    }
}

#[test]
fn damaged_source_keeps_the_invariants() {
    let source = "class A::B < C\n def self.d(e, (f, *g), h = 1, i:, **, &) = j(**, &)\n\
        k, *l.m, n[1] = ->(o; p) { \"#{o}\" }\n q&.r ||= s do |t,| _1 end\n\
        case k\n in [*, {u:, **v}, *] | ^k if w then x::Y += 1\n end\n\
        for z in 1.. do begin; rescue E => e; ensure; end end\n alias $a $b\nend";
    on_large_stack(|| {
        for cut in 0..source.len() {
            let (before, after) = source.split_at(cut);
            for damaged in [before, after, &format!("{before}{}", &after[1..])] {
                print::file(&rigor_ruby_syntax::parse(damaged.as_bytes().into(), RUBY));
            }
        }
    });
}

#[test]
fn utf16_is_refused() {
    for text in ["\u{FEFF}puts 1", "puts 1"] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            check_refused(text.encode_utf16().flat_map(order).collect::<Vec<_>>(), "UTF-16");
        }
    }
}

#[test]
fn size_is_limited() {
    let mut source = b"1\n__END__\n".to_vec();
    source.resize(MAX_FILE_BYTES, b' ');
    check(&source, "1");
    source.push(b' ');
    check_refused(source, "limit of 10 MB");
}

#[test]
fn depth_is_limited() {
    let many = |text: &str| text.repeat(100_000);
    for source in [
        many("[") + &many("]"),
        many("("),
        format!("1{}", many("+1")),
        format!("a{}", many(".b")),
        format!("if a{} then end", many("&&a")),
        format!("if a\n{}end", many("elsif a\n")),
        format!("def a({}b{}) end", many("("), many(")")),
        format!("a in b{}", many("|1")),
        format!("a in {}1{}", many("("), many(")")),
        many("class A\n") + &many("end\n"),
    ] {
        check_refused(source, "limit of 2000 levels");
    }
}

#[test]
fn depth_is_limited_late_in_a_large_file() {
    let source = "# comment\n".repeat(10_000) + "def a" + &"(".repeat(100_000);
    check_refused(source, "limit of 2000 levels");
}

#[test]
fn lines_that_end_in_a_lone_carriage_return_are_refused() {
    check_refused("# comment\rputs 1\r", "carriage return");
    check("1 # a\rb\n", "1");
}

#[test]
fn errors_are_limited() {
    assert_eq!(parse(")".repeat(1_000)).0.errors.len(), MAX_ERRORS);
}

#[test]
fn a_heredoc_left_open_has_usable_spans() {
    let (file, _) = parse("<<A\n\n#{<<A");
    let body = &file[BodyId(0)];
    assert!(body.exprs().all(|(id, _)| body.span(id).start <= body.span(id).end));
}

#[test]
fn the_deepest_tree_can_be_walked() {
    fn depth(body: &Body, id: ExprId) -> u32 {
        let mut frames = [0_u8; 16 * 2048];
        black_box(&mut frames);
        let below = body.children(id).map(|child| depth(body, child)).max();
        below.unwrap_or(0) + 1 + u32::from(frames[0])
    }
    // The statement list is a level too.
    let nested = |levels| "[".repeat(levels as usize - 1) + &"]".repeat(levels as usize - 1);
    let (file, _) = parse(nested(MAX_DEPTH));
    let body = &file[BodyId(0)];
    assert_eq!(on_large_stack(|| depth(body, body.root)), MAX_DEPTH);
    check_refused(nested(MAX_DEPTH + 1), "limit of 2000 levels");
}
