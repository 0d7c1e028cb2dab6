//! Vectorizes convolutions and poolings over one dimension, with an op on vectors for each place in the window.

use irlab_base::arith::index_constant;
use irlab_kit::prelude::*;
use irlab_structured::tensor;
use irlab_structured::vector::lower::{part_at, unrolled};
use irlab_structured::vector::{
    Broadcast, Combiner, Contract, Dim, ExtractStridedSlice, Fma, InsertStridedSlice, inverse,
};
use irlab_structured::vector::{Iteration, OuterProduct, ShapeCast, Shuffle, Transpose};
use irlab_structured::vector::{dims_of, scalar, sizes, vector_of, vector_or_scalar};

use super::Options;
use super::transfers::{create_mask, masked_read, masked_write, minor};
use crate::linalg::Structured;
use crate::transforms::interchange::is_permutation;
use crate::transforms::reduction::Accumulation;
use crate::transforms::slices::zero_element;

/// The layouts that the operands are brought to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// `[w] [kw] [w]`
    Plain,
    /// `[n, w, c] [kw, c, f] [n, w, f]`
    Channeled,
    /// `[n, w, c] [kw, c] [n, w, c]`
    Depthwise,
    /// `[n, w, c] [kw] [n, w, c]`, where the filter is not read.
    Pooling,
}

pub struct Convolution {
    op: Structured,
    kind: Kind,
    /// The loops of the output's columns and of the window's.
    column: usize,
    tap: usize,
    stride: i64,
    dilation: i64,
    /// For each operand, the loop of each dimension. That of the image's columns is `column`.
    loops: [List<usize>; 3],
    /// For each operand, its dimensions in the order of its layout.
    orders: [List<i64>; 3],
    accumulation: Accumulation,
    /// The ops that convert an element of the image, and one of the filter.
    casts: [Option<Op>; 2],
}

/// The op that converts an argument of the body to `value`, if one is needed.
fn cast_of(ir: &Ir, value: Value, argument: Value) -> Option<Option<Op>> {
    let is_cast = |op: &Op| {
        op.has(ir, Trait::Elementwise) && op.operand_slice(ir) == [argument] && op.results(ir).len() == 1
    };
    if value == argument { Some(None) } else { value.defining_op(ir).filter(is_cast).map(Some) }
}

impl Convolution {
    pub fn of(ir: &Ir, op: Structured) -> Option<Self> {
        let maps = op.indexing(ir).maps;
        let [image, filter, output] = &maps[..] else { return None };
        let (filter, output) = filter.picked().zip(output.picked()).filter(|_| op.inputs(ir).len() == 2)?;
        let [window] = Vec::from_iter(image.results.iter().filter(|index| index.as_dim().is_none()))[..]
        else {
            return None;
        };
        let factors = image.linear(window)?;
        let column = *output.iter().find(|&&at| factors[at] > 0 && !filter.contains(&at))?;
        let tap = *filter.iter().find(|&&at| factors[at] > 0 && !output.contains(&at))?;
        if factors.iter().filter(|&&factor| factor != 0).count() != 2 {
            return None;
        }
        let image: List<usize> = image.results.iter().map(|index| index.as_dim().unwrap_or(column)).collect();
        let others =
            |loops: &[usize]| List::from_iter(loops.iter().copied().filter(|&at| at != column && at != tap));
        let (kind, layouts): (Kind, [&[usize]; 3]) = match (&others(&image)[..], &others(&filter)[..]) {
            ([], []) => (Kind::Plain, [&[column], &[tap], &[column]]),
            (&[n, c], []) => (Kind::Pooling, [&[n, column, c], &[tap], &[n, column, c]]),
            (&[n, c], &[own]) if own == c => (Kind::Depthwise, [&[n, column, c], &[tap, c], &[n, column, c]]),
            (&[n, c], &[own, f] | &[f, own]) if own == c && f != n => {
                (Kind::Channeled, [&[n, column, c], &[tap, c, f], &[n, column, f]])
            }
            _ => return None,
        };
        let loops = [image.clone(), filter.clone(), output];
        let mut orders: [List<i64>; 3] = Default::default();
        for ((order, own), layout) in orders.iter_mut().zip(&loops).zip(layouts) {
            *order = layout
                .iter()
                .map(|at| Some(own.iter().position(|other| other == at)? as i64))
                .collect::<Option<_>>()?;
            if own.len() != layout.len() || !is_permutation(order) {
                return None;
            }
        }
        let accumulation = Accumulation::of(ir, op, 0)?;
        let casts = Self::casts(ir, op, kind, accumulation)?;
        Some(Self {
            op,
            kind,
            column,
            tap,
            stride: factors[column],
            dilation: factors[tap],
            loops,
            orders,
            accumulation,
            casts,
        })
    }

