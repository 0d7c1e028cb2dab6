//! Branches that go one way, or one of two.

use irlab_kit::motion::BY_CONDITION;
use irlab_kit::prelude::*;

use super::{Switch, Target};
use crate::arith::{Constant, Select};
use crate::ub::Unreachable;

ops! {
    /// Goes to a block.
    Br = "cf.br": Pure + Terminator {
        operands: { values: [Any] }
        successors: { dest: Receives(values) }
        format: "$dest (`(` $values^ `:` type($values) `)`)? attr-dict",
    }

    /// Goes to one of two blocks, by a condition.
    CondBr = "cf.cond_br": Pure + Terminator {
        operands: { condition: Bool, true_values: [Any], false_values: [Any] }
        successors: { true_dest: Receives(true_values), false_dest: Receives(false_values) }
        properties: { branch_weights: Optional(I32Array) }
        format: "$condition (`weights` `(` $branch_weights^ `)`)? `,` \
                 $true_dest (`(` $true_values^ `:` type($true_values) `)`)? `,` \
                 $false_dest (`(` $false_values^ `:` type($false_values) `)`)? attr-dict",
        verify: verify_weights,
        implements: BY_CONDITION,
    }
}

impl CondBr {
    /// Where it goes when the condition has this value.
    pub fn target(self, ir: &Ir, condition: bool) -> Target {
        Target::of(ir, self.op(), usize::from(!condition))
    }
}

fn verify_weights(ir: &Ir, branch: CondBr) -> Result {
    let Some(weights) = branch.branch_weights(ir).filter(|weights| !weights.is_empty()) else {
        return Ok(());
    };
    ensure!(weights.len() == 2, "has 2 successors, but {}", count(weights.len(), "branch weight"));
    ensure!(weights.iter().any(|&weight| weight != 0), "branch weights cannot all be zero");
    Ok(())
}

patterns!(
    /// br ^b, where nothing else goes to ^b  =>  the ops of ^b
    fn merge_only_successor(rw: &mut Rewriter, jump: Br) -> Matched {
        let Target { block, values } = Target::of(rw, jump.op(), 0);
        let own = jump.block(rw).filter(|&own| own != block).or_miss("it goes to its own block")?;
        block.only_use(rw).or_miss("other branches go to that block too")?;
        require(
            values.iter().all(|value| value.block(rw) != Some(block)),
            "it passes a value of that block",
        )?;
        rw.erase(jump);
        rw.inline_block(block, Place::End(own), &values);
        Ok(())
    }

    /// cond_br true, ^a, ^b  =>  br ^a
    fn take_constant_branch(rw: &mut Rewriter, branch: CondBr) -> Matched {
        let condition = branch.condition(rw).constant_bool(rw).or_miss("the condition is not a constant")?;
        rw.replace_with(branch, branch.target(rw, condition).jump())
    }

    /// A branch to a block that only jumps to ^b  =>  a branch to ^b
    #[roots(Br, CondBr, Switch)]
    fn skip_jumps(rw: &mut Rewriter, branch: Op) -> Matched {
        let mut shortcuts = Vec::new();
        for successor in 0..branch.successors(rw).len() {
            if branch.successors(rw)[successor].has_one_op(rw)
                && let Some(Target { block, values }) = Target::of(rw, branch, successor).beyond_jumps(rw)
            {
                shortcuts.push((successor, block, values));
            }
        }
        require(!shortcuts.is_empty(), "no successor just jumps on")?;
        rw.set_forwarded(
            shortcuts.iter().map(|(index, _, values)| (Use { op: branch, index: *index }, values.clone())),
        );
        for (successor, block, _) in shortcuts {
            rw.set_successor(branch, successor, block);
        }
        Ok(())
    }

    /// cond_br c, ^b(x), ^b(y)  =>  br ^b(select(c, x, y))
    fn merge_same_successors(rw: &mut Rewriter, branch: CondBr) -> Matched {
        require(branch.true_dest(rw) == branch.false_dest(rw), "it goes to two different blocks")?;
        let mut target = branch.target(rw, true);
        let other = branch.target(rw, false);
        let is_alone = target.block.uses(rw).all(|found| found.op == branch.op());
        require(target == other || is_alone, "it passes different values, and other branches go there too")?;
        for (value, other) in
            target.values.iter_mut().zip(other.values).filter(|(value, other)| **value != *other)
        {
            *value = rw.value(Select::of([branch.condition(rw), *value, other]));
        }
        rw.replace_with(branch, target.jump())
    }

    /// cond_br c, reached only by one side of another cond_br c  =>  br to that side
    fn repeat_earlier_decision(rw: &mut Rewriter, branch: CondBr) -> Matched {
        let entry = branch
            .block(rw)
            .and_then(|block| block.only_use(rw))
            .or_miss("its block is not entered in just one way")?;
        let earlier =
            entry.op.cast::<CondBr>(rw).filter(|earlier| earlier.condition(rw) == branch.condition(rw));
        earlier.or_miss("its block is not entered by a branch on the same condition")?;
        rw.replace_with(branch, branch.target(rw, entry.index == 0).jump())
    }

    /// c, in a block that only one side of cond_br c goes to  =>  true or false
    fn propagate_branch_condition(rw: &mut Rewriter, branch: CondBr) -> Matched {
        let condition = branch.condition(rw);
        let before = rw.revision();
        for (block, value) in [(branch.true_dest(rw), true), (branch.false_dest(rw), false)] {
            let ops = block.only_use(rw).into_iter().flat_map(|_| block.ops(rw));
            let users: Vec<Op> = ops.filter(|op| op.operand_slice(rw).contains(&condition)).collect();
            let mut known = None;
            for user in users {
                let known = *known.get_or_insert_with(|| rw.value(Constant::new(rw.bool_attr(value))));
                for (index, _) in user.operands(rw).into_iter().enumerate().filter(|&(_, it)| it == condition)
                {
                    rw.set_operand(user, index, known);
                }
            }
        }
        require(rw.revision() != before, "no block that only it goes to uses the condition")
    }

    /// cond_br c, ^a, ^b, where ^b is unreachable  =>  br ^a
    fn avoid_unreachable(rw: &mut Rewriter, branch: CondBr) -> Matched {
        let is_unreachable = |&side: &bool| {
            branch.successors(rw)[usize::from(!side)].first(rw).is_some_and(|op| op.is::<Unreachable>(rw))
        };
        let side = [true, false]
            .into_iter()
            .find(is_unreachable)
            .or_miss("neither block is just `ub.unreachable`")?;
        rw.replace_with(branch, branch.target(rw, !side).jump())
    }
);
