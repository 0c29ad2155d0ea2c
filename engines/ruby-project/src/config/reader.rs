//! Reads a config file, and the files that it includes.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rigor_core::Root;
use rigor_ruby_analysis::{Profile, Rule, Severity};

use super::{Config, Override, PathEntry};
use crate::error::did_you_mean;
use crate::yaml::{self, Node, Problem};
use crate::{ProjectError, Result, files};

const KEYS: [&str; 14] = [
    "paths",
    "exclude",
    "includes",
    "target_ruby",
    "signature_paths",
    "libraries",
    "pre_eval",
    "plugins",
    "disable",
    "severity_profile",
    "severity_overrides",
    "baseline",
    "test_paths",
    "macros",
];

/// How many files one config may include, directly or not.
const MAX_INCLUDES: usize = 100;

/// Reads the config at the absolute path `file`. Messages name files relative to `cwd`.
pub(crate) fn read(
    file: &Path,
    cwd: &Path,
    bounds: &Root,
    warnings: &mut Vec<String>,
) -> Result<Config> {
    let mut reader = Reader { cwd, bounds, warnings, open_files: Vec::new(), includes: 0 };
    let config = reader.read(file)?;
    config.confine(bounds)?;
    Ok(config)
}

/// Whether this is a config of ours, and not another program's that shares some keys with it.
pub(crate) fn recognises(bytes: &[u8]) -> bool {
    const COMMON_KEYS: [&str; 2] = ["exclude", "plugins"];
    let Ok(root) = yaml::parse(bytes) else { return false };
    let entries = root.entries("a config").unwrap_or_default();
    let mut keys = entries.iter().map(|(key, _)| key.text("a key").unwrap_or_default());
    keys.clone().all(|key| KEYS.contains(&key)) && keys.any(|key| !COMMON_KEYS.contains(&key))
}

struct Reader<'a> {
    cwd: &'a Path,
    bounds: &'a Root,
    warnings: &'a mut Vec<String>,
    /// The chain of includes that led to the current file.
    open_files: Vec<PathBuf>,
    includes: usize,
}

impl Reader<'_> {
    fn read(&mut self, file: &Path) -> Result<Config> {
        self.bounds.check(file)?;
        let name = files::shown(file, self.cwd);
        let bytes = files::read(file).map_err(|cause| {
            let path = PathBuf::from(&name);
            match cause.kind() {
                ErrorKind::NotFound => ProjectError::ConfigNotFound { path },
                _ => ProjectError::Unreadable { path, cause },
            }
        })?;
        let mut document = Document {
            name: &name,
            folder: file.parent().unwrap_or(file),
            warnings: self.warnings,
        };
        let (own, includes) = yaml::parse(&bytes)
            .and_then(|root| document.settings(&root))
            .map_err(|problem| ProjectError::ConfigInvalid {
                at: problem.position(&name),
                problem: problem.message,
            })?;

        self.open_files.push(files::real(file));
        let mut included = Config::default();
        for entry in includes {
            included = self.include(entry)?.over(included);
        }
        self.open_files.pop();
        Ok(own.over(included))
    }

    fn include(&mut self, entry: PathEntry) -> Result<Config> {
        let file = entry.path();
        self.bounds.check(&file)?;
        self.includes += 1;
        let problem = if !file.exists() {
            format!("the included file `{}` does not exist", entry.text)
        } else if self.open_files.contains(&files::real(&file)) {
            let chain = self.open_files.iter().chain([&file]);
            let chain: Vec<_> = chain.map(|file| files::shown(file, self.cwd)).collect();
            format!("the includes form a cycle: {}", chain.join(" -> "))
        } else if self.includes > MAX_INCLUDES {
            format!("a config may include at most {MAX_INCLUDES} files")
        } else {
            return self.read(&file);
        };
        Err(ProjectError::ConfigInvalid { at: entry.at, problem })
    }
}

/// One config file.
struct Document<'a> {
    name: &'a str,
    folder: &'a Path,
    warnings: &'a mut Vec<String>,
}

type Parsed<T> = std::result::Result<T, Problem>;

