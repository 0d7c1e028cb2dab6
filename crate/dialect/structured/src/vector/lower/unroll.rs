//! Ops that treat each row of a vector by itself, to one op for each row.

use irlab_base::arith::{CmpI, Constant, IntPredicate, index_constant};
use irlab_rewrite::Pattern;

use super::*;

/// The patterns that `mlir-opt` applies on the way to LLVM.
pub fn patterns() -> Vec<Pattern> {
    [TO_ROWS, UNROLL_FMA, UNROLL_FROM_ELEMENTS, UNROLL_TO_ELEMENTS, SPELL_OUT_STEP].concat()
}

/// How many dimensions before the last can be unrolled.
fn outer_rank(ir: &Ir, vector: Value) -> Matched<usize> {
    let dims = dims_of(ir, vector);
    let rank = dims.iter().take(dims.len().saturating_sub(1)).take_while(|dim| !dim.1).count();
    require(rank > 0, "it has no fixed dimension before the last")?;
    Ok(rank)
}

/// Replaces an op by one for each position in its first `depth` dimensions, on the parts of its vectors there.
pub(super) fn unroll(rw: &mut Rewriter, op: Op, depth: usize, start: Value) -> Matched {
    let mut results: List<Value> = op.results(rw).map(|_| start).collect();
    for position in positions(&dims_of(rw, start)[..depth])? {
        let mut state = op.state(rw);
        for operand in &mut state.operands {
            if is_vector(rw, *operand) {
                *operand = part_at(rw, *operand, &position);
            }
        }
        state.results.fill(part_type(rw, start.ty(rw), depth));
        let part = rw.create_op(&state);
        for (whole, part) in results.iter_mut().zip(part.results(rw)) {
            *whole = rw.value(Insert::at(part, *whole, &position));
        }
    }
    rw.replace(op, results)
}

/// What `compute` makes of scalars, or of each lane of vectors. That has the type of the first of them.
pub fn for_each_lane(
    rw: &mut Rewriter,
    operands: &[Value],
    compute: &mut dyn FnMut(&mut Rewriter, List<Value>) -> Value,
) -> Matched<Value> {
    let ty = operands[0].ty(rw);
    if !ty.is::<VectorType>(rw) {
        require(!is_tensor(rw, ty), "only scalars and vectors become calls")?;
        return Ok(compute(rw, operands.into()));
    }
    let start = zeros(rw, ty);
    assemble(rw, start, dims(rw, ty).len(), &mut |rw, position| {
        let scalars = operands.iter().map(|&vector| part_at(rw, vector, position)).collect();
        Ok(compute(rw, scalars))
    })
}

/// The first index of a position that is a value, unless that is in the last dimension of its vector.
fn dynamic_outer_index(ir: &Ir, vector: Value, position: &[OpFoldResult]) -> Matched<(usize, Value)> {
    let outer = position.iter().take(sizes(ir, vector).len().saturating_sub(1)).enumerate();
    let mut dynamic = outer.filter_map(|(depth, index)| match *index {
        OpFoldResult::Dynamic(value) => Some((depth, value)),
        OpFoldResult::Static(_) => None,
    });
    dynamic.next().or_miss("only the last index is a value")
}

/// Chooses by an index among the values that `at` makes for each position which it could give.
fn choose_by_index(
    rw: &mut Rewriter,
    vector: Value,
    mut position: List<OpFoldResult>,
    at: &dyn Fn(&mut Rewriter, &[OpFoldResult]) -> Value,
) -> Matched<Value> {
    let (depth, index) = dynamic_outer_index(rw, vector, &position)?;
    let mut chosen = None;
    for step in unrolled(dims_of(rw, vector)[depth])? {
        position[depth] = OpFoldResult::Static(step);
        let candidate = at(rw, &position);
        chosen = Some(chosen.map_or(candidate, |earlier| {
            let step = index_constant(rw, step);
            let is_it = rw.value(CmpI::new(IntPredicate::Eq, index, step));
            rw.value(Select::of([is_it, candidate, earlier]))
        }));
    }
    chosen.or_miss("the dimension is empty")
}

