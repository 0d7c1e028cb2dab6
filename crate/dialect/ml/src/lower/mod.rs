//! What the lowerings of all these dialects share. A lowering also gives an op its meaning.

pub mod build;
pub mod convert;
pub mod scalar;

use irlab_base::builtin::UnrealizedCast;
use irlab_base::func::Func;
use irlab_kit::prelude::*;
use irlab_rewrite::{Miss, PatternSet};
use irlab_run::MeaningByLowering;
use irlab_structured::tensor::cast_to;
use rustc_hash::FxHashMap;

/// For an op that is run as what it lowers to.
pub const LOWERED: MeaningByLowering = MeaningByLowering(|rw, root| {
    // TOSA computes with the integers that store quantized values, while StableHLO would have to scale them.
    if !root.pre_order(rw).any(|op| op.def(rw).dialect() == crate::stablehlo::NAME) {
        retype_all(rw, root, crate::quant::stored_type);
    }
    let tables =
        [crate::stablehlo::lower::TABLES, &crate::tosa::lower::all_patterns(), &[crate::quant::PATTERNS]]
            .concat();
    let refusals = lower_all(rw, root, &PatternSet::of(&tables));
    refusals.into_iter().map(|(op, Miss(why))| (op, why)).collect()
});

/// Applies patterns to each op that has some, outer ops first, and then to the ops that those made. It gives the ops
/// that are left, each with the reason.
pub fn lower_all(rw: &mut Rewriter, root: Op, patterns: &PatternSet) -> Vec<(Op, Miss)> {
    let mut refusals = FxHashMap::default();
    loop {
        let is_pending = |op: &Op| !patterns.rooted_at(op.name(rw)).is_empty() && !refusals.contains_key(op);
        let pending = Vec::from_iter(root.pre_order(rw).filter(is_pending));
        if pending.is_empty() {
            return root.pre_order(rw).filter_map(|op| Some((op, refusals.remove(&op)?))).collect();
        }
        for op in pending {
            if op.is_alive(rw)
                && let Err(why) = lower_one(rw, op, patterns)
            {
                refusals.insert(op, why);
            }
        }
    }
}

/// The same, for a pass that must leave none.
pub fn lower_or_fail(rw: &mut Rewriter, root: Op, patterns: &PatternSet) -> Result {
    match lower_all(rw, root, patterns).first() {
        Some((op, Miss(why))) => {
            bail!(at op.span(rw), "failed to legalize operation `{}`, since {}", op.name(rw), &**why)
        }
        None => Ok(()),
    }
}

fn lower_one(rw: &mut Rewriter, op: Op, patterns: &PatternSet) -> Matched {
    require(rw.check_limits().is_ok(), "the program has grown too large")?;
    let mut outcome = Ok(());
    for pattern in patterns.rooted_at(op.name(rw)) {
        outcome = pattern.apply(rw, op);
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

/// The same type with signless integers, which is all that `arith` works on.
pub fn signless_type(cx: &Context, ty: Type) -> Type {
    match ty.element_or_self(cx).get::<IntegerType>(cx) {
        Some(int) => ty.with_element(cx, cx.int_type(int.width)).unwrap_or(ty),
        None => ty,
    }
}

/// The same bits under another type.
pub fn reinterpret(rw: &mut Rewriter, value: Value, ty: Type) -> Value {
    if value.ty(rw) == ty {
        return value;
    }
    match value.producer::<UnrealizedCast>(rw).map(|cast| cast.operands(rw)).as_deref() {
        Some(&[source]) if source.ty(rw) == ty => source,
        _ => rw.value(UnrealizedCast::of([value]).result(ty)),
    }
}

pub fn to_signless(rw: &mut Rewriter, value: Value) -> Value {
    reinterpret(rw, value, signless_type(rw, value.ty(rw)))
}

pub fn all_signless(rw: &mut Rewriter, values: &[Value]) -> List<Value> {
    values.iter().map(|&value| to_signless(rw, value)).collect()
}

/// Casts a signless value to a type, which may have a sign, or know more or less of the sizes.
pub fn adapt(rw: &mut Rewriter, value: Value, ty: Type) -> Value {
    let sized = if is_tensor(rw, ty) { cast_to(rw, value, signless_type(rw, ty)) } else { value };
    reinterpret(rw, sized, ty)
}

/// Replaces an op by signless values.
pub fn finish(rw: &mut Rewriter, op: impl Into<Op>, values: &[Value]) -> Matched {
    let op = op.into();
    let values =
        List::from_iter(values.iter().zip(op.result_types(rw)).map(|(&value, ty)| adapt(rw, value, ty)));
    rw.replace(op, values)
}

/// The results of an op, and the arguments of its blocks.
pub fn values_of(ir: &Ir, op: Op) -> impl Iterator<Item = Value> {
    let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
    blocks.flat_map(|block| block.arguments(ir)).chain(op.results(ir))
}

/// Changes the type of each value and in each signature.
pub fn retype_all(rw: &mut Rewriter, root: Op, change: fn(&Context, Type) -> Type) {
    for op in Vec::from_iter(root.pre_order(rw)) {
        for value in Vec::from_iter(values_of(rw, op)) {
            let ty = change(rw, value.ty(rw));
            if ty != value.ty(rw) {
                rw.set_type(value, ty);
            }
        }
        if let Some(FunctionType { inputs, results }) =
            op.cast::<Func>(rw).map(|function| function.function_type(rw))
        {
            let [inputs, results] =
                [inputs, results].map(|types| types.iter().map(|&ty| change(rw, ty)).collect());
            let signature = FunctionType { inputs, results }.intern(rw).into_attr(rw);
            rw.set_attribute(op, "function_type", Some(signature));
        }
    }
}
