//! The values that a server needs and the project's file must not hold.

mod exposure;
mod mask;
mod name;
#[cfg(target_os = "linux")]
mod secret_service;
mod shape;
mod spelling;
mod store;

use std::process::Command;
use std::{env, fs};

use hmac_sha256::Hash as Sha256;

pub(crate) use self::exposure::Detector;
pub(crate) use self::mask::{Mask, is_word};
pub(crate) use self::name::Meaning;
use crate::{Endpoint, Result, VerifierError};

/// How the variables begin that stand in for the credential store.
const VARIABLE_PREFIX: &str = "RIGOR_SECRET_";

/// One server's secrets. Another name, URL, client, program or folder has other secrets.
#[derive(Clone, Debug)]
pub struct Secrets {
    name: String,
    endpoint: Endpoint,
}

/// What OAuth keeps between commands.
#[derive(Clone, Copy)]
pub(crate) enum Record {
    Grant,
    /// The issuer with which the operator's own client is registered.
    ClientIssuer,
}

impl Secrets {
    /// The key of the secret that goes with [`OAuth::client_id`](crate::OAuth::client_id).
    pub const CLIENT_SECRET: &str = "client-secret";

    /// The secrets of the server `name`.
    pub fn of(name: &str, endpoint: &Endpoint) -> Self {
        Self { name: name.to_owned(), endpoint: endpoint.clone() }
    }

    /// Whether the environment has a value for the variable or header `key`.
    pub fn is_in_environment(&self, key: &str) -> bool {
        self.overriding(key).or_else(|| self.inherited(key)).is_some()
    }

    /// Keeps the value of the variable or header `key` in the credential store.
    pub fn store(&self, key: &str, value: &str) -> Result<()> {
        store::write(&self.account(key), value)
    }

    /// Removes all that is stored for this server.
    pub fn forget(&self) -> Result<()> {
        self.accounts().try_for_each(|account| store::remove(&account))
    }

    /// Removes what is stored for this server and is of no use to `successor`.
    pub fn give_way_to(&self, successor: &Self) -> Result<()> {
        let kept: Vec<_> = successor.accounts().collect();
        let mut unused = self.accounts().filter(|account| !kept.contains(account));
        unused.try_for_each(|account| store::remove(&account))
    }

    /// Whether the variable or header `key` has a value, from wherever.
    pub fn has(&self, key: &str) -> Result<bool> {
        Ok(self.value(key)?.is_some())
    }

    /// Each variable or header that the server needs, with its value.
    pub(crate) fn values(&self) -> Result<Vec<(String, String)>> {
        let with_value = |key: &String| match self.value(key)? {
            Some(value) => Ok((key.clone(), value)),
            None => Err(VerifierError::MissingSecret {
                server: self.name.clone(),
                key: key.clone(),
                flag: if self.is_local() { "--env" } else { "--header" },
                variable: self.variable(key),
            }),
        };
        self.endpoint.keys().iter().map(with_value).collect()
    }

    /// A stored value beats an inherited one, or a server could never have a `PATH` of its own.
    pub(crate) fn value(&self, key: &str) -> Result<Option<String>> {
        match self.overriding(key) {
            Some(value) => Ok(Some(value)),
            None => Ok(store::read(&self.account(key))?.or_else(|| self.inherited(key))),
        }
    }

    pub(crate) fn read(&self, record: Record) -> Result<Option<String>> {
        store::read(&self.account(record.key()))
    }

    pub(crate) fn write(&self, record: Record, text: &str) -> Result<()> {
        self.store(record.key(), text)
    }

    pub(crate) fn remove(&self, record: Record) -> Result<()> {
        store::remove(&self.account(record.key()))
    }

    pub(crate) fn lock(&self, record: Record) -> Result<fs::File> {
        store::lock(&self.account(record.key()))
    }

    fn is_local(&self) -> bool {
        matches!(self.endpoint, Endpoint::Local { .. })
    }

    fn variable(&self, key: &str) -> String {
        VARIABLE_PREFIX.to_owned() + &word(&format!("{}_{key}", self.name)).to_ascii_uppercase()
    }

    fn overriding(&self, key: &str) -> Option<String> {
        env::var(self.variable(key)).ok().filter(|value| !value.is_empty())
    }

    fn inherited(&self, key: &str) -> Option<String> {
        env::var(key).ok().filter(|_| self.is_local())
    }

    fn accounts(&self) -> impl Iterator<Item = String> {
        let others = [Self::CLIENT_SECRET, Record::Grant.key(), Record::ClientIssuer.key()];
        self.endpoint.keys().iter().map(String::as_str).chain(others).map(|key| self.account(key))
    }

    /// A name that is safe for a file, and that its owner can recognise in a keychain.
    fn account(&self, key: &str) -> String {
        let name = &self.name;
        let identity = match &self.endpoint {
            Endpoint::Local { program, cwd, .. } => {
                serde_json::json!([name, key, program, cwd.to_string_lossy()])
            }
            Endpoint::Remote { url, oauth, .. } => {
                serde_json::json!([name, key.to_ascii_lowercase(), url, oauth.client_id])
            }
        };
        let digest = Sha256::hash(identity.to_string().as_bytes());
        let hex: String = digest[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{:.64}.{:.64}.{hex}", word(name), word(key).to_ascii_lowercase())
    }
}

impl Record {
    /// The space keeps these apart from the names of variables and headers.
    fn key(self) -> &'static str {
        match self {
            Self::Grant => "oauth grant",
            Self::ClientIssuer => "oauth issuer",
        }
    }
}

/// Keeps from `command` the variables that stand in for the credential store.
pub(crate) fn withhold_overrides(command: &mut Command) {
    let inherited = env::vars_os().map(|(key, _)| key);
    for key in inherited.filter(|key| key.to_string_lossy().starts_with(VARIABLE_PREFIX)) {
        command.env_remove(key);
    }
}

fn word(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
