//! The predicates on a structured op of linalg.

use irlab_ir::affine::AffineMap;
use irlab_linalg::linalg::LoopIndex;
use irlab_linalg::transforms::reduction::Accumulation;

use super::control::block_of;
use super::syntax::*;
use super::*;

families! {
    /// Asks about the op of the `transform.match.structured` around it.
    Predicate: Query {
        operands: { operand_handle: OpHandle }
        verify: verify_predicate,
    }

    /// Gives numbers.
    Counting: Predicate { format: "$operand_handle attr-dict `:` functional-type(operands, results)" }

    /// Asks about the operands at some positions.
    OnOperands: Predicate {
        results: { result: Optional(Held) }
        properties: { raw_position_list: I64Array, is_inverted: Flag, is_all: Flag, permutation: Flag, projected_permutation: Flag }
        syntax: (parse_positional, print_positional),
        verify: verify_positions,
        verify: |ir: &Ir, op: Op| at_most_one(ir, op, &["permutation", "projected_permutation"]),
    }
}

ops! {
    /// Fails unless an op is a structured one for which the predicates in its body hold.
    MatchStructured = "transform.match.structured" {
        operands: { current: OpHandle }
        results: { outputs: [Held] }
        properties: { failure_propagation_mode: Optional(Failures) }
        regions: { body: OneBlock }
        terminator: Yield,
        syntax: (parse_match, print_match),
        verify: verify_match,
        implements: Matches,
        implements: apply!(match_structured),
    }

    /// Ends the predicates, with the handles that they give.
    Yield = "transform.match.structured.yield": Terminator {
        operands: { handles: [Held] }
        format: "$handles attr-dict (`:` type($handles)^)?",
    }

    /// Fails unless the body is a reduction, hands on its inputs, is element-wise, or is a contraction of two ops.
    MatchBody = "transform.match.structured.body": Predicate {
        properties: { reduction_position: Optional(Int64), passthrough: Flag, elementwise: Flag, contraction: Optional(Strings) }
        format: "$operand_handle attr-dict `:` type($operand_handle)",
        verify: verify_body,
        implements: apply!(match_body),
    }

    /// The sizes of some loops. It fails unless they are all parallel, or all reductions, if that is asked.
    MatchDim = "transform.match.structured.dim": Predicate {
        results: { result: Optional(Parameter) }
        properties: { raw_dim_list: I64Array, is_inverted: Flag, is_all: Flag, parallel: Flag, reduction: Flag }
        syntax: (parse_positional, print_positional),
        verify: verify_positions,
        verify: |ir: &Ir, op: Op| at_most_one(ir, op, &["parallel", "reduction"]),
        implements: apply!(match_dims),
    }

    /// Some inputs, or their maps or producers. It fails unless their maps are as asked.
    MatchInput = "transform.match.structured.input": OnOperands {
        implements: apply!(|it, rw, op| match_operands(it, rw, op, false)),
    }

    /// Some outputs, or their maps or producers. It fails unless their maps are as asked.
    MatchInit = "transform.match.structured.init": OnOperands {
        implements: apply!(|it, rw, op| match_operands(it, rw, op, true)),
    }

    /// The number of loops.
    MatchRank = "transform.match.structured.rank": Counting {
        results: { rank: Parameter }
        implements: Apply(|it, rw, op| counted(it, rw, op, |ir, op| op.indexing(ir).reduces.len())),
    }

    /// The number of inputs.
    MatchNumInputs = "transform.match.structured.num_inputs": Counting {
        results: { result: Parameter }
        implements: Apply(|it, rw, op| counted(it, rw, op, |ir, op| op.inputs(ir).len())),
    }

    /// The number of outputs.
    MatchNumInits = "transform.match.structured.num_inits": Counting {
        results: { result: Parameter }
        implements: Apply(|it, rw, op| counted(it, rw, op, |ir, op| op.outputs(ir).len())),
    }

    /// A result, or with `any` or `single` an op that uses it.
    MatchResult = "transform.match.structured.result": Predicate {
        results: { result: AnyHandle }
        properties: { position: Int64, any: Flag, single: Flag }
        format: "$operand_handle `[` $position `]` (`any` $any^)? (`single` $single^)? attr-dict `:` functional-type(operands, results)",
        verify: verify_result,
        implements: apply!(match_result),
    }

    /// The loops of a contraction: those of its batch, its rows, its columns and its sums.
    ClassifyContraction = "transform.match.structured.classify_contraction_dims": Counting {
        results: { batch: Parameter, m: Parameter, n: Parameter, k: Parameter }
        implements: NAMED_GROUPS,
        implements: Apply(classify),
    }
}

