//! The loop that counts from one bound to another, and what its transformations ask of it.

use irlab_kit::body::parse_results;
use irlab_kit::flow::{self, COUNTED_FLOW};
use irlab_kit::loops::LoopLike;
use irlab_kit::motion::ConditionallySpeculatable;
use irlab_kit::prelude::*;

use super::Yield;
use super::iteration::{Bounds, Carried, Trips};
use crate::{memref, tensor};

ops! {
    /// Runs its body for each step from a lower bound up to an upper one, carrying values along.
    For = "scf.for": RecursiveMemoryEffects + AllocationScope {
        operands: { lower: SignlessIntOrIndex, upper: SameAs(lower), step: SameAs(lower), initial: [Any] }
        results: { results: [Any] }
        properties: { is_unsigned as "unsignedCmp": Flag }
        regions: { body: OneBlock }
        terminator: Yield,
        implements: LoopLike {
            is_parallel: false,
            is_sure_to_run: |ir, op, _| op.cast::<For>(ir).is_some_and(|op| op.trips(ir).is_ok_and(|trips| trips != Trips::Never)),
        },
        implements: ConditionallySpeculatable(|ir, op| op.operand(ir, 2).constant_int(ir) == Some(1)),
        syntax: (parse, print),
        verify: verify,
        verify_regions: flow::verify,
        implements: COUNTED_FLOW,
        implements: ReadsIntegers(|ir, op| op.cast::<For>(ir)?.is_unsigned(ir).then_some(Reading::Unsigned)),
    }
}

/// The operands before the initial values.
const BOUNDS: usize = 3;

impl For {
    fn trips(self, ir: &Ir) -> Matched<Trips> {
        let reading = if self.is_unsigned(ir) { Reading::Unsigned } else { Reading::Signed };
        let bounds = Bounds::of_values([self.lower(ir), self.upper(ir), self.step(ir)]);
        bounds.trips(ir, reading).or_miss("the number of iterations is not known")
    }

    /// The number of iterations, if the bounds are constants that it compares with their signs.
    pub(super) fn trip_count(self, ir: &Ir) -> Option<i128> {
        let [lower, upper, step] = [self.lower(ir), self.upper(ir), self.step(ir)]
            .map(|bound| bound.constant_int(ir).map(i128::from));
        let step = step.filter(|&step| step > 0 && !self.is_unsigned(ir))?;
        Some(((upper? - lower?).max(0) + step - 1) / step)
    }

    /// Whether its upper bound is known not to be below the lower one.
    pub(super) fn has_ordered_bounds(self, ir: &Ir) -> bool {
        let upper = self.upper(ir);
        let least = upper.constant_int(ir).or(is_size(ir, upper).then_some(0));
        self.lower(ir).constant_int(ir).zip(least).is_some_and(|(lower, least)| lower <= least)
    }

    /// Ends it at a point of its range, and gives a copy that goes on from there.
    pub(super) fn split_at(self, rw: &mut Rewriter, point: Value) -> Self {
        rw.set_place(Place::After(self.op()));
        let rest = rw.clone_op(self.op(), &mut irlab_ir::Mapping::default());
        for (result, new) in self.op().results(rw).zip(rest.results(rw)) {
            rw.replace_uses(result, new);
        }
        rw.set_operands(rest, &[&[point, self.upper(rw), self.step(rw)], &self.results(rw)[..]].concat());
        rw.set_operand(self, 1, point);
        irlab_ir::View::wrap(rest)
    }

    /// Replaces it by its first iteration.
    pub(super) fn inline_once(self, rw: &mut Rewriter) -> Matched {
        let arguments = [&[self.lower(rw)], &self.initial(rw)[..]].concat();
        body_of(rw, self.body(rw))?.replace(rw, self, &arguments)
    }

    /// A constant of the type of its variable.
    pub(super) fn number(self, rw: &mut Rewriter, value: i64) -> Value {
        rw.value(irlab_base::arith::Constant::new(rw.int_attr(self.lower(rw).ty(rw), value)))
    }

    /// Whether its variable can hold a number.
    pub(super) fn can_count_to(self, ir: &Ir, value: i128) -> bool {
        let width = self.lower(ir).ty(ir).int_width(ir).unwrap_or(64).clamp(1, 64);
        value < 1 << (width - 1)
    }
}

pub(super) fn is_size(ir: &Ir, value: Value) -> bool {
    value.producer::<memref::Dim>(ir).is_some() || value.producer::<tensor::Dim>(ir).is_some()
}

/// `unsigned %i = %a to %b step %c iter_args(%s = %x) -> (f32) : i32 {…}`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let arguments = parse_header(p, state)?;
    p.terminated_region(state, &arguments)?;
    p.attr_dict(state)
}

/// Not inlined, so that the frame that stays on the stack while the body is parsed is small.
#[inline(never)]
fn parse_header<'c>(p: &mut Parser<'c>, state: &mut OpState) -> Result<Vec<Argument<'c>>> {
    let cx = p.cx;
    if p.eat("unsigned") {
        state.set(cx, "unsignedCmp", UnitAttr {}.intern(cx));
    }
    let mut arguments = vec![p.argument_of_type(cx.index_type())?];
    let mut bound = |keyword| {
        p.expect(keyword)?;
        p.operand()
    };
    let bounds = [bound("=")?, bound("to")?, bound("step")?];
    let mut carried = Carried::default();
    if p.eat("iter_args") {
        carried = Carried::parse(p)?;
        if p.at("->") { parse_results(p, state)? } else { p.expect("->")? }
    }
    if p.eat(":") {
        arguments[0].ty = p.ty()?;
    }
    p.resolve_alike(&bounds, arguments[0].ty, &mut state.operands)?;
    carried.resolve(p, &state.results, &mut state.operands, &mut arguments)?;
    Ok(arguments)
}

