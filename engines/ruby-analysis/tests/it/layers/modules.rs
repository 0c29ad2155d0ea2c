//! The modules of a crate, and which of them import which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, ItemMod, UseTree, Visibility};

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
    /// The modules that it declares, and that have files of their own.
    children: Vec<String>,
    /// The path behind each name that a `use` brings in.
    aliases: BTreeMap<String, Segments>,
    /// The paths that it writes, other than to export them.
    paths: Vec<Segments>,
}

impl Crate {
    /// The crate whose root is this file, with every other file in and below its folder.
    pub(super) fn read(name: String, root: &Path) -> Self {
        let (folder, mut modules) = (root.parent().unwrap(), BTreeMap::new());
        for entry in walkdir::WalkDir::new(folder) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|it| it == "rs") {
                let stem = path.strip_prefix(folder).unwrap().with_extension("");
                let mut segments: Segments =
                    stem.iter().map(|it| it.display().to_string()).collect();
                segments.pop_if(|last| last == "mod" || path == root);
                modules.insert(segments, Module::parse(&fs::read_to_string(path).unwrap()));
            }
        }
        Self { name, modules }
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

    /// The module that defines what a path in `module` names. `None` if another crate does.
    fn home(&self, mut module: Segments, path: &[String]) -> Option<Segments> {
        let (first, rest) = path.split_first()?;
        let child = [&module[..], &path[..1]].concat();
        match (first.as_str(), self.modules[&module].aliases.get(first)) {
            ("self", _) => {}
            ("crate", _) => module.clear(),
            ("super", _) => _ = module.pop(),
            _ if !rest.is_empty() && self.modules.contains_key(&child) => module = child,
            (_, Some(alias)) if self.is_local(&module, &alias[0], first) => {
                return self.home(module, &[alias, rest].concat());
            }
            (_, Some(_)) => return None,
            // A module itself, or something in one whose file lies outside the crate.
            _ if self.modules[&module].children.contains(first) => return None,
            _ => match self.glob_with(&module, first) {
                Some(source) => return self.home(source, path),
                None => return Some(module),
            },
        }
        self.home(module, rest)
    }

    /// Whether the `use` that brings in `name`, and whose path begins with `start`, stays in the crate.
    fn is_local(&self, module: &Segments, start: &String, name: &str) -> bool {
        let Module { aliases, children, .. } = &self.modules[module];
        matches!(start.as_str(), "self" | "crate" | "super")
            || children.contains(start)
            || start != name && aliases.contains_key(start)
    }

    /// The module from which a `use` with a `*` brings a type into this one.
    fn glob_with(&self, module: &Segments, name: &String) -> Option<Segments> {
        let glob = self.modules[module].aliases.get("*");
        let source =
            self.home(module.clone(), glob.filter(|it| self.is_local(module, &it[0], "*"))?)?;
        let Module { types, aliases, .. } = &self.modules[&source];
        (source != *module && (types.contains(name) || aliases.contains_key(name)))
            .then_some(source)
    }
}

impl Module {
    pub(super) fn parse(text: &str) -> Self {
        let code = text.split("\nmod tests {").next().unwrap();
        let mut module = Self { text: code.to_owned(), ..Self::default() };
        module.visit_file(&syn::parse_file(text).unwrap());
        module
    }

    /// A module that is written inline counts as a part of this one.
    fn add_module(&mut self, module: &ItemMod) {
        let Some((_, items)) = &module.content else {
            return self.children.push(module.ident.to_string());
        };
        if module.ident != "tests" {
            let mut inner = Self::default();
            items.iter().for_each(|item| inner.visit_item(item));
            self.types.extend(inner.types);
            for path in inner.paths {
                self.paths.push(path[usize::from(path[0] == "super")..].to_vec());
            }
        }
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
            Item::Mod(it) => return self.add_module(it),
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
