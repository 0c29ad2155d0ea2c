//! What the verbs about a name share: the NAME, and the places that they list.

use std::path::{Path, PathBuf};

use rigor_core::{Context, OneLine, Result, Text, Tool};
use rigor_ruby_analysis::editor::Position;
use rigor_ruby_analysis::queries::{Entity, Location, NameError, Navigator};
use rigor_ruby_project::{Workspace, real};
use schemars::JsonSchema;
use serde::Serialize;

use crate::paging;
use crate::ruby::{self, ConfigArg};
use crate::words::HEADING;

#[derive(clap::Args, Tool)]
#[tool(shared)]
pub(crate) struct NameArgs {
    /// Class, Class#method, Class.method or FILE:LINE:COL.
    name: String,

    #[command(flatten)]
    pub(crate) config: ConfigArg,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Place {
    pub(crate) path: String,
    pub(crate) line: u32,
    column: u32,
    /// The start of that line.
    text: String,
}

impl NameArgs {
    /// Loads the whole project, and puts a question about the name to it.
    pub(crate) fn ask<T: Send>(
        &self,
        cx: &Context,
        question: impl FnOnce(&Navigator<'_>, Entity) -> Result<T, NameError> + Send,
    ) -> Result<(T, Workspace)> {
        let position = self.position();
        let files = Vec::from_iter(position.map(|(file, _)| file.to_owned()));
        let workspace = load_around(&self.config, &files, cx)?;
        let position = position.map(|(file, at)| (workspace.key_of(file), at));
        let answer = workspace.navigate(|navigator| {
            let entity = match position {
                Some((key, at)) => navigator.find_at(&key, at)?.0,
                None => navigator.find(&self.name)?,
            };
            question(navigator, entity)
        })?;
        Ok((answer, workspace))
    }

    fn position(&self) -> Option<(&Path, Position)> {
        let (rest, column) = self.name.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some((Path::new(file), Position { line: line.parse().ok()?, column: column.parse().ok()? }))
    }
}

/// The whole project that has these paths. Even with no config, a use may be in any file of the
/// working folder.
pub(crate) fn load_around(
    config: &ConfigArg,
    paths: &[PathBuf],
    cx: &Context,
) -> Result<Workspace> {
    let mut project = config.open(&[], None, cx)?;
    let (folder, root) = (config.folder()?, real(project.root()));
    if paths.iter().all(|path| real(&folder.join(path)).starts_with(&root)) {
        paths.iter().try_for_each(|path| project.also_read(path))?;
    } else {
        project = config.open(paths, None, cx)?;
        project.report_all();
    }
    ruby::load(project, cx)
}

/// The project's warnings, and one for each file whose uses may have been missed.
pub(crate) fn warnings(workspace: &Workspace, cx: &Context) -> Vec<String> {
    let unread = workspace.reported().iter().filter_map(|file| {
        Some(format!("{} was not searched: {}", file.path, file.fault.as_ref()?))
    });
    let unread: Vec<_> = unread.inspect(|warning| cx.warn(warning)).collect();
    paging::warnings(&[workspace.project().warnings(), &unread].concat(), cx)
}

impl Place {
    pub(crate) fn all(locations: Vec<Location>, workspace: &Workspace) -> Vec<Self> {
        let place = |Location { path, range, excerpt, .. }| Self {
            path: workspace.shown(&path),
            line: range.start.line,
            column: range.start.column,
            text: excerpt,
        };
        locations.into_iter().map(place).collect()
    }

    /// Nothing, if there are none.
    pub(crate) fn render(title: &str, places: &[Self], out: &mut Text) {
        if !places.is_empty() {
            out.styled(HEADING, title);
            writeln!(out);
        }
        for Self { path, line, column, text } in places {
            writeln!(out, "  {}:{line}:{column}  {}", OneLine(path), OneLine(text));
        }
    }
}
