//! The command that starts a server in its scratch folder.

use std::env;
use std::path::{Component, Path};
use std::process::Command;

use super::Scratch;
use super::paths::resolved;
use crate::servers;
use crate::verify::confine::Network;

/// These fetch the server before they run it.
const DOWNLOADERS: [&str; 4] = ["npx", "npm", "uvx", "uv"];

/// Where toolchains look under the real home, and the variables that keep them looking there.
const TOOLCHAINS: [(&str, &str); 10] = [
    ("ASDF_DATA_DIR", ".asdf"),
    ("MISE_DATA_DIR", ".local/share/mise"),
    ("NPM_CONFIG_USERCONFIG", ".npmrc"),
    ("PYENV_ROOT", ".pyenv"),
    ("PYTHONUSERBASE", ".local"),
    ("RBENV_ROOT", ".rbenv"),
    ("RUSTUP_HOME", ".rustup"),
    ("UV_CONFIG_FILE", ".config/uv/uv.toml"),
    ("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python"),
    ("VOLTA_HOME", ".volta"),
];

/// Without these, each program falls back to a folder under the new home.
const UNSET: [&str; 9] = [
    "NPM_CONFIG_CACHE",
    "npm_config_cache",
    "UV_CACHE_DIR",
    "UV_TOOL_DIR",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_RUNTIME_DIR",
    "XDG_STATE_HOME",
];

pub(in crate::verify) struct Launch {
    program: String,
    args: Vec<String>,
    variables: Vec<(String, String)>,
}

impl Launch {
    pub(in crate::verify) fn new(
        program: &str,
        args: &[String],
        variables: Vec<(String, String)>,
    ) -> Self {
        Self { program: program.to_owned(), args: args.to_vec(), variables }
    }

    /// The texts that may be paths to the server's data.
    pub(in crate::verify) fn values(&self) -> impl Iterator<Item = &str> {
        let args = self.args.iter().map(|arg| split_option(arg).1);
        args.chain(self.variables.iter().map(|(_, value)| value.as_str()))
    }

    pub(in crate::verify) fn downloads(&self) -> bool {
        let name = Path::new(&self.program).file_stem();
        DOWNLOADERS.iter().any(|downloader| name.is_some_and(|name| name == *downloader))
    }

    pub(in crate::verify) fn command(&self, scratch: &Scratch, network: Network) -> Command {
        let args: Vec<_> = self.args.iter().map(|arg| argument(arg, scratch)).collect();
        let mut command =
            servers::command(&argument(&self.program, scratch), &args, &scratch.work());

        let inherited = env::vars_os()
            .filter_map(|(key, value)| key.into_string().ok().zip(value.into_string().ok()));
        for (key, value) in inherited.chain(self.variables.iter().cloned()) {
            command.env(key, scratch.relocate(&value));
        }
        for (key, default) in TOOLCHAINS.into_iter().filter(|(key, _)| env::var_os(key).is_none()) {
            let path = env::home_dir().map(|home| home.join(default));
            command.envs(path.filter(|path| path.exists()).map(|path| (key, path)));
        }
        for key in UNSET {
            command.env_remove(key);
        }
        command.envs(["HOME", "USERPROFILE"].map(|key| (key, scratch.home())));
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|key| (key, scratch.temporary())));
        command.env("PWD", scratch.work());
        if self.downloads() && network == Network::Closed {
            command.envs([("npm_config_offline", "true"), ("UV_OFFLINE", "1")]);
        }
        command
    }
}

fn argument(text: &str, scratch: &Scratch) -> String {
    let (option, value) = split_option(text);
    let path = scratch.survey.work.join(value);
    let climbs = Path::new(value).components().any(|part| part == Component::ParentDir);
    // What lies beside the working folder is not beside its copy.
    if climbs && path.exists() && scratch.copy_of(&path).is_none() {
        let folder = resolved(path.parent().unwrap_or(&path));
        let whole = path.file_name().map_or_else(|| resolved(&path), |name| folder.join(name));
        return format!("{option}{}", whole.display());
    }
    format!("{option}{}", scratch.relocate(value))
}

/// `--name=` and the rest.
fn split_option(arg: &str) -> (&str, &str) {
    arg.split_at(arg.find('=').filter(|_| arg.starts_with('-')).map_or(0, |at| at + 1))
}
