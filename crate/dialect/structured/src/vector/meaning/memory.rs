//! What the ops of `vector` do that read and write memrefs and tensors.

use irlab_ir::View as _;
use irlab_kit::prelude::*;
use irlab_run::shapes::{check_bounds, each_point, shifted, strides, volume};
use irlab_run::{Compiler, Datum, Fallible, Form, Machine, MemRef, Slot, meanings, undefined, unsupported};

use super::Lanes;
use crate::vector::*;

meanings! { |c, op|
    Load => load_vector(c, op.op(), c.slots(&op.indices(c)));
    Store => store_vector(c, op.op(), c.slots(&op.indices(c)));
    MaskedLoad => Run::new(c, op.op(), &op.indices(c), op.mask(c), Spread::InPlace).read(c, op.op());
    MaskedStore => Run::new(c, op.op(), &op.indices(c), op.mask(c), Spread::InPlace).write(c, op.op());
    ExpandLoad => Run::new(c, op.op(), &op.indices(c), op.mask(c), Spread::Packed).read(c, op.op());
    CompressStore => Run::new(c, op.op(), &op.indices(c), op.mask(c), Spread::Packed).write(c, op.op());
    Gather => Run::new(c, op.op(), &op.indices(c), op.mask(c), Spread::ByOffsets).read(c, op.op());
    Scatter => Run::new(c, op.op(), &op.indices(c), op.mask(c), Spread::ByOffsets).write(c, op.op());
    TransferRead => transfer_read(c, op);
    TransferWrite => transfer_write(c, op);
    TypeCast => {
        let sizes = c.result_shape(op.op());
        c.view(op.op(), move |_, x| {
            let source = x[0].memref()?;
            Ok(MemRef { allocated: source.allocated, ..MemRef::contiguous(source.aligned, &sizes) }.into())
        })
    };
}

/// The address of an element. A vector may run over the end of a row, as long as it stays in its buffer.
fn reach(m: &Machine, memref: &MemRef, element: &Form, point: &[i64]) -> Fallible<u64> {
    if m.is_comparing() {
        check_bounds(&memref.sizes, point, "reaches")?;
    }
    Ok(memref.address(point, element.size()))
}

/// The same for a tensor: the indices of the element that is as far from the first as a point is.
fn carried(shape: &[i64], point: &[i64]) -> List<i64> {
    let strides = strides(shape);
    let mut rest = point
        .iter()
        .zip(&strides)
        .fold(0i64, |sum, (index, stride)| sum.saturating_add(index.saturating_mul(*stride)));
    let digit = |stride: &i64| {
        let index = rest / (*stride).max(1);
        rest -= index * stride;
        index
    };
    strides.iter().map(digit).collect()
}

fn read_lane(m: &mut Machine, base: &Datum, element: &Form, point: &[i64]) -> Fallible<Datum> {
    match base {
        Datum::MemRef(memref) => m.load(reach(m, memref, element, point)?, element),
        _ => base.lane(&carried(base.shape()?, point)),
    }
}

fn write_lane(m: &mut Machine, base: &mut Datum, element: &Form, point: &[i64], lane: Datum) -> Fallible {
    if let Datum::MemRef(memref) = base {
        return m.store(reach(m, memref, element, point)?, element, &lane);
    }
    let place = carried(base.shape()?, point);
    m.own(base)?.set(&place, lane)
}

/// The meaning of an op whose first operand is a memref.
pub fn load_vector(c: &mut Compiler, op: Op, indices: List<Slot>) -> Fallible {
    let element = c.form(op.operand(c, 0)).element().clone();
    let shape = c.result_shape(op);
    c.apply(op, move |m, x| {
        let start = m.numbers(&indices)?;
        if element.has_lanes() {
            return m.element(&x[0], &element, &start);
        }
        m.tabulate(&shape, &mut |m, point| read_lane(m, &x[0], &element, &shifted(&start, point)))
    })
}

/// The meaning of an op whose first operands are a vector and a memref.
pub fn store_vector(c: &mut Compiler, op: Op, indices: List<Slot>) -> Fallible {
    let element = c.form(op.operand(c, 1)).element().clone();
    c.perform(op, move |m, x| {
        let start = m.numbers(&indices)?;
        let vector = x[0].take();
        if element.has_lanes() {
            return m.set_element(&mut x[1], &element, &start, vector);
        }
        m.spend(volume(vector.shape()?))?;
        each_point(vector.shape()?, &mut |point| {
            write_lane(m, &mut x[1], &element, &shifted(&start, point), vector.lane(point)?)
        })
    })
}

/// Where the lanes that are on lie in memory.
#[derive(Clone, Copy)]
enum Spread {
    InPlace,
    /// One after the other.
    Packed,
    /// As the operand after the indices says.
    ByOffsets,
}

/// An access under a mask. Its first operand is the base, and its last a vector with all lanes.
struct Run {
    element: Form,
    indices: List<Slot>,
    /// Its own mask, and that around it.
    masks: [Lanes; 2],
    spread: Spread,
}

