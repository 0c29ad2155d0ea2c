//! The type variables of Ruby's own generic classes.

use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::{Memo, Name};

use crate::bindings::Bindings;
use crate::convert::{Converter, RubyNames};
use crate::table::Type;

impl Bindings {
    /// What a receiver says of the variables in a signature that `owner` declares.
    pub fn of_receiver(
        receiver: Type,
        class: Option<builtin::Class>,
        owner: Option<builtin::Class>,
    ) -> Self {
        let mut bindings = Self::for_receiver(receiver);
        let (Some(class), Some(owner)) = (class, owner) else { return bindings };
        let Generics { own, inherited } = Generics::of(class, owner);
        for (position, &name) in own.iter().enumerate() {
            // A nil among the elements is excused, like a read past the end.
            bindings.variables.push((name, receiver.argument(position).excuse_nil()));
        }
        if let Some(inherited) = inherited {
            let applied = inherited.iter().map(|&(name, arg)| (name, bindings.apply(arg)));
            bindings.variables = applied.collect();
        }
        bindings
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
