//! From prism's tree to ours.
//!
//! Children are lowered in the order of evaluation, and each one that is lowered is used by its
//! parent. [`Body::children`] relies on both.

mod arena;
mod assign;
mod call;
mod control;
mod definitions;
mod dispatch;
mod literal;
mod params;
mod pattern;
mod scope;
mod template;

use std::cell::RefCell;
use std::mem;

use ruby_prism::{ConstantId, ConstantList, DefNode, Location, Node, NodeList, StatementsNode};
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::arena::Arena;
use crate::template::SourceMap;
use crate::{Body, BodyId, Expr, ExprId, ExprList, Name, NodeKind, Params, SourceText, Span};

/// The depth of the deepest tree that is lowered, counted across nested bodies. Each link of a
/// chain of calls, operators or `elsif`s is a level.
pub const MAX_DEPTH: u32 = 2_000;

/// About as many distinct names as a usual file has.
const NAMES: usize = 200;

/// The bodies of a file, or the first place that is nested too deeply.
pub(crate) fn program(
    root: &Node<'_>,
    text: &SourceText,
    map: Option<&SourceMap>,
) -> Result<Box<[Body]>, Span> {
    let mut lowering = Lowering::new(text, map);
    if map.is_some() {
        let Some(method) = template_method(root) else { return Ok([empty_body()].into()) };
        lowering.method_body(&method);
    } else {
        let program = root.as_program_node().expect("prism's root is a program");
        lowering.body(&program.locals(), |this| {
            (Params::default(), this.statements(Some(program.statements()), Span::default()))
        });
    }
    lowering.too_deep.map_or(Ok(lowering.bodies.into()), Err)
}

/// The method that a template was translated into, unless a syntax error has buried it.
pub(crate) fn template_method<'pr>(root: &Node<'pr>) -> Option<DefNode<'pr>> {
    root.as_program_node()?.statements().body().first()?.as_def_node()
}

/// A body that holds only `nil`.
pub(crate) fn empty_body() -> Body {
    let mut arena = Arena::default();
    let root = arena.push(0, Expr::Nil, Span::default(), None);
    arena.finish(Params::default(), root)
}

/// After a syntax error prism may give a negative length, on which `Location::end` overflows.
pub(crate) fn span_of(location: Location<'_>) -> Span {
    let (start, length) = (location.start(), location.as_slice().len() as u32);
    Span { start, end: start.checked_add(length).unwrap_or(start) }
}

struct Lowering<'a> {
    text: &'a SourceText,
    /// For a template, the way from the positions that prism gives to those in `text`.
    map: Option<&'a SourceMap>,
    bodies: Vec<Body>,
    arena: Arena,
    /// Arenas of finished bodies, kept for their capacity.
    spare_arenas: Vec<Arena>,
    /// The items of the lists that are still open, innermost last.
    open_items: Vec<ExprId>,
    /// The names met so far, by their address: prism keeps one copy of each for the whole parse.
    names: RefCell<FxHashMap<*const [u8], Name>>,
    depth: u32,
    too_deep: Option<Span>,
}

impl<'a> Lowering<'a> {
    fn new(text: &'a SourceText, map: Option<&'a SourceMap>) -> Self {
        Self {
            text,
            map,
            bodies: Vec::new(),
            arena: Arena::default(),
            spare_arenas: Vec::new(),
            open_items: Vec::new(),
            names: RefCell::new(FxHashMap::with_capacity_and_hasher(NAMES, FxBuildHasher)),
            depth: 0,
            too_deep: None,
        }
    }

    fn body(
        &mut self,
        locals: &ConstantList<'_>,
        lower: impl FnOnce(&mut Self) -> (Params, ExprId),
    ) -> BodyId {
        let id = BodyId(self.bodies.len() as u32);
        self.bodies.push(Body::default());
        let outer = mem::replace(&mut self.arena, self.spare_arenas.pop().unwrap_or_default());
        self.open_scope(locals);
        let (params, root) = lower(self);
        let mut arena = mem::replace(&mut self.arena, outer);
        self.bodies[id.index()] = arena.finish(params, root);
        self.spare_arenas.push(arena);
        id
    }

