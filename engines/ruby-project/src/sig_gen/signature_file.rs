//! An RBS file as it is on disk, and how to add to it without changing a byte of it.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;

use rigor_rbs::{
    AttributeKind, Declaration, DeclarationKind, Member, MemberKind, MethodKind, Overload,
    Visibility,
};

use crate::{Position, Project, ProjectError, Result, files};

/// A class's full name, whether the method is the class's own, and the method's name.
pub(super) type MethodKey = (String, bool, String);

#[derive(Default)]
pub(super) struct SignatureFile {
    /// `None` if the file does not exist.
    pub(super) bytes: Option<Vec<u8>>,
    pub(super) methods: HashMap<MethodKey, Vec<Overload>>,
    /// By full name. An alias of a class has no body.
    classes: HashMap<String, Option<Body>>,
}

/// The body of a class or module.
struct Body {
    /// Where its first member starts.
    first_member: Option<usize>,
    /// Where its `end` starts.
    end: usize,
    /// Whether a bare `private` is in force there.
    ends_private: bool,
}

impl SignatureFile {
    pub(super) fn read(path: &Path, project: &Project) -> Result<Self> {
        project.bounds.check(path)?;
        let bytes = match files::read(path) {
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            Err(cause) => {
                return Err(ProjectError::Unreadable { path: project.nearby(path), cause });
            }
        };
        // One byte stands for each invalid one, so that offsets hold.
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|_| '\u{1a}'));
        }
        let parsed = rigor_rbs::parse_file(&text).map_err(|error| {
            let before = text[..error.offset].trim_start_matches('\u{feff}');
            let line = before.matches('\n').count() as u64 + 1;
            let column = before.chars().rev().take_while(|&c| c != '\n').count() as u64 + 1;
            let at = Position { file: project.shown(path), line, column };
            ProjectError::SignatureInvalid { at, problem: error.message }
        })?;
        let mut file = Self { bytes: Some(bytes), ..Self::default() };
        parsed.declarations.iter().for_each(|declaration| file.note(declaration, None));
        Ok(file)
    }

    pub(super) fn classes(&self) -> impl Iterator<Item = &String> {
        self.classes.keys()
    }

    /// Whether the class has a body here.
    pub(super) fn opens(&self, class: &str) -> bool {
        self.body(class).is_some()
    }

    pub(super) fn ends_private(&self, class: &str) -> bool {
        self.body(class).is_some_and(|body| body.ends_private)
    }

    /// The file with lines added to classes that it opens, and with declarations at its end.
    pub(super) fn with(
        &self,
        insertions: &[(&str, &[String])],
        declarations: &[String],
    ) -> Vec<u8> {
        let old = self.bytes.as_deref().unwrap_or_default();
        let mut pieces: Vec<(usize, String)> = insertions
            .iter()
            .filter_map(|(class, lines)| Some(self.body(class)?.insertion(old, lines)))
            .collect();
        pieces.sort_unstable();
        if !declarations.is_empty() {
            let gap = match old {
                [] | [.., b'\n', b'\n'] | [.., b'\n', b'\r', b'\n'] => "",
                [.., b'\n'] => "\n",
                _ => "\n\n",
            };
            pieces.push((old.len(), format!("{gap}{}", declarations.join("\n"))));
        }
        let first_line = old.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let ending = if first_line.ends_with(b"\r\n") { "\r\n" } else { "\n" };
        let (mut new, mut done) = (Vec::new(), 0);
        for (offset, text) in pieces {
            new.extend(&old[done..offset]);
            new.extend(text.replace('\n', ending).bytes());
            done = offset;
        }
        new.extend(&old[done..]);
        new
    }

    fn body(&self, class: &str) -> Option<&Body> {
        self.classes.get(class)?.as_ref()
    }

    fn note(&mut self, declaration: &Declaration, outer: Option<&str>) {
        let full = |name: &str| match (name.strip_prefix("::"), outer) {
            (None, Some(outer)) => format!("{outer}::{name}"),
            (absolute, _) => absolute.unwrap_or(name).to_owned(),
        };
        match &declaration.kind {
            DeclarationKind::Class { name, members, .. }
            | DeclarationKind::Module { name, members, .. } => {
                let class = full(name);
                members.iter().for_each(|member| self.note_member(member, &class));
                let visibility = members.iter().rev().find_map(|member| match member.kind {
                    MemberKind::Visibility(visibility) => Some(visibility),
                    _ => None,
                });
                let body = Body {
                    first_member: members.first().map(|member| member.span.start),
                    end: declaration.span.end - "end".len(),
                    ends_private: visibility == Some(Visibility::Private),
                };
                self.classes.insert(class, Some(body));
            }
            DeclarationKind::ClassAlias { name, .. } | DeclarationKind::Constant { name, .. } => {
                self.classes.entry(full(name)).or_default();
            }
            _ => {}
        }
    }

    fn note_member(&mut self, member: &Member, class: &str) {
        let mut add = |singleton, name: &str, overloads: &[Overload]| {
            self.methods.insert((class.to_owned(), singleton, name.to_owned()), overloads.to_vec());
        };
        match &member.kind {
            MemberKind::Method(method) => {
                for (singleton, other) in
                    [(false, MethodKind::Singleton), (true, MethodKind::Instance)]
                {
                    if method.kind != other {
                        add(singleton, &method.name, &method.overloads);
                    }
                }
            }
            MemberKind::Attribute(attribute) => {
                if attribute.kind != AttributeKind::Writer {
                    add(attribute.singleton, &attribute.name, &[]);
                }
                if attribute.kind != AttributeKind::Reader {
                    add(attribute.singleton, &format!("{}=", attribute.name), &[]);
                }
            }
            MemberKind::Alias { new_name, singleton, .. } => add(*singleton, new_name, &[]),
            MemberKind::Declaration(nested) => self.note(nested, Some(class)),
            _ => {}
        }
    }
}

impl Body {
    /// Where the lines go, and their text, indented as the other members are.
    fn insertion(&self, bytes: &[u8], lines: &[String]) -> (usize, String) {
        let (outer, is_alone) = indent_at(bytes, self.end);
        let inner = match self.first_member.map(|start| indent_at(bytes, start)) {
            Some((indent, true)) => indent,
            _ => format!("{outer}  "),
        };
        let text: String = lines.iter().flat_map(|line| [&inner, line, "\n"]).collect();
        match is_alone {
            true => (self.end - outer.len(), text),
            false => (self.end, format!("\n{text}{outer}")),
        }
    }
}

/// The indentation of the line that holds `offset`, and whether nothing else comes before it.
fn indent_at(bytes: &[u8], offset: usize) -> (String, bool) {
    let before = bytes[..offset].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let blanks = before.iter().take_while(|byte| b" \t".contains(byte));
    let indent: String = blanks.map(|&byte| char::from(byte)).collect();
    let is_alone = indent.len() == before.len();
    (indent, is_alone)
}
