//! The ops that make handles from handles.

use irlab_kit::loops::LoopLike;
use irlab_linalg::transforms::tiling::Tiling;
use rustc_hash::FxHashSet;

use super::syntax::{WITH_POSITIONS, positions, verify_positions};
use super::*;

keywords! {
    /// `LinalgOp`, `TilingInterface` or `LoopLikeInterface`
    Interface: 32 { Linalg: "LinalgOp", Tileable: "TilingInterface", Loop: "LoopLikeInterface" }
}

property_kinds! {
    /// a dictionary
    Entries -> &'c DictionaryAttr = |cx, attr| attr.get(cx);
    /// a type
    OneType -> Type = |cx, attr| Some(attr.get::<TypeAttr>(cx)?.value);
    /// an array of types
    Types -> List<Type> = |cx, attr| Array::decode(cx, attr)?.iter().map(|&it| OneType::decode(cx, it)).collect();
}

families! {
    /// Gives the values at some positions of each op.
    ByPosition: Navigation {
        results: { result: ValueHandle }
        properties: { raw_position_list: I64Array, is_inverted: Flag, is_all: Flag }
        format: "$target `[` custom<Positions>($raw_position_list, $is_inverted, $is_all) `]` attr-dict `:` functional-type(operands, results)",
        verify: verify_positions,
        implements: WITH_POSITIONS,
    }
}

ops! {
    /// Finds the ops in an op that have one of some names, an interface, attributes or types.
    Match = "transform.structured.match": Navigation {
        properties: { ops: Optional(Strings), wanted as "interface": Optional(Interface), op_attrs: Optional(Entries), filter_result_type: Optional(OneType), filter_operand_types: Optional(Types) }
        format: "(`ops` `{` $ops^ `}`)? (`interface` `{` $interface^ `}`)? (`attributes` $op_attrs^)? \
            (`filter_result_type` `=` $filter_result_type^)? (`filter_operand_types` `=` $filter_operand_types^)? \
            `in` $target attr-dict `:` functional-type(operands, results)",
        implements: apply!(find_matching),
    }

    /// The same handle, with another type.
    Cast = "transform.cast": Navigation {
        format: "$target attr-dict `:` type($target) `to` type($result)",
        fold: |f: &Folder, op: Cast| (op.target(f).ty(f) == op.result(f).ty(f)).then(|| op.target(f).into()),
        implements: Apply(|it, rw, op| Ok(it.all_items(rw, op.operand_slice(rw)))),
    }

    /// The ops of a handle that have one name.
    Select = "transform.select": Navigation {
        properties: { op_name: Str }
        format: "$op_name `in` $target attr-dict `:` functional-type(operands, results)",
        implements: apply!(select),
    }

    /// For each op, one around it.
    GetParent = "transform.get_parent_op": Navigation {
        properties: { isolated_from_above: Flag, allow_empty_results: Flag, op_name: Optional(Str), deduplicate: Flag, nth_parent: OneOrMore }
        format: "$target attr-dict `:` functional-type(operands, results)",
        implements: apply!(parents),
    }

    /// For each op, the one that defines an operand.
    GetProducer = "transform.get_producer_of_operand": Navigation {
        properties: { operand_number: Int64 }
        format: "$target `[` $operand_number `]` attr-dict `:` functional-type(operands, results)",
        implements: apply!(producers),
    }

    /// The ops that use a result of one op.
    GetConsumers = "transform.get_consumers_of_result": Navigation {
        properties: { result_number: Int64 }
        format: "$target `[` $result_number `]` attr-dict `:` functional-type(operands, results)",
        implements: apply!(consumers),
    }

    /// For each value, the op that defines it.
    GetDefiningOp = "transform.get_defining_op": Navigation {
        operands: { target: ValueHandle }
        format: "$target attr-dict `:` functional-type(operands, results)",
        implements: Apply(defining_ops),
    }

    /// Some operands of each op.
    GetOperand = "transform.get_operand": ByPosition { implements: Apply(|it, rw, op| values_at(it, rw, op, |ir, op| op.operands(ir))) }

    /// Some results of each op.
    GetResult = "transform.get_result": ByPosition { implements: Apply(|it, rw, op| values_at(it, rw, op, |ir, op| op.results(ir).collect())) }

    /// For each value, its type or the type of its elements.
    GetType = "transform.get_type": Navigation {
        operands: { target: ValueHandle }
        results: { result: Parameter }
        properties: { elemental: Flag }
        format: "(`elemental` $elemental^)? $target attr-dict `:` functional-type(operands, results)",
        implements: apply!(types_of),
    }

    /// A handle for each item of one.
    SplitHandle = "transform.split_handle": Query {
        operands: { handle: Held }
        results: { results: [Held] }
        properties: { pass_through_empty_handle: BoolOrTrue, fail_on_payload_too_small: BoolOrTrue, overflow_result: Optional(Int64) }
        format: "$handle attr-dict `:` functional-type(operands, results)",
        verify: verify_split,
        implements: apply!(split),
    }

    /// One handle with the items of several.
    MergeHandles = "transform.merge_handles": Query {
        operands: { handles: [SameAs(result)] }
        results: { result: Held }
        properties: { deduplicate: Flag }
        format: "(`deduplicate` $deduplicate^)? $handles attr-dict `:` type($result)",
        fold: |f: &Folder, op: MergeHandles| (op.handles(f).len() == 1 && !op.deduplicate(f)).then(|| op.operand(f, 0).into()),
        implements: apply!(merge),
    }

    /// Repeats the items of some handles, once for each op of another.
    Replicate = "transform.replicate": Query {
        operands: { pattern: OpHandle, handles: [Held] }
        results: { replicated: [Held] }
        syntax: (parse_replicate, print_replicate),
        verify: |ir: &Ir, op: Replicate| irlab_kit::checks::match_types("result", &op.result_types(ir), "its handles are", &ir.types(&op.handles(ir))),
        implements: apply!(replicate),
    }

    /// How many items a handle holds.
    NumAssociations = "transform.num_associations": Query {
        operands: { handle: Held }
        results: { num: Parameter }
        format: "$handle attr-dict `:` functional-type(operands, results)",
        verify: verify_count,
        implements: Apply(|it, rw, op| Ok(vec![vec![Item::number(rw, it.items(rw, op.operand(rw, 0)).len() as i64)]])),
    }

    /// A parameter with one attribute.
    ParamConstant = "transform.param.constant": Query {
        results: { param: Parameter }
        properties: { value: AnyAttr }
        format: "$value attr-dict `->` type($param)",
        implements: apply!(|_, rw: &mut Rewriter, op: ParamConstant| Ok(vec![vec![Item::Parameter(op.value(rw))]])),
    }
}

