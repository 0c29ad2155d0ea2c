//! The walk that collects a file's outline.

use rigor_ruby_signatures::Visibility;
use rigor_ruby_syntax::{Body, BodyId, Call, Expr, ExprId, LocalId, Name, SourceFile, name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dialect::Dialect;
use super::interface::{Interface, is_led_by_arguments, keeps_self};
use super::names::{NamePattern, Spelling};
use super::origins::{Origin, Origins};
use super::place::{DefaultVisibility, Place};
use super::rewriters::DefiningCall;
use super::{
    BodyContext, ClassBlock, ConstantPath, Definition, Hook, MethodSource, ModuleKind, NestingId,
    Outline, Overwrite, Target, TargetId, rewriters, salvage,
};
use crate::environment_test::is_environment_test;

/// Walks a whole file. If it is given `origins`, it fills those too.
pub(super) fn walk_file<'a>(
    file: &'a SourceFile,
    dialect: Dialect,
    origins: Option<Origins<'a>>,
) -> Walker<'a> {
    let mut walker = Walker {
        file,
        dialect,
        outline: Outline::blank(),
        origins,
        class_blocks: Vec::new(),
        bindings: Vec::new(),
        lists: FxHashMap::default(),
        written: FxHashSet::default(),
    };
    walker.outline.bodies = vec![BodyContext::default(); file.bodies.len()];
    let top = Place {
        body: &file.bodies[0],
        body_id: BodyId(0),
        subclass: None,
        nesting: NestingId(0),
        this: TargetId::MAIN,
        definee: TargetId::OBJECT,
        default: DefaultVisibility::Set(Visibility::Private),
        in_method: false,
        method: None,
        block_receiver: None,
        tentative: false,
        in_unknown_block: false,
        guarded: false,
        within_macro: None,
    };
    if file.is_template {
        let view = walker.outline.add_target(Target::View);
        walker.body(
            BodyId(0),
            None,
            Place {
                this: view,
                definee: TargetId::UNKNOWN,
                in_method: true,
                tentative: true,
                ..top
            },
        );
        walker.outline.bodies[0].interface = Interface::of(top.body);
    } else {
        walker.body(BodyId(0), None, top);
    }
    if !file.errors.is_empty() {
        salvage::add_doubts(file, &mut walker.outline);
    }
    walker.outline.definitions.shrink_to_fit();
    walker.outline.targets.shrink_to_fit();
    walker
}

pub(super) struct Walker<'a> {
    file: &'a SourceFile,
    pub(super) dialect: Dialect,
    pub(super) outline: Outline,
    pub(super) origins: Option<Origins<'a>>,
    pub(super) class_blocks: Vec<ClassBlock>,
    /// What is known of the current body's local variables.
    pub(super) bindings: Vec<(LocalId, Binding)>,
    /// Constants that hold lists of names, by their last segment. `None` if two share that.
    pub(super) lists: FxHashMap<Name, Option<Vec<String>>>,
    /// Each variable is recorded once, so that one more assignment leaves the outline equal.
    pub(super) written: FxHashSet<(TargetId, Name, bool)>,
}

pub(super) enum Binding {
    Module(TargetId),
    OneOf(Vec<String>),
}

impl<'a> Walker<'a> {
    fn body(&mut self, id: BodyId, method: Option<Name>, place: Place<'a>) {
        let body = &self.file.bodies[id.index()];
        let in_unknown_block = place.in_unknown_block && method.is_some();
        self.outline.bodies[id.index()] = BodyContext {
            nesting: place.nesting,
            this: if in_unknown_block { TargetId::UNKNOWN } else { place.this },
            method,
            guarded: place.guarded,
            interface: method.map(|_| Interface::of(body)).unwrap_or_default(),
        };
        let outer = std::mem::take(&mut self.bindings);
        let mut place = Place { body, body_id: id, block_receiver: None, ..place };
        if let Some(method) = method {
            self.bind_hook_parameter(method, place);
            place = Place {
                in_method: true,
                method: Some(method),
                tentative: true,
                default: DefaultVisibility::Set(Visibility::Public),
                ..place
            };
        }
        for default in body.params.list.iter().filter_map(|param| param.default) {
            self.walk(default, &mut place);
        }
        self.walk(body.root, &mut place);
        self.bindings = outer;
    }

    /// Lets the `base` of `def self.included(base)` stand for the module's hosts.
    fn bind_hook_parameter(&mut self, method: Name, place: Place<'a>) {
        let (Target::Singleton(module), Some(base)) =
            (self.target(place.this), place.body.params.list.first())
        else {
            return;
        };
        let module = *module;
        let hosts = match method.as_str() {
            "included" | "prepended" | "append_features" | "prepend_features" => {
                self.outline.add_target(Target::Hosts(module, Hook::Included))
            }
            "extended" | "extend_object" => {
                self.outline.add_target(Target::Hosts(module, Hook::Extended))
            }
            "inherited" => module,
            _ => return,
        };
        self.bindings.push((base.local, Binding::Module(hosts)));
    }

