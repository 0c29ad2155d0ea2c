//! The attributes that a record may have though the schema does not show them.

use memchr::memmem;
use rigor_ruby_index::Weight;
use rigor_ruby_syntax::Name;

use super::database::schema_version;
use super::migrations::is_migration;
use super::relation::{model_of, records};
use super::tags::columns_scope;
use crate::active_model::attribute_of;
use crate::pack::Suspect;

pub(super) fn weigh(suspect: &Suspect<'_>) -> Option<Weight> {
    let Suspect { index, name, file, .. } = *suspect;
    // A relation hands what it lacks to its model.
    if suspect.receiver.and_then(records).is_some_and(|record| record.is_dynamic()) {
        return suspect
            .refused_by
            .is_none()
            .then(|| if index.project_defines(name) { Weight::Covers } else { Weight::Weakens });
    }
    if suspect.refused_by.is_some()
        || suspect.receiver.is_some_and(|it| model_of(index, it).is_none())
    {
        return None;
    }
    let attribute = attribute_of(name.as_str());
    let is_selected = suspect.usage.selects(name) || suspect.usage.selects(Name::new(attribute));
    let is_column_elsewhere = index.tag(columns_scope(), name).is_some();
    // A migration sees the columns as they were when it was written.
    if is_migration(&file.path)
        || name.as_str().starts_with("find_by_") && name.as_str().contains("_and_")
        || is_selected && !is_column_elsewhere
        || is_added_by_pending_migration(attribute, suspect)
    {
        return Some(Weight::Covers);
    }
    let is_attribute_elsewhere =
        || index.is_generated(name) && index.generators_of(name).next().is_none();
    if file.vocabulary.selects_unnamed() && is_attribute_elsewhere() {
        return Some(Weight::Covers);
    }
    is_selected.then_some(Weight::Weakens)
}

/// The column may be named in SQL, so the migration's text is searched.
fn is_added_by_pending_migration(attribute: &str, suspect: &Suspect<'_>) -> bool {
    let column = attribute.trim_end_matches("_id").trim_end_matches("_type");
    let version_of = |path: &str| path.rsplit('/').next()?.split('_').next()?.parse::<i64>().ok();
    let latest_run = schema_version(suspect.index);
    suspect.files.iter().any(|(_, file)| {
        version_of(&file.path) > latest_run
            && is_migration(&file.path)
            && memmem::find(file.syntax.text.bytes(), column.as_bytes()).is_some()
    })
}
