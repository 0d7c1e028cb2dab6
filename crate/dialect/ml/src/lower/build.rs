//! Makes the tensors, structured ops and loops that lowerings consist of.

use irlab_base::arith::{self, index_constant};
use irlab_base::complex;
use irlab_ir::OPERAND_SIZES;
use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;
use irlab_kit::reassociation::Reassociation;
use irlab_linalg::linalg::{self, Fill, Generic, Indexing, LoopIndex};
use irlab_structured::{scf, tensor};

use crate::constants::filled_with;
use crate::shape::{element_of, pick, tensor_of};
use crate::window::Window;

/// Fills a block: it gets the arguments, and gives what the terminator takes.
pub type Filler<'a> = &'a mut dyn FnMut(&mut Rewriter, &[Value]) -> Matched<List<Value>>;

pub fn one(value: Value) -> Matched<List<Value>> {
    Ok(List::from_slice(&[value]))
}

/// Makes an op by its name, for a table of ops.
pub fn create(rw: &mut Rewriter, name: &str, operands: &[Value], results: &[Type]) -> Op {
    let mut state = OpState::new(rw, rw.op_kind(name));
    state.operands = operands.into();
    state.results = results.into();
    rw.create_op(&state)
}

/// Gives a region its block, which ends in the op `End`.
pub fn fill_region<End: TypedOp>(
    rw: &mut Rewriter,
    region: Region,
    arguments: &[Type],
    body: Filler,
) -> Matched {
    let place = rw.place();
    let block = rw.append_block(region, arguments);
    rw.set_place(Place::End(block));
    let arguments = block.arguments(rw);
    let values = body(rw, &arguments)?;
    create(rw, End::NAME, &values, &[]);
    rw.set_place(place);
    Ok(())
}

/// A scalar constant.
pub fn number(rw: &mut Rewriter, ty: Type, number: f64) -> Matched<Value> {
    const REASON: &str = "its elements are no numbers";
    let Some(&ComplexType { element }) = ty.get(rw) else {
        return Ok(rw.value(arith::Constant::new(filled_with(rw, ty, number).or_miss(REASON)?)));
    };
    let parts = [number, 0.0].into_iter().map(|part| filled_with(rw, element, part));
    let parts = ArrayAttr { elements: parts.collect::<Option<_>>().or_miss(REASON)? }.intern(rw);
    Ok(rw.value(complex::Constant::draft().value(parts).result(ty)))
}

pub fn static_shape<'c>(ir: &Ir<'c>, value: Value) -> Matched<&'c [i64]> {
    value.ty(ir).static_shape(ir.cx()).or_miss("it has a shape that is not static")
}

pub fn statics(numbers: &[i64]) -> List<OpFoldResult> {
    numbers.iter().map(|&number| OpFoldResult::Static(number)).collect()
}

pub fn empty(rw: &mut Rewriter, sizes: &[OpFoldResult], element: Type) -> Value {
    let (shape, dynamic) = OpFoldResult::split(sizes);
    rw.value(tensor::Empty::of(dynamic).result(tensor_of(rw, &shape, element)))
}

pub fn fill(rw: &mut Rewriter, scalar: Value, output: Value) -> Matched<Value> {
    Ok(Fill::build(rw, scalar, output)?.result_at(rw, 0))
}

/// A new tensor with one scalar in all places.
pub fn filled(rw: &mut Rewriter, sizes: &[OpFoldResult], scalar: Value) -> Matched<Value> {
    let output = empty(rw, sizes, scalar.ty(rw));
    fill(rw, scalar, output)
}

pub fn extract(rw: &mut Rewriter, tensor: Value, point: &[Value]) -> Value {
    rw.value(tensor::Extract::of([tensor]).indices(point))
}

pub fn insert(rw: &mut Rewriter, scalar: Value, tensor: Value, point: &[Value]) -> Value {
    rw.value(tensor::Insert::of([scalar, tensor]).indices(point).result(tensor.ty(rw)))
}

/// The map from so many loops to some of them.
pub fn picking(loops: usize, positions: &[i64]) -> AffineMap {
    AffineMap::picking(loops, positions.iter().map(|&position| position as usize))
}

