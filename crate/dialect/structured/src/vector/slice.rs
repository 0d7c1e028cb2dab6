//! Reading and replacing a box of a vector.

use irlab_base::arith::{MaxSI, SubI, ToValue};
use irlab_kit::op_fold_result::OpFoldResult;

use super::*;

type_rules! {
    /// a vector of rank 1
    Row = |cx, ty| dims(cx, ty).len() == 1;
    /// a scalable vector of rank 1
    ScalableRow = |cx, ty| matches!(dims(cx, ty)[..], [(_, true)]);
}

property_kinds! {
    /// an array of `i64`s
    Numbers64 -> List<i64> = |cx, attr| Array::decode(cx, attr)?.iter().map(|&number| signless(cx, number, 64)).collect();
}

ops! {
    /// The box of a vector that has these offsets and sizes in its first dimensions.
    ExtractStridedSlice = "vector.extract_strided_slice": Conversion {
        operands: { source: WithRank }
        results: { result: WithRank }
        properties: { offsets: Numbers64, sizes: Numbers64, strides: Numbers64 }
        verify: verify_extract,
        fold: fold_extract,
    }

    /// A vector with a box at these offsets replaced.
    InsertStridedSlice = "vector.insert_strided_slice": Pure {
        operands: { value: WithRank, dest: WithRank }
        results: { result: SameAs(dest) }
        properties: { offsets: Numbers64, strides: Numbers64 }
        format: "$value `,` $dest attr-dict `:` type($value) `into` type($dest)",
        verify: verify_insert,
        fold: |f: &Folder, op: Op| (op.operand(f, 0).ty(f) == result_type(f, op)).then(|| op.operand(f, 0).into()),
    }

    /// A run of the elements of a scalable vector.
    ScalableExtract = "vector.scalable.extract": Pure {
        operands: { source: ScalableRow }
        results: { result: Row }
        properties: { pos: Int64 }
        format: "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
        verify: |ir: &Ir, op: Op| verify_run(ir, op, op.result_at(ir, 0)),
    }

    /// A scalable vector with a run of its elements replaced.
    ScalableInsert = "vector.scalable.insert": Pure {
        operands: { value: Row, dest: ScalableRow }
        results: { result: SameAs(dest) }
        properties: { pos: Int64 }
        format: "$value `,` $dest `[` $pos `]` attr-dict `:` type($value) `into` type($dest)",
        verify: |ir: &Ir, op: Op| verify_run(ir, op, op.operand(ir, 0)),
    }
}

impl ExtractStridedSlice {
    pub fn new(ir: &Ir, source: Value, offsets: &[i64], lengths: &[i64]) -> Draft<Self> {
        let mut dims = dims_of(ir, source);
        for (dim, &length) in dims.iter_mut().zip(lengths) {
            dim.0 = length;
        }
        let mut draft =
            Self::of([source]).offsets(ir.i64_array_attr(offsets)).sizes(ir.i64_array_attr(lengths));
        draft.strides(ir.i64_array_attr(&vec![1; offsets.len()])).result(vector_of(ir, &dims, source.ty(ir)))
    }

    /// The offsets in all dimensions.
    pub fn corner(self, ir: &Ir) -> List<i64> {
        let mut offsets = self.offsets(ir);
        offsets.resize(sizes(ir, self.source(ir)).len(), 0);
        offsets
    }
}

fn verify_run(ir: &Ir, op: Op, run: Value) -> Result {
    keeps_element(1)(ir, op)?;
    let position = op.attribute(ir, "pos").and_then(|position| signless(ir, position, 64)).unwrap_or(0);
    ensure!(
        position % sizes(ir, run)[0] == 0,
        "requires a position that is a multiple of the length of {}",
        run.ty(ir)
    );
    Ok(())
}

fn verify_box(offsets: &[i64], lengths: &[i64], strides: &[i64], within: &[Dim]) -> Result {
    ensure!(strides.iter().all(|&stride| stride == 1), "expected all strides to be 1");
    for (index, ((&offset, &length), &(size, is_scalable))) in
        offsets.iter().zip(lengths).zip(within).enumerate()
    {
        ensure!(
            offset >= 0 && length > 0 && length <= size - offset,
            "expected dimension {} of the slice to be confined to [0, {})",
            index,
            size
        );
        ensure!(
            !is_scalable || length == size,
            "expected the slice to have all of the scalable dimension {}",
            index
        );
    }
    Ok(())
}

