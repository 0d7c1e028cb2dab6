//! What the ops of `vector` do. Here are those that only move lanes, and masks.

pub mod arithmetic;
pub mod memory;

use irlab_kit::op_fold_result::OpFoldResult;
use irlab_kit::prelude::*;
use irlab_run::library::number_text;
use irlab_run::shapes::{contains, each_point, shifted};
use irlab_run::{Compiler, Datum, Fallible, Form, Machine, Slot, VSCALE, meanings};

use super::*;
use crate::sizes::slots_of;

meanings! { |c, op|
    FromElements => c.of_elements(op.op());
    ToElements => c.apply_all(op.op(), |_, x| Ok(x[0].items()?.into()));
    Step => c.each_lane(op.op(), |_, _, point| Ok(point[0].into()));
    VScale => c.apply(op.op(), |_, _| Ok(VSCALE.into()));
    ShapeCast => {
        let shape = c.result_shape(op.op());
        c.view(op.op(), move |m, x| m.reshaped(x[0].take(), &shape))
    };
    BitCast => c.bitcast(op.op());
    Broadcast => broadcast(c, op);
    Transpose => {
        let order = op.permutation(c);
        c.each_lane(op.op(), move |_, x, point| {
            let mut origin = List::from_slice(point);
            for (&dimension, &index) in order.iter().zip(point) {
                origin[dimension as usize] = index;
            }
            x[0].lane(&origin)
        })
    };
    Shuffle => shuffle(c, op);
    Interleave => c.interleave(op.op());
    Deinterleave => c.apply_all(op.op(), |m, x| Ok(m.deinterleave(&x[0])?.into_iter().collect()));

    Extract => extract(c, op);
    Insert => insert(c, op);
    ExtractStridedSlice => {
        let corner = op.corner(c);
        c.each_lane(op.op(), move |_, x, point| x[0].lane(&shifted(point, &corner)))
    };
    InsertStridedSlice => {
        let corner = op.offsets(c);
        c.view(op.op(), move |m, x| m.overlay(&x[0].take(), x[1].take(), &corner))
    };
    ScalableExtract => {
        let start = scaled(c, op.pos(c), op.result(c));
        c.each_lane(op.op(), move |_, x, point| x[0].lane(&shifted(point, &[start])))
    };
    ScalableInsert => {
        let start = scaled(c, op.pos(c), op.value(c));
        c.view(op.op(), move |m, x| m.overlay(&x[0].take(), x[1].take(), &[start]))
    };

    CreateMask => below(c, op.op(), c.slots(&op.bounds(c)));
    ConstantMask => constant_mask(c, op);
    Mask => mask(c, op);
    Yield => c.yield_operands(op.op());
    Print => print(c, op);
}

/// A position that counts in units of `vscale` if the part is scalable.
pub fn scaled(ir: &Ir, position: i64, part: Value) -> i64 {
    if is_fixed(ir, part.ty(ir)) { position } else { position.saturating_mul(VSCALE) }
}

fn broadcast(c: &mut Compiler, op: Broadcast) -> Fallible {
    let Form::Vector(shape, _) = c.form(op.source(c)) else {
        return c.each_lane(op.op(), |_, x, _| Ok(x[0].clone()));
    };
    c.each_lane(op.op(), move |_, x, point| {
        let last = point[point.len() - shape.len()..].iter().zip(&shape);
        x[0].lane(&List::from_iter(last.map(|(&index, &size)| index % size)))
    })
}

fn shuffle(c: &mut Compiler, op: Shuffle) -> Fallible {
    let picks = op.mask(c);
    let shape = List::from_slice(sizes(c, op.v1(c)));
    let first = shape.first().copied().unwrap_or(1);
    c.each_lane(op.op(), move |_, x, point| {
        let pick = picks[point[0] as usize];
        if pick < 0 {
            return Ok(Datum::Poison);
        }
        let (source, index) = if pick < first { (&x[0], pick) } else { (&x[1], pick - first) };
        source.lane(&[&[index], &point[1..]].concat()[..shape.len()])
    })
}

/// `None` if it is poison or out of range, which makes the result poison.
fn position_in(m: &Machine, position: &[Slot], vector: &Datum) -> Option<List<i64>> {
    let position = m.numbers(position).ok()?;
    contains(vector.shape().ok()?.get(..position.len())?, &position).then_some(position)
}

fn extract(c: &mut Compiler, op: Extract) -> Fallible {
    let position = slots_of(c, &op.position(c));
    let form = c.result_form(op.op());
    c.apply(op.op(), move |m, x| {
        let Some(position) = position_in(m, &position, &x[0]) else { return m.poison(&form) };
        match form.shape() {
            Some(shape) => m.tabulate(shape, &mut |_, point| x[0].lane(&[&position[..], point].concat())),
            None => x[0].lane(&position),
        }
    })
}

