//! What the ops of `tensor` do.

use irlab_kit::prelude::*;
use irlab_kit::slice::{Slice, keep};
use irlab_run::shapes::{contains, each_point, volume};
use irlab_run::{Compiler, Datum, Fallible, Form, Machine, Slot, meanings, undefined, unsupported};

use super::*;
use crate::sizes::{SliceSlots, check_expansion, collapsed, dim, rank, result_sizes, slots_of};

meanings! { |c, op|
    Empty => empty(c, op.op(), &op.sizes(c));
    Splat => {
        let sizes = result_sizes(c, op.op(), &op.sizes(c));
        c.view(op.op(), move |m, x| m.splat(&m.numbers(&sizes)?, &x[0]))
    };
    FromElements => c.of_elements(op.op());
    Generate => {
        empty(c, op.op(), &op.sizes(c))?;
        fill_from_body(c, op.op(), |_, _| Ok(true))
    };
    Pad => pad(c, op);
    Yield => c.yield_operands(op.op());

    Dim => dim(c, op.op());
    Rank => rank(c, op.op());
    Extract => {
        let indices = c.slots(&op.indices(c));
        c.view(op.op(), move |m, x| x[0].elements()?.at(&m.numbers(&indices)?).cloned())
    };
    Insert => {
        let indices = c.slots(&op.indices(c));
        c.view(op.op(), move |m, x| {
            let mut tensor = x[1].take();
            m.own(&mut tensor)?.set(&m.numbers(&indices)?, x[0].take())?;
            Ok(tensor)
        })
    };
    ExtractSlice => extract_slice(c, op);
    InsertSlice => {
                let insertion = InsertionSlots::of(c, op.op());
        c.view(op.op(), move |m, x| insertion.insert(m, &x[0].take(), x[1].take()))
    };
    ParallelInsertSlice => insert_into_result(c, op);
    Concat => concat(c, op);
    Gather => gather(c, op);
    Scatter => scatter(c, op);

    Bitcast => c.bitcast(op.op());
    Cast => reshape(c, op.op(), |_, x| Ok(x[0].shape()?.into()));
    Reshape => reshape(c, op.op(), |_, x| x[1].numbers());
    CollapseShape => {
        let groups = op.groups(c);
        reshape(c, op.op(), move |_, x| Ok(collapsed(&groups, x[0].shape()?)))
    };
    ExpandShape => {
        let groups = op.groups(c);
        let sizes = slots_of(c, &op.sizes(c));
        reshape(c, op.op(), move |m, x| {
            let sizes = m.numbers(&sizes)?;
            check_expansion(&groups, x[0].shape()?, &sizes).and(Ok(sizes))
        })
    };
}

pub fn empty(c: &mut Compiler, op: Op, dynamic: &[Value]) -> Fallible {
    let sizes = result_sizes(c, op, dynamic);
    c.view(op, move |m, _| m.splat(&m.numbers(&sizes)?, &Datum::Unset))
}

fn check_type(form: &Form, sizes: &[i64]) -> Fallible {
    if form.admits(sizes) && sizes.iter().all(|&size| size >= 0) {
        return Ok(());
    }
    undefined(format!("gives the sizes {sizes:?}, which its type does not allow"))
}

/// The result has the elements of the first operand, in the same order.
fn reshape(
    c: &mut Compiler,
    op: Op,
    sizes: impl Fn(&Machine, &[Datum]) -> Fallible<List<i64>> + 'static,
) -> Fallible {
    let form = c.result_form(op);
    c.view(op, move |m, x| {
        let sizes = sizes(m, x)?;
        check_type(&form, &sizes)?;
        m.reshaped(x[0].take(), &sizes)
    })
}

