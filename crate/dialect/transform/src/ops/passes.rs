//! The ops that run passes and patterns on all inside some ops.

use irlab_kit::loops::LoopLike;
use irlab_rewrite::{
    GreedyConfig, Outcome as Settling, PatternSet, Pipeline, Simplify, Statistics, apply_greedily,
};
use irlab_syntax::Show;

use super::pattern_sets::Patterns;
use super::*;

/// How often patterns and CSE take turns.
const MAX_ROUNDS: usize = 50;

property_kinds! {
    /// a 64-bit integer
    Limit -> i64 = Int64::decode, default: |cx| cx.int_attr(cx.int_type(64), -1);
    /// a dictionary
    PassOptions -> &'c DictionaryAttr = |cx, attr| attr.get(cx), default: |cx| cx.dictionary(List::new());
}

families! {
    /// Does one thing to all inside some ops.
    Sweep {
        operands: { target: OpHandle }
        format: "`to` $target attr-dict `:` type($target)",
    }
}

ops! {
    /// Applies the sets of patterns in its region, with all folds, until nothing changes.
    ApplyPatterns = "transform.apply_patterns": GraphRegions + NoTerminator {
        operands: { target: OpHandle }
        properties: { apply_cse: Flag, max_iterations: Limit, max_num_rewrites: Limit }
        regions: { patterns: AtMostOneBlock }
        format: "`to` $target $patterns attr-dict `:` type($target)",
        verify: verify_patterns,
        implements: apply!(apply_patterns),
    }

    /// Merges ops that compute the same value.
    ApplyCse = "transform.apply_cse": Sweep { implements: Apply(|it, rw, op| run_pipeline(it, rw, op, "cse")) }

    /// Erases the ops that have no uses and no effects.
    ApplyDce = "transform.apply_dce": Sweep { implements: Apply(erase_dead_ops) }

    /// Moves what is the same in every iteration out of some loops.
    ApplyLicm = "transform.apply_licm": Sweep { implements: Apply(hoist_invariants) }

    /// Runs a pass on some ops.
    ApplyPass = "transform.apply_registered_pass": Consuming {
        operands: { dynamic_options: [Parameter] }
        results: { result: OpHandle }
        properties: { pass_name: Str, options: PassOptions }
        syntax: (parse_pass, print_pass),
        verify: verify_pass,
        implements: apply!(apply_pass),
    }
}

fn verify_patterns(ir: &Ir, op: ApplyPatterns) -> Result {
    if let Some(other) = op.patterns(ir).ops(ir).find(|inner| {
        inner.interface::<Patterns>(ir).is_none() && (inner.def(ir).is_registered() || !ir.is_lenient())
    }) {
        return Err(error!("expected children ops to implement PatternDescriptorOpInterface")
            .note(other.span(ir), message!("this is no set of patterns")));
    }
    Ok(())
}

fn apply_patterns(it: &mut Interpreter, rw: &mut Rewriter, op: ApplyPatterns) -> Outcome {
    let mut all = Vec::new();
    for set in op.patterns(rw).ops(rw) {
        let lacking = || {
            Failure::Definite(
                error!("irlab lacks `{}`, so it cannot run this schedule", set.name(rw)).at(set.span(rw)),
            )
        };
        let Patterns(list) = set.interface(rw).ok_or_else(lacking)?;
        all.extend(list(rw, set));
    }
    let patterns: PatternSet = all.into_iter().chain(PatternSet::fold_like(rw)).collect();
    let mut config = GreedyConfig::default();
    config.top_down = false;
    config.simplify = Simplify::Aggressive;
    config.is_sure_to_settle = true;
    config.max_iterations = Some(op.max_iterations(rw).try_into().unwrap_or(1000));
    config.max_rewrites = op.max_num_rewrites(rw).try_into().ok();
    let cse = Pipeline::parse(rw, it.passes, "cse")?.into_runner();
    it.ops(rw, op.target(rw)).into_iter().try_for_each(|target| it.check_apart(rw, target))?;
    it.each(rw, op.op(), "apply patterns to", &mut |rw, target| {
        for _ in 0..MAX_ROUNDS {
            require(
                apply_greedily(rw, target, &patterns, &config) == Settling::Settled,
                "they did not converge within their limits",
            )?;
            let before = rw.revision();
            if !op.apply_cse(rw)
                || cse(rw, target, &mut Statistics::default()).is_err()
                || rw.revision() == before
            {
                return Ok(Vec::new());
            }
        }
        miss("they did not converge with CSE")
    })
}

/// Runs passes on each op of the first operand, and gives those again.
fn run_pipeline(it: &mut Interpreter, rw: &mut Rewriter, op: Op, text: &str) -> Outcome {
    let run = Pipeline::parse(rw, it.passes, text).map_err(Failure::Definite)?.into_runner();
    let targets = it.ops(rw, op.operand(rw, 0));
    for &target in &targets {
        it.check_apart(rw, target)?;
        attempt(rw, op, |rw| run(rw, target, &mut Statistics::default()))?;
    }
    Ok(vec![payload_of(targets)])
}

fn erase_dead_ops(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    for target in it.ops(rw, op.operand(rw, 0)) {
        it.check_apart(rw, target)?;
        let mut pending: Vec<Op> = target.post_order(rw).collect();
        while let Some(inner) = pending.pop() {
            if inner != target && inner.is_alive(rw) && inner.is_dead(rw) && target.contains(rw, inner) {
                pending.extend(
                    inner
                        .pre_order(rw)
                        .flat_map(|user| user.operands(rw))
                        .filter_map(|operand| operand.defining_op(rw)),
                );
                rw.erase_dead_op(inner);
            }
        }
    }
    Ok(Vec::new())
}

