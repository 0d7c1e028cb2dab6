//! Lowers structured control flow to branches.

use irlab_base::arith::{AddI, CmpI, IndexCast, IntPredicate};
use irlab_base::builtin::UnrealizedCast;
use irlab_base::cf::{Br, CondBr, Switch, Target};
use irlab_kit::prelude::*;
use irlab_rewrite::{Conversion, Legality, PassDef, PassOptions, PatternSet, Runner};

use crate::scf::{ExecuteRegion, For, Forall, If, IndexSwitch, Parallel, While, Yield};

pub const PASS: PassDef =
    PassDef::new("convert-scf-to-cf", "Lower loops and conditionals to branches between blocks.", prepare)
        .function_local()
        .titled("SCFToControlFlowPass")
        .with_options(&[irlab_kit::passes::ROLLBACK])
        .lowering(&["scf"], &["arith", "cf"]);

fn prepare(cx: &Context, _: &PassOptions) -> Result<Runner> {
    let lowered = [
        ExecuteRegion::NAME,
        For::NAME,
        Forall::NAME,
        If::NAME,
        IndexSwitch::NAME,
        Parallel::NAME,
        While::NAME,
    ];
    let target =
        irlab_rewrite::Target::default().with(Legality::Illegal, lowered).with_others(Legality::Legal);
    let patterns = PatternSet::of(&[PATTERNS]);
    let preparations = PatternSet::from_iter(PatternSet::fold_like(cx));
    let cast = cx.op_kind(UnrealizedCast::NAME);
    Ok(Box::new(move |rw, root, _| {
        Conversion::new(&target, &patterns, cast).with_preparations(&preparations).apply_partial(rw, root)
    }))
}

/// The blocks before and after an op, between which its own go.
struct Gap {
    region: Region,
    before: Block,
    after: Block,
}

impl Gap {
    fn at(rw: &mut Rewriter, op: Op) -> Matched<Self> {
        let region = op.region(rw).or_miss("it is in no region")?;
        require(region.may_branch(rw), "the op around it allows only one block, and must be lowered first")?;
        require(op.next(rw).is_some(), "no terminator follows it")?;
        let (before, after) = rw.split_block(op);
        Ok(Self { region, before, after })
    }

    /// Moves the blocks of a region in, with a branch to the block after for each yield, and gives the first.
    fn take(&self, rw: &mut Rewriter, region: Region) -> Matched<Block> {
        let entry = body_of(rw, region)?.block;
        let ends: List<Yield> = region.blocks(rw).filter_map(|block| block.last(rw)?.cast(rw)).collect();
        for end in ends {
            leave(rw, end.op(), jump(self.after, &end.values(rw)));
        }
        rw.move_blocks(region, self.region, Some(self.after));
        Ok(entry)
    }

    /// Gives the block after an argument for each result of `op`.
    fn receive_results(&self, rw: &mut Rewriter, op: Op) -> List<Value> {
        op.results(rw).map(|result| rw.add_argument(self.after, result.ty(rw), op.loc(rw))).collect()
    }
}

fn jump(block: Block, values: &[Value]) -> Draft<Br> {
    Target { block, values: List::from_slice(values) }.jump()
}

fn branch(condition: Value, taken: Block, values: &[Value], otherwise: Block) -> Draft<CondBr> {
    CondBr::of([condition]).true_values(values).successors(&[taken, otherwise])
}

fn append<T: TypedOp>(rw: &mut Rewriter, block: Block, draft: Draft<T>) -> T {
    rw.set_place(Place::End(block));
    rw.create(draft)
}

/// Puts a branch in the place of a terminator.
fn leave<T: TypedOp>(rw: &mut Rewriter, end: Op, branch: Draft<T>) -> Op {
    rw.set_place(Place::Before(end));
    let branch = rw.create(branch).into();
    rw.erase(end);
    branch
}

/// LLVM wants what is said of a loop on the branch that goes back.
fn pass_on_annotations(rw: &mut Rewriter, source: Op, latch: Op) {
    for &(name, value) in
        source.attributes(rw).iter().filter(|(_, value)| value.dialect(rw) == "llvm").collect::<List<_>>()
    {
        rw.set_attribute(latch, &name.text(rw.cx()), Some(value));
    }
}

