//! What the project loads from outside itself.

use std::collections::BTreeSet;
use std::sync::Arc;

use rigor_ruby_gems::ListedGem;
use rigor_ruby_signatures::{Builtins, RubyVersion};
use rigor_ruby_syntax::{Memo, Name};
use rustc_hash::FxHashSet;

use crate::builtins::NamedBuiltins;
use crate::dependencies::{Dependencies, INLINE_GEMFILE, ProjectKind, is_standard_gem, stems};
use crate::gems::InstalledGems;
use crate::listed::ListedGems;
use crate::naming::{folder_key, squash, words_of};
use crate::settings::is_under;

/// What the name of a native extension adds to its gem's.
const NATIVE_WORDS: [&str; 3] = ["core", "ext", "native"];

/// What surrounds a project's code. It depends on its settings, its paths and its `require`s.
pub struct World {
    pub version: RubyVersion,
    pub kind: ProjectKind,
    /// The core, and the libraries that the project requires.
    pub loaded: Builtins,
    pub builtins: Arc<NamedBuiltins>,
    pub installed: InstalledGems,
    pub listed: Arc<ListedGems>,
    /// The gems that are neither built in nor installed.
    pub unread_gems: Vec<String>,
    /// Those of them that are not listed either.
    pub unknown_gems: Vec<String>,
    /// The features that are neither Ruby's, nor the project's, nor those of a gem that we know.
    pub unknown_requires: BTreeSet<String>,
    /// It loads code that is neither Ruby's nor its own.
    pub has_libraries: bool,
    /// Code of which nothing is known runs in the same process.
    pub has_unknown_code: bool,
    /// The project loads a native extension of its own, which may add to any of its classes.
    pub has_native_code: bool,
    native_words: Arc<BTreeSet<String>>,
    /// The built-in table has a framework's classes.
    pub(crate) has_framework: bool,
    test_paths: Vec<String>,
    /// The words in the names of unknown gems and features, as [`squash`] leaves them.
    unknown_words: FxHashSet<String>,
    /// Those, and the constants of the listed gems that were not read.
    foreign_words: FxHashSet<String>,
    /// The same for the project's files and folders.
    own_words: FxHashSet<String>,
    /// Those that lie at the top of a load path.
    own_roots: FxHashSet<String>,
    /// The project's files in those namespaces that are also an unread gem's, as [`folder_key`]s.
    shared_features: FxHashSet<String>,
    autoloaded: FxHashSet<String>,
    hosts: Memo<Name, Vec<ListedGem>>,
    optional_methods: Memo<Name, bool>,
}

