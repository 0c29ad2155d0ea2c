//! What people have added to a baseline file. It means nothing to Rigor, and outlives a rewrite.

use crate::yaml::Comment;

/// The key that a bucket is written with first.
pub(super) const FIRST_KEY: &str = "file";

/// The notes on one map: the file's top level, or a bucket.
#[derive(Debug, Clone, Default)]
pub(super) struct Notes {
    /// Each with the key that it stands above or beside.
    comments: Vec<(String, Comment)>,
    /// The keys that Rigor does not know, with their values, both as YAML.
    pub(super) entries: Vec<(String, String)>,
}

impl Notes {
    pub(super) fn attach(&mut self, key: &str, comment: Comment) {
        self.comments.push((key.to_owned(), comment));
    }

    pub(super) fn add_entry(&mut self, key: String, value: String) {
        if self.entries.iter().all(|(known, _)| *known != key) {
            self.entries.push((key, value));
        }
    }

    /// Puts `comments` first among those above `key`.
    pub(super) fn prepend(&mut self, key: &str, comments: impl Iterator<Item = Comment>) {
        self.comments.splice(..0, comments.map(|comment| (key.to_owned(), comment)));
    }

    /// The comments of a bucket that is gone. They may head the buckets after it too, so they
    /// stay, and a blank line sets them apart from the next.
    pub(super) fn orphaned(self) -> impl Iterator<Item = Comment> {
        let has_words = self.comments.iter().any(|(_, comment)| !comment.text.is_empty());
        let comments = self.comments.into_iter().map(|(_, comment)| comment.on_its_own_line());
        comments.chain(has_words.then(Comment::default))
    }

    /// Adds the line for one key to `lines`, with its comments.
    pub(super) fn write(&self, indent: &str, key: &str, value: &str, lines: &mut Vec<String>) {
        let mut line = format!("{indent}{key}: {value}").trim_end().to_owned();
        for (_, comment) in self.comments.iter().filter(|(owner, _)| owner == key) {
            match comment.ends_line {
                true => line += &comment.text,
                false => lines.push(comment.text.clone()),
            }
        }
        lines.push(line);
    }
}
