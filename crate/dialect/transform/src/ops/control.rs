//! Sequences, and the ops that run blocks of a schedule.

use irlab_ir::OPERAND_SIZES;
use irlab_kit::checks::match_types;
use irlab_kit::function::{self, FunctionLike};
use irlab_syntax::DefaultDialect;

use super::syntax::{parse_body, parse_failures, print_body, print_failures};
use super::*;
use crate::{CONSUMED, READONLY, WITH_NAMED_SEQUENCE};

ops! {
    /// A sequence that others can include. The interpreter starts with the one named `__transform_main`.
    NamedSequence = "transform.named_sequence": FunctionLike {
        properties: { function_type: Signature }
        regions: { body: AtMostOneBlock }
        syntax: (function::parse, function::print),
        verify: verify_named_sequence,
        verify_regions: verify_consumption,
    }

    /// Ends a block of a schedule, with the handles that it gives.
    Yield = "transform.yield": Terminator {
        operands: { values: [Held] }
        format: "$values attr-dict (`:` type($values)^)?",
    }

    /// Runs its ops in order. With `failures(suppress)` it goes on after a silenceable failure.
    Sequence = "transform.sequence" {
        operands: { root: Optional(OpHandle), extra_bindings: [Held] }
        results: { results: [OpHandle] }
        properties: { failure_propagation_mode: Failures }
        regions: { body: OneBlock }
        terminator: Yield,
        syntax: (parse_sequence, print_sequence),
        verify: verify_sequence,
        verify_regions: verify_block,
        implements: DefaultDialect("transform"),
        implements: Consumes(consumed_in_body),
        implements: Matches,
        implements: apply!(sequence),
    }

    /// Runs a named sequence.
    Include = "transform.include" {
        operands: { arguments: [Held] }
        results: { results: [Held] }
        properties: { target: Reference, failure_propagation_mode: Failures, arg_attrs: Optional(Dictionaries), res_attrs: Optional(Dictionaries) }
        format: "$target `failures` `(` $failure_propagation_mode `)` `(` $arguments `)` attr-dict `:` functional-type($arguments, $results)",
        verify_symbols: verify_include,
        implements: Consumes(|ir, op, index| {
            let callee = op.attribute(ir, "target").and_then(|name| find(ir, op, name.get(ir)?, &mut Symbols::default()).ok());
            callee.is_some_and(|callee| callee.marks(ir, index, CONSUMED))
        }),
        implements: Matches,
        implements: apply!(include),
    }

    /// Runs its body for each item of some handles.
    Foreach = "transform.foreach" {
        operands: { targets: [Held] }
        results: { results: [Held] }
        properties: { with_zip_shortest: Flag }
        regions: { body: OneBlock }
        terminator: Yield,
        format: "$targets (`with_zip_shortest` $with_zip_shortest^)? `:` type($targets) (`->` type($results)^)? $body attr-dict",
        verify: |ir: &Ir, op: Foreach| match_types("target", &ir.types(&op.targets(ir)), "its body takes", &ir.types(&entry_arguments(ir, op.body(ir)))),
        verify_regions: verify_block,
        implements: Consumes(consumed_in_body),
        implements: apply!(foreach),
    }

    /// Tries its regions in order, and undoes each that fails, until one succeeds.
    Alternatives = "transform.alternatives": IsolatedFromAbove {
        operands: { scope: Optional(OpHandle) }
        results: { results: [OpHandle] }
        regions: { alternatives: [OneBlock] }
        terminator: Yield,
        format: "($scope^ `:` type($scope))? (`->` type($results)^)? attr-dict-with-keyword $alternatives",
        verify: verify_takes_handle,
        verify_regions: verify_block,
        implements: Consumes(|_, _, _| true),
        implements: apply!(alternatives),
    }
}

