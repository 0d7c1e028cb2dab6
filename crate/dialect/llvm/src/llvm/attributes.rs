//! The attributes, but for those of debug info.

use irlab_kit::declare::records::Holds::*;
use irlab_kit::declare::records::{Holds, Record};
use irlab_kit::prelude::*;

pub const TRUTH: Holds = Such("`true` or `false`", |cx, attr| super::Int1::decode(cx, attr).is_some());
pub const INTEGER: Holds = Such("an integer", |cx, attr| attr.is::<IntegerAttr>(cx));
pub const DISTINCT: Holds = Such("a `distinct[…]<>`", |cx, attr| attr.is::<DistinctAttr>(cx));
pub const ANYTHING: Holds = Such("an attribute", |_, _| true);
const TYPE: Holds = Such("a type", |cx, attr| attr.is::<TypeAttr>(cx));
const SYMBOL: Holds = Such("a flat symbol reference", |cx, attr| FlatSymbolRef::decode(cx, attr).is_some());
const FUSED: Holds = Such("a fused location", |cx, attr| attr.is::<FusedLoc>(cx));
const SCOPE_ID: Holds = Such("a string or a `distinct[…]<>`", |cx, attr| {
    attr.is::<StringAttr>(cx) || attr.is::<DistinctAttr>(cx)
});
const TBAA_NODE: Holds =
    Such("a TBAA root or type descriptor", |cx, attr| is_among(cx, attr, "tbaa_root tbaa_type_desc"));
const TBAA_TYPE: Holds = Nested("llvm.tbaa_type_desc");
const LOOP: Holds = Nested("llvm.loop_annotation");
const MOD_REF: Holds = Keyword("none read write readwrite");
const ANGLED: Option<&str> = Some("<$>");

const CONVENTIONS: &str = "ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc swiftcc \
    cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc x86_stdcallcc x86_fastcallcc arm_apcscc arm_aapcscc \
    arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc ptx_kernelcc ptx_devicecc spir_funccc spir_kernelcc \
    intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc avr_intrcc \
    avr_builtincc amdgpu_vscc amdgpu_gscc amdgpu_cscc amdgpu_kernelcc x86_regcallcc amdgpu_hscc \
    msp430_builtincc amdgpu_lscc amdgpu_escc aarch64_vectorcallcc aarch64_sve_vectorcallcc \
    wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc";

const LINKAGES: &str = "external available_externally linkonce linkonce_odr weak weak_odr appending internal \
    private extern_weak common";

