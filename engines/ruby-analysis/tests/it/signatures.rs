//! Signatures as editors really save them.

use rigor_ruby_analysis::{Analysis, Diagnostic, NoExpression, Settings, Source};

const RBS: &str = "sig/user.rbs";
const SIGNATURE: &[u8] = b"class User\n  def age: () -> Integer\nend\n";
const CALLER: &[u8] = b"class User; end\nUser.new.age.upcase\n";

fn analyse(rbs: &[u8], ruby: &[u8]) -> Analysis {
    let source = |(path, bytes): (&str, &[u8])| Source { path: path.into(), bytes: bytes.into() };
    let sources = [(RBS, rbs), ("main.rb", ruby)].map(source);
    Analysis::new(sources.into(), &Settings::default(), &()).unwrap()
}

fn diagnostics(analysis: &Analysis, path: &str) -> Vec<Diagnostic> {
    analysis.file(path).unwrap().diagnostics()
}

/// With a byte order mark, with CRLF, and after a comment in Latin-1.
fn variants(text: &[u8]) -> [Vec<u8>; 3] {
    let crlf = String::from_utf8_lossy(text).replace('\n', "\r\n");
    [[b"\xEF\xBB\xBF", text].concat(), crlf.into(), [b"# caf\xE9\n", text].concat()]
}

#[test]
fn a_signature_counts_however_it_is_saved() {
    let inline = b"#: () -> Integer\ndef age = Marshal.load('')\nage.upcase\n";
    let files = variants(SIGNATURE).map(|rbs| analyse(&rbs, CALLER));
    let comments = variants(inline).map(|ruby| analyse(b"", &ruby));
    for analysis in files.iter().chain(&comments) {
        assert_eq!(diagnostics(analysis, RBS), []);
        let messages: Vec<_> =
            diagnostics(analysis, "main.rb").into_iter().map(|found| found.message).collect();
        assert_eq!(messages, ["undefined method `upcase` for Integer"]);
    }
}

#[test]
fn an_error_has_its_position_however_it_is_saved() {
    for (rbs, line) in variants(b"LIMIT: ]\n").iter().zip([1, 1, 2]) {
        let analysis = analyse(rbs, b"");
        let [found] = &*diagnostics(&analysis, RBS) else { panic!("expected one error") };
        assert_eq!((found.rule, found.line, found.column), (None, line, 8));
        assert_eq!(analysis.file(RBS).unwrap().line(line), "LIMIT: ]");
    }
}

#[test]
fn an_unreadable_file_is_refused_with_its_cause() {
    let nested = format!("A: {}", "[".repeat(100_000));
    let cases: [(&[u8], _); 3] = [
        (b"\xFF\xFEA\0:\0", "save the file as UTF-8"),
        (&vec![b' '; 11 << 20], "limit of 10 MB"),
        (nested.as_bytes(), "64"),
    ];
    for (rbs, cause) in cases {
        let analysis = analyse(rbs, b"1.upcase");
        let message = &diagnostics(&analysis, RBS)[0].message;
        assert!(message.contains(cause), "{message}");
        assert_eq!(diagnostics(&analysis, "main.rb").len(), 1);
    }
}

#[test]
fn a_signature_file_has_lines_and_no_expressions() {
    let analysis = analyse(SIGNATURE, CALLER);
    let file = analysis.file(RBS).unwrap();
    assert_eq!(file.line_count(), 3);
    assert_eq!(file.type_at(1, 1), Err(NoExpression::Blank));
    assert_eq!((file.coverage().total(), file.line_types()), (0, vec![]));
}

#[test]
fn cyclic_declarations_end() {
    let rbs = b"class A = B\nclass B = A\nclass C < C\n include _I\n def f: (t, _I) -> A\nend\n\
        type t = t\ninterface _I\n include _I\nend\n";
    assert_eq!(diagnostics(&analyse(rbs, b"C.new.f(1, 2)"), "main.rb"), []);
}
