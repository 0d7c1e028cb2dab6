//! Loads and stores of vectors, with no change of layout.

use irlab_ir::{Effect, EffectKind, View};

use super::*;
use crate::memref::{Alignment, IndexedAccess, Ranked, skip_casts};

type_rules! {
    /// a ranked memref or tensor
    Storage = |cx, ty| ty.is::<MemRefType>(cx) || ty.is::<TensorType>(cx);
    /// a vector of integers or indices, of rank 1 or more
    Offsets = |cx, ty| !dims(cx, ty).is_empty() && lane(cx, ty).int_width(cx).is_some();
    /// a fixed-length vector of `i1`, of rank 1 or more
    FixedMask = |cx, ty| !dims(cx, ty).is_empty() && is_fixed(cx, ty) && lane(cx, ty) == cx.bool_type();
}

families! {
    /// Reads the lanes that a mask sets, and takes the others from a vector.
    MaskedRead {
        operands: { base: Ranked, indices: [Index], mask: MaskWithRank, pass_thru: WithRank }
        results: { result: WithRank }
        properties: { alignment: Optional(Alignment) }
        format: "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` \
                 type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)",
        verify: verify_masked(1),
        effects: in_memory(EffectKind::Read, 0),
    }

    /// Writes the lanes that a mask sets.
    MaskedWrite {
        operands: { base: Ranked, indices: [Index], mask: MaskWithRank, value: WithRank }
        properties: { alignment: Optional(Alignment) }
        format: "$base `[` $indices `]` `,` $mask `,` $value attr-dict `:` type($base) `,` type($mask) `,` type($value)",
        verify: verify_masked(1),
        effects: in_memory(EffectKind::Write, 0),
    }

    /// Touches each lane that a mask sets at an offset of its own.
    Scattered {
        operands: { base: Storage, indices: [Index], offsets: Offsets, mask: MaskWithRank, value: WithRank }
        properties: { alignment: Optional(Alignment) }
        verify: verify_masked(2),
    }
}

ops! {
    /// Reads a vector from neighbouring elements.
    Load = "vector.load" {
        operands: { base: Ranked, indices: [Index] }
        results: { result: AnyVector }
        properties: { nontemporal: Optional(BoolOrFalse), alignment: Optional(Alignment) }
        format: "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
        verify: |ir: &Ir, op: Op| verify_plain(ir, op.operand_slice(ir), result_type(ir, op)),
        fold: skip_casts(0),
        effects: in_memory(EffectKind::Read, 0),
        implements: IndexedAccess(|ir, op| Load::wrap(op).indices(ir)),
    }

    /// Writes a vector to neighbouring elements.
    Store = "vector.store" {
        operands: { value: AnyVector, base: Ranked, indices: [Index] }
        properties: { nontemporal: Optional(BoolOrFalse), alignment: Optional(Alignment) }
        format: "$value `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value)",
        verify: |ir: &Ir, op: Op| verify_plain(ir, &op.operand_slice(ir)[1..], op.operand(ir, 0).ty(ir)),
        fold: skip_casts(1),
        effects: in_memory(EffectKind::Write, 1),
        implements: IndexedAccess(|ir, op| Store::wrap(op).indices(ir)),
    }

    /// Reads each lane that a mask sets from its own place.
    MaskedLoad = "vector.maskedload": MaskedRead { fold: skip_casts(0) }
    /// Writes each lane that a mask sets to its own place.
    MaskedStore = "vector.maskedstore": MaskedWrite { fold: skip_casts(0) }
    /// Reads neighbouring elements into the lanes that a mask sets.
    ExpandLoad = "vector.expandload": MaskedRead { operands: { mask: FixedMask } }
    /// Writes the lanes that a mask sets to neighbouring elements.
    CompressStore = "vector.compressstore": MaskedWrite { operands: { mask: FixedMask } }

    /// Reads each lane that a mask sets from an offset of its own, and takes the others from a vector.
    Gather = "vector.gather": Scattered {
        results: { result: WithRank }
        format: "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $value attr-dict `:` \
                 type($base) `,` type($offsets) `,` type($mask) `,` type($value) `into` type($result)",
        effects: in_memory(EffectKind::Read, 0),
        implements: Maskable(|ir, op| dims(ir, result_type(ir, op))),
    }

    /// Writes each lane that a mask sets to an offset of its own.
    Scatter = "vector.scatter": Scattered {
        results: { result: Optional(RankedTensor) }
        format: "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $value attr-dict `:` \
                 type($base) `,` type($offsets) `,` type($mask) `,` type($value) (`->` type($result)^)?",
        effects: in_memory(EffectKind::Write, 0),
    }
}

/// For `effects`: what an op does to an operand, if that is a memref rather than a tensor.
pub(super) fn in_memory(kind: EffectKind, index: usize) -> impl Fn(&Ir, Op) -> List<Effect> {
    move |ir, op| {
        let base = op.operand(ir, index);
        if is_tensor(ir, base.ty(ir)) {
            List::new()
        } else {
            List::from_slice(&[Effect { kind, on: Some(base) }])
        }
    }
}

