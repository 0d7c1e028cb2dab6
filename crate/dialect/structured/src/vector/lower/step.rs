//! `vector.step`, to a constant.

use irlab_base::arith::Constant;
use irlab_kit::prelude::*;

use super::unrolled;
use crate::vector::{Step, dims, result_type};

patterns!(
    /// step  =>  [0, 1, …]
    fn spell_out_steps(rw: &mut Rewriter, op: Step) -> Matched {
        let ty = result_type(rw, op);
        let steps = unrolled(dims(rw, ty)[0])?.map(|step| Int::new(64, step));
        rw.replace_with(op, Constant::new(DenseElementsAttr::from_ints(rw, ty, steps).intern(rw)))
    }
);
