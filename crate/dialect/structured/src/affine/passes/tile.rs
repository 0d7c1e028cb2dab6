//! Splits the outermost bands of loops into loops over tiles, and loops within a tile.

use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Runner};
use rustc_hash::FxHashMap;

use super::dependence::crossing;
use super::nest::{band, constant_trips, divides_trips, is_rectangular, loops, shifted};
use super::space::is_ordered;
use super::{Aliases, Arguments, Refusal};
use crate::affine::{Access, Applied, For};

pub const PASS: PassDef =
    PassDef::new("affine-loop-tile", "Run the outermost nests of affine loops tile by tile.", prepare)
        .titled("AffineLoopTiling")
        .with_options(OPTIONS);

#[rustfmt::skip]
const OPTIONS: &[OptionDef] = &[
    OptionDef::new("cache-size", OptionKind::Integer, "512", "Without tile sizes, choose them for a cache of so many KiB."),
    OptionDef::switch("separate", "Give full and partial tiles their own loops."),
    OptionDef::new("tile-size", OptionKind::Integer, "0", "The tile size for all loops."),
    OptionDef::new("tile-sizes", OptionKind::Text, "", "The tile size for each loop of a nest, from the outermost; 4 for the rest."),
];

const DEFAULT_SIZE: i64 = 4;
/// Larger ones would take long to fit to a trip count.
const MAX_CHOSEN_SIZE: i64 = 1 << 20;

const LAW: &str = "for i, j  =>  for each tile { for i, j in the tile }";

fn prepare(_: &Context, options: &PassOptions) -> Result<Runner> {
    let all = options.integer("tile-size");
    let cache = options.integer("cache-size");
    let separates = options.switch("separate");
    let given: List<i64> = options.list("tile-sizes").map(|size| size.parse().unwrap_or(0)).collect();
    ensure!(
        all >= 0 && cache >= 0 && given.iter().all(|&size| size > 0),
        "the sizes for `affine-loop-tile` must be positive"
    );
    super::runner(Arguments::Separate, move |rw, root, aliases| {
        for outermost in loops(rw, root) {
            if outermost.parent(rw).is_some_and(|parent| parent.has(rw, Trait::IsolatedFromAbove)) {
                let band = band(rw, outermost);
                let size = |at: usize| if all > 0 { all } else { *given.get(at).unwrap_or(&DEFAULT_SIZE) };
                let sizes = if all > 0 || !given.is_empty() {
                    (0..band.len()).map(size).collect()
                } else {
                    fit(rw, &band, cache)
                };
                rw.lawful_step("tile-loops", LAW, |rw| match tile(rw, aliases, &band, &sizes) {
                    Ok(tiled) if separates => super::separate::separate_full_tiles(rw, &tiled.point_loops),
                    Ok(_) => {}
                    Err(reason) => reason.explain(rw, &[outermost.op()], "{0} is not tiled"),
                });
            }
        }
    })
}

/// The loops that take the place of a band, each list from the outermost.
pub struct Tiled {
    /// The loops over the tiles.
    pub tile_loops: Vec<For>,
    /// The loops over the points of one tile.
    pub point_loops: Vec<For>,
}

/// Tiles a [band](super::band), or its outer loops, with a size for each loop. It refuses before any change.
pub fn tile(rw: &mut Rewriter, aliases: &mut Aliases, band: &[For], sizes: &[i64]) -> Result<Tiled, Refusal> {
    let is_band = band.first().is_some_and(|&outermost| super::band(rw, outermost).starts_with(band));
    require(is_band, "its loops are not perfectly nested")?;
    require(
        sizes.len() == band.len() && sizes.iter().all(|&size| size > 0),
        "each loop needs a positive size",
    )?;
    let root = band[0].op();
    let innermost = band[band.len() - 1];
    require(band.iter().all(|op| op.initial(rw).is_empty()), "a loop of its nest carries values")?;
    require(is_rectangular(rw, band), "the bounds of its loops depend on each other")?;
    let span = |(op, size): (&For, &i64)| {
        let end = op.upper(rw).as_constant().unwrap_or(0);
        size.checked_mul(op.step(rw)).filter(|&span| end.checked_add(span).is_some())
    };
    let spans: Option<List<i64>> = band.iter().zip(sizes).map(span).collect();
    let spans = spans.or_miss("a step would overflow")?;
    // Two iterations trade places if they share a tile where they first part, and later go to an earlier tile.
    let mut orders = Vec::new();
    for inner in
        (0..band.len()).filter(|&at| constant_trips(rw, band[at]).is_none_or(|trips| trips > sizes[at]))
    {
        orders.extend(
            (0..inner).filter(|&outer| sizes[outer] > 1).map(|outer| crossing(rw, band, outer, inner)),
        );
    }
    let accesses = if orders.is_empty() { Vec::new() } else { aliases.accesses(rw, root) };
    if let Some(obstacle) = aliases.obstacle(rw, [&accesses; 2], Some(root), &orders) {
        return Err(obstacle.into());
    }

    rw.focus(root);
    let mut tile_loops = Vec::new();
    for (old, span) in band.iter().zip(spans) {
        let new = For::build(rw, old.lower(rw), old.upper(rw), span);
        rw.set_place(Place::Before(body_of(rw, new.body(rw))?.end));
        tile_loops.push(new);
    }
    let mut point_loops = Vec::new();
    for ((&old, &size), tile_loop) in band.iter().zip(sizes).zip(&tile_loops) {
        let start = tile_loop.variable(rw);
        let new = For::build(rw, shifted(start, 0), tile_end(rw, old, start, size), old.step(rw));
        rw.set_place(Place::Before(body_of(rw, new.body(rw))?.end));
        point_loops.push(new);
    }
    for (old, new) in band.iter().zip(&point_loops) {
        rw.replace_value(old.variable(rw), new.variable(rw));
    }
    let variable = point_loops[band.len() - 1].variable(rw);
    body_of(rw, innermost.body(rw))?.inline(rw, rw.place(), &[variable]);
    rw.erase(root);
    Ok(Tiled { tile_loops, point_loops })
}

