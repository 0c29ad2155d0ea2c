//! A server as the file spells it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::environment::{localized, portable};
use super::{Call, Endpoint, OAuth, Server};
use crate::{JsonObject, yaml};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Entry {
    command: Option<String>,
    args: Vec<String>,
    cwd: Option<PathBuf>,
    env: Vec<String>,
    set: BTreeMap<String, Scalar>,
    url: Option<String>,
    headers: Vec<String>,
    oauth: OAuth,
    pin: Option<PathBuf>,
    read_only: Vec<String>,
    allow: Vec<String>,
    read_back: Vec<Call>,
    reset: Option<Call>,
    samples: BTreeMap<String, Vec<JsonObject>>,
}

/// A variable's value. YAML takes `80` and `true` for something other than text.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "a variable's value must be text, a number, true or false")]
enum Scalar {
    Text(String),
    Number(serde_json::Number),
    Flag(bool),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    version: Option<u32>,
    servers: Option<BTreeMap<String, Entry>>,
}

pub(super) fn parse(text: &str) -> Result<BTreeMap<String, Entry>, String> {
    match yaml::parse(text)? {
        None => Ok(BTreeMap::new()),
        Some(Document { version: None | Some(1), servers }) => Ok(servers.unwrap_or_default()),
        Some(_) => Err("this Rigor reads only `version: 1`".into()),
    }
}

/// What the file says of `entries`, less the keys that are at their defaults.
pub(super) fn document(entries: &BTreeMap<String, Entry>) -> Value {
    let blank = json!(Entry::default());
    let spelled = |(name, entry): (&String, &Entry)| {
        let mut keys = json!(entry);
        keys.as_object_mut().expect("an entry is a map").retain(|key, value| *value != blank[key]);
        (name.clone(), keys)
    };
    json!({ "version": 1, "servers": Value::from_iter(entries.iter().map(spelled)) })
}

impl Entry {
    /// `folder` is where the file is. The spellings of `old` are kept where they still hold.
    pub(super) fn new(server: &Server, folder: &Path, old: Option<&Self>) -> Self {
        let Server { endpoint, variables, pin, read_only, allow, read_back, reset, samples } =
            server.clone();
        let spelled = |(key, value): (String, String)| {
            let written =
                old.and_then(|old| old.set.get(&key)).filter(|it| it.text(folder) == value);
            let value = written.cloned().unwrap_or_else(|| Scalar::Text(portable(&value, folder)));
            (key, value)
        };
        let set = variables.into_iter().map(spelled).collect();
        let pin = pin.map(|pin| pin.strip_prefix(folder).unwrap_or(&pin).to_owned());
        let answers =
            Self { set, pin, read_only, allow, read_back, reset, samples, ..Self::default() };
        match endpoint {
            Endpoint::Local { program, args, cwd, env } => {
                let written =
                    old.and_then(|old| old.cwd.clone()).filter(|it| folder.join(it) == cwd);
                let relative = cwd.strip_prefix(folder).unwrap_or(&cwd).to_string_lossy();
                let cwd = written.or_else(|| (!relative.is_empty()).then(|| (*relative).into()));
                Self { command: Some(program), args, cwd, env, ..answers }
            }
            Endpoint::Remote { url, headers, oauth } => {
                Self { url: Some(url), headers, oauth, ..answers }
            }
        }
    }

    /// `folder` is where the file is.
    pub(super) fn into_server(self, folder: &Path) -> Result<Server, &'static str> {
        let Self { args, cwd, env, headers, oauth, .. } = self;
        let has_local_keys =
            !args.is_empty() || cwd.is_some() || !env.is_empty() || !self.set.is_empty();
        let has_remote_keys = !headers.is_empty() || oauth != OAuth::default();
        let endpoint = match (self.command, self.url) {
            (Some(_), None) if has_remote_keys => {
                Err("cannot have `headers` or `oauth` with `command`")
            }
            (None, Some(_)) if has_local_keys => {
                Err("cannot have `args`, `cwd`, `env` or `set` with `url`")
            }
            (Some(program), None) => {
                let cwd = folder.join(cwd.unwrap_or_default()).components().collect();
                Ok(Endpoint::Local { program, args, cwd, env })
            }
            (None, Some(url)) => Ok(Endpoint::Remote { url, headers, oauth }),
            _ => Err("needs either `command` or `url`"),
        }?;
        endpoint.check_keys()?;
        let Self { read_only, allow, read_back, reset, samples, .. } = self;
        let variables =
            self.set.iter().map(|(key, value)| (key.clone(), value.text(folder))).collect();
        let pin = self.pin.map(|pin| folder.join(pin));
        Ok(Server { endpoint, variables, pin, read_only, allow, read_back, reset, samples })
    }
}

impl Scalar {
    fn text(&self, folder: &Path) -> String {
        match self {
            Self::Text(text) => localized(text, folder),
            Self::Number(number) => number.to_string(),
            Self::Flag(flag) => flag.to_string(),
        }
    }
}
