//! Replaces op by op, once every write may be in place. Until its users are replaced too, each tensor is a
//! `bufferization.to_tensor` of its buffer.

use irlab_dialects::arith::Constant;
use irlab_dialects::bufferization::{LAYOUT, ToBuffer, ToTensor, cast_or_copy};
use irlab_dialects::func::{Call, Func, Return};
use irlab_dialects::memref::Alloc;
use irlab_dialects::prelude::*;
use irlab_dialects::scf::{self, Forall};
use irlab_dialects::shared::flow::{Edge, rebuild};
use irlab_dialects::vector::Mask;
use irlab_ir::OPERAND_SIZES;
use rustc_hash::FxHashSet;

use super::analysis::{Facts, argument_attribute};
use super::buffers::{buffer_type, cast, common_type, general_type, is_plain};
use super::timeline::{self, Event, Timeline};
use super::{Program, has_tensor_type, models, tensor_uses};
use crate::tensors::to_linalg::is_elementwise;

struct Rewriting<'a, 'p> {
    facts: &'a Facts,
    program: &'a mut Program<'p>,
    /// The `to_tensor` ops that stand for buffers, in the order in which they were made and as a set.
    stand_ins: (Vec<Op>, FxHashSet<Op>),
}

pub fn run(rw: &mut Rewriter, scope: Op, facts: &Facts, program: &mut Program) -> Result {
    let mut rewriting = Rewriting { facts, program, stand_ins: Default::default() };
    for event in Timeline::of(rw, scope).events {
        let op = match event {
            Event::Enter(op) | Event::Exit(op) => op,
            Event::Start(block) => block.parent(rw).unwrap_or(scope),
        };
        let is_concerned = match event {
            Event::Start(block) => {
                block.argument_slice(rw).iter().any(|&argument| has_tensor_type(rw, argument))
            }
            Event::Exit(_) if op.regions(rw).is_empty() => false,
            _ => {
                op.is::<Func>(rw)
                    || op
                        .operands(rw)
                        .into_iter()
                        .chain(op.results(rw))
                        .any(|value| has_tensor_type(rw, value))
            }
        };
        if !is_concerned || !op.is_alive(rw) && !matches!(event, Event::Start(_)) {
            continue;
        }
        rw.focus(op);
        let done = rw.transaction("bufferize-op", |rw| match event {
            Event::Enter(op) => rewriting.enter(rw, op),
            Event::Start(block) => rewriting.start(rw, block),
            Event::Exit(op) => rewriting.exit(rw, op),
        });
        done.map_err(|reason| {
            let help = if is_elementwise(rw, op) {
                "run `convert-elementwise-to-linalg` first"
            } else {
                "`allow-unknown-ops` leaves it on tensors"
            };
            let error = error!("`{}` op was not bufferized: {}", op.name(rw), &*reason.0).at(op.span(rw));
            if reason.0 == UNKNOWN { error.help(message!("{}", help)) } else { error }
        })?;
    }
    let unused: Vec<Op> =
        rewriting.stand_ins.0.into_iter().filter(|op| op.is_alive(rw) && !op.is_used(rw)).collect();
    if !unused.is_empty() {
        rw.step("erase-unused-tensors", |rw| unused.into_iter().for_each(|op| rw.erase(op)));
    }
    Ok(())
}

const UNKNOWN: &str = "irlab knows no way to do that";

/// Whether the branches to a block are all known to pass it their operands.
fn is_branched_to(ir: &Ir, block: Block) -> bool {
    !block.is_entry(ir) && block.uses(ir).all(|branch| branch.op.forwarded(ir, branch.index).is_some())
}

impl Rewriting<'_, '_> {
    fn buffer(&self, rw: &mut Rewriter, value: Value) -> Matched<Value> {
        match value.defining_op(rw).filter(|op| self.stand_ins.1.contains(op)) {
            Some(stand_in) => Ok(stand_in.operand(rw, 0)),
            None if has_tensor_type(rw, value) => {
                // The analysis lets nothing write to a tensor that has no buffer of its own.
                let draft = ToBuffer::of([value]).with("read_only", UnitAttr {}.intern(rw));
                Ok(rw.value(draft.result(general_type(
                    rw,
                    value.ty(rw),
                    self.program.options.has_plain_unknowns,
                )?)))
            }
            None => Ok(value),
        }
    }

    fn stand_in(&mut self, rw: &mut Rewriter, buffer: Value, ty: Type) -> Value {
        let op = rw.create(ToTensor::of([buffer]).result(ty)).op();
        self.stand_ins.0.push(op);
        self.stand_ins.1.insert(op);
        op.result_at(rw, 0)
    }

    /// Makes a result or an argument a buffer of this type.
    fn retype(&mut self, rw: &mut Rewriter, value: Value, ty: Type) {
        let place = rw.place();
        value
            .defining_op(rw)
            .map(Place::After)
            .or(value.block(rw).map(Place::Start))
            .into_iter()
            .for_each(|after| rw.set_place(after));
        let tensor = self.stand_in(rw, value, value.ty(rw));
        rw.replace_uses_where(value, tensor, |ir, found| Some(found.op) != tensor.defining_op(ir));
        rw.set_type(value, ty);
        rw.set_place(place);
    }

    /// Gives a use the buffer of its tensor, as one of this type if there is any.
    fn pass(&self, rw: &mut Rewriter, Use { op, index }: Use, ty: Option<Type>) -> Matched<Value> {
        let buffer = self.buffer(rw, op.operand(rw, index))?;
        let buffer = ty.map_or(Ok(buffer), |ty| cast_or_copy(rw, buffer, ty))?;
        rw.set_operand(op, index, buffer);
        Ok(buffer)
    }

