//! The ops that apply a region to elements: reductions, maps and sorting.

use irlab_ir::Role;
use irlab_kit::prelude::*;

use super::control::{Return, returned};
use super::convolution::Sliding;
use super::rules::*;
use super::syntax::{expect_key, parse_end, parse_integers, print_end};
use crate::lower::scalar::Element;
use crate::shape::*;
use crate::window::Window;

families! {
    /// Combines elements of its inputs, starting from an initial value for each. Those follow all the inputs.
    Reduction: WithRegions {
        operands: { arrays: [Tensor] }
        results: { outputs: [Tensor] }
        regions: { body: OneBlock }
    }
}

ops! {
    /// Combines all elements along some dimensions.
    Reduce = "stablehlo.reduce": Reduction {
        properties: { dimensions: I64Array }
        syntax: (parse_reduce, print_reduce),
        verify_regions: verify_reduce,
    }

    /// Combines the elements of each window.
    ReduceWindow = "stablehlo.reduce_window": Reduction {
        properties: {
            window_dimensions: I64Array,
            window_strides: Optional(I64Array),
            base_dilations: Optional(I64Array),
            window_dilations: Optional(I64Array),
            padding: Optional(DenseI64),
        }
        verify_regions: verify_reduce_window,
    }

    /// Selects an element of each window, and combines an element of the source into its place.
    SelectAndScatter = "stablehlo.select_and_scatter": WithRegions {
        operands: { input as "operand": Tensor, source: Tensor, init_value: Tensor }
        results: { result: Tensor }
        properties: {
            window_dimensions: Optional(I64Array),
            window_strides: Optional(I64Array),
            padding: Optional(DenseI64),
        }
        regions: { select: OneBlock, scatter: OneBlock }
        verify_regions: verify_select_and_scatter,
    }

    /// Applies a region to the elements at each index.
    MapElements = "stablehlo.map": WithRegions {
        operands: { inputs: [Tensor] }
        results: { result: Tensor }
        properties: { dimensions: I64Array }
        regions: { computation: OneBlock }
        verify_regions: verify_map,
    }

    /// Sorts tensors together along one dimension.
    Sort = "stablehlo.sort": WithRegions {
        operands: { inputs: [Tensor] }
        results: { outputs: [Tensor] }
        properties: { dimension: Optional(Int64), is_stable: Optional(BoolOrFalse) }
        regions: { comparator: OneBlock }
        verify_regions: verify_sort,
    }
}

impl Reduction {
    /// Its inputs and their initial values.
    pub fn halves(self, ir: &Ir) -> [List<Value>; 2] {
        let arrays = self.arrays(ir);
        let (inputs, initial) = arrays.split_at(arrays.len() / 2);
        [inputs.into(), initial.into()]
    }

    /// The one op of its body, if that only combines the two arguments in their order.
    pub fn combiner(self, ir: &Ir) -> Option<Op> {
        let body = Body::of(ir, self.body(ir))?;
        let op = body.block.first(ir).filter(|op| op.next(ir) == Some(body.end))?;
        let is_plain =
            op.operand_slice(ir) == body.block.argument_slice(ir) && op.results(ir).eq(body.end.operands(ir));
        (is_plain && self.arrays(ir).len() == 2).then_some(op)
    }
}

impl ReduceWindow {
    pub fn windows(self, ir: &Ir) -> Result<List<Window>> {
        let sliding = Sliding {
            strides: self.window_strides(ir),
            padding: self.padding(ir),
            input_dilations: self.base_dilations(ir),
            dilations: self.window_dilations(ir),
        };
        sliding.windows(ir, &self.window_dimensions(ir))
    }
}

impl SelectAndScatter {
    pub fn windows(self, ir: &Ir) -> Result<List<Window>> {
        let sliding = Sliding {
            strides: self.window_strides(ir),
            padding: self.padding(ir),
            input_dilations: None,
            dilations: None,
        };
        sliding.windows(ir, &self.window_dimensions(ir).unwrap_or_default())
    }
}

impl Sort {
    /// The dimension, counted from the first.
    pub fn axis(self, ir: &Ir) -> i64 {
        let dimension = self.dimension(ir).unwrap_or(-1);
        if dimension < 0 { dimension + rank_of(ir, self.operand(ir, 0)) as i64 } else { dimension }
    }
}

/// Whether an op can stand after `applies`.
fn can_be_applied(def: &irlab_ir::OpDef) -> bool {
    def.dialect() == super::NAME && def.has(Trait::Commutative) && def.fields(Role::Operand).len() == 2
}

