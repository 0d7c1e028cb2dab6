//! Makes the arithmetic of views explicit: each becomes a `memref.reinterpret_cast` of its buffer.

use irlab_base::arith::ToValue;
use irlab_ir::affine::AffineExpr;
use irlab_kit::op_fold_result::OpFoldResult::Static;
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_kit::slice::{Slice, keep};
use irlab_rewrite::PassDef;

use super::query::base_type;
use crate::affine::compute;
use crate::memref::{
    Alloc, Alloca, AssumeAlignment, CollapseShape, ExpandShape, ExtractAlignedPointer,
    ExtractStridedMetadata, GetGlobal, Layout, MemorySpaceCast, ReinterpretCast, SubView, is_identity,
    ranked, with_static_parts,
};

pub const PASS: PassDef = PassDef::new(
    "expand-strided-metadata",
    "Turn subviews and reshapes of memrefs into arithmetic and `memref.reinterpret_cast`.",
    |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
)
.function_local()
.titled("ExpandStridedMetadataPass")
.lowering(
    &[SubView::NAME, ExpandShape::NAME, CollapseShape::NAME],
    &["affine", "arith", ReinterpretCast::NAME],
);

/// Further down a chain, a view waits until its source is expanded. Else each would go through the whole chain.
const MAX_VIEWS: usize = 8;

/// The buffer of a memref, and its offset, sizes and strides.
fn extract(rw: &mut Rewriter, memref: Value) -> Matched<(Value, Slice)> {
    let is_strided = memref.ty(rw).get(rw).is_some_and(|ty| Layout::of(rw, ty).is_some());
    require(is_strided, "the source is not strided")?;
    let op = rw.create(ExtractStridedMetadata::new(rw, memref));
    Ok((op.base(rw), op.slice(rw)))
}

fn product(rw: &mut Rewriter, factors: &[OpFoldResult]) -> OpFoldResult {
    compute(rw, factors, &|all| {
        all.iter().fold(1.into(), |product: AffineExpr, factor| product * factor.clone())
    })
}

fn subview(rw: &mut Rewriter, op: SubView, whole: Slice) -> Matched<Slice> {
    let part = op.slice(rw);
    let is_kept = op.kept_dimensions(rw).or_miss("its type does not fit")?;
    let strides: List<OpFoldResult> = part
        .strides
        .iter()
        .zip(&whole.strides)
        .map(|(&step, &stride)| product(rw, &[step, stride]))
        .collect();
    let terms = part.offsets.iter().zip(&whole.strides).flat_map(|(&offset, &stride)| [offset, stride]);
    let terms: List<OpFoldResult> = whole.offsets.iter().copied().chain(terms).collect();
    let offset = compute(rw, &terms, &|all| {
        all[1..].chunks(2).fold(all[0].clone(), |sum, pair| sum + pair[0].clone() * pair[1].clone())
    });
    Ok(Slice {
        offsets: List::from_slice(&[offset]),
        sizes: keep(&part.sizes, &is_kept),
        strides: keep(&strides, &is_kept),
    })
}

fn expansion(rw: &mut Rewriter, op: ExpandShape, whole: Slice) -> Slice {
    let shape = &ranked(rw, op.result(rw)).shape;
    let mut sizes = op.sizes(rw);
    let mut strides = List::from_elem(Static(1), shape.len());
    for ((group, &size), &stride) in op.groups(rw).iter().zip(&whole.sizes).zip(&whole.strides) {
        let known = |range: std::ops::Range<usize>| {
            shape[range]
                .iter()
                .filter(|&&size| size != DYNAMIC)
                .fold(1i64, |all, &size| all.wrapping_mul(size))
        };
        let dynamic = List::from_iter(group.clone().filter(|&at| shape[at] == DYNAMIC));
        let all = known(group.clone());
        // One dynamic size follows from that of the source. Of several, only the op can tell.
        let only = dynamic.first().copied().filter(|_| dynamic.len() == 1 && all > 0);
        if let Some(at) = only {
            sizes[at] = compute(rw, &[size], &|s| s[0].clone().floor_div(all));
        }
        for at in group.clone() {
            let inner = known(at + 1..group.end);
            strides[at] = match only {
                Some(only) if at < only => {
                    compute(rw, &[size, stride], &|s| (s[0].clone() * inner).floor_div(all) * s[1].clone())
                }
                _ => product(rw, &[&sizes[at + 1..group.end], &[stride]].concat()),
            };
        }
    }
    Slice { sizes, strides, ..whole }
}

fn collapse(rw: &mut Rewriter, op: CollapseShape, whole: Slice) -> Slice {
    let mut sizes = List::new();
    let mut strides = List::new();
    for group in op.groups(rw).iter() {
        sizes.push(product(rw, &whole.sizes[group.clone()]));
        // The stride of a dimension of size 1 means nothing.
        strides.push(
            whole.strides[group.clone().rfind(|&at| whole.sizes[at] != Static(1)).unwrap_or(group.start)],
        );
    }
    Slice { sizes, strides, ..whole }
}

