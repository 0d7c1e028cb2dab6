//! The dialects that all others build on: modules, functions, branches and numbers.

pub mod arith;
pub mod builtin;
pub mod cf;
pub mod complex;
pub mod dlti;
pub mod formula;
pub mod func;
pub mod index;
pub mod math;
pub mod ub;

use irlab_kit::Bundle;

pub fn bundle() -> Bundle {
    Bundle::default()
        .with_dialect(builtin::dialect)
        .with_dialect(arith::dialect)
        .with_dialect(cf::dialect)
        .with_dialect(complex::dialect)
        .with_dialect(dlti::dialect)
        .with_dialect(func::dialect)
        .with_dialect(index::dialect)
        .with_dialect(math::dialect)
        .with_dialect(ub::dialect)
        .with_passes(&[builtin::reconcile_casts::PASS])
        .with_passes(&[arith::expand::PASS, complex::to_standard::PASS, math::expand::PASS])
        .with_passes(arith::range_passes::PASSES)
        .with_passes(&[math::uplift::PASS])
        .with_attachments(arith::ranges::BINARY)
        .with_attachments(arith::ranges::OTHERS)
        .with_attachments(arith::meaning::MEANINGS)
        .with_attachments(builtin::meaning::MEANINGS)
        .with_attachments(cf::meaning::MEANINGS)
        .with_attachments(complex::meaning::MEANINGS)
        .with_attachments(func::meaning::MEANINGS)
        .with_attachments(index::meaning::MEANINGS)
        .with_attachments(math::meaning::MEANINGS)
        .with_attachments(ub::meaning::MEANINGS)
        .with_attachments(func::meaning::DEFINITIONS)
        .with_root_op::<builtin::Module>()
}
