//! Macros that only add names, and so are data.

use rigor_ruby_index::{HOLE, Literal};
use rigor_ruby_signatures::Side;

use crate::expander::MacroCall;

/// A macro, and the forms of the methods that it makes.
///
/// In a form, `*` stands for each name that the macro is given, and `%` for any text. A form that
/// starts with `.` is a class method.
pub(crate) struct NamedMacro<'a> {
    pub(crate) name: &'a str,
    /// What `*` stands for if the macro is given no name.
    default: Option<&'a str>,
    forms: Vec<&'a str>,
}

impl<'a> NamedMacro<'a> {
    pub(crate) fn new(name: &'a str, forms: &'a [String]) -> Self {
        Self { name, default: None, forms: forms.iter().map(String::as_str).collect() }
    }

    /// Reads lines such as `has_secure_token=token regenerate_*`. An indented line continues one.
    pub(crate) fn table(text: &'a str) -> Vec<Self> {
        let mut macros: Vec<Self> = Vec::new();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let mut words = line.split_whitespace();
            if !line.starts_with(' ')
                && let Some(head) = words.next()
            {
                let (name, default) =
                    head.split_once('=').map_or((head, None), |it| (it.0, Some(it.1)));
                macros.push(Self { name, default, forms: Vec::new() });
            }
            if let Some(last) = macros.last_mut() {
                last.forms.extend(words);
            }
        }
        macros
    }

    pub(crate) fn expand(&self, call: &mut MacroCall<'_, '_>) {
        let is_name = |(position, it): &(usize, &Literal)| *position == 0 || it.name().is_some();
        let given = call.written.positionals().iter().enumerate().filter(is_name);
        let mut names: Vec<_> = given.flat_map(|(_, it)| it.texts()).collect();
        if names.is_empty() {
            names.extend(self.default.map(str::to_owned));
        }
        for form in &self.forms {
            let (side, form) =
                form.strip_prefix('.').map_or((Side::Instance, *form), |it| (Side::Singleton, it));
            let form = form.replace('%', &HOLE.to_string());
            match form.contains('*') {
                true => names.iter().for_each(|name| call.untyped(side, name, &[&form])),
                false => call.untyped(side, "", &[&form]),
            }
        }
    }
}
