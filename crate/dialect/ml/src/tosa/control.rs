//! Conditionals, loops, variables, and ops that TOSA does not define.

use irlab_kit::prelude::*;
use irlab_structured::scf::Carried;

use super::rules::*;
use crate::constants::{dense_integers, integers};
use crate::lower::LOWERED;
use crate::shape::{check_length, check_shape, element_of, tensor_of};

property_kinds! {
    /// a type
    AnyType -> Type = |cx, attr| Some(attr.get::<TypeAttr>(cx)?.value);
}

families! {
    /// Has regions that end in `tosa.yield`.
    ControlFlow: RecursiveMemoryEffects {
        results: { output_list: [Tensor] }
        terminator: Yield,
        implements: irlab_kit::motion::NEVER_EARLY,
        implements: LOWERED,
    }

    /// Reads or writes a variable.
    Access { properties: { variable as "name": SymbolName } verify_symbols: verify_access }
}

ops! {
    /// Ends a region, with its results.
    Yield = "tosa.yield": Pure + Terminator {
        operands: { inputs: [Tensor] }
        format: "$inputs attr-dict `:` type($inputs)",
        implements: LOWERED,
    }

    /// Runs one of two regions on its inputs.
    If = "tosa.cond_if": ControlFlow {
        operands: { condition: Bools, input_list: [Tensor] }
        regions: { then_graph: OneBlock, else_graph: OneBlock }
        syntax: (parse_if, print_if),
        verify: verify_if,
    }

    /// Runs its body as long as its condition holds.
    While = "tosa.while_loop": ControlFlow {
        operands: { input_list: [Tensor] }
        regions: { cond_graph: OneBlock, body_graph: OneBlock }
        syntax: (parse_while, print_while),
        verify: verify_while,
    }

    /// An operator that a back end defines.
    Custom = "tosa.custom": Operator {
        operands: { input_list: [Tensor] }
        results: { output_list: [Tensor] }
        properties: { operator_name: Str, domain_name: Str, implementation_attrs: Str }
    }

    /// A tensor that keeps its value between runs.
    Variable = "tosa.variable": Symbol {
        properties: {
            sym_name: SymbolName,
            var_shape: IndexElements,
            element as "type": AnyType,
            initial_value: Optional(AnyAttr),
        }
        syntax: (parse_variable, print_variable),
        verify_local: |ir, op: Variable| op.tensor_type(ir).map(drop),
    }

    /// Gives a variable a value.
    VariableWrite = "tosa.variable_write": Access {
        operands: { input1: Tensor }
        format: "$name attr-dict `,` $input1 `:` type($input1)",
    }

    /// The value of a variable.
    VariableRead = "tosa.variable_read": Access {
        results: { output1: Tensor }
        format: "$name attr-dict `:` type($output1)",
    }
}

pub fn yielded(ir: &Ir, region: Region) -> List<Value> {
    Body::of(ir, region).map(|body| body.end.operands(ir)).unwrap_or_default()
}

/// `%c (%a = %x) : type (types) -> types {…} else {…} {attributes}`
fn parse_if(p: &mut Parser, state: &mut OpState) -> Result {
    let condition = p.operand()?;
    let carried = if p.at("(") { Some(Carried::parse(p)?) } else { None };
    p.expect(":")?;
    let ty = p.ty()?;
    state.operands.push(p.resolve(condition, ty)?);
    if let Some(carried) = carried {
        let (inputs, results) = p.function_type()?;
        // Each region names its arguments again.
        carried.resolve(p, &inputs, &mut state.operands, &mut Vec::new())?;
        state.results = results;
    } else {
        irlab_kit::body::parse_results(p, state)?;
    }
    p.region(state, &[])?;
    p.expect("else")?;
    p.region(state, &[])?;
    p.attr_dict(state)
}

fn print_if(p: &mut Printer, ir: &Ir, op: If) {
    let inputs = op.input_list(ir);
    Carried::print(p.put(" ").put(op.condition(ir)), " ", &entry_arguments(ir, op.then_graph(ir)), &inputs);
    p.put(" : ").put(op.condition(ir).ty(ir));
    if !inputs.is_empty() {
        p.put(" (").put(ir.types(&inputs)).put(")");
    }
    p.put(" -> ").result_types(&op.result_types(ir));
    p.put(" ")
        .region(op.then_graph(ir), RegionStyle::Generic)
        .put(" else ")
        .region(op.else_graph(ir), RegionStyle::Generic);
    p.attr_dict(op.op(), &[]);
}

/// `(%a = %x) : (types) -> types {…} do {…} attributes {…}`
fn parse_while(p: &mut Parser, state: &mut OpState) -> Result {
    let carried = if p.at("(") { Some(Carried::parse(p)?) } else { None };
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    state.results = results;
    let mut arguments = Vec::new();
    match carried {
        Some(carried) => carried.resolve(p, &inputs, &mut state.operands, &mut arguments)?,
        None => ensure!(inputs.is_empty(), "has types for inputs, but no inputs"),
    }
    p.region(state, &arguments)?;
    p.expect("do")?;
    p.region(state, &[])?;
    p.keyword_attr_dict(state)
}

