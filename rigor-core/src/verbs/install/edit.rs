//! Puts one server into a client's file, and leaves the rest of the text as it is.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike};

use super::client::Client;
use super::entry::Entry;
use crate::diff;
use crate::verbs::text_file::BOM;

/// Why a file cannot take the entry.
#[derive(Debug, thiserror::Error)]
pub(super) enum Flaw {
    #[error(transparent)]
    Json(#[from] jsonc_parser::errors::ParseError),
    /// The parser's own words quote the line, which may hold a secret.
    #[error("{problem} on line {line}")]
    Toml { problem: String, line: usize },
    #[error("it is another kind of file")]
    Kind,
    #[error("its top level is not an object")]
    Root,
    #[error("`{0}` does not hold keys and values")]
    NotAMap(String),
    #[error("`{0}` is not a list")]
    NotAList(String),
    #[error("`{0}` is there twice")]
    Repeated(String),
    #[error("`{0}` is already a server with a `url`")]
    Remote(String),
    #[error("its entry's `command` is not text, or its `args` are not a list of texts")]
    Malformed,
    #[error("its entry of that name starts something else; --replace overwrites its command line")]
    Foreign,
    #[error("it is a hook of your own; have it pass its input to `{0}`")]
    Script(String),
}

/// The entry `name` as the file has it, which is empty if there is none.
pub(super) fn read(name: &str, client: Client, text: &str) -> Result<Entry, Flaw> {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    let [transport, command, args] = match client {
        Client::Codex => {
            let document = parse_toml(text)?;
            let entry = document.get(client.section()).and_then(|servers| servers.get(name));
            KEYS.map(|key| entry?.get(key).map(|item| item.as_value().map_or(json!({}), from_toml)))
        }
        _ => {
            let top = CstRootNode::parse(text, &JSONC)?.object_value();
            let entry = top.and_then(|top| top.object_value(client.section())?.object_value(name));
            KEYS.map(|key| entry.as_ref()?.get(key)?.to_serde_value())
        }
    };
    Ok(Entry { transport: field(transport)?, command: field(command)?, args: field(args)? })
}

const KEYS: [&str; 3] = ["type", "command", "args"];

fn field<T: DeserializeOwned + Default>(value: Option<Value>) -> Result<T, Flaw> {
    let value = serde_json::from_value::<Option<T>>(value.unwrap_or_default());
    value.map(Option::unwrap_or_default).map_err(|_| Flaw::Malformed)
}

/// Only texts and lists matter.
fn from_toml(value: &toml_edit::Value) -> Value {
    match (value.as_str(), value.as_array()) {
        (Some(text), _) => text.into(),
        (_, Some(items)) => items.iter().map(from_toml).collect(),
        _ => json!({}),
    }
}

fn parse_toml(text: &str) -> Result<DocumentMut, Flaw> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        Flaw::Toml { problem: error.message().to_owned(), line }
    })
}

/// The file's new text. An entry of that name keeps its other keys, such as `env`.
pub(super) fn add(name: &str, server: &Entry, client: Client, text: &str) -> Result<String, Flaw> {
    as_saved(text, |plain| match client {
        Client::Codex => add_to_toml(name, server, client, plain),
        _ => add_to_json(name, server, client, plain),
    })
}

/// Edits `text` without its BOM and its carriage returns, and gives those back.
pub(super) fn as_saved(
    text: &str,
    edit: impl FnOnce(&str) -> Result<String, Flaw>,
) -> Result<String, Flaw> {
    let (bom, text) = text.strip_prefix(BOM).map_or(("", text), |rest| (BOM, rest));
    let plain = text.replace("\r\n", "\n");
    Ok(format!("{bom}{}", restore_line_ends(text, &plain, &edit(&plain)?)))
}

/// JSON with comments and trailing commas, and none of JSON5.
pub(super) const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

