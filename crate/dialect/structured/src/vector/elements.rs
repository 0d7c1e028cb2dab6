//! Vectors as lists of their elements.

use std::cmp::Ordering::{Equal, Less};

use irlab_base::arith::{CmpI, splat_constant};
use irlab_kit::checks::match_types;

use super::*;

type_rules! {
    /// a vector of index values of rank 1
    Indices = |cx, ty| dims(cx, ty).len() == 1 && lane(cx, ty).is_index(cx);
}

ops! {
    /// Makes a vector of its elements, in row-major order.
    FromElements = "vector.from_elements": Pure {
        operands: { elements: [ElementOf(result)] }
        results: { result: Fixed }
        format: "$elements attr-dict `:` type($result)",
        verify: verify_from_elements,
        fold: fold_from_elements,
    }

    /// Each element of a vector, in row-major order.
    ToElements = "vector.to_elements": Pure {
        operands: { source: AnyVector }
        results: { elements: [Any] }
        syntax: (parse_to_elements, print_to_elements),
        verify: verify_to_elements,
        fold: fold_to_elements,
    }

    /// The numbers from zero up.
    Step = "vector.step": Pure { results: { result: Indices } format: "attr-dict `:` type($result)" }
    /// The factor of scalable dimensions on this machine.
    VScale = "vector.vscale": Pure {
        results: { result: Index } format: "attr-dict", names: named("vscale"),
        implements: VectorScale,
    }
}

fn one_per_element(ir: &Ir, values: &[Value], vector: Value) -> Result {
    let ty = vector.ty(ir);
    let wanted = volume(sizes(ir, vector));
    ensure!(
        values.len() as i64 == wanted,
        "has {}, but {} has {}",
        count(values.len(), "element"),
        ty,
        wanted
    );
    match_types("element", &ir.types(values), "the vector holds", &vec![scalar(ir, ty); values.len()])
}

fn verify_from_elements(ir: &Ir, op: FromElements) -> Result {
    one_per_element(ir, op.operand_slice(ir), op.result(ir))
}

fn verify_to_elements(ir: &Ir, op: ToElements) -> Result {
    one_per_element(ir, &op.elements(ir), op.source(ir))
}

/// `%v : vector<4xf32>`
fn parse_to_elements(p: &mut Parser, state: &mut OpState) -> Result {
    let source = p.operand()?;
    p.attr_dict(state)?;
    p.expect(":")?;
    let start = p.span();
    let ty = p.ty()?;
    let elements = ty.element_count(p.cx).filter(|&count| count <= MAX_ELEMENTS && ty.is::<VectorType>(p.cx));
    let Some(elements) = elements else {
        bail!(at start, "expected a vector of at most {} elements, not {}", MAX_ELEMENTS, ty)
    };
    state.results.resize(elements as usize, scalar(p.cx, ty));
    state.operands.push(p.resolve(source, ty)?);
    Ok(())
}

fn print_to_elements(p: &mut Printer, ir: &Ir, op: ToElements) {
    p.put(" ").put(op.source(ir)).attr_dict(op.op(), &[]).put(" : ").put(op.source(ir).ty(ir));
}

/// The elements of a vector, or a scalar by itself.
pub fn elements_of(rw: &mut Rewriter, value: Value) -> Matched<List<Value>> {
    let ty = value.ty(rw);
    let count = volume(sizes(rw, value));
    if !is_vector(rw, value) {
        return Ok(List::from_slice(&[value]));
    }
    require(is_fixed(rw, ty) && count <= MAX_ELEMENTS, "the vector is scalable or too long")?;
    Ok(rw.create(ToElements::of([value]).results(&vec![scalar(rw, ty); count as usize])).elements(rw))
}

fn fold_from_elements(f: &Folder, op: FromElements) -> Option<Folded> {
    let elements = op.operand_slice(f);
    let ty = result_type(f, op);
    if let Some(parts) = elements[0].producer::<ToElements>(f).filter(|parts| parts.source(f).ty(f) == ty) {
        return (*parts.elements(f) == *elements).then(|| parts.source(f).into());
    }
    let constants: List<Attr> = elements.iter().map(|&element| f.constant(element)).collect::<Option<_>>()?;
    picked(f, ty, &|position| (constants[linear(position, sizes(f, op.result(f))) as usize], 0))
        .map(Folded::from)
}

