//! Vectorizes a structured op whose indices are plain loops. Each value of its body becomes a vector over all loops.

use irlab_base::arith::{self, Select, index_constant};
use irlab_ir::Mapping;
use irlab_ir::affine::AffineMap;
use irlab_kit::prelude::*;
use irlab_structured::affine::{Apply, passes::lower::expand};
use irlab_structured::tensor;
use irlab_structured::vector::{self, Combiner, Contract, Extract, Iteration, MultiReduction, TransferParts};
use irlab_structured::vector::{dims_of, is_vector, vector_or_scalar};

use super::space::{Space, broadcast};
use super::transfers::{Excess, mask_last, masked_read, masked_write, poison_element, read, write};
use super::{Options, extract};
use crate::linalg::{Generic, Indexing, LoopIndex, Structured};
use crate::transforms::reduction::Accumulation;

/// For each dimension of an operand, its loop. `None` where the index is zero.
type Access = List<Option<usize>>;

fn access_of(map: &AffineMap) -> Option<Access> {
    let index = |index: &irlab_ir::affine::AffineExpr| {
        index.as_dim().map(Some).or((index.as_constant() == Some(0)).then_some(None))
    };
    let access: Access = map.results.iter().map(index).collect::<Option<_>>()?;
    let is_first = |(at, own): (usize, &Option<usize>)| own.is_none() || !access[..at].contains(own);
    access.iter().enumerate().all(is_first).then_some(access)
}

fn loops_of(access: &Access) -> List<usize> {
    access.iter().flatten().copied().collect()
}

/// The loops of an access, in their own order.
fn sorted_loops(access: &Access) -> List<usize> {
    let mut loops = loops_of(access);
    loops.sort();
    loops
}

/// Scalable vectors are lowered only along the last loops that do anything.
fn check_scalable(ir: &Ir, op: Structured, reduces: &[bool], options: &Options) -> Matched {
    let sizes = &options.sizes;
    let count = sizes.iter().filter(|size| size.1).count();
    if count == 0 || sizes.len() != reduces.len() {
        return Ok(());
    }
    let last = sizes.iter().rposition(|size| size.1).unwrap_or_default();
    let is_followed = (last + 1..sizes.len()).any(|at| !reduces[at] && sizes[at].0 != 1);
    let is_row_reduction = reduces[last] && last + 1 == sizes.len() && !op.is::<crate::linalg::Matmul>(ir);
    let is_pair = count == 2 && !reduces[last] && sizes[last - 1].1 && !reduces[last - 1];
    let is_single = count == 1 && (!reduces[last] || is_row_reduction);
    require(
        !is_followed && (is_single || is_pair),
        "only its last parallel loops, or else a reduction that is its last loop, can be scalable",
    )
}

