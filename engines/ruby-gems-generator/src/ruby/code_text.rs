//! Strings of code, as `class_eval` takes them.
//!
//! With holes where values go they often do not parse, so they are searched as text.

use std::sync::LazyLock;

use regex_lite::Regex;
use rigor_ruby_syntax::Expr;

use super::Walk;
use super::literals::joined;
use super::place::Place;
use super::scope::Scope;
use crate::survey::{Mixin, Names};

/// The characters from here on, which are for private use, stand for a string's interpolations.
const FIRST_HOLE: u32 = 0xE000;

/// A keyword that starts a statement, and the names after it.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let keyword =
        r"def|alias(?:_method)?|define_method|[cm]?attr_\w+|class_attribute|include|extend|prepend";
    let name = r"[^\s(),;#]+";
    Regex::new(&format!(
        r"(?m)(?:^|;|private|protected)[ \t]*({keyword})[ (]+({name}(?:, *:{name})*)"
    ))
    .expect("the pattern is valid")
});

impl<'a> Walk<'a> {
    pub(super) fn code_text(&mut self, place: Place<'a>, scope: &Scope) {
        let (mut text, mut holes) = (String::new(), Vec::new());
        flatten(place, &mut text, &mut holes);
        let marks = ["def ", "alias", "define_method", "attr", "include ", "extend ", "prepend "];
        if !marks.iter().any(|it| text.contains(it)) {
            return;
        }
        for found in STATEMENT.captures_iter(&text) {
            let keyword = &found[1];
            let names = found[2].split(',').map(|it| it.trim().trim_start_matches("self."));
            let names = names.flat_map(|it| self.fill(it, &holes));
            if matches!(keyword, "include" | "extend" | "prepend") {
                let mixins: Vec<_> =
                    names.map(|it| Mixin::Named(scope.reference_to(&it))).collect();
                self.survey.members_of(&scope.host).shared.mixins.extend(mixins);
                continue;
            }
            let endings: &[_] = if keyword.contains("attr") { &["", "=", "?"] } else { &[""] };
            let names = names.map(|it| it.trim_matches([':', '"', '\'']).to_owned());
            let names: Names =
                names.flat_map(|it| endings.iter().map(move |end| format!("{it}{end}"))).collect();
            self.define(scope, names);
        }
    }

    /// Each text that `name` may be once its holes are filled.
    fn fill(&self, name: &str, holes: &[Place<'a>]) -> Names {
        joined(name.chars().map(|letter| {
            let hole =
                (letter as u32).checked_sub(FIRST_HOLE).and_then(|it| holes.get(it as usize));
            hole.map_or_else(|| Names::from([letter.to_string()]), |&it| self.literals.of(it))
        }))
    }
}

fn flatten<'a>(place: Place<'a>, text: &mut String, holes: &mut Vec<Place<'a>>) {
    match place.expr() {
        Expr::String(part) => text.push_str(part),
        Expr::Interpolated { .. } => place.children().for_each(|it| flatten(it, text, holes)),
        _ => {
            text.extend(char::from_u32(FIRST_HOLE + holes.len() as u32));
            holes.push(place);
        }
    }
}