fn fold_to_elements(f: &Folder, op: ToElements) -> Option<Folded> {
    if let Some(made) = op.source(f).producer::<FromElements>(f) {
        return Some(Folded::results(made.elements(f)));
    }
    let source = splat_source(f, op.source(f)).ok()?;
    Some(Folded::results(op.results(f).map(|_| source)))
}

patterns!(
    /// to_elements(broadcast(v))  =>  to_elements(v), some of them repeated
    fn split_broadcast(rw: &mut Rewriter, op: ToElements) -> Matched {
        let broadcast: Broadcast = rw.producer(op.source(rw), "the operand is not a broadcast")?;
        let own = sizes(rw, broadcast.source(rw));
        let shape = sizes(rw, op.source(rw));
        let parts = elements_of(rw, broadcast.source(rw))?;
        let origin = |index| {
            let position = position_of(index, shape);
            let within =
                position[shape.len() - own.len()..].iter().zip(own).map(|(index, size)| index % size);
            parts[linear(&List::from_iter(within), own) as usize]
        };
        rw.replace(op, (0..volume(shape)).map(origin))
    }

    /// from_elements(x, x, …)  =>  broadcast(x)
    fn join_equal_elements(rw: &mut Rewriter, op: FromElements) -> Matched {
        let first = op.operand(rw, 0);
        require(op.operand_slice(rw).iter().all(|&element| element == first), "the elements differ")?;
        replace_by_broadcast(rw, op, first)
    }

    /// from_elements(v[i, 0], v[i, 1], …)  =>  shape_cast(v[i])
    fn join_extracted_elements(rw: &mut Rewriter, op: FromElements) -> Matched {
        let elements = op.elements(rw);
        let first: Extract = rw.producer(elements[0], "an element is not extracted")?;
        let source = first.source(rw);
        let start = first.fixed_position(rw).or_miss("a position is not static")?;
        let shape = sizes(rw, source);
        let kept = (0..=shape.len()).rfind(|&kept| volume(&shape[kept..]) == elements.len() as i64);
        let kept =
            kept.filter(|&kept| start[kept..].iter().all(|&index| index == 0) && is_fixed(rw, source.ty(rw)));
        let kept = kept.or_miss("the elements do not make up a whole part of their source")?;
        let is_next = |(index, element): (i64, &Value)| {
            let position = element
                .producer::<Extract>(rw)
                .filter(|it| it.source(rw) == source)
                .and_then(|it| it.fixed_position(rw));
            position.is_some_and(|position| {
                position[..kept] == start[..kept] && linear(&position[kept..], &shape[kept..]) == index
            })
        };
        require(
            (0..).zip(&elements).all(is_next) && elements.len() > 1,
            "the elements are not those of one vector, in order",
        )?;
        let part = rw.folded(Extract::at(rw, source, &start[..kept]));
        replace_by_shape_cast(rw, op, part)
    }

    /// step < c, where c is beyond the last step  =>  true, and the same for other comparisons
    fn compare_steps(rw: &mut Rewriter, step: Step) -> Matched {
        let steps = step.result(rw);
        let last = sizes(rw, step.result(rw))[0] as u64 - 1;
        require(is_fixed(rw, steps.ty(rw)), "the vector is scalable")?;
        let decide = |user: Op| {
            let cmp = user.cast::<CmpI>(rw).filter(|cmp| cmp.lhs(rw) == steps)?;
            let predicate = cmp.predicate(rw);
            let bound = u64::try_from(rw.int(cmp.rhs(rw))?.to_i64()?).ok()?;
            let is_decided = last < bound || last == bound && predicate.holds(Less) == predicate.holds(Equal);
            let is_unsigned = predicate.is_equality() || predicate.reading() == Reading::Unsigned;
            (is_decided && is_unsigned).then(|| (user, predicate.holds(Less)))
        };
        let (cmp, holds) =
            steps.users(rw).find_map(decide).or_miss("no comparison of it is the same in every lane")?;
        let known = splat_constant(rw, result_type(rw, cmp), holds.into())?;
        rw.replace(cmp, [known])
    }
);
