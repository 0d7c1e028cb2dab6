//! The structured ops whose name says what their indexing and their body are.

use irlab_ir::affine::AffineMap;
use irlab_ir::{Clause, OPERAND_SIZES, OpSpec};

use super::generic::{Maps, maps_attr};
use super::recipe::{Casting, Function, Recipe, build_body};
use super::structured::{HasIndexing, Segmented, sizes};
use super::syntax::{parse_operands, print_entries, print_operands, print_results};
use super::{Indexing, Structured};
use crate::declare::Base;
use crate::prelude::*;
use crate::scf::parse_results;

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

/// Lists ops as `TABLE`, in groups that share a summary and a family. Each has a name, an indexing and a body.
macro_rules! table {
    ($(#[doc = $summary:literal] $family:ident { $($name:literal $indexing:literal $body:expr;)+ })*) => {
        pub const TABLE: &[OpSpec] = &[$($(OpSpec {
            name: concat!("linalg.", $name),
            summary: $summary,
            clauses: &[Clause::Family($family::CLAUSES), Clause::Interface(&Recipe { indexing: $indexing, body: $body })],
        }),+),*];
    };
}

pub const PRODUCT: &str = "2 0 cast 1 cast mul add";
const QUANTIZED: &str = "4 0 cast 2 cast sub 1 cast 3 cast sub mul add";
const SUM: &str = "2 0 cast add";
const MAX: &str = "2 0 cast max_signed";
const MIN: &str = "2 0 cast min_signed";
const UNSIGNED_MAX: &str = "2 0 ucast max_unsigned";
const UNSIGNED_MIN: &str = "2 0 ucast min_unsigned";

table! {
    /// Applies the function of its name to each element of its inputs.
    Named {
        "abs" "" "0 abs";
        "ceil" "" "0 ceil";
        "erf" "" "0 erf";
        "exp" "" "0 exp";
        "floor" "" "0 floor";
        "log" "" "0 log";
        "negf" "" "0 negf";
        "reciprocal" "" "0 reciprocal";
        "round" "" "0 round";
        "rsqrt" "" "0 rsqrt";
        "sqrt" "" "0 sqrt";
        "square" "" "0 square";
        "tanh" "" "0 tanh";
        "add" "" "0 1 add";
        "sub" "" "0 1 sub";
        "mul" "" "0 1 mul";
        "div" "" "0 1 div";
        "div_unsigned" "" "0 1 div_unsigned";
        "max" "" "0 1 max_signed";
        "min" "" "0 1 min_signed";
        "powf" "" "0 1 powf";
        "select" "" "0 1 2 select";
    }

    /// Fills a matrix with pseudo-random numbers between two bounds, from a seed.
    Named {
        "fill_rng_2d" "mn - - - mn"
            "#2147483647 f64 @1 i32 @0 i32 2 add #1103515245 i32 mul #12345 i32 add add #1103515245 i32 mul \
            #12345 i32 add f64 add 1 0 sub scale mul mul 0 add cast";
    }

    /// Adds a product of vectors or matrices to its output. A quantized one first subtracts a zero point from each.
    Named {
        "dot" "k k k -" PRODUCT;
        "matvec" "mk mk k m" PRODUCT;
        "vecmat" "nk k kn n" PRODUCT;
        "batch_matvec" "bmk bmk bk bm" PRODUCT;
        "batch_vecmat" "bnk bk bkn bn" PRODUCT;
        "mmt4d" "mnkxyz mkxz nkyz mnxy" PRODUCT;
        "batch_mmt4d" "bmnkxyz bmkxz bnkyz bmnxy" PRODUCT;
        "quantized_matmul" "mnk mk kn - - mn" QUANTIZED;
        "quantized_batch_matmul" "bmnk bmk bkn - - bmn" QUANTIZED;
    }

    /// Adds a convolution without channels to its output.
    Named {
        "conv_1d" "wW w W w" PRODUCT;
        "conv_2d" "hwHW hw HW hw" PRODUCT;
        "conv_3d" "dhwDHW dhw DHW dhw" PRODUCT;
    }

    /// Adds a convolution to its output. The name gives the layout of image and filter, and `_q` takes zero points.
    Windowed {
        "conv_1d_nwc_wcf" "nwfWc nwc Wcf nwf" PRODUCT;
        "conv_1d_ncw_fcw" "nfwcW ncw fcW nfw" PRODUCT;
        "conv_2d_nhwc_hwcf" "nhwfHWc nhwc HWcf nhwf" PRODUCT;
        "conv_2d_nhwc_hwcf_q" "nhwfHWc nhwc HWcf - - nhwf" QUANTIZED;
        "conv_2d_nhwc_fhwc" "nhwfHWc nhwc fHWc nhwf" PRODUCT;
        "conv_2d_nhwc_fhwc_q" "nhwfHWc nhwc fHWc - - nhwf" QUANTIZED;
        "conv_2d_nchw_fchw" "nfhwcHW nchw fcHW nfhw" PRODUCT;
        "conv_2d_nchw_fchw_q" "nfhwcHW nchw fcHW - - nfhw" QUANTIZED;
        "conv_2d_ngchw_fgchw" "ngfhwcHW ngchw fgcHW ngfhw" PRODUCT;
        "conv_2d_ngchw_gfchw" "ngfhwcHW ngchw gfcHW ngfhw" PRODUCT;
        "conv_2d_ngchw_gfchw_q" "ngfhwcHW ngchw gfcHW - - ngfhw" QUANTIZED;
        "conv_2d_nhwgc_gfhwc" "nhwgfHWc nhwgc gfHWc nhwgf" PRODUCT;
        "conv_2d_nhwgc_gfhwc_q" "nhwgfHWc nhwgc gfHWc - - nhwgf" QUANTIZED;
        "conv_3d_ndhwc_dhwcf" "ndhwfDHWc ndhwc DHWcf ndhwf" PRODUCT;
        "conv_3d_ndhwc_dhwcf_q" "ndhwfDHWc ndhwc DHWcf - - ndhwf" QUANTIZED;
        "conv_3d_ncdhw_fcdhw" "nfdhwcDHW ncdhw fcDHW nfdhw" PRODUCT;
        "depthwise_conv_1d_nwc_wc" "nwcW nwc Wc nwc" PRODUCT;
        "depthwise_conv_1d_ncw_cw" "nwcW ncw cW ncw" PRODUCT;
        "depthwise_conv_1d_nwc_wcm" "nwcmW nwc Wcm nwcm" PRODUCT;
        "depthwise_conv_2d_nhwc_hwc" "nhwcHW nhwc HWc nhwc" PRODUCT;
        "depthwise_conv_2d_nhwc_hwc_q" "nhwcHW nhwc HWc - - nhwc" QUANTIZED;
        "depthwise_conv_2d_nchw_chw" "nhwcHW nchw cHW nchw" PRODUCT;
        "depthwise_conv_2d_nhwc_hwcm" "nhwcmHW nhwc HWcm nhwcm" PRODUCT;
        "depthwise_conv_2d_nhwc_hwcm_q" "nhwcmHW nhwc HWcm - - nhwcm" QUANTIZED;
        "depthwise_conv_3d_ndhwc_dhwc" "ndhwDHWc ndhwc DHWc ndhwc" PRODUCT;
        "depthwise_conv_3d_ncdhw_cdhw" "ndhwDHWc ncdhw cDHW ncdhw" PRODUCT;
        "depthwise_conv_3d_ndhwc_dhwcm" "ndhwmDHWc ndhwc DHWcm ndhwcm" PRODUCT;
    }

    /// Combines each window of an image into its output. The second input gives only the window's shape.
    Windowed {
        "pooling_nwc_sum" "nwcW nwc W nwc" SUM;
        "pooling_nwc_max" "nwcW nwc W nwc" MAX;
        "pooling_nwc_min" "nwcW nwc W nwc" MIN;
        "pooling_nwc_max_unsigned" "nwcW nwc W nwc" UNSIGNED_MAX;
        "pooling_nwc_min_unsigned" "nwcW nwc W nwc" UNSIGNED_MIN;
        "pooling_ncw_sum" "ncwW ncw W ncw" SUM;
        "pooling_ncw_max" "ncwW ncw W ncw" MAX;
        "pooling_nhwc_sum" "nhwcHW nhwc HW nhwc" SUM;
        "pooling_nhwc_max" "nhwcHW nhwc HW nhwc" MAX;
        "pooling_nhwc_min" "nhwcHW nhwc HW nhwc" MIN;
        "pooling_nhwc_max_unsigned" "nhwcHW nhwc HW nhwc" UNSIGNED_MAX;
        "pooling_nhwc_min_unsigned" "nhwcHW nhwc HW nhwc" UNSIGNED_MIN;
        "pooling_nchw_sum" "nchwHW nchw HW nchw" SUM;
        "pooling_nchw_max" "nchwHW nchw HW nchw" MAX;
        "pooling_ndhwc_sum" "ndhwcDHW ndhwc DHW ndhwc" SUM;
        "pooling_ndhwc_max" "ndhwcDHW ndhwc DHW ndhwc" MAX;
        "pooling_ndhwc_min" "ndhwcDHW ndhwc DHW ndhwc" MIN;
    }
}

fn property(cx: &Context, state: &OpState, name: &str) -> Option<Attr> {
    state.properties[state.kind.def(cx).property_index(name.as_bytes())?]
}

/// The maps that an op has unless it lists others.
fn default_maps(ir: &Ir, state: &OpState) -> Vec<AffineMap> {
    if let Some(recipe) =
        state.kind.def(ir).interfaces.get::<Recipe>().filter(|recipe| !recipe.indexing.is_empty())
    {
        let given = |name: &str, window: usize| {
            Factors::decode(ir, property(ir, state, name)?)?.value(ir, window as i64)?.int(ir)?.to_i64()
        };
        return recipe.maps(&|name, window| given(name, window).unwrap_or(1));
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
    let windows = op.interface(ir).map_or(0, Recipe::windows);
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
    let (cx, def) = (rw.cx(), state.kind.def(rw.cx()));
    let (recipe, function) = (
        def.interfaces.get::<Recipe>(),
        property(cx, state, "kind").and_then(|kind| Function::decode(cx, kind)),
    );
    let applied =
        function.map(|function| ["0 1 2 "[..function.arity() * 2].into(), function.keyword()].concat());
    let body = applied.as_deref().or(recipe.map(|recipe| recipe.body)).unwrap_or("0");
    let wanted = match recipe.filter(|recipe| !recipe.indexing.is_empty()) {
        Some(recipe) => recipe.indexing.matches(' ').count(),
        None if body == PRODUCT => 3,
        None => 1 + body.matches(char::is_numeric).count(),
    };
    ensure!(
        state.operands.len() == wanted,
        "expects {}, the last of which is its output, but has {}",
        count(wanted, "operand"),
        state.operands.len()
    );
    let usual = maps_attr(cx, &default_maps(rw, state));
    if def.property_index(MAPS.as_bytes()).is_some() {
        state.set(cx, MAPS, property(cx, state, MAPS).unwrap_or(usual));
    } else if recipe.is_some_and(|recipe| !recipe.indexing.is_empty()) {
        state.attributes.retain(|(name, _)| name.bytes(cx) != MEMO.as_bytes());
        state.set(cx, MEMO, usual);
    }
    let casting = property(cx, state, "cast").and_then(|cast| Casting::decode(cx, cast));
    state.regions.push(rw.create_region());
    build_body(rw, state.regions[0], &state.operands, body, casting.unwrap_or(Casting::Signed))
}

/// Makes a named op of one input and one output.
pub fn build(rw: &mut Rewriter, name: &str, operands: [Value; 2], list: Option<Attr>) -> Matched<Structured> {
    let mut state = OpState::new(rw, rw.op_kind(name));
    (state.operands, state.results) =
        (operands[..].into(), crate::shared::destination::result_types(rw, &operands[1..]));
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
    let (cx, def) = (p.cx, state.kind.def(p.cx));
    if def.name == ElementwiseOp::NAME {
        let (start, kind) =
            (p.span(), p.expect("kind").and_then(|()| p.expect("=")).and_then(|()| p.attr())?);
        ensure!(Function::decode(cx, kind).is_some(), at p.span_since(start), "expected a `#linalg.elementwise_kind`");
        state.set(cx, "kind", kind);
    }
    if def.property_index(MAPS.as_bytes()).is_some() && p.eat(MAPS) {
        state.set(cx, MAPS, p.expect("=").and_then(|()| p.attr())?);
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
    property(ir, &state, "kind").map(|kind| p.put(" kind=").put(kind));
    let is_unusual =
        |&maps: &Attr| op.is::<super::Contract>(ir) || maps != maps_attr(ir, &default_maps(ir, &state));
    property(ir, &state, MAPS).filter(is_unusual).map(|maps| p.put(" indexing_maps = ").put(maps));
    print_entries(p, ir, op.op(), &|name, _| !["kind", MAPS, MEMO, OPERAND_SIZES].contains(&name));
    print_operands(p, ir, op);
    print_results(p, ir, op);
}
