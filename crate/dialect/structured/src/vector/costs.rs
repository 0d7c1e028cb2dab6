//! How much arithmetic the ops do that combine lanes.

use irlab_kit::prelude::*;
use irlab_run::Arithmetic;

use super::*;

const ONE_PER_SOURCE_LANE: Arithmetic = Arithmetic(|ir, op| volume(sizes(ir, op.operand(ir, 0))));
const TWO_PER_RESULT_LANE: Arithmetic =
    Arithmetic(|ir, op| volume(sizes(ir, op.result_at(ir, 0))).saturating_mul(2));

pub const ATTACHMENTS: &[Attachment] = &[
    Attachment::to_op::<Reduction>(&ONE_PER_SOURCE_LANE),
    Attachment::to_op::<MultiReduction>(&ONE_PER_SOURCE_LANE),
    Attachment::to_op::<Fma>(&TWO_PER_RESULT_LANE),
    Attachment::to_op::<OuterProduct>(&TWO_PER_RESULT_LANE),
    Attachment::to_op::<Contract>(&Arithmetic(|ir, op| {
        let loops = op.cast::<Contract>(ir).and_then(|op| op.loops(ir).ok()).unwrap_or_default().0;
        loops.iter().fold(2, |count, size| size.0.saturating_mul(count))
    })),
];