patterns!(
    /// for  =>  a block that tests the variable, and a body that steps it and branches back
    fn lower_for(rw: &mut Rewriter, op: For) -> Matched {
        let gap = Gap::at(rw, op.op())?;
        let inner = body_of(rw, op.body(rw))?;
        let (test, first) = rw.split_block(inner.block.first(rw).unwrap_or(inner.end));
        rw.move_blocks(op.body(rw), gap.region, Some(gap.after));
        let variable = test.argument(rw, 0);
        rw.set_place(Place::Before(inner.end));
        let stepped = rw.value(AddI::of([variable, op.step(rw)]));
        let latch = leave(rw, inner.end, jump(test, &[&[stepped], inner.end.operand_slice(rw)].concat()));
        pass_on_annotations(rw, op.op(), latch);
        append(rw, gap.before, jump(test, &[&[op.lower(rw)], &op.initial(rw)[..]].concat()));
        let predicate = if op.is_unsigned(rw) { IntPredicate::Ult } else { IntPredicate::Slt };
        let goes_on = append(rw, test, CmpI::new(predicate, variable, op.upper(rw)));
        rw.create(branch(goes_on.result(rw), first, &[], gap.after));
        rw.replace(op, test.arguments(rw).into_iter().skip(1))
    }

    /// if  =>  a conditional branch to its two sides, which meet again
    fn lower_if(rw: &mut Rewriter, op: If) -> Matched {
        let mut gap = Gap::at(rw, op.op())?;
        if !op.results(rw).is_empty() {
            let join = rw.create_block();
            rw.move_block(join, gap.region, Some(gap.after));
            append(rw, join, jump(gap.after, &[]));
            gap.after = join;
        }
        let results = gap.receive_results(rw, op.op());
        let then = gap.take(rw, op.then_region(rw))?;
        let otherwise =
            if op.else_region(rw).is_empty(rw) { gap.after } else { gap.take(rw, op.else_region(rw))? };
        append(rw, gap.before, branch(op.condition(rw), then, &[], otherwise));
        rw.replace(op, results)
    }

    /// execute_region  =>  its blocks
    fn lower_execute_region(rw: &mut Rewriter, op: ExecuteRegion) -> Matched {
        let gap = Gap::at(rw, op.op())?;
        let results = gap.receive_results(rw, op.op());
        let entry = gap.take(rw, op.body(rw))?;
        append(rw, gap.before, jump(entry, &[]));
        rw.replace(op, results)
    }

    /// index_switch  =>  a switch to its cases, which meet again
    fn lower_index_switch(rw: &mut Rewriter, op: IndexSwitch) -> Matched {
        let gap = Gap::at(rw, op.op())?;
        let values = op.cases(rw);
        let regions = op.regions(rw).to_vec();
        let results = gap.receive_results(rw, op.op());
        // mlir-opt takes 32 bits, and so confuses indices that differ above those.
        const WIDTH: u32 = 64;
        let mut enter = |region| gap.take(rw, region).map(|block| Target { block, values: List::new() });
        let cases = values
            .into_iter()
            .zip(regions.iter().skip(1))
            .map(|(value, &region)| Ok((Int::new(WIDTH, value), enter(region)?)));
        let cases = cases.collect::<Matched<Vec<_>>>()?;
        let default = enter(regions[0])?;
        let flag =
            append(rw, gap.before, IndexCast::of([op.index(rw)]).result(rw.int_type(WIDTH))).output(rw);
        rw.create(Switch::new(rw, flag, &default, &cases));
        rw.replace(op, results)
    }

    /// while  =>  its two regions as blocks that branch to each other; a second that only passes values on is left out
    fn lower_while(rw: &mut Rewriter, op: While) -> Matched {
        let gap = Gap::at(rw, op.op())?;
        let first = body_of(rw, op.before(rw))?;
        let second = body_of(rw, op.after(rw))?;
        let condition = first.end.operand(rw, 0);
        let passed = List::from_slice(&first.end.operand_slice(rw)[1..]);
        let only_passes_on =
            second.is_empty(rw) && second.end.operand_slice(rw) == second.block.argument_slice(rw);
        rw.move_blocks(op.before(rw), gap.region, Some(gap.after));
        append(rw, gap.before, jump(first.block, &op.initial(rw)));
        let next = if only_passes_on { first.block } else { second.block };
        let mut latch = leave(rw, first.end, branch(condition, next, &passed, gap.after));
        if !only_passes_on {
            rw.move_blocks(op.after(rw), gap.region, Some(gap.after));
            latch = leave(rw, second.end, jump(first.block, &second.end.operands(rw)));
        }
        pass_on_annotations(rw, op.op(), latch);
        rw.replace(op, passed)
    }

    /// parallel  =>  a nest of for loops, which carry the values that it reduces
    fn lower_parallel(rw: &mut Rewriter, op: Parallel) -> Matched {
        let inner = body_of(rw, op.body(rw))?;
        let mut carried = op.initial(rw);
        let mut variables = List::new();
        let mut nest = List::<(For, Block)>::new();
        for ((lower, upper), step) in op.lower(rw).into_iter().zip(op.upper(rw)).zip(op.step(rw)) {
            let level =
                rw.create(For::of([lower, upper, step]).initial(&carried).results(&op.result_types(rw)));
            if !nest.is_empty() {
                rw.create(Yield::of(level.results(rw)));
            }
            let block =
                rw.append_block(level.body(rw), &[&[lower.ty(rw)], &op.result_types(rw)[..]].concat());
            rw.set_place(Place::End(block));
            variables.push(block.argument(rw, 0));
            carried = List::from_slice(&block.argument_slice(rw)[1..]);
            nest.push((level, block));
        }
        let ((outermost, _), (_, innermost)) =
            nest.first().copied().zip(nest.last().copied()).or_miss("it has no dimension")?;
        rw.inline_block(inner.block, Place::End(innermost), &variables);
        let mut reduced = List::new();
        for (index, so_far) in carried.into_iter().enumerate() {
            let pair = [so_far, inner.end.operand(rw, index)];
            reduced.extend(body_of(rw, inner.end.regions(rw)[index])?.inline(
                rw,
                Place::Before(inner.end),
                &pair,
            ));
        }
        leave(rw, inner.end, Yield::of(reduced));
        rw.replace(op, outermost.results(rw))
    }

    /// forall, without shared outputs  =>  parallel
    fn lower_forall(rw: &mut Rewriter, op: Forall) -> Matched {
        super::restate::forall_to_parallel(rw, op)
    }
);
