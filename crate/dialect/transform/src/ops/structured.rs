//! The ops that restate, pad, pack and promote structured ops.

use irlab_linalg::linalg::{self, Generic, specialize::specialize};
use irlab_linalg::passes::to_loops::{LoopKind, generalize_named, lower};
use irlab_linalg::transforms::interchange::{interchange, is_permutation};
use irlab_linalg::transforms::{decompose::decompose, destination::rewrite_in_destination_style};
use irlab_linalg::transforms::{lower_pack, pack::pack, pad, promote};
use irlab_structured::bufferization::MaterializeInDestination;
use irlab_structured::tensor;

use super::sizes::*;
use super::*;

property_kinds! {
    /// `"bufferization.materialize_in_destination"`, `"linalg.copy"` or `"none"`
    CopyBack -> pad::CopyBack = |cx, attr| match &*attr.string(cx)?.text(cx) {
        MaterializeInDestination::NAME => Some(pad::CopyBack::Materialize),
        linalg::Copy::NAME => Some(pad::CopyBack::LinalgCopy),
        other => (other == "none").then_some(pad::CopyBack::None),
    }, default: |cx| cx.string_attr(cx.name(MaterializeInDestination::NAME));
}

families! {
    /// Replaces each op by one other.
    Restating: Functional { results: { transformed: OpHandle } }
}

ops! {
    /// Turns named ops into `linalg.generic`.
    Generalize = "transform.structured.generalize": Restating {
        implements: Apply(|it, rw, op| it.each(rw, op, "generalize", &mut generalize)),
    }

    /// Turns a `linalg.generic` into the named op that does the same.
    Specialize = "transform.structured.specialize": Restating {
        implements: Apply(|it, rw, op| it.each(rw, op, "specialize", &mut |rw, target| match target.cast::<Generic>(rw) {
            Some(generic) => just(specialize(rw, generic)?),
            None => just(structured(rw, target)?),
        })),
    }

    /// Takes a convolution or a pooling with a single row or column to one dimension.
    Decompose = "transform.structured.decompose": Restating {
        implements: Apply(|it, rw, op| it.each(rw, op, "decompose", &mut |rw, target| just(decompose(rw, structured(rw, target)?)?))),
    }

    /// Has an op that makes a tensor write to a destination.
    ToDestinationStyle = "transform.structured.rewrite_in_destination_passing_style": Restating {
        implements: Apply(|it, rw, op| it.each(rw, op, "rewrite", &mut |rw, target| just(rewrite_in_destination_style(rw, target)?))),
    }

    /// Turns structured ops on buffers into loops, and gives those.
    ConvertToLoops = "transform.structured.convert_to_loops": Restating {
        implements: Apply(|it, rw, op| it.each(rw, op, "lower", &mut |rw, target| Ok(vec![to_loops(rw, target)?]))),
    }

    /// Changes the order of the loops of a `linalg.generic`.
    Interchange = "transform.structured.interchange": Consuming {
        results: { transformed: OpHandle }
        properties: { iterator_interchange: Optional(Sizes) }
        format: "$target (`iterator_interchange` `=` $iterator_interchange^)? attr-dict `:` functional-type(operands, results)",
        verify: verify_interchange,
        implements: apply!(interchange_loops),
    }

    /// Pads the operands of structured ops to static sizes.
    Pad = "transform.structured.pad": Consuming {
        operands: { pad_to_multiple_of: [Held] }
        results: { padded: OpHandle, pad: OpHandle, copy: OpHandle }
        properties: {
            padding_values: Attributes,
            padding_dimensions: NumberList,
            static_pad_to_multiple_of: Optional(Sizes),
            nofold_flags: NumberList,
            transpose_paddings: Attributes,
            copy_back_op: CopyBack,
            use_prescribed_tensor_shapes: Flag,
        }
        format: "$target (`pad_to_multiple_of` ` ` `[` mixed($pad_to_multiple_of, $static_pad_to_multiple_of)^ `]`)? \
            (`use_prescribed_tensor_shapes` $use_prescribed_tensor_shapes^)? attr-dict `:` functional-type(operands, results)",
        verify: verify_pad,
        implements: NAMED_GROUPS,
        implements: apply!(pad_operands),
    }

    /// Has structured ops work on contiguous copies of their subviews.
    Promote = "transform.structured.promote": Restating {
        properties: {
            operands_to_promote: NumberList,
            use_full_tile_buffers: Attributes,
            use_full_tiles_by_default: Flag,
            use_original_subview_size: Flag,
            use_alloca: Flag,
            memory_space: Optional(AnyAttr),
            mapping: Optional(Array),
            alignment: Optional(Int64),
        }
        implements: apply!(promote_operands),
    }

    /// Has a structured op work on operands whose tiles are their innermost dimensions.
    Pack = "transform.structured.pack": Consuming {
        operands: { packed_sizes: [OpHandle] }
        results: { packed_op: OpHandle }
        properties: { static_packed_sizes: Sizes }
        format: "$target `packed_sizes` `=` `[` mixed($packed_sizes, $static_packed_sizes) `]` attr-dict `:` functional-type(operands, results)",
        verify: |ir: &Ir, op: Pack| verify_sizes(&op.static_packed_sizes(ir), &op.packed_sizes(ir)),
        implements: apply!(pack_operands),
    }

    /// Turns a `linalg.pack` into a pad, an expansion and a transpose.
    LowerPack = "transform.structured.lower_pack": Functional {
        results: { pad_op: OpHandle, expand_shape_op: OpHandle, transpose_op: OpHandle }
        properties: { may_insert as "lowerPadLikeWithInsertSlice": BoolOrTrue }
        verify: |ir: &Ir, op: Op| verify_names(ir, op, &[linalg::Pack::NAME, tensor::Pad::NAME, tensor::ExpandShape::NAME, linalg::Transpose::NAME]),
        implements: NAMED_GROUPS,
        implements: apply!(lower_packs),
    }

    /// Turns a `linalg.unpack` into a transpose, a collapse and a slice.
    LowerUnPack = "transform.structured.lower_unpack": Functional {
        results: { empty_op: OpHandle, transpose_op: OpHandle, collapse_shape_op: OpHandle, extract_slice_op: OpHandle }
        properties: { may_extract as "lowerUnpadLikeWithExtractSlice": BoolOrTrue }
        verify: |ir: &Ir, op: Op| verify_names(ir, op, &[linalg::UnPack::NAME, tensor::Empty::NAME, linalg::Transpose::NAME, tensor::CollapseShape::NAME, tensor::ExtractSlice::NAME]),
        implements: NAMED_GROUPS,
        implements: apply!(lower_unpacks),
    }
}

