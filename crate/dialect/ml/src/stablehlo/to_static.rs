//! From the ops that take sizes as operands to those that state them.

use irlab_ir::check_alone;
use irlab_kit::prelude::*;

use super::*;
use crate::constants::{dense_integers, integers_of};

patterns!(
    /// An op that takes its shape as an operand, and whose type has it  =>  the static op
    #[roots(DynamicReshape, DynamicBroadcastInDim, DynamicIota)]
    fn fix_shape(rw: &mut Rewriter, op: rules::Computation) -> Matched {
        let ty = op.result(rw).ty(rw);
        require(ty.static_shape(rw).is_some(), "its shape is not static")?;
        if let Some(iota) = op.cast::<DynamicIota>(rw) {
            let dimension = rw.int_attr(rw.int_type(64), iota.dimension(rw));
            return rw.replace_with(op, Iota::draft().dimension(dimension).result(ty));
        }
        let input = op.operand(rw, 0);
        match op.cast::<DynamicBroadcastInDim>(rw).map(|broadcast| broadcast.dimensions(rw)) {
            Some(dimensions) => {
                rw.replace_with(op, BroadcastInDim::of([input]).dimensions(Integers(dimensions)).result(ty))
            }
            None => rw.replace_with(op, Reshape::of([input]).result(ty)),
        }
    }

    /// dynamic_pad(x, value, constants)  =>  pad(x, value)
    fn fix_padding(rw: &mut Rewriter, op: DynamicPad) -> Matched {
        let [Some(low), Some(high), Some(interior)] =
            [2, 3, 4].map(|operand| integers_of(rw, op.operand(rw, operand)))
        else {
            return miss("its amounts are not constant");
        };
        let mut draft = Pad::of([op.input(rw), op.padding_value(rw)]).result(op.result(rw).ty(rw));
        let pad = rw.create(draft.low(Integers(low)).high(Integers(high)).interior(Integers(interior)));
        replace_if_valid(rw, op.op(), pad.op())
    }

    /// dynamic_gather(x, indices, constant)  =>  gather(x, indices)
    fn fix_slice_sizes(rw: &mut Rewriter, op: DynamicGather) -> Matched {
        let sizes = integers_of(rw, op.slice_sizes(rw)).or_miss("its sizes are not constant")?;
        replace_last_operand(rw, op.op(), Gather::NAME, "slice_sizes", rw.int_array(64, sizes))
    }

    /// dynamic_conv(x, kernel, constant)  =>  convolution(x, kernel)
    fn fix_window_padding(rw: &mut Rewriter, op: DynamicConv) -> Matched {
        let edges = integers_of(rw, op.amounts(rw)).or_miss("its padding is not constant")?;
        let padding = dense_integers(rw, shape_of(rw, op.amounts(rw)), rw.int_type(64), &edges);
        replace_last_operand(rw, op.op(), Convolution::NAME, "padding", padding)
    }
);

/// Replaces an op by one of another name, which has a property in place of the last operand.
fn replace_last_operand(rw: &mut Rewriter, op: Op, name: &str, property: &str, value: Attr) -> Matched {
    let mut state = OpState::new(rw, rw.op_kind(name));
    state.operands = op.operands(rw);
    state.operands.pop();
    state.results = op.result_types(rw);
    state.set(rw, property, value);
    for (own, &value) in op.def(rw).properties.iter().zip(op.properties(rw)) {
        if let Some(value) = value {
            state.set(rw, &*own.name, value);
        }
    }
    let new = rw.create_op(&state);
    replace_if_valid(rw, op, new)
}

fn replace_if_valid(rw: &mut Rewriter, op: Op, new: Op) -> Matched {
    require(check_alone(rw, new).is_ok(), "its constant operands do not fit its types")?;
    rw.replace(op, new.results(rw))
}
