//! What all structured ops share. Each is a nest of loops: a map for each operand says which element a
//! point of the loops touches, and the body computes the elements of the outputs from all those.

use irlab_ir::affine::{AffineExpr, AffineMap, Variable};
use irlab_ir::{Effect, EffectKind, Role, Slot, View};
use irlab_kit::checks::match_types;
use irlab_kit::destination::{self, DestinationStyle, destinations};
use irlab_kit::motion::{EARLY_WITH_CONTENTS, Precondition};
use irlab_kit::prelude::*;
use irlab_structured::tensor;

use super::bufferize;

type_rules! {
    /// a tensor, a memref or a vector
    Shaped = |cx, ty| ty.element(cx).is_some();
}

/// How a structured op walks over its operands.
#[derive(Clone)]
pub struct Indexing {
    /// For each operand, the map from the loops to its indices.
    pub maps: Vec<AffineMap>,
    /// For each loop, whether it is a reduction.
    pub reduces: List<bool>,
}

/// The interface of a structured op. It must not rely on the op's own checks.
pub struct HasIndexing(pub fn(&Ir, Op) -> Indexing);

families! {
    /// A nest of loops over tensors or buffers. Its outputs are its last operands.
    Structured: RecursiveMemoryEffects {
        results: { results: [RankedTensor] }
        regions: { body: OneBlock }
        verify_regions: destination::verify,
        verify_regions: verify,
        effects: effects,
        implements: EARLY_WITH_CONTENTS,
        implements: Precondition(sizes_must_agree),
        implements: bufferize::STRUCTURED,
        implements: crate::passes::resolve_dims::OF_STRUCTURED,
        implements: crate::transforms::tiling::structured::TILING,
        implements: crate::transforms::vectorize::STRUCTURED,
        implements: irlab_run::Meaning(super::meaning::structured),
    }

    /// A structured op with any number of inputs and of outputs.
    Segmented: Structured {
        operands: { ins: [Any], outs: [Shaped] }
        fold: irlab_structured::memref::skip_casts(0),
        implements: DestinationStyle(|ir, op| op.field_range(ir, Slot { role: Role::Operand, index: 1 })),
    }
}

impl Indexing {
    /// Maps with a reduction for each loop that the last does not use.
    pub fn reducing_to_last(maps: Vec<AffineMap>) -> Self {
        let mut reduces = List::from_elem(true, maps.last().map_or(0, |map| map.dims as usize));
        for at in maps.last().iter().flat_map(|map| &map.results).filter_map(AffineExpr::as_dim) {
            reduces[at] = false;
        }
        Self { maps, reduces }
    }

    /// For each loop, the first operand and dimension whose index it is.
    pub fn extents(&self) -> Option<List<(usize, usize)>> {
        let mut found = List::from_elem(None, self.reduces.len());
        for (operand, map) in self.maps.iter().enumerate() {
            for (dimension, position) in
                map.results.iter().enumerate().filter_map(|(at, result)| Some((at, result.as_dim()?)))
            {
                found.get_mut(position)?.get_or_insert((operand, dimension));
            }
        }
        found.into_iter().collect()
    }
}

/// The sizes of an operand. A vector counts as one element.
pub fn sizes<'c>(ir: &Ir<'c>, operand: Value) -> &'c [i64] {
    if operand.ty(ir).is::<VectorType>(ir) { &[] } else { shape_of(ir, operand) }
}

/// The type in which the body gets an operand.
pub fn element(ir: &Ir, operand: Value) -> Type {
    let ty = operand.ty(ir);
    if ty.is::<VectorType>(ir) { ty } else { ty.element_or_self(ir) }
}

fn is_buffer(ir: &Ir, operand: Value) -> bool {
    !is_tensor(ir, operand.ty(ir)) && element(ir, operand) != operand.ty(ir)
}

impl Structured {
    /// The op as one of this family, if it is.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        op.def(ir).interfaces.has::<HasIndexing>().then(|| Self::wrap(op))
    }

    pub fn indexing(self, ir: &Ir) -> Indexing {
        let HasIndexing(indexing) =
            self.interface(ir).unwrap_or_else(|| irlab_kit::declare::Located::unverified());
        indexing(ir, self.op())
    }

    pub fn inputs<'a>(self, ir: &'a Ir) -> &'a [Value] {
        &self.operand_slice(ir)[..destinations(ir, self.op()).start]
    }

    pub fn outputs<'a>(self, ir: &'a Ir) -> &'a [Value] {
        &self.operand_slice(ir)[destinations(ir, self.op())]
    }

    /// Whether its body looks at the element of an operand.
    pub fn reads(self, ir: &Ir, operand: usize) -> bool {
        self.body(ir).entry(ir).is_some_and(|entry| entry.argument(ir, operand).is_used(ir))
    }

    /// The ops that ask for the index of one of its own loops.
    pub fn loop_indices(self, ir: &Ir) -> Vec<super::LoopIndex> {
        let is_its_own = |index: &super::LoopIndex| {
            index.ancestors(ir).find(|&outer| Self::of(ir, outer).is_some()) == Some(self.op())
        };
        self.pre_order(ir).filter_map(|inner| inner.cast(ir)).filter(is_its_own).collect()
    }

    /// Whether it is sure to touch each element of an operand.
    pub fn covers(self, ir: &Ir, operand: usize) -> bool {
        let indexing = self.indexing(ir);
        let known = indexing.maps[operand].picked().zip(self.static_extents(ir, &indexing));
        known.is_some_and(|(loops, extents)| {
            extents.iter().enumerate().all(|(at, &extent)| extent > 0 || loops.contains(&at))
        })
    }

    /// Whether each point of its loops has an element of its own in two operands, at the same indices.
    pub fn is_elementwise_on(self, ir: &Ir, [a, b]: [usize; 2]) -> bool {
        let maps = self.indexing(ir).maps;
        maps[a] == maps[b] && maps[a].picked().is_some_and(|loops| loops.len() == maps[a].dims as usize)
    }

    pub fn is_on_tensors(self, ir: &Ir) -> bool {
        self.operand_slice(ir).iter().any(|operand| is_tensor(ir, operand.ty(ir)))
    }

    /// The number of points of each loop, as far as the types tell.
    pub fn static_extents(self, ir: &Ir, indexing: &Indexing) -> Option<List<i64>> {
        let size =
            |(operand, at): (usize, usize)| sizes(ir, *self.operand_slice(ir).get(operand)?).get(at).copied();
        indexing.extents()?.into_iter().map(size).collect()
    }

    /// The number of points of each loop.
    pub fn extents(self, rw: &mut Rewriter, indexing: &Indexing) -> Matched<List<OpFoldResult>> {
        let all: Vec<_> = self.operands(rw).into_iter().map(|operand| tensor::sizes(rw, operand)).collect();
        Ok(indexing
            .extents()
            .or_miss("a loop has no size")?
            .into_iter()
            .map(|(operand, at)| all[operand][at])
            .collect())
    }
}