    fn replace(&mut self, rw: &mut Rewriter, op: Op, buffers: &[Value]) -> Matched {
        let mut values = List::new();
        for (result, &buffer) in op.results(rw).zip(buffers) {
            rw.inherit(result, buffer);
            values.push(if has_tensor_type(rw, result) {
                self.stand_in(rw, buffer, result.ty(rw))
            } else {
                buffer
            });
        }
        rw.replace(op, values)
    }

    fn alignment(&self, cx: &Context) -> Option<Attr> {
        Some(self.program.options.alignment)
            .filter(|&bytes| bytes > 0)
            .map(|bytes| cx.int_attr(cx.int_type(64), bytes))
    }

    /// The types of the arguments of a function on buffers, and of its results unless those are inferred.
    fn signature(&self, ir: &Ir, function: Func) -> Matched<FunctionType> {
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

    fn enter(&mut self, rw: &mut Rewriter, op: Op) -> Matched {
        let (options, uses) = (self.program.options, tensor_uses(rw, op));
        if let Some(model) = models::of(rw, op) {
            return self.apply(rw, op, model.rewrite);
        }
        if let Some(constant) = op.cast::<Constant>(rw) {
            let alignment = self.alignment(rw);
            let buffer = self.program.globals.get(rw, op, constant.value(rw), alignment)?;
            return self.replace(rw, op, &[buffer]);
        }
        if let Some(&callee) = self.program.callees.get(&op) {
            let FunctionType { inputs, results } = self.signature(rw, callee)?;
            uses.into_iter()
                .try_for_each(|found| self.pass(rw, found, Some(inputs[found.index])).map(drop))?;
            for (result, ty) in op.results(rw).zip(results) {
                if has_tensor_type(rw, result) {
                    self.retype(rw, result, ty);
                }
            }
            return Ok(());
        }
        if let Some(forall) = op.cast::<Forall>(rw) {
            return self.share_buffers(rw, forall);
        }
        if let Some(edge) = timeline::carried(rw, op).or_else(|| timeline::passed_on(rw, op)) {
            return self.carry(rw, edge);
        }
        if timeline::is_in_flow(rw, op) || op.is::<Return>(rw) && options.crosses_functions {
            return uses.into_iter().try_for_each(|found| self.pass(rw, found, None).map(drop));
        }
        if !op.successors(rw).is_empty() && op.successors(rw).iter().all(|&block| is_branched_to(rw, block)) {
            let general =
                |rw: &Rewriter, found: Use| general_type(rw, op.operand(rw, found.index).ty(rw), false);
            return uses
                .into_iter()
                .try_for_each(|found| self.pass(rw, found, Some(general(rw, found)?)).map(drop));
        }
        let is_boundary = op.is::<Func>(rw) || op.is::<Call>(rw) || op.is::<Return>(rw);
        require(is_boundary || options.allows_unknown || timeline::edges(rw, op).is_some(), UNKNOWN)
    }

    fn apply(
        &mut self,
        rw: &mut Rewriter,
        op: Op,
        rewrite: fn(&mut Rewriter, Op, &[Value]) -> Matched<List<Value>>,
    ) -> Matched {
        let anchor = super::anchor(rw, op);
        let earlier = anchor.previous(rw);
        rw.set_place(Place::Before(anchor));
        let operands = op
            .operands(rw)
            .into_iter()
            .map(|operand| self.buffer(rw, operand))
            .collect::<Matched<List<_>>>()?;
        if anchor.is::<Mask>(rw) {
            rw.set_place(Place::Before(op));
        }
        let results = if self.facts.idle.contains(&op) {
            List::from_slice(&operands[1..2])
        } else {
            rewrite(rw, op, &operands)?
        };
        let made = std::iter::successors(anchor.previous(rw), |op| op.previous(rw))
            .take_while(|&op| Some(op) != earlier);
        for allocation in made.filter(|op| op.is::<Alloc>(rw)).collect::<List<_>>() {
            rw.set_attribute(allocation, "alignment", self.alignment(rw));
        }
        self.replace(rw, op, &results)
    }

    /// A loop, or the end of one of its regions, passes tensors to a block.
    fn carry(&mut self, rw: &mut Rewriter, Edge { source, first, inputs }: Edge) -> Matched {
        for (index, argument) in (first..).zip(inputs) {
            if !has_tensor_type(rw, source.operand(rw, index)) {
                continue;
            }
            let (buffer, is_changing) =
                (self.pass(rw, Use { op: source, index }, None)?, self.facts.changing.contains(&argument));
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
    fn share_buffers(&mut self, rw: &mut Rewriter, op: Forall) -> Matched {
        let (body, outputs, variables) =
            (scf::body(rw, op.body(rw))?, op.outputs(rw), op.static_step(rw).len());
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

    fn start(&mut self, rw: &mut Rewriter, block: Block) -> Matched {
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
        let ty = ty.map_or_else(|| common_type(rw, &buffers), Ok)?;
        for (&Use { op, index }, buffer) in uses.iter().zip(buffers) {
            rw.focus(op);
            let buffer = cast_or_copy(rw, buffer, ty)?;
            rw.set_operand(op, index, buffer);
        }
        Ok(ty)
    }

    /// A masked write to a buffer has no result.
    fn drop_masked_result(&mut self, rw: &mut Rewriter, op: Op) -> Matched {
        let (end, result) = (scf::body(rw, op.regions(rw)[0])?.end, op.result_at(rw, 0));
        rw.set_place(Place::After(op));
        let tensor = self.stand_in(rw, end.operand(rw, 0), result.ty(rw));
        rw.replace_uses(result, tensor);
        rw.set_operands(end, &[]);
        rebuild(rw, op, &[], &[]);
        Ok(())
    }

    fn exit(&mut self, rw: &mut Rewriter, op: Op) -> Matched {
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
