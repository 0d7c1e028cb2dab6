use irlab_ir::{Ir, Op, SideTable};

use crate::Rewriter;

/// Of these `casts`, skips each that leads back to types from earlier in its chain, and erases those
/// that only others of them use.
pub fn reconcile_casts(rw: &mut Rewriter, casts: &[Op]) {
    let mut is_listed = SideTable::<Op, bool>::default();
    for &cast in casts.iter().filter(|cast| cast.is_alive(rw)).collect::<Vec<_>>() {
        is_listed.set(cast, true);
        let types = cast.result_types(rw);
        // In a graph region a chain may be a circle.
        let mut chain = std::iter::successors(Some(cast), |&link| feeder(rw, link))
            .take(casts.len() + irlab_ir::MAX_NESTING);
        let start =
            chain.find(|link| rw.types(link.operand_slice(rw)) == types).map(|link| link.operands(rw));
        drop(chain);
        for (result, value) in cast.results(rw).zip(start.into_iter().flatten()) {
            rw.replace_uses(result, value);
        }
    }
    let is_needed =
        |cast: &&Op| cast.results(rw).flat_map(|result| result.users(rw)).any(|user| !is_listed.get(user));
    let mut needed: Vec<Op> = casts.iter().filter(is_needed).copied().collect();
    while let Some(cast) = needed.pop() {
        if is_listed.set(cast, false) {
            needed.extend(cast.operand_slice(rw).iter().filter_map(|operand| operand.defining_op(rw)));
        }
    }
    for &cast in casts.iter().filter(|&&cast| is_listed.get(cast)) {
        rw.erase(cast);
    }
}

/// The cast whose results are exactly the operands of this one.
fn feeder(ir: &Ir, cast: Op) -> Option<Op> {
    let operands = cast.operand_slice(ir);
    let earlier = operands.first()?.defining_op(ir)?;
    (earlier.kind(ir) == cast.kind(ir) && earlier.results(ir).eq(operands.iter().copied())).then_some(earlier)
}
