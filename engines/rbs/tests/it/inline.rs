use rigor_rbs::{Error, Inline, parse_inline, parse_type};

fn read(source: &str) -> (Inline, Vec<Error>) {
    let mut offset = 0;
    let mut comments = Vec::new();
    for line in source.split('\n') {
        comments.extend(line.find('#').map(|at| (offset + at, &line[at..])));
        offset += line.len() + 1;
    }
    parse_inline(&comments)
}

fn clean(source: &str) -> Inline {
    let (inline, errors) = read(source);
    assert_eq!(errors, [], "{source}");
    inline
}

#[test]
fn reads_method_types_over_several_lines() {
    for source in [
        "#: (A) -> B\n#: () -> C",
        "#:(A) -> B | -> C -- why",
        "  #: (A) -> B\r\n  #  | () -> C\r\n  #  Indented prose.\r",
        "#: (\n#|  A\n#| ) -> B\n# Prose.\n# @rbs () -> C",
        "# @rbs (\n#   A\n# ) -> B\n#    | () -> C\n#    | ...",
    ] {
        let printed: Vec<_> = clean(source).overloads.iter().map(ToString::to_string).collect();
        assert_eq!(printed, ["(A) -> B", "() -> C"], "{source}");
    }
}

#[test]
fn reads_plain_types() {
    for text in ["A::B?", "void", " int", " [A, B]", " { a: A }", " (A | B)?", " ::A"] {
        assert_eq!(clean(&format!("#:{text}")).ty, parse_type(text).ok());
    }
}

#[test]
fn reads_tags() {
    let inline = clean(
        "# @rbs skip: A -- a parameter
         #   that is described at length
         # @rbs bare -- no type
         # @rbs *rest: B
         # @rbs **: C
         # @rbs &block: ? (A) -> void
         # @rbs return: Hash[A,
         #   B]
         # @rbs generic out T < A
         # @rbs %a{pure}
         # @rbs override
         # @rbs module-self A",
    );
    let ty = |text| parse_type(text).unwrap();
    assert_eq!(inline.params, [("skip".to_owned(), ty("A"))]);
    assert_eq!(inline.rest, Some(ty("B")));
    assert_eq!(inline.rest_keywords, Some(ty("C")));
    assert_eq!(inline.returns, Some(ty("Hash[A, B]")));
    assert!(!inline.block.unwrap().required);
    assert_eq!(inline.type_params[0].to_string(), "out T < A");
    assert_eq!(inline.annotations, ["pure"]);
    assert!(!inline.skip);
    assert!(clean("# @rbs skip").skip);
}

#[test]
fn members_have_spans_in_the_file() {
    let source = "  # @rbs @a: A\n  # @rbs!\n  #   type t = A\n  #\n  #   def é: -> t\n  # Prose.";
    let members = clean(source).members;
    let sources: Vec<_> = members.iter().map(|it| &source[it.span.clone()]).collect();
    assert_eq!(sources, ["@a: A", "type t = A", "def é: -> t"]);
}

#[test]
fn directives_and_prose_say_nothing() {
    for source in [
        "#:nodoc:",
        "#:nodoc: all",
        "#:nodoc",
        "#: :nodoc:",
        "#:stopdoc:",
        "#:yields: x",
        "#:call-seq:\n#   first(n) -> array",
        "#:",
        "#:)",
        "#: This is a note.",
        "#: as !nil",
        "#:key => ->(a) { a },",
        "#::Shop.open",
        "# : (A) -> B",
        "# See @rbs for more.",
        "# @rbsx a: A",
    ] {
        assert_eq!(clean(source), Inline::default(), "{source}");
    }
}

#[test]
fn a_broken_annotation_is_one_error_at_its_place_in_the_file() {
    // `‸` marks the offset.
    for (marked, message) in [
        ("  #: (A ‸-> B", "expected `,` or `)`"),
        ("#: (A) ‸B", "expected `->`"),
        ("#: ‸A -> B", "expected a method type"),
        ("#: Array[A‸", "expected `,` or `]`"),
        ("#: () -> A | ‸nil", "needs parentheses"),
        ("  # é\r\n  #: (A,\r\n  #   ‸=) -> B\r", "expected a type"),
        ("# @rbs a ‸A", "expected `:` and a type"),
        ("# @rbs a: A ‸is big", "`--` before a description"),
        ("# @rbs!\n#   def ‸: -> A", "expected a method name"),
    ] {
        let (inline, errors) = read(&format!("{}\n# @rbs skip", marked.replace('‸', "")));
        let [error] = &errors[..] else {
            panic!("{marked}: {errors:?}");
        };
        assert!(error.message.contains(message), "{marked}: {error}");
        assert_eq!(Some(error.offset), marked.find('‸'), "{marked}");
        assert!(inline.skip);
    }
}
