//! Lowers affine loops and accesses to `scf` and `memref`, and their maps to `arith`.

use irlab_base::arith::{
    AddI, AndI, CmpI, Constant, DivSI, IntPredicate, MaxSI, MinSI, MulI, Overflow, RemSI, Select, SubI,
    index_constant,
};
use irlab_base::builtin::UnrealizedCast;
use irlab_ir::affine::{AffineExpr, AffineKind, AffineOp};
use irlab_kit::prelude::*;
use irlab_rewrite::{Conversion, Legality, PassDef, PassOptions, PatternSet, Runner, Target};

use crate::affine::{
    Access, Applied, Apply, DmaStart, DmaWait, Evaluation, For, If, Load, Max, Min, Parallel, Prefetch,
    Store, Transfer, VectorLoad, VectorStore, Yield,
};
use crate::{memref, scf};

pub const PASS: PassDef = PassDef::new(
    "lower-affine",
    "Lower affine loops, accesses and maps to `scf`, `memref` and `arith`.",
    prepare,
)
.function_local()
.titled("LowerAffinePass")
.lowering(&["affine"], &["arith", "memref.load", "scf"]);

fn prepare(cx: &Context, _: &PassOptions) -> Result<Runner> {
    let target = Target::default().with(Legality::Legal, ["arith", "memref", "scf", "vector"]);
    let patterns = PatternSet::of(&[PATTERNS, super::expand_indices::PATTERNS]);
    let cast = cx.op_kind(UnrealizedCast::NAME);
    Ok(Box::new(move |rw, root, _| Conversion::new(&target, &patterns, cast).apply_partial(rw, root)))
}

pub fn expand(rw: &mut Rewriter, applied: &Applied, expr: &AffineExpr) -> Matched<Value> {
    match expr.kind() {
        AffineKind::Constant(value) => Ok(index_constant(rw, *value)),
        AffineKind::Variable(variable) => Ok(applied.operand(*variable)),
        AffineKind::Binary(op, left, right) => {
            let divides = !matches!(op, AffineOp::Add | AffineOp::Mul);
            require(
                !divides || right.as_constant().is_none_or(|divisor| divisor > 0),
                "it divides by a number that is not positive",
            )?;
            let left = expand(rw, applied, left)?;
            let right = expand(rw, applied, right)?;
            Ok(combine(rw, *op, left, right))
        }
    }
}

/// The divisions round down or up, where `arith.divsi` rounds toward zero.
#[inline(never)] // Keeps the frames of the recursion small.
fn combine(rw: &mut Rewriter, op: AffineOp, left: Value, right: Value) -> Value {
    let choose = |rw: &mut Rewriter, condition, a, b| rw.value(Select::of([condition, a, b]));
    match op {
        AffineOp::Add => rw.value(AddI::of([left, right])),
        AffineOp::Mul => rw.value(MulI::of([left, right]).overflow(Overflow::NSW)),
        AffineOp::Mod => {
            let rest = rw.value(RemSI::of([left, right]));
            let zero = index_constant(rw, 0);
            let is_negative = rw.value(CmpI::new(IntPredicate::Slt, rest, zero));
            let raised = rw.value(AddI::of([rest, right]));
            choose(rw, is_negative, raised, rest)
        }
        AffineOp::FloorDiv => {
            let zero = index_constant(rw, 0);
            let minus_one = index_constant(rw, -1);
            let is_negative = rw.value(CmpI::new(IntPredicate::Slt, left, zero));
            let mirrored = rw.value(SubI::of([minus_one, left]));
            let dividend = choose(rw, is_negative, mirrored, left);
            let quotient = rw.value(DivSI::of([dividend, right]));
            let back = rw.value(SubI::of([minus_one, quotient]));
            choose(rw, is_negative, back, quotient)
        }
        // Toward zero is up for all but a positive dividend. Negating the smallest one would overflow.
        AffineOp::CeilDiv => {
            let zero = index_constant(rw, 0);
            let one = index_constant(rw, 1);
            let is_positive = rw.value(CmpI::new(IntPredicate::Sgt, left, zero));
            let lowered = rw.value(SubI::of([left, one]));
            let dividend = choose(rw, is_positive, lowered, left);
            let quotient = rw.value(DivSI::of([dividend, right]));
            let raised = rw.value(AddI::of([quotient, one]));
            choose(rw, is_positive, raised, quotient)
        }
    }
}

fn expand_all(rw: &mut Rewriter, applied: &Applied) -> Matched<List<Value>> {
    applied.map.results.iter().map(|result| expand(rw, applied, result)).collect()
}

/// The results of a map, combined by the op of this name.
fn extreme(rw: &mut Rewriter, applied: &Applied, name: &str) -> Matched<Value> {
    expand_all(rw, applied)?
        .into_iter()
        .reduce(|a, b| make(rw, name, &[a, b]))
        .or_miss("the map has no results")
}

/// Replaces an op by one of another name, which has its results and these operands.
fn replace_by(rw: &mut Rewriter, op: Op, name: &str, operands: List<Value>) -> Matched {
    let mut state = OpState::new(rw, rw.op_kind(name));
    for (property, slot) in state.kind.def(rw.cx()).properties.iter().zip(&mut state.properties) {
        *slot = op.property::<AnyAttr>(rw, &property.name);
    }
    state.operands = operands;
    state.results = op.result_types(rw);
    let new = irlab_kit::flow::remake(rw, op, state);
    rw.replace(op, new.results(rw))
}

