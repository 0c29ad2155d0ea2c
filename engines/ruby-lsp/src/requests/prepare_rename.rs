//! `textDocument/prepareRename`: the name that would be changed.

use serde_json::{Value, json};

use crate::project_query::ProjectQuery;
use crate::protocol::Answer;

pub(super) fn answer(query: &ProjectQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let Some(cursor) = query.cursor(params)? else { return Ok(None) };
    let range = cursor.ask(|_, _, range| range);
    Ok(range.map(|range| json!(cursor.locator.range(cursor.key, &range))))
}
