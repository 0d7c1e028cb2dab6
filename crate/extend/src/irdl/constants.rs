//! Constant ops, and folding an op by running its meaning.

use irlab_base::func::{Func, Return};
use irlab_base::{arith, builtin::Module};
use irlab_ir::{Arity, Builder, OpDef, Role};
use irlab_kit::prelude::*;
use irlab_rewrite::Fold;
use irlab_run::{Limits, Meaning, Program, Purpose, unsupported};

use super::meaning::Meanings;
use super::representation::represented;
use super::{calls, is_loaded_op};
use crate::body::are_compatible;

/// An op that takes longer is not folded.
const MAX_STEPS: u64 = 1_000_000;

pub fn make_constant(def: &mut OpDef, _: &str) -> Result {
    let has_one_result = matches!(def.fields(Role::Result), [only] if only.arity == Arity::One);
    ensure!(
        has_one_result && def.properties.len() == 1 && def.fields(Role::Operand).is_empty(),
        "a `ConstantLike` op needs one attribute, one result and no operands"
    );
    def.interfaces.declare(&Fold(|f, op| op.properties(f)[0].map(Folded::from)));
    def.interfaces.declare(&Meaning(|c, op| {
        let wanted = represented(c, op.result_at(c, 0).ty(c));
        match op.properties(c)[0].filter(|value| value.ty(c).is_some_and(|ty| are_compatible(c, ty, wanted)))
        {
            Some(value) => c.literal(op, value),
            None => {
                unsupported("cannot be run: its attribute is no value of its type, and it has no meaning")
            }
        }
    }));
    Ok(())
}

/// Makes the first constant op of a loaded dialect that is valid with this value, or else an `arith.constant`.
pub fn materialize(rw: &mut Rewriter, value: Attr, ty: Type) -> Option<Op> {
    let cx = rw.cx();
    let loaded = cx.op_defs().filter(|def| def.has(Trait::ConstantLike) && is_loaded_op(cx, def));
    let names = Vec::from_iter(loaded.map(|def| &*def.name).chain([arith::Constant::NAME]));
    let mut trials = Builder::new(cx);
    names.into_iter().find_map(|name| {
        let mut state = OpState::new(cx, cx.op_kind(name));
        *state.properties.first_mut()? = Some(value);
        state.results.push(ty);
        let trial = trials.create_op(&state);
        irlab_ir::verify(&trials, trial).is_empty().then(|| rw.create_op(&state))
    })
}

pub fn fold_by_meaning(def: &mut OpDef, _: &str) -> Result {
    ensure!(def.interfaces.has::<Meanings>(), "`ConstantFold` needs an `irlab.meaning` to run");
    ensure!(!def.has(Trait::ConstantLike), "a constant cannot have `ConstantFold`");
    def.interfaces.declare(&Fold(|f, op| calls::fold_cast(f, op).or_else(|| fold(f, op))));
    Ok(())
}

/// It does not fold if the run is undefined or gives poison.
fn fold(f: &Folder, op: Op) -> Option<Folded> {
    let cx = f.cx();
    let constants: List<Attr> =
        op.operand_slice(f).iter().map(|&operand| f.constant(operand)).collect::<Option<_>>()?;
    if !op.has(f, Trait::NoMemoryEffect) || op.has(f, Trait::ConstantLike) || op.count(f, Role::Result) == 0 {
        return None;
    }
    let program = alone(f, op, &constants)?;
    let limits = Limits { steps: MAX_STEPS, memory_bytes: 64 << 20, ..Limits::default() };
    let finished = irlab_run::call(cx, &program, &program, "alone", &[], limits);
    let results = finished.results.iter().map(|(value, form)| {
        let text = irlab_run::show(value, form);
        Reader::new(cx, op.span(f)?.file, &text, false).attr().ok()
    });
    let results: List<Attr> = results.collect::<Option<_>>()?;
    finished.error.is_none().then(|| Folded::results(results))
}

/// A program whose function `@alone` gives the results of the op on these constants.
fn alone(ir: &Ir, op: Op, constants: &[Attr]) -> Option<std::rc::Rc<Program>> {
    let cx = ir.cx();
    let mut b = Builder::new(cx);
    let module = b.create(Module::draft()).op();
    let top = b.append_block(module.regions(&b)[0], &[]);
    b.set_place(Place::End(top));
    let signature = FunctionType { inputs: List::new(), results: op.result_types(ir) }.intern(cx);
    let name = cx.string_attr(cx.name("alone"));
    let function =
        b.create(Func::draft().sym_name(name).function_type(TypeAttr { value: signature }.intern(cx)));
    let entry = b.append_block(function.body(&b), &[]);
    b.set_place(Place::End(entry));
    let mut state = op.state(ir);
    for (operand, &constant) in state.operands.iter_mut().zip(constants) {
        *operand = materialize(&mut b, constant, operand.ty(ir))?.result_at(&b, 0);
    }
    let results = b.create_op(&state).results(&b);
    b.create(Return::of(results));
    Some(Program::compile(&b, module, Purpose::Run { watched: None }))
}
