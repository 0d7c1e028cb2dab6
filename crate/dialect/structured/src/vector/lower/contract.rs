//! Contractions. A product of matrices, or of a matrix and a vector, is lowered as the strategy says. Any other loses
//! one loop at a time.

use irlab_rewrite::Pattern;

use super::outer_product::multiply_into;
use super::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// A reduction for each element of the result.
    Dot,
    /// An outer product for each step of the sum.
    OuterProduct,
    /// Element-wise arithmetic, where each sum has one term.
    ParallelArith,
}

/// The patterns for contractions. Those for the outer products that they make are [another set](super::outer_product).
pub fn patterns(strategy: Strategy) -> Vec<Pattern> {
    let chosen = match strategy {
        Strategy::Dot => AS_DOT_PRODUCTS,
        Strategy::OuterProduct => AS_OUTER_PRODUCTS,
        Strategy::ParallelArith => AS_ELEMENTWISE,
    };
    [chosen, PEEL_LOOP].concat()
}

struct Contraction {
    operands: [Value; 3],
    loops: List<Dim>,
    iterations: List<Iteration>,
    /// For each operand, the loop of each of its dimensions.
    picked: List<List<usize>>,
    kind: Combiner,
    masking: Masking,
}

impl Contraction {
    fn of(rw: &mut Rewriter, op: Contract) -> Matched<Self> {
        let (loops, picked) = op.loops(rw).ok().or_miss("its maps do not fit its operands")?;
        Ok(Self {
            operands: [op.lhs(rw), op.rhs(rw), op.acc(rw)],
            loops,
            iterations: op.iterator_types(rw),
            picked,
            kind: op.combiner(rw),
            masking: Masking::of(rw, op),
        })
    }

    fn require_one_element_type(&self, ir: &Ir) -> Matched {
        let [lhs, _, acc] = self.operands.map(|operand| scalar(ir, operand.ty(ir)));
        require(lhs == acc, "its result has another element type than its factors")
    }

    /// For a product of a matrix, the loop of the sum, and the factors in the order of their loops in the result.
    fn as_matrix_product(&self) -> Matched<(usize, [usize; 2])> {
        let kept = &self.picked[2];
        let summed = (0..self.loops.len()).find(|index| !kept.contains(index));
        let summed = summed.filter(|_| (1..=2).contains(&kept.len()) && self.loops.len() == kept.len() + 1);
        let summed = summed.or_miss("it is no product of a matrix")?;
        let is_shared = |index: &usize| self.picked[..2].iter().all(|picked| picked.contains(index));
        let first = usize::from(!self.picked[0].contains(&kept[0]));
        require(
            !kept.iter().any(is_shared) && self.picked[first].len() == 2,
            "it is no product of a matrix",
        )?;
        Ok((summed, [first, 1 - first]))
    }

    /// A factor with the dimension of a loop first, or else last.
    fn oriented(&self, rw: &mut Rewriter, factor: usize, index: usize, is_first: bool) -> Value {
        let picked = &self.picked[factor];
        let value = self.operands[factor];
        if picked.len() == 1 || (picked[0] == index) == is_first {
            return value;
        }
        rw.value(Transpose::new(rw, value, List::from_slice(&[1, 0])))
    }

    /// The loop to take away next: one that both factors and the result have, one of a single factor, or any.
    fn next_loop(&self) -> usize {
        let is_shared = |index: &usize| self.picked[..2].iter().all(|picked| picked.contains(index));
        let batch = (0..self.loops.len()).find(|index| is_shared(index) && self.picked[2].contains(index));
        let free = || self.picked[..2].iter().flatten().copied().find(|index| !is_shared(index));
        batch.or_else(free).unwrap_or(0)
    }

    /// The contraction of the other loops, at one step of this one.
    fn at_step(&self, rw: &mut Rewriter, index: usize, step: i64, acc: Value) -> Matched<Value> {
        let mut operands = [self.operands[0], self.operands[1], acc];
        for (operand, picked) in operands.iter_mut().zip(&self.picked) {
            if let Some(dimension) = picked.iter().position(|&other| other == index) {
                *operand = slice_along(rw, *operand, dimension, step)?;
            }
        }
        let mask = self.masking.mask.map(|mask| slice_along(rw, mask, index, step)).transpose()?;
        let renumbered = |picked: &List<usize>| {
            picked
                .iter()
                .filter(|&&other| other != index)
                .map(|&other| other - usize::from(other > index))
                .collect()
        };
        let picked: List<List<usize>> = self.picked.iter().map(renumbered).collect();
        let mut iterations = self.iterations.clone();
        iterations.remove(index);
        Ok(masked(rw, Contract::new(rw, operands, &picked, &iterations).combiner(self.kind), mask))
    }
}