/// Sets those elements of the result that `is_wanted` picks to what the region of the op yields for them.
fn fill_from_body(
    c: &mut Compiler,
    op: Op,
    is_wanted: impl Fn(&Machine, &[i64]) -> Fallible<bool> + 'static,
) -> Fallible {
    let body = op.regions(c)[0];
    let result = c.slot(op.result_at(c, 0));
    let indices = c.argument_slots(body);
    let sizes = c.size_slots(result, indices.len());
    let loops = c.begin_nest(&indices, &sizes);
    let [skip, compute] = [c.new_label(), c.new_label()];
    let point = indices.clone();
    c.branch(&[skip, compute], move |m| Ok(is_wanted(m, &m.numbers(&point)?)?.into()));
    c.place(compute);
    for item in c.body(body) {
        c.store_element(item, result, &c.lane(op.result_at(c, 0)), &indices);
    }
    c.place(skip);
    c.end_nest(loops);
    Ok(())
}

fn pad(c: &mut Compiler, op: Pad) -> Fallible {
    let [low, high] = op.padding(c).map(|side| slots_of(c, &side));
    let inner = c.size_slots(c.slot(op.source(c)), low.len());
    let in_source = |m: &Machine, low: &[Slot], point: &[i64]| -> Fallible<List<i64>> {
        Ok(point.iter().zip(m.numbers(low)?).map(|(index, low)| index - low).collect())
    };
    let form = c.result_form(op.op());
    let before = low.clone();
    c.apply(op.op(), move |m, x| {
        let source = x[0].elements()?;
        let mut sizes = source.shape.clone();
        for side in [&before, &high] {
            for (size, amount) in sizes.iter_mut().zip(m.numbers(side)?) {
                if amount < 0 {
                    return undefined(format!("pads by {amount}"));
                }
                *size = size.saturating_add(amount);
            }
        }
        check_type(&form, &sizes)?;
        m.tabulate(&sizes, &mut |m, point| {
            Ok(source.get(&in_source(m, &before, point)?).cloned().unwrap_or_default())
        })
    })?;
    fill_from_body(c, op.op(), move |m, point| {
        Ok(!contains(&m.numbers(&inner)?, &in_source(m, &low, point)?))
    })
}

fn extract_slice(c: &mut Compiler, op: ExtractSlice) -> Fallible {
    let slice = SliceSlots::of(c, op.op());
    let sizes = result_sizes(c, op.op(), &op.sizes(c));
    c.view(op.op(), move |m, x| {
        let source = x[0].elements()?;
        let window = slice.read_inside(m, &source.shape)?;
        let part = m.tabulate(&window.sizes, &mut |_, point| source.at(&window.place(point)).cloned())?;
        m.reshaped(part, &m.numbers(&sizes)?)
    })
}

fn check_same_but_for_ones(part: &[i64], room: &[i64]) -> Fallible {
    if part.iter().filter(|&&size| size != 1).eq(room.iter().filter(|&&size| size != 1)) {
        return Ok(());
    }
    undefined(format!("puts the sizes {part:?} where there is room for {room:?}"))
}

struct InsertionSlots {
    slice: SliceSlots,
    /// Which dimensions of the slice the inserted tensor has.
    is_kept: List<bool>,
}

impl InsertionSlots {
    fn of(c: &mut Compiler, op: Op) -> Self {
        let is_kept = kept_dimensions(&Slice::of(c, op), shape_of(c, op.operand(c, 0))).unwrap_or_default();
        Self { slice: SliceSlots::of(c, op), is_kept }
    }

    fn insert(&self, m: &mut Machine, part: &Datum, mut whole: Datum) -> Fallible<Datum> {
        let window = self.slice.read_inside(m, whole.shape()?)?;
        let sizes = part.shape()?;
        let room = &window.sizes;
        if sizes[..] != keep(room, &self.is_kept)[..] {
            return undefined(format!("puts the sizes {sizes:?} where there is room for {room:?}"));
        }
        m.spend(volume(room))?;
        let elements = m.own(&mut whole)?;
        let mut items = part.items()?.iter().cloned();
        each_point(room, &mut |point| elements.set(&window.place(point), items.next().into()))?;
        Ok(whole)
    }
}

