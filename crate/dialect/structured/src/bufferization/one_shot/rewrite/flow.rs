//! Gives the arguments of blocks, and the results of functions and of ops with regions, their buffers.

use irlab_base::func::{Func, Return};
use irlab_ir::OPERAND_SIZES;
use irlab_kit::flow::{Edge, rebuild};
use irlab_kit::prelude::*;

use super::Rewriting;
use crate::bufferization::buffers::{buffer_type, cast, common_type, general_type, is_plain};
use crate::bufferization::one_shot::analysis::argument_attribute;
use crate::bufferization::one_shot::{has_tensor_type, timeline};
use crate::bufferization::{LAYOUT, cast_or_copy};
use crate::scf::Forall;
use crate::vector::Mask;

/// Whether the branches to a block are all known to pass it their operands.
pub fn is_branched_to(ir: &Ir, block: Block) -> bool {
    !block.is_entry(ir) && block.uses(ir).all(|branch| branch.op.forwarded(ir, branch.index).is_some())
}

impl Rewriting<'_, '_> {
    /// The types of the arguments of a function on buffers, and of its results unless those are inferred.
    pub(super) fn signature(&self, ir: &Ir, function: Func) -> Matched<FunctionType> {
        let convert = |ty: Type, layout: Option<Attr>| match layout {
            _ if !is_tensor(ir, ty) => Ok(ty),
            Some(_) => buffer_type(ir, ty, layout, None),
            None => general_type(ir, ty, self.program.options.has_plain_signatures),
        };
        let FunctionType { inputs, results } = function.function_type(ir);
        let inputs = inputs
            .iter()
            .enumerate()
            .map(|(index, &ty)| convert(ty, argument_attribute(ir, function, index, LAYOUT)));
        Ok(FunctionType {
            inputs: inputs.collect::<Matched<_>>()?,
            results: results.iter().map(|&ty| convert(ty, None)).collect::<Matched<_>>()?,
        })
    }

    /// A loop, or the end of one of its regions, passes tensors to a block.
    pub(super) fn carry(&mut self, rw: &mut Rewriter, Edge { source, first, inputs }: Edge) -> Matched {
        for (index, argument) in (first..).zip(inputs) {
            if !has_tensor_type(rw, source.operand(rw, index)) {
                continue;
            }
            let buffer = self.pass(rw, Use { op: source, index }, None)?;
            let is_changing = self.facts.changing.contains(&argument);
            if has_tensor_type(rw, argument) {
                let ty = buffer.ty(rw);
                self.retype(
                    rw,
                    argument,
                    if is_changing { general_type(rw, ty, is_plain(rw, ty))? } else { ty },
                );
            }
            let convert = if is_changing { cast_or_copy } else { cast };
            let buffer = convert(rw, buffer, argument.ty(rw))?;
            rw.set_operand(source, index, buffer);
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
        let function = block
            .parent(rw)
            .and_then(|op| op.cast::<Func>(rw))
            .filter(|_| self.program.options.crosses_functions && block.is_entry(rw));
        let inputs = function
            .map(|function| self.signature(rw, function))
            .transpose()?
            .map(|signature| signature.inputs);
        if inputs.is_none() && !is_branched_to(rw, block) {
            return Ok(());
        }
        for (index, argument) in block.arguments(rw).into_iter().enumerate() {
            if has_tensor_type(rw, argument) {
                let ty = inputs
                    .as_ref()
                    .map_or_else(|| general_type(rw, argument.ty(rw), false), |inputs| Ok(inputs[index]))?;
                self.retype(rw, argument, ty);
            }
        }
        Ok(())
    }

    /// Casts the buffers that some uses have to one type, which is this one if there is any.
    fn unify(&self, rw: &mut Rewriter, uses: &[Use], ty: Option<Type>) -> Matched<Type> {
        let buffers: List<Value> = uses.iter().map(|found| found.op.operand(rw, found.index)).collect();
        let ty = match ty {
            Some(ty) => ty,
            None => common_type(rw, &buffers)?,
        };
        for (&Use { op, index }, buffer) in uses.iter().zip(buffers) {
            rw.focus(op);
            let buffer = cast_or_copy(rw, buffer, ty)?;
            rw.set_operand(op, index, buffer);
        }
        Ok(ty)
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
        if op.is::<Mask>(rw) && op.results(rw).len() == 1 {
            return self.drop_masked_result(rw, op);
        }
        if let Some(function) = op.cast::<Func>(rw).filter(|_| self.program.options.crosses_functions) {
            let mut signature = self.signature(rw, function)?;
            let returns: Vec<Return> =
                function.body(rw).blocks(rw).filter_map(|block| block.last(rw)?.cast(rw)).collect();
            let is_inferred = self.program.options.infers_results
                && !returns.is_empty()
                && !self.program.recursive.contains(&op);
            for (index, ty) in signature.results.iter_mut().enumerate() {
                let uses: List<Use> = returns.iter().map(|end| Use { op: end.op(), index }).collect();
                *ty = self.unify(rw, &uses, (!is_inferred).then_some(*ty))?;
            }
            rw.set_attribute(op, "function_type", Some(TypeAttr { value: signature.intern(rw) }.intern(rw)));
        }
        for (result, sources) in op.results(rw).zip(timeline::sources(rw, op)) {
            if has_tensor_type(rw, result) && timeline::edges(rw, op).is_some() {
                let ty = self.unify(rw, &sources, None)?;
                self.retype(rw, result, ty);
            }
        }
        Ok(())
    }
}
