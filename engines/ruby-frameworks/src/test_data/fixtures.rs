//! Fixtures: `users(:david)` gives the `User` that `fixtures/users.yml` describes.

use std::collections::BTreeMap;

use rigor_ruby_index::{Builder, DataKind, Inquiry, Owner};
use rigor_ruby_infer::{Message, Typing, Verdict};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Bound, Type};

use super::helper_module::helpers;
use crate::active_record::{is_model, tables_scope};
use crate::expander::ANY_ARGUMENTS;
use crate::pack::Suspect;

/// The scope of the tags that give the record of each accessor.
fn records() -> Name {
    name!("record of the fixtures")
}

pub(super) fn add(builder: &mut Builder<'_>, inflector: &Inflector) {
    let overrides = builder.calls_of(name!("set_fixture_class"));
    let is_overridden = |set: &str| {
        let mut keys = overrides.iter().flat_map(|(_, call)| call.options());
        keys.any(|(key, _)| key.is_none_or(|key| key.as_str() == set))
    };
    let mut sets: BTreeMap<String, Type> = BTreeMap::new();
    for (_, file) in builder.files().iter() {
        let Some(set) = set_of(&file.path) else { continue };
        builder.watch(file);
        let class = (*file.data(model_class))
            .unwrap_or_else(|| Name::new(&inflector.camelize(&inflector.singularize(set))));
        let record = match is_model(builder.hierarchy(), class) && !is_overridden(set) {
            true => Type::instance(class, Bound::Below),
            false => Type::DYNAMIC,
        };
        // The parts of a monorepo may each have a set of one name.
        let known = sets.entry(set.replace('/', "_")).or_insert(record);
        *known = if *known == record { record } else { Type::DYNAMIC };
    }
    for (accessor, record) in sets {
        let accessor = Name::new(&accessor);
        builder.generate(Owner::instance(helpers()), accessor, ANY_ARGUMENTS, Type::DYNAMIC);
        builder.tag(records(), accessor, record);
    }
}

/// One label gives a record, and several a list.
pub(super) fn type_call(index: &Inquiry<'_>, message: &Message<'_>) -> Option<Typing> {
    let record = index.tag(records(), message.name).filter(|_| !message.has_splat)?;
    let is_label = |it: &Type| {
        it.known().widen().members().all(|it| it == Type::SYMBOL || it == Type::STRING)
            && !it.is_dynamic()
    };
    match message.positional {
        labels if labels.is_empty() || !labels.iter().all(is_label) => None,
        [_] => Some(Verdict::Returns(record).into()),
        _ => Some(Verdict::Returns(Type::array(record)).into()),
    }
}

/// A set of fixtures that lies elsewhere is named after its table, or is named by `fixtures`.
pub(crate) fn may_be_unread_fixtures(suspect: &Suspect<'_>) -> bool {
    let Suspect { index, name, .. } = *suspect;
    !name.as_str().ends_with(['?', '!', '='])
        && (index.tag(tables_scope(), name).is_some()
            || suspect.usage.mentions(name) > 0
            || index.tagged_names(records()).next().is_none())
}

/// The name of the set that a file holds, such as `push/subscriptions`.
fn set_of(path: &str) -> Option<&str> {
    (DataKind::of(path) == Some(DataKind::Fixtures)).then_some(())?;
    path.split_once("/fixtures/")?.1.strip_suffix(".yml")
}

/// What the `_fixture` entry names. The text is ERB, and so may not parse as YAML.
fn model_class(text: &str) -> Option<Name> {
    let entry = text.lines().skip_while(|line| !line.starts_with("_fixture:"));
    let (_, class) = entry.filter_map(|line| line.split_once("model_class:")).next()?;
    let class = class.split(['#', ',', '}']).next()?.trim().trim_matches(['"', '\'']);
    Some(Name::new(class.trim_start_matches("::")))
}