/// The last arguments of the loop around it stand for that loop's results.
fn insert_into_result(c: &mut Compiler, op: ParallelInsertSlice) -> Fallible {
    let shared = op.dest(c);
    let result = shared.block(c).filter(|_| shared.defining_op(c).is_none()).and_then(|block| {
        let from_end = block.argument_slice(c).len() - shared.position(c);
        block.parent(c)?.results(c).nth_back(from_end - 1)
    });
    let Some(result) = result.map(|result| c.slot(result)) else {
        return unsupported("writes to no output of a loop");
    };
    let insertion = InsertionSlots::of(c, op.op());
    c.perform(op.op(), move |m, x| {
        let whole = m[result].take();
        m[result] = insertion.insert(m, &x[0], whole)?;
        Ok(())
    })
}

fn concat(c: &mut Compiler, op: Concat) -> Fallible {
    let along = op.dim(c) as usize;
    let form = c.result_form(op.op());
    c.view(op.op(), move |m, parts| {
        let mut sizes = List::from_slice(parts[0].shape()?);
        sizes[along] = 0;
        for part in parts.iter() {
            let shape = part.shape()?;
            if (0..shape.len()).any(|at| at != along && shape[at] != sizes[at]) {
                return undefined(format!("joins the sizes {:?} and {shape:?}", parts[0].shape()?));
            }
            sizes[along] = sizes[along].saturating_add(shape[along]);
        }
        check_type(&form, &sizes)?;
        m.tabulate(&sizes, &mut |_, point| {
            let mut point = List::from_slice(point);
            for part in parts.iter() {
                if let Some(item) = part.elements()?.get(&point) {
                    return Ok(item.clone());
                }
                point[along] -= part.shape()?[along];
            }
            Ok(Datum::Poison)
        })
    })
}

/// The sizes of all slices that some coordinates pick from a tensor along these dimensions.
fn picked_sizes(coordinates: &[i64], whole: &[i64], dimensions: &[i64]) -> List<i64> {
    let slice = (0..).zip(whole).map(|(at, &size)| if dimensions.contains(&at) { 1 } else { size });
    coordinates[..coordinates.len() - 1].iter().copied().chain(slice).collect()
}

/// Where a point of those slices is in the tensor.
fn picked_place(coordinates: &Datum, dimensions: &[i64], point: &[i64]) -> Fallible<List<i64>> {
    let (slice, inner) = point.split_at(coordinates.shape()?.len() - 1);
    let mut place = List::from_slice(inner);
    for (at, &dimension) in (0..).zip(dimensions) {
        place[dimension as usize] = coordinates.elements()?.at(&[slice, &[at]].concat())?.number()?;
    }
    Ok(place)
}

fn gather(c: &mut Compiler, op: Gather) -> Fallible {
    let dimensions = op.gather_dims(c);
    let rank = c.result_form(op.op()).shape().map_or(0, <[i64]>::len);
    c.view(op.op(), move |m, x| {
        let source = x[0].elements()?;
        let sizes = picked_sizes(x[1].shape()?, &source.shape, &dimensions);
        let slices = m.tabulate(&sizes, &mut |_, point| {
            source.at(&picked_place(&x[1], &dimensions, point)?).cloned()
        })?;
        let outer = (sizes.len() - source.shape.len()) as i64;
        let is_kept = |at: i64| sizes.len() == rank || !dimensions.contains(&(at - outer));
        m.reshaped(
            slices,
            &List::from_iter((0..).zip(&sizes).filter(|&(at, _)| is_kept(at)).map(|(_, &size)| size)),
        )
    })
}

fn scatter(c: &mut Compiler, op: Scatter) -> Fallible {
    let dimensions = op.scatter_dims(c);
    c.view(op.op(), move |m, x| {
        let mut whole = x[1].take();
        let sizes = picked_sizes(x[2].shape()?, whole.shape()?, &dimensions);
        check_same_but_for_ones(x[0].shape()?, &sizes)?;
        m.spend(volume(&sizes))?;
        let elements = m.own(&mut whole)?;
        let mut items = x[0].items()?.iter().cloned();
        each_point(&sizes, &mut |point| {
            elements.set(&picked_place(&x[2], &dimensions, point)?, items.next().into())
        })?;
        Ok(whole)
    })
}
