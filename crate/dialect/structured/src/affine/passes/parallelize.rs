//! Turns loops whose iterations are independent into `affine.parallel`.

use irlab_ir::EffectKind;
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef};

use super::{Aliases, Arguments, Refusal};
use crate::affine::{Access, For, Parallel};
use crate::memref::AtomicKind;

pub const PASS: PassDef = PassDef::new(
    "affine-parallelize",
    "Make affine loops parallel where their iterations are independent.",
    |_, options| {
        let limit = options.integer("max-nested");
        let reductions =
            if options.switch("parallel-reductions") { Reductions::Reorder } else { Reductions::Refuse };
        super::runner(Arguments::Separate, move |rw, root, aliases| {
            for op in root.pre_order(rw).filter_map(|op| op.cast::<For>(rw)).collect::<Vec<_>>() {
                if op.ancestors(rw).filter(|outer| outer.is::<Parallel>(rw)).count() as u64 >= limit as u64 {
                    continue;
                }
                rw.lawful_step("parallelize-loop", "affine.for  =>  affine.parallel", |rw| {
                    if let Err(reason) = parallelize(rw, aliases, op, reductions) {
                        reason.explain(rw, &[op.op()], "{0} stays sequential");
                    }
                });
            }
        })
    },
)
.titled("AffineParallelize")
.with_options(OPTIONS);

#[rustfmt::skip]
const OPTIONS: &[OptionDef] = &[
    OptionDef::new("max-nested", OptionKind::Integer, "4294967295", "How many parallel loops may be nested."),
    OptionDef::new("parallel-reductions", OptionKind::Switch, "false", "Also take loops that reduce the values they carry, in any order."),
];

/// What to do with a loop that reduces the values that it carries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reductions {
    Refuse,
    Reorder,
}

/// Replaces a loop by a parallel one, if its iterations are independent. It refuses before any change.
pub fn parallelize(
    rw: &mut Rewriter,
    aliases: &mut Aliases,
    op: For,
    reductions: Reductions,
) -> Result<Parallel, Refusal> {
    let old = body_of(rw, op.body(rw))?;
    let initial = op.initial(rw);

    require(
        reductions == Reductions::Reorder || initial.is_empty(),
        "it carries values, and `parallel-reductions` is off",
    )?;
    let reductions: Option<Vec<_>> = (0..initial.len()).map(|at| reduction(rw, old, at)).collect();
    let reductions = reductions.or_miss("it carries a value that is no plain reduction")?;
    if let Some(obstacle) = aliases.carried_by(rw, op) {
        return Err(obstacle.into());
    }
    let is_affine = op.has_only_effects(rw, &|inner, effect| {
        effect.kind == EffectKind::Allocate || Access::of(rw, inner).is_some()
    });
    require(is_affine, "it has effects other than affine loads and stores")?;

    rw.focus(op.op());
    let kinds: List<_> = reductions.iter().map(|&(kind, _, value)| (kind, value.ty(rw))).collect();
    let new = Parallel::build(rw, [op.lower(rw), op.upper(rw)], op.step(rw), &kinds);
    rw.move_blocks(op.body(rw), new.body(rw), None);
    for (at, &(_, combiner, value)) in reductions.iter().enumerate() {
        rw.set_operand(old.end, at, value);
        rw.move_op(combiner, Place::Before(op.op()));
        rw.set_operands(combiner, &[initial[at], new.result_at(rw, at)]);
        // That no partial result overflowed in one order says nothing of another.
        if combiner.property::<AnyAttr>(rw, "overflowFlags").is_some() {
            rw.set_attribute(
                combiner,
                "overflowFlags",
                Some(irlab_base::arith::Overflow { bits: 0 }.intern(rw)),
            );
        }
    }
    rw.erase_arguments(old.block, |at| at > 0);
    rw.replace(op, List::from_iter(reductions.iter().map(|(_, combiner, _)| combiner.result_at(rw, 0))))?;
    Ok(new)
}

/// How a carried value is combined, by which op, and with what, if nothing else looks at it.
pub(super) fn reduction(ir: &Ir, body: Body, at: usize) -> Option<(AtomicKind, Op, Value)> {
    let carried = body.block.argument(ir, at + 1);
    let next = body.end.operand(ir, at);
    let combiner = next.defining_op(ir).filter(|_| carried.has_one_use(ir) && next.has_one_use(ir))?;
    let mut kinds = (0..).map_while(|number| AtomicKind::decode(ir, ir.int_attr(ir.int_type(64), number)));
    let kind = kinds.find(|kind| kind.op_name().is_some_and(|name| name == combiner.name(ir)))?;
    let side = combiner.operand_slice(ir).iter().position(|&operand| operand == carried)?;
    Parallel::can_reduce(ir, kind, next.ty(ir)).then(|| (kind, combiner, combiner.operand(ir, 1 - side)))
}
