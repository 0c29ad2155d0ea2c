//! Which methods a call, a symbol or a string leads to.

use rigor_ruby_frameworks::{ArgumentRole, Naming};
use rigor_ruby_index::{BodyRef, Owner, RubyFile, TargetId};
use rigor_ruby_infer::{CallEdge, CallTarget};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Body, BodyId, Call, Expr, ExprId, Name};
use rigor_ruby_types::{Bound, Type};
use smallvec::SmallVec;

use super::navigator::Navigator;
use super::syntax::{argument_of, is_key, parents};

/// Inference records no more edges than this for one receiver.
const MAX_EDGES: usize = 16;

/// One body, as it was analysed or as an editor has it.
pub(crate) struct Code<'c> {
    pub(crate) file: &'c RubyFile,
    pub(crate) position: BodyId,
    pub(crate) edges: &'c [CallEdge],
    pub(crate) owner_of: Box<dyn Fn(TargetId) -> Option<Owner> + 'c>,
    pub(crate) type_of: Box<dyn Fn(ExprId) -> Type + 'c>,
}

/// The methods of one name that something may lead to.
#[derive(Default)]
pub(crate) struct Reached {
    /// Those that define one.
    pub(crate) owners: SmallVec<[Owner; 2]>,
    /// Some receiver is unknown.
    pub(crate) is_unknown: bool,
    /// Some receiver is known, and may answer in a way that we cannot read.
    pub(crate) is_doubted: bool,
}

/// What a symbol or a string that spells a method's name means.
pub(crate) enum Meaning {
    Called(Reached),
    Mentioned(Reached),
    /// A key of a hash, or what looks one up.
    Key,
    /// The name of something else, or the definition of a method.
    Other,
    Unclear,
}

impl Code<'_> {
    pub(crate) fn body(&self) -> &Body {
        &self.file.syntax[self.position]
    }

    /// What the edges of one expression say of a name. `None` if there are none.
    pub(crate) fn reached(&self, expr: ExprId, name: Name) -> Option<Reached> {
        let mut found = None;
        for edge in self.edges.iter().filter(|it| it.expr == expr && it.name == name) {
            let reached: &mut Reached = found.get_or_insert_default();
            match edge.target() {
                CallTarget::Method(owner) => reached.add(owner),
                CallTarget::Unknown => reached.is_unknown = true,
                CallTarget::Doubted(_) => reached.is_doubted = true,
                CallTarget::Missing(_) => {}
            }
            reached.is_unknown |= reached.owners.len() >= MAX_EDGES;
        }
        found
    }

    /// The class of `self`, if the expression stands in a block that is run as a class body.
    fn self_of_block(&self, expr: ExprId) -> Option<TargetId> {
        let blocks = self.file.class_blocks(self.position).iter();
        let around = blocks.filter(|it| self.body().contains(it.block, expr));
        around.min_by_key(|it| it.block).map(|it| it.this)
    }

    fn this(&self, expr: ExprId) -> Option<Owner> {
        let surroundings = &self.file.outline.bodies[self.position.index()];
        (self.owner_of)(self.self_of_block(expr).unwrap_or(surroundings.this))
    }

    /// The owner that a `def` would add to.
    fn module(&self, expr: ExprId) -> Option<Owner> {
        let (outline, position) = (&self.file.outline, self.position.index());
        match self.this(expr).filter(|it| it.side == Side::Singleton) {
            Some(class) => Some(Owner::instance(class.class)),
            None => (self.owner_of)(outline.scopes(outline.bodies[position].nesting).next()?),
        }
    }

    pub(crate) fn receiver(&self, expr: ExprId, call: &Call) -> Type {
        match call.receiver {
            Some(receiver) => (self.type_of)(receiver),
            None => self.this(expr).map_or(Type::DYNAMIC, |it| it.ty(Bound::Below)),
        }
    }
}

impl Reached {
    fn add(&mut self, owner: Owner) {
        if !self.owners.contains(&owner) {
            self.owners.push(owner);
        }
    }
}

