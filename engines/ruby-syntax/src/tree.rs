//! The lowered tree: about forty kinds of expression, in one arena for each body.

use std::num::NonZero;
use std::ops::{Index, Range};

use smallvec::SmallVec;

use crate::text::ShortSpan;
use crate::{Name, NodeKind, Span};

/// One scope of local variables: a file, a class body or a method. Blocks stay inside it.
#[derive(Debug, Default)]
pub struct Body {
    /// A method's parameters or a template's strict locals; empty for other files and classes.
    pub params: Params,
    /// The expression whose value is the body's value.
    pub root: ExprId,
    /// Every local variable, those of nested blocks included, indexed by [`LocalId`].
    pub locals: Box<[Local]>,
    pub(crate) exprs: Box<[Expr]>,
    pub(crate) footprints: Box<[Footprint]>,
    /// Each list that is not empty: its length, written as an id, and then its items.
    pub(crate) lists: Box<[ExprId]>,
}

/// What a body keeps beside each expression.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub(crate) span: Span,
    pub(crate) node: Option<NodeKind>,
    /// The lowest position in its subtree. Three bytes hold those of the largest file.
    first: [u8; 3],
}

impl Footprint {
    pub(crate) fn new(span: Span, node: Option<NodeKind>, first: u32) -> Self {
        let [first @ .., 0] = first.to_le_bytes() else {
            panic!("a body has too many expressions")
        };
        Self { span, node, first }
    }
}

impl Body {
    /// Every expression. Children come before their parents, and a subtree's ids are contiguous.
    pub fn exprs(&self) -> impl ExactSizeIterator<Item = (ExprId, &Expr)> {
        self.exprs.iter().enumerate().map(|(id, expr)| (ExprId::at(id as u32), expr))
    }

    /// Where the expression is written.
    pub fn span(&self, id: ExprId) -> Span {
        self.footprints[id.index()].span
    }

    /// The prism node that the expression stands for; `None` for statement lists, clause
    /// wrappers and whatever the lowering made up.
    pub fn node(&self, id: ExprId) -> Option<NodeKind> {
        self.footprints[id.index()].node
    }

    /// How many expressions there are.
    #[expect(clippy::len_without_is_empty, reason = "a body always has its root")]
    pub fn len(&self) -> usize {
        self.exprs.len()
    }

    /// The direct children in the order of evaluation, a target before its value. A block's
    /// parameter defaults are among them; the bodies of methods and classes are not.
    pub fn children(&self, id: ExprId) -> impl DoubleEndedIterator<Item = ExprId> + use<> {
        let mut children = SmallVec::<[ExprId; 8]>::new();
        let mut end = id.position();
        while end > self.first(id) {
            let child = ExprId::at(end - 1);
            children.push(child);
            end = self.first(child);
        }
        children.into_iter().rev()
    }

    /// Whether `inner` is the expression or lies below it.
    pub fn contains(&self, id: ExprId, inner: ExprId) -> bool {
        (self.first(id)..=id.position()).contains(&inner.position())
    }

    /// Everything below the expression, and last the expression itself.
    pub fn subtree(&self, id: ExprId) -> impl DoubleEndedIterator<Item = ExprId> + use<> {
        (self.first(id)..id.position() + 1).map(ExprId::at)
    }

    #[inline]
    fn first(&self, id: ExprId) -> u32 {
        let [low, middle, high] = self.footprints[id.index()].first;
        u32::from_le_bytes([low, middle, high, 0])
    }
}

impl Index<ExprId> for Body {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.index()]
    }
}

impl Index<ExprList> for Body {
    type Output = [ExprId];

