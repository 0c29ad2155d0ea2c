//! What a registry's entry and a bundle both say of the program.

use std::any::TypeId;

use clap::Arg;
use clap::builder::NonEmptyStringValueParser;

use super::reference::one_line;
use crate::catalog::keys::Excluded;
use crate::catalog::{Entry, has_secret_name};
use crate::verbs::Mcp;
use crate::{App, Error, Result, Tool};

#[derive(Debug, clap::Args, Tool)]
#[tool(shared)]
pub(super) struct PackageFlags {
    /// The version to publish. The default is the program's own.
    #[arg(long, value_name = "VERSION", value_parser = NonEmptyStringValueParser::new())]
    server_version: Option<String>,

    /// What the server does, in a sentence. The default is the first line of the program's help.
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    description: Option<String>,
}

pub(super) struct Package {
    #[cfg(feature = "bundle")]
    pub(super) name: String,
    pub(super) version: String,
    pub(super) description: String,
    /// The words that start the server.
    pub(super) server: Vec<String>,
    pub(super) variables: Vec<Variable>,
}

/// An environment variable that a tool reads. Its value is never looked at.
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) is_secret: bool,
    /// Whether some tool cannot be called without it.
    pub(super) is_required: bool,
}

impl PackageFlags {
    pub(super) fn package(self, app: &App) -> Result<Package> {
        let root = &app.trees()[0].command;
        let lacks = |what: &str, flag: &str| {
            Error::usage(format!("this program has no {what}"), format!("Give one with {flag}."))
        };
        let version = self.server_version.or_else(|| root.get_version().map(str::to_owned));
        let about = root.get_about().map(|about| one_line(&about.to_string()));
        let server = (app.catalog()?.entries())
            .find(|entry| entry.node().types.contains(&TypeId::of::<Mcp>()))
            .ok_or_else(|| Error::usage("this program has no server", "Add `verbs::Mcp` to it."))?;
        Ok(Package {
            #[cfg(feature = "bundle")]
            name: root.get_name().to_owned(),
            version: version.ok_or_else(|| lacks("version", "--server-version"))?,
            description: (self.description.or(about))
                .ok_or_else(|| lacks("description", "--description"))?,
            server: server.path().into_iter().map(str::to_owned).collect(),
            variables: variables(app.catalog()?.entries().filter(|it| it.exclusion().is_none())),
        })
    }
}

fn variables<'a>(tools: impl Iterator<Item = Entry<'a>>) -> Vec<Variable> {
    let mut variables: Vec<Variable> = Vec::new();
    for tool in tools {
        let keys = tool.keys().iter().map(|key| Variable::of(&key.arg));
        // A variable that gives consent must not be offered, and a call never inherits one.
        let keyless = tool.excluded().iter().filter(|it| !it.is_consent() && !it.arg.is_hide_set());
        for found in keys.chain(keyless.map(Variable::keyless)).flatten() {
            match variables.iter_mut().find(|known| known.name == found.name) {
                Some(known) => {
                    known.is_secret |= found.is_secret;
                    known.is_required |= found.is_required;
                }
                None => variables.push(found),
            }
        }
    }
    variables
}

impl Variable {
    /// The variable is the argument's only source.
    fn keyless(Excluded { arg, is_secret, .. }: &Excluded) -> Option<Self> {
        let variable = Self::of(arg)?;
        let is_secret = variable.is_secret || *is_secret;
        Some(Self { is_secret, is_required: arg.is_required_set(), ..variable })
    }

    fn of(arg: &Arg) -> Option<Self> {
        let name = arg.get_env().filter(|_| !arg.is_hide_env_set())?.to_str()?.to_owned();
        Some(Self {
            description: arg
                .get_help()
                .map_or_else(|| name.clone(), |it| one_line(&it.to_string())),
            name,
            is_secret: arg.is_hide_env_values_set() || has_secret_name(arg),
            is_required: false,
        })
    }
}
