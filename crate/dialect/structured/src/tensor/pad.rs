//! Adding elements around those of a tensor.

use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_ir::{Mapping, OPERAND_SIZES};
use irlab_kit::motion::{ALL_STATIC, EARLY_WITH_CONTENTS};
use irlab_kit::prelude::*;

use super::cast::asserted_type;
use super::create::verify_element_region;
use super::{Cast, ExtractSlice, Yield, better_known, replace_by_cast, with_shape};
use crate::affine::Applied;
use crate::memref::plus;

ops! {
    /// A tensor with more elements before and after those of each dimension, which a region computes.
    Pad = "tensor.pad": RecursiveMemoryEffects {
        operands: { source: RankedTensor, low: [Index], high: [Index] }
        results: { result: RankedTensor }
        properties: { static_low: I64Array, static_high: I64Array, nofold: Flag }
        regions: { body: OneBlock }
        terminator: Yield,
        format: "$source (`nofold` $nofold^)? `low` `[` mixed($low, $static_low) `]` `high` `[` mixed($high, $static_high) `]` \
            $body attr-dict `:` type($source) `to` type($result)",
        verify: verify,
        verify_regions: verify_element_region,
        fold: fold,
        names: named("padded"),
        implements: EARLY_WITH_CONTENTS,
        implements: ALL_STATIC,
    }
}

/// How many elements come before those of each dimension, and how many after.
pub type Padding = [List<OpFoldResult>; 2];

impl Pad {
    pub fn padding(self, ir: &Ir) -> Padding {
        [
            OpFoldResult::list(&self.static_low(ir), &self.low(ir)),
            OpFoldResult::list(&self.static_high(ir), &self.high(ir)),
        ]
    }

    /// The value of the new elements, if that is the same for all.
    pub fn filler(self, ir: &Ir) -> Option<Value> {
        let body = Body::of(ir, self.body(ir))?;
        Some(body.end.operand(ir, 0))
            .filter(|value| value.block(ir) != Some(body.block) || value.constant(ir).is_some())
    }

    /// The sizes of its result.
    pub fn padded_sizes(self, rw: &mut Rewriter) -> List<OpFoldResult> {
        let [low, high] = self.padding(rw);
        let declared = shape_of(rw, self.result(rw));
        let size = |(at, &declared): (usize, &i64)| match declared {
            DYNAMIC => {
                let own = super::size(rw, self.source(rw), at);
                sum(rw, &[own, low[at], high[at]])
            }
            _ => OpFoldResult::Static(declared),
        };
        declared.iter().enumerate().map(size).collect()
    }

    /// Makes a copy of it with another source, padding and shape.
    fn copy(self, rw: &mut Rewriter, source: Value, padding: &Padding, shape: &[i64]) -> Matched<Value> {
        let mut state = self.state(rw);
        let [low, high] = padding.each_ref().map(|side| OpFoldResult::split(side));
        state.set(rw, OPERAND_SIZES, rw.int_array(32, [1, low.1.len() as i64, high.1.len() as i64]));
        state.set(rw, "static_low", rw.int_array(64, low.0));
        state.set(rw, "static_high", rw.int_array(64, high.0));
        state.operands = [&[source], &low.1[..], &high.1].concat().into();
        state.results[0] = with_shape(rw, state.results[0], shape);
        state.regions.push(rw.create_region());
        let pad = rw.create_op(&state);
        let old = body_of(rw, self.body(rw))?;
        let place = rw.place();
        let block = rw.append_block(state.regions[0], &vec![rw.index_type(); shape.len()]);
        let mut mapping = Mapping::default();
        for (old, new) in old.block.arguments(rw).into_iter().zip(block.arguments(rw)) {
            mapping.insert(old, new);
        }
        rw.set_place(Place::End(block));
        let element = old.copy(rw, &mut mapping);
        rw.create(Yield::of(element));
        rw.set_place(place);
        Ok(pad.result_at(rw, 0))
    }

