//! Arithmetic, comparisons and selection.

use irlab_base::arith::{SIGNED_DIVISION, UNSIGNED_DIVISION};
use irlab_ir::Spelling;
use irlab_kit::prelude::*;
use irlab_syntax::{CustomDirectives, Syntax};

use super::rules::*;
use super::syntax::keyword_of;
use super::{Alloca, FastMath, OVERFLOW_SYNTAX, OverflowFlags, Zero};

families! {
    /// Takes two integers of one type, and gives a third.
    IntArithmetic: Pure {
        operands: { lhs: Ints, rhs: SameAs(lhs) }
        results: { res: SameAs(lhs) }
        format: "$lhs `,` $rhs attr-dict `:` type($res)",
    }

    /// May promise not to overflow.
    Wrapping: IntArithmetic {
        properties: { overflow as "overflowFlags": OverflowFlags }
        format: "$lhs `,` $rhs custom<Overflow>($overflowFlags) attr-dict `:` type($res)",
        implements: CustomDirectives(&[("Overflow", OVERFLOW_SYNTAX)]),
    }

    /// May promise to leave no remainder.
    Dividing: IntArithmetic {
        properties: { is_exact as "isExact": Flag }
        format: "(`exact` $isExact^)? $lhs `,` $rhs attr-dict `:` type($res)",
    }

    /// May take liberties with floats.
    WithFastMath { properties: { fastmath as "fastmathFlags": FastMath } }

    /// Takes two floats of one type, and gives a third.
    FloatArithmetic: WithFastMath + Pure {
        operands: { lhs: Floats, rhs: SameAs(lhs) }
        results: { res: SameAs(lhs) }
        format: "$lhs `,` $rhs attr-dict `:` type($res)",
    }

    /// Compares two values of one type.
    Comparison: Pure {
        operands: { lhs: Any, rhs: SameAs(lhs) }
        results: { res: BoolsLike(lhs) }
        format: "custom<Predicate>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)",
        implements: CustomDirectives(&[("Predicate", Syntax { parse: parse_predicate, print: print_predicate })]),
    }
}

keywords! {
    /// a predicate on floats
    FloatPredicate: 64 {
        False: "_false",
        Oeq: "oeq", Ogt: "ogt", Oge: "oge", Olt: "olt", Ole: "ole", One: "one", Ord: "ord",
        Ueq: "ueq", Ugt: "ugt", Uge: "uge", Ult: "ult", Ule: "ule", Une: "une", Uno: "uno",
        True: "_true",
    }
}

/// The predicates of both kinds have the same numbers as those of `arith`.
pub use irlab_base::arith::IntPredicate;

ops! {
    /// Adds two integers.
    Add = "llvm.add": Wrapping + Commutative {}
    /// Subtracts two integers.
    Sub = "llvm.sub": Wrapping {}
    /// Multiplies two integers.
    Mul = "llvm.mul": Wrapping + Commutative {}
    /// Divides two unsigned integers.
    UDiv = "llvm.udiv": Dividing + OnUnsigned { implements: UNSIGNED_DIVISION }
    /// Divides two signed integers, rounding toward zero.
    SDiv = "llvm.sdiv": Dividing + OnSigned { implements: SIGNED_DIVISION }
    /// The remainder of an unsigned division.
    URem = "llvm.urem": IntArithmetic + OnUnsigned { implements: UNSIGNED_DIVISION }
    /// The remainder of a signed division.
    SRem = "llvm.srem": IntArithmetic + OnSigned { implements: SIGNED_DIVISION }
    /// The bits that are set in both operands.
    And = "llvm.and": IntArithmetic {}
    /// The bits that are set in either operand.
    Or = "llvm.or": IntArithmetic {
        properties: { is_disjoint as "isDisjoint": Flag }
        format: "(`disjoint` $isDisjoint^)? $lhs `,` $rhs attr-dict `:` type($res)",
        fold: |f, op: Or| fold_scalars(f, *op, |a, b| Some(a | b)),
    }
    /// The bits that are set in exactly one operand.
    XOr = "llvm.xor": IntArithmetic {}
    /// Shifts an integer left.
    Shl = "llvm.shl": Wrapping { fold: |f, op: Shl| fold_scalars(f, **op, Int::checked_shl) }
    /// Shifts an integer right, filling with zeros.
    LShr = "llvm.lshr": Dividing + OnUnsigned {}
    /// Shifts an integer right, filling with its sign.
    AShr = "llvm.ashr": Dividing + OnSigned {}

    /// Adds two floats.
    FAdd = "llvm.fadd": FloatArithmetic {}
    /// Subtracts two floats.
    FSub = "llvm.fsub": FloatArithmetic {}
    /// Multiplies two floats.
    FMul = "llvm.fmul": FloatArithmetic {}
    /// Divides two floats.
    FDiv = "llvm.fdiv": FloatArithmetic {}
    /// The remainder of a division of floats.
    FRem = "llvm.frem": FloatArithmetic {}
    /// Negates a float.
    FNeg = "llvm.fneg": WithFastMath + Pure {
        operands: { value: Floats }
        results: { res: SameAs(value) }
        format: "$value attr-dict `:` type($res)",
    }

    /// Compares two integers or pointers.
    ICmp = "llvm.icmp": Comparison {
        properties: { predicate: IntPredicate }
        operands: { lhs: IntsOrPointers }
        fold: fold_equality,
        implements: irlab_base::arith::READS_BY_PREDICATE,
    }
    /// Compares two floats. A predicate that starts with `u` also holds if either is NaN.
    FCmp = "llvm.fcmp": Comparison + WithFastMath {
        properties: { predicate: FloatPredicate }
        operands: { lhs: Floats }
    }

    /// Picks one of two values by a condition.
    Select = "llvm.select": WithFastMath + Pure {
        operands: { condition: Bools, if_true: Compatible, if_false: SameAs(if_true) }
        results: { res: SameAs(if_true) }
        format: "$condition `,` $if_true `,` $if_false attr-dict `:` type($condition) `,` type($res)",
    }
    /// Gives its operand, or some fixed value if that is undefined or poison.
    Freeze = "llvm.freeze": Pure {
        operands: { value: Compatible }
        results: { res: SameAs(value) }
        format: "$value attr-dict `:` type($value)",
    }
}

