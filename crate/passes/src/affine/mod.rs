//! The passes on affine loops.

use irlab_rewrite::PassDef;

pub const PASSES: &[PassDef] = &[];