irlab_kit::records! {
    /// Which definitions of a symbol the linker merges, and who can see it.
    "llvm.linkage" { linkage: Keyword(LINKAGES) } template: ANGLED;
    /// How arguments and results are passed.
    "llvm.cconv" { convention: Keyword(CONVENTIONS) } template: ANGLED;
    /// Whether a call may, must or must not reuse the caller's frame.
    "llvm.tailcallkind" { kind: Keyword("none tail musttail notail") } template: ANGLED;
    /// Which functions keep a frame pointer.
    "llvm.framePointerKind" { kind: Keyword("none non-leaf all reserved non-leaf-no-reserve") } template: ANGLED;
    /// Which unwind table a function needs.
    "llvm.uwtableKind" { kind: Keyword("none sync async") } template: ANGLED;
    /// How the linker picks among sections of one name.
    "llvm.comdat" { kind: Keyword("any exactmatch largest nodeduplicate samesize") } template: Some(" $");
    /// An address space.
    "llvm.address_space" { number: Unsigned(32) } template: ANGLED;

    /// A value with any bits.
    "llvm.undef" {} template: Some("");
    /// A poison value.
    "llvm.poison" {} template: Some("");
    /// A value whose bits are all zero.
    "llvm.zero" {} template: Some("");
    /// The value of `llvm.dso_local_equivalent`.
    "llvm.dso_local_equivalent" { sym: SYMBOL } template: Some(" $");
    /// The tag of a block.
    "llvm.blocktag" { id: Unsigned(32) };
    /// A tagged block of a function.
    "llvm.blockaddress" { function: SYMBOL, tag: Nested("llvm.blocktag") };

    /// Which kinds of memory a function reads and writes.
    "llvm.memory_effects" {
        other: MOD_REF, argMem: MOD_REF, inaccessibleMem: MOD_REF, errnoMem: MOD_REF, targetMem0: MOD_REF, targetMem1: MOD_REF,
    };
    /// How many bytes can be read through a pointer.
    "llvm.dereferenceable" { bytes: Unsigned(64), mayBeNull?: Boolean };
    /// The bounds of the factor of scalable vectors.
    "llvm.vscale_range" { minRange: INTEGER, maxRange: INTEGER };
    /// The type that an OpenCL kernel is best vectorized for.
    "llvm.vec_type_hint" { hint: TYPE, is_signed?: Boolean };
    /// The memory that a workgroup shares: how many elements, and of which type.
    "llvm.mlir.workgroup_attribution" { num_elements: INTEGER, element_type: TYPE } template: Some("<$, $>");
    /// The features of a processor that are turned on or off.
    "llvm.target_features" { features?: Several(&Text) } template: Some("<[$]>"), check: Some(check_features);
    /// The machine that code is made for.
    "llvm.target" { triple: Text, chip: Text, features?: Nested("llvm.target_features") };
    /// The libraries that a module needs.
    "llvm.dependent_libraries" { libs?: Several(&Text) } template: ANGLED;

    /// A set of alias scopes that can be compared with each other.
    "llvm.alias_scope_domain" { id: ANYTHING, description?: Text } aliased: true;
    /// A set of accesses, of which others can say that they do not overlap it.
    "llvm.alias_scope" { id: SCOPE_ID, domain: Nested("llvm.alias_scope_domain"), description?: Text } aliased: true;
    /// A set of accesses that a loop can declare parallel.
    "llvm.access_group" { id: DISTINCT } aliased: true;
    /// The root of a tree of types for type-based alias analysis.
    "llvm.tbaa_root" { id?: Text } aliased: true, may_be_bare: true;
    /// A member of a TBAA type, and its offset.
    "llvm.tbaa_member" { typeDesc: TBAA_NODE, offset: Signed } template: Some("<$, $>");
    /// A type for type-based alias analysis.
    "llvm.tbaa_type_desc" { id: Text, members: Braced(&Nested("llvm.tbaa_member")) } aliased: true;
    /// Which type an access has, and where that is in an outer one.
    "llvm.tbaa_tag" { base_type: TBAA_TYPE, access_type: TBAA_TYPE, offset: Signed, constant?: Boolean } aliased: true;
    /// A tag that relaxes the memory model.
    "llvm.mmra_tag" { prefix: UntypedText, suffix: Text } template: Some("<$:$>"), aliased: true;

    /// How to vectorize a loop.
    "llvm.loop_vectorize" {
        disable?: TRUTH, predicateEnable?: TRUTH, scalableEnable?: TRUTH, width?: INTEGER,
        followupVectorized?: LOOP, followupEpilogue?: LOOP, followupAll?: LOOP,
    } aliased: true;
    /// How many iterations of a loop to interleave.
    "llvm.loop_interleave" { count: INTEGER } aliased: true;
    /// How to unroll a loop.
    "llvm.loop_unroll" {
        disable?: TRUTH, count?: INTEGER, runtimeDisable?: TRUTH, full?: TRUTH,
        followupUnrolled?: LOOP, followupRemainder?: LOOP, followupAll?: LOOP,
    } aliased: true;
    /// How to unroll an outer loop and fuse the copies of the inner one.
    "llvm.loop_unroll_and_jam" {
        disable?: TRUTH, count?: INTEGER, followupOuter?: LOOP, followupInner?: LOOP,
        followupRemainderOuter?: LOOP, followupRemainderInner?: LOOP, followupAll?: LOOP,
    } aliased: true;
    /// Whether to hoist code out of a loop.
    "llvm.loop_licm" { disable?: TRUTH, versioningDisable?: TRUTH } aliased: true;
    /// How to split a loop into several.
    "llvm.loop_distribute" {
        disable?: TRUTH, followupCoincident?: LOOP, followupSequential?: LOOP, followupFallback?: LOOP, followupAll?: LOOP,
    } aliased: true;
    /// How to pipeline a loop.
    "llvm.loop_pipeline" { disable?: TRUTH, initiationinterval?: INTEGER } aliased: true;
    /// How many iterations were peeled off a loop.
    "llvm.loop_peeled" { count?: INTEGER } aliased: true;
    /// Whether to move conditions out of a loop.
    "llvm.loop_unswitch" { partialDisable?: TRUTH } aliased: true;
    /// All hints for one loop.
    "llvm.loop_annotation" {
        disableNonforced?: TRUTH,
        vectorize?: Nested("llvm.loop_vectorize"),
        interleave?: Nested("llvm.loop_interleave"),
        unroll?: Nested("llvm.loop_unroll"),
        unrollAndJam?: Nested("llvm.loop_unroll_and_jam"),
        licm?: Nested("llvm.loop_licm"),
        distribute?: Nested("llvm.loop_distribute"),
        pipeline?: Nested("llvm.loop_pipeline"),
        peeled?: Nested("llvm.loop_peeled"),
        unswitch?: Nested("llvm.loop_unswitch"),
        mustProgress?: TRUTH, isVectorized?: TRUTH, startLoc?: FUSED, endLoc?: FUSED,
        parallelAccesses?: Several(&Nested("llvm.access_group")),
    } aliased: true;

    /// A fact about a module, and the way to merge it with that of another.
    "llvm.mlir.module_flag" {
        behavior: Keyword("error warning require override append append_unique max min"), key: Text, value: ANYTHING,
    } template: Some("<$, $, $>"), check: Some(check_module_flag);
    /// How often one function calls another.
    "llvm.cgprofile_entry" { from?: SYMBOL, to?: SYMBOL, count: Unsigned(64) };
    /// The counts at one percentile of a profile.
    "llvm.profile_summary_detailed" { cut_off: Unsigned(32), min_count: Unsigned(64), num_counts: Unsigned(32) };
    /// The totals of a profile.
    "llvm.profile_summary" {
        format: Keyword("SampleProfile InstrProf CSInstrProf"),
        total_count: Unsigned(64), max_count: Unsigned(64), max_internal_count: Unsigned(64),
        max_function_count: Unsigned(64), num_counts: Unsigned(64), num_functions: Unsigned(64),
        is_partial_profile?: Count,
        partial_profile_ratio?: Such("a float", |cx, attr| attr.is::<FloatAttr>(cx)),
        detailed_summary: Several(&Nested("llvm.profile_summary_detailed")),
    };
}

