//! Evaluating the arguments of a call.

use rigor_ruby_syntax::{Expr, ExprId, ExprList, ParamKind, name};
use rigor_ruby_types::{Data, Type};
use smallvec::SmallVec;

use super::given::{Arguments, Block, Keywords};
use super::state::Inference;

impl Inference<'_> {
    /// Evaluates arguments without deciding whether they escape: that is up to the method.
    pub(super) fn arguments(&mut self, list: ExprList, block: Option<ExprId>) -> Arguments {
        let body = self.body;
        let mut arguments = Arguments { exprs: list, ..Arguments::default() };
        for &id in &body[list] {
            match &body[id] {
                Expr::Splat(value) => match self.spread(id, *value).data() {
                    // Under `ruby2_keywords`, a last hash may turn back into keywords.
                    Data::Tuple { items, .. }
                        if items.last().is_none_or(|last| {
                            last.members().all(|it| it.class() != Some(name!("Hash")))
                        }) =>
                    {
                        items.iter().for_each(|&item| arguments.push(item))
                    }
                    _ => arguments.splat = true,
                },
                Expr::Hash { entries, braces: false } => {
                    let hash = self.peek(id);
                    let written = entries.iter().filter_map(|entry| match body[entry.key?] {
                        Expr::Symbol(name) => Some((name, self.type_of(entry.value))),
                        _ => None,
                    });
                    let mut written: SmallVec<_> = written.collect();
                    let mut open = written.len() < entries.len();
                    if let (true, Data::Shape { entries, .. }) = (open, hash.data())
                        && entries.iter().all(|entry| matches!(entry.0.data(), Data::Symbol(_)))
                    {
                        written = entries
                            .iter()
                            .filter_map(|entry| Some((entry.0.as_name()?, entry.1)))
                            .collect();
                        open = false;
                    }
                    arguments.keywords = (open || !written.is_empty()).then_some(Keywords {
                        open,
                        entries: written,
                        hash,
                    });
                }
                _ => {
                    let ty = self.peek(id);
                    arguments.push(ty.or_dynamic());
                }
            }
        }
        arguments.block = match block.map(|id| (id, &body[id])) {
            None => Block::None,
            Some((id, Expr::Block { .. })) => Block::Literal(id),
            Some((id, _)) => match (self.peek(id), self.type_of(id).data()) {
                (_, Data::Symbol(name)) => Block::Symbol(id, *name),
                (Type::NIL, _) => Block::None,
                (ty, _) => Block::Value(ty),
            },
        };
        arguments
    }

    /// What a bare `super` passes: the current values of the method's parameters.
    pub(super) fn own_arguments(&mut self) -> Arguments {
        let mut arguments = Arguments::default();
        for param in &self.body.params.list {
            let ty = self.env.local(param.local);
            self.set_local(param.local, ty.loosen());
            let no_keywords = || Keywords {
                entries: SmallVec::new(),
                open: false,
                hash: Type::hash(Type::DYNAMIC, Type::DYNAMIC),
            };
            match param.kind {
                ParamKind::Required | ParamKind::Optional => arguments.push(ty),
                ParamKind::Rest => arguments.splat = true,
                ParamKind::RequiredKeyword | ParamKind::OptionalKeyword => {
                    let name = self.body.locals[param.local.index()].name;
                    arguments.keywords.get_or_insert_with(no_keywords).entries.push((name, ty));
                }
                ParamKind::KeywordRest => {
                    arguments.keywords.get_or_insert_with(no_keywords).open = true
                }
                ParamKind::Block => {}
            }
        }
        arguments
    }
}
