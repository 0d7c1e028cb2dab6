//! Reads and writes the parts of structs, arrays and vectors.

use irlab_kit::prelude::*;

use super::rules::*;
use super::syntax::parse_integers;
use super::{Lazy, is_placeholder, type_at, vector_element};

ops! {
    /// Reads one member of a struct or an array.
    ExtractValue = "llvm.extractvalue": Pure {
        operands: { container: Aggregate }
        properties: { position: I64Array }
        results: { res: Compatible }
        syntax: (parse_extract, print_extract),
        verify_local: |ir, op: ExtractValue| verify_member(ir, op.container(ir), &op.position(ir), op.res(ir)),
        fold: fold_extract,
    }

    /// A copy of a struct or an array, with one member replaced.
    InsertValue = "llvm.insertvalue": Pure {
        operands: { container: Aggregate, value: Compatible }
        properties: { position: I64Array }
        results: { res: SameAs(container) }
        syntax: (parse_insert, print_insert),
        verify_local: |ir, op: InsertValue| verify_member(ir, op.container(ir), &op.position(ir), op.value(ir)),
    }

    /// Reads one lane of a vector.
    ExtractElement = "llvm.extractelement": Pure {
        operands: { vector: LlvmVector, position: ScalarInt }
        results: { res: LaneOf(vector) }
        format: "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
    }

    /// A copy of a vector, with one lane replaced.
    InsertElement = "llvm.insertelement": Pure {
        operands: { vector: LlvmVector, value: LaneOf(vector), position: ScalarInt }
        results: { res: SameAs(vector) }
        format: "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
    }

    /// Makes a vector of chosen lanes of two others. A negative index gives poison.
    ShuffleVector = "llvm.shufflevector": Pure {
        operands: { v1: LlvmVector, v2: SameAs(v1) }
        properties: { mask: I32Array }
        results: { res: LlvmVector }
        syntax: (parse_shuffle, print_shuffle),
        verify_local: verify_shuffle,
        fold: fold_shuffle,
    }
}

pub(super) fn integers(width: u32, values: &[i64]) -> impl IntoAttr + use<> {
    let values = List::from_slice(values);
    Lazy(move |cx: &Context| cx.int_array(width, values))
}

impl ExtractValue {
    /// If the container has no such member, the verifier says so.
    pub fn new(ir: &Ir, container: Value, position: &[i64]) -> Draft<Self> {
        let ty = container.ty(ir);
        Self::of([container]).position(integers(64, position)).result(type_at(ir, ty, position).unwrap_or(ty))
    }
}

impl InsertValue {
    pub fn new(container: Value, value: Value, position: &[i64]) -> Draft<Self> {
        Self::of([container, value]).position(integers(64, position))
    }
}

impl ShuffleVector {
    pub fn new(ir: &Ir, v1: Value, v2: Value, mask: &[i64]) -> Draft<Self> {
        let ty = v1.ty(ir);
        Self::of([v1, v2]).mask(integers(32, mask)).result(shuffled_type(ir, ty, mask).unwrap_or(ty))
    }
}

/// `%x[1, 2] attr-dict : type`. It gives the container, and the type of the member.
fn parse_member(p: &mut Parser, state: &mut OpState) -> Result<Type> {
    let container = p.operand()?;
    let position = parse_integers(p, 64)?;
    state.set(p.cx, "position", p.cx.int_array(64, position.iter().copied()));
    p.attr_dict(state)?;
    p.expect(":")?;
    let start = p.span();
    let ty = p.ty()?;
    let member = type_at(p.cx, ty, &position).map_err(|error| error.at(p.span_since(start)))?;
    state.operands.push(p.resolve(container, ty)?);
    Ok(member)
}

fn print_member(p: &mut Printer, ir: &Ir, op: Op, position: List<i64>) {
    let container = op.operand(ir, 0);
    p.put(" ").put(container).put("[").put(position).put("]");
    // mlir-opt ends the line with a space, for the type that it leaves out.
    p.attr_dict(op, &["position"]).put(" : ").put(container.ty(ir)).put(" ");
}

fn parse_extract(p: &mut Parser, state: &mut OpState) -> Result {
    let member = parse_member(p, state)?;
    state.results.push(member);
    Ok(())
}

fn print_extract(p: &mut Printer, ir: &Ir, extract: ExtractValue) {
    print_member(p, ir, extract.op(), extract.position(ir));
}

fn parse_insert(p: &mut Parser, state: &mut OpState) -> Result {
    let value = p.operand()?;
    p.expect(",")?;
    let member = parse_member(p, state)?;
    state.results.push(state.operands[0].ty(p.builder()));
    state.operands.push(p.resolve(value, member)?);
    Ok(())
}

fn print_insert(p: &mut Printer, ir: &Ir, insert: InsertValue) {
    print_member(p.put(" ").put(insert.value(ir)).put(","), ir, insert.op(), insert.position(ir));
}

