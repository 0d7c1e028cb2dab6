//! What the ops of `bufferization` do.

use irlab_run::{Compiler, Datum, Fallible, MemRef, Storage, meanings, undefined, unsupported};

use super::*;
use crate::tensor::meaning::empty;

meanings! { |c, op|
    AllocTensor => if op.copy(c).is_some() { c.forward(op.op()) } else { empty(c, op.op(), &op.sizes(c)) };
    DeallocTensor => Ok(());
    MaterializeInDestination => materialize(c, op);
    ToTensor => to_tensor(c, op);
    ToBuffer => {
        let form = c.memref_form(op.buffer(c))?;
        c.view(op.op(), move |m, x| Ok(m.buffer_of(Storage::Borrowed, &form, &x[0], &MemRef::default())?.into()))
    };
    Duplicate => {
        let form = c.memref_form(op.output(c))?;
        c.apply(op.op(), move |m, x| {
            let contents = m.read_all(x[0].memref()?, &form.element)?;
            Ok(m.buffer_of(Storage::Heap, &form, &contents, &MemRef::default())?.into())
        })
    };
    Dealloc => dealloc(c, op);
}

fn materialize(c: &mut Compiler, op: MaterializeInDestination) -> Fallible {
    let element = c.lane(op.source(c));
    c.apply(op.op(), move |m, x| {
        if let Datum::MemRef(memref) = &x[1] {
            m.write_all(memref, &element, &x[0])?;
        } else if x[0].shape()? != x[1].shape()? {
            return undefined(format!(
                "copies from the sizes {:?} to the sizes {:?}",
                x[0].shape()?,
                x[1].shape()?
            ));
        }
        Ok(x[0].take())
    })
}

fn to_tensor(c: &mut Compiler, op: ToTensor) -> Fallible {
    if c.is_comparing() && op.writable(c) {
        return unsupported("lets bufferization decide what becomes of a buffer");
    }
    let element = c.lane(op.result(c));
    c.apply(op.op(), move |m, x| {
        let memref = x[0].memref()?;
        m.memory.lend(memref.allocated);
        m.read_all(memref, &element)
    })
}

/// Frees each buffer that is owned and not retained, once.
fn dealloc(c: &mut Compiler, op: Dealloc) -> Fallible {
    let count = op.memrefs(c).len();
    c.apply_all(op.op(), move |m, x| {
        let mut owned = Vec::new();
        for (memref, condition) in x[..count].iter().zip(&x[count..]) {
            if condition.truth()? {
                owned.push(memref.memref()?.allocated);
            }
        }
        owned.sort_unstable();
        owned.dedup();
        let retained: Vec<u64> =
            x[2 * count..].iter().map(|it| Ok(it.memref()?.allocated)).collect::<Fallible<_>>()?;
        for &buffer in owned.iter().filter(|buffer| !retained.contains(buffer)) {
            m.free(buffer)?;
        }
        Ok(retained.iter().map(|buffer| owned.contains(buffer).into()).collect())
    })
}
