//! The custom forms of `linalg.map`, `reduce`, `transpose` and `broadcast`.

use irlab_base::arith::FastMath;
use irlab_kit::destination::result_types;
use irlab_kit::prelude::*;

use super::primitive::list;
use super::structured::element;
use super::syntax::{parse_operands, print_entries, print_operands};
use super::{Reduce, Structured, Yield, named};

/// `ins(…) outs(…) dimensions = [0] {…}`, with the list under the name of the op's property.
fn parse_common(p: &mut Parser, state: &mut OpState) -> Result {
    let inputs = parse_operands(p, state)?;
    state.results = result_types(p.builder(), &state.operands[inputs..]);
    if let Some(property) = state.kind.def(p.cx).properties.first() {
        p.expect(&property.name)?;
        p.expect("=")?;
        state.properties[0] = Some(p.cx.int_array(64, p.list("[", "]", |r| r.integer())?));
    }
    p.attr_dict(state)
}

pub fn print_common(p: &mut Printer, ir: &Ir, op: Structured) {
    print_operands(p, ir, op);
    if let Some(property) = op.def(ir).properties.first() {
        p.put(" ").put(&*property.name).put(" = [").put(list(ir, op.op())).put("] ");
    }
    p.attr_dict(op.op(), &["dimensions", "permutation"]);
}

pub fn parse_rearrangement(p: &mut Parser, state: &mut OpState) -> Result {
    parse_common(p, state)?;
    named::finish_parsing(p, state)
}

/// The operands of the op that a short form names. A map leaves out its output, and a reduction has it first.
fn payload_operands(name: &str, mut arguments: List<Value>) -> List<Value> {
    let last = arguments.pop();
    arguments.insert_many(0, last.filter(|_| name == Reduce::NAME));
    arguments
}

/// `{ arith.addf } ins(…) outs(…)`, or `ins(…) outs(…) (%a: f32, %b: f32) {…}`
pub fn parse_with_payload(p: &mut Parser, state: &mut OpState) -> Result {
    if p.at("{") {
        return parse_short_form(p, state);
    }
    let mut arguments = Vec::new();
    parse_common(p, state)?;
    p.each_in("(", ")", |p| {
        arguments.push(p.argument(true)?);
        Ok(())
    })?;
    p.region(state, &arguments).map(drop)
}

/// Not inlined, so that the frame that stays on the stack while the body is parsed is small.
#[inline(never)]
fn parse_short_form(p: &mut Parser, state: &mut OpState) -> Result {
    p.expect("{")?;
    let cx = p.cx;
    let start = p.span();
    let name = p.take(Token::Word, "the name of an op")?;
    let mut payload = OpState::new(cx, cx.op_kind(name));
    let may_be_unknown =
        cx.is_lenient() || p.allows_unregistered() && cx.dialect(irlab_ir::namespace(name)).is_none();
    ensure!(payload.kind.def(cx).is_registered() || may_be_unknown, at start, "`{}` is not an op that irlab knows", name);
    p.attr_dict(&mut payload)?;
    p.expect("}")?;
    parse_common(p, state)?;
    let rw = p.builder();
    let region = rw.create_region();
    let place = rw.place();
    let elements: List<Type> = state.operands.iter().map(|&operand| element(rw, operand)).collect();
    let block = rw.append_block(region, &elements);
    payload.operands = payload_operands(&state.kind.def(cx).name, block.arguments(rw));
    payload.results.extend(elements.last().copied());
    rw.set_place(Place::End(block));
    let results = rw.create_op(&payload).results(rw);
    rw.create(Yield::of(results));
    rw.set_place(place);
    state.regions.push(region);
    Ok(())
}

pub fn print_with_payload(p: &mut Printer, ir: &Ir, op: Structured) {
    let arguments = entry_arguments(ir, op.body(ir));
    let payload = Body::of(ir, op.body(ir)).and_then(|body| {
        let only = body
            .end
            .previous(ir)
            .filter(|only| only.previous(ir).is_none() && only.regions(ir).is_empty())?;
        let takes_all = !only.operand_slice(ir).is_empty()
            && only.operands(ir) == payload_operands(op.name(ir), arguments.clone());
        // The text of a foreign op is its one property, which the short form has no place for.
        let can_be_named = only.def(ir).is_registered() || only.properties(ir) == [None];
        let has_plain_end = body.end.dictionary(ir).is_none();
        (takes_all
            && can_be_named
            && has_plain_end
            && only.results(ir).eq(body.end.operands(ir))
            && only.results(ir).len() == 1)
            .then_some(only)
    });
    if let Some(payload) = payload {
        print_entries(p.put(" { ").put(payload.name(ir)), ir, payload, &|_, value| {
            value.get(ir) != Some(&FastMath::NONE)
        });
        return print_common(p.put(" }"), ir, op);
    }
    print_common(p, ir, op);
    p.indented(&|p| {
        p.newline().put("(").each(&arguments, |p, &argument| {
            p.argument(argument, None);
        });
        p.put(") ").region(op.body(ir), RegionStyle::Terminated);
    });
}
