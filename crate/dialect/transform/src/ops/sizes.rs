//! Lists of sizes, each of which is a number, a parameter, or a handle to what computes it.

use super::*;

property_kinds! {
    /// an `array<i1: …>`
    Scalable -> List<bool> = |cx, attr| {
        let array = attr.get::<DenseArrayAttr>(cx).filter(|array| array.element == cx.bool_type())?;
        Some(array.data.iter().map(|&byte| byte != 0).collect())
    }, default: |cx| flags(cx, &[]);
}

fn flags(cx: &Context, flags: &[bool]) -> Attr {
    DenseArrayAttr { element: cx.bool_type(), data: flags.iter().map(|&flag| flag.into()).collect() }
        .intern(cx)
}

/// `[4, %n, [8]]`, where the last is scalable. It sets `property` and `scalable_sizes`.
pub fn parse_scalable<'c>(
    p: &mut Parser<'c>,
    state: &mut OpState,
    property: &str,
    operands: &mut List<Operand<'c>>,
) -> Result {
    let mut integers = List::<i64>::new();
    let mut scalable = List::<bool>::new();
    p.each_in("[", "]", |p| {
        let is_scalable = p.eat("[");
        if p.token() == Token::Value {
            operands.push(p.operand()?);
            integers.push(DYNAMIC);
        } else {
            integers.push(p.integer()?);
        }
        scalable.push(is_scalable);
        if is_scalable { p.expect("]") } else { Ok(()) }
    })?;
    state.set(p.cx, property, p.cx.int_array(64, integers));
    state.set(p.cx, "scalable_sizes", flags(p.cx, &scalable));
    Ok(())
}

pub fn print_scalable(p: &mut Printer, integers: &[i64], handles: &[Value], scalable: &[bool]) {
    p.put("[").each(OpFoldResult::list(integers, handles).into_iter().enumerate(), |p, (at, size)| {
        let [open, close] = if scalable.get(at) == Some(&true) { ["[", "]"] } else { ["", ""] };
        p.put(open).put(size).put(close);
    });
    p.put("]");
}

pub fn verify_sizes(integers: &[i64], handles: &[Value]) -> Result {
    OpFoldResult::verify_list("size", integers.len(), integers, handles)
}

/// The size that each item of a handle stands for.
pub fn sizes_in(it: &Interpreter, rw: &Rewriter, handle: Value) -> Outcome<Vec<OpFoldResult>> {
    it.items(rw, handle).into_iter().map(|item| size_of(rw, item)).collect()
}

fn size_of(ir: &Ir, item: Item) -> Outcome<OpFoldResult> {
    let size = match item {
        Item::Parameter(attr) => {
            attr.int(ir).and_then(Int::to_i64).filter(|&size| size != DYNAMIC).map(OpFoldResult::Static)
        }
        Item::Value(value) => value.ty(ir).is_index(ir).then_some(OpFoldResult::Dynamic(value)),
        Item::Op(op) => {
            (op.result_types(ir)[..] == [ir.index_type()]).then(|| OpFoldResult::Dynamic(op.result_at(ir, 0)))
        }
    };
    size.ok_or_else(|| {
        error!("expected a size to be an integer, or a handle to a single-result index-typed op").into()
    })
}

/// The sizes for each op that the first operand of `op` holds. A handle has one for all of them, or one for each.
pub fn sizes_by_target(
    it: &Interpreter,
    rw: &Rewriter,
    op: Op,
    integers: &[i64],
    handles: &[Value],
) -> Outcome<SizesByTarget> {
    let targets = it.ops(rw, op.operand(rw, 0));
    let mut sizes = vec![List::new(); targets.len()];
    for size in OpFoldResult::list(integers, handles) {
        let each = match size {
            OpFoldResult::Static(_) => vec![size],
            OpFoldResult::Dynamic(handle) => sizes_in(it, rw, handle)?,
        };
        demand!(
            each.len() == 1 || each.len() == targets.len(),
            "expected as many dynamic sizes ({}) as target ops ({}), or one for all",
            each.len(),
            targets.len()
        );
        sizes.iter_mut().zip(each.into_iter().cycle()).for_each(|(own, size)| own.push(size));
    }
    Ok(SizesByTarget(targets.into_iter().zip(sizes).collect()))
}

pub struct SizesByTarget(pub rustc_hash::FxHashMap<Op, List<OpFoldResult>>);

impl SizesByTarget {
    pub fn of(&self, ir: &Ir, target: Op) -> Matched<List<OpFoldResult>> {
        let sizes = self.0.get(&target).or_miss("it has no sizes")?;
        let is_late = |&value: &Value| !irlab_ir::Dominance::default().is_available(ir, value, target);
        require(!OpFoldResult::split(sizes).1.iter().any(is_late), "a size is not computed before it")?;
        Ok(sizes.clone())
    }

    pub fn constants(&self, ir: &Ir, target: Op) -> Matched<List<i64>> {
        let sizes = self.0.get(&target).or_miss("it has no sizes")?;
        sizes.iter().map(|size| size.constant(ir)).collect::<Option<_>>().or_miss("a size is not a constant")
    }
}
