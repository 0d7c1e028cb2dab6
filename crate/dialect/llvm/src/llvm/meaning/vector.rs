//! What the ops and the intrinsics of `llvm` do with vectors.

use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_kit::prelude::*;
use irlab_run::shapes::volume;
use irlab_run::{Compiler, Datum, Fallible, Machine, Memory, Operation, VSCALE, meanings};
use irlab_structured::vector::meaning::scaled;

use super::{promises, setting};
use crate::llvm::{ExtractElement, InsertElement, ShuffleVector};

meanings! { |c, op|
    ["llvm.intr.vscale"] => c.apply(op, |_, _| Ok(VSCALE.into()));
    ["llvm.intr.stepvector"] => {
        let width = c.lane_width(op.result_at(c, 0))?;
        c.each_lane(op, move |_, _, point| Ok(Int::new(width, point[0]).into()))
    };
    ["llvm.intr.vector.extract"] => {
        let start = scaled(c, setting(c, op, "pos"), op.result_at(c, 0));
        c.each_lane(op, move |_, x, point| x[0].lane(&[point[0].saturating_add(start)]))
    };
    ["llvm.intr.vector.insert"] => {
        let start = scaled(c, setting(c, op, "pos"), op.operand(c, 1));
        c.view(op, move |m, x| m.overlay(&x[1].take(), x[0].take(), &[start]))
    };
    ["llvm.intr.vector.interleave2"] => c.interleave(op);
    ["llvm.intr.vector.deinterleave2"] => c.view(op, |m, x| Ok(Datum::list(m.deinterleave(&x[0])?.into())));

    ["llvm.intr.vector.reduce.add", "llvm.intr.vp.reduce.add"] => reduce(c, op, Operation::Add);
    ["llvm.intr.vector.reduce.fadd", "llvm.intr.vp.reduce.fadd"] => reduce(c, op, Operation::Add);
    ["llvm.intr.vector.reduce.mul", "llvm.intr.vp.reduce.mul"] => reduce(c, op, Operation::Mul);
    ["llvm.intr.vector.reduce.fmul", "llvm.intr.vp.reduce.fmul"] => reduce(c, op, Operation::Mul);
    ["llvm.intr.vector.reduce.and", "llvm.intr.vp.reduce.and"] => reduce(c, op, Operation::And);
    ["llvm.intr.vector.reduce.or", "llvm.intr.vp.reduce.or"] => reduce(c, op, Operation::Or);
    ["llvm.intr.vector.reduce.xor", "llvm.intr.vp.reduce.xor"] => reduce(c, op, Operation::Xor);
    ["llvm.intr.vector.reduce.smax", "llvm.intr.vp.reduce.smax"] => reduce(c, op, Operation::Max(Signed));
    ["llvm.intr.vector.reduce.smin", "llvm.intr.vp.reduce.smin"] => reduce(c, op, Operation::Min(Signed));
    ["llvm.intr.vector.reduce.umax", "llvm.intr.vp.reduce.umax"] => reduce(c, op, Operation::Max(Unsigned));
    ["llvm.intr.vector.reduce.umin", "llvm.intr.vp.reduce.umin"] => reduce(c, op, Operation::Min(Unsigned));
    ["llvm.intr.vector.reduce.fmax", "llvm.intr.vp.reduce.fmax"] => reduce(c, op, Operation::MaxNum);
    ["llvm.intr.vector.reduce.fmin", "llvm.intr.vp.reduce.fmin"] => reduce(c, op, Operation::MinNum);
    ["llvm.intr.vector.reduce.fmaximum"] => reduce(c, op, Operation::Maximum);
    ["llvm.intr.vector.reduce.fminimum"] => reduce(c, op, Operation::Minimum);

    ["llvm.intr.matrix.transpose"] => {
        let [rows, columns] = ["rows", "columns"].map(|name| setting(c, op, name).max(1));
        c.each_lane(op, move |_, x, point| x[0].lane(&[point[0] % columns * rows + point[0] / columns]))
    };
    ["llvm.intr.matrix.multiply"] => multiply_matrices(c, op);

    ["llvm.intr.masked.load"] => read(c, op, Spread::InPlace);
    ["llvm.intr.masked.expandload"] => read(c, op, Spread::Packed);
    ["llvm.intr.masked.gather"] => read(c, op, Spread::ByAddresses);
    ["llvm.intr.masked.store"] => write(c, op, Spread::InPlace);
    ["llvm.intr.masked.compressstore"] => write(c, op, Spread::Packed);
    ["llvm.intr.masked.scatter"] => write(c, op, Spread::ByAddresses);
    ;
    ExtractElement => c.apply(op.op(), |_, x| Ok(x[1].number().and_then(|index| x[0].lane(&[index])).unwrap_or_default()));
    InsertElement => {
        let form = c.result_form(op.op());
        c.apply(op.op(), move |m, x| {
            let mut vector = if x[0].is_poison() { m.poison(&form)? } else { x[0].take() };
            let lanes = m.own(&mut vector)?;
            match x[2].number().and_then(|index| lanes.set(&[index], x[1].take())) {
                Ok(()) => Ok(vector),
                Err(_) => m.poison(&form),
            }
        })
    };
    ShuffleVector => shuffle(c, op);
}

