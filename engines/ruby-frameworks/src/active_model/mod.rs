//! Active Model: attributes that are no columns, and the validations that make some.

mod attributes;

pub(crate) use attributes::{attribute_methods, attribute_of, value_type};
use rigor_ruby_index::{Builder, HOLE, Literal};
use rigor_ruby_signatures::{RailsPart, Side};
use rigor_ruby_types::Type;

use crate::active_support::holds_current_attributes;
use crate::expander::{MacroCall, expand_each};
use crate::pack::Pack;
use crate::project::Project;

pub(crate) struct ActiveModel;

impl Pack for ActiveModel {
    fn is_used(&self, project: &Project) -> bool {
        project.has(RailsPart::ActiveSupport)
    }

    fn macros(&self) -> &'static [&'static str] {
        &[
            "alias_attribute",
            "attribute",
            "attribute_method_prefix",
            "attribute_method_suffix",
            "validates",
            "validates!",
        ]
    }

    fn expand(&self, builder: &mut Builder<'_>, _: &Project) {
        expand_each(builder, self.macros(), |call| {
            match call.name {
                "attribute"
                    if call.class().is_some_and(|it| {
                        holds_current_attributes(call.builder.hierarchy(), it)
                    }) => {}
                "attribute" => attribute(call),
                "alias_attribute" => call.retyped_attributes(),
                "attribute_method_prefix" => affixes(call, &format!("*{HOLE}")),
                "attribute_method_suffix" => affixes(call, &format!("{HOLE}*")),
                _ => validation(call),
            }
            true
        });
    }
}

fn attribute(call: &mut MacroCall<'_, '_>) {
    let kind = call.written.positionals().get(1).and_then(Literal::name);
    let ty =
        kind.filter(|_| !call.has("array") && !call.has("range")).map(|it| value_type(it.as_str()));
    for name in call.subjects() {
        call.attribute(&name, ty.unwrap_or(Type::DYNAMIC).join(Type::EXCUSED_NIL));
    }
}

/// Each attribute gets a method for each affix, which stands for `*` in the `form`.
fn affixes(call: &mut MacroCall<'_, '_>, form: &str) {
    for affix in call.names() {
        call.untyped(Side::Instance, &affix, &[form]);
    }
}

fn validation(call: &mut MacroCall<'_, '_>) {
    for (option, suffix) in [("acceptance", ""), ("confirmation", "_confirmation")] {
        if call.has(option) {
            call.names()
                .into_iter()
                .for_each(|name| call.accessor(Side::Instance, &(name + suffix)));
        }
    }
}
