//! What a method's callers need to know of it.

use rigor_ruby_syntax::{Body, Expr, ExprId, LocalId, Name, ParamKind, Params, Variable};
use smallvec::SmallVec;

/// A method's parameters, and what it does with its block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    pub params: SmallVec<[(ParamKind, Name); 4]>,
    pub block_use: BlockUse,
    /// Every run gets to a `yield`.
    pub needs_block: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BlockUse {
    /// Only `yield` reaches it.
    #[default]
    Yields,
    /// It is run before the method returns, with its own `self`, but not by `yield` alone.
    Calls,
    /// It may be kept, or run with another `self`.
    Unknown,
}

impl Interface {
    pub fn of(body: &Body) -> Self {
        Self {
            params: Self::params(body, &body.params),
            block_use: block_use(body),
            needs_block: needs_block(body),
        }
    }

    fn params(body: &Body, params: &Params) -> SmallVec<[(ParamKind, Name); 4]> {
        params
            .list
            .iter()
            .map(|param| (param.kind, body.locals[param.local.index()].name))
            .collect()
    }

    pub fn count(&self, kind: ParamKind) -> usize {
        self.params.iter().filter(|param| param.0 == kind).count()
    }
}

/// The fewest and the most positional arguments.
pub type Arity = (u8, Option<u8>);

/// The arity of a block that is run as a lambda or a method; `None` if it has keywords.
pub fn arity(params: &Params) -> Option<Arity> {
    let count = |kind| params.list.iter().filter(|param| param.kind == kind).count();
    let keywords = count(ParamKind::RequiredKeyword)
        + count(ParamKind::OptionalKeyword)
        + count(ParamKind::KeywordRest);
    let fewest = u8::try_from(count(ParamKind::Required)).ok().filter(|_| keywords == 0)?;
    let most = u8::try_from(usize::from(fewest) + count(ParamKind::Optional)).ok()?;
    Some((fewest, (count(ParamKind::Rest) == 0).then_some(most)))
}

/// Whether a method has parameters, and each of its loops is over a variable.
pub(super) fn is_led_by_arguments(body: &Body) -> bool {
    let starts_at_local = |mut id: ExprId| loop {
        match &body[id] {
            Expr::Call(call)
                if let Some(inner) = call.receiver.or(body[call.args].first().copied()) =>
            {
                id = inner
            }
            other => break matches!(other, Expr::Variable(Variable::Local(_)) | Expr::Array(_)),
        }
    };
    let loops = body.exprs().filter_map(|(_, expr)| match expr {
        Expr::Call(call) if call.block.is_some() && call.name.as_str().starts_with("each") => {
            call.receiver
        }
        _ => None,
    });
    body.params.list.iter().any(|it| it.kind != ParamKind::Block)
        && loops.into_iter().all(starts_at_local)
}

fn needs_block(body: &Body) -> bool {
    let Some((first, _)) = body.exprs().find(|(_, expr)| matches!(expr, Expr::Yield(_))) else {
        return false;
    };
    let may_skip = |(id, expr): (ExprId, &Expr)| match expr {
        Expr::Jump { .. } => id < first,
        Expr::Call(call) if matches!(call.name.as_str(), "block_given?" | "raise") => true,
        Expr::Call(call) if !call.safe => false,
        Expr::Sequence(_) | Expr::Assign { .. } | Expr::Yield(_) => false,
        _ => body.contains(id, first),
    };
    body.params.list.iter().all(|it| it.default.is_none()) && !body.exprs().any(may_skip)
}

fn block_use(body: &Body) -> BlockUse {
    let block = body.params.list.iter().find(|param| param.kind == ParamKind::Block);
    let is_block = |id: ExprId, local: LocalId| body[id] == Expr::Variable(Variable::Local(local));
    let (mut harmless_reads, mut yields_in_block) = (0, false);
    let mut last_yield = None;
    for (id, expr) in body.exprs() {
        match (expr, block) {
            (Expr::Super { block: None, .. }, _) => return BlockUse::Unknown,
            (Expr::Yield(_), _) => last_yield = Some(id),
            (Expr::If { condition, .. }, Some(block)) => {
                harmless_reads += u32::from(is_block(*condition, block.local));
            }
            (Expr::Call(call), _) => {
                let name = call.name.as_str();
                if let Some(block) = block {
                    let called =
                        call.receiver.is_some_and(|receiver| is_block(receiver, block.local))
                            && matches!(name, "call" | "yield" | "[]" | "nil?" | "arity" | "!");
                    let iterated = keeps_self(name)
                        && matches!(call.block.map(|id| &body[id]), Some(Expr::BlockPass(passed)) if is_block(*passed, block.local));
                    harmless_reads += u32::from(called) + u32::from(iterated);
                }
                // A `yield` inside a proc or a thread may run long after the method has returned.
                yields_in_block |=
                    matches!(name, "proc" | "lambda" | "new" | "start" | "define_method")
                        && call
                            .block
                            .zip(last_yield)
                            .is_some_and(|(block, at)| body.subtree(block).any(|id| id == at));
            }
            _ => {}
        }
    }
    match block.map(|block| body.locals[block.local.index()].reads) {
        _ if yields_in_block => BlockUse::Unknown,
        None | Some(0) => BlockUse::Yields,
        Some(reads) if reads <= harmless_reads => BlockUse::Calls,
        Some(_) => BlockUse::Unknown,
    }
}

/// Whether methods of this name, on whatever receiver, are known by custom to run their block at
/// once and to leave its `self` alone.
pub fn keeps_self(name: &str) -> bool {
    name.starts_with("each")
        || name.ends_with("_each")
        || matches!(
            name.trim_end_matches(['!', '?']),
            "map"
                | "collect"
                | "flat_map"
                | "collect_concat"
                | "filter_map"
                | "select"
                | "filter"
                | "reject"
                | "find"
                | "detect"
                | "find_all"
                | "find_index"
                | "index"
                | "rindex"
                | "any"
                | "all"
                | "none"
                | "one"
                | "count"
                | "sum"
                | "inject"
                | "reduce"
                | "sort"
                | "sort_by"
                | "min"
                | "max"
                | "min_by"
                | "max_by"
                | "group_by"
                | "partition"
                | "chunk"
                | "chunk_while"
                | "slice_when"
                | "take_while"
                | "drop_while"
                | "uniq"
                | "zip"
                | "cycle"
                | "grep"
                | "grep_v"
                | "to_h"
                | "with_index"
                | "with_object"
                | "times"
                | "upto"
                | "downto"
                | "step"
                | "loop"
                | "tap"
                | "then"
                | "yield_self"
                | "delete_if"
                | "keep_if"
                | "transform_values"
                | "transform_keys"
                | "fetch"
                | "merge"
                | "update"
                | "gsub"
                | "sub"
                | "scan"
                | "synchronize"
                | "open"
                | "foreach"
                | "chdir"
                | "glob"
                | "catch"
                | "transaction"
                | "index_by"
        )
}
