//! The classes and methods that an extension in C or Rust defines.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::built_in;
use crate::survey::{ConstantKind, Host, Mixin, Reference, Survey};

/// `variable = rb_define_class_under(outer, "Name"`, and other ways to get hold of a class.
static CLASS: LazyLock<Regex> = LazyLock::new(|| {
    let function = r"define_class|define_module|define_const|global_const|const_get|path2class";
    let pattern = format!(
        r#"(?:(\w+)\s*=\s*)?\brb_\w*?({function})\w*\s*\(\s*(?:(\w+)\s*,\s*)?(?:rb_intern\w*\s*\()?"([A-Z][\w:]*)""#
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

/// `rb_define_method(variable, "name"`, and its like.
static METHOD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"define_(\w*(?:method|function|alias|attr))\s*\(\s*(?:([^,";]+),\s*)?"([^"]+)""#)
        .expect("the pattern is valid")
});

static MIXIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"rb_(?:include_module|prepend_module|extend_object)\s*\(\s*(\w+)\s*,\s*(\w+)")
        .expect("the pattern is valid")
});

/// Adds what the files of one release define.
pub(crate) fn survey(texts: &[String], survey: &mut Survey) {
    let texts: Vec<_> = texts.iter().map(|it| statements_that_define(it)).collect();
    let classes: Vec<_> = texts.iter().flat_map(|it| CLASS.captures_iter(it)).collect();
    let mut variables = Variables::default();
    // A class may be put inside one that a later file defines.
    for _ in 0..3 {
        for found in &classes {
            let outer =
                found.get(3).map_or(Some("Object".into()), |it| variables.path(it.as_str()));
            let Some(outer) = outer else { continue };
            let path = format!("{outer}::{}", &found[4]).trim_start_matches("Object::").to_owned();
            match &found[2] {
                "define_class" => survey.declare(path.clone(), ConstantKind::Class),
                "define_module" => survey.declare(path.clone(), ConstantKind::Module),
                "define_const" | "global_const" => {
                    survey.declare(path.clone(), ConstantKind::Value)
                }
                _ => {}
            }
            if let Some(variable) = found.get(1) {
                variables.0.insert(variable.as_str(), path);
            }
        }
    }

    for found in texts.iter().flat_map(|it| METHOD.captures_iter(it)) {
        let (function, name) = (&found[1], &found[3]);
        let class = match found.get(2) {
            _ if function == "global_function" => Some("Kernel".to_owned()),
            variable => variable.and_then(|it| variables.path(it.as_str().trim())),
        };
        let names = match class.map(Host::Declared) {
            Some(host) if function == "singleton_method" => {
                &mut survey.members_of(&host).singleton.names
            }
            Some(host) => &mut survey.members_of(&host).shared.names,
            None => &mut survey.other_methods,
        };
        names.insert(name.to_owned());
        names.extend((function == "attr").then(|| format!("{name}=")));
    }

    for found in texts.iter().flat_map(|it| MIXIN.captures_iter(it)) {
        if let [Some(host), Some(module)] = [1, 2].map(|it| variables.path(&found[it])) {
            let mixin = Mixin::Named(Reference(vec![module]));
            survey.members_of(&Host::Declared(host)).shared.mixins.insert(mixin);
        }
    }
}

/// Adds the words in a compiled extension, among which are the names of its methods.
pub(crate) fn survey_compiled(bytes: &[u8], survey: &mut Survey) {
    let is_name = |text: &&str| {
        let stem = text.strip_suffix(['?', '!', '=']).unwrap_or(text);
        stem.starts_with(|it: char| it.is_ascii_lowercase())
            && stem.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'_'))
            && !stem.starts_with("rb_")
    };
    let texts = bytes.split(|&it| it == 0).filter_map(|it| str::from_utf8(it).ok());
    let names = texts.filter(|it| it.len() > 2).filter(is_name);
    // The linker stores `size` as the end of `buffer_size`.
    let endings =
        names.flat_map(|name| name.match_indices('_').map(|(at, _)| &name[at + 1..]).chain([name]));
    survey.other_methods.extend(endings.map(str::to_owned));
}

/// Drops most of a file, since the patterns are slow to search.
fn statements_that_define(text: &str) -> String {
    let marks = ["define_", "rb_const_get", "rb_path2class", "_module", "rb_extend_object"];
    text.split_inclusive(';').filter(|it| marks.iter().any(|mark| it.contains(mark))).collect()
}

/// The class that each variable holds.
#[derive(Default)]
struct Variables<'a>(HashMap<&'a str, String>);

impl Variables<'_> {
    fn path(&self, variable: &str) -> Option<String> {
        let of_ruby = ["rb_c", "rb_m", "rb_e"].iter().find_map(|it| variable.strip_prefix(it));
        let of_ruby = of_ruby.filter(|it| built_in::is_class(it)).map(str::to_owned);
        self.0.get(variable).cloned().or(of_ruby)
    }
}
