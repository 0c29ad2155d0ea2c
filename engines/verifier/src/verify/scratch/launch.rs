//! The command that starts a server in its scratch folder.

use std::env;
use std::ffi::OsString;
use std::path::{Component, Path};
use std::process::Command;

use super::Scratch;
use super::paths::resolved;
use crate::servers;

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

/// How downloaders find their registry. Only the start that calls no tool gets these.
const DOWNLOAD_SETTINGS: [&str; 12] = [
    "ALL_PROXY",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "NODE_EXTRA_CA_CERTS",
    "NPM_CONFIG_REGISTRY",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "UV_DEFAULT_INDEX",
    "UV_INDEX",
    "UV_INDEX_URL",
    "UV_NATIVE_TLS",
];

#[derive(Clone, Copy, PartialEq)]
pub(in crate::verify) enum Network {
    Closed,
    Open,
}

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

        command.env_clear();
        for (key, default) in TOOLCHAINS {
            let default = env::home_dir().map(|home| home.join(default)).filter(|it| it.exists());
            command.envs(env::var_os(key).or(default.map(Into::into)).map(|path| (key, path)));
        }
        for (key, value) in servers::inherited().chain(self.variables.iter().cloned()) {
            command.env(key, scratch.relocate(&value));
        }
        command.envs(["HOME", "USERPROFILE"].map(|key| (key, scratch.home())));
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|key| (key, scratch.temporary())));
        command.env("PWD", scratch.work());
        if network == Network::Open {
            let is_setting =
                |key: &OsString| DOWNLOAD_SETTINGS.iter().any(|it| key.eq_ignore_ascii_case(it));
            command.envs(env::vars_os().filter(|(key, _)| is_setting(key)));
        } else if self.downloads() {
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
