//! The files that lie among Ruby's and are not Ruby. Many of them would parse as Ruby all the same.

use std::path::Path;

use super::kind::is_view;

/// Ruby itself goes by too many names to list, so any other file that is named is read as Ruby.
const LANGUAGES: [(&str, &[&str]); 9] = [
    ("an ERB template outside `views`", &["erb", "rhtml", "tt"]),
    ("a template", &["haml", "slim", "liquid", "mustache", "hbs"]),
    ("prose", &["md", "markdown", "rdoc", "adoc", "rst", "textile", "feature"]),
    ("data", &["yml", "yaml", "json", "toml", "xml", "csv", "ini", "lock", "log", "po"]),
    ("markup", &["html", "htm", "svg", "css", "scss", "sass", "less", "vue"]),
    ("JavaScript or its kin", &["js", "mjs", "cjs", "jsx", "ts", "tsx", "coffee"]),
    ("another language", &["sql", "sh", "bash", "py", "c", "h", "cpp", "java", "go", "rs", "cr"]),
    ("an image", &["png", "jpg", "jpeg", "gif", "ico", "webp"]),
    ("binary", &["pdf", "zip", "gz", "gem", "so", "sqlite3", "woff", "woff2", "ttf"]),
];

/// What a file is, if its extension says that it is neither Ruby nor RBS.
pub fn other_language(path: &Path) -> Option<&'static str> {
    let extension = path.extension().filter(|_| !is_view(path))?;
    let has_it =
        |extensions: &[&str]| extensions.iter().any(|it| extension.eq_ignore_ascii_case(it));
    let (language, _) = LANGUAGES.iter().find(|(_, extensions)| has_it(extensions))?;
    (!path.is_dir()).then_some(language)
}
