//! `convert-complex-to-standard`: complex arithmetic on the two parts. Most are MLIR's formulas.

mod division;
mod functions;
mod powers;

use irlab_kit::prelude::*;
use irlab_rewrite::{
    Legality, OptionDef, OptionKind, PassDef, PassOptions, Pattern, PatternSet, Runner, Target,
};

use super::*;
use crate::arith::{FloatPredicate, SIToFP};
use crate::builtin::expand;
use crate::formula::{self, Term, flags_of};

pub const PASS: PassDef = PassDef::new(
    "convert-complex-to-standard",
    "State the arithmetic of `complex` by `arith` and `math` on the two parts.",
    |_, options| Ok(prepare(options)),
)
.titled("ConvertComplexToStandardPass")
.lowering(&["complex"], &["arith", "math", "complex.create"])
.with_options(&[OptionDef::new(
    "complex-range",
    OptionKind::Choice(&["improved", "basic", "none"]),
    "improved",
    "`improved` scales a division so that it overflows less; `basic` and `none` do not.",
)]);

fn prepare(options: &PassOptions) -> Runner {
    let mut patterns = PatternSet::of(&[PATTERNS, functions::PATTERNS, powers::PATTERNS]);
    patterns.add(division_pattern(options.text("complex-range") == "improved"));
    let target = Target::default().with(Legality::Legal, ["arith", "math", Create::NAME, Re::NAME, Im::NAME]);
    Box::new(move |rw, root, _| expand(rw, root, &target, &patterns))
}

/// The pattern for `complex.div`, by Smith's method if `is_scaled`.
fn division_pattern(is_scaled: bool) -> Pattern {
    let law = "(a + bi) / (c + di)  =>  ((ac + bd) + (bc - ad)i) / (cc + dd)";
    Pattern::new("expand_complex_div", Div::NAME, law, move |rw, op| {
        replace(rw, op, |[x, y]| {
            let [x, y] = [x, y].map(parts);
            let [re, im] = if is_scaled { division::scaled(x, y) } else { division::plain(x, y) };
            create(re, im)
        })
    })
}

fn replace<const N: usize>(
    rw: &mut Rewriter,
    op: impl Into<Op>,
    body: impl for<'a> FnOnce([Term<'a>; N]) -> Term<'a>,
) -> Matched {
    let op = op.into();
    formula::replace(rw, op, flags_of(rw, op), body)
}

/// One of the ops that give a float for a complex number.
fn measure<T: TypedOp>(z: Term, has_flags: bool) -> Term {
    z.try_make(|rw| {
        let mut draft = Draft::<T>::new([z.value]).result(part_type(rw, z.value.ty(rw))?);
        if has_flags {
            draft = draft.with("fastmath", z.flags());
        }
        Some(rw.value(draft))
    })
}

fn real(z: Term) -> Term {
    measure::<Re>(z, false)
}

fn imaginary(z: Term) -> Term {
    measure::<Im>(z, false)
}

fn parts(z: Term) -> [Term; 2] {
    [real(z), imaginary(z)]
}

fn create<'a>(re: Term<'a>, im: Term<'a>) -> Term<'a> {
    re.try_make(|rw| {
        let ty = ComplexType { element: re.value.ty(rw) }.intern(rw);
        Some(rw.value(Create::of([re.value, im.value]).result(ty)))
    })
}

/// A power of the absolute value.
#[derive(Clone, Copy, PartialEq)]
enum Power {
    One,
    Half,
    MinusHalf,
}

/// max * sqrt(1 + (min / max)²), which does not overflow on the way. The quotient is NaN for zero and for infinity.
fn magnitude([re, im]: [Term; 2], power: Power) -> Term {
    let one = re.float(1.0);
    let [re, im] = [re, im].map(Term::abs);
    let mut larger = re.maximum(im);
    let mut smaller = re.minimum(im);
    let ratio = smaller.careful() / larger;
    let mut factor = (ratio.careful() * ratio).careful() + one;
    if power == Power::MinusHalf {
        [factor, smaller, larger] = [factor, smaller, larger].map(|term| term.careful().rsqrt());
    }
    let result = if power == Power::Half {
        let quarter = re.float(0.25);
        larger.careful().sqrt().careful() * factor.careful().powf(quarter)
    } else {
        larger.careful() * factor.careful().sqrt()
    };
    result.careful().is_nan().select(smaller, result)
}

