//! Vectors. LLVM's have one dimension, so one of any rank is an array of rows, and each op is spelled
//! out row by row.

mod combine;
mod elements;
mod memory;
mod print;
mod rearrange;
mod rows;

use irlab_kit::prelude::*;
use irlab_structured::vector::{Gather, Mask, Transfer};

use super::emit::Emitter;

pub const TABLES: super::Tables = &[
    PATTERNS,
    combine::PATTERNS,
    elements::PATTERNS,
    memory::PATTERNS,
    print::PATTERNS,
    rearrange::PATTERNS,
];

/// Computes the results of an op, under the `vector.mask` that it may stand in.
type Maskable = fn(&mut Emitter, Op, Option<Mask>) -> Matched<List<Value>>;

fn lower_unmasked(rw: &mut Rewriter, op: Op, lower: Maskable) -> Matched {
    require(Mask::around(rw, op).is_none(), "the `vector.mask` around it is not lowered")?;
    let results = lower(&mut Emitter::new(rw)?, op, None)?;
    rw.replace(op, results)
}

/// A mask around no op gives what it yields, but for the lanes that come from its passthru value.
fn lower_empty_mask(e: &mut Emitter, mask: Mask) -> Matched {
    let mut values = mask.body(e).ops(e).next().or_miss("its region is empty")?.operands(e);
    if let Some(kept) = mask.passthru(e) {
        require(
            bools_like(e, kept.ty(e)) == mask.mask(e).ty(e),
            "the mask has another shape than the value",
        )?;
        let bits = e.rows(mask.mask(e))?.rows;
        let given = e.rows(values[0])?.rows;
        let other = e.rows(kept)?.rows;
        values[0] = e.of_rows(kept, &mut |e, row, _| Ok(e.choose(bits[row], given[row], other[row])))?;
    }
    e.rw.replace(mask, values)
}

patterns!(
    /// mask(m) { op }  =>  op, on the lanes that m sets
    fn lower_masked(rw: &mut Rewriter, mask: Mask) -> Matched {
        let Some(op) = mask.masked(rw) else { return lower_empty_mask(&mut Emitter::new(rw)?, mask) };
        let is_access = Transfer::of(rw, op).is_some() || op.is::<Gather>(rw);
        let lower: Maskable = if is_access { memory::access } else { combine::combine_lanes };
        let results = lower(&mut Emitter::new(rw)?, op, Some(mask))?;
        rw.replace(mask, results)
    }
);
