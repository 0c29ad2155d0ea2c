//! How to reach a server, and what of that may be written down.

use std::path::PathBuf;

use reqwest::Url;
use reqwest::header::HeaderName;
use serde::{Deserialize, Serialize};

use crate::secrets::Detector;
use crate::{Result, VerifierError};

/// How to reach a server. It holds the names of secrets, and never their values.
#[derive(Clone, Debug, PartialEq)]
pub enum Endpoint {
    /// A program that speaks MCP on its standard streams.
    Local {
        /// A name to find on `PATH`, or a path from `cwd`.
        program: String,
        /// Its arguments, which no shell sees.
        args: Vec<String>,
        /// Its working folder.
        cwd: PathBuf,
        /// The variables that it needs.
        env: Vec<String>,
    },
    /// A streamable HTTP endpoint.
    Remote {
        /// Its address.
        url: String,
        /// The headers that it needs.
        headers: Vec<String>,
        /// How to sign in, should it ask.
        oauth: OAuth,
    },
}

/// What OAuth cannot discover. Most servers need none of it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct OAuth {
    /// A client registered in advance, or the URL of a client metadata document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_id: Option<String>,
    /// The loopback port of that client's redirect URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callback_port: Option<u16>,
}

impl Endpoint {
    /// The names of the variables or headers that it needs.
    pub fn keys(&self) -> &[String] {
        match self {
            Self::Local { env: keys, .. } | Self::Remote { headers: keys, .. } => keys,
        }
    }

    /// Checks that [`keys`](Self::keys) are bare names. A wrong one may hold a secret, and is not quoted.
    pub(super) fn check_keys(&self) -> std::result::Result<(), &'static str> {
        let is_variable = |name: &String| {
            !name.is_empty()
                && !name.contains(|c: char| c == '=' || c.is_whitespace() || c.is_control())
        };
        match self {
            Self::Local { env, .. } if !env.iter().all(is_variable) => {
                Err("takes only the names of variables, with no values")
            }
            Self::Remote { headers, .. }
                if headers.iter().any(|it| it.parse::<HeaderName>().is_err()) =>
            {
                Err("takes only the names of headers, with no values")
            }
            _ => Ok(()),
        }
    }

    /// The part that seems to hold a secret, of those that `saved` does not have already.
    pub(super) fn exposure(&self, saved: Option<&Self>, detector: &Detector) -> Option<String> {
        if self.keys().iter().any(|key| detector.is_sure_of(key)) {
            return Some("the name of a variable or header".into());
        }
        match (self, saved) {
            (
                Self::Local { program, args, .. },
                Some(Self::Local { program: old, args: kept, .. }),
            ) if (program, args) == (old, kept) => None,
            (Self::Remote { url, .. }, Some(Self::Remote { url: old, .. })) if url == old => None,
            (Self::Local { program, .. }, _) if detector.finds(program) => {
                Some("the command".into())
            }
            (Self::Local { args, .. }, _) => {
                detector.argument(args).map(|at| format!("argument {}", at + 1))
            }
            (Self::Remote { url, .. }, _) => detector.finds(url).then(|| "the URL".into()),
        }
    }
}

pub(crate) fn parse_url(url: &str) -> Result<Url> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| {
        VerifierError::InvalidServer("the URL is not a valid http:// or https:// URL".into())
    })
}
