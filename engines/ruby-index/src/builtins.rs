//! The built-in table, asked by interned names.

use std::sync::OnceLock;

use rigor_ruby_signatures as builtin;
use rigor_ruby_signatures::{Builtins, Side};
use rigor_ruby_syntax::{Memo, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::naming::words_of;

/// What Ruby and its libraries define for one project. It outlasts the project's edits.
pub struct NamedBuiltins {
    /// The core, and the libraries that the project or any other code may have required.
    pub available: Builtins,
    classes: Memo<Name, Option<builtin::Class>>,
    methods: Memo<(builtin::Class, Side), FxHashMap<Name, builtin::Method>>,
    heirs: OnceLock<FxHashMap<Name, Vec<Name>>>,
    defined: Memo<Name, bool>,
    words: OnceLock<FxHashSet<&'static str>>,
}

impl NamedBuiltins {
    pub fn new(available: Builtins) -> Self {
        let (classes, methods, heirs, defined, words) = Default::default();
        Self { available, classes, methods, heirs, defined, words }
    }

    pub fn class(&self, name: Name) -> Option<builtin::Class> {
        self.classes.get(name, || self.available.class(name.as_str()))
    }

    /// A class's own methods and `undef`s.
    pub fn methods(&self, class: builtin::Class, side: Side) -> &FxHashMap<Name, builtin::Method> {
        self.methods.get_ref((class, side), || {
            let methods = self.available.methods(class, side);
            methods.map(|method| (Name::new(method.name()), method)).collect()
        })
    }

    /// The classes below this one.
    pub fn heirs(&self, class: Name) -> &[Name] {
        let all = self.heirs.get_or_init(|| {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            for heir in self.available.classes() {
                let name = Name::new(heir.name());
                for above in std::iter::successors(heir.superclass(), |above| above.superclass()) {
                    all.entry(Name::new(above.name())).or_default().push(name);
                }
            }
            all
        });
        all.get(&class).map_or(&[], Vec::as_slice)
    }

    /// Whether the name of any method has this word.
    pub(crate) fn has_word(&self, word: &str) -> bool {
        self.words
            .get_or_init(|| self.available.method_names().flat_map(words_of).collect())
            .contains(word)
    }

    /// Whether any class has a method of this name.
    pub fn defines(&self, name: Name) -> bool {
        self.defined.get(name, || self.available.defines_method_named(name.as_str()))
    }
}
