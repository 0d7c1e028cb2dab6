//! What the ops do that make a view of a buffer.

use irlab_kit::prelude::*;
use irlab_kit::slice::keep;
use irlab_run::shapes::{pick, strides, volume};
use irlab_run::{
    Compiler, Datum, Fallible, Machine, MemRef, MemRefForm, Memory, meanings, undefined, unsupported,
};

use super::*;
use crate::sizes::{SliceSlots, check_expansion, collapsed, result_sizes, slots_of};

meanings! { |c, op|
    AssumeAlignment, DistinctObjects, MemorySpaceCast => c.forward(op.op());
    Cast => derive(c, op.op(), |_, _, _| Ok(()));
    SubView => subview(c, op);
    ReinterpretCast => {
        let slice = SliceSlots::of(c, op.op());
        derive(c, op.op(), move |m, view, _| {
            let window = slice.read(m)?;
            (view.offset, view.sizes, view.strides) = (window.offsets[0], window.sizes, window.strides);
            Ok(())
        })
    };
    Transpose => {
        let order = op.permutation(c);
        derive(c, op.op(), move |_, view, _| {
            view.sizes = pick(&view.sizes, &order);
            view.strides = pick(&view.strides, &order);
            Ok(())
        })
    };
    super::View => {
        let sizes = result_sizes(c, op.op(), &op.sizes(c));
        derive(c, op.op(), move |m, view, x| {
            view.aligned = Memory::advance(view.address(&[0], 1), x[1].number()?);
            view.offset = 0;
            lay_in_order(view, m.numbers(&sizes)?);
            Ok(())
        })
    };
    Reshape => reshape(c, op);
    ExpandShape => expand(c, op);
    CollapseShape => collapse(c, op);
}

/// The result is the first operand as `change` leaves it.
fn derive(
    c: &mut Compiler,
    op: Op,
    change: impl Fn(&mut Machine, &mut MemRef, &[Datum]) -> Fallible + 'static,
) -> Fallible {
    let form = c.memref_form(op.result_at(c, 0))?;
    c.view(op, move |m, x| {
        let mut view = x[0].memref()?.clone();
        change(m, &mut view, x)?;
        conform(&mut view, &form)?;
        Ok(view.into())
    })
}

/// Checks a view against its type. A stride that no element depends on becomes that of the type.
fn conform(view: &mut MemRef, form: &MemRefForm) -> Fallible {
    let Some(shape) = &form.shape else { return Ok(()) };
    let agrees = |(&declared, &size): (&i64, &i64)| size >= 0 && may_equal(declared, size);
    if shape.len() != view.sizes.len() || !shape.iter().zip(&view.sizes).all(agrees) {
        return undefined(format!("gives the sizes {:?}, which its type does not allow", view.sizes));
    }
    let (declared, offset) = form.layout.clone().unwrap_or_else(|| (strides(&view.sizes), 0));
    let matters = |at: usize| view.sizes[at] > 1 && volume(&view.sizes) > 0;
    if !may_equal(offset, view.offset)
        || (0..shape.len()).any(|at| matters(at) && !may_equal(declared[at], view.strides[at]))
    {
        let MemRef { strides, offset, .. } = view;
        return undefined(format!(
            "gives the strides {strides:?} and the offset {offset}, which its type does not allow"
        ));
    }
    for (stride, declared) in
        view.strides.iter_mut().zip(declared).filter(|&(_, declared)| declared != DYNAMIC)
    {
        *stride = declared;
    }
    Ok(())
}

fn lay_in_order(view: &mut MemRef, sizes: List<i64>) {
    view.strides = strides(&sizes);
    view.sizes = sizes;
}

fn subview(c: &mut Compiler, op: SubView) -> Fallible {
    let Some(is_kept) = op.kept_dimensions(c) else {
        return unsupported("drops dimensions that irlab cannot tell");
    };
    let slice = SliceSlots::of(c, op.op());
    derive(c, op.op(), move |m, view, _| {
        let window = slice.read_inside(m, &view.sizes)?;
        for (at, stride) in view.strides.iter_mut().enumerate() {
            view.offset = view.offset.wrapping_add(window.offsets[at].wrapping_mul(*stride));
            *stride = stride.wrapping_mul(window.strides[at]);
        }
        view.sizes = keep(&window.sizes, &is_kept);
        view.strides = keep(&view.strides, &is_kept);
        Ok(())
    })
}

fn reshape(c: &mut Compiler, op: Reshape) -> Fallible {
    let element = c.form(op.shape(c)).element().clone();
    derive(c, op.op(), move |m, view, x| {
        let sizes = m.read_all(x[1].memref()?, &element)?.numbers()?;
        if volume(&sizes) != volume(&view.sizes) {
            return undefined(format!("reshapes the sizes {:?} to {sizes:?}", view.sizes));
        }
        lay_in_order(view, sizes);
        Ok(())
    })
}

fn expand(c: &mut Compiler, op: ExpandShape) -> Fallible {
    let groups = op.groups(c);
    let sizes = slots_of(c, &op.sizes(c));
    derive(c, op.op(), move |m, view, _| {
        let sizes = m.numbers(&sizes)?;
        check_expansion(&groups, &view.sizes, &sizes)?;
        let mut expanded = List::from_elem(1, sizes.len());
        for (group, outer) in groups.iter().zip(&view.strides) {
            for (at, inner) in group.clone().zip(strides(&sizes[group])) {
                expanded[at] = inner.wrapping_mul(*outer);
            }
        }
        view.sizes = sizes;
        view.strides = expanded;
        Ok(())
    })
}

fn collapse(c: &mut Compiler, op: CollapseShape) -> Fallible {
    let groups = op.groups(c);
    let declared = List::<i64>::from_slice(shape_of(c, op.source(c)));
    derive(c, op.op(), move |_, view, _| {
        let mut joined = List::new();
        for group in groups.iter() {
            // The group takes the stride of this dimension, even where its size turns out to be 1.
            let innermost = group.clone().rfind(|&at| declared[at] != 1);
            let moving =
                List::from_iter(group.clone().filter(|&at| view.sizes[at] != 1 || Some(at) == innermost));

            let follows = |pair: &[usize]| {
                view.strides[pair[0]] == view.strides[pair[1]].wrapping_mul(view.sizes[pair[1]])
            };
            if volume(&view.sizes) > 0 && !moving.windows(2).all(follows) {
                return undefined(format!(
                    "joins dimensions that are not contiguous, with the strides {:?}",
                    view.strides
                ));
            }
            joined.push(view.strides[moving.last().copied().unwrap_or(group.end - 1)]);
        }
        view.sizes = collapsed(&groups, &view.sizes);
        view.strides = joined;
        Ok(())
    })
}
