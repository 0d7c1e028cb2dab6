//! What the builtin ops do.

use irlab_kit::prelude::*;
use irlab_run::meanings;

use super::UnrealizedCast;

meanings! { |c, op|
    UnrealizedCast => c.cast(&op.operands(c), &List::from_iter(op.op().results(c)));
}
