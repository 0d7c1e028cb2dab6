//! `stablehlo-aggressive-simplification`: the algebra that holds for all values, floats included.

use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::tensors::constant;
use super::*;
use crate::constants::{dense_of, retyped};
use crate::shape::*;

pub const PASS: PassDef = PassDef::new(
    "stablehlo-aggressive-simplification",
    "Remove the ops of `stablehlo` that do nothing, and merge chains of rearrangements.",
    |cx, _| greedily(cx, &[PATTERNS, to_static::PATTERNS].concat(), Traversal::TopDown),
)
.titled("StablehloAggressiveSimplificationPass");

patterns!(
    /// x + 0, x - 0, x | 0, x ^ 0, x << 0, x >> 0  =>  x
    #[roots(Add, Subtract, Or, Xor, ShiftLeft, ShiftRightArithmetic, ShiftRightLogical)]
    fn drop_zero(rw: &mut Rewriter, op: Binary) -> Matched {
        // Adding +0.0 would change -0.0, as would subtracting -0.0.
        let is_neutral = |float: Float| float.is_zero() && float.is_negative() == op.is::<Add>(rw);
        let rhs = op.rhs(rw);
        require(
            rw.is_int(rhs, Int::is_zero) || rw.float(rhs).is_some_and(is_neutral),
            "the right operand is not a neutral zero",
        )?;
        rw.replace(op, [op.lhs(rw)])
    }

    /// x * 1, x / 1, x ** 1  =>  x
    #[roots(Multiply, Divide, Power)]
    fn drop_one(rw: &mut Rewriter, op: Binary) -> Matched {
        let rhs = op.rhs(rw);
        require(
            rw.is_int(rhs, Int::is_one) || rw.float(rhs).is_some_and(Float::is_one),
            "the right operand is not one",
        )?;
        rw.replace(op, [op.lhs(rw)])
    }

    /// x * 0, x & 0  =>  0, for integers
    #[roots(Multiply, And)]
    fn absorb_into_zero(rw: &mut Rewriter, op: Binary) -> Matched {
        require(rw.is_int(op.rhs(rw), Int::is_zero), "the right operand is not the integer zero")?;
        rw.replace(op, [op.rhs(rw)])
    }

    /// x & ~0  =>  x,  x | ~0  =>  ~0
    #[roots(And, Or)]
    fn combine_with_all_bits(rw: &mut Rewriter, op: Binary) -> Matched {
        require(rw.is_int(op.rhs(rw), Int::is_all_ones), "the right operand lacks some bits")?;
        rw.replace(op, [if op.is::<And>(rw) { op.lhs(rw) } else { op.rhs(rw) }])
    }

    /// x & x, x | x, max(x, x), min(x, x)  =>  x
    #[roots(And, Or, Maximum, Minimum)]
    fn combine_with_itself(rw: &mut Rewriter, op: Binary) -> Matched {
        require(op.lhs(rw) == op.rhs(rw), "its operands differ")?;
        rw.replace(op, [op.lhs(rw)])
    }

    /// max(x, -inf), min(x, inf)  =>  x
    #[roots(Maximum, Minimum)]
    fn drop_infinite_bound(rw: &mut Rewriter, op: Binary) -> Matched {
        let is_neutral = |float: Float| float.is_infinite() && float.is_negative() == op.is::<Maximum>(rw);
        require(
            rw.float(op.rhs(rw)).is_some_and(is_neutral),
            "the right operand is not the neutral infinity",
        )?;
        rw.replace(op, [op.lhs(rw)])
    }

    /// x - x, x ^ x  =>  0, and x == x  =>  true and the like, for integers
    #[roots(Subtract, Xor, Compare)]
    fn cancel_itself(rw: &mut Rewriter, op: Pairwise) -> Matched {
        require(op.lhs(rw) == op.rhs(rw), "its operands differ")?;
        require(element_of(rw, op.lhs(rw)).is::<IntegerType>(rw), "its operand may be NaN or infinite")?;
        let direction = op.cast::<Compare>(rw).map(|compare| compare.direction(rw));
        let holds = matches!(direction, Some(Direction::Eq | Direction::Ge | Direction::Le));
        replace_by_number(rw, *op, holds.into())
    }

    /// -(-x), ~(~x)  =>  x
    #[roots(Negate, Not)]
    fn cancel_inversion(rw: &mut Rewriter, op: Unary) -> Matched {
        let inner = op.input(rw).defining_op(rw).filter(|inner| inner.kind(rw) == op.kind(rw));
        rw.replace(op, [inner.or_miss("its operand is not inverted")?.operand(rw, 0)])
    }

    /// real(complex(a, b))  =>  a,  imag(complex(a, b))  =>  b
    #[roots(Real, Imag)]
    fn take_part(rw: &mut Rewriter, op: Mapping) -> Matched {
        let pair: Complex = rw.producer(op.input(rw), "its operand is not made from parts")?;
        rw.replace(op, [if op.is::<Real>(rw) { pair.lhs(rw) } else { pair.rhs(rw) }])
    }

    /// select(true, x, y)  =>  x,  select(false, x, y)  =>  y,  select(c, x, x)  =>  x
    fn decide_select(rw: &mut Rewriter, op: Select) -> Matched {
        let is_false = rw.int(op.pred(rw)).map(|flag| flag.is_zero());
        require(is_false.is_some() || op.on_true(rw) == op.on_false(rw), "either operand may be chosen")?;
        rw.replace(op, [if is_false == Some(true) { op.on_false(rw) } else { op.on_true(rw) }])
    }

    /// select(~c, x, y)  =>  select(c, y, x)
    fn swap_select(rw: &mut Rewriter, op: Select) -> Matched {
        let not: Not = rw.producer(op.pred(rw), "its condition is not negated")?;
        rw.set_operands(op.op(), &[not.input(rw), op.on_false(rw), op.on_true(rw)]);
        Ok(())
    }

    /// A conversion, a reshape, a slice or a broadcast that changes nothing  =>  its operand
    #[roots(ConvertElements, BitcastConvert, Reshape, Slice, DynamicSlice, Broadcast)]
    fn drop_identity(rw: &mut Rewriter, op: rules::OnOperand) -> Matched {
        require(op.input(rw).ty(rw).static_shape(rw).is_some(), "its shape is not static")?;
        rw.replace(op, [op.input(rw)])
    }

    /// A rearrangement of a constant that has one value  =>  that constant in the new shape
    #[roots(Reshape, Transpose, Broadcast, BroadcastInDim, Reverse, Slice, DynamicSlice)]
    #[export(REARRANGE_SPLAT)]
    fn rearrange_splat(rw: &mut Rewriter, op: rules::OnOperand) -> Matched {
        let splat = dense_of(rw, op.input(rw))
            .filter(|dense| dense.is_splat(rw))
            .or_miss("its operand is not one constant")?;
        replace_by_constant(rw, op.op(), retyped(rw, splat, op.result(rw).ty(rw)))
    }

    /// reshape(reshape(x))  =>  reshape(x)
    fn merge_reshapes(rw: &mut Rewriter, op: Reshape) -> Matched {
        let inner: Reshape = rw.producer(op.input(rw), "its operand is not reshaped")?;
        rw.set_operand(op, 0, inner.input(rw));
        Ok(())
    }

    /// transpose(transpose(x))  =>  transpose(x)
    fn merge_transposes(rw: &mut Rewriter, op: Transpose) -> Matched {
        let inner: Transpose = rw.producer(op.input(rw), "its operand is not transposed")?;
        let permutation = pick(&inner.permutation(rw), &op.permutation(rw));
        rw.replace_with(
            op,
            Transpose::of([inner.input(rw)]).permutation(Integers(permutation)).result(op.result(rw).ty(rw)),
        )
    }

    /// A transpose that moves only dimensions of size 1  =>  a reshape
    fn transpose_to_reshape(rw: &mut Rewriter, op: Transpose) -> Matched {
        let permutation = op.permutation(rw);
        let shape = shape_of(rw, op.input(rw));
        require(permutation.iter().filter(|&&at| shape[at as usize] != 1).is_sorted(), "it moves elements")?;
        replace_by_reshape(rw, *op)
    }

    /// broadcast_in_dim(broadcast_in_dim(x))  =>  broadcast_in_dim(x)
    fn merge_broadcasts(rw: &mut Rewriter, op: BroadcastInDim) -> Matched {
        let inner: BroadcastInDim = rw.producer(op.input(rw), "its operand is not broadcast")?;
        let dimensions = pick(&op.dimensions(rw), &inner.dimensions(rw));
        rw.replace_with(
            op,
            BroadcastInDim::of([inner.input(rw)])
                .dimensions(Integers(dimensions))
                .result(op.result(rw).ty(rw)),
        )
    }

    /// A broadcast that repeats nothing and keeps the order  =>  a reshape
    fn broadcast_to_reshape(rw: &mut Rewriter, op: BroadcastInDim) -> Matched {
        let [before, after] = [op.input(rw), op.result(rw)].map(|value| value.ty(rw).element_count(rw));
        require(
            before.is_some() && before == after && op.dimensions(rw).is_sorted(),
            "it repeats or moves elements",
        )?;
        require(
            op.result(rw).users(rw).all(|user| !user.is::<BroadcastInDim>(rw)),
            "it can merge with the next broadcast",
        )?;
        replace_by_reshape(rw, *op)
    }

    /// A reversal of dimensions of size 1  =>  its operand
    fn drop_reverse(rw: &mut Rewriter, op: Reverse) -> Matched {
        require(
            pick(shape_of(rw, op.input(rw)), &op.dimensions(rw)).iter().all(|&size| size == 1),
            "it moves elements",
        )?;
        rw.replace(op, [op.input(rw)])
    }

    /// Padding by nothing  =>  its operand
    fn drop_pad(rw: &mut Rewriter, op: Pad) -> Matched {
        require(
            op.padding(rw).iter().all(|&padding| padding == Default::default()),
            "it adds or removes elements",
        )?;
        rw.replace(op, [op.input(rw)])
    }

    /// slice(slice(x))  =>  slice(x)
    fn merge_slices(rw: &mut Rewriter, op: Slice) -> Matched {
        let inner: Slice = rw.producer(op.input(rw), "its operand is not a slice")?;
        require(shape_of(rw, inner.result(rw)) == &inner.sizes(rw)[..], "its shape is not static")?;
        let mut ranges = inner.ranges(rw);
        for ((range, [start, _, step]), size) in ranges.iter_mut().zip(op.ranges(rw)).zip(op.sizes(rw)) {
            require(size > 0, "it is empty")?;
            let first = range[0] + start * range[2];
            let stride = if size == 1 { 1 } else { step * range[2] };
            *range = [first, first + (size - 1) * stride + 1, stride];
        }
        rw.replace_with(op, Slice::new(inner.input(rw), &ranges).result(op.result(rw).ty(rw)))
    }

    /// dynamic_slice(x, constants)  =>  slice(x)
    fn fix_dynamic_slice(rw: &mut Rewriter, op: DynamicSlice) -> Matched {
        let shape = op.input(rw).ty(rw).static_shape(rw.cx()).or_miss("its shape is not static")?;
        let mut ranges = List::new();
        for ((start, size), whole) in op.start_indices(rw).into_iter().zip(op.sizes(rw)).zip(shape) {
            let wide = rw
                .int(start)
                .or_miss("a start is not constant")?
                .resize(65, element_of(rw, start).reading(rw));
            let first = wide.to_i64().unwrap_or(i64::MAX).clamp(0, whole - size);
            ranges.push([first, first + size, 1]);
        }
        rw.replace_with(op, Slice::new(op.input(rw), &ranges).result(op.result(rw).ty(rw)))
    }

    /// An update of all elements  =>  the update
    fn overwrite_all(rw: &mut Rewriter, op: DynamicUpdateSlice) -> Matched {
        require(op.update(rw).ty(rw).static_shape(rw).is_some(), "its shape is not static")?;
        rw.replace(op, [op.update(rw)])
    }

    /// concatenate(x, nothing, y)  =>  concatenate(x, y),  concatenate(x)  =>  x
    fn shorten_concatenate(rw: &mut Rewriter, op: Concatenate) -> Matched {
        let mut inputs = op.inputs(rw);
        inputs.retain(|input| shape_of(rw, *input)[op.dimension(rw) as usize] != 0);
        match inputs[..] {
            [] => miss("it has no elements"),
            [only] => rw.replace(op, [only]),
            _ => {
                rw.set_operands(op.op(), &inputs);
                Ok(())
            }
        }
    }

    /// get_dimension_size(x)  =>  the size, if that is static
    fn fix_dimension_size(rw: &mut Rewriter, op: GetDimensionSize) -> Matched {
        let size = i32::try_from(shape_of(rw, op.input(rw))[op.dimension(rw) as usize])
            .ok()
            .or_miss("the size is dynamic")?;
        replace_by_number(rw, **op, size.into())
    }

    /// get_tuple_element(tuple(x, …), 0)  =>  x
    fn take_tuple_element(rw: &mut Rewriter, op: GetTupleElement) -> Matched {
        let tuple: Tuple = rw.producer(op.tuple(rw), "its operand is not made here")?;
        rw.replace(op, [tuple.elements(rw)[op.index(rw) as usize]])
    }

    /// A conditional on a constant  =>  the branch that it takes
    #[roots(If, Case)]
    fn take_branch(rw: &mut Rewriter, op: Op) -> Matched {
        let chooser = rw.int(op.operand(rw, 0)).or_miss("its operand is not constant")?;
        let position = if op.is::<If>(rw) { Some(chooser.is_zero().into()) } else { chooser.to_u64() };
        let branches = op.regions(rw);
        let branch = position.and_then(|position| branches.get(position as usize)).or(branches.last());
        body_of(rw, *branch.or_miss("it has no branch")?)?.replace(rw, op, &[])
    }

    /// What a loop carries unchanged  =>  the initial value
    fn forward_invariants(rw: &mut Rewriter, op: While) -> Matched {
        let body = body_of(rw, op.body(rw))?;
        let of_condition = entry_arguments(rw, op.cond(rw));
        for (at, initial) in op.initial(rw).into_iter().enumerate() {
            let copies = [body.block.argument(rw, at), of_condition[at], op.result_at(rw, at)];
            if body.end.operand(rw, at) == copies[0]
                && copies.iter().all(|copy| copy.ty(rw) == initial.ty(rw))
            {
                for copy in copies {
                    rw.replace_uses(copy, initial);
                }
            }
        }
        Ok(())
    }
);

pub fn replace_by_constant(rw: &mut Rewriter, op: Op, value: Option<Attr>) -> Matched {
    let ty = op.result_at(rw, 0).ty(rw);
    let made = value
        .and_then(|value| materialize(rw, value, ty))
        .or_miss("its result cannot be spelled as a constant")?;
    rw.replace(op, made.results(rw))
}

fn replace_by_number(rw: &mut Rewriter, op: rules::Computation, number: f64) -> Matched {
    let value = constant(rw, op.result(rw).ty(rw), number).or_miss("its shape is not static")?;
    rw.replace(op, [value])
}

fn replace_by_reshape(rw: &mut Rewriter, op: rules::OnOperand) -> Matched {
    let ty = op.result(rw).ty(rw);
    require(ty.static_shape(rw).is_some(), "its shape is not static")?;
    rw.replace_with(op, Reshape::of([op.input(rw)]).result(ty))
}
