//! Asking for the parts of a memref.

use irlab_base::arith::{IndexCast, ToValue};
use irlab_ir::View as _;
use irlab_kit::checks::match_types;
use irlab_kit::motion::EARLY_IF_DIMENSION_EXISTS;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;

use super::cast::skip_casts;
use super::{
    Alloc, Alloca, Allocation, AnyMemRef, Cast, Layout, Load, Reshape, Strided, SubView, View, ranked,
};

type_rules! {
    /// an unranked memref, or a ranked one that has dimensions
    WithDimensions = |cx, ty| ty.is::<UnrankedMemRefType>(cx) || ty.get::<MemRefType>(cx).is_some_and(|memref| !memref.shape.is_empty());
}

ops! {
    /// The size of one dimension of a memref.
    Dim = "memref.dim": Pure {
        operands: { source: WithDimensions, index: Index }
        results: { result: Index }
        format: "attr-dict $source `,` $index `:` type($source)",
        fold: fold_dim,
        names: named("dim"),
        implements: EARLY_IF_DIMENSION_EXISTS,
    }

    /// The number of dimensions of a memref.
    Rank = "memref.rank": Pure {
        operands: { memref: AnyMemRef }
        results: { result: Index }
        format: "$memref attr-dict `:` type($memref)",
        fold: fold_rank,
    }

    /// The address of a memref's data, before its offset.
    ExtractAlignedPointer = "memref.extract_aligned_pointer_as_index": Pure {
        operands: { source: AnyMemRef }
        results: { pointer: Index }
        format: "$source `:` type($source) `->` type($pointer) attr-dict",
        names: named("intptr"),
    }

    /// The buffer that a memref views, and its offset, sizes and strides.
    ExtractStridedMetadata = "memref.extract_strided_metadata": Pure {
        operands: { source: Strided }
        results: { base: Strided, numbers: [Index] }
        syntax: (parse_metadata, print_metadata),
        verify: verify_metadata,
        names: name_metadata,
        implements: irlab_kit::views::VIEW_OF_FIRST_OPERAND,
    }
}

fn fold_dim(f: &Folder, dim: Dim) -> Option<Folded> {
    let source = dim.source(f);
    let index = usize::try_from(f.int(dim.index(f))?.to_i64()?).ok()?;
    match known_size(f, source, index) {
        Some(size) => Some(size.known(f).into()),
        None => source.ty(f).shape(f)?.get(index).and_then(|_| skip_casts(0)(f, dim.op())),
    }
}

/// The size of a dimension, if the type of the memref or the op that made it tells.
pub fn known_size(ir: &Ir, memref: Value, index: usize) -> Option<OpFoldResult> {
    let shape = memref.ty(ir).shape(ir)?;
    if *shape.get(index)? != DYNAMIC {
        return Some(OpFoldResult::Static(shape[index]));
    }
    let op = memref.defining_op(ir)?;
    let sizes = match op.name(ir) {
        Alloc::NAME | Alloca::NAME => OpFoldResult::list(shape, &Allocation::wrap(op).sizes(ir)),
        View::NAME => OpFoldResult::list(shape, &op.cast::<View>(ir)?.sizes(ir)),
        _ => op.cast::<SubView>(ir)?.result_sizes(ir)?,
    };
    Some(sizes[index])
}

fn fold_rank(f: &Folder, rank: Rank) -> Option<Folded> {
    Some(f.int_attr(f.index_type(), rank.memref(f).ty(f).shape(f)?.len() as i64).into())
}

pub(super) fn base_type(ir: &Ir, memref: Value) -> Type {
    MemRefType { shape: List::new(), layout: None, ..*super::ranked(ir, memref) }.intern(ir)
}

impl ExtractStridedMetadata {
    /// For a memref that has strides.
    pub fn new(ir: &Ir, memref: Value) -> Draft<Self> {
        let mut types = vec![ir.index_type(); 2 + 2 * super::ranked(ir, memref).shape.len()];
        types[0] = base_type(ir, memref);
        Self::of([memref]).results(&types)
    }

    /// Its offset, sizes and strides, each static where the type of the source tells.
    pub fn slice(self, ir: &Ir) -> Slice {
        let numbers = self.numbers(ir);
        let memref = ranked(ir, self.source(ir));
        let part = |range: std::ops::Range<usize>| {
            numbers[range].iter().copied().map(OpFoldResult::Dynamic).collect()
        };
        let rank = memref.shape.len();
        with_static_parts(
            ir,
            Slice { offsets: part(0..1), sizes: part(1..rank + 1), strides: part(rank + 1..numbers.len()) },
            memref,
        )
    }
}

