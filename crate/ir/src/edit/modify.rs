//! Changing ops and values in place.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::graph::UseId;
use crate::{Attr, Block, Builder, Change, Id, List, Loc, Name, Op, Role, Swap, Type, Use, Value};

impl Builder<'_> {
    pub fn set_operand(&mut self, op: impl Into<Op>, index: usize, value: Value) {
        let op = op.into();
        if op.operand(self, index) != value {
            self.redirect(UseId::from_index(self.ops[op].operands.indices().start + index), value);
        }
    }

    fn redirect(&mut self, id: UseId, value: Value) {
        let swap = Swap { old: self.operands.place(id), new: (value, None) };
        self.change(Change::Operand(self.operands.user(id), id, swap));
    }

    /// Sets all operands, leaving the sizes of their fields to the caller.
    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        if values.len() == op.count(self, Role::Operand) {
            for (index, &value) in values.iter().enumerate() {
                self.set_operand(op, index, value);
            }
        } else {
            let new = self.ir.operands.allocate(op, values);
            self.change(Change::Operands(op, Swap { old: self.ops[op].operands, new }));
        }
    }

    /// Sets the operands that become the arguments of the successor of each of these branches. An op is
    /// changed once, however many of its successors are listed.
    pub fn set_forwarded(&mut self, changes: impl IntoIterator<Item = (Use, List<Value>)>) {
        let mut ops = Vec::new();
        let mut by_op = FxHashMap::<Op, Vec<(usize, List<Value>)>>::default();
        for (Use { op, index }, values) in changes {
            let own = by_op.entry(op).or_default();
            if own.is_empty() {
                ops.push(op);
            }
            own.push((index, values));
        }
        for op in ops {
            self.set_forwarded_of(op, by_op.remove(&op).unwrap_or_default());
        }
    }

    fn set_forwarded_of(&mut self, op: Op, mut changes: Vec<(usize, List<Value>)>) {
        changes.sort_by_cached_key(|&(successor, _)| successor);
        let def = op.def(self);
        let old = op.operand_slice(self);
        let mut operands = Vec::new();
        let mut copied = 0;
        // The properties that hold sizes, by their index.
        let mut sizes = BTreeMap::<usize, Vec<i64>>::new();
        for (successor, values) in changes {
            let Some(forwarding) = op.forwarding(self, successor) else { continue };
            let Some(range) = op.forwarded(self, successor) else { continue };
            operands.extend_from_slice(&old[copied..range.start]);
            operands.extend_from_slice(&values);
            copied = range.end;

            let share = forwarding
                .share
                .and_then(|(name, share)| Some((def.property_index(name.as_bytes())?, share)));
            let field =
                def.sizes_property(Role::Operand).map(|property| (property, forwarding.operands.index));
            for (property, grown) in share.into_iter().chain(field) {
                let current = || op.properties(self)[property]?.int_array(self, 32);
                let list = sizes.entry(property).or_insert_with(|| current().into_iter().flatten().collect());
                list[grown] += values.len() as i64 - range.len() as i64;
            }
        }
        operands.extend_from_slice(&old[copied..]);
        self.set_operands(op, &operands);
        for (property, list) in sizes {
            self.set_property(op, property, Some(self.int_array(32, list)));
        }
    }

    pub fn set_successor(&mut self, op: Op, index: usize, block: Block) {
        if op.successors(self)[index] != block {
            let id = UseId::from_index(self.flow(op).successors.indices().start + index);
            self.change(Change::Successor(
                op,
                id,
                Swap { old: self.successors.place(id), new: (block, None) },
            ));
        }
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        while old != new
            && let Some(id) = self.operands.first(old)
        {
            self.redirect(id, new);
        }
    }

    /// Makes the uses of `old` that `choose` picks uses of `new`.
    pub fn replace_uses_where(&mut self, old: Value, new: Value, choose: impl Fn(&crate::Ir, Use) -> bool) {
        let chosen: List<Use> = old.uses(self).filter(|&found| choose(self, found)).collect();
        for Use { op, index } in chosen {
            self.set_operand(op, index, new);
        }
    }

    /// Sets a property by its place in the definition.
    pub fn set_property(&mut self, op: Op, index: usize, new: Option<Attr>) {
        let old = op.properties(self)[index];
        if old != new {
            self.change(Change::Property(op, index as u32, Swap { old, new }));
        }
    }

    /// Sets or removes the property of this name, or else the entry of the op's dictionary.
    pub fn set_attribute(&mut self, op: Op, name: &str, value: Option<Attr>) {
        if let Some(index) = op.def(self).property_index(name.as_bytes()) {
            return self.set_property(op, index, value);
        }
        let name = self.name(name);
        let others = op.attributes(self).iter().copied().filter(|&(other, _)| other != name);
        let entries: List<_> = others.chain(value.map(|value| (name, value))).collect();
        self.set_dictionary(op, (!entries.is_empty()).then(|| self.dictionary(entries)));
    }

    /// Sets all attributes that are not properties.
    pub fn set_dictionary(&mut self, op: Op, new: Option<Attr>) {
        if op.dictionary(self) != new {
            self.change(Change::Attributes(op, Swap { old: op.dictionary(self), new }));
        }
    }

    pub fn set_loc(&mut self, op: Op, new: Loc) {
        if op.loc(self) != new {
            self.change(Change::OpLoc(op, Swap { old: op.loc(self), new }));
        }
    }

    pub fn set_argument_loc(&mut self, argument: Value, new: Loc) {
        if argument.loc(self) != new {
            self.change(Change::ArgumentLoc(argument, Swap { old: argument.loc(self), new }));
        }
    }

    pub fn set_type(&mut self, value: Value, new: Type) {
        if value.ty(self) != new {
            self.change(Change::Type(value, Swap { old: value.ty(self), new }));
        }
    }

    /// Changes the body of a recursive type, for all its uses.
    pub fn replace_body(&mut self, ty: Type, body: Type) -> crate::Result {
        match ty.body(self) {
            Some(old) if old != body => {
                self.change(Change::Body(ty, Swap { old: Some(old), new: Some(body) }))
            }
            _ => self.set_body(ty, body)?,
        }
        Ok(())
    }

    pub fn set_value_name(&mut self, value: Value, new: Option<Name>) {
        if value.name(self) != new {
            self.change(Change::ValueName(value, Swap { old: value.name(self), new }));
        }
    }

    pub fn set_block_name(&mut self, block: Block, new: Option<Name>) {
        if block.name(self) != new {
            self.change(Change::BlockName(block, Swap { old: block.name(self), new }));
        }
    }
}
