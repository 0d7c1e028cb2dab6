//! Ops that give a memref another type, or say something about it, and leave it as it is.

use irlab_ir::Spelling;
use irlab_kit::checks::{match_types, same_element};
use irlab_kit::motion::{Precondition, UNCHECKED};
use irlab_kit::prelude::*;
use irlab_kit::views::{VIEW_OF_FIRST_OPERAND, ViewLike};

use super::{AnyMemRef, Layout, Ranked, is_as_static, may_equal, memory_space};

property_kinds! {
    /// a positive `i32`
    Bytes -> i64 = |cx, attr| attr.int(cx).filter(|_| attr.ty(cx) == Some(cx.int_type(32)))?.to_i64().filter(|&bytes| bytes > 0),
        spelling: Spelling::Untyped(|cx| cx.int_type(32));
}

families! {
    /// Gives the same buffer under another type.
    Retype: Pure {
        operands: { source: AnyMemRef }
        results: { dest: AnyMemRef }
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        verify: same_element,
        implements: VIEW_OF_FIRST_OPERAND,
        implements: irlab_kit::stack::UNRANKED_ON_STACK,
    }
}

ops! {
    /// Forgets or asserts the rank, sizes or strides of a memref.
    Cast = "memref.cast": Retype {
        verify: verify_cast,
        fold: fold_cast,
        names: named("cast"),
        implements: Precondition(|ir, op| only_forgets(ir, op.operand(ir, 0).ty(ir), op.result_at(ir, 0).ty(ir))),
    }

    /// Gives a memref that names the same memory from another memory space.
    MemorySpaceCast = "memref.memory_space_cast": Retype { verify: verify_space_cast, fold: fold_space_cast, names: named("memspacecast") }

    /// Gives a memref whose data is known to be aligned.
    AssumeAlignment = "memref.assume_alignment": Pure {
        operands: { memref: Ranked }
        results: { result: SameAs(memref) }
        properties: { alignment: Bytes }
        format: "$memref `,` $alignment attr-dict `:` type($memref)",
        verify: verify_alignment,
        fold: fold_alignment,
        names: named("assume_align"),
        implements: VIEW_OF_FIRST_OPERAND,
        implements: UNCHECKED,
    }

    /// Gives memrefs that are known not to overlap.
    DistinctObjects = "memref.distinct_objects": Pure {
        operands: { memrefs: [Ranked] }
        results: { results: [Ranked] }
        syntax: (parse_distinct, print_distinct),
        verify: verify_distinct,
        implements: ViewLike(|ir, op, result| op.operand(ir, result.position(ir))),
        implements: UNCHECKED,
    }
}

/// Whether `memref.cast` can take the one type to the other.
pub fn can_cast(cx: &Context, from: Type, to: Type) -> bool {
    let fits = match (from.get::<MemRefType>(cx), to.get::<MemRefType>(cx)) {
        (Some(from), Some(to)) => {
            let layouts = || Layout::of(cx, from).zip(Layout::of(cx, to));
            have_one_shape(&from.shape, &to.shape)
                && (from.layout == to.layout || layouts().is_some_and(|(a, b)| a.may_equal(&b)))
        }
        (from, to) => from.is_some() || to.is_some(),
    };
    fits && from.element(cx) == to.element(cx) && memory_space(cx, from) == memory_space(cx, to)
}

/// Whether a cast between these types asserts nothing.
fn only_forgets(cx: &Context, from: Type, to: Type) -> bool {
    let Some(to) = to.get::<MemRefType>(cx) else { return true };
    from.get(cx).is_some_and(|from| is_as_static(cx, from, to))
}

pub fn have_one_shape(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| may_equal(a, b))
}

/// Replaces an op by `value`, cast to the type of its result.
pub fn replace_by_cast(rw: &mut Rewriter, op: Op, value: Value) -> Matched {
    let ty = op.result_at(rw, 0).ty(rw);
    if value.ty(rw) == ty {
        return rw.replace(op, [value]);
    }
    require(can_cast(rw, value.ty(rw), ty), "the result could not be cast back to its type")?;
    rw.replace_with(op, Cast::of([value]).result(ty))
}

