//! Prints a tree on one line, and asserts its invariants on the way.
//!
//! A sequence of one prints as its item, `_` is an absent part, and `x'` is a second local `x`.

use rigor_ruby_syntax::*;

/// Formats `(head part...)`.
macro_rules! form {
    ($head:expr $(, $part:expr)*) => {
        format!("({})", join([$head.to_string() $(, $part.to_string())*]))
    };
}

pub(crate) fn file(file: &SourceFile) -> String {
    let mut entered = 0;
    let text = body(file, BodyId(0), &mut entered);
    assert_eq!(entered, file.bodies.len(), "every body is reached");
    text
}

fn body(file: &SourceFile, id: BodyId, entered: &mut usize) -> String {
    assert_eq!(id.index(), *entered, "bodies are numbered from the outside in");
    *entered += 1;
    let body = &file[id];
    let mut printer = Printer { file, body, entered, next: 0, children: vec![], mentions: vec![] };
    let text = join([printer.params(&body.params), printer.expr(body.root)]);
    assert_eq!(printer.next as usize, body.len(), "every expression is reached");
    text
}

fn join(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

struct Printer<'a> {
    file: &'a SourceFile,
    body: &'a Body,
    entered: &'a mut usize,
    next: u32,
    children: Vec<ExprId>,
    mentions: Vec<LocalId>,
}

