//! The structured ops whose name says what their indexing and their body are.

use irlab_ir::OPERAND_SIZES;
use irlab_ir::affine::AffineMap;
use irlab_kit::body::parse_results;
use irlab_kit::prelude::*;
use irlab_syntax::FitsCustomForm;

use super::arithmetic::{Casting, Function};
use super::body::{Body, INPUT};
use super::generic::{Maps, maps_attr};
use super::recipe::{Loops, Recipe};
use super::structured::{HasIndexing, Segmented, element, sizes};
use super::syntax::{parse_operands, print_entries, print_operands, print_results};
use super::{Indexing, Structured};

/// Where MLIR keeps the maps of a named op, which its generic form shows.
pub const MEMO: &str = "linalg.memoized_indexing_maps";
const MAPS: &str = "indexing_maps";

property_kinds! {
    /// dense `i64` elements of rank 1
    Factors -> &'c DenseElementsAttr = |cx, attr| {
        attr.get::<DenseElementsAttr>(cx).filter(|dense| dense.ty.element(cx) == Some(cx.int_type(64)) && matches!(dense.ty.shape(cx), Some([_])))
    };
}

families! {
    /// Has a [`Recipe`], and no body in its syntax.
    Named: Segmented {
        syntax: (parse, print),
        implements: HasIndexing(indexing),
        implements: FitsCustomForm(has_usual_body),
    }

    /// Slides a window over its first operand.
    Windowed: Named {
        properties: { strides: Optional(Factors), dilations: Optional(Factors) }
        verify: verify_factors,
    }
}

ops! {
    /// Applies a function to each element of its operands, which its maps may transpose or broadcast.
    ElementwiseOp = "linalg.elementwise": Named {
        properties: { function as "kind": Function, indexing_maps: Optional(Maps) }
    }
}

fn property(cx: &Context, state: &OpState, name: &str) -> Option<Attr> {
    state.properties[state.kind.def(cx).property_index(name.as_bytes())?]
}

fn loops_of(cx: &Context, state: &OpState) -> Option<Loops> {
    state.kind.def(cx).interfaces.get::<Recipe>()?.loops
}

/// The body that goes with an op's name and properties, and how that converts integers.
fn usual_body(cx: &Context, state: &OpState) -> (Body, Casting) {
    let function = property(cx, state, "kind").and_then(|kind| Function::decode(cx, kind));
    let recipe = state.kind.def(cx).interfaces.get::<Recipe>();
    let body = function.map(Body::Function).or(recipe.map(|recipe| recipe.body));
    let casting = property(cx, state, "cast").and_then(|cast| Casting::decode(cx, cast));
    (body.unwrap_or(INPUT), casting.unwrap_or(Casting::Signed))
}

/// The generic form, a lowering or a user's pattern may have given it another.
pub fn has_usual_body(ir: &Ir, op: Op) -> bool {
    let (body, casting) = usual_body(ir, &op.state(ir));
    op.regions(ir)[0].entry(ir).is_some_and(|block| body.is_computed_by(ir, block, casting))
}

/// For the ops that only move elements, which patterns know by name.
pub fn verify_yields_input(ir: &Ir, op: Op) -> Result {
    ensure!(has_usual_body(ir, op), "expects its body to do nothing but yield its input");
    Ok(())
}

/// The maps that an op has unless it lists others.
fn default_maps(ir: &Ir, state: &OpState) -> Vec<AffineMap> {
    if let Some(loops) = loops_of(ir, state) {
        let given = |name: &str, window: usize| {
            Factors::decode(ir, property(ir, state, name)?)?.value(ir, window as i64)?.int(ir)?.to_i64()
        };
        let stride = |window| given("strides", window).unwrap_or(1);
        let dilation = |window| given("dilations", window).unwrap_or(1);
        return loops.maps(&stride, &dilation);
    }
    let loops = state.operands.last().map_or(0, |&output| sizes(ir, output).len());
    state
        .operands
        .iter()
        .map(|&operand| AffineMap::picking(loops, 0..if sizes(ir, operand).is_empty() { 0 } else { loops }))
        .collect()
}

fn indexing(ir: &Ir, op: Op) -> Indexing {
    let state = op.state(ir);
    let usual = Indexing::reducing_to_last(default_maps(ir, &state));
    match property(ir, &state, MAPS).and_then(|maps| Maps::decode(ir, maps)) {
        Some(maps) if op.is::<super::Contract>(ir) => Indexing::reducing_to_last(maps),
        Some(maps) => Indexing { maps, ..usual },
        None => usual,
    }
}

