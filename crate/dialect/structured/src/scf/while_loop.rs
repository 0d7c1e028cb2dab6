//! The loop that runs as long as a region says so.

use irlab_base::arith::{CmpI, Constant};
use irlab_kit::flow::{self, Edge, RegionBranch};
use irlab_kit::loops::LoopLike;
use irlab_kit::motion::BY_CONDITION;
use irlab_kit::prelude::*;

use super::iteration::Carried;
use super::{If, Yield};

ops! {
    /// Runs a region that decides whether to go on, and then a second that leads back to the first.
    While = "scf.while": RecursiveMemoryEffects {
        operands: { initial: [Any] }
        results: { results: [Any] }
        regions: { before: OneBlock, after: OneBlock }
        implements: LoopLike { is_parallel: false, is_sure_to_run: |ir, _, region| region.position(ir) == 0 },
        syntax: (parse, print),
        verify: verify,
        verify_regions: flow::verify,
        implements: RegionBranch(|ir, op| edges(ir, irlab_ir::View::wrap(op))),
    }

    /// Passes values to the second region of a loop if a condition holds, and else out of the loop.
    Condition = "scf.condition": Pure + Terminator {
        operands: { condition: Bool, values: [Any] }
        parents: [While],
        implements: BY_CONDITION,
        format: "`(` $condition `)` attr-dict ($values^ `:` type($values))?",
    }
}

impl While {
    fn decision(self, ir: &Ir) -> Matched<Condition> {
        body_of(ir, self.before(ir))?.end.cast(ir).or_miss("it has no condition")
    }

    /// Each value that the condition passes on, with the argument that it becomes.
    fn passed(self, ir: &Ir) -> Matched<List<(Value, Value)>> {
        Ok(self.decision(ir)?.values(ir).into_iter().zip(entry_arguments(ir, self.after(ir))).collect())
    }
}

fn edges(ir: &Ir, op: While) -> Vec<Edge> {
    let (Some(before), Some(after)) = (Body::of(ir, op.before(ir)), Body::of(ir, op.after(ir))) else {
        return Vec::new();
    };
    vec![
        Edge::new(op, 0, before.block.arguments(ir)),
        Edge::new(before.end, 1, after.block.arguments(ir)),
        Edge::new(before.end, 1, op.results(ir)),
        Edge::new(after.end, 0, before.block.arguments(ir)),
    ]
}

/// `(%a = %x) : (i32) -> i32 {…} do {…}`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let carried = if p.at("(") { Carried::parse(p)? } else { Carried::default() };
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    state.results = results;
    let mut arguments = Vec::new();
    carried.resolve(p, &inputs, &mut state.operands, &mut arguments)?;
    p.region(state, &arguments)?;
    p.expect("do")?;
    p.region(state, &[])?;
    p.keyword_attr_dict(state)
}

fn print(p: &mut Printer, ir: &Ir, op: While) {
    Carried::print(p, " ", &entry_arguments(ir, op.before(ir)), op.operand_slice(ir));
    p.put(" : ").signature(&ir.types(op.operand_slice(ir)), &op.result_types(ir));
    p.put(" ").region(op.before(ir), RegionStyle::Declared);
    p.put(" do ").region(op.after(ir), RegionStyle::Custom).keyword_attr_dict(op.op(), &[]);
}

fn verify(ir: &Ir, op: While) -> Result {
    for (name, region, end) in
        [("before", op.before(ir), Condition::NAME), ("after", op.after(ir), Yield::NAME)]
    {
        let is_right = Body::of(ir, region).is_some_and(|body| body.end.name(ir) == end);
        ensure!(is_right, "expects the '{}' region to terminate with `{}`", name, end);
    }
    Ok(())
}