fn verify_extract(ir: &Ir, op: ExtractStridedSlice) -> Result {
    let offsets = op.offsets(ir);
    let lengths = op.sizes(ir);
    let strides = op.strides(ir);
    let dims = dims_of(ir, op.source(ir));
    ensure!(
        offsets.len() == lengths.len() && offsets.len() == strides.len(),
        "expected offsets, sizes and strides of the same size"
    );
    ensure!(offsets.len() <= dims.len(), "expected no more offsets than the vector's rank");
    verify_box(&offsets, &lengths, &strides, &dims)?;
    let sliced =
        dims.iter().enumerate().map(|(index, dim)| (lengths.get(index).copied().unwrap_or(dim.0), dim.1));
    expect_type("result", result_type(ir, op), vector_of(ir, &List::from_iter(sliced), op.source(ir).ty(ir)))
}

fn verify_insert(ir: &Ir, op: InsertStridedSlice) -> Result {
    keeps_element(1)(ir, op.op())?;
    let offsets = op.offsets(ir);
    let strides = op.strides(ir);
    let part = dims_of(ir, op.value(ir));
    let whole = dims_of(ir, op.dest(ir));
    ensure!(offsets.len() == whole.len(), "expected offsets of same size as destination vector rank");
    ensure!(strides.len() == part.len(), "expected strides of same size as source vector rank");
    let Some(outer) = whole.len().checked_sub(part.len()) else {
        bail!("expected source rank to be no greater than destination rank")
    };
    ensure!(part.iter().zip(&whole[outer..]).all(|(a, b)| a.1 == b.1), "has mismatching scalable flags");
    let leading: List<Dim> = whole[..outer].iter().map(|dim| (dim.0, false)).collect();
    verify_box(&offsets, &op.lengths(ir), &strides, &[&leading[..], &whole[outer..]].concat())
}

impl InsertStridedSlice {
    pub fn new(ir: &Ir, value: Value, dest: Value, offsets: &[i64]) -> Draft<Self> {
        let strides = vec![1; sizes(ir, value).len()];
        Self::of([value, dest]).offsets(ir.i64_array_attr(offsets)).strides(ir.i64_array_attr(&strides))
    }

    /// The sizes of the box in all dimensions of the destination.
    pub fn lengths(self, ir: &Ir) -> List<i64> {
        let own = sizes(ir, self.value(ir));
        std::iter::repeat_n(1, self.offsets(ir).len() - own.len()).chain(own.iter().copied()).collect()
    }
}

/// The inserted slice that holds a box of a vector, and the box's corner in that.
pub(super) fn inserted_around(
    ir: &Ir,
    mut vector: Value,
    corner: &[i64],
    lengths: &[i64],
) -> Option<(Value, List<i64>)> {
    for _ in 0..REACH {
        let insert: InsertStridedSlice = vector.producer(ir)?;
        let starts = corner
            .iter()
            .chain(std::iter::repeat(&0))
            .zip(insert.offsets(ir))
            .map(|(start, offset)| start - offset);
        let starts: List<i64> = starts.collect();
        let room = insert.lengths(ir);
        let mut spans = (0..room.len()).map(|dim| (starts[dim], starts[dim] + lengths[dim], room[dim]));
        if spans.clone().all(|(start, end, room)| start >= 0 && end <= room) {
            let value = insert.value(ir);
            return Some((value, List::from_slice(&starts[starts.len() - sizes(ir, value).len()..])));
        }
        let is_disjoint = spans.any(|(start, end, room)| end <= 0 || start >= room);
        if !is_disjoint {
            return None;
        }
        vector = insert.dest(ir);
    }
    None
}

fn fold_extract(f: &Folder, op: ExtractStridedSlice) -> Option<Folded> {
    let source = op.source(f);
    let ty = result_type(f, op);
    let corner = op.corner(f);
    if source.ty(f) == ty {
        return Some(source.into());
    }
    let rank = corner.len();
    let given = op.offsets(f).len();
    if let Some((value, inner)) = inserted_around(f, source, &corner, sizes(f, op.result(f)))
        && inner.len() == rank
    {
        return Some(Folded::InPlace(
            List::from_slice(&[value]),
            vec![("offsets", f.i64_array_attr(&inner[..given]))],
        ));
    }
    let constant = f.constant(source).filter(|_| !f.is_poison(source))?;
    let shape = sizes(f, source);
    let pick = |position: &[i64]| (constant, linear(position, shape) + linear(&corner, shape));
    spread(f, Some(constant), ty).or_else(|| picked(f, ty, &pick)).map(Folded::from)
}