/// The ranked memref that `value` is a cast of.
fn ranked_source(ir: &Ir, value: Value) -> Option<Value> {
    value.producer::<Cast>(ir).map(|cast| cast.source(ir)).filter(|source| source.ty(ir).is::<MemRefType>(ir))
}

/// What `value` is a cast of, if the cast only forgets.
pub(super) fn better_known(ir: &Ir, value: Value) -> Option<Value> {
    let cast = value.ty(ir).get::<MemRefType>(ir)?;
    ranked_source(ir, value).filter(|source| is_as_static(ir, super::ranked(ir, *source), cast))
}

/// For `fold`: the operands from position `first` on need not be cast.
pub fn skip_casts(first: usize) -> impl Fn(&Folder, Op) -> Option<Folded> {
    move |f, op| {
        let mut operands = op.operands(f);
        for operand in operands[first..].iter_mut() {
            *operand = ranked_source(f, *operand).unwrap_or(*operand);
        }
        (*operands != *op.operand_slice(f)).then(|| Folded::operands(&operands))
    }
}

fn verify_cast(ir: &Ir, cast: Cast) -> Result {
    let from = cast.source(ir).ty(ir);
    let to = cast.dest(ir).ty(ir);
    ensure!(can_cast(ir, from, to), "operand type {} and result type {} are cast incompatible", from, to);
    Ok(())
}

fn fold_cast(f: &Folder, cast: Cast) -> Option<Folded> {
    let source = cast.source(f);
    let ty = cast.dest(f).ty(f);
    let earlier = ranked_source(f, source).filter(|earlier| can_cast(f, earlier.ty(f), ty));
    earlier.map(|earlier| Folded::operands(&[earlier])).or((source.ty(f) == ty).then(|| source.into()))
}

fn verify_space_cast(ir: &Ir, cast: MemorySpaceCast) -> Result {
    let from = cast.source(ir).ty(ir);
    let to = cast.dest(ir).ty(ir);
    let outline = |ty: Type| ty.get::<MemRefType>(ir).map(|memref| (&memref.shape, memref.layout));
    ensure!(
        outline(from) == outline(to),
        "operand type {} and result type {} are cast incompatible: only the memory space may differ",
        from,
        to
    );
    Ok(())
}

fn fold_space_cast(f: &Folder, cast: MemorySpaceCast) -> Option<Folded> {
    let source = cast.source(f);
    let earlier = source.producer::<MemorySpaceCast>(f).map(|earlier| Folded::operands(&[earlier.source(f)]));
    earlier.or((source.ty(f) == cast.dest(f).ty(f)).then(|| source.into()))
}

fn verify_alignment(ir: &Ir, op: AssumeAlignment) -> Result {
    ensure!(op.alignment(ir).count_ones() == 1, "alignment must be power of 2, not {}", op.alignment(ir));
    Ok(())
}

fn fold_alignment(f: &Folder, op: AssumeAlignment) -> Option<Folded> {
    (op.memref(f).producer::<AssumeAlignment>(f)?.alignment(f) == op.alignment(f))
        .then(|| op.memref(f).into())
}

/// `%a, %b : memref<f32>, memref<f32>`
fn parse_distinct(p: &mut Parser, state: &mut OpState) -> Result {
    let operands = p.operands()?;
    p.attr_dict(state)?;
    p.expect(":")?;
    state.results = p.separated(|p| p.ty())?;
    p.resolve_all(&operands, &state.results, &mut state.operands)
}

fn print_distinct(p: &mut Printer, ir: &Ir, op: Op) {
    p.put(" ").put(op.operand_slice(ir)).attr_dict(op, &[]).put(" : ").put(op.result_types(ir));
}

fn verify_distinct(ir: &Ir, op: Op) -> Result {
    ensure!(!op.operand_slice(ir).is_empty(), "expected at least one operand");
    match_types("result", &op.result_types(ir), "its operands need", &ir.types(op.operand_slice(ir)))
}
