//! The ways to make a program smaller. None needs to keep it valid, or to keep its meaning: the test decides.

use irlab_base::arith::Constant;
use irlab_ir::{Arity, Builder, Role};
use irlab_kit::calls::Returns;
use irlab_kit::prelude::*;
use rustc_hash::FxHashSet;

use super::signature::{argument_for, entry, function_of, restate, returns};

/// An op, and which of its parts is meant.
pub type Spot = (Op, Part);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Whole,
    /// An operand, or an argument of the op's body.
    Value(Value),
    Attribute(Name),
    Region(Region),
}

pub struct Edit {
    pub places: fn(&Ir, Op) -> Vec<Spot>,
    /// `None` if it cannot be made.
    pub make: fn(&mut Builder, &[Spot]) -> Option<()>,
}

/// Those that remove most come first.
pub const EDITS: &[Edit] = &[
    Edit { places: |ir, root| whole(ir, root, |op| op.parent(ir) == Some(root)), make: bypass },
    Edit { places: inner_ops, make: cut_out },
    Edit { places: operands, make: drop_operands },
    Edit { places: inner_ops, make: bypass },
    Edit { places: regions, make: unwrap },
    Edit { places: |ir, root| whole(ir, root, |op| op.successors(ir).len() == 1), make: join_blocks },
    Edit { places: arguments, make: drop_arguments },
    Edit { places: attributes, make: drop_attributes },
];

fn whole(ir: &Ir, root: Op, is_wanted: impl Fn(Op) -> bool) -> Vec<Spot> {
    root.pre_order(ir).skip(1).filter(|&op| is_wanted(op)).map(|op| (op, Part::Whole)).collect()
}

/// An op comes after those inside it, so that a run of them never takes a region's op without all its contents.
fn inner_ops(ir: &Ir, root: Op) -> Vec<Spot> {
    let is_inner = |op: &Op| *op != root && !op.has(ir, Trait::Terminator) && op.successors(ir).is_empty();
    let ops = root
        .post_order(ir)
        .filter(is_inner)
        .filter(|&op| entry(ir, op).is_none() || !op.has(ir, Trait::Symbol));
    ops.map(|op| (op, Part::Whole)).collect()
}

/// Removes ops. What they gave becomes arguments of the function, and what only they used becomes its results. So
/// whatever is left is still computed from unknown values, and is still seen.
fn cut_out(rw: &mut Builder, places: &[Spot]) -> Option<()> {
    let mut functions = Vec::new();
    let mut orphans = Vec::new();
    for &(op, _) in places.iter().rev() {
        if !op.is_alive(rw) {
            continue;
        }
        let function = function_of(rw, op);
        for result in op.results(rw) {
            if result.is_used(rw) {
                let argument = argument_for(rw, function?, result)?;
                rw.replace_uses(result, argument);
            }
        }
        functions.extend(function.filter(|function| functions.last() != Some(function)));
        orphans.extend(op.pre_order(rw).flat_map(|inner| inner.operands(rw)));
        rw.erase(op);
    }
    for orphan in orphans {
        let producer =
            orphan.defining_op(rw).filter(|op| op.is_alive(rw) && !op.has(rw, Trait::ConstantLike));
        let end = producer
            .and_then(|op| op.block(rw)?.last(rw))
            .filter(|end| end.interface::<Returns>(rw).is_some());
        if let Some(end) = end.filter(|_| !orphan.is_used(rw) && !orphan.ty(rw).is::<UnknownType>(rw)) {
            rw.set_operands(end, &[end.operand_slice(rw), &[orphan]].concat());
        }
    }
    for function in functions {
        tidy(rw, function)?;
    }
    Some(())
}

/// Drops the results that only hand back an argument, and the arguments that are then unused.
fn tidy(rw: &mut Builder, function: Op) -> Option<()> {
    let block = entry(rw, function)?;
    let declared = irlab_kit::function::signature(rw, function)?.inputs.len();
    let added = FxHashSet::from_iter(block.argument_slice(rw).iter().skip(declared).copied());
    if let [end] = returns(rw, function)[..] {
        let kept = Vec::from_iter(end.operands(rw).into_iter().filter(|operand| !added.contains(operand)));
        rw.set_operands(end, &kept);
    }
    let is_unused = Vec::from_iter(
        block.argument_slice(rw).iter().map(|value| added.contains(value) && !value.is_used(rw)),
    );
    rw.erase_arguments(block, |index| is_unused[index]);
    restate(rw, function)
}

