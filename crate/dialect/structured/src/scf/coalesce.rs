//! `affine-loop-coalescing`: turns a nest of loops into one loop over all its points.

use irlab_base::arith::{AddI, CeilDivSI, DivSI, MulI, RemSI, SubI, ToValue};
use irlab_ir::affine::{AffineExpr, AffineMap};
use irlab_kit::flow::is_outside;
use irlab_kit::passes::for_each_op;
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;

use super::For;
use super::for_loop::is_size;
use crate::affine::{self, Applied, Apply, Delinearize, Max, Min, compute};
use crate::assumption::{Unproved, warn_of_assumption};

pub const PASS: PassDef = PassDef::new(
    "affine-loop-coalescing",
    "Turn perfectly nested `affine.for` or `scf.for` loops with independent bounds into one.",
    |_, _| {
        let loops = |ir: &Ir, root: Op| {
            root.pre_order(ir).filter(|op| op.is::<For>(ir) || op.is::<affine::For>(ir)).collect()
        };
        for_each_op("coalesce-loops", "{0} is not coalesced", loops, |rw, op| {
            coalesce(rw, op, Unproved::Guard)
        })
    },
)
.titled("LoopCoalescing");

const MAX_BAND: usize = 32;

/// The loops from this one inward that have nothing between them, and whose bounds are fixed before the first.
fn band(ir: &Ir, outermost: Op) -> Vec<Op> {
    let next = |outer: &Op| {
        let body = Body::of(ir, outer.regions(ir)[0])?;
        let inner = body
            .block
            .first(ir)
            .filter(|inner| inner.next(ir) == Some(body.end) && inner.kind(ir) == outer.kind(ir))?;
        let (bounds, initial) =
            inner.operand_slice(ir).split_at(inner.operand_slice(ir).len() - inner.results(ir).len());
        let carried = &body.block.argument_slice(ir)[1..];
        let is_passed_through = initial == carried
            && carried.iter().all(|value| value.has_one_use(ir))
            && inner.results(ir).eq(body.end.operands(ir));
        (is_passed_through && bounds.iter().all(|&bound| is_outside(ir, bound, outermost))).then_some(inner)
    };
    std::iter::successors(Some(outermost), next).take(MAX_BAND).collect()
}

/// Coalesces the loops of the band that starts at this one, which then runs over all their points.
pub fn coalesce(rw: &mut Rewriter, op: Op, unproved: Unproved) -> Matched {
    let band = band(rw, op);
    require(band.len() > 1, "no loop with independent bounds is all of its body")?;
    let variable = body_of(rw, op.regions(rw)[0])?.block.argument(rw, 0);
    let old_uses: Vec<Use> = variable.uses(rw).collect();
    let mut signs = Signs { unproved, doubtful: 0 };
    let loops: Vec<For> = band.iter().filter_map(|op| op.cast(rw)).collect();
    let is_alike = |op: &For| !op.is_unsigned(rw) && op.lower(rw).ty(rw) == variable.ty(rw);
    require(loops.iter().all(is_alike), "the variables differ in type, or one has no sign")?;
    require(loops.iter().all(|op| op.trip_count(rw) != Some(0)), "one of the loops never runs")?;
    let variables = if loops.is_empty() {
        count_with_affine(rw, &band, variable, &mut signs)?
    } else if variable.ty(rw).is_index(rw) {
        count_indices(rw, &loops, variable, &mut signs)?
    } else {
        count_integers(rw, &loops, variable, &mut signs)?
    };
    for Use { op, index } in old_uses {
        rw.set_operand(op, index, variables[0]);
    }
    for (&inner, &variable) in band.iter().zip(&variables).skip(1) {
        let initial = &inner.operand_slice(rw)[inner.operand_slice(rw).len() - inner.results(rw).len()..];
        let arguments = [&[variable], initial].concat();
        body_of(rw, inner.regions(rw)[0])?.replace(rw, inner, &arguments)?;
    }
    if signs.doubtful > 1 && unproved == Unproved::Assume {
        warn_of_assumption(
            rw,
            op,
            "coalescing",
            "at most one of these loops has an upper bound below its lower one",
        );
    }
    Ok(())
}