impl World {
    /// What has been looked up in the tables of an `earlier` world is kept, if those are the same.
    pub fn new(dependencies: Dependencies<'_>, earlier: Option<&Self>) -> Self {
        let Dependencies { files, settings, gems, own_features, .. } = &dependencies;
        let installed = &settings.installed;
        let listed = ListedGems::new(
            gems.iter().filter_map(|it| ListedGem::named(it)).collect(),
            dependencies.reserved_endings,
        );
        let is_unread = |gem: &str| !installed.contains(gem) && !is_standard_gem(gem);
        let unknown_gems = gems.iter().filter(|it| ListedGem::named(it).is_none() && is_unread(it));
        let unknown_gems: Vec<_> = unknown_gems.map(|&gem| gem.to_owned()).collect();
        let mut unknown_requires = dependencies.outside_features.clone();
        unknown_requires.retain(|it| {
            it == INLINE_GEMFILE
                || !installed.provides(it.strip_suffix(".rb").unwrap_or(it))
                    && ListedGem::providing(it).is_none()
        });
        // A lock file lists all that can be loaded.
        let requires_unknown = settings.gem_versions.is_empty()
            && (dependencies.requires_anything
                || unknown_requires.iter().any(|it| dependencies.needed_features.contains(it)));

        let unknown_words: FxHashSet<_> = unknown_gems
            .iter()
            .chain(unknown_requires.iter().filter(|it| *it != INLINE_GEMFILE))
            .flat_map(|name| {
                let starts = name.match_indices('-').map(|(end, _)| &name[..end]);
                name.split(['/', '-', '.']).chain(starts).chain([&**name])
            })
            .map(squash)
            .collect();
        let constants =
            listed.iter().filter(|it| is_unread(it.name())).flat_map(ListedGem::constants);
        // A plugin of the project opens the project's namespace, which stays the project's.
        let constants = constants.filter(|it| !own_features.contains(&*it.to_lowercase()));
        let foreign_words: FxHashSet<_> =
            constants.map(squash).chain(unknown_words.clone()).collect();

        let loaded = Builtins::new(settings.target_ruby, dependencies.required.clone());
        let has_libraries =
            !gems.is_empty() || dependencies.loads_unread_code() || dependencies.has_framework;
        let is_alone = !settings.packaged && !has_libraries;
        let available = match is_alone {
            true => loaded.clone(),
            false => Builtins::new(settings.target_ruby, dependencies.available.clone()),
        };
        let builtins = earlier.map(|it| it.builtins.clone()).filter(|it| it.available == available);
        let same_listed = earlier.map(|it| it.listed.clone()).filter(|it| **it == listed);

        let words: FxHashSet<_> = stems(files).flat_map(|stem| stem.split('/')).collect();
        let roots: FxHashSet<_> = own_features.iter().map(|feature| root_of(feature)).collect();
        let shared: FxHashSet<_> =
            roots.iter().filter(|it| foreign_words.contains(&squash(it))).collect();
        let shared = own_features.iter().filter(|feature| shared.contains(&root_of(feature)));
        Self {
            version: settings.target_ruby,
            kind: dependencies.kind,
            builtins: builtins.unwrap_or_else(|| Arc::new(NamedBuiltins::new(available))),
            loaded,
            installed: installed.clone(),
            listed: same_listed.unwrap_or_else(|| Arc::new(listed)),
            has_libraries,
            has_unknown_code: requires_unknown
                || dependencies.has_unlisted_framework
                || !unknown_gems.is_empty(),
            has_native_code: !settings.native_words.is_empty()
                || dependencies.outside_features.iter().any(|feature| {
                    dependencies.needed_features.contains(feature)
                        && is_own_extension(feature, &roots)
                }),
            native_words: settings.native_words.clone(),
            has_framework: dependencies.has_framework,
            test_paths: settings.test_paths.clone(),
            own_words: words.into_iter().map(squash).collect(),
            own_roots: roots.iter().copied().map(squash).collect(),
            shared_features: shared.map(|feature| folder_key(feature.split('/'))).collect(),
            autoloaded: dependencies.autoloaded.clone(),
            hosts: Memo::new(),
            optional_methods: Memo::new(),
            unread_gems: gems.iter().filter(|it| is_unread(it)).map(|&it| it.to_owned()).collect(),
            unknown_gems,
            unknown_requires,
            unknown_words,
            foreign_words,
        }
    }

    /// Whether the two give the same answers to inference. The rest shows in the classes.
    pub(crate) fn infers_like(&self, other: &Self) -> bool {
        (&self.loaded, &self.builtins.available, &self.listed, &self.foreign_words)
            == (&other.loaded, &other.builtins.available, &other.listed, &other.foreign_words)
            && (self.kind, self.has_libraries, self.has_unknown_code)
                == (other.kind, other.has_libraries, other.has_unknown_code)
    }

    /// Whether the source of the project's own native code spells this method or constant.
    pub fn may_be_native(&self, name: Name) -> bool {
        let word = name.as_str().trim_end_matches(['?', '!', '=']);
        let is_operator = !word.starts_with(|c: char| c.is_alphabetic() || c == '_');
        self.has_native_code && (is_operator || self.native_words.contains(word))
    }

    /// Whether there is native code whose source was not found, which may define any name.
    pub fn has_unread_native_code(&self) -> bool {
        self.has_native_code && self.native_words.is_empty()
    }

    /// Whether a library's users may hand it objects of some other gem that has such a method.
    pub fn may_be_of_optional_gem(&self, name: Name) -> bool {
        let is_other = |gem: &str| !self.own_roots.contains(&squash(gem));
        self.kind == ProjectKind::Library
            && self
                .optional_methods
                .get(name, || ListedGem::names_having(name.as_str()).any(is_other))
    }

