//! Turns transfers and prints of vectors into loops, one dimension at a time.

use irlab_base::arith::{AddI, AndI, CmpI, IntPredicate, MulI, Select, ToValue};
use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;
use irlab_rewrite::{
    GreedyConfig, OptionDef, OptionKind, PassDef, PassOptions, Pattern, PatternSet, Runner, apply_greedily,
};

use crate::vector::*;
use crate::{memref, scf, tensor};

pub const PASS: PassDef = PassDef::new(
    "convert-vector-to-scf",
    "Lower transfers and prints of vectors to loops over their rows.",
    prepare,
)
.titled("ConvertVectorToSCF")
.with_options(&[
    OptionDef::switch("full-unroll", "Spell out each row of a transfer, with no loop."),
    OptionDef::switch("lower-tensors", "Lower transfers on tensors too."),
    OptionDef {
        name: "target-rank",
        summary: "The highest rank of the transfers that stay.",
        kind: OptionKind::Integer,
        default: "1",
    },
    OptionDef::lacking("lower-scalable", "Transpose scalable vectors in loops."),
])
.lowering(&[Print::NAME], &["arith", "memref.load", "scf", Extract::NAME]);

/// A transfer of more rows than this gets a loop even under `full-unroll`.
const MAX_UNROLLED: i64 = 4096;

#[derive(Clone, Copy)]
struct Settings {
    unrolls: bool,
    takes_tensors: bool,
    rank: i64,
}

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let settings = Settings {
        unrolls: options.switch("full-unroll"),
        takes_tensors: options.switch("lower-tensors"),
        rank: options.integer("target-rank"),
    };
    let mut patterns = PatternSet::of(&[PATTERNS]);
    for root in [TransferRead::NAME, TransferWrite::NAME] {
        let law = "A transfer  =>  a loop over its first dimension, with a transfer of what is in bounds";
        patterns.add(Pattern::new("peel_transfer", root, law, move |rw, op| peel(rw, op, settings)));
    }
    Ok(Box::new(move |rw, root, _| {
        apply_greedily(rw, root, &patterns, &GreedyConfig::default());
        Ok(())
    }))
}

/// What a body makes of the value that it is given, if there is one.
type Body<'a> = &'a mut dyn FnMut(&mut Rewriter, OpFoldResult, Option<Value>) -> Matched<Option<Value>>;

/// Fills a region of an `scf` op, and goes back to where new ops went.
fn fill(
    rw: &mut Rewriter,
    region: Region,
    arguments: &[Type],
    body: &mut dyn FnMut(&mut Rewriter, Block) -> Matched<Option<Value>>,
) -> Matched {
    let place = rw.place();
    let block = rw.append_block(region, arguments);
    rw.set_place(Place::End(block));
    let given = body(rw, block)?;
    rw.create(scf::Yield::of(given));
    rw.set_place(place);
    Ok(())
}

fn repeat(
    rw: &mut Rewriter,
    (size, is_scalable): Dim,
    carried: Option<Value>,
    body: Body,
) -> Matched<Option<Value>> {
    let [lower, mut upper, step] = [0, size, 1].map(|number| OpFoldResult::Static(number).value(rw));
    if is_scalable {
        let factor = rw.value(VScale::draft().result(rw.index_type()));
        upper = rw.value(MulI::of([factor, upper]));
    }
    let types = rw.types(carried.as_slice());
    let op = rw.create(scf::For::of([lower, upper, step].into_iter().chain(carried)).results(&types));
    fill(rw, op.body(rw), &[&[rw.index_type()], &types[..]].concat(), &mut |rw, block| {
        body(rw, OpFoldResult::Dynamic(block.argument(rw, 0)), carried.map(|_| block.argument(rw, 1)))
    })?;
    Ok(op.op().results(rw).next())
}

/// Gives what the body does if all conditions hold, and otherwise `unchanged`.
fn guard(
    rw: &mut Rewriter,
    conditions: &[Value],
    unchanged: Option<Value>,
    body: &mut dyn FnMut(&mut Rewriter) -> Matched<Option<Value>>,
) -> Matched<Option<Value>> {
    let Some(condition) = conditions.iter().copied().reduce(|all, more| rw.value(AndI::of([all, more])))
    else {
        return body(rw);
    };
    let op = rw.create(scf::If::of([condition]).results(&rw.types(unchanged.as_slice())));
    fill(rw, op.then_region(rw), &[], &mut |rw, _| body(rw))?;
    if unchanged.is_some() {
        fill(rw, op.else_region(rw), &[], &mut |_, _| Ok(unchanged))?;
    }
    Ok(op.op().results(rw).next())
}

