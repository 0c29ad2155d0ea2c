//! Where names stand in a tree, and what stands around them.

use memchr::memmem;
use rigor_ruby_frameworks::ArgumentRole;
use rigor_ruby_index::Origin;
use rigor_ruby_syntax::{
    Body, BodyId, Call, Expr, ExprId, LocalId, Name, Param, Pattern, SourceFile, Span, Variable,
};
use rigor_ruby_types::{Data, Type};

/// What a cursor may point at.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub(crate) body: BodyId,
    /// Only its name, for a call, a constant or a `def`.
    pub(crate) span: Span,
    pub(crate) kind: SubjectKind,
}

#[derive(Clone, Copy)]
pub(crate) enum SubjectKind {
    Expr(ExprId),
    /// Of the method or of a block.
    Param(LocalId),
}

/// What is at the offset or, since a cursor stands between characters, ends there.
pub(crate) fn subject_at(file: &SourceFile, offset: u32) -> Option<Subject> {
    let touching = |span: Span| span.start < span.end && span.start <= offset && offset <= span.end;
    let is_name = |span: Span| {
        let first = file.text.bytes().get(span.start as usize);
        first.is_some_and(|&byte| is_word(byte) || b"@$".contains(&byte))
    };
    subjects(file).filter(|subject| touching(subject.span)).min_by_key(|subject| {
        let Span { start, end } = subject.span;
        let is_passed = end == offset && !is_name(subject.span);
        (is_passed, end == offset, end - start)
    })
}

/// The class or module that a value is.
pub(crate) fn module_of(ty: Type) -> Option<Name> {
    ty.members().find_map(|member| match member.data() {
        Data::Singleton { class, .. } => Some(*class),
        _ => None,
    })
}

/// The parameters of a body and of the blocks in it.
pub(crate) fn params(body: &Body) -> impl Iterator<Item = &Param> {
    let of_blocks = body.exprs().filter_map(|(_, expr)| match expr {
        Expr::Block { params, .. } => Some(&params.list),
        _ => None,
    });
    body.params.list.iter().chain(of_blocks.flatten())
}

/// The expressions that read or bind a local variable.
pub(crate) fn mentions(body: &Body, local: LocalId) -> impl Iterator<Item = ExprId> {
    body.exprs().filter(move |(_, expr)| local_of(expr) == Some(local)).map(|(id, _)| id)
}

pub(crate) fn local_of(expr: &Expr) -> Option<LocalId> {
    match expr {
        Expr::Variable(Variable::Local(local)) => Some(*local),
        Expr::Pattern(pattern) if let Pattern::Bind(local) = **pattern => Some(local),
        _ => None,
    }
}

/// Where the name of a call, constant or `def` is written, or the whole of a variable or literal.
pub(crate) fn name_span(file: &SourceFile, body: &Body, id: ExprId) -> Option<Span> {
    let Span { start, end } = body.span(id);
    let bytes = file.text.bytes();
    Some(match body[id] {
        Expr::Call(call) => call.name_span(),
        Expr::Constant { .. } => {
            let written = bytes.get(start as usize..end as usize)?;
            let length = written.iter().rev().take_while(|&&byte| is_word(byte)).count();
            Span { start: end - length as u32, end }
        }
        Expr::Def { name, name_start, .. } => {
            // Its length in the file's encoding may differ from that in UTF-8.
            let rest = bytes.get(name_start as usize..)?;
            let word = rest.iter().take_while(|&&byte| is_word(byte)).count();
            let signs = name.as_str().bytes().filter(|&byte| !is_word(byte)).count();
            Span { start: name_start, end: name_start + (word + signs).min(rest.len()) as u32 }
        }
        Expr::Super { .. } | Expr::Yield(_) => Span { start, end: end.min(start + 5) },
        Expr::Pattern(_) => local_of(&body[id]).map(|_| Span { start, end })?,
        Expr::Nil
        | Expr::Bool(_)
        | Expr::Integer(_)
        | Expr::Float(_)
        | Expr::Opaque(_)
        | Expr::String(_)
        | Expr::Symbol(_)
        | Expr::Regexp(_)
        | Expr::SelfRef
        | Expr::Variable(_)
        | Expr::MatchGroup(_) => Span { start, end },
        _ => return None,
    })
}

/// Where the expression spells the name that it defines, if it does.
pub(crate) fn spelling_in(
    Origin { body, expr }: Origin<'_>,
    file: &SourceFile,
    name: Name,
) -> Option<Span> {
    let text = name.as_str();
    let is_meant = |spelt: &str| spelt == text || Some(spelt) == text.strip_suffix('=');
    let spells = |&id: &ExprId| match &body[id] {
        Expr::Symbol(spelt) => is_meant(spelt.as_str()),
        Expr::String(spelt) => is_meant(spelt),
        Expr::Constant { name: spelt, .. } => *spelt == name,
        _ => false,
    };
    let id = match body[expr] {
        Expr::Def { .. } => expr,
        Expr::Class { path, .. } | Expr::Module { path, .. } if spells(&path) => path,
        _ => body.subtree(expr).find(spells)?,
    };
    name_span(file, body, id)
}

