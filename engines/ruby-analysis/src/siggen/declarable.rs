//! Which classes RBS can name, and with which type parameters.

use rigor_ruby_index::Index;
use rigor_ruby_syntax::Name;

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
pub(super) fn is_within(class: Name, outers: &[&str]) -> bool {
    let mut rests = outers.iter().filter_map(|outer| class.as_str().strip_prefix(outer));
    rests.any(|rest| rest.is_empty() || rest.starts_with("::"))
}
