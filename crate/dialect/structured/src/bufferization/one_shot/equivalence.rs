//! Which tensors have the very same buffer, once all operands are decided.

use irlab_kit::prelude::*;

use super::analysis::Analysis;
use super::facts::Relation;
use super::{has_tensor_type, timeline};

impl Analysis {
    pub(super) fn find_equivalences(&mut self, ir: &Ir) {
        for result in self.facts.ops.iter().flat_map(|op| op.results(ir)) {
            let tensors = self.facts.origins(result).iter().map(|&(found, relation)| {
                let is_same = match relation {
                    Relation::Equivalent => true,
                    Relation::Carried => self.is_passed_round(ir, found.op, result.position(ir)),
                    Relation::Unknown => false,
                };
                (is_same && self.is_in_place(found))
                    .then(|| self.equivalent.leader(found.op.operand(ir, found.index)))
            });
            let tensors: List<Option<Value>> = tensors.collect();
            if let [Some(first), ..] = tensors[..]
                && tensors.iter().all(|&tensor| tensor == Some(first))
            {
                self.equivalent.join(result, first);
            }
        }
    }

    /// Whether a loop has the same buffer at a position in each iteration.
    pub(super) fn is_passed_round(&self, ir: &Ir, op: Op, position: usize) -> bool {
        timeline::rounds(ir, op).into_iter().all(|(edge, arguments)| {
            let passed = edge.source.operand_slice(ir).get(edge.first + position);
            passed
                .zip(arguments.get(position))
                .is_some_and(|(&passed, &own)| self.equivalent.are_joined(passed, own))
        })
    }

    /// Fails if a loop may yield a new buffer, of which each iteration would leak one.
    pub(super) fn verify_loops(&self, ir: &Ir) -> Result {
        for &op in self.facts.ops.iter().filter(|op| !self.is_skipped && !self.facts.unknown.contains(op)) {
            for (edge, arguments) in timeline::rounds(ir, op) {
                for (position, &passed) in edge.source.operand_slice(ir)[edge.first..].iter().enumerate() {
                    let is_same =
                        arguments.get(position).is_some_and(|&own| self.equivalent.are_joined(passed, own));
                    if has_tensor_type(ir, passed) && !is_same {
                        let error = error!(
                            "yield operand #{} is not equivalent to the corresponding iter bbArg",
                            position
                        );
                        let help = message!(
                            "`allow-return-allocs-from-loops` lets a loop yield another buffer than it was given"
                        );
                        return Err(error.at(edge.source.span(ir)).help(help));
                    }
                }
            }
        }
        Ok(())
    }
}
