//! The version of Ruby that a project pins, for a version manager or for Bundler.

use std::fs;
use std::path::{Path, PathBuf};

use rigor_core::Root;
use rigor_ruby_analysis::RubyVersion;
use toml_edit::Document;

use crate::files;
use crate::gems::{RubyRequirements, ruby_requirements};

/// In mise's order of precedence.
const MISE_FILES: [&str; 13] = [
    ".mise.local.toml",
    "mise.local.toml",
    ".mise/config.local.toml",
    "mise/config.local.toml",
    ".config/mise.local.toml",
    ".config/mise/config.local.toml",
    ".mise.toml",
    "mise.toml",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/mise.toml",
    ".config/mise/config.toml",
];
const MISE_FRAGMENTS: &str = ".config/mise/conf.d";

/// The first file that names a Ruby, or that should and cannot be read.
pub(crate) struct Pin {
    pub(crate) file: PathBuf,
    pub(crate) version: RubyVersion,
    /// Why `version` only stands in for what the file has.
    pub(crate) problem: Option<String>,
    is_unread: bool,
}

impl Pin {
    /// The nearest version manager's file in the repository, else Bundler's.
    pub(crate) fn find(root: &Path, bounds: &Root) -> Option<Self> {
        let top = root.ancestors().find(|it| it.join(".git").exists()).unwrap_or(root);
        let folders = root.ancestors().take_while(|folder| folder.starts_with(top));
        let read =
            |file: PathBuf| (file.is_file() && bounds.contains(&file)).then(|| Self::read(file))?;
        let mut pins = folders.flat_map(version_files).filter_map(read).chain(
            std::iter::once_with(|| match ruby_requirements(root, bounds)? {
                RubyRequirements::InFile(file) => read(file),
                RubyRequirements::Listed(file, requirements) => Some(Self::of(file, &requirements)),
            })
            .flatten(),
        );
        let mut first = pins.next()?;
        // What another file says is a better stand-in than a guess.
        if first.is_unread
            && let Some(sound) = pins.find(|it| it.problem.is_none())
        {
            first.version = sound.version;
        }
        Some(first)
    }

    fn read(file: PathBuf) -> Option<Self> {
        let text = files::read_text(&file).map_err(|cause| cause.to_string());
        let named = text.and_then(|text| match file.extension() {
            Some(extension) if extension == "toml" => in_mise_config(&text),
            _ => Ok(in_lines(&text, file.ends_with(".tool-versions"))),
        });
        match named {
            Ok(named) => Some(Self::of(file, &[named?])),
            Err(problem) => Some(Self {
                file,
                version: RubyVersion::default(),
                problem: Some(problem),
                is_unread: true,
            }),
        }
    }

    /// The newest Ruby that meets all `requirements`, of which a bare version is one.
    fn of(file: PathBuf, requirements: &[String]) -> Self {
        let meets_all = |ruby: &&RubyVersion| requirements.iter().all(|it| meets(**ruby, it));
        if let Some(&version) = RubyVersion::ALL.iter().rfind(meets_all) {
            return Self { file, version, problem: None, is_unread: false };
        }
        let oldest = RubyVersion::ALL[0];
        let mut named = requirements.iter().map(|it| numbers(split(it).1));
        let is_old = named.any(|it| !it.is_empty() && *it < minor(oldest)[..]);
        let version = if is_old { oldest } else { RubyVersion::default() };
        let problem = requirements.join(", ").parse::<RubyVersion>().err().map(|it| it.to_string());
        Self { file, version, problem, is_unread: false }
    }
}

fn version_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let fragments = std::iter::once_with(|| {
        let entries = fs::read_dir(folder.join(MISE_FRAGMENTS)).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it == "toml"));
        paths.sort_by(|a, b| b.cmp(a));
        paths
    });
    let named = [".ruby-version"].into_iter().chain(MISE_FILES).map(|name| folder.join(name));
    named.chain(fragments.flatten()).chain([folder.join(".tool-versions")])
}

/// The word after `ruby`, or else the first word unless the file is one of `many_tools`.
fn in_lines(text: &str, many_tools: bool) -> Option<String> {
    text.lines().find_map(|line| {
        let mut words = line.split('#').next()?.split_whitespace();
        match words.next()? {
            "ruby" => requested(words.next()?),
            word if !many_tools => requested(word),
            _ => None,
        }
    })
}

/// A tool's entry is a version, a table with a `version`, or a list of either.
fn in_mise_config(text: &str) -> Result<Option<String>, String> {
    // The error's own text would quote the file, which may hold secrets.
    let config = Document::parse(text).map_err(|it| format!("it is not TOML: {}", it.message()))?;
    let entry = config.get("tools").and_then(|it| it.get("ruby").or_else(|| it.get("core:ruby")));
    let first = entry.map(|entry| entry.get(0).unwrap_or(entry));
    Ok(first.and_then(|it| it.get("version").unwrap_or(it).as_str()).and_then(requested))
}

/// `None` for what only the version manager can resolve, such as `system`, `ref:…` or a template.
fn requested(request: &str) -> Option<String> {
    let version = request.trim_start_matches("prefix:").trim_start_matches("latest:");
    let is_open = ["system", "latest", "lts"].contains(&version) || version.contains([':', '{']);
    (!is_open).then(|| version.to_owned())
}

/// Whether some release of `ruby` meets a requirement as RubyGems writes it.
fn meets(ruby: RubyVersion, requirement: &str) -> bool {
    let (operator, version) = split(requirement);
    let (own, wanted) = (minor(ruby), numbers(version));
    let part = |at| wanted.get(at).copied().unwrap_or(0);
    let series = [part(0), part(1)];
    match operator {
        _ if wanted.is_empty() => false,
        "" | "=" => own.starts_with(&wanted[..wanted.len().min(2)]),
        "~>" if wanted.len() > 2 => own == series,
        "~>" => own[0] == series[0] && own >= series,
        ">" | ">=" => own >= series,
        "<" if part(2) == 0 => own < series,
        "<" | "<=" => own <= series,
        _ => true,
    }
}

fn split(requirement: &str) -> (&str, &str) {
    let requirement = requirement.trim();
    let version = requirement.trim_start_matches(['~', '<', '>', '=', '!']);
    (&requirement[..requirement.len() - version.len()], version.trim_start())
}

/// `ruby-3.3.1p55` gives 3, 3 and 1. Another engine's version gives none.
fn numbers(version: &str) -> Vec<u32> {
    let mut digits =
        version.trim_start_matches("ruby-").split(|c: char| c != '.' && !c.is_ascii_digit());
    digits.next().unwrap_or_default().split('.').map_while(|it| it.parse().ok()).collect()
}

fn minor(ruby: RubyVersion) -> [u32; 2] {
    let (major, minor) = ruby.numbers();
    [major.into(), minor.into()]
}