fn insert(c: &mut Compiler, op: Insert) -> Fallible {
    let position = slots_of(c, &op.position(c));
    let form = c.result_form(op.op());
    let part = c.form(op.value(c));
    c.apply(op.op(), move |m, x| {
        let mut whole = if x[1].is_poison() { m.poison(&form)? } else { x[1].take() };
        let Some(position) = position_in(m, &position, &whole) else { return m.poison(&form) };
        let lanes = m.own(&mut whole)?;
        match part.shape() {
            Some(shape) => each_point(shape, &mut |point| {
                lanes.set(&[&position[..], point].concat(), x[0].lane(point)?)
            })?,
            None => lanes.set(&position, x[0].take())?,
        }
        Ok(whole)
    })
}

/// Sets the lanes that are below a bound in each dimension. A mask of rank 0 has one bound.
fn below(c: &mut Compiler, op: Op, bounds: List<Slot>) -> Fallible {
    c.each_lane(op, move |m, _, point| {
        let indices = point.iter().chain(&[0]);
        Ok(m.numbers(&bounds)?.iter().zip(indices).all(|(bound, index)| index < bound).into())
    })
}

fn constant_mask(c: &mut Compiler, op: ConstantMask) -> Fallible {
    let declared = sizes(c.ir, op.result(c));
    // A scalable dimension is either clear or set to its end.
    let bound = |(at, &size): (usize, &i64)| {
        OpFoldResult::Static(if declared.get(at) == Some(&size) { i64::MAX } else { size })
    };
    let bounds = slots_of(c, &List::from_iter(op.mask_dim_sizes(c).iter().enumerate().map(bound)));
    below(c, op.op(), bounds)
}

/// The op inside looks at the mask itself.
fn mask(c: &mut Compiler, op: Mask) -> Fallible {
    c.enter(op.op())?;
    let Some(other) = op.passthru(c) else { return Ok(()) };
    let shape = c.result_shape(op.op());
    let [mask, result, other] = [op.mask(c), op.result_at(c, 0), other].map(|value| c.slot(value));
    c.define(result, move |m| {
        m.tabulate(&shape, &mut |m, point| {
            m[if m[mask].lane(point)?.truth()? { result } else { other }].lane(point)
        })
    });
    Ok(())
}

/// Which lanes of an op are on: its own mask, or that of the `vector.mask` around it.
#[derive(Clone, Copy)]
struct Lanes(Option<Slot>);

impl Lanes {
    fn of(c: &mut Compiler, op: Op, own: Option<Value>) -> Self {
        let around = Mask::around(c, op).map(|mask| mask.mask(c));
        // The op may take its operands out of their slots.
        Self(own.or(around).map(|mask| {
            let kept = c.new_slot();
            c.copy(&[kept], &[c.slot(mask)]);
            kept
        }))
    }

    fn has(self, m: &Machine, point: &[i64]) -> Fallible<bool> {
        let Some(mask) = self.0 else { return Ok(true) };
        let is_one_lane = point.is_empty() && m[mask].shape()?.len() == 1;
        m[mask].lane(if is_one_lane { &[0] } else { point })?.truth()
    }
}

fn print(c: &mut Compiler, op: Print) -> Fallible {
    let form = op.source(c).map(|source| c.form(source));
    let ending = match (op.text(c), op.punctuation(c)) {
        (Some(text), _) => text.text(c).into_owned(),
        (_, Punctuation::None) => String::new(),
        (_, Punctuation::Newline) => "\n".into(),
        (_, Punctuation::Comma) => ", ".into(),
        (_, Punctuation::Open) => "( ".into(),
        (_, Punctuation::Close) => " )".into(),
    };
    c.perform(op.op(), move |m, x| {
        let value = match &form {
            Some(Form::Vector(shape, lane)) => {
                m.spend(irlab_run::shapes::volume(shape))?;
                lanes_text(x[0].items()?, if shape.is_empty() { &[1] } else { shape }, lane)
            }
            Some(scalar) => number_text(&x[0], scalar),
            None => String::new(),
        };
        m.print(&(value + &ending))
    })
}

/// `( ( 1, 2 ), ( 3, 4 ) )`
fn lanes_text(lanes: &[Datum], shape: &[i64], form: &Form) -> String {
    let mut texts = Vec::from_iter(lanes.iter().map(|lane| number_text(lane, form)));
    for &size in shape.iter().rev() {
        texts = texts.chunks(size as usize).map(|row| format!("( {} )", row.join(", "))).collect();
    }
    texts.concat()
}