/// Whether the byte may be part of a name, in any encoding that Ruby reads.
pub(crate) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// What a use spells of a name: a writer's `=` stands apart.
pub(crate) fn stem(name: Name) -> &'static str {
    let text = name.as_str();
    text.strip_suffix('=').filter(|_| text.bytes().next().is_some_and(is_word)).unwrap_or(text)
}

/// Each place within `span` where `word` is not part of a longer name.
pub(crate) fn words_in<'a>(
    bytes: &'a [u8],
    span: Span,
    word: &'a str,
) -> impl Iterator<Item = Span> + 'a {
    let part = bytes.get(span.start as usize..bytes.len().min(span.end as usize)).unwrap_or(&[]);
    let is_whole = move |&start: &usize| {
        let next = part.get(start + word.len()).copied();
        !part[..start].last().copied().is_some_and(is_word)
            && (word.ends_with(['?', '!']) || !next.is_some_and(|it| is_word(it) || it == b'?'))
    };
    memmem::find_iter(part, word).filter(is_whole).map(move |start| {
        let start = span.start + start as u32;
        Span { start, end: start + word.len() as u32 }
    })
}

/// Whether the text ends inside an ERB tag.
pub(crate) fn is_in_erb_tag(text: &[u8]) -> bool {
    memmem::rfind(text, b"<%") > memmem::rfind(text, b"%>")
}

/// Whether the text closes an ERB tag before it opens one.
pub(crate) fn closes_erb_tag(text: &[u8]) -> bool {
    memmem::find(text, b"%>").is_some_and(|end| memmem::find(&text[..end], b"<%").is_none())
}

/// The text of a symbol or a string.
pub(crate) fn word_of(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Symbol(name) => Some(name.as_str()),
        Expr::String(text) => Some(text),
        _ => None,
    }
}

/// The expressions around one, innermost first.
pub(crate) fn parents(body: &Body, id: ExprId) -> impl Iterator<Item = ExprId> {
    (id.index() as u32 + 1..body.len() as u32)
        .map(ExprId::at)
        .filter(move |&outer| body.contains(outer, id))
}

/// The call that is given an expression, alone or in a list, and where.
pub(crate) fn argument_of(
    body: &Body,
    id: ExprId,
) -> Option<(ExprId, Call, ArgumentRole<'static>)> {
    let (mut inner, mut keyword) = (id, None);
    for outer in parents(body, id) {
        match &body[outer] {
            Expr::Array(_) | Expr::Splat(_) => {}
            Expr::Hash { entries, .. } if keyword.is_none() => {
                let role = match entries.iter().find(|entry| entry.value == inner) {
                    None => ArgumentRole::Key,
                    Some(entry) => match body[entry.key?] {
                        Expr::Symbol(key) => ArgumentRole::Option(key.as_str()),
                        _ => return None,
                    },
                };
                keyword = Some(role);
            }
            &Expr::Call(call) => {
                let position = body[call.args].iter().position(|&it| it == inner)?;
                let role = if position == 0 { ArgumentRole::First } else { ArgumentRole::Later };
                return Some((outer, call, keyword.unwrap_or(role)));
            }
            _ => return None,
        }
        inner = outer;
    }
    None
}

pub(crate) fn is_key(body: &Body, id: ExprId) -> bool {
    matches!(parents(body, id).next().map(|it| &body[it]), Some(Expr::Hash { entries, .. })
        if entries.iter().any(|entry| entry.key == Some(id)))
}

/// Whether it is the value that `{ name: }` leaves out, in a hash or a pattern.
pub(crate) fn is_shorthand(file: &SourceFile, body: &Body, id: ExprId, word: Span) -> bool {
    let after = file.text.bytes().get(word.end as usize..).unwrap_or_default();
    after.starts_with(b":")
        && !after.starts_with(b"::")
        && parents(body, id).next().is_some_and(|outer| match &body[outer] {
            Expr::Pattern(pattern) => matches!(**pattern, Pattern::Hash { .. }),
            other => matches!(other, Expr::Hash { .. }) && !is_key(body, id),
        })
}

/// What a body assigns to.
pub(crate) fn targets(body: &Body) -> impl Iterator<Item = ExprId> {
    body.exprs().flat_map(|(id, expr)| match expr {
        Expr::Assign { target, .. } | Expr::OpAssign { target, .. } => vec![*target],
        Expr::Destructure { .. } => body.children(id).collect(),
        Expr::Begin(begin) => begin.rescues.iter().filter_map(|rescue| rescue.target).collect(),
        _ => Vec::new(),
    })
}

/// Where a local variable is first written, which is where Ruby makes it.
pub(crate) fn binding(body: &Body, local: LocalId) -> Option<Span> {
    let param = params(body).find(|param| param.local == local).map(|param| param.span);
    param.or_else(|| mentions(body, local).map(|id| body.span(id)).min())
}

fn subjects(file: &SourceFile) -> impl Iterator<Item = Subject> {
    (0..).map(BodyId).zip(&file.bodies).flat_map(move |(id, body)| {
        let subject = move |span, kind| Subject { body: id, span, kind };
        let exprs = body.exprs().filter_map(move |(expr, _)| {
            Some(subject(name_span(file, body, expr)?, SubjectKind::Expr(expr)))
        });
        params(body).map(move |it| subject(it.span, SubjectKind::Param(it.local))).chain(exprs)
    })
}