impl FloatPredicate {
    /// Whether it holds of two floats that compare so. They have no order if either is NaN.
    pub fn holds(self, ordering: Option<std::cmp::Ordering>) -> bool {
        use FloatPredicate::*;
        use std::cmp::Ordering::{Equal, Greater, Less};
        match ordering {
            Some(Less) => matches!(self, Olt | Ole | One | Ord | Ult | Ule | Une | True),
            Some(Equal) => matches!(self, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
            Some(Greater) => matches!(self, Ogt | Oge | One | Ord | Ugt | Uge | Une | True),
            None => matches!(self, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True),
        }
    }
}

impl ICmp {
    pub fn new(predicate: IntPredicate, lhs: Value, rhs: Value) -> Draft<Self> {
        Self::of([lhs, rhs]).predicate(predicate)
    }
}

impl FCmp {
    pub fn new(predicate: FloatPredicate, lhs: Value, rhs: Value) -> Draft<Self> {
        Self::of([lhs, rhs]).predicate(predicate)
    }
}

/// The keywords of a comparison's predicate.
fn predicates(def: &irlab_ir::OpDef) -> &'static [(&'static str, i64)] {
    let spelling = def.property_index(b"predicate").map(|index| def.properties[index].rule.spelling);
    if let Some(Spelling::Keyword(_, cases)) = spelling { cases } else { &[] }
}

fn parse_predicate(p: &mut Parser, state: &mut OpState) -> Result {
    if p.token() != Token::String {
        return Err(p.unexpected(message!("a predicate in quotes")));
    }
    let cx = p.cx;
    let cases = predicates(state.kind.def(p.cx));
    p.keyword_of(cases).map(|number| state.set(cx, "predicate", cx.int_attr(cx.int_type(64), number)))
}

fn print_predicate(p: &mut Printer, ir: &Ir, op: Op) {
    let keyword =
        op.attribute(ir, "predicate").and_then(|value| keyword_of(ir, predicates(op.def(ir)), value));
    p.put(" \"").put(keyword.unwrap_or_default()).put("\"");
}

/// The value of a constant, if it is an integer and no vector.
pub(super) fn scalar_constant(f: &Folder, value: Value) -> Option<Int> {
    f.constant(value)?.int(f).cloned()
}

fn fold_scalars(f: &Folder, op: IntArithmetic, compute: fn(&Int, &Int) -> Option<Int>) -> Option<Folded> {
    let value = compute(&scalar_constant(f, op.lhs(f))?, &scalar_constant(f, op.rhs(f))?)?;
    Some(IntegerAttr { value, ty: op.res(f).ty(f) }.intern(f).into())
}

/// A value equals itself, and memory on the stack is not at the null address.
fn fold_equality(f: &Folder, compare: ICmp) -> Option<Folded> {
    let wants_equal = match compare.predicate(f) {
        IntPredicate::Eq => true,
        IntPredicate::Ne => false,
        _ => return None,
    };
    let lhs = compare.lhs(f);
    let rhs = compare.rhs(f);
    let differ = |a: Value, b: Value| a.producer::<Alloca>(f).is_some() && b.producer::<Zero>(f).is_some();
    if differ(rhs, lhs) {
        return Some(Folded::operands(&[rhs, lhs]));
    }
    let is_equal = lhs == rhs;
    if !is_equal && !differ(lhs, rhs) {
        return None;
    }
    splat(f, compare.res(f).ty(f), (is_equal == wants_equal).into()).map(Folded::from)
}
