//! The folders that an application makes the roots of further templates.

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

    /// Whether a view path is written out that lies outside `views`, where no template is read.
    pub(super) fn leads_outside(&self) -> bool {
        let lines = self.0.iter().flat_map(|text| text.lines());
        let mut arguments =
            lines.filter(|line| !line.trim_start().starts_with('#')).filter_map(|line| {
                ["_view_path", "paths[\"app/views\"]", "paths['app/views']"]
                    .iter()
                    .find_map(|it| line.split_once(it))
            });
        arguments.any(|(_, path)| path.contains(['"', '\'']) && !path.contains("views"))
    }

    /// Whether the folder may be a view path. Paths are put together in many ways, so it is enough
    /// that its last part is spelled, or that some path is computed.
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
