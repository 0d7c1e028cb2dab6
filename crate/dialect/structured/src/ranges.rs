//! The ranges of the integers that loops count, and that ops on arrays give.

use irlab_ir::View;
use irlab_ir::affine::{AffineExpr, AffineKind, AffineMap, AffineOp};
use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_kit::prelude::*;
use irlab_kit::ranges::{InferIntRange, InferVariableRange, IntRange, of_moved_lanes};

use crate::{affine, memref, scf, tensor, vector};

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<affine::Apply>(&InferIntRange(|ir, op, x| {
        let map = affine::Apply::wrap(op).map(ir);
        of_expression(map, &map.results[0], x)
    })),
    Attachment::to_op::<affine::For>(&InferVariableRange(|ir, op, _, _| {
        let (lower, upper) = affine::For::wrap(op).constant_bounds(ir)?;
        counted(64, Signed, lower.into(), upper.into())
    })),
    Attachment::to_op::<memref::Dim>(&SIZE),
    Attachment::to_op::<scf::For>(&InferVariableRange(|ir, op, _, x| {
        let reading = if scf::For::wrap(op).is_unsigned(ir) { Unsigned } else { Signed };
        counted(x[0].width, reading, x[0].ends(reading)[0], x[1].ends(reading)[1])
    })),
    Attachment::to_op::<scf::Forall>(&InferVariableRange(|ir, op, variable, x| {
        of_grid(ir, op, scf::Forall::wrap(op).bounds(ir).get(variable.position(ir))?, x)
    })),
    Attachment::to_op::<scf::Parallel>(&InferVariableRange(|ir, op, variable, x| {
        of_grid(ir, op, scf::Parallel::wrap(op).bounds(ir).get(variable.position(ir))?, x)
    })),
    Attachment::to_op::<tensor::Dim>(&SIZE),
    Attachment::to_op::<vector::Broadcast>(&of_moved_lanes::<1>()),
    Attachment::to_op::<vector::Extract>(&of_moved_lanes::<1>()),
    Attachment::to_op::<vector::Insert>(&of_moved_lanes::<2>()),
    Attachment::to_op::<vector::ShapeCast>(&of_moved_lanes::<1>()),
    Attachment::to_op::<vector::Transpose>(&of_moved_lanes::<1>()),
    Attachment::to_op::<vector::Step>(&InferIntRange(|ir, op, _| {
        match vector::dims_of(ir, op.result_at(ir, 0))[0] {
            (length, false) => IntRange::between(64, Signed, [0, i128::from(length) - 1]),
            _ => IntRange::full(64),
        }
    })),
];

const SIZE: InferIntRange = InferIntRange(|ir, op, x| {
    let any = [0, i64::MAX.into()];
    let [first, last] = x[1].signed;
    let asked = (0..)
        .zip(shape_of(ir, op.operand(ir, 0)))
        .filter(|(dimension, _)| (first..=last).contains(dimension));
    let sizes = asked.map(|(_, &size)| {
        IntRange::between(64, Signed, if size == DYNAMIC { any } else { [size.into(); 2] })
    });
    sizes.reduce(IntRange::union).unwrap_or(IntRange::between(64, Signed, any))
});

/// The range of a variable that counts up, unless its loop never runs.
fn counted(width: u32, reading: Reading, lower: i128, upper: i128) -> Option<IntRange> {
    (lower < upper).then(|| IntRange::between(width, reading, [lower, upper - 1]))
}

fn of_grid(ir: &Ir, op: Op, bounds: &scf::Bounds, operands: &[IntRange]) -> Option<IntRange> {
    let ends = |bound: OpFoldResult| match bound {
        OpFoldResult::Static(number) => Some([number.into(); 2]),
        OpFoldResult::Dynamic(value) => {
            Some(operands[op.operand_slice(ir).iter().position(|&it| it == value)?].signed)
        }
    };
    counted(64, Signed, ends(bounds.lower)?[0], ends(bounds.upper)?[1])
        .filter(|_| ends(bounds.step).is_some_and(|step| step[0] > 0))
}

fn of_expression(map: &AffineMap, expr: &AffineExpr, operands: &[IntRange]) -> IntRange {
    let (op, left, right) = match expr.kind() {
        AffineKind::Constant(number) => return IntRange::between(64, Signed, [(*number).into(); 2]),
        AffineKind::Variable(variable) => return operands[map.position(*variable)],
        AffineKind::Binary(op, left, right) => {
            (op, of_expression(map, left, operands), of_expression(map, right, operands))
        }
    };
    let [low, high] = left.signed;
    match op {
        AffineOp::Add => left.at_corners(right, Signed, false, i128::checked_add),
        AffineOp::Mul => left.at_corners(right, Signed, false, i128::checked_mul),
        _ if right.signed[0] <= 0 => IntRange::full(64),
        AffineOp::FloorDiv => left.at_corners(right, Signed, false, i128::checked_div_euclid),
        AffineOp::CeilDiv => left.at_corners(right, Signed, false, |a, b| Some(-(-a).div_euclid(b))),
        AffineOp::Mod => match right.signed {
            [least, most] if least == most && low.div_euclid(most) == high.div_euclid(most) => {
                IntRange::between(64, Signed, [low, high].map(|end| end.rem_euclid(most)))
            }
            [_, most] => IntRange::between(64, Signed, [0, most - 1]),
        },
    }
}
