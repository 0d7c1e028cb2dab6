//! `lower-by-meaning`: each op of a loaded dialect becomes what it is defined to do.

use std::cell::RefCell;

use irlab_base::builtin::UnrealizedCast;
use irlab_base::func::{Call, Func, Return};
use irlab_ir::OpDef;
use irlab_kit::calls::{CallOp, Returns};
use irlab_kit::function::{self, IsFunction};
use irlab_kit::passes::BY_MEANING;
use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, Pattern};

use super::conversion::converter;
use crate::body::fit;
use crate::irdl::calls::{self, IsCast};
use crate::irdl::meaning::{Chosen, Meanings};
use crate::irdl::representation::represented;
use crate::irdl::{is_loaded_dialect, is_loaded_op};

pub const PASS: PassDef = PassDef::new(
    "lower-by-meaning",
    "Replace the ops and the types of the loaded dialects by their meanings.",
    |cx, _| {
        let loaded = Vec::from_iter(
            cx.dialects()
                .filter(|&dialect| is_loaded_dialect(dialect))
                .map(|dialect| dialect.name.to_string()),
        );
        if loaded.is_empty() {
            return Ok(Box::new(|_, _, _| {
                bail!("`lower-by-meaning` has nothing to lower: no dialect is loaded")
            }));
        }
        converter(cx, loaded.into(), "", &[])
    },
)
.titled("LowerByMeaning");

/// They come after all others.
pub fn patterns(cx: &Context) -> Vec<Pattern> {
    let mut patterns = Vec::from_iter(cx.op_defs().filter(|def| is_loaded_op(cx, def)).filter_map(pattern));
    for pattern in &mut patterns {
        pattern.benefit = 0;
    }
    patterns
}

fn pattern(def: &OpDef) -> Option<Pattern> {
    let root = def.name.clone();
    let has = &def.interfaces;
    Some(if has.has::<Meanings>() {
        Pattern::new(BY_MEANING, root, "An op  =>  the body of the function that is its meaning", lower_op)
    } else if has.has::<IsFunction>() {
        Pattern::new("lower-function", root, "A function  =>  func.func", lower_function)
    } else if has.has::<CallOp>() {
        // A function keeps its type in an attribute, also after it is replaced.
        let symbols = RefCell::default();
        Pattern::new("lower-call", root, "A call  =>  func.call", move |rw, op| {
            lower_call(rw, op, &mut symbols.borrow_mut())
        })
    } else if has.has::<Returns>() {
        Pattern::new("lower-return", root, "A return  =>  func.return", lower_return)
    } else if has.has::<IsCast>() {
        Pattern::new("lower-cast", root, "A cast  =>  tensor.cast, or memref.cast", |rw, op| {
            let results = operands_as(rw, op, &op.result_types(rw))?;
            rw.replace(op, results)
        })
    } else {
        return None;
    })
}

fn lower_op(rw: &mut Rewriter, op: Op) -> Matched {
    let chosen = Chosen::of(rw, op)?;
    let mut operands = List::new();
    for operand in op.operands(rw) {
        // If only some ops are lowered, their dialect's types stay.
        let converted = rw.converted(operand)?;
        let ty = represented(rw, converted.ty(rw));
        let is_ready = ty == converted.ty(rw);
        operands.push(if is_ready {
            converted
        } else {
            rw.value(UnrealizedCast::of([converted]).results(&[ty]))
        });
    }
    let results = chosen.build(rw, &operands)?;
    rw.replace(op, results)
}

fn lower_function(rw: &mut Rewriter, old: Op) -> Matched {
    let cx = rw.cx();
    let mut state = OpState::new(cx, cx.op_kind(Func::NAME));
    state.attributes = old.attributes(rw).into();
    for (property, value) in old.def(rw).properties.iter().zip(old.properties(rw)) {
        if let Some(value) = *value {
            state.set(cx, &*property.name, value);
        }
    }
    state.regions.push(rw.create_region());
    rw.create_op(&state);
    rw.move_blocks(old.regions(rw)[0], state.regions[0], None);
    rw.replace(old, [])
}

fn lower_call(rw: &mut Rewriter, old: Op, symbols: &mut Symbols) -> Matched {
    let (callee, signature) =
        calls::callee(rw, old).zip(calls::callee_type(rw, old, symbols)).or_miss("it calls no function")?;
    let arguments = operands_as(rw, old, &signature.inputs)?;
    let given = converted_types(rw, &signature.results)?;
    let call = rw.create(Call::of(arguments).callee(callee.clone().intern(rw)).results(&given)).op();
    let wanted = converted_types(rw, &old.result_types(rw))?;
    let results =
        call.results(rw).zip(wanted).map(|(result, ty)| fit(rw, result, ty)).collect::<Matched<List<_>>>()?;
    rw.replace(old, results)
}

fn lower_return(rw: &mut Rewriter, old: Op) -> Matched {
    let parent = old.parent(rw).filter(|parent| parent.is::<Func>(rw));
    let signature =
        parent.and_then(|parent| function::signature(rw, parent)).or_miss("its function is not lowered")?;
    let results = operands_as(rw, old, &signature.results)?;
    // The old one stays until the conversion ends.
    rw.set_place(Place::After(old));
    rw.create(Return::of(results));
    rw.replace(old, [])
}

fn converted_types(rw: &mut Rewriter, types: &[Type]) -> Matched<List<Type>> {
    Ok(types
        .iter()
        .map(|&ty| rw.converted_types(ty))
        .collect::<Matched<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// The converted operands, cast to what these types become.
fn operands_as(rw: &mut Rewriter, op: Op, types: &[Type]) -> Matched<List<Value>> {
    let types = converted_types(rw, types)?;
    let mut values = List::new();
    for (operand, ty) in op.operands(rw).into_iter().zip(types) {
        let converted = rw.converted(operand)?;
        values.push(fit(rw, converted, ty)?);
    }
    Ok(values)
}
