//! Combining the elements of a vector.

use irlab_base::arith::{self, FastMath, Select};
use irlab_ir::Spelling;

use super::*;

choices! {
    /// How two values are combined.
    Combiner = "vector.kind", "<$>" {
        Add: "add", Mul: "mul", MinUI: "minui", MinSI: "minsi", MinNumF: "minnumf", MaxUI: "maxui", MaxSI: "maxsi",
        MaxNumF: "maxnumf", And: "and", Or: "or", Xor: "xor", MaximumF: "maximumf", MinimumF: "minimumf",
    }
}

property_kinds! {
    /// a `#vector.kind`
    CombinerOrAdd -> Combiner = Combiner::decode, spelling: Spelling::Parameters("vector.kind"), default: |cx| Combiner::Add.into_attr(cx);
    /// `true` or `false`
    Truth -> bool = |cx, attr| attr.int(cx).filter(|value| value.width() == 1).map(|value| !value.is_zero());
}

const LIKE_SOURCE: Maskable = Maskable(|ir, op| dims_of(ir, op.operand(ir, 0)));

ops! {
    /// Combines all elements of a vector of rank 1.
    Reduction = "vector.reduction": Pure {
        properties: { combiner as "kind": Combiner, fastmath: FastMath }
        operands: { source: AnyVector, acc: Optional(SameAs(result)) }
        results: { result: Any }
        format: "$kind `,` $source (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($source) `into` type($result)",
        verify: verify_reduction,
        implements: LIKE_SOURCE,
        implements: READS_BY_KIND,
    }

    /// Combines the elements of a vector along some of its dimensions.
    MultiReduction = "vector.multi_reduction": Pure {
        properties: { combiner as "kind": Combiner, reduction_dims: I64Array }
        operands: { source: WithRank, acc: SameAs(result) }
        results: { result: Any }
        format: "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($result)",
        verify: verify_multi_reduction,
        implements: LIKE_SOURCE,
        implements: READS_BY_KIND,
    }

    /// Combines each element with those before it along a dimension.
    Scan = "vector.scan": Pure {
        properties: { combiner as "kind": Combiner, reduction_dim: Int64, inclusive: Truth }
        operands: { source: WithRank, initial_value: AnyVector }
        results: { dest: SameAs(source), accumulated_value: SameAs(initial_value) }
        format: "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
        verify: verify_scan,
        implements: NAMED_BY_FIELD,
        implements: READS_BY_KIND,
    }
}

impl Combiner {
    /// The op that combines two values of this element type.
    fn op_name(self, cx: &Context, element: Type) -> Option<&'static str> {
        let (for_ints, for_floats) = match self {
            Self::Add => (arith::AddI::NAME, arith::AddF::NAME),
            Self::Mul => (arith::MulI::NAME, arith::MulF::NAME),
            Self::MinUI => (arith::MinUI::NAME, ""),
            Self::MinSI => (arith::MinSI::NAME, ""),
            Self::MaxUI => (arith::MaxUI::NAME, ""),
            Self::MaxSI => (arith::MaxSI::NAME, ""),
            Self::And => (arith::AndI::NAME, ""),
            Self::Or => (arith::OrI::NAME, ""),
            Self::Xor => (arith::XOrI::NAME, ""),
            Self::MinNumF => ("", arith::MinNumF::NAME),
            Self::MaxNumF => ("", arith::MaxNumF::NAME),
            Self::MinimumF => ("", arith::MinimumF::NAME),
            Self::MaximumF => ("", arith::MaximumF::NAME),
        };
        element.scalar_width(cx)?;
        let name = if element.is::<FloatType>(cx) { for_floats } else { for_ints };
        if name.is_empty() { None } else { Some(name) }
    }

    /// The kind that combines as an op of `arith` does.
    pub fn of_op(ir: &Ir, op: Op) -> Option<Self> {
        use Combiner::*;
        let element = scalar(ir, op.results(ir).next()?.ty(ir));
        let all = [Add, Mul, MinUI, MinSI, MinNumF, MaxUI, MaxSI, MaxNumF, And, Or, Xor, MaximumF, MinimumF];
        all.into_iter().find(|kind| kind.op_name(ir, element) == Some(op.name(ir)))
    }

    /// Whether it can combine values of this element type.
    pub fn fits(self, cx: &Context, element: Type) -> bool {
        self.op_name(cx, element).is_some()
    }

    pub(super) fn verify(self, cx: &Context, ty: Type) -> Result {
        let element = scalar(cx, ty);
        ensure!(
            self.fits(cx, element),
            "has an unsupported reduction type {} for kind `{}`",
            element,
            self.keyword()
        );
        Ok(())
    }

    /// Makes the op that combines two scalars or vectors.
    pub fn apply(self, rw: &mut Rewriter, lhs: Value, rhs: Value, fastmath: FastMath) -> Matched<Value> {
        let cx = rw.cx();
        let ty = lhs.ty(rw);
        let element = scalar(cx, ty);
        let name = self
            .op_name(cx, element)
            .filter(|_| !element.is::<IntegerType>(cx) || element.signless_width(cx).is_some());
        let mut state = OpState::new(cx, cx.op_kind(name.or_miss("no op combines values of this type")?));
        state.operands = List::from_slice(&[lhs, rhs]);
        state.results = List::from_slice(&[ty]);
        if element.is::<FloatType>(cx) {
            state.set(cx, "fastmath", fastmath.intern(cx));
        }
        Ok(rw.create_op(&state).result_at(rw, 0))
    }
}

