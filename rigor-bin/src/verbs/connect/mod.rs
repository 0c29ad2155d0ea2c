mod answers;
mod listing;
mod offer;
mod prompt;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rigor_core::{Context, Error, Result, Tool, Verb};
use rigor_verifier::{Endpoint, Imported, OAuth, Secrets, Server, Servers, VerifierError};

use self::answers::{Answers, add};
use self::listing::Listing;
use self::offer::Offer;

/// Save an MCP server in the project's file, connect to it, and list its tools and their claims.
///
/// With only a name, it connects to a server that is saved already. The value of each --env, --header
/// and --client-secret comes from the environment, or else from a line of standard input, which goes
/// to the credential store. If the server is pinned and has changed, the exit status is 1.
#[derive(clap::Args, Tool)]
#[tool(terminal_only = "it starts other programs", errors(VerifierError))]
#[tool(example = "rigor connect files -- npx -y @modelcontextprotocol/server-filesystem .")]
#[tool(example = "rigor connect tracker --url https://mcp.example.com/mcp")]
pub(crate) struct Connect {
    /// What to call the server.
    name: String,

    /// A local server's program and its arguments. No shell sees them.
    #[arg(last = true, value_name = "PROGRAM", conflicts_with_all = ["url", "import"])]
    command: Vec<String>,

    /// A remote server's streamable HTTP endpoint.
    #[arg(long, conflicts_with = "import")]
    url: Option<String>,

    /// Take the server from another client's mcpServers file.
    #[arg(long, value_name = "FILE")]
    import: Option<PathBuf>,

    /// The entry to import, if it has another name there.
    #[arg(long, value_name = "NAME", requires = "import")]
    entry: Option<String>,

    /// A variable that a local server needs.
    #[arg(long, value_name = "NAME")]
    env: Vec<String>,

    /// A variable for a local server whose value is no secret, and goes in the project's file.
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,

    /// A header that a remote server needs.
    #[arg(long, value_name = "NAME")]
    header: Vec<String>,

    /// An OAuth client registered in advance, or the URL of a client metadata document.
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,

    /// That client has a secret.
    #[arg(long)]
    client_secret: bool,

    /// The port of that client's redirect URL.
    #[arg(long, value_name = "PORT")]
    callback_port: Option<u16>,

    /// Save its tools, descriptions and schemas as they are now, to compare with from then on.
    #[arg(long)]
    pin: bool,

    /// First drop the server's stored secrets and sign-in.
    #[arg(long)]
    forget: bool,

    /// How long the server may take over each request.
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,

    #[command(flatten)]
    answers: Answers,
}

impl Verb for Connect {
    type Output = Listing;

    fn run(self, cx: &Context) -> Result<Listing> {
        let folder = std::env::current_dir()?;
        let mut servers = Servers::find(&folder)?;
        let entry = self.entry.as_ref().unwrap_or(&self.name);
        let imported =
            self.import.as_ref().map(|file| Imported::read(file, entry, &folder)).transpose()?;
        let mut server = self.server(&servers, imported.as_ref(), &folder)?;
        self.add_settings(&mut server.endpoint)?;
        self.add_variables(&mut server, imported.as_ref());
        let mut asked = [&self.env[..], &self.header].concat();
        asked.extend(self.client_secret.then(|| Secrets::CLIENT_SECRET.to_owned()));
        self.answers.add_to(&mut server)?;
        // A typo must not cost a working entry, so that is replaced only once its successor answers.
        let saved = servers.get(&self.name).ok().map(|saved| saved.endpoint);
        let moves = imported.is_some() || self.url.is_some() || !self.command.is_empty();
        let replaced = saved.filter(|saved| moves && *saved != server.endpoint);
        match replaced {
            Some(_) => servers.check_public(&self.name, &server)?,
            None => servers.save(&self.name, &server)?,
        }

        let secrets = Secrets::of(&self.name, &server.endpoint);
        if self.forget {
            secrets.forget()?;
        }
        if let Some(Imported { endpoint, values, .. }) = &imported {
            values.iter().try_for_each(|(key, value)| secrets.store(key, value))?;
            let is_unknown = |key: &&String| values.iter().all(|(known, _)| known != *key);
            add(&mut asked, endpoint.keys().iter().filter(is_unknown).cloned());
        }
        for key in server.endpoint.keys().iter().filter(|_| replaced.is_some()) {
            add(&mut asked, (!secrets.has(key)?).then(|| key.clone()));
        }
        for key in asked.iter().filter(|key| !secrets.is_in_environment(key)) {
            prompt::secret(key)?.map(|value| secrets.store(key, &value)).transpose()?;
        }

        rigor_verifier::catch_interrupts()?;
        let listed = Offer::of(&self.name, &server, Duration::from_secs(self.timeout));
        if let Some(old) = replaced.map(|old| Secrets::of(&self.name, &old)) {
            if listed.is_ok() {
                servers.save(&self.name, &server)?;
                old.give_way_to(&secrets)?;
            } else {
                secrets.give_way_to(&old)?;
                cx.warn(format!("{} keeps `{}` as it was", Servers::FILE, self.name));
            }
        }
        let offer = listed?;
        let is_absent = |name: &&String| offer.tools.iter().all(|tool| tool.name != **name);
        for tool in server.named_tools().filter(is_absent).collect::<BTreeSet<_>>() {
            cx.warn(format!("{} names `{tool}`, which the server does not list", Servers::FILE));
        }
        if self.pin {
            offer.pin().write(server.pin.get_or_insert_with(|| servers.default_pin(&self.name)))?;
            servers.save(&self.name, &server)?;
        }
        Listing::new(self.name, &server, offer)
    }
}

