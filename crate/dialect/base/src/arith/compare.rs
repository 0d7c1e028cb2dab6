//! Comparisons.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use Reading::{Signed, Unsigned};
use irlab_kit::prelude::*;

use super::cast::{alike_extensions, extension};
use super::float_cast::int_to_float;
use super::{Constant, FastMath, XOrI, splat_constant};

keywords! {
    /// a predicate on integers
    IntPredicate: 64 {
        Eq: "eq", Ne: "ne",
        Slt: "slt", Sle: "sle", Sgt: "sgt", Sge: "sge",
        Ult: "ult", Ule: "ule", Ugt: "ugt", Uge: "uge",
    }

    /// a predicate on floats
    FloatPredicate: 64 {
        False: "false",
        Oeq: "oeq", Ogt: "ogt", Oge: "oge", Olt: "olt", Ole: "ole", One: "one", Ord: "ord",
        Ueq: "ueq", Ugt: "ugt", Uge: "uge", Ult: "ult", Ule: "ule", Une: "une", Uno: "uno",
        True: "true",
    }
}

ops! {
    /// Compares two integers.
    CmpI = "arith.cmpi": Pure + Elementwise {
        properties: { predicate: IntPredicate }
        operands: { lhs: SignlessIntLike, rhs: SameAs(lhs) }
        results: { result: BoolsLike(lhs) }
        format: "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
        fold: compare_ints,
        implements: READS_BY_PREDICATE,
    }

    /// Compares two floats. A predicate that starts with `u` also holds if either is NaN.
    CmpF = "arith.cmpf": Pure + Elementwise {
        properties: { predicate: FloatPredicate, fastmath: FastMath }
        operands: { lhs: FloatLike, rhs: SameAs(lhs) }
        results: { result: BoolsLike(lhs) }
        format: "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
        fold: compare_floats,
    }
}

/// For a comparison whose property `predicate` is an [`IntPredicate`].
pub const READS_BY_PREDICATE: ReadsIntegers = ReadsIntegers(|ir, op| {
    let predicate = IntPredicate::decode(ir, op.attribute(ir, "predicate")?)?;
    (!predicate.is_equality()).then(|| predicate.reading())
});

impl CmpI {
    pub fn new(predicate: IntPredicate, lhs: Value, rhs: Value) -> Draft<Self> {
        Self::of([lhs, rhs]).predicate(predicate)
    }
}

/// Whether a predicate holds when the left operand is less than, equal to and greater than the right.
type Outcomes = [bool; 3];

fn outcome(outcomes: Outcomes, ordering: Ordering) -> bool {
    outcomes[(ordering as i8 + 1) as usize]
}

impl IntPredicate {
    pub const ALL: [Self; 10] = [
        Self::Eq,
        Self::Ne,
        Self::Slt,
        Self::Sle,
        Self::Sgt,
        Self::Sge,
        Self::Ult,
        Self::Ule,
        Self::Ugt,
        Self::Uge,
    ];

    fn outcomes(self) -> Outcomes {
        match self {
            Self::Eq => [false, true, false],
            Self::Ne => [true, false, true],
            Self::Slt | Self::Ult => [true, false, false],
            Self::Sle | Self::Ule => [true, true, false],
            Self::Sgt | Self::Ugt => [false, false, true],
            Self::Sge | Self::Uge => [false, true, true],
        }
    }

    pub fn holds(self, ordering: Ordering) -> bool {
        outcome(self.outcomes(), ordering)
    }

    pub fn reading(self) -> Reading {
        if self as u8 >= Self::Ult as u8 { Unsigned } else { Signed }
    }

    /// The predicate with these outcomes, unless they are all the same.
    fn with(outcomes: Outcomes, reading: Reading) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|other| other.outcomes() == outcomes && (other.is_equality() || other.reading() == reading))
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// The predicate that holds when this one does not.
    pub fn inverse(self) -> Self {
        Self::with(self.outcomes().map(|holds| !holds), self.reading()).unwrap_or(self)
    }

    /// The predicate that says the same of the operands in the other order.
    fn mirrored(self) -> Self {
        let [less, equal, greater] = self.outcomes();
        Self::with([greater, equal, less], self.reading()).unwrap_or(self)
    }
}

impl FloatPredicate {
    fn outcomes(self) -> Outcomes {
        match self {
            Self::False | Self::Uno => [false; 3],
            Self::Oeq | Self::Ueq => IntPredicate::Eq.outcomes(),
            Self::Ogt | Self::Ugt => IntPredicate::Sgt.outcomes(),
            Self::Oge | Self::Uge => IntPredicate::Sge.outcomes(),
            Self::Olt | Self::Ult => IntPredicate::Slt.outcomes(),
            Self::Ole | Self::Ule => IntPredicate::Sle.outcomes(),
            Self::One | Self::Une => IntPredicate::Ne.outcomes(),
            Self::Ord | Self::True => [true; 3],
        }
    }

    fn holds_of_nan(self) -> bool {
        self as u8 >= Self::Ueq as u8
    }
}