    /// Its shape, with the sizes that this source and padding tell.
    fn padded_shape(self, ir: &Ir, source: Value, [low, high]: &Padding) -> List<i64> {
        let sizes = shape_of(ir, source).iter().zip(shape_of(ir, self.result(ir))).enumerate();
        let padded = |at: usize, size| {
            let padded = plus(size, plus(low[at].size(), high[at].size()));
            (padded != DYNAMIC).then_some(padded)
        };
        sizes.map(|(at, (&size, &declared))| padded(at, size).unwrap_or(declared)).collect()
    }
}

fn verify(ir: &Ir, op: Pad) -> Result {
    let source = op.source(ir);
    let result = op.result(ir);
    let rank = shape_of(ir, op.source(ir)).len();
    OpFoldResult::verify_list("low padding", rank, &op.static_low(ir), &op.low(ir))?;
    OpFoldResult::verify_list("high padding", rank, &op.static_high(ir), &op.high(ir))?;
    ensure!(shape_of(ir, result).len() == rank, "needs a result of the rank of its source, {}", rank);
    for ((size, low), high) in shape_of(ir, source).iter().zip(op.static_low(ir)).zip(op.static_high(ir)) {
        let total = [*size, low, high].map(|part| if part == DYNAMIC { 0 } else { i128::from(part) });
        ensure!(
            total[0] + total[1] + total[2] <= i64::MAX.into(),
            "has a padded size that does not fit in 64 bits"
        );
    }
    let wanted = op.padded_shape(ir, source, &op.padding(ir));
    ensure!(wanted.iter().all(|&size| size >= 0 || size == DYNAMIC), "removes more elements than there are");
    ensure!(
        *wanted == *shape_of(ir, result),
        "specified type {} does not match the inferred type {}",
        result.ty(ir),
        with_shape(ir, source.ty(ir), &wanted)
    );
    Ok(())
}

fn fold(f: &Folder, op: Pad) -> Option<Folded> {
    let ty = op.result(f).ty(f);
    let shifts = op.static_low(f).iter().any(|&low| low < 0 && low != DYNAMIC)
        || op.static_high(f).iter().any(|&high| high < 0 && high != DYNAMIC);
    (ty.static_shape(f).is_some() && ty == op.source(f).ty(f) && !op.nofold(f) && !shifts)
        .then(|| op.source(f).into())
}

fn sum(rw: &mut Rewriter, terms: &[OpFoldResult]) -> OpFoldResult {
    let all = AffineMap::identity(terms.len() as u32);
    let results = vec![all.results.iter().fold(0.into(), |sum: AffineExpr, term| sum + term.clone())];
    Applied::of_mixed(&AffineMap { results, ..all }, terms).composed(rw).build(rw)
}

fn is_zero(ir: &Ir, amounts: &[OpFoldResult]) -> bool {
    amounts.iter().all(|amount| amount.constant(ir) == Some(0))
}

