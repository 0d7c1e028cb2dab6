//! The passes that use the ranges of integers.

use irlab_kit::passes::{Greedy, Traversal};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;
use irlab_transforms::int_ranges::IntRanges;

use super::*;

pub const PASSES: &[PassDef] = &[
    PassDef::new(
        "int-range-optimizations",
        "Replace the integers whose range is one number, and the remainders that change nothing.",
        |cx, _| {
            let fold = Greedy::new(cx, [], Traversal::BottomUp);
            Ok(Box::new(move |rw, root, _| {
                optimize(rw, root);
                fold.apply(rw, root);
                Ok(())
            }))
        },
    )
    .titled("ArithIntRangeOpts"),
    PassDef::new(
        "arith-unsigned-when-equivalent",
        "Make an op unsigned if none of its integers can be negative.",
        |_, _| {
            Ok(Box::new(|rw, root, _| {
                let ranges = IntRanges::of(rw, root);
                // Users come first, while their operands are still the values that the analysis knows.
                for op in Vec::from_iter(root.post_order(rw)).into_iter().rev() {
                    if let Some(unsigned) = as_unsigned(rw, op) {
                        make_unsigned(rw, op, unsigned, &ranges);
                    }
                }
                Ok(())
            }))
        },
    )
    .titled("ArithUnsignedWhenEquivalentPass"),
];

fn optimize(rw: &mut Rewriter, root: Op) {
    let ranges = IntRanges::of(rw, root);
    for op in Vec::from_iter(root.post_order(rw)) {
        if !op.has(rw, Trait::ConstantLike) {
            rw.focus(op);
            for result in op.results(rw) {
                use_constant(rw, result, &ranges);
            }
        }
        for block in List::from_iter(op.regions(rw).iter().flat_map(|region| region.blocks(rw))) {
            rw.set_place(block.first(rw).map_or(Place::End(block), Place::Before));
            for argument in block.arguments(rw) {
                use_constant(rw, argument, &ranges);
            }
        }
        if (op.is::<RemSI>(rw) || op.is::<RemUI>(rw)) && op.is_used(rw) {
            let dividend = op.operand(rw, 0);
            let modulus = rw.int(op.operand(rw, 1)).and_then(|modulus| modulus.to_i64());
            let is_below = ranges
                .get(dividend)
                .zip(modulus)
                .is_some_and(|(range, modulus)| range.is_non_negative() && range.signed[1] < modulus.into());
            if is_below && dividend.defining_op(rw) != Some(op) {
                let law = "x mod m  =>  x, where x is in 0..m";
                rw.lawful_step("drop-remainder", law, |rw| rw.replace_op(op, &[dividend]));
            }
        }
    }
}

fn use_constant(rw: &mut Rewriter, value: Value, ranges: &IntRanges) {
    let ty = value.ty(rw);
    let is_signless = lane(rw, ty).is_index(rw) || lane(rw, ty).signless_width(rw).is_some();
    let Some(constant) = ranges.constant_of(rw, value).filter(|_| is_signless && value.is_used(rw)) else {
        return;
    };
    let dialect = value.defining_op(rw).and_then(|op| rw.cx().dialect(op.def(rw).dialect()));
    let own = dialect.and_then(|dialect| dialect.interfaces.get::<Materialize>());
    rw.use_loc(value.loc(rw));
    rw.lawful_step("use-only-value", "An integer that can have just one value  =>  that constant", |rw| {
        if let Some(made) =
            own.and_then(|Materialize(make)| make(rw, constant, ty)).or_else(|| materialize(rw, constant, ty))
        {
            rw.replace_value(value, made.result_at(rw, 0));
        }
    });
}

/// The state of the unsigned op that does what a signed one does where nothing is negative.
fn as_unsigned(ir: &Ir, op: Op) -> Option<OpState> {
    const TWINS: [(&str, &str); 7] = [
        (DivSI::NAME, DivUI::NAME),
        (CeilDivSI::NAME, CeilDivUI::NAME),
        (FloorDivSI::NAME, DivUI::NAME),
        (RemSI::NAME, RemUI::NAME),
        (MinSI::NAME, MinUI::NAME),
        (MaxSI::NAME, MaxUI::NAME),
        (ExtSI::NAME, ExtUI::NAME),
    ];
    let old = op.state(ir);
    if let Some(cmp) = op.cast::<CmpI>(ir) {
        let unsigned = match cmp.predicate(ir) {
            IntPredicate::Slt => IntPredicate::Ult,
            IntPredicate::Sle => IntPredicate::Ule,
            IntPredicate::Sgt => IntPredicate::Ugt,
            IntPredicate::Sge => IntPredicate::Uge,
            _ => return None,
        };
        let mut state = old;
        state.set(ir, "predicate", unsigned.into_attr(ir));
        return Some(state);
    }
    let (_, twin) = TWINS.iter().find(|(signed, _)| *signed == op.name(ir))?;
    let mut state = OpState::new(ir, ir.op_kind(twin));
    state.operands = old.operands;
    state.results = old.results;
    state.attributes = old.attributes;
    Some(state)
}

fn make_unsigned(rw: &mut Rewriter, op: Op, unsigned: OpState, ranges: &IntRanges) {
    if !op
        .operand_slice(rw)
        .iter()
        .all(|&operand| ranges.get(operand).is_some_and(|range| range.is_non_negative()))
    {
        return rw.explain(&[op], &|| "{0} stays signed, since an operand may be negative".into());
    }
    rw.focus(op);
    rw.lawful_step(
        "make-unsigned",
        "A signed op on numbers that are not negative  =>  the unsigned one",
        |rw| {
            let new = rw.create_op(&unsigned);
            rw.replace_op(op, &[new.result_at(rw, 0)]);
        },
    );
}
