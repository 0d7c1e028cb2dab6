//! A `pdl.pattern` as plain data, and its interpreter.

mod create;
mod matcher;
pub mod native;
mod rewriter;
pub mod slips;

use std::rc::Rc;

use irlab_ir::Span;
use irlab_kit::prelude::*;
use rustc_hash::FxHashMap;

use crate::body::{Function, Functions};
use crate::dialects::pdl::{self, Handle, PatternOp, RewriteOp};
use crate::{Loaded, unless_errors};
use native::Native;

pub use matcher::find;
pub use rewriter::{Stop, rewrite};

/// How many ops a pattern may have. It bounds the matcher's recursion.
pub const MAX_NODES: usize = 500;

/// The attribute of a pattern that `canonicalize` applies too.
pub const CANONICAL: &str = "irlab.canonical";

/// The patterns of a context, which its `pdl` dialect holds.
pub struct Programs(pub Vec<Rc<Program>>);

pub struct Program {
    pub name: String,
    pub span: Option<Span>,
    pub benefit: u16,
    pub is_canonical: bool,
    /// One for each op: first those that match, and from `first_change` on those that rewrite.
    nodes: Vec<Node>,
    first_change: usize,
    root: Var,
}

/// A node, and what it stands for.
type Var = usize;

enum Node {
    Constant(Entity),
    /// Anything, or anything of the type or types of another node.
    Free(Option<Var>),
    Operation(Box<Operation>),
    /// The numbered result of an op.
    Result(Var, usize),
    /// All results of an op or the numbered group, and whether that must be a single value.
    Results(Var, Option<usize>, bool),
    Call {
        native: &'static Native,
        arguments: List<Var>,
        is_negated: bool,
    },
    /// The body of a function, on these values and attributes.
    Expand(Rc<Function>, List<Var>),
    Range(Handle, List<Var>),
    Replace(Var, List<Var>),
    Erase(Var),
}

struct Operation {
    span: Option<Span>,
    name: Option<String>,
    operands: List<Group>,
    attributes: List<(Name, Var)>,
    types: List<Group>,
}

#[derive(Clone, Copy)]
struct Group {
    var: Var,
    is_range: bool,
}

/// What a node stands for in one match. One value or type is a list of one.
#[derive(Clone, PartialEq)]
pub enum Entity {
    Op(Op),
    Attr(Attr),
    Values(List<Value>),
    Types(List<Type>),
    /// What a constraint that gives nothing gives.
    Nothing,
}

pub type Bindings = Vec<Option<Entity>>;

pub fn load(ir: &Ir, root: Op, functions: &Functions) -> Loaded {
    let mut programs = Vec::new();
    let mut errors = Vec::new();
    let mut namesakes = FxHashMap::<String, usize>::default();
    for pattern in root.pre_order(ir).filter_map(|op| op.cast(ir)) {
        match Program::read(ir, pattern, functions) {
            Ok(mut program) => {
                // Options choose a pattern by its name, and several without one may share a line.
                let number = namesakes.entry(program.name.clone()).or_default();
                *number += 1;
                if *number > 1 {
                    program.name += &format!(" ({number})");
                }
                programs.push(Rc::new(program));
            }
            Err(error) => errors.push(error.at(pattern.span(ir))),
        }
    }
    if let Some(pdl) = ir.dialect("pdl") {
        pdl.interfaces.attach(Programs(programs));
    }
    unless_errors(errors)
}

impl Program {
    /// The name of the op that it is tried on; empty if it is tried on all.
    pub fn root_name(&self) -> &str {
        self.operation(self.root).and_then(|root| root.name.as_deref()).unwrap_or_default()
    }

    fn operation(&self, var: Var) -> Option<&Operation> {
        if let Node::Operation(operation) = &self.nodes[var] { Some(operation) } else { None }
    }