    /// Whether the class is another gem's, which the project only adds to, and that gem has such a method.
    pub fn is_method_of_host(&self, class: Name, name: Name) -> bool {
        self.hosts_of(class).any(|gem| gem.methods().any(|it| it == name.as_str()))
    }

    /// Whether the class is another gem's, which the project only adds to.
    pub fn is_of_host(&self, class: Name) -> bool {
        self.hosts_of(class).next().is_some()
    }

    fn hosts_of(&self, class: Name) -> impl Iterator<Item = ListedGem> {
        let hosts = self.hosts.get_ref(class, || {
            let word = squash(class.as_str());
            if self.kind != ProjectKind::Library || self.own_roots.contains(&word) {
                return Vec::new();
            }
            let undeclared = ListedGem::named(&word)
                .filter(|gem| gem.constants().any(|it| it == class.as_str()));
            self.listed.with_constant(class.as_str()).iter().copied().chain(undeclared).collect()
        });
        hosts.iter().copied()
    }

    pub(crate) fn is_test(&self, path: &str) -> bool {
        is_under(&self.test_paths, path)
    }

    /// Whether a gem or feature of which nothing is known is named like the start of this path.
    pub fn resembles_unknown(&self, path: &str) -> bool {
        let root = path.trim_start_matches("::").split("::").next().unwrap_or_default();
        self.unknown_words.contains(&squash(root))
    }

    /// Whether a method has a word from the name of such a gem, as `pay_customer` has for `pay`.
    pub fn is_named_after_unknown(&self, method: Name) -> bool {
        words_of(method.as_str())
            .any(|word| self.unknown_words.contains(word) && !self.builtins.has_word(word))
    }

    /// Whether an autoloader makes a module of this name, for a folder.
    pub(crate) fn autoloads(&self, module: &str) -> bool {
        !self.autoloaded.is_empty() && self.autoloaded.contains(&folder_key(module.split("::")))
    }

    /// Whether a file or folder is named after the class, as it would be in the project that owns it.
    pub fn has_file_for(&self, class: Name) -> bool {
        match class.as_str().rsplit_once("::") {
            Some((_, last)) => self.own_words.contains(&squash(last)),
            None => self.own_roots.contains(&squash(class.as_str())),
        }
    }

    /// Whether the project has a folder in an unread gem's namespace, as `rspec-its` has `rspec/`,
    /// but nothing there for this class.
    pub(crate) fn is_beside_own(&self, class: Name) -> bool {
        if !self.may_define(class) {
            return false;
        }
        let key = folder_key(class.as_str().split("::"));
        let mut paths = key.match_indices('/').map(|(end, _)| &key[..end]).chain([&*key]);
        self.own_roots.contains(key.split('/').next().unwrap_or_default())
            && !paths.any(|path| self.shared_features.contains(path))
    }

    /// Whether a gem or native extension that we have not read may define part of this class.
    pub fn may_define(&self, class: Name) -> bool {
        let root = class.as_str().split("::").next().unwrap_or_default();
        self.foreign_words.contains(&squash(root))
    }
}

/// Whether a feature that no file provides is named as the project's native extension would be.
/// The `roots` are the project's files and folders at the top of a load path.
fn is_own_extension(feature: &str, roots: &FxHashSet<&str>) -> bool {
    let feature = feature.trim_start_matches("./");
    let is_binary = [".so", ".bundle"].iter().any(|it| feature.ends_with(it));
    let is_named_after_project = roots.iter().any(|root| {
        let rest = feature.strip_prefix(root).and_then(|it| it.strip_prefix(['/', '_']));
        rest.is_some_and(|rest| {
            is_binary
                || rest.contains(root)
                || !rest.contains('/') && NATIVE_WORDS.iter().any(|it| rest.contains(it))
        })
    });
    let is_bare = !feature.contains('/') && (is_binary || feature.ends_with("_ext"));
    is_named_after_project || is_bare && ListedGem::providing(feature).is_none()
}

fn root_of(feature: &str) -> &str {
    feature.split('/').next().unwrap_or_default()
}
