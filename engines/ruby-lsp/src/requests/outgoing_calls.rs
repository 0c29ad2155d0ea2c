//! `callHierarchy/outgoingCalls`.

use rigor_ruby_analysis::queries::Calls;
use serde_json::{Value, json};

use super::call_hierarchy::{cursor, item, ranges};
use crate::project_query::ProjectQuery;
use crate::protocol::Answer;

pub(super) fn answer(query: &ProjectQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let Some(cursor) = cursor(query, params)? else { return Ok(None) };
    let convert = |calls: &Calls| {
        let ranges = ranges(cursor.locator, cursor.key, calls);
        Some(json!({ "to": item(cursor.locator, &calls.routine)?, "fromRanges": ranges }))
    };
    let found = cursor.ask(|navigator, entity, _| navigator.callees(entity));
    Ok(found.map(|found| found.iter().filter_map(convert).collect()))
}
