//! Lowers dot products and convolutions.

use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;
use irlab_structured::tensor;

use super::scalar::{ADD, MULTIPLY};
use super::shaping::reverse;
use super::slicing::padded;
use crate::lower::build::*;
use crate::lower::convert::{convert_tensor, single_precision};
use crate::lower::finish;
use crate::lower::scalar::{Element, Kind};
use crate::shape::*;
use crate::stablehlo::dot::{Dot, Product};
use crate::stablehlo::*;
use crate::window::{Padding, Window};

/// The named products, by the loops of their operands. Loops are numbered as the result's dimensions, and then the sum.
const NAMED_PRODUCTS: &[(&str, &[i64], &[i64])] = &[
    ("linalg.dot", &[0], &[0]),
    ("linalg.matvec", &[0, 1], &[1]),
    ("linalg.vecmat", &[1], &[1, 0]),
    ("linalg.matmul", &[0, 2], &[2, 1]),
    ("linalg.batch_matvec", &[0, 1, 2], &[0, 2]),
    ("linalg.batch_vecmat", &[0, 2], &[0, 2, 1]),
    ("linalg.batch_matmul", &[0, 1, 3], &[0, 3, 2]),
];

/// The named convolutions, by the dimension numbers of their input and output, and of their kernel.
const NAMED_CONVOLUTIONS: &[(&str, &[i64], &[i64])] = &[
    ("linalg.conv_1d_nwc_wcf", &[0, 2, 1], &[1, 2, 0]),
    ("linalg.conv_1d_ncw_fcw", &[0, 1, 2], &[1, 0, 2]),
    ("linalg.conv_2d_nhwc_hwcf", &[0, 3, 1, 2], &[2, 3, 0, 1]),
    ("linalg.conv_2d_nhwc_fhwc", &[0, 3, 1, 2], &[3, 0, 1, 2]),
    ("linalg.conv_2d_nchw_fchw", &[0, 1, 2, 3], &[1, 0, 2, 3]),
    ("linalg.conv_3d_ndhwc_dhwcf", &[0, 4, 1, 2, 3], &[3, 4, 0, 1, 2]),
    ("linalg.conv_3d_ncdhw_fcdhw", &[0, 1, 2, 3, 4], &[1, 0, 2, 3, 4]),
];