/// Two counts of iterations that are both negative would have a positive product.
struct Signs {
    unproved: Unproved,
    /// How many of the counts so far may be negative.
    doubtful: usize,
}

impl Signs {
    /// Takes note of a count. As a guard, it is raised to zero if both it and an earlier one may be negative.
    fn check(&mut self, rw: &mut Rewriter, count: OpFoldResult, is_sure: bool) -> OpFoldResult {
        if is_sure || count.constant(rw).is_some_and(|count| count >= 0) {
            return count;
        }
        self.doubtful += 1;
        if self.doubtful == 1 || self.unproved == Unproved::Assume {
            return count;
        }
        let map = AffineMap { dims: 0, symbols: 1, results: vec![AffineExpr::symbol(0), 0.into()] };
        let count = count.value(rw);
        OpFoldResult::Dynamic(rw.folded(Max::of([count]).map(map)))
    }
}

fn bounds_of(ir: &Ir, band: &[For]) -> Vec<[Value; 3]> {
    band.iter().map(|op| [op.lower(ir), op.upper(ir), op.step(ir)]).collect()
}

/// Makes the outermost loop count all points, and gives what each variable is at the `point` that it has reached.
fn count_indices(rw: &mut Rewriter, band: &[For], point: Value, signs: &mut Signs) -> Matched<List<Value>> {
    let bounds = bounds_of(rw, band);
    let trips = |s: &[AffineExpr]| (s[1].clone() - s[0].clone()).ceil_div(s[2].clone());
    let mut counts = List::<OpFoldResult>::new();
    for (&op, bounds) in band.iter().zip(&bounds) {
        let count = compute(rw, &bounds.map(OpFoldResult::Dynamic), &trips);
        let count = signs.check(rw, count, op.has_ordered_bounds(rw));
        require(count.constant(rw).is_none_or(|count| count > 0), "one of the loops never runs")?;
        counts.push(count);
        // As in MLIR, each loop is first given the bounds of one that counts from zero.
        for (index, bound) in
            [OpFoldResult::Static(0), count, OpFoldResult::Static(1)].into_iter().enumerate()
        {
            let bound = bound.value(rw);
            rw.set_operand(op, index, bound);
        }
    }
    let total = counts[1..]
        .iter()
        .fold(counts[0], |all, &next| compute(rw, &[all, next], &|s| s[0].clone() * s[1].clone()));
    let total = total.value(rw);
    rw.set_operand(band[0], 1, total);
    rw.set_place(Place::Before(band[1].op()));
    let (integers, values) = OpFoldResult::split(&counts);
    let draft = Delinearize::of([point]).dynamic_basis(&values).static_basis(Integers(integers));
    let digits = rw.create(draft.results(&vec![rw.index_type(); band.len()])).digits(rw);
    let formula = AffineMap {
        dims: 1,
        symbols: 2,
        results: vec![AffineExpr::dim(0) * AffineExpr::symbol(1) + AffineExpr::symbol(0)],
    };
    let mut variables = digits.clone();
    for (variable, &[lower, _, step]) in variables.iter_mut().zip(&bounds).rev() {
        *variable = Applied::new(&formula, &[*variable, lower, step]).composed(rw).build(rw).value(rw);
    }
    Ok(variables)
}