pub fn vectorize(rw: &mut Rewriter, op: Structured, options: &Options) -> Matched<List<Value>> {
    let indexing = op.indexing(rw);
    let accesses: Option<Vec<Access>> = indexing.maps.iter().map(access_of).collect();
    let accesses =
        accesses.or_miss("an index is not a plain loop, and it is no convolution over one dimension")?;
    check_scalable(rw, op, &indexing.reduces, options)?;
    let mut space = Space::of(rw, op, &indexing, options)?;
    if options.makes_contraction
        && !op.is::<Generic>(rw)
        && let Some(kind) = contraction_kind(rw, op, &indexing)
    {
        return contract(rw, op, &indexing, &mut space, kind);
    }
    let inputs = op.inputs(rw).len();
    let mut accumulations = Vec::new();
    for (output, access) in accesses[inputs..].iter().enumerate() {
        let loops = sorted_loops(access);
        if loops.len() < space.dims.len() {
            let accumulation = Accumulation::of(rw, op, output)
                .or_miss("its body does not end in a known reduction, such as a sum")?;
            accumulations.push((accumulation, op_argument(rw, op, inputs + output)?, loops));
        }
    }
    expand_applies(rw, op)?;

    let mut vectors = Mapping::default();
    let zero = index_constant(rw, 0);
    for (position, (operand, access)) in op.operands(rw).into_iter().zip(&accesses).enumerate() {
        let loops = if position < inputs { space.all_loops() } else { sorted_loops(access) };
        let is_scalar = operand.ty(rw).element(rw).is_none();
        let value =
            if is_scalar { operand } else { read_operand(rw, &mut space, operand, access, &loops, zero) };
        vectors.insert(op_argument(rw, op, position)?, value);
    }
    let body = body_of(rw, op.body(rw))?;
    for inner in body.block.ops(rw).filter(|&inner| inner != body.end).collect::<Vec<_>>() {
        rw.use_loc(inner.loc(rw));
        let results = if let Some((accumulation, old, kept)) =
            accumulations.iter().find(|(it, ..)| it.op == inner)
        {
            // The affine ops of the body have been replaced since.
            let new = inner.operand_slice(rw).iter().find(|&operand| operand != old).copied().unwrap_or(*old);
            List::from_slice(&[reduce(
                rw,
                &mut space,
                accumulation.kind,
                [new, *old].map(|it| vectors.get(it)),
                kept,
            )])
        } else if let Some(index) = inner.cast::<LoopIndex>(rw) {
            List::from_slice(&[space.indices(rw, index.dim(rw) as usize)])
        } else if let Some(lookup) = inner.cast::<tensor::Extract>(rw) {
            List::from_slice(&[extract::vectorize(rw, &mut space, lookup, &vectors, options)?])
        } else {
            lanewise(rw, &mut space, inner, &vectors)?
        };
        for (old, new) in inner.results(rw).zip(results) {
            vectors.insert(old, new);
        }
    }
    rw.use_loc(op.loc(rw));
    let mut results = List::new();
    for (output, yielded) in body.end.operands(rw).into_iter().enumerate() {
        let access = &accesses[inputs + output];
        let loops = sorted_loops(access);
        let zero = index_constant(rw, 0);
        let vector = broadcast(rw, vectors.get(yielded), &space.dims_of(&loops));
        let mask = space.mask(rw, &loops_of(access));
        let parts = transfer(op.outputs(rw)[output], access, &loops, zero, mask.is_some());
        results.extend(masked_write(rw, &parts, vector, mask));
    }
    Ok(results)
}

fn op_argument(ir: &Ir, op: Structured, position: usize) -> Matched<Value> {
    Ok(body_of(ir, op.body(ir))?.block.argument(ir, position))
}

/// States each `affine.apply` of the body in `arith`, which has a form on vectors.
fn expand_applies(rw: &mut Rewriter, op: Structured) -> Matched {
    for apply in op.body(rw).ops(rw).filter_map(|inner| inner.cast::<Apply>(rw)).collect::<Vec<_>>() {
        rw.focus(apply.op());
        let applied = apply.applied(rw);
        let value = expand(rw, &applied, &applied.map.results[0])?;
        rw.replace(apply, [value])?;
    }
    rw.focus(op.op());
    Ok(())
}

/// The transfer of a vector over these loops.
fn transfer(base: Value, access: &Access, loops: &[usize], zero: Value, is_masked: bool) -> TransferParts {
    TransferParts {
        base,
        indices: List::from_elem(zero, access.len()),
        axes: loops.iter().map(|&at| access.iter().position(|&own| own == Some(at))).collect(),
        in_bounds: List::from_elem(is_masked, loops.len()),
        mask: None,
    }
}

fn read_operand(
    rw: &mut Rewriter,
    space: &mut Space,
    operand: Value,
    access: &Access,
    loops: &[usize],
    zero: Value,
) -> Value {
    let padding = poison_element(rw, operand);
    let mask = space.mask(rw, &loops_of(access));
    let parts = transfer(operand, access, loops, zero, mask.is_some());
    let vector = masked_read(rw, &parts, &space.dims_of(loops), padding, mask);
    if loops.is_empty() { rw.value(Extract::at(rw, vector, &[])) } else { vector }
}

/// Combines a vector over all loops into one over those that are kept.
fn reduce(
    rw: &mut Rewriter,
    space: &mut Space,
    kind: Combiner,
    [new, old]: [Value; 2],
    kept: &[usize],
) -> Value {
    let new = broadcast(rw, new, &space.dims);
    let gone = (0..space.dims.len()).filter(|at| !kept.contains(at)).map(|at| at as i64);
    let mut draft = MultiReduction::of([new, old]).combiner(kind).result(old.ty(rw));
    let mask = space.mask(rw, &space.all_loops());
    let reduced = rw.value(draft.reduction_dims(Integers(gone.collect())));
    mask_last(rw, mask).unwrap_or(reduced)
}

