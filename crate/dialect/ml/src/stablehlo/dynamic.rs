//! The ops that take a shape as an operand, which JAX prints for symbolic sizes.

use irlab_kit::prelude::*;

use super::attributes::GatherNumbersAttr;
use super::convolution::Convolving;
use super::indexing::check_gather;
use super::rules::*;
use super::shaping::{check_broadcast, verify_reshape};
use super::syntax::{Keywords, Plain};
use crate::shape::*;

families! {
    /// Each of its operands of [`Extents`] has a number for each dimension of the result.
    WithExtents: OnOperand + Plain { verify_local: verify_extents }
}

ops! {
    /// The same elements in a shape that is an operand.
    DynamicReshape = "stablehlo.dynamic_reshape": WithExtents {
        operands: { output_shape: Extents }
        verify_local: verify_reshape,
    }

    /// A `broadcast_in_dim` to a shape that is an operand.
    DynamicBroadcastInDim = "stablehlo.dynamic_broadcast_in_dim": WithExtents {
        operands: { output_dimensions: Extents }
        properties: {
            dimensions as "broadcast_dimensions": I64Array,
            known_expanding_dimensions: Optional(I64Array),
            known_nonexpanding_dimensions: Optional(I64Array),
        }
        verify_local: |ir, op: DynamicBroadcastInDim| {
            check_broadcast(ir, op.input(ir), op.result(ir), &op.dimensions(ir))
        },
        implements: Keywords(&[("dims", "broadcast_dimensions")]),
    }

    /// A `slice` whose bounds are operands.
    RealDynamicSlice = "stablehlo.real_dynamic_slice": WithExtents {
        operands: { start_indices: Extents, limit_indices: Extents, strides: Extents }
        verify_local: keeps_rank,
    }

    /// A `pad` whose amounts are operands.
    DynamicPad = "stablehlo.dynamic_pad": OnOperand + Plain {
        operands: { padding_value: Tensor, low: Extents, high: Extents, interior: Extents }
        verify_local: verify_pad,
    }

    /// A `gather` whose slice sizes are an operand.
    DynamicGather = "stablehlo.dynamic_gather": OnOperand {
        operands: { start_indices: Ints, slice_sizes: Extents }
        properties: { numbers as "dimension_numbers": GatherNumbersAttr, indices_are_sorted: Optional(BoolOrFalse) }
        verify_local: verify_gather,
    }

    /// A `convolution` whose padding is an operand.
    DynamicConv = "stablehlo.dynamic_conv": Convolving {
        operands: { amounts: Ints }
        verify_local: |ir, op: DynamicConv| {
            check_shape(ir, "padding", op.amounts(ir), &[rank_of(ir, op.lhs(ir)) as i64 - 2, 2])
        },
    }

    /// An `iota` of a shape that is an operand.
    DynamicIota = "stablehlo.dynamic_iota": Computation + Plain {
        operands: { output_shape: Extents }
        properties: { dimension as "iota_dimension": Dimension }
        verify_local: verify_iota,
        implements: Keywords(&[("dim", "iota_dimension")]),
    }
}

fn check_extents(ir: &Ir, op: Op, first: usize) -> Result {
    let rank = rank_of(ir, op.result_at(ir, 0)) as i64;
    op.operand_slice(ir)[first..].iter().try_for_each(|&list| check_shape(ir, "list of sizes", list, &[rank]))
}

fn verify_extents(ir: &Ir, op: Op) -> Result {
    check_extents(ir, op, 1)
}

fn keeps_rank(ir: &Ir, op: OnOperand) -> Result {
    let input = op.input(ir);
    check_result(ir, op.result(ir), &vec![DYNAMIC; rank_of(ir, input)], element_of(ir, input))
}

fn verify_pad(ir: &Ir, op: DynamicPad) -> Result {
    check_shape(ir, "padding value", op.padding_value(ir), &[])?;
    check_element(ir, "padding value", op.padding_value(ir), element_of(ir, op.input(ir)))?;
    check_extents(ir, op.op(), 2)?;
    keeps_rank(ir, *op)
}

fn verify_iota(ir: &Ir, op: DynamicIota) -> Result {
    check_extents(ir, op.op(), 0)?;
    check_dimensions("`dim`", &[op.dimension(ir)], rank_of(ir, op.result(ir)))
}

fn verify_gather(ir: &Ir, op: DynamicGather) -> Result {
    let rank = rank_of(ir, op.input(ir));
    check_shape(ir, "slice sizes", op.slice_sizes(ir), &[rank as i64])?;
    check_gather(ir, *op, op.numbers(ir), &vec![DYNAMIC; rank])
}
