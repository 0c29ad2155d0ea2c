//! Two tools that stand for a catalog too large to list: one finds tools, and one calls them.

use std::cmp::Reverse;

use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, CallToolResult, ContentBlock, JsonObject, Tool, ToolAnnotations,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::handler::Server;
use crate::catalog::{Entry, tool_name};
use crate::{Error, Result};

/// Some clients refuse a request with more tools than this.
const MAX_LISTED: usize = 128;

/// How many of the matches come with their schemas.
const MAX_DESCRIBED: usize = 5;

/// How many more are named.
const MAX_NAMED: usize = 500;

/// How many of the program's verbs and groups the search tool's description names.
const MAX_TOPICS: usize = 60;

/// What `tools/list` holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Listing {
    /// `all` up to 128 tools, and `search` beyond.
    #[default]
    Auto,
    /// Every tool.
    All,
    /// A tool that finds the others, and one that calls them.
    Search,
}

/// The names of the two tools.
pub(super) struct Search {
    search: String,
    call: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Query {
    query: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Relayed {
    name: String,
    #[serde(default)]
    arguments: Value,
}

impl Search {
    /// None if the server lists every tool.
    pub(super) fn of(server: &Server) -> Result<Option<Self>, ErrorData> {
        let is_used = match server.options.listing {
            Listing::Auto => server.tools()?.count() > MAX_LISTED,
            listing => listing == Listing::Search,
        };
        // A verb keeps its name.
        let free = |suffix: &str| {
            let mut name = tool_name(&format!("{}_{suffix}", server.app.tree.root.name));
            while server.catalog().is_ok_and(|catalog| catalog.find(&name).is_some()) {
                name.push('_');
            }
            name
        };
        Ok(is_used.then(|| Self { search: free("search_tools"), call: free("call_tool") }))
    }

    pub(super) fn tools(&self, server: &Server) -> Result<Vec<Tool>, ErrorData> {
        let entries: Vec<_> = server.tools()?.collect();
        let mut topics: Vec<_> =
            entries.iter().filter_map(|it| it.path().first().copied()).collect();
        topics.dedup();
        let more = if topics.len() > MAX_TOPICS { " and more" } else { "" };
        topics.truncate(MAX_TOPICS);
        let finds = format!(
            "Find among this program's {} tools, and get their schemas. Run one with {}. They cover: {}{more}.",
            entries.len(),
            self.call,
            topics.join(", "),
        );
        let query = "Words for what you want to do, or a tool's name. Leave it out for all names.";
        let query = json!({
            "type": "object",
            "properties": { "query": { "type": "string", "description": query } },
            "additionalProperties": false,
        });
        let calls = format!(
            "Call a tool that {} has found. One that needs consent still does.",
            self.search
        );
        let arguments = "As the tool's schema has them. Any `confirm` goes here too.";
        let relayed = json!({
            "type": "object",
            "properties": {
                "name": { "type": "string", "description": "The tool's name." },
                "arguments": { "type": "object", "description": arguments, "additionalProperties": true },
            },
            "required": ["name"],
            "additionalProperties": false,
        });
        let hints = || entries.iter().map(|entry| entry.annotations());
        let of_search = ToolAnnotations::new()
            .read_only(true)
            .destructive(false)
            .idempotent(true)
            .open_world(false);
        let of_call = ToolAnnotations::new()
            .read_only(hints().all(|it| it.read_only))
            .destructive(hints().any(|it| it.destructive))
            .idempotent(hints().all(|it| it.idempotent))
            .open_world(hints().any(|it| it.open_world));
        Ok(vec![
            Tool::new(self.search.clone(), finds, rmcp::model::object(query))
                .with_annotations(of_search),
            Tool::new(self.call.clone(), calls, rmcp::model::object(relayed))
                .with_annotations(of_call),
        ])
    }

    /// Answers a search. A relayed call is changed into the call that it holds, which then goes
    /// the way of any other, through the gate.
    pub(super) fn intercept(
        &self,
        server: &Server,
        request: &mut CallToolRequestParams,
    ) -> Result<Option<CallToolResult>> {
        if request.name == self.search {
            let Query { query } = parse(request)?;
            return search(server, &query.unwrap_or_default()).map(Some);
        }
        if request.name == self.call {
            let Relayed { name, arguments } = parse(request)?;
            server.catalog()?.tool(&name, |it| server.options.offers(it))?;
            let arguments: serde_json::Result<Option<JsonObject>> = match arguments {
                Value::String(text) if text.is_empty() => Ok(None),
                Value::String(text) => serde_json::from_str(&text),
                value => serde_json::from_value(value),
            };
            let hint = "Pass the tool's keys and their values.";
            request.arguments =
                arguments.map_err(|_| Error::usage("`arguments` is not an object", hint))?;
            request.name = name.into();
        }
        Ok(None)
    }
}

fn parse<T: DeserializeOwned>(request: &mut CallToolRequestParams) -> Result<T> {
    serde_json::from_value(request.arguments.take().unwrap_or_default().into()).map_err(|error| {
        Error::usage(error.to_string(), format!("See the schema of {}.", request.name))
    })
}

fn search(server: &Server, query: &str) -> Result<CallToolResult> {
    let wanted: Vec<_> = words(query).into_iter().take(32).collect();
    let entries = server.catalog()?.entries().filter(|&it| server.is_offered(it));
    let mut found: Vec<_> = (entries.map(|entry| (score(entry, &wanted), entry)))
        .filter(|&(score, _)| score > 0 || wanted.is_empty())
        .collect();
    found.sort_by_key(|&(score, entry)| (entry.name() != query.trim(), Reverse(score)));
    let described = if wanted.is_empty() { 0 } else { MAX_DESCRIBED.min(found.len()) };
    let (best, rest) = found.split_at(described);
    let tools: Vec<_> = best.iter().map(|&(_, entry)| server.describe(entry)).collect();
    let others: Vec<_> = rest.iter().take(MAX_NAMED).map(|(_, entry)| entry.name()).collect();
    let result = json!({ "tools": tools, "others": others, "total": found.len() });
    Ok(CallToolResult::success(vec![ContentBlock::text(format!("{result}\n"))]))
}

/// Each wanted word counts once, and most where it is in the tool's name, to the letter.
fn score(entry: Entry<'_>, wanted: &[String]) -> u32 {
    let keys = entry.keys().iter().flat_map(|key| words(&key.name)).collect();
    let places = [(4, words(entry.name())), (2, words(&entry.description())), (1, keys)];
    // `delete` finds `deletes` and `deleted`, and `buckets` finds `bucket`.
    let is_form_of = |stem: &str, word: &str| {
        stem.len() >= 3 && word.starts_with(stem) && word.len() <= stem.len() + 3
    };
    let weight = |wanted: &String| {
        let is_near = |word: &String| is_form_of(word, wanted) || is_form_of(wanted, word);
        let each = places.iter().map(|(weight, words)| match words.contains(wanted) {
            true => 2 * weight,
            false => u32::from(words.iter().any(is_near)) * weight,
        });
        each.max()
    };
    wanted.iter().filter_map(weight).sum()
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}
