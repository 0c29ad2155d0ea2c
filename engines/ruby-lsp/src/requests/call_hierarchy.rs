//! What the three requests of the call hierarchy share. An item is known by where its name is.

use rigor_ruby_analysis::queries::{Calls, Routine};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::locations::Locator;
use crate::project_query::{Cursor, ProjectQuery};
use crate::protocol::{Answer, Range, parse, symbol_kind};
use crate::uri::Uri;

/// The protocol's `SymbolKind` for a file.
const FILE: u8 = 1;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    uri: Uri,
    kind: u8,
    selection_range: Range,
}

pub(super) fn item(locator: Locator<'_>, routine: &Routine) -> Option<Value> {
    let path = &routine.location.path;
    let range = locator.range(path, &routine.location.range)?;
    Some(json!({
        "name": routine.name,
        "kind": routine.kind.map_or(FILE, symbol_kind),
        "detail": path,
        "uri": locator.uri(path),
        "range": range,
        "selectionRange": range,
    }))
}

/// The place of the name of a request's `item`. `None` if the item is a whole file.
pub(super) fn cursor<'a>(query: &ProjectQuery<'a>, params: &Value) -> Answer<Option<Cursor<'a>>> {
    let Item { uri, kind, selection_range } = parse(&params["item"])?;
    Ok(query.cursor_in(&uri, selection_range.start).filter(|_| kind != FILE))
}

/// `caller` is the file that the calls stand in.
pub(super) fn ranges(locator: Locator<'_>, caller: &str, calls: &Calls) -> Vec<Range> {
    calls.ranges.iter().filter_map(|range| locator.range(caller, range)).collect()
}
