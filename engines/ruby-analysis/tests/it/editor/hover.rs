use super::{ask, ask_after};

/// The type, and then a line for each overload.
#[track_caller]
fn hover(marked: &str) -> String {
    ask(marked, |document, at| {
        let Some(hover) = document.hover(at) else { return String::new() };
        let overloads = (hover.methods.iter())
            .flat_map(|(name, all)| all.iter().map(move |overload| format!("{name}: {overload}")));
        hover.type_text.iter().cloned().chain(overloads).collect::<Vec<_>>().join("\n")
    })
}

#[test]
fn values_show_their_types() {
    assert_eq!(hover("x = [1, 'a']\n'😀'; ‸x"), r#"[1, "a"]"#);
    assert_eq!(hover("x = 3\nx‸"), "3");
    assert_eq!(hover("Shop::T‸AX"), "20");
    assert_eq!(hover("Sh‸op::TAX"), "singleton(Shop)");
    assert_eq!(hover("def f(‸n) = n\nf(1)"), "Integer");
    assert_eq!(hover("'a'.each_char { |‸c| puts c }"), "String");
}

#[test]
fn blanks_comments_and_keywords_show_nothing() {
    for marked in ["x = 1 # no‸te", "i‸f true then 1 end", "puts(1,  ‸  2)", "‸"] {
        assert_eq!(hover(marked), "", "{marked}");
    }
}

#[test]
fn calls_show_built_in_declared_and_inferred_signatures() {
    assert_eq!(hover("[1].p‸op").lines().nth(1), Some("Array#pop: () -> Elem"));
    assert_eq!(hover("gets.to_s.si‸ze").lines().nth(1), Some("String#size: () -> Integer"));
    assert_eq!(
        hover("Native.c‸rc('a')"),
        "Integer\nNative.crc: (String text) -> Integer\nNative.crc: (Integer seed) -> void"
    );
    assert_eq!(hover("Shop::Book.new('a').pri‸ce"), "100\nShop::Item#price: () -> Integer");
    assert_eq!(
        hover("Shop::Book.n‸ew('a')"),
        "Shop::Book\nShop::Item#initialize: (String name) -> void"
    );
}

#[test]
fn a_def_shows_its_signature() {
    assert_eq!(
        hover("class A\n  def ‸f(a, b = 1, *c, d:, **, &e) = a.to_s\nend\nA.new.f(1.5, d: :x)"),
        "A#f: (Float a, ?Integer b, *untyped c, d: Symbol, **untyped) ?{ (?) -> untyped } -> String"
    );
    assert_eq!(hover("#: (Integer) -> String?\ndef ‸f(a) = nil"), "f: (Integer a) -> String?");
}

#[test]
fn a_newer_text_is_read_as_it_is_now() {
    let newer = "# moved\ndef g = 1\ndef f(n)\n  m = [n]\n  ‸m\nend\nf(1)";
    let hover = ask_after("def f(n) = n\nf(1)", newer, |it, at| it.hover(at)).unwrap();
    assert_eq!((hover.range.start.line, hover.type_text.unwrap().as_str()), (5, "[Integer]"));
}
