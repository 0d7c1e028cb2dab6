//! Views of bytes, in another order of dimensions, and in a shape that is read from memory.

use irlab_ir::affine::AffineMap;
use irlab_kit::checks::{one_value_per_dynamic_size, same_element};
use irlab_kit::prelude::*;
use irlab_kit::slice::{parse_conversion, print_conversion};
use irlab_kit::views::VIEW_OF_FIRST_OPERAND;

use super::cast::replace_by_cast;
use super::{
    AnyMemRef, Cast, Layout, Linear, Ranked, Strided, is_identity, ranked, same_memory_space,
    with_constant_sizes,
};

property_kinds! {
    /// a permutation map, such as `(i, j) -> (j, i)`
    Permutation -> List<usize> = |cx, attr| {
        let map = &attr.get::<AffineMapAttr>(cx)?.map;
        map.picked().filter(|order| order.len() == map.dims as usize)
    };
}

ops! {
    /// Views a buffer of bytes, from some byte on, as a memref of any type.
    View = "memref.view": Pure {
        operands: { source: Linear, shift: Index, sizes: [Index] }
        results: { result: Ranked }
        format: "$source `[` $shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
        verify: verify_view,
        fold: fold_view,
        names: named("view"),
        implements: VIEW_OF_FIRST_OPERAND,
    }

    /// Views a memref with its dimensions in another order.
    Transpose = "memref.transpose": Pure {
        operands: { source: Strided }
        results: { result: Strided }
        properties: { permutation: Permutation }
        syntax: (parse_transpose, print_transpose),
        verify: verify_transpose,
        fold: fold_transpose,
        names: named("transpose"),
        implements: VIEW_OF_FIRST_OPERAND,
    }

    /// Views a memref in the shape that another one holds.
    Reshape = "memref.reshape" {
        operands: { source: AnyMemRef, shape: Linear }
        results: { result: AnyMemRef }
        format: "$source `(` $shape `)` attr-dict `:` `(` type($source) `,` type($shape) `)` `->` type($result)",
        verify: verify_reshape,
        names: named("reshape"),
        implements: irlab_kit::stack::UNRANKED_ON_STACK,
        effects: effects_on(&[(irlab_ir::EffectKind::Read, 1)]),
        implements: VIEW_OF_FIRST_OPERAND,
    }
}

fn has_no_layout(ir: &Ir, values: [Value; 2]) -> Result {
    let has_layout = |ty: &Type| ty.get::<MemRefType>(ir).is_some_and(|memref| !is_identity(ir, memref));
    if let Some(ty) = ir.types(&values).into_iter().find(has_layout) {
        bail!("needs the identity layout, and has the unsupported map of {}", ty);
    }
    Ok(())
}

fn verify_view(ir: &Ir, view: View) -> Result {
    ensure!(
        ranked(ir, view.source(ir)).element.signless_width(ir) == Some(8),
        "needs a source of `i8`, not {}",
        view.source(ir).ty(ir)
    );
    has_no_layout(ir, [view.source(ir), view.result(ir)])?;
    same_memory_space(ir, view.op())?;
    one_value_per_dynamic_size(ir, view.sizes(ir).len(), view.result(ir))
}

fn fold_view(f: &Folder, view: View) -> Option<Folded> {
    let is_whole = view.source(f).ty(f) == view.result(f).ty(f)
        && view.sizes(f).is_empty()
        && f.is_int(view.shift(f), Int::is_zero);
    is_whole.then(|| view.source(f).into())
}

fn verify_reshape(ir: &Ir, reshape: Reshape) -> Result {
    let shape = ranked(ir, reshape.shape(ir));
    ensure!(
        shape.element.signless_width(ir).is_some() || shape.element.is_index(ir),
        "needs a shape of signless integers or indices"
    );
    same_element(ir, reshape.op())?;
    has_no_layout(ir, [reshape.source(ir), reshape.result(ir)])?;
    let rank = reshape.result(ir).ty(ir).shape(ir).map(<[i64]>::len);
    ensure!(
        rank.is_none_or(|rank| rank as i64 == shape.shape[0]),
        "needs a shape operand whose static length is the rank of its result"
    );
    Ok(())
}

/// `%m (i, j) -> (j, i) : a to b`
fn parse_transpose(p: &mut Parser, state: &mut OpState) -> Result {
    let source = p.operand()?;
    state.set(p.cx, "permutation", AffineMapAttr { map: p.affine_map()? }.intern(p.cx));
    parse_conversion(p, state, source, "to")
}

fn print_transpose(p: &mut Printer, ir: &Ir, op: Transpose) {
    p.put(" ").put(op.source(ir)).put(" ").put(&*map_of(op.permutation(ir)).to_string());
    print_conversion(p, ir, op.op(), &["permutation"], "to");
}

fn map_of(order: List<usize>) -> AffineMap {
    AffineMap::picking(order.len(), order)
}

fn verify_transpose(ir: &Ir, op: Transpose) -> Result {
    let order = op.permutation(ir);
    let source = ranked(ir, op.source(ir));
    let result = ranked(ir, op.result(ir));
    ensure!(order.len() == source.shape.len(), "expected a permutation map of same rank as the input");
    let permute = |numbers: &[i64]| order.iter().map(|&position| numbers[position]).collect::<List<_>>();
    let Some(layout) =
        Layout::of(ir, source).map(|layout| Layout { strides: permute(&layout.strides), ..layout })
    else {
        return Ok(());
    };
    let is_laid_out = Layout::of(ir, result).as_ref() == Some(&layout);
    let wanted = layout.memref(ir, permute(&source.shape), source);
    let fits = is_laid_out && MemRefType { layout: wanted.layout, ..result.clone() } == wanted;
    ensure!(
        fits,
        "result type {} is not equivalent to the transposed input type {}",
        op.result(ir).ty(ir),
        wanted.intern(ir)
    );
    Ok(())
}

fn fold_transpose(f: &Folder, op: Transpose) -> Option<Folded> {
    let order = op.permutation(f);
    let source = op.source(f);
    if order.is_sorted() && source.ty(f) == op.result(f).ty(f) {
        return Some(source.into());
    }
    let earlier: Transpose = source.producer(f)?;
    let first = earlier.permutation(f);
    let both = AffineMapAttr { map: map_of(order.into_iter().map(|position| first[position]).collect()) };
    Some(Folded::InPlace(earlier.operands(f), vec![("permutation", both.intern(f))]))
}

patterns!(
    /// view with constant sizes  =>  cast(view of a static shape)
    fn view_static_shape(rw: &mut Rewriter, view: View) -> Matched {
        let (ty, sizes) = with_constant_sizes(rw, ranked(rw, view.result(rw)), &view.sizes(rw))?;
        let smaller = rw.value(View::of([view.source(rw), view.shift(rw)]).sizes(&sizes).result(ty));
        replace_by_cast(rw, view.op(), smaller)
    }

    /// view(cast(m))  =>  view(m)
    fn view_before_cast(rw: &mut Rewriter, view: View) -> Matched {
        let buffer = rw.producer::<Cast>(view.source(rw), "the source is not a cast")?.source(rw);
        let ty = buffer.ty(rw).get::<MemRefType>(rw).or_miss("the cast is of an unranked memref")?;
        require(is_identity(rw, ty), "the cast is of a memref with a layout")?;
        rw.set_operand(view, 0, buffer);
        Ok(())
    }
);
