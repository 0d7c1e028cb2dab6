//! Makes the new ops of a rewrite, and finds the types of their results.

use irlab_ir::{Arity, Role, Slot};
use irlab_kit::prelude::*;
use irlab_rewrite::Miss;

use super::rewriter::{Done, Run, check_length};
use super::{Entity, Group, Node, Operation, Var};
use crate::dialects::pdl::infers_results;

impl Run<'_, '_> {
    pub(super) fn create(&mut self, var: Var, operation: &Operation) -> Done<Op> {
        let cx = self.rw.cx();
        let mut state = OpState::new(cx, cx.op_kind(operation.name.as_deref().unwrap_or_default()));
        let def = state.kind.def(cx);
        let mut groups = Vec::new();
        for group in &operation.operands {
            groups.push(self.values(&[group.var])?);
        }
        state.operands = groups.iter().flatten().copied().collect();
        check_length(state.operands.len())?;
        let sizes = groups.iter().map(|group| group.len() as i64);
        if let Some(property) = def.sizes_property(Role::Operand) {
            state.properties[property] = Some(cx.int_array(32, sizes));
        }
        for &(name, var) in &operation.attributes {
            let Some(Entity::Attr(value)) = self.bound[var] else {
                return Err(Miss("an attribute is not known".into()).into());
            };
            state.set(cx, name.bytes(cx), value);
        }
        self.set_results(var, &operation.types, &mut state)?;
        // No text could state such a type.
        let types = self.rw.types(&state.operands).into_iter().chain(state.results.iter().copied());
        let is_typed = types.into_iter().all(|ty| !ty.is::<UnknownType>(cx));
        require(is_typed, "the new op would have an operand or a result whose type is not known")?;
        let regions = def.fields(Role::Region).iter().filter(|field| field.arity == Arity::One);
        state.regions = regions.map(|_| self.rw.create_region()).collect();

        let op = self.rw.create_op(&state);
        // The terminator that it replaces stays until the conversion ends.
        if let Some(block) = op.block(self.rw).filter(|_| self.is_conversion && def.has(Trait::Terminator)) {
            self.rw.move_op(op, Place::End(block));
        }
        self.made.push(op);
        self.bind_result_types(op, &operation.types);
        Ok(op)
    }

    /// Gives the variables among the result types of a new op, that had no meaning yet, those that it got.
    fn bind_result_types(&mut self, op: Op, groups: &[Group]) {
        let types = op.result_types(self.rw);
        let length = |group: &Group| match &self.bound[group.var] {
            Some(Entity::Types(known)) => Some(known.len()),
            _ => (!group.is_range).then_some(1),
        };
        let lengths: Vec<Option<usize>> = groups.iter().map(length).collect();
        // The first open range takes what the others leave.
        let mut spare = types.len().saturating_sub(lengths.iter().flatten().sum());
        let mut start = 0;
        for (group, length) in groups.iter().zip(lengths) {
            let end = start + length.unwrap_or_else(|| std::mem::take(&mut spare));
            if let Some(own) = types.get(start..end) {
                self.bound[group.var].get_or_insert_with(|| Entity::Types(List::from_slice(own)));
            }
            start = end;
        }
    }

    /// The types are those given, or those that the op's definition implies, or those of the op
    /// that it replaces.
    fn set_results(&mut self, var: Var, given: &[Group], state: &mut OpState) -> Done {
        let cx = self.rw.cx();
        let def = state.kind.def(cx);
        let groups = given.iter().map(|group| self.types(&[group.var])).collect::<Done<Option<Vec<_>>>>()?;
        if let Some(groups) = groups.filter(|groups| !groups.is_empty()) {
            if let Some(property) = def.sizes_property(Role::Result) {
                let sizes = cx.int_array(32, groups.iter().map(|group| group.len() as i64));
                state.properties[property].get_or_insert(sizes);
            }
            state.results = groups.into_iter().flatten().collect();
        } else if let Some(types) = implied_results(self.rw, state) {
            state.results = types;
        } else if let Some(old) = self.replaced_by(var) {
            for ty in old.result_types(self.rw) {
                state.results.extend(if self.is_conversion {
                    self.rw.converted_types(ty)?
                } else {
                    [ty][..].into()
                });
            }
        }
        Ok(())
    }

    fn replaced_by(&self, var: Var) -> Option<Op> {
        self.program.nodes.iter().find_map(|node| match node {
            Node::Replace(old, new) if new[..] == [var] => self.op(*old).ok(),
            _ => None,
        })
    }
}

fn implied_results(ir: &Ir, state: &OpState) -> Option<List<Type>> {
    let def = Some(state.kind.def(ir)).filter(|def| def.is_registered() && infers_results(def))?;
    let known = |Slot { role, index }| match role {
        Role::Property => state.properties[index]?.ty(ir),
        Role::Operand if def.fields(role)[..=index].iter().all(|field| field.arity == Arity::One) => {
            state.operands.get(index).map(|value| value.ty(ir))
        }
        _ => None,
    };
    (0..def.fields(Role::Result).len())
        .map(|index| def.implied_type(ir, Slot { role: Role::Result, index }, &known))
        .collect()
}