/// The mask of a scalable vector repeats.
fn shuffle(c: &mut Compiler, op: ShuffleVector) -> Fallible {
    let picks = op.mask(c);
    let first = volume(c.form(op.v1(c)).shape().unwrap_or_default());
    c.each_lane(op.op(), move |_, x, point| match picks[point[0] as usize % picks.len()] {
        ..0 => Ok(Datum::Poison),
        pick if pick < first => x[0].lane(&[pick]),
        pick => x[1].lane(&[pick - first]),
    })
}

/// The matrices are in column-major order.
fn multiply_matrices(c: &mut Compiler, op: Op) -> Fallible {
    let [rows, terms] = ["lhs_rows", "lhs_columns"].map(|name| setting(c, op, name).max(1));
    let form = c.lane(op.result_at(c, 0));
    let promises = promises(c, op);
    c.leave_room();
    c.each_lane(op, move |_, x, point| {
        let product = |term: i64| {
            let lhs = x[0].lane(&[term * rows + point[0] % rows])?;
            Operation::Mul.apply(&form, promises, &lhs, &x[1].lane(&[point[0] / rows * terms + term])?)
        };
        (1..terms)
            .try_fold(product(0)?, |sum, term| Operation::Add.apply(&form, promises, &sum, &product(term)?))
    })
}

/// An operand before the vector is where the reduction starts. Two after it are a mask and a number of lanes.
fn reduce(c: &mut Compiler, op: Op, operation: Operation) -> Fallible {
    let form = c.result_form(op);
    let promises = promises(c, op);
    if promises.leaves_room {
        c.leave_room();
    }
    c.view(op, move |_, x| {
        let (start, rest) = x.split_at(usize::from(x.len() > 1));
        let mut terms: Vec<&Datum> = start.iter().collect();
        for (lane, term) in (0..).zip(rest[0].items()?) {
            if rest.len() == 1 || lane < rest[2].number()? && rest[1].lane(&[lane])?.truth()? {
                terms.push(term);
            }
        }
        let mut terms = terms.into_iter();
        let first = terms.next().cloned().unwrap_or_default();
        terms.try_fold(first, |total, term| operation.apply(&form, promises, &total, term))
    })
}

/// Where the lanes that are on lie in memory.
#[derive(Clone, Copy)]
enum Spread {
    InPlace,
    /// One after the other.
    Packed,
    /// Each has an address of its own.
    ByAddresses,
}

/// Each lane that is on, with its address.
fn places(
    m: &mut Machine,
    spread: Spread,
    base: &Datum,
    mask: &Datum,
    lane_size: u64,
) -> Fallible<Vec<(i64, u64)>> {
    m.spend(mask.items()?.len() as i64)?;
    let mut places = Vec::new();
    for (lane, is_on) in (0..).zip(mask.items()?) {
        if is_on.truth()? {
            let address = match spread {
                Spread::InPlace => Memory::advance(base.address()?, lane * lane_size as i64),
                Spread::Packed => Memory::advance(base.address()?, places.len() as i64 * lane_size as i64),
                Spread::ByAddresses => base.lane(&[lane])?.address()?,
            };
            places.push((lane, address));
        }
    }
    Ok(places)
}

/// The operands are the base, the mask, and perhaps what the other lanes get.
fn read(c: &mut Compiler, op: Op, spread: Spread) -> Fallible {
    let form = c.result_form(op);
    c.apply(op, move |m, x| {
        let mut result = match x.get_mut(2) {
            Some(others) if !others.is_poison() => others.take(),
            _ => m.poison(&form)?,
        };
        for (lane, address) in places(m, spread, &x[0], &x[1], form.lane().size())? {
            let item = m.load(address, form.lane())?;
            m.own(&mut result)?.set(&[lane], item)?;
        }
        Ok(result)
    })
}

/// The operands are the vector, the base and the mask.
fn write(c: &mut Compiler, op: Op, spread: Spread) -> Fallible {
    let form = c.lane(op.operand(c, 0));
    c.perform(op, move |m, x| {
        for (lane, address) in places(m, spread, &x[1], &x[2], form.size())? {
            m.store(address, &form, &x[0].lane(&[lane])?)?;
        }
        Ok(())
    })
}
