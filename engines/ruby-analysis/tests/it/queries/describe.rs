use rigor_ruby_analysis::queries::{Calls, Description, Feature};

use super::{LIBRARY, Project};

fn project() -> Project {
    Project::new(&format!(
        "{LIBRARY}
== app/models/book.rb
class Book < ApplicationRecord
  include Shelved
  MOST = 500
  has_many :reviews
  scope :thick, -> {{ where(pages: MOST..) }}
  before_save :tidy, :stamp
  after_commit {{ touch }}
  def self.sample = new
  def label = 'book'
  private def tidy = label.size + stamp
end
== app/models/concerns/shelved.rb
module Shelved
  extend ActiveSupport::Concern
  included {{ scope :shelved, -> {{ all }} }}
  def label = :hidden
  def stamp = 1
end
== app/models/review.rb
class Review < ApplicationRecord
  belongs_to :book
  def heading = book.label + book.label
end
"
    ))
}

fn describe(name: &str) -> Description {
    project().ask(name, |navigator, it| Ok(navigator.describe(it))).unwrap()
}

fn lines(features: &[Feature]) -> Vec<String> {
    let line = |it: &Feature| {
        let parts = [it.kind, Some(&it.name), it.type_text.as_deref()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    features.iter().map(line).collect()
}

#[test]
fn a_model() {
    let book = describe("Book");
    assert_eq!(book.definitions[0].path, "app/models/book.rb");
    assert_eq!(book.ancestors[..3], ["Shelved", "ApplicationRecord", "ActiveRecord::Base"]);
    assert_eq!(lines(&book.columns), ["id Integer", "pages Integer?", "title String"]);
    let reviews = "has_many reviews ActiveRecord::Associations::CollectionProxy[Review]";
    assert_eq!(lines(&book.associations), [reviews]);
    assert_eq!(lines(&book.scopes), ["thick", "shelved"]);
    assert_eq!(
        lines(&book.callbacks),
        ["before_save tidy", "before_save stamp", "after_commit { ... }"]
    );
    let methods = [
        "Book.sample () -> Book",
        "Book#label () -> String",
        "private Book#tidy () -> Integer",
        "Shelved#stamp () -> Integer",
    ];
    assert_eq!(lines(&book.methods), methods);
}

#[test]
fn a_constant_is_shown_as_it_was_assigned() {
    let project = Project::new("== a.rb\nSIZES = [1, 2]\ndef show(list) = list.take(SIZES)\n");
    let described = project.ask("SIZES", |navigator, it| Ok(navigator.describe(it))).unwrap();
    assert_eq!(described.type_text.unwrap(), "[Integer, Integer]");
}

#[test]
fn a_method_a_constant_and_what_is_built_in() {
    let label = ["Book#label () -> String", "Shelved#label () -> :hidden"];
    assert_eq!(lines(&describe("Book#label").methods), label);
    assert_eq!(describe("Book::MOST").type_text.unwrap(), "Integer");
    assert_eq!(describe("Book#title").definitions[0].excerpt, r#"t.string "title", null: false"#);
    assert!(
        lines(&describe("Comparable").methods)
            .iter()
            .any(|it| it.starts_with("Comparable#clamp ("))
    );
}

#[test]
fn calls_are_grouped_by_their_other_end() {
    let ends = |all: Vec<Calls>| {
        Vec::from_iter(all.iter().map(|it| format!("{} {}", it.routine.name, it.ranges.len())))
    };
    let callers =
        |name| ends(project().ask(name, |navigator, it| Ok(navigator.callers(it))).unwrap());
    assert_eq!(callers("Book#label"), ["Book#tidy 1", "Review#heading 2"]);
    assert_eq!(callers("Book#tidy"), ["Book 1"]);
    let callees = project().ask("Book#tidy", |navigator, it| Ok(navigator.callees(it))).unwrap();
    assert_eq!(ends(callees), ["Book#label 1", "Shelved#stamp 1"]);
}

#[test]
fn a_search_puts_the_nearest_names_first() {
    let search = |query: &str| {
        let found = project().analyse().navigate(Vec::new(), |it| it.search(query, 3));
        Vec::from_iter(found.into_iter().map(|it| it.name))
    };
    assert_eq!(search("review"), ["Review", "Book#reviews", "Review#book"]);
    assert_eq!(search("bk#tdy"), ["Book#tidy"]);
}
