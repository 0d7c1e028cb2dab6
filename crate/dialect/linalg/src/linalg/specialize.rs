//! `linalg-specialize-generic-ops`: finds the named op that a `linalg.generic` is.

use irlab_ir::affine::AffineMap;
use irlab_ir::{OPERAND_SIZES, View};
use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::arithmetic::Casting;
use super::recipe::{Loops, Recipe};
use super::{
    BatchMatmul, Broadcast, Copy, Fill, Generic, Matmul, Structured, Transpose, generic::maps_attr, named,
};

pub const PASS: PassDef = PassDef::new(
    "linalg-specialize-generic-ops",
    "Turn a `linalg.generic` into the named op that does the same.",
    |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
)
.titled("LinalgSpecializeGenericOpsPass");

/// The element-wise ops that MLIR looks for.
const ELEMENTWISE: [&str; 5] = ["linalg.exp", "linalg.add", "linalg.sub", "linalg.mul", "linalg.div"];

/// Replaces a generic op by a named one, and gives that.
pub fn specialize(rw: &mut Rewriter, op: Generic) -> Matched<Structured> {
    require(op.outputs(rw).len() == 1, "it has several outputs")?;
    rw.focus(op.op());
    let new = as_rearrangement(rw, op).or_else(|_| as_computation(rw, op))?;
    rw.replace(op, new.results(rw))?;
    Ok(new)
}

/// A copy, a fill, a broadcast or a transpose.
fn as_rearrangement(rw: &mut Rewriter, op: Generic) -> Matched<Structured> {
    let body = body_of(rw, op.body(rw))?;
    let indexing = op.indexing(rw);
    let output = op.outputs(rw)[0];
    let yielded = body.end.operand(rw, 0);
    let target = indexing.maps[indexing.maps.len() - 1]
        .picked()
        .filter(|target| target.len() == indexing.reduces.len());
    let target = target
        .filter(|_| body.is_empty(rw) && !indexing.reduces.contains(&true))
        .or_miss("it computes something")?;
    if op.inputs(rw).is_empty() && yielded.constant(rw).is_some() {
        return Fill::build(rw, yielded, output);
    }
    let &[input] = op.inputs(rw) else { return miss("it has no single input") };
    require(yielded == body.block.argument(rw, 0), "it does not yield its input")?;
    if input.ty(rw).shape(rw).is_none() {
        return Fill::build(rw, input, output);
    }
    let source = indexing.maps[0].picked().or_miss("its input is not just rearranged")?;
    let places: List<Option<usize>> =
        target.iter().map(|index| source.iter().position(|other| other == index)).collect();
    let (name, list): (_, Option<List<i64>>) =
        match (places.contains(&None), places.iter().flatten().is_sorted()) {
            (false, true) => (Copy::NAME, None),
            (false, false) => {
                (Transpose::NAME, Some(places.iter().flatten().map(|&place| place as i64).collect()))
            }
            (true, true) => (
                Broadcast::NAME,
                Some((0..).zip(&places).filter(|(_, place)| place.is_none()).map(|(at, _)| at).collect()),
            ),
            (true, false) => return miss("it both broadcasts and transposes"),
        };
    named::build(rw, name, [input, output], list.map(|list| rw.int_array(64, list)))
}

fn as_computation(rw: &mut Rewriter, op: Generic) -> Matched<Structured> {
    let indexing = op.indexing(rw);
    let mut candidates = Vec::<(&str, Vec<(&str, Attr)>)>::new();
    if indexing.reduces.contains(&true) {
        candidates.extend(
            [Matmul::NAME, BatchMatmul::NAME]
                .map(|name| (name, vec![("indexing_maps", maps_attr(rw, &as_product(&indexing.maps)))])),
        );
        for def in rw.cx().op_defs() {
            let loops = def
                .interfaces
                .get::<Recipe>()
                .and_then(|recipe| recipe.loops)
                .filter(|loops| loops.windows() > 0);
            let factors = loops.and_then(|loops| window_factors(rw, loops, &indexing.maps));
            candidates.extend(factors.map(|factors| {
                (&*def.name, factors.into_iter().filter(|(name, _)| def.slot(name).is_some()).collect())
            }));
        }
    } else {
        candidates.extend(ELEMENTWISE.map(|name| (name, Vec::new())));
    }
    let mut attempts = candidates.iter().flat_map(|candidate| [(candidate, false), (candidate, true)]);
    let found = attempts.find_map(|((name, properties), is_swapped)| {
        rw.transaction("", |rw| try_named(rw, op, name, properties, is_swapped)).ok()
    });
    found.or_miss("no named op does just this")
}

