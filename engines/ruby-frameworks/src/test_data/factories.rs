//! FactoryBot: `create(:user)` gives what `factory :user` makes.

use std::collections::BTreeMap;

use rigor_ruby_index::{Builder, Inquiry, Literal, Owner, WrittenCall};
use rigor_ruby_infer::{Message, Typing, Verdict};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Type};

use super::helper_module::helpers;
use crate::expander::ANY_ARGUMENTS;

const STRATEGIES: [&str; 3] = ["build", "build_stubbed", "create"];
const LIST_ENDINGS: [&str; 2] = ["_list", "_pair"];
/// How many parents are followed.
const MAX_GENERATIONS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
struct Factory {
    /// Its own name, which may not be the one that it is asked for by.
    name: Name,
    parent: Option<Name>,
    class: Option<Name>,
    /// It may make anything: it has an `initialize_with`, or options that we cannot read.
    is_opaque: bool,
}

/// By their names and aliases.
type Factories = BTreeMap<Name, Factory>;

/// The scope of the tags that give what each factory makes.
fn products() -> Name {
    name!("product of the factory")
}

pub(super) fn add(builder: &mut Builder<'_>, inflector: &Inflector) {
    let is_definition = |call: &WrittenCall| match call.receiver {
        Some(Literal::Constant(path)) => path.as_str().ends_with("FactoryBot"),
        _ => false,
    };
    let definitions = builder.calls_of(name!("define")).into_iter().map(|it| it.1);
    let calls: Vec<_> = definitions.filter(is_definition).flat_map(|it| it.block_calls).collect();
    let mut factories = Factories::new();
    collect(&calls, None, &mut factories);
    if factories.is_empty() || has_own_constructor(&calls) {
        return;
    }
    for &name in factories.keys() {
        let class = class_of(name, &factories, inflector);
        let hierarchy = builder.hierarchy();
        if let Some(class) = class.filter(|&it| hierarchy.is_own(it) && !hierarchy.is_module(it)) {
            builder.tag(products(), name, Type::instance(class, Bound::Below));
        }
    }
    for strategy in STRATEGIES {
        for ending in LIST_ENDINGS.into_iter().chain([""]) {
            let method = Name::new(&format!("{strategy}{ending}"));
            builder.generate(Owner::instance(helpers()), method, ANY_ARGUMENTS, Type::DYNAMIC);
        }
    }
}

pub(super) fn type_call(index: &Inquiry<'_>, message: &Message<'_>) -> Option<Typing> {
    let name = message.name.as_str();
    let of_list = LIST_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
    STRATEGIES.contains(&of_list.unwrap_or(name)).then_some(())?;
    let product = index.tag(products(), message.positional.first()?.as_name()?)?;
    let result = if of_list.is_some() { Type::array(product) } else { product };
    Some(Typing {
        keeps_arguments: true,
        keeps_self: true,
        // The block of a list is given an index too.
        yields: Some(if of_list.is_some() { Type::DYNAMIC } else { product }),
        may_call: Some(name!("initialize")),
        ..Verdict::Returns(result).into()
    })
}

fn collect(calls: &[WrittenCall], around: Option<Name>, factories: &mut Factories) {
    for call in calls.iter().filter(|it| it.name == name!("factory")) {
        let Some(name) = call.arguments.first().and_then(Literal::name) else { continue };
        let read = |key| {
            call.option(key).map(|value| match value {
                Literal::Constant(path) => Some(*path),
                other => other.name(),
            })
        };
        let (parent, class) = (read("parent"), read("class"));
        let factory = Factory {
            name,
            parent: parent.flatten().or(around),
            class: class.flatten(),
            is_opaque: [parent, class].contains(&Some(None))
                || call.options().iter().any(|it| it.0.is_none())
                || has_own_constructor(&call.block_calls),
        };
        let aliases = call.option("aliases").map(Literal::texts).unwrap_or_default();
        for name in aliases.iter().map(|it| Name::new(it)).chain([name]) {
            let known = factories.entry(name).or_insert(factory);
            known.is_opaque |= *known != factory;
        }
        collect(&call.block_calls, Some(name), factories);
    }
}

/// Whether these calls, or the traits among them, say how to make an object.
fn has_own_constructor(calls: &[WrittenCall]) -> bool {
    calls.iter().any(|call| match call.name.as_str() {
        "trait" => has_own_constructor(&call.block_calls),
        "initialize_with" => !matches!(&*call.block_calls, [only] if is_plain_new(only)),
        _ => false,
    })
}

fn is_plain_new(call: &WrittenCall) -> bool {
    call.name == name!("new") && call.receiver.is_none()
}

/// The `class:` of the factory or of its nearest parent that has one. Without any, the class is
/// named after the topmost parent.
fn class_of(name: Name, factories: &Factories, inflector: &Inflector) -> Option<Name> {
    let line = std::iter::successors(factories.get(&name), |it| factories.get(&it.parent?));
    let line: Vec<_> = line.take(MAX_GENERATIONS).collect();
    let root = line.last().filter(|it| it.parent.is_none())?;
    let class = line.iter().find_map(|it| it.class).unwrap_or(root.name);
    let class = inflector.camelize(class.as_str().trim_start_matches("::"));
    line.iter().all(|it| !it.is_opaque).then(|| Name::new(&class))
}