fn find_named(
    table: &[(&'static str, &[i64], &[i64])],
    first: &[i64],
    second: &[i64],
) -> Option<&'static str> {
    table.iter().find(|row| row.1 == first && row.2 == second).map(|row| row.0)
}

patterns!(
    /// dot_general(a, b)  =>  `linalg.matmul` or its like, or else a `linalg.generic`
    #[roots(Dot, DotGeneral)]
    fn lower_dot(rw: &mut Rewriter, op: Contraction) -> Matched {
        let sum = Sum::start(rw, *op)?;
        let [lhs, rhs] = sum.factors;
        let numbers = op.pairing(rw);
        let [lhs_free, rhs_free] = numbers.free(rank_of(rw, lhs), rank_of(rw, rhs));
        let lhs_kept = joined(&[&numbers.lhs_batching_dimensions, &lhs_free]);
        let sizes =
            joined(&[&pick(&tensor::sizes(rw, lhs), &lhs_kept), &pick(&tensor::sizes(rw, rhs), &rhs_free)]);

        let loops = all(sizes.len() + numbers.lhs_contracting_dimensions.len());
        let (kept, summed) = loops.split_at(sizes.len());
        let (of_lhs, of_rhs) = kept.split_at(lhs_kept.len());
        let batch = &kept[..numbers.lhs_batching_dimensions.len()];
        let lhs_order = joined(&[&lhs_kept, &numbers.lhs_contracting_dimensions]);
        let rhs_order =
            joined(&[&numbers.rhs_batching_dimensions, &rhs_free, &numbers.rhs_contracting_dimensions]);
        let lhs_loops = pick(&joined(&[of_lhs, summed]), &inverse(&lhs_order));
        let rhs_loops = pick(&joined(&[batch, of_rhs, summed]), &inverse(&rhs_order));

        let zeros = filled(rw, &sizes, sum.zero)?;
        let total = match find_named(NAMED_PRODUCTS, &lhs_loops, &rhs_loops).filter(|_| summed.len() == 1) {
            Some(name) => named_op(rw, name, &[lhs, rhs], zeros, &[])?,
            None => sum.add_products(
                rw,
                zeros,
                [&lhs_loops, &rhs_loops, kept].map(|picked| picking(loops.len(), picked)),
            )?,
        };
        sum.finish(rw, total)
    }

    /// convolution(x, kernel)  =>  padding, and a named convolution or else a `linalg.generic`
    fn lower_convolution(rw: &mut Rewriter, op: Convolution) -> Matched {
        let mut sum = Sum::start(rw, **op)?;
        let numbers = op.numbers(rw);
        let windows = op.windows(rw).ok().or_miss("its window is not valid")?;
        let mut padding = List::from_elem(Padding::default(), numbers.input.len());
        for (window, &at) in windows.iter().zip(&numbers.input[2..]) {
            padding[at as usize] = window.padding;
        }
        let reversal = op.window_reversal(rw).unwrap_or_default();
        let reversed = List::from_iter(
            numbers.kernel[2..].iter().zip(reversal).filter_map(|(&at, flag)| flag.then_some(at)),
        );
        let input = padded(rw, sum.factors[0], &padding, sum.zero)?;
        sum.factors = [input, reverse(rw, sum.factors[1], &reversed)?];

        let mut sizes = statics(shape_of(rw, op.result(rw)));
        let has_groups = op.feature_group_count(rw) > 1 || op.batch_group_count(rw) > 1;
        if !has_groups {
            sizes[numbers.output[0] as usize] = tensor::size(rw, input, numbers.input[0] as usize);
            sizes[numbers.output[1] as usize] = tensor::size(rw, sum.factors[1], numbers.kernel[1] as usize);
        }
        require(
            !sizes.contains(&OpFoldResult::Static(DYNAMIC)),
            "it has groups or windows of a dynamic number",
        )?;
        let name = find_named(NAMED_CONVOLUTIONS, &numbers.input, &numbers.kernel);
        let total = match name.filter(|_| !has_groups && numbers.input == numbers.output) {
            Some(name) => {
                let zeros = filled(rw, &sizes, sum.zero)?;
                named_op(rw, name, &sum.factors, zeros, &windows)?
            }
            None => convolve(rw, op, &mut sum, &windows, sizes)?,
        };
        sum.finish(rw, total)
    }
);

/// A sum of products in the making.
struct Sum {
    op: Product,
    /// Those of the result. Floats narrower than `f32` are summed in that.
    elements: Element,
    factors: [Value; 2],
    zero: Value,
}

impl Sum {
    fn start(rw: &mut Rewriter, op: Product) -> Matched<Self> {
        let mut elements = Element::in_tensor(rw, op.result(rw))?;
        if elements.kind == Kind::Float && elements.width < 32 {
            elements = single_precision(rw);
        }
        let factors = [convert_tensor(rw, op.lhs(rw), elements)?, convert_tensor(rw, op.rhs(rw), elements)?];
        Ok(Self { op, elements, factors, zero: number(rw, elements.ty, 0.0)? })
    }

    fn add_products(&self, rw: &mut Rewriter, zeros: Value, maps: [AffineMap; 3]) -> Matched<Value> {
        let totals = generic(rw, &self.factors, &[zeros], maps.into(), &mut |rw, x| {
            let product = MULTIPLY.emit(rw, self.op.op(), self.elements, &x[..2])?;
            one(ADD.emit(rw, self.op.op(), self.elements, &[x[2], product])?)
        })?;
        Ok(totals[0])
    }

    fn finish(self, rw: &mut Rewriter, total: Value) -> Matched {
        let result = convert_tensor(rw, total, Element::in_tensor(rw, self.op.result(rw))?)?;
        finish(rw, self.op, &[result])
    }
}

/// A convolution of any layout. With groups, the output features are split into a group and a feature in it.
fn convolve(
    rw: &mut Rewriter,
    op: Convolution,
    sum: &mut Sum,
    windows: &[Window],
    mut sizes: List<OpFoldResult>,
) -> Matched<Value> {
    let numbers = op.numbers(rw);
    let groups = op.feature_group_count(rw).max(op.batch_group_count(rw));
    let rank = numbers.input.len();
    // The first loops go by the roles in `numbers.output`. Then come the input feature, the window, and the group.
    let dim = |position: usize| AffineExpr::dim(position as u32);
    let feature = rank;
    let group = 2 * rank - 1;
    let mut input = vec![dim(0), dim(feature)];
    let mut kernel = vec![dim(feature), dim(1)];
    for (at, window) in windows.iter().enumerate() {
        input.push(window.index(2 + at, feature + 1 + at));
        kernel.push(dim(feature + 1 + at));
    }
    let output = Vec::from_iter((0..rank).map(dim));
    if groups > 1 {
        let batch = static_shape(rw, op.result(rw))?[numbers.output[0] as usize];
        let features = static_shape(rw, op.rhs(rw))?[numbers.kernel[0] as usize];
        let (role, stretch) = if op.batch_group_count(rw) > 1 { (0, batch) } else { (1, features) };
        input[role] = dim(group) * stretch + input[role].clone();
    }
    let laid_out = |by_role: Vec<AffineExpr>, layout: &[i64]| {
        Vec::from_iter(inverse(layout).iter().map(|&role| by_role[role as usize].clone()))
    };
    let mut results = [
        laid_out(input, &numbers.input),
        laid_out(kernel, &numbers.kernel),
        laid_out(output, &numbers.output),
    ];
    let whole = OpFoldResult::split(&sizes).0;
    if groups > 1 {
        let split = |shape: &[i64], at: usize| {
            joined(&[&shape[..at], &[groups, shape[at] / groups], &shape[at + 1..]])
        };
        let in_kernel = numbers.kernel[1] as usize;
        let in_output = numbers.output[1] as usize;
        sum.factors[1] = reshape(rw, sum.factors[1], &split(shape_of(rw, sum.factors[1]), in_kernel));
        sizes = statics(&split(&whole, in_output));
        results[1].insert(in_kernel, dim(group));
        results[2].insert(in_output, dim(group));
    }
    let dims = group as u32 + u32::from(groups > 1);
    let zeros = filled(rw, &sizes, sum.zero)?;
    let total =
        sum.add_products(rw, zeros, results.map(|results| AffineMap { dims, symbols: 0, results }))?;
    Ok(reshape(rw, total, &whole))
}
