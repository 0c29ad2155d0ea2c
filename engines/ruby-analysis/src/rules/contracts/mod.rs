//! Definitions that contradict their signatures or their ancestors.

mod def;
mod overrides;
mod returns;
mod visibility;

use def::defs;
use rigor_ruby_index::FileId;

use super::report::Report;
use super::rule::Rule;
use crate::model::Model;

pub(super) const RULES: &[Rule] = &[
    returns::RETURN_TYPE_MISMATCH,
    overrides::RETURN_WIDENED,
    overrides::PARAM_NARROWED,
    visibility::VISIBILITY_REDUCED,
];

pub(crate) fn check(model: &Model, file: FileId) -> Vec<Report> {
    let index = &model.index;
    let hidden = visibility::hidden_names(&model.files.get(file).outline);
    let mut reports = Vec::new();
    for def in defs(model, file) {
        if let Some(declared) = index.signature_of_body(def.body) {
            reports.extend(returns::check(model, &def, declared));
            reports.extend(overrides::check(index, &def, declared));
        }
        if hidden.contains(&def.name) {
            reports.extend(visibility::check(model, &def));
        }
    }
    reports
}