fn add_to_json(name: &str, server: &Entry, client: Client, text: &str) -> Result<String, Flaw> {
    let root = CstRootNode::parse(text, &JSONC)?;
    let top = root.object_value_or_create().ok_or(Flaw::Root)?;
    let entry = json_object(&json_object(&top, client.section())?, name)?;
    if ["url", "httpUrl", "serverUrl"].iter().any(|key| entry.get(key).is_some()) {
        return Err(Flaw::Remote(name.to_owned()));
    }
    let set = |key: &str, value: Value, text: CstInputValue| {
        match json_property(&entry, key)? {
            Some(old) if old.to_serde_value() == Some(value) => {}
            Some(old) => old.set_value(text),
            None => drop(entry.append(key, text)),
        }
        Ok::<_, Flaw>(())
    };
    if let Some(transport) = &server.transport {
        set("type", json!(transport), transport.as_str().into())?;
    }
    set("command", json!(server.command), server.command.as_str().into())?;
    set("args", json!(server.args), server.args.clone().into())?;
    Ok(root.to_string())
}

pub(super) fn json_object(parent: &CstObject, key: &str) -> Result<CstObject, Flaw> {
    json_property(parent, key)?;
    parent.object_value_or_create(key).ok_or_else(|| Flaw::NotAMap(key.to_owned()))
}

/// Readers differ on which of two equal keys counts, so neither is edited.
pub(super) fn json_property(parent: &CstObject, key: &str) -> Result<Option<CstObjectProp>, Flaw> {
    let mut found = parent.properties();
    found.retain(|property| property.decoded_name().as_deref() == Some(key));
    match found.len() {
        0 | 1 => Ok(found.pop()),
        _ => Err(Flaw::Repeated(key.to_owned())),
    }
}

fn add_to_toml(name: &str, server: &Entry, client: Client, text: &str) -> Result<String, Flaw> {
    let mut document = parse_toml(text)?;
    let section = document.get(client.section());
    let is_appendable = section.is_none_or(|it| it.is_table() && it.get(name).is_none());
    // Printing a document gathers its dotted keys, so a new table is added as text where it can be.
    if is_appendable {
        document = DocumentMut::new();
    }
    let servers = document.entry(client.section()).or_insert_with(|| {
        let mut table = Table::new();
        table.set_implicit(true);
        table.into()
    });
    let blank = if servers.is_table() { Table::new().into() } else { InlineTable::new().into() };
    let entry = toml_table(servers, client.section())?.entry(name).or_insert(blank);
    let entry = toml_table(entry, name)?;
    if entry.contains_key("url") {
        return Err(Flaw::Remote(name.to_owned()));
    }

    let has_command = entry.get("command").and_then(Item::as_str) == Some(&server.command);
    let has_args = entry.get("args").and_then(Item::as_array).is_some_and(|args| {
        args.iter().map(|arg| arg.as_str()).eq(server.args.iter().map(|arg| Some(arg.as_str())))
    });
    if has_command && has_args {
        return Ok(text.to_owned());
    }
    if !has_command {
        set_toml(entry, "command", server.command.as_str().into());
    }
    if !has_args {
        set_toml(entry, "args", Array::from_iter(&server.args).into());
    }
    if !is_appendable {
        return Ok(document.to_string());
    }
    let gap = match text {
        _ if text.is_empty() || text.ends_with("\n\n") => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    Ok(format!("{text}{gap}{document}"))
}

fn toml_table<'a>(item: &'a mut Item, key: &str) -> Result<&'a mut dyn TableLike, Flaw> {
    item.as_table_like_mut().ok_or_else(|| Flaw::NotAMap(key.to_owned()))
}

/// Keeps the comments around a value that it replaces.
fn set_toml(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, value.into())),
    }
}

/// `plain` is `original` with LF alone. Each line of it that `edited` keeps gets its own ending
/// back, and a new line ends as the first one does.
fn restore_line_ends(original: &str, plain: &str, edited: &str) -> String {
    let [original, plain, edited] =
        [original, plain, edited].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let is_crlf = original.first().is_some_and(|line| line.ends_with("\r\n"));
    let ending = if is_crlf { "\r\n" } else { "\n" };
    let (mut text, mut done) = (String::new(), 0);
    for change in diff::changes(&plain, &edited) {
        text += &original[done..change.old.start].concat();
        text += &edited[change.new].concat().replace('\n', ending);
        done = change.old.end;
    }
    text + &original[done..].concat()
}