patterns!(
    /// insert_strided_slice(extract_strided_slice(v), v), at the same offsets  =>  v
    fn put_slice_back(rw: &mut Rewriter, op: InsertStridedSlice) -> Matched {
        let slice: ExtractStridedSlice = rw.producer(op.value(rw), "the value is not a slice")?;
        require(
            slice.source(rw) == op.dest(rw) && slice.corner(rw) == op.offsets(rw),
            "the slice comes from elsewhere",
        )?;
        rw.replace(op, [op.dest(rw)])
    }

    /// insert_strided_slice(constant, constant)  =>  constant
    fn insert_constant_slice(rw: &mut Rewriter, op: InsertStridedSlice) -> Matched {
        let dest = op.dest(rw);
        let shape = sizes(rw, op.dest(rw));
        let (new, old) =
            op.value(rw).constant(rw).zip(dest.constant(rw)).or_miss("an operand is not a constant")?;
        require(
            volume(shape) <= SHARED_CONSTANT_LIMIT || dest.has_one_use(rw),
            "a long constant would be copied",
        )?;
        let offsets = op.offsets(rw);
        let lengths = op.lengths(rw);
        let both = picked(rw, dest.ty(rw), &|position| {
            let inner: List<i64> =
                position.iter().zip(&offsets).map(|(index, offset)| index - offset).collect();
            let is_inside = inner.iter().zip(&lengths).all(|(index, &length)| (0..length).contains(index));
            if is_inside { (new, linear(&inner, &lengths)) } else { (old, linear(position, shape)) }
        });
        rw.replace_with(op, irlab_base::arith::Constant::new(both.or_miss("the elements are not known")?))
    }

    /// extract_strided_slice(create_mask(n))  =>  create_mask(max(n, 0) - offset)
    fn slice_mask(rw: &mut Rewriter, op: ExtractStridedSlice) -> Matched {
        let mut bounds = mask_bounds(rw, op.source(rw)).or_miss("the operand is not made from bounds")?;
        for ((bound, offset), length) in bounds.iter_mut().zip(op.offsets(rw)).zip(op.sizes(rw)) {
            *bound = match *bound {
                OpFoldResult::Static(bound) => OpFoldResult::Static((bound - offset).clamp(0, length)),
                OpFoldResult::Dynamic(mut bound) => {
                    // A bound far below zero would wrap around, and set every lane.
                    if offset != 0 {
                        let zero = OpFoldResult::Static(0).value(rw);
                        bound = rw.value(MaxSI::of([bound, zero]));
                    }
                    let offset = OpFoldResult::Static(offset).value(rw);
                    OpFoldResult::Dynamic(rw.value(SubI::of([bound, offset])))
                }
            };
        }
        replace_by_mask(rw, op.op(), &bounds)
    }

    /// extract_strided_slice(broadcast(x))  =>  broadcast(extract_strided_slice(x))
    fn slice_broadcast(rw: &mut Rewriter, op: ExtractStridedSlice) -> Matched {
        let mut source =
            rw.producer::<Broadcast>(op.source(rw), "the operand is not a broadcast")?.source(rw);
        let own = dims_of(rw, source);
        let wanted = sizes(rw, op.result(rw));
        let outer = wanted.len() - own.len();
        if own.iter().zip(&wanted[outer..]).any(|(&dim, &size)| dim != UNIT && dim.0 != size) {
            let given = op.offsets(rw).into_iter().zip(op.sizes(rw)).skip(outer);
            let (offsets, lengths): (List<i64>, List<i64>) =
                given.zip(own).map(|(range, dim)| if dim == UNIT { (0, 1) } else { range }).unzip();
            source = rw.value(ExtractStridedSlice::new(rw, source, &offsets, &lengths));
        }
        replace_by_broadcast(rw, op, source)
    }

    /// A slice that has all of the last dimensions, and one place in the others  =>  shape_cast(extract)
    fn slice_whole_rows(rw: &mut Rewriter, op: ExtractStridedSlice) -> Matched {
        let source = op.source(rw);
        let lengths = op.sizes(rw);
        let shape = sizes(rw, op.source(rw));
        require(is_fixed(rw, source.ty(rw)), "the vector is scalable")?;
        let mut outer =
            lengths.iter().zip(shape).rposition(|(a, b)| a != b).or_miss("it takes everything")? + 1;
        require(
            outer < shape.len() && lengths[..outer].iter().all(|&length| length == 1),
            "the elements are not one whole part",
        )?;
        while outer + 1 < lengths.len() && lengths[outer] == 1 {
            outer += 1;
        }
        let part = rw.value(Extract::at(rw, source, &op.offsets(rw)[..outer]));
        replace_by_shape_cast(rw, op, part)
    }
);
