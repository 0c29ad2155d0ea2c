//! What the name of a method says of it, whoever defines it.

use std::sync::LazyLock;

use rigor_ruby_signatures::{Builtins, Libraries, RubyVersion, Side};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::Type;
use rustc_hash::FxHashMap;

/// Every call asks, so all the answers are in one small table.
#[derive(Clone, Copy, Default)]
pub(super) struct Conventions {
    /// What it returns on any receiver, by a convention that Ruby itself relies on.
    pub(super) result: Option<Type>,
    pub(super) is_never_overridden: bool,
    pub(super) keeps_arguments: bool,
    pub(super) defers_block: bool,
    /// It changes a string or container.
    pub(super) mutates: bool,
    pub(super) yields_receiver: bool,
    /// It gives its receiver back if that is of the class asked for.
    pub(super) converts: bool,
    pub(super) returns_receiver: bool,
    pub(super) expects_receiver_to_raise: bool,
    pub(super) may_be_annotation: bool,
}

impl Conventions {
    pub(super) fn of(method: Name) -> Self {
        static TABLE: LazyLock<FxHashMap<Name, Conventions>> = LazyLock::new(table);
        TABLE.get(&method).copied().unwrap_or_default()
    }
}

fn table() -> FxHashMap<Name, Conventions> {
    let mut table = FxHashMap::default();
    let mut mark = |methods: &[&str], set: fn(&mut Conventions)| {
        methods.iter().for_each(|method| set(table.entry(Name::new(method)).or_default()));
    };
    mark(&["to_s", "to_str", "inspect"], |it| it.result = Some(Type::STRING));
    mark(&["to_i", "to_int", "object_id", "bytesize"], |it| it.result = Some(Type::INTEGER));
    mark(&["to_f"], |it| it.result = Some(Type::FLOAT));
    mark(&["to_sym"], |it| it.result = Some(Type::SYMBOL));
    mark(PREDICATES, |it| it.result = Some(Type::BOOL));
    mark(NEVER_OVERRIDDEN, |it| it.is_never_overridden = true);
    mark(KEEPING_ARGUMENTS, |it| it.keeps_arguments = true);
    mark(DEFERRING_BLOCK, |it| it.defers_block = true);
    mark(&mutators(), |it| it.mutates = true);
    mark(&["tap", "then", "yield_self"], |it| it.yields_receiver = true);
    mark(&["to_a", "to_ary", "to_h", "to_hash", "to_set"], |it| it.converts = true);
    mark(&["freeze", "itself", "each"], |it| it.returns_receiver = true);
    mark(&["must_raise", "should", "should_not"], |it| it.expects_receiver_to_raise = true);
    mark(&["dump_type", "assert_type"], |it| it.may_be_annotation = true);
    table
}

fn mutators() -> Vec<&'static str> {
    let core = Builtins::new(RubyVersion::default(), Libraries::core());
    let classes =
        ["String", "Array", "Hash", "Set"].into_iter().filter_map(|name| core.class(name));
    let methods = classes.flat_map(|class| core.methods(class, Side::Instance));
    methods.filter(|method| method.mutates()).map(|method| method.name()).collect()
}

/// These give `true` or `false`.
#[rustfmt::skip]
const PREDICATES: &[&str] = &[
    "nil?", "is_a?", "kind_of?", "instance_of?", "respond_to?", "frozen?", "equal?", "!", "==",
    "!=", "eql?", "empty?", "include?", "key?", "has_key?", "start_with?", "end_with?", "match?",
    "zero?", "any?", "all?", "none?", "present?", "blank?",
];

/// Even a class with unknown ancestors can be trusted to mean Ruby's own method by these.
#[rustfmt::skip]
const NEVER_OVERRIDDEN: &[&str] = &[
    "raise", "new", "loop", "lambda", "proc", "block_given?", "throw", "catch", "class", "nil?",
    "is_a?", "freeze", "tap", "require", "require_relative", "Integer", "Float", "String", "Array",
    "sprintf", "__method__", "exit", "abort", "binding",
];

/// Ruby's own methods that may hand their arguments to other code, or hold on to them.
#[rustfmt::skip]
const KEEPING_ARGUMENTS: &[&str] = &[
    "new", "initialize", "call", "yield", "[]", "send", "__send__", "public_send",
    "instance_variable_set", "class_variable_set", "const_set", "local_variable_set",
    "thread_variable_set", "throw", "resume", "enq", "push", "<<", "[]=", "start", "with",
    "each_with_object", "with_object", "inject", "reduce", "read", "readpartial", "sysread",
    "read_nonblock", "Array", "enum_for", "to_enum", "bind_call",
];

/// Ruby's own methods that keep their block for later.
#[rustfmt::skip]
const DEFERRING_BLOCK: &[&str] = &[
    "new", "initialize", "start", "fork", "at_exit", "trap", "define_finalizer", "trace",
    "trace_var", "produce", "enum_for", "to_enum", "chunk", "chunk_while", "slice_when",
    "slice_before", "slice_after",
];
