//! Moves broadcasts and transposes past element-wise ops, so that those work on less and these meet their users.

use irlab_base::arith;
use irlab_kit::prelude::*;
use irlab_rewrite::Pattern;

use super::*;

type Sink = fn(&mut Rewriter, Op) -> Matched;

pub fn patterns() -> Vec<Pattern> {
    let patterns: [(&'static str, &'static str, Sink); 2] = [
        ("compute_before_transpose", "f(transpose(a), transpose(b))  =>  transpose(f(a, b))", sink_transpose),
        ("compute_before_broadcast", "f(broadcast(a), broadcast(b))  =>  broadcast(f(a, b))", sink_broadcast),
    ];
    let for_any = patterns.map(|(name, law, sink)| {
        Pattern::new(name, "", law, move |rw, op| {
            require(is_lanewise(rw, op), "it is not an element-wise op on vectors")?;
            sink(rw, op)
        })
    });
    [&for_any[..], &PATTERNS.concat()].concat()
}

fn is_lanewise(ir: &Ir, op: Op) -> bool {
    op.has(ir, Trait::Elementwise) && op.results(ir).len() == 1 && is_vector(ir, op.result_at(ir, 0))
}

/// The same element-wise op on other operands, with a result of these dimensions, or a scalar one.
pub(super) fn remake(rw: &mut Rewriter, op: Op, operands: List<Value>, dims: Option<&[Dim]>) -> Value {
    let mut state = op.state(rw);
    state.operands = operands;
    state.results[0] =
        dims.map_or(scalar(rw, state.results[0]), |dims| vector_of(rw, dims, state.results[0]));
    rw.create_op(&state).result_at(rw, 0)
}

fn sink_transpose(rw: &mut Rewriter, op: Op) -> Matched {
    let mut operands = op.operands(rw);
    let first = operands
        .iter()
        .find_map(|operand| operand.producer::<Transpose>(rw))
        .or_miss("no operand is transposed")?;
    let order = first.permutation(rw);
    let fits = |&operand: &Value| match operand.producer::<Transpose>(rw) {
        Some(other) => other.permutation(rw) == order,
        None => operand.constant(rw).is_some() && is_vector(rw, operand),
    };
    require(operands.iter().all(fits), "an operand is neither transposed alike nor a constant")?;
    let back = super::inverse(&order);
    for operand in &mut operands {
        *operand = match operand.producer::<Transpose>(rw) {
            Some(transpose) => transpose.source(rw),
            None => rw.value(Transpose::new(rw, *operand, back.clone())),
        };
    }
    let result = remake(rw, op, operands, Some(&dims_of(rw, first.source(rw))));
    rw.replace_with(op, Transpose::new(rw, result, order))
}

fn sink_broadcast(rw: &mut Rewriter, op: Op) -> Matched {
    require(!op.is::<Fma>(rw), "it has no form on scalars")?;
    let mut operands = op.operands(rw);
    let first = operands
        .iter()
        .find_map(|operand| operand.producer::<Broadcast>(rw))
        .or_miss("no operand is broadcast")?;
    let shape = |ir: &Ir, value: Value| is_vector(ir, value).then(|| dims_of(ir, value));
    let dims = shape(rw, first.source(rw));
    for operand in &mut operands {
        *operand = match operand.producer::<Broadcast>(rw) {
            Some(broadcast) => Some(broadcast.source(rw))
                .filter(|&source| shape(rw, source) == dims)
                .or_miss("the operands are broadcast from different shapes")?,
            None => {
                let element = operand
                    .constant(rw)
                    .and_then(|constant| constant.get::<DenseElementsAttr>(rw)?.splat_value(rw));
                let element = element.or_miss("an operand is neither broadcast nor a splat")?;
                let smaller = dims
                    .as_ref()
                    .and_then(|dims| spread(rw, Some(element), vector_of(rw, dims, operand.ty(rw))));
                rw.value(arith::Constant::new(smaller.unwrap_or(element)))
            }
        };
    }
    let result = remake(rw, op, operands, dims.as_deref());
    rw.replace_with(op, Broadcast::of([result]).result(result_type(rw, op)))
}

patterns!(
    /// extract(f(a, b))  =>  f(extract(a), extract(b))
    fn extract_before_computing(rw: &mut Rewriter, op: Extract) -> Matched {
        let source = op.source(rw);
        let producer = source
            .defining_op(rw)
            .filter(|&it| is_lanewise(rw, it) && !it.is::<Fma>(rw) && source.has_one_use(rw));
        let producer = producer.or_miss("its source is not an element-wise op without other uses")?;
        let mut operands = producer.operands(rw);
        require(
            operands.iter().all(|operand| operand.ty(rw) == operands[0].ty(rw)),
            "the operands differ in type",
        )?;
        require(op.dynamic_position(rw).is_empty() && is_vector(rw, operands[0]), "its position is dynamic")?;
        rw.set_place(Place::Before(producer));
        for operand in &mut operands {
            *operand = rw.value(Extract::new(rw, *operand, &op.position(rw)));
        }
        let dims = is_vector(rw, operands[0]).then(|| dims_of(rw, operands[0]));
        let result = remake(rw, producer, operands, dims.as_deref());
        rw.replace(op, [result])
    }
);
