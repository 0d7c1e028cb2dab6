//! An op that only rearranges empty tensors gives an empty one.

use irlab_kit::prelude::*;

use super::{CollapseShape, Concat, Empty, ExpandShape, ExtractSlice};

patterns!(
    /// A slice, a reshape or a concatenation of empty tensors  =>  empty
    #[roots(CollapseShape, Concat, ExpandShape, ExtractSlice)]
    fn rearrange_empty(rw: &mut Rewriter, op: Op) -> Matched {
        let is_empty =
            |&operand: &Value| !is_tensor(rw, operand.ty(rw)) || operand.producer::<Empty>(rw).is_some();
        require(op.operand_slice(rw).iter().all(is_empty), "an operand has elements")?;
        let result = op.result_at(rw, 0);
        let sizes = super::reify::reify(rw, result)?;
        let empty = rw.value(Empty::new(rw, result.ty(rw), &sizes));
        super::replace_by_cast(rw, op, empty)
    }
);
