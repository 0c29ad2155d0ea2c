//! `textDocument/prepareRename`: the name that would be changed.

use serde_json::{Value, json};

use crate::protocol::Answer;
use crate::survey::Survey;

pub(super) fn answer(survey: &Survey<'_>, params: &Value) -> Answer<Option<Value>> {
    let Some(cursor) = survey.cursor(params)? else { return Ok(None) };
    let range = cursor.ask(|_, _, range| range);
    Ok(range.map(|range| json!(cursor.locator.range(cursor.key, &range))))
}
