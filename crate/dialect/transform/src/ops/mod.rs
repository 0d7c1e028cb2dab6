//! The ops of schedules, each with what it does, and the families that they share.

mod buffers;
mod control;
mod debug;
mod fusion;
mod loops;
mod matchers;
mod navigation;
mod passes;
mod pattern_sets;
mod sizes;
mod split;
mod structured;
mod structured_matchers;
mod syntax;
mod tiling;
mod vectorize;

use irlab_ir::{Effect, EffectKind, OpSpec, Role, Slot};
use irlab_kit::prelude::*;
use irlab_linalg::linalg::Structured;
use irlab_syntax::ResultNames;

use crate::handles::{Item, Payload};
use crate::interpreter::*;
use crate::types::*;
pub use control::NamedSequence;

pub const ALL: &[&[OpSpec]] = &[
    buffers::OPS,
    control::OPS,
    debug::OPS,
    loops::OPS,
    matchers::OPS,
    navigation::OPS,
    passes::OPS,
    pattern_sets::OPS,
    pattern_sets::PLAIN,
    structured::OPS,
    structured_matchers::OPS,
    tiling::OPS,
    fusion::OPS,
    split::OPS,
    vectorize::OPS,
];

families! {
    /// Only looks at the payload, so it can go if its results are not used.
    Query { effects: only_looks, implements: Matches }

    /// Gives a handle for a handle, and leaves the payload alone.
    Navigation: Query {
        operands: { target: OpHandle }
        results: { result: OpHandle }
    }

    /// Consumes the handle that is its first operand.
    Consuming {
        operands: { target: OpHandle }
        implements: Consumes(|_, _, index| index == 0),
    }

    /// The same, with nothing but attributes in its syntax.
    Functional: Consuming { format: "$target attr-dict `:` functional-type(operands, results)" }

    /// Changes what is inside some ops, and keeps the handle to them.
    InPlace {
        operands: { target: OpHandle }
        format: "$target attr-dict `:` type($target)",
    }
}

keywords! {
    /// `propagate` or `suppress`
    Failures: 32 { Propagate = 1: "propagate", Suppress = 2: "suppress" }
}

property_kinds! {
    /// `true` or `false`
    BoolOrTrue -> bool = BoolOrFalse::decode, default: |cx| cx.bool_attr(true);
    /// a positive 64-bit integer
    OneOrMore -> i64 = |cx, attr| signless(cx, attr, 64).filter(|&number| number > 0),
        spelling: irlab_ir::Spelling::Untyped(|cx| cx.int_type(64)), default: |cx| cx.int_attr(cx.int_type(64), 1);
    /// an `array<i64: …>`
    Sizes -> List<i64> = I64Array::decode, spelling: irlab_ir::Spelling::Integers(64), default: |cx| cx.int_array(64, []);
    /// an array
    Attributes -> &'c [Attr] = Array::decode, default: no_elements;
    /// an array of 64-bit integers
    NumberList -> List<i64> = |cx, attr| Array::decode(cx, attr)?.iter().map(|&it| signless(cx, it, 64)).collect(), default: no_elements;
    /// an array of strings
    Strings -> List<Name> = |cx, attr| Array::decode(cx, attr)?.iter().map(|it| it.string(cx)).collect();
    /// a symbol reference
    Reference -> &'c SymbolRefAttr = |cx, attr| attr.get(cx);
}

fn no_elements(cx: &Context) -> Attr {
    ArrayAttr { elements: List::new() }.intern(cx)
}

fn only_looks(ir: &Ir, op: Op) -> List<Effect> {
    let made = op.results(ir).map(|result| Effect { kind: EffectKind::Allocate, on: Some(result) });
    // An op without results is there for its failure or its remark.
    let kind = if op.results(ir).len() == 0 { EffectKind::Write } else { EffectKind::Read };
    made.chain([Effect { kind, on: None }]).collect()
}

/// Names each group of results as its field is named.
const NAMED_GROUPS: ResultNames = ResultNames(|ir, op, position, name| {
    for (index, field) in op.def(ir).fields(Role::Result).iter().enumerate() {
        if op.field_range(ir, Slot { role: Role::Result, index }).next() == Some(position) {
            name.push_str(&field.name);
        }
    }
});

fn structured(ir: &Ir, op: Op) -> Matched<Structured> {
    Structured::of(ir, op).or_miss("that only applies to structured ops of linalg")
}

/// The result of a transformation that gives one op.
fn just(op: impl Into<Op>) -> Matched<Vec<Vec<Op>>> {
    Ok(vec![vec![op.into()]])
}

/// Checks that a handle is typed to ops of one name.
fn expect_handle_to(ir: &Ir, handle: Value, name: &str) -> Result {
    ensure!(
        is_handle_to(ir, handle.ty(ir), name),
        "needs a `!transform.op<\"{}\">` where it has {}",
        name,
        handle.ty(ir)
    );
    Ok(())
}

/// Checks that handles of some types can be given for those of others.
fn match_sorts(ir: &Ir, noun: &str, found: &[Type], other: &str, wanted: &[Type]) -> Result {
    ensure!(found.len() == wanted.len(), "has {}, but {} {}", count(found.len(), noun), other, wanted.len());
    for (&found, &wanted) in found.iter().zip(wanted) {
        ensure!(
            sort_of(ir, found) == sort_of(ir, wanted),
            "has the {} type {}, but {} {}, which implements another transform interface",
            noun,
            found,
            other,
            wanted
        );
    }
    Ok(())
}