    #[inline]
    fn index(&self, list: ExprList) -> &[ExprId] {
        let Some(header) = list.0 else { return &[] };
        &self.lists[header.index() + 1..][..self.lists[header.index()].index()]
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The position in the table that this handle points into.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

handles! {
    /// A body within its file. The file's top level is the first.
    BodyId;
    /// A local variable within its body. Variables of different blocks never share an id.
    LocalId;
}

/// An expression within its body. It is stored plus one, so that an `Option<ExprId>` is no larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExprId(NonZero<u32>);

impl ExprId {
    /// The expression at this position of its body.
    #[inline]
    pub fn at(position: u32) -> Self {
        Self(NonZero::<u32>::MIN.saturating_add(position))
    }

    /// The position in the body's tables.
    #[inline]
    pub fn index(self) -> usize {
        self.position() as usize
    }

    #[inline]
    fn position(self) -> u32 {
        self.0.get() - 1
    }
}

impl Default for ExprId {
    fn default() -> Self {
        Self::at(0)
    }
}

/// A run of expressions; index the [`Body`] with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExprList(pub(crate) Option<ExprId>);

/// A local variable or parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local {
    /// As written. Anonymous parameters are `*`, `**` and `&`; `...` is all three.
    pub name: Name,
    /// How many places read it. `x += 1` and `x ||= 1` both read and write, and a
    /// bare `super` reads the parameters that it passes on.
    pub reads: u32,
    /// How many places bind it, a parameter list among them.
    pub writes: u32,
}

/// An expression.
///
/// The target of an assignment has the form of the matching read: [`Expr::Variable`],
/// [`Expr::Constant`], or the [`Expr::Call`] of the reader (`a.b`, `a[i]`). It may also be an
/// [`Expr::Destructure`]. Only a plain `a.b = 1` or `a[i] = 1` is a call of the writer.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum Expr {
    /// `nil`, also for an empty body or a missing value.
    Nil,
    /// `true` or `false`.
    Bool(bool),
    /// An integer; `None` if it does not fit.
    Integer(Option<i64>),
    /// A float.
    Float(f64),
    /// A literal of which only the class matters.
    Opaque(OpaqueClass),
    /// A string with no interpolation. Invalid UTF-8 is replaced.
    String(Box<str>),
    /// A symbol with no interpolation.
    Symbol(Name),
    /// A regular expression with no interpolation, by its source.
    Regexp(Box<str>),
    /// Text with interpolation, adjacent literals, or a command in backticks. Literal parts are
    /// [`Expr::String`].
    Interpolated { kind: TextKind, parts: ExprList },
    /// `[a, *b]`, also the implied array of `return a, b` and `x = a, b`.
    Array(ExprList),
    /// `{ k => v }`, or without `braces` the keywords of a call.
    Hash { entries: ThinList<HashEntry>, braces: bool },
    /// `a..b` or `a...b`.
    Range { start: Option<ExprId>, end: Option<ExprId>, exclusive: bool },
    /// `*a` among arguments, elements, `when` values or rescued classes.
    Splat(ExprId),
    /// `self`.
    SelfRef,
    /// A variable of any kind.
    Variable(Variable),
    /// `$1` by its number; zero for `$&` and the other back references.
    MatchGroup(u32),
    /// `A`, `::A` or `scope::A`.
    Constant { scope: ConstantScope, name: Name },
    /// `target = value`.
    Assign { target: ExprId, value: ExprId },
    /// `target += value`, `target ||= value` and the like.
    OpAssign { target: ExprId, op: AssignOp, value: ExprId },
    /// The targets of `a, *b, c = ...`, of `for a, b in ...` or of a parameter `(a, b)`.
    /// `rest` is `Some(None)` for a bare `*` or a trailing comma.
    Destructure { before: ExprList, rest: Option<Option<ExprId>>, after: ExprList },
    /// A method call, operators and `!` included.
    Call(Call),
    /// `super`. With no `args` it passes on the method's own.
    Super { args: Option<ExprList>, block: Option<ExprId> },
    /// `yield`.
    Yield(ExprList),
    /// `{ |x| ... }` or `do ... end` after a call, or a `lambda` written `-> { }`.
    Block { params: Box<Params>, body: ExprId, lambda: bool },
    /// `&value` after a call.
    BlockPass(ExprId),
    /// Statements, parentheses, `begin ... end` or `#{...}`. Empty, it is `nil`.
    Sequence(ExprList),
    /// `a && b`.
    And(ExprId, ExprId),
    /// `a || b`.
    Or(ExprId, ExprId),
    /// `if`, `?:`, and `unless` with its branches swapped.
    If { condition: ExprId, then: Option<ExprId>, otherwise: Option<ExprId> },
    /// `case ... when`.
    Case { subject: Option<ExprId>, clauses: ThinList<When>, otherwise: Option<ExprId> },
    /// `case ... in`. `x => p` is one clause with no `otherwise`, and `x in p` is one whose
    /// branches are `true` and `false`.
    Match { subject: ExprId, clauses: ThinList<In>, otherwise: Option<ExprId> },
    /// A pattern that is more than a value. Any other expression in a pattern is tested with
    /// `===`; a pin is an [`Expr::Sequence`] of what it pins.
    Pattern(Box<Pattern>),
    /// `/(?<name>.)/ =~ text`: the call, and the local variables that it binds.
    NamedCaptures { call: ExprId, targets: ExprList },
    /// A condition with hidden state or input: a flip-flop or a bare regular expression.
    HiddenCondition(ExprList),
    /// `while` or `until`. With `body_first` it is `begin ... end while`.
    While { condition: ExprId, body: ExprId, until: bool, body_first: bool },
    /// `for target in collection`.
    For { target: ExprId, collection: ExprId, body: ExprId },
    /// A body with `rescue`, `else` or `ensure`; also `a rescue b`.
    Begin(Box<Begin>),
    /// `return`, `break`, `next`, `redo` or `retry`.
    Jump { kind: Jump, value: Option<ExprId> },
    /// `defined?(a)`.
    Defined(ExprId),
    /// `def name` or `def receiver.name`, whose name starts at the byte `name_start`.
    Def { receiver: Option<ExprId>, name: Name, name_start: u32, body: BodyId },
    /// `class path < superclass`.
    Class { path: ExprId, superclass: Option<ExprId>, body: BodyId },
    /// `module path`.
    Module { path: ExprId, body: BodyId },
    /// `class << target`.
    SingletonClass { target: ExprId, body: BodyId },
    /// `alias new old`, of methods (symbols) or of global variables.
    Alias { new: ExprId, old: ExprId },
    /// `undef a, b`.
    Undef(ExprList),
    /// What the parser could not read.
    Missing,
}

