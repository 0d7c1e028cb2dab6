//! The loop whose bounds are affine maps.

use irlab_ir::OPERAND_SIZES;
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::body::parse_results;
use irlab_kit::checks::match_types;
use irlab_kit::flow::COUNTED_FLOW;
use irlab_kit::loops::LoopLike;
use irlab_kit::motion::{ConditionallySpeculatable, Precondition, SuccessorForOperands};
use irlab_kit::prelude::*;

use super::syntax::{parse_applied, print_applied};
use super::{Applied, Yield};
use crate::scf::Carried;

property_kinds! {
    /// a positive index
    Step -> i64 = |cx, attr| attr.int(cx).filter(|_| attr.ty(cx) == Some(cx.index_type()))?.to_i64().filter(|&step| step > 0);
}

ops! {
    /// Runs its body for each step from the greatest lower bound up to the least upper one, carrying values along.
    For = "affine.for": RecursiveMemoryEffects + AllocationScope {
        operands: { lower_operands: [Index], upper_operands: [Index], initial: [Any] }
        results: { results: [Any] }
        properties: { lower_map as "lowerBoundMap": Map, upper_map as "upperBoundMap": Map, step: Step }
        regions: { body: OneBlock }
        terminator: Yield,
        implements: LoopLike {
            is_parallel: false,
            is_sure_to_run: |ir, op, _| op.cast::<For>(ir).and_then(|op| op.trips(ir)).is_some_and(|trips| trips > 0),
        },
        implements: Precondition(|ir, op| {
            op.cast::<For>(ir).is_some_and(|op| op.lower(ir).is_defined(ir) && op.upper(ir).is_defined(ir))
        }),
        implements: SuccessorForOperands(|f, op| op.cast::<For>(f)?.trips(f).map(|trips| (trips == 0).into())),
        implements: ConditionallySpeculatable(|ir, op| op.cast::<For>(ir).is_some_and(|op| op.step(ir) == 1)),
        syntax: (parse, print),
        verify: verify,
        fold: |f, op| fold_results(f, op).or_else(|| fold_bounds(f, op)),
        implements: COUNTED_FLOW,
    }
}

const LOWER_MAP: &str = "lowerBoundMap";
const UPPER_MAP: &str = "upperBoundMap";
const WRITTEN: [&str; 3] = [LOWER_MAP, UPPER_MAP, "step"];

impl For {
    /// Makes a loop that carries nothing, with an empty body.
    pub fn build(rw: &mut Rewriter, lower: Applied, upper: Applied, step: i64) -> Self {
        let mut draft =
            Self::draft().lower_operands(&lower.operands).upper_operands(&upper.operands).results(&[]);
        let mut draft = draft.lower_map(lower.map).upper_map(upper.map);
        let op = rw.create(draft.step(rw.int_attr(rw.index_type(), step)));
        rw.append_block(op.body(rw), &[rw.index_type()]);
        rw.ensure_terminator(op.kind(rw), op.body(rw));
        op
    }

    /// The loop whose induction variable a value is.
    pub fn of_variable(ir: &Ir, value: Value) -> Option<Self> {
        value
            .block(ir)
            .filter(|_| value.defining_op(ir).is_none() && value.position(ir) == 0)?
            .parent(ir)?
            .cast(ir)
    }

    pub fn variable(self, ir: &Ir) -> Value {
        entry_arguments(ir, self.body(ir))[0]
    }

    pub fn lower(self, ir: &Ir) -> Applied {
        Applied::new(self.lower_map(ir), &self.lower_operands(ir))
    }

    pub fn upper(self, ir: &Ir) -> Applied {
        Applied::new(self.upper_map(ir), &self.upper_operands(ir))
    }

    pub fn set_bounds(self, rw: &mut Rewriter, lower: Applied, upper: Applied, step: i64) {
        let (operands, properties) = encode(rw, lower, upper, &self.initial(rw));
        rw.set_operands(self.op(), &operands);
        for (name, value) in properties.into_iter().chain([("step", rw.int_attr(rw.index_type(), step))]) {
            rw.set_attribute(self.op(), name, Some(value));
        }
    }

