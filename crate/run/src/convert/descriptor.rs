//! A memref as the struct that stands for it in LLVM, and back.

use irlab_ir::List;

use super::mismatch;
use crate::{Cause, Datum, Fallible, Form, Machine, MemRef, Stop};

/// The highest rank that an unranked descriptor is trusted to have.
const MAX_RANK: i64 = 64;

impl Machine {
    /// The memref whose descriptor of this rank is at an address.
    pub(crate) fn unranked(&mut self, rank: &Datum, address: &Datum) -> Fallible<MemRef> {
        let rank = rank.number()?;
        if !(0..=MAX_RANK).contains(&rank) {
            return Err(Stop::new(Cause::Undefined, format!("is given a memref of rank {rank}")));
        }
        from_descriptor(&self.load(address.address()?, &Form::descriptor(Some(rank as usize)))?)
    }
}

/// The scalars of a descriptor must have 64 bits, as an index has here.
pub(super) fn check_words(forms: Option<&[Form]>) -> Fallible {
    if forms.is_some_and(|forms| forms.iter().all(|form| form.width() == Some(64))) {
        Ok(())
    } else {
        mismatch()
    }
}

pub(super) fn to_descriptor(memref: &MemRef) -> Datum {
    let mut fields = vec![Datum::Bits(memref.allocated), Datum::Bits(memref.aligned), memref.offset.into()];
    if !memref.sizes.is_empty() {
        fields.extend(
            [&memref.sizes, &memref.strides]
                .map(|list| Datum::list(list.iter().map(|&number| number.into()).collect())),
        );
    }
    Datum::list(fields)
}

pub(super) fn from_descriptor(descriptor: &Datum) -> Fallible<MemRef> {
    let fields = descriptor.items()?;
    let [allocated, aligned, offset, ..] = fields else { return mismatch() };
    let list = |position: usize| match fields.get(position) {
        Some(list) => list.items()?.iter().map(Datum::number).collect(),
        None => Ok(List::new()),
    };
    Ok(MemRef {
        allocated: allocated.address()?,
        aligned: aligned.address()?,
        offset: offset.number()?,
        sizes: list(3)?,
        strides: list(4)?,
    })
}
