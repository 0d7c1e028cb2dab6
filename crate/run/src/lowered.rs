//! Runs ops as what they lower to. The lowering works on a copy, so the program itself stays as it is.

use irlab_ir::{Block, Builder, Change, Ir, List, Listener, Op, Place, Text, Value};
use rustc_hash::FxHashMap;

/// The interface of an op that has no [`Meaning`](crate::Meaning) of its own. The function lowers it and all its
/// like inside a root, without folding them, and gives those that are left, each with the reason.
pub struct MeaningByLowering(pub fn(&mut Builder, Op) -> Vec<(Op, Text)>);

pub(crate) struct Lowered<'c> {
    pub builder: Builder<'c>,
    pub root: Op,
    pub refusals: FxHashMap<Op, Text>,
    /// What stands for the value that was to be followed.
    pub followed: Option<Value>,
}

/// Hears which values stand for the results of each op.
#[derive(Default)]
struct Successors(FxHashMap<Op, List<Value>>);

impl Listener for Successors {
    fn changed(&mut self, _: &Ir, _: &Change) {}

    fn replaced(&mut self, op: Op, values: &[Value], _: bool) {
        self.0.insert(op, values.into());
    }
}

impl<'c> Lowered<'c> {
    /// `None` if no op needs it.
    pub fn of(ir: &Ir<'c>, root: Op, followed: Option<Value>) -> Option<Self> {
        root.pre_order(ir).find(|op| op.interface::<MeaningByLowering>(ir).is_some())?;
        let mut builder = Builder::new(ir.cx());
        let (root, values) = copy(ir, root, &mut builder);
        let mut refusals = FxHashMap::default();
        let (_, successors) = builder.listening(Successors::default(), |builder| {
            for op in Vec::from_iter(root.pre_order(builder)) {
                if let Some(MeaningByLowering(lower)) = op.interface(builder)
                    && op.is_alive(builder)
                    && !refusals.contains_key(&op)
                {
                    refusals.extend(lower(builder, root));
                }
            }
        });
        let successors = successors.unwrap_or_default().0;
        let next = |value: &Value| {
            let op = value.defining_op(&builder).filter(|op| !op.is_alive(&builder))?;
            successors.get(&op)?.get(value.position(&builder)).copied()
        };
        let followed =
            std::iter::successors(followed.and_then(|value| values.get(&value).copied()), next).last();
        Some(Self { builder, root, refusals, followed })
    }
}

/// Copies an op into other IR of the same context, and gives the copy of each value too.
fn copy(ir: &Ir, root: Op, builder: &mut Builder) -> (Op, FxHashMap<Value, Value>) {
    let mut values = FxHashMap::default();
    let mut blocks = FxHashMap::<Block, Block>::default();
    let mut copies = Vec::new();
    for op in root.pre_order(ir) {
        let loc = op.span(ir).map(|span| builder.loc_of(span));
        builder.use_loc(loc.unwrap_or(builder.current_loc()));
        let mut state = op.state(ir);
        state.operands.clear();
        state.successors = state.successors.iter().filter_map(|block| blocks.get(block).copied()).collect();
        for region in op.regions(ir) {
            let new_region = builder.create_region();
            state.regions.push(new_region);
            for block in region.blocks(ir) {
                let new_block = builder.append_block(new_region, &ir.types(block.argument_slice(ir)));
                values.extend(block.arguments(ir).into_iter().zip(new_block.arguments(builder)));
                blocks.insert(block, new_block);
            }
        }
        builder.set_place(
            op.block(ir)
                .and_then(|block| blocks.get(&block))
                .map_or(Place::Nowhere, |&block| Place::End(block)),
        );
        let copy = builder.create_op(&state);
        values.extend(op.results(ir).zip(copy.results(builder)));
        copies.push((op, copy));
    }
    // Only now, because an operand may be defined further down.
    for &(op, copy) in &copies {
        let operand = |value: &Value| {
            values
                .get(value)
                .copied()
                .unwrap_or_else(|| builder.create_placeholder(value.ty(ir), builder.current_loc()))
        };
        let operands = List::from_iter(op.operand_slice(ir).iter().map(operand));
        builder.set_operands(copy, &operands);
    }
    (copies[0].1, values)
}
