//! The structured op that spells out its indexing and its body, and the ops of any body.

use irlab_ir::affine::AffineMap;
use irlab_kit::body::parse_results;
use irlab_kit::checks::match_types;
use irlab_kit::choices;
use irlab_kit::destination::result_types;
use irlab_kit::prelude::*;
use irlab_structured::tensor;
use irlab_syntax::ArgumentNames;

use super::structured::{HasIndexing, Segmented, element};
use super::syntax::{parse_operands, print_operands, print_results};
use super::{Indexing, Structured};

choices! {
    /// Whether the points of a loop are independent.
    Iteration = "linalg.iterator_type", "<$>" { Parallel: "parallel", Reduction: "reduction" }
}

property_kinds! {
    /// an array of affine maps
    Maps -> Vec<AffineMap> = |cx, attr| Array::decode(cx, attr)?.iter().map(|&map| Map::decode(cx, map).cloned()).collect();
    /// an array of `#linalg.iterator_type`
    Iterations -> List<Iteration> = |cx, attr| Array::decode(cx, attr)?.iter().map(|&kind| Iteration::decode(cx, kind)).collect();
}

ops! {
    /// Runs its body for each point of a nest of loops, on the elements that its maps pick.
    Generic = "linalg.generic": Segmented {
        properties: { indexing_maps: Maps, iterator_types: Iterations, doc: Optional(Str), library_call: Optional(Str) }
        syntax: (parse, print),
        implements: ArgumentNames(|ir, op, index| if is_input(ir, op, index) { "in" } else { "out" }),
        implements: HasIndexing(|ir, op| {
            let op: Generic = irlab_ir::View::wrap(op);
            let reduces = op.iterator_types(ir).iter().map(|&kind| kind == Iteration::Reduction).collect();
            Indexing { maps: op.indexing_maps(ir), reduces }
        }),
    }

    /// Ends the body of a structured op, with an element for each output.
    Yield = "linalg.yield": Pure + Terminator {
        operands: { values: [Any] }
        format: "($values^)? attr-dict (`:` type($values)^)?",
        verify: verify_yield,
    }

    /// The current index of one loop of the structured op around it.
    LoopIndex = "linalg.index": Pure + BoundToParent {
        results: { result: Index }
        properties: { dim: Int64 }
        format: "$dim attr-dict `:` type($result)",
        verify: verify_index,
        fold: fold_index,
    }
}

pub fn is_input(ir: &Ir, op: Op, index: usize) -> bool {
    Structured::of(ir, op).is_some_and(|op| index < op.inputs(ir).len())
}

pub fn maps_attr(cx: &Context, maps: &[AffineMap]) -> Attr {
    ArrayAttr { elements: maps.iter().map(|map| map.clone().into_attr(cx)).collect() }.intern(cx)
}

impl Generic {
    /// Makes one whose region has no block yet.
    pub fn build(rw: &mut Rewriter, inputs: &[Value], outputs: &[Value], indexing: &Indexing) -> Self {
        let kind =
            |&reduces: &bool| if reduces { Iteration::Reduction } else { Iteration::Parallel }.into_attr(rw);
        let kinds = ArrayAttr { elements: indexing.reduces.iter().map(kind).collect() }.intern(rw);
        let mut draft = Self::draft().ins(inputs).outs(outputs).results(&result_types(rw, outputs));
        rw.create(draft.indexing_maps(maps_attr(rw, &indexing.maps)).iterator_types(kinds))
    }
}

impl LoopIndex {
    pub fn new(cx: &Context, position: usize) -> Draft<Self> {
        Self::draft().dim(cx.int_attr(cx.int_type(64), position as i64))
    }
}

impl Structured {
    /// Gives it a block with an argument for each operand, into which new ops go.
    pub fn start_body(self, rw: &mut Rewriter) -> List<Value> {
        let elements: List<Type> =
            self.operand_slice(rw).iter().map(|&operand| element(rw, operand)).collect();
        let block = rw.append_block(self.body(rw), &elements);
        rw.set_place(Place::End(block));
        block.arguments(rw)
    }
}

/// `{indexing_maps = […], iterator_types = […]} ins(…) outs(…) attrs = {…} {…} -> t`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    parse_header(p, state)?;
    p.region(state, &[])?;
    parse_results(p, state)
}