fn verify_factors(ir: &Ir, op: Windowed) -> Result {
    let windows = op.interface::<Recipe>(ir).and_then(|recipe| recipe.loops).map_or(0, Loops::windows);
    for factors in op.strides(ir).into_iter().chain(op.dilations(ir)) {
        ensure!(
            factors.ty.element_count(ir) == Some(windows as i64),
            "needs {} and as many dilations, not {}",
            count(windows, "stride"),
            factors.ty
        );
    }
    let is_zero = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 0);
    ensure!(!op.dilations(ir).is_some_and(|factors| factors.stored(ir).any(is_zero)), "has a dilation of 0");
    Ok(())
}

/// Gives the state of a named op its body, and the maps that go without saying.
pub fn complete(rw: &mut Rewriter, state: &mut OpState) -> Result {
    let cx = rw.cx();
    let def = state.kind.def(rw.cx());
    let (body, casting) = usual_body(cx, state);
    let wanted = body.operands();
    ensure!(
        state.operands.len() == wanted,
        "expects {}, the last of which is its output, but has {}",
        count(wanted, "operand"),
        state.operands.len()
    );
    let usual = maps_attr(cx, &default_maps(rw, state));
    if def.property_index(MAPS.as_bytes()).is_some() {
        state.set(cx, MAPS, property(cx, state, MAPS).unwrap_or(usual));
    } else if loops_of(cx, state).is_some() {
        state.attributes.retain(|(name, _)| name.bytes(cx) != MEMO.as_bytes());
        state.set(cx, MEMO, usual);
    }
    let elements: List<Type> = state.operands.iter().map(|&operand| element(rw, operand)).collect();
    let region = rw.create_region();
    state.regions.push(region);
    body.build(rw, region, &elements, casting)?;
    Ok(())
}

/// Makes a named op of one input and one output.
pub fn build(rw: &mut Rewriter, name: &str, operands: [Value; 2], list: Option<Attr>) -> Matched<Structured> {
    let mut state = OpState::new(rw, rw.op_kind(name));
    state.operands = operands[..].into();
    state.results = irlab_kit::destination::result_types(rw, &operands[1..]);
    match list {
        Some(list) => state.properties[0] = Some(list),
        None => state.set(rw, OPERAND_SIZES, rw.int_array(32, [1, 1])),
    }
    complete(rw, &mut state).ok().or_miss("the elements cannot be converted")?;
    Ok(irlab_ir::View::wrap(rw.create_op(&state)))
}

/// Completes an op that is being read.
pub fn finish_parsing(p: &mut Parser, state: &mut OpState) -> Result {
    complete(p.builder(), state).map_err(|mut error| {
        error.message = message!("`{}` {}", &*state.kind.def(p.cx).name, error.message.clone());
        error
    })
}

/// `kind=… indexing_maps = […] {…} ins(…) outs(…) -> t`, where only some ops have a kind or maps.
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let def = state.kind.def(p.cx);
    if def.name == ElementwiseOp::NAME {
        let start = p.span();
        p.expect("kind")?;
        p.expect("=")?;
        let kind = p.attr()?;
        ensure!(Function::decode(cx, kind).is_some(), at p.span_since(start), "expected a `#linalg.elementwise_kind`");
        state.set(cx, "kind", kind);
    }
    if def.property_index(MAPS.as_bytes()).is_some() && p.eat(MAPS) {
        p.expect("=")?;
        state.set(cx, MAPS, p.attr()?);
    } else if def.name == super::Contract::NAME {
        return Err(p.unexpected(message!("`indexing_maps`")));
    }
    parse_operands(p, state)?;
    p.attr_dict(state)?;
    parse_results(p, state)?;
    finish_parsing(p, state)
}

fn print(p: &mut Printer, ir: &Ir, op: Structured) {
    let state = op.state(ir);
    if let Some(kind) = property(ir, &state, "kind") {
        p.put(" kind=").put(kind);
    }
    let is_unusual =
        |&maps: &Attr| op.is::<super::Contract>(ir) || maps != maps_attr(ir, &default_maps(ir, &state));
    if let Some(maps) = property(ir, &state, MAPS).filter(is_unusual) {
        p.put(" indexing_maps = ").put(maps);
    }
    print_entries(p, ir, op.op(), &|name, _| !["kind", MAPS, MEMO, OPERAND_SIZES].contains(&name));
    print_operands(p, ir, op);
    print_results(p, ir, op);
}