fn compare_ints(f: &Folder, cmp: CmpI) -> Option<Folded> {
    let lhs = cmp.lhs(f);
    let rhs = cmp.rhs(f);
    let predicate = cmp.predicate(f);
    if lhs == rhs {
        return splat(f, cmp.result(f).ty(f), predicate.holds(Equal).into()).map(Folded::from);
    }
    // A bit that is asked whether it is set is its own answer.
    let bit = match predicate {
        IntPredicate::Ne if f.is_int(rhs, Int::is_zero) => {
            Some(extension(f, lhs).map_or(lhs, |(ext, _)| ext.input(f)))
        }
        IntPredicate::Eq if f.is_int(rhs, Int::is_one) => Some(lhs),
        _ => None,
    };
    if let Some(bit) = bit.filter(|bit| bit.ty(f) == cmp.result(f).ty(f)) {
        return Some(bit.into());
    }
    if f.constant(lhs).is_some() && f.constant(rhs).is_none() {
        return Some(Folded::InPlace(
            List::from_slice(&[rhs, lhs]),
            vec![("predicate", predicate.mirrored().into_attr(f))],
        ));
    }
    if f.constant(lhs).is_none() || f.is_poison(lhs) || f.is_poison(rhs) {
        return None;
    }
    fold_ints(f, cmp.op(), &|ints| {
        Some(Int::from_bool(predicate.holds(ints[0].compare(ints[1], predicate.reading()))))
    })
}

fn compare_floats(f: &Folder, cmp: CmpF) -> Option<Folded> {
    let [lhs, rhs] =
        [cmp.lhs(f), cmp.rhs(f)].map(|operand| f.constant(operand).and_then(|attr| attr.float(f)));
    let ordering = if lhs.into_iter().chain(rhs).any(Float::is_nan) { None } else { lhs?.compare(rhs?) };
    let predicate = cmp.predicate(f);
    let holds = match ordering {
        Some(ordering) => outcome(predicate.outcomes(), ordering),
        None => predicate.holds_of_nan(),
    };
    Some(f.bool_attr(holds).into())
}

patterns!(
    /// cmpi(p, x, y) ^ true  =>  cmpi(not p, x, y)
    fn invert_comparison(rw: &mut Rewriter, xor: XOrI) -> Matched {
        let cmp: CmpI = rw.producer(xor.lhs(rw), "the left operand is not a comparison")?;
        require(xor.rhs(rw).constant_bool(rw) == Some(true), "the right operand is not `true`")?;
        rw.locate_at_too(cmp.op());
        rw.replace_with(xor, CmpI::new(cmp.predicate(rw).inverse(), cmp.lhs(rw), cmp.rhs(rw)))
    }

    /// ext(x) == ext(y)  =>  x == y, and the same for !=
    fn compare_before_extension(rw: &mut Rewriter, cmp: CmpI) -> Matched {
        require(cmp.predicate(rw).is_equality(), "it compares by order")?;
        let (narrow, _) = alike_extensions(rw, cmp.lhs(rw), cmp.rhs(rw))?;
        rw.set_operands(cmp.op(), &narrow);
        Ok(())
    }

    /// cmpf(sitofp(x), c)  =>  cmpi(x, c'), or a constant; the same for uitofp
    fn compare_as_integers(rw: &mut Rewriter, cmp: CmpF) -> Matched {
        let bound = cmp.rhs(rw).constant(rw).and_then(|attr| attr.float(rw)).filter(|bound| !bound.is_nan());
        let bound = bound.or_miss("the right operand is not a scalar constant")?;
        let (cast, reading) =
            int_to_float(rw, cmp.lhs(rw)).or_miss("the left operand does not come from an integer")?;
        require(
            !matches!(cmp.predicate(rw), FloatPredicate::False | FloatPredicate::True),
            "it compares nothing",
        )?;
        let x = cast.input(rw);
        let width = cast.widths(rw).0;
        require(rounding_cannot_matter(bound, width, reading), "integers near the constant are rounded")?;
        let (outcomes, whole) = integer_comparison(cmp.predicate(rw).outcomes(), bound, width, reading);
        let result = match IntPredicate::with(outcomes, reading) {
            Some(predicate) => {
                let whole = rw.value(Constant::new(IntegerAttr { value: whole, ty: x.ty(rw) }.intern(rw)));
                rw.value(CmpI::new(predicate, x, whole))
            }
            None => splat_constant(rw, rw.bool_type(), outcomes[0].into())?,
        };
        rw.replace(cmp, [result])
    }
);

/// Whether every integer of this width is on the same side of `bound` as the float that it rounds to.
fn rounding_cannot_matter(bound: Float, width: u32, reading: Reading) -> bool {
    let format = bound.format();
    let digits = width.saturating_sub((reading == Signed).into());
    let may_overflow = Float::largest(format, false).to_int(digits, Unsigned).is_some();
    if may_overflow && (bound.is_infinite() || Float::infinity(format, false).is_none()) {
        return false;
    }
    let size = bound.abs().to_int(digits + 1, Unsigned).map(|size| size.width() - size.leading_zeros());
    width <= format.precision() || size.is_none_or(|size| size <= format.precision())
}

/// The outcomes of comparing with an integer, and that integer, that say what `outcomes` say of `bound`.
fn integer_comparison(outcomes: Outcomes, bound: Float, width: u32, reading: Reading) -> (Outcomes, Int) {
    let [less, _, greater] = outcomes;
    let from_bound = |int: &Int| Float::from_int(bound.format(), int, reading).value.compare(bound);
    let whole = bound.to_int(width, reading).unwrap_or(Int::new(width, 0));
    let outcomes = match from_bound(&whole) {
        _ if from_bound(&Int::max_value(width, reading)) == Some(Less) => [less; 3],
        _ if from_bound(&Int::min_value(width, reading)) == Some(Greater) => [greater; 3],
        Some(Less) => [less, less, greater],
        Some(Greater) => [less, greater, greater],
        _ => outcomes,
    };
    (outcomes, whole)
}