/// The maps with the loops in the order of a product: those of the output, and then the others.
fn as_product(maps: &[AffineMap]) -> Vec<AffineMap> {
    let output = &maps[maps.len() - 1];
    let mut order = output.picked().unwrap_or_default();
    order.extend(List::from_iter((0..output.dims as usize).filter(|index| !order.contains(index))));
    let places = (0..order.len()).filter_map(|index| order.iter().position(|&other| other == index));
    let renumbering = AffineMap::picking(order.len(), places);
    maps.iter().map(|map| map.after(&renumbering)).collect()
}

/// The strides and the dilations that maps have, if they have the windows of these loops.
fn window_factors(cx: &Context, loops: Loops, maps: &[AffineMap]) -> Option<[(&'static str, Attr); 2]> {
    let mut factors = [List::new(), List::new()];
    for (subscript, result) in loops.operands.first()?.iter().zip(&maps[0].results) {
        let Some(window) = subscript.window else { continue };
        let own = maps[0].linear(result).filter(|_| maps[0].dims == loops.count)?;
        for (list, index) in factors.iter_mut().zip([subscript.main, window]) {
            list.push(Int::new(64, Some(own[index as usize]).filter(|&factor| factor > 0)?));
        }
    }
    let ty = TensorType {
        shape: List::from_slice(&[loops.windows() as i64]),
        element: cx.int_type(64),
        encoding: None,
    }
    .intern(cx);
    let [strides, dilations] =
        factors.map(|list| DenseElementsAttr::from_ints(cx, ty, list).checked(cx).ok());
    Some([("strides", strides?), ("dilations", dilations?)])
}

/// Makes a named op on the operands of a generic one, and misses unless it has the same loops and the same body.
fn try_named(
    rw: &mut Rewriter,
    op: Generic,
    name: &str,
    properties: &[(&str, Attr)],
    is_swapped: bool,
) -> Matched<Structured> {
    let mut state = OpState::new(rw, rw.op_kind(name));
    let mut indexing = op.indexing(rw);
    let block = body_of(rw, op.body(rw))?.block;
    state.operands = op.operands(rw);
    if is_swapped {
        require(op.inputs(rw).len() == 2 && properties.is_empty(), "it has no two inputs to swap")?;
        state.operands.swap(0, 1);
        indexing.maps.swap(0, 1);
        let [a, b] = [0, 1].map(|index| block.argument(rw, index));
        let uses: Vec<Use> = a.uses(rw).collect();
        require(a.ty(rw) == b.ty(rw), "its inputs have different elements")?;
        rw.replace_uses(b, a);
        uses.into_iter().for_each(|Use { op, index }| rw.set_operand(op, index, b));
    }
    state.results = op.result_types(rw);
    state.set(rw, OPERAND_SIZES, rw.int_array(32, [op.inputs(rw).len() as i64, 1]));
    properties.iter().for_each(|&(name, value)| state.set(rw, name, value));
    named::complete(rw, &mut state).ok().or_miss("its operands do not fit")?;
    let new = Structured::wrap(rw.create_op(&state));
    let recipe: &Recipe = new.interface(rw).or_miss("it is no named op")?;
    require(recipe.body.is_computed_by(rw, block, Casting::Signed), "its body computes something else")?;
    let own = new.indexing(rw);
    let simplified = |maps: &[AffineMap]| Vec::from_iter(as_product(maps).iter().map(AffineMap::simplified));
    let reductions = |reduces: &[bool]| reduces.iter().filter(|&&reduces| reduces).count();
    let is_same = simplified(&own.maps) == simplified(&indexing.maps)
        && reductions(&own.reduces) == reductions(&indexing.reduces);
    require(is_same && irlab_ir::verify(rw, new.op()).is_empty(), "its loops run otherwise")?;
    Ok(new)
}

patterns!(
    /// A generic op that does what a named one does  =>  that op
    fn specialize_generic(rw: &mut Rewriter, op: Generic) -> Matched {
        specialize(rw, op).map(drop)
    }
);
