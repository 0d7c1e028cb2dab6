//! The passes that take tensors and `linalg` to buffers and loops.

use irlab_rewrite::PassDef;

pub const PASSES: &[PassDef] = &[];
