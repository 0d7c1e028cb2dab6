//! Destination style: an op is given the tensors or buffers that it writes to. For each such tensor it
//! has a result, which is that tensor as it is afterwards.

use std::ops::Range;

use super::checks::match_types;
use crate::prelude::*;
use crate::tensor;

/// The interface of an op in destination style: which of its operands are its destinations.
pub struct Destinations(pub fn(&Ir, Op) -> Range<usize>);

pub fn destinations(ir: &Ir, op: Op) -> Range<usize> {
    op.interface(ir).map_or(0..0, |Destinations(range)| range(ir, op))
}

/// The position of the operand that a result is the new state of.
pub fn tied_operand(ir: &Ir, result: Value) -> Option<usize> {
    let op = result.defining_op(ir)?;
    destinations(ir, op).filter(|&index| is_tensor(ir, op.operand(ir, index).ty(ir))).nth(result.position(ir))
}

/// The results that an op with these destinations has.
pub fn result_types(ir: &Ir, destinations: &[Value]) -> List<Type> {
    ir.types(destinations).into_iter().filter(|&ty| is_tensor(ir, ty)).collect()
}

pub fn verify(ir: &Ir, op: Op) -> Result {
    let outputs = &op.operand_slice(ir)[destinations(ir, op)];
    for ty in ir.types(outputs) {
        let is_array = ty.element(ir).is_some() && !ty.is::<VectorType>(ir);
        ensure!(is_array, "expected each destination to be a tensor or a memref, not {}", ty);
    }
    match_types("result", &op.result_types(ir), "its destination tensors need", &result_types(ir, outputs))
}

/// Gives an op other operands, and casts its results back from the types that follow from those.
pub fn retype(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Matched<Op> {
    let mut state = op.state(rw);
    (state.operands, state.results) = (operands.into(), result_types(rw, &operands[destinations(rw, op)]));
    let new = super::flow::remake(rw, op, state);
    let results =
        new.results(rw).zip(op.result_types(rw)).map(|(result, ty)| tensor::cast_to(rw, result, ty));
    let results = List::from_iter(results);
    rw.replace(op, results).map(|()| new)
}

/// The operands of an op, without the casts that only forget. It misses if there is none.
pub fn without_casts(ir: &Ir, op: Op) -> Matched<List<Value>> {
    let better = |&operand: &Value| tensor::better_known(ir, operand).unwrap_or(operand);
    let operands: List<Value> = op.operand_slice(ir).iter().map(better).collect();
    require(*operands != *op.operand_slice(ir), "no operand is a cast that only forgets")?;
    Ok(operands)
}