/// Checks the names in the types of the operand and of the results.
fn verify_names(ir: &Ir, op: Op, names: &[&str]) -> Result {
    op.operands(ir)
        .into_iter()
        .chain(op.results(ir))
        .zip(names)
        .try_for_each(|(handle, name)| expect_handle_to(ir, handle, name))
}

fn generalize(rw: &mut Rewriter, target: Op) -> Matched<Vec<Vec<Op>>> {
    if target.is::<Generic>(rw) { just(target) } else { just(generalize_named(rw, structured(rw, target)?)?) }
}

fn verify_interchange(ir: &Ir, op: Interchange) -> Result {
    ensure!(
        is_permutation(&op.iterator_interchange(ir).unwrap_or_default()),
        "expects iterator_interchange to be a permutation"
    );
    Ok(())
}

fn interchange_loops(it: &mut Interpreter, rw: &mut Rewriter, op: Interchange) -> Outcome {
    let order = op.iterator_interchange(rw).unwrap_or_default();
    it.each(rw, op.op(), "interchange", &mut |rw, target| {
        let generic = target.cast(rw).or_miss("it is not a `linalg.generic`: generalize it first")?;
        if !order.is_empty() {
            interchange(rw, generic, &order)?;
        }
        just(target)
    })
}

fn verify_pad(ir: &Ir, op: Pad) -> Result {
    let multiples = op.static_pad_to_multiple_of(ir).unwrap_or_default();
    let loops = op.padding_dimensions(ir);
    verify_sizes(&multiples, &op.pad_to_multiple_of(ir))?;
    ensure!(
        op.nofold_flags(ir).iter().all(|flag| (0..=1).contains(flag)),
        "expects nofold_flags to contain booleans (0/1)"
    );
    ensure!(loops.iter().all(|&at| at >= 0), "expects padding_dimensions to contain positive integers");
    ensure!(
        multiples.is_empty() || multiples.len() == loops.len(),
        "expects as many multiples as padding_dimensions"
    );
    let are_orders = op
        .transpose_paddings(ir)
        .iter()
        .all(|&order| NumberList::decode(ir, order).is_some_and(|order| is_permutation(&order)));
    ensure!(are_orders, "expects each of transpose_paddings to be a permutation");
    Ok(())
}

fn zero_of(cx: &Context, element: Type) -> Matched<Attr> {
    match element.float_format(cx) {
        Some(format) => Ok(cx.float_attr(Float::from_f64(format, 0.0))),
        None => splat(cx, element, 0).or_miss("its elements have no zero"),
    }
}

/// A padding value as a constant of an element type. It may be given as text.
fn padding_value(cx: &Context, given: Attr, element: Type) -> Matched<Attr> {
    let Some(text) = given.string(cx).map(|text| text.text(cx)) else {
        let fits = given.ty(cx).is_none_or(|ty| ty == element);
        return fits
            .then_some(given)
            .or_miss("a padding value does not have the element type of its operand");
    };
    let mut reader = Reader::new(cx, cx.add_file("padding", &text, (1, 1)), &text, false);
    let parsed = reader.attr_of_type(element).ok().filter(|parsed| parsed.ty(cx) == Some(element));
    parsed.or_miss("a padding value does not parse to the element type of its operand")
}