/// Whether the lanes of a transfer of rank 1 are neighbours in memory.
fn is_contiguous(ir: &Ir, op: Transfer) -> bool {
    let base = op.base(ir).ty(ir).get::<MemRefType>(ir);
    let strides = base.and_then(|base| memref::Layout::of(ir, base)).map(|layout| layout.strides);
    let is_neighbour = |axis: usize| strides.as_ref().is_some_and(|strides| strides[axis] == 1);
    op.axes(ir)[0].is_some_and(is_neighbour)
        && scalar(ir, op.vector(ir).ty(ir)) == op.base(ir).ty(ir).element_or_self(ir)
}

fn peel(rw: &mut Rewriter, op: Op, settings: Settings) -> Matched {
    let op = Transfer::of(rw, op).or_miss("it is not a transfer")?;
    require(Mask::around(rw, op.op()).is_none(), "it stands in a `vector.mask`")?;
    let base = op.base(rw);
    let vector = op.vector(rw);
    let axes = op.axes(rw);
    let is_write = op.is_write(rw);
    let is_tensor = is_tensor(rw, base.ty(rw));
    let dims = dims_of(rw, vector);
    let rank = axes.len();
    require(settings.takes_tensors || !is_tensor, "it works on a tensor")?;
    let is_strided = rank == 1 && !is_tensor && !is_contiguous(rw, op);
    require(rank as i64 > settings.rank.max(0) || is_strided, "its rank is low enough")?;
    let element = base.ty(rw).element_or_self(rw);
    require(
        element == vector_or_scalar(rw, &dims[rank..], vector.ty(rw)),
        "its source has another element type",
    )?;

    // A mask has its dimensions in the order of memory, so the one that is peeled is put first.
    let axis = axes[0];
    let mut mask = op.mask(rw);
    if let Some((axis, all)) = axis.zip(mask) {
        let place = axes.iter().flatten().filter(|&&other| other < axis).count() as i64;
        let others = (0..sizes(rw, all).len() as i64).filter(|&other| other != place);
        mask = Some(rw.folded(Transpose::new(rw, all, [place].into_iter().chain(others).collect())));
    }
    let size = axis.filter(|_| !op.in_bounds(rw)[0]).map(|axis| {
        let operands = [base, OpFoldResult::Static(axis as i64).value(rw)];
        if is_tensor { rw.folded(tensor::Dim::of(operands)) } else { rw.folded(memref::Dim::of(operands)) }
    });
    let mut carried = match op.cast::<TransferRead>(rw) {
        Some(read) => Some(rw.value(Broadcast::of([read.padding(rw)]).result(vector.ty(rw)))),
        None => is_tensor.then_some(base),
    };
    let step: Body = &mut |rw, index, carried| {
        let mut indices = op.indices(rw);
        let mut mask = mask;
        let mut conditions = List::new();
        if let Some(axis) = axis {
            let offset = index.value(rw);
            indices[axis] = rw.folded(AddI::of([indices[axis], offset]));
            conditions.extend(size.map(|size| rw.folded(CmpI::new(IntPredicate::Slt, indices[axis], size))));
            mask = mask.map(|mask| rw.value(Extract::new(rw, mask, &[index])));
        }
        // With no dimension left for it to cover, a mask is one bit.
        if let Some(bit) = mask.take_if(|mask| rank == 1 || !is_vector(rw, *mask)) {
            conditions.push(if is_vector(rw, bit) { rw.value(Extract::at(rw, bit, &[0])) } else { bit });
        }
        guard(rw, &conditions, carried, &mut |rw| {
            let written = is_write.then(|| rw.value(Extract::new(rw, vector, &[index])));
            let part =
                transfer_part(rw, op, carried.filter(|_| is_write).unwrap_or(base), &indices, written, mask);
            let read = part.zip(carried).filter(|_| !is_write);
            Ok(read.map(|(part, whole)| rw.value(Insert::new(part, whole, &[index]))).or(part))
        })
    };
    let rows: List<i64> = dims[..rank.max(2) - 1].iter().map(|dim| dim.0).collect();
    if settings.unrolls && rank > 1 && !dims[0].1 && volume(&rows) <= MAX_UNROLLED {
        carried = (0..dims[0].0)
            .try_fold(carried, |carried, index| step(rw, OpFoldResult::Static(index), carried))?;
    } else {
        carried = repeat(rw, dims[0], carried, step)?;
    }
    rw.replace(op, carried)
}

