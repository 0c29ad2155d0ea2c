//! How RBS declares and names a class.

use rigor_ruby_syntax::{Name, name};

use super::spelling::Speller;
use crate::Analysis;
use crate::index::{Index, Owner};
use crate::listing::is_named;

/// The type parameters that the rbs gem gives to core classes. Reopening one must repeat them.
const GENERICS: [(&str, &[&str]); 17] = [
    ("Array", &["unchecked out Elem"]),
    ("Enumerable", &["unchecked out Elem"]),
    ("Enumerator", &["unchecked out Elem", "out Return = void"]),
    ("Enumerator::Chain", &["out Elem"]),
    ("Enumerator::Generator", &["out Elem"]),
    ("Enumerator::Lazy", &["out Elem", "out Return = void"]),
    ("Enumerator::Product", &["unchecked out Elem"]),
    ("FrozenError", &["T"]),
    ("Hash", &["unchecked out K", "unchecked out V"]),
    ("KeyError", &["K", "R"]),
    ("NameError", &["T"]),
    ("NoMatchingPatternKeyError", &["M", "K"]),
    ("NoMethodError", &["T"]),
    ("ObjectSpace::WeakKeyMap", &["Key", "Value"]),
    ("Range", &["out Elem"]),
    ("Set", &["unchecked out A"]),
    ("Struct", &["Elem"]),
];

/// Core classes that the rbs gem lacks, and library classes that are generic only once their
/// library's signatures are loaded. No declaration of these would be valid everywhere.
const UNDECLARABLE: [&str; 9] = [
    "CSV::Table",
    "Enumerator::ArithmeticSequence",
    "Enumerator::Producer",
    "IO::TimeoutError",
    "ObjectSpace::WeakMap",
    "Ruby::Box",
    "Set::CoreSet",
    "TSort",
    "UnicodeNormalize",
];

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
        let (index, class) = (&self.index, Name::new(class));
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

/// Whether RBS can name the class, which it does in ASCII alone.
pub(super) fn is_declarable(class: Name) -> bool {
    let is_constant = |segment: &str| {
        segment.starts_with(|first: char| first.is_ascii_uppercase())
            && segment.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    is_named(class)
        && class.as_str().split("::").all(is_constant)
        && !is_within(class, &UNDECLARABLE)
}

pub(super) fn type_params(index: &Index, class: Name) -> Vec<&'static str> {
    match GENERICS.iter().find(|(generic, _)| *generic == class.as_str()) {
        Some((_, params)) => params.to_vec(),
        None => index.declared.params_of(class).iter().map(|param| param.as_str()).collect(),
    }
}

/// Whether the class is one of `outers`, or is nested in one.
fn is_within(class: Name, outers: &[&str]) -> bool {
    let mut rests = outers.iter().filter_map(|outer| class.as_str().strip_prefix(outer));
    rests.any(|rest| rest.is_empty() || rest.starts_with("::"))
}
