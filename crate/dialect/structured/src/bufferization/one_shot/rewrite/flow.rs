//! Gives the arguments of blocks, and the results of ops with regions, their buffers.

use irlab_base::func::Func;
use irlab_ir::OPERAND_SIZES;
use irlab_kit::flow::{Edge, rebuild};
use irlab_kit::prelude::*;

use super::Bufferizer;
use crate::bufferization::buffers::{cast, common_type, general_type, general_type_in};
use crate::bufferization::cast_or_copy;
use crate::bufferization::one_shot::{has_tensor_type, timeline};
use crate::memref;
use crate::scf::Forall;
use crate::vector::Mask;

/// Whether the branches to a block are all known to pass it their operands.
pub fn is_branched_to(ir: &Ir, block: Block) -> bool {
    !block.is_entry(ir) && block.uses(ir).all(|branch| branch.op.forwarded(ir, branch.index).is_some())
}

impl Bufferizer<'_, '_> {
    /// A loop, the end of one of its regions, or a branch passes tensors to a block.
    pub(super) fn carry(&mut self, rw: &mut Rewriter, Edge { source, first, inputs }: Edge) -> Matched {
        for (index, argument) in (first..).zip(inputs) {
            if !has_tensor_type(rw, source.operand(rw, index)) {
                continue;
            }
            let buffer = self.pass(rw, Use { op: source, index }, None)?;
            let ty = buffer.ty(rw);
            let is_general = self.general.as_ref().is_none_or(|general| general.contains(&argument));
            if has_tensor_type(rw, argument) {
                self.retype(rw, argument, if is_general { general_type(rw, ty, false)? } else { ty });
            }
            let wanted = argument.ty(rw);
            let is_same_space = memref::memory_space(rw, ty) == memref::memory_space(rw, wanted);
            require(is_same_space, "init_arg and yielded value bufferize to inconsistent memory spaces")?;
            if let Some(general) =
                self.general.as_mut().filter(|_| general_type(rw, ty, false) != Ok(wanted) && ty != wanted)
            {
                self.is_stale |= general.insert(argument);
                continue;
            }
            let buffer = cast(rw, buffer, wanted)?;
            rw.set_operand(source, index, buffer);
        }
        Ok(())
    }

    pub(super) fn branch(&mut self, rw: &mut Rewriter, op: Op) -> Matched {
        for (successor, block) in List::from_slice(op.successors(rw)).into_iter().enumerate() {
            let first = op.forwarded(rw, successor).or_miss("it is not known what it passes")?.start;
            self.carry(rw, Edge::new(op, first, block.arguments(rw)))?;
        }
        Ok(())
    }

    /// The threads of a forall write straight to the buffers of its outputs.
    pub(super) fn share_buffers(&mut self, rw: &mut Rewriter, op: Forall) -> Matched {
        let body = body_of(rw, op.body(rw))?;
        let outputs = op.outputs(rw);
        let variables = op.static_step(rw).len();
        for (position, &output) in outputs.iter().enumerate() {
            rw.set_place(Place::Before(op.op()));
            let buffer = self.buffer(rw, output)?;
            for (place, old) in [
                (Place::Start(body.block), body.block.argument(rw, variables + position)),
                (Place::After(op.op()), op.result_at(rw, position)),
            ] {
                rw.set_place(place);
                let tensor = self.stand_in(rw, buffer, output.ty(rw));
                rw.replace_uses(old, tensor);
            }
        }
        rw.erase_arguments(body.block, |index| index >= variables);
        let bounds = [op.lower(rw), op.upper(rw), op.step(rw), List::new()];
        rw.set_operands(op.op(), &bounds.concat());
        rw.set_attribute(
            op.op(),
            OPERAND_SIZES,
            Some(rw.int_array(32, bounds.map(|part| part.len() as i64))),
        );
        rebuild(rw, op.op(), &[], &[]);
        Ok(())
    }

    pub(super) fn start(&mut self, rw: &mut Rewriter, block: Block) -> Matched {
        let Some(parent) = block.parent(rw) else { return Ok(()) };
        if let Some(function) = parent.cast::<Func>(rw).filter(|_| block.is_entry(rw)) {
            return self.start_function(rw, function, block);
        }
        // A block that cannot be reached may come before the branches to it, or have none.
        let takes_buffers = is_branched_to(rw, block)
            && self.program.options.allows(rw, parent)
            && block.uses(rw).all(|branch| self.program.is_bufferizable(rw, branch.op));
        for argument in block.arguments(rw).into_iter().filter(|_| takes_buffers) {
            if has_tensor_type(rw, argument) {
                let memory_space = self.program.options.memory_space(rw, argument.ty(rw))?;
                self.retype(rw, argument, general_type_in(rw, argument.ty(rw), false, memory_space)?);
            }
        }
        Ok(())
    }

    /// Casts the buffers that some uses have to one type, which is this one if there is any.
    pub(super) fn unify(&self, rw: &mut Rewriter, uses: &[Use], ty: Option<Type>) -> Matched<Type> {
        let buffers: List<Value> = uses.iter().map(|found| found.op.operand(rw, found.index)).collect();
        let ty = match ty {
            Some(ty) => ty,
            None => common_type(rw, &buffers)?,
        };
        for (&Use { op, index }, buffer) in uses.iter().zip(buffers) {
            rw.focus(op);
            let buffer = cast_or_copy(rw, buffer, ty)?;
            self.align_copy(rw, op, buffer);
            rw.set_operand(op, index, buffer);
        }
        Ok(ty)
    }

    /// Gives a buffer its alignment, if it has just been allocated for a copy before `op`.
    fn align_copy(&self, rw: &mut Rewriter, op: Op, buffer: Value) {
        let copy = op.previous(rw).filter(|copy| copy.is::<memref::Copy>(rw));
        if let Some(allocation) = buffer
            .defining_op(rw)
            .filter(|made| made.is::<memref::Alloc>(rw) && copy.is_some() && made.next(rw) == copy)
        {
            rw.set_attribute(
                allocation,
                "alignment",
                allocation.attribute(rw, "alignment").or(self.alignment(rw)),
            );
        }
    }

    /// A masked write to a buffer has no result.
    fn drop_masked_result(&mut self, rw: &mut Rewriter, op: Op) -> Matched {
        let end = body_of(rw, op.regions(rw)[0])?.end;
        let result = op.result_at(rw, 0);
        rw.set_place(Place::After(op));
        let tensor = self.stand_in(rw, end.operand(rw, 0), result.ty(rw));
        rw.replace_uses(result, tensor);
        rw.set_operands(end, &[]);
        rebuild(rw, op, &[], &[]);
        Ok(())
    }

    pub(super) fn exit(&mut self, rw: &mut Rewriter, op: Op) -> Matched {
        if !self.program.is_bufferizable(rw, op) {
            return Ok(());
        }
        if op.is::<Mask>(rw) && op.results(rw).len() == 1 {
            return self.drop_masked_result(rw, op);
        }
        if let Some(function) = op.cast::<Func>(rw) {
            return self.finish_function(rw, function);
        }
        let mut types = Vec::new();
        for (result, sources) in op.results(rw).zip(timeline::sources(rw, op)) {
            if has_tensor_type(rw, result) && timeline::edges(rw, op).is_some() {
                types.push((result, self.unify(rw, &sources, None)?));
            }
        }
        for (result, ty) in types.into_iter().rev() {
            self.retype(rw, result, ty);
        }
        Ok(())
    }
}
