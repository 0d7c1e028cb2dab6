//! Random schedules, with sizes that do not divide: each keeps the meaning, and a transform that fails does no harm.

use fastrand::Rng;

use crate::{check, seeds};

const HANDLE: &str = "!transform.any_op";

/// A function of one structured op.
struct Payload {
    text: String,
    /// For each loop, whether it is a reduction.
    reduces: Vec<bool>,
    extents: Vec<usize>,
}

fn payload(rng: &mut Rng) -> Payload {
    let [a, b, c, d] = [(); 4].map(|()| rng.usize(2..6));
    // Integers, as the order of a sum of floats shows in its result.
    let (name, inputs, output, rest, loops) = match rng.u8(..4) {
        0 => {
            ("matmul", vec![vec![a, c], vec![c, b]], vec![a, b], "", vec![(a, false), (b, false), (c, true)])
        }
        1 => {
            let loops = vec![(1, false), (a, false), (b, false), (c, true), (d, true)];
            let (name, stride) =
                [("conv_1d_nwc_wcf", 1), ("conv_1d_nwc_wcf {strides = dense<3> : tensor<1xi64>}", 3)]
                    [rng.usize(..2)];
            (name, vec![vec![1, (a - 1) * stride + c, d], vec![c, d, b]], vec![1, a, b], "", loops)
        }
        2 => {
            let loops = vec![(a, false), (b, false), (c, true), (d, true)];
            ("conv_2d", vec![vec![a + c - 1, b + d - 1], vec![c, d]], vec![a, b], "", loops)
        }
        _ => (
            "reduce { arith.addi }",
            vec![vec![a, b]],
            vec![a],
            "dimensions = [1]",
            vec![(a, false), (b, true)],
        ),
    };
    let ty = |shape: &Vec<usize>| {
        format!("tensor<{}i32>", String::from_iter(shape.iter().map(|n| format!("{n}x"))))
    };
    let (types, result) = (Vec::from_iter(inputs.iter().map(ty)), ty(&output));
    let names = Vec::from_iter((0..types.len()).map(|at| format!("%in{at}"))).join(", ");
    let arguments = String::from_iter(types.iter().enumerate().map(|(at, ty)| format!("%in{at}: {ty}, ")));
    let end = if rest.is_empty() { format!("-> {result}") } else { rest.into() };
    let text = format!(
        "func.func @f({arguments}%out: {result}) -> {result} {{\n\
         %r = linalg.{name} ins({names} : {}) outs(%out : {result}) {end}\n\
         return %r : {result}\n}}\n",
        types.join(", ")
    );
    let (extents, reduces) = loops.into_iter().unzip();
    Payload { text, reduces, extents }
}

/// One transform of `%op`. Only the last may change what the loops are.
fn transform(rng: &mut Rng, payload: &Payload, is_last: bool) -> String {
    let mut sizes = |may_tile: &dyn Fn(bool) -> bool| {
        Vec::from_iter(
            payload.reduces.iter().map(|&reduces| if may_tile(reduces) { rng.usize(0..4) } else { 0 }),
        )
    };
    let (any, parallel, reduced) = (sizes(&|_| true), sizes(&|reduces| !reduces), sizes(&|reduces| reduces));
    let count = |sizes: &[usize]| sizes.iter().filter(|&&size| size > 0).count();
    let covering = Vec::from_iter(payload.extents.iter().zip(&any).map(|(extent, more)| extent + more));
    let dimension = rng.usize(..any.len());
    let (text, results) = match rng.u8(..if is_last { 10 } else { 5 }) {
        0 | 1 => (format!("tile_using_for %op tile_sizes {any:?}"), 1 + count(&any)),
        2 if count(&parallel) > 0 => (format!("tile_using_forall %op tile_sizes {parallel:?}"), 2),
        3 if count(&parallel) > 0 => (format!("tile_using_forall %op num_threads {parallel:?}"), 2),
        2..=4 => {
            return format!(
                "%new = transform.structured.split %op after 1 {{dimension = {dimension}}} : {HANDLE}"
            );
        }
        5 => return format!("transform.structured.vectorize %op vector_sizes {covering:?} : {HANDLE}"),
        6 => (format!("tile_reduction_using_for %op by tile_sizes = {reduced:?}"), 4),
        7 => (format!("pack %op packed_sizes = {any:?}"), 1),
        8 => {
            let zeros = vec!["0 : i32"; payload.text.matches("%in").count() / 2 + 1].join(", ");
            let padded = format!("padding_values = [{zeros}], padding_dimensions = [{dimension}]");
            (format!("pad %op pad_to_multiple_of [4] {{{padded}}}"), 3)
        }
        _ => ("generalize %op".into(), 1),
    };
    format!(
        "%new:{results} = transform.structured.{text} : ({HANDLE}) -> ({})",
        vec![HANDLE; results].join(", ")
    )
}

#[test]
fn random_schedules_keep_the_meaning() {
    let (mut all, mut changed) = (0, 0);
    for seed in seeds(30) {
        let mut rng = Rng::with_seed(seed);
        let payload = payload(&mut rng);
        let count = rng.usize(1..4);
        let steps = String::from_iter((1..=count).map(|step| {
            format!(
                "transform.sequence %root : {HANDLE} failures(suppress) {{\n^bb0(%scope: {HANDLE}):\n\
                 %op = transform.structured.match interface{{LinalgOp}} in %scope : ({HANDLE}) -> {HANDLE}\n{}\n}}\n",
                transform(&mut rng, &payload, step == count)
            )
        }));
        let source = format!(
            "{}module attributes {{transform.with_named_sequence}} {{\n\
             transform.named_sequence @__transform_main(%root: {HANDLE} {{transform.readonly}}) {{\n\
             {steps}transform.yield\n}}\n}}",
            payload.text
        );
        let (trace, compared) = check(&source, "transform-interpreter");
        all += 1;
        changed += usize::from(compared > 0 && trace.contains("transform.structured."));
    }
    assert!(
        changed * 4 >= all * 3,
        "only {changed} of {all} schedules changed a program that was then compared"
    );
}
