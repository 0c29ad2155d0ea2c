//! What a pack uses to read the call of a macro, and to define the methods that it makes.

use rigor_ruby_index::{
    Arity, Builder, Definition, HOLE, Hierarchy, Literal, MacroUse, MethodSource, Owner, Spelling,
    WrittenCall,
};
use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::Type;
use rustc_hash::FxHashSet;

pub(crate) const ANY_ARGUMENTS: Arity = (0, None);
pub(crate) const NO_ARGUMENTS: Arity = (0, Some(0));
pub(crate) const ONE_ARGUMENT: Arity = (1, Some(1));

/// A call of a macro.
///
/// Names are texts, in which a [`HOLE`] stands for what cannot be read. A method with a hole in its
/// name leaves the class open to all names that could fill it.
pub(crate) struct MacroCall<'b, 'a> {
    pub(crate) name: &'static str,
    pub(crate) written: &'a WrittenCall,
    pub(crate) used: &'a MacroUse<'a>,
    pub(crate) builder: &'b mut Builder<'a>,
}

/// Gives `expand` each macro with one of these names that its class gets from a framework. It
/// returns whether it has understood the call.
pub(crate) fn expand_each<'a>(
    builder: &mut Builder<'a>,
    names: &[&str],
    mut expand: impl FnMut(&mut MacroCall<'_, 'a>) -> bool,
) {
    let names: FxHashSet<_> = names.iter().copied().map(Name::new).collect();
    for used in builder.macros().iter().filter(|it| names.contains(&it.written.call.name)) {
        let name = used.written.call.name;
        if used.owner.is_none_or(|it| has_framework_macro(builder.hierarchy(), it.class, name))
            && expand(&mut MacroCall::new(builder, used))
        {
            builder.understand(used);
        }
    }
}

/// Whether Rails gives the class this macro. In an `included` block the class is not known, so any
/// macro of a model, a controller, a mailer or a job counts.
pub(crate) fn has_framework_macro(hierarchy: &Hierarchy, class: Name, name: Name) -> bool {
    let offers = |class| {
        hierarchy.chain(Owner::singleton(class)).iter().any(|link| {
            let builtin = hierarchy.builtin(link.class);
            let method =
                builtin.and_then(|it| hierarchy.world.builtins.methods(it, link.side).get(&name));
            method.is_some_and(|method| method.is_of_framework())
        })
    };
    let bases =
        ["ActiveRecord::Base", "ActionController::Base", "ActionMailer::Base", "ActiveJob::Base"];
    offers(class)
        || Owner::instance(class).is_hosts() && bases.into_iter().map(Name::new).any(offers)
}

impl<'b, 'a> MacroCall<'b, 'a> {
    pub(crate) fn new(builder: &'b mut Builder<'a>, used: &'a MacroUse<'a>) -> Self {
        let written = &used.written.call;
        Self { name: written.name.as_str(), written, used, builder }
    }

    pub(crate) fn class(&self) -> Option<Name> {
        self.used.owner.map(|owner| owner.class)
    }

    /// What the positional arguments spell.
    pub(crate) fn names(&self) -> Vec<String> {
        self.written.positionals().iter().flat_map(Literal::texts).collect()
    }

    /// What the first positional argument spells: one name, or inside a loop several.
    pub(crate) fn subjects(&self) -> Vec<String> {
        self.written.positionals().first().map(Literal::texts).unwrap_or_default()
    }

    pub(crate) fn has(&self, option: &str) -> bool {
        self.written.option(option).is_some()
    }

    /// Whether a `**splat` or a `with_options` may bring options that are not written here.
    pub(crate) fn has_hidden_options(&self) -> bool {
        let is_hidden = |last: &Literal| match last {
            Literal::Map(entries) => entries.iter().any(|entry| entry.0.is_none()),
            Literal::Call { has_block, .. } => !has_block,
            Literal::Constant(_) | Literal::Unknown => true,
            _ => false,
        };
        self.used.written.in_unknown_block
            || self.written.arguments.iter().skip(1).next_back().is_some_and(is_hidden)
    }

    /// An option that is a literal symbol or string.
    pub(crate) fn option_name(&self, key: &str) -> Option<Name> {
        self.written.option(key)?.name()
    }

    /// What an option such as `prefix:` adds to a name. `true` stands for `default`.
    pub(crate) fn affix(&self, key: &str, default: &str) -> Option<String> {
        match self.written.option(key)? {
            Literal::Bool(false) | Literal::Nil => None,
            Literal::Bool(true) => Some(default.to_owned()),
            value => Some(value.name().map_or(HOLE.into(), |it| it.to_string())),
        }
    }

    pub(crate) fn define(&mut self, side: Side, name: &str, source: MethodSource) {
        let definition = match Spelling::of(name) {
            Spelling::Exact(name) => Definition::Method {
                name,
                source,
                visibility: Visibility::Public,
                tentative: false,
            },
            Spelling::Partial(pattern) => Definition::OpenMethods(pattern),
        };
        self.builder.define(self.used, side, definition);
    }

    /// In `returns`, `instance` stands for one of the receiver's.
    pub(crate) fn method(&mut self, side: Side, name: &str, arity: Arity, returns: Type) {
        self.define(side, name, MethodSource::Generated { arity, returns });
    }

    /// Methods of which nothing is known but their names, which are `forms` with `name` for `*`.
    pub(crate) fn untyped(&mut self, side: Side, name: &str, forms: &[&str]) {
        for form in forms {
            self.method(side, &form.replace('*', name), ANY_ARGUMENTS, Type::DYNAMIC);
        }
    }

    /// A `with_options` or a `**splat` may bring a prefix and a suffix, and so any name at all.
    pub(crate) fn allow_hidden_affixes(&mut self) {
        if self.used.written.in_unknown_block
            || self.written.options().iter().any(|it| it.0.is_none())
        {
            for side in [Side::Instance, Side::Singleton] {
                self.untyped(side, &HOLE.to_string(), &["*"]);
            }
        }
    }

    pub(crate) fn accessor(&mut self, side: Side, name: &str) {
        self.method(side, name, NO_ARGUMENTS, Type::DYNAMIC);
        self.method(side, &format!("{name}="), ONE_ARGUMENT, Type::DYNAMIC);
    }
}
