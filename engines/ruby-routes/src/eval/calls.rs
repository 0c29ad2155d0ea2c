//! Decides what a call means: a routing method, one of the files' own, Ruby's, or unknown.

use std::mem;

use rigor_ruby_syntax::{Call, Expr, Name};

use super::Use;
use crate::Place;
use crate::definitions::Code;
use crate::pattern::HOLE;
use crate::reader::Reader;
use crate::syntax::mutates;
use crate::value::{Arguments, Hash, Value, flatten};

/// Methods of `Kernel` and `Module` that draw no routes. A required file draws in its own block.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "abort", "exit", "fail", "load", "p", "pp", "print", "private", "puts", "raise", "require",
    "require_dependency", "require_relative", "warn",
];

impl Reader<'_> {
    pub(super) fn call(&mut self, frame: usize, call: &Call, usage: Use) -> Value {
        let code = self.frames[frame].code;
        let place = Place { file: code.file, span: call.name_span() };
        if self.note_drawing(frame, call, place) {
            return Value::Unknown;
        }
        let receiver = match call.receiver {
            Some(receiver) => self.value(frame, receiver),
            None => Value::Mapper(self.scope.merged_options.clone()),
        };
        let values = self.values(frame, call.args);
        let arguments = Arguments { values, block: self.optional(frame, call.block, Use::Value) };
        if let Some(target) = call.receiver.filter(|_| mutates(call.name)) {
            let (after, result) =
                self.mutate(receiver.clone(), call.name.as_str(), &arguments.values);
            if !matches!(receiver, Value::Mapper(_)) {
                self.assign(frame, target, after);
                return result;
            }
        }
        let outer = mem::replace(&mut self.place, place);
        let value = match receiver {
            Value::Mapper(options) => self.call_mapper(frame, call.name, options, arguments, usage),
            Value::Constant(name)
                if !matches!(call.name.as_str(), "each" | "each_pair" | "map") =>
            {
                self.call_constant(&name, call.name, arguments, usage)
            }
            receiver => self.call_value(&receiver, call.name.as_str(), arguments, usage),
        };
        self.place = outer;
        value
    }

    /// Makes a module's methods the mapper's.
    pub(crate) fn adopt_macros(&mut self, module: Code) {
        for (_, expr) in self.body(module).exprs() {
            if let Expr::Def { receiver: None, name, body, .. } = *expr {
                self.macros.insert(name, Code { body, ..module });
            }
        }
    }

    fn call_mapper(
        &mut self,
        frame: usize,
        name: Name,
        mut merged: Hash,
        mut arguments: Arguments,
        usage: Use,
    ) -> Value {
        match name.as_str() {
            "lambda" | "proc" => return arguments.block,
            "block_given?" => {
                return self.frames[frame].block.truth().map_or(Value::Unknown, Value::Bool);
            }
            "Array" if arguments.first().is_exact() => {
                return Value::List(arguments.first().items().to_vec());
            }
            harmless if HARMLESS.contains(&harmless) => {}
            _ if self.set.is_none() => {
                self.call_block_with_anything(&arguments.block, Use::Statement)
            }
            "send" | "public_send" | "__send__"
                if arguments.first().is_exact() && !arguments.values.is_empty() =>
            {
                let name = Name::new(&arguments.values.remove(0).text());
                return self.call_mapper(frame, name, merged, arguments, usage);
            }
            "instance_eval" | "instance_exec" | "eval" => {
                match (&arguments.block, arguments.first()) {
                    (Value::Nil, Value::Contents(path)) => self.evaluate_files(&path),
                    (Value::Nil, _) => self.doubt_scope(),
                    (block, _) => return self.call_block(block, arguments.values, usage),
                }
            }
            "draw" => self.draw(&arguments.first().text()),
            "extend" => arguments.values.iter().for_each(|module| self.extend(module)),
            "with_options" => {
                merged.merge(arguments.first().hash());
                self.with_options(merged, &arguments.block);
            }
            _ => {
                if merged != Hash::default() {
                    merged.merge(arguments.take_options());
                    arguments.values.push(Value::Hash(merged));
                }
                return self.call_macro(name, arguments, usage);
            }
        }
        Value::Unknown
    }

    fn call_macro(&mut self, name: Name, arguments: Arguments, usage: Use) -> Value {
        // A method that overrides one of Rails's is taken to do what that does.
        if self.routing_method(name.as_str(), arguments.clone()) {
            return Value::Unknown;
        } else if let Some(&method) = self.macros.get(&name) {
            return self.call_method(method, arguments, usage);
        } else if self.gem_macro(name.as_str(), arguments.clone())
            || (usage == Use::Value && !arguments.has_mapper())
        {
            return Value::Unknown;
        }
        self.doubt_scope();
        // It may put its block's routes under any path, and their controllers in any module.
        let mut scope = self.scope.clone().under_path(HOLE);
        scope.module = Some(HOLE.into());
        self.within(scope, |this| {
            this.maybe(|this| this.call_block_with_anything(&arguments.block, usage))
        });
        Value::Unknown
    }

    fn with_options(&mut self, options: Hash, block: &Value) {
        let mut scope = self.scope.clone();
        if !matches!(*block, Value::Block(closure) if self.arity(closure) > 0) {
            scope.merged_options = options.clone();
        }
        self.within(scope, |this| {
            this.call_block(block, vec![Value::Mapper(options)], Use::Statement)
        });
    }

    fn extend(&mut self, module: &Value) {
        let bodies = match module {
            Value::Constant(name) => self.wanted_module(name),
            _ => Vec::new(),
        };
        if bodies.is_empty() {
            return self.doubt_scope();
        }
        bodies.iter().for_each(|&body| self.adopt_macros(body));
        if let Some(hook) = self.singleton_method(&bodies, Name::new("extended")) {
            let values = vec![Value::Mapper(Hash::default())];
            self.call_method(hook, Arguments { values, block: Value::Nil }, Use::Statement);
        }
    }

    fn call_constant(
        &mut self,
        constant: &str,
        name: Name,
        arguments: Arguments,
        usage: Use,
    ) -> Value {
        if let Some(value) = super::loading::file_method(constant, name.as_str(), &arguments.values)
        {
            return match arguments.block {
                Value::Nil => value,
                _ => self.call_value(&value, "each", arguments, usage),
            };
        }
        let is_given_mapper = arguments.has_mapper();
        let may_draw = ["route", "draw"].iter().any(|word| name.as_str().contains(word));
        match (constant, name.as_str()) {
            ("Proc", "new") => return arguments.block,
            ("ActiveAdmin", "routes") => self.active_admin(),
            _ if self.set.is_some()
                && (is_given_mapper || (may_draw && usage == Use::Statement)) =>
            {
                let bodies = self.wanted_module(constant);
                match self.singleton_method(&bodies, name) {
                    Some(method) => return self.call_method(method, arguments, usage),
                    None => self.doubt_scope(),
                }
            }
            _ => return self.call_value(&Value::Unknown, name.as_str(), arguments, usage),
        }
        Value::Unknown
    }

    fn call_value(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: Arguments,
        usage: Use,
    ) -> Value {
        let is_given_mapper = arguments.has_mapper();
        let Arguments { values, block } = arguments;
        match (name, &block) {
            ("call" | "[]" | "yield", _) if matches!(receiver, Value::Block(_)) => {
                return self.call_block(receiver, values, usage);
            }
            ("call", _) => return self.unknown_code(usage),
            _ if is_given_mapper => self.doubt_scope(),
            (_, Value::Nil) => return self.core_method(receiver, name, &values),
            ("each" | "each_pair" | "map" | "collect" | "flat_map", _) => {
                let usage = if name.starts_with("each") { Use::Statement } else { usage };
                let results = self
                    .for_each(receiver, |this, item| this.call_block(&block, vec![item], usage));
                return match (name, results) {
                    ("each" | "each_pair", _) => receiver.clone(),
                    ("flat_map", Some(results)) => Value::List(flatten(&results)),
                    (_, results) => results.map_or(Value::Unknown, Value::List),
                };
            }
            ("each_with_index", _) => {
                let mut indices = (0..).map(Value::Integer);
                let is_list = matches!(receiver, Value::List(_));
                self.for_each(receiver, |this, item| {
                    let index = indices.next().filter(|_| is_list).unwrap_or(Value::Unknown);
                    this.call_block(&block, vec![item, index], Use::Statement)
                });
            }
            // Outside a block of routes, this is how `initializer` and `to_prepare` look.
            _ if self.set.is_none() => self.call_block_with_anything(&block, usage),
            _ => self.maybe(|this| this.call_block_with_anything(&block, usage)),
        }
        Value::Unknown
    }

    fn singleton_method(&self, modules: &[Code], wanted: Name) -> Option<Code> {
        modules.iter().find_map(|&module| {
            self.body(module).exprs().find_map(|(_, expr)| match *expr {
                Expr::Def { receiver: Some(_), name, body, .. } if name == wanted => {
                    Some(Code { body, ..module })
                }
                _ => None,
            })
        })
    }
}
