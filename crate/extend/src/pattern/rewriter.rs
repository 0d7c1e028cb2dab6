//! Makes the changes of a pattern that has matched.

use irlab_ir::{OpDef, Role, verify};
use irlab_kit::prelude::*;
use irlab_rewrite::Miss;

use super::{Bindings, Entity, Node, Program, Var, results_of};
use crate::body::{Expansion, Function, Given, fit};
use crate::dialects::pdl::Handle;
use crate::irdl::is_loaded_op;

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

pub(super) type Done<T = ()> = std::result::Result<T, Stop>;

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
    // Folds and other patterns rely on valid ops. But an illegal op of a loaded dialect may have the
    // wrong types on its way to being converted, and has no hook that minds.
    let rw = &*run.rw;
    let is_passing = |def: &OpDef| {
        illegal.into_iter().flatten().any(|name| *name == def.name || name == def.dialect())
            && is_loaded_op(rw, def)
    };
    for &op in run.made.iter().chain(&run.retyped).filter(|&&op| op.is_alive(rw) && !is_passing(op.def(rw))) {
        if let Some(error) = verify(rw, op).into_iter().next() {
            return Err(error.into());
        }
    }
    Ok([run.made, run.users].concat())
}

pub(super) struct Run<'a, 'c> {
    pub(super) rw: &'a mut Rewriter<'c>,
    pub(super) program: &'a Program,
    pub(super) bound: Bindings,
    pub(super) is_conversion: bool,
    pub(super) made: Vec<Op>,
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

    pub(super) fn op(&self, var: Var) -> Result<Op> {
        let Some(Entity::Op(op)) = self.bound[var] else { bail!("it uses an op that it has not matched") };
        ensure!(op.is_alive(self.rw), "it uses a `{}` that it has already removed", op.name(self.rw));
        Ok(op)
    }

    /// The values of some nodes, joined. An op stands for its results.
    pub(super) fn values(&mut self, vars: &[Var]) -> Done<List<Value>> {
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
    pub(super) fn types(&mut self, vars: &[Var]) -> Done<Option<List<Type>>> {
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

pub(super) fn check_length(length: usize) -> Result {
    ensure!(length <= MAX_LIST, "it makes a list of more than {} values or types", MAX_LIST);
    Ok(())
}
