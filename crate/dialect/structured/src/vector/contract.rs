//! Sums of products.

use irlab_base::arith::{AddF, AddI, FastMath};

use super::*;

choices! {
    /// Whether a dimension of a contraction stays or is summed over.
    Iteration = "vector.iterator_type", "<$>" { Parallel: "parallel", Reduction: "reduction" }
}

type_rules! {
    /// a vector of floating-point values
    OfFloats = |cx, ty| ty.get::<VectorType>(cx).is_some_and(|vector| vector.element.is::<FloatType>(cx));
}

property_kinds! {
    /// an array of `#vector.iterator_type`
    Iterations -> List<Iteration> = |cx, attr| Array::decode(cx, attr)?.iter().map(|&it| Iteration::decode(cx, it)).collect();
}

ops! {
    /// Multiplies the elements of two vectors, and combines the products along some dimensions.
    Contract = "vector.contract": Pure {
        operands: { lhs: WithRank, rhs: WithRank, acc: Any }
        results: { result: SameAs(acc) }
        properties: { indexing_maps: Array, iterator_types: Iterations, combiner as "kind": CombinerOrAdd }
        syntax: (parse_contract, print_contract),
        verify: verify_contract,
        implements: Maskable(|ir, op| op.cast::<Contract>(ir).and_then(|op| op.loops(ir).ok()).unwrap_or_default().0),
        implements: READS_BY_KIND,
    }

    /// The product of each element of a vector with a scalar, or with each element of another.
    OuterProduct = "vector.outerproduct": Pure {
        operands: { lhs: WithRank, rhs: Any, acc: Optional(SameAs(result)) }
        results: { result: WithRank }
        properties: { combiner as "kind": CombinerOrAdd }
        syntax: (parse_outer_product, print_outer_product),
        verify: verify_outer_product,
        implements: Maskable(|ir, op| dims(ir, result_type(ir, op))),
        implements: READS_BY_KIND,
    }

    /// `lhs * rhs + acc` in each lane, rounded once.
    Fma = "vector.fma": Pure + Elementwise {
        operands: { lhs: OfFloats, rhs: SameAs(lhs), acc: SameAs(lhs) }
        results: { result: SameAs(lhs) }
        format: "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
    }
}

/// For an op whose property `kind` is a [`Combiner`].
pub(super) const READS_BY_KIND: ReadsIntegers =
    ReadsIntegers(|ir, op| match Combiner::decode(ir, op.attribute(ir, "kind")?)? {
        Combiner::MinSI | Combiner::MaxSI => Some(Reading::Signed),
        Combiner::MinUI | Combiner::MaxUI => Some(Reading::Unsigned),
        _ => None,
    });

impl Contract {
    /// A sum of products, with the loop of each dimension of each operand.
    pub fn new(
        ir: &Ir,
        operands: [Value; 3],
        picked: &[List<usize>],
        iterations: &[Iteration],
    ) -> Draft<Self> {
        let map =
            |picked: &List<usize>| irlab_ir::affine::AffineMap::picking(iterations.len(), picked.clone());
        let maps = picked.iter().map(|picked| map(picked).into_attr(ir)).collect();
        let iterations = iterations.iter().map(|iteration| iteration.into_attr(ir)).collect();
        Self::of(operands)
            .indexing_maps(ArrayAttr { elements: maps }.intern(ir))
            .iterator_types(ArrayAttr { elements: iterations }.intern(ir))
    }

