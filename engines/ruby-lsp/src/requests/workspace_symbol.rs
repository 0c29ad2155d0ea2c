//! `workspace/symbol`.

use rigor_ruby_analysis::queries::NamedLocation;
use serde_json::{Value, json};

use crate::protocol::{Answer, parse, symbol_kind};
use crate::survey::Survey;

/// For each project. An editor asks again as the query grows.
const MAX_SYMBOLS: usize = 200;

pub(super) fn answer(survey: &Survey<'_>, params: &Value) -> Answer<Option<Value>> {
    let query: String = parse(&params["query"])?;
    let mut symbols = Vec::new();
    for workspace in &survey.snapshot.workspaces {
        let found = workspace.navigate(|navigator| navigator.search(&query, MAX_SYMBOLS));
        symbols.extend(found.into_iter().filter_map(
            |NamedLocation { name, kind, location, .. }| {
                let location =
                    survey.locator(workspace).location(&location.path, &location.range)?;
                Some(json!({ "name": name, "kind": symbol_kind(kind), "location": location }))
            },
        ));
    }
    Ok(Some(symbols.into()))
}