impl NamedSequence {
    /// Whether an argument has this attribute.
    pub(super) fn marks(self, ir: &Ir, argument: usize, mark: &str) -> bool {
        let all = self.attribute(ir, "arg_attrs").and_then(|all| Dictionaries::decode(ir, all));
        all.and_then(|all| all.get(argument)?.get::<DictionaryAttr>(ir)?.get(ir, mark)).is_some()
    }

    /// Checks that a caller can tell which arguments it consumes.
    pub(super) fn verify_marks(self, ir: &Ir) -> Result {
        if let Some(at) = (0..self.function_type(ir).inputs.len())
            .find(|&at| !self.marks(ir, at, CONSUMED) && !self.marks(ir, at, READONLY))
        {
            let error = error!(
                "needs argument #{} of `@{}` to be marked `{}` or `{}`",
                at,
                self.sym_name(ir),
                CONSUMED,
                READONLY
            );
            return Err(error.note(self.span(ir), message!("it is declared here")));
        }
        Ok(())
    }

    pub(super) fn block(self, ir: &Ir) -> Outcome<Block> {
        self.body(ir)
            .entry(ir)
            .ok_or_else(|| Failure::Definite(error!("unresolved external symbol `@{}`", self.sym_name(ir))))
    }
}

pub fn find(ir: &Ir, user: Op, name: &SymbolRefAttr, symbols: &mut Symbols) -> Result<NamedSequence> {
    let found = symbols.resolve(ir, user, name).and_then(|op| op.cast(ir));
    found.ok_or_else(|| {
        error!(
            "has the unresolved symbol `@{}`, which does not reference a named transform sequence",
            name.root
        )
    })
}

fn is_consumed(ir: &Ir, handle: Value) -> bool {
    // The op may not have been verified yet.
    handle.uses(ir).any(|used| irlab_ir::has_shape(ir, used.op) && consumes(ir, used))
}

fn consumed_in_body(ir: &Ir, op: Op, index: usize) -> bool {
    op.regions(ir)
        .iter()
        .any(|&region| entry_arguments(ir, region).get(index).is_some_and(|&it| is_consumed(ir, it)))
}

fn verify_named_sequence(ir: &Ir, op: NamedSequence) -> Result {
    let FunctionType { inputs, results } = op.function_type(ir);
    function::verify_signature(ir, *op, inputs, results)?;
    if let Some(table) = op.parent(ir).filter(|parent| parent.attribute(ir, WITH_NAMED_SEQUENCE).is_none()) {
        let error = error!("expects the parent symbol table to have the `{}` attribute", WITH_NAMED_SEQUENCE);
        return Err(error.note(table.span(ir), message!("this is the symbol table")));
    }
    ensure!(
        op.ancestors(ir).skip(1).all(|outer| outer.def(ir).dialect() != "transform"),
        "cannot be defined inside another transform op"
    );
    ensure!(
        (0..inputs.len()).all(|at| !op.marks(ir, at, CONSUMED) || !op.marks(ir, at, READONLY)),
        "has an argument that is both readonly and consumed"
    );
    let Some(block) = op.body(ir).entry(ir) else { return op.verify_marks(ir) };
    let Some(end) = block.last(ir).filter(|end| end.is::<Yield>(ir)) else {
        bail!("expected `transform.yield` as terminator")
    };
    match_types("operand", &ir.types(end.operand_slice(ir)), "its sequence returns", results)
        .map_err(|error| error.at(end.span(ir)))
}

fn verify_consumption(ir: &Ir, op: NamedSequence) -> Result {
    for (at, argument) in entry_arguments(ir, op.body(ir)).into_iter().enumerate() {
        ensure!(
            !op.marks(ir, at, READONLY) || !is_consumed(ir, argument),
            "has argument #{}, which is consumed in the body but is not marked as such",
            at
        );
    }
    Ok(())
}

