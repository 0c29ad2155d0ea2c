//! The RBS type of one method.

use rigor_ruby_index::{
    BlockUse, BodyRef, Callable, DeclaredMethod, Fit, Index, Inquiry, Method, Owner, Record, fits,
};
use rigor_ruby_infer::{Context, Key};
use rigor_ruby_signatures::rbs;
use rigor_ruby_syntax::{Body, Expr, ExprId, Jump, Name, ParamKind, name};
use rigor_ruby_types::{Bound, Data, Type};

use super::observed::Observed;
use super::signatures::{MethodSignature, Standing};
use super::spelling::Speller;
use crate::model::Model;

/// Drafts the signature that `owner` would declare for `name`.
pub(super) struct Drafter<'a> {
    model: &'a Model,
    context: &'a Context<'a>,
    observed: Option<&'a Observed>,
    index: &'a Index,
    owner: Owner,
    name: Name,
    speller: Speller<'a>,
}

impl<'a> Drafter<'a> {
    pub(super) fn new(
        model: &'a Model,
        context: &'a Context<'a>,
        observed: Option<&'a Observed>,
        owner: Owner,
        name: Name,
    ) -> Self {
        let index = &model.index;
        Self {
            model,
            context,
            observed,
            index,
            owner,
            name,
            speller: Speller::new(index, Some(owner.class)),
        }
    }