pub(super) fn verify_indices(ir: &Ir, base: Value, given: usize) -> Result {
    let rank = sizes(ir, base).len();
    ensure!(given == rank, "requires {} indices, but has {}", rank, given);
    Ok(())
}

fn verify_element(ir: &Ir, base: Value, vector: Type) -> Result {
    let stored = base.ty(ir).element_or_self(ir);
    let own = scalar(ir, vector);
    ensure!(stored == own, "base and vector element type should match, but are {} and {}", stored, own);
    Ok(())
}

/// Checks a memref and its indices against the vector that is there.
fn verify_plain(ir: &Ir, place: &[Value], vector: Type) -> Result {
    let memref = crate::memref::ranked(ir, place[0]);
    let is_packed = lower::transfer::has_unit_stride(ir, place[0]);
    ensure!(
        is_packed || dims(ir, vector).iter().all(|&dim| dim == UNIT),
        "requires that the most minor memref dim has unit stride"
    );
    if memref.element.is::<VectorType>(ir) {
        expect_type("vector", vector, memref.element)?;
    } else {
        ensure!(dims(ir, vector).len() <= memref.shape.len(), "has a memref of lower rank than the vector");
        verify_element(ir, place[0], vector)?;
    }
    verify_indices(ir, place[0], place.len() - 1)
}

/// For `verify`: the operands are a base, its indices, so many vectors that say where lanes go, and a vector.
fn verify_masked(guides: usize) -> impl Fn(&Ir, Op) -> Result {
    move |ir, op| {
        let operands = op.operand_slice(ir);
        let base = operands[0];
        let vector = operands[operands.len() - 1];
        verify_element(ir, base, vector.ty(ir))?;
        verify_indices(ir, base, operands.len() - guides - 2)?;
        for &guide in operands.iter().rev().skip(1).take(guides) {
            ensure!(
                sizes(ir, guide) == sizes(ir, vector),
                "expected the shape of {} to match that of {}",
                guide.ty(ir),
                vector.ty(ir)
            );
        }
        let wanted = if op.is::<Scatter>(ir) { base } else { vector }.ty(ir);
        op.results(ir).try_for_each(|result| expect_type("result", result.ty(ir), wanted))
    }
}

/// Whether a vector is 0, 1, 2 and so on.
fn counts_up(ir: &Ir, offsets: Value) -> bool {
    let constant = || {
        Some(
            dense(ir, offsets.constant(ir))?
                .ints(ir)?
                .map(|it| it.to_i64())
                .eq((0..sizes(ir, offsets)[0]).map(Some)),
        )
    };
    matches!(dims_of(ir, offsets)[..], [(_, false)])
        && (offsets.producer::<Step>(ir).is_some() || constant() == Some(true))
}

patterns!(
    /// An access whose mask sets no lane  =>  nothing
    #[roots(MaskedLoad, MaskedStore, ExpandLoad, CompressStore, Gather, Scatter)]
    #[export(ACCESS_NO_LANE)]
    fn access_no_lane(rw: &mut Rewriter, op: Op) -> Matched {
        let [base, .., mask, vector] = *op.operand_slice(rw) else { return miss("it has no mask") };
        require(
            mask_value(rw, mask) == Some(false) && Mask::around(rw, op).is_none(),
            "the mask may set a lane",
        )?;
        let same = if op.is::<Scatter>(rw) { base } else { vector };
        rw.replace(op, op.results(rw).map(|_| same))
    }

    /// An access whose mask sets every lane  =>  a plain load or store
    #[roots(MaskedLoad, MaskedStore, ExpandLoad, CompressStore)]
    #[export(ACCESS_EVERY_LANE)]
    fn access_every_lane(rw: &mut Rewriter, op: Op) -> Matched {
        let operands = op.operands(rw);
        let [ref place @ .., mask, vector] = operands[..] else { return miss("it has no mask") };
        require(mask_value(rw, mask) == Some(true), "some lanes may be masked off")?;
        require(verify_plain(rw, place, vector.ty(rw)).is_ok(), "no plain access fits this memref")?;
        if op.results(rw).len() == 0 {
            return rw.replace_with(op, Store::of([vector, place[0]]).indices(&place[1..]));
        }
        rw.replace_with(op, Load::of(place.iter().copied()).result(vector.ty(rw)))
    }

    /// A gather or scatter at offsets 0, 1, 2, …  =>  a masked load or store
    #[roots(Gather, Scatter)]
    fn access_neighbours(rw: &mut Rewriter, op: Scattered) -> Matched {
        require(
            op.base(rw).ty(rw).is::<MemRefType>(rw) && Mask::around(rw, op.op()).is_none(),
            "it is on a tensor, or masked twice",
        )?;
        require(counts_up(rw, op.offsets(rw)), "the offsets do not count up from zero")?;
        let operands = [op.base(rw)].into_iter().chain(op.indices(rw)).chain([op.mask(rw), op.value(rw)]);
        if op.is::<Scatter>(rw) {
            return rw.replace_with(op, MaskedStore::of(operands));
        }
        rw.replace_with(op, MaskedLoad::of(operands).result(result_type(rw, op)))
    }
);
