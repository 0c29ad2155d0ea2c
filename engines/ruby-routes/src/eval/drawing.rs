//! Collecting the blocks that draw routes, and reading them in Rails's order.

use rigor_ruby_syntax::Call;

use super::Use;
use crate::budget::Budget;
use crate::drawing::{Drawing, as_drawing};
use crate::mapper::Scope;
use crate::pattern::HOLE;
use crate::reader::Reader;
use crate::syntax::constant_path;
use crate::value::{Hash, Value};
use crate::{Place, RouteSet};

impl Reader<'_> {
    pub(crate) fn read_drawings(&mut self) {
        self.drawings.sort_by_key(|drawing| drawing.turn);
        let is_api_only = self.settings(&self.bodies(), "api_only=") == [Value::Bool(true)];
        // Reading one may find another.
        let mut next = 0;
        while let Some(drawing) = self.drawings.get(next).cloned() {
            self.is_api_only = is_api_only && drawing.set == RouteSet::Application;
            self.set = Some(drawing.set);
            self.scope = Scope::default();
            self.place = drawing.place;
            self.is_conditional = drawing.is_conditional;
            self.budget = Budget::default();
            self.jump = None;
            self.concerns.clear();
            if let Some(error) = self.files[self.place.file].source.errors.first() {
                self.place.span = error.span;
                self.doubt(HOLE);
            }
            self.call_block(&drawing.block, vec![Value::Mapper(Hash::default())], Use::Statement);
            next += 1;
        }
    }

    /// Keeps the call for later, if it draws routes.
    pub(super) fn note_drawing(&mut self, frame: usize, call: &Call, place: Place) -> bool {
        let code = self.frames[frame].code;
        let body = self.body(code);
        let Some((turn, owner)) = as_drawing(body, call) else { return false };
        let around = self.definitions.owner(code);
        let class = match owner.map(|owner| constant_path(body, owner)) {
            None => around.to_owned(),
            Some(Some(name)) if name == "Engine" && around.ends_with("::Engine") => {
                around.to_owned()
            }
            Some(Some(name)) if name == "Engine" && !around.is_empty() => {
                format!("{around}::Engine")
            }
            // `Rails.application` and an initializer's `app` are no constants.
            Some(name) => name.unwrap_or_default(),
        };
        let is_engine = !class.is_empty() && !class.ends_with("Application");
        let set = if is_engine { RouteSet::Engine(class) } else { RouteSet::Application };
        if self.drawings.iter().all(|drawing| drawing.place != place) {
            let block = self.optional(frame, call.block, Use::Value);
            self.drawings.push(Drawing {
                turn,
                set,
                block,
                place,
                is_conditional: self.is_conditional,
            });
        }
        true
    }
}
