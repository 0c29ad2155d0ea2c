use rigor_rbs::{
    DeclarationKind, File, Member, MemberKind, Method, MethodKind, Type, Use, Visibility,
    parse_file,
};

const SHOP: &str = "\
use Shop::*, ::Shop::Cart as Basket

# Holds the café's orders.
%a{deprecated}
class Cart[unchecked out T < _Priced = untyped] < Base[T]
  include Enumerable[T]
  ::LIMIT: 10
  @items: Array[T]
  self.@count: Integer
  private attr_accessor self.owner (): String?
  private
  def add: (T) -> self
         | ...
  def self.of: (T) -> instance
  alias << add
  class Line
    def item: -> T
  end
end
module Priced : _Priced, Comparable end
module Costed = Priced
interface _Priced
  def price: () -> Integer
end
type list[T] = [T, list[T]] | nil
$:: Array[String]
";

fn members(file: &File) -> &[Member] {
    match &file.declarations[0].kind {
        DeclarationKind::Class { members, .. } => members,
        other => panic!("not a class: {other:?}"),
    }
}

fn method(member: &Member) -> &Method {
    match &member.kind {
        MemberKind::Method(method) => method,
        other => panic!("not a method: {other:?}"),
    }
}

#[test]
fn reads_each_kind_of_declaration() {
    let file = parse_file(SHOP).unwrap();
    let basket = Use::Single { name: "::Shop::Cart".to_owned(), alias: Some("Basket".to_owned()) };
    assert_eq!(file.uses, [Use::Wildcard("Shop".to_owned()), basket]);
    assert_eq!(file.declarations.len(), 6);
    assert_eq!(file.declarations[0].annotations, ["deprecated"]);
    assert!(
        matches!(&file.declarations[5].kind, DeclarationKind::Global { name, .. } if name == "$:")
    );

    let members = members(&file);
    assert_eq!(members.len(), 10);
    assert!(matches!(&members[4].kind, MemberKind::Attribute(owner)
        if owner.singleton && owner.variable.is_none() && owner.visibility.is_some()));
    assert_eq!(members[5].kind, MemberKind::Visibility(Visibility::Private));
    assert!(method(&members[6]).overloading);
    assert_eq!(method(&members[6]).visibility, None);
}

#[test]
fn only_instance_methods_see_the_class_variables() {
    let file = parse_file(SHOP).unwrap();
    let first_param = |index: usize| {
        let function = &method(&members(&file)[index]).overloads[0].function;
        function.params.as_ref().unwrap().required[0].ty.clone()
    };
    assert!(matches!(first_param(6), Type::Variable(_)));
    assert!(matches!(first_param(7), Type::Class(_)));
}

#[test]
fn spans_hold_however_the_file_was_saved() {
    for text in [
        SHOP.to_owned(),
        SHOP.replace('\n', "\r"),
        format!("\u{feff}{}", SHOP.replace('\n', "\r\n")),
        SHOP.replace("\n  ", "\n\n\t").trim_end().to_owned(),
    ] {
        let file = parse_file(&text).unwrap();
        let source = |index: usize| &text[members(&file)[index].span.clone()];
        assert_eq!(source(5), "private");
        assert_eq!(source(7), "def self.of: (T) -> instance");
        assert!(text[file.declarations[0].span.clone()].starts_with("class Cart"));
    }
}

#[test]
fn reads_awkward_method_names() {
    for (written, name, kind) in [
        ("self", "self", MethodKind::Instance),
        ("self?", "self?", MethodKind::Instance),
        ("end", "end", MethodKind::Instance),
        ("größe=", "größe=", MethodKind::Instance),
        ("%", "%", MethodKind::Instance),
        ("`a b`", "a b", MethodKind::Instance),
        ("self.[]=", "[]=", MethodKind::Singleton),
        ("self?.`", "`", MethodKind::ModuleFunction),
    ] {
        let file = parse_file(&format!("class A def {written}: (A `b`) -> A end")).unwrap();
        let method = method(&members(&file)[0]);
        assert_eq!((method.name.as_str(), method.kind), (name, kind));
    }
}

#[test]
fn errors_say_where_and_what_was_expected() {
    // `‸` marks the offset.
    for (marked, message) in [
        ("class A\n  def a: -> A‸\n", "expected `end` or a member"),
        ("class A\n  def a: ->\n‸end", "expected a type, found `end`"),
        ("class A def a: -> A | ‸nil end", "needs parentheses"),
        ("class A def a‸() -> A end", "expected `:` after the method's"),
        ("class ‸a end", "expected a class or module name"),
        ("class A private ‸alias a b end", "or a new line"),
        ("interface _A ‸@a: A end", "in an interface"),
        ("\u{feff}‸def a: -> A", "expected a declaration"),
        ("‸%a{open class A end", "expected `}` to close"),
    ] {
        let error = parse_file(&marked.replace('‸', "")).unwrap_err();
        assert!(error.message.contains(message), "{marked}: {error}");
        assert_eq!(Some(error.offset), marked.find('‸'), "{marked}");
    }
    let error = parse_file(&"class A\n".repeat(100_000)).unwrap_err();
    assert!(error.message.contains("64 levels"), "{error}");
}

#[test]
fn a_damaged_file_gives_an_offset_inside_it() {
    for (at, _) in SHOP.char_indices() {
        let (before, after) = SHOP.split_at(at);
        let inserted = ["é", "`", "\"\\", ":", "%a", "$"].map(|it| format!("{before}{it}{after}"));
        for text in inserted.iter().map(String::as_str).chain([before, after]) {
            if let Err(error) = parse_file(text) {
                assert!(text.is_char_boundary(error.offset), "{text}");
            }
        }
    }
}
