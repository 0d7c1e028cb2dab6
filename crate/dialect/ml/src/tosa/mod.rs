//! TOSA, the operator set that LiteRT, PyTorch and others export for accelerators.

mod control;
mod elementwise;
mod folds;
mod layout;
pub mod lower;
mod numeric;
pub mod passes;
mod patterns;
mod reduction;
mod rules;
mod shapes;
mod syntax;
mod windowed;

use irlab_kit::declare::records::Records;
use irlab_kit::prelude::*;

pub use rules::{BlockSize, NanMode, ResizeMode, RoundingMode, ShapeType};
pub use {control::*, elementwise::*, layout::*, numeric::*, reduction::*, shapes::*, windowed::*};

pub const OPS: &[&[irlab_ir::OpSpec]] =
    &[control::OPS, elementwise::OPS, layout::OPS, numeric::OPS, reduction::OPS, shapes::OPS, windowed::OPS];

pub fn dialect() -> Dialect {
    const RECORDS: Records =
        Records(&[&[NanMode::SCHEMA, RoundingMode::SCHEMA, ResizeMode::SCHEMA, BlockSize::SCHEMA]]);
    const PATTERNS: CanonicalPatterns = CanonicalPatterns(&[patterns::PATTERNS]);
    dialect_of(
        "tosa",
        "Whole-tensor operators of models, with an exact definition for quantized integers.",
        OPS,
        &[ShapeType::define, rules::MxInt8::define],
        &[&RECORDS, &PATTERNS, &Materialize(materialize), &syntax::EVOLVING, &irlab_ir::Unfinished],
    )
}
