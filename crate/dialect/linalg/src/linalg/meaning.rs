//! What the ops of `linalg` do. One definition serves every structured op, by its maps and its body.

use irlab_ir::View as _;
use irlab_kit::prelude::*;
use irlab_run::shapes::{each_point, pick};
use irlab_run::{Compiler, Datum, Fallible, Machine, Slot, meanings, real, round_to, undefined, unsupported};
use irlab_structured::affine::meaning::evaluate;
use irlab_structured::sizes::slots_of;

use super::pack::Relayout;
use super::*;

meanings! { |c, op|
    Yield => c.yield_operands(op.op());
    // The op around it has set its result.
    LoopIndex => Ok(());
    Pack => pack(c, op);
    UnPack => unpack(c, op);
    Softmax => softmax(c, op);
}

pub(super) fn structured(c: &mut Compiler, op: Op) -> Fallible {
    let op = Structured::wrap(op);
    let indexing = op.indexing(c);
    let operands = op.operands(c);
    let first_output = op.inputs(c).len();

    // A tensor is updated in the slot of its result.
    let mut arrays = c.slots(&operands);
    let mut results = c.result_slots(op.op()).into_iter();
    for (array, &output) in arrays.iter_mut().zip(&operands).skip(first_output) {
        if output.ty(c).is::<TensorType>(c)
            && let Some(result) = results.next()
        {
            c.assign(&[result], &[output]);
            *array = result;
        }
    }
    if indexing.reduces.contains(&true) {
        c.leave_room_in_sums(&operands[first_output..]);
    }

    let extents = extents(c, &indexing, &arrays)?;
    let variables = List::from_iter(extents.iter().map(|_| c.new_slot()));
    let loops = c.begin_nest(&variables, &extents);
    let points = Vec::from_iter(indexing.maps.iter().map(|map| evaluate(c, map, &variables)));
    for (at, argument) in
        c.argument_slots(op.body(c)).into_iter().enumerate().filter(|&(at, _)| op.reads(c.ir, at))
    {
        let ty = operands[at].ty(c);
        if ty.is::<TensorType>(c) || ty.is::<MemRefType>(c) {
            c.load_element(argument, arrays[at], c.form(operands[at]).element(), &points[at]);
        } else {
            c.copy(&[argument], &[arrays[at]]);
        }
    }
    for index in op.loop_indices(c.ir) {
        c.copy(&c.result_slots(index.op()), &[variables[index.dim(c) as usize]]);
    }
    for (item, at) in c.body(op.body(c)).into_iter().zip(first_output..) {
        c.store_element(item, arrays[at], c.form(operands[at]).element(), &points[at]);
    }
    c.end_nest(loops);
    Ok(())
}

/// Slots that hold how many points each loop has. All operands must agree on that.
fn extents(c: &mut Compiler, indexing: &Indexing, arrays: &[Slot]) -> Fallible<List<Slot>> {
    let mut extents = List::from_elem(None, indexing.reduces.len());
    for (map, &array) in indexing.maps.iter().zip(arrays) {
        if map.symbols > 0 {
            return unsupported("has a map with symbols");
        }
        for (result, size) in map.results.iter().zip(c.size_slots(array, map.results.len())) {
            let Some(position) = result.as_dim() else { continue };
            let extent = *extents[position].get_or_insert(size);
            if extent != size {
                c.emit(move |m| match (m[extent].number()?, m[size].number()?) {
                    (first, other) if first != other => {
                        undefined(format!("is given the sizes {first} and {other} for loop #{position}"))
                    }
                    _ => Ok(()),
                });
            }
        }
    }
    extents.into_iter().collect::<Option<_>>().map_or_else(|| unsupported("has a loop without a size"), Ok)
}

/// How a tensor is cut into tiles.
struct TileLayout {
    /// The dimension that each outer one of the packed tensor stands for.
    order: List<usize>,
    tiled: List<usize>,
    tiles: List<Slot>,
}

impl TileLayout {
    fn of(c: &mut Compiler, op: Relayout, plain: Value) -> Self {
        let positions = |list: List<i64>| List::from_iter(list.into_iter().map(|position| position as usize));
        let mut order = positions(op.outer_dims_perm(c).unwrap_or_default());
        if order.is_empty() {
            order.extend(0..plain.ty(c).shape(c).map_or(0, <[i64]>::len));
        }
        Self { order, tiled: positions(op.inner_dims_pos(c)), tiles: slots_of(c, &op.tiles(c)) }
    }

