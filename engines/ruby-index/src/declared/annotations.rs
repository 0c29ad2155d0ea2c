//! Finding the comments that hold RBS, and what each stands on.

use std::collections::BTreeMap;

use rigor_ruby_signatures::rbs;
use rigor_ruby_syntax::{
    Body, BodyId, Call, ConstantScope, Expr, ExprId, Name, SourceFile, Span, SyntaxError,
};

use super::rbs_file::syntax_error;
use super::written::{Annotated, Annotation, Written};

/// A comment, and its offset.
type Comment<'a> = (usize, &'a str);

pub(crate) fn read_inline(file: &SourceFile) -> Written {
    let bytes = |span: Span| &file.text.bytes()[span.start as usize..span.end as usize];
    if !file.comments.iter().any(|&span| has_marker(bytes(span))) {
        return Written::default();
    }
    let comments: Vec<Comment> = file
        .comments
        .iter()
        .filter_map(|&span| Some((span.start as usize, bytes(span).utf8_chunks().next()?.valid())))
        .collect();
    let mut reader = Reader::new(file, &comments);
    for (id, body) in (0..).map(BodyId).zip(&file.bodies) {
        body.exprs().for_each(|(expr, _)| reader.visit(id, body, expr));
    }
    reader.finish()
}

struct Reader<'a> {
    file: &'a SourceFile,
    /// Runs of comments on lines of their own, by the line that follows each.
    above: BTreeMap<u32, Vec<Comment<'a>>>,
    /// Comments that follow code, by their line.
    beside: BTreeMap<u32, Comment<'a>>,
    /// Sorbet reads `#:` too, and allows more there than RBS does.
    is_sorbet: bool,
    classes: Vec<(Span, BodyId)>,
    /// With the offset of the comments that they are written in.
    members: Vec<(u32, Vec<rbs::Member>)>,
    annotations: Vec<Annotation>,
    errors: Vec<SyntaxError>,
}

impl<'a> Reader<'a> {
    fn new(file: &'a SourceFile, comments: &[Comment<'a>]) -> Self {
        let (mut above, mut beside) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        for &comment in comments {
            let line = file.text.line_number(comment.0 as u32);
            if file.text.line(line).trim_start().starts_with('#') {
                let mut run = above.remove(&line).unwrap_or_default();
                run.push(comment);
                above.insert(line + 1, run);
            } else if comment.1.starts_with("#:") && has_marker(comment.1.as_bytes()) {
                beside.insert(line, comment);
            }
        }
        above.retain(|_, run| run.iter().any(|comment| has_marker(comment.1.as_bytes())));
        Self {
            file,
            above,
            beside,
            is_sorbet: comments.iter().any(|comment| comment.1.starts_with("# typed:")),
            classes: Vec::new(),
            members: Vec::new(),
            annotations: Vec::new(),
            errors: Vec::new(),
        }
    }

    fn visit(&mut self, at: BodyId, body: &Body, id: ExprId) {
        let span = body.span(id);
        let (subject, at) = match &body[id] {
            Expr::Def { body, .. } => (Annotated::Method, *body),
            Expr::Class { body, .. }
            | Expr::Module { body, .. }
            | Expr::SingletonClass { body, .. } => {
                self.classes.push((span, *body));
                (Annotated::Class, *body)
            }
            Expr::Call(call) if let Some(names) = attributes(body, call) => {
                (Annotated::Attributes(names), at)
            }
            Expr::Assign { target, .. }
                if let Expr::Constant { scope: ConstantScope::Lexical, name } = body[*target] =>
            {
                (Annotated::Constant(name), at)
            }
            _ => return,
        };
        let line = |offset| self.file.text.line_number(offset);
        let (first, last) = (line(span.start), line(span.end));
        let above = self.above.remove(&first).unwrap_or_default();
        let beside = match subject {
            Annotated::Method => {
                self.beside.remove(&first).filter(|it| self.ends_header(span, it.0))
            }
            Annotated::Attributes(_) | Annotated::Constant(_) => self.beside.remove(&last),
            Annotated::Class | Annotated::Members => None,
        };
        let expects_signature = !matches!(subject, Annotated::Class);
        let mut inline = self.parse(&above, expects_signature);
        let trailing = self.parse(beside.as_slice(), expects_signature);
        if matches!(subject, Annotated::Method) {
            inline.ty = None;
            inline.returns = inline.returns.or(trailing.ty);
            inline.overloads.extend(trailing.overloads);
        } else {
            inline.ty = trailing.ty.or(inline.ty);
        }
        if !inline.skip && inline != rbs::Inline::default() {
            self.annotations.push(Annotation { subject, body: at, inline });
        }
    }

    /// Whether a comment on the first line of a `def` comes after all its parameters.
    fn ends_header(&self, def: Span, comment: usize) -> bool {
        let header = self.file.text.slice(Span { start: def.start, end: comment as u32 });
        is_balanced(&header) && !header.trim_end().ends_with(',')
    }

    fn parse(&mut self, run: &[Comment], expects_signature: bool) -> rbs::Inline {
        let (mut inline, errors) = rbs::parse_inline(run);
        if !errors.is_empty() {
            // Without the broken overload, the others would refuse good calls.
            inline.overloads.clear();
        }
        for error in errors {
            let start = run
                .iter()
                .rposition(|&(offset, text)| offset <= error.offset && has_marker(text.as_bytes()));
            let lines = &run[start.unwrap_or_default()..];
            let is_meant = match lines[0].1.strip_prefix("#:") {
                Some(_) => expects_signature && !self.is_sorbet && looks_like_a_type(lines),
                None => !is_sentence(lines[0].1),
            };
            self.errors.extend(is_meant.then(|| syntax_error(&error)));
        }
        if !inline.members.is_empty() {
            self.members.push((run[0].0 as u32, std::mem::take(&mut inline.members)));
        }
        inline
    }

    fn finish(mut self) -> Written {
        for run in std::mem::take(&mut self.above).into_values() {
            self.parse(&run, false);
        }
        self.classes.sort_unstable();
        for (offset, members) in self.members {
            let begun = &self.classes[..self.classes.partition_point(|it| it.0.start <= offset)];
            let around = begun.iter().rfind(|class| class.0.contains(offset));
            self.annotations.push(Annotation {
                subject: Annotated::Members,
                body: around.map_or(BodyId(0), |class| class.1),
                inline: rbs::Inline { members, ..rbs::Inline::default() },
            });
        }
        let code_end = |start: usize| self.file.text.bytes()[..start].trim_ascii_end().len() as u32;
        let assertions = self.beside.values().map(|comment| code_end(comment.0)).collect();
        let (annotations, errors) = (self.annotations, self.errors);
        Written { annotations, assertions, errors, ..Written::default() }
    }
}

