//! The sets of patterns that state vector ops by simpler ones. Each set can be applied by itself.
//!
//! `convert-vector-to-llvm` applies most of them, after which only ops with a counterpart in LLVM are left.

pub mod broadcast;
pub mod contract;
pub mod mask;
pub mod masked;
pub mod memory;
pub mod multi_reduction;
pub mod outer_product;
pub mod permutation;
pub mod shape_cast;
pub mod slice;
pub mod transfer;
pub mod transpose;
pub mod unroll;

use std::ops::Range;

use irlab_base::arith::{self, FastMath, Select};
use irlab_base::ub::Poison;
use irlab_rewrite::PassDef;

use crate::vector::*;

pub const PASSES: &[PassDef] = &[masked::PASS, multi_reduction::PASS];

/// The most parts that one pattern spells out.
const MAX_UNROLLED: i64 = 1 << 16;

/// The numbers of so many parts, each of which is to get ops of its own.
pub fn unrolled((count, is_scalable): Dim) -> Matched<Range<i64>> {
    require(!is_scalable, "a scalable dimension cannot be unrolled")?;
    require(count <= MAX_UNROLLED, "it would be unrolled to more than 65536 parts")?;
    Ok(0..count)
}

/// Every position in some dimensions, in row-major order.
pub fn positions(dims: &[Dim]) -> Matched<Vec<List<i64>>> {
    let shape: List<i64> = dims.iter().map(|dim| dim.0).collect();
    let numbers = unrolled(flat_dim(dims))?;
    Ok(numbers.map(|number| position_of(number, &shape)).collect())
}

pub fn part_at(rw: &mut Rewriter, vector: Value, position: &[i64]) -> Value {
    rw.value(Extract::at(rw, vector, position))
}

pub fn broadcast_to(rw: &mut Rewriter, source: Value, ty: Type) -> Value {
    rw.value(Broadcast::of([source]).result(ty))
}

fn reshape_to(rw: &mut Rewriter, source: Value, dims: &[Dim]) -> Value {
    rw.value(ShapeCast::of([source]).result(vector_of(rw, dims, source.ty(rw))))
}

fn poison(rw: &mut Rewriter, ty: Type) -> Value {
    rw.value(Poison::draft().result(ty))
}

/// A vector that is about to be overwritten. MLIR starts some with zeros, and others with poison.
fn zeros(rw: &mut Rewriter, ty: Type) -> Value {
    arith::splat_constant(rw, ty, 0).unwrap_or_else(|_| poison(rw, ty))
}

/// The type of the parts of a vector that positions of this length name.
pub fn part_type(cx: &Context, ty: Type, depth: usize) -> Type {
    vector_of(cx, &dims(cx, ty)[depth..], ty)
}

/// Puts a part into `whole` at each position in its first `depth` dimensions.
fn assemble(
    rw: &mut Rewriter,
    mut whole: Value,
    depth: usize,
    part: &mut dyn FnMut(&mut Rewriter, &[i64]) -> Matched<Value>,
) -> Matched<Value> {
    for position in positions(&dims_of(rw, whole)[..depth])? {
        let part = part(rw, &position)?;
        whole = rw.value(Insert::at(part, whole, &position));
    }
    Ok(whole)
}

/// What is to be replaced for an op: itself, or the `vector.mask` around it. New ops go before that.
struct Masking {
    root: Op,
    mask: Option<Value>,
}

impl Masking {
    fn of(rw: &mut Rewriter, op: impl Into<Op>) -> Self {
        let op = op.into();
        let root = Self::place_before(rw, op);
        Self { root, mask: Mask::around(rw, op).map(|around| around.mask(rw)) }
    }

    /// Has new ops go before an op, or before the `vector.mask` around it, and gives that one.
    fn place_before(rw: &mut Rewriter, op: impl Into<Op>) -> Op {
        let op = op.into();
        let root = Mask::around(rw, op).map_or(op, Mask::op);
        rw.set_place(Place::Before(root));
        root
    }

    fn part_at(&self, rw: &mut Rewriter, position: &[i64]) -> Option<Value> {
        self.mask.map(|mask| part_at(rw, mask, position))
    }
}

fn require_unmasked(ir: &Ir, op: impl Into<Op>) -> Matched {
    require(Mask::around(ir, op.into()).is_none(), "it stands in a `vector.mask`")
}

/// Makes an op with one result, under a mask if there is one.
fn masked<T: TypedOp>(rw: &mut Rewriter, draft: Draft<T>, mask: Option<Value>) -> Value {
    let op = rw.create(draft).into();
    Mask::wrap_around(rw, op, mask)[0]
}

/// Combines `value` into `acc`, in the lanes that a mask sets.
fn accumulate(
    rw: &mut Rewriter,
    kind: Combiner,
    value: Value,
    acc: Value,
    mask: Option<Value>,
) -> Matched<Value> {
    let combined = kind.apply(rw, value, acc, FastMath::NONE)?;
    Ok(select_lanes(rw, mask, combined, acc))
}

fn select_lanes(rw: &mut Rewriter, mask: Option<Value>, new: Value, old: Value) -> Value {
    mask.map_or(new, |mask| rw.value(Select::of([mask, new, old])))
}
