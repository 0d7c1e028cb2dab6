//! `tosa-to-scf`: conditionals, loops, and the scatter.

use irlab_base::arith::{self, index_constant};
use irlab_ir::Mapping;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice as Part;
use irlab_structured::{scf, tensor};

use crate::lower::build::{extract, fill_region, one};
use crate::shape::{joined, tensor_of};
use crate::tosa::*;

patterns!(
    /// cond_if  =>  `scf.if`
    fn lower_if(rw: &mut Rewriter, op: If) -> Matched {
        let condition = truth(rw, op.condition(rw));
        let types = op.result_types(rw);
        let new = rw.create(scf::If::of([condition]).results(&types));
        for (holds, region) in [(true, op.then_graph(rw)), (false, op.else_graph(rw))] {
            fill_region::<scf::Yield>(rw, new.side(rw, holds), &[], &mut |rw, _| {
                let values = copy_here(rw, region, &op.input_list(rw))?;
                Ok(cast_all(rw, &values, &types))
            })?;
        }
        rw.replace(op, new.op().results(rw))
    }

    /// while_loop  =>  `scf.while`
    fn lower_while(rw: &mut Rewriter, op: While) -> Matched {
        let types = rw.types(&entry_arguments(rw, op.body_graph(rw)));
        let initial = cast_all(rw, &op.input_list(rw), &types);
        let new = rw.create(scf::While::of(initial).results(&types));
        fill_region::<scf::Condition>(rw, new.before(rw), &types, &mut |rw, arguments| {
            let holds = copy_here(rw, op.cond_graph(rw), arguments)?[0];
            Ok(joined(&[&[truth(rw, holds)], arguments]))
        })?;
        fill_region::<scf::Yield>(rw, new.after(rw), &types, &mut |rw, arguments| {
            let values = copy_here(rw, op.body_graph(rw), arguments)?;
            Ok(cast_all(rw, &values, &types))
        })?;
        let results = cast_all(rw, &List::from_iter(new.op().results(rw)), &op.result_types(rw));
        rw.replace(op, results)
    }

    /// scatter(values, indices, input)  =>  loops that insert each row
    fn lower_scatter(rw: &mut Rewriter, op: Scatter) -> Matched {
        let operands = op.operands(rw);
        require(operands.iter().all(|operand| operand.ty(rw).shape(rw).is_some()), "an operand is unranked")?;
        let values = operands[0];
        let indices = operands[1];
        let input = operands[2];
        let [batches, rows, channels] = [0, 1, 2].map(|at| tensor::size_value(rw, input, at));
        let [zero, unit] = [0, 1].map(|number| index_constant(rw, number));
        let dynamic = |list: [Value; 3]| List::from_iter(list.map(OpFoldResult::Dynamic));
        let row_at = |start: [Value; 3]| Part {
            offsets: dynamic(start),
            sizes: dynamic([unit, unit, channels]),
            strides: dynamic([unit; 3]),
        };
        let row_type = tensor_of(rw, &[DYNAMIC; 3], crate::shape::element_of(rw, input));
        let result = scf::build::accumulate(rw, [zero, batches, unit], values, |rw, batch, values| {
            scf::build::accumulate(rw, [zero, rows, unit], values, |rw, row, values| {
                let index = extract(rw, indices, &[batch, row]);
                let index = rw.value(arith::IndexCast::of([index]).result(rw.index_type()));
                let part =
                    rw.value(row_at([batch, row, zero]).draft::<tensor::ExtractSlice>(input, row_type));
                rw.value(
                    row_at([batch, index, zero])
                        .draft_after::<tensor::InsertSlice>(&[part, values])
                        .result(values.ty(rw)),
                )
            })
        });
        let results = cast_all(rw, &one(result)?, &op.result_types(rw));
        rw.replace(op, results)
    }
);

/// The one boolean of a tensor.
fn truth(rw: &mut Rewriter, mut tensor: Value) -> Value {
    if tensor.ty(rw).shape(rw).is_none() {
        tensor = tensor::cast_to(rw, tensor, tensor_of(rw, &[], rw.bool_type()));
    }
    let rank = shape_of(rw, tensor).len();
    let point = if rank == 0 { Vec::new() } else { vec![index_constant(rw, 0); rank] };
    extract(rw, tensor, &point)
}

fn cast_all(rw: &mut Rewriter, values: &[Value], types: &[Type]) -> List<Value> {
    values.iter().zip(types).map(|(&value, &ty)| tensor::cast_to(rw, value, ty)).collect()
}

/// Copies the ops of a region to the current place, and gives what it yields.
fn copy_here(rw: &mut Rewriter, region: Region, arguments: &[Value]) -> Matched<List<Value>> {
    let body = body_of(rw, region)?;
    let own = body.block.arguments(rw);
    let mut mapping = Mapping::default();
    for (&old, new) in own.iter().zip(cast_all(rw, arguments, &rw.types(&own))) {
        mapping.insert(old, new);
    }
    Ok(body.copy(rw, &mut mapping))
}
