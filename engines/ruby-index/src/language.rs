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
            _ if is_in("/app/views/") => Self::Data,
            _ => Self::Ruby,
        }
    }
}