fn hoist_invariants(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    it.each(rw, op, "hoist from", &mut |rw, target| {
        require(target.interface::<LoopLike>(rw).is_some(), "it is not a loop")?;
        irlab_transforms::licm::hoist_invariants(rw, target);
        Ok(Vec::new())
    })
}

/// `"name" with options = {"a" = 1, "b" = %p} to %op : (a, p) -> a`
fn parse_pass(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let name = p.string()?;
    state.set(cx, "pass_name", cx.string_attr(cx.name(name)));
    let mut operands = List::new();
    if p.eat("with") {
        p.expect("options")?;
        p.expect("=")?;
        let mut entries = List::<(Name, Attr)>::new();
        p.each_in("{", "}", |p| {
            let span = p.span();
            let key = cx.name(p.word_or_string("the name of an option")?);
            ensure!(entries.iter().all(|&(other, _)| other != key), at span, "duplicate keys found in options dictionary");
            p.expect("=")?;
            let mut elements = List::new();
            let is_list = p.at("[");
            let mut element = |p: &mut _| parse_option(p, &mut operands).map(|item| elements.push(item));
            if is_list { p.each_in("[", "]", element)? } else { element(p)? }
            entries.push((key, if is_list { ArrayAttr { elements }.intern(cx) } else { elements[0] }));
            Ok(())
        })?;
        state.set(cx, "options", cx.dictionary(entries));
    }
    p.expect("to")?;
    operands.insert(0, p.operand()?);
    p.attr_dict(state)?;
    syntax::parse_signature(p, state, &operands)
}

/// An attribute, or a parameter, which joins the operands.
fn parse_option<'c>(p: &mut Parser<'c>, operands: &mut List<Operand<'c>>) -> Result<Attr> {
    if p.token() != Token::Value {
        let span = p.span();
        let attr = p.attr()?;
        ensure!(!attr.is::<ParamOperand>(p.cx), at span, "the param_operand attribute is reserved for the generic form");
        return Ok(attr);
    }
    operands.push(p.operand()?);
    Ok(ParamOperand { index: p.cx.int_attr(p.cx.int_type(64), operands.len() as i64 - 1) }.intern(p.cx))
}

/// The items of an option, which is one or an array.
fn items_of(cx: &Context, option: Attr) -> List<Attr> {
    Array::decode(cx, option).map_or_else(|| List::from_slice(&[option]), List::from_slice)
}

fn operand_index(cx: &Context, item: Attr) -> Option<i64> {
    Some(item.get::<ParamOperand>(cx)?.index.int(cx).and_then(Int::to_i64).unwrap_or(-1))
}

fn print_pass(p: &mut Printer, ir: &Ir, op: ApplyPass) {
    p.put(" ").string(op.pass_name(ir).bytes(ir));
    let entries = &op.options(ir).entries;
    if !entries.is_empty() {
        p.put(" with options = {").each(entries, |p, &(key, option)| {
            let [open, close] = if option.is::<ArrayAttr>(ir) { [" = [", "]"] } else { [" = ", ""] };
            p.string(key.bytes(ir)).text(open);
            p.each(items_of(ir, option), |p, item| {
                match operand_index(ir, item) {
                    Some(index) => p.put(op.operand(ir, 1 + index as usize)),
                    None => p.put(item),
                };
            });
            p.put(close);
        });
        p.put("}");
    }
    syntax::print_signature(
        p.put(" to ").put(op.target(ir)).attr_dict(op.op(), &["pass_name", "options"]),
        ir,
        op.op(),
    );
}

fn verify_pass(ir: &Ir, op: ApplyPass) -> Result {
    let items = op.options(ir).entries.iter().flat_map(|&(_, option)| items_of(ir, option));
    let mut indices: Vec<i64> = items.filter_map(|item| operand_index(ir, item)).collect();
    indices.sort();
    ensure!(
        indices.into_iter().eq(0..op.dynamic_options(ir).len() as i64),
        "must have exactly one `param_operand` in its options for each parameter"
    );
    Ok(())
}

fn apply_pass(it: &mut Interpreter, rw: &mut Rewriter, op: ApplyPass) -> Outcome {
    let mut options = Vec::new();
    for &(key, option) in &op.options(rw).entries {
        let given = |item: Attr| {
            operand_index(rw, item)
                .map_or(vec![item], |index| it.parameters(rw, op.operand(rw, 1 + index as usize)))
        };
        let items = items_of(rw, option).into_iter().flat_map(given).flat_map(|item| items_of(rw, item));
        let shown = items.map(|item| {
            item.string(rw).map_or_else(|| item.show_without_type(rw), |text| Ok(text.text(rw).into_owned()))
        });
        options.push(format!("{}={}", key.text(rw), shown.collect::<Result<Vec<_>>>()?.join(",")));
    }
    let name = op.pass_name(rw).text(rw.cx());
    if !it.passes.iter().any(|pass| pass.name == name) {
        let error = error!("unknown pass or pass pipeline: {}", &*name);
        return Err(Failure::Definite(error.suggest(&name, it.passes.iter().map(|pass| pass.name))));
    }
    run_pipeline(it, rw, op.op(), &format!("{name}{{{}}}", options.join(" ")))
}
