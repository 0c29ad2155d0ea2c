//! A server as the file spells it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Call, Endpoint, OAuth, Server};
use crate::JsonObject;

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
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let document: Option<Document> =
        serde_saphyr::from_str_with_options(text, options).map_err(|error| error.to_string())?;
    match document {
        None => Ok(BTreeMap::new()),
        Some(Document { version: None | Some(1), servers }) => Ok(servers.unwrap_or_default()),
        Some(_) => Err("this Rigor reads only `version: 1`".into()),
    }
}

impl Entry {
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
        let Self { read_only, allow, read_back, reset, samples, .. } = self;
        Ok(Server { endpoint, read_only, allow, read_back, reset, samples })
    }
}
