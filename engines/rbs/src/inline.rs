//! RBS in Ruby comments: `#: (A) -> B` and `# @rbs name: A`.

use crate::parser::{Parser, Result};
use crate::{Error, Inline, Type};

/// Reads the annotations in a run of consecutive comment lines.
///
/// Each line starts at its `#` and comes with that byte's offset in the file, so errors and spans
/// are file offsets. An annotation continues on lines that are indented further, or that start
/// with `|` or a closing bracket. Text after `--` describes it. Prose and RDoc directives such as
/// `#:nodoc:` are passed over. A broken annotation gives one error, and the others still count.
///
/// The type variables of the enclosing class are not known here, so they are read as classes.
pub fn parse_inline(comments: &[(usize, &str)]) -> (Inline, Vec<Error>) {
    let mut inline = Inline::default();
    let mut errors = Vec::new();
    let mut lines = comments.iter().peekable();
    while let Some(&(offset, line)) = lines.next() {
        let Some(mut annotation) = Annotation::start(offset, line) else {
            continue;
        };
        while let Some(&(offset, line)) = lines.next_if(|(_, line)| annotation.continues_on(line)) {
            annotation.append(offset, line);
        }
        errors.extend(annotation.read(&mut inline).err());
    }
    (inline, errors)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    /// `#:`
    Colon,
    /// `# @rbs`
    Tag,
    /// `# @rbs!`
    Embedded,
}

struct Annotation {
    marker: Marker,
    /// The space between the first line's `#` and its marker.
    indent: usize,
    /// Where `text` starts in the file.
    offset: usize,
    /// What follows the marker, with comment signs blanked so that every byte keeps its place.
    text: String,
}

impl Annotation {
    fn start(offset: usize, line: &str) -> Option<Self> {
        let content = line.strip_prefix('#')?;
        let (marker, text) = if let Some(text) = content.strip_prefix(':') {
            (!is_directive_or_code(text)).then_some((Marker::Colon, text))?
        } else {
            let text = content.trim_ascii_start().strip_prefix("@rbs")?;
            match text.strip_prefix('!') {
                Some(text) => (Marker::Embedded, text),
                None if text.is_empty() || indent(text) > 0 => (Marker::Tag, text),
                None => return None,
            }
        };
        Some(Self {
            marker,
            indent: indent(content).max(1),
            offset: offset + line.len() - text.len(),
            text: text.trim_ascii_end().to_owned(),
        })
    }

    fn continues_on(&self, line: &str) -> bool {
        let Some(content) = line.strip_prefix('#') else {
            return false;
        };
        let text = content.trim_ascii();
        !text.starts_with("@rbs")
            && (text.is_empty()
                || text.starts_with(['|', ')', ']', '}'])
                || content.starts_with('\t')
                || indent(content) > self.indent)
    }

    fn append(&mut self, offset: usize, line: &str) {
        let content = line.strip_prefix("#|").unwrap_or(&line[1..]);
        let start = offset + line.len() - content.len();
        self.text.push('\n');
        let gap = start.saturating_sub(self.offset + self.text.len());
        self.text.extend(std::iter::repeat_n(' ', gap));
        self.text.push_str(content.trim_ascii_end());
    }

    fn read(&self, inline: &mut Inline) -> Result<()> {
        let mut parser = self.parser();
        match self.marker {
            Marker::Colon => self.read_signature(inline),
            Marker::Tag => read_tag(&mut parser, inline),
            Marker::Embedded => {
                while !parser.at_end() {
                    inline.members.push(parser.member()?);
                }
                Ok(())
            }
        }
    }

    /// Reads `#:`, which holds method types, a plain type, or prose that happens to start so.
    fn read_signature(&self, inline: &mut Inline) -> Result<()> {
        let start = self.parser();
        let Err(method_error) = read_overloads(&mut self.parser(), inline) else {
            return Ok(());
        };
        let mut parser = self.parser();
        let (type_error, broke_inside) = match parser.ty() {
            Ok(ty) => match finish(&parser) {
                Ok(()) => {
                    // `#:nodoc` is a directive that lacks its last colon.
                    if indent(&self.text) > 0 || !matches!(ty, Type::Alias(_)) {
                        inline.ty = Some(ty);
                    }
                    return Ok(());
                }
                Err(error) => (error, false),
            },
            Err(error) => {
                let inside = error.offset > start.offset();
                (error, inside)
            }
        };
        if start.at_method_type() && method_error.offset >= type_error.offset {
            Err(method_error)
        } else if start.at_method_type() || broke_inside {
            Err(type_error)
        } else if self.text.lines().take(1).any(|line| line.contains("->")) {
            Err(method_error)
        } else {
            Ok(())
        }
    }

