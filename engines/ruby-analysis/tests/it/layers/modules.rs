//! The modules of a crate, and which of them import which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

/// The segments of a path. Those of a module's own count from the crate's root.
type Segments = Vec<String>;

pub(super) struct Crate {
    pub(super) name: String,
    pub(super) modules: BTreeMap<Segments, Module>,
}

/// One file, without its unit tests.
#[derive(Default)]
pub(super) struct Module {
    pub(super) text: String,
    pub(super) types: Vec<String>,
    /// The path behind each name that a `use` brings in.
    aliases: BTreeMap<String, Segments>,
    /// The paths that it writes, other than to export them.
    paths: Vec<Segments>,
}

impl Crate {
    pub(super) fn read(folder: &Path) -> Self {
        let (root, mut modules) = (folder.join("src"), BTreeMap::new());
        for entry in walkdir::WalkDir::new(&root) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|it| it == "rs") {
                let stem = path.strip_prefix(&root).unwrap().with_extension("");
                let mut segments: Segments =
                    stem.iter().map(|it| it.display().to_string()).collect();
                segments.pop_if(|last| last == "mod" || last == "lib");
                modules.insert(segments, Module::parse(&fs::read_to_string(path).unwrap()));
            }
        }
        Self { name: folder.file_name().unwrap().display().to_string(), modules }
    }

    /// Each largest group of modules that all import each other, directly or not.
    pub(super) fn cycles(&self) -> BTreeSet<Vec<String>> {
        let reached: BTreeMap<_, _> =
            self.modules.keys().map(|it| (it, self.reached_from(it))).collect();
        let group = |start| {
            let members = reached[start].iter().filter(|&it| reached[it].contains(start));
            members.map(|it| it.join("::")).collect::<Vec<_>>()
        };
        self.modules.keys().map(group).filter(|group| group.len() > 1).collect()
    }

    fn reached_from(&self, start: &Segments) -> BTreeSet<Segments> {
        let (mut reached, mut due) = (BTreeSet::new(), vec![start.clone()]);
        while let Some(module) = due.pop() {
            let paths = self.modules[&module].paths.iter();
            let imported = paths.filter_map(|path| self.home(module.clone(), path));
            due.extend(imported.filter(|it| reached.insert(it.clone())));
        }
        reached
    }

    /// The module that defines what a path in `module` names. Another crate's items count as its own.
    fn home(&self, mut module: Segments, path: &[String]) -> Option<Segments> {
        let (first, rest) = path.split_first()?;
        let child = [&module[..], &path[..1]].concat();
        match (first.as_str(), self.modules[&module].aliases.get(first)) {
            ("self", _) => {}
            ("crate", _) => module.clear(),
            ("super", _) => _ = module.pop(),
            _ if !rest.is_empty() && self.modules.contains_key(&child) => module = child,
            (_, Some(alias)) if alias[0] != *first || self.modules.contains_key(&child) => {
                return self.home(module, &[alias, rest].concat());
            }
            _ => return Some(module).filter(|_| !self.modules.contains_key(&child)),
        }
        self.home(module, rest)
    }
}

impl Module {
    pub(super) fn parse(text: &str) -> Self {
        let text = text.split("#[cfg(test)]\nmod ").next().unwrap();
        let mut module = Self { text: text.to_owned(), ..Self::default() };
        module.visit_file(&syn::parse_file(text).unwrap());
        module
    }

    fn import(&mut self, mut path: Segments, tree: &UseTree, is_export: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, is_export);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.import(path.clone(), it, is_export));
            }
            UseTree::Glob(_) => ("*".to_owned(), "*".to_owned()),
            UseTree::Name(it) if it.ident == "self" => {
                ("self".into(), path.last().unwrap().clone())
            }
            UseTree::Name(it) => (it.ident.to_string(), it.ident.to_string()),
            UseTree::Rename(it) => (it.ident.to_string(), it.rename.to_string()),
        };
        path.push(name);
        self.paths.extend((!is_export).then(|| path.clone()));
        self.aliases.insert(alias, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(it) => {
                self.import(Vec::new(), &it.tree, !matches!(it.vis, Visibility::Inherited))
            }
            Item::Struct(it) => self.types.push(it.ident.to_string()),
            Item::Enum(it) => self.types.push(it.ident.to_string()),
            Item::Trait(it) => self.types.push(it.ident.to_string()),
            Item::Type(it) => self.types.push(it.ident.to_string()),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// The path in `pub(in path)` is no import.
    fn visit_visibility(&mut self, _: &Visibility) {}
}
