//! Which keys the default locale has. Nothing is recorded unless all of its files can be read.

use rigor_ruby_index::{Builder, DataKind, Inquiry, Literal, RubyFile, WrittenCall};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;

use super::keys::{self, TranslationKey};

/// The scope of the tags for keys. Each says whether the key is open, and `""` is the locale.
fn paths() -> Name {
    name!("translation")
}

/// The scope of the tags for the last segments of keys. `""` is among them if any key is open.
fn endings() -> Name {
    name!("last segment of a translation")
}

pub(super) fn record(builder: &mut Builder<'_>) {
    let files: Vec<_> = (builder.files().iter().map(|(_, file)| file))
        .filter(|file| is_yaml(file) || is_ruby(file))
        .collect();
    files.iter().for_each(|file| builder.watch(file));
    let Some(locale) = default_locale(builder).filter(|_| !has_other_sources(builder)) else {
        return;
    };
    // `de-CH` falls back on `de`.
    let locales = [locale.as_str(), locale.as_str().split('-').next().unwrap_or_default()];
    let of_ruby = files.iter().filter(|it| is_ruby(it)).flat_map(|it| keys::of_ruby(&it.syntax));
    let stored = calls_outside_tests(builder, name!("store_translations"));
    let of_ruby: Vec<_> = of_ruby.chain(stored.iter().flat_map(keys::of_stored)).collect();
    let of_yaml = files.iter().filter(|it| is_yaml(it) && may_have(it, locales[1]));
    let of_yaml: Option<Vec<_>> = of_yaml.map(|it| it.data(keys::of_yaml).as_ref()).collect();
    let Some(of_yaml) = of_yaml else { return };

    let mut all: Vec<&TranslationKey> = of_yaml.into_iter().flatten().chain(&of_ruby).collect();
    // Of two tags for one key, the later counts.
    all.sort_by_key(|key| key.is_open);
    for key in all {
        let (first, rest) = key.path.split_once('.').unwrap_or((&key.path, ""));
        if locales.contains(&first) || first.is_empty() && key.is_open {
            builder.tag(paths(), Name::new(rest), Type::bool(key.is_open));
            let ending = rest.rsplit('.').next().filter(|it| !it.is_empty());
            for ending in ending.into_iter().chain(key.is_open.then_some("")) {
                builder.tag(endings(), Name::new(ending), Type::TRUE);
            }
        }
    }
}

pub(super) fn is_known(index: &Inquiry<'_>) -> bool {
    index.tag(paths(), name!("")).is_some()
}

pub(super) fn may_have_key(index: &Inquiry<'_>, key: &str) -> bool {
    let tag = |path| index.tag(paths(), Name::new(path));
    let mut above = key.match_indices('.').map(|(end, _)| &key[..end]).chain([""]);
    tag(key).is_some() || above.any(|path| tag(path) == Some(Type::TRUE))
}

pub(super) fn may_have_key_ending_in(index: &Inquiry<'_>, segment: &str) -> bool {
    [segment, ""].into_iter().any(|it| index.tag(endings(), Name::new(it)).is_some())
}

fn is_yaml(file: &RubyFile) -> bool {
    DataKind::of(&file.path) == Some(DataKind::Translations)
}

fn is_ruby(file: &RubyFile) -> bool {
    file.path.ends_with(".rb") && format!("/{}", file.path).contains("/config/locales/")
}

/// Whether the text has the language as a key. This spares parsing the files of other languages.
fn may_have(file: &RubyFile, language: &str) -> bool {
    let text = file.syntax.text.bytes();
    let ends_key = |at: usize| matches!(text.get(at), Some(b':' | b'-' | b'"' | b'\''));
    let starts_key = |at: usize| {
        let before = text[..at].iter().rev().take_while(|&&it| it != b'\n');
        before.into_iter().all(|it| !it.is_ascii_alphanumeric())
    };
    memchr::memmem::find_iter(text, language)
        .any(|at| ends_key(at + language.len()) && starts_key(at))
}

/// `None` if it is computed, or differs from place to place.
fn default_locale(builder: &mut Builder<'_>) -> Option<Name> {
    let settings = calls_outside_tests(builder, name!("default_locale="));
    let locales = settings.iter().map(|call| call.arguments.first()?.name());
    locales.reduce(|a, b| a.filter(|_| a == b)).unwrap_or(Some(name!("en")))
}

/// Whether translations may come from a database, or from files that were not read.
fn has_other_sources(builder: &mut Builder<'_>) -> bool {
    let is_on_i18n = |call: &WrittenCall| match &call.receiver {
        Some(Literal::Constant(name) | Literal::Call { name, .. }) => {
            name.as_str().trim_start_matches("::").eq_ignore_ascii_case("i18n")
        }
        _ => false,
    };
    let mut extenders = builder.files_calling(name!("load_path"));
    extenders.extend(builder.files_calling(name!("load_path=")));
    let adds_other_folder = |file: &RubyFile| {
        let text = String::from_utf8_lossy(file.syntax.text.bytes()).to_lowercase();
        let mut code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        code.any(|line| line.contains("i18n.load_path") && !line.contains("locale"))
    };
    extenders.iter().any(|&(id, file)| !builder.hierarchy().is_test(id) && adds_other_folder(file))
        || calls_outside_tests(builder, name!("backend=")).iter().any(is_on_i18n)
}

fn calls_outside_tests(builder: &mut Builder<'_>, name: Name) -> Vec<WrittenCall> {
    let calls = builder.calls_of(name).into_iter();
    calls.filter(|&(file, _)| !builder.hierarchy().is_test(file)).map(|it| it.1).collect()
}
