//! `textDocument/references`: the certain uses, and after them the possible ones.

use serde_json::Value;

use crate::protocol::Answer;
use crate::survey::Survey;

pub(super) fn answer(survey: &Survey<'_>, params: &Value) -> Answer<Option<Value>> {
    let Some(cursor) = survey.cursor(params)? else { return Ok(None) };
    let wants_definitions = params["context"]["includeDeclaration"] == true;
    Ok(cursor.ask(|navigator, entity, _| navigator.references(entity)).map(|found| {
        let definitions = found.definitions.iter().filter(|_| wants_definitions);
        let all = definitions.chain(&found.certain).chain(&found.possible);
        all.filter_map(|it| cursor.locator.location(&it.path, &it.range)).collect()
    }))
}