    /// Adds an expression, whose children are those that `build` adds. All recursion passes here.
    fn add(
        &mut self,
        span: Span,
        node: Option<NodeKind>,
        build: impl FnOnce(&mut Self) -> Expr,
    ) -> ExprId {
        let first = self.arena.exprs.len() as u32;
        let expr = if self.depth < MAX_DEPTH {
            self.depth += 1;
            let expr = build(self);
            self.depth -= 1;
            expr
        } else {
            self.too_deep.get_or_insert(span);
            Expr::Missing
        };
        self.arena.push(first, expr, span, node)
    }

    /// Adds an expression with no children and no node of its own.
    fn leaf(&mut self, span: Span, expr: Expr) -> ExprId {
        self.add(span, None, |_| expr)
    }

    fn expr(&mut self, node: &Node<'_>) -> ExprId {
        let span = span_of(node.location());
        self.add(span, NodeKind::of(node), |this| this.dispatch(node, span))
    }

    fn optional(&mut self, node: Option<Node<'_>>) -> Option<ExprId> {
        node.map(|node| self.expr(&node))
    }

    /// Makes a list of what `fill` pushes on `open_items`.
    fn list_with(&mut self, fill: impl FnOnce(&mut Self)) -> ExprList {
        let base = self.open_items.len();
        fill(self);
        let (lists, items) = (&mut self.arena.lists, self.open_items.drain(base..));
        if items.len() == 0 {
            return ExprList::default();
        }
        let header = ExprId::at(lists.len() as u32);
        lists.push(ExprId::at(items.len() as u32));
        lists.extend(items);
        ExprList(Some(header))
    }

    fn list_by(
        &mut self,
        nodes: &NodeList<'_>,
        lower: impl Fn(&mut Self, &Node<'_>) -> ExprId,
    ) -> ExprList {
        self.list_with(|this| {
            for node in nodes {
                let item = lower(this, &node);
                this.open_items.push(item);
            }
        })
    }

    fn list(&mut self, nodes: &NodeList<'_>) -> ExprList {
        self.list_by(nodes, Self::expr)
    }

    fn list_of(&mut self, items: impl IntoIterator<Item = ExprId>) -> ExprList {
        self.list_with(|this| this.open_items.extend(items))
    }

    fn sequence(&mut self, statements: Option<StatementsNode<'_>>) -> Expr {
        Expr::Sequence(statements.map(|node| self.list(&node.body())).unwrap_or_default())
    }

    fn sequence_of(&mut self, node: &Node<'_>) -> Expr {
        let item = self.expr(node);
        Expr::Sequence(self.list_of([item]))
    }

    /// A sequence, or `nil` at the end of `parent` when there are no statements.
    fn statements(&mut self, statements: Option<StatementsNode<'_>>, parent: Span) -> ExprId {
        let statements = statements.filter(|node| !node.body().is_empty());
        self.or_nil(statements.map(|node| node.as_node()), parent)
    }

    fn or_nil(&mut self, node: Option<Node<'_>>, parent: Span) -> ExprId {
        self.optional(node).unwrap_or_else(|| self.leaf(Span::empty_at(parent.end), Expr::Nil))
    }

    /// What remains of `receiver.` or `scope::` when no name follows.
    fn unfinished(&mut self, receiver: Option<Node<'_>>, span: Span) -> Expr {
        let receiver = self.optional(receiver);
        let missing = self.leaf(Span::empty_at(span.end), Expr::Missing);
        Expr::Sequence(self.list_of(receiver.into_iter().chain([missing])))
    }

    fn line_number(&self, offset: u32) -> u32 {
        self.text.line_number(self.map.map_or(offset, |map| map.offset(offset)))
    }

    fn name(&self, id: ConstantId<'_>) -> Name {
        let bytes = id.as_slice();
        *self.names.borrow_mut().entry(bytes).or_insert_with(|| self.name_of(bytes))
    }

    fn name_of(&self, bytes: &[u8]) -> Name {
        Name::new(&self.text.decode(bytes))
    }
}
