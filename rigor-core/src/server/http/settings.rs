//! The options of `mcp --transport=http`.

use std::net::{AddrParseError, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::{env, fs};

use hyper::Uri;
use hyper::http::uri::Authority;

use crate::{Error, Result};

const HEADING: &str = "With --transport=http";

const DEFAULT_ADDRESS: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 8080);

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(crate) struct Settings {
    /// The IP address and port to listen on, 127.0.0.1:8080 by default. Port 0 picks a free one.
    /// Any address but loopback needs a token.
    #[arg(long, value_name = "ADDRESS", value_parser = address, help_heading = HEADING)]
    bind: Option<SocketAddr>,

    /// A file with the bearer token that clients must send. Otherwise the token is read from the
    /// variable PROGRAM_MCP_TOKEN, where PROGRAM is this program's name.
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    token_file: Option<PathBuf>,

    /// A host name that clients reach the server by, besides localhost.
    #[arg(long, value_name = "NAME", value_parser = host, help_heading = HEADING)]
    pub(super) allow_host: Vec<String>,

    /// A web origin that may call the server, besides those on localhost.
    #[arg(long, value_name = "ORIGIN", value_parser = origin, help_heading = HEADING)]
    pub(super) allow_origin: Vec<String>,

    /// How many connections may be open at once, 512 by default.
    #[arg(long, value_name = "N", help_heading = HEADING)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    max_connections: Option<u16>,

    /// The size of the largest request, 16 MiB by default.
    #[arg(long, value_name = "BYTES", help_heading = HEADING)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_body: Option<u32>,
}

impl Settings {
    /// Whether any option is given, which on another transport is a slip.
    pub(crate) fn is_given(&self) -> bool {
        self.bind.is_some()
            || self.token_file.is_some()
            || self.max_connections.is_some()
            || self.max_body.is_some()
            || !self.allow_host.is_empty()
            || !self.allow_origin.is_empty()
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.bind.unwrap_or(DEFAULT_ADDRESS)
    }

    pub(super) fn is_loopback(&self) -> bool {
        self.address().ip().to_canonical().is_loopback()
    }

    pub(super) fn max_connections(&self) -> u16 {
        self.max_connections.unwrap_or(512)
    }

    pub(super) fn max_body(&self) -> usize {
        self.max_body.unwrap_or(16 << 20) as usize
    }

    /// Fails if there is none, and the address needs one.
    pub(super) fn token(&self, program: &str) -> Result<Option<String>> {
        let variable = crate::server::token_variable(program);
        let hint = format!("Put a long random token in {variable}, or in a file for --token-file.");
        let refuse = |message: String| Error::usage(message, &hint);
        let (source, text) = match (&self.token_file, env::var_os(&variable)) {
            (Some(file), _) => {
                let unread = |error| refuse(format!("cannot read {}: {error}", file.display()));
                (file.display().to_string(), fs::read_to_string(file).map_err(unread)?)
            }
            (None, Some(text)) => (variable, text.to_string_lossy().into_owned()),
            (None, None) if self.is_loopback() => return Ok(None),
            (None, None) => {
                return Err(refuse(format!("listening on {} needs a token", self.address())));
            }
        };
        let token = text.trim_start_matches('\u{feff}').trim();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(refuse(format!("{source} must hold a token: one word of visible ASCII")));
        }
        Ok(Some(token.to_owned()))
    }
}

fn address(text: &str) -> Result<SocketAddr, AddrParseError> {
    match text.strip_prefix("localhost:") {
        Some(port) => format!("127.0.0.1:{port}").parse(),
        None => text.parse(),
    }
}

fn host(text: &str) -> Result<String, &'static str> {
    let is_name = !text.contains('*') && text.parse().is_ok_and(|it: Authority| it.host() == text);
    is_name.then(|| text.to_owned()).ok_or("write one name with no port, as in mcp.example.com")
}

/// As a browser writes it: with no path, and no default port.
fn origin(text: &str) -> Result<String, &'static str> {
    let origin = text.parse().ok().and_then(|uri: Uri| {
        let (scheme, authority) = (uri.scheme_str()?, uri.authority()?);
        let is_origin = uri.path_and_query().is_none_or(|it| it == "/") && !text.contains('*');
        is_origin.then(|| match (scheme, authority.port_u16()) {
            ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{}", authority.host()),
            _ => format!("{scheme}://{authority}"),
        })
    });
    origin.ok_or("write one scheme and host, as in https://app.example.com")
}
