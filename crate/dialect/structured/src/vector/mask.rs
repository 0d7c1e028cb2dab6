//! Vectors of `i1` that say which lanes count, and the op that applies one to another op.

use irlab_base::arith::{MulI, Select};
use irlab_kit::checks::match_types;
use irlab_kit::op_fold_result::OpFoldResult;

use super::*;

/// The interface of an op that `vector.mask` can hold. It gives the dimensions of the mask.
pub struct Maskable(pub fn(&Ir, Op) -> List<Dim>);

ops! {
    /// Sets the lanes that are below a bound in each dimension.
    CreateMask = "vector.create_mask": Pure {
        operands: { bounds: [Index] }
        results: { result: AnyMask }
        format: "$bounds attr-dict `:` type($result)",
        verify: |ir: &Ir, op: Op| one_bound_per_dimension(ir, op, op.operand_slice(ir).len()),
    }

    /// Sets the lanes that are below a static bound in each dimension.
    ConstantMask = "vector.constant_mask": Pure {
        properties: { mask_dim_sizes: I64Array }
        results: { result: AnyMask }
        format: "$mask_dim_sizes attr-dict `:` type($result)",
        verify: verify_constant_mask,
        fold: fold_constant_mask,
    }

    /// Runs one op on just the lanes that a mask sets.
    Mask = "vector.mask": RecursiveMemoryEffects {
        operands: { mask: MaskWithRank, passthru: Optional(Any) }
        results: { values: [Any] }
        regions: { body: OneBlock }
        terminator: Yield,
        syntax: (parse, print),
        verify: verify,
        verify_regions: verify_mask_type,
        fold: fold_empty_mask,
        implements: irlab_syntax::FitsCustomForm(|ir, op| op.regions(ir)[0].ops(ir).last().is_none_or(|end| end.dictionary(ir).is_none())),
    }

    /// Gives the results of a masked op.
    Yield = "vector.yield": ReturnLike {}
}

impl Mask {
    /// The op that it masks, unless it holds just a yield.
    pub fn masked(self, ir: &Ir) -> Option<Op> {
        self.body(ir).ops(ir).next().filter(|op| !op.is::<Yield>(ir))
    }

    fn end(self, ir: &Ir) -> Matched<Op> {
        self.body(ir).entry(ir).and_then(|block| block.last(ir)).or_miss("its region is empty")
    }

    /// Puts an op under a mask if there is one, and gives its results.
    pub fn wrap_around(rw: &mut Rewriter, op: Op, mask: Option<Value>) -> List<Value> {
        let results: List<Value> = op.results(rw).collect();
        let Some(mask) = mask else { return results };
        let place = rw.place();
        let around = rw.create(Self::of([mask]).results(&op.result_types(rw)));
        let block = rw.append_block(around.body(rw), &[]);
        rw.move_op(op, Place::End(block));
        rw.set_place(Place::End(block));
        rw.create(Yield::of(results));
        rw.set_place(place);
        around.values(rw)
    }

    /// The op that masks `op`.
    pub fn around(ir: &Ir, op: Op) -> Option<Mask> {
        op.parent(ir)?.cast(ir)
    }
}

fn one_bound_per_dimension(ir: &Ir, op: Op, bounds: usize) -> Result {
    let wanted = dims(ir, result_type(ir, op)).len().max(1);
    ensure!(bounds == wanted, "must specify {} for {}", count(wanted, "bound"), result_type(ir, op));
    Ok(())
}

/// The dimensions of a mask, which are never none.
fn bounded_dims(ir: &Ir, mask: Value) -> List<Dim> {
    let dims = dims_of(ir, mask);
    if dims.is_empty() { List::from_slice(&[UNIT]) } else { dims }
}

