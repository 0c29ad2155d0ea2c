//! RSpec, and the specs of Minitest, which are written alike.
//!
//! An example group is a class. Its examples and hooks run on an instance, and each `let` is a
//! method. Matchers and helpers come from an ancestor that we do not know.

use rigor_ruby_index::{
    BlockCall, BlockScope, Builder, Enclosure, Inquiry, Literal, MethodSource, Owner, Weight,
};
use rigor_ruby_infer::BlockRole;
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Data, Type};
use rustc_hash::FxHashSet;

use crate::convention::{ArgumentRole, Convention, Naming};
use crate::expander::{MacroCall, NO_ARGUMENTS};
use crate::pack::{Pack, Suspect};
use crate::project::Project;

#[rustfmt::skip]
const GROUPS: &[&str] = &[
    "context", "describe", "example_group", "fcontext", "fdescribe", "feature", "xcontext", "xdescribe",
];
const EXAMPLES: &[&str] = &["example", "fit", "it", "scenario", "specify", "xit", "xspecify"];
const HOOKS: &[&str] =
    &["after", "append_after", "around", "background", "before", "prepend_before"];
const HELPERS: &[&str] = &["given", "given!", "let", "let!", "subject", "subject!"];
/// These make a group of their own, and so add nothing to the one that they stand in.
const SHARED: &[&str] =
    &["it_behaves_like", "shared_context", "shared_examples", "shared_examples_for"];

pub(crate) struct RSpec;

impl Pack for RSpec {
    fn is_used(&self, project: &Project) -> bool {
        project.has_example_groups
    }

    fn conventions(&self) -> &'static [Convention] {
        const STUBS: &[&str] = &["*double", "have_attributes", "receive_messages", "*spy"];
        &[
            Convention::Argument(HELPERS, ArgumentRole::First, Naming::Definition),
            Convention::Argument(STUBS, ArgumentRole::Key, Naming::AnyMethod),
            Convention::Argument(GROUPS, ArgumentRole::First, Naming::Other),
            Convention::Spells(&[], |name| match name.strip_suffix('?') {
                Some(stem) if let Some(had) = stem.strip_prefix("has_") => {
                    vec![format!("have_{had}")]
                }
                Some(stem) => ["be_", "be_a_", "be_an_"].map(|it| format!("{it}{stem}")).into(),
                None => Vec::new(),
            }),
        ]
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        builder.add_class(marker(), None);
        let (mut groups, mut described) = (FxHashSet::default(), Vec::new());
        for used in builder.macros() {
            let Some(owner) = used.owner.filter(|it| it.is_anonymous()) else { continue };
            let name = used.written.call.name.as_str();
            if GROUPS.contains(&name) && !used.written.is_in_class_body {
                groups.insert(owner.class);
                builder.include(owner, marker());
                described.push(used);
            }
        }
        for used in builder
            .macros()
            .iter()
            .filter(|it| it.owner.is_some_and(|it| groups.contains(&it.class)))
        {
            let mut call = MacroCall::new(builder, used);
            let is_known =
                |name: &str| [EXAMPLES, HOOKS, HELPERS, SHARED].iter().any(|it| it.contains(&name));
            match used.written.within {
                None if HELPERS.contains(&call.name) => define_helper(&mut call),
                _ => {}
            }
            if is_known(used.written.within.map_or(call.name, Name::as_str)) {
                builder.understand(used);
            }
        }
        described.into_iter().for_each(|used| define_described(&mut MacroCall::new(builder, used)));
    }

    /// RSpec makes a matcher of any predicate.
    fn doubt(&self, _: &Project, suspect: &Suspect<'_>) -> Option<Weight> {
        let is_matcher = ["be_", "have_"].iter().any(|it| suspect.name.as_str().starts_with(it));
        (is_matcher && suspect.file.path.contains("spec")).then_some(Weight::Covers)
    }

    fn block_scope(&self, call: &BlockCall) -> Option<BlockScope> {
        let is_group = GROUPS.contains(&call.name.as_str())
            && match call.receiver {
                Some(receiver) => receiver == name!("RSpec"),
                None if call.name == name!("describe") => {
                    matches!(call.enclosure, Enclosure::TopLevel | Enclosure::Subclass)
                }
                None => call.enclosure == Enclosure::Subclass,
            };
        is_group.then_some(BlockScope::Subclass)
    }

    fn block_role(
        &self,
        index: &Inquiry<'_>,
        receiver: Type,
        name: Name,
        subject: Option<Name>,
    ) -> Option<BlockRole> {
        let Data::Singleton { class, .. } = *receiver.data() else { return None };
        let (group, name) = (Owner::instance(class), name.as_str());
        // A hook or a helper runs for the examples of inner groups too.
        let (bound, defines) = match name {
            _ if !group.is_anonymous() => return None,
            _ if EXAMPLES.contains(&name) => (Bound::Exact, None),
            _ if HOOKS.contains(&name) => (Bound::Below, None),
            _ if HELPERS.contains(&name) => {
                (Bound::Below, subject.or(name.starts_with("subject").then(|| name!("subject"))))
            }
            _ => return None,
        };
        let role = BlockRole {
            defines: defines.map(|name| (group, name)),
            ..BlockRole::on(group.ty(bound))
        };
        (index.is_a(group, marker()) == Some(true)).then_some(role)
    }
}

/// The module that tells a group from other classes with no name.
pub(crate) fn marker() -> Name {
    name!("RSpec::<ExampleGroup>")
}

fn define_helper(call: &mut MacroCall<'_, '_>) {
    let names = call.subjects();
    for name in &names {
        call.define(Side::Instance, name, MethodSource::Stored);
    }
    if call.name.starts_with("subject") {
        let source = match names.first() {
            Some(name) => MethodSource::Forward { to: Name::new(name), method: name!("itself") },
            None => MethodSource::Stored,
        };
        call.define(Side::Instance, "subject", source);
    }
}

/// `describe Order` gives its group a `described_class`, and a `subject` unless it has one.
fn define_described(call: &mut MacroCall<'_, '_>) {
    let (Some(&Literal::Constant(path)), Some(group)) =
        (call.written.arguments.first(), call.used.owner)
    else {
        return;
    };
    let class = call.builder.class_named(call.used, path);
    let described = class.map_or(Type::DYNAMIC, |class| Type::singleton(class, Bound::Exact));
    for side in [Side::Instance, Side::Singleton] {
        call.method(side, "described_class", NO_ARGUMENTS, described);
    }
    let hierarchy = call.builder.hierarchy();
    if !hierarchy.chain(group).iter().any(|&link| hierarchy.defines(link, name!("subject"))) {
        let is_module = class.is_some_and(|class| hierarchy.is_module(class));
        let subject = if is_module { described } else { described.instance_made() };
        // An extension of RSpec may supply another, as that for controllers does.
        call.method(Side::Instance, "subject", NO_ARGUMENTS, subject.join(Type::UNSEEN));
    }
}
