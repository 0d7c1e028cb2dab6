//! Functions, and calls of them.

mod former;
pub(crate) mod meaning;

use irlab_kit::calls::{CallOp, Inlinable, Returns};
use irlab_kit::checks::match_types;
use irlab_kit::function::{self, FunctionLike};
use irlab_kit::prelude::*;
use irlab_kit::stack;
use irlab_syntax::{BareNames, DefaultDialect};

pub fn dialect() -> Dialect {
    let interfaces: &[&dyn std::any::Any] = &[
        &former::NAMES,
        &BareNames { anywhere: &[], at_top_level: &["call", "return"] },
        &Materialize(materialize),
        &CanonicalPatterns(&[PATTERNS]),
    ];
    dialect_of("func", "Functions and calls.", &[OPS], &[], interfaces)
}

families! {
    /// Calls a function.
    CallLike {
        properties: { arg_attrs: Optional(Dictionaries), res_attrs: Optional(Dictionaries) }
        results: { results: [Any] }
        implements: stack::UNRANKED_ON_STACK,
    }
}

ops! {
    /// Defines a function, or without a body declares one.
    Func = "func.func": FunctionLike {
        properties: { function_type: Signature, no_inline: Flag }
        syntax: (function::parse, function::print),
        verify: function::verify,
        implements: DefaultDialect("func"),
        implements: Inlinable {
            allows: |ir, site| !site.is_barred(ir),
            jump: |rw, block, values| { rw.create(crate::cf::Br::of(values.iter().copied()).successors(&[block])); },
            adapt: |rw, site, _| stack::hoist_for_inlining(rw, site.call, &stack::allocations(rw, site.callee.op())),
        },
    }

    /// Leaves a function with its results.
    Return = "func.return": ReturnLike { parents: [Func], verify: verify_return, implements: Returns }

    /// Calls a function by name.
    Call = "func.call": CallLike {
        properties: { callee: FlatSymbolRef, no_inline: Flag }
        operands: { arguments: [Any] }
        format: "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $results)",
        verify_symbols: verify_call,
        implements: CallOp(|ir, op| Some((op.cast::<Call>(ir)?.callee(ir).root, op.operands(ir)))),
    }

    /// Calls a function that is given as a value.
    CallIndirect = "func.call_indirect": CallLike {
        operands: { callee: AnyFunction, arguments: [Any] }
        syntax: (parse_indirect_call, print_indirect_call),
        verify: verify_indirect_call,
    }

    /// A function as a value.
    Constant = "func.constant": ConstantLike {
        properties: { value: FlatSymbolRef }
        results: { result: Any }
        format: "attr-dict $value `:` type($result)",
        verify_symbols: verify_constant,
        fold: fold_constant,
        implements: irlab_syntax::ResultNames(|_, _, _, name| name.push('f')),
    }
}

fn verify_return(ir: &Ir, end: Return) -> Result {
    let Some(function) = end.parent(ir).and_then(|parent| parent.cast::<Func>(ir)) else { return Ok(()) };
    let wanted = &function.function_type(ir).results;
    match_types("operand", &ir.types(end.operand_slice(ir)), "the enclosing function returns", wanted)
        .map_err(|error| declared_here(ir, error, function))
}

fn declared_here(ir: &Ir, error: Error, function: Func) -> Error {
    error.note(function.span(ir), message!("`@{}` is declared here", function.sym_name(ir)))
}

fn find_function(ir: &Ir, user: Op, name: &SymbolRefAttr, symbols: &mut Symbols) -> Result<Func> {
    let function = symbols.resolve(ir, user, name).and_then(|symbol| symbol.cast(ir));
    function.ok_or_else(|| error!("`@{}` does not reference a valid function", name.root))
}

fn verify_call(ir: &Ir, call: Call, symbols: &mut Symbols) -> Result {
    let callee = find_function(ir, call.op(), call.callee(ir), symbols)?;
    match_call(ir, call.op(), &call.arguments(ir), callee.function_type(ir))
        .map_err(|error| declared_here(ir, error, callee))
}

fn verify_indirect_call(ir: &Ir, call: CallIndirect) -> Result {
    call.callee(ir)
        .ty(ir)
        .get(ir)
        .map_or(Ok(()), |callee| match_call(ir, call.op(), &call.arguments(ir), callee))
}

fn match_call(ir: &Ir, call: Op, arguments: &[Value], callee: &FunctionType) -> Result {
    match_types("argument", &ir.types(arguments), "the callee takes", &callee.inputs)?;
    match_types("result", &call.result_types(ir), "the callee returns", &callee.results)
}

fn verify_constant(ir: &Ir, constant: Constant, symbols: &mut Symbols) -> Result {
    let function = find_function(ir, constant.op(), constant.value(ir), symbols)?;
    let ty = constant.result(ir).ty(ir);
    let wanted = function.function_type(ir).clone().intern(ir);
    if ty != wanted {
        let error = error!("is a reference to function with mismatched type: {}, not {}", wanted, ty);
        return Err(declared_here(ir, error, function));
    }
    Ok(())
}

/// `%f(%a, %b) : (i32, i32) -> i32`
fn parse_indirect_call(p: &mut Parser, state: &mut OpState) -> Result {
    let callee = p.operand()?;
    let arguments = p.operands_in("(", ")")?;
    p.attr_dict(state)?;
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    let ty = FunctionType { inputs: inputs.clone(), results: results.clone() }.checked(p.cx)?;
    state.operands.push(p.resolve(callee, ty)?);
    state.results = results;
    p.resolve_all(&arguments, &inputs, &mut state.operands)
}

fn print_indirect_call(p: &mut Printer, ir: &Ir, call: CallIndirect) {
    p.put(" ").put(call.callee(ir)).put("(").put(call.arguments(ir)).put(")");
    p.attr_dict(call.op(), &[]).put(" : ").put(call.callee(ir).ty(ir));
}

fn fold_constant(f: &Folder, constant: Constant) -> Option<Folded> {
    Some(constant.value(f).clone().intern(f).into())
}

fn materialize(rw: &mut Rewriter, value: Attr, ty: Type) -> Option<Op> {
    let is_function = FlatSymbolRef::decode(rw, value).is_some() && ty.is::<FunctionType>(rw);
    is_function.then(|| rw.create(Constant::draft().value(value).result(ty)).op())
}

patterns!(
    /// call_indirect(constant @f)  =>  call @f
    fn call_constant_directly(rw: &mut Rewriter, call: CallIndirect) -> Matched {
        let callee =
            call.callee(rw).constant(rw).filter(|&callee| FlatSymbolRef::decode(rw, callee).is_some());
        let callee = callee.or_miss("the callee is not a constant function")?;
        rw.replace_with(call, Call::of(call.arguments(rw)).callee(callee).results(&call.result_types(rw)))
    }
);
