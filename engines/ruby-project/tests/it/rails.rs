//! What a Rails application keeps beside its Ruby reaches a warm workspace.

use rigor_ruby_project::{Workspace, Workspaces};

use crate::{Folder, answers};

const VIEW: &str = "app/views/books/show.html.erb";
const DUMP: &str = "db/structure.sql";

const APPLICATION: [(&str, &str); 9] = [
    ("Gemfile", "gem 'rails'\n"),
    ("config/routes.rb", "Rails.application.routes.draw { resources :books }\n"),
    ("config/locales/en.yml", "\u{feff}en:\r\n  by: By\r\n"),
    (DUMP, "CREATE TABLE books (id integer PRIMARY KEY, title text);"),
    ("app/models/book.rb", "class Book < ActiveRecord::Base; end\n"),
    (
        "app/controllers/books_controller.rb",
        "class BooksController < ActionController::Base\n  def show = @book = Book.new\nend\n",
    ),
    (VIEW, "<%= @book.title %> <%= books_path %> <%= t(:by) %>\n"),
    ("test/fixtures/tomes.yml", "_fixture:\n  model_class: Tome\n"),
    (
        "test/book_test.rb",
        "class BookTest < ActiveSupport::TestCase\n  test('a') { tomes(:emma).upcase }\nend\n",
    ),
];

fn messages(workspace: &Workspace) -> Vec<String> {
    workspace.findings().into_iter().map(|it| it.message).collect()
}

#[test]
fn each_edit_reaches_what_depends_on_it() {
    let (folder, warm) = (Folder::new(&APPLICATION), Workspaces::default());
    assert_eq!(messages(&folder.load(&warm)), [""; 0]);
    for (path, old, new, expected) in [
        ("config/routes.rb", ":books", ":tomes", "`books_path`"),
        ("config/locales/en.yml", "by:", "of:", "no translation `by`"),
        (DUMP, "title", "label", "`title` for Book"),
        ("app/controllers/books_controller.rb", "Book.new", "12345678", "`title` for Integer"),
        ("test/fixtures/tomes.yml", "Tome", "Book", "`upcase` for Book"),
    ] {
        let (_, saved) = APPLICATION.iter().find(|it| it.0 == path).unwrap();
        folder.write(path, &saved.replace(old, new));
        let edited = folder.load(&warm);
        let found = messages(&edited);
        assert!(matches!(&*found, [only] if only.contains(expected)), "{path}: {found:?}");
        assert_eq!(answers(&edited), answers(&folder.load(&Workspaces::default())));
        folder.write(path, saved);
        assert_eq!(messages(&folder.load(&warm)), [""; 0], "{path}");
    }
}

#[test]
fn unsaved_text_may_stand_for_a_dump() {
    let (folder, unsaved) = (Folder::new(&APPLICATION), "CREATE TABLE books (id integer);");
    let project = folder.project(&[VIEW], Some((DUMP, unsaved))).unwrap();
    let workspace = Workspaces::default().load(project, &()).unwrap();
    assert_eq!(messages(&workspace), ["undefined method `title` for Book"]);
}

#[test]
fn the_doctor_says_where_columns_come_from() {
    let folder = Folder::new(&APPLICATION);
    let schema = || {
        let [.., schema] = folder.load(&Workspaces::default()).checkups();
        (schema.found, schema.advice.is_some())
    };
    assert_eq!(schema(), ("read from SQL; 1 model, each with its table".to_owned(), false));
    folder.write(DUMP, "");
    folder.write("db/migrate/1_create_books.rb", "create_table(:books) { |t| t.text :title }\n");
    let (found, has_advice) = schema();
    assert!(found.contains("come from migrations") && has_advice, "{found}");
}
