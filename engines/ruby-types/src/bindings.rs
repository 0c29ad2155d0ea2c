//! Type variables, and what they stand for in one call.

use rigor_ruby_syntax::{Name, name};
use smallvec::SmallVec;

use crate::table::{Bound, Data, Type};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Bindings {
    pub(crate) variables: SmallVec<[(Name, Type); 4]>,
    receiver: Option<Type>,
}

impl Bindings {
    /// Binds `self`, `instance` and `class`.
    pub fn for_receiver(receiver: Type) -> Self {
        Self { receiver: Some(receiver), ..Self::default() }
    }

    /// `ty`, with the variables that `pattern` must have to hold `actual`.
    pub fn filled(ty: Type, pattern: Type, actual: Type) -> Type {
        let mut bindings = Self::default();
        bindings.unify(pattern, actual);
        bindings.apply(ty)
    }

    pub fn bind(&mut self, name: Name, ty: Type) {
        match self.variables.iter_mut().find(|variable| variable.0 == name) {
            Some(variable) => variable.1 = variable.1.join(ty),
            None => self.variables.push((name, ty)),
        }
    }

    /// Binds the variables in `pattern` so that it holds `actual`.
    pub fn unify(&mut self, pattern: Type, actual: Type) {
        if !pattern.has_variables() {
            return;
        }
        for member in actual.members() {
            let alike = |candidate: &Type| {
                candidate.class().is_some() && candidate.class() == member.class()
            };
            let variable = pattern.members().find_map(|candidate| match candidate.data() {
                Data::Variable(name) => Some(*name),
                _ => None,
            });
            match (pattern.members().find(alike), variable) {
                (Some(candidate), _) => self.unify_parts(candidate, member),
                (None, Some(name)) => self.bind(name, member),
                (None, None) if member.is_nil() => {}
                (None, None) => self
                    .bind_all(pattern, if member == Type::UNSEEN { member } else { Type::DYNAMIC }),
            }
        }
    }

    fn unify_parts(&mut self, pattern: Type, actual: Type) {
        match (pattern.data(), actual.data()) {
            (Data::Tuple { items: patterns, .. }, Data::Tuple { items, .. })
                if patterns.len() == items.len() =>
            {
                patterns.iter().zip(items).for_each(|(pattern, item)| self.unify(*pattern, *item));
            }
            (Data::Instance { args, .. }, _) => {
                for (position, pattern) in args.iter().enumerate() {
                    self.bind_all(*pattern, Type::BOT);
                    self.unify(*pattern, actual.argument(position));
                }
            }
            _ => self.bind_all(pattern, Type::DYNAMIC),
        }
    }

    fn bind_all(&mut self, pattern: Type, ty: Type) {
        substitute(pattern, &mut |name| {
            self.bind(name, ty);
            None
        });
    }

    /// Replaces the bound variables, and leaves the others.
    pub fn apply_known(&self, ty: Type) -> Type {
        substitute(ty, &mut |name| self.get(name))
    }

    /// Replaces every variable, the unbound ones by `Dynamic`.
    pub fn apply(&self, ty: Type) -> Type {
        substitute(ty, &mut |name| Some(self.get(name).unwrap_or(Type::DYNAMIC)))
    }

    fn get(&self, name: Name) -> Option<Type> {
        if name == name!("self") {
            return self.receiver;
        }
        if let Some(variable) = self.variables.iter().find(|variable| variable.0 == name) {
            return Some(variable.1);
        }
        let receiver = self.receiver?;
        match (name.as_str(), receiver.class()) {
            ("instance", None) => Some(receiver.instance_made()),
            ("instance", Some(class)) => Some(Type::instance(class, Bound::Below)),
            ("class", None) => Some(receiver),
            ("class", Some(class)) => Some(Type::singleton(class, Bound::Below)),
            _ => None,
        }
    }
}

fn substitute(ty: Type, value: &mut dyn FnMut(Name) -> Option<Type>) -> Type {
    if !ty.has_variables() {
        return ty;
    }
    ty.map(|member| match member.data() {
        Data::Variable(name) => value(*name).unwrap_or(member),
        Data::Proc { returns, arity } => {
            Type::new(Data::Proc { returns: substitute(*returns, value), arity: *arity })
        }
        _ => member.map_parts(|part| substitute(part, value)),
    })
}
