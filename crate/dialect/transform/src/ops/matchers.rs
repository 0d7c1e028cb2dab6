//! Matchers: named sequences that fail on the ops that they do not want.

use irlab_syntax::{CustomDirectives, Syntax};

use super::control::find;
use super::*;
use crate::CONSUMED;

keywords! {
    /// a comparison
    Predicate: 32 { Eq: "eq", Ne: "ne", Lt: "lt", Le: "le", Gt: "gt", Ge: "ge" }
}

property_kinds! {
    /// an array of symbol references
    References -> Vec<&'c SymbolRefAttr> = |cx, attr| Array::decode(cx, attr)?.iter().map(|it| it.get(cx)).collect();
}

ops! {
    /// For each op in some ops, runs the action of the first matcher that accepts it.
    ForeachMatch = "transform.foreach_match": Consuming {
        operands: { forwarded_inputs: [Held] }
        results: { updated: OpHandle, forwarded_outputs: [Held] }
        properties: { restrict_root: Flag, flatten_results: Flag, matchers: References, actions: References }
        format: "oilist(`restrict_root` $restrict_root | `flatten_results` $flatten_results) `in` $target (`,` $forwarded_inputs^)? \
            custom<Pairs>($matchers, $actions) attr-dict `:` functional-type(operands, results)",
        verify_symbols: verify_pairs,
        implements: CustomDirectives(&[("Pairs", PAIRS)]),
        implements: ResultNames(|_, _, index, name| name.push_str(if index == 0 { "updated_root" } else { "yielded" })),
        implements: AllowsRepeats,
        implements: apply!(foreach_match),
    }

    /// What a matcher yields for each op that it accepts in some ops.
    CollectMatching = "transform.collect_matching": Query {
        operands: { root: OpHandle }
        results: { results: [Held] }
        properties: { matcher: Reference }
        format: "$matcher `in` $root attr-dict `:` functional-type(operands, results)",
        verify_symbols: verify_collect,
        implements: apply!(collect_matching),
    }

    /// Fails unless an op has one of these names.
    MatchName = "transform.match.operation_name": Query {
        operands: { operand_handle: OpHandle }
        properties: { op_names: Strings }
        format: "$operand_handle $op_names attr-dict `:` type($operand_handle)",
        implements: apply!(match_name),
    }

    /// Fails unless a handle holds no op.
    MatchEmpty = "transform.match.operation_empty": InPlace + Query { implements: Apply(match_empty) }

    /// Fails unless each integer of a parameter compares so with that of another.
    MatchCmpI = "transform.match.param.cmpi": Query {
        operands: { param: Parameter, reference: SameAs(param) }
        properties: { predicate: Predicate }
        format: "$predicate $param `,` $reference attr-dict `:` type($param)",
        implements: apply!(compare),
    }
}

/// `@matcher -> @action, …`
const PAIRS: Syntax = Syntax {
    parse: |p, state| {
        let cx = p.cx;
        let pairs = p.separated(|r| {
            let matcher = r.symbol_name()?;
            r.expect("->")?;
            Ok([matcher, r.symbol_name()?])
        })?;
        for (side, property) in ["matchers", "actions"].into_iter().enumerate() {
            let elements =
                pairs.iter().map(|pair| SymbolRefAttr { root: pair[side], nested: List::new() }.intern(cx));
            state.set(cx, property, ArrayAttr { elements: elements.collect() }.intern(cx));
        }
        Ok(())
    },
    print: |p, ir, op| {
        let op: ForeachMatch = irlab_ir::View::wrap(op);
        p.put(" ");
        for (at, (matcher, action)) in op.matchers(ir).into_iter().zip(op.actions(ir)).enumerate() {
            p.put(if at > 0 { ", " } else { "" })
                .newline()
                .put("    ")
                .symbol_name(matcher.root)
                .text(" -> ")
                .symbol_name(action.root);
        }
    },
};

fn verify_matcher(ir: &Ir, op: Op, matcher: NamedSequence) -> Result {
    matcher.verify_marks(ir)?;
    let inputs = &matcher.function_type(ir).inputs;
    match_sorts(ir, "operand", &ir.types(op.operand_slice(ir)), "its matcher takes", inputs)?;
    ensure!(
        (0..inputs.len()).all(|at| !matcher.marks(ir, at, CONSUMED)),
        "does not expect the matcher `@{}` to consume an operand",
        matcher.sym_name(ir)
    );
    Ok(())
}

fn pairs(ir: &Ir, op: ForeachMatch, symbols: &mut Symbols) -> Result<Vec<[NamedSequence; 2]>> {
    let pair =
        |(matcher, action)| Ok([find(ir, op.op(), matcher, symbols)?, find(ir, op.op(), action, symbols)?]);
    op.matchers(ir).into_iter().zip(op.actions(ir)).map(pair).collect()
}

fn verify_pairs(ir: &Ir, op: ForeachMatch, symbols: &mut Symbols) -> Result {
    ensure!(
        op.matchers(ir).len() == op.actions(ir).len() && !op.actions(ir).is_empty(),
        "expected the same number of matchers and actions, and at least one"
    );
    for [matcher, action] in pairs(ir, op, symbols)? {
        verify_matcher(ir, op.op(), matcher)?;
        action.verify_marks(ir)?;
        let FunctionType { inputs, results } = action.function_type(ir);
        match_sorts(ir, "matcher result", &matcher.function_type(ir).results, "its action takes", inputs)?;
        match_sorts(ir, "extra result", &op.result_types(ir)[1..], "an action gives", results)?;
    }
    Ok(())
}