fn verify_takes_handle(ir: &Ir, op: Op) -> Result {
    ensure!(!op.regions(ir).is_empty(), "expects at least one region");
    for &region in op.regions(ir) {
        let types = ir.types(&entry_arguments(ir, region));
        ensure!(
            types.first().is_some_and(|&ty| sort_of(ir, ty) == Some(Sort::Ops)),
            "expects the entry block to have at least one argument, and the first to be a handle to ops"
        );
        ensure!(
            types.iter().all(|&ty| sort_of(ir, ty).is_some()),
            "expects the arguments of its block to be handles or parameters"
        );
    }
    Ok(())
}

fn verify_sequence(ir: &Ir, op: Sequence) -> Result {
    verify_takes_handle(ir, op.op())?;
    if op.root(ir).is_none() && op.extra_bindings(ir).is_empty() {
        ensure!(
            !op.ancestors(ir).skip(1).any(|outer| outer.is::<Sequence>(ir)),
            "expects operands to be provided for a nested op"
        );
        return Ok(());
    }
    match_types(
        "operand",
        &ir.types(op.operand_slice(ir)),
        "its block takes",
        &ir.types(&entry_arguments(ir, op.body(ir))),
    )
}

fn verify_block(ir: &Ir, op: Op) -> Result {
    for body in op.regions(ir).iter().filter_map(|&region| Body::of(ir, region)) {
        ensure!(body.end.is::<Yield>(ir), "expects its block to end with `transform.yield`");
        let yielded = ir.types(body.end.operand_slice(ir));
        ensure!(
            yielded == op.result_types(ir),
            "expects the types of the terminator operands to match the types of the result"
        );
        if !op.is::<Sequence>(ir) {
            continue;
        }
        let is_foreign = |inner: &Op| {
            *inner != body.end && inner.def(ir).is_registered() && inner.interface::<Apply>(ir).is_none()
        };
        ensure!(
            !body.block.ops(ir).any(|inner| is_foreign(&inner)),
            "expected children ops to implement TransformOpInterface"
        );
        for handle in body.block.ops(ir).flat_map(|inner| inner.results(ir)).chain(body.block.arguments(ir)) {
            if let Some(first) = handle.uses(ir).filter(|&used| consumes(ir, used)).nth(1) {
                return Err(error!("has a handle with more than one potential consumer")
                    .note(first.op.span(ir), message!("this is one")));
            }
        }
    }
    Ok(())
}

fn verify_include(ir: &Ir, op: Include, symbols: &mut Symbols) -> Result {
    let callee = find(ir, op.op(), op.target(ir), symbols)?;
    callee.verify_marks(ir)?;
    let FunctionType { inputs, results } = callee.function_type(ir);
    match_types("operand", &ir.types(op.operand_slice(ir)), "the named sequence takes", inputs)?;
    match_sorts(ir, "result", &op.result_types(ir), "the named sequence gives", results)?;
    let mut seen = rustc_hash::FxHashSet::default();
    let mut pending = vec![callee];
    while let Some(sequence) = pending.pop() {
        ensure!(!sequence.contains(ir, op.op()), at sequence.span(ir), "includes itself: recursion is not allowed in named sequences");
        let included = sequence
            .pre_order(ir)
            .filter_map(|inner| find(ir, inner, inner.cast::<Include>(ir)?.target(ir), symbols).ok());
        pending.extend(included.filter(|other| seen.insert(other.op())));
    }
    Ok(())
}

/// `%root, %other : a, b -> c failures(propagate) {…}`
fn parse_sequence(p: &mut Parser, state: &mut OpState) -> Result {
    let operands = if p.token() == Token::Value { p.operands()? } else { List::new() };
    if !operands.is_empty() {
        p.expect(":")?;
        let types = if p.at("(") { p.list("(", ")", |r| r.ty())? } else { p.separated(|r| r.ty())? };
        p.resolve_all(&operands, &types, &mut state.operands)?;
    }
    let count = operands.len() as i64;
    state.set(p.cx, OPERAND_SIZES, p.cx.int_array(32, [count.min(1), (count - 1).max(0)]));
    if p.eat("->") {
        state.results = p.separated(|r| r.ty())?;
    }
    parse_failures(p, state)?;
    parse_body(p, state)
}

