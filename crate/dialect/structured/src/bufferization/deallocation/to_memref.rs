//! `convert-bufferization-to-memref`

use irlab_base::arith::{MulI, index_constant};
use irlab_base::builtin::expand;
use irlab_kit::prelude::*;
use irlab_rewrite::{Legality, PassDef, PatternSet, Target};

use super::lower::{MADE, prepare_pattern};
use crate::bufferization::Duplicate;
use crate::bufferization::buffers::{buffer_type, cast};
use crate::memref::{self, Alloc, Alloca, Dim, Layout, Rank, Reshape, Store};
use crate::scf::build::accumulate;

pub const PASS: PassDef = PassDef::new(
    "convert-bufferization-to-memref",
    "Turn each `bufferization.clone` and `bufferization.dealloc` into ops of `memref`.",
    |_, _| Ok(Box::new(|rw, root, _| run(rw, root))),
)
.titled("ConvertBufferizationToMemRefPass")
.lowering(&["bufferization.clone", "bufferization.dealloc"], &["memref.alloc", "scf", "arith", "func"]);

fn run(rw: &mut Rewriter, root: Op) -> Result {
    let mut patterns = PatternSet::of(&[PATTERNS]);
    patterns.add(prepare_pattern(rw, root));
    let target = Target::default().with(Legality::Illegal, ["bufferization"]).with(Legality::Legal, MADE);
    expand(rw, root, &target, &patterns)
}

patterns!(
    /// clone(m)  =>  alloc, and a copy of m into it
    fn allocate_and_copy(rw: &mut Rewriter, op: Duplicate) -> Matched {
        let source = op.input(rw);
        let ty = op.output(rw).ty(rw);
        let target = match ty.get::<MemRefType>(rw.cx()) {
            Some(ranked) => allocate_ranked(rw, source, ty, ranked)?,
            None => allocate_unranked(rw, source, ty)?,
        };
        rw.create(memref::Copy::of([source, target]));
        rw.replace(op, [target])
    }
);

fn allocate_ranked(rw: &mut Rewriter, source: Value, ty: Type, wanted: &MemRefType) -> Matched<Value> {
    let plain = buffer_type(rw, ty, None, wanted.memory_space)?;
    let made = plain.get(rw).and_then(|plain| Layout::of(rw, plain));
    let fits = made.zip(Layout::of(rw, wanted)).is_some_and(|(made, wanted)| {
        made.numbers().zip(wanted.numbers()).all(|(made, wanted)| wanted == DYNAMIC || made == wanted)
    });
    require(fits, "a new buffer would not have the layout of the result")?;
    let mut sizes = List::new();
    for (dimension, _) in (0..).zip(&wanted.shape).filter(|&(_, &size)| size == DYNAMIC) {
        let index = index_constant(rw, dimension);
        sizes.push(rw.folded(Dim::of([source, index])));
    }
    let buffer = rw.value(Alloc::draft().sizes(&sizes).result(plain));
    cast(rw, buffer, ty)
}

/// A flat buffer with as many elements, seen with the shape of the source.
fn allocate_unranked(rw: &mut Rewriter, source: Value, ty: Type) -> Matched<Value> {
    let flat = |element, memory_space| MemRefType {
        shape: List::from_slice(&[DYNAMIC]),
        element,
        layout: None,
        memory_space,
    };
    let zero = index_constant(rw, 0);
    let one = index_constant(rw, 1);
    let rank = rw.value(Rank::of([source]));
    let shape = rw.value(Alloca::draft().sizes(&[rank]).result(flat(rw.index_type(), None).intern(rw)));
    let count = accumulate(rw, [zero, rank, one], one, |rw, dimension, count| {
        let size = rw.value(Dim::of([source, dimension]));
        rw.create(Store::of([size, shape]).indices(&[dimension]));
        rw.value(MulI::of([count, size]))
    });
    let plain = flat(ty.element_or_self(rw), memref::memory_space(rw, ty)).intern(rw);
    let buffer = rw.value(Alloc::draft().sizes(&[count]).result(plain));
    Ok(rw.value(Reshape::of([buffer, shape]).result(ty)))
}