/// A `linalg.generic` that reduces over the loops that its last map lacks.
pub fn generic(
    rw: &mut Rewriter,
    inputs: &[Value],
    outputs: &[Value],
    maps: Vec<AffineMap>,
    body: Filler,
) -> Matched<List<Value>> {
    let op = Generic::build(rw, inputs, outputs, &Indexing::reducing_to_last(maps));
    fill_structured(rw, op.op(), body)
}

/// Gives a structured op its body, and gives its results.
pub fn fill_structured(rw: &mut Rewriter, op: Op, body: Filler) -> Matched<List<Value>> {
    let elements = List::from_iter(op.operand_slice(rw).iter().map(|&operand| element_of(rw, operand)));
    fill_region::<linalg::Yield>(rw, op.regions(rw)[0], &elements, body)?;
    Ok(op.results(rw).collect())
}

/// Computes each element of `output` from those of the inputs. One of rank 0 stands for all places.
pub fn map_into(rw: &mut Rewriter, inputs: &[Value], output: Value, body: Filler) -> Matched<Value> {
    let loops = shape_of(rw, output).len();
    let map = |&array: &Value| AffineMap::picking(loops, 0..shape_of(rw, array).len());
    let maps = inputs.iter().chain([&output]).map(map).collect();
    Ok(generic(rw, inputs, &[output], maps, &mut |rw, elements| body(rw, &elements[..inputs.len()]))?[0])
}

pub fn loop_index(rw: &mut Rewriter, position: usize) -> Value {
    rw.value(LoopIndex::new(rw, position))
}

/// A tensor whose elements are computed from their indices.
pub fn tabulate(rw: &mut Rewriter, sizes: &[OpFoldResult], element: Type, body: Filler) -> Matched<Value> {
    let output = empty(rw, sizes, element);
    map_into(rw, &[], output, &mut |rw, _| {
        let point = List::from_iter((0..sizes.len()).map(|position| loop_index(rw, position)));
        body(rw, &point)
    })
}

/// A named op of `linalg`. One that slides a window takes its strides and dilations from `windows`.
pub fn named_op(
    rw: &mut Rewriter,
    name: &str,
    inputs: &[Value],
    output: Value,
    windows: &[Window],
) -> Matched<Value> {
    let cx = rw.cx();
    let mut state = OpState::new(cx, cx.op_kind(name));
    state.operands.extend(inputs.iter().copied().chain([output]));
    state.results.push(output.ty(rw));
    state.set(cx, OPERAND_SIZES, cx.int_array(32, [inputs.len() as i64, 1]));
    if !windows.is_empty() {
        // MLIR's lowerings give these as vectors to a pooling op, whose window is a tensor of just its own dimensions.
        let shape = List::from_slice(&[windows.len() as i64]);
        let element = cx.int_type(64);
        let ty = if shape_of(rw, inputs[1]).len() == windows.len() {
            VectorType { shape, scalable: List::from_slice(&[false]), element }.intern(cx)
        } else {
            tensor_of(cx, &shape, element)
        };
        let list = |factor: fn(&Window) -> i64| {
            DenseElementsAttr::from_ints(cx, ty, windows.iter().map(|window| Int::new(64, factor(window))))
                .intern(cx)
        };
        state.set(cx, "strides", list(|window| window.stride));
        state.set(cx, "dilations", list(|window| window.dilation));
    }
    linalg::complete_named(rw, &mut state).ok().or_miss("`linalg` cannot compute with its elements")?;
    Ok(rw.create_op(&state).result_at(rw, 0))
}

/// A `linalg.transpose` or a `linalg.broadcast`, with its list of dimensions.
pub fn rearrange<T: TypedOp>(rw: &mut Rewriter, input: Value, output: Value, list: &[i64]) -> Matched<Value> {
    let list = rw.int_array(64, list.iter().copied());
    Ok(linalg::build_named(rw, T::NAME, [input, output], Some(list))?.result_at(rw, 0))
}

pub fn transpose(rw: &mut Rewriter, input: Value, permutation: &[i64]) -> Matched<Value> {
    if permutation.is_sorted() {
        return Ok(input);
    }
    let sizes = pick(&tensor::sizes(rw, input), permutation);
    let output = empty(rw, &sizes, element_of(rw, input));
    rearrange::<linalg::Transpose>(rw, input, output, permutation)
}

