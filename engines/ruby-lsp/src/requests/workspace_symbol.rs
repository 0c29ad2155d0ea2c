//! `workspace/symbol`.

use rigor_ruby_analysis::queries::NamedLocation;
use serde_json::{Value, json};

use crate::project_query::ProjectQuery;
use crate::protocol::{Answer, parse, symbol_kind};

/// For each project. An editor asks again as the query grows.
const MAX_SYMBOLS: usize = 200;

pub(super) fn answer(query: &ProjectQuery<'_>, params: &Value) -> Answer<Option<Value>> {
    let wanted: String = parse(&params["query"])?;
    let mut symbols = Vec::new();
    for workspace in &query.snapshot.workspaces {
        let found = workspace.navigate(|navigator| navigator.search(&wanted, MAX_SYMBOLS));
        symbols.extend(found.into_iter().filter_map(
            |NamedLocation { name, kind, location, .. }| {
                let location =
                    query.locator(workspace).location(&location.path, &location.range)?;
                Some(json!({ "name": name, "kind": symbol_kind(kind), "location": location }))
            },
        ));
    }
    Ok(Some(symbols.into()))
}