attributes! {
    /// The integers from one bound up to before another, which may wrap around.
    ConstantRange = "llvm.constant_range" { lower: Int, upper: Int }
        implements(AttrSyntax { read: read_range, write: write_range });
}

/// Whether an attribute is of one of these kinds of the dialect.
pub fn is_among(cx: &Context, attr: Attr, mnemonics: &str) -> bool {
    attr.def(cx)
        .name
        .strip_prefix("llvm.")
        .is_some_and(|own| mnemonics.split(' ').any(|mnemonic| mnemonic == own))
}

fn check_features(cx: &Context, record: &Record) -> Result {
    for feature in record.attrs(cx, "features") {
        let text = feature.string(cx).map_or(&[][..], |text| text.bytes(cx));
        let is_valid = matches!(text, [b'+' | b'-', ..]) && !text.contains(&b',');
        ensure!(
            is_valid,
            "target features must start with `+` or `-` and contain no `,`, unlike {}",
            feature
        );
    }
    Ok(())
}

fn check_module_flag(cx: &Context, flag: &Record) -> Result {
    let Some((key, value)) = flag.attr(cx, "key").and_then(|key| key.string(cx)).zip(flag.attr(cx, "value"))
    else {
        return Ok(());
    };
    let is_entry = |&entry: &Attr| is_among(cx, entry, "cgprofile_entry");
    let (fits, wanted) = match key.bytes(cx) {
        b"CG Profile" => (
            Array::decode(cx, value).is_some_and(|all| all.iter().all(is_entry)),
            "an array of `#llvm.cgprofile_entry`",
        ),
        b"ProfileSummary" => (is_among(cx, value, "profile_summary"), "a `#llvm.profile_summary`"),
        _ => (value.is::<IntegerAttr>(cx) || value.is::<StringAttr>(cx), "an integer or a string"),
    };
    ensure!(fits, "the module flag `{}` expects {}", key, wanted);
    Ok(())
}

/// An integer that fits in so many bits, as a signed or an unsigned one.
pub fn read_int(r: &mut Reader, width: u32) -> Result<Int> {
    let start = r.span();
    let negative = r.eat("-");
    let value =
        Int::from_literal(width, r.take(Token::Integer, "an integer value")?, negative, Reading::Unsigned);
    value.map_err(|_| error!("this integer must fit in {} bits", width).at(r.span_since(start)))
}

pub fn write_int(w: &mut Writer, value: &Int) {
    let mut text = String::new();
    value.write(Reading::Signed, &mut text);
    w.text(&text);
}

/// `<i32, 0, 12>`
fn read_range(r: &mut Reader, _: irlab_ir::Kind) -> Result<Attr> {
    r.expect("<")?;
    let span = r.span();
    let ty = r.ty()?;
    let Some(&IntegerType { width, .. }) = ty.get(r.cx) else {
        bail!(at span, "expected an integer type, not {}", ty)
    };
    let mut bound = || {
        r.expect(",")?;
        read_int(r, width)
    };
    let range = ConstantRange { lower: bound()?, upper: bound()? };
    r.expect(">")?;
    Ok(range.intern(r.cx))
}

fn write_range(w: &mut Writer, attr: Attr) {
    let Some(ConstantRange { lower, upper }) = attr.get(w.cx) else { return };
    write_int(w.text("<i").integer(lower.width().into()).text(", "), lower);
    write_int(w.text(", "), upper);
    w.text(">");
}