    /// Fills in the signature, or says why there can be none.
    pub(super) fn draft(
        self,
        definer: Owner,
        method: &Method,
        signature: &mut MethodSignature,
    ) -> Result<(), &'static str> {
        let text = self.name.as_str();
        if text != "`" && (text.contains(['`', '\n']) || text.starts_with([':', ' '])) {
            return Err("RBS cannot spell its name");
        }
        let declared = self.index.declared.method(self.owner, self.name);
        let is_void = self.name == name!("initialize");
        let returns = match method.callable {
            _ if is_void => Type::DYNAMIC,
            Callable::Record(_) => Type::instance(self.owner.class, Bound::MadeByReceiver),
            _ => self.returns_with_overrides(definer, method, declared.is_some()),
        };
        // A value is a fact about today's code. Only symbols tend to be part of an interface.
        let promised = returns.map(|member| match member.data() {
            Data::Symbol(_) => member,
            _ => member.widen(),
        });
        let result = if is_void { rbs::Type::Void } else { self.speller.spell(promised) };
        let shapes = match method.callable {
            Callable::Body(body) => vec![(self.parameters(method, body), self.block(body))],
            Callable::Reader(_) => vec![(rbs::Params::default(), None)],
            Callable::Writer(_) => {
                let required = vec![self.param(self.passed(method, 0), name!("value"))];
                vec![(rbs::Params { required, ..rbs::Params::default() }, None)]
            }
            Callable::Record(ref record) => {
                self.constructors(method, record).map(|params| (params, None)).into()
            }
            _ => return Err("it is not defined by code that Rigor can read"),
        };
        if let Some(declared) = declared {
            signature.standing = match is_void {
                true => Standing::Equivalent,
                false => self.compare(returns, promised, &result, declared)?,
            };
        }
        let overload = |(params, block)| rbs::Overload {
            annotations: Vec::new(),
            type_params: Vec::new(),
            function: rbs::Function { params: Some(params), returns: result.clone() },
            block,
        };
        signature.overloads = shapes.into_iter().map(overload).collect();
        signature.mentions = self.speller.mentions();
        Ok(())
    }

    /// A caller that knows only this class may reach any override, so the type covers them all.
    fn returns_with_overrides(&self, definer: Owner, method: &Method, is_declared: bool) -> Type {
        let dispatch = self.index.dispatch(definer, false, self.name);
        let others = dispatch.methods.iter().filter(|other| {
            other.callable != method.callable && self.index.chain(other.owner).contains(&definer)
        });
        let all = [method].into_iter().chain(others);
        self.for_callers(Type::union(all.map(|method| self.returns(method, is_declared))))
    }

    fn returns(&self, method: &Method, is_declared: bool) -> Type {
        let context = self.context;
        match method.callable {
            Callable::Body(body) if is_declared => context.typed(body).returns,
            Callable::Body(body) => {
                let params = &self.body(body).params.list;
                let arguments =
                    params.iter().enumerate().map(|(position, param)| match param.kind {
                        ParamKind::Rest => Some(Type::array(self.passed(method, position))),
                        ParamKind::KeywordRest | ParamKind::Block => None,
                        _ => Some(self.passed(method, position)),
                    });
                context.returns_given(body, &arguments.collect::<Vec<_>>())
            }
            Callable::Reader(variable) => context.variable(method.owner, variable),
            Callable::Writer(_) => self.passed(method, 0),
            _ => Type::DYNAMIC,
        }
    }

    /// The type for the callers that the signature admits.
    fn for_callers(&self, ty: Type) -> Type {
        let outsiders = if self.observed.is_some() { Type::BOT } else { Type::DYNAMIC };
        ty.map(|member| match member {
            Type::UNSEEN if ty.known().without_nil() != Type::BOT => outsiders,
            Type::UNSEEN | Type::YIELDED => Type::DYNAMIC,
            Type::EXCUSED_NIL => Type::NIL,
            _ => member.map_parts(|part| self.for_callers(part)),
        })
    }

    /// What the parameter at a position is declared to take.
    fn passed(&self, method: &Method, position: usize) -> Type {
        let observed = self.observed;
        let passed = observed.and_then(|observed| observed.passed(method, position));
        passed.map_or(Type::DYNAMIC, |ty| self.for_callers(ty))
    }

    fn compare(
        &self,
        returns: Type,
        promised: Type,
        spelled: &rbs::Type,
        declared: &DeclaredMethod,
    ) -> Result<Standing, &'static str> {
        let wanted = declared.returns().map(|member| match member.data() {
            Data::Variable(name) if *name == name!("self") => self.owner.ty(Bound::Receiver),
            Data::Variable(name) if *name == name!("instance") => {
                Type::instance(self.owner.class, Bound::MadeByReceiver)
            }
            _ => member,
        });
        let wanted = self.for_callers(wanted);
        let within = |narrow: Type, wide: Type| {
            narrow == Type::BOT
                || !narrow.is_dynamic() && fits(&Inquiry::new(self.index), narrow, wide) == Fit::Yes
        };
        let equals = |ty: Type| within(ty, wanted) && within(wanted, ty);
        if Speller::new(self.index, Some(self.owner.class)).spell(wanted) == *spelled
            || equals(returns)
            || equals(promised)
        {
            Ok(Standing::Equivalent)
        } else if declared.overloads.len() != 1 || declared.partial || wanted.has_variables() {
            Err("its signature has overloads or type variables, which are not compared")
        } else if declared.body.is_some() && wanted.is_dynamic() {
            Err("its inline annotation leaves the return type open")
        } else if *spelled != rbs::Type::Untyped && within(promised, wanted) {
            Ok(Standing::Tighter)
        } else {
            Err("inference does not improve on its signature")
        }
    }

    fn parameters(&self, method: &Method, at: BodyRef) -> rbs::Params {
        let mut params = rbs::Params::default();
        for (position, &(kind, name)) in self.index.context(at).interface.params.iter().enumerate()
        {
            let ty = self.passed(method, position);
            match kind {
                ParamKind::Required if params.optional.is_empty() && params.rest.is_none() => {
                    params.required.push(self.param(ty, name));
                }
                ParamKind::Required => params.trailing.push(self.param(ty, name)),
                ParamKind::Optional => params.optional.push(self.param(ty, name)),
                ParamKind::Rest => params.rest = Some(self.param(ty, name)),
                ParamKind::RequiredKeyword | ParamKind::OptionalKeyword => {
                    params.keywords.push(self.keyword(
                        ty,
                        name,
                        kind == ParamKind::RequiredKeyword,
                    ));
                }
                ParamKind::KeywordRest => {
                    params.rest_keywords = Some(self.param(Type::DYNAMIC, name));
                }
                ParamKind::Block => {}
            }
        }
        params
    }

    /// A record is made from its members in order, or by name.
    fn constructors(&self, method: &Method, record: &Record) -> [rbs::Params; 2] {
        let members =
            || (0..).map(|at| self.passed(method, at)).zip(record.members.iter().copied());
        let mut in_order = rbs::Params::default();
        *if record.all_required { &mut in_order.required } else { &mut in_order.optional } =
            members().map(|(ty, name)| self.param(ty, name)).collect();
        let keywords = members().map(|(ty, name)| self.keyword(ty, name, record.all_required));
        [in_order, rbs::Params { keywords: keywords.collect(), ..rbs::Params::default() }]
    }

    fn block(&self, at: BodyRef) -> Option<rbs::Block> {
        let (body, interface) = (self.body(at), &self.index.context(at).interface);
        let is_named = interface.count(ParamKind::Block) > 0;
        let is_tested = body.exprs().any(|(_, expr)| match expr {
            Expr::Call(call) => call.name == name!("block_given?"),
            _ => false,
        });
        let yields = body.exprs().any(|(_, expr)| matches!(expr, Expr::Yield(_)));
        let only_yields = interface.block_use == BlockUse::Yields;
        if !(is_named || is_tested || yields) && only_yields {
            return None;
        }
        let yielded = self.model.facts().get(Key::Yields(at));
        let any_arguments = || rbs::Params {
            rest: Some(rbs::Param { ty: rbs::Type::Untyped, name: None }),
            ..rbs::Params::default()
        };
        let params = only_yields.then(|| self.block_parameters(yielded)).flatten();
        let leaves_early =
            body.exprs().any(|(_, expr)| matches!(expr, Expr::Jump { kind: Jump::Return, .. }));
        Some(rbs::Block {
            function: rbs::Function {
                params: Some(params.unwrap_or_else(any_arguments)),
                returns: rbs::Type::Untyped,
            },
            self_type: None,
            required: !is_named && !is_tested && !leaves_early && yields_plainly(body, body.root),
        })
    }

    /// `None` unless every `yield` passes the same number of values.
    fn block_parameters(&self, yielded: Type) -> Option<rbs::Params> {
        let lists = yielded.members().map(|member| match member.data() {
            Data::Tuple { items, .. } => Some(items),
            _ => None,
        });
        let lists: Vec<_> = lists.collect::<Option<_>>()?;
        let count = lists.first()?.len();
        let param = |position: usize| {
            let ty = Type::union(lists.iter().map(|items| items[position]));
            rbs::Param { ty: self.speller.spell(self.for_callers(ty).or_dynamic()), name: None }
        };
        lists.iter().all(|items| items.len() == count).then(|| rbs::Params {
            required: (0..count).map(param).collect(),
            ..rbs::Params::default()
        })
    }

    fn param(&self, ty: Type, name: Name) -> rbs::Param {
        let is_word = |name: &&str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let name = Some(name.as_str()).filter(is_word).map(str::to_owned);
        rbs::Param { ty: self.speller.spell(ty), name }
    }

    fn keyword(&self, ty: Type, name: Name, required: bool) -> rbs::Field {
        rbs::Field { key: name.to_string(), ty: self.speller.spell(ty), required }
    }

    fn body(&self, at: BodyRef) -> &'a Body {
        self.model.files.body(at)
    }
}

/// Whether there is a `yield` that no condition guards.
fn yields_plainly(body: &Body, id: ExprId) -> bool {
    match body[id] {
        Expr::Yield(_) => true,
        Expr::If { condition: first, .. } | Expr::And(first, _) | Expr::Or(first, _) => {
            yields_plainly(body, first)
        }
        Expr::Case { .. } | Expr::Match { .. } | Expr::OpAssign { .. } | Expr::Defined(_) => false,
        Expr::Begin(ref begin) => yields_plainly(body, begin.body),
        _ => body.children(id).any(|child| yields_plainly(body, child)),
    }
}
