use std::collections::BTreeMap;

use super::{LIBRARY, MARKS, Project, files};

/// The marks in the text are just those that the answer gives.
#[track_caller]
fn check(name: &str, marked: &str) {
    let project = Project::new(marked);
    let found = project.ask(name, |navigator, it| Ok(navigator.references(it))).unwrap();
    let mut marks = BTreeMap::new();
    for (all, [open, close]) in
        [found.definitions, found.certain, found.possible].into_iter().zip(MARKS)
    {
        for place in all {
            marks.insert((place.path.clone(), place.range.start), open);
            marks.insert((place.path, place.range.end), close);
        }
    }
    for (path, expected) in files(marked) {
        let mut lines: Vec<Vec<char>> =
            project.files[&path].split('\n').map(|it| it.chars().collect()).collect();
        for ((_, at), &mark) in marks.iter().rev().filter(|((marked, _), _)| *marked == path) {
            lines[at.line as usize - 1].insert(at.column as usize - 1, mark);
        }
        let actual: Vec<String> = lines.into_iter().map(String::from_iter).collect();
        assert_eq!(actual.join("\n"), expected, "{name} in {path}");
    }
}

#[test]
fn the_receiver_decides_between_methods_of_one_name() {
    check(
        "Cart#total",
        r#"
== a.rb
class Cart
  def ⟦total⟧ = 1
  def label = "é #{«total»}"
  def self.total = 2
end
class Order
  def total = 3
end
Cart.new.«total» + Order.new.total + Cart.total
[Cart.new].sum(&:«total»)
[Cart.new, Order.new].each { it.‹total› }
Marshal.load("").‹total›
total = { total: 1 }[:total] # total
puts total, "the total"
"#,
    );
}

#[test]
fn a_name_that_nothing_else_has_is_certain_on_any_receiver() {
    check(
        "Cart#grand_total",
        "
== a.rb
class Cart
  def ⟦grand_total⟧ = 1
end
Marshal.load('').«grand_total»
Unread::Client.new.‹grand_total›
",
    );
}

#[test]
fn a_call_that_may_reach_an_override_is_a_use_of_it() {
    let code = |[base, gift, on_self, exact, above]: [&str; 5]| {
        format!(
            "
== a.rb
class Cart
  def {base} = 1
  def label = {on_self}.to_s
end
class GiftCart < Cart
  def {gift} = {above} + 1
end
Cart.new.{exact}
"
        )
    };
    check("Cart#total", &code(["⟦total⟧", "total", "«total»", "«total»", "«super»"]));
    check("GiftCart#total", &code(["total", "⟦total⟧", "«total»", "total", "super"]));
}

#[test]
fn symbols_strings_and_computed_names() {
    check(
        "Cart#pay_cash",
        r##"
== a.rb
class Cart
  def ⟦pay_cash⟧ = 1
  alias settle «pay_cash»
  public :«pay_cash»
  def pay(kind) = send(‹"pay_#{kind}"›) + send("refund_#{kind}")
  class_eval "def quick = ‹pay_cash›"
end
class Till
  def pay_cash = 2
  private :pay_cash
end
cart = Cart.new
cart.settle
cart.public_send(:«pay_cash») if cart.respond_to?("«pay_cash»")
STEPS = %i[‹pay_cash›]
"##,
    );
}

#[test]
fn a_writer_is_used_by_each_kind_of_assignment() {
    check(
        "Cart#note=",
        "
== a.rb
class Cart
  attr_accessor :⟦note⟧
end
cart = Cart.new
cart.«note» = cart.note
cart.«note» ||= 1
cart.«note», rest = 1, 2
",
    );
}

#[test]
fn new_is_a_use_of_initialize() {
    check(
        "Cart.new",
        "
== a.rb
class Cart
  def ⟦initialize⟧ = nil
end
Cart.«new» && Object.new
",
    );
}

