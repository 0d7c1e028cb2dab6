//! Integers, checked against `i128` at widths on both sides of the inline limit.

use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_ir::number::{Int, LiteralError, MAX_DECIMAL_DIGITS, Reading};

fn int(width: u32, value: i128) -> Int {
    Int::from_le_bytes(width, &value.to_le_bytes())
}

fn read(value: &Int, reading: Reading) -> i128 {
    let mut text = String::new();
    value.write(reading, &mut text);
    text.parse().unwrap()
}

fn random(rng: &mut fastrand::Rng, width: u32) -> Int {
    match rng.u8(..6) {
        0 => Int::min_value(width, Signed),
        1 => Int::max_value(width, Signed),
        2 => Int::new(width, rng.i64(-2..3)),
        _ => int(width, rng.i128(..) >> rng.u32(..128)),
    }
}

#[test]
fn arithmetic_agrees_with_i128() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let width = rng.choice([0, 1, 2, 8, 33, 63, 64, 65, 100]).unwrap();
        let reading = rng.choice([Signed, Unsigned]).unwrap();
        let x = random(&mut rng, width);
        let y = random(&mut rng, width);
        let a = read(&x, reading);
        let b = read(&y, reading);
        let range = match reading {
            Signed => -((1 << width) / 2)..((1 << width) / 2).max(1),
            Unsigned => 0..1 << width,
        };
        assert!(range.contains(&a));
        let wrapped = |(exact, lost): (i128, bool)| (int(width, exact), lost || !range.contains(&exact));
        assert_eq!(x.overflowing_add(&y, reading), wrapped(a.overflowing_add(b)));
        assert_eq!(x.overflowing_sub(&y, reading), wrapped(a.overflowing_sub(b)));
        assert_eq!(x.overflowing_mul(&y, reading), wrapped(a.overflowing_mul(b)));
        assert_eq!(
            [&x & &y, &x | &y, &x ^ &y, !&x, -&x],
            [a & b, a | b, a ^ b, !a, -a].map(|v| int(width, v))
        );
        assert_eq!(x.compare(&y, reading), a.cmp(&b));
        if let Some(product) = a.checked_mul(b) {
            assert_eq!(x.mul_high(&y, reading), int(width, product >> width));
        }

        let fitting = |exact: Option<i128>| exact.filter(|v| range.contains(v)).map(|v| int(width, v));
        let floor = |a: i128| (a * b.signum()).checked_div_euclid(b.abs());
        assert_eq!(x.checked_div(&y, reading), fitting(a.checked_div(b)));
        assert_eq!(x.checked_rem(&y, reading), fitting(a.checked_rem(b)));
        assert_eq!(x.checked_floor_div(&y, reading), fitting(floor(a)));
        assert_eq!(x.checked_ceil_div(&y, reading), fitting(floor(-a).map(|v| -v)));

        let amount = rng.u32(..110);
        assert_eq!(x.shift_left(amount), int(width, a << amount));
        assert_eq!(x.shift_right(amount, reading), int(width, a >> amount));
        assert_eq!(x.resize(amount, reading), int(amount, a));

        let mut bytes = Vec::new();
        x.write_le_bytes(&mut bytes);
        assert_eq!(bytes, read(&x, Unsigned).to_le_bytes()[..width.div_ceil(8) as usize]);
        assert_eq!(Int::from_literal(width, &a.abs().to_string(), a < 0, reading).as_ref(), Ok(&x));
        assert_eq!(Int::from_literal(width, &format!("{:#x}", a.abs()), a < 0, reading), Ok(x));
    }
}

#[test]
fn literals_must_fit() {
    for (width, literal, negative, reading) in [
        (8, "256", false, Unsigned),
        (8, "128", false, Signed),
        (8, "129", true, Unsigned),
        (0, "1", false, Unsigned),
        (64, "18446744073709551616", false, Unsigned),
        (65, "0x10000000000000000", false, Signed),
    ] {
        assert_eq!(Int::from_literal(width, literal, negative, reading), Err(LiteralError::OutOfRange));
    }
    for literal in ["", "0x", "+1", "1_000000000000000000000000"] {
        assert_eq!(Int::from_literal(99, literal, false, Signed), Err(LiteralError::Malformed));
    }
}

#[test]
fn what_is_too_long_for_decimal_is_written_in_hexadecimal() {
    let width = 1 << 20;
    let literal = "1".repeat(MAX_DECIMAL_DIGITS + 1);
    assert_eq!(Int::from_literal(width, &literal, false, Signed), Err(LiteralError::TooLong));
    let value = Int::max_value(width, Signed);
    assert_eq!(Int::from_literal(width, &value.to_string(), false, Signed), Ok(value));
}