/// Whether the operands cannot disagree on the sizes of the loops: all are static, or only one has any.
fn sizes_must_agree(ir: &Ir, op: Op) -> bool {
    let shapes =
        op.operand_slice(ir).iter().map(|&operand| sizes(ir, operand)).filter(|sizes| !sizes.is_empty());
    shapes.clone().count() < 2 || !shapes.flatten().any(|&size| size == DYNAMIC)
}

fn effects(ir: &Ir, op: Structured) -> List<Effect> {
    let mut effects = List::new();
    let inputs = op.inputs(ir).len();
    for (index, &buffer) in
        op.operand_slice(ir).iter().enumerate().filter(|&(_, &operand)| is_buffer(ir, operand))
    {
        if index < inputs || op.reads(ir, index) {
            effects.push(Effect { kind: EffectKind::Read, on: Some(buffer) });
        }
        if index >= inputs {
            effects.push(Effect { kind: EffectKind::Write, on: Some(buffer) });
        }
    }
    effects
}

pub fn verify(ir: &Ir, op: Structured) -> Result {
    let operands = op.operand_slice(ir);
    let indexing = op.indexing(ir);
    let has_buffer = operands.iter().any(|&operand| is_buffer(ir, operand));
    ensure!(
        operands.is_empty() || has_buffer != op.is_on_tensors(ir),
        "expected to have pure tensor or buffer semantics"
    );
    let maps = &indexing.maps;
    let loops = indexing.reduces.len();
    ensure!(
        maps.len() == operands.len(),
        "has {}, but {}",
        count(maps.len(), "indexing map"),
        count(operands.len(), "operand")
    );
    for (index, (map, &operand)) in maps.iter().zip(operands).enumerate() {
        ensure!(map.symbols == 0, "has unexpected symbols in indexing_map #{}", index);
        ensure!(
            map.dims as usize == loops,
            "expected indexing_map #{} to have {} to match the number of loops",
            index,
            count(loops, "dim")
        );
        let ty = operand.ty(ir);
        let rank = map.results.len();
        let is_ranked = ty.element(ir).is_none() || ty.shape(ir).is_some();
        ensure!(
            is_ranked && sizes(ir, operand).len() == rank,
            "expected the rank of {} to match the result rank of indexing_map #{}, {}",
            ty,
            index,
            rank
        );
    }
    let Some(extents) = op.static_extents(ir, &indexing) else {
        bail!(
            "has indexing maps that are non-invertible: each loop must be, by itself, an index of some operand"
        )
    };
    if !extents.contains(&DYNAMIC) {
        (0..operands.len())
            .try_for_each(|index| verify_bounds(&extents, &maps[index], sizes(ir, operands[index]), index))?;
    }
    verify_arguments(ir, op)?;
    let end = op.body(ir).entry(ir).and_then(|entry| entry.last(ir));
    ensure!(end.is_some_and(|end| end.is::<super::Yield>(ir)), "expects its body to end with `linalg.yield`");
    Ok(())
}

pub fn verify_arguments(ir: &Ir, op: Structured) -> Result {
    let elements: List<Type> = op.operand_slice(ir).iter().map(|&operand| element(ir, operand)).collect();
    match_types(
        "block argument",
        &ir.types(&entry_arguments(ir, op.body(ir))),
        "its operands need",
        &elements,
    )
}

/// Checks the indices of an operand at the first and at the last point of the loops.
fn verify_bounds(extents: &[i64], map: &AffineMap, sizes: &[i64], operand: usize) -> Result {
    for (at, (result, &size)) in map.results.iter().zip(sizes).enumerate().filter(|&(_, (_, &size))| size > 0)
    {
        let ends = result
            .evaluate(&|_| Some(0))
            .zip(result.evaluate(&|variable: Variable| Some(extents[map.position(variable)] - 1)));
        let Some((first, last)) = ends else { continue };
        ensure!(
            first.min(last) >= 0,
            "has an unexpected result less than 0 at expression #{} in {}",
            at,
            map.to_string()
        );
        let needed = first.max(last).saturating_add(1);
        let is_exact = result.as_dim().is_some();
        ensure!(
            needed == size || needed < size && !is_exact,
            "inferred input/output operand #{} has shape's dimension #{} to be {}{}, but found {}",
            operand,
            at,
            if is_exact { "" } else { "at least " },
            needed,
            size
        );
    }
    Ok(())
}
