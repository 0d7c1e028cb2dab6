//! Asking for the shape of a tensor.

use irlab_base::arith::{IndexCast, ToValue};
use irlab_kit::motion::EARLY_IF_DIMENSION_EXISTS;
use irlab_kit::prelude::*;
use irlab_kit::shapes::{ResultShape, reify_shape};

use super::{Extract, ExtractSlice, Generate, Reshape};
use crate::memref;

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
        fold: |f: &Folder, op: Rank| Some(OpFoldResult::Static(op.tensor(f).ty(f).shape(f)?.len() as i64).known(f).into()),
        names: named("rank"),
    }
}

/// The size of one dimension of a tensor or a memref, with an op that asks for it if need be.
pub fn size(rw: &mut Rewriter, array: Value, dimension: usize) -> OpFoldResult {
    match shape_of(rw, array).get(dimension) {
        Some(&size) if size != DYNAMIC => OpFoldResult::Static(size),
        _ => OpFoldResult::Dynamic(size_value(rw, array, dimension)),
    }
}

/// The same, always as a value.
pub fn size_value(rw: &mut Rewriter, array: Value, dimension: usize) -> Value {
    let operands = [array, OpFoldResult::Static(dimension as i64).value(rw)];
    if is_tensor(rw, array.ty(rw)) {
        rw.folded(Dim::of(operands))
    } else {
        rw.folded(memref::Dim::of(operands))
    }
}

pub fn sizes(rw: &mut Rewriter, array: Value) -> List<OpFoldResult> {
    (0..shape_of(rw, array).len()).map(|dimension| size(rw, array, dimension)).collect()
}

impl Dim {
    /// The dimension that it asks for, if that is a constant and the tensor has it.
    fn dimension(self, ir: &Ir) -> Option<usize> {
        usize::try_from(self.index(ir).constant_int(ir)?)
            .ok()
            .filter(|&index| index < shape_of(ir, self.source(ir)).len())
    }
}

fn fold_dim(f: &Folder, dim: Dim) -> Option<Folded> {
    let source = dim.source(f);
    let index = dim.dimension(f)?;
    let size = match shape_of(f, source)[index] {
        DYNAMIC if let Some(op) = source.producer::<Generate>(f) => {
            OpFoldResult::list(shape_of(f, source), op.operand_slice(f))[index]
        }
        DYNAMIC if let Some(op) = source.producer::<ExtractSlice>(f) => {
            let sizes = op.slice(f).sizes;
            if sizes.len() != shape_of(f, source).len() {
                return None;
            }
            sizes[index]
        }
        DYNAMIC => return Some(Folded::operands(&[super::better_known(f, source)?, dim.index(f)])),
        size => OpFoldResult::Static(size),
    };
    Some(size.known(f).into())
}

patterns!(
    /// dim(op(t))  =>  dim(t), where the op casts t, copies it or has it as its destination
    #[export(ASK_ORIGIN_FOR_SIZE)]
    fn ask_origin_for_size(rw: &mut Rewriter, dim: Dim) -> Matched {
        let source = dim.source(rw);
        require(source.defining_op(rw).is_some(), "the source is not the result of an op")?;
        let Some(ResultShape::Like(origin)) = reify_shape(rw, source) else {
            return miss("the source has no destination");
        };
        require(origin.ty(rw).shape(rw) != Some(&[]), "that tensor has no dimensions")?;
        rw.set_operand(dim, 0, origin);
        Ok(())
    }

    /// dim(reshape(t, shape), i)  =>  shape[i]
    #[export(EXTRACT_RESHAPED_SIZE)]
    fn extract_reshaped_size(rw: &mut Rewriter, dim: Dim) -> Matched {
        let reshape: Reshape = rw.producer(dim.source(rw), "the source is not a reshape")?;
        let size = rw.value(Extract::of([reshape.shape(rw), dim.index(rw)]));
        let size = IndexCast::to_index(rw, size);
        rw.replace(dim, [size])
    }

    /// dim(empty(n), 0)  =>  n, and the same for any op that is given the sizes of its result
    fn use_given_size(rw: &mut Rewriter, dim: Dim) -> Matched {
        let source = dim.source(rw);
        let index = dim.dimension(rw).or_miss("the dimension is not known")?;
        let Some(ResultShape::Sizes(sizes)) = reify_shape(rw, source) else {
            return miss("the source is not a new tensor");
        };
        let size = sizes[index].value(rw);
        rw.replace(dim, [size])
    }
);
