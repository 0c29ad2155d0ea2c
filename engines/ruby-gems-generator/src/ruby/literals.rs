//! The strings and symbols that an expression may be, or may hold.

use std::cell::Cell;

use rigor_ruby_syntax::{Call, Expr, Variable};

use super::origins::Origins;
use super::place::Place;
use super::scope::written_path;
use crate::survey::Names;

/// How many variables, constants and methods are followed in a row.
const MAX_STEPS: u32 = 5;

/// How many expressions one evaluation looks at.
const MAX_EXPRESSIONS: u32 = 10_000;

/// Past this many combinations, a part of an interpolated name counts as any text.
const MAX_COMBINATIONS: usize = 2_000;

/// Methods whose result holds only what their receiver holds.
const KEEP_RECEIVER: &str = "- compact dup each each_pair each_with_index find_all flatten freeze \
    grep intern invert reject reverse select sort sort_by to_a to_h to_s to_set to_sym uniq \
    [] fetch keys values each_key each_value";

/// Methods whose result holds what their receiver and their arguments hold.
const KEEP_ALL: &str = "+ | << concat merge new push union zip";

/// Evaluates expressions as far as literals go. Whatever else they may be is `%`.
pub(super) struct Literals<'a> {
    origins: &'a Origins<'a>,
    /// How many more expressions this evaluation may look at.
    budget: Cell<u32>,
}

impl<'a> Literals<'a> {
    pub(super) fn new(origins: &'a Origins<'a>) -> Self {
        Self { origins, budget: Cell::new(0) }
    }

    pub(super) fn of(&self, place: Place<'a>) -> Names {
        self.budget.set(MAX_EXPRESSIONS);
        self.evaluate(place, MAX_STEPS)
    }

    fn evaluate(&self, place: Place<'a>, steps: u32) -> Names {
        let Some(left) = self.budget.get().checked_sub(1) else { return any_text() };
        self.budget.set(left);
        let union = |places: &mut dyn Iterator<Item = Place<'a>>, steps| -> Names {
            places.flat_map(|it| self.evaluate(it, steps)).collect()
        };
        match *place.expr() {
            Expr::String(ref text) => Names::from([text.to_string()]),
            Expr::Symbol(name) => Names::from([name.to_string()]),
            Expr::Integer(Some(number)) => Names::from([number.to_string()]),
            Expr::Nil => Names::from([String::new()]),
            Expr::Interpolated { .. } => {
                joined(place.children().map(|it| self.evaluate(it, steps)))
            }
            Expr::Array(_) | Expr::Hash { .. } | Expr::Splat(_) | Expr::Or(..) => {
                union(&mut place.children(), steps)
            }
            Expr::Sequence(_) => union(&mut place.children().last().into_iter(), steps),
            Expr::If { then, otherwise, .. } => {
                let branch = |it: Option<_>| match it {
                    Some(id) => self.evaluate(place.at(id), steps),
                    None => Names::from([String::new()]),
                };
                &branch(then) | &branch(otherwise)
            }
            Expr::Constant { name, .. } if steps > 0 && !self.origins.values(name).is_empty() => {
                union(&mut self.origins.values(name).iter().copied(), steps - 1)
            }
            Expr::Variable(Variable::Local(local)) if steps > 0 => {
                let collection = place.collection(local);
                let sources: Vec<_> = place.assignments(local).chain(collection).collect();
                let mut names = union(&mut sources.iter().copied(), steps - 1);
                // A parameter is also whatever a caller passes.
                if sources.len() < place.body.locals[local.index()].writes as usize {
                    names.extend(any_text());
                    names.extend(union(&mut self.origins.arguments(place.body, local), steps - 1));
                }
                names
            }
            Expr::OpAssign { value, .. } => self.evaluate(place.at(value), steps),
            Expr::Call(call) if steps > 0 && !self.origins.results(place, call).is_empty() => {
                let results = self.origins.results(place, call);
                &union(&mut results.iter().copied(), steps - 1) | &any_text()
            }
            Expr::Call(call) => self.call(place, call, steps),
            _ => any_text(),
        }
    }

    fn call(&self, place: Place<'a>, call: Call, steps: u32) -> Names {
        let Some(receiver) = call.receiver.map(|it| place.at(it)) else { return any_text() };
        let args = place.body[call.args].iter().map(|&it| place.at(it));
        let of = |it| self.evaluate(it, steps);
        let is_text = |it: Place| matches!(it.expr(), Expr::String(_) | Expr::Interpolated { .. });
        let is_among =
            |list: &str| list.split_ascii_whitespace().any(|it| it == call.name.as_str());
        let changed =
            |change: &dyn Fn(&str) -> String| of(receiver).iter().map(|it| change(it)).collect();
        match call.name.as_str() {
            "+" if is_text(receiver) || args.clone().any(is_text) => {
                joined(place.children().map(of))
            }
            "downcase" => changed(&str::to_lowercase),
            "upcase" => changed(&str::to_uppercase),
            "underscore" => changed(&snake_case),
            "split" => {
                of(receiver).iter().flat_map(|it| it.split_whitespace()).map(Into::into).collect()
            }
            "tr" | "gsub" | "sub" | "delete" | "chomp" => {
                match args.map(Place::expr).collect::<Vec<_>>()[..] {
                    [Expr::String(old), Expr::String(new)] => {
                        changed(&|it| it.replace(&**old, new))
                    }
                    [Expr::String(old)] => changed(&|it| it.replace(&**old, "")),
                    _ => any_text(),
                }
            }
            "map" | "flat_map" | "collect" => match call.block.map(|it| &place.body[it]) {
                Some(&Expr::Block { body, .. }) => of(place.at(body)),
                _ => of(receiver),
            },
            "[]" if written_path(receiver).is_some_and(|it| it == "Set") => {
                args.flat_map(of).collect()
            }
            _ if is_among(KEEP_RECEIVER) => of(receiver),
            _ if is_among(KEEP_ALL) => args.chain([receiver]).flat_map(of).collect(),
            _ => any_text(),
        }
    }
}

/// Every way to join one text from each part.
pub(super) fn joined(parts: impl Iterator<Item = Names>) -> Names {
    parts.fold(Names::from([String::new()]), |starts, part| {
        let is_usable = (1..=MAX_COMBINATIONS).contains(&(starts.len() * part.len()));
        let ends = if is_usable { part } else { any_text() };
        let pairs = starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
        pairs.map(|(start, end)| format!("{start}{end}").replace("%%", "%")).collect()
    })
}

fn any_text() -> Names {
    Names::from(["%".to_owned()])
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        snake.extend((letter.is_uppercase() && before.is_lowercase()).then_some('_'));
        snake.extend(letter.to_lowercase());
    }
    snake.replace('-', "_")
}
