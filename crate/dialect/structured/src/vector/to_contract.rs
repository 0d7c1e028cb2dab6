//! Finds contractions in sums of products, and has them take in the broadcasts and transposes around them.

use irlab_base::arith::{ExtF, ExtSI};
use irlab_kit::prelude::*;

use super::*;

/// A contraction, taken apart.
pub(super) struct Parts {
    pub operands: [Value; 3],
    /// For each operand, the loop of each of its dimensions.
    pub picked: List<List<usize>>,
    pub iterations: List<Iteration>,
    kind: Combiner,
}

impl Parts {
    pub fn of(ir: &Ir, op: Contract) -> Matched<Self> {
        require(Mask::around(ir, op.op()).is_none(), "it stands in a `vector.mask`")?;
        let (_, picked) = op.loops(ir).ok().or_miss("its maps do not fit its operands")?;
        Ok(Self {
            operands: [op.lhs(ir), op.rhs(ir), op.acc(ir)],
            picked,
            iterations: op.iterator_types(ir),
            kind: op.combiner(ir),
        })
    }

    /// Takes a loop away that no operand has any more.
    pub fn remove_loop(&mut self, removed: usize) {
        self.iterations.remove(removed);
        for at in self.picked.iter_mut().flatten().filter(|at| **at > removed) {
            *at -= 1;
        }
    }

    pub fn build(&self, rw: &mut Rewriter) -> Matched<Value> {
        let new =
            rw.create(Contract::new(rw, self.operands, &self.picked, &self.iterations).combiner(self.kind));
        require(irlab_ir::verify(rw, new.op()).is_empty(), "that would be no valid contraction")?;
        Ok(new.result(rw))
    }

    /// Has an operand be the source of its transpose.
    fn skip_transpose(&mut self, ir: &Ir, at: usize) -> bool {
        let Some(transpose) = self.operands[at].producer::<Transpose>(ir) else { return false };
        for (&from, own) in transpose.permutation(ir).iter().zip(self.picked[at].clone()) {
            self.picked[at][from as usize] = own;
        }
        self.operands[at] = transpose.source(ir);
        true
    }
}

patterns!(
    /// multi_reduction<add>(a * b)  =>  contract(a, b)
    #[export(REDUCTION)]
    fn contract_products(rw: &mut Rewriter, op: MultiReduction) -> Matched {
        require(
            op.combiner(rw) == Combiner::Add && Mask::around(rw, op.op()).is_none(),
            "it is not a plain sum",
        )?;
        let product =
            op.source(rw).defining_op(rw).filter(|&it| Combiner::of_op(rw, it) == Some(Combiner::Mul));
        let product = product.or_miss("it does not sum products")?;
        let gone = op.reduction_dims(rw);
        let all: List<usize> = (0..sizes(rw, op.source(rw)).len()).collect();
        let is_gone = |at: &usize| gone.contains(&(*at as i64));
        let parts = Parts {
            operands: [product.operand(rw, 0), product.operand(rw, 1), op.acc(rw)],
            iterations: all
                .iter()
                .map(|at| if is_gone(at) { Iteration::Reduction } else { Iteration::Parallel })
                .collect(),
            picked: List::from_iter([
                all.clone(),
                all.clone(),
                all.iter().copied().filter(|at| !is_gone(at)).collect(),
            ]),
            kind: Combiner::Add,
        };
        let contracted = parts.build(rw)?;
        rw.replace(op, [contracted])
    }

    /// contract(broadcast(a), b)  =>  contract(a, b), whose map for a lacks those loops
    #[export(BROADCAST)]
    fn contract_before_broadcast(rw: &mut Rewriter, op: Contract) -> Matched {
        let mut parts = Parts::of(rw, op)?;
        let before = parts.operands;
        for (at, &operand) in before.iter().enumerate().take(2) {
            let Some(source) = operand.producer::<Broadcast>(rw).map(|it| it.source(rw)) else { continue };
            let [own, all] = [source, operand].map(|vector| dims_of(rw, vector));
            let added = all.len() - own.len();
            let is_summed = |dimension: usize| {
                parts.iterations[parts.picked[at][dimension]] == Iteration::Reduction
                    && all[dimension] != UNIT
            };
            if !own.is_empty() && added > 0 && all.ends_with(&own) && !(0..added).any(is_summed) {
                parts.picked[at].drain(..added);
                parts.operands[at] = source;
            }
        }
        require(parts.operands != before, "no factor only gets leading dimensions from a broadcast")?;
        for at in (0..parts.iterations.len()).rev() {
            if !parts.picked.iter().flatten().any(|&other| other == at) {
                parts.remove_loop(at);
            }
        }
        let contracted = parts.build(rw)?;
        rw.replace(op, [contracted])
    }

    /// contract(transpose(a), b)  =>  contract(a, b), with another map for a
    #[export(TRANSPOSE)]
    fn contract_before_transpose(rw: &mut Rewriter, op: Contract) -> Matched {
        let mut parts = Parts::of(rw, op)?;
        require([0, 1].map(|at| parts.skip_transpose(rw, at)).contains(&true), "no factor is transposed")?;
        let contracted = parts.build(rw)?;
        rw.replace(op, [contracted])
    }

    /// transpose(contract(a, b, transpose(c)))  =>  contract(a, b, c), where the two undo each other
    #[export(RESULT)]
    fn contract_in_place(rw: &mut Rewriter, op: Transpose) -> Matched {
        let contract: Contract = rw.producer(op.source(rw), "its source is no contraction")?;
        require(op.source(rw).has_one_use(rw), "the contraction has other uses")?;
        let mut parts = Parts::of(rw, contract)?;
        let wanted = permuted(&parts.picked[2], &op.permutation(rw));
        require(
            parts.skip_transpose(rw, 2) && parts.picked[2] == wanted,
            "the accumulator is not transposed the other way",
        )?;
        let contracted = parts.build(rw)?;
        rw.replace(op, [contracted])
    }

    /// contract(ext(a), ext(b))  =>  contract(a, b)
    #[export(EXTENSION)]
    fn contract_before_extension(rw: &mut Rewriter, op: Contract) -> Matched {
        let narrow = |at: usize| {
            let extension =
                op.operand(rw, at).defining_op(rw).filter(|it| it.is::<ExtF>(rw) || it.is::<ExtSI>(rw));
            extension.map(|it| it.operand(rw, 0)).or_miss("a factor is not extended")
        };
        let mut parts = Parts::of(rw, op)?;
        parts.operands = [narrow(0)?, narrow(1)?, op.acc(rw)];
        let contracted = parts.build(rw)?;
        rw.replace(op, [contracted])
    }
);

/// All patterns but [`EXTENSION`], which not every lowering of a contraction can follow.
pub fn patterns() -> Vec<irlab_rewrite::Pattern> {
    [REDUCTION, BROADCAST, TRANSPOSE, RESULT].concat()
}
