//! The choice between two values.

use irlab_kit::prelude::*;

use super::{CmpI, ExtUI, IntPredicate, XOrI, splat_constant};

ops! {
    /// Chooses one of two values by a condition, as a whole or element by element.
    Select = "arith.select": Pure + Elementwise {
        operands: { condition: BoolLike, if_true: Any, if_false: SameAs(if_true) }
        results: { result: SameAs(if_true) }
        syntax: (parse, print),
        verify_local: verify,
        fold: fold,
    }
}

/// `%c, %a, %b : i32`, with the type of the condition first if that is not `i1`.
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let start = p.span();
    let operands = p.operands()?;
    ensure!(operands.len() == 3, at start, "expected 3 operands: a condition and two values");
    p.attr_dict(state)?;
    p.expect(":")?;
    let first = p.ty()?;
    let (condition, ty) = if p.eat(",") { (first, p.ty()?) } else { (p.cx.bool_type(), first) };
    state.results.push(ty);
    p.resolve_all(&operands, &[condition, ty, ty], &mut state.operands)
}

fn print(p: &mut Printer, ir: &Ir, select: Select) {
    p.put(" ").put(select.operand_slice(ir)).attr_dict(select.op(), &[]).put(" : ");
    let condition = select.condition(ir).ty(ir);
    if condition.is_container(ir) {
        p.put(condition).put(", ");
    }
    p.put(select.result(ir).ty(ir));
}

fn verify(ir: &Ir, select: Select) -> Result {
    let condition = select.condition(ir).ty(ir);
    let wanted = bools_like(ir, select.result(ir).ty(ir));
    ensure!(
        !condition.is_container(ir) || condition == wanted,
        "expected condition type to have the same shape as the result type: {}, not {}",
        wanted,
        condition
    );
    Ok(())
}

fn fold(f: &Folder, select: Select) -> Option<Folded> {
    let condition = select.condition(f);
    let if_true = select.if_true(f);
    let if_false = select.if_false(f);
    if if_true == if_false {
        return Some(if_true.into());
    }
    if let Some(bit) = f.int(condition) {
        return Some(if bit.is_zero() { if_false } else { if_true }.into());
    }
    if f.is_poison(if_true) {
        return Some(if_false.into());
    }
    if f.is_poison(if_false) {
        return Some(if_true.into());
    }
    if f.constant(if_true) == Some(f.bool_attr(true)) && f.constant(if_false) == Some(f.bool_attr(false)) {
        return Some(condition.into());
    }
    // Where the two values are equal, either will do.
    if let Some(cmp) = condition.producer::<CmpI>(f)
        && [[if_true, if_false], [if_false, if_true]].contains(&[cmp.lhs(f), cmp.rhs(f)])
    {
        match cmp.predicate(f) {
            IntPredicate::Eq => return Some(if_false.into()),
            IntPredicate::Ne => return Some(if_true.into()),
            _ => {}
        }
    }
    if f.is_poison(condition) {
        return None;
    }
    fold_ints(f, select.op(), &|lanes| Some(lanes[if lanes[0].is_zero() { 2 } else { 1 }].clone()))
}

/// Makes the negation of a condition.
pub fn negation(rw: &mut Rewriter, condition: Value) -> Matched<Value> {
    let ones = splat_constant(rw, condition.ty(rw), 1)?;
    Ok(rw.value(XOrI::of([condition, ones])))
}

/// What a condition is the negation of.
pub fn negated(ir: &Ir, condition: Value) -> Option<Value> {
    condition.producer::<XOrI>(ir).filter(|xor| ir.is_int(xor.rhs(ir), Int::is_one)).map(|xor| xor.lhs(ir))
}

patterns!(
    /// select(c, a, select(c, b, d))  =>  select(c, a, d), and the same on the other side
    fn skip_inner_select(rw: &mut Rewriter, select: Select) -> Matched {
        let inner = |side: usize| {
            let inner = select.operand(rw, side).producer::<Select>(rw)?;
            (inner.condition(rw) == select.condition(rw)).then(|| (side, inner.operand(rw, side)))
        };
        let (side, value) =
            inner(2).or_else(|| inner(1)).or_miss("neither value is chosen by the same condition")?;
        rw.set_operand(select, side, value);
        Ok(())
    }

    /// select(not c, a, b)  =>  select(c, b, a)
    fn select_by_negation(rw: &mut Rewriter, select: Select) -> Matched {
        let condition = negated(rw, select.condition(rw)).or_miss("the condition is not a negation")?;
        rw.set_operands(select.op(), &[condition, select.if_false(rw), select.if_true(rw)]);
        Ok(())
    }

    /// select(c, 1, 0)  =>  extui(c), and select(c, 0, 1)  =>  extui(not c)
    fn select_bit(rw: &mut Rewriter, select: Select) -> Matched {
        let condition = select.condition(rw);
        let ty = select.result(rw).ty(rw);
        let width = ty.signless_width(rw).or_miss("the result is not a scalar integer")?;
        let is_bit = |set, clear| rw.is_int(set, Int::is_one) && rw.is_int(clear, Int::is_zero);
        let is_inverted = is_bit(select.if_false(rw), select.if_true(rw));
        require(
            is_inverted || is_bit(select.if_true(rw), select.if_false(rw)),
            "the values are not 0 and 1",
        )?;
        let bit = if is_inverted { negation(rw, condition)? } else { condition };
        let value = if width > 1 { rw.value(ExtUI::of([bit]).result(ty)) } else { bit };
        rw.replace(select, [value])
    }
);
