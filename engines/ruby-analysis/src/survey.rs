//! What an analysis knows of the libraries and the database around a project, and what it lacks.

use std::cmp::Reverse;

use rigor_ruby_frameworks::{SchemaSource, is_migration, is_model};
use rigor_ruby_index::{Owner, squash};
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;

/// The project's Active Record models, but for those that only migrations declare.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Models {
    /// Whether any schema was read.
    pub has_schema: bool,
    /// Where their columns were read, if anywhere.
    pub source: Option<SchemaSource>,
    /// How many models there are, abstract ones included.
    pub count: usize,
    /// Those that stay open, since no table was found for them.
    pub without_table: Vec<String>,
}

impl Analysis {
    /// The required features that are neither Ruby's, nor the project's, nor an installed gem's.
    pub fn unknown_requires(&self) -> Vec<String> {
        self.model.index.world.unknown_requires.iter().cloned().collect()
    }

    /// Those of the [`unread_gems`](Self::unread_gems) of which not even names are known.
    pub fn unknown_gems(&self) -> &[String] {
        &self.model.index.world.unknown_gems
    }

    /// How much of Rails the project uses.
    pub fn rails(&self) -> Option<RailsPart> {
        self.model.rails().map(|rails| rails.part)
    }

    /// The gems that are neither built in nor read, each with how often the project's code names
    /// it. The most named come first, as they would help most.
    pub fn unread_gems(&self) -> Vec<(&str, u32)> {
        let mut uses: FxHashMap<String, u32> = FxHashMap::default();
        for name in self.model.usage.names().filter(|name| name.starts_with(char::is_uppercase)) {
            *uses.entry(squash(name)).or_default() += self.model.usage.count(Name::new(name));
        }
        let count = |word: &str| uses.get(&squash(word)).copied();
        let mut gems: Vec<_> = (self.model.index.world.unread_gems.iter())
            .map(|gem| {
                // `net-ldap` is `Net::LDAP`, and `ruby-saml` and `haml-rails` are `SAML` and `Haml`.
                let words = gem.split('-').filter(|word| !matches!(*word, "ruby" | "rails"));
                let by_words = words.map(|word| count(word).unwrap_or(0)).min();
                (gem.as_str(), count(gem).or(by_words).unwrap_or(0))
            })
            .collect();
        gems.sort_by_key(|&(gem, uses)| (Reverse(uses), gem));
        gems
    }

    /// Which of the project's models have columns.
    pub fn models(&self) -> Models {
        let files = self.model.files.iter().filter(|(_, file)| !is_migration(&file.path));
        let classes =
            files.flat_map(|(id, _)| self.model.index.declared_in(id)).map(|(class, _)| class);
        let mut models: Vec<_> =
            classes.filter(|&class| is_model(&self.model.index, class)).collect();
        models.sort_unstable_by_key(|model| model.as_str());
        models.dedup();
        let open =
            models.iter().filter(|&&model| self.model.index.is_left_open(Owner::instance(model)));
        let source = SchemaSource::of(&self.model.index);
        Models {
            has_schema: source.is_some_and(|it| it != SchemaSource::Migrations),
            source,
            without_table: open.map(Name::to_string).collect(),
            count: models.len(),
        }
    }
}
