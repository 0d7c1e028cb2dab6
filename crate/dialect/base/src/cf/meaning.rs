//! What the ops of `cf` do.

use irlab_run::{Cause, Compiler, Fallible, Stop, meanings};

use super::{Assert, Br, CondBr, Switch};

meanings! { |c, op|
    Br => c.go_to_only_successor(op.op());
    CondBr => c.go_by_condition(op.op());
    Switch => c.go_by_case(op.op(), op.cases(c).into_iter().map(|(number, _)| number).collect());
    Assert => assert(c, op);
}

fn assert(c: &mut Compiler, op: Assert) -> Fallible {
    let message = format!("fails: {}", op.msg(c).text(c));
    c.perform(
        op.op(),
        move |_, x| if x[0].truth()? { Ok(()) } else { Err(Stop::new(Cause::Aborted, &message)) },
    )
}
