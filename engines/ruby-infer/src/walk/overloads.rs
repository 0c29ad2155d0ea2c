//! Choosing among the overloads of a signature, and filling in their variables.

use std::borrow::Cow;

use rigor_ruby_index::{Fit, Inquiry, fits, spelling};
use rigor_ruby_types::{Bindings, Signature, Type};
use smallvec::{SmallVec, smallvec};

use super::given::{Arguments, Block};
use super::plan::Plan;
use crate::finding::Objection;

pub(super) fn apply_signatures(
    index: &Inquiry,
    signatures: &[Signature],
    bindings: &Bindings,
    arguments: &Arguments,
    plan: &mut Plan,
) -> Result<(), Objection> {
    let has_block = arguments.block != Block::None;
    let suits_block = |signature: &&Signature| {
        signature.block.as_ref().map_or(!has_block, |block| has_block || !block.required)
    };
    let mut candidates: SmallVec<[&Signature; 8]> = signatures
        .iter()
        .filter(suits_block)
        .filter(|signature| counts_agree(signature, arguments))
        .collect();
    if candidates.is_empty() {
        // Ruby ignores a block that a method has no use for.
        candidates.extend(signatures.iter().filter(|signature| counts_agree(signature, arguments)));
    }
    if candidates.is_empty() {
        plan.block.add_any_arguments();
        let arities = signatures.iter().map(|signature| signature.params.arity());
        let wanted = arities
            .reduce(|a, b| (a.0.min(b.0), a.1.zip(b.1).map(|(a, b)| a.max(b))))
            .unwrap_or_default();
        return Err(Objection::Arity { given: arguments.count(false).0, wanted });
    }
    if matches!(arguments.block, Block::Value(block) if block.without_nil() != block || block.is_dynamic())
        && candidates
            .iter()
            .all(|signature| signature.block.as_ref().is_some_and(|block| block.required))
    {
        plan.add(Type::DYNAMIC);
    }
    if candidates.len() > 1 && arguments.basis() == Type::UNSEEN {
        plan.add(Type::UNSEEN);
    }
    // Each member of a lone argument may choose another overload.
    let outcome = match arguments.plain() {
        Some(&[only])
            if candidates.len() > 1
                && !only.is_dynamic()
                && only.known().without_nil() != Type::BOT =>
        {
            let each = only.known().without_nil().members().map(|member| {
                let alone = Arguments {
                    positional: smallvec![member],
                    block: arguments.block,
                    ..Arguments::default()
                };
                choose(index, &candidates, bindings, &alone, plan)
            });
            let outcome = each.reduce(|a, b| a.or(b)).unwrap_or(Ok(()));
            let nil_fits = only.without_nil() != only
                && candidates.iter().any(|signature| {
                    signature
                        .params
                        .positional(0, 1)
                        .is_some_and(|wanted| fits(index, Type::NIL, wanted) != Fit::No)
                });
            if nil_fits {
                let alone = Arguments {
                    positional: smallvec![Type::NIL],
                    block: arguments.block,
                    ..Arguments::default()
                };
                choose(index, &candidates, bindings, &alone, plan)
            } else {
                outcome
            }
        }
        _ => choose(index, &candidates, bindings, arguments, plan),
    };
    if outcome.is_ok() {
        return outcome;
    }
    plan.block.add_any_arguments();
    let blockless: SmallVec<[&Signature; 8]> = signatures
        .iter()
        .filter(|signature| {
            has_block && signature.block.is_none() && counts_agree(signature, arguments)
        })
        .collect();
    if blockless.is_empty() {
        outcome
    } else {
        choose(index, &blockless, bindings, arguments, plan).or(outcome)
    }
}

/// Applies the first overload that surely fits, and each before it that may.
fn choose(
    index: &Inquiry,
    candidates: &[&Signature],
    bindings: &Bindings,
    arguments: &Arguments,
    plan: &mut Plan,
) -> Result<(), Objection> {
    let (mut first, mut objection) = (None, None);
    for signature in candidates {
        let fit = match fit(index, signature, bindings, arguments) {
            Ok(fit) => fit,
            Err(refusal) => {
                objection.get_or_insert(refusal);
                continue;
            }
        };
        let (returns, block_returns) = apply(signature, bindings, arguments, plan);
        match first {
            None => plan.add_pending(
                if fit == Fit::Yes || candidates.len() == 1 {
                    returns
                } else {
                    returns.excuse_nil()
                },
                block_returns,
            ),
            Some(first) if first == returns => {}
            Some(_) => plan.add(Type::DYNAMIC),
        }
        first.get_or_insert(returns);
        if fit == Fit::Yes {
            break;
        }
    }
    objection.filter(|_| first.is_none()).map_or(Ok(()), Err)
}