impl Document<'_> {
    /// The file's own settings, and the files that it includes.
    fn settings(&mut self, root: &Node) -> Parsed<(Config, Vec<PathEntry>)> {
        let (mut config, mut includes) = (Config::default(), Vec::new());
        for (key_node, value) in root.entries("a config")? {
            let key = key_node.text("a key")?;
            let what = &format!("`{key}`");
            match key {
                _ if value.is_null() && KEYS.contains(&key) => {}
                "paths" => config.paths = Some(self.paths(value, what)?),
                "exclude" => config.exclude = Some(self.paths(value, what)?),
                "includes" => includes = self.paths(value, what)?,
                "signature_paths" => config.signature_paths = Some(self.paths(value, what)?),
                "pre_eval" => config.pre_eval = Some(self.paths(value, what)?),
                "test_paths" => config.test_paths = Some(self.paths(value, what)?),
                "libraries" => config.libraries = Some(each(value, what, |_, text| text.into())?),
                "macros" => config.macros = macros(value, what)?,
                "plugins" => self.plugins(value, what)?,
                "disable" => {
                    config.disable = Some(each(value, what, |node, text| self.rules(node, text))?);
                }
                "severity_profile" => config.severity_profile = Some(profile(value, what)?),
                "severity_overrides" => config.severity_overrides = self.overrides(value, what)?,
                "target_ruby" => {
                    let version = value.text(what)?.parse();
                    let invalid = |error| value.problem(format!("{what}: {error}"));
                    config.target_ruby = Some(version.map_err(invalid)?);
                }
                "baseline" => {
                    config.baseline = Some(match value.text(what)? {
                        "false" => None,
                        "true" => return Err(value.problem("`baseline` takes a path, or `false`")),
                        path => Some(files::normalize(&self.folder.join(path))),
                    });
                }
                _ => self.warn(key_node.unknown_key(&KEYS)),
            }
        }
        Ok((config, includes))
    }

    fn paths(&self, list: &Node, what: &str) -> Parsed<Vec<PathEntry>> {
        each(list, what, |node, text| PathEntry {
            folder: self.folder.to_owned(),
            text: text.to_owned(),
            at: node.position(self.name),
        })
    }

    /// Rigor loads no plugins, so each one gets a warning.
    fn plugins(&mut self, list: &Node, what: &str) -> Parsed<()> {
        for item in list.items(what)? {
            let name = item.get("gem").or_else(|| item.get("id")).unwrap_or(item);
            let name = name.text("a plugin's name")?;
            self.warn(item.problem(format!("unknown plugin `{name}` is ignored")));
        }
        Ok(())
    }

    fn overrides(&mut self, map: &Node, what: &str) -> Parsed<Vec<Override>> {
        let entries = map.entries(what)?.iter().map(|(key, value)| {
            let rules = self.rules(key, key.text("a rule")?);
            let severity = match value.text("a severity")? {
                "error" => Some(Severity::Error),
                "warning" => Some(Severity::Warning),
                "info" => Some(Severity::Info),
                // YAML 1.1 tools rewrite a bare `off` as `false`.
                "off" | "false" => None,
                other => {
                    return Err(value.problem(format!(
                        "`{other}` is not a severity; write error, warning, info or off"
                    )));
                }
            };
            Ok(Override { rules, severity })
        });
        entries.collect()
    }

    /// A name for some rules, after a warning if no rule answers to it.
    fn rules(&mut self, node: &Node, name: &str) -> String {
        if Rule::matching(name).is_empty() {
            let known = Rule::all().flat_map(|r| [r.id(), r.entry().short_id(), r.family()]);
            let guess = did_you_mean(name, known);
            self.warn(node.problem(format!("unknown rule `{name}` is ignored{guess}")));
        }
        name.to_owned()
    }

    fn warn(&mut self, problem: Problem) {
        self.warnings.push(problem.into_warning(self.name));
    }
}

fn each<T>(list: &Node, what: &str, mut convert: impl FnMut(&Node, &str) -> T) -> Parsed<Vec<T>> {
    let item_of = format!("an item of {what}");
    let items = list.items(what)?.iter();
    items.map(|item| Ok(convert(item, item.text(&item_of)?))).collect()
}

fn macros(map: &Node, what: &str) -> Parsed<Vec<(String, Vec<String>)>> {
    let entries = map.entries(what)?.iter().map(|(key, forms)| {
        let name = key.text("a macro's name")?;
        let forms = if forms.is_null() {
            Vec::new()
        } else {
            each(forms, &format!("`{name}`"), |_, text| text.to_owned())?
        };
        Ok((name.to_owned(), forms))
    });
    entries.collect()
}

fn profile(node: &Node, what: &str) -> Parsed<Profile> {
    match node.text(what)? {
        "lenient" => Ok(Profile::Lenient),
        "balanced" => Ok(Profile::Balanced),
        "strict" => Ok(Profile::Strict),
        other => {
            Err(node
                .problem(format!("`{other}` is not a profile; write lenient, balanced or strict")))
        }
    }
}
