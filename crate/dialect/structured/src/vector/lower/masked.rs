//! `lower-vector-mask`: gives the mask of a `vector.mask` to the access inside it.

use irlab_base::arith::AndI;
use irlab_kit::passes::{Traversal, greedily};

use super::*;

pub const PASS: PassDef = PassDef::new(
    "lower-vector-mask",
    "Give the mask of a `vector.mask` to the transfer or gather inside it.",
    |cx, _| greedily(cx, &[PATTERNS, &[REMOVE_MASK]].concat(), Traversal::BottomUp),
)
.titled("LowerVectorMaskPass")
.lowering(&["vector.mask"], &["vector.transfer_read", "vector.transfer_write"]);

patterns!(
    /// mask(m) { transfer }  =>  the transfer, with m as its own mask
    fn move_mask_into_transfer(rw: &mut Rewriter, op: Mask) -> Matched {
        let inner =
            op.masked(rw).and_then(|inner| Transfer::of(rw, inner)).or_miss("it masks no transfer")?;
        let mut parts = TransferParts::of(rw, inner);
        require(
            !parts.base.ty(rw).element_or_self(rw).is::<VectorType>(rw),
            "the elements of its source are vectors",
        )?;
        let mask = op.mask(rw);
        parts.mask = Some(parts.mask.map_or(mask, |own| rw.value(AndI::of([own, mask]))));
        let mut result = super::transfer::remake(rw, inner, &parts);
        if let Some((read, kept)) = result.zip(op.passthru(rw)) {
            let is_aligned = parts.axes.is_sorted() && bools_like(rw, read.ty(rw)) == mask.ty(rw);
            require(is_aligned, "the mask is not laid out as the passthru value")?;
            result = Some(rw.value(Select::of([mask, read, kept])));
        }
        rw.replace(op, result)
    }

    /// mask(m) { gather(own) }  =>  gather(m & own)
    fn move_mask_into_gather(rw: &mut Rewriter, op: Mask) -> Matched {
        let gather =
            op.masked(rw).and_then(|inner| inner.cast::<Gather>(rw)).or_miss("it masks no gather")?;
        let mut state = gather.state(rw);
        let last = state.operands.len() - 1;
        if mask_value(rw, gather.mask(rw)) == Some(true) {
            // No lane comes from its own last operand, and those that are masked off may hold anything.
            state.operands[last - 1] = op.mask(rw);
            state.operands[last] = zeros(rw, result_type(rw, gather));
        } else {
            state.operands[last - 1] = rw.value(AndI::of([gather.mask(rw), op.mask(rw)]));
        }
        let new = rw.create_op(&state);
        rw.replace(op, new.results(rw))
    }
);
