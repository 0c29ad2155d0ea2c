//! The questions about a whole project.
//!
//! A project is one text, in which a line `== PATH` starts each file. `⟦ ⟧` marks a definition,
//! `« »` a certain use and `‹ ›` a possible one. A project with an `app/` folder uses Rails.

mod describe;
mod references;
mod rename;
mod unused;

use std::collections::BTreeMap;

use rigor_ruby_analysis::editor::Position;
use rigor_ruby_analysis::queries::{Entity, NameError, Navigator};
use rigor_ruby_analysis::{Analysis, Settings, Source};

const MARKS: [[char; 2]; 3] = [['⟦', '⟧'], ['«', '»'], ['‹', '›']];

/// The parts of a Rails application that many cases need.
const LIBRARY: &str = r#"
== db/schema.rb
ActiveRecord::Schema[8.0].define(version: 1) do
  create_table "books" do |t|
    t.string "title", null: false
    t.integer "pages"
  end
  create_table "reviews" do |t|
    t.integer "book_id"
  end
end
== app/models/application_record.rb
class ApplicationRecord < ActiveRecord::Base
  primary_abstract_class
end
"#;

struct Project {
    files: BTreeMap<String, String>,
    has_gemspec: bool,
}

impl Project {
    fn new(text: &str) -> Self {
        let text = text.replace(MARKS.as_flattened(), "");
        Self { files: files(&text), has_gemspec: false }
    }

    fn analyse(&self) -> Analysis {
        let is_rails = self.files.keys().any(|path| path.starts_with("app/"));
        let settings = Settings {
            gems: Vec::from_iter(is_rails.then(|| "rails".to_owned())),
            packaged: true,
            has_gemspec: self.has_gemspec,
            test_paths: vec!["spec".into()],
            ..Settings::default()
        };
        Analysis::new(self.sources(false), &settings, &()).unwrap()
    }

    fn sources(&self, are_configs: bool) -> Vec<Source> {
        let files = self.files.iter().filter(|(path, _)| path.ends_with(".yml") == are_configs);
        files
            .map(|(path, text)| Source { path: path.clone(), bytes: text.as_bytes().into() })
            .collect()
    }

    /// `name` may be `PATH:LINE:COLUMN`.
    fn ask<T: Send>(
        &self,
        name: &str,
        question: impl FnOnce(&Navigator, Entity) -> Result<T, NameError> + Send,
    ) -> Result<T, NameError> {
        self.analyse().navigate(self.sources(true), |navigator| {
            let entity = match *name.split(':').collect::<Vec<_>>() {
                [path, line, column]
                    if let (Ok(line), Ok(column)) = (line.parse(), column.parse()) =>
                {
                    navigator.find_at(path, Position { line, column })?.0
                }
                _ => navigator.find(name)?,
            };
            question(navigator, entity)
        })
    }
}

fn files(text: &str) -> BTreeMap<String, String> {
    let files = text.split("== ").skip(1).map(|file| file.split_once('\n').unwrap());
    files.map(|(path, text)| (path.to_owned(), text.to_owned())).collect()
}
