//! `textDocument/prepareCallHierarchy`.

use serde_json::{Value, json};

use super::call_hierarchy::item;
use crate::project_query::ProjectQuery;
use crate::protocol::Answer;

pub(super) fn answer(query: &ProjectQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let Some(cursor) = query.cursor(params)? else { return Ok(None) };
    let routine = cursor.ask(|navigator, entity, _| navigator.routine(entity)).flatten();
    Ok(routine.and_then(|it| item(cursor.locator, &it)).map(|item| json!([item])))
}
