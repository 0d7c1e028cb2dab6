//! Finds what each node of a pattern stands for: down from the root through operands, then up
//! through users to the other ops, and last by the native constraints.

use std::ops::Range;

use irlab_ir::{Role, Slot};
use irlab_kit::prelude::*;
use irlab_rewrite::Miss;

use super::{Bindings, Entity, Group, Node, Operation, Program, Var, results_of};

/// How many users one match may try.
const MAX_TRIES: u32 = 100_000;

pub fn find(ir: &Ir, program: &Program, root: Op) -> Matched<Bindings> {
    let mut matcher = Matcher { ir, program, bound: vec![None; program.nodes.len()], tries: 0 };
    matcher.bind(program.root, Entity::Op(root))?;
    matcher.search()?;
    Ok(matcher.bound)
}

struct Matcher<'a> {
    ir: &'a Ir<'a>,
    program: &'a Program,
    bound: Bindings,
    tries: u32,
}

impl Matcher<'_> {
    fn bind(&mut self, var: Var, entity: Entity) -> Matched {
        if let Some(earlier) = &self.bound[var] {
            return require(*earlier == entity, "a variable would stand for two different things");
        }
        let ir = self.ir;
        let node = &self.program.nodes[var];
        self.bound[var] = Some(entity.clone());
        match (node, &entity) {
            (Node::Constant(wanted), _) => require(*wanted == entity, "a type or an attribute differs"),
            (&Node::Free(Some(types)), Entity::Values(values)) => {
                self.bind(types, Entity::Types(ir.types(values)))
            }
            (&Node::Free(Some(types)), Entity::Attr(attr)) => {
                let ty = attr.ty(ir).or_miss("an attribute has no type")?;
                self.bind(types, Entity::Types(List::from_slice(&[ty])))
            }
            (Node::Operation(operation), &Entity::Op(op)) => self.bind_op(operation, op),
            (&(Node::Result(source, _) | Node::Results(source, ..)), Entity::Values(values)) => {
                let op = values.first().and_then(|value| value.defining_op(ir));
                let op = op.or_miss("an operand is not the result of an op")?;
                self.bind(source, Entity::Op(op))?;
                require(results_of(ir, op, node) == Some(entity), "an operand is another result of its op")
            }
            _ => Ok(()),
        }
    }

    fn bind_op(&mut self, wanted: &Operation, op: Op) -> Matched {
        let ir = self.ir;
        if let Some(name) = wanted.name.as_deref().filter(|&name| name != op.name(ir)) {
            return Err(Miss(["an op is not `", name, "`"].concat().into()));
        }
        let parts =
            share(ir, op, Role::Operand, &wanted.operands).or_miss("the number of operands differs")?;
        for (group, part) in wanted.operands.iter().zip(parts) {
            self.bind(group.var, Entity::Values(List::from_slice(&op.operand_slice(ir)[part])))?;
        }
        for &(name, var) in &wanted.attributes {
            self.bind(var, Entity::Attr(attribute(ir, op, name).or_miss("an attribute is absent")?))?;
        }
        let parts = share(ir, op, Role::Result, &wanted.types).or_miss("the number of results differs")?;
        wanted.types.iter().zip(parts).try_for_each(|(group, part)| {
            self.bind(group.var, Entity::Types(List::from_slice(&op.result_types(ir)[part])))
        })
    }

    /// Binds the ops that only use what is matched so far, trying each user in turn.
    fn search(&mut self) -> Matched {
        let mut unbound = (0..self.program.first_change).filter(|&var| self.bound[var].is_none());
        let next = unbound.find_map(|var| {
            let known =
                self.program.operation(var)?.operands.iter().find_map(|group| match self.value(group.var) {
                    Some(Entity::Values(values)) => values.first().copied(),
                    _ => None,
                });
            Some((var, known?))
        });
        let Some((var, used)) = next else { return self.finish() };
        let before = self.bound.clone();
        for user in used.users(self.ir) {
            self.tries += 1;
            require(self.tries <= MAX_TRIES, "there are too many users to try")?;
            if self.bind(var, Entity::Op(user)).and_then(|()| self.search()).is_ok() {
                return Ok(());
            }
            self.bound.clone_from(&before);
        }
        miss("no user of a value matches")
    }

    /// What a node stands for, if that is known without a search or a call.
    fn value(&self, var: Var) -> Option<Entity> {
        self.bound[var].clone().or_else(|| match &self.program.nodes[var] {
            Node::Constant(entity) => Some(entity.clone()),
            node @ &(Node::Result(source, _) | Node::Results(source, ..)) => match self.bound[source] {
                Some(Entity::Op(op)) => results_of(self.ir, op, node),
                _ => None,
            },
            _ => None,
        })
    }

    fn finish(&mut self) -> Matched {
        for var in 0..self.program.first_change {
            let entity = match &self.program.nodes[var] {
                Node::Call { native, arguments, is_negated } => {
                    match (native.call(self.ir, arguments.iter().map(|&var| &self.bound[var])), is_negated) {
                        (Ok(_), true) => return Err(Miss(["`", native.name, "` holds"].concat().into())),
                        (Err(_), true) => Entity::Nothing,
                        (outcome, false) => outcome?,
                    }
                }
                _ => self.value(var).or_miss("a part of the pattern matches nothing")?,
            };
            require(*self.bound[var].get_or_insert(entity.clone()) == entity, "a computed value differs")?;
        }
        Ok(())
    }
}

fn attribute(ir: &Ir, op: Op, name: Name) -> Option<Attr> {
    let name = name.text(ir);
    // An unregistered op keeps all that stood between `<` and `>` as its one property.
    let opaque = || op.properties(ir).first().copied().flatten().filter(|_| !op.def(ir).is_registered());
    op.attribute(ir, &name).or_else(|| opaque()?.get::<DictionaryAttr>(ir)?.get(ir, &name))
}

/// Shares the operands or results of an op among groups. One range takes what the single values
/// leave. Several follow the op's fields, or else take one each.
fn share(ir: &Ir, op: Op, role: Role, groups: &[Group]) -> Option<List<Range<usize>>> {
    let total = op.count(ir, role);
    let ranges = groups.iter().filter(|group| group.is_range).count();
    if ranges > 0 && groups.len() == op.def(ir).fields(role).len() {
        let parts = List::from_iter((0..groups.len()).map(|index| op.field_range(ir, Slot { role, index })));
        if groups.iter().zip(&parts).all(|(group, part)| group.is_range || part.len() == 1) {
            return Some(parts);
        }
    }
    let rest = if ranges == 1 { total.checked_sub(groups.len() - 1)? } else { 1 };
    let mut end = 0;
    let parts = List::from_iter(groups.iter().map(|group| {
        let start = end;
        end += if group.is_range { rest } else { 1 };
        start..end
    }));
    (end == total).then_some(parts)
}