    fn read(ir: &Ir, pattern: PatternOp, functions: &Functions) -> Result<Self> {
        let mut ops: Vec<Op> = pattern.body(ir).ops(ir).collect();
        let Some(end) = ops.pop().and_then(|end| end.cast::<RewriteOp>(ir)) else {
            bail!("this has no rewrite")
        };
        if let Some(name) = end.callee(ir) {
            bail!(at end.span(ir), "the rewrite `{}` is external, and C++ cannot run here: write it as a region", name);
        }
        let first_change = ops.len();
        ops.extend(end.body(ir).ops(ir));
        ensure!(ops.len() <= MAX_NODES, "a pattern may have at most {} `pdl` ops", MAX_NODES);
        let vars: FxHashMap<_, _> = ops
            .iter()
            .enumerate()
            .flat_map(|(var, op)| op.results(ir).map(move |value| (value, var)))
            .collect();
        let read = |&op: &Op| Node::read(ir, op, &vars, functions).map_err(|error| error.at(op.span(ir)));
        let nodes = ops.iter().map(read).collect::<Result<Vec<_>>>()?;

        let is_operation = |&var: &Var| matches!(nodes[var], Node::Operation(_));
        let root = match end.root(ir) {
            Some(root) => vars.get(&root).copied(),
            None => (0..first_change).rfind(is_operation),
        };
        let Some(root) = root.filter(is_operation) else { bail!("the root must be a `pdl.operation`") };
        let span = pattern.span(ir);
        let name = match pattern.sym_name(ir) {
            Some(name) => name.text(ir).into_owned(),
            None => format!("pattern on line {}", span.map_or(0, |span| ir.position(span).1)),
        };
        let is_canonical = pattern.attribute(ir, CANONICAL).is_some();
        Ok(Self { name, span, benefit: pattern.benefit(ir), is_canonical, nodes, first_change, root })
    }
}

impl Node {
    fn read(ir: &Ir, op: Op, vars: &FxHashMap<Value, Var>, functions: &Functions) -> Result<Self> {
        let inputs: Option<List<Var>> =
            op.operand_slice(ir).iter().map(|value| vars.get(value).copied()).collect();
        let Some(inputs) = inputs else {
            bail!("`{}` uses a value that no op of its pattern gives", op.name(ir))
        };
        let handle = |value: Value| Handle::of(ir, value.ty(ir));
        let output = op.results(ir).next().and_then(handle);
        let node = if let Some(op) = op.cast::<pdl::OperationOp>(ir) {
            let group = |value: Value| Group {
                var: vars[&value],
                is_range: matches!(handle(value), Some(Handle::Values | Handle::Types)),
            };
            let names = op.attribute_names(ir);
            let mut earlier = names.iter().enumerate().map(|(index, name)| (name, &names[..index]));
            if let Some((&name, _)) = earlier.find(|(name, earlier)| earlier.contains(name)) {
                bail!("the attribute `{}` is given twice", name);
            }
            Self::Operation(Box::new(Operation {
                span: op.span(ir),
                name: op.op_name(ir).map(|name| check_op_name(ir, &name.text(ir))).transpose()?,
                operands: op.values(ir).into_iter().map(group).collect(),
                attributes: names
                    .into_iter()
                    .zip(op.attribute_values(ir).iter().map(|it| vars[it]))
                    .collect(),
                types: op.types(ir).into_iter().map(group).collect(),
            }))
        } else if let Some(attr) = op.cast::<pdl::AttributeOp>(ir).and_then(|op| op.value(ir)) {
            Self::Constant(Entity::Attr(attr))
        } else if let Some(ty) = op.cast::<pdl::TypeOp>(ir).and_then(|op| op.given(ir)) {
            Self::Constant(Entity::Types(List::from_slice(&[ty])))
        } else if let Some(types) = op.cast::<pdl::TypesOp>(ir).and_then(|op| op.given(ir)) {
            Self::Constant(Entity::Types(types))
        } else if let Some(op) = op.cast::<pdl::ResultOp>(ir) {
            Self::Result(inputs[0], op.index(ir) as usize)
        } else if let Some(op) = op.cast::<pdl::ResultsOp>(ir) {
            Self::Results(inputs[0], op.index(ir).map(|index| index as usize), output == Some(Handle::Value))
        } else if let Some(call) = op.cast::<pdl::NativeRewrite>(ir)
            && Native::named(&call.callee(ir).text(ir)).is_err()
            && let Some(function) = functions.get(&call.callee(ir).text(ir))?
        {
            let handles = |values: List<Value>| Vec::from_iter(values.into_iter().filter_map(handle));
            check_call(&function, &handles(call.args(ir)), &handles(call.outputs(ir)))?;
            Self::Expand(function, inputs)
        } else if op.is::<pdl::NativeConstraint>(ir) || op.is::<pdl::NativeRewrite>(ir) {
            let call: pdl::NativeCall = irlab_ir::View::wrap(op);
            let native = Native::named(&call.callee(ir).text(ir))?;
            let handles = |values: List<Value>| Vec::from_iter(values.into_iter().map(handle));
            native.check(&handles(call.args(ir)), &handles(call.outputs(ir)))?;
            let is_negated = op.cast::<pdl::NativeConstraint>(ir).is_some_and(|op| op.is_negated(ir));
            Self::Call { native, arguments: inputs, is_negated }
        } else if let Some(handle) = output.filter(|_| op.is::<pdl::RangeOp>(ir)) {
            Self::Range(handle, inputs)
        } else if op.is::<pdl::ReplaceOp>(ir) {
            Self::Replace(inputs[0], List::from_slice(&inputs[1..]))
        } else if op.is::<pdl::EraseOp>(ir) {
            Self::Erase(inputs[0])
        } else {
            ensure!(output.is_some(), "`{}` cannot stand inside a pattern", op.name(ir));
            Self::Free(inputs.first().copied())
        };
        Ok(node)
    }
}

