//! The files that an autoloader finds by a class's name, and that must follow it.

use rigor_ruby_index::squash;
use rigor_ruby_inflector::{Inflector, inflections};
use rigor_ruby_signatures::RailsPart;
use rigor_ruby_syntax::{Expr, Name};

use super::entity::Entity;
use super::error::NameError;
use super::navigator::Navigator;
use super::syntax::argument_of;

impl<'a> Navigator<'a> {
    /// Each path that is named after the class, with what it is once the class is called `new`.
    pub(super) fn moves(
        &self,
        class: Name,
        new: &str,
    ) -> Result<Vec<(&'a str, String)>, NameError> {
        if self.model.rails().is_none_or(|it| it.part != RailsPart::Application) {
            return Ok(Vec::new());
        }
        let inflector: Inflector =
            self.files_with("inflections").flat_map(|(_, it)| inflections(&it.syntax)).collect();
        let file_name = inflector.underscore(new);
        let (old, mut moves) = (squash(Entity::module(class).name.as_str()), Vec::new());
        for (id, file) in self.model.files.iter() {
            let Some(path) = file.path.strip_suffix(".rb") else { continue };
            let mut parts: Vec<_> = path.split('/').collect();
            // The file is that of the class itself, or of one so many levels inside it.
            let depth = self.index.declared_in(id).find_map(|(declared, _)| {
                let inside = declared.as_str().strip_prefix(class.as_str())?;
                let is_named_after =
                    squash(Entity::module(declared).name.as_str()) == squash(parts.last()?);
                (is_named_after && (inside.is_empty() || inside.starts_with("::")))
                    .then(|| inside.matches("::").count())
            });
            let Some(at) = depth.and_then(|depth| parts.len().checked_sub(depth + 1)) else {
                continue;
            };
            if squash(parts[at]) == old && !self.is_required(parts[parts.len() - 1]) {
                parts[at] = &file_name;
                moves.push((file.path.as_str(), parts.join("/") + ".rb"));
            }
        }
        if !moves.is_empty() && inflector.camelize(&file_name) != new {
            let hint = "Rails could not load it from any file. Give a name such as `CsvWriter`, or \
                        declare its acronym in config/initializers/inflections.rb.";
            return Err(NameError::Invalid { name: new.to_owned(), hint });
        }
        Ok(moves)
    }

    /// Whether some code loads a file of this name itself.
    fn is_required(&self, stem: &str) -> bool {
        let is_its =
            |feature: &str| feature.trim_end_matches(".rb").rsplit('/').next() == Some(stem);
        let mut bodies = self.files_with(stem).flat_map(|(_, file)| &file.syntax.bodies);
        bodies.any(|body| {
            body.exprs().any(|(id, expr)| {
                matches!(expr, Expr::String(text) if is_its(text))
                    && argument_of(body, id).is_some_and(|(_, call, _)| {
                        matches!(
                            call.name.as_str(),
                            "autoload" | "load" | "require" | "require_relative"
                        )
                    })
            })
        })
    }
}
