//! Lowers reductions, over whole dimensions and over windows.

use irlab_base::arith::{self, IntPredicate};
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;
use irlab_linalg::linalg;
use irlab_structured::tensor;

use super::elementwise::{apply_region, scalar_of};
use super::slicing::padded;
use crate::lower::build::*;
use crate::lower::convert::{convert_element, convert_tensor};
use crate::lower::scalar::{Element, Kind, compute, select};
use crate::lower::{finish, to_signless};
use crate::shape::*;
use crate::stablehlo::*;
use crate::window::Window;

patterns!(
    /// reduce(x, …)  =>  `linalg.reduce`
    fn lower_reduce(rw: &mut Rewriter, op: Reduce) -> Matched {
        let [mut arrays, initial] = promoted(rw, *op)?;
        let mut dimensions = op.dimensions(rw);
        dimensions.sort();
        let sizes = tensor::sizes(rw, arrays[0]);
        let (shape, _) = OpFoldResult::split(&sizes);
        let kept = pick(&sizes, &others(sizes.len(), &dimensions));
        for array in &mut arrays {
            *array = tensor::cast_to_shape(rw, *array, &shape);
        }
        let outputs: List<Value> =
            initial.iter().map(|&scalar| filled(rw, &kept, scalar)).collect::<Matched<_>>()?;
        let mut draft = linalg::Reduce::of(joined(&[&arrays, &outputs])).results(&rw.types(&outputs));
        let reduce = rw.create(draft.dimensions(Integers(dimensions)));
        let results = fill_structured(rw, reduce.op(), &mut |rw, x| combine(rw, *op, x))?;
        finish(rw, op, &results)
    }

    /// reduce_window(x, …)  =>  padding, and a named pooling op or else a `linalg.generic`
    fn lower_reduce_window(rw: &mut Rewriter, op: ReduceWindow) -> Matched {
        let [mut inputs, initial] = promoted(rw, *op)?;
        let windows = op.windows(rw).ok().or_miss("its window is not valid")?;
        let mut sizes = tensor::sizes(rw, inputs[0]);
        for (size, window) in sizes.iter_mut().zip(&windows).filter(|(_, window)| !is_trivial(window)) {
            require(size.size() != DYNAMIC, "its window moves along a dimension of a dynamic size")?;
            *size = OpFoldResult::Static(window.count(size.size()));
        }
        let padding = List::from_iter(windows.iter().map(|window| window.padding));
        let mut outputs = List::new();
        for (input, &scalar) in inputs.iter_mut().zip(&initial) {
            *input = padded(rw, *input, &padding, scalar)?;
            outputs.push(filled(rw, &sizes, scalar)?);
        }
        let results = match pooling_name(rw, op, &windows) {
            Some(name) => {
                let spatial = &windows[1..windows.len() - 1];
                let window = window_tensor(rw, spatial, inputs[0]);
                one(named_op(rw, &name, &[inputs[0], window], outputs[0], spatial)?)?
            }
            None => slide(rw, op, &windows, &inputs, &outputs)?,
        };
        finish(rw, op, &results)
    }

    /// select_and_scatter(x, source)  =>  loops that find the selected element of each window, and update its place
    fn lower_select_and_scatter(rw: &mut Rewriter, op: SelectAndScatter) -> Matched {
        let elements = Element::in_tensor(rw, op.result(rw))?;
        let input = to_signless(rw, op.input(rw));
        let source = convert_tensor(rw, op.source(rw), elements)?;
        let initial = promoted_scalar(rw, op.init_value(rw), elements)?;
        let output = filled(rw, &statics(static_shape(rw, input)?), initial)?;
        let results = nest(rw, static_shape(rw, source)?, &[output], &mut |rw, arguments| {
            let (point, output) = arguments.split_at(arguments.len() - 1);
            let selection = select_in_window(rw, op, input, point)?;
            guarded(rw, selection[0], output, &mut |rw, _| {
                let place = &selection[2..];
                let pair = [extract(rw, output[0], place), extract(rw, source, point)];
                let combined = apply_region(rw, op.scatter(rw), &pair)?;
                one(insert(rw, combined[0], output[0], place))
            })
        })?;
        finish(rw, op, &results)
    }
);

fn promoted_scalar(rw: &mut Rewriter, tensor: Value, to: Element) -> Matched<Value> {
    let scalar = scalar_of(rw, tensor);
    convert_element(rw, scalar, Element::in_tensor(rw, tensor)?, to)
}

/// The inputs and the initial scalars, in the element types of the results.
fn promoted(rw: &mut Rewriter, op: Reduction) -> Matched<[List<Value>; 2]> {
    let [mut inputs, mut initial] = op.halves(rw);
    require(initial.iter().all(|&value| rank_of(rw, value) == 0), "it combines whole tensors")?;
    for (at, output) in op.outputs(rw).into_iter().enumerate() {
        let to = Element::in_tensor(rw, output)?;
        inputs[at] = convert_tensor(rw, inputs[at], to)?;
        initial[at] = promoted_scalar(rw, initial[at], to)?;
    }
    Ok([inputs, initial])
}

