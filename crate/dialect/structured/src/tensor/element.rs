//! Reading and replacing single elements, one at a time or many at once.

use irlab_base::arith::IndexCast;
use irlab_kit::destination::DestinationStyle;
use irlab_kit::motion::{Precondition, UNCHECKED};
use irlab_kit::prelude::*;

use super::{Cast, FromElements, with_shape};
use crate::memref::one_index_per_dimension;
use crate::tensor::{rebuild_with_operands, without_casts};

type_rules! {
    /// a ranked tensor of signless integers or indices
    Coordinates = |cx, ty| ty.get::<TensorType>(cx).is_some_and(|tensor| tensor.element.signless_width(cx).is_some() || tensor.element.is_index(cx));
}

ops! {
    /// One element of a tensor.
    Extract = "tensor.extract": Pure {
        operands: { tensor: RankedTensor, indices: [Index] }
        results: { result: ElementOf(tensor) }
        format: "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
        verify_local: one_index_per_dimension(0),
        fold: fold_extract,
        names: named("extracted"),
        implements: Precondition(|ir, op| is_in_bounds(ir, op.operand_slice(ir))),
    }

    /// A tensor with one element replaced.
    Insert = "tensor.insert": Pure {
        operands: { scalar: ElementOf(dest), dest: RankedTensor, indices: [Index] }
        results: { result: SameAs(dest) }
        format: "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
        verify_local: one_index_per_dimension(1),
        fold: fold_insert,
        names: named("inserted"),
        implements: Precondition(|ir, op| is_in_bounds(ir, &op.operand_slice(ir)[1..])),
        implements: DestinationStyle(|_, _| 1..2),
    }

    /// The parts of a tensor at the coordinates that another one lists.
    Gather = "tensor.gather": Pure {
        operands: { source: RankedTensor, indices: Coordinates }
        results: { result: RankedTensor }
        properties: { gather_dims: I64Array, unique: Flag }
        format: "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? \
            attr-dict `:` functional-type(operands, results)",
        verify: |ir, op: Gather| verify_parts(ir, op.source(ir), op.indices(ir), &op.gather_dims(ir), op.result(ir)),
        fold: resize_splat,
        names: named("gather"),
        implements: UNCHECKED,
    }

    /// A tensor with the parts replaced at the coordinates that another one lists.
    Scatter = "tensor.scatter": Pure {
        operands: { source: RankedTensor, dest: RankedTensor, indices: Coordinates }
        results: { result: RankedTensor }
        properties: { scatter_dims: I64Array, unique: Flag }
        format: "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)? \
            attr-dict `:` functional-type(operands, results)",
        verify: verify_scatter,
        names: named("scatter"),
        implements: UNCHECKED,
    }
}

/// Checks that `parts` is what the coordinates in `indices` pick from `whole` along `dimensions`.
fn verify_parts(ir: &Ir, whole: Value, indices: Value, dimensions: &[i64], parts: Value) -> Result {
    let sizes = shape_of(ir, whole);
    let rank = shape_of(ir, whole).len() as i64;
    ensure!(
        !dimensions.is_empty()
            && dimensions.is_sorted_by(|a, b| a < b)
            && dimensions.iter().all(|at| (0..rank).contains(at)),
        "needs one dimension or more, strictly increasing, and each below the rank of {}",
        rank
    );
    let Some((_, batch)) =
        shape_of(ir, indices).split_last().filter(|&(&length, _)| length == dimensions.len() as i64)
    else {
        bail!(
            "has {}, which must match the size of the last dimension of its indices",
            count(dimensions.len(), "dimension")
        )
    };
    let [full, reduced] = [Some(1), None].map(|picked| {
        let rest = (0..)
            .zip(sizes)
            .filter_map(|(at, &size)| if dimensions.contains(&at) { picked } else { Some(size) });
        with_shape(ir, whole.ty(ir), &List::from_iter(batch.iter().copied().chain(rest)))
    });
    let ty = parts.ty(ir);
    ensure!(
        ty == full || ty == reduced,
        "has a type mismatch: expected {} or its rank-reduced variant {}, but got {}",
        full,
        reduced,
        ty
    );
    Ok(())
}

fn verify_scatter(ir: &Ir, op: Scatter) -> Result {
    ensure!(op.unique(ir), "requires the `unique` attribute to be set");
    verify_parts(ir, op.dest(ir), op.indices(ir), &op.scatter_dims(ir), op.source(ir))
}

/// For `fold`: any part or rearrangement of a splat is a splat.
pub fn resize_splat(f: &Folder, op: Op) -> Option<Folded> {
    let splat =
        f.constant(op.operand(f, 0))?.get::<DenseElementsAttr>(f).filter(|dense| dense.is_splat(f))?;
    DenseElementsAttr { ty: op.results(f).next()?.ty(f), data: splat.data.clone() }
        .checked(f)
        .ok()
        .map(Folded::from)
}

