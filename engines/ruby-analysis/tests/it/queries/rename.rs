use rigor_ruby_analysis::queries::Renaming;

use super::{LIBRARY, Project};

fn rename(name: &str, new: &str, text: &str) -> Result<Renaming, String> {
    Project::new(text)
        .ask(name, |navigator, it| navigator.rename(it, new))
        .map_err(|it| it.to_string())
}

/// The text has `«old→new»` for each edit, and `‹ ›` around each use that is left.
#[track_caller]
fn check(name: &str, new: &str, marked: &str) -> Renaming {
    let side = |before: bool| {
        let parts = marked
            .split(['«', '»'])
            .map(|part| part.split_once('→').map_or(part, |it| if before { it.0 } else { it.1 }));
        parts.collect::<String>()
    };
    let renaming = rename(name, new, &side(true)).unwrap();
    let mut files = Project::new(&side(true)).files;
    for file in &renaming.files {
        files.insert(file.path.clone(), String::from_utf8(file.after.clone()).unwrap());
    }
    assert_eq!(files, Project::new(&side(false)).files);
    assert_eq!(renaming.possible.len(), marked.matches('‹').count(), "{:?}", renaming.possible);
    renaming
}

#[track_caller]
fn refused(name: &str, new: &str, text: &str, reason: &str) {
    let error = rename(name, new, text).unwrap_err();
    assert!(error.contains(reason), "{name} to {new}: {error}");
}

#[test]
fn an_override_in_a_test_goes_along() {
    check(
        "Page#template",
        "layout",
        "
== lib/page.rb
class Page
  def «template→layout» = 'a'
  def render = «template→layout».upcase
end
== spec/page_spec.rb
plain = Class.new(Page) do
  def «template→layout» = 'b'
end
plain.new.render
",
    );
}

#[test]
fn overrides_go_together_and_doubtful_uses_stay() {
    let renaming = check(
        "GiftCart#total",
        "sum",
        "
== a.rb
module Priced
  def «total→sum» = 0
end
class Cart
  include Priced
  def «total→sum» = super + 1
  alias cost «total→sum»
  def to_h = { «total:→total: sum» }
end
class GiftCart < Cart
  def «total→sum» = cost
end
class Order
  def total = 3
end
Cart.new.«total→sum» + Order.new.total + Marshal.load('').‹total›
== sig/a.rbs
class Cart
  def «total→sum»: () -> Integer
end
",
    );
    assert_eq!(renaming.names, ["GiftCart#total", "Cart#total", "Priced#total"]);
}

#[test]
fn an_attribute_takes_its_writer_and_its_variable_along() {
    for (name, new) in [("Cart#note", "memo"), ("Cart#note=", "memo="), ("a.rb:3:26", "@memo")] {
        check(
            name,
            new,
            "
== a.rb
class Cart
  attr_accessor :«note→memo»
  def initialize(note) = @«note→memo» = note
end
Cart.new(1).«note→memo» = Cart.new(2).«note→memo»
",
        );
    }
}

#[test]
fn a_reader_and_its_writer_go_together() {
    let marked = "
== a.rb
class Cart
  def «total→sum» = 1
  def «total→sum»=(cents)
  end
end
Cart.new.«total→sum» += 1
";
    check("Cart#total", "sum", marked);
    check("Cart#total=", "sum=", marked);
    refused("Cart#total", "sum?", &marked.replace("→sum", ""), "cannot be the new name");
}

#[test]
fn line_endings_a_mark_and_accents_are_kept() {
    check(
        "Café#prix",
        "coût",
        "== a.rb\n\u{feff}class Café\r\n\tdef «prix→coût» = 'é'\r\nend\r\n'😀'; Café.new.«prix→coût»",
    );
}

#[test]
fn both_sides_of_a_module_function() {
    check(
        "Tax.rate",
        "share",
        "
== a.rb
module Tax
  def «rate→share» = 1
  module_function :«rate→share»
end
class Cart
  include Tax
  def tax = «rate→share» + Tax.«rate→share»
end
",
    );
}

#[test]
fn macros_that_hand_a_call_on() {
    check(
        "Book#blurb",
        "teaser",
        &format!(
            "{LIBRARY}
== app/models/book.rb
class Book < ApplicationRecord
  def «blurb→teaser» = title
end
== app/models/review.rb
class Review < ApplicationRecord
  belongs_to :book
  delegate :«blurb→teaser», to: :book
  def intro = «blurb→teaser»
end
== app/models/shelf.rb
class Shelf
  def book = Book.new
  delegate :‹blurb›, to: :book, prefix: true
end
"
        ),
    );
    check(
        "Shelf#label",
        "tag",
        "
== app/models/shelf.rb
class Shelf
  def «label→tag» = ''
  delegate :upcase, to: :«label→tag»
  delegate :size, to: :‹label›, prefix: true
end
== app/views/shelves/show.json.jbuilder
json.extract! Shelf.new, :‹label›
json.text Shelf.new.«label→tag»
",
    );
    check(
        "BooksController#reader",
        "visitor",
        "
== app/controllers/books_controller.rb
class BooksController < ActionController::Base
  helper_method :«reader→visitor»
  before_action :«reader→visitor»
  private def «reader→visitor» = 1
end
== app/views/books/show.html.erb
reader <%= «reader→visitor» %>
",
    );
    check(
        "Book.thick",
        "long",
        &format!(
            "{LIBRARY}
== app/models/book.rb
class Book < ApplicationRecord
  scope :«thick→long», -> {{ where(pages: 500..) }}
  def self.doorstops = order(:title).«thick→long»
end
"
        ),
    );
}

