//! The methods and the type of an attribute.

use rigor_ruby_index::Arity;
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};

use crate::expander::{ANY_ARGUMENTS, MacroCall, NO_ARGUMENTS, ONE_ARGUMENT};

impl MacroCall<'_, '_> {
    /// An attribute of a model, with all the methods that come with one.
    pub(crate) fn attribute(&mut self, name: &str, ty: Type) {
        for (method, arity, returns) in attribute_methods(name, ty) {
            self.method(Side::Instance, &method, arity, returns);
        }
    }

    /// The macro's first argument is an attribute whose type we do not know.
    pub(crate) fn retyped_attributes(&mut self) {
        for name in self.subjects() {
            self.attribute(&name, Type::DYNAMIC);
            self.untyped(Side::Singleton, &name, &["find_by_*", "find_by_*!"]);
        }
    }
}

/// What the reader of a column or an attribute of this kind returns, nil aside.
pub(crate) fn value_type(kind: &str) -> Type {
    let instance = |class| Type::instance(Name::new(class), Bound::Below);
    match kind {
        "string" | "text" | "citext" | "enum" | "uuid" | "binary" => Type::STRING,
        "integer" | "bigint" | "big_integer" | "serial" | "bigserial" => Type::INTEGER,
        "float" => Type::FLOAT,
        "decimal" => instance("BigDecimal"),
        "boolean" => Type::BOOL,
        "date" => instance("Date"),
        "datetime" | "timestamp" | "timestamptz" | "time" => {
            instance("ActiveSupport::TimeWithZone")
        }
        _ => Type::DYNAMIC,
    }
}

/// The methods that an attribute of type `ty` gives its model.
pub(crate) fn attribute_methods(
    name: &str,
    ty: Type,
) -> impl Iterator<Item = (String, Arity, Type)> {
    forms(ty).map(move |(prefix, suffix, arity, returns)| {
        ([prefix, name, suffix].concat(), arity, returns)
    })
}

/// The attribute that a method of this name would be made for: `title` for `title_changed?`.
pub(crate) fn attribute_of(method: &str) -> &str {
    let stems = forms(Type::DYNAMIC)
        .filter_map(|(prefix, suffix, ..)| method.strip_prefix(prefix)?.strip_suffix(suffix));
    stems.min_by_key(|stem| stem.len()).unwrap_or(method).trim_end_matches(['=', '?', '!'])
}

/// For each of an attribute's methods: what stands before and after the attribute's name, what
/// the method takes, and what it returns.
fn forms(ty: Type) -> impl Iterator<Item = (&'static str, &'static str, Arity, Type)> {
    let earlier = ty.join(Type::EXCUSED_NIL);
    [
        ("", "", NO_ARGUMENTS, ty),
        ("", "=", ONE_ARGUMENT, Type::DYNAMIC),
        ("", "?", NO_ARGUMENTS, Type::BOOL),
        ("", "_before_last_save", NO_ARGUMENTS, earlier),
        ("", "_before_type_cast", NO_ARGUMENTS, Type::DYNAMIC),
        ("", "_came_from_user?", NO_ARGUMENTS, Type::BOOL),
        ("", "_change", NO_ARGUMENTS, Type::DYNAMIC),
        ("", "_change_to_be_saved", NO_ARGUMENTS, Type::DYNAMIC),
        ("", "_changed?", ANY_ARGUMENTS, Type::BOOL),
        ("", "_for_database", NO_ARGUMENTS, Type::DYNAMIC),
        ("", "_in_database", NO_ARGUMENTS, earlier),
        ("", "_previous_change", NO_ARGUMENTS, Type::DYNAMIC),
        ("", "_previously_changed?", ANY_ARGUMENTS, Type::BOOL),
        ("", "_previously_was", NO_ARGUMENTS, earlier),
        ("", "_was", NO_ARGUMENTS, earlier),
        ("", "_will_change!", NO_ARGUMENTS, Type::DYNAMIC),
        ("clear_", "_change", NO_ARGUMENTS, Type::DYNAMIC),
        ("restore_", "!", NO_ARGUMENTS, Type::DYNAMIC),
        ("saved_change_to_", "", NO_ARGUMENTS, Type::DYNAMIC),
        ("saved_change_to_", "?", ANY_ARGUMENTS, Type::BOOL),
        ("will_save_change_to_", "?", ANY_ARGUMENTS, Type::BOOL),
    ]
    .into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_method_leads_back_to_its_attribute() {
        for (method, ..) in attribute_methods("due_on", Type::DYNAMIC) {
            assert_eq!(attribute_of(&method), "due_on", "{method}");
        }
        assert_eq!(["clear_cache", "publish!"].map(attribute_of), ["clear_cache", "publish"]);
    }
}
