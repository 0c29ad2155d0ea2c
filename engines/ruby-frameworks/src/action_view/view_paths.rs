//! The folders below `views` that an application makes the roots of further templates.

use rigor_ruby_index::Builder;
use rigor_ruby_syntax::Name;

const SETTERS: [&str; 4] = ["append_view_path", "prepend_view_path", "view_paths=", "view_paths"];

/// The text of the files that add a view path.
pub(super) struct ViewPaths(Vec<String>);

impl ViewPaths {
    pub(super) fn read(builder: &mut Builder<'_>) -> Self {
        let mut files =
            Vec::from_iter(SETTERS.iter().flat_map(|it| builder.files_calling(Name::new(it))));
        files.extend(
            builder
                .files_calling(Name::new("paths"))
                .into_iter()
                .filter(|it| it.1.path.starts_with("config/")),
        );
        Self(
            files
                .iter()
                .map(|(_, file)| String::from_utf8_lossy(file.syntax.text.bytes()).into_owned())
                .collect(),
        )
    }

    /// A path is put together in many ways, so it counts if its last folder is spelled or may be computed.
    pub(super) fn may_have(&self, folder: &str) -> bool {
        let last = folder.rsplit('/').next().unwrap_or_default();
        let is_computed = |text: &str| {
            text.lines().any(|line| {
                line.contains("view_path") && (!line.contains("views") || line.contains("#{"))
            })
        };
        self.0.iter().any(|text| text.contains(last) || is_computed(text))
    }
}
