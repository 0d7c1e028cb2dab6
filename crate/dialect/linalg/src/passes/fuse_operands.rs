//! Rids a `linalg.generic` of the operands that it can do without, so that more of them fuse.

use irlab_base::arith::Constant;
use irlab_kit::prelude::*;
use irlab_kit::slice::keep;
use irlab_structured::tensor::{self, Empty};

use crate::linalg::{self, Fill, Generic, Indexing, Structured};

/// Replaces an op by one without the operands that `is_kept` does not mark. Their results must have
/// no uses, and their block arguments may only feed those results.
fn drop_operands(rw: &mut Rewriter, op: Generic, is_kept: &[bool]) -> Matched {
    require(is_kept.contains(&false), "it needs each operand")?;
    let body = body_of(rw, op.body(rw))?;
    let inputs = op.inputs(rw).len();
    let indexing = without(&op.indexing(rw), is_kept);
    let (ins, outs) = is_kept.split_at(inputs);
    let new = Generic::build(rw, &keep(op.inputs(rw), ins), &keep(op.outputs(rw), outs), &indexing);
    for name in ["doc", "library_call"] {
        rw.set_attribute(new.op(), name, op.attribute(rw, name));
    }
    rw.set_dictionary(new.op(), op.dictionary(rw));
    rw.set_operands(body.end, &keep(body.end.operand_slice(rw), outs));
    for (argument, _) in body.block.arguments(rw).into_iter().zip(is_kept).filter(|(_, is_kept)| !**is_kept) {
        while let Some(user) = { argument.users(rw).next() } {
            rw.erase(user);
        }
    }
    rw.erase_arguments(body.block, |index| !is_kept[index]);
    rw.move_block(body.block, new.body(rw), None);
    for (old, new) in keep(&op.results(rw), outs).into_iter().zip(new.results(rw)) {
        rw.replace_value(old, new);
    }
    rw.erase(op);
    Ok(())
}

pub fn without(indexing: &Indexing, is_kept: &[bool]) -> Indexing {
    let maps = indexing.maps.iter().zip(is_kept).filter(|(_, is_kept)| **is_kept).map(|(map, _)| map.clone());
    Indexing { maps: maps.collect(), reduces: indexing.reduces.clone() }
}

/// Marks an operand as dropped, unless only it gives some loop its size.
pub fn try_drop(indexing: &Indexing, is_kept: &mut [bool], operand: usize) -> bool {
    is_kept[operand] = false;
    is_kept[operand] = without(indexing, is_kept).extents().is_none();
    !is_kept[operand]
}

