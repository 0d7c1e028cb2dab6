//! What an op knows of the sizes of its results.

use crate::destination::tied_operand;
use crate::prelude::*;

/// The interface of an op that can tell the shape of a result from its operands, as MLIR's
/// `ReifyRankedShapedTypeOpInterface` does. An op in destination style needs none.
pub struct ReifyResultShapes(pub fn(&Ir, Op, Value) -> Option<ResultShape>);

pub enum ResultShape {
    /// That of an operand.
    Like(Value),
    Sizes(List<OpFoldResult>),
}

/// For an op whose operands start with one for each dynamic size of its result.
pub const SIZES_ARE_OPERANDS: ReifyResultShapes = ReifyResultShapes(|ir, op, result| {
    Some(ResultShape::Sizes(OpFoldResult::list(shape_of(ir, result), op.operand_slice(ir))))
});

/// The shape of a value in terms of the operands of the op that made it.
pub fn reify_shape(ir: &Ir, value: Value) -> Option<ResultShape> {
    let op = value.defining_op(ir)?;
    match op.interface(ir) {
        Some(ReifyResultShapes(reify)) => reify(ir, op, value),
        None => Some(ResultShape::Like(op.operand(ir, tied_operand(ir, value)?))),
    }
}
