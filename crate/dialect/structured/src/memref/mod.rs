//! Buffers in memory: making them, reading and writing them, and viewing them in other shapes.

mod access;
mod allocation;
mod cast;
pub mod dead_stores;
pub mod expand;
pub mod fold_aliases;
mod former;
mod global;
mod layout;
pub(crate) mod meaning;
pub mod normalize;
mod promotion;
mod query;
mod reinterpret;
mod reshape;
mod scope;
pub mod strided_metadata;
mod subview;
pub mod to_stack;
mod transfer;
mod view;
pub(crate) mod view_meaning;

use irlab_ir::OpSpec;
use irlab_kit::prelude::*;

pub use {access::*, allocation::*, cast::*, global::*, layout::*, query::*, reinterpret::*};
pub use {reshape::*, scope::*, subview::*, transfer::*, view::*};

pub const OPS: &[&[OpSpec]] = &[
    access::OPS,
    allocation::OPS,
    cast::OPS,
    global::OPS,
    query::OPS,
    reinterpret::OPS,
    reshape::OPS,
    scope::OPS,
    subview::OPS,
    transfer::OPS,
    view::OPS,
];

pub const PATTERNS: CanonicalPatterns = CanonicalPatterns(&[
    allocation::PATTERNS,
    query::PATTERNS,
    reinterpret::PATTERNS,
    crate::reshapes::PATTERNS,
    reshape::PATTERNS,
    scope::PATTERNS,
    subview::PATTERNS,
    transfer::PATTERNS,
    view::PATTERNS,
]);

pub fn dialect() -> Dialect {
    dialect_of(
        "memref",
        "Buffers in memory, and views of them.",
        OPS,
        &[],
        &[&former::NAMES, &Materialize(irlab_base::arith::materialize), &PATTERNS],
    )
}

type_rules! {
    /// a ranked memref
    Ranked = |cx, ty| ty.is::<MemRefType>(cx);
    /// a ranked or unranked memref
    AnyMemRef = |cx, ty| ty.is_memref(cx);
    /// a strided memref
    Strided = |cx, ty| ty.get(cx).and_then(|memref| Layout::of(cx, memref)).is_some();
    /// a memref of rank 1
    Linear = |cx, ty| ty.get::<MemRefType>(cx).is_some_and(|memref| memref.shape.len() == 1);
}

property_kinds! {
    /// an `i64` that is a power of two
    Alignment -> i64 = |cx, attr| {
        let alignment = attr.int(cx).filter(|_| attr.ty(cx) == Some(cx.int_type(64)))?.to_i64()?;
        (alignment > 0 && alignment.count_ones() == 1).then_some(alignment)
    };
}

/// The type of a value that its op declares to be a ranked memref.
pub fn ranked<'c>(ir: &Ir<'c>, value: Value) -> &'c MemRefType {
    value.ty(ir).get(ir.cx()).unwrap_or_else(|| irlab_kit::declare::Located::unverified())
}

pub fn memory_space(cx: &Context, ty: Type) -> Option<Attr> {
    let unranked = || ty.get::<UnrankedMemRefType>(cx)?.memory_space;
    ty.get::<MemRefType>(cx).and_then(|memref| memref.memory_space).or_else(unranked)
}

fn same_memory_space(ir: &Ir, op: Op) -> Result {
    let source = op.operand(ir, 0).ty(ir);
    let result = op.result_at(ir, 0).ty(ir);
    ensure!(
        memory_space(ir, source) == memory_space(ir, result),
        "has different memory spaces for source {} and result {}",
        source,
        result
    );
    Ok(())
}

/// The shape with each `?` that is given a constant made static, and the values of those that remain.
fn with_constant_sizes(ir: &Ir, memref: &MemRefType, sizes: &[Value]) -> Matched<(Type, List<Value>)> {
    use irlab_kit::op_fold_result::OpFoldResult;
    let fold = |size: OpFoldResult| size.folded_size(ir);
    let (shape, remaining) = OpFoldResult::split(
        &OpFoldResult::list(&memref.shape, sizes).into_iter().map(fold).collect::<List<_>>(),
    );
    require(remaining.len() < sizes.len(), "no size is a constant")?;
    Ok((MemRefType { shape, ..memref.clone() }.intern(ir), remaining))
}