/// `failures(suppress) %op : (a) -> b {…}`
fn parse_match(p: &mut Parser, state: &mut OpState) -> Result {
    if p.at("failures") {
        parse_failures(p, state)?;
    }
    let operand = p.operand()?;
    parse_types(p, state, &[operand])?;
    parse_body(p, state)
}

fn print_match(p: &mut Printer, ir: &Ir, op: MatchStructured) {
    if let Some(mode) = op.failure_propagation_mode(ir) {
        print_failures(p, mode);
    }
    print_types(p.put(" ").put(op.current(ir)), ir, op.op());
    print_body(p, ir, op.op());
}

/// `%op[0, -1] {…} : (a) -> b`
fn parse_positional(p: &mut Parser, state: &mut OpState) -> Result {
    let operand = p.operand()?;
    p.expect("[")?;
    (POSITIONS.parse)(p, state)?;
    p.expect("]")?;
    p.attr_dict(state)?;
    parse_types(p, state, &[operand])
}

fn print_positional(p: &mut Printer, ir: &Ir, op: Op) {
    (POSITIONS.print)(p.put(" ").put(op.operand(ir, 0)).put("["), ir, op);
    print_types(
        p.put("]").attr_dict(op, &["raw_dim_list", "raw_position_list", "is_inverted", "is_all"]),
        ir,
        op,
    );
}

fn verify_match(ir: &Ir, op: MatchStructured) -> Result {
    match_sorts(
        ir,
        "body argument",
        &ir.types(&entry_arguments(ir, op.body(ir))),
        "its operand needs",
        &[op.current(ir).ty(ir)],
    )?;
    for inner in op.body(ir).ops(ir) {
        if inner.is::<Yield>(ir) {
            match_sorts(
                ir,
                "result",
                &op.result_types(ir),
                "its body yields",
                &ir.types(inner.operand_slice(ir)),
            )?;
        } else {
            ensure!(
                inner.interface::<Matches>(ir).is_some() || !inner.def(ir).is_registered(),
                "expects nested operations to implement MatchOpInterface, which `{}` does not",
                inner.name(ir)
            );
        }
    }
    Ok(())
}

fn verify_predicate(ir: &Ir, op: Op) -> Result {
    let Some(parent) = op.parent(ir).and_then(|parent| parent.cast::<MatchStructured>(ir)) else {
        bail!("expects parent op to be `{}`", MatchStructured::NAME)
    };
    ensure!(
        entry_arguments(ir, parent.body(ir)).contains(&op.operand(ir, 0)),
        "expected predicate to apply to the surrounding structured op"
    );
    Ok(())
}

fn at_most_one(ir: &Ir, op: Op, names: &[&str]) -> Result {
    ensure!(
        names.iter().filter(|name| op.attribute(ir, name).is_some()).count() < 2,
        "may have only one of `{}`",
        names.join("`, `")
    );
    Ok(())
}

fn verify_body(ir: &Ir, op: MatchBody) -> Result {
    ensure!(
        op.contraction(ir).is_none_or(|names| names.len() == 2),
        "expects `contraction` to contain two elements"
    );
    at_most_one(ir, op.op(), &["reduction_position", "passthrough", "elementwise", "contraction"])
}

