//! What the ops of `llvm` do. Here are those on scalars and aggregates, and the control flow.

pub mod intrinsics;
pub mod memory;
pub mod vector;

use std::rc::Rc;

use irlab_base::arith::meaning::compare_ints;
use irlab_ir::View as _;
use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_ir::number::Rounding;
use irlab_kit::prelude::*;
use irlab_run::{
    Compiler, Datum, Fallible, Form, HasForm, Machine, Operation, Promises, meanings, undefined, unsupported,
};

use super::*;

meanings! { |c, op|
    Constant => c.literal(op.op(), op.value(c));
    Undef => filled(c, op.op(), |_| Datum::Unset);
    Poison => filled(c, op.op(), |_| Datum::Poison);
    Zero, NoToken => filled(c, op.op(), |form| form.width().map(|width| form.with_bits(Int::new(width, 0))).into());
    Freeze => {
        let form = c.result_form(op.op());
        c.apply(op.op(), move |m, x| freeze(m, x[0].take(), &form))
    };
    Select => c.select(op.op());

    Add => c.binary(op.op(), Operation::Add, op.overflow(c).into());
    Sub => c.binary(op.op(), Operation::Sub, op.overflow(c).into());
    Mul => c.binary(op.op(), Operation::Mul, op.overflow(c).into());
    Shl => c.binary(op.op(), Operation::Shl, op.overflow(c).into());
    SDiv => c.binary(op.op(), Operation::Div(Signed), Promises::exact(op.is_exact(c)));
    UDiv => c.binary(op.op(), Operation::Div(Unsigned), Promises::exact(op.is_exact(c)));
    AShr => c.binary(op.op(), Operation::Shr(Signed), Promises::exact(op.is_exact(c)));
    LShr => c.binary(op.op(), Operation::Shr(Unsigned), Promises::exact(op.is_exact(c)));
    Or => c.binary(op.op(), Operation::Or, Promises::exact(op.is_disjoint(c)));
    SRem => c.plain(op.op(), Operation::Rem(Signed));
    URem => c.plain(op.op(), Operation::Rem(Unsigned));
    And => c.plain(op.op(), Operation::And);
    XOr => c.plain(op.op(), Operation::Xor);
    ICmp => compare_ints(c, op.op(), op.predicate(c));

    FNeg => c.floats(op.op(), op.fastmath(c).into(), |x| (-x[0]).into());
    FAdd => c.binary(op.op(), Operation::Add, op.fastmath(c).into());
    FSub => c.binary(op.op(), Operation::Sub, op.fastmath(c).into());
    FMul => c.binary(op.op(), Operation::Mul, op.fastmath(c).into());
    FDiv => c.binary(op.op(), Operation::DIV, op.fastmath(c).into());
    FRem => c.binary(op.op(), Operation::Rem(Signed), op.fastmath(c).into());
    FCmp => {
        let predicate = op.predicate(c);
        c.floats(op.op(), promises(c, op.op()), move |x| predicate.holds(x[0].compare(x[1])).into())
    };

    Bitcast => c.bitcast(op.op());
    AddrSpaceCast => c.forward(op.op());
    IntToPtr, PtrToInt, ZExt => c.resize(op.op(), Unsigned, Promises::default());
    SExt => c.resize(op.op(), Signed, Promises::default());
    Trunc => c.resize(op.op(), Unsigned, op.overflow(c).into());
    SIToFP => c.int_to_float(op.op(), Signed);
    UIToFP => c.int_to_float(op.op(), Unsigned);
    FPToSI => c.float_to_int(op.op(), Signed);
    FPToUI => c.float_to_int(op.op(), Unsigned);
    FPExt, FPTrunc => c.float_to_float(op.op(), Promises::default(), Rounding::NearestEven);

    ExtractValue => {
        let position = op.position(c);
        c.apply(op.op(), move |_, x| position.iter().try_fold(x[0].take(), |outer, &index| outer.lane(&[index])))
    };
    InsertValue => insert_value(c, op);

    Br => c.go_to_only_successor(op.op());
    CondBr => c.go_by_condition(op.op());
    Switch => c.go_by_case(op.op(), op.cases(c).into_iter().map(|(number, _)| number).collect());
    Unreachable => undefined("is reached");
    Return => c.return_operands(op.op());
    Call => call(c, op.op());
    // Nothing can throw.
    Invoke => {
        call(c, op.op())?;
        c.go_to_successor(op.op(), |_| Ok(0))
    };
    BlockTag => Ok(());
}

pub(super) const FORM: HasForm = HasForm(|forms, ty| {
    if let Some(array) = ty.get::<ArrayType>(forms.cx) {
        Some(Form::Repeated(array.count.try_into().ok()?, Rc::new(forms.of(array.element))))
    } else if ty.is::<StructType>(forms.cx) {
        let body = StructType::contents(forms.cx, ty)?;
        Some(Form::record(body.elements.iter().map(|&field| forms.of(field)), body.packed))
    } else {
        Some(Form::Pointer)
    }
});

impl From<Overflow> for Promises {
    fn from(flags: Overflow) -> Self {
        irlab_base::arith::Overflow::from(flags).into()
    }
}

impl From<FastMath> for Promises {
    fn from(flags: FastMath) -> Self {
        irlab_base::arith::FastMath::from(flags).into()
    }
}

/// What the fast-math flags of an intrinsic promise.
fn promises(ir: &Ir, op: Op) -> Promises {
    op.property::<FastMath>(ir, "fastmathFlags").map(Promises::from).unwrap_or_default()
}

/// The value of a property that is an integer or a truth.
fn setting(ir: &Ir, op: Op, name: &str) -> i64 {
    op.property::<AnyAttr>(ir, name).and_then(|attr| attr.int(ir)?.to_i64()).unwrap_or(0)
}

fn filled(c: &mut Compiler, op: Op, scalar: fn(&Form) -> Datum) -> Fallible {
    let form = c.result_form(op);
    c.apply(op, move |m, _| m.filled(&form, &mut { scalar }))
}

fn freeze(m: &mut Machine, mut value: Datum, form: &Form) -> Fallible<Datum> {
    let bits = m.any_bits();
    if value.is_poison() {
        return m.filled(form, &mut |scalar| {
            scalar.width().map(|width| scalar.with_bits(Int::new(width, bits))).into()
        });
    }
    if let Datum::Elements(_) = value {
        for (position, item) in m.own(&mut value)?.items.iter_mut().enumerate() {
            *item = freeze(m, item.take(), form.member(position))?;
        }
    }
    Ok(value)
}

fn insert_value(c: &mut Compiler, op: InsertValue) -> Fallible {
    let position = op.position(c);
    let form = c.result_form(op.op());
    c.apply(op.op(), move |m, x| {
        let mut whole = x[0].take();
        let mut place = &mut whole;
        let mut form = &form;
        for &index in &position {
            if place.is_poison() {
                *place = m.poison(form)?;
            }
            // The verifier lets some intrinsics claim any type for what they give.
            let Some(member) = m.own(place)?.items.get_mut(index as usize) else {
                return unsupported("is given a value that does not have its type");
            };
            place = member;
            form = form.member(index as usize);
        }
        *place = x[1].take();
        Ok(whole)
    })
}

fn call(c: &mut Compiler, op: Op) -> Fallible {
    let call = FunctionCall::wrap(op);
    match call.callee(c) {
        Some(name) => c.call(op, name, &call.arguments(c)),
        None => c.call_indirect(op, op.operand(c, 0), &call.arguments(c)),
    }
}