    /// Walks an expression, and returns the class or module that it makes, if any.
    pub(super) fn walk(&mut self, id: ExprId, place: &mut Place<'a>) -> Option<TargetId> {
        let Some(origins) = &mut self.origins else { return self.visit(id, place) };
        let outer = origins.move_to(Origin { body: place.body, expr: id }, &self.outline);
        let made = self.visit(id, place);
        self.origins.as_mut()?.move_to(outer, &self.outline);
        made
    }

    fn visit(&mut self, id: ExprId, place: &mut Place<'a>) -> Option<TargetId> {
        let body = place.body;
        match &body[id] {
            Expr::Def { receiver, name, body, .. } => self.method(*receiver, *name, *body, *place),
            Expr::Class { path, superclass, body } => {
                let superclass = superclass.map(|id| self.module(id, place));
                self.namespace(*path, ModuleKind::Class { superclass }, *body, *place);
            }
            Expr::Module { path, body } => self.namespace(*path, ModuleKind::Module, *body, *place),
            Expr::SingletonClass { target, body } => {
                let singleton = self.singleton_of_expr(*target, place);
                self.open(singleton, *body, *place);
                return Some(singleton);
            }
            Expr::Assign { target, value } => self.assign(*target, Some(*value), place),
            Expr::OpAssign { target, value, .. } => self.assign(*target, Some(*value), place),
            Expr::Alias { new, old } => rewriters::alias(self, place.definee, *new, *old, *place),
            Expr::Undef(names) => rewriters::undefine(self, place.definee, &body[*names], *place),
            Expr::Call(call) => return self.call(call, None, place),
            Expr::If { condition, .. } | Expr::Case { subject: Some(condition), .. } => {
                let guarded =
                    place.guarded || !place.in_method && is_environment_test(body, *condition);
                self.walk_children(id, &mut Place { tentative: true, guarded, ..*place });
            }
            Expr::Block { lambda: true, .. } => {
                let within_macro = Some(name!("lambda"));
                self.walk_children(id, &mut Place { tentative: true, within_macro, ..*place })
            }
            Expr::Begin(begin) => {
                let guarded = place.guarded || !place.in_method && !begin.rescues.is_empty();
                for target in begin.rescues.iter().filter_map(|rescue| rescue.target) {
                    self.assign(target, None, place);
                }
                self.walk_children(id, &mut Place { guarded, ..*place });
            }
            Expr::String(text) => rewriters::yaml_objects(self, text),
            _ => self.walk_children(id, place),
        }
        None
    }

    pub(super) fn walk_children(&mut self, id: ExprId, place: &mut Place<'a>) {
        for child in place.body.children(id) {
            self.walk(child, place);
        }
    }

    fn method(&mut self, receiver: Option<ExprId>, name: Name, body: BodyId, mut place: Place<'a>) {
        let (target, default) = match receiver {
            Some(receiver) => (
                self.singleton_of_expr(receiver, &mut place),
                DefaultVisibility::Set(Visibility::Public),
            ),
            None => (place.definee, place.default),
        };
        let place = Place { default, ..place };
        self.define_method(target, name, MethodSource::Body(body), place);
        let this = if target == TargetId::OBJECT { TargetId::MAIN } else { target };
        self.body(body, Some(name), Place { this, ..place });
    }

    fn namespace(&mut self, path: ExprId, kind: ModuleKind, body: BodyId, mut place: Place<'a>) {
        let target = match self.path(path, &mut place) {
            Some(path) => Target::Declared { path, kind },
            None => Target::Unknown,
        };
        let target = self.outline.add_target(target);
        self.open(target, body, Place { in_method: false, tentative: place.guarded, ..place });
    }

    fn open(&mut self, module: TargetId, body: BodyId, place: Place<'a>) {
        let nesting = self.outline.add_nesting(place.nesting, module);
        let singleton = self.singleton(module);
        self.body(body, None, Place { nesting, ..place.within(module, singleton) });
    }