fn verify_result(ir: &Ir, op: MatchResult) -> Result {
    let gives_user = sort_of(ir, op.result(ir).ty(ir)) == Some(Sort::Ops);
    ensure!(
        (op.any(ir) || op.single(ir)) == gives_user,
        "expects either the any/single keyword or the type value handle result type"
    );
    at_most_one(ir, op.op(), &["any", "single"])
}

fn subject(it: &Interpreter, rw: &Rewriter, op: Op) -> Outcome<Structured> {
    let target = it.only_op(rw, op.operand(rw, 0))?;
    Ok(Structured::of(rw, target).ok_or_else(|| error!("expected a Linalg op, not `{}`", target.name(rw)))?)
}

fn match_structured(it: &mut Interpreter, rw: &mut Rewriter, op: MatchStructured) -> Outcome {
    let block = block_of(rw, op.body(rw))?;
    let outcome = subject(it, rw, op.op())
        .and_then(|target| it.run_block(rw, block, vec![vec![Item::Op(target.op())]], false));
    match outcome {
        Err(Failure::Silenceable(_)) if op.failure_propagation_mode(rw) == Some(Failures::Suppress) => {
            Ok(std::mem::take(&mut it.partial_results))
        }
        outcome => outcome,
    }
}

fn counted(it: &Interpreter, rw: &Rewriter, op: Op, count: fn(&Ir, Structured) -> usize) -> Outcome {
    Ok(vec![vec![Item::number(rw, count(rw, subject(it, rw, op)?) as i64)]])
}

/// Whether a body is `reduce(combine(a, b), c)`, but for ops with one operand.
fn is_contraction(ir: &Ir, body: Body, [combine, reduce]: [Name; 2]) -> Option<bool> {
    let source = |value: Value| {
        let unary = |value: &Value| {
            value
                .defining_op(ir)
                .filter(|op| op.operand_slice(ir).len() == 1 && op.block(ir) == Some(body.block))
                .map(|op| op.operand(ir, 0))
        };
        std::iter::successors(Some(value), unary).last().unwrap_or(value)
    };
    let binary = |value: Value, name: Name| match source(value)
        .defining_op(ir)
        .filter(|op| op.name(ir) == name.text(ir))?
        .operand_slice(ir)
    {
        &[a, b] => Some([source(a), source(b)]),
        _ => None,
    };
    let (&[a, b, c], &[yielded]) = (body.block.argument_slice(ir), body.end.operand_slice(ir)) else {
        return None;
    };
    let terms = binary(yielded, reduce).filter(|terms| terms.contains(&c))?;
    let factors = binary(terms[usize::from(terms[0] == c)], combine)?;
    Some(factors == [a, b] || factors == [b, a])
}

fn match_body(it: &mut Interpreter, rw: &mut Rewriter, op: MatchBody) -> Outcome {
    let target = subject(it, rw, op.op())?;
    let Some(body) = Body::of(rw, target.body(rw)) else { return Ok(Vec::new()) };
    let inputs = target.inputs(rw).len();
    if let Some(position) = op.reduction_position(rw) {
        let output = usize::try_from(position).ok().filter(|&at| at < target.outputs(rw).len());
        demand!(
            output.and_then(|at| Accumulation::of(rw, target, at)).is_some(),
            "could not match reduction"
        );
    } else if op.passthrough(rw) {
        demand!(*body.end.operand_slice(rw) == body.block.argument_slice(rw)[..inputs], "not a passthrough");
    } else if let Some(names) = op.contraction(rw) {
        demand!(
            is_contraction(rw, body, [names[0], names[1]]) == Some(true),
            "the body is not that contraction"
        );
    } else {
        let indexing = target.indexing(rw);
        let is_lanewise = |inner: Op| {
            inner == body.end
                || inner.has(rw, Trait::Elementwise)
                || inner.has(rw, Trait::ConstantLike)
                || inner.is::<LoopIndex>(rw)
        };
        let are_plain = indexing.maps.iter().enumerate().all(|(at, map)| {
            map.picked().is_some_and(|loops| at < inputs || loops.len() == map.dims as usize)
        });
        demand!(
            are_plain && !indexing.reduces.contains(&true) && body.block.ops(rw).all(is_lanewise),
            "not elementwise"
        );
    }
    Ok(Vec::new())
}

