//! `lower-vector-multi-reduction`: brings a reduction to a matrix, and then goes through the rows of that.

use irlab_ir::View;
use irlab_kit::passes::{Greedy, Traversal};
use irlab_rewrite::{OptionDef, OptionKind, Pattern};

use super::*;

const STRATEGY: OptionDef = OptionDef::new(
    "lowering-strategy",
    OptionKind::Choice(&["inner-parallel", "inner-reduction"]),
    "inner-parallel",
    "Whether whole rows are combined with each other, or each row is reduced by itself.",
);

pub const PASS: PassDef = PassDef::new(
    "lower-vector-multi-reduction",
    "Lower `vector.multi_reduction` to arithmetic on rows, or to `vector.reduction`.",
    |cx, options| {
        let is_parallel = options.text(STRATEGY.name) == STRATEGY.default;
        let strategy = if is_parallel { Strategy::InnerParallel } else { Strategy::InnerReduction };
        Greedy::new(cx, patterns(strategy), Traversal::BottomUp).into_runner()
    },
)
.titled("LowerVectorMultiReduction")
.with_options(&[STRATEGY]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// The reduced dimensions go first, and whole rows are combined.
    InnerParallel,
    /// They go last, and each row is reduced.
    InnerReduction,
}

type Step = fn(&mut Rewriter, &Reduced, Strategy) -> Matched<Value>;

pub fn patterns(strategy: Strategy) -> Vec<Pattern> {
    let steps: [(&'static str, &'static str, Step); 4] = [
        (
            "group_reduced_dimensions",
            "multi_reduction(v)  =>  one of the first or the last dimensions of transpose(v)",
            group,
        ),
        (
            "flatten_reduction",
            "multi_reduction(v)  =>  one of shape_cast(v), with at most two dimensions",
            flatten,
        ),
        ("reduce_row_as_matrix", "multi_reduction(row)  =>  one of a matrix of that row", add_dimension),
        ("reduce_matrix", "multi_reduction(matrix)  =>  an op for each row", reduce_matrix),
    ];
    let pattern = |(name, law, step): (&'static str, &'static str, Step)| {
        Pattern::new(name, MultiReduction::NAME, law, move |rw, op| {
            let reduced = Reduced::of(rw, MultiReduction::wrap(op));
            let result = step(rw, &reduced, strategy)?;
            rw.replace(reduced.masking.root, [result])
        })
    };
    steps.map(pattern).into()
}

struct Reduced {
    source: Value,
    acc: Value,
    kind: Combiner,
    dims: List<Dim>,
    /// The dimensions that stay, and those that go.
    kept: List<i64>,
    gone: List<i64>,
    masking: Masking,
}

impl Reduced {
    fn of(rw: &mut Rewriter, op: MultiReduction) -> Self {
        let dims = dims_of(rw, op.source(rw));
        let gone = op.reduction_dims(rw);
        let kept = (0..dims.len() as i64).filter(|dimension| !gone.contains(dimension)).collect();
        Self {
            source: op.source(rw),
            acc: op.acc(rw),
            kind: op.combiner(rw),
            dims,
            kept,
            gone,
            masking: Masking::of(rw, op),
        }
    }

    /// Where the dimensions that go are wanted.
    fn wanted_places(&self, strategy: Strategy) -> Range<i64> {
        let start = if strategy == Strategy::InnerParallel { 0 } else { self.kept.len() as i64 };
        start..start + self.gone.len() as i64
    }

    fn is_grouped(&self, strategy: Strategy) -> bool {
        self.gone.iter().all(|dimension| self.wanted_places(strategy).contains(dimension))
    }

    fn again(
        &self,
        rw: &mut Rewriter,
        [source, acc]: [Value; 2],
        gone: Range<i64>,
        mask: Option<Value>,
    ) -> Value {
        let draft =
            MultiReduction::of([source, acc]).combiner(self.kind).reduction_dims(Integers(gone.collect()));
        masked(rw, draft.result(acc.ty(rw)), mask)
    }
}

fn group(rw: &mut Rewriter, op: &Reduced, strategy: Strategy) -> Matched<Value> {
    require(!op.is_grouped(strategy), "the reduced dimensions are in place")?;
    let mut order = op.kept.clone();
    order.insert_from_slice(op.wanted_places(strategy).start as usize, &op.gone);
    let mask = op.masking.mask.map(|mask| rw.value(Transpose::new(rw, mask, order.clone())));
    let source = rw.value(Transpose::new(rw, op.source, order));
    Ok(op.again(rw, [source, op.acc], op.wanted_places(strategy), mask))
}

fn flatten(rw: &mut Rewriter, op: &Reduced, strategy: Strategy) -> Matched<Value> {
    if op.gone.is_empty() {
        return accumulate(rw, op.kind, op.source, op.acc, op.masking.mask);
    }
    require(op.is_grouped(strategy), "the reduced dimensions are not in place")?;
    require(op.kept.len() > 1 || op.gone.len() > 1, "it has no dimensions to merge")?;
    require(op.dims.iter().filter(|dim| dim.1).count() < 2, "it has several scalable dimensions")?;
    let merged = |group: &[i64]| flat_dim(&permuted(&op.dims, group));
    let kept = (!op.kept.is_empty()).then(|| merged(&op.kept));
    let mut dims = List::from_iter(kept);
    let place = if strategy == Strategy::InnerParallel { 0 } else { dims.len() };
    dims.insert(place, merged(&op.gone));
    let mask = op.masking.mask.map(|mask| reshape_to(rw, mask, &dims));
    let source = reshape_to(rw, op.source, &dims);
    let acc = kept.map_or(op.acc, |kept| reshape_to(rw, op.acc, &[kept]));
    let result = op.again(rw, [source, acc], place as i64..place as i64 + 1, mask);
    Ok(if kept.is_some() { reshape_to(rw, result, &dims_of(rw, op.acc)) } else { result })
}

fn add_dimension(rw: &mut Rewriter, op: &Reduced, _: Strategy) -> Matched<Value> {
    require(op.dims.len() == 1 && op.kept.is_empty(), "it does not reduce one row")?;
    let dims = [UNIT, op.dims[0]];
    let source = reshape_to(rw, op.source, &dims);
    let acc = broadcast_to(rw, op.acc, vector_of(rw, &[UNIT], op.acc.ty(rw)));
    let mask = op.masking.mask.map(|mask| broadcast_to(rw, mask, vector_of(rw, &dims, mask.ty(rw))));
    let result = op.again(rw, [source, acc], 1..2, mask);
    Ok(part_at(rw, result, &[0]))
}

fn reduce_matrix(rw: &mut Rewriter, op: &Reduced, strategy: Strategy) -> Matched<Value> {
    require(op.dims.len() == 2 && op.gone.len() == 1, "it does not reduce one dimension of a matrix")?;
    require(op.is_grouped(strategy), "the reduced dimension is not in place")?;
    if strategy == Strategy::InnerParallel {
        return unrolled(op.dims[0])?.try_fold(op.acc, |acc, step| {
            let row = part_at(rw, op.source, &[step]);
            let mask = op.masking.part_at(rw, &[step]);
            accumulate(rw, op.kind, row, acc, mask)
        });
    }
    let start = zeros(rw, op.acc.ty(rw));
    assemble(rw, start, 1, &mut |rw, position| {
        let operands = [op.source, op.acc].map(|vector| part_at(rw, vector, position));
        let mask = op.masking.part_at(rw, position);
        Ok(masked(rw, Reduction::of(operands).combiner(op.kind).result(operands[1].ty(rw)), mask))
    })
}