    pub fn constant_bounds(self, ir: &Ir) -> Option<(i64, i64)> {
        self.lower(ir).as_constant().zip(self.upper(ir).as_constant())
    }

    /// How often it runs, if its bounds are constants.
    pub fn trips(self, ir: &Ir) -> Option<u64> {
        let (lower, upper) = self.constant_bounds(ir)?;
        Some(upper.max(lower).abs_diff(lower).div_ceil(self.step(ir) as u64))
    }

    /// The least and the greatest value of its variable, as far as constants tell.
    pub(super) fn range(self, ir: &Ir) -> [Option<i64>; 2] {
        let lower = self.lower(ir).as_constant();
        let last = self.upper(ir).as_constant().and_then(|end| end.checked_sub(1));
        let reached = |last: i64| {
            let Some(lower) = lower else { return Some(last) };
            last.checked_sub(last.checked_sub(lower)? % self.step(ir))
        };
        [lower, last.and_then(reached)]
    }
}

fn encode(
    cx: &Context,
    lower: Applied,
    upper: Applied,
    initial: &[Value],
) -> (List<Value>, Vec<(&'static str, Attr)>) {
    let parts = [&lower.operands[..], &upper.operands, initial];
    let sizes = cx.int_array(32, parts.map(|part| part.len() as i64));
    let operands = parts.concat().into();
    (
        operands,
        vec![
            (LOWER_MAP, lower.map.into_attr(cx)),
            (UPPER_MAP, upper.map.into_attr(cx)),
            (OPERAND_SIZES, sizes),
        ],
    )
}

/// `%i = 0 to min #map(%j) step 2 iter_args(%s = %x) -> (f32) {…}`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let arguments = parse_header(p, state)?;
    p.terminated_region(state, &arguments)?;
    p.attr_dict(state)
}

/// Not inlined, so that the frame that stays on the stack while the body is parsed is small.
#[inline(never)]
fn parse_header<'c>(p: &mut Parser<'c>, state: &mut OpState) -> Result<Vec<Argument<'c>>> {
    let cx = p.cx;
    let mut arguments = vec![p.argument_of_type(p.cx.index_type())?];
    let lower = parse_bound(p, "=", "max")?;
    let upper = parse_bound(p, "to", "min")?;
    let mut step = 1;
    if p.eat("step") {
        let start = p.span();
        step = p.integer()?;
        ensure!(step > 0, at p.span_since(start), "expected step to be representable as a positive signed integer");
    }
    let mut initial = List::new();
    if p.eat("iter_args") {
        let carried = Carried::parse(p)?;
        if p.at("->") {
            parse_results(p, state)?
        } else {
            p.expect("->")?
        }
        carried.resolve(p, &state.results, &mut initial, &mut arguments)?;
    }
    let properties;
    (state.operands, properties) = encode(cx, lower, upper, &initial);
    for (name, value) in properties {
        state.set(cx, name, value);
    }
    state.set(cx, "step", cx.int_attr(cx.index_type(), step));
    Ok(arguments)
}

/// After `before`: `4`, `%n`, or `#map(%i)[%n]`, with `extreme` first if that has several results.
fn parse_bound(p: &mut Parser, before: &str, extreme: &str) -> Result<Applied> {
    p.expect(before)?;
    let has_extreme = p.eat(extreme);
    let start = p.span();
    if p.token() == Token::Value {
        let value = p.operand().and_then(|operand| p.resolve(operand, p.cx.index_type()))?;
        return Ok(Applied::new(
            &AffineMap { dims: 0, symbols: 1, results: vec![AffineExpr::symbol(0)] },
            &[value],
        ));
    }
    if p.token() == Token::Integer || p.at("-") {
        return p.integer().map(Applied::constant);
    }
    let bound = parse_applied(p)?;
    ensure!(
        has_extreme || bound.map.results.len() < 2,
        at p.span_since(start),
        "a loop bound affine map with multiple results requires the prefix `{}`",
        extreme
    );
    Ok(bound)
}

