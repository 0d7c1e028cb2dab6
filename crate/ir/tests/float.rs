//! Floats, checked against a port of LLVM's `APFloat` in the formats that it has.

use irlab_ir::number::FloatFormat::{self, *};
use irlab_ir::number::{Float, Int, Reading, Rounding};
use rustc_apfloat::{FloatConvert, Round, Status, ieee};

const ROUNDINGS: [(Rounding, Round); 5] = [
    (Rounding::NearestEven, Round::NearestTiesToEven),
    (Rounding::NearestAway, Round::NearestTiesToAway),
    (Rounding::Down, Round::TowardNegative),
    (Rounding::Up, Round::TowardPositive),
    (Rounding::TowardZero, Round::TowardZero),
];

fn random(rng: &mut fastrand::Rng, format: FloatFormat) -> Float {
    let near = |value: f64| Float::from_f64(format, value);
    match rng.u8(..16) {
        0 => near(rng.choice([0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]).unwrap()),
        1 => Float::from_bits(format, rng.u128(..1 << format.precision())),
        2..5 => near(f64::from(rng.i32(-99..99)) / 8.0),
        5..8 => near(format!("{}e{}", rng.i32(-99999..99999), rng.i32(-40..40)).parse().unwrap()),
        8..13 => {
            let scaled = near(format!("1e{}", rng.i32(-9..20)).parse().unwrap());
            Float::from_bits(format, scaled.bits() ^ rng.u128(..1 << (format.precision() - 1)))
        }
        // An f80 gets its leading bit.
        _ => Float::from_bits(format, rng.u128(..) | u128::from(format == F80) << 63),
    }
}

fn reference_text<T: rustc_apfloat::Float>(value: T) -> String {
    let (short, long) = (format!("{value:#0width$.6}", width = 0), value.to_string());
    match value.is_finite() {
        true if T::from_str(&short).unwrap().bitwise_eq(value) => short,
        true if long.contains('.') => long,
        _ => format!("0x{:X}", value.to_bits()),
    }
}

fn check<T: rustc_apfloat::Float>(format: FloatFormat, count: u32)
where
    ieee::Quad: FloatConvert<T>,
{
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..count {
        let x = random(&mut rng, format);
        let y = random(&mut rng, format);
        let a = T::from_bits(x.bits());
        let b = T::from_bits(y.bits());
        let float = |value: T| Float::from_bits(format, value.to_bits());
        assert_eq!(
            [x.checked_add(y), x.checked_sub(y), x.checked_mul(y), x.checked_div(y), x.checked_rem(y)],
            [a + b, a - b, a * b, a / b, a % b].map(|result| Some(float(result.value))),
            "{x:x?} and {y:x?}"
        );
        assert_eq!(x.compare(y), a.partial_cmp(&b));
        assert_eq!(x.to_string(), reference_text(a));

        let (rounding, round) = rng.choice(ROUNDINGS).unwrap();
        assert_eq!(x.round_to_integral(rounding), float(a.round_to_integral(round).value), "{x:x?}");
        let wide = random(&mut rng, F128);
        let mut loses = false;
        let narrow = ieee::Quad::convert_r(rustc_apfloat::Float::from_bits(wide.bits()), round, &mut loses);
        let rounded = wide.convert(format, rounding);
        assert_eq!(rounded.value, float(narrow.value), "{wide:x?} {rounding:?}");
        assert_eq!(rounded.is_exact, !loses && narrow.status == Status::OK, "{wide:x?}");

        let integer = rng.i64(..) >> rng.u32(..64);
        let from_int = Float::from_int(format, &Int::new(64, integer), Reading::Signed);
        assert_eq!(from_int.value, float(T::from_i128(integer.into()).value));
        let to_int = a.to_i128(20);
        let fits = !to_int.status.contains(Status::INVALID_OP);
        assert_eq!(x.to_int(20, Reading::Signed), fits.then(|| Int::new(20, to_int.value as i64)));
    }
}

#[test]
fn everyday_formats_agree_with_apfloat() {
    check::<ieee::Half>(F16, 1000);
    check::<ieee::BFloat>(BF16, 1000);
    check::<ieee::Single>(F32, 2000);
    check::<ieee::Double>(F64, 1000);
}

#[test]
fn other_formats_agree_with_apfloat() {
    check::<ieee::Float8E5M2>(F8E5M2, 2000);
    check::<ieee::Float8E4M3FN>(F8E4M3FN, 2000);
    check::<ieee::X87DoubleExtended>(F80, 40);
    check::<ieee::Quad>(F128, 40);
}

#[test]
fn every_narrow_value_reads_back() {
    for format in FloatFormat::ALL.into_iter().filter(|format| format.width() <= 8) {
        for value in (0..1 << format.width()).map(|bits| Float::from_bits(format, bits)) {
            let mut text = String::new();
            assert_eq!(value.write(&mut text), value.is_finite());
            if value.is_finite() {
                let read = Float::from_literal(format, text.trim_start_matches('-'), text.starts_with('-'));
                assert_eq!(read, Some(value));
            }
        }
    }
}

#[test]
fn formats_without_some_values_print_as_in_mlir() {
    for (format, value, text) in [
        (F4E2M1FN, 100.0, "6.000000e+00"),
        (F6E2M3FN, -100.0, "-7.500000e+00"),
        (F6E3M2FN, 0.06, "6.250000e-02"),
        (F8E4M3FNUZ, -0.0, "0.000000e+00"),
        (F8E5M2FNUZ, -1e9, "0x80"),
        (F8E4M3B11FNUZ, 30.0, "3.000000e+01"),
        (F8E4M3FN, -480.0, "0xFF"),
        (F8E8M0FNU, 3.0, "4.000000e+00"),
        (F8E8M0FNU, 0.0, "5.877470e-39"),
        (TF32, 1e99, "0x3FC00"),
    ] {
        assert_eq!(Float::from_f64(format, value).to_string(), text);
    }
    let [zero, one] = [0.0, 1.0].map(|value| Float::from_f64(F4E2M1FN, value));
    assert_eq!([zero.checked_div(zero), one.checked_div(zero)], [None, None]);
}

#[test]
fn minimum_and_maximum_mind_nans_and_zeros() {
    let [nan, low, high] = [f64::NAN, -0.0, 0.0].map(|value| Float::from_f64(F32, value));
    assert_eq!([low.minimum(high), high.min_num(low), nan.max_num(low), low.max_num(nan)], [low; 4]);
    assert_eq!([low.maximum(high), high.max_num(low)], [high; 2]);
    assert_eq!([low.minimum(nan), nan.maximum(low)], [nan; 2]);
}
