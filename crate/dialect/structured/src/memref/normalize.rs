//! `normalize-memrefs`: moves the layout of a buffer from its type into the subscripts of its accesses.

use irlab_base::arith::ToValue;
use irlab_base::func::{Call, Func, Return};
use irlab_ir::affine::{AffineExpr, AffineKind, AffineMap, AffineOp, Variable};
use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, Statistics};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Alloc, Alloca, Dealloc, Layout, Load, Store};
use crate::affine::{Access, Applied, Apply};

pub const PASS: PassDef = PassDef::new(
    "normalize-memrefs",
    "Give buffers with a layout the identity one, and apply the layout in each access instead.",
    |_, _| Ok(Box::new(run)),
)
.titled("NormalizeMemRefsPass");

/// A type with a layout, and the plain one that has the same elements at the results of that.
struct Normal {
    map: AffineMap,
    ty: Type,
    /// For each dynamic size of the plain type, its formula in the old sizes.
    sizes: Vec<AffineExpr>,
}

fn layout_map(cx: &Context, memref: &MemRefType) -> Option<AffineMap> {
    if let Some(AffineMapAttr { map }) = memref.layout?.get(cx) {
        return Some(map.clone());
    }
    let Layout { strides, offset } = Layout::of(cx, memref).filter(Layout::is_static)?;
    let terms = (0..).zip(&strides).map(|(dimension, &stride)| AffineExpr::dim(dimension) * stride);
    let address = terms.fold(AffineExpr::constant(offset), |sum, term| sum + term);
    Some(AffineMap { dims: strides.len() as u32, symbols: 0, results: vec![address] })
}

/// The least and the greatest value of an expression over a shape.
fn extremes(expr: &AffineExpr, shape: &[i64]) -> Option<[i64; 2]> {
    let AffineKind::Binary(op, left, right) = expr.kind() else {
        let size = || Some(shape[expr.as_dim()?]).filter(|&size| size > 0);
        return expr.as_constant().map(|number| [number; 2]).or_else(|| Some([0, size()? - 1]));
    };
    let own = extremes(left, shape);
    if *op == AffineOp::Add {
        let ([a, b], [c, d]) = (own?, extremes(right, shape)?);
        return Some([a.checked_add(c)?, b.checked_add(d)?]);
    }
    let constant = right.as_constant()?;
    if *op == AffineOp::Mod {
        let last = constant.checked_sub(1).filter(|&last| last >= 0)?;
        return Some(own.filter(|&[low, high]| low >= 0 && high <= last).unwrap_or([0, last]));
    }
    let [a, b] = own?.map(|end| op.apply(end, constant));
    Some([a.min(b)?, a.max(b)?])
}

fn normal(cx: &Context, ty: Type) -> Option<Normal> {
    let memref = ty.get::<MemRefType>(cx).filter(|memref| !memref.shape.is_empty())?;
    let map = layout_map(cx, memref)?;
    let has_no_symbol = |result: &AffineExpr| {
        result.evaluate(&|variable| matches!(variable, Variable::Dim(_)).then_some(0)).is_some()
    };
    let map = map.results.iter().all(has_no_symbol).then_some(AffineMap { symbols: 0, ..map })?;

    let mut sizes = Vec::new();
    let size = |result: &AffineExpr| {
        if let Some([low, high]) = extremes(result, &memref.shape) {
            return high.checked_add(1).filter(|_| low >= 0);
        }
        let (whole, tile) = result.with_constant(AffineOp::FloorDiv).unwrap_or((result, 1));
        whole.as_dim().filter(|_| tile > 0)?;
        sizes.push(whole.clone().ceil_div(tile));
        Some(DYNAMIC)
    };
    let shape = map.results.iter().map(size).collect::<Option<_>>()?;
    Some(Normal { ty: MemRefType { shape, layout: None, ..memref.clone() }.checked(cx).ok()?, map, sizes })
}

/// The buffers of a function that have a plain form.
fn buffers(ir: &Ir, function: Func) -> Vec<Value> {
    let defined = function.pre_order(ir).flat_map(|op| {
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        op.results(ir).chain(blocks.flat_map(|block| block.arguments(ir))).collect::<List<_>>()
    });
    defined.filter(|value| normal(ir, value.ty(ir)).is_some()).collect()
}

/// An op that makes or uses such a buffer, and would not work on its plain form.
fn obstacle(ir: &Ir, function: Func) -> Option<Op> {
    let adapts = |op: Op| op.is::<Call>(ir) || op.is::<Return>(ir) || op.is::<Dealloc>(ir);
    buffers(ir, function).into_iter().find_map(|buffer| {
        let maker = buffer.defining_op(ir).or_else(|| buffer.block(ir)?.parent(ir))?;
        let is_parameter = maker == function.op() && buffer.block(ir)?.is_entry(ir);
        let is_made_plainly =
            is_parameter || maker.is::<Alloc>(ir) || maker.is::<Alloca>(ir) || maker.is::<Call>(ir);
        let mut users = buffer.uses(ir).filter(|&found| !adapts(found.op) && subscripts(ir, found).is_none());
        if is_made_plainly { users.next().map(|found| found.op) } else { Some(maker) }
    })
}