/// What a vector has at one index of a dimension.
fn slice_along(rw: &mut Rewriter, vector: Value, dimension: usize, index: i64) -> Matched<Value> {
    if dimension == 0 {
        return Ok(part_at(rw, vector, &[index]));
    }
    let mut dims = dims_of(rw, vector);
    dims.remove(dimension);
    rw.check_limits().ok().or_miss("it would be unrolled to too many ops")?;
    let start = zeros(rw, vector_of(rw, &dims, vector.ty(rw)));
    assemble(rw, start, 1, &mut |rw, position| {
        let row = part_at(rw, vector, position);
        slice_along(rw, row, dimension - 1, index)
    })
}

/// The vector with `slice` at one index of a dimension.
fn with_slice(
    rw: &mut Rewriter,
    mut vector: Value,
    slice: Value,
    dimension: usize,
    index: i64,
) -> Matched<Value> {
    if dimension == 0 {
        return Ok(rw.value(Insert::at(slice, vector, &[index])));
    }
    rw.check_limits().ok().or_miss("it would be unrolled to too many ops")?;
    for row in unrolled(dims_of(rw, vector)[0])? {
        let old = part_at(rw, vector, &[row]);
        let part = part_at(rw, slice, &[row]);
        let new = with_slice(rw, old, part, dimension - 1, index)?;
        vector = rw.value(Insert::at(new, vector, &[row]));
    }
    Ok(vector)
}

/// A factor with the element type of the accumulator, which may be wider.
fn widened(rw: &mut Rewriter, factor: Value, acc: Value) -> Matched<Value> {
    let from = scalar(rw, factor.ty(rw));
    let to = scalar(rw, acc.ty(rw));
    if from == to {
        return Ok(factor);
    }
    let is_float = to.is::<FloatType>(rw);
    let is_wider = from.is::<FloatType>(rw) == is_float && from.scalar_width(rw) < to.scalar_width(rw);
    require(is_wider && !to.is_index(rw), "the type of its result is not a wider one of the same kind")?;
    let ty = vector_or_scalar(rw, &dims_of(rw, factor), to);
    Ok(if is_float {
        rw.value(arith::ExtF::of([factor]).result(ty))
    } else {
        rw.value(arith::ExtSI::of([factor]).result(ty))
    })
}