patterns!(
    /// An op on the rows of vectors  =>  one for each row
    #[roots(BitCast, Interleave, Deinterleave)]
    #[export(TO_ROWS)]
    fn unroll_to_rows(rw: &mut Rewriter, op: Op) -> Matched {
        let depth = outer_rank(rw, op.operand(rw, 0))?;
        let ty = result_type(rw, op);
        let start = if op.is::<BitCast>(rw) { poison(rw, ty) } else { zeros(rw, ty) };
        unroll(rw, op, depth, start)
    }

    /// fma of several dimensions  =>  one for each part
    #[export(UNROLL_FMA)]
    fn unroll_fma(rw: &mut Rewriter, op: Fma) -> Matched {
        outer_rank(rw, op.result(rw))?;
        let start = zeros(rw, result_type(rw, op));
        unroll(rw, op.op(), 1, start)
    }

    /// from_elements of several dimensions  =>  one for each part
    #[export(UNROLL_FROM_ELEMENTS)]
    fn unroll_from_elements(rw: &mut Rewriter, op: FromElements) -> Matched {
        outer_rank(rw, op.result(rw))?;
        let ty = result_type(rw, op);
        let elements = op.elements(rw);
        let length = volume(&sizes(rw, op.result(rw))[1..]) as usize;
        let start = poison(rw, ty);
        let result = assemble(rw, start, 1, &mut |rw, position| {
            let own = &elements[position[0] as usize * length..][..length];
            Ok(rw.value(FromElements::draft().elements(own).result(part_type(rw, ty, 1))))
        })?;
        rw.replace(op, [result])
    }

    /// to_elements of several dimensions  =>  one for each part
    #[export(UNROLL_TO_ELEMENTS)]
    fn unroll_to_elements(rw: &mut Rewriter, op: ToElements) -> Matched {
        let source = op.source(rw);
        outer_rank(rw, source)?;
        let parts: Vec<Value> =
            unrolled(dims_of(rw, source)[0])?.map(|step| part_at(rw, source, &[step])).collect();
        let mut elements = Vec::new();
        for part in parts {
            elements.extend(elements_of(rw, part)?);
        }
        rw.replace(op, elements)
    }

    /// step of a fixed length  =>  a constant
    #[export(SPELL_OUT_STEP)]
    fn spell_out_step(rw: &mut Rewriter, op: Step) -> Matched {
        let ty = result_type(rw, op);
        let steps = unrolled(dims(rw, ty)[0])?.map(|step| Int::new(64, step));
        rw.replace_with(op, Constant::new(DenseElementsAttr::from_ints(rw, ty, steps).intern(rw)))
    }

    /// v[i], where i is a value that picks a row  =>  a choice among v[0], v[1], …
    #[export(CHOOSE_EXTRACTION)]
    fn choose_extraction(rw: &mut Rewriter, op: Extract) -> Matched {
        let source = op.source(rw);
        let ty = result_type(rw, op);
        let at = |rw: &mut Rewriter, position: &[OpFoldResult]| {
            rw.value(Extract::new(rw, source, position).result(ty))
        };
        let chosen = choose_by_index(rw, source, op.position(rw), &at)?;
        rw.replace(op, [chosen])
    }

    /// insert(x, v, i), where i is a value that picks a row  =>  a choice among the inserts at 0, 1, …
    #[export(CHOOSE_INSERTION)]
    fn choose_insertion(rw: &mut Rewriter, op: Insert) -> Matched {
        let dest = op.dest(rw);
        let at = |rw: &mut Rewriter, position: &[OpFoldResult]| {
            rw.value(Insert::new(op.value(rw), dest, position))
        };
        let chosen = choose_by_index(rw, dest, op.position(rw), &at)?;
        rw.replace(op, [chosen])
    }

    /// scan  =>  each slice combined with the one before it
    #[export(LOWER_SCAN)]
    fn lower_scan(rw: &mut Rewriter, op: Scan) -> Matched {
        let source = op.source(rw);
        let axis = op.reduction_dim(rw) as usize;
        let mut dims = dims_of(rw, source);
        let steps = unrolled(std::mem::replace(&mut dims[axis], UNIT))?;
        let lengths: List<i64> = dims.iter().map(|dim| dim.0).collect();
        let corner =
            |step: i64| List::from_iter((0..dims.len()).map(|other| if other == axis { step } else { 0 }));
        let slice =
            |rw: &mut Rewriter, step| rw.value(ExtractStridedSlice::new(rw, source, &corner(step), &lengths));
        let is_inclusive = op.inclusive(rw);
        let mut sum = if is_inclusive { slice(rw, 0) } else { reshape_to(rw, op.initial_value(rw), &dims) };
        let mut result = zeros(rw, source.ty(rw));
        for step in steps {
            if step > 0 {
                let term = slice(rw, if is_inclusive { step } else { step - 1 });
                sum = accumulate(rw, op.combiner(rw), sum, term, None)?;
            }
            result = rw.value(InsertStridedSlice::new(rw, sum, result, &corner(step)));
        }
        let last = reshape_to(rw, sum, &dims_of(rw, op.initial_value(rw)));
        rw.replace(op, [result, last])
    }
);