patterns!(
    /// pad(t, 0, 0)  =>  t
    fn skip_zero_padding(rw: &mut Rewriter, op: Pad) -> Matched {
        require(!op.nofold(rw), "it is marked `nofold`")?;
        require(is_zero(rw, &op.padding(rw).concat()), "it may add elements")?;
        replace_by_cast(rw, op.op(), op.source(rw))
    }

    /// pad(cast(t))  =>  cast(pad(t))
    fn pad_before_cast(rw: &mut Rewriter, op: Pad) -> Matched {
        let source = better_known(rw, op.source(rw)).or_miss("the source is not a cast that only forgets")?;
        let padded = op.copy(rw, source, &op.padding(rw), &op.padded_shape(rw, source, &op.padding(rw)))?;
        replace_by_cast(rw, op.op(), padded)
    }

    /// cast(pad(t))  =>  pad(t), with the sizes that the cast asserts
    fn pad_as_cast(rw: &mut Rewriter, op: Pad) -> Matched {
        let cast = op
            .result(rw)
            .users(rw)
            .next()
            .filter(|_| op.result(rw).has_one_use(rw))
            .and_then(|user| user.cast::<Cast>(rw));
        let cast = cast.or_miss("its only user is not a cast")?;
        asserted_type(rw, cast)?;
        let padded = op.copy(rw, op.source(rw), &op.padding(rw), shape_of(rw, cast.dest(rw)))?;
        rw.replace(cast, [padded])?;
        rw.erase(op);
        Ok(())
    }

    /// pad(slice(pad(slice(t)))), where each pads the end of other dimensions  =>  pad(slice(t))
    fn merge_orthogonal_pads(rw: &mut Rewriter, op: Pad) -> Matched {
        let second: ExtractSlice = rw.producer(op.source(rw), "the source is not a slice")?;
        let earlier: Pad = rw.producer(second.source(rw), "that is not a slice of a padded tensor")?;
        let first: ExtractSlice = rw.producer(earlier.source(rw), "that does not pad a slice")?;
        let [low, mut high] = op.padding(rw);
        let [earlier_low, earlier_high] = earlier.padding(rw);
        let mut slice = second.slice(rw);
        let outer = first.slice(rw);
        let is_plain =
            outer.sizes.len() == low.len() && slice.has_unit_strides(rw) && outer.has_unit_strides(rw);
        require(
            is_plain && is_zero(rw, &low) && is_zero(rw, &earlier_low),
            "a slice skips elements, or a pad adds some before",
        )?;
        let filler = |pad: Pad| pad.filler(rw)?.constant(rw);
        require(
            !earlier.nofold(rw) && filler(op).is_some() && filler(op) == filler(earlier),
            "they do not pad with one constant",
        )?;
        for at in 0..low.len() {
            let starts = is_zero(rw, &[slice.offsets[at]]);
            if is_zero(rw, &[earlier_high[at]]) {
                require(
                    starts || is_zero(rw, &[outer.offsets[at]]),
                    "both slices have an offset in one dimension",
                )?;
            } else {
                let is_whole =
                    starts && slice.sizes[at].constant(rw) == Some(shape_of(rw, second.source(rw))[at]);
                require(
                    is_whole && is_zero(rw, &[high[at]]),
                    "a padded dimension is sliced or padded again",
                )?;
                slice.sizes[at] = outer.sizes[at];
                high[at] = earlier_high[at];
            }
            if starts {
                slice.offsets[at] = outer.offsets[at];
            }
        }
        let ty = with_shape(rw, first.source(rw).ty(rw), &OpFoldResult::split(&slice.sizes).0);
        let source = rw.value(slice.draft::<ExtractSlice>(first.source(rw), ty));
        let padded = op.copy(rw, source, &[low, high], shape_of(rw, op.result(rw)))?;
        rw.replace(op, [padded])
    }

    /// pad by constants  =>  cast(pad to a static shape)
    fn pad_statically(rw: &mut Rewriter, op: Pad) -> Matched {
        let padding = op.padding(rw).map(|side| side.iter().map(|amount| amount.folded_size(rw)).collect());
        let sizes = op.padded_shape(rw, op.source(rw), &padding);
        require(*sizes != *shape_of(rw, op.result(rw)), "constants tell no more sizes")?;
        let padded = op.copy(rw, op.source(rw), &padding, &sizes)?;
        replace_by_cast(rw, op.op(), padded)
    }

    /// pad(pad(t, a), b)  =>  pad(t, a + b), where both pad with one value
    fn merge_pads(rw: &mut Rewriter, op: Pad) -> Matched {
        let earlier: Pad = rw.producer(op.source(rw), "the source is not padded")?;
        require(!op.nofold(rw) && !earlier.nofold(rw), "one is marked `nofold`")?;
        require(
            op.filler(rw).is_some() && op.filler(rw) == earlier.filler(rw),
            "they do not pad with one value",
        )?;
        let mut padding = op.padding(rw);
        let first = earlier.padding(rw);
        require(
            first.concat().iter().all(|amount| amount.constant(rw).is_none_or(|amount| amount >= 0)),
            "the first removes elements",
        )?;

        for side in [1, 0] {
            for (amount, &more) in padding[side].iter_mut().zip(&first[side]) {
                *amount = sum(rw, &[*amount, more]);
            }
        }
        let padded = op.copy(rw, earlier.source(rw), &padding, shape_of(rw, op.result(rw)))?;
        rw.replace(op, [padded])
    }
);