fn print(p: &mut Printer, ir: &Ir, op: For) {
    let arguments = entry_arguments(ir, op.body(ir));
    let ty = op.lower(ir).ty(ir);
    p.put(if op.is_unsigned(ir) { " unsigned " } else { " " }).put(arguments[0]);
    p.put(" = ").put(op.lower(ir)).put(" to ").put(op.upper(ir)).put(" step ").put(op.step(ir));
    Carried::print(p, " iter_args", &arguments[1..], &op.initial(ir));
    if arguments.len() > 1 {
        p.put(" -> (").put(op.result_types(ir)).put(")");
    }
    if !ty.is_index(ir) {
        p.put("  : ").put(ty);
    }
    p.put(" ").region(op.body(ir), RegionStyle::Declared).attr_dict(op.op(), &["unsignedCmp"]);
}

fn verify(ir: &Ir, op: For) -> Result {
    let carried = op.initial(ir).len();
    let results = op.results(ir).len();
    ensure!(
        carried == results,
        "has a mismatch in number of loop-carried values and defined values: {} and {}",
        carried,
        results
    );
    let variable = entry_arguments(ir, op.body(ir)).first().map(|variable| variable.ty(ir));
    let ty = op.lower(ir).ty(ir);
    ensure!(
        variable == Some(ty),
        "expected its body to start with an induction variable of the same type as the bounds, {}",
        ty
    );
    Ok(())
}

patterns!(
    /// A loop that never runs  =>  its initial values
    fn erase_loop_that_never_runs(rw: &mut Rewriter, op: For) -> Matched {
        require(op.trips(rw)? == Trips::Never, "the loop runs")?;
        rw.replace(op, op.initial(rw))
    }

    /// A loop that runs once  =>  its body
    fn inline_single_iteration(rw: &mut Rewriter, op: For) -> Matched {
        require(op.trips(rw)? == Trips::Once, "the loop does not run exactly once")?;
        op.inline_once(rw)
    }

    /// for iter_args(cast(t))  =>  cast(for iter_args(t)), where the cast only forgets
    fn carry_before_cast(rw: &mut Rewriter, op: For) -> Matched {
        let body = body_of(rw, op.body(rw))?;
        let better = |(index, initial)| {
            let source = tensor::better_known(rw, initial)?;
            let stays = keeps_sizes(
                rw,
                body.end.operand(rw, index),
                body.block.argument(rw, 1 + index),
                source.ty(rw),
            );
            (stays && op.result_at(rw, index).has_one_use(rw)).then_some((index, source))
        };
        let (index, source) = op
            .initial(rw)
            .into_iter()
            .enumerate()
            .find_map(better)
            .or_miss("no initial value is a cast that only forgets sizes which the loop keeps")?;
        let ty = source.ty(rw);
        rw.set_operand(op, BOUNDS + index, source);
        tensor::retype(rw, body.block.argument(rw, 1 + index), ty, Place::Start(body.block));
        tensor::retype(rw, op.result_at(rw, index), ty, Place::After(op.op()));
        rw.set_place(Place::Before(body.end));
        let yielded = tensor::cast_to(rw, body.end.operand(rw, index), ty);
        rw.set_operand(body.end, index, yielded);
        Ok(())
    }

    /// A loop that runs, and only yields values from outside  =>  those values
    fn erase_empty_loop(rw: &mut Rewriter, op: For) -> Matched {
        let body = body_of(rw, op.body(rw))?;
        require(body.is_empty(rw), "the body is not empty")?;
        require(op.trips(rw)? != Trips::Never, "the loop never runs")?;
        let values = body.end.operands(rw);
        require(
            values.iter().all(|&value| flow::is_outside(rw, value, op.op())),
            "it yields a value of its own",
        )?;
        rw.replace(op, values)
    }
);

/// Whether a tensor is sure to have the sizes of a type, given that `argument` has them.
fn keeps_sizes(ir: &Ir, mut value: Value, argument: Value, ty: Type) -> bool {
    let has_them = |own: Type| tensor::is_as_static(ir, own, ty) && tensor::may_have_one_shape(ir, own, ty);
    while value != argument && !has_them(value.ty(ir)) {
        let Some(op) = value.defining_op(ir) else { return false };
        let index = value.position(ir);
        let inner_loop_keeps = |inner: For| {
            let ends = inner.body(ir).entry(ir).and_then(|block| Some((block.last(ir)?, block)));
            ends.is_some_and(|(end, block)| {
                keeps_sizes(ir, end.operand(ir, index), block.argument(ir, 1 + index), ty)
            })
        };
        value = match irlab_kit::destination::tied_operand(ir, value) {
            Some(tied) => op.operand(ir, tied),
            None if op.is::<tensor::Cast>(ir) => op.operand(ir, 0),
            None if op.cast(ir).is_some_and(inner_loop_keeps) => op.operand(ir, BOUNDS + index),
            None => return false,
        };
    }
    true
}
