//! Changes the order of the loops of a `linalg.generic`.

use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;
use irlab_structured::vector::inverse;
use irlab_structured::vector::permuted;

use crate::linalg::{Generic, maps_attr};

/// Whether a list has each of its own positions once.
pub fn is_permutation(order: &[i64]) -> bool {
    (0..order.len() as i64).all(|position| order.contains(&position))
}

/// `order` lists the present loops, from the one that is to be outermost.
pub fn interchange(rw: &mut Rewriter, op: Generic, order: &[i64]) -> Matched {
    let indexing = op.indexing(rw);
    require(
        order.len() == indexing.reduces.len(),
        "`iterator_interchange` has a length different from the number of its loops",
    )?;
    let places = inverse(order);
    let renumbering = AffineMap::picking(order.len(), places.iter().map(|&place| place as usize));
    let maps: Vec<AffineMap> = indexing.maps.iter().map(|map| map.after(&renumbering)).collect();
    let kinds = permuted(&op.iterator_types(rw), order).into_iter().map(|kind| kind.into_attr(rw));
    let kinds = ArrayAttr { elements: kinds.collect() }.intern(rw);
    rw.set_attribute(op.op(), "indexing_maps", Some(maps_attr(rw, &maps)));
    rw.set_attribute(op.op(), "iterator_types", Some(kinds));
    for index in op.loop_indices(rw) {
        let place = rw.int_attr(rw.int_type(64), places[index.dim(rw) as usize]);
        rw.set_attribute(index.op(), "dim", Some(place));
    }
    Ok(())
}
