//! Where the values of constants, parameters and calls may come from, in one release.
//!
//! Everything goes by its last name alone, whichever class it is in.

use std::collections::HashMap;

use rigor_ruby_syntax::{Body, Call, Expr, LocalId, Name, ParamKind, SourceFile};

use super::place::Place;

/// A name with more definitions than this is too common to follow.
const MOST_DEFINITIONS: usize = 2;

#[derive(Default)]
pub(super) struct Origins<'a> {
    /// What each constant is set to, or has added to it.
    constants: HashMap<Name, Vec<Place<'a>>>,
    /// The body of each method.
    methods: HashMap<Name, Vec<Place<'a>>>,
    method_names: HashMap<*const Body, Name>,
    calls: HashMap<Name, Vec<(&'a Body, Call)>>,
}

impl<'a> Origins<'a> {
    pub(super) fn new(files: impl Iterator<Item = &'a SourceFile>) -> Self {
        let mut origins = Self::default();
        for file in files {
            for body in &file.bodies {
                body.exprs().for_each(|(id, _)| origins.note(file, Place { body, id }));
            }
        }
        origins
    }

    pub(super) fn values(&self, constant: Name) -> &[Place<'a>] {
        self.constants.get(&constant).map_or(&[], Vec::as_slice)
    }

    /// What a call with no arguments returns, if the gem defines the method.
    pub(super) fn results(&self, place: Place<'a>, call: Call) -> &[Place<'a>] {
        let is_own = call.receiver.is_none_or(|it| place.body[it] == Expr::SelfRef);
        if is_own && place.body[call.args].is_empty() { self.definitions(call.name) } else { &[] }
    }

    /// What the gem passes for a parameter of the method whose body this is.
    pub(super) fn arguments(
        &self,
        method: &'a Body,
        param: LocalId,
    ) -> impl Iterator<Item = Place<'a>> {
        let mut params = method.params.list.iter().enumerate();
        let positions =
            params.find(|(_, it)| it.local == param).map_or(0..0, |(at, it)| match it.kind {
                ParamKind::Required | ParamKind::Optional => at..at + 1,
                ParamKind::Rest => at..usize::MAX,
                _ => 0..0,
            });
        let name = self.method_names.get(&std::ptr::from_ref(method));
        let calls =
            name.filter(|it| !self.definitions(**it).is_empty()).and_then(|it| self.calls.get(it));
        calls.into_iter().flatten().flat_map(move |&(body, call)| {
            let args = body[call.args].iter().take(positions.end).skip(positions.start);
            args.map(move |&id| Place { body, id })
                .filter(|it| !matches!(it.expr(), Expr::Hash { .. }))
        })
    }

    fn definitions(&self, method: Name) -> &[Place<'a>] {
        self.methods
            .get(&method)
            .filter(|it| it.len() <= MOST_DEFINITIONS)
            .map_or(&[], Vec::as_slice)
    }

    fn note(&mut self, file: &'a SourceFile, place: Place<'a>) {
        let mut fill = |target, value| {
            if let Expr::Constant { name, .. } = place.body[target] {
                self.constants.entry(name).or_default().push(place.at(value));
            }
        };
        match *place.expr() {
            Expr::Assign { target, value } | Expr::OpAssign { target, value, .. } => {
                fill(target, value)
            }
            Expr::Call(call) => {
                if let (Some(receiver), "<<" | "[]=" | "concat" | "merge!" | "push" | "update") =
                    (call.receiver, call.name.as_str())
                {
                    place.body[call.args].iter().for_each(|&it| fill(receiver, it));
                }
                self.calls.entry(call.name).or_default().push((place.body, call));
            }
            Expr::Def { name, body, .. } => {
                let body = &file[body];
                self.methods.entry(name).or_default().push(Place { body, id: body.root });
                self.method_names.insert(body, name);
            }
            _ => {}
        }
    }
}
