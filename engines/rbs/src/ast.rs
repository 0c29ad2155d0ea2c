//! What an RBS file says, as plain owned data.
//!
//! Names are kept as written (`Foo`, `Foo::Bar`, `::Foo`): resolving them is the caller's job.

use std::ops::Range;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// Byte offsets into the text that was read, a byte order mark included.
pub type Span = Range<usize>;

/// A whole `.rbs` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct File {
    /// The clauses of its `use` directives.
    pub uses: Vec<Use>,
    /// Its top-level declarations.
    pub declarations: Vec<Declaration>,
}

/// One clause of a `use` directive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Use {
    /// `use Foo::Bar` or `use Foo::Bar as Baz`.
    Single {
        /// The imported name.
        name: String,
        /// The name after `as`.
        alias: Option<String>,
    },
    /// `use Foo::*`, holding `Foo`.
    Wildcard(String),
}

/// A declaration, at the top level or nested in a class or module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// What is declared.
    pub kind: DeclarationKind,
    /// The text inside each `%a{...}` before it.
    pub annotations: Vec<String>,
    /// From its keyword or name, after any annotations, to the end of its last token.
    pub span: Span,
}

/// The kinds of [`Declaration`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant shows its fields in RBS")]
pub enum DeclarationKind {
    /// `class name[type_params] < superclass members end`
    Class {
        name: String,
        type_params: Vec<TypeParam>,
        superclass: Option<Named>,
        members: Vec<Member>,
    },
    /// `module name[type_params] : self_types members end`
    Module {
        name: String,
        type_params: Vec<TypeParam>,
        self_types: Vec<Named>,
        members: Vec<Member>,
    },
    /// `interface _Name[type_params] members end`
    Interface { name: String, type_params: Vec<TypeParam>, members: Vec<Member> },
    /// `class name = target`, or `module name = target`
    ClassAlias { name: String, target: String, is_module: bool },
    /// `type name[type_params] = ty`
    TypeAlias { name: String, type_params: Vec<TypeParam>, ty: Type },
    /// `NAME: ty`
    Constant { name: String, ty: Type },
    /// `$name: ty`; the name keeps its `$`.
    Global { name: String, ty: Type },
}

/// An item in the body of a class, module or interface.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// What the item is.
    pub kind: MemberKind,
    /// The text inside each `%a{...}` before it. A nested declaration holds its own instead.
    pub annotations: Vec<String>,
    /// From its first token after any annotations to the end of its last token.
    pub span: Span,
}

/// The kinds of [`Member`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant shows its fields in RBS")]
pub enum MemberKind {
    /// `def name: overloads`
    Method(Method),
    /// `attr_reader name: ty` and its kin.
    Attribute(Attribute),
    /// `alias new_name old_name`, or `alias self.new_name self.old_name`
    Alias { new_name: String, old_name: String, singleton: bool },
    /// `include module`, `extend module` or `prepend module`
    Mixin { kind: MixinKind, module: Named },
    /// `@name: ty`, `self.@name: ty` (singleton) or `@@name: ty`; the name keeps its sigil.
    Variable { name: String, singleton: bool, ty: Type },
    /// `public` or `private` on a line of its own, which governs the instance methods below it.
    Visibility(Visibility),
    /// A nested declaration.
    Declaration(Declaration),
}

/// A `def` member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Method {
    /// The name, without backquotes.
    pub name: String,
    /// Where the method is defined.
    pub kind: MethodKind,
    /// A modifier on the same line, as in `private def`.
    pub visibility: Option<Visibility>,
    /// The overloads, in order. Empty only for `def name: ...`.
    pub overloads: Vec<Overload>,
    /// Whether it ends in `...`, and so adds to overloads declared elsewhere.
    pub overloading: bool,
}

/// Where a `def` puts its method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MethodKind {
    /// `def name`
    Instance,
    /// `def self.name`
    Singleton,
    /// `def self?.name`: a public singleton method and a private instance method.
    ModuleFunction,
}

/// An `attr_reader`, `attr_writer` or `attr_accessor` member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// The reader's name.
    pub name: String,
    /// Which methods it defines.
    pub kind: AttributeKind,
    /// Whether it is written `self.name`.
    pub singleton: bool,
    /// A modifier on the same line, as in `private attr_reader`.
    pub visibility: Option<Visibility>,
    /// The variable behind it, with its `@`: `@name` by default, and none for `name ()`.
    pub variable: Option<String>,
    /// The type that is read and written.
    pub ty: Type,
}

/// Which methods an [`Attribute`] defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttributeKind {
    /// `attr_reader`
    Reader,
    /// `attr_writer`
    Writer,
    /// `attr_accessor`
    Accessor,
}

/// How a module is mixed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MixinKind {
    /// `include`
    Include,
    /// `extend`
    Extend,
    /// `prepend`
    Prepend,
}

/// The two visibilities that RBS can state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    /// `public`
    Public,
    /// `private`
    Private,
}

/// A method type: `%a{annotation} [T] (params) { block } -> returns`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Overload {
    /// The text inside each `%a{...}` before it.
    pub annotations: Vec<String>,
    /// The type variables that it introduces.
    pub type_params: Vec<TypeParam>,
    /// Its parameters and return type.
    pub function: Function,
    /// The block that it takes.
    pub block: Option<Block>,
}