fn find_matching(it: &mut Interpreter, rw: &mut Rewriter, op: Match) -> Outcome {
    let ir: &Ir = rw;
    let names = op.ops(ir);
    let operand_types = op.filter_operand_types(ir);
    let has_interface = |other: Op, wanted| match wanted {
        Interface::Linalg => Structured::of(ir, other).is_some(),
        Interface::Tileable => other.interface::<Tiling>(ir).is_some(),
        Interface::Loop => other.interface::<LoopLike>(ir).is_some(),
    };
    let has_operands = |other: Op, wanted: &[Type]| match (ir.types(other.operand_slice(ir)), wanted) {
        (own, [only]) => own.iter().all(|ty| ty == only),
        (own, _) => own[..] == *wanted,
    };
    let matches = |&other: &Op| {
        names
            .as_ref()
            .is_none_or(|names| names.iter().any(|name| name.bytes(ir) == other.name(ir).as_bytes()))
            && op.wanted(ir).is_none_or(|wanted| has_interface(other, wanted))
            && op
                .op_attrs(ir)
                .iter()
                .flat_map(|it| &it.entries)
                .all(|&(name, value)| other.attribute(ir, &name.text(ir)) == Some(value))
            && op.filter_result_type(ir).is_none_or(|ty| other.result_types(ir)[..] == [ty])
            && operand_types.as_ref().is_none_or(|wanted| has_operands(other, wanted))
    };
    Ok(vec![payload_of(it.only_op(rw, op.target(ir))?.post_order(ir).filter(matches))])
}

fn select(it: &mut Interpreter, rw: &mut Rewriter, op: Select) -> Outcome {
    let name = op.op_name(rw).text(rw);
    Ok(vec![payload_of(it.ops(rw, op.target(rw)).into_iter().filter(|other| other.name(rw) == name))])
}

fn without_repeats(mut payload: Payload) -> Payload {
    let mut seen = FxHashSet::default();
    payload.retain(|&item| seen.insert(item));
    payload
}

fn parents(it: &mut Interpreter, rw: &mut Rewriter, op: GetParent) -> Outcome {
    let fits = |parent: &Op| {
        (!op.isolated_from_above(rw) || parent.has(rw, Trait::IsolatedFromAbove))
            && op.op_name(rw).is_none_or(|name| name.text(rw) == parent.name(rw))
    };
    let mut parents = Payload::new();
    for target in it.ops(rw, op.target(rw)) {
        match target.ancestors(rw).skip(1).filter(fits).nth(op.nth_parent(rw) as usize - 1) {
            Some(parent) => parents.push(Item::Op(parent)),
            None if op.allow_empty_results(rw) => break,
            None => {
                return Err(error!("could not find a parent op that matches all requirements")
                    .note(target.span(rw), message!("of this op"))
                    .into());
            }
        }
    }
    Ok(vec![if op.deduplicate(rw) { without_repeats(parents) } else { parents }])
}

fn producers(it: &mut Interpreter, rw: &mut Rewriter, op: GetProducer) -> Outcome {
    let number = op.operand_number(rw);
    let producer = |target: Op| {
        let found =
            usize::try_from(number).ok().and_then(|at| target.operand_slice(rw).get(at)?.defining_op(rw));
        found.ok_or_else(|| {
            error!("could not find a producer for operand number {} of `{}`", number, target.name(rw))
        })
    };
    Ok(vec![payload_of(it.ops(rw, op.target(rw)).into_iter().map(producer).collect::<Result<Vec<_>>>()?)])
}