    fn casts(ir: &Ir, op: Structured, kind: Kind, accumulation: Accumulation) -> Option<[Option<Op>; 2]> {
        let arguments = entry_arguments(ir, op.body(ir));
        if kind == Kind::Pooling {
            return Some([cast_of(ir, accumulation.value, arguments[0])?, None]);
        }
        let product = accumulation.value.defining_op(ir)?;
        let is_bit = accumulation.value.ty(ir) == ir.bool_type();
        let wanted = if is_bit { (Combiner::And, Combiner::Or) } else { (Combiner::Mul, Combiner::Add) };
        if (Combiner::of_op(ir, product)?, accumulation.kind) != wanted {
            return None;
        }
        let both = |[a, b]: [usize; 2]| {
            Some([
                cast_of(ir, product.operand(ir, a), arguments[0])?,
                cast_of(ir, product.operand(ir, b), arguments[1])?,
            ])
        };
        both([0, 1]).or_else(|| both([1, 0]))
    }

    /// The sizes of the loops. Only the channels of a depthwise convolution may be dynamic.
    fn extents(&self, ir: &Ir, options: &Options) -> Matched<List<Dim>> {
        let known = self.op.static_extents(ir, &self.op.indexing(ir)).or_miss("a loop has no size")?;
        let channel = self.loops[1]
            .iter()
            .copied()
            .find(|&at| at != self.tap && self.kind == Kind::Depthwise && !options.flattens_depthwise);
        let extent = |(at, &extent): (usize, &i64)| match extent {
            DYNAMIC if channel == Some(at) => {
                options.sizes.get(at).copied().or_miss("its channels are dynamic: give `vector_sizes`")
            }
            DYNAMIC => miss("it has a dynamic size other than the channels of a depthwise convolution"),
            _ => Ok((extent, false)),
        };
        known.iter().enumerate().map(extent).collect()
    }

    pub fn vectorize(&self, rw: &mut Rewriter, options: &Options) -> Matched<List<Value>> {
        let extents = self.extents(rw, options)?;
        let columns = extents[self.column].0;
        let taps = extents[self.tap].0;
        unrolled((columns.saturating_mul(taps), false))?;
        let width = (columns - 1)
            .saturating_mul(self.stride)
            .saturating_add((taps - 1).saturating_mul(self.dilation))
            .saturating_add(1);
        let is_masked =
            self.op.static_extents(rw, &self.op.indexing(rw)).is_some_and(|known| known.contains(&DYNAMIC));
        let zero = index_constant(rw, 0);
        let transfer = |rw: &mut Rewriter, position: usize| {
            let operand = self.op.operand(rw, position);
            let dim =
                |&at: &usize| if position == 0 && at == self.column { (width, false) } else { extents[at] };
            let dims: List<Dim> = self.loops[position].iter().map(dim).collect();
            let mask = is_masked.then(|| {
                let sizes = tensor::sizes(rw, operand);
                create_mask(rw, &sizes, &dims)
            });
            (minor(operand, List::from_elem(zero, dims.len()), dims.len()), dims, mask)
        };
        let read =
            List::<usize>::from_iter((0..3).filter(|&position| position != 1 || self.kind != Kind::Pooling));
        let mut vectors = [zero; 3];
        for &position in &read {
            let padding = zero_element(rw, self.op.operand(rw, position))?;
            let (parts, dims, mask) = transfer(rw, position);
            vectors[position] = masked_read(rw, &parts, &dims, padding, mask);
        }
        for &position in &read {
            vectors[position] = transposed(rw, vectors[position], &self.orders[position]);
        }
        let result = self.slide(rw, vectors, [columns, taps], options)?;
        let result = transposed(rw, result, &inverse(&self.orders[2]));
        let (parts, _, mask) = transfer(rw, 2);
        Ok(masked_write(rw, &parts, result, mask).into_iter().collect())
    }

