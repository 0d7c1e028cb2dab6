//! Tiles a reduction, with a partial result for each point of a tile. One last op combines those.

use irlab_base::arith;
use irlab_ir::Mapping;
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_structured::vector::Combiner;

use super::indices::{ZERO, is_zero};
use super::slices::{copy_body, empty_like, extract};
use super::tile::{Loops, Options, build_nest};
use super::tiling::Tiled;
use super::tiling::structured::{offset_indices, tile_operands};
use crate::linalg::{self, Fill, Generic, Reduce, Structured};

/// The op of a body that combines a new value into the element of an output, and does nothing else with that.
#[derive(Clone, Copy)]
pub struct Accumulation {
    pub op: Op,
    pub kind: Combiner,
    pub value: Value,
}

impl Accumulation {
    pub fn of(ir: &Ir, op: Structured, output: usize) -> Option<Self> {
        let body = Body::of(ir, op.body(ir))?;
        let old = body.block.argument(ir, op.inputs(ir).len() + output);
        let new = body.end.operand(ir, output);
        let combiner = new.defining_op(ir).filter(|_| new.has_one_use(ir) && old.has_one_use(ir))?;
        let &[lhs, rhs] = combiner.operand_slice(ir) else { return None };
        let value = if lhs == old { rhs } else { (rhs == old).then_some(lhs)? };
        Some(Self { op: combiner, kind: Combiner::of_op(ir, combiner)?, value })
    }

    /// The value that changes nothing when it is combined with another.
    fn identity(self, ir: &Ir) -> Option<Attr> {
        use Combiner::*;
        let ty = self.value.ty(ir);
        if let Some(format) = ty.float_format(ir) {
            let number = match self.kind {
                Add => Float::from_f64(format, 0.0),
                Mul => Float::from_f64(format, 1.0),
                MaxNumF | MinNumF => Float::nan(format)?.with_sign(self.kind == MaxNumF),
                _ => Float::infinity(format, self.kind == MaximumF)?,
            };
            return Some(ir.float_attr(number));
        }
        let width = ty.int_width(ir)?;
        let value = match self.kind {
            Mul => Int::new(width, 1),
            And | MinUI => Int::new(width, -1),
            MinSI => Int::max_value(width, Reading::Signed),
            MaxSI => Int::min_value(width, Reading::Signed),
            _ => Int::new(width, 0),
        };
        Some(IntegerAttr { value, ty }.intern(ir))
    }
}

pub struct TiledReduction {
    /// For each output, the op that starts its partial results.
    pub fills: Vec<Op>,
    pub partial: Op,
    /// For each output, the op that combines them.
    pub merges: Vec<Op>,
    pub loops: Vec<Op>,
}

/// `spread` lists the reductions that get partial results. If it is empty, all do.
pub fn tile_reduction(
    rw: &mut Rewriter,
    op: Structured,
    sizes: &[OpFoldResult],
    spread: &[i64],
) -> Matched<TiledReduction> {
    require(op.is_on_tensors(rw), "it works on buffers")?;
    let mut indexing = op.indexing(rw);
    let reductions: List<usize> = (0..indexing.reduces.len()).filter(|&at| indexing.reduces[at]).collect();
    let spread: List<usize> =
        if spread.is_empty() { reductions.clone() } else { spread.iter().map(|&at| at as usize).collect() };
    require(!reductions.is_empty(), "it has no reduction")?;
    require(
        reductions.iter().filter(|at| spread.contains(at)).count() == spread.len(),
        "`reduction_dims` must name distinct reductions",
    )?;
    require(sizes.iter().any(|&size| !is_zero(rw, size)), "no loop has a tile size")?;
    let inputs = op.inputs(rw).len();
    rw.focus(op.op());
    let extents = op.extents(rw, &indexing)?;
    let mut widths = extents.clone();
    for &at in &spread {
        widths[at] = sizes.get(at).copied().filter(|&size| !is_zero(rw, size)).unwrap_or(extents[at]);
        require(widths[at].constant(rw).is_none_or(|width| width >= 0), "a tile size is negative")?;
    }

    let mut fills = Vec::new();
    let mut outputs = Vec::new();
    for (output, map) in indexing.maps[inputs..].iter_mut().enumerate() {
        let accumulation = Accumulation::of(rw, op, output);
        let known = accumulation.and_then(|accumulation| Some((accumulation, accumulation.identity(rw)?)));
        let (accumulation, identity) =
            known.or_miss("its body does not end in one op with an identity value, such as a sum")?;
        map.results.extend(spread.iter().map(|&at| AffineExpr::dim(at as u32)));
        let loops = AffineMap::picked(map)
            .or_miss("the indexing map of an output is not a projected permutation of its parallel loops")?;
        let empty =
            empty_like(rw, op.outputs(rw)[output], &List::from_iter(loops.iter().map(|&at| widths[at])));
        let identity = rw.value(arith::Constant::new(identity));
        fills.push(Fill::build(rw, identity, empty)?.op());
        outputs.push((accumulation, loops));
    }
    for &at in &spread {
        indexing.reduces[at] = false;
    }

    let initial: List<Value> = fills.iter().map(|fill| fill.result_at(rw, 0)).collect();
    let options = Options { loops: Loops::For, sizes, interchange: &[] };
    let nest = build_nest(rw, &extents, &options, &initial, &mut |rw, tile, carried| {
        let operands = tile_operands(rw, op, inputs, tile)?;
        let slice = |(_, loops): &(Accumulation, List<usize>)| {
            let offsets = loops.iter().map(|at| if spread.contains(at) { ZERO } else { tile.offsets[*at] });
            Slice::dense(offsets.collect(), loops.iter().map(|&at| tile.sizes[at]).collect())
        };
        let slices: Vec<Slice> = outputs.iter().map(slice).collect();
        let parts = carried
            .iter()
            .zip(&slices)
            .map(|(&whole, slice)| extract(rw, whole, slice))
            .collect::<Matched<List<_>>>()?;
        let partial = Generic::build(rw, &operands, &parts, &indexing);
        copy_body(rw, op, **partial)?;
        offset_indices(rw, partial.op(), &tile.offsets);
        Ok((Tiled::of(rw, partial.op()), slices))
    })?;

    let mut merges = Vec::new();
    for (output, (accumulation, _)) in outputs.iter().enumerate() {
        merges.push(merge(rw, nest.results[output], op.outputs(rw)[output], accumulation.op));
    }
    let results: List<Value> = merges.iter().map(|merge| merge.result_at(rw, 0)).collect();
    rw.replace(op, results)?;
    Ok(TiledReduction { fills, partial: nest.op, merges, loops: nest.loops })
}

/// Reduces the last dimensions of `partial` into `output`.
fn merge(rw: &mut Rewriter, partial: Value, output: Value, combiner: Op) -> Op {
    let place = rw.place();
    let [from, to] = [output, partial].map(|tensor| shape_of(rw, tensor).len() as i64);
    let reduce = rw.create(
        Reduce::of([partial, output]).dimensions(Integers((from..to).collect())).result(output.ty(rw)),
    );
    let elements = reduce.start_body(rw);
    let combined = rw.clone_op(combiner, &mut Mapping::default());
    rw.set_operands(combined, &elements);
    rw.create(linalg::Yield::of(combined.results(rw)));
    rw.set_place(place);
    reduce.op()
}