fn consumers(it: &mut Interpreter, rw: &mut Rewriter, op: GetConsumers) -> Outcome {
    if it.ops(rw, op.target(rw)).is_empty() {
        return Ok(Vec::new());
    }
    let target = it.only_op(rw, op.target(rw))?;
    let result = usize::try_from(op.result_number(rw)).ok().and_then(|at| target.results(rw).nth(at));
    let result = result.ok_or_else(|| {
        Failure::Definite(error!(
            "result number overflow: `{}` has {}",
            target.name(rw),
            count(target.results(rw).len(), "result")
        ))
    })?;
    Ok(vec![payload_of(result.users(rw))])
}

fn defining_ops(it: &mut Interpreter, rw: &mut Rewriter, op: Op) -> Outcome {
    let found: Option<Vec<Op>> =
        it.items(rw, op.operand(rw, 0)).into_iter().map(|item| item.value()?.defining_op(rw)).collect();
    Ok(vec![payload_of(found.ok_or_else(|| error!("cannot get the defining op of a block argument"))?)])
}

fn values_at(
    it: &mut Interpreter,
    rw: &mut Rewriter,
    op: Op,
    values_of: fn(&Ir, Op) -> List<Value>,
) -> Outcome {
    let mut found = Payload::new();
    for target in it.ops(rw, op.operand(rw, 0)) {
        let values = values_of(rw, target);
        found.extend(positions(rw, op, values.len())?.into_iter().map(|at| Item::Value(values[at])));
    }
    Ok(vec![found])
}

fn types_of(it: &mut Interpreter, rw: &mut Rewriter, op: GetType) -> Outcome {
    let types = it.items(rw, op.target(rw)).into_iter().filter_map(Item::value).map(|value| value.ty(rw));
    let types = types.map(|ty| if op.elemental(rw) { ty.element_or_self(rw) } else { ty });
    Ok(vec![types.map(|ty| Item::Parameter(ty.into_attr(rw))).collect()])
}

fn verify_split(ir: &Ir, op: SplitHandle) -> Result {
    let types = op.result_types(ir);
    ensure!(
        op.overflow_result(ir).is_none_or(|at| (0..types.len() as i64).contains(&at)),
        "has an `overflow_result` that is not a valid result index"
    );
    match_sorts(ir, "result", &types, "its operand is a", &vec![op.handle(ir).ty(ir); types.len()])
}

fn split(it: &mut Interpreter, rw: &mut Rewriter, op: SplitHandle) -> Outcome {
    let items = it.items(rw, op.handle(rw));
    let wanted = op.results(rw).len();
    let may_lack = !op.fail_on_payload_too_small(rw) || items.is_empty() && op.pass_through_empty_handle(rw);
    let overflow = op.overflow_result(rw);
    let fits = if items.len() > wanted { overflow.is_some() } else { items.len() == wanted || may_lack };
    demand!(
        fits,
        "this handle is expected to contain {}, but it contains {}",
        count(wanted, "payload"),
        items.len()
    );
    let mut results = vec![Payload::new(); wanted];
    for (at, item) in items.into_iter().enumerate() {
        results[if at < wanted { at } else { overflow.unwrap_or(0) as usize }].push(item);
    }
    Ok(results)
}

fn merge(it: &mut Interpreter, rw: &mut Rewriter, op: MergeHandles) -> Outcome {
    let all = it.all_items(rw, op.operand_slice(rw)).concat();
    demand!(all.len() <= MAX_ITEMS, "a handle holds at most {} items", MAX_ITEMS);
    Ok(vec![if op.deduplicate(rw) { without_repeats(all) } else { all }])
}

fn replicate(it: &mut Interpreter, rw: &mut Rewriter, op: Replicate) -> Outcome {
    let times = it.items(rw, op.pattern(rw)).len();
    let lists = it.all_items(rw, &op.handles(rw));
    demand!(
        lists.iter().all(|list| list.len().saturating_mul(times) <= MAX_ITEMS),
        "a handle holds at most {} items",
        MAX_ITEMS
    );
    Ok(lists.iter().map(|list| list.repeat(times)).collect())
}

/// `num(%pattern) %a, %b : p, a, b`
fn parse_replicate(p: &mut Parser, state: &mut OpState) -> Result {
    p.expect("num")?;
    let mut operands = p.operands_in("(", ")")?;
    operands.extend(p.operands()?);
    p.attr_dict(state)?;
    syntax::parse_types(p, state, &operands)?;
    state.results = p.builder().types(state.operands.get(1..).unwrap_or_default());
    Ok(())
}

fn print_replicate(p: &mut Printer, ir: &Ir, op: Replicate) {
    p.put(" num(").put(op.pattern(ir)).put(") ").put(op.handles(ir)).attr_dict(op.op(), &[]);
    p.put(" : ").put(ir.types(op.operand_slice(ir)));
}

fn verify_count(ir: &Ir, op: NumAssociations) -> Result {
    let ty = op.num(ir).ty(ir);
    ensure!(
        can_hold(ir, ty, Item::number(ir, 0)),
        "gives an `i64`, which does not match the parameter type {}",
        ty
    );
    Ok(())
}
