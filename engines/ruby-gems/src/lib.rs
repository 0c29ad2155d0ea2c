//! The names that common gems define, for a project whose gems are not installed.
//!
//! The data is sorted text, which is compressed gem by gem, so a gem costs nothing until it is
//! asked about. Every list errs towards having a name.
//!
//! ```
//! use rigor_ruby_gems::ListedGem;
//!
//! let devise = ListedGem::named("devise").unwrap();
//! assert!(devise.patches().any(|name| name == "current_%"));
//! ```

mod fingerprint;
mod packed;
mod sorted_text;

use memchr::memmem;
use packed::PackedGem;
use sorted_text::{lists, record};

/// The methods that the class-body macros of common gems make, in sections headed `[gem-name]`.
///
/// A line is a macro and the forms of its methods, and an indented line continues it. In a form,
/// `*` stands for each name that the macro is given, `%` for any text, and a leading `.` marks a
/// class method. `macro=name` gives what `*` stands for if the macro is given no name.
pub const MACROS: &str = include_str!("../data/macros.txt");

static FEATURES: &str = include_str!("../data/features.txt");
static SUPPLEMENT: &str = include_str!("../data/supplement.txt");

/// A gem that the table has. Its lists are in no particular order, and may repeat a name.
#[derive(Clone, Copy)]
pub struct ListedGem {
    generated: PackedGem,
    /// Its section of the supplement, which may be empty.
    supplement: &'static str,
}

impl ListedGem {
    /// The gem that a lock file calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        let generated = PackedGem::named(name)?;
        let supplement = record(SUPPLEMENT, "\n[", ']', name).map_or("", |(_, section)| section);
        Some(Self { generated, supplement })
    }

    /// The gem that `require feature` loads.
    pub fn providing(feature: &str) -> Option<Self> {
        let feature = feature.strip_suffix(".rb").unwrap_or(feature);
        // A file that is not listed belongs with its folder. A top folder, such as `rack`, says
        // nothing, since gems that are not in the table put files there too.
        let folders = feature.rmatch_indices('/').map(|(end, _)| &feature[..end]);
        let mut paths = std::iter::once(feature).chain(folders.filter(|it| it.contains('/')));
        Self::named(paths.find_map(|path| record(FEATURES, "\n", ' ', path))?.1.trim())
    }

    /// The names of the gems that have this word in some list.
    pub fn names_having(word: &str) -> impl Iterator<Item = &'static str> {
        let has_word = move |section: &str| {
            memmem::find_iter(section.as_bytes(), word).any(|start| {
                let after = section[start + word.len()..].chars().next();
                section[..start].ends_with(' ') && after.is_none_or(char::is_whitespace)
            })
        };
        let gems =
            PackedGem::all().filter(move |gem| gem.may_have(word) && has_word(gem.section()));
        gems.map(PackedGem::name)
    }

    /// As a lock file has it.
    pub fn name(self) -> &'static str {
        self.generated.name()
    }

    /// The gems that it needs at run time. The table may lack some of them.
    pub fn dependencies(self) -> impl Iterator<Item = &'static str> {
        self.list("dependencies")
    }

    /// Its top-level constants, and those that it puts straight into a namespace of Ruby's or
    /// Rails's, such as `Net::SSH`.
    pub fn constants(self) -> impl Iterator<Item = &'static str> {
        self.list("constants")
    }

    /// The name of every method that it defines anywhere. `%` stands for any text.
    pub fn methods(self) -> impl Iterator<Item = &'static str> {
        self.list("methods").chain(self.patches().filter(|name| !name.starts_with('@')))
    }

    /// The methods and instance variables that it may give to classes that are not its own.
    /// `%` stands for any text.
    pub fn patches(self) -> impl Iterator<Item = &'static str> {
        self.patches_by_namespace().map(|(_, name)| name)
    }

    /// Each patch, after the top-level constant of the class that it lands on: `String`, or
    /// `ActiveRecord` for a model or a relation. It concerns a class that has an ancestor there.
    ///
    /// `Object` stands for anything, and `Minitest` for Rails's test cases too.
    pub fn patches_by_namespace(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let lists = self.sections().into_iter().flat_map(lists);
        let patches =
            lists.filter_map(|(title, names)| Some((title.strip_prefix("patches:")?, names)));
        patches.flat_map(|(namespace, names)| names.map(move |name| (namespace, name)))
    }

    /// Whether users handle objects of its own that answer to names which no list can hold.
    pub fn answers_anything(self) -> bool {
        self.list("traits").any(|it| it == "answers_anything")
    }

    /// Whether a class that inherits from one of its own may answer to such names.
    pub fn has_open_bases(self) -> bool {
        self.answers_anything() && !self.list("traits").any(|it| it == "has_closed_bases")
    }

    /// The full paths of its modules that give a class such names. A class that mixes in any
    /// other gains only names that [`methods`](Self::methods) has, or that a macro makes.
    pub fn open_modules(self) -> impl Iterator<Item = &'static str> {
        self.list("open_modules")
    }

    /// Whether it has a Railtie or an Engine, or names Rails's classes.
    pub fn extends_rails(self) -> bool {
        self.list("traits").any(|it| it == "extends_rails")
    }

    fn sections(self) -> [&'static str; 2] {
        [self.generated.section(), self.supplement]
    }

    fn list(self, title: &'static str) -> impl Iterator<Item = &'static str> {
        let lists = self.sections().into_iter().flat_map(lists);
        lists.filter(move |it| it.0 == title).flat_map(|(_, names)| names)
    }
}

impl std::fmt::Debug for ListedGem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}
