//! Keeps long results within what an MCP client takes.

use rigor_core::{Context, Text, Tool};
use schemars::JsonSchema;
use serde::Serialize;

/// How much JSON the lists of a default reply may take. With its counts and notes, it fits in 40 KB.
pub(crate) const LIST_BYTES: usize = 39_000;

/// How much of that the warnings may take.
const WARNING_BYTES: usize = 4_000;

/// How much a second list may take, beside the one that is paged.
const ASIDE_BYTES: usize = 12_000;

/// How long a text may be, where it alone would not fit in a reply.
const CLIPPED_BYTES: usize = 1_000;

#[derive(clap::Args, Tool)]
#[tool(shared)]
pub(crate) struct Paging {
    /// List at most this many items; 0 lists all. By default, a tool call lists what fits in 40 KB.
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

/// The room that is left in one result. Its warnings and any second list take their share first.
pub(crate) struct Room {
    offset: usize,
    items: usize,
    /// `None` unless this is a tool's default reply.
    bytes: Option<usize>,
    /// What has been left out so far.
    notes: Vec<String>,
}

/// An item of a list that is paged.
pub(crate) trait Item: Serialize {
    /// Its texts that can be as long as a source file.
    fn texts(&mut self) -> impl Iterator<Item = &mut String>;
}

impl Paging {
    /// A tool's default page holds at most `tool_limit` items.
    pub(crate) fn room(&self, tool_limit: usize, cx: &Context) -> Room {
        let is_default_reply = cx.is_tool() && self.limit.is_none();
        let limit = self.limit.or(is_default_reply.then_some(tool_limit));
        Room {
            offset: self.offset,
            items: limit.filter(|limit| *limit > 0).unwrap_or(usize::MAX),
            bytes: is_default_reply.then_some(LIST_BYTES),
            notes: Vec::new(),
        }
    }
}

impl Room {
    pub(crate) fn warnings(&mut self, all: &[String]) -> Vec<String> {
        let Some(bytes) = &mut self.bytes else { return all.to_vec() };
        let warnings = first_warnings(all, "Pass limit 0 for all.");
        *bytes = bytes.saturating_sub(size(&warnings));
        warnings
    }

    /// Cuts a second list, of `what`, down to its share. No offset applies to it.
    pub(crate) fn aside(&mut self, items: &mut Vec<impl Serialize>, what: &str) {
        let Some(bytes) = &mut self.bytes else { return };
        let total = items.len();
        items.truncate(fitting(items.iter().map(size), ASIDE_BYTES));
        *bytes = bytes.saturating_sub(size(items));
        if items.len() < total {
            let shown = items.len();
            self.notes.push(format!("Showing {shown} of {total} {what}; limit 0 lists all."));
        }
    }

    /// How many items a page holds at most.
    pub(crate) fn items(&self) -> usize {
        self.items
    }

    /// The page of `all`, which are `what`, that was asked for.
    pub(crate) fn page<T: Item>(
        self,
        all: impl ExactSizeIterator<Item = T>,
        what: &str,
    ) -> (Vec<T>, Option<Page>) {
        self.page_with(all, what, |_| 0)
    }

    /// Like [`page`](Self::page), where an item brings `extra` bytes into the result with it.
    pub(crate) fn page_with<T: Item>(
        mut self,
        all: impl ExactSizeIterator<Item = T>,
        what: &str,
        mut extra: impl FnMut(&T) -> usize,
    ) -> (Vec<T>, Option<Page>) {
        let total = all.len();
        let offset = self.offset.min(total);
        let mut items: Vec<_> = all.skip(offset).take(self.items).collect();
        if let Some(bytes) = self.bytes {
            let fitting = fitting(items.iter().map(|item| size(item) + extra(item)), bytes);
            // An empty page would lead nowhere.
            items.truncate(fitting.max(1));
            if let (0, [only]) = (fitting, &mut items[..]) {
                only.texts().for_each(clip);
                self.notes.push("This one is shortened; pass limit 1 for all of it.".to_owned());
            }
        }

        let end = offset + items.len();
        let next_offset = (end < total).then_some(end);
        let shown = match items.len() {
            0 => "none".to_owned(),
            _ => format!("{} to {end}", offset + 1),
        };
        let is_whole = items.len() == total && self.notes.is_empty();
        let mut notes = vec![format!("Showing {shown} of {total} {what}.")];
        notes.extend(
            next_offset.map(|it| format!("Pass offset {it} for more, or limit 0 for all.")),
        );
        notes.extend(self.notes);
        (items, (!is_whole).then(|| Page { total, offset, next_offset, note: notes.join(" ") }))
    }
}

/// The warnings for a result that has no pages.
pub(crate) fn warnings(all: &[String], cx: &Context) -> Vec<String> {
    match cx.is_tool() {
        true => first_warnings(all, "The command prints them all."),
        false => all.to_vec(),
    }
}

/// Shortens a text of a result that has no pages, if it would crowd out the rest.
pub(crate) fn clipped(mut text: String, cx: &Context) -> String {
    if cx.is_tool() && size(&text) > ASIDE_BYTES {
        clip(&mut text);
        text += " The command prints all of it.";
    }
    text
}

pub(crate) fn render(page: Option<&Page>, out: &mut Text) {
    if let Some(page) = page {
        writeln!(out, "{}", page.note);
    }
}

/// As JSON, with a comma after it.
pub(crate) fn size(value: &impl Serialize) -> usize {
    serde_json::json!(value).to_string().len() + 1
}

fn first_warnings(all: &[String], for_the_rest: &str) -> Vec<String> {
    let (shown, rest) = all.split_at(fitting(all.iter().map(size), WARNING_BYTES));
    let note =
        (!rest.is_empty()).then(|| format!("Warnings left out: {}. {for_the_rest}", rest.len()));
    shown.iter().cloned().chain(note).collect()
}

/// How many of the first `sizes` fit in `room`.
pub(crate) fn fitting(sizes: impl Iterator<Item = usize>, room: usize) -> usize {
    let totals = sizes.scan(0, |total, size| {
        *total += size;
        Some(*total)
    });
    totals.take_while(|total| *total <= room).count()
}

fn clip(text: &mut String) {
    clip_to(text, CLIPPED_BYTES);
}

pub(crate) fn clip_to(text: &mut String, bytes: usize) {
    let length = text.len();
    if length > bytes {
        text.truncate(text.floor_char_boundary(bytes));
        *text += &format!("... ({} more bytes).", length - text.len());
    }
}
