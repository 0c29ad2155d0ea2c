//! The state of one reading, and the ways to add to its result.

use std::collections::HashMap;
use std::mem;

use rigor_ruby_syntax::{Body, BodyId, Jump, Name};

use crate::budget::Budget;
use crate::definitions::{Code, Definitions};
use crate::drawing::{Drawing, has_drawing};
use crate::frame::Frame;
use crate::mapper::Scope;
use crate::pattern::HOLE;
use crate::syntax::calls;
use crate::value::{Hash, Value};
use crate::{Doubt, File, Helper, Inflect, NamePattern, Place, Reading, Route, RouteSet};

pub(crate) struct Reader<'a> {
    pub(crate) files: &'a [File<'a>],
    pub(crate) inflector: &'a dyn Inflect,
    pub(crate) definitions: Definitions,
    pub(crate) reading: Reading,
    /// The blocks that draw routes. All are found before the first is read.
    pub(crate) drawings: Vec<Drawing>,
    /// Every frame so far, since a block may outlive the method that made it.
    pub(crate) frames: Vec<Frame>,
    pub(crate) budget: Budget,
    /// The `next`, `break` or `return` that is under way, and its value.
    pub(crate) jump: Option<(Jump, Value)>,
    /// Whether such a jump may have been taken earlier in the current block or method.
    pub(crate) may_have_jumped: bool,
    /// The methods that the files give the mapper.
    pub(crate) macros: HashMap<Name, Code>,
    pub(crate) concerns: HashMap<String, Value>,
    /// Whose routes are being read. `None` outside a block that draws routes.
    pub(crate) set: Option<RouteSet>,
    pub(crate) scope: Scope,
    /// The call that is being read.
    pub(crate) place: Place,
    pub(crate) is_conditional: bool,
    /// Whether `resources` leaves out `new` and `edit`.
    pub(crate) is_api_only: bool,
    /// The indices of the named routes that are sure to exist at this point.
    named: Vec<usize>,
    /// What each set's `default_url_options` supplies.
    pub(crate) url_defaults: HashMap<RouteSet, Hash>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(files: &'a [File<'a>], inflector: &'a dyn Inflect) -> Self {
        Self {
            files,
            inflector,
            definitions: Definitions::of(files),
            reading: Reading::default(),
            drawings: Vec::new(),
            frames: Vec::new(),
            budget: Budget::default(),
            jump: None,
            may_have_jumped: false,
            macros: HashMap::new(),
            concerns: HashMap::new(),
            set: None,
            scope: Scope::default(),
            place: Place::default(),
            is_conditional: false,
            is_api_only: false,
            named: Vec::new(),
            url_defaults: HashMap::new(),
        }
    }

    pub(crate) fn read(mut self) -> Reading {
        for module in self.definitions.module("Routing::Mapper") {
            self.adopt_macros(module);
        }
        for code in self.bodies() {
            if has_drawing(self.body(code)) {
                self.budget = Budget::default();
                self.run(code);
            }
        }
        self.read_drawings();
        for route in &mut self.reading.routes.routes {
            if let Some(defaults) = self.url_defaults.get(&route.set) {
                route.required.retain(|part| defaults.get(part) == Value::Nil);
            }
        }
        self.reading
    }

    pub(crate) fn body(&self, code: Code) -> &'a Body {
        &self.files[code.file].source[code.body]
    }

    pub(crate) fn bodies(&self) -> Vec<Code> {
        let of_file = |(file, File { source, .. }): (usize, &File<'_>)| {
            (0..source.bodies.len() as u32).map(move |id| Code { file, body: BodyId(id) })
        };
        self.files.iter().enumerate().flat_map(of_file).collect()
    }

    /// The first argument of each call of this method in the bodies.
    pub(crate) fn settings(&mut self, bodies: &[Code], method: &str) -> Vec<Value> {
        let mut values = Vec::new();
        for &code in bodies {
            let body = self.body(code);
            let named = calls(body).filter(|call| call.name.as_str() == method);
            for &argument in named.filter_map(|call| body[call.args].first()) {
                values.push(self.evaluate_alone(code, argument));
            }
        }
        values
    }

    pub(crate) fn within<T>(&mut self, scope: Scope, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Reads what may not happen. Its routes leave their names free for later ones, and if it
    /// jumps, what follows is conditional too.
    pub(crate) fn maybe<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (was_conditional, named) =
            (mem::replace(&mut self.is_conditional, true), self.named.len());
        let result = work(self);
        self.named.truncate(named);
        self.may_have_jumped |= self.jump.take().is_some();
        self.is_conditional = was_conditional || self.may_have_jumped;
        result
    }

    pub(crate) fn has_route_named(&self, name: &str) -> bool {
        let mut routes = self.named.iter().map(|&index| &self.reading.routes.routes[index]);
        routes.any(|it| it.name.as_deref() == Some(name) && Some(&it.set) == self.set.as_ref())
    }

    /// A name that is partly unknown is kept as a doubt, and the route goes without one.
    pub(crate) fn add_route(&mut self, mut route: Route) {
        if let Some(name) = route.name.take_if(|name| name.contains(HOLE)) {
            self.doubt(&name);
        }
        let routes = &mut self.reading.routes.routes;
        self.named.extend(route.name.is_some().then_some(routes.len()));
        routes.push(route);
        self.reading.places.routes.push(self.place);
    }

    pub(crate) fn add_helper(&mut self, name: String) {
        if name.contains(HOLE) {
            return self.doubt(&name);
        }
        let Some(set) = self.set.clone() else { return };
        let helper = Helper { set, name };
        if !self.reading.routes.helpers.contains(&helper) {
            self.reading.routes.helpers.push(helper);
            self.reading.places.helpers.push(self.place);
        }
    }

    pub(crate) fn doubt(&mut self, name: &str) {
        let Some(set) = self.set.clone() else { return };
        let doubt = Doubt { set, names: NamePattern::new(name) };
        if !self.reading.routes.doubts.contains(&doubt) {
            self.reading.routes.doubts.push(doubt);
            self.reading.places.doubts.push(self.place);
        }
    }

    /// Doubts every name that a route in the current scope could have.
    pub(crate) fn doubt_scope(&mut self) {
        self.doubt(&format!("{HOLE}{}{HOLE}", self.scope.common_name()));
    }

    /// The bodies of a class or module that the routes depend on.
    pub(crate) fn wanted_module(&mut self, name: &str) -> Vec<Code> {
        let bodies = self.definitions.module(name);
        if bodies.is_empty() && self.set.is_some() {
            self.reading.wanted_constants.insert(name.into());
        }
        bodies
    }
}