fn verify_member(ir: &Ir, container: Value, position: &[i64], member: Value) -> Result {
    let container = container.ty(ir);
    let found = member.ty(ir);
    let wanted = type_at(ir, container, position)?;
    ensure!(
        found == wanted,
        "has a type mismatch: that member of {} is {}, not {}",
        container,
        wanted,
        found
    );
    Ok(())
}

/// The member of a constant aggregate.
fn constant_member(cx: &Context, constant: Attr, index: i64) -> Option<Attr> {
    if let Some(ArrayAttr { elements }) = constant.get(cx) {
        return elements.get(usize::try_from(index).ok()?).copied();
    }
    if is_placeholder(cx, constant) {
        return Some(constant);
    }
    let ty = constant.ty(cx).filter(|ty| matches!(ty.shape(cx), Some(&[size]) if index < size))?;
    let Some(SparseElementsAttr { indices, values, .. }) = constant.get(cx) else {
        return constant.get::<DenseElementsAttr>(cx)?.value(cx, index);
    };
    match indices.get::<DenseElementsAttr>(cx)?.ints(cx)?.position(|given| given.to_i64() == Some(index)) {
        Some(place) => values.get::<DenseElementsAttr>(cx)?.value(cx, place as i64),
        None => super::zero_attr(cx, ty.element(cx)?),
    }
}

/// How far back `extractvalue` looks for what was put there.
const MAX_INSERTIONS: u32 = 256;

fn fold_extract(f: &Folder, extract: ExtractValue) -> Option<Folded> {
    let reading = |container, position: &[i64]| {
        let position = f.int_array(64, position.iter().copied());
        Folded::InPlace(List::from_slice(&[container]), vec![("position", position)])
    };
    let start = extract.container(f);
    let position = extract.position(f);
    if let Some(outer) = start.producer::<ExtractValue>(f).filter(|&outer| outer != extract) {
        return Some(reading(outer.container(f), &[&outer.position(f)[..], &position].concat()));
    }
    if let Some(constant) = f.constant(start) {
        return position
            .iter()
            .try_fold(constant, |outer, &index| constant_member(f, outer, index))
            .and_then(|member| super::value_as(f, member, extract.res(f).ty(f)))
            .map(Folded::from);
    }
    // Looks back through insertions, which may be many, or in a graph region form a ring.
    let mut container = start;
    let mut wanted = &position[..];
    let mut earliest = None;
    for step in 0.. {
        if step == MAX_INSERTIONS {
            return None;
        }
        let Some(insert) = container.producer::<InsertValue>(f) else { break };
        let written = insert.position(f);
        match wanted.strip_prefix(&written[..]) {
            Some([]) => return Some(insert.value(f).into()),
            Some(rest) => (container, wanted) = (insert.value(f), rest),
            None if written.starts_with(wanted) => break,
            None => {
                container = insert.container(f);
                earliest = Some((container, wanted));
            }
        }
    }
    earliest.map(|(container, wanted)| reading(container, wanted))
}

fn shuffled_type(cx: &Context, ty: Type, mask: &[i64]) -> Result<Type> {
    let Some(element) = vector_element(cx, ty) else {
        bail!("expected an LLVM compatible vector type, not {}", ty)
    };
    let shape = List::from_slice(&[mask.len() as i64]);
    let scalable = List::from_slice(&[is_scalable(cx, ty)]);
    VectorType { shape, scalable, element }.checked(cx)
}

/// `%a, %b [0, 2] : vector<2xf32>`
fn parse_shuffle(p: &mut Parser, state: &mut OpState) -> Result {
    let operands = p.operands()?;
    let mask = parse_integers(p, 32)?;
    state.set(p.cx, "mask", p.cx.int_array(32, mask.iter().copied()));
    p.attr_dict(state)?;
    p.expect(":")?;
    let start = p.span();
    let ty = p.ty()?;
    state.results.push(shuffled_type(p.cx, ty, &mask).map_err(|error| error.at(p.span_since(start)))?);
    p.resolve_alike(&operands, ty, &mut state.operands)
}

fn print_shuffle(p: &mut Printer, ir: &Ir, shuffle: ShuffleVector) {
    p.put(" ").put(shuffle.operand_slice(ir)).put(" [").put(shuffle.mask(ir)).put("]");
    p.attr_dict(shuffle.op(), &["mask"]).put(" : ").put(shuffle.v1(ir).ty(ir)).put(" ");
}

fn verify_shuffle(ir: &Ir, shuffle: ShuffleVector) -> Result {
    let is_splat = shuffle.mask(ir).iter().all(|&lane| lane == 0);
    ensure!(
        is_splat || !is_scalable(ir, shuffle.v1(ir).ty(ir)),
        "expected a splat operation for scalable vectors"
    );
    Ok(())
}

/// The only lane of a vector is that vector.
fn fold_shuffle(f: &Folder, shuffle: ShuffleVector) -> Option<Folded> {
    let v1 = shuffle.v1(f);
    let ty = shuffle.res(f).ty(f);
    (v1.ty(f) == ty && length_of(f, ty) == Some((1, false)) && shuffle.mask(f)[..] == [0]).then(|| v1.into())
}