fn print_bound(p: &mut Printer, Applied { map, operands }: Applied, extreme: &str) {
    match &map.results[..] {
        [result] if let (Some(value), 0) = (result.as_constant(), map.inputs()) => {
            p.put(value);
        }
        [result] if map.inputs() == 1 && *result == AffineExpr::symbol(0) => {
            p.put(operands[0]);
        }
        results => {
            let dims = map.dims;
            let cx = p.put(if results.len() > 1 { extreme } else { "" }).cx;
            print_applied(p, map.into_attr(cx), dims, &operands);
        }
    }
}

fn print(p: &mut Printer, ir: &Ir, op: For) {
    let arguments = entry_arguments(ir, op.body(ir));
    print_bound(
        p.put(" ").put(arguments[0]).argument_location(arguments[0]).put(" = "),
        op.lower(ir),
        "max ",
    );
    print_bound(p.put(" to "), op.upper(ir), "min ");
    if op.step(ir) != 1 {
        p.put(" step ").put(op.step(ir));
    }
    Carried::print(p, " iter_args", &arguments[1..], &op.initial(ir));
    if arguments.len() > 1 {
        p.put(" -> (").put(op.result_types(ir)).put(")");
    }
    p.put(" ").region(op.body(ir), RegionStyle::Declared).attr_dict(op.op(), &WRITTEN);
}

fn verify(ir: &Ir, op: For) -> Result {
    for (noun, bound) in [("lower", op.lower(ir)), ("upper", op.upper(ir))] {
        ensure!(!bound.map.results.is_empty(), "expected {} bound map to have at least one result", noun);
        bound.verify(ir, false)?;
    }
    let results = op.result_types(ir);
    match_types("loop-carried value", &ir.types(&op.initial(ir)), "its results need", &results)?;
    let wanted = [&[ir.index_type()], &results[..]].concat();
    match_types(
        "block argument",
        &ir.types(&entry_arguments(ir, op.body(ir))),
        "its variable and results need",
        &wanted,
    )
}

/// The results of a loop that never runs, or that only yields.
fn fold_results(f: &Folder, op: For) -> Option<Folded> {
    let initial = op.initial(f);
    if initial.is_empty() {
        return None;
    }
    let trips = op.trips(f);
    let body = Body::of(f, op.body(f))?;
    if trips == Some(0) {
        return Some(Folded::results(initial));
    }
    let result = |(index, &value): (usize, &Value)| match value.position(f) {
        _ if value.block(f) != Some(body.block) => trips.map(|_| value),
        position => position
            .checked_sub(1)
            .filter(|&from| from == index || trips == Some(1))
            .map(|from| initial[from]),
    };
    if !body.is_empty(f) {
        return None;
    }
    let yielded = body.end.operand_slice(f);
    yielded.iter().enumerate().map(result).collect::<Option<List<_>>>().map(Folded::results)
}

fn fold_bounds(f: &Folder, op: For) -> Option<Folded> {
    let simplify = |bound: Applied, is_lower: bool| {
        let values: Option<List<i64>> =
            bound.map.results.iter().map(|result| bound.evaluate(f, result)).collect();
        match values
            .and_then(|values| if is_lower { values.into_iter().max() } else { values.into_iter().min() })
        {
            Some(value) => Applied::constant(value),
            None => bound.composed(f).canonical(f).without_beaten(f, is_lower),
        }
    };
    let lower = simplify(op.lower(f), true);
    let upper = simplify(op.upper(f), false);
    (lower.map != *op.lower_map(f) || upper.map != *op.upper_map(f)).then(|| {
        let (operands, properties) = encode(f, lower, upper, &op.initial(f));
        Folded::InPlace(operands, properties)
    })
}
