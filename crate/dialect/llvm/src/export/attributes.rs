//! The attributes of functions, calls and parameters.

use irlab_kit::declare::records::Record;
use irlab_kit::prelude::*;

use super::text::{flag, quoted, signed, spaced};
use super::{Exporter, look_up};
use crate::llvm::{self, ConstantRange};

/// The calling conventions that LLVM IR spells otherwise.
const CONVENTIONS: &[(&str, &str)] = &[
    ("ccc", ""),
    ("cc_10", "cc 10"),
    ("cc_11", "cc 11"),
    ("hhvmcc", "cc 81"),
    ("hhvm_ccc", "cc 82"),
    ("avr_builtincc", "cc 86"),
    ("msp430_builtincc", "cc 94"),
    ("aarch64_vectorcallcc", "aarch64_vector_pcs"),
    ("aarch64_sve_vectorcallcc", "aarch64_sve_vector_pcs"),
    ("wasm_emscripten_invokecc", "cc 99"),
    ("m68k_intrcc", "cc 101"),
];

/// The families of calling conventions that LLVM IR writes without the last `cc`.
const WITHOUT_SUFFIX: [&str; 3] = ["ptx_", "spir_", "amdgpu_"];

#[rustfmt::skip]
pub const OF_PARAMETERS: &[&str] = &[
    "align", "alignstack", "allocalign", "allocptr", "byref", "byval", "dereferenceable",
    "dereferenceable_or_null", "elementtype", "immarg", "inalloca", "inreg", "nest", "noalias", "nocapture",
    "nofree", "nonnull", "noundef", "preallocated", "range", "readnone", "readonly", "returned", "signext",
    "sret", "writeonly", "zeroext",
];

/// The kinds of memory that have a name, in the order of `#llvm.memory_effects`.
const MEMORIES: [&str; 5] = ["argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1"];

/// A calling convention after a space, unless it is that of C.
pub fn convention(keyword: &str) -> String {
    let is_shortened = WITHOUT_SUFFIX.iter().any(|family| keyword.starts_with(family));
    let shortened = keyword.strip_suffix("cc").filter(|_| is_shortened);
    spaced(look_up(CONVENTIONS, keyword).or(shortened).unwrap_or(keyword))
}

/// `memory(read, argmem: write)`, from the access to all other memory, and then to each of [`MEMORIES`].
pub fn memory([other, named @ ..]: [&str; 6]) -> String {
    let mut text = other.to_owned();
    for (kind, access) in MEMORIES.iter().zip(named) {
        if access != other {
            text += &format!(", {kind}: {access}");
        }
    }
    format!("memory({text})")
}

fn memory_effects(cx: &Context, effects: Option<Attr>) -> String {
    let Some(record) = effects.and_then(|effects| effects.get::<Record>(cx)) else { return String::new() };
    spaced(&memory(std::array::from_fn(|field| record.keyword_at(cx, field).unwrap_or("none"))))
}

fn flags(all: &[(bool, &str)]) -> String {
    all.iter().map(|&(is_on, keyword)| flag(is_on, keyword)).collect()
}

/// What a call promises, each after a space.
pub fn of_call(ir: &Ir, call: llvm::Call) -> String {
    let promises = flags(&[
        (call.always_inline(ir), "alwaysinline"),
        (call.convergent(ir), "convergent"),
        (call.inline_hint(ir), "inlinehint"),
        (call.no_inline(ir), "noinline"),
        (call.no_unwind(ir), "nounwind"),
        (call.will_return(ir), "willreturn"),
    ]);
    promises + &memory_effects(ir, call.memory_effects(ir))
}