fn verify_constant_mask(ir: &Ir, op: ConstantMask) -> Result {
    let bounds = op.mask_dim_sizes(ir);
    one_bound_per_dimension(ir, op.op(), bounds.len())?;
    for (&bound, (size, is_scalable)) in bounds.iter().zip(bounded_dims(ir, op.result(ir))) {
        ensure!(
            (0..=size).contains(&bound),
            "has the bound {} out of bounds of a dimension of size {}",
            bound,
            size
        );
        ensure!(
            !is_scalable || bound == 0 || bound == size,
            "only supports 'none set' or 'all set' scalable dimensions"
        );
    }
    ensure!(
        !bounds.contains(&0) || bounds.iter().all(|&bound| bound == 0),
        "expected all bounds to be zero, since one is"
    );
    Ok(())
}

fn fold_constant_mask(f: &Folder, op: ConstantMask) -> Option<Folded> {
    splat(f, result_type(f, op), mask_value(f, op.result(f))?.into()).map(Folded::from)
}

/// The bounds that a mask is made from: all static, or all values.
pub fn mask_bounds(ir: &Ir, mask: Value) -> Option<List<OpFoldResult>> {
    let constant =
        mask.producer::<ConstantMask>(ir).map(|op| OpFoldResult::list(&op.mask_dim_sizes(ir), &[]));
    constant.or_else(|| {
        Some(mask.producer::<CreateMask>(ir)?.bounds(ir).into_iter().map(OpFoldResult::Dynamic).collect())
    })
}

pub(super) fn replace_by_mask(rw: &mut Rewriter, op: Op, bounds: &[OpFoldResult]) -> Matched {
    let (mut integers, values) = OpFoldResult::split(bounds);
    let ty = result_type(rw, op);
    if !values.is_empty() {
        return rw.replace_with(op, CreateMask::of(values).result(ty));
    }
    if integers.contains(&0) {
        integers.fill(0);
    }
    rw.replace_with(op, ConstantMask::draft().mask_dim_sizes(Integers(integers)).result(ty))
}

/// Whether a mask sets all lanes or none, if it is known to do either.
pub fn mask_value(ir: &Ir, mask: Value) -> Option<bool> {
    let Some(bounds) = mask_bounds(ir, mask) else { return ir.int(mask).map(|bit| !bit.is_zero()) };
    if bounds.iter().any(|bound| bound.constant(ir).is_some_and(|bound| bound <= 0)) {
        return Some(false);
    }
    bounds
        .iter()
        .zip(bounded_dims(ir, mask))
        .all(|(&bound, dim)| bound == OpFoldResult::Static(dim.0))
        .then_some(true)
}

/// `%mask, %passthru { op } : vector<4xi1> -> vector<4xf32>`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let mask = p.operand()?;
    let passthru = if p.eat(",") { Some(p.operand()?) } else { None };
    let region = p.region(state, &[])?;
    let builder = p.builder();
    let only = region
        .only_block(builder)
        .filter(|block| block.has_one_op(builder))
        .and_then(|block| block.first(builder));
    builder.ensure_terminator(state.kind, region);
    if let Some((masked, end)) = only.and_then(|masked| Some((masked, masked.next(builder)?))) {
        builder.set_operands(end, &List::from_iter(masked.results(builder)));
    }
    p.attr_dict(state)?;
    p.expect(":")?;
    let ty = p.ty()?;
    state.results = if p.eat("->") { p.result_types()? } else { List::new() };
    state.operands.push(p.resolve(mask, ty)?);
    let Some(passthru) = passthru else { return Ok(()) };
    let Some(&ty) = state.results.first() else {
        bail!(at passthru.span, "`vector.mask` expects a result if passthru operand is provided")
    };
    state.operands.push(p.resolve(passthru, ty)?);
    Ok(())
}

fn print(p: &mut Printer, ir: &Ir, op: Mask) {
    p.put(" ").put(op.operands(ir)).put(" { ");
    for first in op.body(ir).ops(ir).take(1) {
        p.bare_op(first);
    }
    p.put(" }").attr_dict(op.op(), &[]).put(" : ").put(op.mask(ir).ty(ir));
    if !op.values(ir).is_empty() {
        p.put(" -> ").put(op.result_types(ir));
    }
}

