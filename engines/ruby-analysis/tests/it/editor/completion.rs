use super::{ask, ask_after};

#[track_caller]
fn names(marked: &str) -> Vec<String> {
    ask(marked, |document, at| {
        document.completions(at).into_iter().flat_map(|it| it.items).map(|it| it.name).collect()
    })
}

#[track_caller]
fn offers(marked: &str, wanted: &[&str], unwanted: &[&str]) {
    let names = names(marked);
    for (name, is_wanted) in
        wanted.iter().map(|it| (it, true)).chain(unwanted.iter().map(|it| (it, false)))
    {
        assert_eq!(names.iter().any(|it| it == name), is_wanted, "{name} in {marked}");
    }
}

#[test]
fn methods_follow_a_dot_in_code_that_does_not_parse() {
    for marked in [
        "'a'.‸",
        "def f\n  s = 'a'\n  s.‸\nend",
        "class A\n  def f\n    puts('😀'.up‸",
        "s = 'a'\r\nif s&.‸\r\n",
        "'a'\n  .‸\nx = 1",
        "\"#{'a'.‸}\"",
        "[1].each do |n|\n  foo(1, key: n.to_s.‸\nend",
        "'a'.empty?‸",
        "'a'.‸lenght",
    ] {
        offers(marked, &["upcase", "empty?", "then"], &["abs", "puts", "+", "to_yaml"]);
    }
}

#[test]
fn a_class_comes_before_its_ancestors_and_every_object_last() {
    let book = names("Shop::Book.new('a').‸");
    assert_eq!(book[..6], ["pages", "cost", "name", "name=", "price", "class"][..], "{book:?}");
}

#[test]
fn visibility_depends_on_who_calls() {
    offers("Shop::Item.sample.‸", &["price"], &["margin", "secret", "initialize"]);
    let inside = |code: &str| format!("class Shop::Item\n  def f\n    {code}\n  end\nend");
    offers(&inside("self.‸"), &["margin", "secret", "pages"], &[]);
    offers(&inside("Shop::Item.sample.‸"), &["margin"], &["secret"]);
}

#[test]
fn a_union_offers_what_is_shared_first_and_leaves_nil_out() {
    let names = names("x = [1, 'a', nil].sample\nx&.‸");
    let place = |name: &str| names.iter().position(|it| it == name).unwrap();
    assert!(place("succ") < place("abs") && place("succ") < place("bytes"));
    assert!(!names.contains(&"to_h".to_owned()));
}

#[test]
fn constants_and_class_methods_follow_colons() {
    offers("Shop::‸", &["TAX", "Item", "Point"], &["SECRET", "String"]);
    offers("x = Shop::Item::‸\nputs 1", &["sample", "new"], &["price"]);
    offers("Float::I‸", &["INFINITY"], &[]);
    offers("::‸", &["Shop", "String"], &["TAX"]);
    offers("Native.‸", &["crc"], &[]);
}

#[test]
fn a_bare_word_may_be_a_local_a_constant_or_a_method() {
    let marked = "module Shop\n  def self.f(arg)\n    a = 1\n    [].each { |gone| }\n    [].each { |b| ‸ }\n    later = 2\n  end\nend";
    offers(marked, &["arg", "a", "b", "TAX", "SECRET", "String", "f", "puts"], &["gone", "later"]);
    offers("class Shop::Book\n  def f\n    @‸\n  end\nend", &["@name"], &["price"]);
}

#[test]
fn nothing_is_offered_where_no_name_goes() {
    for marked in
        ["# see 'a'.‸", "'a.‸'", "def f(x) = x.‸", "1..‸", "1.5‸", "def self.‸\nend", ":a‸"]
    {
        assert_eq!(names(marked), [""; 0], "{marked}");
    }
}

#[test]
fn a_method_that_the_analysis_has_not_seen_knows_its_class() {
    let marked = "module Shop\n  class Book\n    def fresh\n      Item.sample.name.up‸\n";
    for analysed in ["module Shop\n  class Book\n  end\nend", "module Shop\nend"] {
        let found = ask_after(analysed, marked, |it, at| it.completions(at)).unwrap();
        assert_eq!((found.range.start.column, found.range.end.column), (24, 26));
        let upcase = found.items.iter().find(|it| it.name == "upcase").unwrap();
        assert!(upcase.detail.as_ref().unwrap().starts_with("String#upcase: ("));
    }
}
