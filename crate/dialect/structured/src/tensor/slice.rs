//! Taking a part of a tensor, and replacing one.

use irlab_kit::destination::DestinationStyle;
use irlab_kit::motion::ALL_STATIC;
use irlab_kit::prelude::*;
use irlab_kit::slice::{INSERTS_FIRST_INTO_SECOND, Slice, Sliced, keep};

use super::cast::asserted_type;
use super::{Cast, better_known, cast_to_shape, replace_by_cast, resize_splat, with_shape};
use crate::scf::InParallel;

families! {
    /// Puts a tensor in the place of a part of another. Dimensions of size 1 may be left out of the source.
    Insertion {
        operands: { source: RankedTensor, dest: RankedTensor, offsets: [Index], sizes: [Index], strides: [Index] }
        properties: { static_offsets: I64Array, static_sizes: I64Array, static_strides: I64Array }
        format: "$source `into` $dest `[` mixed($offsets, $static_offsets) `]` `[` mixed($sizes, $static_sizes) `]` \
            `[` mixed($strides, $static_strides) `]` attr-dict `:` type($source) `into` type($dest)",
        verify: |ir, op: Insertion| verify(ir, op.op(), op.dest(ir), op.source(ir)),
    }
}

ops! {
    /// A part of a tensor. Dimensions of size 1 may be left out of the result.
    ExtractSlice = "tensor.extract_slice": Sliced {
        operands: { source: RankedTensor }
        results: { result: RankedTensor }
        format: "$source `[` mixed($offsets, $static_offsets) `]` `[` mixed($sizes, $static_sizes) `]` \
            `[` mixed($strides, $static_strides) `]` attr-dict `:` type($source) `to` type($result)",
        verify: |ir, op: ExtractSlice| verify(ir, op.op(), op.source(ir), op.result(ir)),
        fold: |f, op: ExtractSlice| resize_splat(f, op.op()).or_else(|| fold_extract(f, op)),
        names: named("extracted_slice"),
    }

    /// A tensor with a part replaced.
    InsertSlice = "tensor.insert_slice": Insertion + Pure {
        results: { result: SameAs(dest) }
        fold: fold_insert,
        names: named("inserted_slice"),
        implements: ALL_STATIC,
        implements: DestinationStyle(|_, _| 1..2),
        implements: INSERTS_FIRST_INTO_SECOND,
    }

    /// Writes the part of a shared output that one thread of an `scf.forall` has computed.
    ParallelInsertSlice = "tensor.parallel_insert_slice": Insertion {
        parents: [InParallel],
        implements: INSERTS_FIRST_INTO_SECOND,
    }
}

/// Which of the sizes of a slice a tensor of this shape has. Of equal ones, the first are dropped.
pub fn kept_dimensions(slice: &Slice, shape: &[i64]) -> Option<List<bool>> {
    let mut wanted = shape.iter().rev().peekable();
    let is_kept = |size: &OpFoldResult| {
        let is_kept = wanted.next_if_eq(&&size.size()).is_some();
        (is_kept || size.size() == 1).then_some(is_kept)
    };
    let mut kept: List<bool> = slice.sizes.iter().rev().map(is_kept).collect::<Option<_>>()?;
    kept.reverse();
    wanted.next().is_none().then_some(kept)
}

fn verify(ir: &Ir, op: Op, whole: Value, part: Value) -> Result {
    let sizes = shape_of(ir, whole);
    Slice::verify(ir, op, sizes.len(), sizes.len())?;
    let slice = Slice::of(ir, op);
    let ty = part.ty(ir);
    let fits =
        kept_dimensions(&slice, shape_of(ir, part)).is_some() && ty.element(ir) == whole.ty(ir).element(ir);
    ensure!(
        fits,
        "expected type to be {} or a rank-reduced version, but got {}",
        with_shape(ir, whole.ty(ir), &OpFoldResult::split(&slice.sizes).0),
        ty
    );
    slice.check_bounds(sizes)
}

impl Insertion {
    pub fn slice(self, ir: &Ir) -> Slice {
        Slice::of(ir, self.op())
    }

    /// Replaces it by one of these operands, with casts where the types ask for them.
    fn replace_by(self, rw: &mut Rewriter, source: Value, dest: Value, slice: &Slice) -> Matched {
        require(slice.check_bounds(shape_of(rw, dest)).is_ok(), "the slice would be out of bounds")?;
        let sizes = keep(&OpFoldResult::split(&slice.sizes).0, &kept(rw, self.op(), self.source(rw))?);
        let Some(end) = self.parent(rw).filter(|_| self.is::<ParallelInsertSlice>(rw)) else {
            let source = cast_to_shape(rw, source, &sizes);
            let result = rw.value(slice.draft_after::<InsertSlice>(&[source, dest]));
            return replace_by_cast(rw, self.op(), result);
        };
        rw.set_place(Place::Before(end));
        let source = cast_to_shape(rw, source, &sizes);
        rw.set_place(Place::Before(self.op()));
        rw.replace_with(self, slice.draft_after::<ParallelInsertSlice>(&[source, dest]))
    }
}

impl ExtractSlice {
    /// A slice of `source` that drops the same dimensions as this one.
    fn like(self, rw: &mut Rewriter, source: Value, slice: &Slice) -> Matched<Value> {
        require(slice.check_bounds(shape_of(rw, source)).is_ok(), "the slice would be out of bounds")?;
        let sizes = keep(&OpFoldResult::split(&slice.sizes).0, &kept(rw, self.op(), self.result(rw))?);
        Ok(rw.value(slice.draft::<Self>(source, with_shape(rw, self.result(rw).ty(rw), &sizes))))
    }
}

