//! The URI of a verb that is also a resource, such as `notes://book/{name}`.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::Entry;

/// Literal text and `{key}`s, as at level 1 of RFC 6570. The derive has checked its form.
#[derive(Clone, Copy)]
pub(crate) struct Template(pub(crate) &'static str);

impl Template {
    pub(crate) fn keys(self) -> impl Iterator<Item = &'static str> {
        self.0.split(['{', '}']).skip(1).step_by(2)
    }

    /// The call that `uri` stands for. A value ends where the text after its key begins.
    pub(crate) fn arguments(self, uri: &str) -> Option<Map<String, Value>> {
        let mut literals = self.0.split(['{', '}']).step_by(2).peekable();
        let mut rest = uri.strip_prefix(literals.next()?)?;
        let mut arguments = Map::new();
        for key in self.keys() {
            let (literal, value) = (literals.next()?, rest);
            let (value, after) = match literals.peek() {
                Some(_) => value.split_once(literal)?,
                None => (value.strip_suffix(literal)?, ""),
            };
            if value.is_empty() || value.contains(['/', '?', '#']) {
                return None;
            }
            arguments.insert(key.to_owned(), percent_decode_str(value).decode_utf8().ok()?.into());
            rest = after;
        }
        rest.is_empty().then_some(arguments)
    }
}

impl Entry<'_> {
    /// None too if a URI could name a key that the server has pinned.
    pub(crate) fn template(self) -> Option<Template> {
        let is_pinned = |name| self.interface().pinned.iter().any(|it| it.key.name == name);
        self.action().resource.map(Template).filter(|template| !template.keys().any(is_pinned))
    }

    /// Why no URI of the verb's could be read.
    pub(super) fn template_flaw(self) -> Option<String> {
        let (template, keys) = (self.template()?, self.keys());
        if let Some(stray) = template.keys().find(|name| !keys.iter().any(|key| key.name == *name))
        {
            return Some(format!("its resource has `{{{stray}}}`, which is none of its keys"));
        }
        let mut required = keys.iter().filter(|key| key.required);
        let missing = required.find(|key| !template.keys().any(|name| name == key.name))?;
        Some(format!("its resource lacks `{{{}}}`, which is required", missing.name))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(template: &'static str, uri: &str) -> Value {
        json!(Template(template).arguments(uri))
    }

    #[test]
    fn a_uri_matches_whole_or_not_at_all() {
        assert_eq!(read("a://b", "a://b"), json!({}));
        assert_eq!(
            read("a://{x}/{y}.md", "a://1%2F%C3%A9/b.md.md"),
            json!({"x": "1/é", "y": "b.md"})
        );
        assert_eq!(read("a://b", "a://bc"), Value::Null);
        for uri in ["a://", "a://1/2", "a://1?2", "a://%FF", "b://1"] {
            assert_eq!(read("a://{x}", uri), Value::Null, "{uri}");
        }
    }
}
