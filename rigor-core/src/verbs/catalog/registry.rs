//! `catalog server-json`: the program's entry for the MCP registry.

use std::path::{Path, PathBuf};

use hmac_sha256::Hash as Sha256;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::package::{Package, PackageFlags, Variable};
use crate::{Context, Error, Report, Result, Text, Tool, Verb};

const SCHEMA: &str = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";

// The registry's limits, in characters.
const MAX_NAME: usize = 200;
const MAX_DESCRIPTION: usize = 100;

/// Print this program's server.json, its entry for the MCP registry.
#[derive(Debug, clap::Args, Tool)]
#[tool(terminal_only = "it is for whoever publishes the program")]
pub(super) struct ServerJson {
    /// The server's name in the registry, such as `io.github.you/notes`.
    #[arg(value_parser = registry_name)]
    name: String,

    /// The crate that `cargo install` gets the program from.
    // It has no default, since the crate that has the program's name may be a stranger's.
    #[arg(long = "crate", value_name = "NAME", required_unless_present = "bundle")]
    crate_name: Option<String>,

    /// A bundle, and the address from which it is downloaded. It may repeat.
    #[arg(long, value_name = "FILE=URL", value_parser = hosted_file)]
    bundle: Vec<(PathBuf, String)>,

    /// The address of the source, on GitHub or GitLab.
    #[arg(long, value_name = "URL", value_parser = repository)]
    repository: Option<Value>,

    #[command(flatten)]
    package: PackageFlags,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct RegistryEntry {
    #[serde(rename = "$schema")]
    schema: &'static str,
    name: String,
    description: String,
    version: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    repository: Option<Value>,
    packages: Vec<Value>,
}

impl Verb for ServerJson {
    type Output = RegistryEntry;

    fn run(self, cx: &Context) -> Result<RegistryEntry> {
        let package = self.package.package(cx.app())?;
        if package.description.chars().count() > MAX_DESCRIPTION {
            let message =
                format!("the registry takes a description of {MAX_DESCRIPTION} characters");
            return Err(Error::usage(message, "Give a shorter one with --description."));
        }
        if package.version == "latest" || package.version.contains(['^', '~', '<', '>', '*', ' ']) {
            let message = format!("`{}` is not one exact version", package.version);
            return Err(Error::usage(message, "Give one, such as 1.0.2, with --server-version."));
        }
        let mut packages: Vec<_> =
            self.crate_name.iter().map(|name| of_crate(name, &package)).collect();
        for (file, url) in &self.bundle {
            packages.push(of_bundle(file, url)?);
        }
        Ok(RegistryEntry {
            schema: SCHEMA,
            name: self.name,
            description: package.description,
            version: package.version,
            repository: self.repository,
            packages,
        })
    }
}

impl Report for RegistryEntry {
    fn render(&self, out: &mut Text) {
        let text = serde_json::to_string_pretty(self).expect("every key is text");
        out.verbatim(&format!("{text}\n"));
    }
}

fn of_crate(name: &str, package: &Package) -> Value {
    let argument = |word: &String| json!({ "type": "positional", "value": word });
    let variable = |it: &Variable| {
        json!({
            "name": it.name,
            "description": it.description,
            "isRequired": it.is_required,
            "isSecret": it.is_secret,
        })
    };
    json!({
        "registryType": "cargo",
        "identifier": name,
        "version": package.version,
        "transport": { "type": "stdio" },
        "packageArguments": Value::from_iter(package.server.iter().map(argument)),
        "environmentVariables": Value::from_iter(package.variables.iter().map(variable)),
    })
}

/// A bundle's own manifest says how it starts.
fn of_bundle(file: &Path, url: &str) -> Result<Value> {
    let hint = "Name the file that `catalog bundle` wrote.";
    let refuse = |problem: String| Error::usage(format!("{}: {problem}", file.display()), hint);
    let bytes = std::fs::read(file).map_err(|error| refuse(error.to_string()))?;
    if !bytes.starts_with(b"PK") {
        return Err(refuse("it is no bundle".to_owned()));
    }
    let digest: String = Sha256::hash(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(json!({
        "registryType": "mcpb",
        "identifier": url,
        "fileSha256": digest,
        "transport": { "type": "stdio" },
    }))
}

fn registry_name(text: &str) -> Result<String, &'static str> {
    let is_made_of = |part: &str, marks: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    let is_valid = (text.split_once('/'))
        .is_some_and(|(namespace, name)| is_made_of(namespace, ".-") && is_made_of(name, "._-"));
    match is_valid && text.len() <= MAX_NAME {
        true => Ok(text.to_owned()),
        false => Err("write a namespace and a name, such as `io.github.you/notes`"),
    }
}

fn hosted_file(text: &str) -> Result<(PathBuf, String), &'static str> {
    let at = text.find("=https://").ok_or("write `FILE=https://…`")?;
    match (&text[..at], &text[at + 1..]) {
        (_, url) if !url.contains("mcp") => Err("the registry wants `mcp` in the address"),
        (file, url) => Ok((file.into(), url.to_owned())),
    }
}

fn repository(url: &str) -> Result<Value, &'static str> {
    let mut sources = ["github", "gitlab"].into_iter();
    let source = sources.find(|source| url.starts_with(&format!("https://{source}.com/")));
    Ok(json!({ "url": url, "source": source.ok_or("the registry knows GitHub and GitLab")? }))
}
