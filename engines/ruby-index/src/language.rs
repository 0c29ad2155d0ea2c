//! What a file is written in, by its path.

use rigor_ruby_syntax::Template;

/// How a file of a project is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Whatever is none of the others.
    Ruby,
    /// RBS.
    Signatures,
    /// A view, or a component's template.
    Template(Template),
    /// It has no code that we read. A framework may look at its name or its text.
    Data,
}

impl Language {
    /// `path` has `/` between its folders.
    pub fn of(path: &str) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let extension = name.rsplit_once('.').map(|(_, extension)| extension);
        let is_in = |wanted: &str| format!("/{folder}/").contains(wanted);
        match (extension, Template::of(name)) {
            (Some("rbs"), _) => Self::Signatures,
            (Some("rb") | None, _) => Self::Ruby,
            // A generator's templates make the files that they are named after.
            _ if is_in("/generators/") => Self::Ruby,
            (_, Some(template)) if is_in("/views/") || is_in("/components/") => {
                Self::Template(template)
            }
            _ if is_in("/app/views/") || DataKind::of(path).is_some() => Self::Data,
            _ => Self::Ruby,
        }
    }
}

/// A file beside the code in which a framework looks things up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataKind {
    /// `db/structure.sql`, or that of a further database.
    Structure,
    /// YAML in a folder of locales.
    Translations,
    /// YAML in the tests' folder of fixtures.
    Fixtures,
}

impl DataKind {
    /// `path` has `/` between its folders.
    pub fn of(path: &str) -> Option<Self> {
        let (folder, name) = path.rsplit_once('/')?;
        let is_in = |wanted: &str| format!("/{folder}/").contains(wanted);
        match name.rsplit_once('.')? {
            (stem, "sql") if stem.rsplit('_').next() == Some("structure") => {
                (folder.rsplit('/').next() == Some("db")).then_some(Self::Structure)
            }
            (_, "yml" | "yaml") if is_in("/locales/") || is_in("/locale/") => {
                Some(Self::Translations)
            }
            (_, "yml") if is_in("/test/fixtures/") || is_in("/spec/fixtures/") => {
                (!is_in("/fixtures/files/")).then_some(Self::Fixtures)
            }
            _ => None,
        }
    }
}