// Expressions are a fifth of the memory of a check.
const _: () = assert!(size_of::<Expr>() <= 24);

/// A list behind a pointer that is small enough for an [`Expr`].
pub type ThinList<T> = Box<SmallVec<[T; 3]>>;

/// A method call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// How the call is written.
    pub form: CallForm,
    /// Whether it is written with `&.`.
    pub safe: bool,
    /// `None` for an implicit `self`.
    pub receiver: Option<ExprId>,
    /// The method, such as `size`, `name=`, `[]` or `-@`. `a.()` is `call` and `not a` is `!`.
    pub name: Name,
    pub(crate) name_span: ShortSpan,
    /// The arguments. Keywords are a last [`Expr::Hash`] without braces.
    pub args: ExprList,
    /// An [`Expr::Block`] or [`Expr::BlockPass`].
    pub block: Option<ExprId>,
}

impl Call {
    /// Where the name, operator or opening bracket is written.
    #[inline]
    pub fn name_span(&self) -> Span {
        self.name_span.into()
    }
}

/// How a call is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallForm {
    /// Any other form.
    Plain,
    /// A lone identifier, which might have been meant as a variable.
    Identifier,
    /// `a.b = c` or `a[b] = c`, whose value is the last argument.
    Assignment,
}

/// A variable. Names keep their sigils.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    /// `a`, also `it`, `_1` and forwarded anonymous parameters.
    Local(LocalId),
    /// `@a`
    Instance(Name),
    /// `@@a`
    Class(Name),
    /// `$a`
    Global(Name),
}

/// Where the search for a constant starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantScope {
    /// `A`
    Lexical,
    /// `::A`
    Root,
    /// `scope::A`
    Within(ExprId),
}

/// The class of an [`Expr::Opaque`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpaqueClass {
    /// `1r`
    Rational,
    /// `1i`
    Complex,
    /// `__FILE__`, or a template's text
    String,
    /// `__ENCODING__`
    Encoding,
}

/// What an [`Expr::Interpolated`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    /// A string.
    String,
    /// A symbol.
    Symbol,
    /// A regular expression.
    Regexp,
    /// The output of a command.
    Command,
}

