//! Replaces op by op, once every write may be in place. Until its users are replaced too, each tensor is a
//! `bufferization.to_tensor` of its buffer.

mod flow;
mod function;

use irlab_base::arith::Constant;
use irlab_base::func::{Func, Return};
use irlab_ir::EffectKind;
use irlab_kit::passes::is_elementwise_on_tensors;
use irlab_kit::prelude::*;
use rustc_hash::FxHashSet;

use super::timeline::{self, Event, Timeline};
use super::{Program, anchor, has_tensor_type, tensor_uses};
use crate::bufferization::buffers::{buffer_type, general_type_in};
use crate::bufferization::{AllocTensor, Bufferizable, Rewriting, ToBuffer, ToTensor, cast_or_copy};
use crate::memref::{self, Alloc};
use crate::scf::Forall;
use crate::tensor;
use crate::vector::Mask;

pub use flow::is_branched_to;
pub use function::edit_argument_attributes;

/// After so many tries, each argument of a block takes buffers of any layout.
const MAX_TRIES: usize = 5;

struct Bufferizer<'a, 'p> {
    program: &'a mut Program<'p>,
    /// The arguments of blocks that are known to get buffers of different types, unless all are taken to.
    general: Option<&'a mut FxHashSet<Value>>,
    /// Whether this try has found another.
    is_stale: bool,
    /// The `to_tensor` and `to_buffer` ops that it has made.
    bridges: FxHashSet<Op>,
    /// Whether anything but the ops on tensors may write to a buffer.
    has_other_writes: bool,
}

/// An argument of a block gets the type of the first buffer that is passed to it. If a later one has another type, all
/// is done again with a type that fits both.
pub fn run(rw: &mut Rewriter, scope: Op, program: &mut Program) -> Result {
    let may_write = |op: Op| {
        let is_own = op.regions(rw).len() + tensor_uses(rw, op).len() > 0 || op.has(rw, Trait::Terminator);
        !is_own
            && Bufferizable::of(rw, op).is_none()
            && !op.has_only_effects(rw, &|_, effect| effect.kind != EffectKind::Write)
    };
    let has_other_writes =
        scope.pre_order(rw).any(|op| op.is::<ToTensor>(rw)) && scope.pre_order(rw).any(may_write);
    let mut general = FxHashSet::default();
    for tries in 1.. {
        let general = (tries < MAX_TRIES).then_some(&mut general);
        let mut bufferizer =
            Bufferizer { program, general, is_stale: false, bridges: Default::default(), has_other_writes };
        let outcome = rw.transaction("bufferize-function", |rw| match bufferizer.run(rw, scope) {
            _ if bufferizer.is_stale => {
                rw.explain(&[], &|| "a loop or a block needs a more general type for a buffer".into());
                Err(None)
            }
            outcome => outcome.map_err(Some),
        });
        match outcome {
            Ok(()) => break,
            Err(Some(error)) => return Err(error),
            Err(None) => {}
        }
    }
    Ok(())
}

fn may_change(ir: &Ir, op: Op) -> bool {
    op.is::<Func>(ir) || super::has_tensors(ir, op)
}

impl Bufferizer<'_, '_> {
    fn run(&mut self, rw: &mut Rewriter, scope: Op) -> Result {
        let mut pending = Timeline::of(rw, scope).events;
        pending.reverse();
        while let Some(event) = pending.pop() {
            let (op, is_concerned) = match event {
                Event::Start(block) => {
                    let has_tensors =
                        block.argument_slice(rw).iter().any(|&argument| has_tensor_type(rw, argument));
                    (block.parent(rw).unwrap_or(scope), has_tensors)
                }
                Event::Enter(op) => {
                    (op, op.is_alive(rw) && may_change(rw, op) && !self.bridges.contains(&op))
                }
                Event::Exit(op) => (op, op.is_alive(rw) && !op.regions(rw).is_empty() && may_change(rw, op)),
            };
            if !is_concerned {
                continue;
            }
            let outer = anchor(rw, op);
            let earlier = outer.previous(rw);
            let later = outer.next(rw);
            let block = outer.block(rw);
            rw.focus(op);
            let done = rw.transaction("bufferize-op", |rw| {
                match event {
                    Event::Enter(op) => self.enter(rw, op)?,
                    Event::Start(block) => self.start(rw, block)?,
                    Event::Exit(op) => self.exit(rw, op)?,
                }
                let first =
                    earlier.map_or(block.and_then(|block| block.first(rw)), |earlier| earlier.next(rw));
                let made = std::iter::successors(first, |op| op.next(rw))
                    .take_while(|&op| Some(op) != later && op != outer);
                let made: List<Op> = made.collect();
                for &new in made.iter().rev() {
                    if new.is::<Alloc>(rw) {
                        rw.set_attribute(new, "alignment", self.alignment(rw));
                    } else if may_change(rw, new) && !self.bridges.contains(&new) {
                        pending.extend(Timeline::of(rw, new).events.into_iter().rev());
                    }
                }
                Ok(())
            });
            done.map_err(|reason| self.refusal(rw, op, reason))?;
        }
        let unused: Vec<Op> =
            scope.post_order(rw).filter(|op| op.is::<ToTensor>(rw) && !op.is_used(rw)).collect();
        if !unused.is_empty() {
            rw.step("erase-unused-tensors", |rw| unused.into_iter().for_each(|op| rw.erase(op)));
        }
        Ok(())
    }

