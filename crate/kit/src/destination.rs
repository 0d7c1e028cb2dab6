//! Destination style: an op is given the tensors or buffers that it writes to. For each such tensor it
//! has a result, which is that tensor as it is afterwards.

use std::ops::Range;

use crate::checks::match_types;
use crate::prelude::*;

/// The interface of an op in destination style: which of its operands are its destinations.
pub struct DestinationStyle(pub fn(&Ir, Op) -> Range<usize>);

pub fn destinations(ir: &Ir, op: Op) -> Range<usize> {
    op.interface(ir).map_or(0..0, |DestinationStyle(range)| range(ir, op))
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
