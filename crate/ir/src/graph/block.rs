//! Reading blocks and regions.

use std::iter::successors;

use crate::{Block, Id, Ir, List, Name, Op, Region, Role, Rule, Slot, Trait, Use, Value};

impl Block {
    #[inline]
    pub fn region(self, ir: &Ir) -> Option<Region> {
        ir.blocks[self].links.parent
    }

    #[inline]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        self.region(ir)?.parent(ir)
    }

    pub fn next(self, ir: &Ir) -> Option<Block> {
        ir.blocks[self].links.next
    }

    pub fn is_entry(self, ir: &Ir) -> bool {
        ir.blocks[self].links.previous.is_none()
    }

    /// The label that it had in the source, if names are kept.
    pub fn name(self, ir: &Ir) -> Option<Name> {
        ir.blocks[self].name
    }

    pub fn argument_slice<'a>(self, ir: &'a Ir) -> &'a [Value] {
        &ir.blocks[self].arguments
    }

    pub fn arguments(self, ir: &Ir) -> List<Value> {
        List::from_slice(self.argument_slice(ir))
    }

    pub fn argument(self, ir: &Ir, index: usize) -> Value {
        self.argument_slice(ir)[index]
    }

    pub fn first(self, ir: &Ir) -> Option<Op> {
        ir.blocks[self].first
    }

    pub fn last(self, ir: &Ir) -> Option<Op> {
        ir.blocks[self].last
    }

    /// The last op, if it is a terminator or could be one.
    pub fn terminator(self, ir: &Ir) -> Option<Op> {
        self.last(ir).filter(|op| op.def(ir).might_have(Trait::Terminator))
    }

    /// Whether the block holds exactly one op.
    pub fn has_one_op(self, ir: &Ir) -> bool {
        self.first(ir).is_some() && self.first(ir) == self.last(ir)
    }

    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> {
        successors(self.first(ir), |op| op.next(ir))
    }

    pub fn successors<'a>(self, ir: &'a Ir) -> &'a [Block] {
        self.last(ir).map_or(&[], |op| op.successors(ir))
    }

    /// Each branch to this block, the newest first.
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> {
        ir.successors.of(self).map(|id| {
            let op = ir.successors.user(id);
            Use { op, index: id.index() - ir.flow(op).successors.indices().start }
        })
    }

    /// The block of each branch to this one, so the same block may come twice.
    pub fn predecessors(self, ir: &Ir) -> impl Iterator<Item = Block> {
        self.uses(ir).filter_map(|branch| branch.op.block(ir))
    }

    /// The branch to this block, if there is exactly one.
    pub fn only_use(self, ir: &Ir) -> Option<Use> {
        let mut uses = self.uses(ir);
        uses.next().filter(|_| uses.next().is_none())
    }
}

impl Region {
    #[inline]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        ir.regions[self].parent
    }

    /// Its place among the regions of its op.
    pub fn position(self, ir: &Ir) -> usize {
        ir.regions[self].index as usize
    }

    pub fn entry(self, ir: &Ir) -> Option<Block> {
        ir.regions[self].first
    }

    pub fn is_empty(self, ir: &Ir) -> bool {
        self.entry(ir).is_none()
    }

    /// The block of a region that has exactly one.
    pub fn only_block(self, ir: &Ir) -> Option<Block> {
        self.entry(ir).filter(|entry| entry.next(ir).is_none())
    }

    pub fn blocks(self, ir: &Ir) -> impl Iterator<Item = Block> {
        successors(self.entry(ir), |block| block.next(ir))
    }

    /// The ops of all its blocks, without those nested in them.
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.blocks(ir).flat_map(|block| block.ops(ir))
    }

    /// Whether `other` is this region or lies inside it.
    pub fn contains(self, ir: &Ir, other: Region) -> bool {
        successors(Some(other), |region| region.parent(ir)?.region(ir)).any(|region| region == self)
    }

    /// Whether its op allows it more than one block.
    pub fn may_branch(self, ir: &Ir) -> bool {
        self.parent(ir).is_none_or(|op| {
            let mut fields = op.def(ir).fields(Role::Region).iter().enumerate();
            let own = fields.find(|&(index, _)| {
                op.field_range(ir, Slot { role: Role::Region, index }).contains(&self.position(ir))
            });
            !op.has(ir, Trait::GraphRegions)
                && own.is_none_or(|(_, field)| !matches!(field.rule, Rule::Blocks(_, ..=1)))
        })
    }

    /// Whether a value must be defined before it is used here. That is not so in a graph region,
    /// nor in the single block of an op that could have one.
    pub fn is_ordered(self, ir: &Ir) -> bool {
        let may_be_graph = |op: Op| op.def(ir).might_have(Trait::GraphRegions);
        self.only_block(ir).is_none() || !self.parent(ir).is_some_and(may_be_graph)
    }
}
