//! The attributes that a record may have though the schema does not show them.

use super::tags::columns_scope;
use memchr::memmem;
use rigor_ruby_index::Weight;

use super::database::schema_version;
use super::migrations::is_migration;
use super::relation::{model_of, records};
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
    let is_selected = suspect.usage.selects(name);
    let is_column_elsewhere = index.tag(columns_scope(), name).is_some();
    // A migration sees the columns of its day.
    if is_migration(&file.path)
        || name.as_str().starts_with("find_by_") && name.as_str().contains("_and_")
        || is_selected && !is_column_elsewhere
        || is_added_by_pending_migration(suspect)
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

fn is_added_by_pending_migration(suspect: &Suspect<'_>) -> bool {
    let name = suspect.name.as_str().trim_end_matches(['=', '?']);
    let column = name.trim_end_matches("_id").trim_end_matches("_type");
    let files = suspect.files.iter().map(|(_, file)| file).filter(|file| is_migration(&file.path));
    // It may be named in SQL, or be a part of a method's name, as in `title_changed?`.
    let column = column
        .trim_start_matches("saved_change_to_")
        .trim_end_matches("_changed")
        .trim_end_matches("_was");
    let naming =
        files.filter(|it| memmem::find(it.syntax.text.bytes(), column.as_bytes()).is_some());
    let numbers =
        naming.filter_map(|it| it.path.rsplit('/').next()?.split('_').next()?.parse::<i64>().ok());
    numbers.max().is_some_and(|latest| Some(latest) > schema_version(suspect.index))
}
