//! Who depends on a name without writing a call of it: Ruby, a library or a framework.

use rigor_ruby_frameworks::{Candidate, Reliance};
use rigor_ruby_index::{Callable, Method, Owner};
use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Expr, Name};

use super::navigator::Navigator;
use super::syntax::is_word;

/// What Ruby and its standard library call on any object that answers it.
#[rustfmt::skip]
const PROTOCOL: &[&str] = &[
    "_dump", "_load", "append_features", "call", "coerce", "const_added", "const_missing",
    "deconstruct", "deconstruct_keys", "each", "encode_with", "eql?", "exception", "extend_object",
    "extended", "hash", "included", "inherited", "init_with", "initialize", "initialize_clone",
    "initialize_copy", "initialize_dup", "inspect", "json_create", "marshal_dump", "marshal_load",
    "method_added", "method_missing", "prepend_features", "prepended", "pretty_print",
    "respond_to_missing?", "singleton_method_added", "succ", "to_a", "to_ary", "to_f", "to_h",
    "to_hash", "to_i", "to_int", "to_io", "to_json", "to_path", "to_proc", "to_regexp", "to_s",
    "to_str", "to_sym",
];

/// What libraries call on whatever they are handed as a stream, a coder, a logger or a formatter.
/// It counts only for a class that has all of one list.
const DUCK_TYPES: &[&[&str]] = &[&["load", "dump"], &["write", "close"], &["read", "rewind"]];

impl Navigator<'_> {
    /// `path` is that of a file that defines the method.
    pub(super) fn method_reliance(&self, owner: Owner, name: Name, path: &str) -> Option<Reliance> {
        let used = |reason| Some(Reliance { is_use: true, reason });
        let text = name.as_str();
        if PROTOCOL.contains(&text) || !text.bytes().next().is_some_and(is_word) {
            return used("Ruby calls it by its name");
        }
        if self.overridden_in_library(owner, name).is_some() {
            return used("it overrides a method of Ruby or of a library");
        }
        let completes_duck_type = |methods: &&[&str]| {
            methods.contains(&text)
                && methods.iter().all(|it| self.index.defines(owner, Name::new(it)))
        };
        let has_unread_ancestor =
            || self.relatives(owner).iter().any(|&it| self.is_unread(it.class));
        if DUCK_TYPES.iter().any(completes_duck_type)
            || self.index.is_defined_by_library(name) && has_unread_ancestor()
        {
            return used("a library that was not read may call it");
        }
        let is_public =
            self.own_methods(owner, name).iter().any(|it| it.visibility == Visibility::Public);
        let (hierarchy, method) = (&**self.index, Some(name));
        let candidate = Candidate { hierarchy, owner, method, is_public, path };
        let by_framework = self.model.frameworks.reliance(&candidate);
        match by_framework.is_none() && self.overrides_unread(owner, name) {
            true => used("its `super` leads to a method that was not read"),
            false => by_framework,
        }
    }

    /// Whether the method calls `super`, and the project has nothing there.
    fn overrides_unread(&self, owner: Owner, name: Name) -> bool {
        let calls_super = |method: &Method| {
            matches!(method.callable, Callable::Body(at) if method.name == name
                && self.model.files.body(at).exprs().any(|it| matches!(it.1, Expr::Super { .. })))
        };
        self.own_methods(owner, name).iter().any(calls_super)
            && self.index.dispatch_super(owner, name).methods.is_empty()
    }

    /// `path` is that of a file that declares the class.
    pub(super) fn class_reliance(&self, class: Name, path: &str) -> Option<Reliance> {
        let (hierarchy, owner) = (&**self.index, Owner::instance(class));
        let candidate = Candidate { hierarchy, owner, method: None, is_public: true, path };
        self.model.frameworks.reliance(&candidate)
    }

    /// Whether the class stands for one of a library that was not read.
    pub(super) fn is_unread(&self, class: Name) -> bool {
        let owner = Owner::instance(class);
        owner == Owner::unknown() || self.index.listed_as(owner).is_some()
    }
}
