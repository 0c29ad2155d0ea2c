//! `sig-gen`, and the listing of `coverage --expressions`.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, column};

const CART: &str = "class Cart\n  def label = \"cart\"\n  def size = 1\nend\n";

fn project(files: &[(&str, &str)]) -> Sandbox {
    Sandbox::new(&[files, &[("Gemfile", "")]].concat())
}

/// Each `# => RBS` in the Ruby must be the next generated line, and writing must settle at once.
#[track_caller]
fn check(options: &str, ruby: &str, test: &str) {
    let sandbox = project(&[("lib/a.rb", ruby), ("spec/a_spec.rb", test)]);
    let expected: Vec<_> =
        ruby.lines().filter_map(|line| Some(line.split_once("# => ")?.1)).collect();
    let generated = sandbox.json(&format!("sig-gen {options}"));
    assert_eq!(column(&generated["candidates"], "rbs"), expected);
    assert_eq!(sandbox.run(&format!("sig-gen --write {options}")).exit, 0);
    assert_eq!(sandbox.json(&format!("sig-gen --check {options}"))["files"], json!([]));
    assert_eq!(sandbox.json("check lib")["diagnostics"], json!([]));
}

#[test]
fn describes_every_kind_of_method_and_parameter() {
    let ruby = r##"
class Cart
  attr_reader :count # => def count: () -> Integer
  attr_writer :owner # => def owner=: (untyped value) -> untyped
  def initialize = @count = 0 # => def initialize: () -> void
  def self.make = new # => def self.make: () -> instance
  def clear = self # => def clear: () -> self
  def all(a, b = 1, *c, d, e:, f: 2, **g) = nil # => def all: (untyped a, ?untyped b, *untyped c, untyped d, e: untyped, ?f: untyped, **untyped g) -> nil
  def either(a) = a ? 1 : "a" # => def either: (untyped a) -> (Integer | String)
  def state(a) = a ? :on : :off # => def state: (untyped a) -> (:off | :on)
  def empty = [] # => def empty: () -> Array[untyped]
  def once = yield(1, "a") # => def once: () { (Integer, String) -> untyped } -> untyped
  def maybe = (yield if block_given?; 1) # => def maybe: () ?{ () -> untyped } -> Integer
  def keep(&block) = block # => def keep: () ?{ (*untyped) -> untyped } -> Proc?
  def +(other) = true # => def +: (untyped other) -> bool
  def größe = 1.5 # => def `größe`: () -> Float
  alias reset clear # => def reset: () -> self
  private def hidden = "#{self}" # => private def hidden: () -> String
end
Point = Data.define(:x) # => def x: () -> untyped
# => def self.new: (untyped x) -> instance | (x: untyped) -> instance
module Tools
  def one = 1 # => private def one: () -> Integer
  module_function :one # => def self.one: () -> Integer
end
"##;
    check("", ruby, "");
}

#[test]
fn returns_hold_for_any_caller_and_any_override() {
    let ruby = r#"
class Box
  attr_reader :item # => def item: () -> untyped
  def initialize(item) = @item = item # => def initialize: (untyped item) -> void
  def same(a = 1) = a # => def same: (?untyped a) -> untyped
  def pair(a) = [a, @item, 1] # => def pair: (untyped a) -> [untyped, untyped, Integer]
  def first = "a b".split.first # => def first: () -> String?
  def weight = nil # => def weight: () -> Integer?
end
class Crate < Box
  def weight = 3 # => def weight: () -> Integer
end
Box.new(1).same(2)
Box.new(1).pair(2)
"#;
    check("", ruby, "");
}

#[test]
fn observes_the_calls_in_tests() {
    let ruby = r#"
class Till
  def initialize(name) = @name = name # => def initialize: (String name) -> void
  def add(a, b = 0.5) = [a, b] # => def add: (Integer a, ?Float | Integer b) -> [Integer, Float | Integer]
  def tag(*words, loud: false) = words # => def tag: (*Symbol words, ?loud: bool) -> Array[Symbol]
  def sum(prices) = prices # => def sum: (Array[Integer] prices) -> Array[Integer]
  def untested(a) = a # => def untested: (untyped a) -> untyped
end
Till.new("a").untested(1)
"#;
    let test = r#"
RSpec.describe Till do
  subject(:till) { described_class.new("front") }
  let(:prices) { [1, 2] }
  it "works" do
    till.add(1, 2)
    subject.tag(:a, :b, loud: true)
    Till.new("back").sum(prices)
    expect { till.add("a") }.to raise_error(TypeError)
  end
end
"#;
    check("--params observed", ruby, test);
}

#[test]
fn observes_only_the_named_paths() {
    let sandbox = project(&[
        ("lib/a.rb", "class A\n  def f(a) = a\nend\n"),
        ("spec/a_spec.rb", "A.new.f(1)\n"),
        ("demo/a.rb", "A.new.f(:a)\n"),
    ]);
    assert_has(&sandbox.json("sig-gen lib --observe demo"), "(Symbol a) -> Symbol");
    assert_eq!(sandbox.error("sig-gen --observe absent")["code"], "path_not_found");
    sandbox.error("sig-gen --observe demo --params untyped");
}

