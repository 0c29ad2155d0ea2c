use super::{LIBRARY, Project};

fn unused(project: &Project) -> Vec<String> {
    let found = project.analyse().navigate(project.sources(true), |it| it.unused(|_| true));
    found.into_iter().map(|it| it.name).collect()
}

const PLAIN: &str = r#"
== a.rb
class Cart
  LIMIT = 1
  SPARE = 2
  attr_accessor :note, :colour
  def initialize = self.note = LIMIT
  def to_s = "cart"
  def <=>(other) = 0
  def total = send("tax_#{note}")
  def tax_high = 1
  def countdown(n) = countdown(n - 1)
  def maybe = 1
  def forgotten = 1
  private :forgotten
end
class GiftCart < Cart
  def total = 2
end
class Basket; end
GiftCart.new.total
Marshal.load("").maybe
== spec/a_spec.rb
def helper = 1
"#;

#[test]
fn what_has_no_use_but_its_own() {
    let expected = ["Cart::SPARE", "Cart#colour", "Cart#countdown", "Cart#forgotten", "Basket"];
    assert_eq!(unused(&Project::new(PLAIN)), expected);
}

#[test]
fn a_library_may_call_a_test_case_and_what_patches_it() {
    let project = Project::new(
        "
== script.rb
require 'minitest/autorun'
class ScriptTest < Minitest::Test
  def test_runs = pass
end
module Quoting
  class Quote
    def coerce_to = 1
  end
  def quoted = Quote.new
end
String.prepend Quoting
",
    );
    assert_eq!(unused(&project), [""; 0]);
}

#[test]
fn a_library_has_callers_elsewhere() {
    assert_eq!(unused(&Project { has_gemspec: true, ..Project::new(PLAIN) }), ["Cart#forgotten"]);
}

#[test]
fn what_rails_calls_by_convention_is_used() {
    let project = Project::new(&format!(
        r#"{LIBRARY}
== config/routes.rb
Rails.application.routes.draw {{ resources :books, only: :show }}
== config/recurring.yml
print:
  class: PrintJob
  command: "Book.purge"
== db/migrate/1_create_books.rb
class CreateBooks < ActiveRecord::Migration[8.0]
  def change = nil
end
== app/controllers/books_controller.rb
class BooksController < ActionController::Base
  before_action :find_book, only: %i[show edit]
  helper_method :reader
  def show = nil
  def edit = nil
  private
  def find_book = @book = Book.find(1)
  def reader = nil
end
== app/helpers/books_helper.rb
module BooksHelper
  def cover = nil
  def spine = nil
end
== app/views/books/show.html.erb
<%= cover %> spine
== app/jobs/print_job.rb
class PrintJob < ActiveJob::Base
  def perform = nil
end
== app/models/book.rb
class Book < ApplicationRecord
  has_many :reviews
  scope :thick, -> {{ all }}
  validate :has_pages
  def self.purge = nil
  def to_param = title
  def title=(text)
    super(text.strip)
  end
  def has_pages = nil
end
== app/models/review.rb
class Review < ApplicationRecord; end
"#
    ));
    let expected =
        ["BooksController#edit", "BooksController#reader", "BooksHelper#spine", "Book.thick"];
    assert_eq!(unused(&project), expected);
}
