//! Ops that mix the parts of two vectors, or part those of one.

use super::former;
use super::*;

ops! {
    /// Picks along the first dimension from two vectors, whose parts are numbered through.
    Shuffle = "vector.shuffle": Pure {
        operands: { v1: Fixed, v2: Fixed }
        results: { result: WithRank }
        properties: { mask: I64Array }
        syntax: (parse, print),
        verify: verify,
        fold: fold,
    }

    /// Takes elements from two vectors in turn, along the last dimension.
    Interleave = "vector.interleave": Pure {
        operands: { lhs: AnyVector, rhs: SameAs(lhs) }
        results: { result: WithRank }
        format: "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
        verify: |ir: &Ir, op: Op| verify_halves(ir, op.operand(ir, 0), op.result_at(ir, 0)),
        implements: former::INTERLEAVE,
    }

    /// The elements at even and at odd places of the last dimension.
    Deinterleave = "vector.deinterleave": Pure {
        operands: { source: WithRank }
        results: { res1: WithRank, res2: SameAs(res1) }
        format: "$source attr-dict `:` type($source) `->` type($res1)",
        verify: |ir: &Ir, op: Op| verify_halves(ir, op.result_at(ir, 0), op.operand(ir, 0)),
        implements: NAMED_BY_FIELD,
    }
}

fn verify_halves(ir: &Ir, half: Value, whole: Value) -> Result {
    let mut doubled = dims_of(ir, half);
    let (size, is_scalable) = doubled.pop().unwrap_or(UNIT);
    doubled.push((size.saturating_mul(2), is_scalable));
    let half = half.ty(ir);
    let whole = whole.ty(ir);
    ensure!(
        vector_of(ir, &doubled, half) == whole,
        "requires {} to be {} with twice the last dimension",
        whole,
        half
    );
    Ok(())
}

impl Shuffle {
    pub fn new(ir: &Ir, v1: Value, v2: Value, mask: List<i64>) -> Draft<Self> {
        Self::of([v1, v2]).result(shuffled(ir, v1.ty(ir), mask.len())).mask(Integers(mask))
    }

    /// The operand and the position there that a part of the result comes from.
    pub fn origin(self, ir: &Ir, index: i64) -> Option<(Value, List<i64>)> {
        let chosen = *self.mask(ir).get(index as usize)?;
        let length = length(ir, self.v1(ir));
        let (source, index) =
            if chosen < length { (self.v1(ir), chosen) } else { (self.v2(ir), chosen - length) };
        let position = sizes(ir, source).first().map(|_| index);
        (position.is_some() || index != POISON).then(|| (source, position.into_iter().collect()))
    }
}

fn length(ir: &Ir, vector: Value) -> i64 {
    sizes(ir, vector).first().copied().unwrap_or(1)
}

fn shuffled(cx: &Context, operand: Type, length: usize) -> Type {
    let dims = [(length as i64, false)].into_iter().chain(dims(cx, operand).into_iter().skip(1));
    vector_of(cx, &List::from_iter(dims), operand)
}

/// `%a, %b [0, 3] : vector<2xf32>, vector<2xf32>`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let operands = p.operands()?;
    let start = p.span();
    let mask = p.list("[", "]", |r| r.integer())?;
    ensure!(!mask.is_empty(), at start, "invalid mask length: it picks nothing");
    p.attr_dict(state)?;
    p.expect(":")?;
    let start = p.span();
    let types = p.separated(|r| r.ty())?;
    ensure!(types[0].is::<VectorType>(cx), at start, "expected a vector, not {}", types[0]);
    state.results.push(shuffled(cx, types[0], mask.len()));
    state.set(cx, "mask", cx.int_array(64, mask));
    p.resolve_all(&operands, &types, &mut state.operands)
}

fn print(p: &mut Printer, ir: &Ir, op: Shuffle) {
    p.put(" ").put(op.operands(ir)).put(" [").put(op.mask(ir)).put("]");
    p.attr_dict(op.op(), &["mask"]).put(" : ").put(ir.types(op.operand_slice(ir)));
}

fn verify(ir: &Ir, op: Shuffle) -> Result {
    keeps_element(2)(ir, op.op())?;
    let v1 = op.v1(ir);
    let v2 = op.v2(ir);
    let mask = op.mask(ir);
    ensure!(sizes(ir, v1).len() == sizes(ir, v2).len(), "has a rank mismatch between its operands");
    ensure!(
        sizes(ir, v1).get(1..) == sizes(ir, v2).get(1..),
        "has a dimension mismatch: only the first may differ"
    );
    ensure!(!mask.is_empty(), "has an invalid mask length: it picks nothing");
    let limit = length(ir, v1).saturating_add(length(ir, v2));
    if let Some(&index) = mask.iter().find(|index| !(POISON..limit).contains(index)) {
        bail!("has the mask index {} out of range: it must be below {}, or -1 for poison", index, limit);
    }
    expect_type("result", result_type(ir, op), shuffled(ir, v1.ty(ir), mask.len()))
}

fn fold(f: &Folder, op: Shuffle) -> Option<Folded> {
    let v1 = op.v1(f);
    let v2 = op.v2(f);
    let mask = op.mask(f);
    let first = *sizes(f, v1).first()?;
    for (whole, start) in [(v1, 0), (v2, first)] {
        if mask.iter().copied().eq(start..start.saturating_add(length(f, whole))) {
            return Some(whole.into());
        }
    }
    let constants = [f.constant(v1)?, f.constant(v2)?];
    let Some(any) = constants.into_iter().find(|constant| constant.is::<DenseElementsAttr>(f)) else {
        return (f.is_poison(v1) && f.is_poison(v2)).then(|| constants[0].into());
    };
    let pick = |position: &[i64]| match mask[position[0] as usize] {
        index if index == POISON || f.is_poison(if index < first { v1 } else { v2 }) => (any, 0),
        index if index < first => (constants[0], index),
        index => (constants[1], index - first),
    };
    (sizes(f, v1).len() == 1).then(|| picked(f, result_type(f, op), &pick))?.map(Folded::from)
}

patterns!(
    /// shuffle(a, b, [0, n, 1, n + 1, …])  =>  interleave(a, b)
    fn shuffle_in_turn(rw: &mut Rewriter, op: Shuffle) -> Matched {
        let v1 = op.v1(rw);
        let v2 = op.v2(rw);
        let mask = op.mask(rw);
        require(
            v1.ty(rw) == v2.ty(rw) && sizes(rw, v1).len() <= 1,
            "the operands are not of one type of rank 0 or 1",
        )?;
        let n = length(rw, v1);
        require(
            mask.iter().copied().eq((0..n).flat_map(|index| [index, n.saturating_add(index)])),
            "it does not take from each in turn",
        )?;
        rw.replace_with(op, Interleave::of([v1, v2]).result(result_type(rw, op)))
    }

    /// shuffle(a, b, [0]), of rank 0  =>  broadcast(a)
    fn shuffle_one_element(rw: &mut Rewriter, op: Shuffle) -> Matched {
        require(
            sizes(rw, op.v1(rw)).is_empty() && op.mask(rw).len() == 1,
            "it does not pick one vector of rank 0",
        )?;
        replace_by_broadcast(rw, op, op.operand(rw, usize::from(op.mask(rw)[0] != 0)))
    }
);
