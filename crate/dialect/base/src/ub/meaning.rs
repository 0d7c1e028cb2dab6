//! What the ops of `ub` do.

use irlab_run::{meanings, undefined};

use super::{Poison, Unreachable};

meanings! { |c, op|
    Poison => {
        let form = c.result_form(op.op());
        c.apply(op.op(), move |m, _| m.poison(&form))
    };
    Unreachable => undefined("is reached");
}