/// The attributes that the properties of a function stand for, each after a space.
pub fn of_function(ir: &Ir, function: llvm::Func) -> String {
    let mut text = flags(&[
        (function.always_inline(ir), "alwaysinline"),
        (function.convergent(ir), "convergent"),
        (function.inline_hint(ir), "inlinehint"),
        (function.no_inline(ir), "noinline"),
        (function.no_unwind(ir), "nounwind"),
        (function.will_return(ir), "willreturn"),
        (function.optimize_none(ir), "optnone"),
        (function.arm_streaming(ir), r#""aarch64_pstate_sm_enabled""#),
        (function.arm_locally_streaming(ir), r#""aarch64_pstate_sm_body""#),
        (function.arm_streaming_compatible(ir), r#""aarch64_pstate_sm_compatible""#),
        (function.arm_new_za(ir), r#""aarch64_new_za""#),
        (function.arm_in_za(ir), r#""aarch64_in_za""#),
        (function.arm_out_za(ir), r#""aarch64_out_za""#),
        (function.arm_inout_za(ir), r#""aarch64_inout_za""#),
        (function.arm_preserves_za(ir), r#""aarch64_preserves_za""#),
    ]);
    text += &memory_effects(ir, function.memory_effects(ir));
    if let Some(kind) = keyword_of(ir, function.uwtable_kind(ir)).filter(|&kind| kind != "none") {
        text += &format!(" uwtable({kind})");
    }
    if let Some(range) = function.vscale_range(ir).and_then(|range| range.get::<Record>(ir)) {
        let bound = |field| range.attr(ir, field).and_then(|bound| bound.int(ir)).map_or("0".into(), signed);
        text += &format!(" vscale_range({}, {})", bound("minRange"), bound("maxRange"));
    }
    for (key, value) in settings(ir, function) {
        if let Some(value) = value {
            text += &format!(" \"{key}\"={}", quoted(value.bytes(ir)));
        }
    }
    text
}

fn keyword_of(cx: &Context, record: Option<Attr>) -> Option<&'static str> {
    record?.get::<Record>(cx)?.keyword(cx)
}

/// The attributes of a function that are a key and a string.
fn settings(ir: &Ir, function: llvm::Func) -> [(&'static str, Option<Name>); 14] {
    let truth = |value: Option<bool>| value.map(|value| ir.name(value.to_string()));
    let features = function.target_features(ir).and_then(|list| list.get::<Record>(ir)).map(|list| {
        let each = list.attrs(ir, "features").filter_map(|feature| feature.string(ir));
        ir.name(each.map(|feature| feature.bytes(ir)).collect::<Vec<_>>().join(&b','))
    });
    [
        ("frame-pointer", keyword_of(ir, function.frame_pointer(ir)).map(|kind| ir.name(kind))),
        ("target-cpu", function.target_cpu(ir)),
        ("tune-cpu", function.tune_cpu(ir)),
        ("target-features", features),
        ("reciprocal-estimates", function.reciprocal_estimates(ir)),
        ("prefer-vector-width", function.prefer_vector_width(ir)),
        ("no-infs-fp-math", truth(function.no_infs_fp_math(ir))),
        ("no-nans-fp-math", truth(function.no_nans_fp_math(ir))),
        ("no-signed-zeros-fp-math", truth(function.no_signed_zeros_fp_math(ir))),
        ("fp-contract", function.fp_contract(ir)),
        ("denormal-fp-math", function.denormal_fp_math(ir)),
        ("denormal-fp-math-f32", function.denormal_fp_math_f32(ir)),
        ("instrument-function-entry", function.instrument_function_entry(ir)),
        ("instrument-function-exit", function.instrument_function_exit(ir)),
    ]
}

impl Exporter<'_, '_> {
    /// The attributes of one argument of a function or a call, each after a space.
    pub fn argument_attributes(&mut self, op: Op, index: usize) -> Result<String> {
        match op.cast::<llvm::InlineAsm>(self.ir) {
            Some(_) => self.parameter_attributes(op.attribute(self.ir, "operand_attrs"), index, ""),
            None => self.parameter_attributes(op.attribute(self.ir, "arg_attrs"), index, "llvm."),
        }
    }

    pub fn result_attributes(&mut self, op: Op) -> Result<String> {
        self.parameter_attributes(op.attribute(self.ir, "res_attrs"), 0, "llvm.")
    }

    /// From a list with a dictionary for each parameter, in which LLVM's keywords have a prefix.
    fn parameter_attributes(&mut self, list: Option<Attr>, index: usize, prefix: &str) -> Result<String> {
        let cx = self.ir.cx();
        let list = list.and_then(|list| Array::decode(cx, list)).unwrap_or_default();
        let mut text = String::new();
        let Some(own) = list.get(index).and_then(|own| own.get::<DictionaryAttr>(cx)) else {
            return Ok(text);
        };
        for &(name, value) in &own.entries {
            let name = name.text(cx);
            match name.strip_prefix(prefix).filter(|keyword| OF_PARAMETERS.contains(keyword)) {
                Some(keyword) => text += &spaced(&self.parameter_attribute(keyword, value)?),
                None => self.discard(&name)?,
            }
        }
        Ok(text)
    }

    fn parameter_attribute(&mut self, keyword: &str, value: Attr) -> Result<String> {
        let cx = self.ir.cx();
        if value.is::<UnitAttr>(cx) {
            return Ok(keyword.into());
        }
        let text = if let Some(number) = value.int(cx) {
            signed(number)
        } else if let Some(&TypeAttr { value }) = value.get(cx) {
            self.ty(value)?
        } else if let Some(ConstantRange { lower, upper }) = value.get(cx) {
            format!("i{} {}, {}", lower.width(), signed(lower), signed(upper))
        } else {
            bail!("the LLVM attribute `{}` cannot have the value {}", keyword, value)
        };
        Ok(if keyword == "align" { format!("align {text}") } else { format!("{keyword}({text})") })
    }
}