patterns!(
    /// The condition, passed on to the second region  =>  true
    fn know_condition_held(rw: &mut Rewriter, op: While) -> Matched {
        let condition = op.decision(rw)?.condition(rw);
        let mut copies = op.passed(rw)?;
        copies.retain(|(value, argument)| *value == condition && argument.is_used(rw));
        require(!copies.is_empty(), "the second region does not use the condition")?;
        let held = rw.value(Constant::new(rw.bool_attr(true)));
        for (_, argument) in copies {
            rw.replace_uses(argument, held);
        }
        Ok(())
    }

    /// The condition's comparison, made again in the second region  =>  true, and its inverse  =>  false
    fn know_comparison_held(rw: &mut Rewriter, op: While) -> Matched {
        let held: CmpI = rw.producer(op.decision(rw)?.condition(rw), "the condition is not a comparison")?;
        let mut repeats = List::new();
        for (value, argument) in op.passed(rw)? {
            for Use { op: user, index } in argument.uses(rw) {
                let is_same = |cmp: &CmpI| {
                    held.operand(rw, index) == value
                        && held.operand(rw, 1 - index) == cmp.operand(rw, 1 - index)
                };
                let Some(cmp) = user.cast::<CmpI>(rw).filter(is_same) else { continue };
                let holds = cmp.predicate(rw) == held.predicate(rw);
                if holds || cmp.predicate(rw) == held.predicate(rw).inverse() {
                    repeats.push((cmp, holds));
                }
            }
        }
        require(!repeats.is_empty(), "the second region does not make that comparison")?;
        repeats
            .into_iter()
            .try_for_each(|(cmp, holds)| rw.replace_with(cmp, Constant::new(rw.bool_attr(holds))))
    }

    /// condition(c) b, a, for the arguments a, b  =>  condition(c) a, b
    fn align_passed_arguments(rw: &mut Rewriter, op: While) -> Matched {
        let decision = op.decision(rw)?;
        let own = entry_arguments(rw, op.before(rw));
        let passed = decision.values(rw);
        require(
            passed != own && passed.len() == own.len(),
            "it does not pass on its arguments in another order",
        )?;
        let positions = own.iter().map(|argument| passed.iter().position(|value| value == argument));
        let positions: List<usize> =
            positions.collect::<Option<_>>().or_miss("it does not pass on all its arguments")?;
        rw.set_operands(decision.op(), &[&[decision.condition(rw)], &own[..]].concat());
        let after = body_of(rw, op.after(rw))?.block;
        for &position in &positions {
            let old = after.argument(rw, position);
            let new = rw.add_argument(after, old.ty(rw), old.loc(rw));
            rw.replace_value(old, new);
        }
        rw.erase_arguments(after, |index| index < positions.len());
        let results: List<Value> = positions.iter().map(|&position| op.result_at(rw, position)).collect();
        flow::rebuild(rw, op.op(), &results, &[]);
        Ok(())
    }

    /// if c {a}; condition(c), then b  =>  condition(c), then a; b
    fn move_if_into_second_region(rw: &mut Rewriter, op: While) -> Matched {
        let decision = op.decision(rw)?;
        let guard = decision
            .previous(rw)
            .and_then(|op| op.cast::<If>(rw))
            .filter(|guard| guard.condition(rw) == decision.condition(rw));
        let guard = guard.or_miss("no `scf.if` on the condition comes just before it")?;
        require(
            guard.branch(rw, false).is_none_or(|body| body.is_empty(rw)),
            "the `scf.if` has ops in its else branch",
        )?;
        let then = body_of(rw, guard.then_region(rw))?;
        let after = body_of(rw, op.after(rw))?.block;

        // What the moved ops use of the first region must now be passed to them.
        let moved: Vec<Op> = then.block.ops(rw).flat_map(|op| op.pre_order(rw)).collect();
        let mut needed = List::new();
        for value in moved
            .iter()
            .flat_map(|op| op.operands(rw))
            .filter(|value| value.region(rw) == Some(op.before(rw)))
        {
            if !needed.contains(&value) {
                needed.push(value);
            }
        }
        for &value in &needed {
            let argument = rw.add_argument(after, value.ty(rw), value.loc(rw));
            rw.replace_uses_where(value, argument, |ir, found| {
                found.op.ancestors(ir).any(|op| op.block(ir) == Some(then.block))
            });
        }
        for (value, argument) in op.passed(rw)? {
            if value.defining_op(rw) == Some(guard.op()) {
                rw.replace_uses(argument, then.end.operand(rw, value.position(rw)));
            }
        }
        rw.set_operands(decision.op(), &[decision.operands(rw), needed.clone()].concat());
        then.inline(rw, Place::Start(after), &[]);
        rw.replace(guard, guard.yielded(rw, false))?;
        flow::rebuild(rw, op.op(), &op.results(rw), &rw.types(&needed));
        Ok(())
    }
);
