//! Where each client keeps its servers, and in what form.

use std::env;
use std::path::PathBuf;

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    #[value(name = "vscode", alias = "vs-code")]
    VsCode,
    Cline,
    Codex,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Scope {
    /// The working directory's own file, which a team can share.
    Project,
    /// The file that holds for all of this user's projects.
    User,
}

impl Client {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
            Self::Cline => "Cline",
            Self::Codex => "Codex",
        }
    }

    /// The top-level key that holds the servers.
    pub(super) fn section(self) -> &'static str {
        match self {
            Self::VsCode => "servers",
            Self::Codex => "mcp_servers",
            Self::ClaudeCode | Self::ClaudeDesktop | Self::Cursor | Self::Cline => "mcpServers",
        }
    }

    /// Whether an entry has `"type": "stdio"`.
    pub(super) fn names_transport(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::Cursor | Self::VsCode)
    }

    /// Whether comments and trailing commas may keep the client from reading its file.
    pub(super) fn wants_plain_json(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::ClaudeDesktop | Self::Cline)
    }

    /// Codex reads a project's file only once the project is trusted.
    pub(super) fn usual_scope(self) -> Scope {
        match self {
            Self::ClaudeCode | Self::Cursor | Self::VsCode => Scope::Project,
            Self::ClaudeDesktop | Self::Cline | Self::Codex => Scope::User,
        }
    }

    pub(super) fn file(self, scope: Scope) -> Result<PathBuf> {
        let (file, problem) = match scope {
            Scope::Project => (self.project_file(), "has no file for a single project"),
            Scope::User => {
                (self.user_file(), "keeps its file in the home folder, which is unknown")
            }
        };
        file.ok_or_else(|| {
            let hint = "Choose the other --scope, or name the file with --config-file.";
            Error::usage(format!("{} {problem}", self.title()), hint)
        })
    }

    fn project_file(self) -> Option<PathBuf> {
        match self {
            Self::ClaudeCode => Some(".mcp.json".into()),
            Self::Cursor => Some(".cursor/mcp.json".into()),
            Self::VsCode => Some(".vscode/mcp.json".into()),
            Self::Codex => Some(".codex/config.toml".into()),
            Self::ClaudeDesktop | Self::Cline => None,
        }
    }

    fn user_file(self) -> Option<PathBuf> {
        Some(match self {
            Self::ClaudeCode => {
                variable("CLAUDE_CONFIG_DIR").or_else(env::home_dir)?.join(".claude.json")
            }
            Self::ClaudeDesktop => application_data()?.join("Claude/claude_desktop_config.json"),
            Self::Cursor => in_home(".cursor/mcp.json")?,
            Self::VsCode => application_data()?.join("Code/User/mcp.json"),
            Self::Cline => variable("CLINE_MCP_SETTINGS_PATH")
                .or_else(|| in_home(".cline/data/settings/cline_mcp_settings.json"))?,
            Self::Codex => {
                variable("CODEX_HOME").or_else(|| in_home(".codex"))?.join("config.toml")
            }
        })
    }
}

/// Where desktop applications keep their settings.
fn application_data() -> Option<PathBuf> {
    match env::consts::OS {
        "windows" => variable("APPDATA"),
        "macos" => in_home("Library/Application Support"),
        _ => variable("XDG_CONFIG_HOME").or_else(|| in_home(".config")),
    }
}

fn in_home(path: &str) -> Option<PathBuf> {
    Some(env::home_dir()?.join(path))
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
