//! `expand-realloc` and `memref-expand`: ops that are stated by simpler ones.

use irlab_base::arith::{CmpI, IndexCast, IntPredicate, MulI, ToValue, index_constant};
use irlab_base::builtin::expand;
use irlab_ir::View;
use irlab_kit::prelude::*;
use irlab_kit::slice::Slice;
use irlab_rewrite::{Legality, OptionDef, OptionKind, PassDef, Pattern, PatternSet, Runner, Target};

use super::{Alloc, Copy, Dealloc, Dim, Load, Realloc, ReinterpretCast, Reshape, SubView, ranked};
use crate::scf::build::choose;

pub const REALLOC_PASS: PassDef = PassDef::new(
    "expand-realloc",
    "Turn each `memref.realloc` into an allocation and a copy, for when the buffer grows.",
    |_, options| Ok(prepare_realloc(options.switch("emit-deallocs"))),
)
.titled("ExpandReallocPass")
.lowering(&["memref.realloc"], &["memref.subview", "scf", "arith"])
.with_options(&[OptionDef::new("emit-deallocs", OptionKind::Switch, "true", "Free the old buffer.")]);

fn prepare_realloc(frees: bool) -> Runner {
    let law = "realloc(m, n)  =>  a new buffer with a copy of m if n is larger, and else a view of m";
    let pattern = Pattern::new("expand_realloc", Realloc::NAME, law, move |rw, op| {
        expand_realloc(rw, View::wrap(op), frees)
    });
    let patterns = PatternSet::from_iter([pattern]);
    let target = Target::default()
        .with(Legality::Illegal, [Realloc::NAME])
        .with(Legality::Legal, ["arith", "memref", "scf"]);
    Box::new(move |rw, root, _| expand(rw, root, &target, &patterns))
}

/// The slice of the first elements of a buffer of rank 1.
fn prefix(length: OpFoldResult) -> Slice {
    Slice::dense(List::from_slice(&[OpFoldResult::Static(0)]), List::from_slice(&[length]))
}

fn expand_realloc(rw: &mut Rewriter, op: Realloc, frees: bool) -> Matched {
    let source = op.source(rw);
    let ty = op.memref(rw).ty(rw);
    let old_size = match ranked(rw, source).shape[0] {
        DYNAMIC => {
            let zero = index_constant(rw, 0);
            OpFoldResult::Dynamic(rw.value(Dim::of([source, zero])))
        }
        size => OpFoldResult::Static(size),
    };
    let given = op.size(rw);
    let new_size =
        given.map_or(OpFoldResult::Static(ranked(rw, op.memref(rw)).shape[0]), OpFoldResult::Dynamic);
    let [old, new] = [old_size, new_size].map(|size| size.value(rw));
    let grows = rw.value(CmpI::new(IntPredicate::Ult, old, new));
    let mut copied = Ok(());
    let result = choose(rw, grows, ty, |rw, grows| {
        // With static sizes that shrink, the side for growth never runs, and its slice would be out of bounds.
        let shrinks =
            matches!((old_size, new_size), (OpFoldResult::Static(a), OpFoldResult::Static(b)) if a > b);
        if !grows || shrinks {
            return rw.value(prefix(new_size).draft::<ReinterpretCast>(source, ty));
        }
        let buffer = rw.create(Alloc::draft().sizes(given.as_slice()).result(ty));
        rw.set_attribute(buffer.op(), "alignment", op.attribute(rw, "alignment"));
        let buffer = buffer.memref(rw);
        copied = SubView::new(rw, buffer, &prefix(old_size), &[true]).map(|start| {
            let start = rw.value(start);
            rw.create(Copy::of([source, start]));
        });
        if frees {
            rw.create(Dealloc::of([source]));
        }
        buffer
    });
    copied?;
    rw.replace(op, [result])
}

pub const PASS: PassDef = PassDef::new(
    "memref-expand",
    "Turn each `memref.reshape` to a known rank into a `memref.reinterpret_cast`.",
    |_, _| Ok(Box::new(|rw, root, _| run(rw, root))),
)
.titled("ExpandOpsPass");

fn run(rw: &mut Rewriter, root: Op) -> Result {
    let target = Target::default().with_condition(Reshape::NAME, |ir, op| {
        let has_rank = ranked(ir, Reshape::wrap(op).shape(ir)).shape[0] != DYNAMIC;
        let is_ranked = op.result_at(ir, 0).ty(ir).is::<MemRefType>(ir);
        Some(if has_rank && is_ranked { Legality::Illegal } else { Legality::Legal })
    });
    let target = target.with(Legality::Legal, ["arith", "memref"]);
    expand(rw, root, &target, &PatternSet::of(&[PATTERNS]))
}

patterns!(
    /// reshape(m, shape)  =>  reinterpret_cast(m), with the sizes that are loaded from the shape
    fn expand_reshape(rw: &mut Rewriter, op: Reshape) -> Matched {
        let result = op.result_at(rw, 0);
        let shape = &ranked(rw, result).shape;
        let mut sizes = List::new();
        let mut strides = List::new();
        let mut stride = OpFoldResult::Static(1);
        for (dimension, &size) in shape.iter().enumerate().rev() {
            let size = match size {
                DYNAMIC => OpFoldResult::Dynamic(load_size(rw, op.shape(rw), dimension)),
                size => {
                    // MLIR leaves this constant, though it uses the number.
                    index_constant(rw, size);
                    OpFoldResult::Static(size)
                }
            };
            sizes.push(size);
            strides.push(stride);
            stride = match (stride, size) {
                (OpFoldResult::Static(a), OpFoldResult::Static(b)) => {
                    OpFoldResult::Static(a.checked_mul(b).or_miss("the result is too large")?)
                }
                _ if dimension == 0 => break,
                _ => {
                    let size = size.value(rw);
                    let stride = stride.value(rw);
                    OpFoldResult::Dynamic(rw.value(MulI::of([stride, size])))
                }
            };
        }
        sizes.reverse();
        strides.reverse();
        let slice = Slice { offsets: List::from_slice(&[OpFoldResult::Static(0)]), sizes, strides };
        rw.replace_with(op, slice.draft::<ReinterpretCast>(op.source(rw), result.ty(rw)))
    }
);

fn load_size(rw: &mut Rewriter, shape: Value, dimension: usize) -> Value {
    let index = index_constant(rw, dimension as i64);
    let size = rw.value(Load::of([shape]).indices(&[index]));
    if size.ty(rw).is_index(rw) { size } else { rw.value(IndexCast::of([size]).result(rw.index_type())) }
}
