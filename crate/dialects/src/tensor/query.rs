//! Asking for the shape of a tensor.

use super::{Cast, Empty, Extract, ExtractSlice, Generate, Reshape, shape};
use crate::arith::IndexCast;
use crate::prelude::*;
use crate::shared::destination::tied_operand;
use crate::shared::mixed::Mixed;
use crate::shared::motion::EARLY_IF_DIMENSION_EXISTS;
use crate::{bufferization, memref, scf};

type_rules! {
    /// an unranked tensor, or a ranked one that has dimensions
    WithDimensions = |cx, ty| is_tensor(cx, ty) && ty.shape(cx).is_none_or(|shape| !shape.is_empty());
}

ops! {
    /// The size of one dimension of a tensor.
    Dim = "tensor.dim": Pure {
        operands: { source: WithDimensions, index: Index }
        results: { result: Index }
        format: "attr-dict $source `,` $index `:` type($source)",
        fold: fold_dim,
        names: named("dim"),
        implements: EARLY_IF_DIMENSION_EXISTS,
    }

    /// The number of dimensions of a tensor.
    Rank = "tensor.rank": Pure {
        operands: { tensor: AnyTensor }
        results: { result: Index }
        format: "$tensor attr-dict `:` type($tensor)",
        fold: |f: &Folder, op: Rank| Some(Mixed::Static(op.tensor(f).ty(f).shape(f)?.len() as i64).known(f).into()),
        names: named("rank"),
    }
}

/// The size of one dimension of a tensor or a memref, with an op that asks for it if need be.
pub fn size(rw: &mut Rewriter, array: Value, dimension: usize) -> Mixed {
    match shape(rw, array).get(dimension) {
        Some(&size) if size != DYNAMIC => Mixed::Static(size),
        _ => Mixed::Dynamic(size_value(rw, array, dimension)),
    }
}

/// The same, always as a value.
pub fn size_value(rw: &mut Rewriter, array: Value, dimension: usize) -> Value {
    let operands = [array, Mixed::Static(dimension as i64).value(rw)];
    if is_tensor(rw, array.ty(rw)) {
        rw.folded(Dim::of(operands))
    } else {
        rw.folded(memref::Dim::of(operands))
    }
}

pub fn sizes(rw: &mut Rewriter, array: Value) -> List<Mixed> {
    (0..shape(rw, array).len()).map(|dimension| size(rw, array, dimension)).collect()
}

impl Dim {
    /// The dimension that it asks for, if that is a constant and the tensor has it.
    fn dimension(self, ir: &Ir) -> Option<usize> {
        usize::try_from(self.index(ir).constant_int(ir)?)
            .ok()
            .filter(|&index| index < shape(ir, self.source(ir)).len())
    }
}

fn fold_dim(f: &Folder, dim: Dim) -> Option<Folded> {
    let (source, index) = (dim.source(f), dim.dimension(f)?);
    let size = match shape(f, source)[index] {
        DYNAMIC if let Some(op) = source.producer::<Generate>(f) => {
            Mixed::list(shape(f, source), op.operand_slice(f))[index]
        }
        DYNAMIC if let Some(op) = source.producer::<ExtractSlice>(f) => {
            Some(op.slice(f).sizes).filter(|sizes| sizes.len() == shape(f, source).len())?[index]
        }
        DYNAMIC => return Some(Folded::operands(&[super::better_known(f, source)?, dim.index(f)])),
        size => Mixed::Static(size),
    };
    Some(size.known(f).into())
}

patterns!(
    /// dim(op(t))  =>  dim(t), where the op casts t or has it as its destination
    fn ask_origin_for_size(rw: &mut Rewriter, dim: Dim) -> Matched {
        let source = dim.source(rw);
        let op = source.defining_op(rw).or_miss("the source is not the result of an op")?;
        let origin = match op.cast::<scf::Forall>(rw) {
            Some(forall) => forall.outputs(rw)[source.position(rw)],
            None if op.is::<Cast>(rw) => op.operand(rw, 0),
            None => op.operand(rw, tied_operand(rw, source).or_miss("the source has no destination")?),
        };
        require(origin.ty(rw).shape(rw) != Some(&[]), "that tensor has no dimensions")?;
        rw.set_operand(dim, 0, origin);
        Ok(())
    }

    /// dim(reshape(t, shape), i)  =>  shape[i]
    fn extract_reshaped_size(rw: &mut Rewriter, dim: Dim) -> Matched {
        let reshape: Reshape = rw.producer(dim.source(rw), "the source is not a reshape")?;
        let size = rw.value(Extract::of([reshape.shape(rw), dim.index(rw)]));
        let size = IndexCast::to_index(rw, size);
        rw.replace(dim, [size])
    }

    /// dim(empty(n), 0)  =>  n, and the same for `bufferization.alloc_tensor`
    fn use_given_size(rw: &mut Rewriter, dim: Dim) -> Matched {
        let (source, index) = (dim.source(rw), dim.dimension(rw).or_miss("the dimension is not known")?);
        let sizes = match source.producer::<bufferization::AllocTensor>(rw) {
            Some(op) if let Some(copy) = op.copy(rw) => {
                return rw.replace_with(dim, Dim::of([copy, dim.index(rw)]));
            }
            Some(op) => op.sizes(rw),
            None => rw.producer::<Empty>(source, "the source is not a new tensor")?.sizes(rw),
        };
        let size = Mixed::list(shape(rw, source), &sizes)[index].value(rw);
        rw.replace(dim, [size])
    }
);