/// Removes ops, and leaves signatures alone: a value that is there already, or a zero, stands for each result.
fn bypass(rw: &mut Builder, places: &[Spot]) -> Option<()> {
    for &(op, _) in places.iter().rev() {
        if !op.is_alive(rw) {
            continue;
        }
        for result in op.results(rw) {
            if result.is_used(rw) {
                let other = stand_in(rw, op, result.ty(rw))?;
                rw.replace_uses(result, other);
            }
        }
        rw.erase(op);
    }
    Some(())
}

/// How far up a value of the right type is looked for.
const MAX_LOOKBACK: usize = 64;

fn stand_in(rw: &mut Builder, op: Op, ty: Type) -> Option<Value> {
    let ir: &Ir = rw;
    // Foreign text states no types, so there any value is worth a try.
    let fits = |value: &Value| {
        let is_own = value.defining_op(ir) == Some(op);
        !is_own && (value.ty(ir) == ty || ty.is::<UnknownType>(ir) || value.ty(ir).is::<UnknownType>(ir))
    };
    let earlier = std::iter::successors(op.previous(ir), |op| op.previous(ir)).take(MAX_LOOKBACK);
    let arguments = op.block(ir).into_iter().flat_map(|block| block.arguments(ir));
    let found =
        op.operands(ir).into_iter().chain(arguments).chain(earlier.flat_map(|op| op.results(ir))).find(fits);
    found.or_else(|| {
        let zero = zero(rw, ty)?;
        rw.focus(op);
        Some(rw.value(Constant::draft().value(zero)))
    })
}

fn zero(cx: &Context, ty: Type) -> Option<Attr> {
    if let Some(element) = ty.element(cx) {
        return DenseElementsAttr::splat(cx, ty, zero(cx, element)?)?
            .checked(cx)
            .ok()
            .filter(|_| ty.is_container(cx));
    }
    match ty.float_format(cx) {
        Some(format) => Some(cx.float_attr(Float::from_bits(format, 0))),
        None => ty.int_width(cx).map(|_| cx.int_attr(ty, 0)),
    }
}

fn regions(ir: &Ir, root: Op) -> Vec<Spot> {
    let all =
        root.pre_order(ir).skip(1).flat_map(|op| op.regions(ir).iter().map(move |&region| (op, region)));
    let is_plain = |(op, region): &(Op, Region)| {
        region.only_block(ir).is_some() && irlab_kit::function::signature(ir, *op).is_none()
    };
    all.filter(is_plain).map(|(op, region)| (op, Part::Region(region))).collect()
}

/// Puts the contents of a region in the place of its op, as if it ran once.
fn unwrap(rw: &mut Builder, places: &[Spot]) -> Option<()> {
    for &(op, part) in places.iter().rev() {
        let Part::Region(region) = part else { continue };
        if !op.is_alive(rw) {
            continue;
        }
        let block = region.only_block(rw)?;
        let function = function_of(rw, op);
        let mut arguments = Vec::new();
        for argument in block.arguments(rw) {
            let new = function.and_then(|function| argument_for(rw, function, argument));
            arguments.push(new.or_else(|| stand_in(rw, op, argument.ty(rw)))?);
        }
        let end = block.last(rw).filter(|end| end.has(rw, Trait::Terminator));
        rw.inline_block(block, Place::Before(op), &arguments);
        let yielded = end.map(|end| end.operands(rw)).unwrap_or_default();
        for (result, value) in op.results(rw).zip(yielded) {
            if result.ty(rw) == value.ty(rw) {
                rw.replace_uses(result, value);
            }
        }
        if let Some(end) = end {
            rw.erase(end);
        }
        bypass(rw, &[(op, Part::Whole)])?;
        if let Some(function) = function {
            tidy(rw, function)?;
        }
    }
    Some(())
}

