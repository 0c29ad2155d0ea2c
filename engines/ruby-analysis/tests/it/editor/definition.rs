use super::{SHOP, SIGNATURES, ask, slice};

/// Each as `file:line text`.
#[track_caller]
fn definitions(marked: &str) -> Vec<String> {
    let main = marked.replace('‸', "");
    let found = ask(marked, |document, at| document.definitions(at));
    let describe = |found: &rigor_ruby_analysis::editor::DefinitionSite| {
        let path = found.path.as_deref().unwrap_or("main.rb");
        let text = match path {
            "shop.rb" => SHOP,
            "main.rb" => &main,
            _ => SIGNATURES,
        };
        let first = slice(text, &found.range).lines().next().unwrap();
        format!("{path}:{} {first}", found.range.start.line)
    };
    found.iter().map(describe).collect()
}

#[test]
fn methods_however_they_are_defined() {
    assert_eq!(definitions("Shop::Book.new('a').pr‸ice"), ["shop.rb:12 price"]);
    assert_eq!(definitions("Shop::Book.new('a').co‸st"), ["shop.rb:12 price"]);
    assert_eq!(definitions("Shop::Book.new('a').sh‸ow"), ["shop.rb:14 show"]);
    assert_eq!(definitions("Shop::Book.n‸ew('a')"), ["shop.rb:9 initialize"]);
    assert_eq!(definitions("Shop::Item.sample.na‸me = 'b'"), ["shop.rb:8 :name"]);
    assert_eq!(definitions("Shop::Point.new(1, 2).‸y"), ["shop.rb:5 :y"]);
    assert_eq!(definitions("class A\n  define_method(:f) { 1 }\nend\nA.new.‸f"), ["main.rb:2 :f"]);
    assert_eq!(
        definitions("class A < Shop::Item\n  def price = su‸per\nend"),
        ["shop.rb:12 price"]
    );
    assert_eq!(definitions("'a'.up‸case"), [""; 0]);
}

#[test]
fn an_unknown_receiver_leads_to_each_method_of_that_name() {
    let found = definitions("def pages = 1\ndef f(x) = x.pa‸ges");
    assert_eq!(found, ["main.rb:1 pages", "shop.rb:21 pages"]);
}

#[test]
fn constants_and_each_opening_of_a_class() {
    assert_eq!(definitions("module Shop\n  T‸AX\nend"), ["shop.rb:2 TAX"]);
    assert_eq!(definitions("Shop::Po‸int"), ["shop.rb:5 Point"]);
    assert_eq!(
        definitions("class Shop::Book\nend\nShop::Bo‸ok"),
        ["main.rb:1 Book", "shop.rb:20 Book"]
    );
}

#[test]
fn variables() {
    assert_eq!(definitions("a = 1\n[].each { |a| ‸a }\na = 2"), ["main.rb:2 a"]);
    assert_eq!(definitions("é = 1\né = 2\n‸é"), ["main.rb:1 é"]);
    let marked = "class Shop::Book\n  def g = @name ||= 'a'\n  def f = @na‸me\nend\nclass B\n  def g = @name = 1\nend";
    assert_eq!(definitions(marked), ["shop.rb:10 @name", "main.rb:2 @name"]);
    assert_eq!(definitions("class A\n  attr_writer :a\n  def f = @‸a\nend"), ["main.rb:2 :a"]);
    assert_eq!(definitions("$a, b = 1, 2\ndef f = $‸a"), ["main.rb:1 $a"]);
}

#[test]
fn signatures_where_there_is_no_ruby() {
    assert_eq!(definitions("Nat‸ive"), ["sig/native.rbs:1 module Native"]);
    assert_eq!(definitions("Native::LI‸MIT"), ["sig/native.rbs:2 LIMIT: Integer"]);
    assert_eq!(
        definitions("Native.c‸rc(1)"),
        ["sig/native.rbs:3 def self.crc: (String text) -> Integer"]
    );
}