patterns!(
    /// A map  =>  arithmetic
    #[roots(Apply, Min, Max)]
    fn lower_map(rw: &mut Rewriter, op: Evaluation) -> Matched {
        let value = extreme(rw, &op.applied(rw), if op.is::<Min>(rw) { MinSI::NAME } else { MaxSI::NAME })?;
        rw.replace(op, [value])
    }

    /// An access at affine subscripts  =>  arithmetic, and the access at its results
    #[roots(Load, Store, Prefetch, VectorLoad, VectorStore)]
    fn lower_access(rw: &mut Rewriter, op: Access) -> Matched {
        let indices = expand_all(rw, &op.subscripts(rw))?;
        let name = match op.name(rw) {
            Load::NAME => memref::Load::NAME,
            Store::NAME => memref::Store::NAME,
            Prefetch::NAME => memref::Prefetch::NAME,
            VectorLoad::NAME => "vector.load",
            _ => "vector.store",
        };
        replace_by(
            rw,
            op.op(),
            name,
            op.stored(rw).into_iter().chain([op.memref(rw)]).chain(indices).collect(),
        )
    }

    /// A transfer at affine subscripts  =>  arithmetic, and the transfer at its results
    #[roots(DmaStart, DmaWait)]
    fn lower_transfer(rw: &mut Rewriter, op: Op) -> Matched {
        let Transfer { elements, counts } = Transfer::of(rw, op).ok().or_miss("its operands do not fit")?;
        let mut operands = List::new();
        for (position, (memref, subscripts)) in elements.iter().enumerate() {
            // The number of elements comes before the tag of a start, and after that of a wait.
            if position == 2 {
                operands.push(counts[0]);
            }
            operands.push(*memref);
            operands.extend(expand_all(rw, subscripts)?);
        }
        let is_start = op.is::<DmaStart>(rw);
        operands.extend_from_slice(&counts[usize::from(is_start)..]);
        replace_by(rw, op, if is_start { memref::DmaStart::NAME } else { memref::DmaWait::NAME }, operands)
    }

    /// affine.for  =>  scf.for
    fn lower_affine_for(rw: &mut Rewriter, op: For) -> Matched {
        let bounds = [
            extreme(rw, &op.lower(rw), MaxSI::NAME)?,
            extreme(rw, &op.upper(rw), MinSI::NAME)?,
            index_constant(rw, op.step(rw)),
        ];
        replace_by(rw, op.op(), scf::For::NAME, bounds.into_iter().chain(op.initial(rw)).collect())
    }

    /// affine.if  =>  scf.if on the comparisons of its constraints
    fn lower_affine_if(rw: &mut Rewriter, op: If) -> Matched {
        let applied = op.applied(rw);
        let zero = index_constant(rw, 0);
        let mut all = None;
        for constraint in &op.condition(rw).constraints {
            let value = expand(rw, &applied, &constraint.expr)?;
            let holds = rw.value(CmpI::new(
                if constraint.is_equality { IntPredicate::Eq } else { IntPredicate::Sge },
                value,
                zero,
            ));
            all = Some(all.map_or(holds, |earlier| rw.value(AndI::of([earlier, holds]))));
        }
        replace_by(rw, op.op(), scf::If::NAME, List::from_slice(&[all.or_miss("it has no constraints")?]))
    }

    /// affine.parallel  =>  scf.parallel, with a region for each reduction
    fn lower_affine_parallel(rw: &mut Rewriter, op: Parallel) -> Matched {
        let [lower, upper] = op.bounds(rw);
        let mut starts = List::new();
        let mut ends = List::new();
        require(!lower.is_empty(), "it has no variables")?;
        for (lower, upper) in lower.iter().zip(&upper) {
            starts.push(extreme(rw, lower, MaxSI::NAME)?);
            ends.push(extreme(rw, upper, MinSI::NAME)?);
        }
        let steps: List<Value> = op.steps(rw).into_iter().map(|step| index_constant(rw, step)).collect();
        let mut initial = List::new();
        let mut combiners = Vec::new();
        for (kind, ty) in op.reductions(rw).into_iter().zip(op.result_types(rw)) {
            let (name, identity) =
                kind.op_name().zip(kind.identity(rw, ty)).or_miss("a reduction has no identity")?;
            initial.push(rw.value(Constant::new(identity)));
            combiners.push((name, ty));
        }
        let draft = scf::Parallel::draft().lower(&starts).upper(&ends).step(&steps).initial(&initial);
        let new = rw.create(draft.results(&op.result_types(rw)));
        let end = body_of(rw, op.body(rw))?.end;
        rw.move_blocks(op.body(rw), new.body(rw), None);
        rw.set_place(Place::Before(end));
        let reduce = rw.create(scf::Reduce::of(end.operands(rw)).regions(combiners.len()));
        for ((name, ty), region) in combiners.into_iter().zip(reduce.reductions(rw)) {
            let block = rw.append_block(region, &[ty; 2]);
            rw.set_place(Place::End(block));
            let combined = make(rw, &name, &block.arguments(rw));
            rw.create(scf::ReduceReturn::of([combined]));
        }
        rw.replace(end, [])?;
        rw.replace(op, new.results(rw))
    }

    /// affine.yield  =>  scf.yield
    fn lower_affine_yield(rw: &mut Rewriter, op: Yield) -> Matched {
        require(
            op.parent(rw).is_some_and(|parent| parent.def(rw).dialect() == "scf"),
            "the op around it stays",
        )?;
        rw.replace_with(op, scf::Yield::of(op.operands(rw)))
    }
);

/// Makes the op of this name, whose result has the type of its last operand.
fn make(rw: &mut Rewriter, name: &str, operands: &[Value]) -> Value {
    let mut state = OpState::new(rw, rw.op_kind(name));
    state.operands = operands.into();
    state.results = rw.types(&operands[operands.len() - 1..]);
    rw.create_op(&state).result_at(rw, 0)
}
