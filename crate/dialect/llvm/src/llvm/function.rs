//! Functions, and what stands directly in them: returns, landing pads and the tags of blocks.

use irlab_kit::calls::Returns;
use irlab_kit::checks::match_types;
use irlab_kit::declare::records::Record;
use irlab_kit::function::{self, FunctionLike, Header};
use rustc_hash::FxHashSet;

use super::rules::*;
use super::syntax::*;
use super::*;

ops! {
    /// Defines a function, or without a body declares one.
    Func = "llvm.func": FunctionLike {
        properties: {
            function_type: FuncTypeValue,
            linkage: Linkage,
            convention as "CConv": CallingConvention,
            link_visibility as "visibility_": VisibilityOrDefault,
            unnamed_addr: Optional(UnnamedAddr),
            dso_local: Flag,
            comdat: Optional(NestedSymbolRef),
            personality: Optional(FlatSymbolRef),
            garbage_collector as "garbageCollector": Optional(Str),
            passthrough: Optional(Array),
            function_entry_count: Optional(Int64),
            memory_effects: Optional(MemoryEffectsAttr),
            section: Optional(Str),
            alignment: Optional(Int64),
            convergent: Flag,
            no_inline: Flag,
            always_inline: Flag,
            inline_hint: Flag,
            no_unwind: Flag,
            will_return: Flag,
            optimize_none: Flag,
            arm_streaming: Flag,
            arm_locally_streaming: Flag,
            arm_streaming_compatible: Flag,
            arm_new_za: Flag,
            arm_in_za: Flag,
            arm_out_za: Flag,
            arm_inout_za: Flag,
            arm_preserves_za: Flag,
            vscale_range: Optional(VScaleRange),
            frame_pointer: Optional(FramePointer),
            uwtable_kind: Optional(UnwindTable),
            target_cpu: Optional(Str),
            tune_cpu: Optional(Str),
            target_features: Optional(TargetFeatures),
            reciprocal_estimates: Optional(Str),
            prefer_vector_width: Optional(Str),
            no_infs_fp_math: Optional(Int1),
            no_nans_fp_math: Optional(Int1),
            no_signed_zeros_fp_math: Optional(Int1),
            denormal_fp_math: Optional(Str),
            denormal_fp_math_f32: Optional(Str),
            fp_contract: Optional(Str),
            instrument_function_entry: Optional(Str),
            instrument_function_exit: Optional(Str),
            vec_type_hint: Optional(VecTypeHint),
            work_group_size_hint: Optional(I32Array),
            reqd_work_group_size: Optional(I32Array),
            intel_reqd_sub_group_size: Optional(Int32),
        }
        implements: super::inlining::INLINABLE,
        syntax: (parse, print),
        verify: verify,
        verify_symbols: verify_comdat,
    }

    /// Leaves a function with its result, or gives the value of a global.
    Return = "llvm.return": Pure + Terminator {
        operands: { value: Optional(Compatible) }
        implements: Returns,
        format: "attr-dict ($value^ `:` type($value))?",
        verify: verify_return,
    }

    /// Starts the block in which an exception arrives, and says which ones it catches.
    LandingPad = "llvm.landingpad" {
        operands: { clauses: [Compatible] }
        properties: { cleanup: Flag }
        results: { res: Compatible }
        syntax: (parse_landing_pad, print_landing_pad),
        verify: verify_landing_pad,
    }

    /// Marks its block, so that `llvm.blockaddress` can name it.
    BlockTag = "llvm.blocktag" {
        properties: { tag: BlockTagAttr }
        format: "$tag attr-dict",
    }
}

impl Func {
    /// A declaration with external linkage. `ty` is a [`FuncType`].
    pub fn new(name: Name, ty: Type) -> Draft<Self> {
        Self::draft().sym_name(string(name)).function_type(type_attr(ty))
    }

    /// The function that an op stands in.
    pub fn around(ir: &Ir, op: Op) -> Option<Self> {
        op.ancestors(ir).find_map(|outer| outer.cast(ir))
    }

    pub fn is_declaration(self, ir: &Ir) -> bool {
        self.body(ir).is_empty(ir)
    }

    pub(super) fn note_on(self, ir: &Ir, error: Error) -> Error {
        error.note(self.span(ir), message!("`@{}` is declared here", self.sym_name(ir)))
    }
}

fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let arguments = parse_header(p, state)?;
    function::parse_body(p, state, &arguments)
}

/// `internal @f(%a: i32, ...) -> i32 vscale_range(1, 2) comdat(@a::@b) attributes {…}`
///
/// Not inlined, so that the frame that stays on the stack while the body is parsed is small.
#[inline(never)]
fn parse_header<'c>(p: &mut Parser<'c>, state: &mut OpState) -> Result<Vec<Argument<'c>>> {
    let cx = p.cx;
    let start = p.span();
    parse_symbol(p, state)?;
    let Header { arguments, inputs, results, ellipsis } = function::parse_signature(p, state)?;
    ensure!(results.len() <= 1, at start, "expected zero or one function result: return a struct for more");
    if let Some(&ty) = inputs.iter().chain(&results).find(|&&ty| !is_compatible(cx, ty)) {
        bail!(at start, "expected LLVM types for the arguments and the result of a function, but found {}", ty);
    }
    let result = results.first().copied().unwrap_or_else(|| void_type(cx));
    let value = FuncType { result, params: inputs, variadic: ellipsis.is_some() }.checked(cx)?;
    state.set(cx, "function_type", TypeAttr { value }.checked(cx)?);
    parse_parenthesized(p, "vscale_range", &mut |p| {
        let least = p.integer()?;
        p.expect(",")?;
        let bounds = [least, p.integer()?].map(|bound| cx.int_attr(cx.int_type(32), bound));
        Record::from_attrs(cx, "llvm.vscale_range", &bounds).map(|range| state.set(cx, "vscale_range", range))
    })?;
    parse_comdat(p, state)?;
    p.keyword_attr_dict(state)?;
    Ok(arguments)
}

