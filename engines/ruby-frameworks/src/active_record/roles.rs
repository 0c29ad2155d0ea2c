//! Which of Active Record's methods take columns or associations by name.

/// What a method takes its symbols and keys for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Keys that are the model's own attributes, or tables with theirs.
    Conditions,
    /// Columns of any table in the query.
    Columns,
    Associations,
    /// Keys whose writers are called.
    Assignments,
}

pub(super) fn role_of(method: &str) -> Option<Role> {
    Some(match method {
        "where"
        | "not"
        | "rewhere"
        | "find_by"
        | "find_by!"
        | "find_sole_by"
        | "exists?"
        | "destroy_by"
        | "delete_by"
        | "find_or_create_by"
        | "find_or_create_by!"
        | "find_or_initialize_by"
        | "create_or_find_by"
        | "create_or_find_by!"
        | "update_all"
        | "update_columns" => Role::Conditions,
        "order" | "reorder" | "pluck" | "pick" | "select" | "group" | "sum" | "maximum"
        | "minimum" | "average" => Role::Columns,
        "includes" | "preload" | "eager_load" | "joins" | "left_joins" | "left_outer_joins" => {
            Role::Associations
        }
        "new" | "build" | "create" | "create!" | "update" | "update!" | "assign_attributes" => {
            Role::Assignments
        }
        _ => return None,
    })
}
