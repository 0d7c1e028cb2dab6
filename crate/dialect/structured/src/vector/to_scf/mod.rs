//! `convert-vector-to-scf`: turns transfers and prints of vectors into loops and conditionals.

mod buffered;
mod print;
mod rows;
mod transposed;

use irlab_ir::View;
use irlab_kit::passes::{Greedy, Traversal};
use irlab_kit::stack::{Repetition, repetition};
use irlab_rewrite::{OptionDef, OptionKind, PassDef, PassOptions, Pattern, Runner};

use crate::vector::lower::{masked, permutation};
use crate::vector::*;
use rows::Rows;

pub const PASS: PassDef = PassDef::new(
    "convert-vector-to-scf",
    "Lower transfers and prints of vectors to loops over their rows.",
    prepare,
)
.titled("ConvertVectorToSCF")
.with_options(&[
    OptionDef::switch("full-unroll", "Spell out each row of a transfer, with no loop."),
    OptionDef::switch("lower-scalable", "Write the transpose of a matrix with scalable rows in a loop."),
    OptionDef::switch("lower-tensors", "Lower transfers on tensors too."),
    OptionDef::new("target-rank", OptionKind::Integer, "1", "The highest rank of the transfers that stay."),
])
.lowering(
    &[Print::NAME, TransferRead::NAME, TransferWrite::NAME],
    &["affine.apply", "arith", "memref.load", "scf", Extract::NAME],
);

#[derive(Clone, Copy)]
pub struct Options {
    pub unrolls: bool,
    pub takes_scalable: bool,
    pub takes_tensors: bool,
    /// Whether an iteration of a parallel loop may have buffers of its own. If not, its transfers are unrolled.
    pub allocates_in_parallel: bool,
    /// The highest rank of the transfers that stay.
    pub rank: usize,
}

fn prepare(cx: &Context, given: &PassOptions) -> Result<Runner> {
    let options = Options {
        unrolls: given.switch("full-unroll"),
        takes_scalable: given.switch("lower-scalable"),
        takes_tensors: given.switch("lower-tensors"),
        allocates_in_parallel: false,
        rank: given.integer("target-rank").clamp(0, 1 << 16) as usize,
    };
    let first =
        Greedy::new(cx, [permutation::PATTERNS, masked::PATTERNS].concat().concat(), Traversal::BottomUp);
    let second = Greedy::new(cx, patterns(options), Traversal::BottomUp);
    Ok(Box::new(move |rw, root, _| {
        first.apply(rw, root);
        second.apply(rw, root);
        Ok(())
    }))
}

pub fn patterns(options: Options) -> Vec<Pattern> {
    let mut patterns = print::PATTERNS.concat();
    for root in [TransferRead::NAME, TransferWrite::NAME] {
        let law = "A transfer  =>  one for each row that is in bounds";
        patterns.push(Pattern::new("transfer_by_rows", root, law, move |rw, op| by_rows(rw, op, options)));
    }
    if options.takes_scalable {
        let law = "A write of transpose(v)  =>  a loop that writes each column of v";
        patterns.push(Pattern::new("write_columns", TransferWrite::NAME, law, move |rw, op| {
            transposed::write_columns(rw, Rows::of(rw, Transfer::wrap(op), options)?)
        }));
    }
    if options.rank == 1 {
        patterns.extend(rows::PATTERNS.concat());
    }
    patterns
}

fn by_rows(rw: &mut Rewriter, op: Op, options: Options) -> Matched {
    let rows = Rows::of(rw, Transfer::wrap(op), options)?;
    let dims = dims(rw, rows.ty);
    require(dims.len() > options.rank, "its rank is low enough")?;
    require(!dims[0].1, "its first dimension is scalable")?;
    let depth = dims[..dims.len() - options.rank].iter().take_while(|dim| !dim.1).count();
    // The loops need room on the stack, which iterations that run at once cannot share.
    let has_room = repetition(rw, op) != Repetition::Concurrent
        || options.allocates_in_parallel
            && op.ancestors(rw).any(|around| buffered::is_parallel_scope(rw, around));
    let result = if options.unrolls || options.rank == 0 || !has_room {
        rows.unroll(rw, depth)?
    } else {
        buffered::transfer(rw, rows, depth)?
    };
    rw.replace(op, result)
}
