//! Reading variables and constants.

use rigor_ruby_index::{Constant, Lookup, Owner};
use rigor_ruby_signatures as builtin;
use rigor_ruby_syntax::{ConstantScope, ExprId, Name, Span, Variable, name};
use rigor_ruby_types::{Bound, Converter, Data, RubyNames, Type};

use super::state::Inference;
use crate::finding::Problem;
use crate::keys::{ArgumentPlace, Key, Slot};
use crate::raised::Raised;

impl Inference<'_> {
    pub(super) fn variable(&mut self, variable: Variable) -> Type {
        match variable {
            Variable::Local(local) if self.volatile.contains(&local) => {
                self.env.local(local).loosen().excuse_nil().join(Type::DYNAMIC)
            }
            Variable::Local(local) => self.env.local(local),
            Variable::Instance(name) | Variable::Class(name) | Variable::Global(name) => {
                self.env.refinement(name).unwrap_or_else(|| match variable {
                    Variable::Instance(_) => self.instance_variable(name),
                    _ => self.shared_variable(name),
                })
            }
        }
    }

    /// The owner of the instance variables that the current code uses.
    pub(super) fn variables_owner(&self) -> Option<Owner> {
        self.this.members().find_map(Owner::of)
    }

    fn instance_variable(&mut self, name: Name) -> Type {
        match Owner::of(self.this) {
            Some(owner) if self.is_initializer() => {
                self.instance_variable_of(owner, name).join(Type::EXCUSED_NIL)
            }
            Some(owner) => self.instance_variable_of(owner, name),
            None => Type::DYNAMIC,
        }
    }

    /// An instance variable or, if `name` has no `@`, a record's member.
    pub(super) fn instance_variable_of(&mut self, owner: Owner, name: Name) -> Type {
        if let Some(declared) = self.declared_variable(owner, name) {
            return declared;
        }
        let variable = self.index.variable(owner, name);

        let is_member = !name.as_str().starts_with('@');
        if variable.open {
            return Type::DYNAMIC;
        }
        let (mut ty, mut initialized) = (Type::BOT, is_member);
        for &writer in &variable.writers {
            let slot = Slot::Instance(writer, name);
            ty = ty.join(self.read(Key::Value(slot)));
            if ty == Type::DYNAMIC
                || is_member && self.is_flagged(Key::MembersUnknown(writer.class))
            {
                return Type::DYNAMIC;
            }
            initialized = initialized
                || self.index.chain(owner).contains(&writer)
                    && self.is_flagged(Key::Initialized(slot));
        }
        // Something must give it a value, in a way that we have not seen.
        if ty.without_nil().known() == Type::BOT {
            return Type::DYNAMIC;
        }
        if let Some(setter) = variable.setter {
            ty = ty.join(self.passed_by_name(setter, ArgumentPlace::Position(0)).loosen());
        }
        // Subclasses outside the project may add to a container, so we never rely on its length.
        ty = ty.map(|member| if member.is_frozen() { member } else { member.unshaped() });
        if variable.exposed {
            ty = ty.loosen();
        }
        if variable.setter.is_some() || is_member || variable.shared {
            ty = ty.join(Type::UNSEEN);
        }
        if initialized { ty } else { ty.join(Type::EXCUSED_NIL) }
    }

    fn shared_variable(&mut self, name: Name) -> Type {
        if let Some(declared) = builtin::global(name.as_str()) {
            return Converter::new(&RubyNames).ty(declared).excuse_nil();
        }
        let ty = self.read(Key::Value(Slot::Shared(name)));
        if ty.without_nil() == Type::BOT || self.is_test {
            Type::DYNAMIC
        } else {
            ty.join(Type::EXCUSED_NIL).join(Type::UNSEEN)
        }
    }

    pub(super) fn constant(&mut self, id: ExprId, scope: ConstantScope, name: Name) -> Type {
        if let ConstantScope::Within(scope) = scope {
            self.peek(scope);
        }
        let (mut lookup, within) = self.look_up(scope, name);
        if within.is_some_and(|scope| self.index.is_private_constant(scope, name)) {
            lookup = Lookup::Missing;
        }
        match lookup {
            // Ruby defines it when the main script has an `__END__`.
            Lookup::Missing if name == name!("DATA") => Type::DYNAMIC,
            Lookup::Found(Constant::Value { owner, .. })
                if let Some(declared) = self.declared_constant(owner, name) =>
            {
                declared
            }
            // Its value may be a setting, but its class is not.
            Lookup::Found(Constant::Value { owner, .. }) if self.is_isolated => {
                let value = self.context.facts.get(Key::Value(Slot::Constant { owner, name }));
                value
                    .map(|it| {
                        it.class().map_or(Type::DYNAMIC, |it| Type::instance(it, Bound::Exact))
                    })
                    .or_dynamic()
            }
            Lookup::Found(Constant::Module(class)) => Type::singleton(class, Bound::Exact),
            Lookup::Found(Constant::Value { owner, .. }) => {
                self.read(Key::Value(Slot::Constant { owner, name })).or_dynamic()
            }
            Lookup::Found(Constant::Builtin(constant)) => builtin_constant(constant),
            Lookup::Unknown if within.is_none() && scope != ConstantScope::Lexical => Type::DYNAMIC,
            Lookup::Unknown | Lookup::Missing => {
                let closed = lookup == Lookup::Missing;
                let end = self.body.span(id).end;
                let span = Span { start: end.saturating_sub(name.as_str().len() as u32), end };
                self.report(Raised::NAME, span, Type::BOT, || Problem::MissingConstant {
                    name,
                    within,
                    closed,
                });
                Type::DYNAMIC
            }
        }
    }

    /// Finds a constant whose scope has been evaluated, and says which class that scope is.
    pub(super) fn look_up(&self, scope: ConstantScope, name: Name) -> (Lookup, Option<Name>) {
        let (class, bound) = match scope {
            ConstantScope::Lexical => return (self.index.constant_in(self.at, name), None),
            ConstantScope::Root => (name!("Object"), Bound::Exact),
            ConstantScope::Within(scope) => match *self.type_of(scope).data() {
                Data::Singleton { class, bound } => (class, bound),
                _ => return (Lookup::Unknown, None),
            },
        };
        // `self.class::LIMIT` is there for subclasses to define.
        (
            if bound == Bound::Exact {
                self.index.constant_of(class, name)
            } else {
                Lookup::Unknown
            },
            Some(class),
        )
    }
}

fn builtin_constant(constant: builtin::Constant) -> Type {
    if let Some(declared) = constant.ty() {
        return Converter::new(&RubyNames).ty(declared).excuse_nil();
    }
    // An object of any other class may well have methods of its own.
    match constant.value_class().map(|class| class.name()) {
        Some(
            class @ ("Integer" | "Float" | "String" | "Symbol" | "Regexp" | "Array" | "Hash"
            | "Range" | "Encoding"),
        ) => Type::instance(Name::new(class), Bound::Exact),
        _ => Type::DYNAMIC,
    }
}
