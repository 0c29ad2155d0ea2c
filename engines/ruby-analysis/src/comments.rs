//! How a comment is written in each language, so that adding one leaves a template whole.

use rigor_ruby_index::Language;
use rigor_ruby_syntax::Template;

use crate::view::FileView;

impl FileView<'_> {
    /// A comment that may stand on a line of its own, at the start or the end of the file.
    pub fn comment_line(self, text: &str) -> String {
        match self.markup() {
            Some(Template::Erb) => format!("<%# {} -%>", text.replace("%>", "% >")),
            Some(_) => format!("-# {text}"),
            None => format!("# {text}"),
        }
    }

    /// Whether it has text around its Ruby, so that a `#` need not start a comment.
    pub fn has_markup(self) -> bool {
        self.markup().is_some()
    }

    pub(crate) fn markup(self) -> Option<Template> {
        match Language::of(&self.file.path) {
            Language::Template(template) if template != Template::Ruby => Some(template),
            _ => None,
        }
    }
}