    fn refusal(&self, ir: &Ir, op: Op, reason: irlab_rewrite::Miss) -> Error {
        let error = error!("`{}` op was not bufferized: {}", op.name(ir), &*reason.0).at(op.span(ir));
        if self.program.is_bufferizable(ir, op) {
            error
        } else if is_elementwise_on_tensors(ir, op) {
            error.help(message!("run `convert-elementwise-to-linalg` first"))
        } else {
            error.help(message!("`allow-unknown-ops` leaves it on tensors"))
        }
    }

    fn buffer(&mut self, rw: &mut Rewriter, value: Value) -> Matched<Value> {
        if !has_tensor_type(rw, value) {
            return Ok(value);
        }
        if let Some(stand_in) = value.producer::<ToTensor>(rw) {
            return Ok(stand_in.buffer(rw));
        }
        let options = self.program.options;
        let ty = general_type_in(
            rw,
            value.ty(rw),
            options.has_plain_unknowns,
            options.memory_space(rw, value.ty(rw))?,
        )?;
        Ok(self.bridge_after(rw, value, ToBuffer::of([value]).result(ty)))
    }

    /// Makes a `to_buffer` or a `to_tensor` just after the definition of a value.
    fn bridge_after<T: TypedOp>(&mut self, rw: &mut Rewriter, value: Value, draft: Draft<T>) -> Value {
        let place = rw.place();
        let after = value.defining_op(rw).map(|op| Place::After(anchor(rw, op)));
        rw.set_place(after.or(value.block(rw).map(Place::Start)).unwrap_or(place));
        let op = rw.create(draft).into();
        rw.set_place(place);
        self.bridges.insert(op);
        op.result_at(rw, 0)
    }

    fn stand_in(&mut self, rw: &mut Rewriter, buffer: Value, ty: Type) -> Value {
        let op = rw.create(ToTensor::of([buffer]).result(ty));
        self.bridges.insert(op.op());
        op.result(rw)
    }

    /// Makes a result or an argument a buffer of this type.
    fn retype(&mut self, rw: &mut Rewriter, value: Value, ty: Type) {
        let tensor = self.bridge_after(rw, value, ToTensor::of([value]).result(value.ty(rw)));
        rw.replace_uses_where(value, tensor, |ir, found| Some(found.op) != tensor.defining_op(ir));
        rw.set_type(value, ty);
    }

    /// Gives a use the buffer of its tensor, as one of this type if there is any.
    fn pass(&mut self, rw: &mut Rewriter, Use { op, index }: Use, ty: Option<Type>) -> Matched<Value> {
        let buffer = self.buffer(rw, op.operand(rw, index))?;
        let buffer = ty.map_or(Ok(buffer), |ty| cast_or_copy(rw, buffer, ty))?;
        rw.set_operand(op, index, buffer);
        Ok(buffer)
    }

    fn replace(&mut self, rw: &mut Rewriter, op: Op, buffers: &[Value]) -> Matched {
        let mut values = List::new();
        for (result, &buffer) in op.results(rw).zip(buffers).rev() {
            rw.inherit(result, buffer);
            values.insert(
                0,
                if has_tensor_type(rw, result) { self.stand_in(rw, buffer, result.ty(rw)) } else { buffer },
            );
        }
        rw.replace(op, values)
    }

