//! The ops that stand for several structured ones.

use irlab_ir::EffectKind::{Read, Write};
use irlab_kit::destination::{self, DestinationStyle};
use irlab_kit::prelude::*;
use irlab_structured::memref::{have_one_shape, skip_casts};
use irlab_structured::tensor::with_shape;

use super::bufferize;
use super::structured::Shaped;

keywords! {
    /// the sizes of an output tile and of a filter
    Fmr: 32 { F23: "F_2_3", F43: "F_4_3", F25: "F_2_5" }
}

families! {
    /// One step of a convolution by Winograd's method.
    Winograd {
        operands: { input: RankedTensor, output: RankedTensor }
        results: { result: RankedTensor }
        properties: { fmr: Fmr }
        format: "attr-dict `fmr` `(` $fmr `)` `ins` `(` $input `:` type($input) `)` `outs` `(` $output `:` type($output) `)` `->` type($result)",
        verify: verify_winograd,
        verify: destination::verify,
        implements: DestinationStyle(|_, _| 1..2),
    }
}

ops! {
    /// Normalizes the exponentials of its input along one dimension, so that they sum to 1.
    Softmax = "linalg.softmax" {
        operands: { input: Shaped, output: Shaped }
        results: { results: [RankedTensor] }
        properties: { dimension: Int64 }
        format: "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` \
            `outs` `(` $output `:` type($output) `)` (`->` type($results)^)?",
        verify: verify_softmax,
        verify: destination::verify,
        effects: |ir, op: Op| effects_on(&[(Read, 0), (Read, 1), (Write, 1)])(ir, op).into_iter().filter(|_| op.results(ir).len() == 0).collect(),
        fold: skip_casts(0),
        implements: DestinationStyle(|_, _| 1..2),
        implements: bufferize::OVERWRITING,
    }

    /// Transforms the filter of a convolution.
    WinogradFilter = "linalg.winograd_filter_transform": Winograd {}
    /// Transforms each tile of the image of a convolution.
    WinogradInput = "linalg.winograd_input_transform": Winograd {}
    /// Transforms the products of tiles and filter back into the result of a convolution.
    WinogradOutput = "linalg.winograd_output_transform": Winograd {}
}

fn verify_softmax(ir: &Ir, op: Softmax) -> Result {
    let input = op.input(ir);
    let output = op.output(ir);
    let fits = have_one_shape(shape_of(ir, input), shape_of(ir, output))
        && input.ty(ir).element(ir) == output.ty(ir).element(ir);
    ensure!(fits, "has an output, {}, that is incompatible with its input, {}", output.ty(ir), input.ty(ir));
    ensure!(
        (0..shape_of(ir, input).len() as i64).contains(&op.dimension(ir)),
        "has an incorrect dimension for {}",
        input.ty(ir)
    );
    Ok(())
}

fn verify_winograd(ir: &Ir, op: Winograd) -> Result {
    let (m, r) = [(2, 3), (4, 3), (2, 5)][op.fmr(ir) as usize];
    let tile = m + r - 1;
    let given = shape_of(ir, op.output(ir));
    let ty = op.output(ir).ty(ir);
    let wanted = match (op.name(ir), shape_of(ir, op.input(ir)), given) {
        (WinogradFilter::NAME, &[f, h, w, c], _) => {
            ensure!(
                [h, w].iter().all(|&size| size == r || size == 1) && h.max(w) == r,
                "expects a filter whose height and width are {} or 1, and not both 1",
                r
            );
            vec![if h == r { tile } else { 1 }, if w == r { tile } else { 1 }, c, f]
        }
        (WinogradInput::NAME, &[n, h, w, c], &[alpha_h, alpha_w, ..]) => {
            let side = |size: i64, alpha| {
                if size == DYNAMIC {
                    (tile, DYNAMIC)
                } else if alpha == 1 {
                    (1, size)
                } else {
                    (tile, (size - (r - 1)).max(0) / m)
                }
            };
            let h = side(h, alpha_h);
            let w = side(w, alpha_w);
            vec![h.0, w.0, h.1, w.1, n, c]
        }
        (WinogradOutput::NAME, &[alpha_h, alpha_w, h, w, n, f], _) => {
            ensure!(
                [alpha_h, alpha_w].iter().all(|alpha| [1, tile, DYNAMIC].contains(alpha)),
                "expects input tiles whose height and width are {} or 1",
                tile
            );
            let side =
                |tiles, alpha| irlab_structured::memref::times(tiles, if alpha == tile { m } else { alpha });
            vec![n, side(h, alpha_h), side(w, alpha_w), f]
        }
        _ => bail!("cannot transform {} into {}: a rank is wrong", op.input(ir).ty(ir), ty),
    };
    let wanted = with_shape(ir, op.input(ir).ty(ir), &wanted);
    ensure!(
        wanted.element(ir) == ty.element(ir) && irlab_structured::tensor::may_have_one_shape(ir, wanted, ty),
        "expected its output to be {}, not {}",
        wanted,
        ty
    );
    Ok(())
}