/// The buffer of a subview, an expansion or a collapse, and its offset, sizes and strides.
fn resolve(rw: &mut Rewriter, op: Op) -> Matched<(Value, Slice)> {
    let (base, whole) = extract(rw, op.operand(rw, 0))?;
    let slice = if let Some(op) = op.cast::<SubView>(rw) {
        subview(rw, op, whole)?
    } else if op.is::<ExpandShape>(rw) {
        expansion(rw, irlab_ir::View::wrap(op), whole)
    } else {
        collapse(rw, irlab_ir::View::wrap(op), whole)
    };
    let known = with_static_parts(rw, slice.clone(), ranked(rw, op.result_at(rw, 0)));
    Ok((base, if op.is::<SubView>(rw) { Slice { sizes: slice.sizes, ..known } } else { known }))
}

/// The same for a whole buffer that an op makes or names.
fn resolve_buffer(rw: &mut Rewriter, op: Op) -> Matched<(Value, Slice)> {
    let buffer = op.result_at(rw, 0);
    let zero = List::from_slice(&[Static(0)]);
    require(is_identity(rw, ranked(rw, buffer)), "the buffer has a layout")?;
    let sizes = OpFoldResult::list(&ranked(rw, buffer).shape, op.operand_slice(rw));
    let mut strides: List<OpFoldResult> =
        (0..sizes.len()).rev().map(|at| product(rw, &sizes[at + 1..])).collect();
    strides.reverse();
    let origin = Slice { offsets: zero.clone(), sizes: List::new(), strides: List::new() };
    let ty = base_type(rw, buffer);
    let base =
        if buffer.ty(rw) == ty { buffer } else { rw.value(origin.draft::<ReinterpretCast>(buffer, ty)) };
    Ok((base, Slice { offsets: zero, sizes, strides }))
}

patterns!(
    /// A subview or a reshape of m  =>  reinterpret_cast of the base of m
    #[roots(SubView, ExpandShape, CollapseShape)]
    fn expand_view(rw: &mut Rewriter, op: Op) -> Matched {
        let (base, mut slice) = resolve(rw, op)?;
        if let offset @ Static(..0) = slice.offsets[0] {
            // The view is out of bounds, but may never be used, and a static offset cannot be negative.
            slice.offsets[0] = OpFoldResult::Dynamic(offset.value(rw));
        }
        rw.replace_with(op, slice.draft::<ReinterpretCast>(base, op.result_at(rw, 0).ty(rw)))
    }

    /// extract_strided_metadata(op(m))  =>  what follows from the op and from the metadata of m
    fn resolve_metadata(rw: &mut Rewriter, op: ExtractStridedMetadata) -> Matched {
        let source = op.source(rw).defining_op(rw).or_miss("the source is not the result of an op")?;
        let views =
            std::iter::successors(Some(source), |view| view.operand_slice(rw).first()?.defining_op(rw));
        let is_view =
            |op: &Op| op.is::<SubView>(rw) || op.is::<ExpandShape>(rw) || op.is::<CollapseShape>(rw);
        require(
            views.take_while(is_view).nth(MAX_VIEWS).is_none(),
            "the source is the end of a long chain of views",
        )?;
        let start = op
            .previous(rw)
            .map(Place::After)
            .or(op.block(rw).map(Place::Start))
            .or_miss("it is in no block")?;
        let (mut base, slice) = match source.name(rw) {
            SubView::NAME | ExpandShape::NAME | CollapseShape::NAME => resolve(rw, source)?,
            Alloc::NAME | Alloca::NAME | GetGlobal::NAME => resolve_buffer(rw, source)?,
            ReinterpretCast::NAME => (extract(rw, source.operand(rw, 0))?.0, Slice::of(rw, source)),
            AssumeAlignment::NAME | MemorySpaceCast::NAME => extract(rw, source.operand(rw, 0))?,
            ExtractStridedMetadata::NAME => (op.source(rw), op.slice(rw)),
            _ => return miss("the op that made the source tells nothing"),
        };
        if source.is::<MemorySpaceCast>(rw) {
            base = rw.value(MemorySpaceCast::of([base]).result(op.base(rw).ty(rw)));
        }
        // Constants come first, where the fold of the op would put them.
        rw.set_place(start);
        let numbers: List<Value> =
            slice.parts().concat().into_iter().map(|number| number.value(rw)).collect();
        rw.replace(op, [base].into_iter().chain(numbers))
    }

    /// The address of a view of m  =>  that of m
    fn take_address_of_buffer(rw: &mut Rewriter, op: ExtractAlignedPointer) -> Matched {
        let view = op
            .source(rw)
            .defining_op(rw)
            .filter(|view| view.is::<SubView>(rw) || view.is::<ReinterpretCast>(rw));
        rw.set_operand(
            op,
            0,
            view.or_miss("the source is not a view that keeps the address")?.operand(rw, 0),
        );
        Ok(())
    }
);