fn match_dims(it: &mut Interpreter, rw: &mut Rewriter, op: MatchDim) -> Outcome {
    let target = subject(it, rw, op.op())?;
    let indexing = target.indexing(rw);
    let loops = positions(rw, op.op(), indexing.reduces.len())?;
    demand!(
        !op.parallel(rw) || loops.iter().all(|&at| !indexing.reduces[at]),
        "expects dimensions to be parallel"
    );
    demand!(
        !op.reduction(rw) || loops.iter().all(|&at| indexing.reduces[at]),
        "expects dimensions to be reductions"
    );
    let extents = target.static_extents(rw, &indexing).unwrap_or_default();
    Ok(vec![loops.iter().filter_map(|&at| Some(Item::number(rw, *extents.get(at)?))).collect()])
}

fn match_operands(it: &mut Interpreter, rw: &mut Rewriter, op: OnOperands, of_outputs: bool) -> Outcome {
    let target = subject(it, rw, op.op())?;
    let maps = target.indexing(rw).maps;
    let inputs = target.inputs(rw).len();
    let (first, length) = if of_outputs { (inputs, maps.len() - inputs) } else { (0, inputs) };
    let mut found = Payload::new();
    for at in positions(rw, op.op(), length)? {
        let (map, operand) = (&maps[first + at], target.operand(rw, first + at));
        demand!(
            !op.permutation(rw) || map.picked().is_some_and(|loops| loops.len() == map.dims as usize),
            "the indexing map for operand #{} is not a permutation",
            at
        );
        demand!(
            !op.projected_permutation(rw) || map.picked().is_some(),
            "the indexing map for operand #{} is not a projected permutation",
            at
        );
        found.push(match op.result(rw).and_then(|result| sort_of(rw, result.ty(rw))) {
            None => continue,
            Some(Sort::Parameters) => Item::Parameter(map.clone().into_attr(rw)),
            Some(Sort::Values) => Item::Value(operand),
            Some(Sort::Ops) => Item::Op(
                operand
                    .defining_op(rw)
                    .ok_or_else(|| error!("operand #{} is not produced by an operation", at))?,
            ),
        });
    }
    Ok(vec![found])
}

fn match_result(it: &mut Interpreter, rw: &mut Rewriter, op: MatchResult) -> Outcome {
    let results = subject(it, rw, op.op())?.results(rw);
    let position = op.position(rw);
    let at = usize::try_from(if position < 0 { position + results.len() as i64 } else { position }).ok();
    let result = *at.and_then(|at| results.get(at)).ok_or_else(|| {
        error!("position {} overflows the number of results of the payload operation", position)
    })?;
    if !op.any(rw) && !op.single(rw) {
        return Ok(vec![vec![Item::Value(result)]]);
    }
    demand!(result.is_used(rw), "no users of the result #{}", position);
    demand!(op.any(rw) || result.has_one_use(rw), "more than one result user with single user requested");
    Ok(vec![payload_of(result.users(rw).take(1))])
}

fn classify(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    let target = subject(it, rw, op)?;
    let indexing = target.indexing(rw);
    demand!(
        indexing.maps.len() == 3 && target.inputs(rw).len() == 2,
        "could not infer contraction dimensions"
    );
    let has = |map: &AffineMap, at: usize| map.results.iter().any(|index| index.as_dim() == Some(at));
    let class = |wanted: [bool; 3]| {
        let fits = |&at: &usize| {
            indexing.reduces[at] != wanted[2] && indexing.maps.iter().map(|map| has(map, at)).eq(wanted)
        };
        (0..indexing.reduces.len()).filter(fits).map(|at| Item::number(rw, at as i64)).collect()
    };
    Ok([[true, true, true], [true, false, true], [false, true, true], [true, true, false]].map(class).into())
}