/// Checks what a pattern gives to a function in MLIR, and takes from it.
pub fn check_call(function: &Function, takes: &[Handle], gives: &[Handle]) -> Result {
    let name = &function.name;
    let is_data = |handle: &Handle| matches!(handle, Handle::Value | Handle::Values | Handle::Attr);
    ensure!(
        takes.iter().all(is_data),
        "`@{}` is written in MLIR, so it can be given only values and attributes",
        name
    );
    let fits = takes.len() == function.inputs.len() || takes.contains(&Handle::Values);
    ensure!(fits, "`@{}` takes {}, not {}", name, count(function.inputs.len(), "argument"), takes.len());
    let results = function.results.len();
    ensure!(
        matches!((gives, results), ([], 0) | ([Handle::Value], 1) | ([Handle::Values], _)),
        "`@{}` has {}: one is taken as a `Value`, and any number as a `ValueRange`",
        name,
        count(results, "result")
    );
    Ok(())
}

/// Refuses a name that no op of a program can have.
pub fn check_op_name(cx: &Context, name: &str) -> Result<String> {
    let dialect = irlab_ir::namespace(name);
    ensure!(!name.is_empty() && !name.contains('\0'), "an op's name must be text, and not empty");
    if cx.dialect(dialect).is_some() && cx.registered_op(name).is_none() {
        let error = error!("the `{}` dialect has no op `{}`", dialect, name);
        return Err(error.suggest(name, cx.op_defs().map(|def| &*def.name)));
    }
    Ok(name.into())
}

/// What a node that takes results gives for this op, if the op has those.
fn results_of(ir: &Ir, op: Op, node: &Node) -> Option<Entity> {
    let values: List<Value> = match *node {
        Node::Result(_, index) => List::from_slice(&[op.results(ir).nth(index)?]),
        Node::Results(_, Some(index), _) if op.def(ir).is_registered() => {
            op.def(ir).fields(irlab_ir::Role::Result).get(index)?;
            op.field_values(ir, irlab_ir::Slot { role: irlab_ir::Role::Result, index })
        }
        Node::Results(_, Some(index), _) => op.results(ir).skip(index).collect(),
        _ => op.results(ir).collect(),
    };
    (values.len() == 1 || !matches!(node, Node::Results(.., true))).then_some(Entity::Values(values))
}
