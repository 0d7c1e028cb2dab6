//! `sccp`: replaces the values that the data flow shows to be constants.

use irlab_ir::OpKind;
use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, Statistics};
use rustc_hash::FxHashMap;

use crate::dataflow::{Analysis, Outcome, solve};

pub const PASS: PassDef = PassDef::new(
    "sccp",
    "Propagate constants through branches, regions and calls, ignoring paths that cannot be taken.",
    |_, _| Ok(Box::new(run)),
)
.titled("SCCP");

struct Constants;

impl Analysis for Constants {
    /// The constant, with a kind of op whose dialect can make it.
    type State = Option<(Attr, OpKind)>;

    fn unknown(_: &Ir, _: Value) -> Self::State {
        None
    }

    fn join(_: &Ir, _: Value, old: Self::State, new: Self::State) -> Self::State {
        old.filter(|old| new.is_some_and(|new| old.0 == new.0))
    }

    fn constant(_: &Ir, _: Value, state: Self::State) -> Option<Attr> {
        state.map(|(constant, _)| constant)
    }

    fn results(folder: &Folder, op: Op, _: &[Self::State]) -> Option<List<Outcome<Self::State>>> {
        let Folded::Results(known) = folder.fold(op)? else { return None };
        let outcome = |known| match known {
            Known::Constant(constant) => Outcome::Is(Some((constant, op.kind(folder)))),
            Known::Value(value) => Outcome::SameAs(value),
        };
        Some(known.into_iter().map(outcome).collect())
    }
}

fn run(rw: &mut Rewriter, root: Op, _: &mut Statistics) -> Result {
    let states = solve::<Constants>(rw, root);
    let mut made = FxHashMap::default();
    let mut replace = |rw: &mut Rewriter<'_>, value: Value, home: Block| {
        let Some(Some((constant, kind))) = states.get(value) else { return false };
        let found = rw
            .transaction("propagate-constant", |rw| constant_in(rw, &mut made, home, kind, constant, value));
        found.is_ok()
    };
    let mut blocks: Vec<(Block, Block)> = Vec::new();
    add_blocks(rw, root, None, &mut blocks);
    while let Some((block, home)) = blocks.pop() {
        for op in Vec::from_iter(block.ops(rw).filter(|&op| !is_written_in_other_type(rw, op))) {
            let replaced = op.results(rw).filter(|&result| replace(rw, result, home)).count();
            if replaced > 0 && replaced == op.results(rw).len() && op.is_removable(rw) {
                rw.step("erase-dead-op", |rw| rw.erase(op));
            } else {
                add_blocks(rw, op, Some(home), &mut blocks);
            }
        }
        for argument in block.arguments(rw) {
            replace(rw, argument, home);
        }
    }
    Ok(())
}

/// Whether an op is a constant whose attribute has another type than its result. It keeps its text.
fn is_written_in_other_type(ir: &Ir, op: Op) -> bool {
    let written = || op.properties(ir).first().copied().flatten()?.ty(ir);
    op.has(ir, Trait::ConstantLike) && written().is_some_and(|ty| ty != op.result_at(ir, 0).ty(ir))
}

/// Adds each block of an op, with the block in which its constants go.
fn add_blocks(ir: &Ir, op: Op, home: Option<Block>, blocks: &mut Vec<(Block, Block)>) {
    let home = home.filter(|_| !op.def(ir).might_have(Trait::IsolatedFromAbove));
    for region in op.regions(ir) {
        let start = blocks.len();
        blocks.extend(region.blocks(ir).filter_map(|block| Some((block, home.or(region.entry(ir))?))));
        blocks[start..].reverse();
    }
}

/// Gives the uses of a value to the one op for its constant.
fn constant_in(
    rw: &mut Rewriter,
    made: &mut FxHashMap<(Block, Name, Attr, Type), Value>,
    home: Block,
    kind: OpKind,
    constant: Attr,
    value: Value,
) -> Matched {
    let cx = rw.cx();
    let ty = value.ty(rw);
    let key = |kind: OpKind| (home, cx.name(kind.def(cx).dialect()), constant, ty);
    if !made.contains_key(&key(kind)) {
        rw.use_loc(value.loc(rw).with_attribute(UnknownLoc {}.intern(cx)));
        rw.set_place(Place::Start(home));
        let hook = cx.dialect(kind.def(cx).dialect()).and_then(|dialect| dialect.interfaces.get());
        let op = hook
            .and_then(|Materialize(make)| make(rw, constant, ty))
            .or_miss("no op can hold the constant")?;
        let kept = *made.entry(key(op.kind(rw))).or_insert(op.result_at(rw, 0));
        made.insert(key(kind), kept);
        if kept != op.result_at(rw, 0) {
            rw.erase(op);
        }
    }
    rw.replace_value(value, made[&key(kind)]);
    Ok(())
}
