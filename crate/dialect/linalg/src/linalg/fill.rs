//! Filling and copying, and what becomes of a tensor that is known to be filled.

use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_structured::affine::compute;
use irlab_structured::reshapes::ReassociativeReshape;
use irlab_structured::tensor::{self, Concat, InsertSlice, Pad};

use super::arithmetic::Casting;
use super::body::{CONVERTED_INPUT, INPUT};
use super::named::{self, Named};
use super::recipe::Recipe;
use super::structured::sizes;
use super::{Pack, Structured, Transpose, former};

ops! {
    /// Sets each element of its output to one value.
    Fill = "linalg.fill": Named {
        implements: Recipe { body: INPUT, loops: None },
        verify: verify_fill,
        verify_regions: named::verify_yields_input,
        implements: former::PLAIN_OPERANDS,
    }

    /// Copies its input to its output, and converts the elements if their types differ.
    Copy = "linalg.copy": Named {
        properties: { casting as "cast": Optional(Casting) }
        implements: Recipe { body: CONVERTED_INPUT, loops: None },
        implements: former::PLAIN_OPERANDS,
    }
}

fn verify_fill(ir: &Ir, op: Fill) -> Result {
    let is_scalar = |&value: &Value| super::structured::element(ir, value) == value.ty(ir);
    ensure!(
        op.outputs(ir).len() == 1 && matches!(op.inputs(ir), [value] if is_scalar(value)),
        "expected one scalar input and one output"
    );
    Ok(())
}

impl Fill {
    pub fn build(rw: &mut Rewriter, value: Value, output: Value) -> Matched<Structured> {
        named::build(rw, Self::NAME, [value, output], None)
    }
}

/// The value that a tensor is filled with, and the tensor that was filled.
fn filled(ir: &Ir, tensor: Value) -> Matched<(Value, Value)> {
    let fill: Fill = tensor.producer(ir).or_miss("the tensor is not filled")?;
    Ok((fill.operand(ir, 0), fill.operand(ir, 1)))
}

fn replace_by_fill(rw: &mut Rewriter, op: Op, value: Value, output: Value) -> Matched {
    require(output.ty(rw).element(rw) == Some(value.ty(rw)), "the value would have to be converted")?;
    let fill = Fill::build(rw, value, output)?;
    rw.replace(op, fill.results(rw))
}

fn require_plain_copy(ir: &Ir, op: Op) -> Matched {
    require(named::has_usual_body(ir, op), "its body does more than copy")
}

/// Whether two are one value, or equal constants.
pub fn are_equal(ir: &Ir, a: Value, b: Value) -> bool {
    a == b || a.constant(ir).is_some_and(|a| b.constant(ir) == Some(a))
}

/// Whether constants show that two slices have no element in common.
fn are_disjoint(a: &Slice, b: &Slice) -> bool {
    let span = |slice: &Slice, at: usize| {
        let [OpFoldResult::Static(offset), OpFoldResult::Static(size), OpFoldResult::Static(stride @ 1..)] =
            slice.parts().map(|part| part[at])
        else {
            return None;
        };
        Some((offset, offset.checked_add((size - 1).checked_mul(stride)?)?))
    };
    (0..a.sizes.len()).filter_map(|at| span(a, at).zip(span(b, at))).any(|(a, b)| a.1 < b.0 || b.1 < a.0)
}

/// How many insertions are searched for the fill under them.
const REACH: usize = 100;

