//! The members of classes, modules and interfaces.

use super::names::NameKind::{Class, Interface};
use super::{Parser, Result};
use crate::{
    Attribute, AttributeKind, Member, MemberKind, Method, MethodKind, MixinKind, Visibility,
};

/// What a list of members belongs to. A class has the same members as a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    Module,
    Interface,
}

impl Parser<'_> {
    /// Reads members up to and including `end`.
    pub(super) fn body(&mut self, body: Body) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        while !self.eat_word("end") {
            let annotations = self.annotations()?;
            if body == Body::Interface && !matches!(self.word(), "def" | "include" | "alias") {
                return Err(self.expected("`def`, `include`, `alias` or `end` in an interface"));
            }
            members.push(self.annotated_member(annotations)?);
        }
        Ok(members)
    }

    pub(crate) fn member(&mut self) -> Result<Member> {
        let annotations = self.annotations()?;
        self.annotated_member(annotations)
    }

    fn annotated_member(&mut self, mut annotations: Vec<String>) -> Result<Member> {
        let start = self.offset();
        let kind = if self.at_declaration() {
            MemberKind::Declaration(self.declaration(std::mem::take(&mut annotations))?)
        } else {
            self.member_kind()?
        };
        Ok(Member { kind, annotations, span: self.span_from(start) })
    }

    fn member_kind(&mut self) -> Result<MemberKind> {
        match self.word() {
            "public" => self.visibility(Visibility::Public),
            "private" => self.visibility(Visibility::Private),
            "include" => self.mixin(MixinKind::Include),
            "extend" => self.mixin(MixinKind::Extend),
            "prepend" => self.mixin(MixinKind::Prepend),
            "alias" => self.alias(),
            word if word == "self" || self.at("@") => self.variable(),
            _ => self.definition(None),
        }
    }

    fn visibility(&mut self, visibility: Visibility) -> Result<MemberKind> {
        self.skip_keyword();
        if self.at_line_start() || self.at_end() {
            Ok(MemberKind::Visibility(visibility))
        } else {
            self.definition(Some(visibility))
        }
    }

    fn definition(&mut self, visibility: Option<Visibility>) -> Result<MemberKind> {
        match self.word() {
            "def" => self.method(visibility),
            "attr_reader" => self.attribute(AttributeKind::Reader, visibility),
            "attr_writer" => self.attribute(AttributeKind::Writer, visibility),
            "attr_accessor" => self.attribute(AttributeKind::Accessor, visibility),
            _ if visibility.is_some() => Err(self.expected("`def`, an attribute or a new line")),
            _ => Err(self.expected("`end` or a member, such as `def` or `attr_reader`")),
        }
    }

    fn method(&mut self, visibility: Option<Visibility>) -> Result<MemberKind> {
        self.skip_keyword();
        let kind = if self.eat("self?.") {
            MethodKind::ModuleFunction
        } else if self.eat_self() {
            MethodKind::Singleton
        } else {
            MethodKind::Instance
        };
        let name = self.method_name()?;
        self.expect(":", "after the method's name")?;
        let (overloads, overloading) = match kind {
            MethodKind::Instance => self.overloads()?,
            MethodKind::Singleton | MethodKind::ModuleFunction => self.isolated(Self::overloads)?,
        };
        Ok(MemberKind::Method(Method { name, kind, visibility, overloads, overloading }))
    }

    fn attribute(
        &mut self,
        kind: AttributeKind,
        visibility: Option<Visibility>,
    ) -> Result<MemberKind> {
        self.skip_keyword();
        let singleton = self.eat_self();
        let name = self.method_name()?;
        let variable = if self.eat("(") {
            let variable = self.at("@").then(|| self.sigil_name()).transpose()?;
            self.expect(")", "after the attribute's instance variable")?;
            variable
        } else {
            Some(format!("@{name}"))
        };
        Ok(MemberKind::Attribute(Attribute {
            name,
            kind,
            singleton,
            visibility,
            variable,
            ty: self.declared_type()?,
        }))
    }

    fn mixin(&mut self, kind: MixinKind) -> Result<MemberKind> {
        self.skip_keyword();
        let module = self.named(&[Class, Interface], "a module or interface name")?;
        Ok(MemberKind::Mixin { kind, module })
    }

    fn alias(&mut self) -> Result<MemberKind> {
        self.skip_keyword();
        let singleton = self.eat_self();
        let new_name = self.method_name()?;
        if singleton && !self.eat_self() {
            return Err(self.expected("`self.` before both names"));
        }
        Ok(MemberKind::Alias { new_name, old_name: self.method_name()?, singleton })
    }

    fn variable(&mut self) -> Result<MemberKind> {
        Ok(MemberKind::Variable {
            singleton: self.eat_self(),
            name: self.sigil_name()?,
            ty: self.declared_type()?,
        })
    }

    fn skip_keyword(&mut self) {
        self.take(self.word().len());
    }

    /// Reads `self.`, but leaves a method that is named `self`.
    fn eat_self(&mut self) -> bool {
        let start = self.mark();
        let found = self.eat_word("self") && self.eat(".");
        if !found {
            self.rewind(start);
        }
        found
    }
}