fn pad_operands(it: &mut Interpreter, rw: &mut Rewriter, op: Pad) -> Outcome {
    let multiples = sizes_by_target(
        it,
        rw,
        op.op(),
        &op.static_pad_to_multiple_of(rw).unwrap_or_default(),
        &op.pad_to_multiple_of(rw),
    )?;
    let transposes = |&order: &Attr| NumberList::decode(rw, order).is_some_and(|order| !order.is_sorted());
    if op.transpose_paddings(rw).iter().any(transposes) {
        let warning = error!(
            "`transpose_paddings` has no effect, as in MLIR, where only the hoisting of a pad transposes it"
        );
        tell(rw, irlab_ir::Severity::Warning, op.op(), warning);
    }
    let nofold: List<bool> = op.nofold_flags(rw).iter().map(|&flag| flag == 1).collect();
    it.each(rw, op.op(), "pad", &mut |rw, target| {
        let multiples = multiples.constants(rw, target)?.into_iter().chain(std::iter::repeat(1));
        let loops: List<_> =
            op.padding_dimensions(rw).into_iter().map(|at| at as usize).zip(multiples).collect();
        let elements = target.operand_slice(rw).iter().map(|operand| operand.ty(rw).element_or_self(rw));
        let values = match op.padding_values(rw) {
            [] => elements.map(|element| zero_of(rw, element)).collect::<Matched<List<_>>>()?,
            given => given
                .iter()
                .zip(elements)
                .map(|(&given, element)| padding_value(rw, given, element))
                .collect::<Matched<_>>()?,
        };
        let keeps_dynamic_sizes = op.use_prescribed_tensor_shapes(rw);
        let options = pad::Options {
            loops: &loops,
            values: &values,
            nofold: &nofold,
            keeps_dynamic_sizes,
            copy_back: op.copy_back_op(rw),
        };
        let padded = pad::pad(rw, structured(rw, target)?, &options)?;
        Ok(vec![vec![padded.op], padded.pads, padded.copies])
    })
}

fn promote_operands(it: &mut Interpreter, rw: &mut Rewriter, op: Promote) -> Outcome {
    demand!(op.mapping(rw).is_none(), "irlab lacks the `gpu` dialect, which `mapping` needs");
    let listed: List<bool> = op
        .use_full_tile_buffers(rw)
        .iter()
        .map(|&flag| BoolOrFalse::decode(rw, flag) == Some(true))
        .collect();
    let by_default = op.use_full_tiles_by_default(rw);
    let options = promote::Options {
        operands: &op.operands_to_promote(rw),
        uses_full_tile: &|position| listed.get(position).copied().unwrap_or(by_default),
        keeps_size: op.use_original_subview_size(rw),
        is_on_stack: op.use_alloca(rw),
        memory_space: op.memory_space(rw),
        alignment: op.attribute(rw, "alignment"),
    };
    demand!(
        op.alignment(rw).is_none_or(|bytes| bytes > 0 && bytes.count_ones() == 1),
        "the alignment must be a power of two"
    );
    it.each(rw, op.op(), "promote", &mut |rw, target| {
        promote::promote(rw, structured(rw, target)?, &options)?;
        just(target)
    })
}

fn pack_operands(it: &mut Interpreter, rw: &mut Rewriter, op: Pack) -> Outcome {
    let targets = it.ops(rw, op.target(rw)).len();
    demand!(targets < 2, "requires target to map to exactly 1 LinalgOp (got {})", targets);
    let sizes = sizes_by_target(it, rw, op.op(), &op.static_packed_sizes(rw), &op.packed_sizes(rw))?;
    it.each(rw, op.op(), "pack", &mut |rw, target| {
        just(pack(rw, structured(rw, target)?, &sizes.of(rw, target)?)?)
    })
}

fn lower_packs(it: &mut Interpreter, rw: &mut Rewriter, op: LowerPack) -> Outcome {
    it.each(rw, op.op(), "lower", &mut |rw, target| {
        let made = lower_pack::lower_pack(rw, target.cast(rw).or_miss("it is no pack")?, op.may_insert(rw))?;
        Ok(made.map(Vec::from_iter).into())
    })
}

fn lower_unpacks(it: &mut Interpreter, rw: &mut Rewriter, op: LowerUnPack) -> Outcome {
    it.each(rw, op.op(), "lower", &mut |rw, target| {
        let made =
            lower_pack::lower_unpack(rw, target.cast(rw).or_miss("it is no unpack")?, op.may_extract(rw))?;
        Ok(made.map(Vec::from_iter).into())
    })
}

/// As in MLIR, a constant extent stands just before the loop that it bounds.
fn to_loops(rw: &mut Rewriter, target: Op) -> Matched<Vec<Op>> {
    let loops = lower(rw, structured(rw, target)?, LoopKind::Scf)?;
    for &inner in loops.iter().skip(1) {
        let extent = inner.operand(rw, 1);
        let is_own = extent.constant_int(rw).is_some() && extent.has_one_use(rw);
        if let Some(constant) = extent.defining_op(rw).filter(|_| is_own) {
            rw.move_op(constant, Place::Before(inner));
        }
    }
    Ok(loops)
}
