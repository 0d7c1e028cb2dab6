//! `linalg-fold-unit-extent-dims`: takes the loops that run once, and the dimensions of size 1, out of ops.

use irlab_base::arith::index_constant;
use irlab_ir::View;
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::passes::{Greedy, Traversal};
use irlab_kit::prelude::*;
use irlab_kit::reassociation::Reassociation;
use irlab_kit::slice::keep;
use irlab_rewrite::{OptionDef, PassDef, PassOptions, Pattern, PatternSet, Runner};
use irlab_structured::memref;
use irlab_structured::reshapes::{Collapse, Expansion};
use irlab_structured::tensor::{self, Empty, ExtractSlice, InsertSlice, Insertion, Pad, ParallelInsertSlice};

use super::resolve_dims;
use crate::linalg::{self, Generic, Indexing, LoopIndex};
use crate::transforms::slices;

const BY_SLICES: OptionDef =
    OptionDef::switch("use-rank-reducing-slices", "Drop dimensions by slices rather than by reshapes.");

pub const PASS: PassDef = PassDef::new(
    "linalg-fold-unit-extent-dims",
    "Take the dimensions of size 1 out of generic ops, pads and slices.",
    prepare,
)
.function_local()
.titled("LinalgFoldUnitExtentDimsPass")
.with_options(&[BY_SLICES]);

/// How an operand loses its dimensions of size 1, and a result gets them back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Reshapes,
    Slices,
}

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let strategy = if options.switch(BY_SLICES.name) { Strategy::Slices } else { Strategy::Reshapes };
    let first = Greedy::new(cx, patterns(strategy), Traversal::BottomUp);
    let second =
        Greedy::new(cx, [&clean_ups(cx, strategy), READ_OUTPUT_AS_INPUT].concat(), Traversal::BottomUp);
    Ok(Box::new(move |rw, root, _| {
        first.apply(rw, root);
        second.apply(rw, root);
        Ok(())
    }))
}

pub fn patterns(strategy: Strategy) -> Vec<Pattern> {
    let law = "An op with dimensions of size 1  =>  the same on operands without them";
    vec![
        Pattern::new("drop_unit_loops", Generic::NAME, law, move |rw, op| {
            drop_unit_loops(rw, Generic::wrap(op), strategy)
        }),
        Pattern::new("drop_unpadded_units", Pad::NAME, law, move |rw, op| {
            drop_unpadded_units(rw, Pad::wrap(op), strategy)
        }),
    ]
}

/// The patterns that move and merge what the others leave between ops.
fn clean_ups(cx: &Context, strategy: Strategy) -> Vec<Pattern> {
    let mut roots = vec![Empty::NAME];
    let mut patterns =
        [linalg::FILL_PATTERNS, tensor::fold_empty::PATTERNS, resolve_dims::PATTERNS].concat().concat();
    patterns.extend_from_slice(tensor::MAKE_EMPTY_AS_CAST);
    if strategy == Strategy::Reshapes {
        roots.extend([tensor::CollapseShape::NAME, tensor::ExpandShape::NAME]);
        patterns.extend([EXTRACT_WITHOUT_UNITS, INSERT_WITHOUT_UNITS].concat());
    }
    patterns.extend(PatternSet::canonical(cx).filter(|pattern| roots.contains(&&*pattern.root)).cloned());
    patterns
}

/// The groups in which each dimension that stays takes those after it. The first takes those before it too.
fn groups_from_first(is_kept: &[bool]) -> Reassociation {
    let mut sizes: List<usize> = is_kept.chunk_by(|_, &is_kept| !is_kept).map(<[bool]>::len).collect();
    if is_kept.first() == Some(&false) {
        let leading = sizes.remove(0);
        sizes.iter_mut().take(1).for_each(|first| *first += leading);
    }
    Reassociation::of_sizes(sizes)
}

/// The same, but each takes those before it, and the last those after it too.
fn groups_from_last(is_kept: &[bool]) -> Reassociation {
    let reversed: List<bool> = is_kept.iter().rev().copied().collect();
    Reassociation::of_sizes(groups_from_first(&reversed).iter().rev().map(|group| group.len()))
}

fn collapse(rw: &mut Rewriter, array: Value, is_kept: &[bool], strategy: Strategy) -> Matched<Value> {
    let shape = keep(shape_of(rw, array), is_kept);
    let memref = array.ty(rw).get::<MemRefType>(rw.cx());
    let ty = memref.map_or_else(
        || tensor::with_shape(rw, array.ty(rw), &shape),
        |memref| MemRefType { shape: shape.clone(), ..memref.clone() }.intern(rw),
    );
    if strategy == Strategy::Reshapes {
        return Ok(Collapse::build(rw, array, groups_from_first(is_kept), ty));
    }
    let slice = slices::prefix(tensor::sizes(rw, array));
    Ok(match memref {
        Some(_) => rw.value(memref::SubView::new(rw, array, &slice, is_kept)?),
        None => rw.value(slice.draft::<ExtractSlice>(array, ty)),
    })
}

