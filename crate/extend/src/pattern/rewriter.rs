//! Makes the changes of a pattern that has matched.

use irlab_ir::{Arity, OpDef, Role, Slot, verify};
use irlab_kit::prelude::*;
use irlab_rewrite::Miss;

use super::{Bindings, Entity, Group, Node, Operation, Program, Var, results_of};
use crate::body::{Expansion, Function, Given, fit};
use crate::dialects::pdl::{Handle, infers_results};
use crate::irdl::is_typed;

/// The most values or types that a rewrite may join into one list.
const MAX_LIST: usize = 4096;

/// Why a rewrite did not finish. Its transaction must be rolled back.
pub enum Stop {
    Miss(Miss),
    /// The pattern is wrong: it would leave invalid IR.
    Fault(Error),
}

impl From<Miss> for Stop {
    fn from(miss: Miss) -> Self {
        Self::Miss(miss)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

type Done<T = ()> = std::result::Result<T, Stop>;

/// Gives the ops that it made, or whose operands it changed. In a conversion, which has `illegal` ops
/// and dialects, what was matched stands for its converted values and types.
pub fn rewrite(
    rw: &mut Rewriter,
    program: &Program,
    bound: Bindings,
    illegal: Option<&[String]>,
) -> Done<Vec<Op>> {
    let is_conversion = illegal.is_some();
    let mut run = Run {
        rw,
        program,
        bound,
        is_conversion,
        made: Vec::new(),
        users: Vec::new(),
        retyped: Vec::new(),
        removed: Vec::new(),
        expanded: Vec::new(),
    };
    for var in program.first_change..program.nodes.len() {
        run.bound[var] = run.step(var)?;
    }
    run.check_terminators()?;
    // Folds and other patterns rely on valid ops. But an illegal op of a typed dialect may have the
    // wrong types on its way to being converted, and has no hook that minds.
    let rw = &*run.rw;
    let is_passing = |def: &OpDef| {
        illegal.into_iter().flatten().any(|name| *name == def.name || name == def.dialect())
            && is_typed(rw, def)
    };
    for &op in run.made.iter().chain(&run.retyped).filter(|&&op| op.is_alive(rw) && !is_passing(op.def(rw))) {
        if let Some(error) = verify(rw, op).into_iter().next() {
            return Err(error.into());
        }
    }
    Ok([run.made, run.users].concat())
}

struct Run<'a, 'c> {
    rw: &'a mut Rewriter<'c>,
    program: &'a Program,
    bound: Bindings,
    is_conversion: bool,
    made: Vec<Op>,
    users: Vec<Op>,
    /// The users that got an operand of another type.
    retyped: Vec<Op>,
    removed: Vec<Op>,
    /// The results of functions, which may say less of their shapes than what they replace.
    expanded: Vec<Value>,
}

impl Run<'_, '_> {
    fn step(&mut self, var: Var) -> Done<Option<Entity>> {
        let node = &self.program.nodes[var];
        Ok(Some(match node {
            Node::Free(_) => return Ok(None),
            Node::Constant(entity) => entity.clone(),
            Node::Operation(operation) => Entity::Op(self.create(var, operation)?),
            &Node::Result(source, _) | &Node::Results(source, ..) => {
                let op = self.op(source)?;
                let results = results_of(self.rw, op, node);
                results
                    .ok_or_else(|| error!("it takes a result that `{}` does not have", op.name(self.rw)))?
            }
            Node::Call { native, arguments, .. } => {
                native.call(self.rw, arguments.iter().map(|&var| &self.bound[var]))?
            }
            Node::Expand(function, arguments) => Entity::Values(self.expand(function, arguments)?),
            Node::Range(Handle::Values, parts) => Entity::Values(self.values(parts)?),
            Node::Range(_, parts) => Entity::Types(self.types(parts)?.or_miss("a type is not known")?),
            Node::Replace(old, new) => {
                self.replace(*old, new)?;
                Entity::Nothing
            }
            Node::Erase(old) => {
                self.erase(*old)?;
                Entity::Nothing
            }
        }))
    }

    fn expand(&mut self, function: &Function, arguments: &[Var]) -> Done<List<Value>> {
        let mut given = Vec::new();
        for &var in arguments {
            match self.bound[var] {
                Some(Entity::Attr(attr)) => given.push(Given::Attr(attr)),
                _ => given.extend(self.values(&[var])?.into_iter().map(Given::Value)),
            }
        }
        let Expansion { results, made } = function.expand(self.rw, &given)?;
        self.made.extend(made);
        self.expanded.extend(&results);
        Ok(results)
    }

    /// Casts the results of functions to the types of the results that they replace, where that can be done.
    fn fit_expanded(&mut self, op: Op, values: &mut [Value]) {
        for (value, ty) in values.iter_mut().zip(op.result_types(self.rw)) {
            if self.expanded.contains(value) {
                let converted = self.rw.converted_types(ty).ok().and_then(|types| types.first().copied());
                *value = fit(self.rw, *value, converted.unwrap_or(ty)).unwrap_or(*value);
            }
        }
    }

    fn op(&self, var: Var) -> Result<Op> {
        let Some(Entity::Op(op)) = self.bound[var] else { bail!("it uses an op that it has not matched") };
        ensure!(op.is_alive(self.rw), "it uses a `{}` that it has already removed", op.name(self.rw));
        Ok(op)
    }

    /// The values of some nodes, joined. An op stands for its results.
    fn values(&mut self, vars: &[Var]) -> Done<List<Value>> {
        let mut all = List::new();
        for &var in vars {
            let values = match &self.bound[var] {
                Some(Entity::Values(values)) => values.clone(),
                _ => self.op(var)?.results(self.rw).collect(),
            };
            for value in values {
                let producer = value.defining_op(self.rw);
                if let Some(gone) = producer.filter(|op| !op.is_alive(self.rw)) {
                    return Err(
                        error!("it uses a `{}` that it has already removed", gone.name(self.rw)).into()
                    );
                }
                let is_new = producer.is_some_and(|op| self.made.contains(&op));
                all.push(if self.is_conversion && !is_new { self.rw.converted(value)? } else { value });
            }
            check_length(all.len())?;
        }
        Ok(all)
    }

    /// The types of some nodes, joined, unless one of them stands for nothing.
    fn types(&mut self, vars: &[Var]) -> Done<Option<List<Type>>> {
        let mut all = List::new();
        for &var in vars {
            let Some(Entity::Types(types)) = self.bound[var].clone() else { return Ok(None) };
            let is_converted = self.is_conversion && !matches!(self.program.nodes[var], Node::Range(..));
            for ty in types {
                all.extend(if is_converted { self.rw.converted_types(ty)? } else { List::from_slice(&[ty]) });
            }
            check_length(all.len())?;
        }
        Ok(Some(all))
    }

    fn create(&mut self, var: Var, operation: &Operation) -> Done<Op> {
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

    fn replace(&mut self, old: Var, new: &[Var]) -> Done {
        let op = self.op(old)?;
        let mut values = self.values(new)?;
        self.fit_expanded(op, &mut values);
        let name = op.name(self.rw);
        let results = op.count(self.rw, Role::Result);
        if values.len() != results {
            let results = count(results, "result");
            let values = count(values.len(), "value");
            return Err(error!("it replaces `{}`, which has {}, by {}", name, results, values).into());
        }
        self.removed.push(op);
        if self.is_conversion {
            return Ok(self.rw.replace(op, values)?);
        }
        let is_inside = |value: &Value| value.defining_op(self.rw).is_some_and(|it| op.contains(self.rw, it));
        if values.iter().any(is_inside) {
            return Err(error!("it replaces `{}` by a value of its own", name).into());
        }
        for (result, value) in op.results(self.rw).zip(&values) {
            // The pattern says that the two have one type, and the users of the result have told which.
            if value.ty(self.rw).is::<UnknownType>(self.rw) && !result.ty(self.rw).is::<UnknownType>(self.rw)
            {
                self.rw.set_type(*value, result.ty(self.rw));
            }
            self.users.extend(result.users(self.rw));
            if result.ty(self.rw) != value.ty(self.rw) {
                self.retyped.extend(result.users(self.rw));
            }
        }
        self.leave(op);
        self.rw.replace_op(op, &values);
        Ok(())
    }

    fn erase(&mut self, old: Var) -> Done {
        let op = self.op(old)?;
        self.removed.push(op);
        if self.is_conversion {
            return Ok(self.rw.replace_each(op, op.results(self.rw).map(|_| List::new()))?);
        }
        if op.is_used(self.rw) {
            return Err(error!("it erases a `{}` whose result is still used", op.name(self.rw)).into());
        }
        self.leave(op);
        self.rw.erase(op);
        Ok(())
    }

    /// A conversion removes ops late, so the verifier cannot yet see how their blocks end.
    fn check_terminators(&self) -> Result {
        let is_one =
            |ops: &[Op]| self.is_conversion && ops.iter().any(|op| op.has(self.rw, Trait::Terminator));
        let may_be_one = |ops: &[Op]| ops.iter().any(|op| op.def(self.rw).might_have(Trait::Terminator));
        ensure!(!is_one(&self.removed) || may_be_one(&self.made), "it leaves a block without a terminator");
        ensure!(!is_one(&self.made) || may_be_one(&self.removed), "it gives a block a second terminator");
        Ok(())
    }

    /// Keeps the place for new ops out of an op that is about to go.
    fn leave(&mut self, op: Op) {
        if let Place::Before(next) = self.rw.place()
            && op.contains(self.rw, next)
        {
            self.rw.set_place(Place::After(op));
        }
    }
}

fn check_length(length: usize) -> Result {
    ensure!(length <= MAX_LIST, "it makes a list of more than {} values or types", MAX_LIST);
    Ok(())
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