/// The offset, sizes and strides of a memref, each made static if its type or a constant tells.
pub fn with_static_parts(ir: &Ir, slice: Slice, memref: &MemRefType) -> Slice {
    let Some(Layout { strides, offset }) = Layout::of(ir, memref) else { return slice };
    let merge = |list: &[OpFoldResult], known: &[i64]| {
        list.iter()
            .zip(known)
            .map(
                |(item, &known)| if known == DYNAMIC { item.folded(ir) } else { OpFoldResult::Static(known) },
            )
            .collect()
    };
    Slice {
        offsets: merge(&slice.offsets, &[offset]),
        sizes: merge(&slice.sizes, &memref.shape),
        strides: merge(&slice.strides, &strides),
    }
}

/// `%m : memref<4xf32> -> memref<f32>, index, index, index`
fn parse_metadata(p: &mut Parser, state: &mut OpState) -> Result {
    let source = p.operand()?;
    p.expect(":")?;
    let ty = p.ty()?;
    state.operands.push(p.resolve(source, ty)?);
    p.expect("->")?;
    state.results = p.separated(|p| p.ty())?;
    p.attr_dict(state)
}

fn print_metadata(p: &mut Printer, ir: &Ir, op: ExtractStridedMetadata) {
    p.put(" ")
        .put(op.source(ir))
        .put(" : ")
        .put(op.source(ir).ty(ir))
        .put(" -> ")
        .put(op.result_types(ir))
        .attr_dict(op.op(), &[]);
}

fn verify_metadata(ir: &Ir, op: ExtractStridedMetadata) -> Result {
    let source = ranked(ir, op.source(ir));
    let base = MemRefType { shape: List::new(), layout: None, ..*source }.intern(ir);
    let wanted: List<Type> =
        [base].into_iter().chain(std::iter::repeat_n(ir.index_type(), 1 + 2 * source.shape.len())).collect();
    match_types("result", &op.result_types(ir), "its source needs", &wanted)
}

fn name_metadata(ir: &Ir, op: ExtractStridedMetadata, index: usize, name: &mut String) {
    name.push_str(match index {
        0 => "base_buffer",
        1 => "offset",
        2 => "sizes",
        _ if index == 2 + ranked(ir, op.source(ir)).shape.len() => "strides",
        _ => "",
    });
}

patterns!(
    /// dim(reshape(m, shape), i)  =>  load(shape[i])
    #[export(LOAD_RESHAPED_SIZE)]
    fn load_reshaped_size(rw: &mut Rewriter, dim: Dim) -> Matched {
        let reshape: Reshape = rw.producer(dim.source(rw), "the source is not a reshape")?;
        let is_early = irlab_ir::Dominance::default().is_available(rw, dim.index(rw), reshape.op());
        require(is_early, "the index is computed after the reshape, when the shape may have changed")?;
        rw.set_place(Place::After(reshape.op()));
        let size = rw.value(Load::of([reshape.shape(rw), dim.index(rw)]));
        let size = IndexCast::to_index(rw, size);
        rw.replace(dim, [size])
    }

    /// An offset, size or stride that the type tells  =>  a constant
    #[fold_like]
    fn use_static_metadata(rw: &mut Rewriter, op: ExtractStridedMetadata) -> Matched {
        let before = rw.revision();
        for (result, known) in op.numbers(rw).into_iter().zip(op.slice(rw).parts().concat()) {
            if matches!(known, OpFoldResult::Static(_)) && result.is_used(rw) {
                let constant = known.value(rw);
                rw.replace_uses(result, constant);
            }
        }
        require(rw.revision() != before, "no result that is used is static")
    }

    /// extract_strided_metadata(cast(m))  =>  extract_strided_metadata(m)
    #[fold_like]
    fn extract_before_cast(rw: &mut Rewriter, op: ExtractStridedMetadata) -> Matched {
        let source = rw.producer::<Cast>(op.source(rw), "the source is not a cast")?.source(rw);
        require(source.ty(rw).is::<MemRefType>(rw), "the cast is of an unranked memref")?;
        rw.set_operand(op, 0, source);
        Ok(())
    }
);
