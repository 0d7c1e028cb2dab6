//! The attributes of functions, calls and parameters, and the hints that are left out.

use irlab_dialects::declare::records::Record;
use irlab_dialects::llvm::ConstantRange;
use irlab_dialects::prelude::*;

use super::{Exporter, is_among, look_up};

/// The properties that become metadata, which irlab does not write.
const HINTS: &[(&str, &str)] = &[
    ("tbaa", "TBAA"),
    ("alias_scopes noalias_scopes scope", "alias scopes"),
    ("loop_annotation access_groups", "loop options"),
    ("branch_weights function_entry_count", "profile data"),
    ("dbg_exprs varInfo label", "debug info"),
    ("nontemporal invariant invariantGroup dereferenceable", "hints on memory"),
    ("vec_type_hint work_group_size_hint reqd_work_group_size intel_reqd_sub_group_size", "OpenCL metadata"),
];

/// The calling conventions that LLVM IR spells otherwise.
const CONVENTIONS: &[(&str, &str)] = &[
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

const OF_PARAMETERS: &str = "align alignstack allocalign allocptr byref byval dereferenceable \
    dereferenceable_or_null elementtype immarg inalloca inreg nest noalias nocapture nofree nonnull noundef \
    preallocated range readnone readonly returned signext sret writeonly zeroext";

/// The attributes of functions that are keywords. Any other is a string.
const OF_FUNCTIONS: &str = "alignstack alwaysinline builtin cold convergent disable_sanitizer_instrumentation \
    fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize mustprogress naked nobuiltin nocallback \
    nocf_check nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile \
    norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind null_pointer_is_valid \
    optdebug optforfuzzing optnone optsize presplitcoroutine readnone readonly returns_twice safestack \
    sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread shadowcallstack \
    skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable willreturn writeonly";

/// The template of what both a function and a call can promise.
pub const BEHAVIOUR: &str = "<always_inline| alwaysinline><convergent| convergent><inline_hint| inlinehint>\
    <no_inline| noinline><no_unwind| nounwind><will_return| willreturn><memory_effects| memory($)>";

const MEMORIES: [&str; 6] =
    ["", "argmem: ", "inaccessiblemem: ", "errnomem: ", "target_mem0: ", "target_mem1: "];

impl Exporter<'_, '_> {
    pub fn note_hints(&mut self, op: Op) {
        let ir = self.ir;
        for (property, _) in
            op.def(ir).properties.iter().zip(op.properties(ir)).filter(|(_, value)| value.is_some())
        {
            look_up(HINTS, &property.name).into_iter().for_each(|hint| self.leave_out(hint));
        }
    }

    /// Writes the value of a property or of an attribute.
    pub fn spell(&mut self, attr: Attr) -> Result {
        let cx = self.ir.cx();
        let (kind, record) = (&*attr.def(cx).name, attr.get::<Record>(cx));
        match record {
            _ if let Some(int) = attr.int(cx) => int.write(Reading::Signed, &mut self.out),
            _ if let Some(text) = attr.string(cx) => _ = self.string(text.bytes(cx)),
            _ if let Some(&TypeAttr { value }) = attr.get(cx) => self.ty(value)?,
            _ if let Some(SymbolRefAttr { root, nested }) = attr.get(cx) => {
                self.name(if nested.is_empty() { "@" } else { "$" }, *nested.last().unwrap_or(root));
            }
            _ if let Some(ConstantRange { lower, upper }) = attr.get(cx) => {
                lower.write(Reading::Signed, &mut self.put("i").number(lower.width().into()).put(" ").out);
                upper.write(Reading::Signed, &mut self.put(", ").out);
            }
            _ if let Some(indices) = attr.int_array(cx, 64).map(Vec::from_iter) => {
                self.list(indices.len(), &mut |x, index| Ok(_ = x.number(indices[index])))?
            }
            Some(record) if kind == "llvm.memory_effects" => {
                let access = |memory| record.keyword_at(cx, memory).unwrap_or("none");
                self.put(access(0));
                for memory in (1..MEMORIES.len()).filter(|&memory| access(memory) != access(0)) {
                    self.put(", ").put(MEMORIES[memory]).put(access(memory));
                }
            }
            Some(record) if kind == "llvm.target_features" => {
                let features = record.attrs(cx, "features").filter_map(|feature| feature.string(cx));
                self.string(&features.map(|feature| feature.bytes(cx)).collect::<Vec<_>>().join(&b','));
            }
            Some(record) if kind == "llvm.vscale_range" => {
                let bounds = ["minRange", "maxRange"].map(|field| record.attr(cx, field));
                self.list(2, &mut |x, index| bounds[index].map_or(Ok(()), |bound| x.spell(bound)))?
            }
            Some(record) if let Some(word) = record.keyword(cx) => {
                let has_suffix = ["ptx_", "spir_", "amdgpu_"].iter().any(|family| word.starts_with(family));
                self.put(
                    look_up(CONVENTIONS, word)
                        .unwrap_or(&word[..word.len() - if has_suffix { 2 } else { 0 }]),
                );
            }
            _ if attr.is::<UnitAttr>(cx) => _ = self.put("true"),
            _ => bail!("LLVM IR has no form for {}", attr),
        }
        Ok(())
    }

    /// Writes the attributes that a list of dictionaries has for one parameter or result, each after a space.
    pub fn parameter_attributes(&mut self, op: Op, list: &str, index: usize) -> Result {
        let ir = self.ir;
        let all = op.attribute(ir, list).and_then(|all| Array::decode(ir, all)).unwrap_or_default();
        let Some(own) = all.get(index).and_then(|own| own.get::<DictionaryAttr>(ir)) else { return Ok(()) };
        for &(name, value) in &own.entries {
            let name = name.text(ir);
            let prefix = if list == "operand_attrs" { "" } else { "llvm." };
            let Some(name) = name.strip_prefix(prefix).filter(|name| is_among(OF_PARAMETERS, name)) else {
                continue;
            };
            self.put(" ").put(name);
            if !value.is::<UnitAttr>(ir) {
                self.put(if name == "align" { " " } else { "(" }).spell(value)?;
                self.put(if name == "align" { "" } else { ")" });
            }
        }
        Ok(())
    }

    /// Writes a list of attributes that are given as `"name"` or `["name", "value"]`.
    pub fn passthrough(&mut self, list: Option<&[Attr]>, has_keywords: bool) -> Result {
        let cx = self.ir.cx();
        for entry in list.unwrap_or_default() {
            let parts = Array::decode(cx, *entry).unwrap_or(std::slice::from_ref(entry));
            let parts = parts.iter().map(|part| part.string(cx)).collect::<Option<List<Name>>>();
            let Some([name, value @ ..]) = parts.as_deref().filter(|parts| parts.len() < 3) else {
                bail!("expected a string or a pair of strings as an attribute of LLVM, not {}", *entry)
            };
            let is_keyword = has_keywords && is_among(OF_FUNCTIONS, &name.text(cx));
            let _ = if is_keyword {
                self.put(" ").put(&name.text(cx))
            } else {
                self.put(" ").string(name.bytes(cx))
            };
            for value in value.iter().filter(|value| !value.bytes(cx).is_empty()) {
                let text = value.text(cx);
                ensure!(
                    !is_keyword || name.text(cx) == "alignstack" && text.parse::<i64>().is_ok(),
                    "the LLVM attribute `{}` cannot have the value `{}`",
                    *name,
                    *value
                );
                let _ = if is_keyword {
                    self.put("(").put(&text).put(")")
                } else {
                    self.put("=").string(value.bytes(cx))
                };
            }
        }
        Ok(())
    }
}
