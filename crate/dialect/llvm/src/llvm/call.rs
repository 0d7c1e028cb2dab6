//! Calls of functions, of intrinsics by name, and of assembly.

use irlab_base::cf::Target;
use irlab_ir::{Element, OPERAND_SIZES, Order, Spelling, Visit};
use irlab_kit::calls::CallOp;
use irlab_kit::checks::match_types;
use irlab_kit::declare::records::Record;
use irlab_kit::function::{self, Header};

use super::rules::*;
use super::syntax::*;
use super::*;

keywords! {
    /// a syntax of assembly
    AsmDialect: 64 { Att: "att", Intel: "intel" }
}

property_kinds! {
    /// a string
    UntypedStr -> Name = |cx, attr| attr.string(cx), spelling: Spelling::Untyped(|cx| NoneType {}.intern(cx));
}

families! {
    /// May have attributes on its arguments and its result.
    WithParameterAttributes {
        properties: { arg_attrs: Optional(Dictionaries), res_attrs: Optional(Dictionaries) }
    }

    /// Calls the function that `callee` names, or else the one that its first operand points to.
    FunctionCall: Bundled + WithParameterAttributes {
        operands: { callee_operands: [Compatible] }
        properties: {
            callee: Optional(FlatSymbolRef),
            var_callee_type: Optional(FuncTypeValue),
            convention as "CConv": CallingConvention,
        }
        results: { result: Optional(Compatible) }
        syntax: (parse_call, print_call),
        verify: verify_call,
    }
}

ops! {
    /// Calls a function, by name or through a pointer.
    Call = "llvm.call": FunctionCall + WithFastMath + Access {
        operands: { op_bundle_operands: [Compatible] }
        properties: {
            tail_call as "TailCallKind": TailCall,
            memory_effects: Optional(MemoryEffectsAttr),
            convergent: Flag,
            no_unwind: Flag,
            will_return: Flag,
            no_inline: Flag,
            always_inline: Flag,
            inline_hint: Flag,
        }
        implements: CallOp(|ir, op| op.cast::<Call>(ir).and_then(|call| Some((call.callee(ir)?.root, call.arguments(ir))))),
        verify_symbols: verify_callee,
    }

    /// Calls a function, and goes to one block if that returns and to another if it throws.
    Invoke = "llvm.invoke": FunctionCall + Weighted + Terminator {
        operands: { normal_values: [Compatible], unwind_values: [Compatible], op_bundle_operands: [Compatible] }
        successors: { normal_dest: Receives(normal_values), unwind_dest: Receives(unwind_values) }
        verify: verify_unwinding,
    }

    /// Calls an intrinsic by its name in LLVM.
    CallIntrinsic = "llvm.call_intrinsic": Bundled + WithParameterAttributes + WithFastMath + FixedOperands {
        operands: { args: [Compatible], op_bundle_operands: [Compatible] }
        properties: { intrin: Str }
        results: { result: Optional(Compatible) }
        syntax: (parse_intrinsic, print_intrinsic),
        verify: verify_intrinsic,
    }

    /// Takes the next variadic argument.
    VaArg = "llvm.va_arg" {
        operands: { list: Pointer }
        results: { res: Compatible }
        format: "$list attr-dict `:` functional-type($list, $res)",
    }

    /// Runs instructions that are written in the target's assembly.
    InlineAsm = "llvm.inline_asm": FixedOperands {
        operands: { arguments: [Compatible] }
        properties: {
            asm_string: Str,
            constraints: UntypedStr,
            has_side_effects: Flag,
            is_align_stack: Flag,
            tail_call_kind: TailCall,
            asm_dialect: Optional(AsmDialect),
            operand_attrs: Optional(Array),
        }
        results: { res: Optional(Compatible) }
        format: "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)? \
                 (`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)? \
                 (`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints $arguments \
                 `:` functional-type($arguments, $res)",
        verify: verify_assembly,
        effects: |ir, asm: InlineAsm| ANY_EFFECTS.into_iter().filter(|_| asm.has_side_effects(ir)).collect(),
    }
}

impl Call {
    /// `results` has at most one type. A variadic callee needs `var_callee_type` too.
    pub fn direct(callee: Name, arguments: &[Value], results: &[Type]) -> Draft<Self> {
        Self::draft().callee_operands(arguments).callee(symbol_ref(callee)).results(results)
    }

    pub fn indirect(callee: Value, arguments: &[Value], results: &[Type]) -> Draft<Self> {
        Self::draft().callee_operands(&[&[callee], arguments].concat()).results(results)
    }
}