impl Connect {
    /// The saved server, at the endpoint that this command gives, if it gives one.
    fn server(
        &self,
        servers: &Servers,
        imported: Option<&Imported>,
        folder: &Path,
    ) -> Result<Server> {
        let saved = servers.get(&self.name);
        let mut endpoint = match (imported, &self.url, self.command.split_first()) {
            (Some(imported), ..) => imported.endpoint.clone(),
            (_, Some(url), _) => {
                Endpoint::Remote { url: url.clone(), headers: Vec::new(), oauth: OAuth::default() }
            }
            (.., Some((program, args))) => {
                let (program, args) = (program.clone(), args.to_vec());
                Endpoint::Local { program, args, cwd: folder.to_owned(), env: Vec::new() }
            }
            _ => return Ok(saved?),
        };
        let mut server = match saved {
            Err(VerifierError::UnknownServer { .. }) => return Ok(Server::new(endpoint)),
            saved => saved?,
        };
        match (&mut endpoint, server.endpoint) {
            (Endpoint::Local { env, .. }, Endpoint::Local { env: saved, .. }) => {
                let new = std::mem::replace(env, saved);
                add(env, new);
            }
            (Endpoint::Remote { url, .. }, saved @ Endpoint::Remote { .. })
                if imported.is_none()
                    && matches!(&saved, Endpoint::Remote { url: old, .. } if old == url) =>
            {
                endpoint = saved;
            }
            _ => {}
        }
        server.endpoint = endpoint;
        Ok(server)
    }

    /// A variable is either plain or secret, and the latest word on it holds.
    fn add_variables(&self, server: &mut Server, imported: Option<&Imported>) {
        let Endpoint::Local { env, .. } = &mut server.endpoint else {
            return server.variables.clear();
        };
        let mut plain = imported.map(|it| it.variables.clone()).unwrap_or_default();
        plain.retain(|key, _| !self.env.contains(key));
        plain.extend(self.set.iter().cloned());
        env.retain(|key| !plain.contains_key(key));
        server.variables.extend(plain);
        server.variables.retain(|key, _| !env.contains(key));
    }

    fn add_settings(&self, endpoint: &mut Endpoint) -> Result<()> {
        let signs_in =
            self.client_id.is_some() || self.client_secret || self.callback_port.is_some();
        match endpoint {
            Endpoint::Local { .. } if signs_in || !self.header.is_empty() => {
                let hint = "Give it its credentials with `--env NAME`.";
                return Err(Error::usage("a local server has no headers and no OAuth", hint));
            }
            Endpoint::Remote { .. } if !self.env.is_empty() || !self.set.is_empty() => {
                let hint = "Give it its credentials with `--header NAME`.";
                return Err(Error::usage("a remote server has no environment", hint));
            }
            Endpoint::Local { env, .. } => add(env, self.env.iter().cloned()),
            Endpoint::Remote { headers, oauth, .. } => {
                add(headers, self.header.iter().cloned());
                oauth.client_id = self.client_id.clone().or(oauth.client_id.take());
                oauth.callback_port = self.callback_port.or(oauth.callback_port);
                if self.client_secret && oauth.client_id.is_none() {
                    return Err(Error::usage("the secret has no client", "Add `--client-id ID`."));
                }
            }
        }
        Ok(())
    }
}

fn assignment(text: &str) -> std::result::Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(name, _)| !name.is_empty());
    pair.map(|(name, value)| (name.into(), value.into())).ok_or("write it as NAME=VALUE")
}
