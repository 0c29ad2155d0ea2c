//! From RBS syntax to types.

use rigor_ruby_signatures::{self as builtin, rbs};
use rigor_ruby_syntax::{Memo, Name, name};

use crate::bindings::Bindings;
use crate::signature::{BlockSignature, Keyword, Overloads, Parameters, Signature};
use crate::table::{Bound, Data, Type};

/// Recursive aliases are unrolled this far, and are untyped below.
const MAX_ALIAS_DEPTH: usize = 4;

/// What the names in some RBS refer to. Whatever is not found is untyped.
pub trait Names {
    /// Whether what was read as a class is a type parameter.
    fn is_variable(&self, _written: &str) -> bool {
        false
    }

    fn class(&self, written: &str) -> Option<Name>;
    /// A type alias's parameters, and its body as converted `depth` aliases down.
    fn alias(&self, written: &str, depth: usize) -> Option<(&[rbs::TypeParam], Type)>;
    /// The names of an interface's methods.
    fn interface(&self, written: &str) -> Option<Box<[Name]>>;
}

/// The names in the signatures of Ruby itself.
pub struct RubyNames;

impl Names for RubyNames {
    fn class(&self, written: &str) -> Option<Name> {
        Some(Name::new(written))
    }

    fn alias(&self, written: &str, depth: usize) -> Option<(&[rbs::TypeParam], Type)> {
        let (params, body) = builtin::type_alias(written)?;
        Some((params, Converter::at_depth(self, depth).ty(body)))
    }

    fn interface(&self, written: &str) -> Option<Box<[Name]>> {
        Some(builtin::interface(written)?.iter().map(|name| Name::new(name)).collect())
    }
}

#[derive(Clone, Copy)]
pub struct Converter<'a> {
    names: &'a dyn Names,
    depth: usize,
}

impl<'a> Converter<'a> {
    pub fn new(names: &'a dyn Names) -> Self {
        Self::at_depth(names, 0)
    }

    pub fn at_depth(names: &'a dyn Names, depth: usize) -> Self {
        Self { names, depth }
    }

    pub fn overload(self, overload: &rbs::Overload) -> Signature {
        let mut returns = self.ty(&overload.function.returns);
        if overload.annotations.iter().any(|annotation| annotation == "implicitly-returns-nil") {
            returns = returns.join(Type::EXCUSED_NIL);
        }
        let block = overload.block.as_ref().map(|block| self.block(block));
        Signature { params: self.parameters(&overload.function), block, returns }
    }

    pub fn block(self, block: &rbs::Block) -> BlockSignature {
        BlockSignature {
            params: self.parameters(&block.function),
            returns: self.ty(&block.function.returns),
            this: block.self_type.as_ref().map(|this| self.ty(this)),
            required: block.required,
        }
    }

    fn parameters(self, function: &rbs::Function) -> Parameters {
        let Some(params) = &function.params else {
            return Parameters { rest: Some(Type::DYNAMIC), ..Parameters::default() };
        };
        let all = |params: &[rbs::Param]| params.iter().map(|param| self.ty(&param.ty)).collect();
        let keyword = |field: &rbs::Field| Keyword {
            name: Name::new(&field.key),
            ty: self.ty(&field.ty),
            required: field.required,
        };
        Parameters {
            required: all(&params.required),
            optional: all(&params.optional),
            rest: params.rest.as_ref().map(|param| self.ty(&param.ty)),
            trailing: all(&params.trailing),
            keywords: params.keywords.iter().map(keyword).collect(),
            keyword_rest: params.rest_keywords.as_ref().map(|param| self.ty(&param.ty)),
        }
    }