/// The subscripts of a use that reads or writes one element.
fn subscripts(ir: &Ir, Use { op, index }: Use) -> Option<Applied> {
    let buffer = op.operand(ir, index);
    if let Some(access) = Access::of(ir, op) {
        let is_element = access.moved(ir).is_none_or(|ty| Some(ty) == buffer.ty(ir).element(ir));
        return (is_element && access.stored(ir) != Some(buffer)).then(|| access.subscripts(ir));
    }
    (op.is::<Load>(ir) || op.is::<Store>(ir) && index == 1)
        .then(|| Applied::of_dims(&op.operand_slice(ir)[index + 1..]))
}

fn run(rw: &mut Rewriter, root: Op, _: &mut Statistics) -> Result {
    let functions: Vec<Func> = root.pre_order(rw).filter_map(|op| op.cast(rw)).collect();
    let mut symbols = Symbols::default();
    let mut partners = FxHashMap::<Op, Vec<Op>>::default();
    let mut pending = Vec::new();
    for &function in &functions {
        for op in function.pre_order(rw) {
            for named in irlab_transforms::call_graph::symbols_named_by(rw, op, &mut symbols) {
                partners.entry(function.op()).or_default().push(named);
                partners.entry(named).or_default().push(function.op());
                if !op.is::<Call>(rw) && named.is::<Func>(rw) || !root.contains(rw, named) {
                    pending.push(named);
                }
            }
        }
    }
    for &function in &functions {
        if let Some(op) = obstacle(rw, function) {
            rw.explain(&[function.op(), op], &|| "{0} keeps its layouts, since {1} relies on one".into());
            pending.push(function.op());
        }
    }
    // A function and its callers must agree on its types.
    let mut kept = FxHashSet::default();
    while let Some(function) = pending.pop() {
        if kept.insert(function) {
            pending.extend(partners.remove(&function).unwrap_or_default());
        }
    }
    for function in functions.into_iter().filter(|function| !kept.contains(&function.op())) {
        rw.step("normalize-memrefs", |rw| normalize(rw, function));
    }
    Ok(())
}

fn normalize(rw: &mut Rewriter, function: Func) {
    for buffer in buffers(rw, function) {
        let Some(normal) = normal(rw, buffer.ty(rw)) else { continue };
        for found @ Use { op, index } in Vec::from_iter(buffer.uses(rw)) {
            let Some(old) = subscripts(rw, found) else { continue };
            rw.focus(op);
            let subscript = |result: &[AffineExpr]| rw.value(Apply::new(old.with_results(result)));
            let indices: List<Value> = if old.map.is_identity() {
                old.operands.clone()
            } else {
                old.map.results.chunks(1).map(subscript).collect()
            };
            let mut new = Applied::new(&normal.map, &indices).composed(rw);
            new.map = new.map.simplified();
            let indices = if Access::of(rw, op).is_some() {
                rw.set_attribute(op, "map", Some(new.map.into_attr(rw)));
                new.operands
            } else {
                let index = |result: &[AffineExpr]| match result[0].as_dim() {
                    Some(position) => new.operands[position],
                    None => rw.value(Apply::new(new.with_results(result))),
                };
                new.map.results.chunks(1).map(index).collect()
            };
            rw.set_operands(op, &[&op.operand_slice(rw)[..=index], &indices].concat());
        }
        if let Some(op) = buffer.defining_op(rw).filter(|op| !op.is::<Call>(rw)) {
            rw.focus(op);
            let old = OpFoldResult::list(shape_of(rw, buffer), op.operand_slice(rw));
            let size = |size: &AffineExpr| {
                let formula = AffineMap { results: vec![size.clone()], ..normal.map };
                Applied::of_mixed(&formula, &old).build(rw).value(rw)
            };
            let sizes: List<Value> = normal.sizes.iter().map(size).collect();
            rw.set_operands(op, &sizes);
            rw.set_attribute(op, irlab_ir::OPERAND_SIZES, Some(rw.int_array(32, [sizes.len() as i64, 0])));
        }
        rw.set_type(buffer, normal.ty);
    }
    let plain =
        |types: &[Type]| types.iter().map(|&ty| normal(rw, ty).map_or(ty, |normal| normal.ty)).collect();
    let FunctionType { inputs, results } = function.function_type(rw);
    let signature = FunctionType { inputs: plain(inputs), results: plain(results) }.intern(rw);
    rw.set_attribute(function.op(), "function_type", Some(signature.into_attr(rw)));
}
