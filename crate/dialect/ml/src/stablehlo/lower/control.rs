//! Lowers loops, conditionals, calls and tuples.

use irlab_base::builtin::UnrealizedCast;
use irlab_base::{arith, func};
use irlab_kit::prelude::*;
use irlab_structured::scf;

use super::elementwise::scalar_of;
use crate::lower::build::{Filler, fill_region};
use crate::lower::{adapt, all_signless, finish, signless_type, to_signless};
use crate::shape::joined;
use crate::stablehlo::*;

patterns!(
    /// while  =>  `scf.while`
    fn lower_while(rw: &mut Rewriter, op: While) -> Matched {
        let initial = all_signless(rw, &op.initial(rw));
        let types = rw.types(&initial);
        let new = rw.create(scf::While::of(initial).results(&types));
        fill_region::<scf::Condition>(rw, new.before(rw), &types, &mut |rw, arguments| {
            let holds = move_here(rw, op.cond(rw), arguments)?[0];
            Ok(joined(&[&[scalar_of(rw, holds)], arguments]))
        })?;
        fill_region::<scf::Yield>(rw, new.after(rw), &types, &mut yielding(op.body(rw), &types))?;
        finish(rw, op, &List::from_iter(new.op().results(rw)))
    }

    /// if  =>  `scf.if`
    fn lower_if(rw: &mut Rewriter, op: If) -> Matched {
        let condition = scalar_of(rw, op.pred(rw));
        let new = rw.create(scf::If::of([condition]).results(&result_types(rw, op.op())));
        move_branches(rw, op.op(), new.op(), &[op.true_branch(rw), op.false_branch(rw)])
    }

    /// case  =>  `scf.index_switch`, whose default is the last branch
    fn lower_case(rw: &mut Rewriter, op: Case) -> Matched {
        let mut branches = op.branches(rw);
        branches.rotate_right(1);
        let index = scalar_of(rw, op.index(rw));
        let index = rw.value(arith::IndexCast::of([index]).result(rw.index_type()));
        let cases = crate::shape::all(branches.len() - 1);
        let mut draft =
            scf::IndexSwitch::of([index]).regions(cases.len()).results(&result_types(rw, op.op()));
        let new = rw.create(draft.cases(Integers(cases)));
        move_branches(rw, op.op(), new.op(), &branches)
    }

    /// optimization_barrier(x, …)  =>  x, …
    fn lower_barrier(rw: &mut Rewriter, op: OptimizationBarrier) -> Matched {
        let inputs = all_signless(rw, &op.inputs(rw));
        finish(rw, op, &inputs)
    }

    /// tuple(x, …)  =>  a cast of all elements, which goes when they are taken out again
    fn lower_tuple(rw: &mut Rewriter, op: Tuple) -> Matched {
        rw.replace_with(op, UnrealizedCast::of(op.elements(rw)).result(op.result(rw).ty(rw)))
    }

    /// get_tuple_element(tuple(x, …), 0)  =>  x
    fn lower_tuple_element(rw: &mut Rewriter, op: GetTupleElement) -> Matched {
        let tuple = op.tuple(rw);
        let types = tuple.ty(rw).get::<TupleType>(rw).or_miss("its operand is no tuple")?.elements.clone();
        let packed = tuple.producer::<UnrealizedCast>(rw).map(|cast| cast.operands(rw));
        let elements = match packed.filter(|packed| rw.types(packed) == types) {
            Some(elements) => elements,
            None => rw.create(UnrealizedCast::of([tuple]).results(&types)).op().results(rw).collect(),
        };
        let element = to_signless(rw, elements[op.index(rw) as usize]);
        finish(rw, op, &[element])
    }

    /// composite  =>  a call of its decomposition
    fn lower_composite(rw: &mut Rewriter, op: Composite) -> Matched {
        call(rw, op.op(), op.decomposition(rw).root)
    }
);

pub fn call(rw: &mut Rewriter, op: Op, name: Name) -> Matched {
    let callee = SymbolRefAttr { root: name, nested: List::new() }.intern(rw);
    rw.replace_with(op, func::Call::of(op.operands(rw)).callee(callee).results(&op.result_types(rw)))
}

fn result_types(ir: &Ir, op: Op) -> List<Type> {
    op.results(ir).map(|result| signless_type(ir, result.ty(ir))).collect()
}

/// Moves the ops of a region to the current place, with signless arguments, and gives what it returns.
fn move_here(rw: &mut Rewriter, region: Region, arguments: &[Value]) -> Matched<List<Value>> {
    let body = body_of(rw, region)?;
    let types = rw.types(&body.block.arguments(rw));
    let arguments =
        List::from_iter(arguments.iter().zip(types).map(|(&argument, ty)| adapt(rw, argument, ty)));
    Ok(body.inline(rw, rw.place(), &arguments))
}

/// A [`Filler`] that has the ops of a region, and yields these signless types.
fn yielding(region: Region, types: &[Type]) -> impl FnMut(&mut Rewriter, &[Value]) -> Matched<List<Value>> {
    move |rw, arguments| {
        let values = move_here(rw, region, arguments)?;
        let values = all_signless(rw, &values);
        Ok(values.into_iter().zip(types).map(|(value, &ty)| adapt(rw, value, ty)).collect())
    }
}

fn move_branches(rw: &mut Rewriter, old: Op, new: Op, branches: &[Region]) -> Matched {
    let types = new.result_types(rw);
    for (position, &branch) in branches.iter().enumerate() {
        let filler: Filler = &mut yielding(branch, &types);
        fill_region::<scf::Yield>(rw, new.regions(rw)[position], &[], filler)?;
    }
    finish(rw, old, &List::from_iter(new.results(rw)))
}
