//! Calls of blocks and of the files' own methods, and loops.

use std::collections::VecDeque;
use std::mem;

use rigor_ruby_syntax::{Expr, Jump, ParamKind, Params};

use super::Use;
use crate::definitions::Code;
use crate::reader::Reader;
use crate::value::{Arguments, Closure, Hash, Value};

impl Reader<'_> {
    /// Reads the block of a routing method.
    pub(crate) fn yield_to(&mut self, block: &Value) {
        self.call_block(block, Vec::new(), Use::Statement);
    }

    pub(crate) fn call_block(&mut self, block: &Value, values: Vec<Value>, usage: Use) -> Value {
        match (block, values.split_first()) {
            (Value::Nil, _) => Value::Nil,
            (Value::Block(closure), _) => self.call_closure(*closure, values, usage),
            (Value::Symbol(name), Some((receiver, rest))) => self.core_method(receiver, name, rest),
            _ => self.unknown_code(usage),
        }
    }

    /// Reads a block that some unknown method may call with anything.
    pub(crate) fn call_block_with_anything(&mut self, block: &Value, usage: Use) {
        if let Value::Block(closure) = *block {
            self.call_closure(closure, vec![Value::Unknown; self.arity(closure)], usage);
            self.jump = None;
        }
    }

    pub(super) fn call_method(&mut self, code: Code, arguments: Arguments, usage: Use) -> Value {
        let body = self.body(code);
        let frame = self.open_frame(code, arguments.block.clone());
        self.bind(frame, &body.params, arguments);
        self.until_jump(|_| true, |this| this.evaluate(frame, body.root, usage))
    }

    pub(super) fn unknown_code(&mut self, usage: Use) -> Value {
        if usage == Use::Statement {
            self.doubt_scope();
        }
        Value::Unknown
    }

    pub(crate) fn arity(&self, Closure { frame, block }: Closure) -> usize {
        match &self.body(self.frames[frame].code)[block] {
            Expr::Block { params, .. } => params.list.len(),
            _ => 0,
        }
    }

    /// Visits each item, or one that stands for all of them. Gives the results if there is one
    /// for each item.
    pub(super) fn for_each(
        &mut self,
        collection: &Value,
        mut visit: impl FnMut(&mut Self, Value) -> Value,
    ) -> Option<Vec<Value>> {
        let (items, others) = match collection {
            Value::List(items) => (items.clone(), None),
            Value::Hash(Hash { entries, is_open }) => {
                let pairs =
                    entries.iter().cloned().map(|(key, value)| Value::List(vec![key, value]));
                (pairs.collect(), is_open.then_some(Value::Unknown))
            }
            Value::Glob(path) => (Vec::new(), Some(Value::String(path.clone()))),
            other => {
                if let Value::Constant(name) = other {
                    self.wanted_module(name);
                }
                (Vec::new(), Some(Value::Unknown))
            }
        };
        let mut results = Vec::new();
        for item in items {
            results.push(visit(self, item));
            self.jump.take_if(|(kind, _)| *kind == Jump::Next);
            if self.jump.is_some() {
                self.jump.take_if(|(kind, _)| *kind == Jump::Break);
                return None;
            }
        }
        let Some(any) = others else { return Some(results) };
        self.maybe(|this| visit(this, any));
        None
    }

    fn call_closure(&mut self, closure: Closure, mut values: Vec<Value>, usage: Use) -> Value {
        let frame = closure.frame;
        let Expr::Block { params, body, lambda } =
            &self.body(self.frames[frame].code)[closure.block]
        else {
            return Value::Unknown;
        };
        self.frames[frame].locals[params.locals.indices()].fill(None);
        if params.list.len() > 1 && !lambda {
            match &values[..] {
                [Value::List(items)] => values = items.clone(),
                [Value::Unknown] => values.resize(params.list.len(), Value::Unknown),
                _ => {}
            }
        }
        self.bind(frame, params, Arguments { values, block: Value::Nil });
        self.until_jump(
            |jump| *lambda || jump == Jump::Next,
            |this| this.evaluate(frame, *body, usage),
        )
    }

    /// The value of a body, or that of a jump which `ends` it.
    pub(super) fn until_jump(
        &mut self,
        ends: impl Fn(Jump) -> bool,
        work: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let outer = (self.is_conditional, mem::take(&mut self.may_have_jumped));
        let value = work(self);
        let may_have_left_early = self.may_have_jumped;
        (self.is_conditional, self.may_have_jumped) = outer;
        let value = self.jump.take_if(|(kind, _)| ends(*kind)).map_or(value, |(_, value)| value);
        if may_have_left_early { Value::Unknown } else { value }
    }

    fn bind(&mut self, frame: usize, params: &Params, mut arguments: Arguments) {
        use ParamKind::{
            Block, KeywordRest, Optional, OptionalKeyword, Required, RequiredKeyword, Rest,
        };
        let body = self.body(self.frames[frame].code);
        let mut kinds = params.list.iter().map(|param| param.kind);
        let has_keywords =
            kinds.any(|it| matches!(it, RequiredKeyword | OptionalKeyword | KeywordRest));
        let mut keywords = if has_keywords { arguments.take_options() } else { Hash::default() };
        let mut values = VecDeque::from(arguments.values);
        for param in &params.list {
            let given = match param.kind {
                Required | Optional => values.pop_front(),
                Rest => Some(Value::List(values.drain(..).collect())),
                RequiredKeyword | OptionalKeyword => {
                    keywords.take(body.locals[param.local.index()].name.as_str())
                }
                KeywordRest => Some(Value::Hash(keywords.clone())),
                Block => Some(arguments.block.clone()),
            };
            let value = given.unwrap_or_else(|| self.optional(frame, param.default, Use::Value));
            match param.destructure {
                Some(targets) => self.assign(frame, targets, value),
                None => self.frames[frame].locals[param.local.index()] = Some(value),
            }
        }
    }
}
