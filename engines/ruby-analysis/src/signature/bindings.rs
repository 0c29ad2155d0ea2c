//! Type variables, and what they stand for in one call.

use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::{Name, name};
use smallvec::SmallVec;

use super::{Converter, RubyNames};
use crate::memo::Memo;
use crate::types::{Bound, Data, Type};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bindings {
    variables: SmallVec<[(Name, Type); 4]>,
    receiver: Option<Type>,
}

impl Bindings {
    /// What a receiver says of the variables in a signature that `owner` declares.
    pub(crate) fn of_receiver(
        receiver: Type,
        class: Option<builtin::Class>,
        owner: Option<builtin::Class>,
    ) -> Self {
        let mut bindings = Self { receiver: Some(receiver), ..Self::default() };
        let (Some(class), Some(owner)) = (class, owner) else { return bindings };
        let Generics { own, inherited } = Generics::of(class, owner);
        for (position, &name) in own.iter().enumerate() {
            // A nil among the elements is as quiet as a read past the end.
            bindings.variables.push((name, receiver.argument(position).quiet()));
        }
        if let Some(inherited) = inherited {
            let applied = inherited.iter().map(|&(name, arg)| (name, bindings.apply(arg)));
            bindings.variables = applied.collect();
        }
        bindings
    }

    /// `ty`, with the variables that `pattern` must have to hold `actual`.
    pub(crate) fn filled(ty: Type, pattern: Type, actual: Type) -> Type {
        let mut bindings = Self::default();
        bindings.unify(pattern, actual);
        bindings.apply(ty)
    }

    pub(crate) fn bind(&mut self, name: Name, ty: Type) {
        match self.variables.iter_mut().find(|variable| variable.0 == name) {
            Some(variable) => variable.1 = variable.1.join(ty),
            None => self.variables.push((name, ty)),
        }
    }

    /// Binds the variables in `pattern` so that it holds `actual`.
    pub(crate) fn unify(&mut self, pattern: Type, actual: Type) {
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
    pub(crate) fn apply_known(&self, ty: Type) -> Type {
        substitute(ty, &mut |name| self.get(name))
    }

    /// Replaces every variable, the unbound ones by `Dynamic`.
    pub(crate) fn apply(&self, ty: Type) -> Type {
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

/// How the type arguments of a class reach the signatures of one of its ancestors, or its own.
#[derive(Default)]
struct Generics {
    own: Box<[Name]>,
    /// The ancestor's parameters, in terms of those.
    inherited: Option<Box<[(Name, Type)]>>,
}

impl Generics {
    fn of(class: builtin::Class, owner: builtin::Class) -> &'static Self {
        static KNOWN: Memo<(builtin::Class, builtin::Class), Generics> = Memo::new();
        KNOWN.get_ref((class, owner), || {
            if owner.type_params().is_empty() {
                return Self::default();
            }
            let names = |class: builtin::Class| {
                class.type_params().iter().map(|param| Name::new(&param.name))
            };
            let inherited = (class != owner).then(|| {
                let mut classes = std::iter::successors(Some(class), |class| class.superclass());
                let args = classes.find_map(|class| class.ancestor_args(owner)).unwrap_or_default();
                let args = args.iter().map(|arg| Converter::new(&RubyNames).ty(arg));
                names(owner).zip(args).collect()
            });
            Self { own: names(class).collect(), inherited }
        })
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
