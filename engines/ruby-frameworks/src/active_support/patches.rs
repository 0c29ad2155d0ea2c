//! What gems commonly add to Ruby's own classes.

use std::sync::LazyLock;

use rigor_ruby_signatures::{Builtins, Libraries, RailsPart, RubyVersion, Side, Visibility};
use rustc_hash::FxHashSet;

use crate::project::Project;

/// Whether ActiveSupport adds a method of this name to one of Ruby's core classes.
pub fn is_active_support_method(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let mut libraries = Libraries::core();
        libraries.add_rails(RailsPart::ActiveSupport);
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

/// Whether some widely used gem gives every object, or one of the core classes, such a method.
pub fn is_common_patch(project: &Project, name: &str) -> bool {
    // Where ActiveSupport is used, it is known which class has which of its methods.
    project.rails.is_none() && is_active_support_method(name)
        || ["must_", "wont_", "should", "to_", "as_", "pretty_"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
        || matches!(
            name,
            "stub"
                | "stubs"
                | "unstub"
                | "expects"
                | "any_instance"
                | "ai"
                | "ap"
                | "pry"
                | "sig"
                | "byebug"
                | "raise_exception"
                | "xdescribe"
                | "fdescribe"
                | "xcontext"
                | "fcontext"
        )
}

/// Whether ActiveSupport replaces a core method of this name by one that takes more.
pub fn is_redefined_by_active_support(class: &str, name: &str) -> bool {
    matches!(class, "Time" | "Date" | "DateTime" | "Comparable")
        && matches!(name, "+" | "-" | "<" | "<=" | ">" | ">=" | "between?")
        || matches!(
            name,
            "to_s"
                | "to_time"
                | "to_json"
                | "sum"
                | "at"
                | "<=>"
                | "==="
                | "include?"
                | "cover?"
                | "eql?"
        )
}
