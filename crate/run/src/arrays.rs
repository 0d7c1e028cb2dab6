//! What several dialects do to whole tensors and vectors.

use std::rc::Rc;

use irlab_ir::{List, Op};

use crate::shapes::{each_point, shifted, volume};
use crate::{Compiler, Datum, Elements, Fallible, Machine, undefined};

impl Machine {
    /// The elements of a value, to be changed. They are copied first if another value shares them.
    pub fn own<'d>(&mut self, value: &'d mut Datum) -> Fallible<&'d mut Elements> {
        if let Datum::Elements(shared) = value
            && Rc::strong_count(shared) > 1
        {
            self.make_room(shared.items.len() as i64)?;
        }
        value.elements_mut()
    }

    /// The same elements in another shape.
    pub fn reshaped(&mut self, mut value: Datum, shape: &[i64]) -> Fallible<Datum> {
        if volume(value.shape()?) != volume(shape) {
            return undefined(format!("reshapes the sizes {:?} to {shape:?}", value.shape()?));
        }
        if value.shape()? != shape {
            self.own(&mut value)?.shape = shape.into();
        }
        Ok(value)
    }

    /// A vector with a part put in from a corner on. The part runs along the last dimensions.
    pub fn overlay(&mut self, part: &Datum, mut whole: Datum, corner: &[i64]) -> Fallible<Datum> {
        self.spend(volume(part.shape()?))?;
        let lanes = self.own(&mut whole)?;
        each_point(part.shape()?, &mut |point| lanes.set(&shifted(corner, point), part.lane(point)?))?;
        Ok(whole)
    }

    /// The even lanes of each row, and the odd ones.
    pub fn deinterleave(&mut self, vector: &Datum) -> Fallible<[Datum; 2]> {
        let mut shape = List::from_slice(vector.shape()?);
        if let Some(last) = shape.last_mut() {
            *last /= 2;
        }
        let mut half =
            |first: usize| self.sequence(&shape, &mut |_, at| Ok(vector.items()?[2 * at + first].clone()));
        Ok([half(0)?, half(1)?])
    }
}

impl Compiler<'_, '_, '_> {
    /// The sizes of a result that are all static.
    pub fn result_shape(&self, op: Op) -> List<i64> {
        self.result_form(op).shape().unwrap_or_default().into()
    }

    /// Computes each lane of a result of static sizes from the operands and from its indices.
    pub fn each_lane(
        &mut self,
        op: Op,
        lane: impl Fn(&Machine, &[Datum], &[i64]) -> Fallible<Datum> + 'static,
    ) -> Fallible {
        let shape = self.result_shape(op);
        self.view(op, move |m, x| m.tabulate(&shape, &mut |m, point| lane(m, x, point)))
    }

    /// The operands are the elements of the result.
    pub fn of_elements(&mut self, op: Op) -> Fallible {
        let shape = self.result_shape(op);
        self.apply(op, move |m, x| m.sequence(&shape, &mut |_, at| Ok(x[at].take())))
    }

    /// Takes lanes from two vectors in turn.
    pub fn interleave(&mut self, op: Op) -> Fallible {
        let shape = self.result_shape(op);
        self.view(op, move |m, x| {
            m.sequence(&shape, &mut |_, at| Ok(x[at % 2].items()?.get(at / 2).cloned().into()))
        })
    }
}