    pub fn ty(self, ty: &rbs::Type) -> Type {
        let variable = |name| Type::new(Data::Variable(name));
        match ty {
            rbs::Type::Class(named) if self.names.is_variable(&named.name) => {
                variable(Name::new(&named.name))
            }
            rbs::Type::Class(named) => {
                self.names.class(&named.name).map_or(Type::DYNAMIC, |class| {
                    Type::generic(class, named.args.iter().map(|arg| self.ty(arg)), bound_of(class))
                })
            }
            rbs::Type::Singleton(named) => self
                .names
                .class(&named.name)
                .map_or(Type::DYNAMIC, |class| Type::singleton(class, Bound::Below)),
            rbs::Type::Interface(named) => self
                .names
                .interface(&named.name)
                .map_or(Type::DYNAMIC, |methods| Type::new(Data::Interface(methods))),
            rbs::Type::Alias(named) => self.alias(named),
            rbs::Type::Variable(name) => variable(Name::new(name)),
            rbs::Type::Literal(value) => literal(value),
            rbs::Type::Union(members) => Type::union(members.iter().map(|member| self.ty(member))),
            rbs::Type::Optional(inner) => self.ty(inner).join(Type::NIL),
            rbs::Type::Tuple(items) => Type::tuple(items.iter().map(|item| self.ty(item))),
            rbs::Type::Record(fields) => {
                let value = |field: &rbs::Field<rbs::Literal>| {
                    self.ty(&field.ty).join(if field.required {
                        Type::BOT
                    } else {
                        Type::EXCUSED_NIL
                    })
                };
                Type::shape(
                    &fields
                        .iter()
                        .map(|field| (literal(&field.key), value(field)))
                        .collect::<Vec<_>>(),
                )
            }
            rbs::Type::Proc(proc) => {
                Type::new(Data::Proc { returns: self.ty(&proc.function.returns), arity: None })
            }
            rbs::Type::SelfType => variable(name!("self")),
            rbs::Type::InstanceType => variable(name!("instance")),
            rbs::Type::ClassType => variable(name!("class")),
            rbs::Type::Bool => Type::BOOL,
            rbs::Type::Nil => Type::NIL,
            rbs::Type::Intersection(_) | rbs::Type::Untyped | rbs::Type::Void => Type::DYNAMIC,
            rbs::Type::Top => Type::TOP,
            rbs::Type::Bot => Type::BOT,
        }
    }

    fn alias(self, named: &rbs::Named) -> Type {
        if self.depth == MAX_ALIAS_DEPTH {
            return Type::DYNAMIC;
        }
        let Some((params, body)) = self.names.alias(&named.name, self.depth + 1) else {
            return Type::DYNAMIC;
        };
        let mut bindings = Bindings::default();
        for (position, param) in params.iter().enumerate() {
            let arg = named.args.get(position).map_or(Type::DYNAMIC, |arg| self.ty(arg));
            bindings.bind(Name::new(&param.name), arg);
        }
        bindings.apply_known(body)
    }
}

/// The overloads of one of Ruby's own methods; none if we wrote no signature for it.
pub fn builtin_signatures(method: builtin::Method) -> &'static Overloads {
    static SIGNATURES: Memo<builtin::Method, Overloads> = Memo::new();
    SIGNATURES.get_ref(method, || {
        let overloads = method.overloads().into_iter();
        Overloads::new(overloads.map(|it| Converter::new(&RubyNames).overload(&it)).collect())
    })
}

fn literal(value: &rbs::Literal) -> Type {
    match value {
        rbs::Literal::Integer(value) => Type::integer(*value),
        rbs::Literal::String(text) => Type::string(text, false),
        rbs::Literal::Symbol(name) => Type::symbol(Name::new(name)),
        rbs::Literal::Bool(value) => Type::bool(*value),
    }
}

/// A signature that names one of these means the class itself; any other may mean a subclass.
fn bound_of(class: Name) -> Bound {
    match class.as_str() {
        "String" | "Array" | "Hash" | "Range" | "Regexp" | "MatchData" | "Rational" | "Complex"
        | "Proc" | "Time" | "Encoding" => Bound::Exact,
        _ => Bound::Below,
    }
}