/// The body in `linalg`, which has the new elements first and the totals last.
fn combine(rw: &mut Rewriter, op: Reduction, arguments: &[Value]) -> Matched<List<Value>> {
    let inputs = op.outputs(rw).len();
    apply_region(rw, op.body(rw), &joined(&[&arguments[arguments.len() - inputs..], &arguments[..inputs]]))
}

fn is_trivial(window: &Window) -> bool {
    window.size == 1 && window.stride == 1 && window.padding == Default::default()
}

/// A tensor whose elements are never read. It gives the loops over a window their sizes.
fn window_tensor(rw: &mut Rewriter, windows: &[Window], like: Value) -> Value {
    let shape = List::from_iter(windows.iter().map(|window| window.size));
    empty(rw, &statics(&shape), element_of(rw, like))
}

fn pooling_name(ir: &Ir, op: ReduceWindow, windows: &[Window]) -> Option<String> {
    let layout = ["nwc", "nhwc", "ndhwc"].get(windows.len().checked_sub(3)?)?;
    let combiner = op.combiner(ir)?;
    let functions = [
        (combiner.is::<Add>(ir), "sum"),
        (combiner.is::<Maximum>(ir), "max"),
        (combiner.is::<Minimum>(ir), "min"),
    ];
    let (_, function) = functions.into_iter().find(|&(applies, _)| applies)?;
    let kind = Element::in_tensor(ir, op.result_at(ir, 0)).ok()?.kind;
    let fits = is_trivial(&windows[0])
        && is_trivial(&windows[windows.len() - 1])
        && matches!(kind, Kind::Float | Kind::Signed);
    fits.then(|| format!("linalg.pooling_{layout}_{function}"))
}

fn slide(
    rw: &mut Rewriter,
    op: ReduceWindow,
    windows: &[Window],
    inputs: &[Value],
    outputs: &[Value],
) -> Matched<List<Value>> {
    let rank = windows.len();
    let mut wide = List::new();
    let mut results = Vec::new();
    for (at, &window) in windows.iter().enumerate() {
        if window.size == 1 {
            results.push(AffineExpr::dim(at as u32) * window.stride);
        } else {
            results.push(window.index(at, rank + wide.len()));
            wide.push(window);
        }
    }
    let loops = rank + wide.len();
    let mut maps = vec![AffineMap { dims: loops as u32, symbols: 0, results }; inputs.len()];
    maps.push(AffineMap::picking(loops, rank..loops));
    maps.extend(outputs.iter().map(|_| AffineMap::picking(loops, 0..rank)));
    let window = window_tensor(rw, &wide, inputs[0]);
    generic(rw, &joined(&[inputs, &[window]]), outputs, maps, &mut |rw, x| combine(rw, *op, x))
}

/// Whether the window at `point` has any element of the input, then the selected one, and then its indices.
fn select_in_window(
    rw: &mut Rewriter,
    op: SelectAndScatter,
    input: Value,
    point: &[Value],
) -> Matched<List<Value>> {
    let windows = op.windows(rw).ok().or_miss("its window is not valid")?;
    let shape = List::from_iter(windows.iter().map(|window| window.size));
    let nothing = [number(rw, rw.bool_type(), 0.0)?, number(rw, element_of(rw, input), 0.0)?];
    let yes = number(rw, rw.bool_type(), 1.0)?;
    nest(rw, &shape, &joined(&[&nothing, point]), &mut |rw, arguments| {
        let (offsets, best) = arguments.split_at(shape.len());
        let mut place = List::new();
        let mut is_inside = yes;
        for (at, window) in windows.iter().enumerate() {
            let size = shape_of(rw, input)[at];
            let index = compute(rw, [point[at], offsets[at]], |[start, offset]| {
                start.muli(start.int(window.stride)).addi(offset).subi(offset.int(window.padding.low))
            })?;
            is_inside = compute(rw, [is_inside, index], |[so_far, index]| {
                so_far & index.cmpi(IntPredicate::Ult, index.int(size))
            })?;
            place.push(index);
        }
        guarded(rw, is_inside, best, &mut |rw, _| {
            let candidate = extract(rw, input, &place);
            let stays = apply_region(rw, op.select(rw), &[best[1], candidate])?[0];
            let stays = rw.value(arith::AndI::of([best[0], stays]));
            let fresh = joined(&[&[yes, candidate], &place]);
            Ok(best.iter().zip(fresh).map(|(&old, new)| select(rw, stays, old, new)).collect())
        })
    })
}
