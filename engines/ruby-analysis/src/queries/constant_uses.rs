//! The uses of a class, a module or another constant.

use rigor_ruby_frameworks::{ArgumentRole, Naming};
use rigor_ruby_index::{BodyRef, Constant, FileId, Language, Lookup, RubyFile};
use rigor_ruby_syntax::{Body, ConstantScope, Expr, ExprId, Name, Span, name};

use super::navigator::Navigator;
use super::place::{Spot, Use, UseRole};
use super::strings::{is_code, may_spell};
use super::syntax::{argument_of, is_word, module_of, word_of, words_in};

/// The calls that take the name of a constant, which may be a computed one.
pub(super) const CONSTANT_FINDERS: [&str; 3] = ["const_get", "constantize", "safe_constantize"];

impl<'a> Navigator<'a> {
    /// The uses of a constant, with its definitions among them.
    pub(super) fn constant_uses(&self, constant: Constant, name: Name) -> Vec<Use<'a>> {
        let mut found = Vec::new();
        let mut add = |spot: Spot<'a>, lookup, role, code| {
            let is_certain = lookup == Lookup::Found(constant);
            if is_certain || !matches!(lookup, Lookup::Found(_)) {
                found.push(Use { spot, is_certain, role, code });
            }
        };
        for (id, file) in self.files_with(name.as_str()) {
            for (at, body) in self.model.files.bodies(id) {
                for (expr, _) in body.exprs() {
                    if let Some((lookup, role)) = self.constant_meant(at, body, expr, name) {
                        let spot = Spot::new(file, body.span(expr)).narrowed(name.as_str());
                        add(spot, lookup, role, Some((at, expr)));
                    }
                }
            }
            for (spot, lookup) in self.in_signatures(id, file, name) {
                add(spot, lookup, UseRole::Mention, None);
            }
        }
        let others = self.implying(name).into_iter().chain(self.computing(constant));
        found.extend(others.chain(self.unread_spots(name.as_str(), |_| true)).map(Use::possible));
        found
    }

    /// What a constant in the code names.
    pub(super) fn constant_at(&self, at: BodyRef, body: &Body, expr: ExprId) -> Lookup {
        let Expr::Constant { scope, name } = body[expr] else {
            let module = module_of(self.typed(at).exprs[expr.index()]);
            return module.map_or(Lookup::Unknown, |it| Lookup::Found(Constant::Module(it)));
        };
        match scope {
            ConstantScope::Lexical => self.index.constant_in(at, name),
            ConstantScope::Root => self.index.constant_of(name!("Object"), name),
            ConstantScope::Within(scope) => match self.constant_at(at, body, scope).module() {
                Some(module) => self.index.constant_of(module, name),
                None => Lookup::Unknown,
            },
        }
    }

    /// What a path such as `Shop::Cart` names, whose first segment `find` looks up.
    pub(crate) fn constant_by_path(&self, path: &str, find: impl Fn(Name) -> Lookup) -> Lookup {
        let mut segments = path.split("::");
        let first = match segments.next().unwrap_or_default() {
            "" => Lookup::Found(Constant::Module(name!("Object"))),
            first => find(Name::new(first)),
        };
        segments.fold(first, |scope, segment| match (scope, scope.module()) {
            (_, Some(module)) => self.index.constant_of(module, Name::new(segment)),
            (Lookup::Missing, None) => Lookup::Missing,
            (_, None) => Lookup::Unknown,
        })
    }

    /// `None` unless the expression may name a constant that is called `name`.
    fn constant_meant(
        &self,
        at: BodyRef,
        body: &Body,
        expr: ExprId,
        name: Name,
    ) -> Option<(Lookup, UseRole)> {
        if let Expr::Constant { name: written, scope } = body[expr] {
            let lookup = (written == name).then(|| self.constant_at(at, body, expr))?;
            // What lies in an unread gem's namespace is that gem's.
            let is_of_gem = match scope {
                ConstantScope::Within(outer) => matches!(body[outer], Expr::Constant { .. }),
                _ => false,
            };
            return (!is_of_gem || matches!(lookup, Lookup::Found(_)))
                .then_some((lookup, UseRole::Named));
        }
        let text = word_of(&body[expr])?;
        let end =
            words_in(text.as_bytes(), Span { start: 0, end: u32::MAX }, name.as_str()).last()?.end;
        if !text.bytes().all(|byte| is_word(byte) || byte == b':') {
            return is_code(body, expr).then_some((Lookup::Unknown, UseRole::Named));
        }
        let find = |first| self.index.constant_in(at, first);
        let lookup = self.constant_by_path(&text[..end as usize], find);
        let call = argument_of(body, expr);
        Some(match call.and_then(|(_, call, role)| Some((self.naming(call.name, role)?, role))) {
            Some((Naming::Class, ArgumentRole::Option(_))) => (lookup, UseRole::Named),
            Some((Naming::Class, _)) => (lookup, UseRole::Mention),
            // Code elsewhere looks it up, so its place here says little.
            _ => (Lookup::Unknown, UseRole::Named),
        })
    }

    /// Each time that an RBS file or an inline signature has the name, with what it means there.
    fn in_signatures(&self, id: FileId, file: &'a RubyFile, name: Name) -> Vec<(Spot<'a>, Lookup)> {
        let (text, is_rbs) = (&file.syntax.text, Language::of(&file.path) == Language::Signatures);
        let is_signature = |&comment: &Span| {
            let comment = text.slice(comment);
            comment.starts_with("#:") || comment.starts_with("#|") || comment.contains("@rbs")
        };
        let whole = is_rbs.then_some(Span { start: 0, end: u32::MAX });
        let parts = file.syntax.comments.iter().copied().filter(is_signature).chain(whole);
        let mut found = Vec::new();
        for span in parts.flat_map(|part| words_in(text.bytes(), part, name.as_str())) {
            let before = &text.bytes()[..span.start as usize];
            if is_rbs && before.iter().rev().take_while(|&&it| it != b'\n').any(|&it| it == b'#') {
                continue;
            }
            let length = before.iter().rev().take_while(|&&it| is_word(it) || it == b':').count();
            let path = text.slice(Span { start: span.start - length as u32, ..span });
            // A keyword's or a comment's colon may stand right before the path.
            let path = path.rsplit_once(":::").map_or(&*path, |(_, it)| it);
            let path = path.strip_prefix(':').filter(|it| !it.starts_with(':')).unwrap_or(path);
            let lookup = self.constant_by_path(path, |first| match is_rbs {
                true => self.constant_in_rbs(file, span.start, first),
                false => self.index.constant_in(self.class_body_at(id, span.start), first),
            });
            found.push((Spot::new(file, span), lookup));
        }
        found
    }

    fn constant_in_rbs(&self, file: &RubyFile, offset: u32, name: Name) -> Lookup {
        let scopes = self.signatures().listing().scopes_at(file, offset);
        let lookups =
            scopes.into_iter().chain([name!("Object")]).map(|it| self.index.constant_of(it, name));
        lookups.into_iter().find(|it| matches!(it, Lookup::Found(_))).unwrap_or(Lookup::Unknown)
    }

    /// The body of the innermost class or module around a place.
    fn class_body_at(&self, file: FileId, offset: u32) -> BodyRef {
        let around = self.model.files.bodies(file).flat_map(|(_, outer)| {
            outer.exprs().filter_map(move |(id, expr)| match *expr {
                Expr::Class { body, .. } | Expr::Module { body, .. } => {
                    outer.span(id).contains(offset).then_some(body)
                }
                _ => None,
            })
        });
        around.max().map_or(file.top_level(), |it| self.model.files.body_ref(file, it))
    }

    /// The macros that imply a class, as `has_many :carts` does.
    fn implying(&self, name: Name) -> Vec<Spot<'a>> {
        let mut spots = Vec::new();
        for spelling in self.model.frameworks.spellings(name) {
            let word = spelling.word;
            for (_, file) in self.model.files.iter().filter(|it| it.1.vocabulary.mentions(word) > 0)
            {
                for body in &file.syntax.bodies {
                    let is_subject = |&(id, expr): &(ExprId, &Expr)| {
                        *expr == Expr::Symbol(word)
                            && matches!(argument_of(body, id), Some((_, call, ArgumentRole::First))
                                if spelling.within.contains(&call.name.as_str()))
                    };
                    let subjects = body.exprs().filter(is_subject);
                    spots.extend(
                        subjects
                            .map(|(id, _)| Spot::new(file, body.span(id)).narrowed(word.as_str())),
                    );
                }
            }
        }
        spots
    }

    /// Names such as `"#{kind}Exporter"`, in the files that look a constant up.
    fn computing(&self, constant: Constant) -> Vec<Spot<'a>> {
        let Constant::Module(class) = constant else { return Vec::new() };
        let (path, finders) = (class.as_str(), CONSTANT_FINDERS.map(Name::new));
        let endings = path.match_indices("::").map(|(at, _)| &path[at + 2..]).chain([path]);
        let mut spots = Vec::new();
        for (_, file) in self.model.files.iter() {
            let has_finder = finders.iter().any(|&it| file.vocabulary.uses(it));
            for body in file.syntax.bodies.iter().filter(|_| has_finder) {
                let fits =
                    |&(id, _): &(ExprId, _)| endings.clone().any(|it| may_spell(body, id, it));
                spots.extend(
                    body.exprs().filter(fits).map(|(id, _)| Spot::new(file, body.span(id))),
                );
            }
        }
        spots
    }
}