/// The place of an element in row-major order, if it lies inside the shape.
fn position(shape: &[i64], indices: &[i64]) -> Option<i64> {
    let step = |before: i64, (&size, index): (&i64, &i64)| {
        before.checked_mul(size)?.checked_add(*index).filter(|_| (0..size).contains(index))
    };
    shape.iter().zip(indices).try_fold(0, step)
}

/// Whether a tensor is known to have an element at the indices that follow it.
fn is_in_bounds(ir: &Ir, place: &[Value]) -> bool {
    let indices: Option<List<i64>> = place[1..].iter().map(|index| index.constant_int(ir)).collect();
    indices.is_some_and(|indices| position(shape_of(ir, place[0]), &indices).is_some())
}

/// One element of a constant. Of a splat, the indices need not be known.
pub fn element_at(cx: &Context, elements: Attr, indices: Option<&[i64]>) -> Option<Attr> {
    if let Some(&SparseElementsAttr { indices: listed, values, ty }) = elements.get(cx) {
        let indices = indices?;
        let listed = listed.get::<DenseElementsAttr>(cx)?;
        let values = values.get::<DenseElementsAttr>(cx)?;
        position(ty.shape(cx)?, indices)?;
        let coordinate = |row: i64, column: usize| {
            listed.value(cx, row * indices.len() as i64 + column as i64)?.int(cx)?.to_i64()
        };
        let rows = if listed.is_splat(cx) { 1 } else { values.ty.element_count(cx)? };
        let row = (0..rows)
            .find(|&row| (0..indices.len()).all(|column| coordinate(row, column) == Some(indices[column])));
        return row.map_or_else(|| splat(cx, ty.element(cx)?, 0), |row| values.value(cx, row));
    }
    let dense = elements.get::<DenseElementsAttr>(cx)?;
    let position = if dense.is_splat(cx) { 0 } else { position(dense.ty.shape(cx)?, indices?)? };
    let Some(&ComplexType { element }) = dense.ty.element(cx)?.get(cx) else {
        return dense.value(cx, position);
    };
    let bytes = dense.stored(cx).nth(position.try_into().ok()?)?;
    let part = |bytes| {
        from_lanes(cx, element, List::from_iter([Int::from_le_bytes(element.scalar_width(cx)?, bytes)]))
    };
    Some(
        ArrayAttr { elements: bytes.chunks((bytes.len() / 2).max(1)).map(part).collect::<Option<_>>()? }
            .intern(cx),
    )
}

fn fold_extract(f: &Folder, op: Extract) -> Option<Folded> {
    let tensor = op.tensor(f);
    let indices = op.indices(f);
    let known: Option<List<i64>> = indices.iter().map(|index| index.constant_int(f)).collect();
    if let Some(elements) = f.constant(tensor) {
        return element_at(f, elements, known.as_deref()).map(Folded::from);
    }
    if let Some(list) = tensor.producer::<FromElements>(f) {
        return Some(list.operand(f, position(shape_of(f, tensor), &known?)? as usize).into());
    }
    let insert: Insert = tensor.producer(f)?;
    let is_same = |(written, read): (Value, i64)| written.constant_int(f) == Some(read);
    insert.indices(f).into_iter().zip(known?).all(is_same).then(|| insert.scalar(f).into())
}

fn fold_insert(f: &Folder, op: Insert) -> Option<Folded> {
    (element_at(f, f.constant(op.dest(f))?, None)? == f.constant(op.scalar(f))?).then(|| op.dest(f).into())
}

patterns!(
    /// cast(t)[i]  =>  t[i]
    fn extract_element_before_cast(rw: &mut Rewriter, op: Extract) -> Matched {
        let source = rw.producer::<Cast>(op.tensor(rw), "the tensor is not a cast")?.source(rw);
        require(source.ty(rw).is::<TensorType>(rw), "the cast is of an unranked tensor")?;
        rw.replace_with(op, Extract::of([source]).indices(&op.indices(rw)))
    }

    /// index_cast(t)[i]  =>  index_cast(t[i])
    fn extract_before_index_cast(rw: &mut Rewriter, op: Extract) -> Matched {
        let cast: IndexCast = rw.producer(op.tensor(rw), "the tensor is not an index cast")?;
        let element = rw.value(Extract::of([cast.input(rw)]).indices(&op.indices(rw)));
        rw.replace_with(op, IndexCast::of([element]).result(op.result(rw).ty(rw)))
    }

    /// insert(x, cast(t))  =>  cast(insert(x, t)), and the same for other writes
    #[roots(Insert, crate::vector::TransferWrite, crate::bufferization::MaterializeInDestination)]
    fn insert_before_cast(rw: &mut Rewriter, op: Op) -> Matched {
        rebuild_with_operands(rw, op, &without_casts(rw, op)?).map(drop)
    }
);
