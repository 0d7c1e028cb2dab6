//! Whether two ops compute the same, whatever their locations, and the names of the symbols that they define.

use std::hash::{Hash, Hasher};

use irlab_ir::{Ir, List, Op, SYMBOL_NAME, Trait, Value};
use rustc_hash::{FxHashMap, FxHasher};

/// How many of the ops inside an op go into its digest.
const NESTED_OPS: usize = 16;

/// Equal for equivalent ops.
pub fn digest(ir: &Ir, op: Op) -> u64 {
    let mut hasher = FxHasher::default();
    (op.kind(ir), op.dictionary(ir)).hash(&mut hasher);
    for operand in normal(ir, op, op.operands(ir)).iter() {
        operand.hash(&mut hasher);
    }
    for property in op.properties(ir).iter() {
        property.hash(&mut hasher);
    }
    for result in op.results(ir) {
        result.ty(ir).hash(&mut hasher);
    }
    if !op.regions(ir).is_empty() {
        let is_outer = |value: &&Value| {
            value.block(ir).and_then(|block| block.parent(ir)).is_none_or(|parent| !op.contains(ir, parent))
        };
        for inner in op.pre_order(ir).skip(1).take(NESTED_OPS) {
            (inner.kind(ir), inner.properties(ir)).hash(&mut hasher);
            for value in normal(ir, inner, inner.operands(ir)).iter().filter(is_outer) {
                value.hash(&mut hasher);
            }
        }
    }
    hasher.finish()
}

/// The same for an op that uses no value from outside, from all the ops inside it.
pub fn whole_digest(ir: &Ir, root: Op) -> u64 {
    let mut hasher = FxHasher::default();
    for op in root.pre_order(ir) {
        outline(ir, op).hash(&mut hasher);
    }
    hasher.finish()
}

pub fn are_equivalent(ir: &Ir, first: Op, second: Op) -> bool {
    if first.has(ir, Trait::BoundToParent) && first.block(ir) != second.block(ir) {
        return false;
    }
    if first.regions(ir).is_empty() {
        return have_one_outline(ir, first, second)
            && normal(ir, first, first.operands(ir)) == normal(ir, second, second.operands(ir));
    }
    let pairs = || first.pre_order(ir).zip(second.pre_order(ir));
    let mut values = FxHashMap::default();
    let mut blocks = FxHashMap::default();
    for (ours, theirs) in pairs() {
        if !have_one_outline(ir, ours, theirs) {
            return false;
        }
        values.extend(ours.results(ir).zip(theirs.results(ir)));
        for (ours, theirs) in ours.regions(ir).iter().zip(theirs.regions(ir)) {
            let outline =
                |block: irlab_ir::Block| (block.ops(ir).count(), ir.types(block.argument_slice(ir)));
            if !ours.blocks(ir).map(outline).eq(theirs.blocks(ir).map(outline)) {
                return false;
            }
            for (ours, theirs) in ours.blocks(ir).zip(theirs.blocks(ir)) {
                blocks.insert(ours, theirs);
                values.extend(ours.arguments(ir).into_iter().zip(theirs.arguments(ir)));
            }
        }
    }
    pairs().all(|(ours, theirs)| {
        let operands: List<Value> =
            ours.operand_slice(ir).iter().map(|value| *values.get(value).unwrap_or(value)).collect();
        let successors = ours.successors(ir).iter().map(|block| blocks.get(block).unwrap_or(block));
        normal(ir, ours, operands) == normal(ir, theirs, theirs.operands(ir))
            && successors.eq(theirs.successors(ir))
    })
}

/// The operands in an order that is the same for all that the op does not tell apart.
fn normal(ir: &Ir, op: Op, mut operands: List<Value>) -> List<Value> {
    match &mut operands[..] {
        _ if !op.has(ir, Trait::Commutative) => {}
        [lhs, rhs] => (*lhs, *rhs) = (*lhs.min(rhs), *lhs.max(rhs)),
        all => all.sort(),
    }
    operands
}

fn outline(ir: &Ir, op: Op) -> impl Hash + Eq {
    let mut properties = List::from_slice(op.properties(ir));
    if op.interface::<irlab_kit::function::IsFunction>(ir).is_some()
        && let Some(name) = op.def(ir).property_index(SYMBOL_NAME.as_bytes())
    {
        properties[name] = None;
    }
    (op.kind(ir), properties, op.dictionary(ir), op.result_types(ir), op.regions(ir).len())
}

fn have_one_outline(ir: &Ir, first: Op, second: Op) -> bool {
    outline(ir, first) == outline(ir, second)
}