fn verify_reduction(ir: &Ir, op: Reduction) -> Result {
    let source = op.source(ir).ty(ir);
    let rank = sizes(ir, op.source(ir)).len();
    expect_type("result", result_type(ir, op), scalar(ir, source))?;
    ensure!(rank <= 1, "has an unsupported reduction rank: {}", rank);
    op.combiner(ir).verify(ir, source)
}

/// The dimensions of a vector that are not reduced.
fn remaining(ir: &Ir, source: Value, reduced: &[i64]) -> Result<List<Dim>> {
    let mut all: List<Option<Dim>> = dims_of(ir, source).into_iter().map(Some).collect();
    for &index in reduced {
        let dim = usize::try_from(index).ok().and_then(|index| all.get_mut(index)?.take());
        ensure!(dim.is_some(), "has a reduction dimension that is repeated or out of range: {}", index);
    }
    Ok(all.into_iter().flatten().collect())
}

fn verify_multi_reduction(ir: &Ir, op: MultiReduction) -> Result {
    let kept = remaining(ir, op.source(ir), &op.reduction_dims(ir))?;
    expect_type("destination", result_type(ir, op), vector_or_scalar(ir, &kept, op.source(ir).ty(ir)))
}

fn verify_scan(ir: &Ir, op: Scan) -> Result {
    let source = op.source(ir).ty(ir);
    let kept = remaining(ir, op.source(ir), &[op.reduction_dim(ir)])?;
    expect_type("initial value", op.initial_value(ir).ty(ir), vector_of(ir, &kept, source))?;
    op.combiner(ir).verify(ir, source)
}

/// The one element or vector of type `ty` in a vector whose other dimensions have size 1.
fn squeezed(rw: &mut Rewriter, vector: Value, ty: Type) -> Value {
    if ty.is::<VectorType>(rw) {
        return rw.value(ShapeCast::of([vector]).result(ty));
    }
    rw.value(Extract::at(rw, vector, &vec![0; sizes(rw, vector).len()]))
}

/// Replaces a reduction of single elements, with its mask, by one step of combining.
fn combine_once(
    rw: &mut Rewriter,
    op: Op,
    combine: &dyn Fn(&mut Rewriter, Value) -> Matched<Value>,
) -> Matched {
    let ty = result_type(rw, op);
    let mask = Mask::around(rw, op);
    let root = mask.map_or(op, Mask::op);
    rw.set_place(Place::Before(root));
    let bits = mask.map(|mask| squeezed(rw, mask.mask(rw), bools_like(rw, ty)));
    let element = squeezed(rw, op.operand(rw, 0), ty);
    let mut result = combine(rw, element)?;
    if let Some(bits) = bits {
        let acc = *op.operand_slice(rw).get(1).or_miss("it has no value for a lane that is masked off")?;
        result = rw.value(Select::of([bits, result, acc]));
    }
    rw.replace(root, [result])
}

patterns!(
    /// reduction(v, acc), where v has one element  =>  v[0] combined with acc
    fn reduce_one_element(rw: &mut Rewriter, op: Reduction) -> Matched {
        require(dims_of(rw, op.source(rw)).iter().all(|&dim| dim == UNIT), "there are several elements")?;
        combine_once(rw, op.op(), &|rw, element| match op.acc(rw) {
            Some(acc) => op.combiner(rw).apply(rw, element, acc, op.fastmath(rw)),
            None => Ok(element),
        })
    }

    /// multi_reduction(v, acc), along dimensions of size 1  =>  acc combined with shape_cast(v)
    fn reduce_unit_dimensions(rw: &mut Rewriter, op: MultiReduction) -> Matched {
        let dims = dims_of(rw, op.source(rw));
        require(
            op.reduction_dims(rw).iter().all(|&index| dims[index as usize] == UNIT),
            "a reduced dimension has several elements",
        )?;
        combine_once(rw, op.op(), &|rw, element| {
            op.combiner(rw).apply(rw, op.acc(rw), element, FastMath::NONE)
        })
    }
);
