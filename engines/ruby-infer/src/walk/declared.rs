//! Where the project's signatures take the place of inference.

use rigor_ruby_index::{BlockUse, Callable, DeclaredMethod, Method, Owner, keeps_self};
use rigor_ruby_syntax::{Expr, Name};
use rigor_ruby_types::{Signature, Type, as_value, builtin_signatures};

use super::given::{Arguments, Block};
use super::overloads::apply_signatures;
use super::plan::{CallSite, Plan};
use super::state::Inference;
use crate::finding::Objection;
use crate::keys::{Key, Slot};

impl<'a> Inference<'a> {
    /// `None` if the method has no signature.
    pub(super) fn invoke_declared(
        &mut self,
        site: &CallSite,
        receiver: Type,
        method: &Method,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Option<Result<(), Objection>> {
        let (owner, declared) = self.signature_of(site, receiver, method)?;
        let (overloads, bindings) =
            (&declared.overloads, self.index.declared.bindings(receiver, owner));
        match method.callable {
            // What we know of Ruby's own methods stands, and a signature can only allow more.
            Callable::Builtin(builtin)
                if builtin.is_core() || !builtin_signatures(builtin).list.is_empty() =>
            {
                let own = self.invoke_builtin(site, receiver, method, builtin, arguments, plan);
                return Some(own.or_else(|objection| {
                    apply_signatures(&self.index, overloads, &bindings, arguments, plan)
                        .or(Err(objection))
                }));
            }
            _ if declared.partial => return None,
            _ => {}
        }
        // The definition and the signature both see the call. One gives the result, and one the
        // block's arguments; whatever else they plan goes to `spare`.
        let (mut spare, earlier_results) = (Plan::default(), plan.result_count());
        let infers_result = leaves_result_open(overloads, arguments);
        let declares_block = overloads.iter().any(|overload| overload.block.is_some());
        let trade_blocks = |plan: &mut Plan, spare: &mut Plan| {
            if infers_result == declares_block {
                std::mem::swap(&mut plan.block, &mut spare.block);
            }
        };
        trade_blocks(plan, &mut spare);
        let (by_definition, by_signature) =
            if infers_result { (&mut *plan, &mut spare) } else { (&mut spare, &mut *plan) };
        let defined = self.invoke_definition(site, receiver, method, arguments, by_definition);
        let allowed = apply_signatures(&self.index, overloads, &bindings, arguments, by_signature);
        trade_blocks(plan, &mut spare);
        if declares_block && self.may_keep_block(method) {
            plan.block.deferred = true;
            if overloads.iter().flat_map(|overload| &overload.block).all(|it| it.this.is_none()) {
                plan.block.rebind(Type::DYNAMIC);
            }
        }
        let written = &self.file.signatures;
        if written.is_asserted(self.body.span(site.id).end) {
            plan.replace_results(earlier_results, Type::DYNAMIC);
        }
        if !matches!(method.callable, Callable::Reader(_)) {
            plan.run_user_code();
        }
        if self.index.declared.is_of_gem(owner.class) {
            plan.map_results(earlier_results, Type::excuse_nil);
            if allowed.is_err() {
                plan.add(Type::DYNAMIC);
            }
            return Some(defined);
        }
        Some(defined.and(allowed).and_then(|()| check_keywords(overloads, arguments)))
    }

    /// The declared type of the current method's parameter at a position.
    pub(super) fn declared_parameter(&self, position: usize) -> Option<Type> {
        let declared = self.index.declared;
        let method = self.index.signature_of_body(self.at)?;
        let ty = method.parameter(&self.index.context(self.at).interface, position)?;
        let owner = self.index.this(self.at).unwrap_or(Owner::main());
        Some(as_value(declared.bindings(self.this.absolute(), owner).apply(ty)))
    }

    /// Its nil is excused, since any call may have set the variable.
    pub(super) fn declared_variable(&mut self, owner: Owner, name: Name) -> Option<Type> {
        let declared = self.index.declared_variable(owner, name);
        let ty = declared.filter(|&ty| ty != Type::DYNAMIC)?.excuse_nil();
        // Signatures seldom mention the nil that a variable holds until it is first needed.
        let (mut initialized, mut cleared) = (false, false);
        for &writer in &self.index.variable(owner, name).writers {
            let slot = Slot::Instance(writer, name);
            initialized |= self.is_flagged(Key::Initialized(slot));
            cleared |= self.read(Key::Value(slot)).members().any(Type::is_nil);
        }
        Some(if initialized && !cleared { ty } else { ty.join(Type::EXCUSED_NIL) })
    }

    pub(super) fn declared_constant(&self, owner: Name, name: Name) -> Option<Type> {
        self.index.declared.constant(owner, name)
    }

    /// The signature that governs a call of `method`, and who declares it.
    fn signature_of(
        &self,
        site: &CallSite,
        receiver: Type,
        method: &Method,
    ) -> Option<(Owner, &'a DeclaredMethod)> {
        let declared = self.index.declared;
        let annotation = match method.callable {
            Callable::Body(body) => declared.annotation(body).map(|it| (method.owner, it)),
            _ => None,
        };
        if !declared.has_method_named(method.name) {
            return annotation;
        }
        let of = |owner| {
            Some((owner, declared.method(owner, method.name).filter(|it| it.body.is_none())?))
        };
        // A class may declare a method that it only inherits.
        let redeclared = || {
            let chain = self.index.chain(Owner::of(receiver)?);
            let below = &chain[..chain.iter().position(|&link| link == method.owner)?];
            below.iter().copied().find_map(of)
        };
        let is_super = matches!(self.body[site.id], Expr::Super { .. });
        (!is_super).then(redeclared).flatten().or(annotation).or_else(|| of(method.owner))
    }

    /// Lets the Ruby behind a signature check the call, and learn from it.
    fn invoke_definition(
        &mut self,
        site: &CallSite,
        receiver: Type,
        method: &Method,
        arguments: &Arguments,
        plan: &mut Plan,
    ) -> Result<(), Objection> {
        match &method.callable {
            Callable::Body(body) => self.invoke_body(site, receiver, *body, arguments, plan),
            Callable::Reader(name) => self.invoke_reader(receiver, *name, arguments, plan),
            Callable::Writer(name) => self.invoke_writer(method.owner, *name, arguments, plan),
            Callable::Record(record) => self.invoke_record(method.owner, record, arguments, plan),
            Callable::Constructor => self.construct(site, receiver, arguments, plan),
            _ => {
                plan.add_unknown(site.name, Type::DYNAMIC);
                Ok(())
            }
        }
    }

    /// Whether the method may run its block later, or with another `self`.
    fn may_keep_block(&self, method: &Method) -> bool {
        match method.callable {
            Callable::Body(body) => {
                self.index.context(body).interface.block_use == BlockUse::Unknown
            }
            _ => !keeps_self(method.name.as_str()),
        }
    }
}

/// Whether every overload that the call may mean returns `untyped` or `void`.
fn leaves_result_open(overloads: &[Signature], arguments: &Arguments) -> bool {
    let has_block = arguments.block != Block::None;
    let any_suits = overloads.iter().any(|overload| overload.suits(has_block));
    let mut meant = overloads.iter().filter(|overload| !any_suits || overload.suits(has_block));
    meant.all(|overload| overload.returns == Type::DYNAMIC)
}

/// Unlike Ruby's own methods, a declared one takes no keyword that it does not list.
fn check_keywords(overloads: &[Signature], arguments: &Arguments) -> Result<(), Objection> {
    let verdicts = overloads.iter().map(|Signature { params, .. }| {
        if !params.takes_keywords() {
            return Ok(());
        }
        let keywords = params.keywords.iter().map(|keyword| (keyword.name, keyword.required));
        arguments.check_keywords(keywords, params.keyword_rest.is_some())
    });
    verdicts.reduce(Result::or).unwrap_or(Ok(()))
}
