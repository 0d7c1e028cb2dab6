//! The ops that run one region once: the only one, or the one for an index.

use irlab_base::cf::Target;
use irlab_kit::body::parse_results;
use irlab_kit::function::IsFunction;
use irlab_kit::motion::SuccessorForOperands;
use irlab_kit::prelude::*;

use super::{Choice, Yield};

ops! {
    /// Runs a region once. That may have several blocks, where the op around it allows only one.
    ExecuteRegion = "scf.execute_region": Choice {
        properties: { no_inline: Flag }
        regions: { body: SomeBlocks }
        syntax: (parse_execute, print_execute),
    }

    /// Runs the region of the case that equals an index, or else the default.
    IndexSwitch = "scf.index_switch": Choice {
        operands: { index: Index }
        properties: { cases: I64Array }
        regions: { default_region: OneBlock, case_regions: [OneBlock] }
        terminator: Yield,
        implements: SuccessorForOperands(|f, op| {
            let index = f.int(op.operand(f, 0))?.to_i64()?;
            Some(op.cast::<IndexSwitch>(f)?.cases(f).iter().position(|&case| case == index).map_or(0, |case| case + 1))
        }),
        syntax: (parse_switch, print_switch),
        verify: verify_switch,
    }
}

/// `-> i32 no_inline {…}`
fn parse_execute(p: &mut Parser, state: &mut OpState) -> Result {
    parse_results(p, state)?;
    if p.eat("no_inline") {
        state.set(p.cx, "no_inline", UnitAttr {}.intern(p.cx));
    }
    p.region(state, &[])?;
    p.attr_dict(state)
}

fn print_execute(p: &mut Printer, ir: &Ir, op: ExecuteRegion) {
    if !op.results(ir).is_empty() {
        p.put(" -> ").result_types(&op.result_types(ir));
    }
    p.put(if op.no_inline(ir) { " no_inline " } else { " " });
    p.region(op.body(ir), RegionStyle::Custom).attr_dict(op.op(), &["no_inline"]);
}

/// `%n -> i32 case 2 {…} default {…}`
fn parse_switch(p: &mut Parser, state: &mut OpState) -> Result {
    let index = p.operand()?;
    state.operands.push(p.resolve(index, p.cx.index_type())?);
    p.attr_dict(state)?;
    if p.eat("->") {
        state.results = p.separated(|p| p.ty())?;
    }
    let mut cases = Vec::new();
    while p.eat("case") {
        cases.push(p.integer()?);
        p.terminated_region(state, &[])?;
    }
    state.set(p.cx, "cases", p.cx.int_array(64, cases));
    p.expect("default")?;
    p.terminated_region(state, &[])?;
    state.regions.rotate_right(1);
    Ok(())
}

fn print_switch(p: &mut Printer, ir: &Ir, op: IndexSwitch) {
    p.put(" ").put(op.index(ir)).attr_dict(op.op(), &["cases"]);
    if !op.results(ir).is_empty() {
        p.put(" -> ").put(op.result_types(ir));
    }
    p.put(" ");
    for (value, region) in op.cases(ir).into_iter().zip(op.case_regions(ir)) {
        p.newline().put("case ").put(value).put(" ").region(region, RegionStyle::Terminated);
    }
    p.newline().put("default ").region(op.default_region(ir), RegionStyle::Custom);
}

fn verify_switch(ir: &Ir, op: IndexSwitch) -> Result {
    let cases = op.cases(ir);
    let regions = op.case_regions(ir).len();
    ensure!(
        cases.len() == regions,
        "has {} but {}",
        count(regions, "case region"),
        count(cases.len(), "case value")
    );
    let mut seen = rustc_hash::FxHashSet::default();
    for value in cases {
        ensure!(seen.insert(value), "has duplicate case value: {}", value);
    }
    Ok(())
}

patterns!(
    /// execute_region with one block  =>  the ops of that block
    fn inline_single_block(rw: &mut Rewriter, op: ExecuteRegion) -> Matched {
        require(!op.no_inline(rw), "it is marked `no_inline`")?;
        op.body(rw).only_block(rw).or_miss("it has several blocks")?;
        let body = Body::of(rw, op.body(rw)).filter(|body| body.end.is::<Yield>(rw));
        body.or_miss("it does not end with `scf.yield`")?.replace(rw, op, &[])
    }

    /// execute_region, in a region that may have several blocks  =>  its blocks
    fn inline_blocks(rw: &mut Rewriter, op: ExecuteRegion) -> Matched {
        require(!op.no_inline(rw), "it is marked `no_inline`")?;
        let can_branch =
            |parent: &Op| parent.def(rw).interfaces.has::<IsFunction>() || parent.is::<ExecuteRegion>(rw);
        op.parent(rw).filter(can_branch).or_miss("the op around it may allow only one block")?;
        let region = op.region(rw).or_miss("it is in no region")?;
        let (before, after) = rw.split_block(op.op());
        let entry = body_of(rw, op.body(rw))?.block;
        rw.set_place(Place::End(before));
        rw.create(Target { block: entry, values: List::new() }.jump());
        let ends: List<Yield> = op.body(rw).blocks(rw).filter_map(|block| block.last(rw)?.cast(rw)).collect();
        for end in ends {
            rw.focus(end.op());
            rw.replace_with(end, Target { block: after, values: end.values(rw) }.jump())?;
        }
        rw.move_blocks(op.body(rw), region, Some(after));
        let results: List<Value> = op
            .results(rw)
            .into_iter()
            .map(|result| rw.add_argument(after, result.ty(rw), result.loc(rw)))
            .collect();
        rw.replace(op, results)
    }

    /// index_switch on a constant  =>  the ops of its case
    fn take_constant_index(rw: &mut Rewriter, op: IndexSwitch) -> Matched {
        let index = op.index(rw).constant_int(rw).or_miss("the index is not a constant")?;
        let case = op.cases(rw).iter().position(|&value| value == index);
        body_of(rw, case.map_or(op.default_region(rw), |case| op.case_regions(rw)[case]))?.replace(
            rw,
            op,
            &[],
        )
    }
);