fn print(p: &mut Printer, ir: &Ir, func: Func) {
    let ty = func.function_type(ir);
    print_symbol(p, ir, func.op());
    function::print_signature(p, ir, func.op(), &ty.params, ty.results(ir), ty.variadic);
    if let Some(range) = func.vscale_range(ir).and_then(|range| range.get::<Record>(ir)) {
        let bounds = ["minRange", "maxRange"].into_iter().filter_map(|name| range.attr(ir, name)?.int(ir));
        p.put(" vscale_range(").each(bounds, |p, bound| attributes::write_int(p, bound)).put(")");
    }
    print_comdat(p, ir, func.op());
    let shown = shown_with_symbol(&["function_type", "arg_attrs", "res_attrs", "vscale_range", "comdat"]);
    p.keyword_attr_dict(func.op(), &shown);
    if !func.is_declaration(ir) {
        p.put(" ").region(func.body(ir), RegionStyle::Declared);
    }
}

fn verify(ir: &Ir, func: Func) -> Result {
    let ty = func.function_type(ir);
    let linkage = func.linkage(ir);
    function::verify_signature(ir, *func, &ty.params, ty.results(ir))?;
    ensure!(linkage != "common", "cannot have `common` linkage");
    if func.is_declaration(ir) {
        let is_external = matches!(linkage, "external" | "extern_weak");
        ensure!(is_external, "has no body, so it must have `external` or `extern_weak` linkage");
        return Ok(());
    }
    if let Some(&ty) = ty.params.iter().find(|&&ty| !is_compatible(ir, ty)) {
        bail!("has an argument of type {}, which is not an LLVM type", ty);
    }
    ensure!(
        !(func.no_inline(ir) && func.always_inline(ir)),
        "cannot be both `no_inline` and `always_inline`"
    );
    ensure!(func.no_inline(ir) || !func.optimize_none(ir), "with `optimize_none` must also be `no_inline`");
    verify_body(ir, func)
}

/// All exceptions in a function have one type, and no two blocks have one tag.
fn verify_body(ir: &Ir, func: Func) -> Result {
    let [pad, resume, tag] = [LandingPad::NAME, Resume::NAME, BlockTag::NAME].map(|name| ir.op_kind(name));
    let mut exception = None;
    let mut tags = FxHashSet::default();
    for op in func.body(ir).ops(ir) {
        let kind = op.kind(ir);
        if kind == pad || kind == resume {
            let ty = if kind == pad { op.result_at(ir, 0) } else { op.operand(ir, 0) }.ty(ir);
            let first = *exception.get_or_insert(ty);
            if ty != first {
                let error = error!("must have one type for all its exceptions, but has {} and {}", first, ty);
                return Err(error.note(op.span(ir), message!("the second is here")));
            }
        }
        ensure!(kind != tag || tags.insert(op.attribute(ir, "tag")), at op.span(ir), "duplicate block tag in the same function");
    }
    Ok(())
}

fn verify_return(ir: &Ir, end: Return) -> Result {
    let Some(func) = Func::around(ir, end.op()) else { return Ok(()) };
    let wanted = func.function_type(ir).results(ir);
    match_types("operand", &ir.types(end.operand_slice(ir)), "the enclosing function returns", wanted)
        .map_err(|error| func.note_on(ir, error))
}

/// `cleanup (catch %a : !llvm.ptr) (filter %b : !llvm.array<1 x i8>) : type`
fn parse_landing_pad(p: &mut Parser, state: &mut OpState) -> Result {
    parse_keywords(p, state, &["cleanup"]);
    while p.eat("(") {
        p.keyword_of(&[("catch", 0), ("filter", 0)])?;
        let clause = p.operand()?;
        p.expect(":")?;
        let ty = p.ty()?;
        state.operands.push(p.resolve(clause, ty)?);
        p.expect(")")?;
    }
    p.attr_dict(state)?;
    p.expect(":")?;
    state.results.push(p.ty()?);
    Ok(())
}

fn print_landing_pad(p: &mut Printer, ir: &Ir, pad: LandingPad) {
    p.put(if pad.cleanup(ir) { " cleanup " } else { " " });
    for clause in pad.clauses(ir) {
        let start = if clause.ty(ir).is::<ArrayType>(ir) { "(filter " } else { "(catch " };
        p.put(start).put(clause).put(" : ").put(clause.ty(ir)).put(") ");
    }
    p.attr_dict(pad.op(), &["cleanup"]).put(": ").put(pad.res(ir).ty(ir));
}

fn verify_landing_pad(ir: &Ir, pad: LandingPad) -> Result {
    let has_personality = Func::around(ir, pad.op()).is_none_or(|func| func.personality(ir).is_some());
    ensure!(has_personality, "needs to be in a function with a personality");
    ensure!(pad.cleanup(ir) || !pad.clauses(ir).is_empty(), "expects at least one clause, or `cleanup`");
    for (index, clause) in pad.clauses(ir).into_iter().enumerate() {
        let address = clause.producer::<Bitcast>(ir).map_or(clause, |cast| cast.arg(ir));
        let is_constant =
            address.producer::<AddressOf>(ir).is_some() || clause.producer::<Zero>(ir).is_some();
        let is_filter = clause.ty(ir).is::<ArrayType>(ir);
        ensure!(
            is_filter || is_constant,
            "clause #{} is not a known constant: null, or the address of a global",
            index
        );
    }
    Ok(())
}
