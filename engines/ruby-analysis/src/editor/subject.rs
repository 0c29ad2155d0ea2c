//! The name or literal that a position points at.

use rigor_ruby_index::{Constant, Lookup, Origin};
use rigor_ruby_infer::Typed;
use rigor_ruby_syntax::{
    Body, BodyId, ConstantScope, Expr, ExprId, LocalId, Name, Param, Pattern, Position, SourceFile,
    Span, Variable, name,
};
use rigor_ruby_types::{Data, Type};

use super::document::{Document, is_word};

#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub(super) body: BodyId,
    /// Only its name, for a call, a constant or a `def`.
    pub(super) span: Span,
    pub(super) kind: SubjectKind,
}

#[derive(Clone, Copy)]
pub(super) enum SubjectKind {
    Expr(ExprId),
    /// Of the method or of a block.
    Param(LocalId),
}

impl Document<'_> {
    /// What is at the position or, since a cursor stands between characters, ends there.
    pub(super) fn subject(&self, position: Position) -> Option<Subject> {
        let (file, offset) = (&self.file().syntax, self.text().offset(position)?);
        let touching =
            |span: Span| span.start < span.end && span.start <= offset && offset <= span.end;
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

    /// What the constant `scope::name` is, as written in a body.
    pub(super) fn constant(
        &self,
        body: BodyId,
        typed: &Typed,
        scope: ConstantScope,
        name: Name,
    ) -> Option<Constant> {
        let lookup = match scope {
            ConstantScope::Lexical => self.index().constant_in(self.stand_in(body), name),
            ConstantScope::Root => self.index().constant_of(name!("Object"), name),
            ConstantScope::Within(scope) => {
                self.index().constant_of(module_of(typed.exprs[scope.index()])?, name)
            }
        };
        match lookup {
            Lookup::Found(constant) => Some(constant),
            Lookup::Unknown | Lookup::Missing => None,
        }
    }
}

/// The class or module that a value is.
pub(super) fn module_of(ty: Type) -> Option<Name> {
    ty.members().find_map(|member| match member.data() {
        Data::Singleton { class, .. } => Some(*class),
        _ => None,
    })
}

/// The parameters of a body and of the blocks in it.
pub(super) fn params(body: &Body) -> impl Iterator<Item = &Param> {
    let of_blocks = body.exprs().filter_map(|(_, expr)| match expr {
        Expr::Block { params, .. } => Some(&params.list),
        _ => None,
    });
    body.params.list.iter().chain(of_blocks.flatten())
}

/// The expressions that read or bind a local variable.
pub(super) fn mentions(body: &Body, local: LocalId) -> impl Iterator<Item = ExprId> {
    body.exprs().filter(move |(_, expr)| local_of(expr) == Some(local)).map(|(id, _)| id)
}

pub(super) fn local_of(expr: &Expr) -> Option<LocalId> {
    match expr {
        Expr::Variable(Variable::Local(local)) => Some(*local),
        Expr::Pattern(pattern) if let Pattern::Bind(local) = **pattern => Some(local),
        _ => None,
    }
}

/// Where the name of a call, constant or `def` is written, or the whole of a variable or literal.
pub(super) fn name_span(file: &SourceFile, body: &Body, id: ExprId) -> Option<Span> {
    let Span { start, end } = body.span(id);
    let bytes = file.text.bytes();
    Some(match body[id] {
        Expr::Call(call) => call.name_span,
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
pub(super) fn spelling_in(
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

fn subjects(file: &SourceFile) -> impl Iterator<Item = Subject> {
    (0..).map(BodyId).zip(&file.bodies).flat_map(move |(id, body)| {
        let subject = move |span, kind| Subject { body: id, span, kind };
        let exprs = body.exprs().filter_map(move |(expr, _)| {
            Some(subject(name_span(file, body, expr)?, SubjectKind::Expr(expr)))
        });
        params(body).map(move |it| subject(it.span, SubjectKind::Param(it.local))).chain(exprs)
    })
}
