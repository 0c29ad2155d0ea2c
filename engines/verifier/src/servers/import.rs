//! One entry of another client's `mcpServers` file.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use jsonc_parser::cst::CstRootNode;
use reqwest::Url;
use serde_json::Value;

use crate::secrets::{Detector, Meaning, is_word};
use crate::{Endpoint, OAuth, Result, Secrets, VerifierError, printable};

/// A server from another client's file.
#[non_exhaustive]
pub struct Imported {
    /// What belongs in the project's file.
    pub endpoint: Endpoint,
    /// The variables that belong there too, since their values are plainly no secret.
    pub variables: BTreeMap<String, String>,
    /// What belongs in the credential store, by key. A value that cannot be worked out is left out.
    pub values: Vec<(String, String)>,
}

type Parsed<T> = std::result::Result<T, String>;

impl Imported {
    /// Reads the entry `name` of `file`, which is JSON with or without comments.
    ///
    /// `folder` is where the server is to run, and what `${workspaceFolder}` means.
    pub fn read(file: &Path, name: &str, folder: &Path) -> Result<Self> {
        let imported = entry(file, name).and_then(|entry| Self::from_entry(&entry, folder));
        imported.map_err(|problem| VerifierError::InvalidImport {
            path: file.to_owned(),
            problem: printable(&problem),
        })
    }

    fn from_entry(entry: &Value, folder: &Path) -> Parsed<Self> {
        if entry["type"] == "sse" {
            return Err("the entry uses the old SSE transport, not streamable HTTP".into());
        }
        // These go in a file that is shared, so a path in the project is relative.
        let public = |value: &Value| expand(&text(value)?, ".", is_plainly_public);
        let optional = |value: &Value| (!value.is_null()).then(|| public(value)).transpose();
        let url = ["url", "httpUrl", "serverUrl"].iter().find_map(|key| entry.get(key));
        let mut templates = pairs(entry, if url.is_some() { "headers" } else { "env" })?;
        let workspace = folder.to_string_lossy();
        let mut variables = BTreeMap::new();
        templates.retain(|(key, template)| {
            // What comes from this user's environment would not hold for a teammate.
            let value = expand(template, &workspace, |_, _| false).ok();
            let plain = value.filter(|value| url.is_none() && is_setting(key, value, folder));
            variables.extend(plain.clone().map(|value| (key.clone(), value)));
            plain.is_none()
        });
        let keys = templates.iter().map(|(key, _)| key.clone()).collect();
        let endpoint = match (optional(&entry["command"])?, url) {
            (Some(program), None) => {
                let args = match &entry["args"] {
                    Value::Null => Vec::new(),
                    Value::Array(args) => args.iter().map(public).collect::<Parsed<_>>()?,
                    _ => return Err("`args` is not a list".into()),
                };
                let cwd = folder.join(optional(&entry["cwd"])?.unwrap_or_default());
                Endpoint::Local { program, args, cwd: cwd.components().collect(), env: keys }
            }
            (None, Some(url)) => {
                let oauth = &entry["oauth"];
                let callback_port =
                    oauth["callbackPort"].as_u64().and_then(|it| it.try_into().ok());
                let secret = oauth["clientSecret"].as_str();
                templates.extend(secret.map(|it| (Secrets::CLIENT_SECRET.into(), it.into())));
                let oauth = OAuth { client_id: optional(&oauth["clientId"])?, callback_port };
                Endpoint::Remote { url: public(url)?, headers: keys, oauth }
            }
            _ => return Err("the entry needs either `command` or `url`".into()),
        };
        let expanded =
            |(key, it): (String, String)| Some((key, expand(&it, &workspace, |_, _| true).ok()?));
        Ok(Self {
            endpoint,
            variables,
            values: templates.into_iter().filter_map(expanded).collect(),
        })
    }
}