    fn parser(&self) -> Parser<'_> {
        Parser::new(&self.text, self.offset)
    }
}

/// Reads what follows `@rbs`.
fn read_tag(parser: &mut Parser<'_>, inline: &mut Inline) -> Result<()> {
    let start = parser.mark();
    let annotations = parser.annotations()?;
    if !annotations.is_empty() && finish(parser).is_ok() {
        inline.annotations.extend(annotations);
        return Ok(());
    }
    parser.rewind(start);

    if parser.at_method_type() || parser.at("...") {
        read_overloads(parser, inline)?;
    } else if parser.at("@") || parser.at("self.") {
        inline.members.push(last(parser, Parser::member)?);
    } else if parser.eat("**") {
        inline.rest_keywords = parameter(parser, Parser::ty)?;
    } else if parser.eat("*") {
        inline.rest = parameter(parser, Parser::ty)?;
    } else if parser.eat("&") {
        inline.block = parameter(parser, |parser| {
            let required = !parser.eat("?");
            parser.block_body(required)
        })?;
    } else if let Some(name) = parser.label() {
        match (name, described(parser, Parser::ty)?) {
            (_, None) => {}
            ("return", ty) => inline.returns = ty,
            (_, Some(ty)) => inline.params.push((name.to_owned(), ty)),
        }
    } else {
        match parser.variable_name() {
            Some("skip") => inline.skip = last(parser, |_| Ok(true))?,
            Some("generic") => inline.type_params.push(last(parser, Parser::type_param)?),
            // Valid tags that `Inline` has no place for.
            Some("override" | "inherits" | "use" | "module" | "class" | "yields") => {}
            Some(_) if parser.at("--") => {}
            Some(_) => return Err(parser.expected("`:` and a type after the parameter's name")),
            None => return Err(parser.expected("`name: Type` or a method type after `@rbs`")),
        }
    }
    Ok(())
}

fn read_overloads(parser: &mut Parser<'_>, inline: &mut Inline) -> Result<()> {
    let (overloads, _) = last(parser, Parser::overloads)?;
    inline.overloads.extend(overloads);
    Ok(())
}

/// Reads what follows `*`, `**` or `&`: perhaps a name, and then its type or just a description.
fn parameter<'a, T>(
    parser: &mut Parser<'a>,
    rule: impl FnOnce(&mut Parser<'a>) -> Result<T>,
) -> Result<Option<T>> {
    parser.variable_name();
    if !parser.at("--") {
        parser.expect(":", "and a type after the parameter's name")?;
    }
    described(parser, rule)
}

/// Applies `rule`, unless a description stands in its place.
fn described<'a, T>(
    parser: &mut Parser<'a>,
    rule: impl FnOnce(&mut Parser<'a>) -> Result<T>,
) -> Result<Option<T>> {
    (!parser.at("--")).then(|| last(parser, rule)).transpose()
}

/// Applies `rule`, which must end the annotation.
fn last<'a, T>(
    parser: &mut Parser<'a>,
    rule: impl FnOnce(&mut Parser<'a>) -> Result<T>,
) -> Result<T> {
    let value = rule(parser)?;
    finish(parser).map(|()| value)
}

/// After a complete annotation, `--` or a new line starts prose.
fn finish(parser: &Parser<'_>) -> Result<()> {
    if parser.at_end() || parser.at("--") || parser.at_line_start() {
        Ok(())
    } else {
        Err(parser.expected("the end of the annotation, or `--` before a description"))
    }
}

/// Whether the text after `#:` is a directive (`call-seq:`) or code that was commented out
/// (`:Name.call`, `key => value`, `key, :other`).
fn is_directive_or_code(text: &str) -> bool {
    let after = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '-');
    text.starts_with(':')
        || (after.starts_with(':') && !after.starts_with("::"))
        || after.trim_ascii_start().starts_with("=>")
        || after.starts_with(',')
}

fn indent(text: &str) -> usize {
    text.len() - text.trim_ascii_start().len()
}