/// A tensor of this type that has the elements of one with fewer dimensions.
fn expand_to(rw: &mut Rewriter, tensor: Value, groups: Reassociation, ty: Type) -> Value {
    let mut sizes: List<OpFoldResult> =
        ty.shape(rw).unwrap_or_default().iter().map(|&size| OpFoldResult::Static(size)).collect();
    for (dimension, group) in groups.iter().enumerate() {
        if let Some(size) = sizes[group].iter_mut().find(|size| size.size() == DYNAMIC) {
            *size = OpFoldResult::Dynamic(tensor::size_value(rw, tensor, dimension));
        }
    }
    Expansion::build(rw, tensor, groups, &sizes, ty)
}

fn expand(rw: &mut Rewriter, tensor: Value, like: Value, is_kept: &[bool], strategy: Strategy) -> Value {
    if strategy == Strategy::Reshapes {
        return expand_to(rw, tensor, groups_from_first(is_kept), like.ty(rw));
    }
    let slice = slices::prefix(tensor::sizes(rw, like));
    rw.folded(slice.draft_after::<InsertSlice>(&[tensor, like]))
}

fn drop_unit_loops(rw: &mut Rewriter, op: Generic, strategy: Strategy) -> Matched {
    let old = op.indexing(rw);
    let operands = op.operands(rw);
    let origins = old.extents().or_miss("a loop has no size")?;
    let stays: List<bool> =
        origins.iter().map(|&(operand, at)| shape_of(rw, operands[operand])[at] != 1).collect();
    let place = |position: usize| stays[..position].iter().filter(|&&stays| stays).count();
    let results = (0..stays.len())
        .map(|position| if stays[position] { AffineExpr::dim(place(position) as u32) } else { 0.into() });
    let renumbering = AffineMap { dims: place(stays.len()) as u32, symbols: 0, results: results.collect() };
    let mut new = Indexing { maps: Vec::new(), reduces: keep(&old.reduces, &stays) };
    let mut kept = Vec::new();
    for (map, &operand) in old.maps.iter().zip(&operands) {
        let mut map = map.after(&renumbering);
        let ty = operand.ty(rw);
        let is_plain = ty.get::<TensorType>(rw).is_some_and(|it| it.encoding.is_none())
            || ty.get::<MemRefType>(rw).is_some_and(|it| it.layout.is_none());
        let is_kept = map
            .results
            .iter()
            .zip(shape_of(rw, operand))
            .map(|(index, &size)| !is_plain || size != 1 || index.as_constant() != Some(0));
        let is_kept: List<bool> = is_kept.collect();
        map.results = map
            .results
            .into_iter()
            .zip(&is_kept)
            .filter_map(|(index, &is_kept)| is_kept.then_some(index))
            .collect();
        new.maps.push(map);
        kept.push(is_kept);
    }
    require(new.maps != old.maps && new.extents().is_some(), "it has no dimension of size 1 that can go")?;
    let mut collapsed = operands.clone();
    for (operand, is_kept) in collapsed.iter_mut().zip(&kept).filter(|(_, is_kept)| is_kept.contains(&false))
    {
        *operand = collapse(rw, *operand, is_kept, strategy)?;
    }
    let inputs = op.inputs(rw).len();
    let generic = Generic::build(rw, &collapsed[..inputs], &collapsed[inputs..], &new);
    rw.move_blocks(op.body(rw), generic.body(rw), None);
    for asked in generic.loop_indices(rw) {
        let position = asked.dim(rw) as usize;
        rw.focus(asked.op());
        let index = if stays[position] {
            rw.value(LoopIndex::new(rw, place(position)))
        } else {
            index_constant(rw, 0)
        };
        rw.replace(asked, [index])?;
    }
    rw.focus(op.op());
    let mut results = generic.results(rw);
    for (result, at) in results.iter_mut().zip(inputs..).filter(|&(_, at)| kept[at].contains(&false)) {
        *result = expand(rw, *result, operands[at], &kept[at], strategy);
    }
    rw.replace(op, results)
}