fn print_sequence(p: &mut Printer, ir: &Ir, op: Sequence) {
    let types = ir.types(op.operand_slice(ir));
    p.put(" ").put(op.operands(ir));
    match types.len() {
        0 => &mut *p,
        1 => p.put(" : ").put(types),
        _ => p.put(" : (").put(types).put(")"),
    };
    if !op.results(ir).is_empty() {
        p.put(" -> ").put(op.result_types(ir));
    }
    print_failures(p, op.failure_propagation_mode(ir));
    print_body(p, ir, op.op());
}

pub fn block_of(ir: &Ir, region: Region) -> Outcome<Block> {
    region.entry(ir).ok_or_else(|| Failure::Definite(error!("the region is empty")))
}

/// What the operands of an op hold, or else the whole payload.
fn arguments_of(it: &Interpreter, rw: &Rewriter, op: Op) -> Vec<Payload> {
    if op.operand_slice(rw).is_empty() {
        vec![vec![Item::Op(it.root)]]
    } else {
        it.all_items(rw, op.operand_slice(rw))
    }
}

fn sequence(it: &mut Interpreter, rw: &mut Rewriter, op: Sequence) -> Outcome {
    let suppresses = op.failure_propagation_mode(rw) == Failures::Suppress;
    it.run_block(rw, block_of(rw, op.body(rw))?, arguments_of(it, rw, op.op()), suppresses)
}

fn include(it: &mut Interpreter, rw: &mut Rewriter, op: Include) -> Outcome {
    let callee = find(rw, op.op(), op.target(rw), &mut it.symbols).map_err(Failure::Definite)?;
    let suppresses = op.failure_propagation_mode(rw) == Failures::Suppress;
    it.run_block(rw, callee.block(rw)?, it.all_items(rw, op.operand_slice(rw)), suppresses)
}

fn foreach(it: &mut Interpreter, rw: &mut Rewriter, op: Foreach) -> Outcome {
    let lists = it.all_items(rw, op.operand_slice(rw));
    let shortest = lists.iter().map(Vec::len).min().unwrap_or(0);
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    demand!(
        shortest == longest || op.with_zip_shortest(rw),
        "the payload sizes of the targets differ: {} and {}",
        shortest,
        longest
    );
    let mut results = vec![Payload::new(); op.results(rw).len()];
    for at in 0..shortest {
        let items = lists.iter().map(|list| vec![list[at]]).collect();
        let yielded = it.run_block(rw, block_of(rw, op.body(rw))?, items, false)?;
        for (all, own) in results.iter_mut().zip(yielded) {
            all.extend(own);
            demand!(all.len() <= MAX_ITEMS, "a handle holds at most {} items", MAX_ITEMS);
        }
    }
    Ok(results)
}

fn alternatives(it: &mut Interpreter, rw: &mut Rewriter, op: Alternatives) -> Outcome {
    let scope = arguments_of(it, rw, op.op());
    for target in scope[0].iter().filter_map(|item| item.op()) {
        it.check_apart(rw, target)?;
        if !target.has(rw, Trait::IsolatedFromAbove) {
            let error = error!("only isolated-from-above ops can be alternative scopes");
            return Err(Failure::Definite(error.note(target.span(rw), message!("this is the scope"))));
        }
    }
    let mut error = error!("all alternatives failed");
    for region in op.alternatives(rw) {
        let before = it.handles.clone();
        match attempt(rw, op.op(), |rw| it.run_block(rw, block_of(rw, region)?, scope.clone(), false)) {
            Err(Failure::Silenceable(reason)) => error = error.note(reason.span, reason.message),
            outcome => return outcome,
        }
        it.handles = before;
        it.partial_results.clear();
    }
    Err(error.into())
}
