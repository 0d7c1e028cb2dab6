//! The canonical patterns of `scf.if`.

use irlab_base::arith::{AndI, Constant, Select, negated, negation};
use irlab_kit::flow;
use irlab_kit::prelude::*;

use super::{If, Yield};

patterns!(
    /// if (not c) {a} else {b}  =>  if c {b} else {a}
    #[fold_like]
    fn swap_negated_branches(rw: &mut Rewriter, op: If) -> Matched {
        let condition = negated(rw, op.condition(rw)).or_miss("the condition is not a negation")?;
        let (then, otherwise) =
            op.branch(rw, true).zip(op.branch(rw, false)).or_miss("it has no else branch")?;
        rw.set_operand(op, 0, condition);
        rw.move_block(then.block, op.else_region(rw), None);
        rw.move_block(otherwise.block, op.then_region(rw), None);
        Ok(())
    }

    /// if c {a}; if c {b}  =>  if c {a; b}, also where one condition negates the other
    fn combine_adjacent_ifs(rw: &mut Rewriter, second: If) -> Matched {
        let first = second
            .previous(rw)
            .and_then(|op| op.cast::<If>(rw))
            .or_miss("the op before it is not an `scf.if`")?;
        let ours = first.condition(rw);
        let theirs = second.condition(rw);
        let is_opposite = negated(rw, theirs) == Some(ours) || negated(rw, ours) == Some(theirs);
        require(ours == theirs || is_opposite, "the `scf.if` before it has another condition")?;
        let combined =
            rw.create(If::of([ours]).results(&[first.result_types(rw), second.result_types(rw)].concat()));
        for side in [true, false] {
            let later = second.side(rw, side != is_opposite);
            for (result, value) in first.results(rw).into_iter().zip(first.yielded(rw, side)) {
                rw.replace_uses_where(result, value, |ir, found| is_inside(ir, found, later));
            }
            // The first's block moves whole, so that a long row of these takes linear time.
            let (start, rest) = match first.branch(rw, side) {
                Some(earlier) => (Some(earlier), Body::of(rw, later)),
                None => (Body::of(rw, later), None),
            };
            let Some(Body { block, end }) = start else { continue };
            rw.move_block(block, combined.side(rw, side), None);
            if let Some(rest) = rest {
                let mut values = end.operands(rw);
                rw.erase(end);
                values.extend(rest.inline(rw, Place::End(block), &[]));
                end_with_yield(rw, block, &values);
            }
        }
        let results = combined.results(rw);
        let split = first.results(rw).len();
        rw.replace(first, results[..split].iter().copied())?;
        rw.replace(second, results[split..].iter().copied())
    }

    /// if a { if b {x} }  =>  if (a and b) {x}
    fn combine_nested_ifs(rw: &mut Rewriter, outer: If) -> Matched {
        let inner: If = body_of(rw, outer.then_region(rw))?
            .only_op(rw)
            .or_miss("its then branch is not just an `scf.if`")?;
        let has_plain_else = |op: If| op.branch(rw, false).is_none_or(|body| body.is_empty(rw));
        require(has_plain_else(outer) && has_plain_else(inner), "an else branch has ops")?;
        let mut if_true = outer.yielded(rw, true);
        let if_false = outer.yielded(rw, false);
        let mut chosen_by_outer = List::new();
        for (index, value) in if_true.iter_mut().enumerate() {
            if value.defining_op(rw) == Some(inner.op()) {
                require(
                    inner.yielded(rw, false)[value.position(rw)] == if_false[index],
                    "the else branches yield different values",
                )?;
                *value = inner.yielded(rw, true)[value.position(rw)];
            } else {
                chosen_by_outer.push(index);
            }
        }
        let both = rw.value(AndI::of([outer.condition(rw), inner.condition(rw)]));
        let selected: List<_> = chosen_by_outer
            .into_iter()
            .map(|at| (at, rw.value(Select::of([outer.condition(rw), if_true[at], if_false[at]]))))
            .collect();
        let combined = rw.create(If::of([both]).results(&outer.result_types(rw)));
        let mut results = combined.results(rw);
        for (index, value) in selected {
            results[index] = value;
        }
        let then = body_of(rw, inner.then_region(rw))?;
        rw.move_block(then.block, combined.then_region(rw), None);
        rw.erase(then.end);
        end_with_yield(rw, then.block, &if_true);
        if !if_false.is_empty() {
            let block = rw.append_block(combined.else_region(rw), &[]);
            end_with_yield(rw, block, &if_false);
        }
        rw.replace(outer, results)
    }

    /// c, inside a branch of `if c`  =>  true or false
    fn propagate_condition(rw: &mut Rewriter, op: If) -> Matched {
        let condition = op.condition(rw);
        require(condition.constant(rw).is_none(), "the condition is a constant")?;
        // Thousands of ifs may share a condition, so stop at the end of the shorter list.
        let is_absent = {
            let mut uses = condition.uses(rw);
            let mut nested = op.op().pre_order(rw).skip(1);
            nested.all(|inner| uses.next().is_some() && !inner.operands(rw).contains(&condition))
        };
        require(!is_absent, "its branches do not use the condition")?;
        let side_of =
            |found: Use| [true, false].into_iter().find(|&side| is_inside(rw, found, op.side(rw, side)));
        let inside: List<(Use, bool)> =
            condition.uses(rw).filter_map(|found| Some((found, side_of(found)?))).collect();
        require(!inside.is_empty(), "its branches do not use the condition")?;
        let mut constants = [None; 2];
        for (found, side) in inside {
            let known = *constants[usize::from(side)]
                .get_or_insert_with(|| rw.value(Constant::new(rw.bool_attr(side))));
            rw.set_operand(found.op, found.index, known);
        }
        Ok(())
    }

    /// if c {yield x} else {yield y}, with x and y from outside  =>  select(c, x, y)
    fn select_outer_values(rw: &mut Rewriter, op: If) -> Matched {
        let choices = op.yielded(rw, true).into_iter().zip(op.yielded(rw, false));
        let is_outer = |value| flow::is_outside(rw, value, op.op());
        let (outer, inner): (List<_>, List<_>) =
            op.results(rw).into_iter().zip(choices).partition(|&(_, (x, y))| is_outer(x) && is_outer(y));
        require(!outer.is_empty(), "each result is computed in a branch")?;
        for (result, (x, y)) in outer {
            let value = if x == y { x } else { rw.value(Select::of([op.condition(rw), x, y])) };
            rw.replace_value(result, value);
        }
        let (kept, (if_true, if_false)): (List<_>, (List<_>, List<_>)) = inner.into_iter().unzip();
        rw.set_operands(body_of(rw, op.then_region(rw))?.end, &if_true);
        rw.set_operands(body_of(rw, op.else_region(rw))?.end, &if_false);
        flow::rebuild(rw, op.op(), &kept, &[]);
        Ok(())
    }

    /// if c {a} else {}  =>  if c {a}
    fn erase_empty_else(rw: &mut Rewriter, op: If) -> Matched {
        require(op.results(rw).is_empty(), "it has results")?;
        let otherwise =
            op.branch(rw, false).filter(|body| body.is_empty(rw)).or_miss("it has no empty else branch")?;
        rw.erase_block(otherwise.block);
        flow::rebuild(rw, op.op(), &[], &[]);
        Ok(())
    }

    /// if true {a} else {b}  =>  a
    fn take_constant_side(rw: &mut Rewriter, op: If) -> Matched {
        let condition = op.condition(rw).constant_bool(rw).or_miss("the condition is not a constant")?;
        match op.branch(rw, condition) {
            Some(taken) => taken.replace(rw, op, &[]),
            None => rw.replace(op, []),
        }
    }

    /// if c {yield true} else {yield false}  =>  c, and the reverse  =>  not c
    fn yield_condition(rw: &mut Rewriter, op: If) -> Matched {
        let before = rw.revision();
        let choices = op.yielded(rw, true).into_iter().zip(op.yielded(rw, false));
        for (result, (x, y)) in op.results(rw).into_iter().zip(choices) {
            let value = match (x.constant_bool(rw), y.constant_bool(rw)) {
                _ if !result.is_used(rw) || result.ty(rw) != rw.bool_type() => continue,
                (Some(true), Some(false)) => op.condition(rw),
                (Some(false), Some(true)) => negation(rw, op.condition(rw))?,
                _ => continue,
            };
            rw.replace_value(result, value);
        }
        require(
            rw.revision() != before,
            "no result that is used is `true` on one side and `false` on the other",
        )
    }
);

fn is_inside(ir: &Ir, found: Use, region: Region) -> bool {
    found.op.ancestors(ir).any(|op| op.region(ir) == Some(region))
}

fn end_with_yield(rw: &mut Rewriter, block: Block, values: &[Value]) {
    rw.set_place(Place::End(block));
    rw.create(Yield::of(values.iter().copied()));
}
