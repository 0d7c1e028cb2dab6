//! Functions and their blocks. The arguments of a block become phis.

use irlab_dialects::llvm::{self, Func};
use irlab_dialects::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Exporter;
use super::attributes::BEHAVIOUR;
use super::constants::{Known, ZERO};
use super::instructions::VOID_IN_LLVM;
use super::module::LINKED;

const ATTRIBUTES: &str = concat!(
    "<optimize_none| optnone><uwtable_kind| uwtable($)><vscale_range| vscale_range($)>",
    r#"<arm_streaming| "aarch64_pstate_sm_enabled"><arm_locally_streaming| "aarch64_pstate_sm_body">"#,
    r#"<arm_streaming_compatible| "aarch64_pstate_sm_compatible"><arm_new_za| "aarch64_new_za">"#,
    r#"<arm_in_za| "aarch64_in_za"><arm_out_za| "aarch64_out_za"><arm_inout_za| "aarch64_inout_za">"#,
    r#"<arm_preserves_za| "aarch64_preserves_za"><frame_pointer| "frame-pointer"="$">"#,
    r#"<target_cpu| "target-cpu"=$><tune_cpu| "tune-cpu"=$><target_features| "target-features"=$>"#,
    r#"<reciprocal_estimates| "reciprocal-estimates"=$><prefer_vector_width| "prefer-vector-width"=$>"#,
    r#"<no_infs_fp_math| "no-infs-fp-math"="true"><no_nans_fp_math| "no-nans-fp-math"="true">"#,
    r#"<no_signed_zeros_fp_math| "no-signed-zeros-fp-math"="true"><fp_contract| "fp-contract"=$>"#,
    r#"<denormal_fp_math| "denormal-fp-math"=$><denormal_fp_math_f32| "denormal-fp-math-f32"=$>"#,
    r#"<instrument_function_entry| "instrument-function-entry"=$>"#,
    r#"<instrument_function_exit| "instrument-function-exit"=$>"#,
    "<section| section $><comdat| comdat($)><alignment| align $><garbageCollector| gc $>",
    "<personality| personality ptr $>",
);

/// A phi has one value for each block before it. So a branch that passes arguments to one block several
/// times goes there through a block of its own, from the second time on.
fn detours(ir: &Ir, end: Op) -> Vec<bool> {
    let mut seen = FxHashSet::default();
    end.successors(ir)
        .iter()
        .map(|&block| !seen.insert(block) && !block.argument_slice(ir).is_empty())
        .collect()
}

/// The ways into each block: a branch, which of its successors, and whether by a detour.
type Edges = FxHashMap<Block, Vec<(Op, usize, bool)>>;

impl Exporter<'_, '_> {
    pub fn function(&mut self, function: Func) -> Result {
        let (ir, op, ty) = (self.ir, function.op(), function.function_type(self.ir));
        let (body, mut edges) = (function.body(ir), Edges::default());
        if op.loc(ir).attribute(ir).get::<FusedLoc>(ir).is_some_and(|fused| fused.metadata.is_some()) {
            self.leave_out("debug info");
        }
        self.name_values(body)?;
        self.put(if body.is_empty(ir) { "\ndeclare" } else { "\ndefine" }).fill(op, LINKED)?;
        self.fill(op, "<CConv| $>")?;
        self.parameter_attributes(op, "res_attrs", 0)?;
        self.put(" ").ty(ty.result)?;
        self.name(" @", function.sym_name(ir)).parameters(ty, &mut |x, index| {
            x.ty(ty.params[index])?;
            x.parameter_attributes(op, "arg_attrs", index)?;
            body.entry(ir).map_or(Ok(()), |entry| x.put(" ").value(entry.argument(ir, index)))
        })?;
        self.fill(op, "<unnamed_addr| $>")?;
        self.fill(op, BEHAVIOUR)?;
        self.passthrough(function.passthrough(ir), true)?;
        self.fill(op, ATTRIBUTES)?;
        for end in body.blocks(ir).filter_map(|block| block.last(ir)) {
            for (index, (&block, is_detour)) in end.successors(ir).iter().zip(detours(ir, end)).enumerate() {
                edges.entry(block).or_default().push((end, index, is_detour));
            }
        }
        for block in body.blocks(ir) {
            self.put(if block.is_entry(ir) { " {\n" } else { "\n" }).label(block).put(":\n");
            self.phis(block, edges.get(&block).map_or(&[], |edges| edges))?;
            for op in block.ops(ir).filter(|&op| !is_silent(ir, op)) {
                self.statement(op).map_err(|error| error.at(op.span(ir)))?;
            }
        }
        self.put(if body.is_empty(ir) { "\n" } else { "}\n" });
        Ok(())
    }

