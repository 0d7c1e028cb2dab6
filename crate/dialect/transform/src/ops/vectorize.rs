//! The ops that take structured ops to vectors.

use irlab_kit::passes::{Greedy, Traversal};
use irlab_linalg::passes::to_linalg::DECOMPOSE_PAD;
use irlab_linalg::transforms::bounds::{Side, bound};
use irlab_linalg::transforms::vectorize::{self, Options, VECTORIZE_COPY, pad_patterns};
use irlab_structured::vector::{self, TransferRead, TransferWrite, lower, to_contract};
use irlab_structured::{affine, scf};

use super::pattern_sets::{canonical_of, slices_into_transfers};
use super::sizes::*;
use super::*;

ops! {
    /// Turns ops into reads, arithmetic on vectors, and writes. With sizes, lanes beyond the operands are masked off.
    Vectorize = "transform.structured.vectorize": Consuming {
        operands: { vector_sizes: [Held] }
        properties: {
            static_vector_sizes: Optional(Sizes),
            vectorize_nd_extract: Flag,
            assume_dynamic_dims_match_vec_sizes: Flag,
            create_named_contraction: Flag,
            scalable_sizes: Optional(Scalable),
        }
        syntax: (parse, print),
        verify: verify,
        implements: apply!(vectorize_ops),
    }

    /// Vectorizes all that can be in some functions, and tidies up the result.
    VectorizeChildren = "transform.structured.vectorize_children_and_apply_patterns": Functional {
        results: { transformed: OpHandle }
        properties: {
            fold_type_extensions_into_contract: Flag,
            vectorize_padding: Flag,
            vectorize_nd_extract: Flag,
            flatten_1d_depthwise_conv: Flag,
            disable_multi_reduction_to_contract_patterns: Flag,
            disable_transfer_permutation_map_lowering_patterns: Flag,
        }
        implements: apply!(vectorize_children),
    }

    /// Keeps a vector in a value while a loop runs, where each iteration reads it from a buffer and writes it back.
    HoistTransfers = "transform.structured.hoist_redundant_vector_transfers": Functional {
        results: { transformed: OpHandle }
        properties: { verify_non_zero_trip: Flag }
        implements: apply!(hoist_transfers),
    }
}

/// `%op vector_sizes [4, %n, [8]] : a, n`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let mut operands = List::from_slice(&[p.operand()?]);
    if p.eat("vector_sizes") {
        parse_scalable(p, state, "static_vector_sizes", &mut operands)?;
    }
    p.attr_dict(state)?;
    syntax::parse_types(p, state, &operands)
}

fn print(p: &mut Printer, ir: &Ir, op: Vectorize) {
    p.put(" ").put(op.target(ir));
    if let Some(sizes) = op.static_vector_sizes(ir).filter(|sizes| !sizes.is_empty()) {
        print_scalable(
            p.put(" vector_sizes "),
            &sizes,
            &op.vector_sizes(ir),
            &op.scalable_sizes(ir).unwrap_or_default(),
        );
    }
    syntax::print_types(p.attr_dict(op.op(), &["static_vector_sizes", "scalable_sizes"]), ir, op.op());
}

fn verify(ir: &Ir, op: Vectorize) -> Result {
    let sizes = op.static_vector_sizes(ir).unwrap_or_default();
    ensure!(
        op.scalable_sizes(ir).unwrap_or_default().len() == sizes.len(),
        "expected the same number of vector sizes and scalable sizes"
    );
    verify_sizes(&sizes, &op.vector_sizes(ir))
}

fn vectorize_ops(it: &mut Interpreter, rw: &mut Rewriter, op: Vectorize) -> Outcome {
    let sizes = sizes_by_target(
        it,
        rw,
        op.op(),
        &op.static_vector_sizes(rw).unwrap_or_default(),
        &op.vector_sizes(rw),
    )?;
    let outcome = it.each(rw, op.op(), "vectorize", &mut |rw, target| {
        let options = Options {
            sizes: sizes
                .constants(rw, target)?
                .into_iter()
                .zip(op.scalable_sizes(rw).unwrap_or_default())
                .collect(),
            takes_any_extract: op.vectorize_nd_extract(rw),
            flattens_depthwise: false,
            assumes_full_vectors: op.assume_dynamic_dims_match_vec_sizes(rw),
            makes_contraction: op.create_named_contraction(rw),
        };
        vectorize::vectorize(rw, target, &options).map(|()| Vec::new())
    });
    // MLIR places this error at the op of the payload.
    outcome.map_err(|failure| match failure {
        Failure::Silenceable(mut error) => {
            let target = error.notes.pop().and_then(|(_, span)| span);
            error.at(target).note(op.span(rw), message!("it is to be vectorized here")).into()
        }
        definite => definite,
    })
}

fn vectorize_children(it: &mut Interpreter, rw: &mut Rewriter, op: VectorizeChildren) -> Outcome {
    let options = Options {
        takes_any_extract: op.vectorize_nd_extract(rw),
        flattens_depthwise: op.flatten_1d_depthwise_conv(rw),
        ..Options::default()
    };
    let sets = [
        (true, vec![vectorize::pattern(options)]),
        (!op.disable_transfer_permutation_map_lowering_patterns(rw), lower::permutation::PATTERNS.concat()),
        (!op.disable_multi_reduction_to_contract_patterns(rw), to_contract::patterns()),
        (true, vector::sink::patterns()),
        (true, canonical_of(rw, &[TransferRead::NAME, TransferWrite::NAME])),
        (true, slices_into_transfers()),
        (true, [VECTORIZE_COPY, lower::unroll::SPELL_OUT_STEP].concat()),
        (op.fold_type_extensions_into_contract(rw), to_contract::EXTENSION.into()),
        (op.vectorize_padding(rw), [&pad_patterns::PATTERNS.concat(), DECOMPOSE_PAD].concat()),
    ];
    let greedy = Greedy::new(
        rw,
        sets.into_iter().filter(|(is_on, _)| *is_on).flat_map(|(_, set)| set),
        Traversal::BottomUp,
    );
    it.each(rw, op.op(), "vectorize", &mut |rw, target| {
        require(
            target.has(rw, Trait::IsolatedFromAbove),
            "this requires isolated-from-above targets, such as functions",
        )?;
        greedy.apply(rw, target);
        just(target)
    })
}

fn is_sure_to_run(ir: &Ir, around: Op) -> bool {
    if let Some(op) = around.cast::<affine::For>(ir) {
        return op
            .lower(ir)
            .as_constant()
            .zip(op.upper(ir).as_constant())
            .is_some_and(|(lower, upper)| lower < upper);
    }
    around.cast::<scf::For>(ir).is_some_and(|op| {
        let start = bound(ir, OpFoldResult::Dynamic(op.lower(ir)), Side::Upper);
        start
            .zip(bound(ir, OpFoldResult::Dynamic(op.upper(ir)), Side::Lower))
            .is_some_and(|(start, end)| start < end)
    })
}

fn hoist_transfers(it: &mut Interpreter, rw: &mut Rewriter, op: HoistTransfers) -> Outcome {
    let must_run = op.verify_non_zero_trip(rw);
    it.each(rw, op.op(), "hoist from", &mut |rw, target| {
        require(target.is::<irlab_base::func::Func>(rw), "it is not a `func.func`")?;
        vector::hoist::hoist_transfers(rw, target, &|ir, around| !must_run || is_sure_to_run(ir, around));
        just(target)
    })
}
