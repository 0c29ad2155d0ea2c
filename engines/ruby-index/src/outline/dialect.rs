//! What frameworks tell the walk. It sees one file, so they can go by names alone.

use rigor_ruby_syntax::Name;

/// The same for every project, so that an outline depends on nothing but its file.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// Whether a call of this name is outlined wherever it stands, and not only in a class body.
    pub is_macro: fn(Name) -> bool,
    /// Whether a call's block is a class body, and whose.
    pub block_scope: fn(&BlockCall) -> Option<BlockScope>,
    /// The class or module that a call gives, by the last segment of its receiver and by its name.
    pub module_given_by: fn(Option<Name>, Name) -> Option<GivenModule>,
}

/// A call with a block, outside any method.
pub struct BlockCall {
    pub name: Name,
    /// The last segment of its receiver, which is a constant if there is one.
    pub receiver: Option<Name>,
    pub has_arguments: bool,
    /// Its first argument, if that is a symbol.
    pub subject: Option<Name>,
    pub enclosure: Enclosure,
}

/// What a call stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enclosure {
    TopLevel,
    ClassBody,
    /// The block of a [`BlockScope::Subclass`].
    Subclass,
    /// A block that may run with any `self`.
    UnknownBlock,
}

/// The class or module whose body a block is.
#[derive(Clone, Copy)]
pub enum BlockScope {
    /// Each class that includes the module around the call.
    Hosts,
    /// The module of this name, inside the one around the call.
    Module(Name),
    /// The class at this full path, which is defined elsewhere.
    Reopened(&'static str),
    /// A new class, below the enclosing one of its kind or else below one that we do not know. The
    /// call is outlined as that class's first macro.
    Subclass,
}

#[derive(Clone, Copy)]
pub enum GivenModule {
    /// One that is like the receiver.
    Receiver,
    /// One that the framework makes up, under a name that ends in `>`.
    MadeUp(Name),
}