    /// Goes through the window. Without a stride all columns are computed at once, and otherwise one by one.
    fn slide(
        &self,
        rw: &mut Rewriter,
        [image, filter, mut output]: [Value; 3],
        [columns, taps]: [i64; 2],
        options: &Options,
    ) -> Matched<Value> {
        let step = if self.stride == 1 { columns } else { 1 };
        let starts: Vec<i64> = (0..columns).step_by(step as usize).collect();
        let along = usize::from(self.kind != Kind::Plain);
        let corner = |start: i64| {
            List::from_iter((0..self.loops[0].len()).map(|at| if at == along { start } else { 0 }))
        };
        let slice = |rw: &mut Rewriter, vector: Value, start: i64| {
            let mut lengths = List::<i64>::from_slice(sizes(rw, vector));
            lengths[along] = step;
            rw.value(ExtractStridedSlice::new(rw, vector, &corner(start), &lengths))
        };
        let mut windows = Vec::new();
        for tap in 0..taps {
            windows.extend(
                starts.iter().map(|start| slice(rw, image, start * self.stride + tap * self.dilation)),
            );
        }
        let weights: Vec<Value> = (0..taps)
            .map(|tap| if self.kind == Kind::Pooling { filter } else { part_at(rw, filter, &[tap]) })
            .collect();
        let mut sums: Vec<Value> = starts.iter().map(|&start| slice(rw, output, start)).collect();
        for (windows, weight) in windows.chunks(starts.len()).zip(weights) {
            for (sum, &window) in sums.iter_mut().zip(windows) {
                *sum = self.accumulate(rw, [window, weight, *sum], options)?;
            }
        }
        for (sum, start) in sums.into_iter().zip(starts) {
            output = rw.value(InsertStridedSlice::new(rw, sum, output, &corner(start)));
        }
        Ok(output)
    }

    fn accumulate(
        &self,
        rw: &mut Rewriter,
        [mut window, weight, mut sum]: [Value; 3],
        options: &Options,
    ) -> Matched<Value> {
        let ty = sum.ty(rw);
        let flattens = self.kind == Kind::Depthwise && options.flattens_depthwise;
        if flattens {
            [window, sum] = [window, sum].map(|vector| {
                let dims = dims_of(rw, vector);
                rw.value(ShapeCast::of([vector]).result(vector_of(
                    rw,
                    &[dims[0], (dims[1].0 * dims[2].0, false)],
                    vector.ty(rw),
                )))
            });
        }
        let window = self.casts[0].map_or(window, |cast| like(rw, cast, &[window]));
        let mut weight = self.casts[1].map_or(weight, |cast| like(rw, cast, &[weight]));
        let kind = self.accumulation.kind;
        let result = match self.kind {
            Kind::Pooling => like(rw, self.accumulation.op, &[window, sum]),
            Kind::Plain => rw.value(OuterProduct::of([window, weight, sum]).combiner(kind).result(ty)),
            Kind::Channeled => {
                let picked = [&[0, 1, 3][..], &[3, 2], &[0, 1, 2]].map(List::from_slice);
                let iterations =
                    [Iteration::Parallel, Iteration::Parallel, Iteration::Parallel, Iteration::Reduction];
                rw.value(Contract::new(rw, [window, weight, sum], &picked, &iterations).combiner(kind))
            }
            Kind::Depthwise => {
                if flattens {
                    let channels = sizes(rw, weight)[0];
                    let lanes = unrolled((sizes(rw, sum)[1], false))?.map(|lane| lane % channels);
                    weight = rw.value(Shuffle::new(rw, weight, weight, lanes.collect()));
                }
                let weight = rw.value(Broadcast::of([weight]).result(sum.ty(rw)));
                if scalar(rw, ty).is::<FloatType>(rw) {
                    rw.value(Fma::of([window, weight, sum]))
                } else {
                    let product = self.accumulation.value.defining_op(rw).or_miss("it has no product")?;
                    let product = like(rw, product, &[window, weight]);
                    like(rw, self.accumulation.op, &[product, sum])
                }
            }
        };
        Ok(if flattens { rw.value(ShapeCast::of([result]).result(ty)) } else { result })
    }
}

fn transposed(rw: &mut Rewriter, vector: Value, order: &[i64]) -> Value {
    if order.is_sorted() { vector } else { rw.value(Transpose::new(rw, vector, order.into())) }
}

/// An op of the body again, on operands of one shape.
fn like(rw: &mut Rewriter, op: Op, operands: &[Value]) -> Value {
    let mut state = op.state(rw);
    state.operands = operands.into();
    state.results[0] = vector_or_scalar(rw, &dims_of(rw, operands[0]), state.results[0]);
    rw.create_op(&state).result_at(rw, 0)
}
