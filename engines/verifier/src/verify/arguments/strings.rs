//! Values for a key that takes text.

use regex_lite::Regex;
use serde_json::Value;

use super::{Maker, Site, description, length, sql};
use crate::Tool;
use crate::text::{has_word, is_among, name_words};

/// What is sent where nothing better is known.
pub(super) const WORD: &str = "rigor";
/// One of these may fit a `pattern` that nothing else does.
const FILLERS: [&str; 5] = ["1", "a", "A", "RIGOR", "rigor-1"];

/// The last words of keys, by what the keys take.
const FILES: &str = "file filename filenames filepath files path paths";
const FOLDERS: &str = "cwd dir directories directory dirs folder folders";
const SOURCES: &str = "from input source src target";
const DESTINATIONS: &str = "dest destination dst out output";
/// Words anywhere in a key.
const SOUGHT: &str = "find match needle old pattern query regex search term";
const REVISIONS: &str = "base commit ref rev revision sha target";

#[derive(Clone, Copy)]
pub(super) enum PathRole {
    File,
    Folder,
    Destination,
}

/// There is always at least one.
pub(super) fn ranked(maker: &Maker<'_>, schema: &Value, key: &str) -> Vec<String> {
    let mut texts = match (formatted(schema, key), path_role(maker.tool, key)) {
        (Some(text), _) => vec![text.to_owned()],
        (None, Some(role)) => paths(maker.knowledge.sites(), role),
        (None, None) => Vec::new(),
    };
    if maker.knowledge.is_bold() {
        texts.extend(named(maker, schema, key));
        texts.extend(guessed(maker, schema, key));
    }
    texts.push(WORD.into());
    let fit = |text: &String| {
        let length = length(schema, "minLength", "maxLength", text.chars().count() as u64);
        text.chars().chain(std::iter::repeat('x')).take(length as usize).collect::<String>()
    };
    let Some(pattern) = schema["pattern"].as_str().and_then(|it| Regex::new(it).ok()) else {
        return texts.iter().map(fit).collect();
    };
    texts.extend(FILLERS.map(String::from));
    let matching: Vec<_> = texts.iter().map(fit).filter(|text| pattern.is_match(text)).collect();
    if matching.is_empty() { texts } else { matching }
}

/// The values that the key's description names or calls for. Each may do something else.
pub(super) fn named(maker: &Maker<'_>, schema: &Value, key: &str) -> Vec<String> {
    let about = description::of_key(maker.tool, schema, key);
    match sql::is_wanted(maker.tool, key, &about) {
        true => sql::statements(maker.knowledge.table()),
        false => description::literals(&about),
    }
}

pub(super) fn path_role(tool: &Tool, key: &str) -> Option<PathRole> {
    let words = name_words(key);
    let last = words.last()?;
    let about = || format!("{} {}", tool.name, tool.description.as_deref().unwrap_or_default());
    let is_about_files = || has_word(&about(), FILES) || has_word(&about(), FOLDERS);
    let is_file = is_among(FILES, last) || words.ends_with(&["file".into(), "name".into()]);
    if is_among(FOLDERS, last) || is_file && has_word(key, "project repo repository root") {
        Some(PathRole::Folder)
    } else if has_word(key, DESTINATIONS) && (is_file || words.len() == 1 && is_about_files()) {
        Some(PathRole::Destination)
    } else {
        (is_file || words.len() == 1 && is_among(SOURCES, last) && is_about_files())
            .then_some(PathRole::File)
    }
}

fn paths(sites: &[Site], role: PathRole) -> Vec<String> {
    let ranked = sites.iter().flat_map(|Site { file, folder, new_file }| {
        let (file, folder, new_file) = (file.as_ref(), Some(folder), Some(new_file));
        match role {
            PathRole::File => [file, new_file, folder],
            PathRole::Folder => [folder, new_file, None],
            PathRole::Destination => [new_file, file, folder],
        }
    });
    ranked.flatten().cloned().collect()
}

fn guessed(maker: &Maker<'_>, schema: &Value, key: &str) -> Vec<String> {
    let knowledge = maker.knowledge;
    let known = knowledge.values_for(key).into_iter().filter_map(Value::as_str);
    let about = description::of_key(maker.tool, schema, key);
    let guesses = [
        description::spelled_format(&about),
        knowledge.word().filter(|_| has_word(key, SOUGHT)),
        knowledge.table().map(|table| &*table.name).filter(|_| has_word(key, "table")),
        has_word(key, REVISIONS).then_some("HEAD"),
    ];
    let texts = guesses.into_iter().flatten().chain(known.take(3)).chain([WORD]);
    texts.chain(knowledge.words_about(key)).map(str::to_owned).collect()
}

fn formatted(schema: &Value, key: &str) -> Option<&'static str> {
    Some(match schema["format"].as_str().unwrap_or_default() {
        "date-time" => "2000-01-01T00:00:00Z",
        "date" => "2000-01-01",
        "time" => "00:00:00Z",
        "duration" => "PT1S",
        "uuid" => "00000000-0000-4000-8000-000000000000",
        // These names and addresses are reserved, and belong to nobody.
        "email" => "rigor@rigor.invalid",
        "hostname" => "rigor.invalid",
        "ipv4" => "192.0.2.1",
        "ipv6" => "2001:db8::1",
        "uri" | "url" => "https://rigor.invalid/",
        _ if key.to_ascii_lowercase().ends_with("url") => "https://rigor.invalid/",
        _ => return None,
    })
}
