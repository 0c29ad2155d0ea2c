//! A template's Ruby, as it is being put together.

use std::ops::Range;

use super::{OUTPUT, SourceMap, StrictLocals, errors};
use crate::file::{Parsed, Unit};
use crate::{SourceText, Span, SyntaxError, encoding};

#[derive(Clone)]
pub(super) struct Translation<'a> {
    pub(super) text: &'a SourceText,
    pub(super) locals: Option<StrictLocals>,
    ruby: Vec<u8>,
    map: SourceMap,
    /// Those in the template's own syntax.
    comments: Vec<Span>,
    /// Where in the template the last piece ended.
    reached: usize,
}

impl<'a> Translation<'a> {
    /// Opens the method.
    pub(super) fn new(text: &'a SourceText, locals: Option<StrictLocals>) -> Self {
        let content = text.content();
        let mut this = Self {
            text,
            locals,
            ruby: Vec::with_capacity(2 * content.len()),
            map: SourceMap::default(),
            comments: Vec::new(),
            reached: content.start,
        };
        if let Some(label) = encoding::declared_label(&text.bytes()[content]) {
            this.glue([b"# encoding: ", label, b"\n"].concat());
        }
        this.glue("def template(");
        if let Some(params) = this.locals.as_ref().map(|locals| locals.params.clone()) {
            if text.bytes()[params.clone()].trim_ascii().is_empty() {
                this.stand_in("**nil", params);
            } else {
                this.code(params);
            }
        }
        this.glue(")\n");
        this
    }

    /// Adds Ruby that the template holds.
    pub(super) fn code(&mut self, range: Range<usize>) {
        self.push(&self.text.bytes()[range.clone()], range, true);
    }

    /// The same, where blanks have taken the place of some of the template's bytes.
    pub(super) fn retouched_code(&mut self, ruby: &[u8], origin: Range<usize>) {
        self.push(ruby, origin, true);
    }

    /// Adds Ruby that stands for a part of the template.
    pub(super) fn stand_in(&mut self, ruby: impl AsRef<[u8]>, origin: Range<usize>) {
        self.push(ruby.as_ref(), origin, false);
    }

    /// Adds Ruby that the template implies after the last piece.
    pub(super) fn glue(&mut self, ruby: impl AsRef<[u8]>) {
        self.stand_in(ruby, self.reached..self.reached);
    }

    /// Begins a statement that writes out the code which starts `at`.
    pub(super) fn output(&mut self, at: usize) {
        self.stand_in(format!("{OUTPUT}="), at..at);
    }

    /// Notes a comment in the template's own syntax, line by line.
    pub(super) fn comment(&mut self, range: Range<usize>) {
        let mut start = range.start;
        for line in self.text.bytes()[range].split(|&byte| byte == b'\n') {
            let end = start + line.trim_ascii_end().len();
            let length = line.trim_ascii().len();
            self.comments.extend((length > 0).then(|| Span::of(end - length..end)));
            start += line.len() + 1;
        }
    }

    /// Closes the method and parses it.
    pub(super) fn parse(mut self, ruby: (u8, u8)) -> Result<Parsed, SyntaxError> {
        // What is left open is reported on the last line that has anything on it.
        let end = self.text.bytes().trim_ascii_end().len().max(self.text.content().start);
        self.stand_in("\nend", end..end);
        let Self { text, map, mut comments, .. } = self;
        let relocated = |error: SyntaxError| SyntaxError { span: map.span(error.span), ..error };
        let unit = Unit { source: &self.ruby, text, map: Some(&map) };
        let mut parsed = unit.parse(ruby).map_err(relocated)?;
        parsed.bodies.iter_mut().for_each(|body| map.relocate(body));
        let reworded = parsed.errors.into_iter().map(|error| errors::reword(error, &self.ruby));
        let mut errors: Vec<_> = reworded.map(relocated).collect();
        errors.dedup();
        comments.extend(parsed.comments.iter().filter_map(|&comment| map.comment(comment)));
        comments.sort_unstable();
        Ok(Parsed {
            bodies: parsed.bodies,
            errors: errors.into(),
            comments: comments.into(),
            frozen_string_literal: false,
            has_strict_locals: self.locals.is_some(),
        })
    }

    fn push(&mut self, ruby: &[u8], origin: Range<usize>, is_copy: bool) {
        if !ruby.is_empty() {
            self.reached = origin.end;
            self.map.push(self.ruby.len(), origin, is_copy);
            self.ruby.extend_from_slice(ruby);
        }
    }
}
