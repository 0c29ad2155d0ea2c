//! Calls that define methods and constants.

use std::collections::HashMap;

use rigor_ruby_syntax::Expr;

use super::Walk;
use super::literals::joined;
use super::message::Message;
use super::place::Place;
use super::scope::{Position, Scope};
use crate::built_in;
use crate::survey::{ConstantKind, Host, Names, RSPEC, VIEWS};

const READER: &[&str] = &[""];
const ACCESSOR: &[&str] = &["", "="];
const SETTING: &[&str] = &["", "=", "?"];

/// Calls in a class's body that are given names, and define nothing by them.
const MAKE_NO_METHOD: &str = "deprecate deprecate_constant extend include module_function private \
    private_class_method private_constant protected public raise remove_method ruby2_keywords \
    undef_method validate validates";

/// How the names of macros start that are given a method to call.
const CALLBACK_PREFIXES: [&str; 4] = ["after_", "around_", "before_", "skip_"];

impl<'a> Walk<'a> {
    pub(super) fn definer(&mut self, message: &Message<'a>, scope: &Scope) {
        let args = &message.args[..];
        let first = args.get(..1).unwrap_or_default();
        let (names, endings) = match message.name {
            "attr" | "attr_reader" | "cattr_reader" | "mattr_reader" => (args, READER),
            "attr_accessor"
            | "attr_writer"
            | "attr_internal"
            | "cattr_accessor"
            | "cattr_writer"
            | "mattr_accessor"
            | "mattr_writer"
            | "thread_mattr_accessor"
            | "config_accessor"
            | "thread_cattr_accessor" => (args, ACCESSOR),
            "class_attribute" => (args, SETTING),
            "alias_attribute" => (first, SETTING),
            "alias_method"
            | "define_method"
            | "define_singleton_method"
            | "redefine_method"
            | "instance_variable_set"
            | "attach_function"
            | "let"
            | "scope" => (first, READER),
            "def_delegator" | "def_instance_delegator" | "def_single_delegator" => {
                (args.rchunks(1).next().unwrap_or_default(), READER)
            }
            "def_delegators" | "def_instance_delegators" | "def_single_delegators" => {
                (args.get(1..).unwrap_or_default(), READER)
            }
            "delegate" | "instance_delegate" | "single_delegate" => {
                return self.delegate(message, scope);
            }
            "define_model_callbacks" => {
                let starts = Names::from(["after_", "around_", "before_"].map(str::to_owned));
                let names = joined([starts, self.with_endings(args, READER)].into_iter());
                return self.define_on(message, names, scope);
            }
            "autoload" | "const_set" => return self.constant(message, scope),
            "helper_method" => return self.define_in(VIEWS, args),
            "define_negated_matcher" | "alias_matcher" | "matcher" => {
                return self.define_in(RSPEC, first);
            }
            "define" if message.constant().is_some_and(|it| it.ends_with("Matchers")) => {
                return self.define_in(RSPEC, first);
            }
            _ => return self.other_call(message, scope),
        };
        let names = self.with_endings(names, endings);
        let is_unknown = |name: &String| name.trim_end_matches(['?', '!', '=']) == "%";
        // In a method the names may be a user's. In a class's body they are the gem's, and lost.
        if scope.position != Position::Method && !names.is_empty() && names.iter().all(is_unknown) {
            self.survey.answers_anything = true;
            self.survey.members_of(&scope.host).shared.is_incomplete |= !scope.is_singleton;
        }
        self.define_on(message, names, scope);
    }