/// `(%x init: %zero) applies stablehlo.add across dimensions = [0] : types`, or without `applies` and then
/// `reducer(%a: t, %b: t) {…}`
fn parse_reduce(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let mut inputs = List::new();
    let mut initial = List::new();
    while p.eat("(") {
        inputs.push(p.operand()?);
        p.expect("init")?;
        p.expect(":")?;
        initial.push(p.operand()?);
        p.expect(")")?;
        p.eat(",");
    }
    let mut combiner = None;
    if p.eat("applies") {
        let span = p.span();
        combiner = cx
            .registered_op(p.take(Token::Word, "the name of an op")?)
            .filter(|kind| can_be_applied(kind.def(cx)));
        ensure!(combiner.is_some() && inputs.len() == 1, at span, "expected one input, and a commutative binary op of `stablehlo`");
    }
    p.expect("across")?;
    expect_key(p, "dimensions")?;
    state.set(cx, "dimensions", cx.int_array(64, parse_integers(p)?));
    parse_end(p, state, &joined(&[&inputs, &initial]))?;
    let Some(kind) = combiner else { return parse_reducer(p, state) };

    let rw = p.builder();
    let ty = tensor_of(cx, &[], element_of(rw, state.operands[0]));
    let region = rw.create_region();
    let block = rw.append_block(region, &[ty, ty]);
    let mut inner = OpState::new(cx, kind);
    inner.operands = block.arguments(rw);
    inner.results.push(ty);
    rw.set_place(Place::End(block));
    let results = rw.create_op(&inner).results(rw);
    rw.create(Return::of(results));
    state.regions.push(region);
    Ok(())
}

fn parse_reducer(p: &mut Parser, state: &mut OpState) -> Result {
    p.expect("reducer")?;
    let mut arguments = Vec::new();
    let mut seconds = Vec::new();
    while p.eat("(") {
        arguments.push(p.argument(false)?);
        p.expect(",")?;
        seconds.push(p.argument(false)?);
        p.expect(")")?;
    }
    arguments.append(&mut seconds);
    p.region(state, &arguments).map(drop)
}

fn print_reduce(p: &mut Printer, ir: &Ir, op: Reduce) {
    let [inputs, initial] = op.halves(ir);
    p.each(inputs.iter().zip(initial), |p, (&input, initial)| {
        p.put("(").put(input).put(" init: ").put(initial).put(")");
    });
    let applied = op.combiner(ir).filter(|&inner| {
        let ty = tensor_of(ir, &[], element_of(ir, inputs[0]));
        let has_type =
            inner.operands(ir).into_iter().chain(inner.results(ir)).all(|value| value.ty(ir) == ty);
        has_type && can_be_applied(inner.def(ir)) && inner.dictionary(ir).is_none()
    });
    if let Some(inner) = applied {
        p.put(" applies ").put(inner.name(ir));
    }
    print_end(p.put(" across dimensions = [").put(op.dimensions(ir)).put("]"), ir, op.op(), &["dimensions"]);
    if applied.is_none() {
        let arguments = entry_arguments(ir, op.body(ir));
        p.newline().put(" reducer");
        for (&first, &second) in arguments.iter().zip(&arguments[inputs.len()..]) {
            p.put("(").argument(first, None).put(", ").argument(second, None).put(") ");
        }
        p.put(" ").region(op.body(ir), RegionStyle::Terminated);
    }
}

/// Whether each element of one type is one of the other too.
fn is_promotable(cx: &Context, from: Type, to: Type) -> bool {
    let (Ok(from), Ok(to)) = (Element::of(cx, from), Element::of(cx, to)) else { return true };
    (from.kind == to.kind || from.is_integer() && to.is_integer()) && from.width <= to.width
}

/// Checks a region that combines two elements for each of the inputs, and gives the element types of its results.
/// It may also combine whole tensors, whose sizes are some of those `allowed`, in order.
pub fn check_combining(ir: &Ir, region: Region, inputs: &[Value], allowed: &[i64]) -> Result<List<Type>> {
    let results = ir.types(&returned(ir, region)?);
    check_length("what its region returns", results.len(), inputs.len())?;
    let arguments = ir.types(&entry_arguments(ir, region));
    check_types(ir, "the arguments of its region", &arguments, &joined(&[&results, &results]))?;
    for (&result, &input) in results.iter().zip(inputs) {
        let mut sizes = allowed.iter();
        let fits = result
            .get::<TensorType>(ir)
            .is_some_and(|tensor| tensor.shape.iter().all(|&size| sizes.any(|&other| agree(size, other))));
        ensure!(fits, "cannot combine values of {} in its region", result);
        let from = element_of(ir, input);
        let to = result.element_or_self(ir);
        ensure!(
            is_promotable(ir, from, to),
            "has elements of {}, which cannot be promoted to the {} of its region",
            from,
            to
        );
    }
    Ok(results.iter().map(|result| result.element_or_self(ir)).collect())
}

