//! Finds the inflections that a file declares.

use rigor_ruby_syntax::{Body, Call, Expr, ExprId, LocalId, SourceFile, Variable};

use crate::{Inflection, Pattern, RuleKind};

/// The English inflections that a file declares, in the order written. Rails applications keep
/// them in `config/initializers`.
pub fn inflections(file: &SourceFile) -> Vec<Inflection> {
    file.bodies.iter().flat_map(|body| Reader { file, body }.inflections()).collect()
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    file: &'a SourceFile,
    body: &'a Body,
}

impl<'a> Reader<'a> {
    fn inflections(self) -> Vec<Inflection> {
        let openings = self.calls().filter(|call| self.opens_inflections(call));
        let variables: Vec<_> = openings.filter_map(|call| self.block_parameter(call)).collect();
        let is_inflect = |receiver| match &self.body[receiver] {
            Expr::Variable(Variable::Local(local)) => variables.contains(local),
            Expr::Call(call) => self.opens_inflections(call),
            _ => false,
        };
        self.calls()
            .filter(|call| call.receiver.is_some_and(is_inflect))
            .flat_map(|call| self.declared(call).unwrap_or_else(|| vec![Inflection::Unknown]))
            .collect()
    }

    /// `Inflector.inflections`, for English.
    fn opens_inflections(self, call: &Call) -> bool {
        let is_inflector = |id: ExprId| match self.body[id] {
            Expr::Constant { name, .. } => name.as_str() == "Inflector",
            _ => false,
        };
        let is_english = |&locale| self.text(locale).is_none_or(|locale| locale == "en");
        call.name.as_str() == "inflections"
            && call.receiver.is_some_and(is_inflector)
            && self.body[call.args].iter().all(is_english)
    }

    fn declared(self, call: &Call) -> Option<Vec<Inflection>> {
        let one = |inflection| Some(vec![inflection]);
        match (call.name.as_str(), &self.body[call.args]) {
            ("plural", &[from, to]) => one(Inflection::Plural(self.pattern(from)?, self.text(to)?)),
            ("singular", &[from, to]) => {
                one(Inflection::Singular(self.pattern(from)?, self.text(to)?))
            }
            ("irregular", &[singular, plural]) => {
                one(Inflection::Irregular(self.text(singular)?, self.text(plural)?))
            }
            ("uncountable", words) => {
                Some(self.words(words)?.into_iter().map(Inflection::Uncountable).collect())
            }
            ("acronym", words) => {
                Some(self.words(words)?.into_iter().map(Inflection::Acronym).collect())
            }
            ("clear", []) => Some(cleared("all")),
            ("clear", &[kind]) => Some(cleared(&self.text(kind)?)),
            ("human" | "humans", _) => Some(Vec::new()),
            _ => None,
        }
    }

    fn pattern(self, id: ExprId) -> Option<Pattern> {
        let Expr::Regexp(source) = &self.body[id] else {
            return self.text(id).map(Pattern::Text);
        };
        let literal = self.file.text.slice(self.body.span(id));
        let flags = literal.rsplit(|it: char| !it.is_ascii_alphabetic()).next()?;
        let regexp =
            Pattern::Regexp { source: source.to_string(), ignores_case: flags.contains('i') };
        (!flags.contains('x')).then_some(regexp)
    }

    /// Literal words, lists of them, and the variables of loops over such lists.
    fn words(self, ids: &[ExprId]) -> Option<Vec<String>> {
        let words_of = |&id: &ExprId| match self.body[id] {
            Expr::Array(items) => self.words(&self.body[items]),
            Expr::Splat(list) => self.words(&[list]),
            Expr::Variable(Variable::Local(local)) => {
                let binding =
                    self.calls().find(|call| self.block_parameter(call) == Some(local))?;
                self.words(&[binding.receiver.filter(|_| binding.name.as_str() == "each")?])
            }
            _ => Some(vec![self.text(id)?]),
        };
        Some(ids.iter().map(words_of).collect::<Option<Vec<_>>>()?.concat())
    }

    fn text(self, id: ExprId) -> Option<String> {
        match &self.body[id] {
            Expr::String(text) => Some(text.to_string()),
            Expr::Symbol(name) => Some(name.to_string()),
            _ => None,
        }
    }

    fn block_parameter(self, call: &Call) -> Option<LocalId> {
        let Expr::Block { params, .. } = &self.body[call.block?] else { return None };
        Some(params.list.first()?.local)
    }

    fn calls(self) -> impl Iterator<Item = &'a Call> {
        self.body.exprs().filter_map(|(_, expr)| match expr {
            Expr::Call(call) => Some(call),
            _ => None,
        })
    }
}

fn cleared(kind: &str) -> Vec<Inflection> {
    let kinds = [
        ("plurals", RuleKind::Plurals),
        ("singulars", RuleKind::Singulars),
        ("uncountables", RuleKind::Uncountables),
        ("acronyms", RuleKind::Acronyms),
    ];
    let named = kinds.into_iter().filter(|(name, _)| kind == *name || kind == "all");
    named.map(|(_, kind)| Inflection::Clear(kind)).collect()
}