    fn alignment(&self, cx: &Context) -> Option<Attr> {
        let bytes = self.program.options.alignment;
        (bytes > 0).then(|| cx.int_attr(cx.int_type(64), bytes))
    }

    fn enter(&mut self, rw: &mut Rewriter, op: Op) -> Matched {
        let options = self.program.options;
        let is_kept = match op.cast::<ToTensor>(rw) {
            Some(op) => op.restrict(rw) || !self.has_other_writes,
            None => op.is::<ToBuffer>(rw) && op.operand(rw, 0).producer::<ToTensor>(rw).is_none(),
        };
        if is_kept {
            return Ok(());
        }
        if !self.program.is_bufferizable(rw, op) && !op.is::<ToBuffer>(rw) {
            let may_stay =
                options.allows_unknown || !options.allows(rw, op) || !op.is_used(rw) && op.is_effect_free(rw);
            return require(may_stay, "irlab knows no way to do that");
        }
        if let Some(constant) = op.cast::<Constant>(rw) {
            let memory_space = options.memory_space(rw, constant.result(rw).ty(rw))?;
            let alignment = self.alignment(rw);
            let buffer = self.program.globals.get(rw, op, constant.value(rw), memory_space, alignment)?;
            return self.replace(rw, op, &[buffer]);
        }
        if let Some(model) = Bufferizable::of(rw, op) {
            return self.apply(rw, op, model);
        }
        if let Some(&callee) = self.program.callees.get(&op) {
            return self.call(rw, op, callee);
        }
        if let Some(forall) = op.cast::<Forall>(rw) {
            return self.share_buffers(rw, forall);
        }
        if let Some(edge) = timeline::carried(rw, op).or_else(|| timeline::passed_on(rw, op)) {
            return self.carry(rw, edge);
        }
        if timeline::is_in_flow(rw, op) || op.is::<Return>(rw) {
            return tensor_uses(rw, op)
                .into_iter()
                .try_for_each(|found| self.pass(rw, found, None).map(drop));
        }
        // The blocks of an op that stays on tensors do so too.
        if op.parent(rw).is_some_and(|parent| options.allows(rw, parent)) {
            self.branch(rw, op)
        } else {
            Ok(())
        }
    }

    fn apply(&mut self, rw: &mut Rewriter, op: Op, model: &Bufferizable) -> Matched {
        let rewrite = match model.rewrite {
            Rewriting::Decompose(decompose) => return decompose(rw, op),
            Rewriting::OnBuffers(rewrite) => rewrite,
        };
        if model.allocates && !op.is_used(rw) {
            rw.erase(op);
            return Ok(());
        }
        let outer = anchor(rw, op);
        rw.set_place(Place::Before(if outer.is::<Mask>(rw) { op } else { outer }));
        let operands = op.operands(rw).into_iter().map(|operand| self.buffer(rw, operand));
        let mut operands = operands.collect::<Matched<List<_>>>()?;
        if model.allocates {
            operands.push(self.allocate(rw, op, &operands)?);
        }
        let results = rewrite(rw, op, &operands)?;
        self.replace(rw, op, &results)
    }

    /// The buffer for the result of an op.
    fn allocate(&self, rw: &mut Rewriter, op: Op, operands: &[Value]) -> Matched<Value> {
        let result = op.result_at(rw, 0);
        require(result.ty(rw).is::<TensorType>(rw), "no buffer of unknown rank can be made")?;
        let given = op.cast::<AllocTensor>(rw);
        let original = given.and_then(|op| op.copy(rw)).map(|_| operands[0]);
        let memory_space = match (given.and_then(|op| op.memory_space(rw)), original) {
            (Some(space), _) => Some(space),
            (None, Some(original)) => memref::memory_space(rw, original.ty(rw)),
            (None, None) => self.program.options.memory_space(rw, result.ty(rw))?,
        };
        let sizes = match original {
            Some(original) => crate::bufferization::buffers::dynamic_sizes(rw, original),
            None => tensor::reify::dynamic_sizes(rw, result),
        };
        Ok(rw.value(Alloc::draft().sizes(&sizes).result(buffer_type(rw, result.ty(rw), None, memory_space)?)))
    }
}
