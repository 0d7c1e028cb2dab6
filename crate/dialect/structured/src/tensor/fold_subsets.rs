//! `fold-tensor-subset-ops`: joins a slice with the transfer or the insertion next to it.

use irlab_kit::passes::{Traversal, greedily};
use irlab_kit::prelude::*;
use irlab_kit::slice::{Slice, keep};
use irlab_rewrite::PassDef;

use super::{ExtractSlice, InsertSlice, Insertion, ParallelInsertSlice, kept};
use crate::memref::fold_aliases::{nested_slice, widen_transfer};
use crate::vector::lower::transfer::replace_transfer;
use crate::vector::{Mask, TransferRead, TransferWrite};

pub const PASS: PassDef = PassDef::new(
    "fold-tensor-subset-ops",
    "Have transfers and insertions work on the whole tensor that theirs is a slice of.",
    |cx, _| greedily(cx, PATTERNS, Traversal::BottomUp),
)
.function_local()
.titled("FoldTensorSubsetOpsPass");

patterns!(
    /// transfer_read(extract_slice(t))  =>  transfer_read(t)
    #[export(READ_WHOLE)]
    fn read_whole(rw: &mut Rewriter, op: TransferRead) -> Matched {
        let extract: ExtractSlice = rw.producer(op.base(rw), "its tensor is no slice")?;
        require(op.mask(rw).is_none(), "it has a mask")?;
        let is_kept = kept(rw, extract.op(), extract.result(rw))?;
        rw.set_place(Place::Before(Mask::around(rw, op.op()).map_or(op.op(), Op::from)));
        let parts = widen_transfer(rw, *op, extract.source(rw), &extract.slice(rw), &is_kept)?;
        rw.set_place(Place::Before(op.op()));
        replace_transfer(rw, *op, &parts)
    }

    /// insert_slice(a write of all of a tensor, t)  =>  transfer_write into t
    #[export(WRITE_INTO_WHOLE)]
    fn write_into_whole(rw: &mut Rewriter, op: InsertSlice) -> Matched {
        let write: TransferWrite = rw.producer(op.source(rw), "its source is not written by a transfer")?;
        require(write.covers_base(rw), "the transfer leaves some elements as they were")?;
        let is_kept = kept(rw, op.op(), op.source(rw))?;
        let parts = widen_transfer(rw, *write, op.dest(rw), &op.slice(rw), &is_kept)?;
        let result = parts.write(rw, write.value(rw));
        rw.replace(op, result)
    }

    /// insert_slice(insert_slice(a, all of b), t)  =>  insert_slice(a, t)
    #[roots(InsertSlice, ParallelInsertSlice)]
    fn merge_insertions(rw: &mut Rewriter, op: Insertion) -> Matched {
        let inner: InsertSlice = rw.producer(op.source(rw), "its source is no insertion")?;
        let is_kept = kept(rw, op.op(), op.source(rw))?;
        let outer = op.slice(rw);
        require(
            keep(&outer.sizes, &is_kept) == inner.slice(rw).sizes,
            "the first insertion leaves some elements as they were",
        )?;
        let in_parallel = op.parent(rw).filter(|_| op.is::<ParallelInsertSlice>(rw));
        rw.set_place(Place::Before(in_parallel.unwrap_or(op.op())));
        let slice: Slice = nested_slice(rw, &outer, &is_kept, &inner.slice(rw))?;
        rw.set_place(Place::Before(op.op()));
        let operands = [inner.source(rw), op.dest(rw)];
        match in_parallel {
            Some(_) => rw.replace_with(op, slice.draft_after::<ParallelInsertSlice>(&operands)),
            None => rw.replace_with(op, slice.draft_after::<InsertSlice>(&operands)),
        }
    }
);
