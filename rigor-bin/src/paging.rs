//! Keeps long results within what an MCP client takes.

use rigor_core::{Context, Text, Tool};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(clap::Args, Tool)]
#[tool(shared)]
pub(crate) struct Paging {
    /// List at most this many items; 0 lists all. Only a tool call has a limit by default.
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    /// Skip this many items first.
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: usize,
}

/// Which part of a list a result holds. It is absent when the result holds all of it.
#[derive(PartialEq, Serialize, JsonSchema)]
pub(crate) struct Page {
    /// The length of the whole list.
    total: usize,
    /// How many items come before these.
    offset: usize,
    /// The `offset` of the next page, if there is one.
    next_offset: Option<usize>,
    /// What is missing, and how to get it.
    pub(crate) note: String,
}

impl Paging {
    /// How many items a page holds.
    pub(crate) fn size(&self, tool_limit: usize, cx: &Context) -> usize {
        let limit = self.limit.or(cx.is_tool().then_some(tool_limit));
        limit.filter(|limit| *limit > 0).unwrap_or(usize::MAX)
    }

    /// Cuts `items`, which are `what`, down to the page that was asked for.
    pub(crate) fn cut<T>(
        &self,
        items: &mut Vec<T>,
        what: &str,
        tool_limit: usize,
        cx: &Context,
    ) -> Option<Page> {
        let total = items.len();
        let offset = self.offset.min(total);
        items.drain(..offset);
        items.truncate(self.size(tool_limit, cx));

        let end = offset + items.len();
        let next_offset = (end < total).then_some(end);
        let shown = match items.len() {
            0 => "none".to_owned(),
            _ => format!("{} to {end}", offset + 1),
        };
        let rest =
            next_offset.map(|next| format!(" Pass offset {next} for more, or limit 0 for all."));
        (items.len() < total).then(|| Page {
            total,
            offset,
            next_offset,
            note: format!("Showing {shown} of {total} {what}.{}", rest.unwrap_or_default()),
        })
    }
}

pub(crate) fn render(page: Option<&Page>, out: &mut Text) {
    if let Some(page) = page {
        writeln!(out, "{}", page.note);
    }
}