/// Checks the results against one shape and an element type for each.
pub fn check_results(ir: &Ir, op: Op, shape: &[i64], elements: &[Type]) -> Result {
    check_length("its results", op.results(ir).len(), elements.len())?;
    op.results(ir).zip(elements).try_for_each(|(result, &element)| check_result(ir, result, shape, element))
}

fn check_reduction(ir: &Ir, op: Reduction, allowed: &[i64], result_shape: &[i64]) -> Result {
    let [inputs, initial] = op.halves(ir);
    check_length("its initial values", initial.len(), inputs.len())?;
    check_combining(ir, op.body(ir), &initial, allowed)?;
    for (value, total) in initial.into_iter().zip(returned(ir, op.body(ir))?) {
        check_shape(ir, "initial value", value, shape_of(ir, total))?;
    }
    check_results(ir, op.op(), result_shape, &check_combining(ir, op.body(ir), &inputs, allowed)?)
}

fn verify_reduce(ir: &Ir, op: Reduce) -> Result {
    let shape = common_shape(ir, "inputs", &op.halves(ir)[0])?;
    check_dimensions("`dimensions`", &op.dimensions(ir), shape.len())?;
    let kept = pick(&shape, &others(shape.len(), &op.dimensions(ir)));
    check_reduction(ir, *op, &kept, &kept)
}

fn count_windows(windows: &[Window], shape: &[i64]) -> Result<List<i64>> {
    check_length("`window_dimensions`", windows.len(), shape.len())?;
    ensure!(windows.iter().all(|window| window.size > 0), "needs a window of a positive size");
    Ok(windows.iter().zip(shape).map(|(window, &size)| window.count(size)).collect())
}

fn verify_reduce_window(ir: &Ir, op: ReduceWindow) -> Result {
    let shape = common_shape(ir, "inputs", &op.halves(ir)[0])?;
    check_reduction(ir, *op, &op.window_dimensions(ir), &count_windows(&op.windows(ir)?, &shape)?)
}

/// Checks a region that takes `each` elements of each input, and gives one of the type `result`.
fn check_on_elements(ir: &Ir, region: Region, inputs: &[Value], each: usize, result: Type) -> Result {
    let scalar = |&input: &Value| std::iter::repeat_n(tensor_of(ir, &[], element_of(ir, input)), each);
    let wanted = List::from_iter(inputs.iter().flat_map(scalar));
    check_types(ir, "the arguments of its region", &ir.types(&entry_arguments(ir, region)), &wanted)?;
    check_types(
        ir,
        "what its region returns",
        &ir.types(&returned(ir, region)?),
        &[tensor_of(ir, &[], result)],
    )
}

fn verify_select_and_scatter(ir: &Ir, op: SelectAndScatter) -> Result {
    let input = op.input(ir);
    check_on_elements(ir, op.select(ir), &[input], 2, ir.bool_type())?;
    check_shape(ir, "initial value", op.init_value(ir), &[])?;
    check_combining(ir, op.scatter(ir), &[op.init_value(ir)], &[])?;
    let elements = check_combining(ir, op.scatter(ir), &[op.source(ir)], &[])?;
    check_shape(ir, "source", op.source(ir), &count_windows(&op.windows(ir)?, shape_of(ir, input))?)?;
    check_element(ir, "source", op.source(ir), element_of(ir, input))?;
    check_results(ir, op.op(), shape_of(ir, input), &elements)
}

fn verify_map(ir: &Ir, op: MapElements) -> Result {
    let shape = common_shape(ir, "inputs", &op.inputs(ir))?;
    ensure!(op.dimensions(ir) == all(shape.len()), "must list all its dimensions, in order");
    check_on_elements(ir, op.computation(ir), &op.inputs(ir), 1, element_of(ir, op.result(ir)))?;
    check_shape(ir, "result", op.result(ir), &shape)
}

fn verify_sort(ir: &Ir, op: Sort) -> Result {
    let inputs = op.inputs(ir);
    let shape = common_shape(ir, "inputs", &inputs)?;
    check_dimensions("`dimension`", &[op.axis(ir)], shape.len())?;
    check_on_elements(ir, op.comparator(ir), &inputs, 2, ir.bool_type())?;
    check_results(ir, op.op(), &shape, &List::from_iter(inputs.iter().map(|&input| element_of(ir, input))))
}