#[test]
fn views_macros_tests_and_configs() {
    check(
        "Book#out_of_print?",
        &format!(
            r#"{LIBRARY}
== app/models/book.rb
class Book < ApplicationRecord
  before_save :touch, if: :«out_of_print?»
  def ⟦out_of_print?⟧ = true
end
== app/models/review.rb
class Review < ApplicationRecord
  belongs_to :book
  delegate :«out_of_print?», to: :book
  def stale? = «out_of_print?»
end
== app/controllers/books_controller.rb
class BooksController < ActionController::Base
  def show = @book = Book.find(1)
end
== app/views/books/show.html.erb
<p>out_of_print?</p><%= @book.«out_of_print?» %>
== app/views/books/show.html.haml
%p= @book.«out_of_print?»
== spec/book_spec.rb
RSpec.describe Book do
  it("is gone") {{ expect(Book.new).to ‹be_out_of_print› }}
end
== config/recurring.yml
# Book.first.out_of_print?
command: "Book.first.‹out_of_print?›"
<%
  skip = book.‹out_of_print?›
%>
note: out_of_print?
"#
        ),
    );
}

#[test]
fn an_action_is_used_by_its_routes_and_its_filters() {
    check(
        "BooksController#show",
        r#"
== config/routes.rb
Rails.application.routes.draw do
  «resources» :books, only: :show
  «get» "latest", to: "books#show"
  resources :authors, only: :show
end
== app/controllers/books_controller.rb
class BooksController < ActionController::Base
  before_action :touch, only: [:«show»]
  def ⟦show⟧ = nil
end
== app/controllers/authors_controller.rb
class AuthorsController < ActionController::Base
  before_action :touch, only: :show
  def show = Marshal.load("").show
end
"#,
    );
}

#[test]
fn a_column_is_defined_in_the_schema() {
    let schema = LIBRARY.replace("\"pages\"", "\"⟦pages⟧\"");
    check(
        "Book#pages",
        &format!(
            "{schema}
== app/models/book.rb
class Book < ApplicationRecord
  validates :«pages», presence: true
  def thick? = «pages» > 500 || Book.where(‹pages›: 1).any?
end
"
        ),
    );
}

#[test]
fn constants_in_code_strings_and_signatures() {
    check(
        "Shop::Cart",
        r#"
== a.rb
module Shop
  class ⟦Cart⟧; end
  #: () -> «Cart»
  def self.cart = «Cart».new
  private_constant :«Cart»
end
class Cart; end
Shop::«Cart».new && Cart.new && Object.const_get("Shop::‹Cart›")
== sig/a.rbs
module Shop
  class ⟦Cart⟧
  end
  # A Cart.
  def self.all: (first: «Cart») -> Array[::Cart | Shop::«Cart»]
end
"#,
    );
}

#[test]
fn a_method_is_declared_in_rbs_too() {
    let marked = "
== a.rb
class Cart
  def ⟦total⟧ = 1
end
== sig/a.rbs
class Cart
  def ⟦total⟧: () -> Integer
  alias sum «total»
end
";
    for name in ["Cart#total", "total", "a.rb:2:8", "sig/a.rbs:2:7"] {
        check(name, marked);
    }
}

#[test]
fn variables() {
    check(
        "a.rb:3:3",
        "
== a.rb
def pay(⟦sum⟧)
  [1].each { |sum| sum }
  «sum» += 1
end
",
    );
    check(
        "a.rb:2:14",
        "
== a.rb
class Cart
  def fill = ⟦@items⟧ = []
end
class GiftCart < Cart
  def size = «@items».size
end
class Order
  def fill = @items = 1
end
",
    );
}

#[test]
fn a_file_that_does_not_parse_hides_no_use() {
    check(
        "Cart#total",
        "
== a.rb
class Cart
  def ⟦total⟧ = 1
end
== b.rb
x = \"never closed
Cart.new.‹total›
",
    );
}

#[test]
fn a_wrong_name_gets_the_ones_that_were_probably_meant() {
    let project = Project::new(
        "
== a.rb
module Shop
  class Cart
    def total = 1
  end
  class Order
    def total = 1
  end
end
",
    );
    for (name, meant) in [
        ("Cart", "`Shop::Cart`"),
        ("Shop::Cart.total", "`Shop::Cart#total`"),
        ("Shop::Cart#totl", "`Shop::Cart#total`"),
        ("total", "`Shop::Cart#total` or `Shop::Order#total`"),
        ("", "Class#method"),
        ("a.rb:99:1", "Lines and columns"),
    ] {
        let error = format!("{:?}", project.ask(name, |_, _| Ok(())).unwrap_err());
        assert!(error.contains(meant), "{name}: {error}");
    }
}
