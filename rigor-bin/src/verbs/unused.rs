use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rigor_core::{Context, Exit, OneLine, Report, Result, Text, Tool, Verb};
use rigor_ruby_analysis::queries::NamedLocation;
use rigor_ruby_project::ProjectError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::names;
use crate::paging::{self, Item, Page, Paging};
use crate::ruby::ConfigArg;
use crate::words::count;

/// List the Ruby methods, classes and constants that nothing uses.
///
/// It leaves out tests, what Rails calls by convention, and a library's public names.
#[derive(clap::Args, Tool)]
#[tool(read_only, errors(ProjectError), example = "rigor unused lib")]
pub(crate) struct Unused {
    /// Files or folders to report on. Uses are sought in the whole project.
    paths: Vec<PathBuf>,

    #[command(flatten)]
    paging: Paging,

    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Leftovers {
    unused: Vec<Leftover>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<Page>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip)]
    total: usize,
}

#[derive(Serialize, JsonSchema)]
struct Leftover {
    /// A NAME that `references` takes.
    name: String,
    path: String,
    line: u32,
}

impl Verb for Unused {
    type Output = Leftovers;

    fn run(self, cx: &Context) -> Result<Leftovers> {
        let workspace = names::load_around(&self.config, &self.paths, cx)?;
        let wanted: Vec<_> = match self.paths.is_empty() {
            true => workspace.reported().iter().map(|file| file.key.clone()).collect(),
            false => self.paths.iter().map(|path| workspace.key_of(path)).collect(),
        };
        let wanted: HashSet<_> = wanted.iter().map(Path::new).collect();
        let is_wanted = |key: &str| Path::new(key).ancestors().any(|it| wanted.contains(it));
        let found = workspace.navigate(|navigator| navigator.unused(is_wanted));

        let (mut room, total) = (self.paging.room(usize::MAX, cx), found.len());
        let warnings = room.warnings(&names::warnings(&workspace, cx));
        let leftovers = found.into_iter().map(|NamedLocation { name, location, .. }| Leftover {
            name,
            path: workspace.shown(&location.path),
            line: location.range.start.line,
        });
        let (unused, page) = room.page(leftovers, "unused definitions");
        Ok(Leftovers { unused, page, warnings, total })
    }
}

impl Item for Leftover {
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.name].into_iter()
    }
}

impl Report for Leftovers {
    fn render(&self, out: &mut Text) {
        for Leftover { name, path, line } in &self.unused {
            writeln!(out, "{}:{line}: {}", OneLine(path), OneLine(name));
        }
        paging::render(self.page.as_ref(), out);
        writeln!(out, "Found {}.", count(self.total, "unused definition"));
    }

    fn exit(&self) -> Exit {
        if self.total == 0 { Exit::SUCCESS } else { Exit::PROBLEMS }
    }
}