patterns!(
    /// abs(a + bi)  =>  sqrt(aa + bb)
    fn expand_complex_abs(rw: &mut Rewriter, op: Abs) -> Matched {
        replace(rw, op, |[z]| magnitude(parts(z), Power::One))
    }

    /// angle(a + bi)  =>  atan2(b, a)
    fn expand_complex_angle(rw: &mut Rewriter, op: Angle) -> Matched {
        replace(rw, op, |[z]| {
            let [re, im] = parts(z);
            im.atan2(re)
        })
    }

    /// -(a + bi)  =>  -a - bi
    fn expand_complex_neg(rw: &mut Rewriter, op: Neg) -> Matched {
        replace(rw, op, |[z]| {
            let [re, im] = parts(z);
            create(-re.strict(), -im.strict())
        })
    }

    /// conj(a + bi)  =>  a - bi
    fn expand_complex_conj(rw: &mut Rewriter, op: Conj) -> Matched {
        replace(rw, op, |[z]| {
            let [re, im] = parts(z);
            create(re, -im.strict())
        })
    }

    /// (a + bi) + (c + di)  =>  (a + c) + (b + d)i
    fn expand_complex_add(rw: &mut Rewriter, op: Add) -> Matched {
        replace(rw, op, |[x, y]| create(real(x) + real(y), imaginary(x) + imaginary(y)))
    }

    /// (a + bi) - (c + di)  =>  (a - c) + (b - d)i
    fn expand_complex_sub(rw: &mut Rewriter, op: Sub) -> Matched {
        replace(rw, op, |[x, y]| create(real(x) - real(y), imaginary(x) - imaginary(y)))
    }

    /// (a + bi) * (c + di)  =>  (ac - bd) + (bc + ad)i
    fn expand_complex_mul(rw: &mut Rewriter, op: Mul) -> Matched {
        replace(rw, op, |[x, y]| {
            let [[a, b], [c, d]] = [x, y].map(parts);
            create(a * c - b * d, b * c + a * d)
        })
    }

    /// a + bi == c + di  =>  a == c and b == d
    fn expand_complex_eq(rw: &mut Rewriter, op: Equal) -> Matched {
        replace(rw, op, |[x, y]| {
            let [[a, b], [c, d]] = [x, y].map(parts);
            a.equals(c) & b.equals(d)
        })
    }

    /// a + bi != c + di  =>  a != c or b != d
    fn expand_complex_neq(rw: &mut Rewriter, op: NotEqual) -> Matched {
        replace(rw, op, |[x, y]| {
            let [[a, b], [c, d]] = [x, y].map(parts);
            a.cmpf(FloatPredicate::Une, c) | b.cmpf(FloatPredicate::Une, d)
        })
    }

    /// sign(z)  =>  z == 0 ? z : z / abs(z)
    fn expand_complex_sign(rw: &mut Rewriter, op: Sign) -> Matched {
        replace(rw, op, |[z]| {
            let [re, im] = parts(z);
            let zero = re.float(0.0);
            let is_zero = re.strict().equals(zero) & im.strict().equals(zero);
            let length = measure::<Abs>(z, true);
            is_zero.select(z, create(re / length, im / length))
        })
    }

    /// powi(z, n)  =>  pow(z, n + 0i)
    fn expand_complex_powi(rw: &mut Rewriter, op: PowI) -> Matched {
        let part = part_type(rw, op.lhs(rw).ty(rw)).or_miss("the base is not a complex number")?;
        require(op.rhs(rw).ty(rw).signless_width(rw).is_some(), "the exponent is not a signless integer")?;
        replace(rw, op, |[z, n]| {
            let re = n.cast::<SIToFP>(part);
            z.fast(Pow::of([z.value, create(re, re.float(0.0)).value]))
        })
    }
);