pub fn collapse(rw: &mut Rewriter, input: Value, groups: Reassociation) -> Value {
    let ty = tensor::with_shape(rw, input.ty(rw), &groups.collapse(shape_of(rw, input)));
    rw.value(tensor::CollapseShape::of([input]).reassociation(groups).result(ty))
}

pub fn expand(rw: &mut Rewriter, input: Value, groups: Reassociation, sizes: &[OpFoldResult]) -> Value {
    let (shape, dynamic) = OpFoldResult::split(sizes);
    let ty = tensor::with_shape(rw, input.ty(rw), &shape);
    let mut draft = tensor::ExpandShape::of([input]).output_shape(&dynamic).result(ty);
    rw.value(draft.static_output_shape(Integers(shape)).reassociation(groups))
}

/// The same elements in a static shape.
pub fn reshape(rw: &mut Rewriter, input: Value, shape: &[i64]) -> Value {
    let from = shape_of(rw, input);
    if from == shape {
        return input;
    }
    if let Some(groups) = Reassociation::between(from, shape) {
        return collapse(rw, input, groups);
    }
    if let Some(groups) = Reassociation::between(shape, from) {
        return expand(rw, input, groups, &statics(shape));
    }
    let mut flat = input;
    if from.len() > 1 {
        flat = collapse(rw, input, Reassociation::of_sizes([from.len()]));
    }
    let length = irlab_kit::reassociation::product(shape);
    flat = tensor::cast_to_shape(rw, flat, &[length]);
    match shape.len() {
        0 => collapse(rw, flat, Reassociation::of_sizes([])),
        1 => flat,
        rank => expand(rw, flat, Reassociation::of_sizes([rank]), &statics(shape)),
    }
}

/// A `tensor.pad` with one scalar.
pub fn pad(
    rw: &mut Rewriter,
    input: Value,
    [low, high]: &tensor::Padding,
    scalar: Value,
    ty: Type,
) -> Matched<Value> {
    let (static_low, low) = OpFoldResult::split(low);
    let (static_high, high) = OpFoldResult::split(high);
    let indices = vec![rw.index_type(); static_low.len()];
    let mut draft = tensor::Pad::of([input]).low(&low).high(&high).result(ty);
    let op = rw.create(draft.static_low(Integers(static_low)).static_high(Integers(static_high)));
    fill_region::<tensor::Yield>(rw, op.body(rw), &indices, &mut |_, _| one(scalar))?;
    Ok(op.result(rw))
}

/// A nest of `scf.for` over all points of a shape. The body gets the point and then what is carried.
pub fn nest(rw: &mut Rewriter, shape: &[i64], initial: &[Value], body: Filler) -> Matched<List<Value>> {
    let zero = index_constant(rw, 0);
    let step = index_constant(rw, 1);
    let mut carried = List::from_slice(initial);
    let mut point = List::new();
    let mut loops = Vec::new();
    require(shape.len() <= 64, "it would need too many loops")?;
    for &size in shape {
        if size == 1 {
            point.push(zero);
            continue;
        }
        let end = index_constant(rw, size);
        let op = rw.create(scf::For::of([zero, end, step]).initial(&carried).results(&rw.types(initial)));
        loops.push((op, rw.place()));
        let types = rw.types(&[&[zero], initial].concat());
        let block = rw.append_block(op.body(rw), &types);
        rw.set_place(Place::End(block));
        point.push(block.argument(rw, 0));
        carried = block.argument_slice(rw)[1..].into();
    }
    point.extend(carried);
    carried = body(rw, &point)?;
    for (op, place) in loops.into_iter().rev() {
        rw.create(scf::Yield::of(carried));
        rw.set_place(place);
        carried = op.op().results(rw).collect();
    }
    Ok(carried)
}

/// What `then` makes if the condition holds, and else the values `otherwise`.
pub fn guarded(
    rw: &mut Rewriter,
    condition: Value,
    otherwise: &[Value],
    then: Filler,
) -> Matched<List<Value>> {
    let op = rw.create(scf::If::of([condition]).results(&rw.types(otherwise)));
    fill_region::<scf::Yield>(rw, op.side(rw, true), &[], then)?;
    fill_region::<scf::Yield>(rw, op.side(rw, false), &[], &mut |_, _| Ok(otherwise.into()))?;
    Ok(op.op().results(rw).collect())
}
