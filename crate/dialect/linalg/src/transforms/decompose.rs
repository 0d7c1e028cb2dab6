//! Takes a convolution or a pooling over two dimensions to one over one, if its window and its output have a single
//! row or a single column.

use irlab_ir::OPERAND_SIZES;
use irlab_ir::affine::AffineExpr;
use irlab_kit::prelude::*;
use irlab_kit::slice::keep;
use irlab_structured::tensor::{self, ExtractSlice};

use super::indices::{ONE, loops_in};
use super::slices::{insert, prefix};
use crate::linalg::{self, Structured};

/// The interface of an op over two dimensions: the name of the same op over one.
pub struct OverOneDimension(pub &'static str);

macro_rules! counterparts {
    ($($two:literal => $one:literal,)*) => {
        pub const ATTACHMENTS: &[Attachment] =
            &[$(Attachment::to_name(concat!("linalg.", $two), &OverOneDimension(concat!("linalg.", $one)))),*];
    };
}

counterparts! {
    "conv_2d" => "conv_1d",
    "conv_2d_nhwc_hwcf" => "conv_1d_nwc_wcf",
    "conv_2d_nchw_fchw" => "conv_1d_ncw_fcw",
    "depthwise_conv_2d_nhwc_hwc" => "depthwise_conv_1d_nwc_wc",
    "pooling_nhwc_sum" => "pooling_nwc_sum",
    "pooling_nhwc_max" => "pooling_nwc_max",
    "pooling_nhwc_min" => "pooling_nwc_min",
    "pooling_nhwc_max_unsigned" => "pooling_nwc_max_unsigned",
    "pooling_nhwc_min_unsigned" => "pooling_nwc_min_unsigned",
    "pooling_nchw_sum" => "pooling_ncw_sum",
    "pooling_nchw_max" => "pooling_ncw_max",
}

pub fn decompose(rw: &mut Rewriter, op: Structured) -> Matched<Op> {
    let OverOneDimension(name) =
        op.interface(rw).or_miss("it is not a convolution or a pooling over two dimensions")?;
    require(op.is_on_tensors(rw), "it works on buffers")?;
    let indexing = op.indexing(rw);
    let extents = op.static_extents(rw, &indexing).or_miss("a loop has no size")?;
    let loops_of = |index: &AffineExpr| loops_in(index, &indexing.maps[0]);
    let windows: Vec<List<usize>> =
        indexing.maps[0].results.iter().map(loops_of).filter(|loops| loops.len() == 2).collect();
    let dropped = windows.iter().position(|loops| loops.iter().all(|&at| extents[at] == 1));
    let dropped = dropped
        .filter(|_| windows.len() == 2)
        .or_miss("its window and its output have several rows and several columns")?;

    rw.focus(op.op());
    let mut state = OpState::new(rw, rw.op_kind(name));
    let mut slices = Vec::new();
    for (operand, map) in op.operands(rw).into_iter().zip(&indexing.maps) {
        let is_kept: List<bool> = map
            .results
            .iter()
            .map(|index| !loops_of(index).iter().any(|at| windows[dropped].contains(at)))
            .collect();
        let sizes = tensor::sizes(rw, operand)
            .into_iter()
            .zip(&is_kept)
            .map(|(size, &is_kept)| if is_kept { size } else { ONE });
        let slice = prefix(sizes.collect());
        let ty = tensor::with_shape(rw, operand.ty(rw), &keep(shape_of(rw, operand), &is_kept));
        state.operands.push(rw.folded(slice.draft::<ExtractSlice>(operand, ty)));
        slices.push(slice);
    }
    for property in ["strides", "dilations"]
        .into_iter()
        .filter(|name| op.def(rw).property_index(name.as_bytes()).is_some())
    {
        let given = op.attribute(rw, property).and_then(|factors| factors.get::<DenseElementsAttr>(rw));
        let factor = given.and_then(|factors| factors.value(rw, 1 - dropped as i64)?.int(rw).cloned());
        let ty = irlab_structured::vector::vector_of(rw, &[(1, false)], rw.int_type(64));
        state.set(
            rw,
            property,
            DenseElementsAttr::from_ints(rw, ty, [factor.unwrap_or(Int::new(64, 1))]).intern(rw),
        );
    }
    state.set(rw, OPERAND_SIZES, rw.int_array(32, [2, 1]));
    state.results.push(state.operands[2].ty(rw));
    linalg::complete_named(rw, &mut state).ok().or_miss("its elements cannot be converted")?;
    let new = rw.create_op(&state);
    let result = insert(rw, new.result_at(rw, 0), op.outputs(rw)[0], &slices[2]);
    rw.replace(op, [result])?;
    Ok(new)
}
