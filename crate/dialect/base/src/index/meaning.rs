//! What the ops of `index` do, where an index has 64 bits.

use irlab_run::{Operation, Promises, meanings};

use super::*;
use crate::arith::meaning::compare_ints;

meanings! { |c, op|
    Constant, BoolConstant => c.literal(op.op(), op.value(c));
    SizeOf => c.apply(op.op(), |_, _| Ok(64.into()));
    Add => c.plain(op.op(), Operation::Add);
    Sub => c.plain(op.op(), Operation::Sub);
    Mul => c.plain(op.op(), Operation::Mul);
    DivS => c.plain(op.op(), Operation::Div(Signed));
    DivU => c.plain(op.op(), Operation::Div(Unsigned));
    CeilDivS => c.plain(op.op(), Operation::CeilDiv(Signed));
    CeilDivU => c.plain(op.op(), Operation::CeilDiv(Unsigned));
    FloorDivS => c.plain(op.op(), Operation::FloorDiv);
    RemS => c.plain(op.op(), Operation::Rem(Signed));
    RemU => c.plain(op.op(), Operation::Rem(Unsigned));
    MaxS => c.plain(op.op(), Operation::Max(Signed));
    MaxU => c.plain(op.op(), Operation::Max(Unsigned));
    MinS => c.plain(op.op(), Operation::Min(Signed));
    MinU => c.plain(op.op(), Operation::Min(Unsigned));
    Shl => c.plain(op.op(), Operation::Shl);
    ShrS => c.plain(op.op(), Operation::Shr(Signed));
    ShrU => c.plain(op.op(), Operation::Shr(Unsigned));
    And => c.plain(op.op(), Operation::And);
    Or => c.plain(op.op(), Operation::Or);
    XOr => c.plain(op.op(), Operation::Xor);
    Cmp => compare_ints(c, op.op(), op.predicate(c));
    CastS => c.resize(op.op(), Signed, Promises::default());
    CastU => c.resize(op.op(), Unsigned, Promises::default());
}
