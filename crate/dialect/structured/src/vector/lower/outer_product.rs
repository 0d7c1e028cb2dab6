//! Outer products, down to arithmetic on rows.

use super::*;

/// `x * y`, combined into the accumulator if there is one.
pub(super) fn multiply_into(
    rw: &mut Rewriter,
    kind: Combiner,
    [x, y]: [Value; 2],
    acc: Option<Value>,
    mask: Option<Value>,
) -> Matched<Value> {
    let is_fused = kind == Combiner::Add && is_vector(rw, x) && scalar(rw, x.ty(rw)).is::<FloatType>(rw);
    if let Some(acc) = acc.filter(|_| is_fused) {
        let sum = rw.value(Fma::of([x, y, acc]));
        return Ok(select_lanes(rw, mask, sum, acc));
    }
    let product = Combiner::Mul.apply(rw, x, y, FastMath::NONE)?;
    acc.map_or(Ok(product), |acc| accumulate(rw, kind, product, acc, mask))
}

patterns!(
    /// outerproduct(a, b, acc)  =>  broadcast(a[i]) * b + acc[i], for each row i
    fn lower_outer_product(rw: &mut Rewriter, op: OuterProduct) -> Matched {
        let masking = Masking::of(rw, op);
        let lhs = op.lhs(rw);
        let rhs = op.rhs(rw);
        let acc = op.acc(rw);
        let kind = op.combiner(rw);
        let result = if is_vector(rw, rhs) {
            let start = zeros(rw, result_type(rw, op));
            assemble(rw, start, 1, &mut |rw, position| {
                let element = part_at(rw, lhs, position);
                let factor = broadcast_to(rw, element, rhs.ty(rw));
                let acc = acc.map(|acc| part_at(rw, acc, position));
                let mask = masking.part_at(rw, position);
                multiply_into(rw, kind, [factor, rhs], acc, mask)
            })?
        } else {
            let factor = broadcast_to(rw, rhs, lhs.ty(rw));
            multiply_into(rw, kind, [lhs, factor], acc, masking.mask)?
        };
        rw.replace(masking.root, [result])
    }
);