impl FunctionCall {
    /// The operands that the callee gets.
    pub fn arguments(self, ir: &Ir) -> List<Value> {
        self.callee_operands(ir).into_iter().skip(self.callee(ir).is_none().into()).collect()
    }
}

/// The keywords before the callee.
const MODIFIERS: [&str; 2] = ["CConv", "TailCallKind"];

/// `fastcc @f(%a) to ^ok unwind ^pad vararg(type) [bundles] {…} : (i32) -> i32`
fn parse_call(p: &mut Parser, state: &mut OpState) -> Result {
    parse_keywords(p, state, &MODIFIERS);
    let pointer = if p.token() == Token::Value { Some(p.operand()?) } else { None };
    if pointer.is_none() {
        state.set(p.cx, "callee", symbol_ref(p.symbol_name()?).into_attr(p.cx));
    }
    let arguments = p.operands_in("(", ")")?;
    let mut sizes = List::new();
    if state.kind.def(p.cx).has(Trait::Terminator) {
        for keyword in ["to", "unwind"] {
            p.expect(keyword)?;
            sizes.push(parse_target(p, state)?);
        }
    }
    parse_parenthesized(p, "vararg", &mut |p| parse_type_property(p, state, "var_callee_type"))?;
    parse_end(p, state, pointer, &arguments, sizes)
}

/// From the bundles on. The operands so far are in fields of these `sizes`, which follow the arguments.
fn parse_end<'c>(
    p: &mut Parser<'c>,
    state: &mut OpState,
    pointer: Option<Operand<'c>>,
    arguments: &[Operand<'c>],
    mut sizes: List<i64>,
) -> Result {
    sizes.push(parse_bundles(p, state)?);
    p.attr_dict(state)?;
    p.expect(":")?;
    let start = p.span();
    let mut values = List::new();
    if let Some(pointer) = pointer {
        let ty = p.ty()?;
        ensure!(p.eat(","), at start, "an indirect call has two types: that of the pointer, then the signature");
        values.push(p.resolve(pointer, ty)?);
    }
    let Header { arguments: names, inputs, results, ellipsis } = function::parse_signature(p, state)?;
    ensure!(names.is_empty() && ellipsis.is_none(), at start, "expected the types of the arguments, and nothing else");
    ensure!(results.len() <= 1, at start, "expected function with 0 or 1 result");
    ensure!(!results.contains(&void_type(p.cx)), at start, "expected a non-void result type: write `()` for none");
    p.resolve_all(arguments, &inputs, &mut values)?;
    sizes.insert(0, values.len() as i64);
    state.set(p.cx, OPERAND_SIZES, p.cx.int_array(32, sizes));
    state.operands.insert_from_slice(0, &values);
    state.results = results;
    Ok(())
}

fn print_call(p: &mut Printer, ir: &Ir, call: FunctionCall) {
    let op = call.op();
    let arguments = call.arguments(ir);
    print_keywords(p, ir, op, &MODIFIERS);
    let pointer = call.callee(ir).is_none().then(|| op.operand(ir, 0));
    if let Some(pointer) = pointer {
        p.put(" ").put(pointer);
    }
    if let Some(callee) = call.callee(ir) {
        p.put(" ").symbol_name(callee.root);
    }
    p.put("(").put(&arguments[..]).put(")");
    for (successor, keyword) in (0..op.successors(ir).len()).zip([" to ", " unwind "]) {
        print_target(p.put(keyword), ir, &Target::of(ir, op, successor));
    }
    if let Some(ty) = op.attribute(ir, "var_callee_type") {
        p.put(" vararg(").put(ty).put(")");
    }
    print_end(p, ir, *call, pointer, &arguments);
}

fn print_end(p: &mut Printer, ir: &Ir, call: Bundled, pointer: Option<Value>, arguments: &[Value]) {
    const SHOWN: [&str; 9] = [
        "callee",
        "intrin",
        "CConv",
        "TailCallKind",
        "var_callee_type",
        "op_bundle_sizes",
        "op_bundle_tags",
        "arg_attrs",
        "res_attrs",
    ];
    print_bundles(p, ir, call);
    p.attr_dict(call.op(), &SHOWN).put(" : ");
    if let Some(pointer) = pointer {
        p.put(pointer.ty(ir)).put(", ");
    }
    let results = call.result_types(ir);
    function::print_signature(p, ir, call.op(), &ir.types(arguments), &results, false);
    p.put(if results.is_empty() { " -> ()" } else { "" });
}

