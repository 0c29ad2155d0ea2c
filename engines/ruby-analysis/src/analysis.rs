//! A whole project, analysed.

use std::sync::{Arc, OnceLock};

use rigor_ruby_frameworks::DIALECT;
use rigor_ruby_index::{Gem, InstalledGems, Settings, Source};
use rigor_ruby_infer::{Cancelled, Observer};
use rigor_ruby_signatures::RubyVersion;
use rigor_ruby_syntax::on_workers;

use crate::diagnostic::Diagnostic;
use crate::model::Model;

/// The types and diagnostics of a project, as of one moment. It never changes, so any number of
/// threads may ask it while an edit makes the next.
pub struct Analysis {
    pub(crate) model: Model,
    /// By file, its diagnostics once they have been asked for.
    pub(crate) verdicts: Vec<OnceLock<Vec<Diagnostic>>>,
}

/// Outlines installed gems, on every core.
pub fn read_gems(gems: Vec<Gem>, ruby: RubyVersion) -> InstalledGems {
    InstalledGems::read(gems, ruby, DIALECT)
}

impl Analysis {
    /// Parses and infers all the sources, on every core.
    pub fn new(
        sources: Vec<Source>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        on_workers(|| Model::new(sources, settings, observer)).map(Self::of)
    }

    /// The project once the `written` files are added or replaced, and the `removed` paths are gone.
    ///
    /// The result equals that of [`new`](Self::new). Only the written files are parsed, and only
    /// what depends on the edit is inferred again.
    pub fn edited(
        &self,
        written: Vec<Source>,
        removed: &[String],
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        on_workers(|| self.model.edited(written, removed, observer)).map(Self::of)
    }

    fn of(model: Model) -> Self {
        Self { verdicts: vec![OnceLock::new(); model.files.table_length()], model }
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.model.settings
    }

    /// How many times a method or class body was inferred to make this analysis.
    pub fn bodies_inferred(&self) -> usize {
        self.model.solution.inferred
    }

    /// The path of each file, in order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.model.files.iter().map(|(_, file)| file.path.as_str())
    }

    /// The path and content of each file, in order.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &Arc<[u8]>)> {
        self.model
            .files
            .iter()
            .map(|(_, file)| (file.path.as_str(), file.syntax.text.shared_bytes()))
    }
}
