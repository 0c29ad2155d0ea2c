//! What is read, as plain data.

/// The result of [`read`](crate::read).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Schema {
    /// Tables and views, in the dump's order.
    pub tables: Vec<Table>,
    /// False if the text broke off, as at a quote that is never closed. Tables may then be missing.
    pub is_complete: bool,
}

/// A table or a view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Table {
    /// The `public` of `public.users`.
    pub namespace: Option<String>,
    /// The `users` of `public.users`.
    pub name: String,
    /// Whether it is a view, materialized or not.
    pub is_view: bool,
    /// In order, inherited ones first.
    pub columns: Vec<Column>,
    /// The names of the primary key's columns; none if it has no such key.
    pub primary_key: Vec<String>,
    /// False if a statement about it could not be read, so that it may have other columns.
    pub is_complete: bool,
}

/// A column.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    /// Without quotes.
    pub name: String,
    /// Active Record's name for the type, such as `string`, `integer` or `datetime`; for an array,
    /// that of its items. `None` in a view, and for a type that Active Record does not know.
    pub rails_type: Option<&'static str>,
    /// Whether it is a decimal with no digits after the point, which Rails reads as an integer.
    pub is_whole_decimal: bool,
    /// Whether it is an array, of any number of dimensions.
    pub is_array: bool,
    /// Whether it may be `NULL`.
    pub is_nullable: bool,
}

impl Column {
    pub(crate) fn untyped(name: String) -> Self {
        Self { name, rails_type: None, is_whole_decimal: false, is_array: false, is_nullable: true }
    }
}
