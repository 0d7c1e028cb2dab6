//! The ops that make masks, down to comparisons and constants.

use irlab_base::arith::{AndI, CmpI, Constant, IndexCast, IntPredicate, SubI, index_constant};
use irlab_rewrite::Pattern;

use super::*;
use crate::tensor;

/// The patterns that take `create_mask` to rank 1, and `constant_mask` to constants.
pub fn patterns() -> Vec<Pattern> {
    [UNROLL_MASK, SPELL_OUT_MASK].concat()
}

/// The patterns that turn masks of rank 1, and the bounds of transfers, into comparisons of indices of this width.
pub fn materialization(index_width: u32) -> Vec<Pattern> {
    let law = "create_mask(n)  =>  [0, 1, …] < broadcast(n)";
    let compare = Pattern::new("materialize_mask", CreateMask::NAME, law, move |rw, op| {
        let dims = dims(rw, result_type(rw, op));
        require(dims.len() <= 1, "it has several dimensions")?;
        let steps = unrolled(dims.first().copied().unwrap_or(UNIT))?.map(|step| Int::new(index_width, step));
        let ty = vector_of(rw, &dims, rw.int_type(index_width));
        let steps = rw.value(Constant::new(DenseElementsAttr::from_ints(rw, ty, steps).intern(rw)));
        let bound = rw.value(IndexCast::of([op.operand(rw, 0)]).result(scalar(rw, ty)));
        let bounds = broadcast_to(rw, bound, ty);
        rw.replace_with(op, CmpI::new(IntPredicate::Slt, steps, bounds))
    });
    [&[compare], MASK_OUT_OF_BOUNDS, SELECT_ONE_BIT].concat()
}

patterns!(
    /// create_mask(m, n)  =>  for each row i, create_mask(n) if i < m, and no lane set if not
    #[export(UNROLL_MASK)]
    fn unroll_mask(rw: &mut Rewriter, op: CreateMask) -> Matched {
        let ty = result_type(rw, op);
        let bounds = op.bounds(rw);
        require(bounds.len() > 1, "it has at most one dimension")?;
        let row_type = part_type(rw, ty, 1);
        let inside = rw.value(CreateMask::draft().bounds(&bounds[1..]).result(row_type));
        let outside = zeros(rw, row_type);
        let start = zeros(rw, ty);
        let result = assemble(rw, start, 1, &mut |rw, position| {
            let row = index_constant(rw, position[0]);
            let is_inside = rw.value(CmpI::new(IntPredicate::Slt, row, bounds[0]));
            Ok(rw.value(Select::of([is_inside, inside, outside])))
        })?;
        rw.replace(op, [result])
    }

    /// constant_mask  =>  a constant row, in each place that is within the bounds
    #[export(SPELL_OUT_MASK)]
    fn spell_out_mask(rw: &mut Rewriter, op: ConstantMask) -> Matched {
        let ty = result_type(rw, op);
        let bounds = op.mask_dim_sizes(rw);
        let first = dims(rw, ty).first().copied().unwrap_or(UNIT);
        let steps = unrolled(first)?;
        if bounds.len() == 1 {
            let bits = steps.map(|step| Int::from_bool(step < bounds[0]));
            return rw.replace_with(op, Constant::new(DenseElementsAttr::from_ints(rw, ty, bits).intern(rw)));
        }
        let inner = Integers(bounds[1..].into());
        let row = rw.value(ConstantMask::draft().mask_dim_sizes(inner).result(part_type(rw, ty, 1)));
        let mut result = zeros(rw, ty);
        for step in 0..bounds[0] {
            result = rw.value(Insert::at(row, result, &[step]));
        }
        rw.replace(op, [result])
    }

    /// A transfer of a row that may pass the end  =>  one in bounds, under create_mask(size - index)
    #[roots(TransferRead, TransferWrite)]
    #[export(MASK_OUT_OF_BOUNDS)]
    fn mask_out_of_bounds(rw: &mut Rewriter, op: Transfer) -> Matched {
        let mut parts = TransferParts::of(rw, op);
        let (&[Some(axis)], &[false]) = (&parts.axes[..], &parts.in_bounds[..]) else {
            return miss("it is not one row that may pass the end");
        };
        require(op.moves_elements(rw), "its source has another element type")?;
        Masking::place_before(rw, op);
        let size = tensor::size_value(rw, parts.base, axis);
        let room = rw.value(SubI::of([size, parts.indices[axis]]));
        let inside = rw.value(CreateMask::of([room]).result(bools_like(rw, op.vector(rw).ty(rw))));
        parts.mask = Some(parts.mask.map_or(inside, |own| rw.value(AndI::of([inside, own]))));
        parts.in_bounds[0] = true;
        rw.set_place(Place::Before(op.op()));
        super::transfer::replace_transfer(rw, op, &parts)
    }

    /// select(c, [true], [false])  =>  broadcast(c)
    #[export(SELECT_ONE_BIT)]
    fn select_one_bit(rw: &mut Rewriter, op: Select) -> Matched {
        let ty = result_type(rw, op);
        let [condition, if_true, if_false] = [0, 1, 2].map(|index| op.operand(rw, index));
        let is_bit = ty == vector_of(rw, &[UNIT], rw.bool_type()) && !is_vector(rw, condition);
        require(is_bit, "it does not choose a vector of one bit")?;
        require(
            rw.is_int(if_true, Int::is_one) && rw.is_int(if_false, Int::is_zero),
            "the bit is not its condition",
        )?;
        rw.replace_with(op, Broadcast::of([condition]).result(ty))
    }
);
