//! The op that splits a loop of a structured op into parts.

use irlab_linalg::transforms::split::split;

use super::sizes::*;
use super::*;

ops! {
    /// Splits one loop of each op in two, or with `multiway` that of one op into parts of several sizes.
    Split = "transform.structured.split": Consuming {
        operands: { dynamic_chunk_sizes: Optional(Held) }
        results: { split_list: OpHandle }
        properties: { dimension: Int64, static_chunk_sizes: Int64, multiway: Flag }
        syntax: (parse_split, print_split),
        verify: |ir: &Ir, op: Split| verify_sizes(&[op.static_chunk_sizes(ir)], op.dynamic_chunk_sizes(ir).as_slice()),
        implements: apply!(split_ops),
    }
}

/// `%op after 4 {dimension = 0} : a`, or with a handle for the 4.
fn parse_split(p: &mut Parser, state: &mut OpState) -> Result {
    let mut operands = List::from_slice(&[p.operand()?]);
    p.expect("after")?;
    let size = if p.token() == Token::Value {
        operands.push(p.operand()?);
        DYNAMIC
    } else {
        p.integer()?
    };
    state.set(p.cx, "static_chunk_sizes", p.cx.int_attr(p.cx.int_type(64), size));
    p.attr_dict(state)?;
    syntax::parse_types(p, state, &operands)?;
    state.results = p.builder().types(&state.operands[..1]);
    Ok(())
}

fn print_split(p: &mut Printer, ir: &Ir, op: Split) {
    p.put(" ")
        .put(op.target(ir))
        .put(" after ")
        .put(OpFoldResult::list(&[op.static_chunk_sizes(ir)], op.dynamic_chunk_sizes(ir).as_slice()));
    p.put(" ").attr_dict(op.op(), &["static_chunk_sizes"]).put(" : ").put(ir.types(op.operand_slice(ir)));
}

fn split_ops(it: &mut Interpreter, rw: &mut Rewriter, op: Split) -> Outcome {
    let targets = it.ops(rw, op.target(rw));
    let sizes = match op.dynamic_chunk_sizes(rw) {
        Some(handle) => sizes_in(it, rw, handle)?,
        None => vec![OpFoldResult::Static(op.static_chunk_sizes(rw)); targets.len()],
    };
    let wanted = if op.multiway(rw) { 1 } else { sizes.len() };
    demand!(
        targets.len() == wanted,
        "expected {} for these split points, but the handle holds {}",
        count(wanted, "target"),
        targets.len()
    );
    attempt(rw, op.op(), |rw| {
        let mut firsts = Vec::new();
        let mut seconds = Vec::new();
        for (at, &size) in sizes.iter().enumerate() {
            let Some(target) = targets.get(at).copied().or_else(|| seconds.pop()) else { break };
            let parts = structured(rw, target).and_then(|_| split(rw, target, op.dimension(rw), size));
            let (first, second) = parts.map_err(|reason| refusal(rw, "split", target, &reason))?;
            firsts.push(first);
            seconds.extend(second);
        }
        demand!(
            op.multiway(rw) || seconds.is_empty() || seconds.len() == firsts.len(),
            "splitting does not produce the second part for a subset of targets"
        );
        Ok(vec![payload_of(firsts.into_iter().chain(seconds))])
    })
}