    /// The size of each loop, and for each operand the loop of each of its dimensions.
    pub fn loops(self, ir: &Ir) -> Result<(List<Dim>, List<List<usize>>)> {
        let maps = self.indexing_maps(ir);
        let mut loops = vec![None; self.iterator_types(ir).len()];
        ensure!(maps.len() == 3, "expected an indexing map for each vector operand");
        let mut all = List::new();
        for (index, (&map, &operand)) in maps.iter().zip(self.operand_slice(ir)).enumerate() {
            let map = Map::decode(ir, map).filter(|map| map.symbols == 0);
            let dims = dims_of(ir, operand);
            let Some(map) =
                map.filter(|map| map.dims as usize == loops.len() && map.results.len() == dims.len())
            else {
                bail!(
                    "expected indexing map {} to have {}, no symbols, and {}",
                    index,
                    count(loops.len(), "input"),
                    count(dims.len(), "output")
                )
            };
            let Some(picked) = map.picked() else {
                bail!("expected indexing map {} to be a projected permutation of its inputs", index)
            };
            for (&position, dim) in picked.iter().zip(dims) {
                ensure!(
                    index < 2 || loops[position].is_some(),
                    "expected all dimensions to be either a LHS or a RHS dimension"
                );
                ensure!(
                    loops[position].get_or_insert(dim).0 == dim.0,
                    "has operands that disagree on the size of dimension {}",
                    position
                );
            }
            all.push(picked);
        }
        let loops = loops.into_iter().collect::<Option<_>>();
        Ok((
            loops.ok_or_else(|| error!("expected all dimensions to be either a LHS or a RHS dimension"))?,
            all,
        ))
    }
}

fn verify_contract(ir: &Ir, op: Contract) -> Result {
    let [lhs, rhs] = [op.lhs(ir), op.rhs(ir)].map(|operand| scalar(ir, operand.ty(ir)));
    ensure!(lhs == rhs, "requires that lhs and rhs have same element type, not {} and {}", lhs, rhs);
    ensure!(
        !lhs.is::<IntegerType>(ir) || lhs.signless_width(ir).is_some(),
        "only supports signless integer types"
    );
    let (loops, picked) = op.loops(ir)?;
    let iterations = op.iterator_types(ir);
    let is_summed = |index: &usize| {
        iterations[*index] == Iteration::Reduction && picked[0].contains(index) && picked[1].contains(index)
    };
    let summed = (0..loops.len()).filter(is_summed).count();
    ensure!(summed > 0, "expected at least one contracting dimension pair");
    ensure!(
        (summed == loops.len()) != is_vector(ir, op.acc(ir)),
        "has an invalid accumulator/result vector shape: it is a scalar exactly if every dimension is summed over"
    );
    op.combiner(ir).verify(ir, op.acc(ir).ty(ir))
}

const TRAITS: [&str; 3] = ["indexing_maps", "iterator_types", "kind"];

/// `{indexing_maps = […], iterator_types = ["parallel", …]} %a, %b, %c : A, B into C`
fn parse_contract(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let start = p.span();
    let Some(traits) = p.attr()?.get::<DictionaryAttr>(cx) else {
        bail!(at start, "expected a dictionary with `indexing_maps` and `iterator_types`")
    };
    for &(name, mut value) in &traits.entries {
        if let Some(words) = Array::decode(cx, value).filter(|_| name.text(cx) == "iterator_types") {
            let iteration = |&word: &Attr| {
                word.string(cx)
                    .and_then(|word| Iteration::from_keyword(&word.text(cx)))
                    .map_or(word, |it| it.into_attr(cx))
            };
            value = ArrayAttr { elements: words.iter().map(iteration).collect() }.intern(cx);
        }
        state.set(cx, name.bytes(cx), value);
    }
    let operands = p.operands()?;
    p.attr_dict(state)?;
    p.expect(":")?;
    let mut types = p.separated(|r| r.ty())?;
    p.expect("into")?;
    state.results.push(p.ty()?);
    // MLIR passes over a third type, that of the accumulator.
    types.truncate(2);
    types.push(state.results[0]);
    p.resolve_all(&operands, &types, &mut state.operands)
}

fn print_contract(p: &mut Printer, ir: &Ir, op: Contract) {
    p.put(" {indexing_maps = [").put(op.indexing_maps(ir)).put("], iterator_types = [");
    p.each(op.iterator_types(ir), |p, iteration| {
        p.string(iteration.keyword().as_bytes());
    });
    p.put("], kind = ")
        .put(op.combiner(ir).into_attr(ir))
        .put("} ")
        .put(op.operands(ir))
        .attr_dict(op.op(), &TRAITS);
    p.put(" : ").put(ir.types(&op.operand_slice(ir)[..2])).put(" into ").put(result_type(ir, op));
}

