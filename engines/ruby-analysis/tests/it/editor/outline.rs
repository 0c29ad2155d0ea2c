//! Symbols and hints, which cover a whole file.

use rigor_ruby_analysis::editor::{Symbol, symbols};

use super::{SHOP, analyse, offset};

fn tree(symbols: &[Symbol]) -> String {
    let describe = |symbol: &Symbol| match &*symbol.children {
        [] => format!("{:?} {}", symbol.kind, symbol.name),
        children => format!("{:?} {} ({})", symbol.kind, symbol.name, tree(children)),
    };
    symbols.iter().map(describe).collect::<Vec<_>>().join(", ")
}

fn with_hints(text: &str) -> String {
    let analysis = analyse(text);
    let hints = analysis.file("main.rb").unwrap().document(text).return_hints(1..=u32::MAX);
    hints.iter().rfold(text.to_owned(), |mut shown, hint| {
        shown.insert_str(offset(text, hint.position), &format!("«{}»", hint.type_text));
        shown
    })
}

#[test]
fn symbols_nest_as_they_are_written() {
    assert_eq!(
        tree(&symbols(SHOP)),
        "Module Shop (Constant TAX, Constant SECRET, Class Point (Attribute x, Attribute y), \
         Class Item (Attribute name, Method initialize, Method price, Method cost, Method show, \
         Method self.sample, Method margin, Method secret), Class Book (Method pages))"
    );
    let unfinished = "class A::B\n  class << self\n    def f(";
    assert_eq!(tree(&symbols(unfinished)), "Class A::B (Class << self (Method f))");
}

#[test]
fn very_deep_symbols_are_all_listed_at_a_bounded_depth() {
    let text = tree(&symbols(&format!("{}{}", "module A\n".repeat(40), "end\n".repeat(40))));
    assert_eq!((text.matches("Module").count(), text.matches('(').count()), (40, 31));
}

#[test]
fn hints_follow_the_parameters() {
    for shown in [
        "def a«Integer» = 1",
        "def é?()«bool»\n  true\nend",
        "def a(b = (1), c: ')' # )\n  )«String?»\n  'a' if b > rand\nend",
        "def self.a b, c:«[Integer]»\n  [1]\nend",
        "def a(...)«nil»; end",
        "def unknown(a) = a",
        "class A\n  def initialize = 1\nend",
        "#: () -> Integer\ndef declared = 1",
    ] {
        let parts = shown.split(['«', '»']).step_by(2);
        assert_eq!(with_hints(&parts.collect::<String>()), shown);
    }
}
