//! The analysis's places, as the client knows them.

use rigor_ruby_analysis::editor::{self, as_saved};
use rigor_ruby_project::Workspace;
use serde_json::{Value, json};

use crate::documents::Open;
use crate::protocol::Range;
use crate::text::{Encoding, Text};
use crate::uri::Uri;

/// Converts the places of one workspace.
#[derive(Clone, Copy)]
pub(crate) struct Locator<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) open: &'a Open,
    pub(crate) encoding: Encoding,
}

impl Locator<'_> {
    /// The protocol's `Location`.
    pub(crate) fn location(self, key: &str, range: &editor::Range) -> Option<Value> {
        Some(json!({ "uri": self.uri(key), "range": self.range(key, range)? }))
    }

    pub(crate) fn uri(self, key: &str) -> Uri {
        let path = self.workspace.path_of(key);
        self.open.document_at(&path).map_or_else(|| self.open.uri_of(&path), |it| it.uri.clone())
    }

    /// `None` if the file has been edited so that the place is no longer known.
    pub(crate) fn range(self, key: &str, range: &editor::Range) -> Option<Range> {
        let Self { workspace, open, encoding } = self;
        let path = workspace.path_of(key);
        let Some(analysed) = workspace.analysis().file(key) else {
            let of_gem = workspace.installed_gems().source(key).map(<[u8]>::to_vec);
            let bytes = of_gem.or_else(|| std::fs::read(path).ok())?;
            return Some(Text::new(String::from_utf8_lossy(&bytes).into(), encoding).range(range));
        };
        let Some(document) = open.document_at(&path) else {
            return Some(encoding.range_in(Some(analysed), range));
        };
        if as_saved(document.text.as_str()) == analysed.bytes() {
            return Some(document.text.range(range));
        }
        let carried = document.text.carry(&Text::new(analysed.text().into(), encoding), range)?;
        Some(document.text.range(&carried))
    }
}