/// The same for loops over integers, which affine maps cannot compute with.
fn count_integers(rw: &mut Rewriter, band: &[For], point: Value, signs: &mut Signs) -> Matched<List<Value>> {
    let outermost = band[0];
    if !fits_variable(rw, band) {
        require(signs.unproved == Unproved::Assume, "the number of its points may not fit its variable")?;
        warn_of_assumption(
            rw,
            outermost.op(),
            "coalescing",
            "the number of points fits the type of the variable",
        );
    }
    let is = |ir: &Ir, value: Value, number: i64| value.constant_int(ir) == Some(number);
    let bounds = bounds_of(rw, band);
    let mut counts = List::<Value>::new();
    for (&op, &[lower, upper, step]) in band.iter().zip(&bounds) {
        let length = rw.folded(SubI::of([upper, lower]));
        let count = rw.folded(CeilDivSI::of([length, step]));
        signs.check(rw, OpFoldResult::Dynamic(count), op.has_ordered_bounds(rw));
        counts.push(count);
        if !is(rw, lower, 0) || !is(rw, step, 1) {
            let zero = op.number(rw, 0);
            let one = op.number(rw, 1);
            rw.set_operand(op, 0, zero);
            rw.set_operand(op, 2, one);
        }
    }
    let factors: List<Value> = counts.iter().copied().filter(|&count| !is(rw, count, 1)).collect();
    let total = factors.into_iter().reduce(|all, next| rw.value(MulI::of([all, next])));
    rw.set_operand(outermost, 1, total.unwrap_or(counts[0]));

    rw.set_place(Place::Before(band[1].op()));
    let mut variables = List::from_elem(point, band.len());
    for at in (1..band.len()).rev() {
        if is(rw, counts[at], 1) {
            variables[at] = outermost.number(rw, 0);
        } else {
            variables[at] = rw.value(RemSI::of([variables[0], counts[at]]));
            variables[0] = rw.value(DivSI::of([variables[0], counts[at]]));
        }
    }
    for (variable, &[lower, _, step]) in variables.iter_mut().zip(&bounds).rev() {
        if !is(rw, step, 1) {
            *variable = rw.value(MulI::of([*variable, step]));
        }
        if !is(rw, lower, 0) {
            *variable = rw.value(AddI::of([*variable, lower]));
        }
    }
    Ok(variables)
}

/// Whether constants show that the variable can hold the number of points, and the length of each range.
fn fits_variable(ir: &Ir, band: &[For]) -> bool {
    let add_loop = |points: i128, op: &For| {
        let length = i128::from(op.upper(ir).constant_int(ir)?) - i128::from(op.lower(ir).constant_int(ir)?);
        let points = points.checked_mul(op.trip_count(ir)?)?;
        op.can_count_to(ir, points.max(length)).then_some(points)
    };
    band.iter().try_fold(1, add_loop).is_some()
}

/// The same for affine loops.
fn count_with_affine(
    rw: &mut Rewriter,
    band: &[Op],
    point: Value,
    signs: &mut Signs,
) -> Matched<List<Value>> {
    let loops: Vec<affine::For> = band.iter().filter_map(|op| op.cast(rw)).collect();
    require(
        loops.iter().all(|op| op.lower(rw).as_constant() == Some(0) && op.step(rw) == 1),
        "a loop is not normalized",
    )?;
    let are_fixed =
        loops.iter().flat_map(|op| op.upper(rw).operands).all(|operand| affine::is_symbol(rw, operand));
    require(are_fixed, "the product of its bounds would be no valid bound")?;
    let with_symbol = |rw: &mut Rewriter,
                       op: fn(AffineExpr, AffineExpr) -> AffineExpr,
                       operands: [Value; 2]| {
        let map =
            AffineMap { dims: 1, symbols: 1, results: vec![op(AffineExpr::dim(0), AffineExpr::symbol(0))] };
        rw.value(Apply::new(Applied::new(&map, &operands)))
    };
    let mut counts = List::new();
    let mut total = None;

    for op in &loops {
        let upper = op.upper(rw);
        let is_sure = upper.map.results.iter().all(|result| match upper.known(rw, result) {
            Some(OpFoldResult::Static(count)) => count >= 0,
            Some(OpFoldResult::Dynamic(count)) => is_size(rw, count),
            None => false,
        });
        let count = if upper.map.results.len() == 1 {
            rw.value(Apply::new(upper))
        } else {
            rw.value(Min::of(upper.operands).map(upper.map))
        };
        let count = signs.check(rw, OpFoldResult::Dynamic(count), is_sure).value(rw);
        counts.push(count);
        total = Some(total.map_or(count, |total| with_symbol(rw, |a, b| a * b, [total, count])));
    }
    let upper = AffineMap { dims: 0, symbols: 1, results: vec![AffineExpr::symbol(0)] };
    loops[0].set_bounds(rw, Applied::constant(0), Applied::new(&upper, total.as_slice()), 1);
    rw.set_place(Place::Before(band[1]));
    let mut rest = point;
    let mut variables = List::new();
    for &count in counts[1..].iter().rev() {
        variables.insert(0, with_symbol(rw, |a, b| a % b, [rest, count]));
        rest = with_symbol(rw, |a, b| a.floor_div(b), [rest, count]);
    }
    variables.insert(0, rest);
    Ok(variables)
}
