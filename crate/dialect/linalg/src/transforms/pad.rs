//! Pads the operands of a structured op to static sizes, and takes its results back out of the padded ones.

use irlab_base::{arith, complex};
use irlab_ir::affine::gcd;
use irlab_kit::prelude::*;
use irlab_structured::bufferization::MaterializeInDestination;
use irlab_structured::tensor::{self, reify::reify};

use super::bounds::size_bound;
use super::indices::{ZERO, apply, loops_in, subtract};
use super::slices::{self, clone_with, extract, prefix};
use crate::linalg::Structured;

/// The op that copies a result to the destination that it had before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CopyBack {
    None,
    Materialize,
    LinalgCopy,
}

pub struct Options<'a> {
    /// The loops to pad, each with the number that its size is to be a multiple of.
    pub loops: &'a [(usize, i64)],
    /// For each operand.
    pub values: &'a [Attr],
    /// For each operand, whether it gets a pad even if it needs none.
    pub nofold: &'a [bool],
    /// Whether a dynamic size is rounded up, rather than replaced by its static bound.
    pub keeps_dynamic_sizes: bool,
    pub copy_back: CopyBack,
}

pub struct Padded {
    pub op: Op,
    pub pads: Vec<Op>,
    pub copies: Vec<Op>,
}

pub fn pad(rw: &mut Rewriter, op: Structured, options: &Options) -> Matched<Padded> {
    require(op.is_on_tensors(rw), "it works on buffers")?;
    require(options.loops.iter().all(|&(_, multiple)| multiple > 0), "a multiple is not positive")?;
    rw.focus(op.op());
    let mut operands = op.operands(rw);
    let mut pads = Vec::new();
    for (position, operand) in operands.iter_mut().enumerate() {
        if let Some(pad) = pad_operand(rw, op, position, options)? {
            *operand = pad.result_at(rw, 0);
            pads.push(pad);
        }
    }
    let sizes = op.op().results(rw).map(|result| reify(rw, result)).collect::<Matched<Vec<_>>>()?;
    let padded = clone_with(rw, op.op(), &operands);
    require(irlab_ir::verify(rw, padded).is_empty(), "its padded operands would not fit each other")?;
    let mut results = List::<Value>::new();
    for (result, sizes) in padded.results(rw).zip(sizes) {
        results.push(extract(rw, result, &prefix(sizes))?);
    }
    let mut copies = Vec::new();
    for (result, output) in results.iter_mut().zip(List::<Value>::from_slice(op.outputs(rw))) {
        *result = tensor::cast_to(rw, *result, output.ty(rw));
        let copy = match options.copy_back {
            CopyBack::None => continue,
            CopyBack::Materialize => {
                rw.create(MaterializeInDestination::of([*result, output]).result(output.ty(rw))).op()
            }
            CopyBack::LinalgCopy => slices::copy(rw, *result, output)?,
        };
        *result = copy.result_at(rw, 0);
        copies.push(copy);
    }
    rw.replace(op, results)?;
    Ok(Padded { op: padded, pads, copies })
}

/// For each dimension of an operand that a padded loop runs along, what its size is to be a multiple of.
fn multiples(ir: &Ir, op: Structured, position: usize, loops: &[(usize, i64)]) -> List<Option<i64>> {
    let map = &op.indexing(ir).maps[position];
    let multiple = |index: &irlab_ir::affine::AffineExpr| {
        let padded = loops_in(index, map);
        let own = loops.iter().filter(|(at, _)| padded.contains(at)).map(|&(_, multiple)| multiple);
        own.reduce(|common, own| (common / gcd(common as u64, own as u64) as i64).saturating_mul(own))
    };
    map.results.iter().map(multiple).collect()
}

fn pad_operand(rw: &mut Rewriter, op: Structured, position: usize, options: &Options) -> Matched<Option<Op>> {
    let operand = op.operand(rw, position);
    let multiples = multiples(rw, op, position, options.loops);
    let mut shape = List::<i64>::from_slice(shape_of(rw, operand));
    let nofold = options.nofold.get(position) == Some(&true);
    let fits = |(&size, multiple): (&i64, &Option<i64>)| {
        multiple.is_none_or(|multiple| size != DYNAMIC && size % multiple == 0)
    };
    if !is_tensor(rw, operand.ty(rw)) || !nofold && shape.iter().zip(&multiples).all(fits) {
        return Ok(None);
    }
    let value = *options.values.get(position).or_miss("`padding_values` lacks a value for an operand")?;
    let element = operand.ty(rw).element_or_self(rw);
    let filler = complex::materialize(rw, value, element).or_else(|| arith::materialize(rw, value, element));
    let filler =
        filler.or_miss("a padding value is no constant of its operand's element type")?.result_at(rw, 0);
    let mut high = List::from_elem(ZERO, shape.len());
    for (dimension, multiple) in multiples.into_iter().enumerate() {
        let Some(multiple) = multiple else { continue };
        let own = tensor::size(rw, operand, dimension);
        let most = match shape[dimension] {
            DYNAMIC if options.keeps_dynamic_sizes => own,
            _ => OpFoldResult::Static(
                size_bound(rw, operand, dimension)
                    .or_miss("a size to be padded has no static bound: tile that loop first")?
                    .max(0),
            ),
        };
        let wanted = apply(rw, &[most], &[], &|x| x[0].clone().ceil_div(multiple) * multiple);
        shape[dimension] = wanted.size();
        high[dimension] = subtract(rw, wanted, own);
    }
    let pad = slices::pad(rw, operand, [&vec![ZERO; shape.len()], &high], &shape, filler).op();
    rw.set_attribute(pad, "nofold", nofold.then(|| Flag.into_attr(rw)));
    Ok(Some(pad))
}