/// Removes a branch to a block that nothing else leads to.
fn join_blocks(rw: &mut Builder, places: &[Spot]) -> Option<()> {
    for &(branch, _) in places {
        let block = branch.block(rw)?;
        let next = branch.successors(rw)[0];
        let arguments = branch.forwarded_values(rw, 0);
        let can_join =
            next != block && next.only_use(rw).is_some() && arguments.len() == next.argument_slice(rw).len();
        if !can_join {
            return None;
        }
        rw.erase(branch);
        rw.inline_block(next, Place::End(block), &arguments);
    }
    Some(())
}

/// Those of the ops that can have any number. Text that is kept has a hole for each of its own.
fn operands(ir: &Ir, root: Op) -> Vec<Spot> {
    let is_open = |op: &Op| {
        let def = op.def(ir);
        let is_variadic = def.fields(Role::Operand).iter().any(|field| field.arity != Arity::One);
        if def.is_registered() {
            is_variadic && def.sizes_property(Role::Operand).is_none()
        } else {
            !irlab_syntax::is_kept_as_text(ir, *op)
        }
    };
    let ops = root.pre_order(ir).filter(is_open);
    ops.flat_map(|op| op.operands(ir).into_iter().map(move |operand| (op, Part::Value(operand)))).collect()
}

fn drop_operands(rw: &mut Builder, places: &[Spot]) -> Option<()> {
    for own in places.chunk_by(|a, b| a.0 == b.0) {
        let op = own[0].0;
        let dropped = FxHashSet::from_iter(own.iter().map(|&(_, part)| part));
        let kept = Vec::from_iter(
            op.operands(rw).into_iter().filter(|&operand| !dropped.contains(&Part::Value(operand))),
        );
        rw.set_operands(op, &kept);
        if let Some(function) = function_of(rw, op).filter(|_| op.interface::<Returns>(rw).is_some()) {
            restate(rw, function)?;
        }
    }
    Some(())
}

fn arguments(ir: &Ir, root: Op) -> Vec<Spot> {
    let functions = root.pre_order(ir).filter(|&op| irlab_kit::function::signature(ir, op).is_some());
    let arguments = |op: Op| entry(ir, op).map(|block| block.arguments(ir)).unwrap_or_default();
    functions
        .flat_map(|op| arguments(op).into_iter().map(move |argument| (op, Part::Value(argument))))
        .collect()
}

/// An argument that is used makes way for an earlier one of its type.
fn drop_arguments(rw: &mut Builder, places: &[Spot]) -> Option<()> {
    for own in places.chunk_by(|a, b| a.0 == b.0) {
        let function = own[0].0;
        let block = entry(rw, function)?;
        let all = block.arguments(rw);
        let dropped = FxHashSet::from_iter(own.iter().map(|&(_, part)| part));
        let is_dropped = |argument: Value| dropped.contains(&Part::Value(argument));
        for &argument in &all {
            if is_dropped(argument) && argument.is_used(rw) {
                let other =
                    all.iter().find(|&&other| !is_dropped(other) && other.ty(rw) == argument.ty(rw))?;
                rw.replace_uses(argument, *other);
            }
        }
        rw.erase_arguments(block, |index| is_dropped(all[index]));
        restate(rw, function)?;
    }
    Some(())
}

fn attributes(ir: &Ir, root: Op) -> Vec<Spot> {
    let mut places = Vec::new();
    for op in root.pre_order(ir) {
        let properties = op.def(ir).properties.iter().zip(op.properties(ir));
        let optional = properties
            .filter(|(property, value)| property.optional && value.is_some() && op.def(ir).is_registered());
        let names = optional
            .map(|(property, _)| ir.name(&*property.name))
            .chain(op.attributes(ir).iter().map(|&(name, _)| name));
        places.extend(names.map(|name| (op, Part::Attribute(name))));
    }
    places
}

fn drop_attributes(rw: &mut Builder, places: &[Spot]) -> Option<()> {
    for &(op, part) in places {
        if let Part::Attribute(name) = part {
            rw.set_attribute(op, &name.text(rw.cx()), None);
        }
    }
    Some(())
}
