//! Types and type parameters.

use super::names::NameKind;
use super::words::is_capitalized;
use super::{Parser, Result};
use crate::{Field, Literal, Named, Type, TypeParam, Variance};

const MAX_TYPE_PARAMS: usize = 100;

impl Parser<'_> {
    pub(crate) fn ty(&mut self) -> Result<Type> {
        self.joined("|", Type::Union, |parser| {
            parser.joined("&", Type::Intersection, Self::operand)
        })
    }

    /// A type with no bare `|` or `&`, which is also what may follow `->`.
    pub(super) fn operand(&mut self) -> Result<Type> {
        let ty = self.nested(Self::primary)?;
        Ok(if self.eat("?") { Type::Optional(Box::new(ty)) } else { ty })
    }

    /// Reads a name of one of the given kinds, and its type arguments.
    pub(super) fn named(&mut self, kinds: &[NameKind], what: &str) -> Result<Named> {
        let name = self.name(kinds, what)?;
        self.applied(name)
    }

    /// Reads `[T, U]`, if that is there, and brings the variables into scope.
    pub(super) fn type_params(&mut self) -> Result<Vec<TypeParam>> {
        if !self.eat("[") {
            return Ok(Vec::new());
        }
        if self.at("]") {
            return Err(self.expected("a type parameter, such as `T`"));
        }
        // A bound may name a later parameter, so the first reading only collects the names.
        let (start, outer) = (self.mark(), self.variables.len());
        self.list("]", |parser| {
            if parser.variables.len() - outer == MAX_TYPE_PARAMS {
                return Err(parser.expected(&format!("at most {MAX_TYPE_PARAMS} type parameters")));
            }
            parser.type_param()
        })?;
        let declared = self.variables.len();
        self.rewind(start);
        let params = self.list("]", Self::type_param);
        self.variables.truncate(declared);
        params
    }

    pub(crate) fn type_param(&mut self) -> Result<TypeParam> {
        let unchecked = self.eat_word("unchecked");
        let variance = if self.eat_word("out") {
            Variance::Covariant
        } else if self.eat_word("in") {
            Variance::Contravariant
        } else {
            Variance::Invariant
        };
        if !is_capitalized(self.word()) {
            return Err(self.expected("a type parameter, such as `T`"));
        }
        let name = self.take(self.word().len());
        self.variables.push(name);
        let mut upper_bound = self.after("<", Self::ty)?;
        let lower_bound = self.after(">", Self::ty)?;
        if upper_bound.is_none() {
            upper_bound = self.after("<", Self::ty)?;
        }
        Ok(TypeParam {
            name: name.to_owned(),
            variance,
            unchecked,
            upper_bound,
            lower_bound,
            default: self.after("=", Self::ty)?,
        })
    }

    fn joined(
        &mut self,
        operator: &str,
        join: fn(Vec<Type>) -> Type,
        part: fn(&mut Self) -> Result<Type>,
    ) -> Result<Type> {
        let parts = self.separated(operator, part)?;
        Ok(<[Type; 1]>::try_from(parts).map_or_else(join, |[only]| only))
    }

    fn primary(&mut self) -> Result<Type> {
        if self.eat("(") {
            let ty = self.ty()?;
            self.expect(")", "to close the parenthesis")?;
            Ok(ty)
        } else if self.eat("[") {
            self.list("]", Self::ty).map(Type::Tuple)
        } else if self.eat("{") {
            self.list("}", Self::record_field).map(Type::Record)
        } else if self.eat("^") {
            self.proc_type()
        } else if let Some(literal) = self.literal()? {
            Ok(literal)
        } else if self.eat_word("singleton") {
            self.singleton()
        } else {
            self.word_type()
        }
    }

    fn singleton(&mut self) -> Result<Type> {
        self.expect("(", "after `singleton`")?;
        let name = self.class_name()?;
        self.expect(")", "after the class name")?;
        self.applied(name).map(Type::Singleton)
    }

    fn word_type(&mut self) -> Result<Type> {
        let path = self.path();
        let ty = match path {
            "self" => Type::SelfType,
            "instance" => Type::InstanceType,
            "class" => Type::ClassType,
            "bool" => Type::Bool,
            "nil" => Type::Nil,
            "untyped" | "__todo__" => Type::Untyped,
            "void" => Type::Void,
            "top" => Type::Top,
            "bot" => Type::Bot,
            // These start the next member, so the type before them was left out.
            "def" | "end" | "attr_reader" | "attr_writer" | "attr_accessor" | "include"
            | "extend" | "prepend" | "alias" | "public" | "private" | "module" | "interface"
            | "type" => return Err(self.expected("a type")),
            _ if self.variables.contains(&path) => Type::Variable(path.to_owned()),
            _ => {
                let variant = match NameKind::of(path) {
                    Some(NameKind::Class) => Type::Class,
                    Some(NameKind::Interface) => Type::Interface,
                    Some(NameKind::Alias) => Type::Alias,
                    None if path.ends_with("::") => {
                        self.take(path.len());
                        return Err(self.expected("a name right after `::`"));
                    }
                    None => return Err(self.expected("a type")),
                };
                self.take(path.len());
                return self.applied(path.to_owned()).map(variant);
            }
        };
        self.take(path.len());
        Ok(ty)
    }

    fn applied(&mut self, name: String) -> Result<Named> {
        let args = self.after("[", |parser| {
            if parser.at("]") {
                return Err(parser.expected("a type argument"));
            }
            parser.list("]", Self::ty)
        })?;
        let args = args.unwrap_or_default();
        Ok(Named { name, args })
    }

    fn record_field(&mut self) -> Result<Field<Literal>> {
        let required = !self.eat("?");
        let start = self.mark();
        let key = if let Some(name) = self.label() {
            Literal::Symbol(name.to_owned())
        } else if let Some(Type::Literal(key)) = self.literal()? {
            self.expect("=>", "after the record's key")?;
            key
        } else {
            self.rewind(start);
            return Err(self.expected(r#"a record key, such as `id:` or `"id" =>`"#));
        };
        let ty = self.ty()?;
        Ok(Field { key, ty, required })
    }
}