    /// `named` is the constant that the call's value is assigned to.
    pub(super) fn call(
        &mut self,
        call: &'a Call,
        named: Option<ConstantPath>,
        place: &mut Place<'a>,
    ) -> Option<TargetId> {
        let body = place.body;
        let (mut name, mut args) = (call.name, &body[call.args]);
        if matches!(name.as_str(), "send" | "__send__" | "public_send")
            && let Some((&first, rest)) = args.split_first()
            && let [Spelling::Exact(sent)] = *self.spellings(first, *place)
        {
            (name, args) = (sent, rest);
        }
        let mut site = DefiningCall { walker: self, place, call, name, args, named, made: None };
        if rewriters::rewrite(&mut site) {
            return site.made;
        }
        let outer = site.place.within_macro;
        if call.receiver.is_none() && site.walker.is_class_body(*site.place) {
            let class = site.walker.self_module(*site.place);
            site.add_macro(class, true);
            // The block of `with_options` is more of the class body.
            if outer.is_none() && name != name!("with_options") {
                place.within_macro = Some(name);
            }
        } else if let Some(class) = site.macro_receiver() {
            site.add_macro(class, false);
        }
        if call.block.is_some() && is_closure(body, call) {
            place.within_macro = Some(name!("lambda"));
        }
        for &part in call.receiver.iter().chain(args) {
            self.walk(part, place);
        }
        if let Some(block) = call.block {
            self.bind_loop_variable(call, block, *place);
            let in_unknown_block =
                place.in_unknown_block || !keeps_self(name.as_str()) && !self.file.is_template;
            let tentative = place.tentative || in_unknown_block;
            let is_constant = |&id: &ExprId| matches!(body[id], Expr::Constant { .. });
            let keeper = call.receiver.filter(is_constant).filter(|_| !keeps_self(name.as_str()));
            let block_receiver = keeper.or(place.block_receiver);
            self.walk(block, &mut Place { in_unknown_block, tentative, block_receiver, ..*place });
        }
        place.within_macro = outer;
        None
    }

    /// Whether the code is a class's body, or a block that a hook evaluates as its host's.
    fn is_class_body(&self, place: Place<'a>) -> bool {
        matches!(*self.target(place.this), Target::Singleton(class)
            if !place.in_method || class == place.definee && self.is_host(class))
    }

    fn bind_loop_variable(&mut self, call: &Call, block: ExprId, place: Place<'a>) {
        if let Expr::Block { params, .. } = &place.body[block]
            && let Some(first) = params.list.first()
            && matches!(
                call.name.as_str(),
                "each" | "each_with_index" | "map" | "each_key" | "each_pair"
            )
            && place.body.locals[first.local.index()].writes == 1
            && let Some(list) = call.receiver.and_then(|receiver| self.list(receiver, place))
        {
            self.bindings.push((first.local, Binding::OneOf(list)));
        }
    }

    pub(super) fn define(&mut self, target: TargetId, definition: Definition, place: Place<'a>) {
        if place.in_unknown_block && target != TargetId::UNKNOWN {
            self.outline.definitions.push((TargetId::UNKNOWN, definition.clone()));
            // A top-level block is some DSL's, and what it defines belongs to that.
            if matches!(target, TargetId::OBJECT | TargetId::MAIN) {
                return;
            }
        }
        self.outline.definitions.push((target, definition));
    }

    pub(super) fn define_method(
        &mut self,
        target: TargetId,
        name: Name,
        source: MethodSource,
        place: Place<'a>,
    ) {
        let on_definee = target == place.definee;
        let visibility = match name.as_str() {
            "initialize" | "initialize_copy" | "respond_to_missing?" => Visibility::Private,
            _ if on_definee => place.visibility(),
            _ => Visibility::Public,
        };
        self.define(
            target,
            Definition::Method { name, source, visibility, tentative: place.tentative },
            place,
        );
        if on_definee && place.default == DefaultVisibility::ModuleFunction {
            self.define(target, Definition::ModuleFunction(name), place);
        }
    }

    pub(super) fn define_spelt(
        &mut self,
        target: TargetId,
        spelling: Spelling,
        source: MethodSource,
        place: Place<'a>,
    ) {
        match spelling {
            Spelling::Exact(name) => self.define_method(target, name, source, place),
            Spelling::Partial(names) => {
                self.open_methods(target, names.clone(), place);
                match source {
                    MethodSource::Undefined => self.define(target, Definition::BlankSlate, place),
                    _ => self.replace_computed(target, names, place.method),
                }
            }
        }
    }

    /// The target may get any method whose name has this form.
    pub(super) fn open_methods(&mut self, target: TargetId, names: NamePattern, place: Place<'a>) {
        let definition = match place.method.filter(|_| is_led_by_arguments(place.body)) {
            Some(within) => Definition::NamedByCallers { names, within },
            None => Definition::OpenMethods(names),
        };
        self.define(target, definition, place);
    }

    pub(super) fn replace_computed(
        &mut self,
        target: TargetId,
        names: NamePattern,
        within: Option<Name>,
    ) {
        let replacement = Overwrite::Computed { names, within };
        self.outline.definitions.push((target, Definition::Replaces(replacement)));
    }
}

fn is_closure(body: &Body, call: &Call) -> bool {
    match call.receiver.map(|receiver| &body[receiver]) {
        None => matches!(call.name.as_str(), "lambda" | "proc"),
        Some(receiver) => matches!(*receiver, Expr::Constant { name, .. } if name == name!("Proc")),
    }
}
