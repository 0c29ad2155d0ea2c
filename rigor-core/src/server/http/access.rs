//! Who may send a request: the checks of `Host`, `Origin` and the bearer token.

use std::net::IpAddr;

use hmac_sha256::Hash as Sha256;
use hyper::header::{AUTHORIZATION, AsHeaderName, HOST, ORIGIN};
use hyper::http::uri::Authority;
use hyper::{HeaderMap, StatusCode, Uri};
use subtle::ConstantTimeEq;

use super::Settings;
use super::endpoint::Rejection;
use crate::Result;

pub(super) struct Access {
    is_loopback: bool,
    hosts: Vec<String>,
    origins: Vec<String>,
    /// Hashed, so that the time of a comparison tells nothing, not even the length.
    token: Option<[u8; 32]>,
}

impl Access {
    pub(super) fn new(settings: &Settings, program: &str) -> Result<Self> {
        Ok(Self {
            is_loopback: settings.is_loopback(),
            hosts: settings.allow_host.clone(),
            origins: settings.allow_origin.clone(),
            token: settings.token(program)?.map(|token| Sha256::hash(token.as_bytes())),
        })
    }

    pub(super) fn check(&self, headers: &HeaderMap) -> Result<(), Rejection> {
        if !only(headers, HOST).is_some_and(|host| self.allows_host(host)) {
            let message = "this Host is not allowed; the server's --allow-host adds one";
            return Err(Rejection::new(StatusCode::FORBIDDEN, message));
        }
        if headers.contains_key(ORIGIN)
            && !only(headers, ORIGIN).is_some_and(|origin| self.allows_origin(origin))
        {
            let message = "this Origin is not allowed; the server's --allow-origin adds one";
            return Err(Rejection::new(StatusCode::FORBIDDEN, message));
        }
        if !self.allows_credentials(only(headers, AUTHORIZATION).unwrap_or_default()) {
            let message = "send the server's token as `Authorization: Bearer TOKEN`";
            return Err(Rejection::new(StatusCode::UNAUTHORIZED, message));
        }
        Ok(())
    }

    /// DNS rebinding needs a name, so a server that is open to the network takes any address.
    fn allows_host(&self, host: &str) -> bool {
        host.parse().is_ok_and(|authority: Authority| {
            is_local(&authority)
                || (!self.is_loopback && ip_address(&authority).is_some())
                || self.hosts.iter().any(|name| name.eq_ignore_ascii_case(authority.host()))
        })
    }

    fn allows_origin(&self, origin: &str) -> bool {
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https"));
        self.origins.iter().any(|allowed| allowed.eq_ignore_ascii_case(origin))
            || origin.parse().is_ok_and(|uri| is_web(&uri) && uri.authority().is_some_and(is_local))
    }

    fn allows_credentials(&self, credentials: &str) -> bool {
        let (scheme, token) = credentials.split_once(' ').unwrap_or_default();
        self.token.is_none_or(|expected| {
            scheme.eq_ignore_ascii_case("bearer")
                && bool::from(Sha256::hash(token.trim_start().as_bytes())[..].ct_eq(&expected))
        })
    }
}

/// A header that is sent twice counts as unreadable: a proxy may have gone by the other one.
fn only(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).into_iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

fn is_local(authority: &Authority) -> bool {
    authority.host().eq_ignore_ascii_case("localhost")
        || ip_address(authority).is_some_and(|address| address.to_canonical().is_loopback())
}

fn ip_address(authority: &Authority) -> Option<IpAddr> {
    authority.host().trim_matches(['[', ']']).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_on_the_network_takes_addresses_but_only_its_own_names() {
        let hosts = vec!["mcp.example".to_owned()];
        let access = Access { is_loopback: false, hosts, origins: Vec::new(), token: None };
        for host in ["192.0.2.7:8080", "[2001:db8::1]", "MCP.example:443", "localhost"] {
            assert!(access.allows_host(host), "{host}");
        }
        for host in ["other.example", "192.0.2.7.example", "mcp.example.other.example", ""] {
            assert!(!access.allows_host(host), "{host}");
        }
    }
}
