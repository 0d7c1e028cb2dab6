use rustc_hash::FxHashMap;

use crate::{Block, Builder, Ir, List, Op, OpState, Place, Value};

/// What stands for each value and block in a copy. Anything else stands for itself.
#[derive(Default)]
pub struct Mapping {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
}

impl Mapping {
    pub fn insert(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    pub fn get(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }
}

impl Op {
    /// What it takes to make this op again, but for its regions.
    pub fn state(self, ir: &Ir) -> OpState {
        OpState {
            kind: self.kind(ir),
            operands: self.operands(ir),
            results: self.result_types(ir),
            successors: List::from_slice(self.successors(ir)),
            regions: List::new(),
            properties: List::from_slice(self.properties(ir)),
            attributes: List::from_slice(self.attributes(ir)),
        }
    }
}

impl Builder<'_> {
    /// Copies an op and all inside it to the current place, and adds the copies to `mapping`.
    pub fn clone_op(&mut self, root: Op, mapping: &mut Mapping) -> Op {
        let place = self.place;
        let loc = self.loc;
        let originals: Vec<Op> = root.pre_order(self).collect();
        let mut copies = Vec::with_capacity(originals.len());
        for &op in &originals {
            if op != root {
                self.place =
                    op.block(self).map_or(Place::Nowhere, |block| Place::End(mapping.blocks[&block]));
            }
            copies.push(self.clone_shell(op, mapping));
        }
        // Only now, because an operand may be defined further down.
        for (op, &copy) in originals.into_iter().zip(&copies) {
            let operands: List<Value> =
                op.operand_slice(self).iter().map(|&value| mapping.get(value)).collect();
            self.set_operands(copy, &operands);
        }
        self.place = place;
        self.loc = loc;
        copies[0]
    }

    /// Copies an op with empty blocks and the original's operands.
    fn clone_shell(&mut self, op: Op, mapping: &mut Mapping) -> Op {
        let mut state = op.state(self);
        for block in state.successors.iter_mut() {
            *block = *mapping.blocks.get(block).unwrap_or(block);
        }
        for region in List::from_slice(op.regions(self)) {
            let new_region = self.create_region();
            state.regions.push(new_region);
            for block in region.blocks(self).collect::<List<_>>() {
                let new_block = self.append_block(new_region, &[]);
                mapping.blocks.insert(block, new_block);
                for argument in block.arguments(self) {
                    let new = self.add_argument(new_block, argument.ty(self), argument.loc(self));
                    self.set_value_name(new, argument.name(self));
                    mapping.insert(argument, new);
                }
            }
        }
        self.loc = op.loc(self);
        let copy = self.create_op(&state);
        for (old, new) in op.results(self).zip(copy.results(self)) {
            self.set_value_name(new, old.name(self));
            mapping.insert(old, new);
        }
        copy
    }
}
