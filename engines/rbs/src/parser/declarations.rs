//! Files, `use` directives and declarations.

use super::members::Body;
use super::names::NameKind::{self, Alias, Class, Interface};
use super::{Parser, Result};
use crate::{Declaration, DeclarationKind, File, Type, Use};

impl Parser<'_> {
    pub(crate) fn file(&mut self) -> Result<File> {
        let mut file = File::default();
        while self.eat_word("use") {
            file.uses.extend(self.separated(",", Self::use_clause)?);
        }
        while !self.at_end() {
            let annotations = self.annotations()?;
            if !self.at_declaration() {
                return Err(self.expected(
                    "a declaration: `class`, `module`, `interface`, `type`, a constant or a global",
                ));
            }
            file.declarations.push(self.declaration(annotations)?);
        }
        Ok(file)
    }

    pub(super) fn at_declaration(&self) -> bool {
        matches!(self.word(), "class" | "module" | "interface" | "type")
            || self.at("$")
            || NameKind::of(self.path()) == Some(Class)
    }

    pub(super) fn declaration(&mut self, annotations: Vec<String>) -> Result<Declaration> {
        let start = self.offset();
        let kind = self.nested(|parser| parser.isolated(Self::declaration_kind))?;
        Ok(Declaration { kind, annotations, span: self.span_from(start) })
    }

    /// Reads `: T` after the name of a constant, variable or attribute.
    pub(super) fn declared_type(&mut self) -> Result<Type> {
        self.expect(":", "and a type")?;
        self.ty()
    }

    fn use_clause(&mut self) -> Result<Use> {
        let path = self.path();
        if let Some(namespace) = path.strip_suffix("::") {
            self.take(path.len());
            self.expect("*", "or a name after `::`")?;
            return Ok(Use::Wildcard(namespace.to_owned()));
        }
        let name = self.name(&[Class, Interface, Alias], "the name of a type")?;
        let alias = (self.eat_word("as"))
            .then(|| self.name(&[Class, Interface, Alias], "a name after `as`"))
            .transpose()?;
        Ok(Use::Single { name, alias })
    }

    fn declaration_kind(&mut self) -> Result<DeclarationKind> {
        if self.eat_word("class") {
            self.class_or_module(false)
        } else if self.eat_word("module") {
            self.class_or_module(true)
        } else if self.eat_word("interface") {
            Ok(DeclarationKind::Interface {
                name: self.name(&[Interface], "an interface name, such as `_Each`")?,
                type_params: self.type_params()?,
                members: self.body(Body::Interface)?,
            })
        } else if self.eat_word("type") {
            let name = self.name(&[Alias], "an alias name in lower case")?;
            let type_params = self.type_params()?;
            self.expect("=", "and a type")?;
            Ok(DeclarationKind::TypeAlias { name, type_params, ty: self.ty()? })
        } else if self.at("$") {
            Ok(DeclarationKind::Global { name: self.sigil_name()?, ty: self.declared_type()? })
        } else {
            Ok(DeclarationKind::Constant { name: self.class_name()?, ty: self.declared_type()? })
        }
    }

    fn class_or_module(&mut self, is_module: bool) -> Result<DeclarationKind> {
        let name = self.class_name()?;
        if self.eat("=") {
            return Ok(DeclarationKind::ClassAlias { name, target: self.class_name()?, is_module });
        }
        let type_params = self.type_params()?;
        if !is_module {
            return Ok(DeclarationKind::Class {
                name,
                type_params,
                superclass: self.after("<", |parser| parser.named(&[Class], "a superclass"))?,
                members: self.body(Body::Module)?,
            });
        }
        let self_types = if !self.at("::") && self.eat(":") {
            self.separated(",", |parser| {
                parser.named(&[Class, Interface], "a class or interface for `self`")
            })?
        } else {
            Vec::new()
        };
        Ok(DeclarationKind::Module {
            name,
            type_params,
            self_types,
            members: self.body(Body::Module)?,
        })
    }
}
