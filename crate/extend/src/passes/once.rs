//! `apply-once`, which makes a single rewrite.

use irlab_kit::prelude::*;
use irlab_rewrite::{Miss, OptionDef, OptionKind, PassDef, Pattern, PatternSet};

use super::{forgiving, programs};

pub const PASS: PassDef = PassDef::new("apply-once", "Apply one pattern or fold to one op.", |_, options| {
    let name = options.text("pattern").to_owned();
    let position = options.integer("op");
    Ok(Box::new(move |rw, root, _| run(rw, root, &name, position)))
})
.titled("ApplyOnce")
.with_options(&[
    OptionDef {
        name: "op",
        summary: "Which op, counted in the order of the text from 1, with implicit terminators.",
        kind: OptionKind::Integer,
        default: "1",
    },
    OptionDef {
        name: "pattern",
        summary: "The name of a canonical or a loaded pattern, `fold` or `erase-dead-op`.",
        kind: OptionKind::Text,
        default: "fold",
    },
]);

fn run(rw: &mut Rewriter, root: Op, name: &str, position: i64) -> Result {
    let op = usize::try_from(position).ok().filter(|&at| at > 0).and_then(|at| root.pre_order(rw).nth(at));
    let Some(op) = op else { bail!("`apply-once` finds no op number {}", position) };
    let rewrites = rewrites_for(rw, op);
    let Some(chosen) = rewrites.iter().find(|rewrite| rewrite.name == name) else {
        let error = error!("op number {} is a `{}`, which has no pattern `{}`", position, op.name(rw), name);
        return Err(error.at(op.span(rw)).suggest(name, rewrites.iter().map(|rewrite| &*rewrite.name)));
    };
    if let Err(Miss(why)) = chosen.apply(rw, op) {
        bail!(at op.span(rw), "`{}` misses this `{}`: {}", name, op.name(rw), why);
    }
    Ok(())
}

/// All that a greedy driver could try on an op: erasing it, its fold, and the canonical and the loaded patterns.
pub fn rewrites_for(ir: &Ir, op: Op) -> Vec<Pattern> {
    let erase =
        Pattern::new("erase-dead-op", "", "An op that has no uses and no effects  =>  nothing", |rw, op| {
            require(!op.is_used(rw), "its result is used")?;
            require(op.def(rw).is_registered() || op.is_removable(rw), "its effects are not known")?;
            require(op.is_removable(rw), "it has effects, ends its block or defines a symbol")?;
            rw.erase(op);
            Ok(())
        });
    let fold =
        Pattern::new("fold", "", "An op  =>  a constant, or a value that is there already", |rw, op| {
            require(!op.has(rw, Trait::ConstantLike), "it is a constant already")?;
            require(irlab_rewrite::fold(rw, op).is_some(), why_no_fold(rw, op))?;
            rw.fold_op(op)
        });
    let loaded =
        programs(ir.cx()).unwrap_or_default().iter().filter(|program| !program.is_canonical).map(forgiving);
    let patterns = PatternSet::from_iter(PatternSet::canonical(ir.cx()).cloned().chain(loaded));
    [erase, fold].into_iter().chain(patterns.rooted_at(op.name(ir)).iter().cloned()).collect()
}

fn why_no_fold(ir: &Ir, op: Op) -> &'static str {
    let is_constant = |operand: &Value| operand.constant(ir).is_some();
    if !op.def(ir).interfaces.has::<irlab_rewrite::Fold>() {
        "this kind of op has no fold"
    } else if op.operand_slice(ir).iter().all(is_constant) {
        "its fold gives no result for these constants"
    } else {
        "not all its operands are constants, and none of its identities holds for them"
    }
}
