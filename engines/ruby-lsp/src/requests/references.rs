//! `textDocument/references`: the certain uses, and after them the possible ones.

use serde_json::Value;

use crate::project_query::ProjectQuery;
use crate::protocol::Answer;

pub(super) fn answer(query: &ProjectQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let Some(cursor) = query.cursor(params)? else { return Ok(None) };
    let wants_definitions = params["context"]["includeDeclaration"] == true;
    Ok(cursor.ask(|navigator, entity, _| navigator.references(entity)).map(|found| {
        let definitions = found.definitions.iter().filter(|_| wants_definitions);
        let all = definitions.chain(&found.certain).chain(&found.possible);
        all.filter_map(|it| cursor.locator.location(&it.path, &it.range)).collect()
    }))
}