fn fit(
    index: &Inquiry,
    signature: &Signature,
    bindings: &Bindings,
    arguments: &Arguments,
) -> Result<Fit, Objection> {
    let params = &signature.params;
    let (count, most) = arguments.count(params.takes_keywords());
    let mut fit = if most == Some(count) { Fit::Yes } else { Fit::Maybe };
    let mut check = |given: Type, wanted: Type| {
        // A container's own element type is no limit on what it can be asked about.
        let wanted =
            if wanted.has_variables() { Bindings::default().apply(wanted) } else { wanted };
        fit = fit.min(fits(index, given, wanted));
        if fit == Fit::No {
            Err(Objection::Type { given, wanted: bindings.apply(wanted) })
        } else {
            Ok(())
        }
    };
    for (position, given) in arguments.types().take(count).enumerate() {
        let wanted = if most == Some(count) {
            params.positional(position, count)
        } else {
            params.required.get(position).copied()
        };
        check(given, wanted.unwrap_or(Type::DYNAMIC))?;
    }
    if !params.takes_keywords() {
        return Ok(fit);
    }
    for &(name, given) in arguments.keywords.iter().flat_map(|keywords| &keywords.entries) {
        check(given, params.keyword(name).unwrap_or(Type::DYNAMIC))?;
    }
    let declared = params.keywords.iter().map(|keyword| (keyword.name, keyword.required));
    match arguments.check_keywords(declared, params.keyword_rest.is_some()) {
        // Many of Ruby's own methods ignore a keyword that they do not know.
        Err(Objection::UnknownKeyword { name, known })
            if spelling::slip_of(name.as_str(), known.iter().map(|name| name.as_str()))
                .is_none() =>
        {
            Ok(Fit::Maybe)
        }
        outcome => outcome.map(|()| fit),
    }
}

fn counts_agree(signature: &Signature, arguments: &Arguments) -> bool {
    arguments.check_count(signature.params.takes_keywords(), signature.params.arity()).is_ok()
}

/// Plans the block for one overload, and gives its result with what its block must return.
fn apply(
    signature: &Signature,
    bindings: &Bindings,
    arguments: &Arguments,
    plan: &mut Plan,
) -> (Type, Type) {
    let mut bindings = Cow::Borrowed(bindings);
    let params = &signature.params;
    let (count, _) = arguments.count(params.takes_keywords());
    for (position, given) in arguments.types().take(count).enumerate() {
        if let Some(wanted) =
            params.positional(position, count).filter(|wanted| wanted.has_variables())
        {
            // A block may fill a container that it is handed, as with `each_with_object`.
            bindings
                .to_mut()
                .unify(wanted, if arguments.block == Block::None { given } else { given.loosen() });
        }
    }
    if arguments.splat {
        let all = params
            .required
            .iter()
            .chain(&params.optional)
            .chain(&params.rest)
            .chain(&params.trailing);
        all.for_each(|&wanted| bindings.to_mut().unify(wanted, Type::DYNAMIC));
    }
    let Some(block) = signature.block.as_ref().filter(|_| arguments.block != Block::None) else {
        plan.block.add_any_arguments();
        let returns = bindings.apply(signature.returns);
        // An element of an empty container is unknown, not impossible.
        return (
            if signature.returns == Type::BOT { returns } else { returns.or_dynamic() },
            Type::DYNAMIC,
        );
    };
    match block.params.rest {
        Some(_) => plan.block.add_any_arguments(),
        None => plan.block.add(
            block
                .params
                .required
                .iter()
                .chain(&block.params.optional)
                .map(|&ty| bindings.apply(ty).or_dynamic()),
        ),
    }
    if let Some(this) = block.this {
        plan.block.rebind(bindings.apply(this));
    }
    (bindings.apply_known(signature.returns), block.returns)
}