fn outer_product_type(cx: &Context, lhs: Type, rhs: Type) -> Type {
    vector_of(cx, &[dims(cx, lhs), dims(cx, rhs)].concat(), lhs)
}

/// `%a, %b, %acc : vector<2xf32>, vector<3xf32>`
fn parse_outer_product(p: &mut Parser, state: &mut OpState) -> Result {
    let operands = p.operands()?;
    p.attr_dict(state)?;
    p.expect(":")?;
    let start = p.span();
    let mut types = p.separated(|r| r.ty())?;
    ensure!(types.len() == 2 && types[0].is::<VectorType>(p.cx), at start, "expected a vector type, and that of the second operand");
    state.results.push(outer_product_type(p.cx, types[0], types[1]));
    types.extend(operands.get(2).map(|_| state.results[0]));
    p.resolve_all(&operands, &types, &mut state.operands)
}

fn print_outer_product(p: &mut Printer, ir: &Ir, op: OuterProduct) {
    p.put(" ").put(op.operands(ir));
    if op.acc(ir).is_some() {
        let kind = (ir.name("kind"), op.combiner(ir).into_attr(ir));
        p.put(" ").put(ir.dictionary(op.attributes(ir).iter().copied().chain([kind]).collect()));
    } else {
        p.attr_dict(op.op(), &[]);
    }
    p.put(" : ").put(ir.types(&op.operand_slice(ir)[..2]));
}

fn verify_outer_product(ir: &Ir, op: OuterProduct) -> Result {
    keeps_element(2)(ir, op.op())?;
    let lhs = op.lhs(ir).ty(ir);
    let rhs = op.rhs(ir).ty(ir);
    ensure!(dims(ir, lhs).len() == 1, "expected 1-d vector for operand #1");
    ensure!(dims(ir, rhs).len() == 1 || !rhs.is::<VectorType>(ir), "expected 1-d vector for operand #2");
    ensure!(
        is_fixed(ir, lhs) || !is_fixed(ir, rhs) || !rhs.is::<VectorType>(ir),
        "expected either both or only #2 operand dim to be scalable"
    );
    expect_type("result", result_type(ir, op), outer_product_type(ir, lhs, rhs))?;
    op.combiner(ir).verify(ir, lhs)
}

patterns!(
    /// contract(a, b, 0) + c  =>  contract(a, b, c)
    #[roots(AddI, AddF)]
    fn add_into_contraction(rw: &mut Rewriter, add: Op) -> Matched {
        let flags = add.cast::<AddF>(rw).map(|add| add.fastmath(rw));
        require(
            flags.is_none_or(|flags| flags.contains(FastMath::REASSOC)),
            "floats are added in another order only with `reassoc`",
        )?;
        // A sum that starts from 0.0 is never -0.0.
        let ignores_sign = flags.is_some_and(|flags| flags.contains(FastMath::NSZ));
        let is_zero = |acc: Value| {
            rw.is_int(acc, Int::is_zero)
                || rw.float(acc).is_some_and(|zero| zero.is_zero() && (zero.is_negative() || ignores_sign))
        };
        let sum_at = |side: usize| {
            let sum: Contract = add.operand(rw, side).producer(rw)?;
            (sum.combiner(rw) == Combiner::Add && is_zero(sum.acc(rw)))
                .then(|| (sum, add.operand(rw, 1 - side)))
        };
        let (sum, other) = sum_at(0)
            .or_else(|| sum_at(1))
            .or_miss("neither operand is a contraction that starts from zero")?;
        let mut state = sum.state(rw);
        state.operands[2] = other;
        rw.use_loc(sum.loc(rw));
        let new = rw.create_op(&state);
        rw.replace(add, new.results(rw))
    }
);