/// Not inlined, so that the frame that stays on the stack while the body is parsed is small.
#[inline(never)]
fn parse_header(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let start = p.span();
    let traits = p.attr()?;
    let Some(DictionaryAttr { entries }) = traits.get(cx) else {
        bail!(at p.span_since(start), "expected a dictionary with `indexing_maps` and `iterator_types`")
    };
    for &(name, mut value) in entries {
        if let (b"iterator_types", Some(kinds)) = (name.bytes(cx), Array::decode(cx, value)) {
            let decode = |&kind: &Attr| {
                kind.string(cx)
                    .and_then(|kind| Iteration::from_keyword(&kind.text(cx)))
                    .map_or(kind, |kind| kind.into_attr(cx))
            };
            value = ArrayAttr { elements: kinds.iter().map(decode).collect() }.intern(cx);
            ensure!(Iterations::decode(cx, value).is_some(), at p.span_since(start), r#"unexpected iterator_type: each is "parallel" or "reduction""#);
        }
        state.set(cx, name.bytes(cx), value);
    }
    parse_operands(p, state)?;
    if p.eat("attrs") {
        p.expect("=")?;
        p.attr_dict(state)?;
    }
    Ok(())
}

fn print(p: &mut Printer, ir: &Ir, op: Generic) {
    const TRAITS: [&str; 4] = ["doc", "indexing_maps", "iterator_types", "library_call"];
    let kinds = op.iterator_types(ir).into_iter().map(|kind| ir.string_attr(ir.name(kind.keyword())));
    let mut values = TRAITS.map(|name| op.attribute(ir, name));
    values[2] = Some(ArrayAttr { elements: kinds.collect() }.intern(ir));
    let entries = TRAITS.iter().zip(values).filter_map(|(name, value)| Some((name.as_bytes(), value?)));
    p.put(" ").entries(&List::from_iter(entries));
    print_operands(p, ir, **op);
    if op.dictionary(ir).is_some() {
        p.put(" attrs = ").attr_dict(op.op(), &TRAITS);
    }
    print_results(p.put(" ").region(op.body(ir), RegionStyle::Custom), ir, **op);
}

fn enclosing(ir: &Ir, op: Op) -> Result<Option<Structured>> {
    let parent = op.parent(ir).and_then(|parent| Structured::of(ir, parent));
    ensure!(
        parent.is_some() || ir.is_lenient(),
        "expected its parent op to be a structured op, such as `linalg.generic`"
    );
    Ok(parent)
}

fn verify_yield(ir: &Ir, end: Op) -> Result {
    let Some(parent) = enclosing(ir, end)? else { return Ok(()) };
    let wanted: List<Type> = parent.outputs(ir).iter().map(|&output| element(ir, output)).collect();
    match_types(
        "yield value",
        &ir.types(end.operand_slice(ir)),
        "the outputs of the enclosing op need",
        &wanted,
    )
}

fn verify_index(ir: &Ir, op: LoopIndex) -> Result {
    let Some(parent) = enclosing(ir, op.op())? else { return Ok(()) };
    let loops = parent.indexing(ir).reduces.len();
    ensure!(
        (0..loops as i64).contains(&op.dim(ir)),
        "expected dim ({}) to be one of the {} of the enclosing op",
        op.dim(ir),
        count(loops, "loop")
    );
    Ok(())
}

fn fold_index(f: &Folder, op: LoopIndex) -> Option<Folded> {
    let parent = Structured::of(f, op.parent(f)?)?;
    (*parent.static_extents(f, &parent.indexing(f))?.get(op.dim(f) as usize)? == 1)
        .then(|| OpFoldResult::Static(0).known(f).into())
}

patterns!(
    /// An op that only hands on elements from where they are  =>  its operands
    #[roots(Generic)]
    #[export(SKIP_IDENTITY)]
    fn skip_identity(rw: &mut Rewriter, op: Structured) -> Matched {
        let body = body_of(rw, op.body(rw))?;
        let operand =
            |value: &Value| (value.block(rw) == Some(body.block)).then(|| op.operand(rw, value.position(rw)));
        require(body.is_empty(rw), "its body computes something")?;
        let sources: List<Value> = body
            .end
            .operand_slice(rw)
            .iter()
            .map(operand)
            .collect::<Option<_>>()
            .or_miss("it yields a value from outside")?;
        let maps = op.indexing(rw).maps;
        require(maps.iter().all(|map| *map == maps[0] && map.picked().is_some()), "it moves elements")?;
        if !op.is_on_tensors(rw) {
            require(*sources == *op.outputs(rw), "it copies to another buffer")?;
            return rw.replace(op, []);
        }
        let mut results = List::new();
        for (source, ty) in sources.into_iter().zip(op.result_types(rw)) {
            require(
                is_tensor(rw, source.ty(rw)) && tensor::may_have_one_shape(rw, source.ty(rw), ty),
                "it yields no element of a tensor of that shape",
            )?;
            results.push(tensor::cast_to(rw, source, ty));
        }
        rw.replace(op, results)
    }
);
