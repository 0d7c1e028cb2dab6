//! What the ops of `func` do.

use irlab_ir::{Attachment, View as _};
use irlab_kit::prelude::*;
use irlab_run::{Defines, Definition, meanings};

use super::{Call, CallIndirect, Constant, Func, Return};

meanings! { |c, op|
    Return => c.return_operands(op.op());
    Call => c.call(op.op(), op.callee(c), &op.arguments(c));
    CallIndirect => c.call_indirect(op.op(), op.callee(c), &op.arguments(c));
    Constant => c.address(op.op(), op.value(c));
}

pub const DEFINITIONS: &[Attachment] = &[Attachment::to_op::<Func>(&Defines(|ir, op| {
    let function = Func::wrap(op);
    let FunctionType { inputs, results } = function.function_type(ir).clone();
    Definition::Function { inputs, results, body: function.body(ir), by_value: Vec::new() }
}))];