fn verify(ir: &Ir, op: Mask) -> Result {
    irlab_kit::flow::has_no_arguments(ir, op.op())?;
    let ops: List<Op> = op.body(ir).ops(ir).take(3).collect();
    ensure!(ops.len() < 3, "expects only one operation to mask");
    let Some(end) = ops.last().filter(|end| end.is::<Yield>(ir)) else {
        bail!("expects a `vector.yield` at the end of its region")
    };
    match_types("result", &op.result_types(ir), "its region yields", &ir.types(end.operand_slice(ir)))?;
    if let Some(passthru) = op.passthru(ir) {
        match_types("passthru value", &[passthru.ty(ir)], "its results are", &op.result_types(ir))?;
    }
    let Some(masked) = op.masked(ir) else { return Ok(()) };
    ensure!(
        masked.interface::<Maskable>(ir).is_some(),
        "expects a maskable operation, which `{}` is not",
        masked.name(ir)
    );
    ensure!(
        masked.results(ir).eq(end.operands(ir)),
        "expects its region to yield exactly the results of the masked operation"
    );
    ensure!(
        op.passthru(ir).is_none() || masked.is::<TransferRead>(ir),
        "doesn't expect a passthru argument for `{}`",
        masked.name(ir)
    );
    Ok(())
}

fn verify_mask_type(ir: &Ir, op: Mask) -> Result {
    let Some((masked, Maskable(dims))) =
        op.masked(ir).and_then(|masked| Some((masked, masked.interface(ir)?)))
    else {
        return Ok(());
    };
    expect_type("mask", op.mask(ir).ty(ir), vector_of(ir, &dims(ir, masked), ir.bool_type()))
}

fn fold_empty_mask(f: &Folder, op: Mask) -> Option<Folded> {
    let is_empty = op.masked(f).is_none() && op.passthru(f).is_none() && !op.values(f).is_empty();
    op.end(f).ok().filter(|_| is_empty).map(|end| Folded::results(end.operands(f)))
}

/// The `c` of `vscale * c`.
fn vscale_factor(ir: &Ir, value: Value) -> Option<i64> {
    if value.producer::<VScale>(ir).is_some() {
        return Some(1);
    }
    let product: MulI = value.producer(ir)?;
    let scale = product.operand_slice(ir).iter().find(|side| side.producer::<VScale>(ir).is_some())?;
    product.other(ir, *scale)?.constant_int(ir)
}

patterns!(
    /// create_mask of constants  =>  constant_mask
    #[export(FIX_MASK_BOUNDS)]
    fn fix_mask_bounds(rw: &mut Rewriter, op: CreateMask) -> Matched {
        let fix = |(bound, (size, is_scalable)): (Value, Dim)| match bound.constant_int(rw) {
            Some(bound) => (!is_scalable || bound < 0).then(|| OpFoldResult::Static(bound.clamp(0, size))),
            None => {
                vscale_factor(rw, bound).filter(|&factor| factor >= size).map(|_| OpFoldResult::Static(size))
            }
        };
        let bounds: Option<List<OpFoldResult>> =
            op.bounds(rw).into_iter().zip(bounded_dims(rw, op.result(rw))).map(fix).collect();
        replace_by_mask(rw, op.op(), &bounds.or_miss("a bound is not known")?)
    }

    /// mask(all set) { op }  =>  op, and a mask around no op  =>  what it yields
    #[export(REMOVE_MASK)]
    fn remove_mask(rw: &mut Rewriter, op: Mask) -> Matched {
        let mut values = op.end(rw)?.operands(rw);
        if let Some(masked) = op.masked(rw) {
            require(mask_value(rw, op.mask(rw)) == Some(true), "some lanes may be masked off")?;
            rw.move_op(masked, Place::Before(op.op()));
        } else if let Some(passthru) = op.passthru(rw) {
            require(
                bools_like(rw, passthru.ty(rw)) == op.mask(rw).ty(rw),
                "the mask has another shape than the value",
            )?;
            values[0] = rw.value(Select::of([op.mask(rw), values[0], passthru]));
        }
        rw.replace(op, values)
    }
);
