//! The text of a baseline file.

use std::collections::HashMap;
use std::fmt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use rigor_ruby_analysis::Rule;

use super::{Baseline, Bucket};
use crate::error::did_you_mean;
use crate::yaml::{self, Node, Problem};
use crate::{Project, ProjectError, Result, files};

const BUCKET_KEYS: [&str; 4] = ["file", "rule", "count", "message"];

impl Project {
    /// Reads the baseline at the absolute path `file`.
    pub fn read_baseline(&mut self, file: &Path) -> Result<Baseline> {
        self.bounds.check(file)?;
        let name = self.shown(file);
        let bytes = files::read(file).map_err(|cause| {
            let path = PathBuf::from(&name);
            match cause.kind() {
                ErrorKind::NotFound => ProjectError::BaselineNotFound { path },
                _ => ProjectError::Unreadable { path, cause },
            }
        })?;
        let mut warnings = Vec::new();
        let buckets = yaml::parse(&bytes).and_then(|root| buckets(&root, &mut warnings)).map_err(
            |problem| ProjectError::BaselineInvalid {
                at: problem.position(&name),
                problem: problem.message,
            },
        )?;
        let warnings = warnings.into_iter().map(|it| it.into_warning(&name));
        self.warnings.extend(warnings);
        Ok(Baseline { buckets })
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let empty = if self.buckets.is_empty() { " []" } else { "" };
        writeln!(out, "version: 1\nignored:{empty}")?;
        for bucket in &self.buckets {
            writeln!(out, "  - file: {}", yaml::scalar(&bucket.file))?;
            writeln!(out, "    rule: {}", yaml::scalar(&bucket.rule))?;
            if let Some(message) = bucket.message() {
                writeln!(out, "    message: {}", yaml::scalar(message))?;
            }
            writeln!(out, "    count: {}", bucket.count)?;
        }
        Ok(())
    }
}

type Parsed<T> = std::result::Result<T, Problem>;

fn buckets(root: &Node, warnings: &mut Vec<Problem>) -> Parsed<Vec<Bucket>> {
    warn_of_unknown_keys(root, "a baseline", &["version", "ignored"], warnings)?;
    let version = required(root, "version")?;
    if version.text("`version`")? != "1" {
        return Err(version.problem("only `version: 1` is known"));
    }
    let items = root.get("ignored").map(|list| list.items("`ignored`"));

    // A merge of two branches can repeat a bucket. The counts add up.
    let (mut buckets, mut places) = (Vec::<Bucket>::new(), HashMap::new());
    for item in items.transpose()?.unwrap_or_default() {
        let new = bucket(item, warnings)?;
        let key = (new.file.clone(), new.rule.clone());
        let place = places.entry((key, new.message().map(str::to_owned)));
        let place = *place.or_insert(buckets.len());
        match buckets.get_mut(place) {
            Some(old) => old.count = old.count.saturating_add(new.count),
            None => buckets.push(new),
        }
    }
    Ok(buckets)
}

fn bucket(item: &Node, warnings: &mut Vec<Problem>) -> Parsed<Bucket> {
    warn_of_unknown_keys(item, "an item of `ignored`", &BUCKET_KEYS, warnings)?;
    let file = required(item, "file")?.text("`file`")?;
    let (rule, count) = (required(item, "rule")?, required(item, "count")?);
    let name = rule.text("`rule`")?;
    let id = match Rule::matching(name)[..] {
        [only] => only.id(),
        _ => {
            let guess = did_you_mean(name, Rule::all().map(|rule| rule.id()));
            warnings.push(rule.problem(format!("unknown rule `{name}` hides nothing{guess}")));
            name
        }
    };
    let pattern = item.get("message").map(|node| {
        Regex::new(node.text("`message`")?)
            .map_err(|error| node.problem(format!("`message` is not a valid pattern: {error}")))
    });
    let not_a_count = |_| count.problem("`count` must be a whole number, 0 or more");
    Ok(Bucket {
        file: file.trim_start_matches("./").to_owned(),
        rule: id.to_owned(),
        count: count.text("`count`")?.parse().map_err(not_a_count)?,
        pattern: pattern.transpose()?,
    })
}

fn required<'a>(map: &'a Node, key: &str) -> Parsed<&'a Node> {
    map.get(key).ok_or_else(|| map.problem(format!("`{key}` is missing")))
}

fn warn_of_unknown_keys(
    map: &Node,
    what: &str,
    known: &[&str],
    warnings: &mut Vec<Problem>,
) -> Parsed<()> {
    for (key, _) in map.entries(what)? {
        if !known.contains(&key.text("a key")?) {
            warnings.push(key.unknown_key(known));
        }
    }
    Ok(())
}
