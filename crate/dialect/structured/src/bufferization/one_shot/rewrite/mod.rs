//! Replaces op by op, once every write may be in place. Until its users are replaced too, each tensor is a
//! `bufferization.to_tensor` of its buffer.

mod flow;

use irlab_base::arith::Constant;
use irlab_base::func::{Call, Func, Return};
use irlab_kit::passes::is_elementwise_on_tensors;
use irlab_kit::prelude::*;
use rustc_hash::FxHashSet;

use super::analysis::Facts;
use super::timeline::{self, Event, Timeline};
use super::{Program, has_tensor_type, tensor_uses};
use crate::bufferization::buffers::general_type;
use crate::bufferization::{Bufferizable, ToBuffer, ToTensor, cast_or_copy};
use crate::memref::Alloc;
use crate::scf::Forall;
use crate::vector::Mask;
use flow::is_branched_to;

struct Rewriting<'a, 'p> {
    facts: &'a Facts,
    program: &'a mut Program<'p>,
    /// The `to_tensor` ops that stand for buffers, in the order in which they were made and as a set.
    stand_ins: (Vec<Op>, FxHashSet<Op>),
    has_met_unknown_op: bool,
}

pub fn run(rw: &mut Rewriter, scope: Op, facts: &Facts, program: &mut Program) -> Result {
    let mut rewriting =
        Rewriting { facts, program, stand_ins: Default::default(), has_met_unknown_op: false };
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
            let help = if is_elementwise_on_tensors(rw, op) {
                "run `convert-elementwise-to-linalg` first"
            } else {
                "`allow-unknown-ops` leaves it on tensors"
            };
            let error = error!("`{}` op was not bufferized: {}", op.name(rw), &*reason.0).at(op.span(rw));
            if rewriting.has_met_unknown_op { error.help(message!("{}", help)) } else { error }
        })?;
    }
    let unused: Vec<Op> =
        rewriting.stand_ins.0.into_iter().filter(|op| op.is_alive(rw) && !op.is_used(rw)).collect();
    if !unused.is_empty() {
        rw.step("erase-unused-tensors", |rw| {
            for op in unused {
                rw.erase(op);
            }
        });
    }
    Ok(())
}

impl Rewriting<'_, '_> {
    fn buffer(&self, rw: &mut Rewriter, value: Value) -> Matched<Value> {
        match value.defining_op(rw).filter(|op| self.stand_ins.1.contains(op)) {
            Some(stand_in) => Ok(stand_in.operand(rw, 0)),
            None if has_tensor_type(rw, value) => {
                // The analysis lets nothing write to a tensor that has no buffer of its own.
                let draft = ToBuffer::of([value]).read_only();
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
        if let Some(after) = value.defining_op(rw).map(Place::After).or(value.block(rw).map(Place::Start)) {
            rw.set_place(after);
        }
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

    fn enter(&mut self, rw: &mut Rewriter, op: Op) -> Matched {
        let options = self.program.options;
        let uses = tensor_uses(rw, op);
        if let Some(model) = Bufferizable::of(rw, op) {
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
        self.has_met_unknown_op =
            !is_boundary && !options.allows_unknown && timeline::edges(rw, op).is_none();
        require(!self.has_met_unknown_op, "irlab knows no way to do that")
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
        let results = if let Some(&destination) = self.facts.idle.get(&op) {
            List::from_slice(&[operands[destination]])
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
}