fn drop_unpadded_units(rw: &mut Rewriter, op: Pad, strategy: Strategy) -> Matched {
    let filler = op.filler(rw).or_miss("its new elements differ")?;
    let source = op.source(rw);
    let ty = op.result(rw).ty(rw);
    require(
        ty.get::<TensorType>(rw).is_some_and(|tensor| tensor.encoding.is_none()),
        "its tensor has an encoding",
    )?;
    let [low, high] = op.padding(rw);
    let is_unit = |at: usize| {
        shape_of(rw, source)[at] == 1 && low[at].constant(rw) == Some(0) && high[at].constant(rw) == Some(0)
    };
    let is_kept: List<bool> =
        (0..low.len()).map(|at| !is_unit(at) || shape_of(rw, op.result(rw))[at] != 1).collect();
    require(
        is_kept.contains(&false) && is_kept.contains(&true),
        "it has no unpadded dimension of size 1 that can go",
    )?;
    let collapsed = collapse(rw, source, &is_kept, strategy)?;
    let [low, high] =
        [low, high].map(|side| List::from_iter(keep(&side, &is_kept).iter().map(|amount| amount.folded(rw))));
    let pad = slices::pad(rw, collapsed, [&low, &high], &keep(shape_of(rw, op.result(rw)), &is_kept), filler);
    rw.set_attribute(pad.op(), "nofold", op.attribute(rw, "nofold"));
    if let Some(constant) = filler.defining_op(rw).filter(|&constant| op.contains(rw, constant)) {
        rw.move_op(constant, Place::Before(pad.op()));
    }
    let like = match strategy {
        Strategy::Reshapes => op.result(rw),
        Strategy::Slices => {
            let mut own = tensor::sizes(rw, pad.result(rw)).into_iter();
            let sizes: List<_> = is_kept
                .iter()
                .map(|&is_kept| is_kept.then(|| own.next()).flatten().unwrap_or(OpFoldResult::Static(1)))
                .collect();
            rw.value(Empty::new(rw, ty, &sizes))
        }
    };
    let result = expand(rw, pad.result(rw), like, &is_kept, strategy);
    tensor::replace_by_cast(rw, op.op(), result)
}

/// Which dimensions of a tensor do not have size 1, if some do.
fn without_units(ir: &Ir, tensor: Value) -> Matched<(List<bool>, Type)> {
    let is_kept: List<bool> = shape_of(ir, tensor).iter().map(|&size| size != 1).collect();
    require(is_kept.contains(&false), "its slice has no dimension of size 1")?;
    let ty = tensor::with_shape(ir, tensor.ty(ir), &keep(shape_of(ir, tensor), &is_kept));
    Ok((is_kept, ty))
}

patterns!(
    /// extract_slice with sizes of 1  =>  expand_shape(extract_slice without them)
    #[export(EXTRACT_WITHOUT_UNITS)]
    fn extract_without_units(rw: &mut Rewriter, op: ExtractSlice) -> Matched {
        let (is_kept, ty) = without_units(rw, op.result(rw))?;
        let smaller = rw.value(op.slice(rw).draft::<ExtractSlice>(op.source(rw), ty));
        let result = expand_to(rw, smaller, groups_from_last(&is_kept), op.result(rw).ty(rw));
        rw.replace(op, [result])
    }

    /// insert_slice with sizes of 1  =>  insert_slice(collapse_shape without them)
    #[roots(InsertSlice, ParallelInsertSlice)]
    #[export(INSERT_WITHOUT_UNITS)]
    fn insert_without_units(rw: &mut Rewriter, op: Insertion) -> Matched {
        let (is_kept, ty) = without_units(rw, op.source(rw))?;
        rw.set_place(Place::Before(
            op.parent(rw).filter(|_| op.is::<ParallelInsertSlice>(rw)).unwrap_or(op.op()),
        ));
        let smaller = Collapse::build(rw, op.source(rw), groups_from_last(&is_kept), ty);
        rw.set_operand(op, 0, smaller);
        Ok(())
    }

    /// A parallel op that reads its output  =>  one that has that as an input, and writes to an empty tensor
    #[export(READ_OUTPUT_AS_INPUT)]
    fn read_output_as_input(rw: &mut Rewriter, op: Generic) -> Matched {
        let mut indexing = op.indexing(rw);
        require(
            op.is_on_tensors(rw) && !indexing.reduces.contains(&true),
            "it is not a parallel op on tensors",
        )?;
        let mut inputs = List::from_slice(op.inputs(rw));
        let mut outputs = List::from_slice(op.outputs(rw));
        let first = inputs.len();
        let moved: List<usize> =
            (first..first + outputs.len()).filter(|&at| op.reads(rw, at) && op.covers(rw, at)).collect();
        require(!moved.is_empty(), "it reads no output")?;
        let old_maps = indexing.maps.clone();
        for &at in &moved {
            let output = outputs[at - first];
            indexing.maps.insert(inputs.len(), old_maps[at].clone());
            inputs.push(output);
            rw.set_place(
                output
                    .defining_op(rw)
                    .map(Place::After)
                    .or(output.block(rw).map(Place::Start))
                    .unwrap_or(rw.place()),
            );
            let sizes = tensor::sizes(rw, output);
            outputs[at - first] = rw.value(Empty::new(rw, output.ty(rw), &sizes));
        }
        rw.focus(op.op());
        let new = Generic::build(rw, &inputs, &outputs, &indexing);
        rw.set_dictionary(new.op(), op.dictionary(rw));
        let arguments = new.start_body(rw);
        let own = |at: usize| {
            arguments[moved
                .iter()
                .position(|&other| other == at)
                .map_or(if at < first { at } else { at + moved.len() }, |nth| first + nth)]
        };
        let arguments: List<Value> = (0..old_maps.len()).map(own).collect();
        rw.inline_block(body_of(rw, op.body(rw))?.block, rw.place(), &arguments);
        rw.replace(op, new.results(rw))
    }
);
