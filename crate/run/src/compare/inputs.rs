//! The inputs of a comparison. Each follows from its number alone.

use std::rc::Rc;

use fastrand::Rng;
use irlab_ir::number::{Float, Int, Reading};

use super::source::{Pool, Source};
use crate::{Datum, Fallible, Form, Limits, Machine, Program, round_to, show};

/// Integer arguments with at most so many bits in all are tried with every value.
const EXHAUSTIVE_BITS: u32 = 12;

/// How many edges a scalar has.
const EDGES: u64 = 7;

#[derive(Clone)]
pub struct Input {
    /// A memref is given by its elements, and a pointer by the bytes that it points to.
    pub(super) arguments: Vec<Datum>,
    /// Whether its floats are so plain that sums of them are exact in any order.
    pub(super) is_tame: bool,
    /// Where it is open, a memref has this offset, and gaps between its elements if that is not zero.
    pub(super) offset: i64,
    /// Makes what functions without a body give.
    pub(super) source: Source,
}

impl Input {
    pub(super) fn show(&self, forms: &[Form]) -> Vec<String> {
        let text = |(value, form): (&Datum, &Form)| match form {
            Form::Pointer => "a pointer to some bytes".into(),
            Form::Opaque => "some value".into(),
            _ => show(value, form),
        };
        self.arguments.iter().zip(forms).map(text).collect()
    }
}

/// One of the values of a scalar at which rewrites most often go wrong.
fn edge(form: &Form, which: u64) -> Option<Datum> {
    match *form {
        Form::Int(width, _) => {
            let least = Int::min_value(width, Reading::Signed);
            let (base, offset) =
                if which < 4 { (Int::new(width, -1), which as i64) } else { (least, which as i64 - 5) };
            Some((&base + &Int::new(width, offset)).into())
        }
        Form::Float(format) => {
            let edges = [
                0.0,
                -0.0,
                1.0,
                f64::INFINITY,
                f64::NEG_INFINITY,
                f64::NAN,
                crate::real(Float::largest(format, false)),
            ];
            round_to(format, edges[which as usize]).map(Datum::from)
        }
        _ => None,
    }
}

/// The scalar whose bits come next, unless that is a NaN.
fn neighbour(form: &Form, bits: &Int) -> Datum {
    let next = form.with_bits(bits + &Int::new(bits.width(), 1));
    let is_nan = form.float_format().and_then(|format| next.float(format)).is_some_and(Float::is_nan);
    if is_nan { form.with_bits(bits.clone()) } else { next }
}

/// How many inputs there are, if they are few enough to try them all.
pub(super) fn count_all(signature: &[Form]) -> Option<u64> {
    let width = |form: &Form| if let Form::Int(width, _) = form { Some(u64::from(*width)) } else { None };
    let bits: u64 = signature.iter().map(width).sum::<Option<u64>>()?;
    (bits <= EXHAUSTIVE_BITS.into()).then(|| 1 << bits)
}

pub(super) fn make(
    program: &Rc<Program>,
    signature: &[Form],
    pool: &Rc<Pool>,
    number: u64,
    steps: u64,
) -> Fallible<Input> {
    let mut rng = Rng::with_seed(number);
    let source = Source::new(pool, number, &mut rng);
    let mut m = Machine::new(program, Limits { steps, ..Limits::default() });
    let mut arguments: Vec<Datum> = Vec::new();
    let mut unused_bits = number;
    // Every fourth input goes through the pairs of edges for the first two arguments.
    let mut edges = (number % 4 == 3).then_some(number / 4);
    let is_exhaustive = count_all(signature).is_some();
    for form in signature {
        let twin = signature[..arguments.len()].iter().rposition(|earlier| earlier == form);
        let value = match (form, twin) {
            (&Form::Int(width, _), _) if is_exhaustive => {
                let value = Int::new(width, unused_bits as i64);
                unused_bits >>= width;
                value.into()
            }
            _ if let Some(combination) = &mut edges
                && arguments.len() < 2
                && let Some(edge) = edge(form, *combination % EDGES) =>
            {
                *combination /= EDGES;
                edge
            }
            (_, Some(twin)) if number >= 8 && rng.u32(..4) == 0 => {
                match form.width().and_then(|width| arguments[twin].int(width)) {
                    Some(bits) if rng.bool() => neighbour(form, &bits),
                    _ => arguments[twin].clone(),
                }
            }
            _ => source.value(&mut m, &mut rng, form)?,
        };
        arguments.push(value);
    }
    let offset = if number % 3 == 2 { rng.i64(1..4) } else { 0 };
    Ok(Input { arguments, is_tame: source.is_tame(), offset, source })
}
