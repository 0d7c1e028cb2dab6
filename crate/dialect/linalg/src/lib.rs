//! The `linalg` dialect, and the passes that lead to it, work on it and lower it.

pub mod linalg;
pub mod passes;
pub mod transforms;

use irlab_kit::Bundle;

pub fn bundle() -> Bundle {
    Bundle::default()
        .with_dialect(linalg::dialect)
        .with_passes(passes::PASSES)
        .with_passes(passes::resolve_dims::PASSES)
        .with_attachments(linalg::meaning::MEANINGS)
        .with_attachments(passes::decompose::ATTACHMENTS)
        .with_attachments(transforms::decompose::ATTACHMENTS)
        .with_attachments(transforms::tiling::ATTACHMENTS)
        .with_attachments(transforms::vectorize::ATTACHMENTS)
        .with_attachments(passes::resolve_dims::ATTACHMENTS)
}
