//! What the project's signatures say, by owner and name.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bindings, Signature, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ids::{BodyRef, Owner};

/// What the signatures say, by owner and name.
#[derive(Clone, Default, PartialEq)]
pub struct Declarations {
    pub methods: FxHashMap<(Owner, Name), DeclaredMethod>,
    pub method_names: FxHashSet<Name>,
    /// Each annotated `def`, which keeps its signature under whatever name it is called.
    pub bodies: FxHashMap<BodyRef, DeclaredMethod>,
    pub variables: FxHashMap<(Owner, Name), Type>,
    pub constants: FxHashMap<(Name, Name), Type>,
    pub type_params: FxHashMap<Name, Vec<Name>>,
    /// The classes that a gem's signatures declare.
    pub of_gems: FxHashSet<Name>,
    /// For each class, its generic superclass and mixins, with the arguments that it gives them.
    pub ancestor_args: FxHashMap<Name, Vec<(Name, Vec<Type>)>>,
}

/// The signature of one method.
#[derive(Clone, PartialEq)]
pub struct DeclaredMethod {
    /// A return type of `untyped` or `void` is `Dynamic`.
    pub overloads: Vec<Signature>,
    /// The `def` that it annotates, if it is written inline.
    pub body: Option<BodyRef>,
    /// It ends in `...`, and adds to overloads that the project does not declare.
    pub partial: bool,
}

impl Declarations {
    /// The signature that this very owner declares.
    pub fn method(&self, owner: Owner, name: Name) -> Option<&DeclaredMethod> {
        self.methods.get(&(outside_main(owner), name))
    }

    /// Such signatures give types, but are not the project's to keep, and so refuse no call.
    pub fn is_of_gem(&self, class: Name) -> bool {
        self.of_gems.contains(&class)
    }

    /// Whether any owner declares a method of this name.
    pub fn has_method_named(&self, name: Name) -> bool {
        self.method_names.contains(&name)
    }

    /// The signature that stands on the `def` itself.
    pub fn annotation(&self, body: BodyRef) -> Option<&DeclaredMethod> {
        self.bodies.get(&body)
    }

    pub fn constant(&self, owner: Name, name: Name) -> Option<Type> {
        self.constants.get(&(owner, name)).copied()
    }

    /// What a receiver says of the variables in a signature that `owner` declares.
    pub fn bindings(&self, receiver: Type, owner: Owner) -> Bindings {
        let class = receiver.class().filter(|_| owner.side == Side::Instance);
        let args = class.and_then(|class| {
            let own = (0..self.params_of(class).len()).map(|at| receiver.argument(at)).collect();
            self.args_for(owner.class, class, own, &mut Vec::new())
        });
        self.bind(receiver, owner.class, &args.unwrap_or_default())
    }

    /// The arguments that `ancestor` gets when `class` has `args`.
    fn args_for(
        &self,
        ancestor: Name,
        class: Name,
        args: Vec<Type>,
        seen: &mut Vec<Name>,
    ) -> Option<Vec<Type>> {
        if class == ancestor {
            return Some(args);
        }
        if seen.contains(&class) {
            return None;
        }
        seen.push(class);
        let bindings = self.bind(Type::DYNAMIC, class, &args);
        self.ancestor_args.get(&class)?.iter().find_map(|(parent, given)| {
            let given = given.iter().map(|&arg| bindings.apply(arg)).collect();
            self.args_for(ancestor, *parent, given, seen)
        })
    }

    fn bind(&self, receiver: Type, class: Name, args: &[Type]) -> Bindings {
        let mut bindings = Bindings::for_receiver(receiver);
        for (position, &param) in self.params_of(class).iter().enumerate() {
            bindings.bind(param, args.get(position).map_or(Type::DYNAMIC, |arg| arg.or_dynamic()));
        }
        bindings
    }

    pub fn params_of(&self, class: Name) -> &[Name] {
        self.type_params.get(&class).map_or(&[], Vec::as_slice)
    }
}

impl DeclaredMethod {
    /// What any of its overloads may return.
    pub fn returns(&self) -> Type {
        Type::union(self.overloads.iter().map(|overload| overload.returns))
    }
}

/// A top-level method runs on `main`, but belongs to `Object`.
pub(crate) fn outside_main(owner: Owner) -> Owner {
    if owner == Owner::main() { Owner::instance(name!("Object")) } else { owner }
}
