//! The dialects of loops and arrays, with the passes that lead from tensors to buffers and from loops to branches.

pub mod affine;
pub mod assumption;
pub mod bufferization;
pub mod memref;
mod ranges;
pub mod reshapes;
pub mod scf;
pub mod sizes;
pub mod tensor;
pub mod vector;

use irlab_kit::Bundle;

pub fn bundle() -> Bundle {
    Bundle::default()
        .with_dialect(affine::dialect)
        .with_dialect(bufferization::dialect)
        .with_dialect(memref::dialect)
        .with_dialect(scf::dialect)
        .with_dialect(tensor::dialect)
        .with_dialect(vector::dialect)
        .with_passes(affine::passes::PASSES)
        .with_passes(bufferization::PASSES)
        .with_passes(bufferization::deallocation::PASSES)
        .with_passes(bufferization::placement::PASSES)
        .with_passes(&[memref::expand::PASS, memref::expand::REALLOC_PASS, memref::fold_aliases::PASS])
        .with_passes(&[memref::normalize::PASS, memref::strided_metadata::PASS])
        .with_passes(&[scf::coalesce::PASS, scf::fuse::PASS, scf::hoist_subsets::PASS])
        .with_passes(&[scf::loop_canonicalize::PASS, scf::peel::PASS, scf::tile::PASS, scf::to_cf::PASS])
        .with_passes(scf::restate::PASSES)
        .with_passes(&[tensor::fold_subsets::PASS])
        .with_passes(&[vector::math_to_funcs::PASS, vector::math_to_libm::PASS, vector::to_scf::PASS])
        .with_passes(vector::lower::PASSES)
        .with_attachments(affine::meaning::MEANINGS)
        .with_attachments(bufferization::deallocation::ATTACHMENTS)
        .with_attachments(bufferization::meaning::MEANINGS)
        .with_attachments(bufferization::models::ATTACHMENTS)
        .with_attachments(memref::meaning::DEFINITIONS)
        .with_attachments(memref::meaning::MEANINGS)
        .with_attachments(memref::view_meaning::MEANINGS)
        .with_attachments(ranges::ATTACHMENTS)
        .with_attachments(scf::hoist_subsets::ATTACHMENTS)
        .with_attachments(scf::meaning::MEANINGS)
        .with_attachments(tensor::bufferize::ATTACHMENTS)
        .with_attachments(tensor::meaning::MEANINGS)
        .with_attachments(tensor::reify::ATTACHMENTS)
        .with_attachments(vector::bufferize::ATTACHMENTS)
        .with_attachments(vector::costs::ATTACHMENTS)
        .with_attachments(vector::meaning::MEANINGS)
        .with_attachments(vector::meaning::arithmetic::MEANINGS)
        .with_attachments(vector::meaning::memory::MEANINGS)
}