/// Which dimensions of the slice of an op its `part` has.
pub fn kept(ir: &Ir, op: Op, part: Value) -> Matched<List<bool>> {
    kept_dimensions(&Slice::of(ir, op), shape_of(ir, part))
        .or_miss("the part does not have the sizes of the slice")
}

/// The slice of an op, with the sizes that a better known shape of its `part` tells.
fn refined(ir: &Ir, op: Op, part: Value, shape: &[i64]) -> Matched<Slice> {
    let mut slice = Slice::of(ir, op);
    let kept = kept(ir, op, part)?;
    let sizes = slice.sizes.iter_mut().zip(kept).filter(|&(_, is_kept)| is_kept);
    for ((size, _), &known) in sizes.zip(shape).filter(|&(_, &known)| known != DYNAMIC) {
        *size = OpFoldResult::Static(known);
    }
    Ok(slice)
}

fn is_whole(ir: &Ir, slice: &Slice, part: Value, whole: Value) -> bool {
    let mut sizes = slice.sizes.iter().zip(shape_of(ir, whole));
    part.ty(ir) == whole.ty(ir)
        && slice.is_prefix(ir)
        && sizes.all(|(size, &all)| size.constant(ir) == Some(all))
}

fn fold_extract(f: &Folder, op: ExtractSlice) -> Option<Folded> {
    let slice = op.slice(f);
    let source = op.source(f);
    if is_whole(f, &slice, op.result(f), source) {
        return Some(source.into());
    }
    let insert: InsertSlice = source.producer(f)?;
    (insert.source(f).ty(f) == op.result(f).ty(f) && insert.slice(f) == slice)
        .then(|| insert.source(f).into())
}

fn fold_insert(f: &Folder, op: InsertSlice) -> Option<Folded> {
    let slice = op.slice(f);
    let source = op.source(f);
    let dest = op.dest(f);
    if is_whole(f, &slice, source, dest) {
        return Some(source.into());
    }
    let is_covered =
        |earlier: &InsertSlice| earlier.source(f).ty(f) == source.ty(f) && earlier.slice(f) == slice;
    if let Some(earlier) = dest.producer(f).filter(is_covered) {
        return Some(Folded::operands(&[&[source, earlier.dest(f)], &op.operand_slice(f)[2..]].concat()));
    }
    let is_put_back = |part: ExtractSlice| part.source(f) == dest && part.slice(f) == slice;
    let is_empty = slice.sizes.iter().any(|size| size.constant(f) == Some(0));
    (is_empty || source.producer(f).is_some_and(is_put_back)).then(|| dest.into())
}

fn require_no_constants(ir: &Ir, op: Op) -> Matched {
    require(
        op.operand_slice(ir).iter().all(|operand| operand.constant_int(ir).is_none()),
        "an operand is a constant",
    )
}

patterns!(
    /// cast(extract_slice(t))  =>  extract_slice(t), with the sizes that the cast asserts
    fn extract_as_cast(rw: &mut Rewriter, cast: Cast) -> Matched {
        let op: ExtractSlice = rw.producer(cast.source(rw), "the source is not a slice")?;
        let slice = asserted_type(rw, cast)
            .and_then(|_| refined(rw, op.op(), op.result(rw), shape_of(rw, cast.dest(rw))))?;
        let result = op.like(rw, op.source(rw), &slice)?;
        rw.replace(cast, [result])
    }

    /// extract_slice with constants  =>  cast(extract_slice with static offsets, sizes and strides)
    fn extract_statically(rw: &mut Rewriter, op: ExtractSlice) -> Matched {
        let slice = op.slice(rw).folded(rw);
        require(slice != op.slice(rw), "no operand is a constant")?;
        let result = op.like(rw, op.source(rw), &slice)?;
        replace_by_cast(rw, op.op(), result)
    }

    /// extract_slice(cast(t))  =>  extract_slice(t)
    fn extract_slice_before_cast(rw: &mut Rewriter, op: ExtractSlice) -> Matched {
        let source = better_known(rw, op.source(rw)).or_miss("the source is not a cast that only forgets")?;
        require_no_constants(rw, op.op())?;
        let result = op.like(rw, source, &op.slice(rw))?;
        rw.replace(op, [result])
    }

    /// insert_slice with constants  =>  insert_slice of a cast, with static offsets, sizes and strides
    #[roots(InsertSlice, ParallelInsertSlice)]
    fn insert_statically(rw: &mut Rewriter, op: Insertion) -> Matched {
        let slice = op.slice(rw).folded(rw);
        require(slice != op.slice(rw), "no operand is a constant")?;
        op.replace_by(rw, op.source(rw), op.dest(rw), &slice)
    }

    /// insert_slice(cast(s), cast(t))  =>  cast(insert_slice(s, t))
    #[roots(InsertSlice, ParallelInsertSlice)]
    fn insert_slice_before_cast(rw: &mut Rewriter, op: Insertion) -> Matched {
        let given = [op.source(rw), op.dest(rw)];
        let [source, dest] = given.map(|operand| better_known(rw, operand).unwrap_or(operand));
        require([source, dest] != given, "no operand is a cast that only forgets")?;
        require_no_constants(rw, op.op())?;
        op.replace_by(rw, source, dest, &refined(rw, op.op(), given[0], shape_of(rw, source))?)
    }
);
