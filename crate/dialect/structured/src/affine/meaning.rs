//! What the ops of `affine` do.

use irlab_ir::View as _;
use irlab_ir::affine::{AffineExpr, AffineKind, AffineMap, AffineOp, Variable};
use irlab_kit::op_fold_result::OpFoldResult;
use irlab_kit::prelude::*;
use irlab_run::{
    Cause, Compiler, Datum, Fallible, Machine, Operation, Slot, Stop, meanings, undefined, unsupported,
};

use super::*;
use crate::sizes::slots_of;
use crate::vector::meaning::memory::{load_vector, store_vector};

/// MLIR simplifies affine expressions as if nothing overflowed, so a comparison keeps to numbers below this.
const MAX_COMPARED: u64 = 1 << 31;

meanings! { |c, op|
    Apply, Max => extreme_result(c, op.op(), &op.applied(c), i64::max);
    Min => extreme_result(c, op.op(), &op.applied(c), i64::min);
    Yield => c.yield_operands(op.op());
    For => {
        let bounds = [extreme(c, &op.lower(c), i64::max), extreme(c, &op.upper(c), i64::min), c.constant_slot(op.step(c))];
        c.carrying_loop(op.op(), &op.initial(c), |c, variable| c.begin_loop(variable, bounds))
    };
    If => conditional(c, op);
    Parallel => parallel(c, op);
    Load => {
        let indices = subscripts(c, op.op());
        c.load_element(c.slot(op.result(c)), c.slot(op.source(c)), &c.form(op.result(c)), &indices);
        Ok(())
    };
    Store => {
        let indices = subscripts(c, op.op());
        c.store_element(c.slot(op.value(c)), c.slot(op.target(c)), &c.form(op.value(c)), &indices);
        Ok(())
    };
    VectorLoad => {
        let indices = subscripts(c, op.op());
        load_vector(c, op.op(), indices)
    };
    VectorStore => {
        let indices = subscripts(c, op.op());
        store_vector(c, op.op(), indices)
    };
    Prefetch => Ok(());
    Delinearize => delinearize(c, op);
    Linearize => linearize(c, op);
}

/// The integer in a slot. `None` for poison.
fn operand(m: &Machine, slot: Slot) -> Fallible<Option<i64>> {
    let Datum::Bits(bits) = m[slot] else { return Ok(None) };
    if m.is_comparing() && (bits as i64).unsigned_abs() > MAX_COMPARED {
        return unsupported("is given so large a number that MLIR leaves open what it gives");
    }
    Ok(Some(bits as i64))
}

fn operands(m: &Machine, slots: &[Slot]) -> Fallible<Option<List<i64>>> {
    slots.iter().map(|&slot| operand(m, slot)).collect()
}

/// `None` if it overflows.
fn value_of(expr: &AffineExpr, dims: &[i64], symbols: &[i64]) -> Fallible<Option<i64>> {
    let (op, left, right) = match expr.kind() {
        AffineKind::Constant(number) => return Ok(Some(*number)),
        AffineKind::Variable(Variable::Dim(position)) => return Ok(Some(dims[*position as usize])),
        AffineKind::Variable(Variable::Symbol(position)) => return Ok(Some(symbols[*position as usize])),
        AffineKind::Binary(op, left, right) => {
            (op, value_of(left, dims, symbols)?, value_of(right, dims, symbols)?)
        }
    };
    let Some((left, right)) = left.zip(right) else { return Ok(None) };
    Ok(match op {
        AffineOp::Add => left.checked_add(right),
        AffineOp::Mul => left.checked_mul(right),
        _ if right <= 0 => return undefined(format!("divides {left} by {right}, which is not positive")),
        AffineOp::Mod => Some(left.rem_euclid(right)),
        AffineOp::FloorDiv => Some(left.div_euclid(right)),
        AffineOp::CeilDiv => Some(left.div_euclid(right) + i64::from(left % right != 0)),
    })
}

/// Slots that hold the results of a map.
pub fn evaluate(c: &mut Compiler, map: &AffineMap, inputs: &[Slot]) -> List<Slot> {
    let dims = map.dims as usize;
    let result = |expr: &AffineExpr| {
        if let Some(variable) = expr.as_variable() {
            return inputs[map.position(variable)];
        }
        if let Some(number) = expr.as_constant() {
            return c.constant_slot(number);
        }
        // An input that the expression does not have may be anything.
        let mut used = List::new();
        expr.each_variable(&mut |variable| {
            used.push((map.position(variable), inputs[map.position(variable)]))
        });
        let zeros = List::from_elem(0, inputs.len());
        let expr = expr.clone();
        let slot = c.new_slot();
        c.define(slot, move |m| {
            let mut numbers = zeros.clone();
            for &(position, slot) in &used {
                let Some(number) = operand(m, slot)? else { return Ok(Datum::Poison) };
                numbers[position] = number;
            }
            value_of(&expr, &numbers[..dims], &numbers[dims..]).map(Datum::from).or_else(|stop| m.defer(stop))
        });
        slot
    };
    map.results.iter().map(result).collect()
}

fn results(c: &mut Compiler, applied: &Applied) -> List<Slot> {
    evaluate(c, &applied.map, &c.slots(&applied.operands))
}

fn subscripts(c: &mut Compiler, access: Op) -> List<Slot> {
    results(c, &Access::wrap(access).subscripts(c))
}

