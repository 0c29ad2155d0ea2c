//! Parameter lists of methods and blocks.

use ruby_prism::{ConstantId, Location, Node, ParametersNode};

use super::scope::Access;
use super::{Lowering, span_of};
use crate::node::Typed;
use crate::{LocalId, Name, Param, ParamKind, Params, Span, name};

/// What the implicit `it` is filed under, apart from a variable of that name.
pub(super) fn it_key() -> Name {
    name!("<it>")
}

impl Lowering<'_> {
    pub(super) fn params(&mut self, node: Option<ParametersNode<'_>>) -> Params {
        let Some(node) = node else {
            return Params::default();
        };
        let written = (node.requireds().iter())
            .chain(&node.optionals())
            .chain(node.rest())
            .chain(&node.posts())
            .chain(&node.keywords())
            .chain(node.keyword_rest())
            .chain(node.block());
        let mut list = Vec::new();
        for param in written {
            self.param(&param, &mut list);
        }
        let refuses_keywords =
            matches!(node.keyword_rest(), Some(Node::NoKeywordsParameterNode { .. }));
        Params { list: list.into(), refuses_keywords, ..Params::default() }
    }

    /// The parameters of a block. Those that are not written stand at its `opening`.
    pub(super) fn block_params(&mut self, node: Option<Node<'_>>, opening: Span) -> Params {
        let span = Span::empty_at(opening.start);
        let mut implicit = |key, name| {
            let local = self.arena.scopes.declare(key, name);
            self.bind(ParamKind::Required, local, span)
        };
        let list = match node.as_ref().map(Typed::of) {
            Some(Typed::BlockParametersNode(node)) => return self.params(node.parameters()),
            Some(Typed::ItParametersNode(_)) => [implicit(it_key(), name!("it"))].into(),
            Some(Typed::NumberedParametersNode(node)) => (1..=node.maximum())
                .map(|number| Name::new(&format!("_{number}")))
                .map(|name| implicit(name, name))
                .collect(),
            _ => Box::default(),
        };
        Params { list, ..Params::default() }
    }

    fn param(&mut self, node: &Node<'_>, list: &mut Vec<Param>) {
        use ParamKind::*;
        let whole = node.location();
        let param = match Typed::of(node) {
            Typed::RequiredParameterNode(n) => {
                self.named(Required, n.name(), whole, n.is_repeated_parameter())
            }
            Typed::OptionalParameterNode(n) => Param {
                default: Some(self.expr(&n.value())),
                ..self.named(Optional, n.name(), whole, n.is_repeated_parameter())
            },
            Typed::RequiredKeywordParameterNode(n) => {
                self.named(RequiredKeyword, n.name(), whole, n.is_repeated_parameter())
            }
            Typed::OptionalKeywordParameterNode(n) => Param {
                default: Some(self.expr(&n.value())),
                ..self.named(OptionalKeyword, n.name(), whole, n.is_repeated_parameter())
            },
            Typed::RestParameterNode(n) => match n.name().zip(n.name_loc()) {
                Some((name, at)) => self.named(Rest, name, at, n.is_repeated_parameter()),
                None => self.anonymous(Rest, name!("*"), span_of(whole)),
            },
            Typed::KeywordRestParameterNode(n) => match n.name().zip(n.name_loc()) {
                Some((name, at)) => self.named(KeywordRest, name, at, n.is_repeated_parameter()),
                None => self.anonymous(KeywordRest, name!("**"), span_of(whole)),
            },
            Typed::BlockParameterNode(n) => match n.name().zip(n.name_loc()) {
                Some((name, at)) => self.named(Block, name, at, n.is_repeated_parameter()),
                None => self.anonymous(Block, name!("&"), span_of(whole)),
            },
            Typed::ForwardingParameterNode(_) => {
                let span = span_of(whole);
                list.push(self.anonymous(Rest, name!("*"), span));
                list.push(self.anonymous(KeywordRest, name!("**"), span));
                self.anonymous(Block, name!("&"), span)
            }
            Typed::ImplicitRestNode(_) => self.nameless(Rest, span_of(whole)),
            Typed::MultiTargetNode(_) => Param {
                destructure: Some(self.expr(node)),
                ..self.nameless(Required, span_of(whole))
            },
            // `**nil`, `&nil` and syntax errors bind nothing.
            _ => return,
        };
        list.push(param);
    }

    /// A parameter whose name begins `at`. Of several called `_`, the name finds the first.
    fn named(
        &mut self,
        kind: ParamKind,
        name: ConstantId<'_>,
        at: Location<'_>,
        repeated: bool,
    ) -> Param {
        let span = Span { start: at.start(), end: at.start() + name.as_slice().len() as u32 };
        let name = self.name(name);
        let scopes = &mut self.arena.scopes;
        let local = if repeated { scopes.declare_hidden(name) } else { scopes.declare(name, name) };
        self.bind(kind, local, span)
    }

    fn anonymous(&mut self, kind: ParamKind, sigil: Name, span: Span) -> Param {
        let local = self.arena.scopes.declare(sigil, sigil);
        self.bind(kind, local, span)
    }

    fn nameless(&mut self, kind: ParamKind, span: Span) -> Param {
        let local = self.arena.scopes.declare_hidden(name!(""));
        self.bind(kind, local, span)
    }

    fn bind(&mut self, kind: ParamKind, local: LocalId, span: Span) -> Param {
        self.arena.scopes.count(local, Access::Write);
        Param { kind, local, default: None, destructure: None, span }
    }
}
