//! Functions and their blocks. The arguments of a block become phis.

use irlab_ir::View;
use irlab_kit::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::VOID_IN_LLVM;
use super::constants::{Known, POISON, ZERO};
use super::module::{comdat, linkage, unnamed_address};
use super::passthrough::passthrough;
use super::text::{identifier, quoted, signed, spaced};
use super::{Exporter, attributes, discardable};
use crate::llvm::{self, Func};

/// The way from a branch to one of its successors.
#[derive(Clone, Copy)]
struct Edge {
    branch: Op,
    index: usize,
    from: Block,
    to: Block,
    /// A phi has one value for each block before it. So a branch that passes arguments to one block
    /// several times goes there through a block of its own, from the second time on.
    is_detour: bool,
}

fn edges_of(ir: &Ir, branch: Op, from: Block) -> Vec<Edge> {
    let mut seen = FxHashSet::default();
    let edge = |(index, &to): (usize, &Block)| {
        let is_detour = !seen.insert(to) && !to.argument_slice(ir).is_empty();
        Edge { branch, index, from, to, is_detour }
    };
    branch.successors(ir).iter().enumerate().map(edge).collect()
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

/// Gives a value the name that it has in the source, if that is free, and otherwise the next number.
#[derive(Default)]
struct Namer {
    taken: FxHashSet<Name>,
    next: usize,
}

impl Namer {
    fn name(&mut self, ir: &Ir, value: Value) -> Known {
        let is_reserved = |name: Name| matches!(name.bytes(ir), [b'b', b'b', ..] | [b'0'..=b'9', ..]);
        if let Some(own) = value.name(ir)
            && !is_reserved(own)
            && self.taken.insert(own)
        {
            return Known::Text(identifier(ir, '%', own).into());
        }
        self.next += 1;
        Known::Text(format!("%{}", self.next - 1).into())
    }
}

impl Exporter<'_, '_> {
    pub fn function(&mut self, function: Func) -> Result {
        let ir = self.ir;
        let body = function.body(ir);
        if function.loc(ir).attribute(ir).get::<FusedLoc>(ir).is_some_and(|fused| fused.metadata.is_some()) {
            self.leave_out("debug info");
        }
        self.name_values(body)?;
        let signature = self.signature(function)?;
        let metadata = self.kernel_metadata(function);
        let personality = function.personality(ir).map(|name| identifier(ir, '@', name.root));
        let personality = personality.map_or(String::new(), |name| format!(" personality ptr {name}"));
        if body.is_empty(ir) {
            return self.line(&format!("\ndeclare{metadata}{signature}{personality}"));
        }
        self.line(&format!("\ndefine{signature}{personality}{metadata} {{"))?;
        let mut incoming: FxHashMap<Block, Vec<Edge>> = FxHashMap::default();
        for block in body.blocks(ir) {
            for edge in block.last(ir).map(|branch| edges_of(ir, branch, block)).unwrap_or_default() {
                incoming.entry(edge.to).or_default().push(edge);
            }
        }
        for block in body.blocks(ir) {
            let gap = if block.is_entry(ir) { "" } else { "\n" };
            self.line(&format!("{gap}{}:", self.label(block)))?;
            if let Some(edges) = incoming.get(&block) {
                self.phis(block, edges)?;
            }
            for op in block.ops(ir).filter(|&op| !is_silent(ir, op)) {
                self.statement(op, block).map_err(|error| error.at(op.span(ir)))?;
            }
        }
        self.line("}")
    }

    /// ` internal fastcc i32 @f(i32 %x) nounwind align 16`
    fn signature(&mut self, function: Func) -> Result<String> {
        let ir = self.ir;
        let ty = function.function_type(ir);
        let mut parameters = Vec::new();
        for (index, &param) in ty.params.iter().enumerate() {
            let mut text = self.ty(param)? + &self.argument_attributes(function.op(), index)?;
            if let Some(entry) = function.body(ir).entry(ir) {
                text += &spaced(&self.value(entry.argument(ir, index))?);
            }
            parameters.push(text);
        }
        if ty.variadic {
            parameters.push("...".into());
        }
        let mut text = linkage(function.linkage(ir), function.dso_local(ir), function.link_visibility(ir));
        let kernel = discardable::kernel_convention(ir, function);
        text += &attributes::convention(kernel.unwrap_or(function.convention(ir)));
        text += &self.result_attributes(function.op())?;
        text += &spaced(&self.ty(ty.result)?);
        text += &format!(" {}({})", identifier(ir, '@', function.sym_name(ir)), parameters.join(", "));
        text += &unnamed_address(function.unnamed_addr(ir));
        // Of two values for one key, LLVM keeps the later.
        text += &discardable::launch_attributes(ir, function)?;
        text += &passthrough(ir, function.passthrough(ir))?;
        text += &attributes::of_function(ir, function);
        if let Some(section) = function.section(ir) {
            text += &format!(" section {}", quoted(section.bytes(ir)));
        }
        if let Some(selector) = function.comdat(ir) {
            text += &spaced(&comdat(ir, selector));
        }
        if let Some(bytes) = function.alignment(ir).filter(|&bytes| bytes != 0) {
            text += &format!(" align {bytes}");
        }
        if let Some(collector) = function.garbage_collector(ir) {
            text += &format!(" gc {}", quoted(collector.bytes(ir)));
        }
        Ok(text)
    }

    fn name_values(&mut self, body: Region) -> Result {
        let ir = self.ir;
        let mut namer = Namer::default();
        self.values = FxHashMap::default();
        for block in body.blocks(ir) {
            let is_reached = block.is_entry(ir) || block.uses(ir).next().is_some();
            for argument in block.arguments(ir) {
                self.values.insert(argument, if is_reached { namer.name(ir, argument) } else { POISON });
            }
            for op in block.ops(ir) {
                let Some(result) = op.results(ir).next() else { continue };
                let known = match self.of_constant_op(op).map_err(|error| error.at(op.span(ir)))? {
                    Some(constant) => constant,
                    None if op.name(ir) == VOID_IN_LLVM => ZERO,
                    None => namer.name(ir, result),
                };
                self.values.insert(result, known);
            }
        }
        Ok(())
    }

    pub fn label(&self, block: Block) -> String {
        format!("bb{}", self.labels.get(&block).copied().unwrap_or_default())
    }

    /// The label of the block that an edge comes from: that of its branch, or of its detour.
    fn origin(&self, edge: Edge) -> String {
        let label = self.label(edge.from);
        if edge.is_detour { format!("{label}.{}", edge.index) } else { label }
    }

    /// `label %bb1`
    fn target(&self, edge: Edge) -> String {
        format!("label %{}", if edge.is_detour { self.origin(edge) } else { self.label(edge.to) })
    }

    fn phis(&mut self, block: Block, edges: &[Edge]) -> Result {
        let ir = self.ir;
        let passed: Vec<_> = edges.iter().map(|edge| edge.branch.forwarded_values(ir, edge.index)).collect();
        for (position, argument) in block.arguments(ir).into_iter().enumerate() {
            let mut choices = Vec::new();
            for (&edge, values) in edges.iter().zip(&passed) {
                let Some(&value) = values.get(position) else { bail!("a branch passes too few values") };
                choices.push(format!("[ {}, %{} ]", self.value(value)?, self.origin(edge)));
            }
            let name = self.value(argument)?;
            let ty = self.ty(argument.ty(ir))?;
            self.line(&format!("  {name} = phi {ty} {}", choices.join(", ")))?;
        }
        Ok(())
    }

    fn statement(&mut self, op: Op, block: Block) -> Result {
        let ir = self.ir;
        let edges = edges_of(ir, op, block);
        let targets: Vec<String> = edges.iter().map(|&edge| self.target(edge)).collect();
        let assignment = match op.results(ir).next() {
            Some(result) if op.name(ir) != VOID_IN_LLVM => format!("{} = ", self.value(result)?),
            _ => String::new(),
        };
        let text = match op.name(ir) {
            llvm::Return::NAME if op.operand_slice(ir).is_empty() => "ret void".into(),
            llvm::Return::NAME => format!("ret {}", self.typed(op.operand(ir, 0))?),
            llvm::Br::NAME => format!("br {}", targets[0]),
            llvm::CondBr::NAME => format!("br {}, {}", self.typed(op.operand(ir, 0))?, targets.join(", ")),
            llvm::IndirectBr::NAME => {
                format!("indirectbr {}, [{}]", self.typed(op.operand(ir, 0))?, targets.join(", "))
            }
            llvm::Invoke::NAME => {
                format!("{} to {} unwind {}", self.instruction(op)?, targets[0], targets[1])
            }
            llvm::Switch::NAME => self.switch(View::wrap(op), &targets)?,
            _ => self.instruction(op)?,
        };
        let relaxations = self.relaxations(op)?;
        self.line(&format!("  {assignment}{text}{relaxations}"))?;
        for edge in edges.into_iter().filter(|edge| edge.is_detour) {
            self.line(&format!("\n{}:\n  br label %{}", self.origin(edge), self.label(edge.to)))?;
        }
        Ok(())
    }

    fn switch(&mut self, switch: llvm::Switch, targets: &[String]) -> Result<String> {
        let ir = self.ir;
        let ty = self.ty(switch.value(ir).ty(ir))?;
        let mut text = format!("switch {}, {} [", self.typed(switch.value(ir))?, targets[0]);
        for ((number, _), target) in switch.cases(ir).iter().zip(&targets[1..]) {
            text += &format!("\n    {ty} {}, {target}", signed(number));
        }
        Ok(text + "\n  ]")
    }
}