patterns!(
    /// A product of a matrix  =>  a reduction of the products for each element, plus the accumulator
    #[export(AS_DOT_PRODUCTS)]
    fn contract_by_dot_products(rw: &mut Rewriter, op: Contract) -> Matched {
        require_unmasked(rw, op)?;
        let contraction = Contraction::of(rw, op)?;
        contraction.require_one_element_type(rw)?;
        require(contraction.kind == Combiner::Add, "it does not add its products")?;
        let (summed, order) = contraction.as_matrix_product()?;
        let [rows, columns] = order.map(|factor| contraction.oriented(rw, factor, summed, false));
        let acc = op.acc(rw);
        let mut row = rows;
        let mut extracted = Vec::new();
        let start = zeros(rw, acc.ty(rw));
        let sums = assemble(rw, start, sizes(rw, acc).len(), &mut |rw, position| {
            let column = position.get(1).copied().unwrap_or(0);
            if column == 0 {
                row = part_at(rw, rows, &position[..1]);
            }
            if position[0] == 0 {
                extracted.push(if position.len() == 1 { columns } else { part_at(rw, columns, &[column]) });
            }
            let products = Combiner::Mul.apply(rw, row, extracted[column as usize], FastMath::NONE)?;
            Ok(rw.value(Reduction::of([products]).combiner(Combiner::Add).result(scalar(rw, acc.ty(rw)))))
        })?;
        let result = accumulate(rw, Combiner::Add, sums, acc, None)?;
        rw.replace(op, [result])
    }

    /// A product of a matrix  =>  an outer product for each step of the sum
    #[export(AS_OUTER_PRODUCTS)]
    fn contract_by_outer_products(rw: &mut Rewriter, op: Contract) -> Matched {
        let contraction = Contraction::of(rw, op)?;
        let (summed, order) = contraction.as_matrix_product()?;
        let mask_order: List<i64> =
            [summed].iter().chain(&contraction.picked[2]).map(|&index| index as i64).collect();
        let mask = contraction.masking.mask.map(|mask| rw.folded(Transpose::new(rw, mask, mask_order)));
        let factors = order.map(|factor| contraction.oriented(rw, factor, summed, true));
        let mut acc = op.acc(rw);
        require(
            !dims_of(rw, factors[0])[1].1 || sizes(rw, acc).len() == 1 || dims_of(rw, acc)[1].1,
            "only its rows are scalable",
        )?;
        for step in unrolled(contraction.loops[summed])? {
            let [lhs, rhs] = factors.map(|factor| part_at(rw, factor, &[step]));
            let operands = [widened(rw, lhs, acc)?, widened(rw, rhs, acc)?, acc];
            let mask = mask.map(|mask| part_at(rw, mask, &[step]));
            acc = masked(rw, OuterProduct::of(operands).combiner(contraction.kind).result(acc.ty(rw)), mask);
        }
        rw.replace(contraction.masking.root, [acc])
    }

    /// A contraction whose sums have one term each  =>  a product and a sum of whole vectors
    #[export(AS_ELEMENTWISE)]
    fn contract_elementwise(rw: &mut Rewriter, op: Contract) -> Matched {
        require_unmasked(rw, op)?;
        let contraction = Contraction::of(rw, op)?;
        contraction.require_one_element_type(rw)?;
        let Contraction { loops, picked, .. } = &contraction;
        let is_summed = |index: &usize| !picked[2].contains(index);
        require(
            (0..loops.len()).filter(is_summed).all(|index| loops[index] == UNIT),
            "a sum has several terms",
        )?;
        // Each factor gets the loops that it lacks, and then has those of the sums first.
        let spread = [0, 1].map(|factor| {
            let lacking = picked[2].iter().filter(|index| !picked[factor].contains(index));
            let all: List<usize> = lacking.chain(&picked[factor]).copied().collect();
            let dims: List<Dim> = all.iter().map(|&index| loops[index]).collect();
            let value = contraction.operands[factor];
            (rw.folded(Broadcast::of([value]).result(vector_of(rw, &dims, value.ty(rw)))), all)
        });
        let arranged = spread.map(|(value, all)| {
            let wanted = all.iter().filter(|index| is_summed(index)).chain(&picked[2]);
            let order = wanted.filter_map(|index| Some(all.iter().position(|other| other == index)? as i64));
            rw.value(Transpose::new(rw, value, order.collect()))
        });
        let factors =
            arranged.map(|value| part_at(rw, value, &vec![0; sizes(rw, value).len() - picked[2].len()]));
        let result = multiply_into(rw, contraction.kind, factors, Some(op.acc(rw)), None)?;
        rw.replace(op, [result])
    }

    /// A contraction  =>  one of the other loops for each step of one loop, or a reduction if that is the last
    #[export(PEEL_LOOP)]
    fn peel_contraction(rw: &mut Rewriter, op: Contract) -> Matched {
        let contraction = Contraction::of(rw, op)?;
        contraction.require_one_element_type(rw)?;
        let Masking { root, mask } = contraction.masking;
        let [lhs, rhs, acc] = contraction.operands;
        if contraction.loops.len() == 1 {
            let products = Combiner::Mul.apply(rw, lhs, rhs, FastMath::NONE)?;
            let sum = masked(
                rw,
                Reduction::of([products, acc]).combiner(contraction.kind).result(acc.ty(rw)),
                mask,
            );
            return rw.replace(root, [sum]);
        }
        let index = contraction.next_loop();
        let kept = contraction.picked[2].iter().position(|&other| other == index);
        let mut result = if kept.is_some() { zeros(rw, acc.ty(rw)) } else { acc };
        for step in unrolled(contraction.loops[index])? {
            result = match kept {
                Some(dimension) => {
                    let slice = contraction.at_step(rw, index, step, acc)?;
                    with_slice(rw, result, slice, dimension, step)?
                }
                None => contraction.at_step(rw, index, step, result)?,
            };
        }
        rw.replace(root, [result])
    }

    /// A contraction into a wider type  =>  one of factors that are extended to that
    #[export(WIDEN_FACTORS)]
    fn widen_factors(rw: &mut Rewriter, op: Contract) -> Matched {
        Masking::place_before(rw, op);
        for index in 0..2 {
            let factor = widened(rw, op.operand(rw, index), op.acc(rw))?;
            rw.set_operand(op, index, factor);
        }
        Ok(())
    }
);