/// Does what `op` does, but for its first dimension. Gives what is read, or the tensor that is written.
fn transfer_part(
    rw: &mut Rewriter,
    op: Transfer,
    base: Value,
    indices: &[Value],
    written: Option<Value>,
    mask: Option<Value>,
) -> Option<Value> {
    let map = op.permutation_map(rw);
    let vector = op.vector(rw);
    let is_tensor = is_tensor(rw, base.ty(rw));
    let mut operands: List<Value> =
        written.into_iter().chain([base]).chain(indices.iter().copied()).collect();
    let mut state = op.state(rw);
    if map.results.len() == 1 {
        let names =
            [[memref::Load::NAME, memref::Store::NAME], [tensor::Extract::NAME, tensor::Insert::NAME]];
        let results = state.results;
        state = OpState::new(rw, rw.op_kind(names[usize::from(is_tensor)][usize::from(written.is_some())]));
        state.results = results;
    } else {
        operands.extend(op.cast::<TransferRead>(rw).map(|read| read.padding(rw)).into_iter().chain(mask));
        let map = AffineMap { results: map.results[1..].into(), ..*map };
        state.set(rw, "permutation_map", map.into_attr(rw));
        state.set(rw, "in_bounds", truths(rw, &op.in_bounds(rw)[1..]));
        state.set(
            rw,
            irlab_ir::OPERAND_SIZES,
            operand_sizes(rw, written.is_some(), indices.len(), mask.is_some()),
        );
    }
    state.operands = operands;
    if written.is_none() {
        state.results[0] = vector_or_scalar(rw, &dims_of(rw, vector)[1..], vector.ty(rw));
    }
    rw.create_op(&state).results(rw).next()
}

fn print(rw: &mut Rewriter, value: Option<Value>, punctuation: Punctuation) {
    rw.create(Print::of(value).punctuation(punctuation));
}

patterns!(
    /// print(vector)  =>  a loop that prints its parts, in brackets and with commas between them
    fn print_in_loop(rw: &mut Rewriter, op: Print) -> Matched {
        let vector = op.source(rw).filter(|&source| is_vector(rw, source)).or_miss("it prints no vector")?;
        let first = dims_of(rw, vector).first().copied();
        print(rw, None, Punctuation::Open);
        repeat(rw, first.unwrap_or(UNIT), None, &mut |rw, index, _| {
            let [counter, zero] = [index, OpFoldResult::Static(0)].map(|index| index.value(rw));
            let is_later = rw.value(CmpI::new(IntPredicate::Ne, counter, zero));
            guard(rw, &[is_later], None, &mut |rw| {
                print(rw, None, Punctuation::Comma);
                Ok(None)
            })?;
            let part = rw.value(Extract::new(rw, vector, first.map(|_| index).as_slice()));
            print(rw, Some(part), Punctuation::None);
            Ok(None)
        })?;
        print(rw, None, Punctuation::Close);
        if op.punctuation(rw) != Punctuation::None {
            print(rw, None, op.punctuation(rw));
        }
        rw.replace(op, [])
    }

    /// mask(m) { transfer }  =>  the transfer, with m as its own mask
    fn move_mask_into_transfer(rw: &mut Rewriter, op: Mask) -> Matched {
        let inner =
            op.masked(rw).and_then(|inner| Transfer::of(rw, inner)).or_miss("it masks no transfer")?;
        let mut state = inner.state(rw);
        let mask = op.mask(rw);
        require(!base_has_vectors(rw, inner), "the elements of its source are vectors")?;
        let own = inner.mask(rw).and_then(|_| state.operands.pop());
        state.operands.push(own.map_or(mask, |own| rw.value(AndI::of([own, mask]))));
        state.set(
            rw,
            irlab_ir::OPERAND_SIZES,
            operand_sizes(rw, inner.is_write(rw), inner.indices(rw).len(), true),
        );
        let mut result = rw.create_op(&state).results(rw).next();
        if let Some((read, kept)) = result.zip(op.passthru(rw)) {
            let is_plain = !inner.is_write(rw) && is_minor_identity(inner.permutation_map(rw));
            require(
                is_plain && bools_like(rw, read.ty(rw)) == mask.ty(rw),
                "the mask is not laid out as the passthru value",
            )?;
            result = Some(rw.value(Select::of([mask, read, kept])));
        }
        rw.replace(op, result)
    }
);

fn base_has_vectors(ir: &Ir, op: Transfer) -> bool {
    op.base(ir).ty(ir).element_or_self(ir).is::<VectorType>(ir)
}
