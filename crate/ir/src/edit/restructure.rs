//! Moving, replacing and erasing.

use crate::{Block, Builder, Change, Op, Owner, Place, Region, Step, Swap, Value, Walk};

impl Builder<'_> {
    pub fn move_op(&mut self, op: Op, place: Place) {
        let old = Place::After(op).resolve(self);
        let new = place.resolve(self);
        if new == old || new.is_some_and(|(_, next)| next == Some(op)) {
            return;
        }
        if self.place == Place::Before(op) {
            self.place = Place::of(old);
        }
        self.ir.place_op(op, new);
        self.record(Change::OpPlace(op, Swap { old, new }));
    }

    /// Erases an op and all inside it. The caller sees to it that no use of its results remains.
    pub fn erase(&mut self, op: impl Into<Op>) {
        self.erase_op(op.into());
    }

    fn erase_op(&mut self, root: Op) {
        let mut walk = Walk::new(root);
        while let Some(step) = walk.step(self) {
            if let Step::Exit(op) = step
                && op.is_alive(self)
            {
                self.ir.set_alive(op, false);
                self.record(Change::Alive(op, Swap { old: true, new: false }));
            }
        }
        self.move_op(root, Place::Nowhere);
    }

    /// Gives the uses of `old` to `new`, which takes its place.
    pub fn replace_value(&mut self, old: Value, new: Value) {
        self.replace_uses(old, new);
        self.inherit(old, new);
    }

    /// If `new` has no name it takes over that of `old`, and its op takes over the origins.
    pub fn inherit(&mut self, old: Value, new: Value) {
        self.set_value_name(new, new.name(self).or(old.name(self)));
        if let Owner::Op(heir) = new.owner(self) {
            let loc = self.with_origins(heir.loc(self), old.loc(self));
            self.set_loc(heir, loc);
        }
    }

    /// Replaces each result of `op` by one of `values`, and erases it.
    pub fn replace_op(&mut self, op: Op, values: &[Value]) {
        self.tell_replaced(op, values, false);
        for (result, &value) in op.results(self).zip(values) {
            self.replace_value(result, value);
        }
        self.erase_op(op);
    }

    /// Moves a block into `region`, before another block or to the end.
    pub fn move_block(&mut self, block: Block, region: Region, before: Option<Block>) {
        if before != Some(block) {
            self.place_block(block, Some((region, before)));
        }
    }

    fn place_block(&mut self, block: Block, new: Option<(Region, Option<Block>)>) {
        let old = block.region(self).map(|region| (region, block.next(self)));
        self.change(Change::BlockPlace(block, Swap { old, new }));
    }

    /// Moves all blocks of `from` into `to`, before a block or to the end.
    pub fn move_blocks(&mut self, from: Region, to: Region, before: Option<Block>) {
        while from != to
            && let Some(block) = from.entry(self)
        {
            self.move_block(block, to, before);
        }
    }

    /// Erases a block and its ops. The caller sees to it that nothing outside refers to them.
    pub fn erase_block(&mut self, block: Block) {
        while let Some(op) = block.last(self) {
            self.erase_op(op);
        }
        self.place_block(block, None);
    }

    /// Removes the arguments of a block that `remove` picks by position. They must have no uses.
    pub fn erase_arguments(&mut self, block: Block, remove: impl Fn(usize) -> bool) {
        for (index, value) in block.arguments(self).into_iter().enumerate().rev() {
            if remove(index) {
                self.change(Change::Argument(block, value, Swap { old: Some(index as u32), new: None }));
            }
        }
    }

    /// Moves the ops of `block` to `place` in another block, puts `arguments` for its own, and erases it.
    pub fn inline_block(&mut self, block: Block, place: Place, arguments: &[Value]) {
        for (old, &new) in block.arguments(self).into_iter().zip(arguments) {
            self.replace_uses(old, new);
        }
        self.move_ops_from(block.first(self), Place::of(place.resolve(self)));
        self.erase_block(block);
    }

    /// Cuts the block of `op` in two before it, and gives both parts. The first has the block's
    /// arguments and predecessors. Whichever is shorter is the new block, so that cutting a long block
    /// again and again takes linear time.
    pub fn split_block(&mut self, op: Op) -> (Block, Block) {
        let new = self.create_block();
        let Some((old, region)) = op.block(self).zip(op.region(self)) else { return (new, new) };
        let mut back = op.previous(self);
        let mut forth = Some(op);
        while let Some((earlier, later)) = back.zip(forth) {
            back = earlier.previous(self);
            forth = later.next(self);
        }
        if forth.is_none() {
            self.move_block(new, region, old.next(self));
            self.move_ops_from(Some(op), Place::End(new));
            return (old, new);
        }
        self.move_block(new, region, Some(old));
        while let Some(first) = old.first(self).filter(|&first| first != op) {
            self.move_op(first, Place::End(new));
        }
        let arguments = old.arguments(self);
        self.erase_arguments(old, |_| true);
        for (position, argument) in (0..).zip(arguments) {
            self.change(Change::Argument(new, argument, Swap { old: None, new: Some(position) }));
        }
        while let Some(branch) = { old.uses(self).next() } {
            self.set_successor(branch.op, branch.index, new);
        }
        self.set_block_name(new, old.name(self));
        self.set_block_name(old, None);
        (new, old)
    }

    fn move_ops_from(&mut self, mut next: Option<Op>, place: Place) {
        while let Some(op) = next {
            next = op.next(self);
            self.move_op(op, place);
        }
    }
}