impl Navigator<'_> {
    pub(crate) fn code(&self, at: BodyRef) -> Code<'_> {
        let file = self.model.files.get(at.file);
        Code {
            file,
            position: file.position(at.number),
            edges: self.model.solution.calls_in(at),
            owner_of: Box::new(move |target| self.index.target(at.file, target)),
            type_of: Box::new(move |expr| self.typed(at).exprs[expr.index()]),
        }
    }

    /// Where a call of `name` goes. An edge has the name that an alias stands for, so a call of
    /// one is looked up again.
    pub(crate) fn reached_by(&self, code: &Code<'_>, expr: ExprId, name: Name) -> Reached {
        let is_walked = code.edges.iter().any(|edge| edge.expr == expr);
        code.reached(expr, name).unwrap_or_else(|| match code.body()[expr] {
            Expr::Call(call) if is_walked => self.reached_on(code.receiver(expr, &call), name),
            _ => Reached { is_doubted: true, ..Reached::default() },
        })
    }

    pub(crate) fn reached_on(&self, receiver: Type, name: Name) -> Reached {
        let mut reached = Reached::default();
        let receiver = receiver.without_nil().filter(|it| it != Type::UNSEEN).or_dynamic();
        for member in receiver.members() {
            let Some(owner) = Owner::of(member) else {
                reached.is_unknown = true;
                continue;
            };
            let dispatch = self.index.dispatch(owner, member.bound() == Bound::Exact, name);
            reached.is_doubted |= dispatch.uncertain || dispatch.methods.is_empty();
            for method in &dispatch.methods {
                let links = self.index.chain(owner).iter().chain(self.index.heirs(owner));
                let aliasing = || links.copied().find(|&it| self.index.defines(it, name));
                let definer = (method.name != name).then(aliasing).flatten();
                reached.add(definer.unwrap_or(method.owner));
            }
        }
        reached
    }

    /// What a symbol or a string means, if it is taken for the method `name`.
    pub(crate) fn meaning(&self, code: &Code<'_>, word: ExprId, name: Name) -> Meaning {
        let body = code.body();
        let parent = parents(body, word).next();
        if let Some(reached) = code.reached(word, name) {
            return Meaning::Called(reached);
        }
        let of_module = || {
            let module = code.module(word).map_or(Type::DYNAMIC, |it| it.ty(Bound::Below));
            self.reached_on(module, name)
        };
        match parent.map(|it| (it, &body[it])) {
            Some((passed, Expr::BlockPass(_))) => {
                let unknown = || Reached { is_unknown: true, ..Reached::default() };
                return Meaning::Called(code.reached(passed, name).unwrap_or_else(unknown));
            }
            Some((_, &Expr::Alias { old, .. })) if old == word => {
                return Meaning::Called(of_module());
            }
            Some((_, Expr::Alias { .. })) => return Meaning::Other,
            Some((_, Expr::Undef(_))) => return Meaning::Mentioned(of_module()),
            _ => {}
        }
        let otherwise = if is_key(body, word) { Meaning::Key } else { Meaning::Unclear };
        let Some((expr, call, role)) = argument_of(body, word) else { return otherwise };
        let on_receiver = || self.reached_on(code.receiver(expr, &call), name);
        let on_instances = || match call.receiver {
            None => of_module(),
            Some(class) => {
                let instances = |it: Type| it.instance_made().with_bound(Bound::Below);
                self.reached_on((code.type_of)(class).map(instances), name)
            }
        };
        match (self.naming(call.name, role), call.name.as_str()) {
            (Some(Naming::Call), _) => {
                Meaning::Called(code.reached(expr, name).unwrap_or_else(on_receiver))
            }
            (Some(Naming::Method), _) => Meaning::Mentioned(on_receiver()),
            // These hand the method on, to be called some other way.
            (Some(Naming::InstanceMethod), "alias_method" | "instance_method") => {
                Meaning::Called(on_instances())
            }
            (Some(Naming::InstanceMethod), _) => Meaning::Mentioned(on_instances()),
            (Some(Naming::AnyMethod), _) => Meaning::Unclear,
            (Some(Naming::Definition | Naming::Class | Naming::Other), _) => Meaning::Other,
            (None, "[]" | "[]=" | "delete" | "dig" | "fetch" | "has_key?" | "key?")
                if role == ArgumentRole::First =>
            {
                Meaning::Key
            }
            (None, _) => otherwise,
        }
    }

    /// What Ruby or a framework takes a word for, in one place of a call.
    pub(crate) fn naming(&self, call: Name, role: ArgumentRole<'_>) -> Option<Naming> {
        use ArgumentRole::{First, Later};
        Some(match (call.as_str(), role) {
            (
                "__send__" | "enum_for" | "method" | "public_method" | "public_send"
                | "respond_to?" | "send" | "singleton_method" | "to_enum",
                First,
            ) => Naming::Call,
            ("private_class_method" | "public_class_method", First | Later) => Naming::Method,
            (
                "module_function" | "private" | "protected" | "public" | "remove_method"
                | "ruby2_keywords" | "undef_method",
                First | Later,
            )
            | ("instance_method" | "method_defined?" | "private_method_defined?", First)
            | ("alias_method", Later) => Naming::InstanceMethod,
            ("attr" | "attr_accessor" | "attr_reader" | "attr_writer", First | Later)
            | ("alias_method" | "define_method" | "define_singleton_method", First) => {
                Naming::Definition
            }
            ("autoload" | "private_constant" | "public_constant" | "deprecate_constant", First)
            | ("private_constant" | "public_constant" | "deprecate_constant", Later) => {
                Naming::Class
            }
            _ => return self.model.frameworks.naming(call, role),
        })
    }
}
