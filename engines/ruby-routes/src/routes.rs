//! What is read, as plain data.

use std::collections::BTreeSet;

use rigor_ruby_syntax::Span;

use crate::NamePattern;

/// The result of [`read`](crate::read).
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// What the files say.
    pub routes: Routes,
    /// Where they say it.
    pub places: Places,
    /// Constants, as written, that no given file defines and that the routes depend on: a module
    /// of macros, a mounted engine, a list to loop over.
    pub wanted_constants: BTreeSet<String>,
}

/// Routes and helpers. They hold no positions, so an edit that only moves them leaves them equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Routes {
    /// In Rails's order. Conditional routes may share a name.
    pub routes: Vec<Route>,
    /// The helpers that have no route of their own, as `direct` makes them.
    pub helpers: Vec<Helper>,
    /// The parts that could not be read.
    pub doubts: Vec<Doubt>,
}

/// A place for each item of the list of the same name in [`Routes`].
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "they mirror `Routes`")]
pub struct Places {
    pub routes: Vec<Place>,
    pub helpers: Vec<Place>,
    pub doubts: Vec<Place>,
}

/// Where a call is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// An index into the files that were read.
    pub file: usize,
    /// The name of the method, such as `get`.
    pub span: Span,
}

/// Whose routes these are. Each set has its own helpers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RouteSet {
    /// `Rails.application.routes`
    Application,
    /// An engine's, by the name of its class.
    Engine(String),
}

/// One line of `rails routes`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    /// Whose it is.
    pub set: RouteSet,
    /// The name of its helpers, without `_path` or `_url`.
    pub name: Option<String>,
    /// In capitals. Empty if it takes any verb, or if the verbs are computed.
    pub verbs: Vec<String>,
    /// Such as `/posts/:id(.:format)`. `None` if a part of it is computed.
    pub path: Option<String>,
    /// The parts that a helper must be given, in order: those outside parentheses that have no
    /// default. Without a `path` there may be more.
    pub required: Vec<String>,
    /// What answers it.
    pub target: Target,
    /// What made it.
    pub origin: Origin,
    /// Whether it exists only under a condition that could not be decided.
    pub is_conditional: bool,
}

/// What answers a route.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A controller's action. Either is `None` if it is computed or is a part of the path.
    Action {
        /// Such as `admin/posts`.
        controller: Option<String>,
        /// Such as `show`.
        action: Option<String>,
    },
    /// A mounted constant, as written. For an engine, the route's name is also that of the method
    /// which gives the engine's helpers, as in `blog.posts_path`.
    Mount(String),
    /// A redirect, a Rack application, or something computed.
    Other,
}

/// What made a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A call of its own, such as `get` or `root`.
    Written,
    /// `resources` or `resource`, which implies it whether or not the action exists.
    Resource,
    /// A gem, or its macro.
    Gem,
}

/// A `_path` and a `_url` helper with no route behind them, whose arguments are not known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Helper {
    /// Whose they are.
    pub set: RouteSet,
    /// Without `_path` or `_url`.
    pub name: String,
}

/// Something that could not be read, and that may add routes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Doubt {
    /// Where it may add them.
    pub set: RouteSet,
    /// The names that they may have, without `_path` or `_url`.
    pub names: NamePattern,
}