/// The same op, on vectors if any of its operands is one.
fn lanewise(rw: &mut Rewriter, space: &mut Space, op: Op, vectors: &Mapping) -> Matched<List<Value>> {
    let is_constant = op.has(rw, Trait::ConstantLike);
    require(is_constant || op.has(rw, Trait::Elementwise), "an op in its body has no form on vectors")?;
    let types = rw.types(op.operand_slice(rw)).into_iter().chain(op.result_types(rw));
    require(
        List::from_iter(types).iter().all(|ty| ty.scalar_width(rw).is_some()),
        "a vector cannot hold a value of its body",
    )?;
    let mut state = op.state(rw);
    for operand in &mut state.operands {
        *operand = vectors.get(*operand);
    }
    let widest = state
        .operands
        .iter()
        .filter(|&&it| is_vector(rw, it))
        .map(|&it| dims_of(rw, it))
        .max_by_key(|dims| dims.len());
    if let Some(mut dims) = widest {
        // A division must not trap in a lane that is masked off.
        let guard =
            if irlab_kit::motion::is_pure(rw, op) { None } else { space.mask(rw, &space.all_loops()) };
        if guard.is_some() {
            dims = space.dims.clone();
        }
        for operand in &mut state.operands {
            *operand = broadcast(rw, *operand, &dims);
        }
        if let Some((mask, divisor)) = guard.zip(state.operands.last_mut()) {
            let ones = arith::splat_constant(rw, divisor.ty(rw), 1)?;
            *divisor = rw.value(Select::of([mask, *divisor, ones]));
        }
        for ty in &mut state.results {
            *ty = vector_or_scalar(rw, &dims, *ty);
        }
    }
    Ok(rw.create_op(&state).results(rw).collect())
}

/// How an op combines the products of its two inputs, if that is all that it does.
fn contraction_kind(ir: &Ir, op: Structured, indexing: &Indexing) -> Option<Combiner> {
    let accumulation = Accumulation::of(ir, op, 0)
        .filter(|_| indexing.maps.len() == 3 && indexing.reduces.contains(&true))?;
    let product =
        accumulation.value.defining_op(ir).filter(|&it| Combiner::of_op(ir, it) == Some(Combiner::Mul))?;
    let is_element = |&factor: &Value| {
        let extension =
            factor.defining_op(ir).filter(|it| it.is::<arith::ExtF>(ir) || it.is::<arith::ExtSI>(ir));
        extension.map_or(factor, |it| it.operand(ir, 0)).defining_op(ir).is_none()
    };
    product.operand_slice(ir).iter().all(is_element).then_some(accumulation.kind)
}

fn contract(
    rw: &mut Rewriter,
    op: Structured,
    indexing: &Indexing,
    space: &mut Space,
    kind: Combiner,
) -> Matched<List<Value>> {
    let picked: Vec<List<usize>> = indexing.maps.iter().filter_map(AffineMap::picked).collect();
    require(
        picked.len() == 3 && picked.iter().all(|loops| !loops.is_empty()),
        "an operand is a single element",
    )?;
    let operands = [0, 1, 2].map(|at| {
        let zero = crate::transforms::slices::zero_element(rw, op.operand(rw, at)).ok();
        read(rw, op.operand(rw, at), &space.dims_of(&picked[at]), zero, Excess::Masked)
    });
    let iteration = |&reduces: &bool| if reduces { Iteration::Reduction } else { Iteration::Parallel };
    let iterations: List<vector::Iteration> = indexing.reduces.iter().map(iteration).collect();
    let mask = space.mask(rw, &space.all_loops());
    let contracted = rw.create(Contract::new(rw, operands, &picked, &iterations).combiner(kind));
    require(
        irlab_ir::verify(rw, contracted.op()).is_empty(),
        "`vector.contract` cannot broadcast its operands",
    )?;
    let result = mask_last(rw, mask).unwrap_or(contracted.result(rw));
    Ok(write(rw, result, op.operand(rw, 2), Excess::Masked))
}
