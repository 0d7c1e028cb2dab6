//! Branches and assertions.

use irlab_base::cf::{Assert, Br, CondBr, Switch, Target};
use irlab_kit::prelude::*;

use super::emit::{Emitter, branching_region, pass_on_attributes};
use crate::llvm;

/// Converts what a branch passes, and the arguments of its block unless an earlier branch has.
fn convert(e: &mut Emitter, Target { block, values }: Target) -> Matched<Target> {
    let values = e.operands(&values)?;
    let types: Vec<List<Type>> = values.iter().map(|value| List::from_slice(&[value.ty(e)])).collect();
    e.rw.convert_signature(block, &types)?;
    Ok(Target { block, values })
}

fn replace<T: TypedOp>(rw: &mut Rewriter, op: Op, draft: Draft<T>) -> Matched {
    let new: Op = rw.create(draft).into();
    pass_on_attributes(rw, op, new, &[]);
    rw.set_attribute(new, "branch_weights", op.property::<AnyAttr>(rw, "branch_weights"));
    rw.replace(op, [])
}

patterns!(
    /// cf.br  =>  llvm.br
    fn lower_jump(rw: &mut Rewriter, op: Br) -> Matched {
        let target = Target::of(rw, op.op(), 0);
        let Target { block, values } = convert(&mut Emitter::new(rw)?, target)?;
        replace(rw, op.op(), llvm::Br::of(values).successors(&[block]))
    }

    /// cf.cond_br  =>  llvm.cond_br
    fn lower_branch(rw: &mut Rewriter, op: CondBr) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let taken = op.target(e, true);
        let other = op.target(e, false);
        let condition = e.operand(op.condition(e))?;
        let taken = convert(e, taken)?;
        let other = convert(e, other)?;
        replace(
            rw,
            op.op(),
            llvm::CondBr::of([condition])
                .true_values(&taken.values)
                .false_values(&other.values)
                .successors(&[taken.block, other.block]),
        )
    }

    /// cf.switch  =>  llvm.switch
    fn lower_switch(rw: &mut Rewriter, op: Switch) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let default = op.default(e);
        let cases = op.cases(e);
        let flag = e.operand(op.flag(e))?;
        let default = convert(e, default)?;
        let cases = cases
            .into_iter()
            .map(|(value, target)| Ok((value, convert(e, target)?)))
            .collect::<Matched<Vec<_>>>()?;
        replace(rw, op.op(), llvm::Switch::new(rw, flag, &default, &cases))
    }

    /// cf.assert  =>  a branch to a block that prints the message and aborts
    fn lower_assertion(rw: &mut Rewriter, op: Assert) -> Matched {
        let e = &mut Emitter::new(rw)?;
        let condition = e.operand(op.condition(e))?;
        let region = branching_region(e, op.op())?;
        let (before, after) = e.split_block(op.op());
        let failure = e.append_block(region, &[]);
        e.set_place(Place::End(failure));
        let text = op.msg(e);
        let message = e.c_string(op.op(), "assert_msg", text)?;
        e.call_runtime(op.op(), "puts", &[message], None)?;
        e.call_runtime(op.op(), "abort", &[], None)?;
        rw.create(llvm::Unreachable::draft());
        rw.set_place(Place::End(before));
        rw.replace_with(op, llvm::CondBr::of([condition]).successors(&[after, failure]))
    }
);