fn entry(file: &Path, name: &str) -> Parsed<Value> {
    let text = fs::read_to_string(file).map_err(|cause| cause.to_string())?;
    let text = text.trim_start_matches('\u{feff}');
    let root = CstRootNode::parse(text, &Default::default()).map_err(|cause| cause.to_string())?;
    let document = root.to_serde_value().unwrap_or_default();
    let places = ["/mcpServers", "/servers", "/mcp/servers"];
    let servers = places.iter().find_map(|place| document.pointer(place)?.as_object());
    let servers = servers.ok_or("it has no `mcpServers`")?;
    servers.get(name).cloned().ok_or_else(|| {
        let names: Vec<_> = servers.keys().map(String::as_str).collect();
        format!("it has no entry `{name}`, only [{}]", names.join(", "))
    })
}

fn pairs(entry: &Value, key: &str) -> Parsed<Vec<(String, String)>> {
    match &entry[key] {
        Value::Null => Ok(Vec::new()),
        Value::Object(map) => {
            let set = map.iter().filter(|(_, value)| !value.is_null());
            set.map(|(name, value)| Ok((name.clone(), text(value)?))).collect()
        }
        _ => Err(format!("`{key}` is not a map of names to values")),
    }
}

fn text(value: &Value) -> Parsed<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err("the entry has a list, a map or null where text belongs".into()),
    }
}

/// Whether `value` is a path, a short number, a word or a bare URL, under a name that is no secret's.
fn is_setting(name: &str, value: &str, folder: &Path) -> bool {
    let is_path = Path::new(value).is_absolute()
        || ["./", "../"].iter().any(|start| value.starts_with(start))
        || folder.join(value).exists();
    let is_bare = |url: Url| url.query().is_none() && url.fragment().is_none();
    let is_plain = is_path || is_word(value) || value.parse::<u16>().is_ok();
    let is_shown = match Meaning::of(name) {
        Meaning::Secret => false,
        Meaning::Doubtful => is_path,
        Meaning::Plain | Meaning::Public => {
            is_plain || value.contains("://") && Url::parse(value).is_ok_and(is_bare)
        }
    };
    is_shown && !Detector::new().finds_in_variable(name, value)
}

/// A name does not tell a secret from a setting, so only a place passes: a path, a port or an origin.
fn is_plainly_public(name: &str, value: Option<&str>) -> bool {
    let is_place = |value: &str| {
        let origin = Url::parse(value).map(|url| url.origin().ascii_serialization());
        Path::new(value).exists()
            || value.parse::<u16>().is_ok()
            || origin.is_ok_and(|origin| origin == value.trim_end_matches('/'))
    };
    match Meaning::of(name) {
        Meaning::Secret => false,
        Meaning::Doubtful => value.is_none_or(|value| Path::new(value).exists()),
        Meaning::Plain | Meaning::Public => value.is_none_or(is_place),
    }
}

/// Fills in `${workspaceFolder}`, `${NAME}`, `${env:NAME}` and `${NAME:-default}`.
fn expand(
    template: &str,
    workspace: &str,
    may_use: fn(&str, Option<&str>) -> bool,
) -> Parsed<String> {
    let (mut expanded, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once("${")
        && let Some((inside, after)) = after.split_once('}')
    {
        let (name, default) = inside.split_once(":-").map_or((inside, None), |(a, b)| (a, Some(b)));
        let value = match name.strip_prefix("env:").unwrap_or(name) {
            "workspaceFolder" => Some(workspace.to_owned()),
            "userHome" => env::home_dir().map(|home| home.to_string_lossy().into_owned()),
            name => {
                let value = env::var(name).ok();
                if !may_use(name, value.as_deref()) {
                    return Err(format!("`${{{name}}}` may put a secret in the project's file"));
                }
                value.or(default.map(str::to_owned))
            }
        };
        expanded += before;
        expanded += &value.ok_or_else(|| format!("`${{{name}}}` has no value here"))?;
        rest = after;
    }
    Ok(expanded + rest)
}
