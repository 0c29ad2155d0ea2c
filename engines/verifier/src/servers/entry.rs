//! A server as the file spells it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Call, Endpoint, OAuth, Server};
use crate::{JsonObject, yaml};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Entry {
    command: Option<String>,
    args: Vec<String>,
    cwd: Option<PathBuf>,
    env: Vec<String>,
    url: Option<String>,
    headers: Vec<String>,
    oauth: OAuth,
    read_only: Vec<String>,
    allow: Vec<String>,
    read_back: Vec<Call>,
    reset: Option<Call>,
    samples: BTreeMap<String, Vec<JsonObject>>,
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
    /// `folder` is where the file is. The spelling of `old`'s folder is kept if it still holds.
    pub(super) fn new(server: &Server, folder: &Path, old: Option<&Self>) -> Self {
        let Server { endpoint, read_only, allow, read_back, reset, samples } = server.clone();
        let answers = Self { read_only, allow, read_back, reset, samples, ..Self::default() };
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
        let has_local_keys = !args.is_empty() || cwd.is_some() || !env.is_empty();
        let has_remote_keys = !headers.is_empty() || oauth != OAuth::default();
        let endpoint = match (self.command, self.url) {
            (Some(_), None) if has_remote_keys => {
                Err("cannot have `headers` or `oauth` with `command`")
            }
            (None, Some(_)) if has_local_keys => {
                Err("cannot have `args`, `cwd` or `env` with `url`")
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
        Ok(Server { endpoint, read_only, allow, read_back, reset, samples })
    }
}