/// The upper bound of the loop over the tile that begins at `start`.
fn tile_end(ir: &Ir, op: For, start: Value, size: i64) -> Applied {
    let size = constant_trips(ir, op).map_or(size, |trips| trips.min(size));
    if size == 0 || divides_trips(ir, op, size) || constant_trips(ir, op) == Some(size) {
        return shifted(start, size * op.step(ir));
    }
    let Applied { mut map, mut operands } = op.upper(ir);
    operands.insert(map.dims as usize, start);
    map.results.insert(0, AffineExpr::dim(map.dims) + size * op.step(ir));
    Applied { map: AffineMap { dims: map.dims + 1, ..map }, operands }
}

/// The sizes that MLIR chooses: their product is how many times the memory of the nest would fill the cache.
fn fit(ir: &Ir, band: &[For], cache: i64) -> List<i64> {
    let mut sizes = List::from_elem(DEFAULT_SIZE, band.len());
    let depth = band.len() as u32;
    let bytes = if cache == 0 { Some(0) } else { footprint(ir, band[0].op()) };
    if let Some(bytes) = bytes {
        let excess = ((bytes - 1).max(0) / 1024 / cache.max(1) + 1).min(MAX_CHOSEN_SIZE);
        let root = (1..=excess).take_while(|size| size.saturating_pow(depth) <= excess).last().unwrap_or(1);

        sizes.fill(root);
        sizes[band.len() - 1] = excess / root.pow(depth - 1);
    }
    for (size, &op) in sizes.iter_mut().zip(band) {
        if let Some(trips @ 1..) = constant_trips(ir, op) {
            *size = (1..=(trips / 2).min(*size)).rfind(|size| trips % size == 0).unwrap_or(1);
        }
    }
    sizes
}

/// The bytes of a box around what the affine accesses reach of each memref, if that is a constant.
fn footprint(ir: &Ir, root: Op) -> Option<i64> {
    const FAR: i64 = 1 << 40;
    let mut boxes: FxHashMap<Value, List<(i64, i64)>> = FxHashMap::default();
    for access in root.pre_order(ir).filter_map(|op| Access::of(ir, op)).filter(|op| op.moved(ir).is_some()) {
        let subscripts = access.subscripts(ir);
        let shape = access.memref(ir).ty(ir).shape(ir)?;
        let ranges = boxes.entry(access.memref(ir)).or_insert_with(|| List::from_elem((FAR, 0), shape.len()));
        for ((subscript, &size), (start, end)) in subscripts.map.results.chunks(1).zip(shape).zip(ranges) {
            let subscript = subscripts.with_results(subscript);
            let limit = if size == DYNAMIC { FAR } else { size.min(FAR - 1) };
            *start = first(limit.min(*start), |at| {
                !is_ordered(ir, access.op(), &Applied::constant(at), 1, &subscript)
            });
            *end = first(limit, |at| {
                at >= *end && is_ordered(ir, access.op(), &subscript, 1, &Applied::constant(at))
            });
        }
    }
    boxes.iter().try_fold(0i64, |total, (memref, ranges)| {
        let element = memref.ty(ir).element(ir)?;
        let scalar = element.element_or_self(ir);
        if scalar.is_index(ir) {
            return None;
        }
        let bits = element.element_count(ir).unwrap_or(1).checked_mul(scalar.scalar_width(ir)?.into())?;
        let grow = |bytes: i64, &(start, end): &(i64, i64)| {
            bytes.checked_mul((end - start).max(0)).filter(|_| end < FAR)
        };
        total.checked_add(ranges.iter().try_fold((bits as u64).div_ceil(8) as i64, grow)?)
    })
}

/// The first number in `0..end` from which on something holds, or else `end`.
fn first(mut end: i64, holds: impl Fn(i64) -> bool) -> i64 {
    let mut start = 0;
    while start < end {
        let middle = start + (end - start) / 2;
        if holds(middle) { end = middle } else { start = middle + 1 }
    }
    end
}
