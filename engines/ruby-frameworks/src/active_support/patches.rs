//! What Active Support adds to Ruby's own classes.

use std::sync::LazyLock;

use rigor_ruby_signatures::{Builtins, Libraries, RailsPart, RubyVersion, Side, Visibility};
use rustc_hash::FxHashSet;

/// Whether ActiveSupport adds a method of this name to one of Ruby's core classes.
pub fn is_active_support_method(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let mut libraries = Libraries::core();
        libraries.add_rails(RailsPart::ActiveSupport, None);
        let all = Builtins::new(RubyVersion::default(), libraries);
        let classes =
            all.classes().filter(|class| class.is_core() || class.name().starts_with("Date"));
        let sides = classes.flat_map(|class| [(class, Side::Instance), (class, Side::Singleton)]);
        let methods = sides.flat_map(|(class, side)| all.methods(class, side));
        let added =
            methods.filter(|it| it.is_of_framework() && it.visibility() == Visibility::Public);
        added.map(|method| method.name()).collect()
    });
    NAMES.contains(name)
}

/// Whether Active Support replaces a core method, on this class, by one that takes more.
pub(super) fn is_redefined(class: &str, name: &str) -> bool {
    let is_time = matches!(class, "Time" | "Date" | "DateTime" | "ActiveSupport::TimeWithZone");
    is_time
        && matches!(
            name,
            "+" | "-" | "<" | "<=" | ">" | ">=" | "<=>" | "between?" | "at" | "to_time" | "eql?"
        )
        || class == "Range" && matches!(name, "===" | "include?" | "cover?")
        || name == "to_json"
}
