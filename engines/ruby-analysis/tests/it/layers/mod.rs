//! The boundaries within the Ruby engine that the compiler does not hold.

mod modules;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use modules::{Crate, Module};
use regex_lite::Regex;

const LAYERS: [&str; 6] =
    ["ruby-syntax", "ruby-types", "ruby-index", "ruby-infer", "ruby-frameworks", "ruby-analysis"];

/// The engines that know nothing of Ruby.
const OTHER_ENGINES: [&str; 2] = ["coordination", "verifier"];

/// Every library of the Ruby engine, and every build script that has a folder.
static CRATES: LazyLock<Vec<Crate>> = LazyLock::new(|| {
    let engines = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut crates = Vec::new();
    for folder in engines.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = folder.file_name().unwrap().display().to_string();
        for (root, suffix) in [("src/lib.rs", ""), ("build/main.rs", "/build")] {
            if folder.join(root).exists() && !OTHER_ENGINES.contains(&&*name) {
                crates.push(Crate::read(format!("{name}{suffix}"), &folder.join(root)));
            }
        }
    }
    crates
});

/// Each module of these crates, with its name.
fn modules_of(crates: &[&str]) -> Vec<(String, &'static Module)> {
    let named = |name: &&str| CRATES.iter().find(|it| it.name == *name).unwrap();
    let modules = |of: &'static Crate| {
        of.modules.iter().map(|(path, module)| (format!("{} {}", of.name, path.join("::")), module))
    };
    crates.iter().map(named).flat_map(modules).collect()
}

#[test]
fn no_modules_import_each_other_but_those_of_the_outline() {
    let mut cycles = Vec::new();
    for layer in CRATES.iter() {
        let is_of_outline = |it: &String| layer.name == "ruby-index" && it.starts_with("outline");
        let found = layer.cycles().into_iter().filter(|it| !it.iter().all(is_of_outline));
        cycles.extend(found.map(|cycle| format!("{}: {}", layer.name, cycle.join(", "))));
    }
    assert!(cycles.is_empty(), "move what these share into a module below them: {cycles:#?}");
}

#[test]
fn a_cycle_is_found_through_exports_and_written_paths() {
    let cycles = |last: &str| {
        let files = [
            (
                "",
                "mod a; mod b; mod g; pub use a::A; pub use g::*; pub use other::O; fn f(_: a::A) {}",
            ),
            ("a", "use crate::b::{self, c}; pub struct A(c::C);"),
            ("b", "mod c;"),
            ("g", "pub struct G(crate::b::c::C);"),
            ("b c", last),
        ];
        let path = |words: &str| words.split_whitespace().map(str::to_owned).collect();
        let modules = files.map(|(words, text)| (path(words), Module::parse(text))).into();
        Vec::from_iter(Crate { name: String::new(), modules }.cycles())
    };
    assert_eq!(cycles("use crate::A;"), [["a", "b::c"]]);
    assert_eq!(cycles("struct C(super::super::a::A);"), [["a", "b::c"]]);
    assert_eq!(cycles("use crate::G;"), [["b::c", "g"]]);
    assert_eq!(cycles("mod inner { use super::super::super::A; }"), [["a", "b::c"]]);
    for harmless in [
        "use other::A;",
        "use other::*; struct C(A);",
        "use crate::O;",
        "mod tests { use crate::A; }",
    ] {
        assert!(cycles(harmless).is_empty(), "{harmless}");
    }
}

#[test]
fn the_lower_layers_name_no_framework() {
    let framework = Regex::new(
        "(?i)rails|active.?(record|support|model|job)|action.?(view|pack|controller|mailer)\
         |zeitwerk|rspec|minitest|sinatra",
    )
    .unwrap();
    for (name, module) in modules_of(&["ruby-types", "ruby-index", "ruby-infer"]) {
        for code in module.text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            assert!(!framework.is_match(code), "{name} has what belongs in a pack: {code}");
        }
    }
}

#[test]
fn no_two_types_share_a_name() {
    let mut homes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, module) in modules_of(&LAYERS) {
        module.types.iter().for_each(|ty| homes.entry(ty).or_default().push(name.clone()));
    }
    homes.retain(|_, modules| modules.len() > 1);
    assert!(homes.is_empty(), "rename one of each: {homes:#?}");
}
