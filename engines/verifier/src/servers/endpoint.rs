//! How to reach a server, and what of that may be written down.

use std::path::PathBuf;

use reqwest::Url;
use reqwest::header::HeaderName;
use serde::{Deserialize, Serialize};

use crate::secrets::{secret_argument, url_has_secret};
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

    /// Refuses what would put a secret in the project's file.
    pub fn check_public(&self) -> Result<()> {
        self.check_keys()
            .map_err(|problem| VerifierError::ExposedSecret(format!("a server {problem}")))?;
        let place = match self {
            Self::Local { args, .. } => {
                secret_argument(args).map(|at| format!("argument {}", at + 1))
            }
            Self::Remote { url, .. } => {
                let url = parse_url(url)?;
                (url_has_secret(&url) || !url.username().is_empty()).then(|| "the URL".to_owned())
            }
        };
        place.map_or(Ok(()), |it| {
            Err(VerifierError::ExposedSecret(format!("{it} seems to hold a secret")))
        })
    }
}

pub(crate) fn parse_url(url: &str) -> Result<Url> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| {
        VerifierError::InvalidServer("the URL is not a valid http:// or https:// URL".into())
    })
}