#[test]
fn classifies_against_existing_signatures() {
    let ruby = "class A\n  def same = 1\n  def loose(a) = 1\n  def quiet = 1\n  def known(a) = a.b\n  \
                def fresh = 1\nend\nclass B\n  def self.b = 1\nend\n";
    let rbs = "class A\n  def same: () -> Integer\n  def loose: (String) -> Numeric?\n  \
               def quiet: () -> void\n  def known: (untyped) -> String\nend\n";
    let sandbox = project(&[("lib/a.rb", ruby), ("sig/own.rbs", rbs)]);
    let candidates = &sandbox.json("sig-gen")["candidates"];
    assert_eq!(
        column(candidates, "classification"),
        ["equivalent", "tighter-return", "equivalent", "skipped", "new-method", "new-file"]
    );
    assert_eq!(candidates[1]["rbs"], "def loose: (String) -> Integer");
    assert_eq!(candidates[5]["kind"], "singleton");
    sandbox.run("sig-gen --write");
    assert_eq!(
        sandbox.read("sig/own.rbs"),
        rbs.replace("end\n", "  def fresh: () -> Integer\nend\n")
    );
}

#[test]
fn writing_keeps_every_byte_that_was_there() {
    let added = "def label: () -> String";
    let size = "def size: -> Integer";
    for (before, after) in [
        (
            format!("\u{feff}# é\r\nclass Cart # c\r\n\t{size}\r\n\t# last\r\nend"),
            format!("\u{feff}# é\r\nclass Cart # c\r\n\t{size}\r\n\t# last\r\n\t{added}\r\nend"),
        ),
        (format!("class Cart {size} end\n"), format!("class Cart {size} \n  {added}\nend\n")),
        (
            "class ::Cart\n  private\n  attr_reader size: Integer\nend\n".into(),
            format!(
                "class ::Cart\n  private\n  attr_reader size: Integer\n  public {added}\nend\n"
            ),
        ),
        (
            "# soon".into(),
            format!("# soon\n\nclass Cart\n  {added}\n  def size: () -> Integer\nend\n"),
        ),
    ] {
        let sandbox = project(&[("lib/cart.rb", CART), ("sig/cart.rbs", &before)]);
        for _ in 0..2 {
            assert_eq!(sandbox.run("sig-gen --write").exit, 0);
            assert_eq!(sandbox.read("sig/cart.rbs"), after);
        }
    }
}

#[test]
fn declares_whatever_a_signature_names() {
    let list = "module Shop\n  class String; end\n  class List < Base\n    include Enumerable\n    \
                def name = \"a\"\n  end\nend\n";
    let base = "module Shop\n  class Base < Hash\n    include MonitorMixin\n  end\nend\n";
    let sandbox = project(&[("lib/list.rb", list), ("lib/base.rb", base)]);
    sandbox.run("sig-gen lib/list.rb --write");
    assert_eq!(
        sandbox.read("sig/list.rbs"),
        "module Shop\nend\n\nclass Shop::String\nend\n\nclass Shop::List < Shop::Base\n  \
         include Enumerable[untyped]\n\n  def name: () -> ::String\nend\n\n\
         class Shop::Base < Hash[untyped, untyped]\n  include MonitorMixin\nend\n\n\
         module MonitorMixin\nend\n"
    );
}

#[test]
fn only_writing_writes() {
    let sandbox = project(&[("lib/cart.rb", CART), ("lib/broken.rb", "def a(")]);
    let printed = sandbox.run("sig-gen --print");
    assert!(printed.stdout.contains("class Cart\n  def label: () -> String\n"), "{printed:?}");
    assert!(printed.stderr.contains("left out lib/broken.rb:1:"), "{printed:?}");
    assert!(sandbox.run("sig-gen --diff").stdout.contains("+++ sig/cart.rbs\n@@ -0,0 +1,4 @@\n"));
    assert_eq!(sandbox.run("sig-gen --check").exit, 1);
    assert_eq!(sandbox.run("sig-gen --check --write").exit, 64);
    let refused = sandbox.call("mcp", "rigor_sig_gen_write", json!({}));
    assert_has(&refused["content"], "confirmation_required");
    assert!(!sandbox.path("sig").exists());
    sandbox.call("mcp", "rigor_sig_gen_write", json!({ "confirm": true }));
    assert_eq!(sandbox.run("sig-gen --check").exit, 0);
}

#[test]
fn refuses_to_work_beside_broken_rbs() {
    let sandbox = project(&[("lib/cart.rb", CART), ("sig/cart.rbs", "class Cart\n  def a: (\n")]);
    let error = sandbox.error("sig-gen --write");
    assert_eq!(error["code"], "signature_invalid");
    assert_has(&error["message"], "sig/cart.rbs:2:11");
}

#[test]
fn a_tool_call_gets_one_page() {
    let methods: String = (0..250).map(|number| format!("def m{number} = 1\n")).collect();
    let sandbox = project(&[("lib/a.rb", &format!("class A\n{methods}end\n"))]);
    let result = &sandbox.call("mcp", "rigor_sig_gen", json!({}))["structuredContent"];
    assert_eq!(
        (&result["page"]["total"], &result["page"]["next_offset"]),
        (&json!(250), &json!(200))
    );
}

#[test]
fn coverage_lists_each_expression() {
    let sandbox = project(&[("a.rb", "def f(a) = a\n[\"é\", f(1), Array, b.c]\n")]);
    let covered = sandbox.json("coverage --expressions");
    let listed = covered["expressions"].as_array().unwrap();
    assert_eq!(covered["summary"]["expressions_typed"], listed.len());
    let at = |line: u32, column: u32| {
        listed.iter().find(|it| it["line"] == line && it["column"] == column).unwrap()
    };
    assert_eq!(
        (&at(1, 12)["classes"], &at(1, 12)["from_callers"]),
        (&json!(["Integer"]), &json!(true))
    );
    assert_eq!((&at(2, 7)["start_byte"], &at(2, 7)["end_byte"]), (&json!(20), &json!(24)));
    assert_eq!(at(2, 13)["classes"], json!(["singleton(Array)"]));
    assert_eq!(at(2, 20)["classes"], json!(null));
}
