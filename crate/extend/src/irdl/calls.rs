//! Functions, calls, returns and casts. Where types meet, they need only be compatible.

use irlab_base::cf::Br;
use irlab_ir::{Arity, OpDef, Role, Stage, VerifySymbolUses, View};
use irlab_kit::calls::{CallOp, Inlinable, Returns, Site, returns};
use irlab_kit::declare::Base;
use irlab_kit::function::{self, FunctionLike};
use irlab_kit::prelude::*;
use irlab_kit::stack;
use irlab_rewrite::Fold;
use irlab_run::{Defines, Definition, Meaning, unsupported};
use irlab_syntax::Syntax;

use super::representation::represented;
use crate::body::{are_compatible, fit};

const CALLEE: &str = "callee";

/// Marks an op that gives its one operand another type.
pub struct IsCast;

/// The accessors of a function find its attributes by their places, so those come before any other.
pub fn begin_function(def: &mut OpDef) {
    def.apply(FunctionLike::CLAUSES);
}

pub fn make_function(def: &mut OpDef, _: &str) -> Result {
    let has_values = !def.fields(Role::Operand).is_empty() || !def.fields(Role::Result).is_empty();
    ensure!(
        !has_values && def.fields(Role::Region).len() == 1,
        "a function has no operands or results, and one region, which is named `body`"
    );
    def.apply(FunctionLike::CLAUSES);
    def.add_property("function_type".into(), &Signature::RULE, false);
    def.add_check(Stage::Op, |ir, op| function::verify(ir, View::wrap(op)));
    def.interfaces.declare(&Syntax {
        parse: function::parse,
        print: |p, ir, op| function::print(p, ir, View::wrap(op)),
    });
    def.interfaces.declare(&Inlinable {
        allows: |ir, site| !site.is_barred(ir),
        jump: |rw, block, values| {
            rw.create(Br::of(values.iter().copied()).successors(&[block]));
        },
        adapt,
    });
    def.interfaces.declare(&Defines(|ir, op| {
        let (inputs, results) =
            function::signature(ir, op).map(|it| (it.inputs.clone(), it.results.clone())).unwrap_or_default();
        Definition::Function { inputs, results, body: op.regions(ir)[0], by_value: Vec::new() }
    }));
    Ok(())
}

/// Casts the arguments to what the callee takes, and what it returns to what the call gives.
fn adapt(rw: &mut Rewriter, Site { call, callee }: Site, arguments: &mut [Value]) -> Matched {
    let dialect = callee.def(rw).dialect();
    let body = callee.body(rw);
    for (argument, ty) in arguments.iter_mut().zip(rw.types(&entry_arguments(rw, body))) {
        *argument = cast(rw, dialect, *argument, ty)?;
    }
    for end in returns(rw, body) {
        rw.focus(end);
        for (index, ty) in call.result_types(rw).into_iter().enumerate().take(end.count(rw, Role::Operand)) {
            let result = cast(rw, dialect, end.operand(rw, index), ty)?;
            rw.set_operand(end, index, result);
        }
    }
    rw.focus(call);
    stack::hoist_for_inlining(rw, call, &stack::allocations(rw, callee.op()))
}

/// The value under another type, by a cast of this dialect if it has one that fits.
pub fn cast(rw: &mut Rewriter, dialect: &str, value: Value, ty: Type) -> Matched<Value> {
    if value.ty(rw) == ty {
        return Ok(value);
    }
    let cx = rw.cx();
    for def in cx.op_defs().filter(|def| def.dialect() == dialect && def.interfaces.has::<IsCast>()) {
        let mut state = OpState::new(cx, cx.op_kind(&def.name));
        state.operands.push(value);
        state.results.push(ty);
        let op = rw.create_op(&state);
        if irlab_ir::verify(rw, op).is_empty() {
            return Ok(op.result_at(rw, 0));
        }
        rw.erase(op);
    }
    fit(rw, value, ty)
}

pub fn make_call(def: &mut OpDef, _: &str) -> Result {
    ensure!(def.property_index(CALLEE.as_bytes()).is_some(), "a call needs the attribute `{}`", CALLEE);
    def.add_property(CALLEE.into(), &FlatSymbolRef::RULE, false);
    def.interfaces.declare(&CallOp(|ir, op| Some((callee(ir, op)?.root, op.operands(ir)))));
    def.interfaces.declare(&VerifySymbolUses(|ir, op, symbols| {
        let Some(signature) = callee_type(ir, op, symbols) else {
            bail!("does not reference a valid function with its `{}`", CALLEE)
        };
        match_types(ir, "argument", &ir.types(op.operand_slice(ir)), "the callee takes", &signature.inputs)?;
        match_types(ir, "result", &op.result_types(ir), "the callee returns", &signature.results)
    }));
    def.interfaces.declare(&Meaning(|c, op| match callee(c, op) {
        Some(callee) => c.call(op, callee, &op.operands(c)),
        None => unsupported("names no function"),
    }));
    Ok(())
}

pub fn callee<'c>(ir: &Ir<'c>, call: Op) -> Option<&'c SymbolRefAttr> {
    call.attribute(ir, CALLEE)?.get(ir.cx())
}

pub fn callee_type<'c>(ir: &Ir<'c>, call: Op, symbols: &mut Symbols) -> Option<&'c FunctionType> {
    function::signature(ir, symbols.resolve(ir, call, callee(ir, call)?)?)
}

pub fn make_return(def: &mut OpDef, _: &str) -> Result {
    def.interfaces.declare(&Returns);
    def.interfaces.declare(&Meaning(|c, op| c.return_operands(op)));
    def.add_check(Stage::Op, |ir, op| {
        // A function that is not defined yet is kept as text.
        let Some(parent) = op.parent(ir).filter(|parent| parent.def(ir).is_registered()) else {
            return Ok(());
        };
        let Some(signature) = function::signature(ir, parent) else {
            bail!("must end a block of a function")
        };
        match_types(
            ir,
            "operand",
            &ir.types(op.operand_slice(ir)),
            "the enclosing function returns",
            &signature.results,
        )
    });
    Ok(())
}

fn match_types(cx: &Context, noun: &str, found: &[Type], other: &str, wanted: &[Type]) -> Result {
    let is_fine =
        found.len() == wanted.len() && found.iter().zip(wanted).all(|(&a, &b)| are_compatible(cx, a, b));
    if is_fine { Ok(()) } else { irlab_kit::checks::match_types(noun, found, other, wanted) }
}

pub fn make_cast(def: &mut OpDef, _: &str) -> Result {
    let has_one = |role| matches!(def.fields(role), [only] if only.arity == Arity::One);
    ensure!(has_one(Role::Operand) && has_one(Role::Result), "a cast has one operand and one result");
    def.interfaces.declare(&IsCast);
    if !def.interfaces.has::<Fold>() {
        def.interfaces.declare(&Fold(|f, op| fold_cast(f, op)));
    }
    def.interfaces.declare(&Meaning(|c, op| {
        let input = op.operand(c, 0);
        let output = op.result_at(c, 0);
        if !are_compatible(c, represented(c, input.ty(c)), represented(c, output.ty(c))) {
            return unsupported(
                "cannot be run: it changes more than what is known of a shape, and has no meaning",
            );
        }
        c.cast(&[input], &[output])
    }));
    Ok(())
}

/// A cast to the same type does nothing.
pub fn fold_cast(ir: &Ir, op: Op) -> Option<Folded> {
    op.interface::<IsCast>(ir)?;
    let input = op.operand(ir, 0);
    (input.ty(ir) == op.result_at(ir, 0).ty(ir)).then(|| input.into())
}
