//! A remote server of the old era and its issuers, on one loopback port.
//!
//! Its tools are `read` and `write`, and each needs the scope of its name.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::SECRET;

pub(super) struct Mock(Arc<Mutex<State>>);

#[derive(Default)]
pub(super) struct State {
    origin: String,
    /// The last part of the present issuer's path.
    pub(super) issuer: u32,
    /// The access tokens that work, with their scopes.
    pub(super) tokens: Vec<(String, String)>,
    /// Every request, whole.
    pub(super) requests: Vec<String>,
    /// What to answer every request to the MCP endpoint with.
    pub(super) canned: Option<String>,
    /// The error with which a sign-in ends.
    pub(super) denial: Option<&'static str>,
    scope: String,
}

impl Mock {
    pub(super) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State { origin, ..State::default() }));
        let shared = state.clone();
        std::thread::spawn(move || {
            listener.incoming().flatten().for_each(|it| _ = serve(it, &shared))
        });
        Self(state)
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub(super) fn url(&self) -> String {
        format!("{}/mcp", self.state().origin)
    }

    /// The requests that have `part` in them.
    pub(super) fn requests(&self, part: &str) -> Vec<String> {
        self.state().requests.iter().filter(|request| request.contains(part)).cloned().collect()
    }
}

/// Follows `url` and its redirects, with a stray visit before each, as a browser makes.
pub(super) fn browse(url: &str) {
    let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let get = |path: &str| {
        let mut stream = TcpStream::connect(host).unwrap();
        write!(stream, "GET /{path} HTTP/1.1\r\nhost: {host}\r\n\r\n").unwrap();
        std::io::read_to_string(stream).unwrap()
    };
    assert!(get("callback?code=stray&state=other").starts_with("HTTP/1.1 404"));
    get(path).lines().filter_map(|line| line.strip_prefix("location: ")).for_each(browse);
}

pub(super) fn response(status: u16, header: &str, body: impl ToString) -> String {
    let (body, fixed) = (body.to_string(), "content-type: application/json\r\nconnection: close");
    format!(
        "HTTP/1.1 {status} -\r\n{header}{fixed}\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) -> std::io::Result<()> {
    let (mut reader, mut head, mut body) = (BufReader::new(&stream), String::new(), String::new());
    while reader.read_line(&mut head)? > 2 {}
    let length = header(&head, "content-length: ").map_or(0, |length| length.parse().unwrap());
    reader.take(length).read_to_string(&mut body)?;
    stream.write_all(state.lock().unwrap().answer(&head, &body).as_bytes())
}

fn header<'a>(head: &'a str, start: &str) -> Option<&'a str> {
    head.lines().find_map(|line| line.strip_prefix(start))
}

impl State {
    fn answer(&mut self, head: &str, body: &str) -> String {
        self.requests.push(format!("{head}{body}"));
        let target = head.split(' ').nth(1).unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let parameter = |name: &str| {
            let value =
                query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
            percent_decode_str(&value.unwrap().replace('+', " "))
                .decode_utf8()
                .unwrap()
                .into_owned()
        };
        let (origin, serial) = (&self.origin, self.requests.len());
        let issuer = format!("{origin}/issuer{}", self.issuer);
        let document = match path.rsplit('/').next().unwrap() {
            _ if path == "/mcp" => {
                return self.canned.clone().unwrap_or_else(|| self.mcp(head, body));
            }
            _ if path.starts_with("/.well-known/oauth-authorization-server/") => json!({
                "issuer": issuer,
                "authorization_endpoint": format!("{issuer}/authorize"),
                "token_endpoint": format!("{issuer}/token"),
                "registration_endpoint": format!("{issuer}/register"),
            }),
            "resource" => {
                json!({ "resource": format!("{origin}/mcp"), "authorization_servers": [issuer] })
            }
            "register" => json!({
                "client_id": format!("client-of-{}", self.issuer),
                "client_secret": format!("{SECRET}-client"),
                "redirect_uris": [],
            }),
            "authorize" => {
                self.scope = parameter("scope");
                let outcome =
                    self.denial.map_or("code=granted".into(), |error| format!("error={error}"));
                let (back, state) = (parameter("redirect_uri"), parameter("state"));
                return response(302, &format!("location: {back}?{outcome}&state={state}\r\n"), "");
            }
            "token" if !head.contains("authorization: Basic ") => {
                return response(401, "", json!({ "error": "invalid_client" }));
            }
            "token" => {
                let token = format!("{SECRET}-{}-{serial}", self.issuer);
                self.tokens.push((token.clone(), self.scope.clone()));
                json!({ "access_token": token, "token_type": "Bearer", "refresh_token": token + "-again" })
            }
            _ => return response(404, "", ""),
        };
        response(200, "", document)
    }

    fn mcp(&self, head: &str, body: &str) -> String {
        let request: Value = body.parse().unwrap_or_default();
        let scope = request["params"]["name"].as_str().unwrap_or("read");
        let sent = header(head, "authorization: Bearer ").unwrap_or_default();
        let tool = |name| {
            let annotations = json!({ "readOnlyHint": name == "read" });
            json!({ "name": name, "inputSchema": { "type": "object" }, "annotations": annotations })
        };
        let result =
            match (self.tokens.iter().find(|(token, _)| token == sent), request["method"].as_str())
            {
                (None, _) => return self.challenge(401, scope),
                (Some((_, granted)), _) if !granted.contains(scope) => {
                    return self.challenge(403, scope);
                }
                (_, Some("initialize")) => json!({
                    "protocolVersion": "2025-11-25",
                    "capabilities": {},
                    "serverInfo": { "name": "mock", "version": "1" },
                }),
                (_, Some("tools/list")) => json!({ "tools": [tool("read"), tool("write")] }),
                (_, Some("tools/call")) => json!({ "content": [{ "type": "text", "text": sent }] }),
                (_, Some("notifications/initialized")) => return response(202, "", ""),
                _ => return response(400, "", ""),
            };
        response(200, "", json!({ "jsonrpc": "2.0", "id": request["id"], "result": result }))
    }

    pub(super) fn challenge(&self, status: u16, scope: &str) -> String {
        let parameters =
            format!(r#"scope="{scope}", resource_metadata="{}/resource""#, self.origin);
        response(status, &format!("www-authenticate: Bearer {parameters}\r\n"), "")
    }
}
