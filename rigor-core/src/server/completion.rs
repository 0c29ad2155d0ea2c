//! Completes the arguments of prompts and of resource templates, from what clap knows of them.

use rmcp::ErrorData;
use rmcp::model::{ArgumentInfo, CompleteRequestParams, CompleteResult, CompletionInfo, Reference};

use super::handler::Server;
use super::{paths, prompts, resources};
use crate::Root;
use crate::catalog::keys::Key;
use crate::catalog::shape::{Scalar, Shape, is_listed};

/// The protocol's limit.
const MAX_VALUES: usize = 100;

pub(super) async fn complete(
    server: &Server,
    request: CompleteRequestParams,
) -> Result<CompleteResult, ErrorData> {
    // A completer is the program's code, and may block.
    let server = server.clone();
    let found = tokio::task::spawn_blocking(move || candidates(&server, &request)).await;
    let mut values =
        found.map_err(|_| ErrorData::internal_error("the completer panicked", None))??;
    let total = values.len();
    values.truncate(MAX_VALUES);
    let completion =
        CompletionInfo::with_pagination(values, total.try_into().ok(), total > MAX_VALUES);
    completion.map(CompleteResult::new).map_err(|error| ErrorData::internal_error(error, None))
}

fn candidates(server: &Server, request: &CompleteRequestParams) -> Result<Vec<String>, ErrorData> {
    let ArgumentInfo { name, value: typed, .. } = &request.argument;
    let unknown = || {
        ErrorData::invalid_params("there is no such template; see resources/templates/list", None)
    };
    let entry = match &request.r#ref {
        Reference::Prompt(prompt) => prompts::find(server, &prompt.name)?,
        Reference::Resource(template) if template.uri == resources::PAGES => {
            let kind = request.context.as_ref().and_then(|it| it.arguments.as_ref()?.get("kind"));
            let pages = server.pages()?.iter().filter(|it| kind.is_none_or(|kind| kind == it.kind));
            let mut values: Vec<_> = match name.as_str() {
                "kind" => pages.map(|page| page.kind.to_owned()).collect(),
                _ => pages.map(|page| page.id.clone()).collect(),
            };
            values.dedup();
            return Ok(starting_with(typed, values));
        }
        Reference::Resource(template) => {
            let mut verbs = resources::verbs(server)?;
            verbs.find(|(_, known)| known.0 == template.uri).ok_or_else(unknown)?.0
        }
        _ => return Err(unknown()),
    };
    let key = entry.keys().iter().find(|key| key.name == *name);
    Ok(key.map(|key| of_key(key, typed, &server.options.confinement.root())).unwrap_or_default())
}

fn of_key(key: &Key, typed: &str, root: &Root) -> Vec<String> {
    let mut values = from_completer(key, typed).unwrap_or_else(|| {
        let all = match (&key.shape, key.shape.scalar()) {
            (Shape::Switch { .. }, _) | (_, Some(Scalar::Boolean)) => vec!["true", "false"],
            (_, Some(Scalar::Choice(choices))) => {
                choices.iter().filter(|it| is_listed(it)).map(|it| it.get_name()).collect()
            }
            _ => Vec::new(),
        };
        starting_with(typed, all.into_iter().map(str::to_owned))
    });
    if paths::takes_path(&key.arg) {
        values.retain(|path| root.contains(path.as_ref()));
    }
    values
}

#[cfg(feature = "completers")]
fn from_completer(key: &Key, typed: &str) -> Option<Vec<String>> {
    use clap_complete::{ArgValueCandidates, ArgValueCompleter, CompletionCandidate};

    let texts = |candidates: Vec<CompletionCandidate>| {
        let shown = candidates.into_iter().filter(|it| !it.is_hide_set());
        shown.filter_map(|it| it.get_value().to_str().map(str::to_owned))
    };
    match key.arg.get::<ArgValueCompleter>() {
        Some(completer) => Some(texts(completer.complete(typed.as_ref())).collect()),
        None => {
            Some(starting_with(typed, texts(key.arg.get::<ArgValueCandidates>()?.candidates())))
        }
    }
}

#[cfg(not(feature = "completers"))]
fn from_completer(_: &Key, _: &str) -> Option<Vec<String>> {
    None
}

fn starting_with(typed: &str, values: impl IntoIterator<Item = String>) -> Vec<String> {
    let typed = typed.to_lowercase();
    values.into_iter().filter(|value| value.to_lowercase().starts_with(&typed)).collect()
}