    /// A value has the name that it was given, if that is free, and otherwise the next number.
    fn name_values(&mut self, body: Region) -> Result {
        let (ir, mut taken, mut next) = (self.ir, FxHashSet::default(), 0);
        let mut name = |x: &mut Self, value: Value| {
            let is_free = |name: &Name| {
                !matches!(name.bytes(ir), [b'b', b'b', ..] | [b'0'..=b'9', ..]) && taken.insert(*name)
            };
            let own = value.name(ir).filter(is_free);
            let text = x.captured(&mut |x| {
                if let Some(own) = own {
                    x.name("%", own)
                } else {
                    x.put("%").number(next)
                };
                Ok(())
            })?;
            next += i64::from(own.is_none());
            Ok(Known::Text(text.into()))
        };
        self.values = FxHashMap::default();
        for block in body.blocks(ir) {
            for argument in block.arguments(ir) {
                let is_given = block.is_entry(ir) || block.uses(ir).next().is_some();
                let known: Result<Known> =
                    if is_given { name(self, argument) } else { Ok(Known::Filled("poison")) };
                self.values.insert(argument, known?);
            }
            for (op, result) in block.ops(ir).filter_map(|op| Some((op, op.results(ir).next()?))) {
                let constant = self.of_constant_op(op).map_err(|error| error.at(op.span(ir)))?;
                let constant = constant.or((op.name(ir) == VOID_IN_LLVM).then_some(ZERO));
                let known = constant.map_or_else(|| name(self, result), Ok)?;
                self.values.insert(result, known);
            }
        }
        Ok(())
    }

    pub fn label(&mut self, block: Block) -> &mut Self {
        let number = self.labels.get(&block).copied().unwrap_or_default();
        self.put("bb").number(number as i64)
    }

    /// The label of the block of a branch, or of its detour to one successor.
    fn origin(&mut self, (end, index, is_detour): (Op, usize, bool)) -> &mut Self {
        end.block(self.ir).into_iter().for_each(|block| _ = self.label(block));
        if is_detour { self.put(".").number(index as i64) } else { self }
    }

    fn phis(&mut self, block: Block, edges: &[(Op, usize, bool)]) -> Result {
        let ir = self.ir;
        let passed: Vec<_> = edges.iter().map(|&(end, index, _)| end.forwarded_values(ir, index)).collect();
        for (position, argument) in block.arguments(ir).into_iter().enumerate().filter(|_| !edges.is_empty())
        {
            self.put("  ").value(argument)?;
            self.put(" = phi ").ty(argument.ty(ir))?;
            self.put(" ").list(edges.len(), &mut |x, edge| {
                let Some(&value) = passed[edge].get(position) else {
                    bail!("a branch passes too few values")
                };
                x.put("[ ").value(value)?;
                Ok(_ = x.put(", %").origin(edges[edge]).put(" ]"))
            })?;
            self.put("\n");
        }
        Ok(())
    }

    fn statement(&mut self, op: Op) -> Result {
        let (ir, detours) = (self.ir, detours(self.ir, op));
        let target = |x: &mut Self, index: usize| {
            x.put("label %");
            if detours[index] {
                x.origin((op, index, true))
            } else {
                x.label(op.successors(ir)[index])
            };
            Ok(())
        };
        self.put("  ");
        if let Some(result) = op.results(ir).next().filter(|_| op.name(ir) != VOID_IN_LLVM) {
            self.value(result)?;
            self.put(" = ");
        }
        match op.name(ir) {
            llvm::Return::NAME => {
                self.fill(op, if op.operand_slice(ir).is_empty() { "ret void" } else { "ret %0" })?
            }
            llvm::Br::NAME | llvm::CondBr::NAME => {
                self.fill(op, if detours.len() == 1 { "br " } else { "br %0, " })?;
                self.list(detours.len(), &mut { target })?
            }
            llvm::IndirectBr::NAME => {
                self.fill(op, "@ %0, [")?;
                self.list(detours.len(), &mut { target })?;
                self.put("]");
            }
            llvm::Invoke::NAME => {
                self.instruction(op)?;
                target(self.put(" to "), 0)?;
                target(self.put(" unwind "), 1)?
            }
            _ if let Some(switch) = op.cast::<llvm::Switch>(ir) => {
                self.fill(op, "@ %0, ")?;
                target(self, 0)?;
                self.put(" [");
                for (index, (number, _)) in switch.cases(ir).into_iter().enumerate() {
                    self.put("\n    ").ty(switch.value(ir).ty(ir))?;
                    number.write(Reading::Signed, &mut self.put(" ").out);
                    target(self.put(", "), index + 1)?;
                }
                self.put("\n  ]");
            }
            _ => self.instruction(op)?,
        }
        self.put("\n");
        for (index, &block) in op.successors(ir).iter().enumerate().filter(|(index, _)| detours[*index]) {
            self.put("\n").origin((op, index, true)).put(":\n  br label %").label(block).put("\n");
        }
        Ok(())
    }
}

/// Whether an op is no instruction: a constant, a tag, or only a hint.
fn is_silent(ir: &Ir, op: Op) -> bool {
    let name = op.name(ir);
    op.has(ir, Trait::ConstantLike)
        || name.starts_with("llvm.intr.dbg.")
        || matches!(
            name,
            llvm::NoToken::NAME | llvm::BlockTag::NAME | "llvm.intr.experimental.noalias.scope.decl"
        )
}
