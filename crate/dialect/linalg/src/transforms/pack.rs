//! Packing: a structured op on operands whose tiles are their innermost dimensions.

use irlab_ir::affine::AffineExpr;
use irlab_kit::prelude::*;
use irlab_structured::tensor;

use super::indices::{ceil_divide, is_zero, loops_in};
use super::slices::{copy_body, empty_like, zero_element};
use crate::linalg::{Generic, Pack, Structured, UnPack};

/// The dimensions of an operand that are cut into tiles, and the sizes of those.
#[derive(Clone, Default)]
struct Tiles {
    dimensions: List<i64>,
    sizes: List<OpFoldResult>,
}

impl Tiles {
    fn finish<T: TypedOp>(&self, draft: Draft<T>) -> Draft<T> {
        let (integers, values) = OpFoldResult::split(&self.sizes);
        let draft = draft.next_field(&values).with("inner_dims_pos", Integers(self.dimensions.clone()));
        draft.with("static_inner_tiles", Integers(integers))
    }

    fn pack(&self, rw: &mut Rewriter, source: Value) -> Matched<Value> {
        let mut sizes = tensor::sizes(rw, source);
        let mut is_full = source.ty(rw).static_shape(rw).is_some();
        for (&dimension, &tile) in self.dimensions.iter().zip(&self.sizes) {
            let size = &mut sizes[dimension as usize];
            is_full &= size.constant(rw).zip(tile.constant(rw)).is_some_and(|(size, tile)| size % tile == 0);
            *size = ceil_divide(rw, *size, tile);
        }
        sizes.extend_from_slice(&self.sizes);
        let empty = empty_like(rw, source, &sizes);
        let padding = if is_full { None } else { Some(zero_element(rw, source)?) };
        Ok(rw.value(self.finish(Pack::of([source, empty]).next_field(padding.as_slice()))))
    }
}

/// Gives each loop with a size other than zero an inner loop of that size. Tiles are padded with zeros.
pub fn pack(rw: &mut Rewriter, op: Structured, sizes: &[OpFoldResult]) -> Matched<Generic> {
    let mut indexing = op.indexing(rw);
    require(sizes.len() == indexing.reduces.len(), "the number of packed sizes is not that of its loops")?;
    require(sizes.iter().all(|size| size.constant(rw).is_none_or(|size| size >= 0)), "a size is negative")?;
    require(op.is_on_tensors(rw), "it works on buffers")?;
    require(op.loop_indices(rw).is_empty(), "its body asks for the index of a loop")?;
    let mut tiles = vec![Tiles::default(); indexing.maps.len()];
    for (at, &size) in sizes.iter().enumerate().filter(|(_, size)| !is_zero(rw, **size)) {
        for (map, tiles) in indexing.maps.iter_mut().zip(&mut tiles) {
            let mentions = map
                .results
                .iter()
                .flat_map(|index| loops_in(index, map))
                .filter(|&other| other == at)
                .count();
            let dimension = map.results.iter().position(|index| index.as_dim() == Some(at));
            require(
                mentions == usize::from(dimension.is_some()),
                "a packed loop is only a part of an index, or is several",
            )?;
            if let Some(dimension) = dimension {
                map.results.push(AffineExpr::dim(map.dims));
                tiles.dimensions.push(dimension as i64);
                tiles.sizes.push(size.folded(rw));
            }
            map.dims += 1;
        }
        indexing.reduces.push(indexing.reduces[at]);
    }

    rw.focus(op.op());
    let mut operands = op.operands(rw);
    for (operand, tiles) in operands.iter_mut().zip(&tiles).filter(|(_, tiles)| !tiles.sizes.is_empty()) {
        *operand = tiles.pack(rw, *operand)?;
    }
    let inputs = op.inputs(rw).len();
    let packed = Generic::build(rw, &operands[..inputs], &operands[inputs..], &indexing);
    copy_body(rw, op, **packed)?;
    let mut results = packed.results(rw);
    for (output, (result, tiles)) in results.iter_mut().zip(&tiles[inputs..]).enumerate() {
        if !tiles.sizes.is_empty() {
            *result = rw.value(tiles.finish(UnPack::of([*result, op.outputs(rw)[output]])));
        }
    }
    rw.replace(op, results)?;
    Ok(packed)
}