/// `"llvm.name"(%a) [bundles] {…} : (i32) -> i32`
fn parse_intrinsic(p: &mut Parser, state: &mut OpState) -> Result {
    state.set(p.cx, "intrin", p.cx.string_attr(p.cx.name(p.string()?)));
    let arguments = p.operands_in("(", ")")?;
    parse_end(p, state, None, &arguments, List::new())
}

fn print_intrinsic(p: &mut Printer, ir: &Ir, call: CallIntrinsic) {
    p.put(" ").string(call.intrin(ir).bytes(ir));
    print_end(p.put("(").put(call.args(ir)).put(")"), ir, *call, None, &call.args(ir));
}

fn verify_intrinsic(ir: &Ir, call: CallIntrinsic) -> Result {
    ensure!(call.intrin(ir).bytes(ir).starts_with(b"llvm."), "intrinsic name must start with `llvm.`");
    Ok(())
}

fn verify_assembly(ir: &Ir, asm: InlineAsm) -> Result {
    ensure!(asm.tail_call_kind(ir) != "musttail", "does not support the tail call kind `musttail`");
    Ok(())
}

fn verify_call(ir: &Ir, call: FunctionCall) -> Result {
    if call.callee(ir).is_none() {
        let Some(pointer) = call.callee_operands(ir).first().map(|pointer| pointer.ty(ir)) else {
            bail!("must have either a `callee` attribute or at least an operand")
        };
        ensure!(
            pointer.is::<PointerType>(ir),
            "is indirect, so it expects a pointer as callee, not {}",
            pointer
        );
    }
    let Some(ty) = call.var_callee_type(ir) else { return Ok(()) };
    ensure!(ty.variadic, "expected `var_callee_type` to be a variadic function type");
    match_signature(ir, call, ty)
}

fn match_signature(ir: &Ir, call: FunctionCall, callee: &FuncType) -> Result {
    let mut types = ir.types(&call.arguments(ir));
    if callee.variadic {
        types.truncate(callee.params.len());
    }
    match_types("argument", &types, "the callee takes", &callee.params)?;
    match_types("result", &call.result_types(ir), "the callee returns", callee.results(ir))
}

fn verify_callee(ir: &Ir, call: Call, symbols: &mut Symbols) -> Result {
    let Some(name) = call.callee(ir) else { return Ok(()) };
    let Some(callee) = symbols.resolve(ir, call.op(), name) else {
        bail!("`@{}` does not reference a symbol in the current scope", name.root)
    };
    let func = callee.cast::<Func>(ir);
    let indirect = || callee.cast::<IFunc>(ir)?.i_func_type(ir).get(ir);
    let Some(ty) = func.map(|func| func.function_type(ir)).or_else(indirect) else {
        bail!("`@{}` does not reference a valid LLVM function or IFunc", name.root)
    };
    ensure!(
        !ty.variadic || call.var_callee_type(ir).is_some(),
        "calls a variadic function, so it needs `vararg(type)`"
    );
    if func.is_some_and(|func| !func.is_declaration(ir) && has_subprogram(ir, func))
        && Func::around(ir, call.op()).is_some_and(|caller| has_subprogram(ir, caller))
    {
        let is_located = !call.loc(ir).attribute(ir).is::<UnknownLoc>(ir);
        ensure!(
            is_located,
            "can be inlined into a function with a DISubprogram location, so it must have a debug location"
        );
    }
    match_signature(ir, *call, ty)
        .map_err(|error| error.note(callee.span(ir), message!("the callee is declared here")))
}

fn has_subprogram(ir: &Ir, func: Func) -> bool {
    let location = func.loc(ir).attribute(ir);
    !location.is::<FileLoc>(ir)
        && !Element::from(location).walk(ir, Order::Pre, &mut |element| match element.as_attr() {
            Some(attr) if attr.is_location(ir) => Visit::Continue,
            Some(attr) if Record::named(ir, attr, "llvm.di_subprogram").is_some() => Visit::Interrupt,
            _ => Visit::Skip,
        })
}

fn verify_unwinding(ir: &Ir, invoke: Invoke) -> Result {
    let lands = invoke.unwind_dest(ir).first(ir).is_some_and(|first| first.is::<LandingPad>(ir));
    ensure!(lands, "must unwind to a block that starts with `llvm.landingpad`");
    Ok(())
}
