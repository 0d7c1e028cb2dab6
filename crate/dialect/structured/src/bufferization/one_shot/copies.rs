//! Gives each operand that cannot be in place a new tensor, and says why.

use irlab_kit::prelude::*;

use super::analysis::{Analysis, Obstacle};
use super::conflicts::Conflict;
use super::{Options, anchor, has_tensor_type, tensor_uses, timeline};
use crate::bufferization::{AllocTensor, ToTensor};
use crate::{memref, tensor};

struct Copier<'a> {
    analysis: &'a Analysis,
    options: &'a Options,
}

pub fn insert(rw: &mut Rewriter, analysis: &Analysis, options: &Options) -> Result {
    let copier = Copier { analysis, options };
    let ops = || analysis.facts.ops.iter().copied().filter(|op| !analysis.facts.unknown.contains(op));
    // Each is found before any is made, since the analysis knows nothing of new tensors.
    let mut copies = Vec::new();
    for op in ops() {
        for found in tensor_uses(rw, op).into_iter().filter(|&found| !analysis.is_in_place(found)) {
            copies.push((found, copier.needs_elements(rw, found), analysis.obstacles[&found]));
        }
        let obstacle = Obstacle::Other("the next iteration needs one of its own");
        copies.extend(copier.shared_yields(rw, op).into_iter().map(|found| (found, true, obstacle)));
    }
    for (found, needs_elements, obstacle) in copies {
        let op = found.op;
        let done = rw.transaction("copy-before-write", |rw| {
            copier.copy(rw, found, needs_elements)?;
            explain(rw, op, obstacle);
            Matched::Ok(())
        });
        done.map_err(|reason| {
            error!("`{}` needs a new buffer, but {}", op.name(rw), &*reason.0).at(op.span(rw))
        })?;
    }
    Ok(())
}

fn explain(rw: &mut Rewriter, op: Op, obstacle: Obstacle) {
    let (ops, reason) = match obstacle {
        Obstacle::Conflict(Conflict { read, write, .. }) if write.op != op => (
            vec![op, write.op, read.op],
            "{0} gets a new buffer, since {1} would overwrite a tensor that {2} reads later".into(),
        ),
        Obstacle::Conflict(Conflict { read, .. }) if read.op == op => {
            (vec![op], "{0} would overwrite a tensor that it still reads, so it gets a new buffer".into())
        }
        Obstacle::Conflict(Conflict { read, .. }) => (
            vec![op, read.op],
            "{0} would overwrite a tensor that {1} reads later, so it gets a new buffer".into(),
        ),
        Obstacle::ReadOnly(_, reason) | Obstacle::Other(reason) => {
            (vec![op], format!("{{0}} gets a new buffer for a tensor, since {reason}"))
        }
    };
    rw.explain(&ops, &|| reason.clone());
}

