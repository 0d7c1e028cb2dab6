//! The `llvm` dialect, the lowerings of other dialects to it, and its export as LLVM IR.

mod export;
pub mod llvm;
pub mod lowering;

use irlab_kit::Bundle;

pub fn bundle() -> Bundle {
    Bundle::default()
        .with_dialect(llvm::dialect)
        .with_passes(lowering::PASSES)
        .with_attachments(llvm::meaning::MEANINGS)
        .with_attachments(llvm::meaning::intrinsics::MEANINGS)
        .with_attachments(llvm::meaning::memory::MEANINGS)
        .with_attachments(llvm::meaning::vector::MEANINGS)
        .with_attachments(llvm::meaning::memory::DEFINITIONS)
        .with_attachments(lowering::ATTACHMENTS)
        .with_exporter(export::to_llvm_ir)
}