/// The operator of an [`Expr::OpAssign`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignOp {
    /// `||=`
    Or,
    /// `&&=`
    And,
    /// `+=` and the like: the method, and where the operator is written.
    Call(Name, ShortSpan),
}

/// The keyword of an [`Expr::Jump`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "Ruby's keywords")]
pub enum Jump {
    Return,
    Break,
    Next,
    Redo,
    Retry,
}

/// One entry of a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HashEntry {
    /// `None` for `**value`.
    pub key: Option<ExprId>,
    /// The value, filled in for the shorthand `{ a: }`.
    pub value: ExprId,
}

/// A `when` clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct When {
    /// What is compared with the subject.
    pub tests: ExprList,
    /// What runs on a match.
    pub body: ExprId,
}

/// An `in` clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct In {
    /// What the subject must match.
    pub pattern: ExprId,
    /// A condition, and the truth that it must have: `true` for `if`, `false` for `unless`.
    pub guard: Option<(ExprId, bool)>,
    /// What runs on a match.
    pub body: ExprId,
}

/// A pattern that binds or takes apart. A `rest` is `Some(None)` when it has no name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum Pattern {
    /// `name`, which matches anything.
    Bind(LocalId),
    /// `pattern => name`, where `target` is a [`Pattern::Bind`].
    Capture { pattern: ExprId, target: ExprId },
    /// `a | b`.
    Either(ExprId, ExprId),
    /// `Class[before, *rest, after]`.
    Array { class: Option<ExprId>, before: ExprList, rest: Option<Option<ExprId>>, after: ExprList },
    /// `Class[*left, middle, *right]`.
    Find { class: Option<ExprId>, left: Option<ExprId>, middle: ExprList, right: Option<ExprId> },
    /// `Class(key: pattern, **rest)`. A bare `key:` has a [`Pattern::Bind`].
    Hash { class: Option<ExprId>, entries: Box<[(Name, ExprId)]>, rest: Option<ExprId> },
}

/// A body with handlers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Begin {
    /// What is tried.
    pub body: ExprId,
    /// The `rescue` clauses, in order.
    pub rescues: Box<[Rescue]>,
    /// The `else` clause.
    pub otherwise: Option<ExprId>,
    /// The `ensure` clause.
    pub ensure: Option<ExprId>,
}

/// A `rescue` clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rescue {
    /// The classes named; none means `StandardError`.
    pub classes: ExprList,
    /// The target after `=>`.
    pub target: Option<ExprId>,
    /// The handler.
    pub body: ExprId,
    /// Where the word `rescue` is written.
    pub keyword: Span,
}

/// The locals that a block and the blocks inside it declare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LocalRange {
    /// The first of them.
    pub start: u32,
    /// One past the last. Locals of outer scopes never lie in between.
    pub end: u32,
}

impl LocalRange {
    /// Their positions among the body's locals.
    pub fn indices(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The parameters of a method or block, in the order written.
///
/// `it` is one required parameter, and `_1` to `_n` are n of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Params {
    /// The parameters. The trailing comma of `|a,|` is a [`ParamKind::Rest`].
    pub list: Box<[Param]>,
    /// Whether `**nil` is written.
    pub refuses_keywords: bool,
    /// What a block declares, its parameters included. A method has all of its body's, and none here.
    pub locals: LocalRange,
}

/// One parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    /// How it takes its argument.
    pub kind: ParamKind,
    /// The variable that it binds; a nameless one for `(a, b)`.
    pub local: LocalId,
    /// The default value of an optional parameter or keyword.
    pub default: Option<ExprId>,
    /// The [`Expr::Destructure`] of `(a, b)`.
    pub destructure: Option<ExprId>,
    /// Where its name is written.
    pub span: Span,
}

/// How a parameter takes its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParamKind {
    /// `a`, before or after the optional ones.
    Required,
    /// `a = 1`
    Optional,
    /// `*a`
    Rest,
    /// `a:`
    RequiredKeyword,
    /// `a: 1`
    OptionalKeyword,
    /// `**a`
    KeywordRest,
    /// `&a`
    Block,
}
