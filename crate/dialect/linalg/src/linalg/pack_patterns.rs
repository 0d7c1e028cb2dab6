//! The canonical patterns of `linalg.pack` and `linalg.unpack`.

use irlab_ir::OPERAND_SIZES;
use irlab_kit::destination::tied_operand;
use irlab_kit::prelude::*;
use irlab_structured::tensor::{self, ExtractSlice, without_casts};

use super::pack::{Pack, Relayout, UnPack, verify_any};
use super::patterns::retype;

impl Relayout {
    fn set_tiling(self, rw: &mut Rewriter, padding: Option<Value>, tiles: &[OpFoldResult]) {
        let (integers, values) = OpFoldResult::split(tiles);
        rw.set_operands(self.op(), &[&self.operand_slice(rw)[..2], padding.as_slice(), &values].concat());
        rw.set_attribute(self.op(), "static_inner_tiles", Some(rw.int_array(64, integers)));
        if self.is::<Pack>(rw) {
            rw.set_attribute(
                self.op(),
                OPERAND_SIZES,
                Some(rw.int_array(32, [1, 1, padding.is_some().into(), values.len() as i64])),
            );
        }
    }

    /// Its tiles, each static if a constant or this tiled shape tells.
    fn known_tiles(self, ir: &Ir, packed: &[i64]) -> List<OpFoldResult> {
        let known = |(tile, &size): (OpFoldResult, &i64)| {
            if size == DYNAMIC { tile } else { OpFoldResult::Static(size) }
        };
        self.tiles(ir).into_iter().zip(&packed[self.shapes(ir)[0].len()..]).map(known).collect()
    }
}

patterns!(
    /// pack(cast(t))  =>  cast(pack(t)), and the same for unpack
    #[roots(Pack, UnPack)]
    #[export(RELAYOUT_BEFORE_CAST)]
    fn relayout_before_cast(rw: &mut Rewriter, op: Relayout) -> Matched {
        let operands = without_casts(rw, op.op())?;
        let tiles = op.known_tiles(rw, shape_of(rw, operands[op.sides(rw)[1]]));
        let new: Relayout = irlab_ir::View::wrap(tensor::rebuild_with_operands(rw, op.op(), &operands)?);
        new.set_tiling(rw, new.padding(rw), &tiles);
        require(verify_any(rw, new.op()).is_ok(), "the sizes would contradict each other")
    }

    /// pack(unpack(t))  =>  t, and unpack(pack(t))  =>  t, where both tile alike and nothing is padded
    #[roots(Pack, UnPack)]
    fn cancel_relayouts(rw: &mut Rewriter, op: Relayout) -> Matched {
        let source = op.source(rw);
        let earlier = if op.is::<Pack>(rw) {
            source.producer::<UnPack>(rw).map(|op| *op)
        } else {
            source.producer::<Pack>(rw).map(|op| *op)
        };
        let earlier = earlier.or_miss("the source is not made by the opposite op")?;
        let outline = |op: Relayout| {
            let order = op.outer_dimensions(rw).into_iter().map(|(at, _)| at);
            let tiles = op.tiles(rw).into_iter().map(|tile| tile.folded(rw));
            (List::from_iter(order), op.inner_dims_pos(rw), List::from_iter(tiles))
        };
        require(op.padding(rw).or(earlier.padding(rw)).is_none(), "the pack pads")?;
        require(outline(op) == outline(earlier), "they tile differently")?;
        rw.replace(op, [earlier.source(rw)])
    }

    /// pack with a padding value, whose tiles are all full  =>  pack without
    fn drop_needless_padding(rw: &mut Rewriter, op: Pack) -> Matched {
        op.padding_value(rw).or_miss("it has no padding value")?;
        let is_static = |&(at, tile): &(usize, Option<OpFoldResult>)| {
            tile.is_none_or(|tile| tile.size() != DYNAMIC && op.shapes(rw)[0][at] != DYNAMIC)
        };
        require(
            op.outer_dimensions(rw).iter().all(is_static) && !op.has_partial_tile(rw),
            "a tile may not be full",
        )?;
        op.set_tiling(rw, None, &op.tiles(rw));
        Ok(())
    }

    /// unpack into op(…, t)  =>  unpack into t, since all elements are replaced
    fn unpack_into_origin(rw: &mut Rewriter, op: UnPack) -> Matched {
        let dest = op.dest(rw);
        let tied = tied_operand(rw, op.dest(rw));
        let (producer, index) =
            dest.defining_op(rw).zip(tied).or_miss("the destination has none of its own")?;
        rw.set_operand(op, 1, producer.operand(rw, index));
        Ok(())
    }

    /// extract_slice(unpack into t)  =>  unpack into extract_slice(t), where that only drops padding
    fn unpack_into_slice(rw: &mut Rewriter, op: UnPack) -> Matched {
        let user = op.result(rw).users(rw).next().filter(|_| op.result(rw).has_one_use(rw));
        let part: ExtractSlice =
            user.and_then(|user| user.cast(rw)).or_miss("its only user is not a slice")?;
        let sizes = shape_of(rw, part.result(rw));
        let [plain, packed] = op.shapes(rw);
        let keeps_tiles = |(&(at, tile), &count): (&(usize, Option<OpFoldResult>), &i64)| {
            let tile = tile.map_or(1, OpFoldResult::size);
            tile > 0 && sizes[at] >= 0 && (sizes[at] as u64).div_ceil(tile as u64) as i64 == count
        };
        let is_prefix = sizes.len() == plain.len() && part.slice(rw).is_prefix(rw);
        require(
            is_prefix && op.outer_dimensions(rw).iter().zip(packed).all(keeps_tiles),
            "the slice may drop more than padding",
        )?;
        let slice = part.slice(rw).folded(rw);
        require(slice.parts().concat().iter().all(|item| item.size() != DYNAMIC), "the slice is not static")?;
        let dest = rw.value(slice.draft::<ExtractSlice>(op.dest(rw), part.result(rw).ty(rw)));
        rw.set_operand(op, 1, dest);
        rw.set_type(op.result(rw), dest.ty(rw));
        rw.replace(part, [op.result(rw)])
    }

    /// pack(a, b)  =>  pack(cast(a), cast(b)), with the untiled sizes that either tells, and the same for unpack
    #[roots(Pack, UnPack)]
    fn share_untiled_sizes(rw: &mut Rewriter, op: Relayout) -> Matched {
        let [mut plain, mut packed] = op.shapes(rw).map(List::from_slice);
        for ((at, _), size) in
            op.outer_dimensions(rw).into_iter().zip(&mut packed).filter(|((_, tile), _)| tile.is_none())
        {
            *size = plain[at].max(*size);
            plain[at] = *size;
        }
        let mut operands = op.operands(rw);
        let shapes = if op.is::<Pack>(rw) { [plain, packed] } else { [packed, plain] };
        for side in 0..2 {
            operands[side] = tensor::cast_to_shape(rw, operands[side], &shapes[side]);
        }
        require(operands != op.operands(rw), "neither tells more than the other")?;
        retype(rw, op.op(), &operands).map(drop)
    }
);
