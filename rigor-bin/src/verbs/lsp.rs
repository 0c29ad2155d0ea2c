use std::path::{Path, PathBuf};

use rigor_core::{App, Context, Error, Exit, Report, Result, Text, Tool, Verb};
use rigor_ruby_lsp::{Commands, Ending, Server};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::ruby::DefaultConfig;

/// The key that every verb about a Ruby project takes, and no other.
const CONFIG_KEY: &str = "config";

/// Serve an editor, over the Language Server Protocol.
///
/// With --config, every workspace folder and every command uses that config.
#[derive(clap::Args, Tool)]
#[tool(terminal_only = "it is the language server", example = "rigor lsp")]
pub(crate) struct Lsp {
    /// Talk over standard input and output, as it always does. Many editors pass this.
    #[arg(long)]
    stdio: bool,

    #[command(flatten)]
    config: DefaultConfig,
}

/// It has only a status, since standard output is the protocol's.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Served {
    Orderly,
    Abrupt,
}

/// The tools about a Ruby project, as an editor's commands.
struct RubyTools {
    app: App,
    names: Vec<String>,
    config: Option<PathBuf>,
}

impl Verb for Lsp {
    type Output = Served;

    fn run(self, cx: &Context) -> Result<Served> {
        let config = self.config.config.map(std::path::absolute).transpose()?;
        let (app, names) = (cx.app().clone(), cx.app().tools_with_key(CONFIG_KEY)?);
        let tools = RubyTools { app, names, config: config.clone() };
        let ending = Server::new(config, cx.state(), tools).serve_stdio().map_err(|error| {
            let hint = "Have an editor start `rigor lsp`. docs/ruby/editors.md shows how.";
            Error::usage(format!("cannot talk to the editor: {error}"), hint)
        })?;
        Ok(match ending {
            Ending::Orderly => Served::Orderly,
            Ending::Abrupt => Served::Abrupt,
        })
    }
}

impl Commands for RubyTools {
    fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    fn run(&self, name: &str, mut arguments: Value, folder: Option<&Path>) -> Result<Value> {
        // An editor may start its server anywhere. The server itself has only absolute paths.
        folder.map(std::env::set_current_dir).transpose()?;
        if let Some(config) = &self.config
            && arguments.is_object()
            && (arguments[CONFIG_KEY].is_null() || arguments[CONFIG_KEY] == "")
        {
            arguments[CONFIG_KEY] = config.to_string_lossy().into();
        }
        let reply = self.app.call(name, arguments)?;
        Ok(reply.structured.unwrap_or(reply.text.into()))
    }
}

impl Report for Served {
    fn render(&self, _: &mut Text) {}

    fn exit(&self) -> Exit {
        match self {
            Self::Orderly => Exit::SUCCESS,
            Self::Abrupt => Exit::PROBLEMS,
        }
    }
}
