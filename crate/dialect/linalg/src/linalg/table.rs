//! The named ops that need no struct of their own, each with its body and its loops.

use irlab_ir::{Clause, OpSpec};
use irlab_kit::declare::Base;

use super::arithmetic::Function;
use super::body::{Body, MAX, MIN, PRODUCT, QUANTIZED, RANDOM, SUM, UNSIGNED_MAX, UNSIGNED_MIN};
use super::named::{Named, Windowed};
use super::recipe::{Recipe, loops};

/// Lists ops as `OPS`, in groups that share a summary and a family. Each has a name, a body, and unless it is
/// element-wise what [`loops!`] takes.
macro_rules! table {
    ($(#[doc = $summary:literal] $family:ident {
        $($name:literal = $body:expr $(, $loops:tt: $([$($subscripts:tt)*])+)?;)+
    })*) => {
        pub const OPS: &[OpSpec] = &[$($(OpSpec {
            name: concat!("linalg.", $name),
            summary: $summary,
            clauses: &[
                Clause::Family($family::CLAUSES),
                Clause::Interface(&Recipe { body: $body, loops: irlab_kit::__or!($(Some(loops!($loops: $([$($subscripts)*])+)))?, None) }),
            ],
        }),+),*];
    };
}

table! {
    /// Applies the function of its name to each element of its inputs.
    Named {
        "abs" = Body::Function(Function::Abs);
        "ceil" = Body::Function(Function::Ceil);
        "erf" = Body::Function(Function::Erf);
        "exp" = Body::Function(Function::Exp);
        "floor" = Body::Function(Function::Floor);
        "log" = Body::Function(Function::Log);
        "negf" = Body::Function(Function::NegF);
        "reciprocal" = Body::Function(Function::Reciprocal);
        "round" = Body::Function(Function::Round);
        "rsqrt" = Body::Function(Function::Rsqrt);
        "sqrt" = Body::Function(Function::Sqrt);
        "square" = Body::Function(Function::Square);
        "tanh" = Body::Function(Function::Tanh);
        "add" = Body::Function(Function::Add);
        "sub" = Body::Function(Function::Sub);
        "mul" = Body::Function(Function::Mul);
        "div" = Body::Function(Function::Div);
        "div_unsigned" = Body::Function(Function::DivUnsigned);
        "max" = Body::Function(Function::MaxSigned);
        "min" = Body::Function(Function::MinSigned);
        "powf" = Body::Function(Function::PowF);
        "select" = Body::Function(Function::Select);
    }

    /// Fills a matrix with pseudo-random numbers between two bounds, from a seed.
    Named {
        "fill_rng_2d" = RANDOM, (m, n): [] [] [] [m, n];
    }

    /// Adds a product of vectors or matrices to its output. A quantized one first subtracts a zero point from each.
    Named {
        "dot" = PRODUCT, (k): [k] [k] [];
        "matvec" = PRODUCT, (m, k): [m, k] [k] [m];
        "vecmat" = PRODUCT, (n, k): [k] [k, n] [n];
        "batch_matvec" = PRODUCT, (b, m, k): [b, m, k] [b, k] [b, m];
        "batch_vecmat" = PRODUCT, (b, n, k): [b, k] [b, k, n] [b, n];
        "mmt4d" = PRODUCT, (m, n, k, x, y, z): [m, k, x, z] [n, k, y, z] [m, n, x, y];
        "batch_mmt4d" = PRODUCT, (b, m, n, k, x, y, z): [b, m, k, x, z] [b, n, k, y, z] [b, m, n, x, y];
        "quantized_matmul" = QUANTIZED, (m, n, k): [m, k] [k, n] [] [] [m, n];
        "quantized_batch_matmul" = QUANTIZED, (b, m, n, k): [b, m, k] [b, k, n] [] [] [b, m, n];
    }

    /// Adds a convolution without channels to its output.
    Named {
        "conv_1d" = PRODUCT, (w, kw): [w + kw] [kw] [w];
        "conv_2d" = PRODUCT, (h, w, kh, kw): [h + kh, w + kw] [kh, kw] [h, w];
        "conv_3d" = PRODUCT, (d, h, w, kd, kh, kw): [d + kd, h + kh, w + kw] [kd, kh, kw] [d, h, w];
    }

    /// Adds a convolution to its output. The name gives the layout of image and filter, and `_q` takes zero points.
    Windowed {
        "conv_1d_nwc_wcf" = PRODUCT, (n, w, f, kw, c): [n, w + kw, c] [kw, c, f] [n, w, f];
        "conv_1d_ncw_fcw" = PRODUCT, (n, f, w, c, kw): [n, c, w + kw] [f, c, kw] [n, f, w];
        "conv_2d_nhwc_hwcf" = PRODUCT, (n, h, w, f, kh, kw, c): [n, h + kh, w + kw, c] [kh, kw, c, f] [n, h, w, f];
        "conv_2d_nhwc_hwcf_q" = QUANTIZED, (n, h, w, f, kh, kw, c): [n, h + kh, w + kw, c] [kh, kw, c, f] [] [] [n, h, w, f];
        "conv_2d_nhwc_fhwc" = PRODUCT, (n, h, w, f, kh, kw, c): [n, h + kh, w + kw, c] [f, kh, kw, c] [n, h, w, f];
        "conv_2d_nhwc_fhwc_q" = QUANTIZED, (n, h, w, f, kh, kw, c): [n, h + kh, w + kw, c] [f, kh, kw, c] [] [] [n, h, w, f];
        "conv_2d_nchw_fchw" = PRODUCT, (n, f, h, w, c, kh, kw): [n, c, h + kh, w + kw] [f, c, kh, kw] [n, f, h, w];
        "conv_2d_nchw_fchw_q" = QUANTIZED, (n, f, h, w, c, kh, kw): [n, c, h + kh, w + kw] [f, c, kh, kw] [] [] [n, f, h, w];
        "conv_2d_ngchw_fgchw" = PRODUCT, (n, g, f, h, w, c, kh, kw): [n, g, c, h + kh, w + kw] [f, g, c, kh, kw] [n, g, f, h, w];
        "conv_2d_ngchw_gfchw" = PRODUCT, (n, g, f, h, w, c, kh, kw): [n, g, c, h + kh, w + kw] [g, f, c, kh, kw] [n, g, f, h, w];
        "conv_2d_ngchw_gfchw_q" = QUANTIZED, (n, g, f, h, w, c, kh, kw): [n, g, c, h + kh, w + kw] [g, f, c, kh, kw] [] [] [n, g, f, h, w];
        "conv_2d_nhwgc_gfhwc" = PRODUCT, (n, h, w, g, f, kh, kw, c): [n, h + kh, w + kw, g, c] [g, f, kh, kw, c] [n, h, w, g, f];
        "conv_2d_nhwgc_gfhwc_q" = QUANTIZED, (n, h, w, g, f, kh, kw, c): [n, h + kh, w + kw, g, c] [g, f, kh, kw, c] [] [] [n, h, w, g, f];
        "conv_3d_ndhwc_dhwcf" = PRODUCT, (n, d, h, w, f, kd, kh, kw, c): [n, d + kd, h + kh, w + kw, c] [kd, kh, kw, c, f] [n, d, h, w, f];
        "conv_3d_ndhwc_dhwcf_q" = QUANTIZED, (n, d, h, w, f, kd, kh, kw, c): [n, d + kd, h + kh, w + kw, c] [kd, kh, kw, c, f] [] [] [n, d, h, w, f];
        "conv_3d_ncdhw_fcdhw" = PRODUCT, (n, f, d, h, w, c, kd, kh, kw): [n, c, d + kd, h + kh, w + kw] [f, c, kd, kh, kw] [n, f, d, h, w];
        "depthwise_conv_1d_nwc_wc" = PRODUCT, (n, w, c, kw): [n, w + kw, c] [kw, c] [n, w, c];
        "depthwise_conv_1d_ncw_cw" = PRODUCT, (n, w, c, kw): [n, c, w + kw] [c, kw] [n, c, w];
        "depthwise_conv_1d_nwc_wcm" = PRODUCT, (n, w, c, m, kw): [n, w + kw, c] [kw, c, m] [n, w, c, m];
        "depthwise_conv_2d_nhwc_hwc" = PRODUCT, (n, h, w, c, kh, kw): [n, h + kh, w + kw, c] [kh, kw, c] [n, h, w, c];
        "depthwise_conv_2d_nhwc_hwc_q" = QUANTIZED, (n, h, w, c, kh, kw): [n, h + kh, w + kw, c] [kh, kw, c] [] [] [n, h, w, c];
        "depthwise_conv_2d_nchw_chw" = PRODUCT, (n, h, w, c, kh, kw): [n, c, h + kh, w + kw] [c, kh, kw] [n, c, h, w];
        "depthwise_conv_2d_nhwc_hwcm" = PRODUCT, (n, h, w, c, m, kh, kw): [n, h + kh, w + kw, c] [kh, kw, c, m] [n, h, w, c, m];
        "depthwise_conv_2d_nhwc_hwcm_q" = QUANTIZED, (n, h, w, c, m, kh, kw): [n, h + kh, w + kw, c] [kh, kw, c, m] [] [] [n, h, w, c, m];
        "depthwise_conv_3d_ndhwc_dhwc" = PRODUCT, (n, d, h, w, kd, kh, kw, c): [n, d + kd, h + kh, w + kw, c] [kd, kh, kw, c] [n, d, h, w, c];
        "depthwise_conv_3d_ncdhw_cdhw" = PRODUCT, (n, d, h, w, kd, kh, kw, c): [n, c, d + kd, h + kh, w + kw] [c, kd, kh, kw] [n, c, d, h, w];
        "depthwise_conv_3d_ndhwc_dhwcm" = PRODUCT, (n, d, h, w, m, kd, kh, kw, c): [n, d + kd, h + kh, w + kw, c] [kd, kh, kw, c, m] [n, d, h, w, c, m];
    }

    /// Combines each window of an image into its output. The second input gives only the window's shape.
    Windowed {
        "pooling_nwc_sum" = SUM, (n, w, c, kw): [n, w + kw, c] [kw] [n, w, c];
        "pooling_nwc_max" = MAX, (n, w, c, kw): [n, w + kw, c] [kw] [n, w, c];
        "pooling_nwc_min" = MIN, (n, w, c, kw): [n, w + kw, c] [kw] [n, w, c];
        "pooling_nwc_max_unsigned" = UNSIGNED_MAX, (n, w, c, kw): [n, w + kw, c] [kw] [n, w, c];
        "pooling_nwc_min_unsigned" = UNSIGNED_MIN, (n, w, c, kw): [n, w + kw, c] [kw] [n, w, c];
        "pooling_ncw_sum" = SUM, (n, c, w, kw): [n, c, w + kw] [kw] [n, c, w];
        "pooling_ncw_max" = MAX, (n, c, w, kw): [n, c, w + kw] [kw] [n, c, w];
        "pooling_nhwc_sum" = SUM, (n, h, w, c, kh, kw): [n, h + kh, w + kw, c] [kh, kw] [n, h, w, c];
        "pooling_nhwc_max" = MAX, (n, h, w, c, kh, kw): [n, h + kh, w + kw, c] [kh, kw] [n, h, w, c];
        "pooling_nhwc_min" = MIN, (n, h, w, c, kh, kw): [n, h + kh, w + kw, c] [kh, kw] [n, h, w, c];
        "pooling_nhwc_max_unsigned" = UNSIGNED_MAX, (n, h, w, c, kh, kw): [n, h + kh, w + kw, c] [kh, kw] [n, h, w, c];
        "pooling_nhwc_min_unsigned" = UNSIGNED_MIN, (n, h, w, c, kh, kw): [n, h + kh, w + kw, c] [kh, kw] [n, h, w, c];
        "pooling_nchw_sum" = SUM, (n, c, h, w, kh, kw): [n, c, h + kh, w + kw] [kh, kw] [n, c, h, w];
        "pooling_nchw_max" = MAX, (n, c, h, w, kh, kw): [n, c, h + kh, w + kw] [kh, kw] [n, c, h, w];
        "pooling_ndhwc_sum" = SUM, (n, d, h, w, c, kd, kh, kw): [n, d + kd, h + kh, w + kw, c] [kd, kh, kw] [n, d, h, w, c];
        "pooling_ndhwc_max" = MAX, (n, d, h, w, c, kd, kh, kw): [n, d + kd, h + kh, w + kw, c] [kd, kh, kw] [n, d, h, w, c];
        "pooling_ndhwc_min" = MIN, (n, d, h, w, c, kd, kh, kw): [n, d + kd, h + kh, w + kw, c] [kd, kh, kw] [n, d, h, w, c];
    }
}