impl Run {
    fn new(c: &mut Compiler, op: Op, indices: &[Value], mask: Value, spread: Spread) -> Self {
        let masks = [Lanes::of(c, op, Some(mask)), Lanes::of(c, op, None)];
        Self { element: c.form(op.operand(c, 0)).element().clone(), indices: c.slots(indices), masks, spread }
    }

    /// Each lane that is on, with the indices of its element.
    fn places(&self, m: &mut Machine, operands: &[Datum]) -> Fallible<Vec<[List<i64>; 2]>> {
        let start = m.numbers(&self.indices)?;
        let shape = operands[operands.len() - 1].shape()?;
        m.spend(volume(shape))?;
        let mut places = Vec::new();
        each_point(shape, &mut |point| {
            if self.masks[0].has(m, point)? && self.masks[1].has(m, point)? {
                let place = match self.spread {
                    Spread::InPlace => shifted(&start, point),
                    Spread::Packed => shifted(&start, &[places.len() as i64]),
                    Spread::ByOffsets => shifted(&start, &[operands[1 + start.len()].lane(point)?.number()?]),
                };
                places.push([point.into(), place]);
            }
            Ok(())
        })?;
        Ok(places)
    }

    fn read(self, c: &mut Compiler, op: Op) -> Fallible {
        c.apply(op, move |m, x| {
            let places = self.places(m, x)?;
            let mut result = x[x.len() - 1].take();
            for [point, place] in places {
                let lane = read_lane(m, &x[0], &self.element, &place)?;
                m.own(&mut result)?.set(&point, lane)?;
            }
            Ok(result)
        })
    }

    fn write(self, c: &mut Compiler, op: Op) -> Fallible {
        c.apply(op, move |m, x| {
            for [point, place] in self.places(m, x)? {
                let lane = x[x.len() - 1].lane(&point)?;
                write_lane(m, &mut x[0], &self.element, &place, lane)?;
            }
            Ok(x[0].take())
        })
    }
}

/// How a transfer finds the element for a lane, or for a vector of lanes if the elements are vectors.
struct Walk {
    element: Form,
    indices: List<Slot>,
    axes: Axes,
    in_bounds: List<bool>,
    lanes: Lanes,
    /// The sizes of the vector along the axes.
    sizes: List<i64>,
}

impl Walk {
    fn of(c: &mut Compiler, op: Transfer) -> Fallible<Self> {
        let element = c.form(op.base(c)).element().clone();
        let vector = c.form(op.vector(c));
        let axes = op.axes(c);
        let (sizes, inner) = vector.shape().unwrap_or_default().split_at(axes.len());
        if inner != element.shape().unwrap_or_default() || element.lane() != vector.lane() {
            return unsupported("moves lanes of another type than the elements have, which irlab cannot run");
        }
        let lanes = Lanes::of(c, op.op(), op.mask(c));
        Ok(Self {
            element,
            indices: c.slots(&op.indices(c)),
            axes,
            in_bounds: op.in_bounds(c),
            lanes,
            sizes: sizes.into(),
        })
    }

    /// `None` if the lane is off, or past an end that the op looks out for.
    fn place(&self, m: &Machine, shape: &[i64], point: &[i64]) -> Fallible<Option<List<i64>>> {
        let mut place = m.numbers(&self.indices)?;
        let mut by_axis = List::from_elem(None, place.len());
        for (at, axis) in self.axes.iter().enumerate() {
            let Some(axis) = *axis else { continue };
            let Some(index) = place[axis].checked_add(point[at]) else {
                return undefined("has an index that overflows");
            };
            place[axis] = index;
            by_axis[axis] = Some(point[at]);
            if !self.in_bounds[at] && place[axis] >= shape[axis] {
                return Ok(None);
            }
        }
        Ok(self.lanes.has(m, &List::from_iter(by_axis.into_iter().flatten()))?.then_some(place))
    }
}

fn transfer_read(c: &mut Compiler, op: TransferRead) -> Fallible {
    let walk = Walk::of(c, Transfer::wrap(op.op()))?;
    let shape = c.result_shape(op.op());
    c.apply(op.op(), move |m, x| {
        let padding = &x[1 + walk.indices.len()];
        m.tabulate(&shape, &mut |m, point| {
            let (outer, inner) = point.split_at(walk.axes.len());
            let item = match walk.place(m, x[0].shape()?, outer)? {
                Some(place) => m.element(&x[0], &walk.element, &place)?,
                None => padding.clone(),
            };
            if walk.element.has_lanes() { item.lane(inner) } else { Ok(item) }
        })
    })
}

fn transfer_write(c: &mut Compiler, op: TransferWrite) -> Fallible {
    let walk = Walk::of(c, Transfer::wrap(op.op()))?;
    c.apply(op.op(), move |m, x| {
        let mut base = x[1].take();
        m.spend(volume(&walk.sizes))?;
        each_point(&walk.sizes, &mut |outer| {
            let Some(place) = walk.place(m, base.shape()?, outer)? else { return Ok(()) };
            let item = match walk.element.shape() {
                Some(shape) => m.tabulate(shape, &mut |_, inner| x[0].lane(&[outer, inner].concat()))?,
                None => x[0].lane(outer)?,
            };
            m.set_element(&mut base, &walk.element, &place, item)
        })?;
        Ok(base)
    })
}