impl Printer<'_> {
    fn expr(&mut self, id: ExprId) -> String {
        let (first, siblings) = (self.next, self.children.len());
        let text = self.shape(id);
        assert_eq!(id, ExprId::at(self.next), "ids follow the order of evaluation");
        assert!(self.body.subtree(id).eq((first..=self.next).map(ExprId::at)));
        assert!(self.body.children(id).eq(self.children.drain(siblings..)));
        self.next += 1;
        self.children.push(id);
        text
    }

    fn shape(&mut self, id: ExprId) -> String {
        match &self.body[id] {
            Expr::Nil => "nil".into(),
            Expr::SelfRef => "self".into(),
            Expr::Missing => "?".into(),
            Expr::Bool(value) => value.to_string(),
            Expr::Integer(value) => value.map_or("big".into(), |value| value.to_string()),
            Expr::Float(value) => format!("{value:?}"),
            Expr::Opaque(class) => format!("<{class:?}>"),
            Expr::String(text) => format!("'{}'", text.replace('\n', "\\n")),
            Expr::Symbol(name) => format!(":{name}"),
            Expr::Regexp(source) => format!("/{source}/"),
            Expr::MatchGroup(number) => format!("${number}"),
            Expr::Interpolated { kind, parts } => form!(format!("{kind:?}"), self.list(*parts)),
            Expr::Array(items) => format!("[{}]", self.list(*items)),
            Expr::Hash { entries, braces } => {
                let entries = join(
                    entries.iter().map(|entry| form!(self.part(entry.key), self.expr(entry.value))),
                );
                form!(if *braces { "hash" } else { "keywords" }, entries)
            }
            Expr::Range { start, end, exclusive } => {
                form!(if *exclusive { "..." } else { ".." }, self.part(*start), self.part(*end))
            }
            Expr::Splat(value) => form!("splat", self.expr(*value)),
            Expr::BlockPass(value) => form!("pass", self.expr(*value)),
            Expr::Variable(Variable::Local(local)) => self.local(*local),
            Expr::Variable(
                Variable::Instance(name) | Variable::Class(name) | Variable::Global(name),
            ) => name.to_string(),
            Expr::Constant { scope, name } => match scope {
                ConstantScope::Lexical => name.to_string(),
                ConstantScope::Root => format!("::{name}"),
                ConstantScope::Within(scope) => format!("{}::{name}", self.expr(*scope)),
            },
            Expr::Assign { target, value } => form!("=", self.all(&[*target, *value])),
            Expr::OpAssign { target, op, value } => {
                let op = match op {
                    AssignOp::Or => "||",
                    AssignOp::And => "&&",
                    AssignOp::Call(name, _) => name.as_str(),
                };
                form!(format!("{op}="), self.all(&[*target, *value]))
            }
            Expr::Destructure { before, rest, after } => {
                form!("targets", self.list(*before), self.rest(*rest), self.list(*after))
            }
            Expr::Call(call) => {
                let dot = if call.safe { "&." } else { "." };
                let head = format!("{}{dot}{}", self.all(call.receiver.as_slice()), call.name);
                match call.form {
                    CallForm::Identifier => head,
                    CallForm::Assignment => {
                        form!("set", head, self.list(call.args), self.all(call.block.as_slice()))
                    }
                    CallForm::Plain => {
                        form!(head, self.list(call.args), self.all(call.block.as_slice()))
                    }
                }
            }
            Expr::Super { args, block } => {
                let args = args.map_or("_".into(), |args| self.list(args));
                form!("super", args, self.all(block.as_slice()))
            }
            Expr::Yield(args) => form!("yield", self.list(*args)),
            Expr::Block { params, body, lambda } => {
                let outside = self.mentions.len();
                let text = form!(
                    if *lambda { "lambda" } else { "block" },
                    self.params(params),
                    self.expr(*body)
                );
                let own = params.locals.start..params.locals.end;
                assert!(params.list.iter().all(|param| own.contains(&param.local.0)));
                assert!(self.mentions[outside..].iter().all(|local| local.0 < own.end));
                assert!(self.mentions[..outside].iter().all(|local| !own.contains(&local.0)));
                text
            }
            Expr::Sequence(items) if self.body[*items].len() == 1 => self.list(*items),
            Expr::Sequence(items) => form!("do", self.list(*items)),
            Expr::And(left, right) => form!("and", self.all(&[*left, *right])),
            Expr::Or(left, right) => form!("or", self.all(&[*left, *right])),
            Expr::If { condition, then, otherwise } => {
                form!("if", self.expr(*condition), self.part(*then), self.part(*otherwise))
            }
            Expr::Case { subject, clauses, otherwise } => {
                let subject = self.part(*subject);
                let clauses = join(
                    clauses
                        .iter()
                        .map(|when| form!("when", self.list(when.tests), self.expr(when.body))),
                );
                form!("case", subject, clauses, self.part(*otherwise))
            }
            Expr::Match { subject, clauses, otherwise } => {
                let subject = self.expr(*subject);
                let clauses = join(clauses.iter().map(|clause| self.in_clause(clause)));
                form!("match", subject, clauses, self.part(*otherwise))
            }
            Expr::Pattern(pattern) => self.pattern(pattern),
            Expr::NamedCaptures { call, targets } => {
                form!("captures", self.expr(*call), self.list(*targets))
            }
            Expr::HiddenCondition(parts) => form!("hidden", self.list(*parts)),
            Expr::While { condition, body, until, body_first } => {
                let keyword = if *until { "until" } else { "while" };
                if *body_first {
                    form!(self.expr(*body), keyword, self.expr(*condition))
                } else {
                    form!(keyword, self.all(&[*condition, *body]))
                }
            }
            Expr::For { target, collection, body } => {
                form!("for", self.all(&[*collection, *target, *body]))
            }
            Expr::Begin(begin) => {
                let body = self.expr(begin.body);
                let rescues = join(begin.rescues.iter().map(|rescue| {
                    form!(
                        "rescue",
                        self.list(rescue.classes),
                        self.part(rescue.target),
                        self.expr(rescue.body)
                    )
                }));
                form!("begin", body, rescues, self.part(begin.otherwise), self.part(begin.ensure))
            }
            Expr::Jump { kind, value } => form!(format!("{kind:?}"), self.all(value.as_slice())),
            Expr::Defined(value) => form!("defined", self.expr(*value)),
            Expr::Def { receiver, name, body, .. } => {
                form!("def", self.all(receiver.as_slice()), name, self.nested(*body))
            }
            Expr::Class { path, superclass, body } => {
                form!("class", self.expr(*path), self.part(*superclass), self.nested(*body))
            }
            Expr::Module { path, body } => form!("module", self.expr(*path), self.nested(*body)),
            Expr::SingletonClass { target, body } => {
                form!("singleton", self.expr(*target), self.nested(*body))
            }
            Expr::Alias { new, old } => form!("alias", self.all(&[*new, *old])),
            Expr::Undef(names) => form!("undef", self.list(*names)),
        }
    }

    fn in_clause(&mut self, clause: &In) -> String {
        let pattern = self.expr(clause.pattern);
        let guard = clause.guard.map(|(condition, truth)| form!(truth, self.expr(condition)));
        form!("in", pattern, guard.unwrap_or_default(), self.expr(clause.body))
    }

    fn pattern(&mut self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Bind(local) => format!("<{}>", self.local(*local)),
            Pattern::Capture { pattern, target } => form!("=>", self.all(&[*pattern, *target])),
            Pattern::Either(left, right) => form!("|", self.all(&[*left, *right])),
            Pattern::Array { class, before, rest, after } => form!(
                "array",
                self.part(*class),
                self.list(*before),
                self.rest(*rest),
                self.list(*after)
            ),
            Pattern::Find { class, left, middle, right } => form!(
                "find",
                self.part(*class),
                self.part(*left),
                self.list(*middle),
                self.part(*right)
            ),
            Pattern::Hash { class, entries, rest } => {
                let class = self.part(*class);
                let entries =
                    join(entries.iter().map(|(key, value)| form!(key, self.expr(*value))));
                form!("keys", class, entries, self.part(*rest))
            }
        }
    }

    fn params(&mut self, params: &Params) -> String {
        let list = join(params.list.iter().map(|param| {
            let name = self.local(param.local);
            let inner = self.all(param.default.or(param.destructure).as_slice());
            match param.kind {
                ParamKind::Required => format!("{name}{inner}"),
                ParamKind::Optional => format!("{name}={inner}"),
                ParamKind::RequiredKeyword | ParamKind::OptionalKeyword => {
                    format!("{name}:{inner}")
                }
                ParamKind::Rest => format!("rest:{name}"),
                ParamKind::KeywordRest => format!("keyrest:{name}"),
                ParamKind::Block => format!("block:{name}"),
            }
        }));
        let list = join([list, if params.refuses_keywords { "**nil" } else { "" }.into()]);
        if list.is_empty() { list } else { format!("|{list}|") }
    }

    fn local(&mut self, id: LocalId) -> String {
        self.mentions.push(id);
        let name = self.body.locals[id.index()].name;
        let earlier = self.body.locals[..id.index()].iter().filter(|local| local.name == name);
        format!("{name}{}", "'".repeat(earlier.count()))
    }

    fn nested(&mut self, id: BodyId) -> String {
        body(self.file, id, self.entered)
    }

    fn rest(&mut self, rest: Option<Option<ExprId>>) -> String {
        rest.map(|target| format!("*{}", self.part(target))).unwrap_or_default()
    }

    fn part(&mut self, id: Option<ExprId>) -> String {
        id.map_or("_".into(), |id| self.expr(id))
    }

    fn list(&mut self, list: ExprList) -> String {
        self.all(&self.body[list])
    }

    fn all(&mut self, ids: &[ExprId]) -> String {
        join(ids.iter().map(|&id| self.expr(id)))
    }
}