patterns!(
    /// copy(x, x)  =>  x
    fn skip_self_copy(rw: &mut Rewriter, op: Copy) -> Matched {
        require(op.inputs(rw) == op.outputs(rw), "it copies to something else")?;
        require_plain_copy(rw, op.op())?;
        rw.replace(op, op.operands(rw).into_iter().take(op.results(rw).len()))
    }

    /// copy(fill(x), t)  =>  fill(x, t), and the same for a transpose
    #[roots(Copy, Transpose)]
    fn fill_destination(rw: &mut Rewriter, op: Op) -> Matched {
        let (value, _) = filled(rw, *op.operand_slice(rw).first().or_miss("it has no input")?)?;
        require_plain_copy(rw, op)?;
        replace_by_fill(rw, op, value, op.operand(rw, 1))
    }

    /// copy(s, fill(x, t))  =>  copy(s, t)
    fn skip_overwritten_fill(rw: &mut Rewriter, op: Copy) -> Matched {
        let (_, output) = filled(rw, *op.operand_slice(rw).get(1).or_miss("it has no output")?)?;
        require_plain_copy(rw, op.op())?;
        rw.set_operand(op, 1, output);
        Ok(())
    }

    /// concat(fill(x, a), fill(x, b))  =>  fill(x, concat(a, b))
    fn fill_after_concat(rw: &mut Rewriter, op: Concat) -> Matched {
        let fills = op.inputs(rw).into_iter().map(|input| filled(rw, input)).collect::<Matched<List<_>>>()?;
        let mut state = op.state(rw);
        require(
            fills.iter().all(|&(value, _)| are_equal(rw, value, fills[0].0)),
            "the inputs are filled with different values",
        )?;
        state.operands = fills.iter().map(|&(_, output)| output).collect();
        let whole = rw.create_op(&state).result_at(rw, 0);
        replace_by_fill(rw, op.op(), fills[0].0, whole)
    }

    /// fill(x)[i]  =>  x
    fn extract_filler(rw: &mut Rewriter, op: tensor::Extract) -> Matched {
        rw.replace(op, [filled(rw, op.tensor(rw))?.0])
    }

    /// pack(fill(x), t)  =>  fill(x, t), unless it pads with another value
    fn fill_packed(rw: &mut Rewriter, op: Pack) -> Matched {
        let (value, _) = filled(rw, op.source(rw))?;
        require(
            op.padding_value(rw).is_none_or(|padding| are_equal(rw, padding, value)),
            "it pads with another value",
        )?;
        require(op.dest(rw).has_one_use(rw), "its destination has other uses")?;
        replace_by_fill(rw, op.op(), value, op.dest(rw))
    }

    /// pad(fill(x), x)  =>  fill(x)
    fn fill_padded(rw: &mut Rewriter, op: Pad) -> Matched {
        let (value, _) = filled(rw, op.source(rw))?;
        require(op.filler(rw) == Some(value), "it pads with another value")?;
        let sizes = op.padded_sizes(rw);
        let empty = rw.value(tensor::Empty::new(rw, op.result(rw).ty(rw), &sizes));
        let fill = Fill::build(rw, value, empty)?;
        tensor::replace_by_cast(rw, op.op(), fill.result_at(rw, 0))
    }

    /// reshape(fill(x, t))  =>  fill(x, reshape(t))
    #[roots(tensor::CollapseShape, tensor::ExpandShape)]
    fn fill_after_reshape(rw: &mut Rewriter, op: ReassociativeReshape) -> Matched {
        let mut state = op.state(rw);
        let (value, output) = filled(rw, op.source(rw))?;
        state.operands[0] = output;
        let reshaped = rw.create_op(&state).result_at(rw, 0);
        replace_by_fill(rw, op.op(), value, reshaped)
    }

    /// insert_slice(pad(s, x), fill(x))  =>  insert_slice(s, fill(x))
    fn insert_without_padding(rw: &mut Rewriter, op: InsertSlice) -> Matched {
        let pad: Pad = rw.producer(op.source(rw), "the source is not padded")?;
        let mut slice = op.slice(rw);
        let [low, high] = pad.padding(rw);
        let mut under = op.dest(rw);
        let is_dense = slice.has_unit_strides(rw);
        require(low.len() == slice.sizes.len() && is_dense, "the slice drops dimensions or skips elements")?;
        require(
            low.iter().chain(&high).all(|amount| amount.constant(rw).is_none_or(|amount| amount >= 0)),
            "the pad removes elements",
        )?;
        for _ in 0..REACH {
            let Some(earlier) =
                under.producer::<InsertSlice>(rw).filter(|earlier| are_disjoint(&earlier.slice(rw), &slice))
            else {
                break;
            };
            under = earlier.dest(rw);
        }
        require(pad.filler(rw) == Some(filled(rw, under)?.0), "it pads with another value")?;
        for (offset, low) in slice.offsets.iter_mut().zip(low) {
            *offset = compute(rw, &[low, *offset], &|s| s[0].clone() + s[1].clone());
        }
        slice.sizes =
            (0..sizes(rw, pad.source(rw)).len()).map(|at| tensor::size(rw, pad.source(rw), at)).collect();
        let source = tensor::cast_to_shape(rw, pad.source(rw), &OpFoldResult::split(&slice.sizes).0);
        rw.replace_with(op, slice.draft_after::<InsertSlice>(&[source, op.dest(rw)]))
    }
);