fn print_while(p: &mut Printer, ir: &Ir, op: While) {
    let inputs = op.input_list(ir);
    Carried::print(p, " ", &entry_arguments(ir, op.cond_graph(ir)), &inputs);
    p.put(" : ").signature(&ir.types(&inputs), &op.result_types(ir));
    p.put(" ")
        .region(op.cond_graph(ir), RegionStyle::Terminated)
        .put(" do ")
        .region(op.body_graph(ir), RegionStyle::Generic);
    p.keyword_attr_dict(op.op(), &[]);
}

fn check_lists(ir: &Ir, what: &str, found: &[Value], wanted: &[Value]) -> Result {
    check_length(what, found.len(), wanted.len())?;
    for (&found, &wanted) in found.iter().zip(wanted) {
        ensure!(is_tensor(ir, found.ty(ir)), "needs tensors for {}, not {}", what, found.ty(ir));
        check_stored_alike(ir, what, found, wanted)?;
        ranked(ir, wanted).map_or(Ok(()), |shape| check_shape(ir, "region", found, shape))?;
    }
    Ok(())
}

fn check_condition(ir: &Ir, condition: Value) -> Result {
    let is_single = shape_of(ir, condition).iter().all(|&size| size == 1 || size == DYNAMIC);
    ensure!(
        is_single && element_of(ir, condition) == ir.bool_type(),
        "needs a boolean tensor of size 1 as its condition, not {}",
        condition.ty(ir)
    );
    Ok(())
}

fn verify_if(ir: &Ir, op: If) -> Result {
    for &region in op.regions(ir) {
        check_lists(ir, "the arguments of a region", &entry_arguments(ir, region), &op.input_list(ir))?;
        check_lists(ir, "what a region yields", &yielded(ir, region), &op.output_list(ir))?;
    }
    check_condition(ir, op.condition(ir))
}

fn verify_while(ir: &Ir, op: While) -> Result {
    let inputs = op.input_list(ir);
    check_lists(ir, "its results", &op.output_list(ir), &inputs)?;
    for &region in op.regions(ir) {
        check_lists(ir, "the arguments of a region", &entry_arguments(ir, region), &inputs)?;
    }
    check_lists(ir, "what its body yields", &yielded(ir, op.body_graph(ir)), &inputs)?;
    let conditions = yielded(ir, op.cond_graph(ir));
    check_length("what its condition yields", conditions.len(), 1)?;
    check_condition(ir, conditions[0])
}

impl Variable {
    fn tensor_type(self, ir: &Ir) -> Result<Type> {
        check_tensor_element(ir, self.element(ir))?;
        Ok(tensor_of(ir, &integers(ir, self.var_shape(ir)).unwrap_or_default(), self.element(ir)))
    }
}

/// `@name {attributes} = dense<…> : type`, or `@name : type`
fn parse_variable(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    state.set(cx, "sym_name", cx.string_attr(p.symbol_name()?));
    p.attr_dict(state)?;
    let span = p.span();
    let ty = if p.eat("=") {
        let value = p.attr()?;
        state.set(cx, "initial_value", value);
        value.ty(cx)
    } else {
        p.expect(":")?;
        Some(p.ty()?)
    };
    let Some((shape, element)) = ty.and_then(|ty| ty.shape(cx).zip(ty.element(cx))) else {
        bail!(at span, "expected a ranked type")
    };
    let sizes = List::from_iter(shape.iter().map(|&size| size.max(-1)));
    state.set(cx, "var_shape", dense_integers(cx, &[sizes.len() as i64], cx.index_type(), &sizes));
    state.set(cx, "type", element.into_attr(cx));
    Ok(())
}

fn print_variable(p: &mut Printer, ir: &Ir, op: Variable) {
    p.put(" ").symbol_name(op.sym_name(ir));
    p.attr_dict(op.op(), &["sym_name", "var_shape", "type", "initial_value"]);
    match (op.initial_value(ir), op.tensor_type(ir)) {
        (Some(value), _) => p.put(" = ").put(value),
        (None, ty) => p.put(" : ").put(ty.unwrap_or(op.element(ir))),
    };
}

fn verify_access(ir: &Ir, op: Access, symbols: &mut Symbols) -> Result {
    let name = op.variable(ir);
    let symbol = Symbols::nearest_table(ir, op.op()).and_then(|table| symbols.lookup(ir, table, name));
    let Some(variable) = symbol.and_then(|symbol| symbol.cast::<Variable>(ir)) else {
        bail!("names `@{}`, which has not been declared by `tosa.variable`", name)
    };
    let ty = variable.tensor_type(ir)?;
    for value in op.operands(ir).into_iter().chain(op.op().results(ir)) {
        ensure!(
            element_of(ir, value) == variable.element(ir),
            "has {} for a variable of {}",
            value.ty(ir),
            ty
        );
        check_shape(ir, "value", value, ty.shape(ir).unwrap_or_default())?;
    }
    Ok(())
}
