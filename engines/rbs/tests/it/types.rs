use rigor_rbs::{Literal, Type, parse_method_type, parse_type};

#[test]
fn types_print_as_they_were_written() {
    for text in [
        "::Shop::Cart[String, ::_Each[int], JSON::value]",
        "singleton(::Shop)",
        "A | (B & C) | D?",
        "(A | B)?",
        "(A?)?",
        "(:a)?",
        ":a?",
        "[[], [1, -2], {}]",
        r#"{ id: Integer, ?name: String, "a b" => nil, 1 => true, :ok? => false }"#,
        "^(A, ?B b) [self: C] ?{ () -> void } -> (A | B)",
        "(^(?) -> bot)?",
        "self | instance | class | bool | top | untyped",
        r#""quote \" slash \\ line \n escape \u001B é""#,
    ] {
        assert_eq!(parse_type(text).unwrap().to_string(), text);
    }
}

#[test]
fn other_spellings_mean_the_same() {
    for (text, plain) in [
        ("A | B & C", "A | (B & C)"),
        ("^-> A | B", "(^() -> A) | B"),
        ("Hash[ A , B, ] # why", "Hash[A, B]"),
        ("{ :a=>A, b: ::B, type: :c }", "{ a: A, b: ::B, type: :c }"),
        ("+1_000", "1000"),
        ("99999999999999999999", "::Integer"),
        ("__todo__", "untyped"),
        (r"'a\n\'b'", r#""a\\n'b""#),
        (r#""\x41\101\s\u00e9\u{e9}\xC3\xA9""#, r#""AA ééé""#),
        (":[]= | :@a | :$1 | :a=", r#":"[]=" | :"@a" | :"$1" | :"a=""#),
    ] {
        assert_eq!(parse_type(text), Ok(parse_type(plain).unwrap()), "{text}");
    }
    let hash = Type::Literal(Literal::String("#".to_owned()));
    assert_eq!(parse_type("'#'"), Ok(hash));
}

#[test]
fn method_types_print_as_they_were_written() {
    for text in [
        "(A a, ?B, *C rest, D, e: E, ?f?: F, **G options) -> void",
        "%a{pure} %a(a}b) [T < _Each[U], U > A] (T) { (U) [self: T] -> void } -> U",
        "(A::B, A class, self: self, `a-b`: A) ?{ (?) -> void } -> (^() -> void)",
        "(?) -> untyped",
    ] {
        assert_eq!(parse_method_type(text).unwrap().to_string(), text);
    }
    let untyped = parse_method_type("(?) { -> A } -> A").unwrap();
    assert_eq!(untyped.to_string(), "(*untyped, **untyped) { () -> A } -> A");
}

#[test]
fn a_bound_sees_later_type_parameters() {
    let overload = parse_method_type("[T < U, U] () -> V").unwrap();
    let bound = Some(Type::Variable("U".to_owned()));
    assert_eq!(overload.type_params[0].upper_bound, bound);
    assert!(matches!(overload.function.returns, Type::Class(_)));
}

#[test]
fn errors_say_where_and_what_was_expected() {
    for (text, offset, message) in [
        ("(A -> B", 3, "expected `,` or `)`, found `-`"),
        ("(A) ", 3, "expected `->` and a return type, found the end"),
        ("String", 0, "expected a method type"),
        ("(a: A, B) -> C", 7, "keywords come last"),
        ("(*A, ?B) -> C", 5, "expected a required parameter"),
        ("() -> A | B", 8, "in parentheses"),
        ("() -> A[]", 8, "expected a type argument"),
        ("() -> 'a", 6, "expected `'` to close this string"),
        ("() -> \u{1b}", 6, r"expected a type, found `\u{1b}`"),
    ] {
        let error = parse_method_type(text).unwrap_err();
        assert!(error.message.contains(message), "{text}: {error}");
        assert_eq!(error.offset, offset, "{text}");
    }
}

#[test]
fn nesting_is_limited() {
    for (open, close) in [("(", ")"), ("A[", "]"), ("{a:", "}"), ("^(){(", ")->A}->A")] {
        let nest = |depth| format!("{}A{}", open.repeat(depth), close.repeat(depth));
        assert!(parse_type(&nest(31)).is_ok(), "{open}");
        let error = parse_type(&nest(100_000)).unwrap_err();
        assert!(error.message.contains("64 levels"), "{error}");
    }
    let error = parse_method_type(&format!("[{}] -> A", "T,".repeat(101))).unwrap_err();
    assert!(error.message.contains("100 type parameters"), "{error}");
}
