//! The comments of a document, which its tree does not hold.

use std::ops::Range;

use serde_saphyr::granit_parser::{Event, Parser};

/// A comment, or a blank line.
#[derive(Debug, Clone, Default)]
pub(crate) struct Comment {
    /// Counted from 1.
    pub(crate) line: u64,
    /// With the spaces before it. It is empty for a blank line.
    pub(crate) text: String,
    /// Whether something else stands before it on its line.
    pub(crate) ends_line: bool,
}

impl Comment {
    pub(crate) fn on_its_own_line(self) -> Self {
        match self.ends_line {
            true => Self { text: format!("  {}", self.text.trim()), ends_line: false, ..self },
            false => self,
        }
    }
}

/// Past a syntax error, whatever looks like a comment is taken for one.
pub(crate) fn comments(document: &str) -> Vec<Comment> {
    let document =
        document.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let events = Parser::new_from_str(&document).map_while(Result::ok);
    let scalars = events.filter(|(event, _)| matches!(event, Event::Scalar { .. }));
    let scalars: Vec<Range<usize>> = scalars.filter_map(|(_, span)| span.byte_range()).collect();
    let is_in_scalar = |offset: usize| {
        let next = scalars.partition_point(|scalar| scalar.end <= offset);
        scalars.get(next).is_some_and(|scalar| scalar.contains(&offset))
    };

    let (mut comments, mut start) = (Vec::new(), 0);
    for (line, text) in (1..).zip(document.split_inclusive('\n')) {
        let follows_blank = |at: usize| at == 0 || text[..at].ends_with([' ', '\t']);
        let marks = text.match_indices('#').map(|(at, _)| at).filter(|at| follows_blank(*at));
        let mut marks = marks.chain(text.trim().is_empty().then_some(0));
        if let Some(at) = marks.find(|at| !is_in_scalar(start + at)) {
            let before = text[..at].trim_end().len();
            let text = text[before..].trim_end().to_owned();
            comments.push(Comment { line, text, ends_line: before > 0 });
        }
        start += text.len();
    }
    comments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_inside_a_value_starts_no_comment() {
        let document =
            "\u{feff}# é\r\na: \"é # no\" # one\r\n\r\nb: A#b  # two\nc: |\n  # no\nd: 'x' # three";
        let found = comments(document);
        let found: Vec<_> = found.iter().map(|it| (it.line, &*it.text, it.ends_line)).collect();
        let expected = [
            (1, "# é", false),
            (2, " # one", true),
            (3, "", false),
            (4, "  # two", true),
            (7, " # three", true),
        ];
        assert_eq!(found, expected);
    }
}
