use rigor_ruby_syntax::{AssignOp, BodyId, Expr, NodeKind};

use crate::{check, parse};

#[test]
fn literals() {
    check("", "nil");
    check("[nil, true, self, 1.5, 1r, 2i]", "[nil true self 1.5 <Rational> <Complex>]");
    check("[__FILE__,\n__LINE__, __ENCODING__]", "[<String> 2 <Encoding>]");
    check("[-9223372036854775808, 0x1_0000_0001]", "[-9223372036854775808 4294967297]");
    check(format!("[9223372036854775808, {}]", "9".repeat(60)), "[big big]");
    check("[1..2, (...3), $2, $&]", "[(.. 1 2) (... _ 3) $2 $0]");
    check("x = 1; {x:, y:, 2 => 3, **x}", "(do (= x 1) (hash (:x x) (:y .y) (2 3) (_ x)))");
    check("[a: 1]", "[(hash (:a 1))]");
}

#[test]
fn text() {
    check(r#"["a#{1}#@b", 'c' 'd']"#, "[(String 'a' 1 @b) (String 'c' 'd')]");
    check(
        r#"[:"a#{}", /a\d/, /#{1}/, `ls`]"#,
        r"[(Symbol 'a' (do)) /a\d/ (Regexp 1) (Command 'ls')]",
    );
    check("<<~A\n  one\nA\n", r"'one\n'");
}

#[test]
fn assignments() {
    check("a = 1; @b ||= 2; @@c &&= 3; $d += 4", "(do (= a 1) (||= @b 2) (&&= @@c 3) (+= $d 4))");
    check("A = 1, 2; A::B ||= 3; ::C = 4", "(do (= A [1 2]) (||= A::B 3) (= ::C 4))");
    check("A.b = 1; A[2] = 3", "(do (set A.b= 1) (set A.[]= 2 3))");
    check("A&.b += 1; A[2] ||= 3", "(do (+= (A&.b) 1) (||= (A.[] 2) 3))");
    check("a, (b, *), *A.c, A[1] = 2", "(= (targets a (targets b *_) *(A.c) (A.[] 1)) 2)");
    check("a, = 1", "(= (targets a *_) 1)");
    check("# shareable_constant_value: literal\nA = 1", "(= A 1)");
    check("/(?<n>.)/ =~ A", "(captures (/(?<n>.)/.=~ A) n)");
}

#[test]
fn calls() {
    check("a; a(); A&.b; A.(); not A; -A", "(do .a (.a) (A&.b) (A.call) (A.!) (A.-@))");
    check("a(1, *B, c: 2, &D)", "(.a 1 (splat B) (keywords (:c 2)) (pass D))");
    check("def a = [super, super(), yield(1)]", "(def a [(super _) (super) (yield 1)])");
    check("END { a = 1 }; a", "(do (.at_exit (block (= a 1))) a)");
}

#[test]
fn parameters() {
    check(
        "def a(b, (c, d), e = b, *f, g, h:, i: 1, **j, &k) end",
        "(def a |b (targets c d) e=b rest:f g h: i:1 keyrest:j block:k| nil)",
    );
    check("def a(_, _, **nil) = _", "(def a |_ _' **nil| _)");
    let forwarding =
        "(def a |rest:* keyrest:** block:&| (.b (splat *) (keywords (_ **)) (pass &)))";
    check("def a(...) = b(...)", forwarding);
    check("def a(*, **, &) = b(*, **, &)", forwarding);
    check("a { |b,| }", "(.a (block |b rest:| nil))");
    check("a { _2 }; -> { it }", "(do (.a (block |_1 _2| _2)) (lambda |it| it))");
}

#[test]
fn blocks_have_their_own_locals() {
    check("x = 1; a { x }; a { |x| x }", "(do (= x 1) (.a (block x)) (.a (block |x'| x')))");
    check("a { x = 1 }; x = 2", "(do (.a (block (= x' 1))) (= x 2))");
    check("x = 1; a { |;x| a { x } }", "(do (= x 1) (.a (block (.a (block x')))))");
    check("a { it; a { it } }", "(.a (block |it| (do it (.a (block |it'| it')))))");
}

#[test]
fn control_flow() {
    check("if A then 1 elsif B then 2 else end", "(if A 1 (if B 2 nil))");
    check("1 unless A && B || C", "(if (or (and A B) C) _ 1)");
    check("case when 1, *A then 2 else 3 end", "(case _ (when 1 (splat A) 2) 3)");
    check("until A do next 1, 2 end", "(until A (Next [1 2]))");
    check("begin 1 end while A", "(1 while A)");
    check("for a, b in C do break *a end", "(for C (targets a b) (Break [(splat a)]))");
    check("1 if (A..B) || /a/", "(if (or (hidden A B) (hidden /a/)) 1 _)");
    check("A rescue defined?(B)", "(begin A (rescue _ (defined B)) _ _)");
    check(
        "begin 1; rescue A, B => e; retry; rescue => A.b; else 2; ensure 3 end",
        "(begin 1 (rescue A B e (Retry)) (rescue (A.b) nil) 2 3)",
    );
}

#[test]
fn patterns() {
    check("A => [a, *b, (1 | 2) => c]", "(match A (in (array _ <a> *<b> (=> (| 1 2) <c>)) nil) _)");
    check("A in B[*, ^(1), *c]", "(match A (in (find B _ 1 <c>) true) false)");
    check("A in {a:, b: ((c)), **d}", "(match A (in (keys _ (a <a>) (b <c>) <d>) true) false)");
    check(
        "case A; in a if a then 1; in ^a unless B then 2; else end",
        "(match A (in <a> (true a) 1) (in a (false B) 2) nil)",
    );
}

#[test]
fn definitions() {
    check("module A; class B < C; def self.d = 1 end end", "(module A (class B C (def self d 1)))");
    check("class << A; alias b c; undef d end", "(singleton A (do (alias :b :c) (undef :d)))");
    check("a = 1; def a.b; a; rescue; end", "(do (= a 1) (def a b (begin .a (rescue _ nil) _ _)))");
}

#[test]
fn counts_reads_and_writes() {
    let (file, _) =
        parse("def m(a, b, &c) d = a; d += 1; e, f = d; x { g = e }; A => f; super end");
    let locals = file[BodyId(1)].locals.iter();
    let counts: Vec<_> = locals.map(|l| format!("{} r{} w{}", l.name, l.reads, l.writes)).collect();
    assert_eq!(counts.join(", "), "a r2 w1, b r1 w1, c r0 w1, d r2 w2, e r1 w1, f r0 w2, g r0 w1");
}

#[test]
fn expressions_know_their_nodes() {
    let (file, _) = parse("a = f(k: 1) { |b| (b) }");
    let body = &file[BodyId(0)];
    let nodes: Vec<_> =
        body.exprs().filter_map(|(id, _)| body.node(id)).map(NodeKind::name).collect();
    assert_eq!(
        nodes.join(" "),
        "SymbolNode IntegerNode KeywordHashNode LocalVariableReadNode ParenthesesNode BlockNode CallNode LocalVariableWriteNode"
    );
    assert_eq!(size_of::<Option<NodeKind>>(), 1);
}

#[test]
fn names_and_targets_have_spans() {
    let (file, _) = parse("A.b = 1; A[2]; A.(); A.c += 3; d, e = ->(f = 1, *g, h:) {}");
    let body = &file[BodyId(0)];
    let spans = body.exprs().flat_map(|(_, expr)| match expr {
        Expr::Call(call) => vec![call.name_span()],
        Expr::Assign { target, .. } => vec![body.span(*target)],
        Expr::OpAssign { target, op: AssignOp::Call(_, at), .. } => {
            vec![body.span(*target), (*at).into()]
        }
        Expr::Block { params, .. } => params.list.iter().map(|param| param.span).collect(),
        _ => vec![],
    });
    let written: Vec<_> = spans.map(|span| file.text.slice(span)).collect();
    assert_eq!(written, ["b", "[", "(", "c", "A.c", "+=", "f", "g", "h", "d, e"]);
}
