//! What the gems of a project define, as far as the built-in table knows them.

use std::sync::OnceLock;

use rigor_ruby_gems::ListedGem;
use rigor_ruby_syntax::{Memo, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::outline::{HOLE, Patterns, Spelling};

/// Some gems of the table. Each of their lists is read when it is first needed.
pub struct ListedGems {
    /// By name.
    gems: Vec<ListedGem>,
    by_constant: FxHashMap<&'static str, Vec<ListedGem>>,
    /// A framework knows all names that end so, whoever computes them.
    reserved_endings: &'static [&'static str],
    methods: OnceLock<NameSet>,
    /// By the first constant in the name of the class that they land on.
    patches: OnceLock<Vec<(&'static str, NameSet)>>,
    methods_by_constant: Memo<Name, NameSet>,
    /// `None` for a macro that none of them offers.
    methods_by_macro: Memo<Name, Option<NameSet>>,
}

#[derive(Default)]
struct NameSet {
    exact: FxHashSet<&'static str>,
    patterns: Patterns,
}

impl ListedGems {
    pub(crate) fn new(mut gems: Vec<ListedGem>, reserved_endings: &'static [&'static str]) -> Self {
        gems.sort_unstable_by_key(|gem| gem.name());
        gems.dedup_by_key(|gem| gem.name());
        let mut by_constant: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &gem in &gems {
            gem.constants().for_each(|constant| by_constant.entry(constant).or_default().push(gem));
        }
        let (methods, patches, methods_by_constant, methods_by_macro) = Default::default();
        Self {
            gems,
            by_constant,
            reserved_endings,
            methods,
            patches,
            methods_by_constant,
            methods_by_macro,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = ListedGem> {
        self.gems.iter().copied()
    }

    /// The gems that define the constant at this path.
    pub fn with_constant(&self, path: &str) -> &[ListedGem] {
        self.by_constant.get(path).map_or(&[], Vec::as_slice)
    }

    /// The start of a constant's path that some gem defines.
    pub fn namespace_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        let path = path.trim_start_matches("::");
        let ends = path.match_indices("::").map(|(end, _)| end).chain([path.len()]);
        ends.map(|end| &path[..end]).filter(|it| self.by_constant.contains_key(it)).last()
    }

    /// Whether any class of any of them has such a method.
    pub fn define(&self, name: Name) -> bool {
        self.methods
            .get_or_init(|| self.set_of(self.iter().flat_map(ListedGem::methods)))
            .contains(name)
    }

    /// The same for those that define `namespace`.
    pub(crate) fn define_in(&self, namespace: Name, name: Name) -> bool {
        let gems = self.with_constant(namespace.as_str()).iter();
        let methods = || self.set_of(gems.clone().flat_map(|gem| gem.methods()));
        self.methods_by_constant.get_ref(namespace, methods).contains(name)
    }

    /// The same for those that define an ancestor with this path. `None` if there are none.
    pub fn define_for_ancestor(&self, path: Name, name: Name) -> Option<bool> {
        self.namespace_of(path.as_str()).map(|it| self.define_in(Name::new(it), name))
    }

    /// The same for those that offer a macro. `None` if there are none.
    pub(crate) fn define_beside(&self, macro_name: Name, name: Name) -> Option<bool> {
        let methods = self.methods_by_macro.get_ref(macro_name, || {
            let mut gems = self
                .iter()
                .filter(|gem| gem.patches().any(|it| it == macro_name.as_str()))
                .peekable();
            gems.peek().is_some().then(|| self.set_of(gems.flat_map(ListedGem::methods)))
        });
        methods.as_ref().map(|it| it.contains(name))
    }

    fn set_of(&self, names: impl Iterator<Item = &'static str>) -> NameSet {
        let is_reserved = |name: &str| {
            name.contains('%') && self.reserved_endings.iter().any(|it| name.ends_with(it))
        };
        names.filter(|name| !is_reserved(name)).collect()
    }

    /// Whether one of them may give such a method or variable to a class that is not its own.
    pub fn patch(&self, name: Name) -> bool {
        self.namespaces_patched_with(name).next().is_some()
    }

    /// The namespaces of the classes that it may be given to. `Object` stands for any.
    pub(crate) fn namespaces_patched_with(&self, name: Name) -> impl Iterator<Item = &'static str> {
        let patches = self.patches.get_or_init(|| {
            let mut lists: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (namespace, name) in self.iter().flat_map(ListedGem::patches_by_namespace) {
                lists.entry(namespace).or_default().push(name);
            }
            lists
                .into_iter()
                .map(|(namespace, names)| (namespace, self.set_of(names.into_iter())))
                .collect()
        });
        patches.iter().filter(move |(_, names)| names.contains(name)).map(|it| it.0)
    }
}

impl PartialEq for ListedGems {
    fn eq(&self, other: &Self) -> bool {
        self.iter().map(ListedGem::name).eq(other.iter().map(ListedGem::name))
            && self.reserved_endings == other.reserved_endings
    }
}

impl NameSet {
    fn contains(&self, name: Name) -> bool {
        self.exact.contains(name.as_str()) || self.patterns.matches(name)
    }
}

impl FromIterator<&'static str> for NameSet {
    fn from_iter<I: IntoIterator<Item = &'static str>>(names: I) -> Self {
        let mut set = Self::default();
        for name in names {
            if !name.contains('%') {
                set.exact.insert(name);
            // A name that is wholly computed comes from a macro's arguments, and is doubted there.
            } else if let Spelling::Partial(pattern) =
                Spelling::of(&name.replace('%', &HOLE.to_string()))
                && !pattern.is_vague()
            {
                set.patterns.insert(pattern);
            }
        }
        set
    }
}
