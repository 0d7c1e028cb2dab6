//! Changing ops and values in place.

use crate::graph::UseId;
use crate::{Attr, Block, Builder, Change, Id, List, Loc, Name, Op, Role, Slot, Swap, Type, Use, Value};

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
            values.iter().enumerate().for_each(|(index, &value)| self.set_operand(op, index, value));
        } else {
            let new = self.ir.operands.allocate(op, values);
            self.change(Change::Operands(op, Swap { old: self.ops[op].operands, new }));
        }
    }

    /// Sets the operands that become the arguments of a branch's successor.
    pub fn set_forwarded(&mut self, op: Op, successor: usize, values: &[Value]) {
        let (Some(forwarding), Some(range)) = (op.forwarding(self, successor), op.forwarded(self, successor))
        else {
            return;
        };
        let growth = values.len() as i64 - range.len() as i64;
        let old = op.operand_slice(self);
        self.set_operands(op, &[&old[..range.start], values, &old[range.end..]].concat());
        let def = op.def(self);
        let Slot { index: field, .. } = forwarding.operands;
        let share =
            forwarding.share.and_then(|(name, share)| Some((def.property_index(name.as_bytes())?, share)));
        let field = def.sizes_property(Role::Operand).map(|property| (property, field));
        for (property, grown) in share.into_iter().chain(field) {
            let cx = self.cx();
            let sizes = op.properties(self)[property].and_then(|sizes| sizes.int_array(cx, 32));
            let sizes = sizes.into_iter().flatten().enumerate();
            let sizes = sizes.map(|(index, size)| if index == grown { size + growth } else { size });
            self.set_property(op, property, Some(cx.int_array(32, sizes)));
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
        chosen.into_iter().for_each(|Use { op, index }| self.set_operand(op, index, new));
    }

    pub(crate) fn set_property(&mut self, op: Op, index: usize, new: Option<Attr>) {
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
