//! Inferred types as RBS that is valid in one class.

use std::cell::RefCell;

use rigor_ruby_index::{Constant, Index, Lookup};
use rigor_ruby_signatures::rbs;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Data, Type};

use super::declarable::{is_declarable, type_params};

/// Spells types for one declaration, and keeps the classes that it has named.
pub(super) struct Speller<'a> {
    index: &'a Index,
    within: Option<Name>,
    mentions: RefCell<Vec<String>>,
}

impl<'a> Speller<'a> {
    pub(super) fn new(index: &'a Index, within: Option<Name>) -> Self {
        Self { index, within, mentions: RefCell::default() }
    }

    pub(super) fn spell(&self, ty: Type) -> rbs::Type {
        let ty = ty.map(|member| match member.bound() {
            Bound::Receiver => Type::instance(name!("self"), Bound::Exact),
            Bound::MadeByReceiver => Type::instance(name!("instance"), Bound::Exact),
            Bound::Exact | Bound::Below => self.expressible(member),
        });
        let text = ty.rbs(&|class| self.class(class), &|class| self.arity(class));
        rbs::parse_type(&text).unwrap_or(rbs::Type::Untyped)
    }

    /// A superclass or a mixin.
    pub(super) fn ancestor(&self, class: Name) -> String {
        let args = vec![rbs::Type::Untyped; self.arity(class)];
        rbs::Named { name: self.class(class), args }.to_string()
    }

    pub(super) fn mentions(self) -> Vec<String> {
        self.mentions.into_inner()
    }

    /// The type without the classes that RBS cannot name, or the arguments that it does not take.
    fn expressible(&self, ty: Type) -> Type {
        ty.map(|member| match member.data() {
            Data::Instance { class, .. } | Data::Singleton { class, .. }
                if !is_declarable(*class) =>
            {
                Type::DYNAMIC
            }
            Data::Instance { class, args, bound } => {
                let args = args.iter().take(self.arity(*class));
                Type::generic(*class, args.map(|&arg| self.expressible(arg)), *bound)
            }
            // Whoever is given an empty container is meant to fill it.
            Data::Tuple { items, .. } if items.is_empty() => Type::array(Type::DYNAMIC),
            _ => member.map_parts(|part| self.expressible(part)),
        })
    }

    fn arity(&self, class: Name) -> usize {
        type_params(self.index, class).len()
    }

    fn class(&self, class: Name) -> String {
        if matches!(class.as_str(), "self" | "instance") {
            return class.to_string();
        }
        self.mentions.borrow_mut().push(class.to_string());
        if self.is_shadowed(class) { format!("::{class}") } else { class.to_string() }
    }

    /// Whether the start of the class's full name would mean something nearer.
    fn is_shadowed(&self, class: Name) -> bool {
        let first = Name::new(class.as_str().split("::").next().unwrap_or_default());
        let mut scopes = std::iter::successors(self.within.map(Name::as_str), |scope| {
            Some(scope.rsplit_once("::")?.0)
        });
        scopes.any(|scope| {
            let nearer = self.index.constant_of(Name::new(scope), first);
            matches!(nearer, Lookup::Found(found) if found != Constant::Module(first))
                || type_params(self.index, Name::new(scope)).contains(&first.as_str())
        })
    }
}