#[test]
fn a_class_takes_the_files_that_are_named_after_it() {
    let renaming = check(
        "Exporter",
        "CsvWriter",
        "
== app/services/exporter.rb
class «Exporter→CsvWriter»; end
== app/services/exporter/row.rb
class «Exporter→CsvWriter»::Row; end
== app/services/report.rb
class Report < «Exporter→CsvWriter»; end
",
    );
    let moved: Vec<_> = renaming.files.iter().map(|it| it.moved_to.as_deref()).collect();
    assert_eq!(
        moved,
        [Some("app/services/csv_writer.rb"), Some("app/services/csv_writer/row.rb"), None]
    );
}

#[test]
fn a_moved_class_must_be_one_that_rails_can_load() {
    let text = "== app/services/exporter.rb\nclass Exporter; end\n";
    refused("Exporter", "CSVWriter", text, "cannot be the new name");
    let text = format!(
        "{text}== config/initializers/inflections.rb
ActiveSupport::Inflector.inflections {{ |inflect| inflect.acronym 'OAuth' }}"
    );
    let renaming = rename("Exporter", "OAuthWriter", &text).unwrap();
    assert_eq!(renaming.files[0].moved_to.as_deref(), Some("app/services/oauth_writer.rb"));
}

#[test]
fn a_name_that_would_change_what_other_code_means_is_refused() {
    let text = "
== a.rb
module Shop; end
class Shop::Cart < Unread::Base
  LIMIT = 1
  def shift(by) = audit(by)
  def back(size) = shift -1
  def page(title) = ERB.new('').result(binding)
end
class GiftCart < Shop::Cart
end
GiftCart::MOST = 2
module Shop
  def self.fetch = Faraday.get(GiftCart::LIMIT)
end
";
    refused("Shop::Cart#back", "audit", text, "a.rb:4 uses a `audit`");
    refused("Shop::Cart", "Faraday", text, "a.rb:12 uses a `Faraday`");
    refused("Shop::Cart::LIMIT", "MOST", text, "`GiftCart::MOST` exists");
    refused("a.rb:5:12", "shift", text, "read a.rb as other code");
    refused("a.rb:4:13", "_1", text, "read a.rb as other code");
    refused("a.rb:6:12", "heading", text, "`binding`");
}

#[test]
fn a_local_keeps_the_keys_that_it_implies() {
    check(
        "a.rb:1:16",
        "count",
        "
== a.rb
{ size: 1 } => «size→count»
puts(«size:→size: count»)
",
    );
    check(
        "a.rb:1:18",
        "count",
        "
== a.rb
{ size: 1 } => { «size:→size: count» }
puts «size→count»
",
    );
}

#[test]
fn a_taken_or_malformed_name_is_refused() {
    let text = "
== a.rb
class Cart
  LIMIT = 1
  attr_reader :note
  def total = 1
  def label(width, pad: 1) = total.to_s.ljust(width, @memo)
end
class GiftCart < Cart
  MOST = 2
  def wrap = LIMIT
end
";
    refused("Cart#total", "label", text, "`Cart#label` exists");
    refused("Cart#total", "wrap", text, "`GiftCart#wrap` exists");
    refused("Cart#total", "hash", text, "`Kernel#hash` exists");
    refused("Cart#total", "width", text, "a.rb:5 has a `width`");
    refused("Cart#note", "memo", text, "`@memo` is used at a.rb:5");
    refused("Cart::LIMIT", "MOST", text, "a.rb:8 uses a `MOST`");
    refused("Cart", "String", text, "`String` exists");
    refused("a.rb:5:13", "total", text, "has a `total`");
    refused("a.rb:5:20", "fill", text, "keyword");
    for new in ["total", "", "end", "Sum", "a b", "sum=", "Cart#sum", "1st"] {
        refused("Cart#total", new, text, "cannot be the new name");
    }
    refused("Cart#note", "noted?", text, "cannot be the new name");
    refused("Cart", "basket", text, "cannot be the new name");
}

#[test]
fn a_name_that_something_else_depends_on_is_refused() {
    let text = format!(
        "{LIBRARY}
== config/routes.rb
Rails.application.routes.draw {{ resources :books }}
== app/controllers/books_controller.rb
class BooksController < ActionController::Base
  def show = nil
end
== app/jobs/print_job.rb
class PrintJob < ActiveJob::Base
  def perform = nil
end
== app/models/book.rb
class Book < ApplicationRecord
  Size = Struct.new(:width)
  has_many :reviews
  scope :thick, -> {{ all }}
  def to_s = ''
  def save = super
  def pages = super || 0
end
"
    );
    for (name, reason) in [
        ("String#upcase", "a library or a framework defines it"),
        ("Book#title", "a library or a framework defines it"),
        ("Book#reviews", "does more than name it"),
        ("Book::Size#width", "does more than name it"),
        ("Book#to_s", "Ruby calls it"),
        ("Book#save", "overrides a method"),
        ("Book#pages", "a column's method"),
        ("PrintJob#perform", "cannot be renamed"),
        ("BooksController#show", "the route at config/routes.rb:1"),
    ] {
        refused(name, "other", &text, reason);
    }
    refused("Book.thick", "size", &text, "a relation has a `size`");
    refused("Book", "Volume", &text, "its table");
    refused("BooksController", "VolumesController", &text, "routes and templates");
}
