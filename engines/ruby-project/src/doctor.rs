//! What Rigor has found of a project, and what it would like to have.

use rigor_ruby_analysis::{RailsPart, RailsVersion, Release, SchemaSource};

use crate::Workspace;
use crate::gems::Standing;
use crate::inventory::Role;
use crate::triage::examples;

/// The state of one thing that checking depends on.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checkup {
    /// `config`, `ruby`, `signatures`, `gems`, `rails` or `schema`.
    pub topic: &'static str,
    /// What was found.
    pub found: String,
    /// What to do, if something is missing with which Rigor would find more.
    pub advice: Option<String>,
}

impl Checkup {
    fn new(topic: &'static str, found: String) -> Self {
        Self { topic, found, advice: None }
    }

    fn advising(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    /// A file that could not be read is the cause of whatever else is missing.
    fn blaming(self, faults: &[String]) -> Self {
        if faults.is_empty() { self } else { self.advising(faults.join(". ") + ".") }
    }
}

impl Workspace {
    /// One for each topic, always in the same order.
    pub fn checkups(&self) -> [Checkup; 6] {
        let signatures = self.signatures().blaming(&self.bundle.collection_faults);
        let gems = self.gems().blaming(&self.bundle.faults);
        [self.config(), self.ruby(), signatures, gems, self.rails(), self.schema()]
    }

    fn config(&self) -> Checkup {
        let project = &self.project;
        let file = project.config_file.as_ref().map(|file| project.shown(file));
        let file = file.unwrap_or_else(|| "none, so the defaults apply".to_owned());
        let files = self.files_with(Role::Source);
        let checkup = Checkup::new("config", format!("{file}; {}", count(files, "Ruby file")));
        match files {
            0 => {
                checkup.advising("Run Rigor in a Ruby project, or list its folders under `paths`.")
            }
            _ => checkup,
        }
    }

    fn ruby(&self) -> Checkup {
        let (project, version) = (&self.project, self.project.target_ruby());
        match &project.ruby_file {
            Some(_) if let Some(fault) = &project.ruby_fault => {
                Checkup::new("ruby", format!("{version}, as a stand-in"))
                    .advising(format!("{fault}."))
            }
            Some(file) => Checkup::new("ruby", format!("{version}, from {}", project.shown(file))),
            None => Checkup::new("ruby", format!("{version}, by default"))
                .advising("Name the version that you run in .ruby-version, or as `target_ruby`."),
        }
    }

    fn signatures(&self) -> Checkup {
        let collection = &self.bundle.collection;
        let absent: Vec<_> =
            collection.iter().filter(|it| it.1 == 0).map(|it| it.0.clone()).collect();
        let mut found = format!(
            "Ruby's are built in; {} in the project",
            count(self.files_with(Role::Signature), "RBS file")
        );
        if !collection.is_empty() {
            found += &format!(
                "; {} from the RBS collection",
                count(collection.len() - absent.len(), "gem")
            );
        }
        let checkup = Checkup::new("signatures", found);
        if absent.is_empty() {
            return checkup;
        }
        checkup
            .advising(format!("Run `rbs collection install` for {}.", examples(absent.into_iter())))
    }

    fn gems(&self) -> Checkup {
        let (bundle, unread) = (&self.bundle, self.analysis.unread_gems());
        let Some(manifest) = &bundle.manifest else {
            return Checkup::new("gems", "no Gemfile or gemspec".to_owned());
        };
        let Some(lock) = &manifest.lock else {
            let found =
                format!("{} declared, but no Gemfile.lock", count(manifest.names.len(), "gem"));
            let checkup = Checkup::new("gems", found);
            return match unread.is_empty() {
                true => checkup,
                false => checkup.advising("Run `bundle install`. Only locked gems are read."),
            };
        };
        let number = |standing| bundle.with_standing(standing).count();
        let mut found = format!(
            "{} in {}: {} read, {} built in, {} not found",
            count(bundle.standings.len(), "gem"),
            self.project.shown(lock),
            number(Standing::Read),
            number(Standing::BuiltIn),
            number(Standing::Missing),
        );
        let large: Vec<_> = bundle.with_standing(Standing::TooLarge).map(str::to_owned).collect();
        if !large.is_empty() {
            found += &format!("; too large to read: {}", examples(large.into_iter()));
        }
        if let unknown @ [_, ..] = self.analysis.unknown_gems() {
            found +=
                &format!("; not even names are known of {}", examples(unknown.iter().cloned()));
        }
        let checkup = Checkup::new("gems", found);
        let mut missing: Vec<_> = bundle.with_standing(Standing::Missing).collect();
        missing.retain(|gem| unread.iter().any(|it| it.0 == *gem));
        missing.sort_by_key(|gem| unread.iter().position(|it| it.0 == *gem).unwrap_or(usize::MAX));
        if missing.is_empty() {
            return checkup;
        }
        checkup.advising(format!(
            "Until they are read, Rigor finds less. Run `bundle install`, or set GEM_PATH. The most used come first: {}.",
            examples(missing.into_iter().map(str::to_owned))
        ))
    }

    fn rails(&self) -> Checkup {
        let part = match self.analysis.rails() {
            None => return Checkup::new("rails", "not used".to_owned()),
            Some(RailsPart::ActiveSupport) => "Active Support",
            Some(RailsPart::ActiveRecord) => "Active Record",
            Some(RailsPart::Application) => "Rails",
        };
        let [oldest, newest] = [(0, 0), (u32::MAX, 0)]
            .map(RailsVersion::nearest)
            .map(|it| format!("{}.{}", it.numbers().0, it.numbers().1));
        let version = self.bundle.rails_version().unwrap_or("of an unknown version");
        let standing = match Release::of(self.bundle.rails_minor_version()) {
            Release::BuiltIn => "built in".to_owned(),
            Release::Unknown => format!("checked against all of {oldest} to {newest}"),
            Release::Older => format!(
                "checked against {oldest}, the oldest that is built in, so with fewer errors"
            ),
            Release::Newer => format!(
                "checked against {newest}, the newest that is built in, so with fewer errors"
            ),
        };
        Checkup::new("rails", format!("{part} {version}; {standing}"))
    }

    fn schema(&self) -> Checkup {
        let models = self.analysis.models();
        let (all, open) = (count(models.count, "model"), models.without_table);
        let dump = "Run `bin/rails db:schema:dump`. Rigor reads db/schema.rb or db/structure.sql, even if Git ignores it.";
        let read = match models.source {
            None if open.is_empty() => {
                return Checkup::new("schema", "not needed: there are no models".to_owned());
            }
            None => {
                let found = format!("none, so the columns of {all} are unknown");
                return Checkup::new("schema", found).advising(dump);
            }
            Some(SchemaSource::Migrations) => {
                let found =
                    format!("none, so the columns of {all} come from migrations and have no types");
                return Checkup::new("schema", found).advising(dump);
            }
            Some(SchemaSource::Ruby) => "read",
            Some(SchemaSource::Sql) => "read from SQL",
        };
        match open.len() {
            0 => Checkup::new("schema", format!("{read}; {all}, each with its table")),
            lacking => Checkup::new("schema", format!("{read}; {all}, {lacking} without a table"))
                .advising(format!(
                    "The attributes of {} are not checked. For a table of the main database, dump the schema again or set a literal `self.table_name`.",
                    examples(open.into_iter())
                )),
        }
    }

    fn files_with(&self, role: Role) -> usize {
        self.inventory.files.iter().filter(|file| file.role == role).count()
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
