//! The dialects in which models are exported, and their lowerings to `linalg`.
//!
//! Each op runs as what it lowers to, so its meaning is written once.

pub mod chlo;
mod constants;
mod lower;
pub mod quant;
mod shape;
pub mod stablehlo;
pub mod tosa;
mod window;

use irlab_kit::Bundle;

pub fn bundle() -> Bundle {
    Bundle::default()
        .with_dialect(chlo::dialect)
        .with_dialect(quant::dialect)
        .with_dialect(stablehlo::dialect)
        .with_dialect(tosa::dialect)
        .with_passes(&[stablehlo::simplify::PASS, stablehlo::folder::PASS, stablehlo::lower::PASS])
        .with_passes(&[chlo::decompose::PASS])
        .with_passes(tosa::passes::PASSES)
        .with_passes(tosa::lower::PASSES)
        .with_attachments(stablehlo::lower::FORMS)
        .with_attachments(tosa::lower::FORMS)
        .with_attachments(tosa::lower::COMBINERS)
}