/// A slot that holds the least or the greatest result.
fn extreme(c: &mut Compiler, applied: &Applied, choose: fn(i64, i64) -> i64) -> Slot {
    let candidates = results(c, applied);
    if let [only] = *candidates {
        return only;
    }
    let slot = c.new_slot();
    c.define(slot, move |m| {
        Ok(operands(m, &candidates)?.and_then(|numbers| numbers.into_iter().reduce(choose)).into())
    });
    slot
}

fn extreme_result(c: &mut Compiler, op: Op, applied: &Applied, choose: fn(i64, i64) -> i64) -> Fallible {
    let slot = extreme(c, applied, choose);
    c.copy(&c.result_slots(op), &[slot]);
    Ok(())
}

fn conditional(c: &mut Compiler, op: If) -> Fallible {
    let are_equalities =
        Vec::from_iter(op.condition(c).constraints.iter().map(|constraint| constraint.is_equality));
    let sides = results(c, &op.applied(c));
    c.choose(op.op(), &[op.else_region(c), op.then_region(c)], move |m| {
        let holds = |(&side, &is_equality): (&i64, &bool)| if is_equality { side == 0 } else { side >= 0 };
        Ok(m.numbers(&sides)?.iter().zip(&are_equalities).all(holds).into())
    })
}

fn parallel(c: &mut Compiler, op: Parallel) -> Fallible {
    let results = List::from_iter(op.op().results(c));
    c.leave_room_in_sums(&results);
    let mut reductions = Vec::new();
    for (kind, &result) in op.reductions(c).into_iter().zip(&results) {
        let operation = Operation::from(kind);
        let form = c.form(result);
        let total = c.slot(result);
        let Some(identity) = operation.identity(&form) else {
            return unsupported("reduces in a way that has no start");
        };
        c.define(total, move |_| Ok(identity.clone()));
        reductions.push((operation, form, total));
    }

    let [lower, upper] = op.bounds(c);
    let mut loops = Vec::new();
    for (at, variable) in c.argument_slots(op.body(c)).into_iter().enumerate() {
        let step = c.constant_slot(op.steps(c)[at]);
        let bounds = [extreme(c, &lower[at], i64::max), extreme(c, &upper[at], i64::min), step];
        loops.push(c.begin_loop(variable, bounds));
    }
    for (part, (operation, form, total)) in c.body(op.body(c)).into_iter().zip(reductions) {
        c.define(total, move |m| operation.plain(&form, &m[total], &m[part]));
    }
    c.end_nest(loops);
    Ok(())
}

/// The sizes of the digits, of which the first may have none. `None` for poison.
fn basis(m: &Machine, slots: &[Slot]) -> Fallible<Option<List<i64>>> {
    match operands(m, slots)? {
        Some(sizes) if sizes.iter().any(|&size| size <= 0) => m
            .defer(Stop::new(Cause::Undefined, format!("has the basis {sizes:?}, which is not positive")))
            .and(Ok(None)),
        sizes => Ok(sizes),
    }
}

/// The size of the first digit is no part of the result, but passes may rely on it.
fn breaks_outer_bound(m: &Machine, first: i64, sizes: &[i64], digits: usize) -> bool {
    m.is_comparing() && sizes.len() == digits && !(0..sizes[0]).contains(&first)
}

fn delinearize(c: &mut Compiler, op: Delinearize) -> Fallible {
    let sizes = slots_of(c, &OpFoldResult::list(&op.static_basis(c), &op.dynamic_basis(c)));
    let index = c.slot(op.index(c));
    let count = op.digits(c).len();
    c.apply_all(op.op(), move |m, _| {
        let mut digits = List::from_elem(Datum::Poison, count);
        let Some((mut rest, sizes)) = operand(m, index)?.zip(basis(m, &sizes)?) else { return Ok(digits) };
        for (digit, &size) in digits[1..].iter_mut().rev().zip(sizes.iter().rev()) {
            *digit = rest.rem_euclid(size).into();
            rest = rest.div_euclid(size);
        }
        digits[0] = rest.into();
        if breaks_outer_bound(m, rest, &sizes, count) {
            digits.fill(Datum::Poison);
        }
        Ok(digits)
    })
}

fn linearize(c: &mut Compiler, op: Linearize) -> Fallible {
    let sizes = slots_of(c, &OpFoldResult::list(&op.static_basis(c), &op.dynamic_basis(c)));
    let digits = c.slots(&op.digits(c));
    let is_disjoint = op.disjoint(c);
    c.apply(op.op(), move |m, _| {
        let Some((digits, sizes)) = operands(m, &digits)?.zip(basis(m, &sizes)?) else {
            return Ok(Datum::Poison);
        };
        let mut sized = digits.iter().rev().zip(sizes.iter().rev());
        if is_disjoint && sized.any(|(digit, &size)| !(0..size).contains(digit))
            || breaks_outer_bound(m, digits[0], &sizes, digits.len())
        {
            return Ok(Datum::Poison);
        }
        let mut inner = digits[1..].iter().zip(&sizes[sizes.len() + 1 - digits.len()..]);
        Ok(inner
            .try_fold(digits[0], |index, (&digit, &size)| index.checked_mul(size)?.checked_add(digit))
            .into())
    })
}
