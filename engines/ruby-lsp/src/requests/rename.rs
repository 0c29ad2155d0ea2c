//! `textDocument/rename`: the edits, and a warning that names the uses which are left.

use lsp_server::{ErrorCode, ResponseError};
use rigor_ruby_analysis::editor::as_saved;
use rigor_ruby_analysis::queries::{Location, NameError, RenamedFile};
use serde_json::{Map, Value, json};

use crate::locations::Locator;
use crate::project_query::ProjectQuery;
use crate::protocol::{Answer, failure, parse, show_warning, with_hint};

/// How many of the uses that are left the warning names.
const MAX_NAMED: usize = 5;

pub(super) fn answer(query: &ProjectQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let new_name: String = parse(&params["newName"])?;
    let Some(cursor) = query.cursor(params)? else { return Ok(None) };
    let renaming = cursor.ask(|navigator, entity, _| navigator.rename(entity, &new_name));
    let renaming = renaming.ok_or_else(|| refusal("there is no known name here"))?;
    let renaming = renaming.map_err(explained)?;
    let (locator, mut changes, mut operations) = (cursor.locator, Map::new(), Vec::new());
    for file in &renaming.files {
        let (uri, edits) = (locator.uri(&file.path), edits(locator, file)?);
        let version = locator.open.documents.get(&uri).map(|document| document.version);
        operations
            .push(json!({ "textDocument": { "uri": uri, "version": version }, "edits": edits }));
        if let Some(to) = &file.moved_to {
            operations.push(json!({ "kind": "rename", "oldUri": uri, "newUri": locator.uri(to) }));
        }
        changes.insert(uri.as_str().to_owned(), edits);
    }
    let has_moves = operations.len() > changes.len();
    if has_moves && !query.client.moves_files {
        return Err(refusal(
            "its file must move too, which this editor cannot do. Run `rigor rename`.",
        ));
    }
    if !renaming.possible.is_empty() {
        (query.tell)(show_warning(&leftovers_warning(&renaming.possible)));
    }
    Ok(Some(if has_moves {
        json!({ "documentChanges": operations })
    } else {
        json!({ "changes": changes })
    }))
}

/// The edits of one file. It fails unless the text that they will be applied to was analysed.
fn edits(locator: Locator<'_>, file: &RenamedFile) -> Answer {
    let path = locator.workspace.path_of(&file.path);
    let now = match locator.open.document_at(&path) {
        Some(document) => Some(as_saved(document.text.as_str())),
        None => std::fs::read(path).ok(),
    };
    if now.as_deref() != Some(&*file.before) {
        return Err(explained(NameError::Outdated(file.path.clone())));
    }
    let edit = |(range, text): &(_, String)| {
        let range = locator.range(&file.path, range);
        json!({ "range": range, "newText": text })
    };
    Ok(file.edits.iter().map(edit).collect())
}

fn leftovers_warning(possible: &[Location]) -> String {
    let named =
        possible.iter().take(MAX_NAMED).map(|it| format!("{}:{}", it.path, it.range.start.line));
    let more =
        possible.len().checked_sub(MAX_NAMED + 1).map(|more| format!("and {} more", more + 1));
    let places: Vec<_> = named.chain(more).collect();
    format!("these may mean the old name, and were left: {}", places.join(", "))
}

fn explained(error: NameError) -> ResponseError {
    refusal(&with_hint(&error.into()))
}

fn refusal(message: &str) -> ResponseError {
    failure(ErrorCode::RequestFailed, message)
}
