//! `promote-buffers-to-stack`

use irlab_base::dlti::DataLayout;
use irlab_kit::prelude::*;
use irlab_kit::stack::{Repetition, is_frame, repetition};
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};

use super::reach::Reach;
use crate::memref::{Alloc, Alloca, Rank, ranked};

pub const PASS: PassDef = PassDef::new(
    "promote-buffers-to-stack",
    "Allocate small buffers that stay in their function on the stack.",
    prepare,
)
.titled("PromoteBuffersToStackPass")
.with_options(&[
    OptionDef::new("max-alloc-size-in-bytes", OptionKind::Integer, "1024", "The size of the largest buffer."),
    OptionDef::new(
        "max-rank-of-allocated-memref",
        OptionKind::Integer,
        "1",
        "The highest rank of a buffer whose dynamic sizes are each a `memref.rank`.",
    ),
]);

#[derive(Clone, Copy)]
struct Limits {
    bytes: i64,
    rank: i64,
}

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let limits = Limits {
        bytes: options.integer("max-alloc-size-in-bytes"),
        rank: options.integer("max-rank-of-allocated-memref"),
    };
    Ok(Box::new(move |rw, root, _| {
        let allocations: Vec<Alloc> = root.pre_order(rw).filter_map(|op| op.cast(rw)).collect();
        let mut symbols = Symbols::default();
        for op in allocations {
            let promoted = check(rw, &mut symbols, op, limits)
                .and_then(|()| rw.transaction("promote-to-stack", |rw| promote(rw, op)));
            if let Err(why) = promoted {
                why.explain(rw, &[op.op()], "{0} stays on the heap");
            }
        }
        Ok(())
    }))
}

fn check(ir: &Ir, symbols: &mut Symbols, op: Alloc, limits: Limits) -> Matched {
    let memref = ranked(ir, op.memref(ir));
    let fits = |count: i64| {
        let element = DataLayout::at(ir, op.op()).footprint(memref.element);
        element.is_some_and(|element| i128::from(count) * i128::from(element.bytes()) <= limits.bytes.into())
    };
    if memref.shape.contains(&DYNAMIC) {
        let are_ranks = op.sizes(ir).iter().all(|size| size.producer::<Rank>(ir).is_some());
        require(are_ranks && memref.shape.len() as i64 <= limits.rank, "its size is not known to be small")?;
    } else {
        require(op.memref(ir).ty(ir).element_count(ir).is_some_and(fits), "it is too large")?;
    }
    require(repetition(ir, op.op()) == Repetition::AtMostOnce, "the stack would grow with each iteration")?;
    let frame = op.ancestors(ir).find(|&outer| is_frame(ir, outer)).or_miss("it is in no function")?;
    let reach = Reach::of(ir, symbols, op.memref(ir))?;
    require(!reach.exits.contains(&frame), "the buffer outlives its frame")?;
    reach.require_contained()
}

fn promote(rw: &mut Rewriter, op: Alloc) -> Matched {
    rw.focus(op.op());
    let ty = op.memref(rw).ty(rw);
    let new = rw.create(Alloca::draft().sizes(&op.sizes(rw)).symbols(&op.symbols(rw)).result(ty));
    rw.set_dictionary(new.op(), op.dictionary(rw));
    rw.set_attribute(new.op(), "alignment", op.attribute(rw, "alignment"));
    rw.replace(op, [new.memref(rw)])
}
