//! A Markdown file of this repository, as far as the tests look at it.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream};

/// The repository, from the folder in which tests run.
pub(super) const REPOSITORY: &str = "..";

#[derive(Default)]
pub(super) struct Page {
    pub(super) links: Vec<String>,
    pub(super) headings: Vec<String>,
    pub(super) blocks: Vec<Block>,
}

pub(super) struct Block {
    pub(super) language: String,
    pub(super) text: String,
    /// The path of the file that it shows, if it follows a paragraph such as `` `lib/cart.rb`: ``.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only commands need files"))]
    pub(super) file: Option<String>,
}

impl Page {
    pub(super) fn read(path: impl AsRef<Path>) -> Self {
        let text = read(path);
        let events: Vec<_> =
            TextMergeStream::new(Parser::new_ext(&text, Options::ENABLE_TABLES)).collect();
        let mut page = Self::default();
        for (at, event) in events.iter().enumerate() {
            let (before, after) = (&events[..at], &events[at + 1..]);
            match event {
                Event::Start(Tag::Link { dest_url, .. }) => page.links.push(dest_url.to_string()),
                Event::Start(Tag::Heading { level, .. }) => {
                    page.headings.push(text_until(TagEnd::Heading(*level), after));
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    page.blocks.push(Block {
                        language: language.to_string(),
                        text: text_until(TagEnd::CodeBlock, after),
                        file: file_named_last(before),
                    });
                }
                _ => {}
            }
        }
        page
    }

    pub(super) fn code_in(&self, language: &str) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(move |it| it.language == language).map(|it| it.text.as_str())
    }
}

/// The text of a file, by its path in the repository.
pub(super) fn read(path: impl AsRef<Path>) -> String {
    let path = Path::new(REPOSITORY).join(path);
    let text = fs::read_to_string(&path);
    text.unwrap_or_else(|error| panic!("{}: {error}", path.display())).replace('\r', "")
}

/// The path in the repository of each Markdown file under `folder`.
pub(super) fn pages_under(folder: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(Path::new(REPOSITORY).join(folder)).into_iter();
    entries
        .filter_entry(|entry| entry.file_name() != "target")
        .map(|entry| entry.unwrap().path().strip_prefix(REPOSITORY).unwrap().to_owned())
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

fn text_until(end: TagEnd, events: &[Event<'_>]) -> String {
    let inside = events.iter().take_while(|event| **event != Event::End(end));
    inside
        .filter_map(|event| match event {
            Event::Text(text) | Event::Code(text) => Some(&**text),
            _ => None,
        })
        .collect()
}

fn file_named_last(events: &[Event<'_>]) -> Option<String> {
    match events {
        [.., Event::Start(Tag::Paragraph), Event::Code(path), Event::Text(rest), Event::End(_)]
            if &**rest == ":" =>
        {
            Some(path.to_string())
        }
        _ => None,
    }
}
