//! Loops, conditionals and tuples.

use irlab_kit::prelude::*;
use irlab_structured::scf::Carried;
use irlab_syntax::ArgumentNames;

use super::rules::*;
use super::syntax::{Plain, ShortTypes};
use crate::lower::LOWERED;
use crate::shape::tensor_of;

ops! {
    /// Ends a region, with its results.
    Return = "stablehlo.return": Pure + Terminator {
        operands: { values: [Any] }
        format: "$values attr-dict (`:` type($values)^)?",
        implements: LOWERED,
    }

    /// Runs its body as long as its condition holds.
    While = "stablehlo.while": WithRegions {
        operands: { initial: [AnyValue] }
        results: { outputs: [AnyValue] }
        regions: { cond: OneBlock, body: OneBlock }
        syntax: (parse_while, print_while),
        verify_regions: verify_while,
        implements: ArgumentNames(|_, _, _| "iterArg"),
    }

    /// Runs one of two branches.
    If = "stablehlo.if": WithRegions {
        operands: { pred: Bools }
        results: { outputs: [AnyValue] }
        regions: { true_branch: OneBlock, false_branch: OneBlock }
        verify_regions: |ir, op| verify_branches(ir, op, 1),
    }

    /// Runs the branch that an index names, or the last if there is none such.
    Case = "stablehlo.case": WithRegions {
        operands: { index: Ints }
        results: { outputs: [AnyValue] }
        regions: { branches: [OneBlock] }
        verify_regions: |ir, op| verify_branches(ir, op, 32),
    }

    /// Gives its operands, and keeps a compiler from moving work across it.
    OptimizationBarrier = "stablehlo.optimization_barrier": Pure {
        operands: { inputs: [AnyValue] }
        results: { outputs: [AnyValue] }
        syntax: (parse_barrier, print_barrier),
        verify_local: |ir: &Ir, op: Op| {
            check_types(ir, "its results", &op.result_types(ir), &ir.types(op.operand_slice(ir)))
        },
        implements: LOWERED,
    }

    /// Makes a tuple.
    Tuple = "stablehlo.tuple": Computation + Plain {
        operands: { elements: [AnyValue] }
        results: { result: AnyTuple }
        verify_local: verify_tuple,
        implements: ShortTypes {
            expand: |cx, types, _| {
                let &[ty] = types else { return None };
                Some((ty.get::<TupleType>(cx)?.elements.clone(), types.into()))
            },
            abbreviate: |_, results| results.into(),
        },
    }

    /// One element of a tuple.
    GetTupleElement = "stablehlo.get_tuple_element": Computation {
        operands: { tuple as "operand": AnyTuple }
        results: { result: AnyValue }
        properties: { index: Count }
        format: "$operand `[` $index `]` attr-dict `:` functional-type(operands, results)",
        verify_local: verify_tuple_element,
    }
}

/// What a region returns.
pub fn returned(ir: &Ir, region: Region) -> Result<List<Value>> {
    match Body::of(ir, region).filter(|body| body.end.is::<Return>(ir)) {
        Some(body) => Ok(body.end.operands(ir)),
        None => bail!("expects its regions to end in `stablehlo.return`"),
    }
}

/// `(%a = %x, …) : types attributes {…} cond {…} do {…}`
fn parse_while(p: &mut Parser, state: &mut OpState) -> Result {
    let carried = Carried::parse(p)?;
    if p.eat(":") {
        state.results = p.separated(|r| r.ty())?;
    }
    let mut arguments = Vec::new();
    carried.resolve(p, &state.results, &mut state.operands, &mut arguments)?;
    p.keyword_attr_dict(state)?;
    for keyword in ["cond", "do"] {
        p.expect(keyword)?;
        p.region(state, &arguments)?;
    }
    Ok(())
}

fn print_while(p: &mut Printer, ir: &Ir, op: While) {
    let initial = op.initial(ir);
    p.put("(").each(entry_arguments(ir, op.body(ir)).into_iter().zip(&initial), |p, (argument, &value)| {
        p.put(argument).put(" = ").put(value);
    });
    p.put(")");
    if !initial.is_empty() {
        p.put(" : ").put(ir.types(&initial));
    }
    p.keyword_attr_dict(op.op(), &[]).newline().put("cond ").region(op.cond(ir), RegionStyle::Terminated);
    p.put(" do ").region(op.body(ir), RegionStyle::Terminated);
}

fn verify_while(ir: &Ir, op: While) -> Result {
    let types = ir.types(&op.initial(ir));
    for (what, values) in [
        ("the arguments of its condition", entry_arguments(ir, op.cond(ir))),
        ("the arguments of its body", entry_arguments(ir, op.body(ir))),
        ("what its body returns", returned(ir, op.body(ir))?),
        ("its results", op.outputs(ir)),
    ] {
        check_types(ir, what, &ir.types(&values), &types)?;
    }
    let condition = ir.types(&returned(ir, op.cond(ir))?);
    check_types(ir, "what its condition returns", &condition, &[tensor_of(ir, &[], ir.bool_type())])
}

/// The operand that decides has integers of this width.
fn verify_branches(ir: &Ir, op: Op, width: u32) -> Result {
    check_types(ir, "its operand", &[op.operand(ir, 0).ty(ir)], &[tensor_of(ir, &[], ir.int_type(width))])?;
    ensure!(!op.regions(ir).is_empty(), "needs at least one branch");
    irlab_kit::flow::has_no_arguments(ir, op)?;
    for &region in op.regions(ir) {
        check_types(ir, "what a branch returns", &ir.types(&returned(ir, region)?), &op.result_types(ir))?;
    }
    Ok(())
}

/// `{…} %a, %b : t, u`, or `()`
fn parse_barrier(p: &mut Parser, state: &mut OpState) -> Result {
    p.attr_dict(state)?;
    if p.eat("(") {
        return p.expect(")");
    }
    let operands = p.operands()?;
    p.expect(":")?;
    state.results = p.separated(|r| r.ty())?;
    p.resolve_all(&operands, &state.results, &mut state.operands)
}

fn print_barrier(p: &mut Printer, ir: &Ir, op: OptimizationBarrier) {
    let inputs = op.inputs(ir);
    p.attr_dict(op.op(), &[]);
    if inputs.is_empty() {
        p.put("()");
    } else {
        p.put(" ").put(&inputs[..]).put(" : ").put(ir.types(&inputs));
    }
}

fn verify_tuple(ir: &Ir, op: Tuple) -> Result {
    let inferred = TupleType { elements: ir.types(&op.elements(ir)) }.checked(ir)?;
    check_types(ir, "its result", &op.result_types(ir), &[inferred])
}

/// The type of an element of a tuple.
pub fn tuple_element(cx: &Context, tuple: Type, index: i64) -> Result<Type> {
    let element =
        tuple.get::<TupleType>(cx).and_then(|tuple| tuple.elements.get(usize::try_from(index).ok()?));
    element.copied().ok_or_else(|| error!("has the index {}, which is out of bounds for {}", index, tuple))
}

fn verify_tuple_element(ir: &Ir, op: GetTupleElement) -> Result {
    let inferred = tuple_element(ir, op.tuple(ir).ty(ir), op.index(ir))?;
    check_types(ir, "its result", &op.result_types(ir), &[inferred])
}
