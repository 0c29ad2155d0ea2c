//! `textDocument/prepareCallHierarchy`.

use serde_json::{Value, json};

use super::call_hierarchy::item;
use crate::protocol::Answer;
use crate::survey::Survey;

pub(super) fn answer(survey: &Survey<'_>, params: &Value) -> Answer<Option<Value>> {
    let Some(cursor) = survey.cursor(params)? else { return Ok(None) };
    let routine = cursor.ask(|navigator, entity, _| navigator.routine(entity)).flatten();
    Ok(routine.and_then(|it| item(cursor.locator, &it)).map(|item| json!([item])))
}
