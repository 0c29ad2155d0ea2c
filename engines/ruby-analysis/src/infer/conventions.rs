//! What the name of a method says of it, whoever defines it.

use std::sync::LazyLock;

use rigor_ruby_signatures::{Builtins, Libraries, RubyVersion, Side};
use rigor_ruby_syntax::Name;
use rustc_hash::FxHashSet;

use crate::memo::Memo;
use crate::outline::keeps_self;
use crate::types::Type;

/// Worked out once for each name, since every call asks.
pub(super) struct Conventions {
    pub(super) result: Option<Type>,
    pub(super) is_never_overridden: bool,
    pub(super) keeps_self: bool,
    pub(super) keeps_arguments: bool,
    pub(super) defers_block: bool,
    /// It changes a string or container.
    pub(super) mutates: bool,
    pub(super) iterates: bool,
    /// It yields its receiver.
    pub(super) hands_itself_out: bool,
    /// It gives its receiver back if that is of the class asked for.
    pub(super) converts: bool,
    pub(super) returns_receiver: bool,
    pub(super) expects_receiver_to_raise: bool,
    pub(super) may_be_annotation: bool,
}

impl Conventions {
    pub(super) fn of(method: Name) -> &'static Self {
        static KNOWN: Memo<Name, Conventions> = Memo::new();
        KNOWN.get_ref(method, || Self::new(method.as_str()))
    }

    fn new(method: &str) -> Self {
        Self {
            result: customary_result(method),
            is_never_overridden: is_never_overridden(method),
            keeps_self: keeps_self(method),
            keeps_arguments: keeps_arguments(method),
            defers_block: defers_block(method),
            mutates: mutates(method),
            iterates: method.starts_with("each"),
            hands_itself_out: matches!(method, "tap" | "then" | "yield_self"),
            converts: matches!(method, "to_a" | "to_ary" | "to_h" | "to_hash" | "to_set"),
            returns_receiver: matches!(method, "freeze" | "itself" | "each"),
            expects_receiver_to_raise: matches!(method, "must_raise" | "should" | "should_not"),
            may_be_annotation: matches!(method, "dump_type" | "assert_type"),
        }
    }
}

fn mutates(method: &str) -> bool {
    static MUTATORS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let core = Builtins::new(RubyVersion::default(), Libraries::core());
        let classes =
            ["String", "Array", "Hash", "Set"].into_iter().filter_map(|name| core.class(name));
        let methods = classes.flat_map(|class| core.methods(class, Side::Instance));
        methods.filter(|method| method.mutates()).map(|method| method.name()).collect()
    });
    MUTATORS.contains(method)
}

/// What a method of this name returns on any receiver, by a convention that Ruby itself relies on.
fn customary_result(method: &str) -> Option<Type> {
    Some(match method {
        "to_s" | "to_str" | "inspect" => Type::STRING,
        "to_i" | "to_int" | "object_id" | "bytesize" => Type::INTEGER,
        "to_f" => Type::FLOAT,
        "to_sym" => Type::SYMBOL,
        "nil?" | "is_a?" | "kind_of?" | "instance_of?" | "respond_to?" | "frozen?" | "equal?"
        | "!" | "==" | "!=" | "eql?" | "empty?" | "include?" | "key?" | "has_key?"
        | "start_with?" | "end_with?" | "match?" | "zero?" | "any?" | "all?" | "none?" => {
            Type::BOOL
        }
        _ => return None,
    })
}

/// Whether even a class with unknown ancestors can be trusted to mean Ruby's own method by this name.
fn is_never_overridden(method: &str) -> bool {
    matches!(
        method,
        "raise"
            | "new"
            | "loop"
            | "lambda"
            | "proc"
            | "block_given?"
            | "throw"
            | "catch"
            | "class"
            | "nil?"
            | "is_a?"
            | "freeze"
            | "tap"
            | "require"
            | "require_relative"
            | "Integer"
            | "Float"
            | "String"
            | "Array"
            | "sprintf"
            | "__method__"
            | "exit"
            | "abort"
            | "binding"
    )
}

/// Whether one of Ruby's own methods may hand its arguments to other code, or hold on to them.
fn keeps_arguments(method: &str) -> bool {
    matches!(
        method,
        "new"
            | "initialize"
            | "call"
            | "yield"
            | "[]"
            | "send"
            | "__send__"
            | "public_send"
            | "instance_variable_set"
            | "class_variable_set"
            | "const_set"
            | "local_variable_set"
            | "thread_variable_set"
            | "throw"
            | "resume"
            | "enq"
            | "push"
            | "<<"
            | "[]="
            | "start"
            | "with"
            | "each_with_object"
            | "with_object"
            | "inject"
            | "reduce"
            | "read"
            | "readpartial"
            | "sysread"
            | "read_nonblock"
            | "Array"
            | "enum_for"
            | "to_enum"
            | "bind_call"
    )
}

/// Whether one of Ruby's own methods keeps its block for later.
fn defers_block(method: &str) -> bool {
    matches!(
        method,
        "new"
            | "initialize"
            | "start"
            | "fork"
            | "at_exit"
            | "trap"
            | "define_finalizer"
            | "trace"
            | "trace_var"
            | "produce"
            | "enum_for"
            | "to_enum"
            | "chunk"
            | "chunk_while"
            | "slice_when"
            | "slice_before"
            | "slice_after"
    )
}
