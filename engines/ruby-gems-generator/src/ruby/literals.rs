//! The strings and symbols that an expression may be, or may hold.

use std::collections::HashMap;

use rigor_ruby_syntax::{Body, Call, Expr, ExprId, LocalId, Name, SourceFile, Variable};

use crate::survey::Names;

/// How many variables and constants are followed in a row.
const MAX_STEPS: u32 = 5;

/// Past this many combinations, a part of an interpolated name counts as any text.
const MAX_COMBINATIONS: usize = 2_000;

/// Methods whose result holds only what their receiver holds.
const KEEP_RECEIVER: &str = "- compact dup each each_pair each_with_index find_all flatten freeze \
    grep intern invert reject reverse select sort sort_by to_a to_h to_s to_set to_sym uniq \
    [] fetch keys values each_key each_value";

/// Methods whose result holds what their receiver and their arguments hold.
const KEEP_ALL: &str = "+ | << concat merge new push union zip";

/// An expression, with the body that it is in.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) body: &'a Body,
    pub(super) id: ExprId,
}

impl<'a> Place<'a> {
    pub(super) fn expr(self) -> &'a Expr {
        &self.body[self.id]
    }

    /// Another expression of the same body.
    pub(super) fn at(self, id: ExprId) -> Self {
        Self { id, ..self }
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.body.children(self.id).map(move |id| self.at(id))
    }

    /// The values that the body assigns to a variable.
    pub(super) fn assignments(self, local: LocalId) -> impl Iterator<Item = Self> {
        self.body.exprs().filter_map(move |(_, expr)| match *expr {
            Expr::Assign { target, value } | Expr::OpAssign { target, value, .. } => {
                (self.body[target] == Expr::Variable(Variable::Local(local)))
                    .then(|| self.at(value))
            }
            _ => None,
        })
    }

    /// The collection whose elements a block's parameter takes.
    pub(super) fn collection(self, local: LocalId) -> Option<Self> {
        let binds = |id| {
            self.body.subtree(id).any(|it| self.body[it] == Expr::Variable(Variable::Local(local)))
        };
        self.body.exprs().find_map(|(_, expr)| match *expr {
            Expr::Call(Call { receiver: Some(receiver), block: Some(block), .. }) => {
                let Expr::Block { params, .. } = &self.body[block] else { return None };
                let mut params = params.list.iter();
                let is_bound =
                    params.any(|it| it.local == local || it.destructure.is_some_and(binds));
                is_bound.then(|| self.at(receiver))
            }
            Expr::For { target, collection, .. } if binds(target) => Some(self.at(collection)),
            _ => None,
        })
    }
}

/// Evaluates expressions as far as literals go. Whatever else they may be is `%`.
pub(super) struct Literals<'a> {
    /// The values of a release's constants, by their last segment alone.
    constants: HashMap<Name, Vec<Place<'a>>>,
}

impl<'a> Literals<'a> {
    pub(super) fn new(files: impl Iterator<Item = &'a SourceFile>) -> Self {
        let mut constants = HashMap::<_, Vec<_>>::new();
        for body in files.flat_map(|it| &it.bodies) {
            for (_, expr) in body.exprs() {
                if let Expr::Assign { target, value } | Expr::OpAssign { target, value, .. } = *expr
                    && let Expr::Constant { name, .. } = body[target]
                {
                    constants.entry(name).or_default().push(Place { body, id: value });
                }
            }
        }
        Self { constants }
    }

    pub(super) fn of(&self, place: Place<'a>) -> Names {
        self.evaluate(place, MAX_STEPS)
    }

    /// The values that a constant of this name is given anywhere.
    pub(super) fn values(&self, constant: Name) -> &[Place<'a>] {
        self.constants.get(&constant).map_or(&[], Vec::as_slice)
    }

    fn evaluate(&self, place: Place<'a>, steps: u32) -> Names {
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
            Expr::Constant { name, .. } if steps > 0 && !self.values(name).is_empty() => {
                union(&mut self.values(name).iter().copied(), steps - 1)
            }
            Expr::Variable(Variable::Local(local)) if steps > 0 => {
                let collection = place.collection(local);
                let sources: Vec<_> = place.assignments(local).chain(collection).collect();
                let mut names = union(&mut sources.iter().copied(), steps - 1);
                // A parameter is also whatever a caller passes.
                if sources.len() < place.body.locals[local.index()].writes as usize {
                    names.extend(any_text());
                }
                names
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
            "[]" if matches!(receiver.expr(), Expr::Constant { name, .. } if name.as_str() == "Set") => {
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