impl Copier<'_> {
    fn needs_elements(&self, ir: &Ir, found: Use) -> bool {
        let facts = &self.analysis.facts;
        let is_undefined =
            || facts.definitions(found.op.operand(ir, found.index)).is_some_and(|all| all.is_empty());
        facts.operand(found).is_none_or(|operand| facts.needs_elements(operand))
            && (self.analysis.is_skipped || !is_undefined())
    }

    /// The operands by which a loop would pass on a buffer that something else has too.
    fn shared_yields(&self, ir: &Ir, op: Op) -> Vec<Use> {
        let Analysis { sets, facts, is_skipped, .. } = self.analysis;
        let rounds = if *is_skipped { Vec::new() } else { timeline::rounds(ir, op) };
        let mut shared = Vec::new();
        for (round, (edge, arguments)) in rounds.iter().enumerate() {
            let passed = &edge.source.operand_slice(ir)[edge.first..];
            for (position, &tensor) in
                passed.iter().enumerate().filter(|&(_, &tensor)| has_tensor_type(ir, tensor))
            {
                let is_local = |member: &Value| {
                    let owner = super::owner(ir, *member);
                    arguments.get(position) == Some(member)
                        || round > 0 && arguments.contains(member)
                        || owner.is_some_and(|owner| facts.timeline.is_inside(owner, op))
                };
                let set = sets.get(tensor);
                let is_own = set.read_only.is_none()
                    && set.members.iter().chain([&tensor]).all(is_local)
                    && !passed[..position].iter().any(|&earlier| sets.partition.are_joined(earlier, tensor));
                // What the first of two regions passes on is also the result, which is taken to be a new buffer.
                let is_result = round == 0 && rounds.len() > 1;
                if !self.analysis.is_passed_round(ir, op, position) && (is_result || !is_own) {
                    shared.push(Use { op: edge.source, index: edge.first + position });
                }
            }
        }
        shared
    }

    /// The result to copy in place of an operand: that of an op which only gives a view of it, perhaps a smaller one.
    fn view(&self, ir: &Ir, found: Use) -> Option<Value> {
        let facts = &self.analysis.facts;
        let operand = facts.operand(found).filter(|operand| !operand.writes)?;
        let [(view, _)] = operand.aliases[..] else { return None };
        let is_only = view.defining_op(ir) == Some(found.op) && facts.origins(view).len() == 1;
        (is_only && view.ty(ir).is::<TensorType>(ir)).then_some(view)
    }

    fn copy(&self, rw: &mut Rewriter, found: Use, needs_elements: bool) -> Matched {
        let given = found.op.operand(rw, found.index);
        rw.focus(anchor(rw, found.op));
        let Some(view) = self.view(rw, found) else {
            let ranked =
                given.producer::<tensor::Cast>(rw).filter(|_| given.ty(rw).is::<UnrankedTensorType>(rw));
            let copy = self.allocate(rw, ranked.map_or(given, |cast| cast.source(rw)), needs_elements)?;
            let copy = tensor::cast_to(rw, copy, given.ty(rw));
            rw.set_operand(found.op, found.index, copy);
            return Ok(());
        };
        let uses: Vec<Use> = view.uses(rw).filter(|found| !found.op.is::<tensor::Dim>(rw)).collect();
        rw.set_place(Place::After(found.op));
        let copy = self.allocate(rw, view, needs_elements)?;
        for Use { op, index } in uses {
            rw.set_operand(op, index, copy);
        }
        Ok(())
    }

    fn allocate(&self, rw: &mut Rewriter, like: Value, needs_elements: bool) -> Matched<Value> {
        require(like.ty(rw).is::<TensorType>(rw), "copying of unranked tensors is not implemented")?;
        if needs_elements {
            return Ok(rw.value(AllocTensor::draft().copy(Some(like)).result(like.ty(rw))));
        }
        let sizes = tensor::reify::dynamic_sizes(rw, like);
        let memory_space = self.memory_space(rw, like)?;
        let op = rw.create(AllocTensor::draft().sizes(&sizes).result(like.ty(rw)));
        rw.set_attribute(op.op(), "memory_space", memory_space);
        Ok(op.result(rw))
    }

    /// The memory space of the buffer that a tensor will have.
    fn memory_space(&self, ir: &Ir, mut tensor: Value) -> Matched<Option<Attr>> {
        const REACH: usize = 256;
        for _ in 0..REACH {
            let allocation = tensor.producer::<AllocTensor>(ir);
            if let Some(space) = allocation.and_then(|op| op.memory_space(ir)) {
                return Ok(Some(space));
            }
            if let Some(op) = tensor.producer::<ToTensor>(ir) {
                return Ok(memref::memory_space(ir, op.buffer(ir).ty(ir)));
            }
            let origin = self
                .analysis
                .facts
                .origins(tensor)
                .first()
                .map(|(found, _)| found.op.operand(ir, found.index));
            let initial = || {
                let edge = timeline::carried(ir, tensor.block(ir)?.parent(ir)?)?;
                Some(
                    edge.source
                        .operand(ir, edge.first + edge.inputs.iter().position(|&input| input == tensor)?),
                )
            };
            let Some(earlier) = origin.or_else(|| allocation?.copy(ir)).or_else(initial) else { break };
            tensor = earlier;
        }
        self.options.memory_space(ir, tensor.ty(ir))
    }
}