    /// The sizes of a tile, if they take a plain tensor to a packed one.
    fn check(&self, m: &Machine, plain: &[i64], packed: &[i64]) -> Fallible<List<i64>> {
        let tiles = m.numbers(&self.tiles)?;
        let mut outer = List::from_slice(plain);
        for (&at, &tile) in self.tiled.iter().zip(&tiles) {
            outer[at] = if tile > 0 { outer[at].saturating_add(tile - 1) / tile } else { -1 };
        }
        if [&pick(&outer, &self.order)[..], &tiles[..]].concat() == packed {
            return Ok(tiles);
        }
        undefined(format!("cannot relate the sizes {plain:?} and {packed:?} by the tiles {tiles:?}"))
    }

    /// Where a point of the packed tensor is in the plain one. It may be past an end.
    fn place(&self, tiles: &[i64], point: &[i64]) -> List<i64> {
        let (outer, inner) = point.split_at(self.order.len());
        let mut place = List::from_slice(outer);
        for (&at, &index) in self.order.iter().zip(outer) {
            place[at] = index;
        }
        for ((&at, tile), index) in self.tiled.iter().zip(tiles).zip(inner) {
            place[at] = place[at] * tile + index;
        }
        place
    }
}

fn pack(c: &mut Compiler, op: Pack) -> Fallible {
    let layout = TileLayout::of(c, Relayout::wrap(op.op()), op.source(c));
    let has_padding = op.padding_value(c).is_some();
    c.view(op.op(), move |m, x| {
        let source = x[0].elements()?;
        let tiles = layout.check(m, &source.shape, x[1].shape()?)?;
        m.tabulate(x[1].shape()?, &mut |_, point| match source.get(&layout.place(&tiles, point)) {
            Some(item) => Ok(item.clone()),
            None if has_padding => Ok(x[2].clone()),
            None => undefined("has a tile that is not full, and nothing to pad it with"),
        })
    })
}

fn unpack(c: &mut Compiler, op: UnPack) -> Fallible {
    let layout = TileLayout::of(c, Relayout::wrap(op.op()), op.dest(c));
    c.view(op.op(), move |m, x| {
        let mut result = x[1].take();
        let source = x[0].elements()?;
        let tiles = layout.check(m, result.shape()?, &source.shape)?;
        m.spend(source.items.len() as i64)?;
        let plain = m.own(&mut result)?;
        each_point(&source.shape, &mut |point| {
            let place = layout.place(&tiles, point);
            if plain.get(&place).is_some() { plain.set(&place, source.at(point)?.clone()) } else { Ok(()) }
        })?;
        Ok(result)
    })
}

fn softmax(c: &mut Compiler, op: Softmax) -> Fallible {
    let along = op.dimension(c) as usize;
    let element = c.form(op.input(c)).element().clone();
    let Some(format) = element.float_format().filter(|_| *c.form(op.output(c)).element() == element) else {
        return unsupported("works on other elements than floats of one type");
    };
    c.leave_room();
    c.apply(op.op(), move |m, x| {
        let mut result = x[1].take();
        let mut starts = List::from_slice(x[0].shape()?);
        if result.shape()? != &starts[..] {
            return undefined(format!("is given the sizes {starts:?} and {:?}", result.shape()?));
        }
        let length = std::mem::replace(&mut starts[along], 1);
        each_point(&starts, &mut |start| {
            m.spend(length + 1)?;
            let place = |index: i64| [&start[..along], &[index], &start[along + 1..]].concat();
            let line: Vec<Datum> = (0..length)
                .map(|index| m.element(&x[0], &element, &place(index)))
                .collect::<Fallible<_>>()?;
            let shares = line
                .iter()
                .map(|item| item.float(format).map(real))
                .collect::<Option<Vec<f64>>>()
                .map(normalize);
            for index in 0..length {
                let share = shares.as_ref().and_then(|shares| round_to(format, shares[index as usize]));
                m.set_element(&mut result, &element, &place(index), share.into())?;
            }
            Ok(())
        })?;
        Ok(result)
    })
}

/// The exponentials of some numbers, scaled so that their sum is one.
fn normalize(numbers: Vec<f64>) -> Vec<f64> {
    let largest = numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let powers = Vec::from_iter(numbers.iter().map(|number| libm::exp(number - largest)));
    let sum: f64 = powers.iter().sum();
    powers.iter().map(|power| power / sum).collect()
}