/// Parameters and a return type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Function {
    /// The parameters; none for `(?)`, which accepts anything.
    pub params: Option<Params>,
    /// The return type.
    pub returns: Type,
}

/// `(required, ?optional, *rest, trailing, keywords:, **rest_keywords)`
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Params {
    /// Leading positionals.
    pub required: Vec<Param>,
    /// Positionals marked `?`.
    pub optional: Vec<Param>,
    /// `*T`, where `T` is the type of one element.
    pub rest: Option<Param>,
    /// Required positionals after an optional or rest parameter.
    pub trailing: Vec<Param>,
    /// Keywords, in written order.
    pub keywords: Vec<Field>,
    /// `**T`, where `T` is the type of one value.
    pub rest_keywords: Option<Param>,
}

/// A positional or rest parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Param {
    /// What it accepts.
    pub ty: Type,
    /// The variable name after the type.
    pub name: Option<String>,
}

/// A keyword parameter, whose key is its name, or a record's field, whose key is a [`Literal`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Field<Key = String> {
    /// The key.
    pub key: Key,
    /// The value's type.
    pub ty: Type,
    /// False when marked `?`.
    pub required: bool,
}

/// `{ (params) [self: self_type] -> returns }`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Block {
    /// What it is given and must return.
    pub function: Function,
    /// Its `self`, where that is rebound.
    pub self_type: Option<Type>,
    /// False when marked `?`.
    pub required: bool,
}

/// `^(params) [self: self_type] { block } -> returns`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Proc {
    /// Its parameters and return type.
    pub function: Function,
    /// Its `self`, where that is rebound.
    pub self_type: Option<Type>,
    /// The block that it takes.
    pub block: Option<Block>,
}

/// `unchecked out T < upper_bound > lower_bound = default`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct TypeParam {
    /// The variable's name.
    pub name: String,
    /// `in`, `out` or neither.
    pub variance: Variance,
    /// Whether the variance goes unchecked.
    pub unchecked: bool,
    /// The type after `<`.
    pub upper_bound: Option<Type>,
    /// The type after `>`.
    pub lower_bound: Option<Type>,
    /// The type after `=`.
    pub default: Option<Type>,
}

/// How subtyping follows a type parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub enum Variance {
    /// No marker.
    Invariant,
    /// `out`
    Covariant,
    /// `in`
    Contravariant,
}

/// A name with type arguments: `Hash[K, V]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Named {
    /// The name, with its namespace and any leading `::`.
    pub name: String,
    /// The arguments in brackets.
    pub args: Vec<Type>,
}

/// A type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub enum Type {
    /// An instance of a class or module: `Array[String]`.
    Class(Named),
    /// `_Each[String]`
    Interface(Named),
    /// A type alias: `int`, `array[String]`.
    Alias(Named),
    /// `singleton(String)`
    Singleton(Named),
    /// A variable that an enclosing class, method or alias introduced.
    Variable(String),
    /// `1`, `"a"`, `:a`, `true` or `false`.
    Literal(Literal),
    /// `A | B`
    Union(Vec<Type>),
    /// `A & B`
    Intersection(Vec<Type>),
    /// `A?`
    Optional(Box<Type>),
    /// `[A, B]`
    Tuple(Vec<Type>),
    /// `{ a: A, ?"b" => B }`
    Record(Vec<Field<Literal>>),
    /// `^(A) -> B`
    Proc(Box<Proc>),
    /// `self`
    SelfType,
    /// `instance`
    InstanceType,
    /// `class`
    ClassType,
    /// `bool`
    Bool,
    /// `nil`
    Nil,
    /// `untyped`, or `__todo__`
    Untyped,
    /// `void`
    Void,
    /// `top`
    Top,
    /// `bot`
    Bot,
}

/// The value of a literal type or a record key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub enum Literal {
    /// An integer. As a type, one beyond 64 bits is read as `::Integer`.
    Integer(i64),
    /// A string, with its escapes applied.
    String(String),
    /// A symbol, without its colon.
    Symbol(String),
    /// `true` or `false`.
    Bool(bool),
}

/// What the comments of a Ruby `def`, attribute, constant or class say in inline RBS.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inline {
    /// Whole method types, from `#: (A) -> B` and `# @rbs (A) -> B`.
    pub overloads: Vec<Overload>,
    /// A plain type, from `#: A`: an attribute's or constant's type, or after a `def` its return type.
    pub ty: Option<Type>,
    /// `# @rbs name: A`, for positional and keyword parameters alike.
    pub params: Vec<(String, Type)>,
    /// `# @rbs *rest: A`
    pub rest: Option<Type>,
    /// `# @rbs **options: A`
    pub rest_keywords: Option<Type>,
    /// `# @rbs &block: (A) -> B`
    pub block: Option<Block>,
    /// `# @rbs return: A`
    pub returns: Option<Type>,
    /// `# @rbs generic T`
    pub type_params: Vec<TypeParam>,
    /// `# @rbs @name: A`, and the contents of `# @rbs!` blocks.
    pub members: Vec<Member>,
    /// The text inside each `# @rbs %a{...}`.
    pub annotations: Vec<String>,
    /// `# @rbs skip`
    pub skip: bool,
}