fn attributes(body: &Body, call: &Call) -> Option<Vec<Name>> {
    let is_attribute = call.receiver.is_none()
        && matches!(call.name.as_str(), "attr_reader" | "attr_writer" | "attr_accessor");
    let name = |&arg: &ExprId| match &body[arg] {
        Expr::Symbol(name) => Some(*name),
        Expr::String(text) => Some(Name::new(text)),
        _ => None,
    };
    is_attribute.then(|| body[call.args].iter().filter_map(name).collect())
}

fn has_marker(comment: &[u8]) -> bool {
    let text = comment.get(1..).unwrap_or_default();
    text.strip_prefix(b":").is_some_and(|rest| !is_rdoc_directive(rest))
        || text.trim_ascii_start().starts_with(b"@rbs")
}

/// Whether what follows `#:` is like the rest of `#:nodoc:`.
fn is_rdoc_directive(text: &[u8]) -> bool {
    let word = text.iter().take_while(|it| it.is_ascii_lowercase() || **it == b'-').count();
    word > 0 && text.get(word) == Some(&b':')
}

/// Whether a `#:` comment that does not parse was surely meant as RBS.
fn looks_like_a_type(lines: &[Comment]) -> bool {
    let text: String = lines.iter().map(|line| line.1).collect();
    let text = text["#:".len()..].trim_start();
    let after_class = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == ':');
    let opens = text.starts_with(['(', '[', '{', '?', '^'])
        || text.starts_with("->")
        || text.starts_with(char::is_uppercase) && after_class.starts_with('[');
    opens && (text.contains("->") || !is_balanced(text))
}

/// Whether a comment only talks about `@rbs`.
fn is_sentence(comment: &str) -> bool {
    comment.split_whitespace().count() > 4 && !comment.contains([':', '(', '['])
}

fn is_balanced(text: &str) -> bool {
    text.matches(['(', '[', '{']).count() == text.matches([')', ']', '}']).count()
}
