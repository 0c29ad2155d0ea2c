//! Where each client keeps its servers, and in what form.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Error, Result};

const CLAUDE_DESKTOP_FILE: &str = "Claude/claude_desktop_config.json";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    #[value(name = "vscode", alias = "vs-code")]
    VsCode,
    Cline,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    Windsurf,
    Zed,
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
            Self::Gemini => "Gemini CLI",
            Self::Windsurf => "Windsurf",
            Self::Zed => "Zed",
        }
    }

    /// The top-level key that holds the servers.
    pub(super) fn section(self) -> &'static str {
        match self {
            Self::VsCode => "servers",
            Self::Codex => "mcp_servers",
            Self::Zed => "context_servers",
            _ => "mcpServers",
        }
    }

    /// Whether an entry has `"type": "stdio"`.
    pub(super) fn names_transport(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::Cursor | Self::VsCode)
    }

    /// Whether comments and trailing commas may keep the client from reading its file.
    pub(super) fn wants_plain_json(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::ClaudeDesktop | Self::Cline | Self::Windsurf)
    }

    /// Codex reads a project's file only once the project is trusted.
    pub(super) fn usual_scope(self) -> Scope {
        match self {
            Self::ClaudeCode | Self::Cursor | Self::VsCode | Self::Gemini => Scope::Project,
            Self::ClaudeDesktop | Self::Cline | Self::Codex | Self::Windsurf | Self::Zed => {
                Scope::User
            }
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
            Self::Gemini => Some(".gemini/settings.json".into()),
            Self::Zed => Some(".zed/settings.json".into()),
            Self::ClaudeDesktop | Self::Cline | Self::Windsurf => None,
        }
    }

    fn user_file(self) -> Option<PathBuf> {
        Some(match self {
            Self::ClaudeCode => {
                variable("CLAUDE_CONFIG_DIR").or_else(env::home_dir)?.join(".claude.json")
            }
            Self::ClaudeDesktop => {
                let packaged = variable("LOCALAPPDATA").filter(|_| cfg!(windows));
                let packaged = packaged.and_then(|it| claude_package_data(&it));
                packaged.or_else(application_data)?.join(CLAUDE_DESKTOP_FILE)
            }
            Self::Cursor => in_home(".cursor/mcp.json")?,
            Self::VsCode => application_data()?.join("Code/User/mcp.json"),
            Self::Cline => variable("CLINE_MCP_SETTINGS_PATH").or_else(|| {
                let top = || variable("CLINE_DIR").or_else(|| in_home(".cline"));
                let data = variable("CLINE_DATA_DIR").or_else(|| Some(top()?.join("data")));
                Some(data?.join("settings/cline_mcp_settings.json"))
            })?,
            Self::Codex => codex_home()?.join("config.toml"),
            Self::Gemini => {
                variable("GEMINI_CLI_HOME").or_else(env::home_dir)?.join(".gemini/settings.json")
            }
            Self::Windsurf => {
                // Its later releases are named Devin Desktop, and have a folder of that name.
                let later = tool_settings().map(|it| it.join("devin")).filter(|it| it.is_dir());
                later.or_else(|| in_home(".codeium/windsurf"))?.join("mcp_config.json")
            }
            Self::Zed => tool_settings()?
                .join(if cfg!(windows) { "Zed" } else { "zed" })
                .join("settings.json"),
        })
    }
}

/// The application data of Claude Desktop's MSIX package, if that is the one in use.
/// Windows gives a package a private copy, which hides the usual one from it.
fn claude_package_data(local_data: &Path) -> Option<PathBuf> {
    let packages = fs::read_dir(local_data.join("Packages")).ok()?.flatten();
    let folders = (packages.filter(|it| it.file_name().to_string_lossy().starts_with("Claude_")))
        .map(|package| package.path().join("LocalCache/Roaming"))
        .filter(|data| data.join("Claude").is_dir());
    folders.max_by_key(|data| (data.join(CLAUDE_DESKTOP_FILE).is_file(), data.clone()))
}

pub(super) fn codex_home() -> Option<PathBuf> {
    variable("CODEX_HOME").or_else(|| in_home(".codex"))
}

/// Where programs keep their settings that follow Linux's habits on macOS too.
fn tool_settings() -> Option<PathBuf> {
    if cfg!(target_os = "macos") { in_home(".config") } else { application_data() }
}

/// Where desktop applications keep their settings.
fn application_data() -> Option<PathBuf> {
    match env::consts::OS {
        "windows" => variable("APPDATA"),
        "macos" => in_home("Library/Application Support"),
        _ => variable("XDG_CONFIG_HOME").or_else(|| in_home(".config")),
    }
}

pub(super) fn in_home(path: &str) -> Option<PathBuf> {
    Some(env::home_dir()?.join(path))
}

pub(super) fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_package_of_claude_desktop_is_the_one_that_has_run() {
        let local = tempfile::tempdir().unwrap();
        let data =
            |package: &str| local.path().join(format!("Packages/{package}/LocalCache/Roaming"));
        assert_eq!(claude_package_data(local.path()), None);
        fs::create_dir_all(data("Claude_removed")).unwrap();
        fs::create_dir_all(data("Other_a").join("Claude")).unwrap();
        assert_eq!(claude_package_data(local.path()), None);

        fs::create_dir_all(data("Claude_b").join("Claude")).unwrap();
        assert_eq!(claude_package_data(local.path()), Some(data("Claude_b")));
        fs::create_dir_all(data("Claude_a").join("Claude")).unwrap();
        fs::write(data("Claude_a").join(CLAUDE_DESKTOP_FILE), "{}").unwrap();
        assert_eq!(claude_package_data(local.path()), Some(data("Claude_a")));
    }
}