fn verify_collect(ir: &Ir, op: CollectMatching, symbols: &mut Symbols) -> Result {
    let matcher = find(ir, op.op(), op.matcher(ir), symbols)?;
    verify_matcher(ir, op.op(), matcher)?;
    match_sorts(ir, "result", &op.result_types(ir), "its matcher yields", &matcher.function_type(ir).results)
}

/// What a matcher yields for an op, if it accepts that.
fn try_matcher(
    it: &mut Interpreter,
    rw: &mut Rewriter,
    matcher: NamedSequence,
    candidate: Op,
    others: &[Value],
) -> Outcome<Option<Vec<Payload>>> {
    let block = matcher.block(rw)?;
    if !can_hold(rw, block.argument(rw, 0).ty(rw), Item::Op(candidate)) {
        return Ok(None);
    }
    let arguments = [vec![vec![Item::Op(candidate)]], it.all_items(rw, others)].concat();
    let was_matching = std::mem::replace(&mut it.is_matching, true);
    let outcome = it.run_block(rw, block, arguments, false);
    it.is_matching = was_matching;
    it.partial_results.clear();
    match outcome {
        Err(Failure::Silenceable(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn append(results: &mut [Payload], yielded: Vec<Payload>, flattens: bool) -> Outcome<()> {
    for (at, (all, own)) in results.iter_mut().zip(yielded).enumerate() {
        if own.len() != 1 && !flattens || all.len() > MAX_ITEMS {
            return Err(Failure::Definite(error!(
                "result #{} is associated with {}, but 1 is expected",
                at,
                count(own.len(), "payload object")
            )));
        }
        all.extend(own);
    }
    Ok(())
}

fn foreach_match(it: &mut Interpreter, rw: &mut Rewriter, op: ForeachMatch) -> Outcome {
    let pairs = pairs(rw, op, &mut it.symbols).map_err(Failure::Definite)?;
    pairs.iter().flatten().try_for_each(|sequence| sequence.block(rw).map(drop))?;
    let roots = it.ops(rw, op.target(rw));
    let mut results = vec![Payload::new(); op.op().results(rw).len()];
    let mut failure = None;
    let inside = |&root: &Op| {
        Vec::from_iter(root.post_order(rw).filter(|&inner| inner != root || op.restrict_root(rw)))
    };
    for candidate in roots.iter().flat_map(inside).collect::<Vec<_>>() {
        for &[matcher, action] in &pairs {
            if !candidate.is_alive(rw) {
                break;
            }
            let Some(matched) = try_matcher(it, rw, matcher, candidate, &op.forwarded_inputs(rw))? else {
                continue;
            };
            match it.run_block(rw, action.block(rw)?, matched, false) {
                Err(Failure::Silenceable(error)) => {
                    failure = failure.or(Some(
                        error.note(candidate.span(rw), message!("when applied to this matching payload")),
                    ))
                }
                outcome => append(&mut results[1..], outcome?, op.flatten_results(rw))?,
            }
            break;
        }
    }
    results[0] = payload_of(roots);
    let Some(error) = failure else { return Ok(results) };
    it.partial_results = results;
    Err(error.into())
}

fn collect_matching(it: &mut Interpreter, rw: &mut Rewriter, op: CollectMatching) -> Outcome {
    let matcher = find(rw, op.op(), op.matcher(rw), &mut it.symbols).map_err(Failure::Definite)?;
    let mut results = vec![Payload::new(); op.results(rw).len()];
    for candidate in
        it.ops(rw, op.root(rw)).into_iter().flat_map(|root| root.post_order(rw)).collect::<Vec<_>>()
    {
        if let Some(yielded) = try_matcher(it, rw, matcher, candidate, &[])? {
            append(&mut results, yielded, false)?;
        }
    }
    Ok(results)
}

fn match_name(it: &mut Interpreter, rw: &mut Rewriter, op: MatchName) -> Outcome {
    let name = it.only_op(rw, op.operand_handle(rw))?.name(rw);
    demand!(op.op_names(rw).iter().any(|wanted| wanted.text(rw) == name), "wrong operation name: `{}`", name);
    Ok(Vec::new())
}

fn match_empty(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    demand!(it.ops(rw, op.operand(rw, 0)).is_empty(), "operation is not empty");
    Ok(Vec::new())
}

fn compare(it: &mut Interpreter, rw: &mut Rewriter, op: MatchCmpI) -> Outcome {
    let [own, reference] = [op.param(rw), op.reference(rw)].map(|handle| it.parameters(rw, handle));
    demand!(
        own.len() == reference.len(),
        "parameters have different payload lengths ({} vs {})",
        own.len(),
        reference.len()
    );
    for (own, reference) in own.into_iter().zip(reference) {
        let Some((a, b)) = own.int(rw).zip(reference.int(rw)).filter(|_| own.ty(rw) == reference.ty(rw))
        else {
            return Err(Failure::Definite(error!("{} and {} are not integers of one type", own, reference)));
        };
        let order = a.compare(b, Reading::Signed);
        let holds = match op.predicate(rw) {
            Predicate::Eq => order.is_eq(),
            Predicate::Ne => order.is_ne(),
            Predicate::Lt => order.is_lt(),
            Predicate::Le => order.is_le(),
            Predicate::Gt => order.is_gt(),
            Predicate::Ge => order.is_ge(),
        };
        demand!(
            holds,
            "expected the parameter to be `{}` {}, got {}",
            op.predicate(rw).keyword(),
            reference,
            own
        );
    }
    Ok(Vec::new())
}
