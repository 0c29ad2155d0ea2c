//! How RBS declares and names a class.

use rigor_ruby_index::Owner;
use rigor_ruby_syntax::{Name, name};

use super::declarable::{is_declarable, is_within, type_params};
use super::spelling::Speller;
use crate::analysis::Analysis;

/// What Ruby loads at its start, but the rbs gem leaves to the signatures of libraries.
const PRELOADED: [&str; 5] =
    ["DidYouMean", "ErrorHighlight", "Monitor", "MonitorMixin", "SyntaxSuggest"];

/// What stands at the top of the declaration of a class or module.
#[derive(Debug)]
#[non_exhaustive]
pub struct ClassHeader {
    /// Such as `class Shop::Cart`, with any type parameters.
    pub opening: String,
    /// Its superclass, unless that is `Object`, unknown, or declared by RBS itself.
    pub superclass: Option<String>,
    /// Such as `include Comparable`.
    pub mixins: Vec<String>,
    /// The classes that the superclass and the mixins name.
    pub mentions: Vec<String>,
    /// Whether RBS itself declares it.
    pub is_core: bool,
}

impl Analysis {
    /// The header for a class that [`signatures`](Self::signatures) has named.
    pub fn class_header(&self, class: &str) -> ClassHeader {
        let (index, class) = (&self.model.index, Name::new(class));
        let is_module = index.is_module(class) || !index.class_exists(class);
        let keyword = if is_module { "module" } else { "class" };
        let params = match type_params(index, class).join(", ") {
            params if params.is_empty() => params,
            params => format!("[{params}]"),
        };
        let mut header = ClassHeader {
            opening: format!("{keyword} {class}{params}"),
            superclass: None,
            mixins: Vec::new(),
            mentions: Vec::new(),
            is_core: index.builtin(class).is_some_and(|class| class.is_core())
                && !is_within(class, &PRELOADED),
        };
        // The ancestry of a library's class is for that library's signatures to give.
        if index.builtin(class).is_none() {
            let (outside, inside) = (Speller::new(index, None), Speller::new(index, Some(class)));
            let parent = index.superclasses(class).skip(1).find(|&it| is_declarable(it));
            let parent = parent.filter(|&parent| parent != name!("Object"));
            header.superclass = parent.map(|parent| outside.ancestor(parent));
            let (includes, prepends) = index.mixins(Owner::instance(class));
            let (extends, _) = index.mixins(Owner::singleton(class));
            for (word, modules) in
                [("prepend", prepends), ("include", includes), ("extend", extends)]
            {
                let named = modules.iter().map(|module| module.class);
                let named = named.filter(|&it| is_declarable(it) && index.is_module(it));
                header.mixins.extend(named.map(|it| format!("{word} {}", inside.ancestor(it))));
            }
            header.mentions = [outside.mentions(), inside.mentions()].concat();
        }
        header
    }
}