patterns!(
    /// The elements of an input that is filled with x  =>  x
    fn use_filler(rw: &mut Rewriter, op: Generic) -> Matched {
        let block = body_of(rw, op.body(rw))?.block;
        let before = rw.revision();
        for position in 0..op.inputs(rw).len() {
            if let Some(fill) = op.operand(rw, position).producer::<Fill>(rw) {
                rw.replace_uses(block.argument(rw, position), fill.operand(rw, 0));
            }
        }
        require(rw.revision() != before, "no input that it reads is filled")
    }

    /// An input that is a scalar constant or a splat  =>  that constant in the body
    fn use_constant_input(rw: &mut Rewriter, op: Generic) -> Matched {
        require(op.is_on_tensors(rw), "it does not work on tensors")?;
        let indexing = op.indexing(rw);
        let mut is_kept = List::from_elem(true, op.operand_slice(rw).len());
        let block = body_of(rw, op.body(rw))?.block;
        let scalar = |position: usize| {
            let constant = op.operand(rw, position).constant(rw)?;
            let scalar = constant
                .get::<DenseElementsAttr>(rw)
                .map_or(Some(constant), |dense| dense.splat_value(rw))?;
            let fits = scalar.ty(rw) == Some(block.argument(rw, position).ty(rw))
                && lane_width(rw, scalar.ty(rw)?).is_some();
            (fits && try_drop(&indexing, &mut is_kept, position)).then_some((position, scalar))
        };
        let (position, scalar) =
            (0..op.inputs(rw).len()).find_map(scalar).or_miss("no input is a constant that can go")?;
        let constant = irlab_base::arith::materialize(rw, scalar, block.argument(rw, position).ty(rw))
            .and_then(|op| op.cast::<Constant>(rw));
        rw.replace_uses(
            block.argument(rw, position),
            constant.or_miss("no op can hold the constant")?.result(rw),
        );
        drop_operands(rw, op, &is_kept)
    }

    /// A transposition of a constant  =>  a constant
    #[roots(Generic, linalg::Copy, linalg::Transpose)]
    fn transpose_constant(rw: &mut Rewriter, op: Structured) -> Matched {
        let body = body_of(rw, op.body(rw))?;
        let maps = op.indexing(rw).maps;
        let is_copy = op.inputs(rw).len() == 1
            && body.is_empty(rw)
            && *body.end.operand_slice(rw) == [body.block.argument(rw, 0)];
        let orders = maps
            .iter()
            .map(|map| map.picked().filter(|order| order.len() == map.dims as usize))
            .collect::<Option<Vec<_>>>();
        let orders = orders.filter(|_| is_copy).or_miss("it does not just transpose one input")?;
        let source = op
            .operand(rw, 0)
            .constant(rw)
            .filter(|_| op.operand(rw, 0).has_one_use(rw) && op.is_on_tensors(rw));
        let dense = source
            .and_then(|source| source.get::<DenseElementsAttr>(rw))
            .or_miss("the input is not a constant that only it uses")?;
        let ty = op.result_at(rw, 0).ty(rw);
        let from = shape_of(rw, op.operand(rw, 0));
        let shape = ty.static_shape(rw).or_miss("the shape is dynamic")?;
        let elements = Vec::from_iter(dense.stored(rw));
        let mut data = Vec::new();
        let mut point = vec![0; shape.len()];
        for mut position in 0..elements.len() {
            for (&at, &size) in orders[1].iter().zip(shape).rev() {
                point[at] = position % size.max(1) as usize;
                position /= size.max(1) as usize;
            }
            data.extend_from_slice(
                elements[orders[0]
                    .iter()
                    .zip(from)
                    .fold(0, |before, (&at, &size)| before * size as usize + point[at])],
            );
        }
        rw.replace_with(op, Constant::new(DenseElementsAttr::new(rw, ty, data).intern(rw)))
    }

    /// An output whose elements are not read  =>  an empty tensor
    fn write_to_empty(rw: &mut Rewriter, op: Generic) -> Matched {
        let before = rw.revision();
        for position in op.inputs(rw).len()..op.operand_slice(rw).len() {
            let output = op.operand(rw, position);
            if !op.reads(rw, position)
                && output.ty(rw).is::<TensorType>(rw)
                && output.producer::<Empty>(rw).is_none()
                && op.covers(rw, position)
            {
                let sizes = tensor::sizes(rw, output);
                let empty = rw.value(Empty::new(rw, output.ty(rw), &sizes));
                rw.set_operand(op, position, empty);
            }
        }
        require(rw.revision() != before, "each output is read, or is empty already")
    }

    /// An operand that is not read or that repeats another, and a result that is not used  =>  nothing
    #[export(DROP_NEEDLESS_OPERANDS)]
    fn drop_needless_operands(rw: &mut Rewriter, op: Generic) -> Matched {
        let body = body_of(rw, op.body(rw))?;
        let indexing = op.indexing(rw);
        let operands = op.operands(rw);
        let inputs = op.inputs(rw).len();
        let mut is_kept = List::from_elem(true, operands.len());
        for position in 0..if op.is_on_tensors(rw) { operands.len() } else { inputs } {
            let argument = body.block.argument(rw, position);
            let output = position.checked_sub(inputs);
            let is_dead = match output {
                Some(output) => {
                    let is_own_yield = |found: Use| found == Use { op: body.end, index: output };
                    let only_feeds_itself = |user: Op| {
                        user.is_effect_free(rw)
                            && user.parent(rw) == Some(op.op())
                            && user.is_used(rw)
                            && user.results(rw).flat_map(|result| result.uses(rw)).all(is_own_yield)
                    };
                    !op.result_at(rw, output).is_used(rw)
                        && argument.uses(rw).all(|found| is_own_yield(found) || only_feeds_itself(found.op))
                }
                None => !argument.is_used(rw),
            };
            if is_dead && try_drop(&indexing, &mut is_kept, position) {
                continue;
            }
            let is_twin = |&other: &usize| {
                is_kept[other]
                    && operands[other] == operands[position]
                    && indexing.maps[other] == indexing.maps[position]
            };
            let yields_alike = |&other: &usize| {
                body.end.operand(rw, other - inputs) == body.end.operand(rw, position - inputs)
            };
            let twin = match output {
                None => (0..position).find(is_twin),
                Some(_) if argument.is_used(rw) || indexing.reduces.contains(&true) => None,
                Some(_) => (inputs..position).filter(is_twin).find(yields_alike),
            };
            if let Some(twin) = twin {
                is_kept[position] = false;
                rw.replace_uses(argument, body.block.argument(rw, twin));
                if let Some(output) = output {
                    rw.replace_uses(op.result_at(rw, output), op.result_at(rw, twin - inputs));
                }
            }
        }
        drop_operands(rw, op, &is_kept)
    }
);