    /// A call that Ruby does not provide may be a macro, as in `option :timeout`.
    fn other_call(&mut self, message: &Message<'a>, scope: &Scope) {
        let is_symbol = |it: &&Place| matches!(it.expr(), Expr::Symbol(_) | Expr::Splat(_));
        let is_in_class = matches!(scope.position, Position::ClassBody | Position::Block);
        let constant = message.constant();
        if matches!(constant.as_deref(), Some("Struct" | "Data")) {
            let fields = self.with_endings(&message.args, ACCESSOR);
            self.survey.other_methods.extend(fields);
        } else if message.receiver.is_none() && is_in_class {
            let is_callback = CALLBACK_PREFIXES.iter().any(|it| message.name.starts_with(it));
            if !is_callback && !MAKE_NO_METHOD.split_ascii_whitespace().any(|it| it == message.name)
            {
                let names: Vec<_> = message.args.iter().take_while(is_symbol).copied().collect();
                let names = self.with_endings(&names, SETTING);
                self.define(scope, names);
            }
        } else if let Some(setting) = message.name.strip_suffix('=')
            && message.receiver.is_some_and(is_config)
        {
            self.survey.other_methods.extend([setting.to_owned(), message.name.to_owned()]);
        }
    }

    /// Active Support's `delegate :a, to: :b`, and Forwardable's `delegate [:a] => :b`.
    fn delegate(&mut self, message: &Message<'a>, scope: &Scope) {
        let mut names = self.with_endings(&message.args, READER);
        let mut options = HashMap::new();
        for arg in &message.args {
            let Expr::Hash { entries, .. } = arg.expr() else { continue };
            for (key, value) in
                entries.iter().filter_map(|it| Some((arg.at(it.key?), arg.at(it.value))))
            {
                match key.expr() {
                    Expr::Symbol(option)
                        if matches!(option.as_str(), "to" | "prefix" | "allow_nil") =>
                    {
                        options.insert(option.as_str(), value);
                    }
                    _ => names.extend(self.literals.of(key)),
                }
            }
        }
        let prefix = match options.get("prefix") {
            Some(prefix) if *prefix.expr() == Expr::Bool(true) => options.get("to"),
            prefix => prefix,
        };
        if let Some(&prefix) = prefix {
            let parts = [self.literals.of(prefix), Names::from(["_".to_owned()]), names.clone()];
            names.extend(joined(parts.into_iter()));
        }
        self.define_on(message, names, scope);
    }

    fn constant(&mut self, message: &Message<'a>, scope: &Scope) {
        let outer = match scope.host_of(message.receiver) {
            Host::Declared(path) => path,
            // Without a resolver, only a constant that Ruby or Rails has is known to be this one.
            Host::Mentioned(reference) => match reference.0.last() {
                Some(path) if built_in::is_class(path) => path.clone(),
                _ => return,
            },
            Host::Framework(_) | Host::Anonymous | Host::Unknown => return,
        };
        let names = message.args.first().map(|&it| self.literals.of(it)).unwrap_or_default();
        for name in names.iter().filter(|it| is_constant_name(it)) {
            let is_top = matches!(outer.as_str(), "Object" | "Kernel");
            let path = if is_top { name.clone() } else { format!("{outer}::{name}") };
            self.survey.declare(path, ConstantKind::Value);
        }
    }

    fn define_on(&mut self, message: &Message<'a>, names: Names, scope: &Scope) {
        match message.receiver {
            None => self.define(scope, names),
            receiver => self.define(&scope.with_host(scope.host_of(receiver)), names),
        }
    }

    fn define_in(&mut self, namespace: &'static str, args: &[Place<'a>]) {
        let names = self.with_endings(args, READER);
        self.survey.members_of(&Host::Framework(namespace)).shared.names.extend(names);
    }

    /// Each name among the arguments, with each of the endings. Options are not names.
    fn with_endings(&self, args: &[Place<'a>], endings: &[&str]) -> Names {
        let args = args.iter().filter(|it| !matches!(it.expr(), Expr::Hash { .. }));
        let names = args.flat_map(|&it| self.literals.of(it)).filter(|it| !it.is_empty());
        names.flat_map(|name| endings.iter().map(move |it| format!("{name}{it}"))).collect()
    }
}

fn is_config(receiver: Place) -> bool {
    let Expr::Call(call) = *receiver.expr() else { return false };
    call.name.as_str() == "config" || call.receiver.is_some_and(|it| is_config(receiver.at(it)))
}

fn is_constant_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.chars().all(|it| it.is_alphanumeric() || it == '_')
}
