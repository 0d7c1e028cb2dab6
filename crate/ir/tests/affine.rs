//! Simplification keeps the value of an expression, and gives the forms that MLIR gives.

use irlab_ir::affine::{AffineExpr, AffineOp, Variable};

/// A random expression, and the value that it has unsimplified, where it has one.
fn random(rng: &mut fastrand::Rng, depth: u32, at: [i64; 2], pool: &mut Vec<Sample>) -> Sample {
    let constant = |value| (AffineExpr::constant(value), Some(value));
    let sample = match rng.u32(..7 + 6 * depth) {
        0 => (AffineExpr::dim(0), Some(at[0])),
        1 => (AffineExpr::symbol(0), Some(at[1])),
        2 if !pool.is_empty() => pool[rng.usize(..pool.len())].clone(),
        3 if rng.u8(..4) == 0 => constant(rng.choice([i64::MIN, i64::MAX, 1 << 32]).unwrap()),
        2..7 => constant(rng.i64(-4..7)),
        _ => {
            use AffineOp::*;
            let op = rng.choice([Add, Add, Mul, Mul, Mod, FloorDiv, CeilDiv]).unwrap();
            let (x, a) = random(rng, depth - 1, at, pool);
            let (y, b) = random(rng, depth - 1, at, pool);
            (AffineExpr::binary(op, x, y), a.zip(b).and_then(|(a, b)| op.apply(a, b)))
        }
    };
    pool.push(sample.clone());
    sample
}

type Sample = (AffineExpr, Option<i64>);

#[test]
fn simplifying_keeps_the_value() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut compared = 0;
    for _ in 0..50_000 {
        let at = [rng.i64(-20..20), rng.i64(-5..20)];
        let (expr, expected) = random(&mut rng, 4, at, &mut Vec::new());
        let value = expr.evaluate(&|variable| Some(at[usize::from(variable == Variable::Symbol(0))]));
        if expected.is_some() && value.is_some() {
            assert_eq!(value, expected, "{expr} at {at:?}");
            compared += 1;
        }
    }
    assert!(compared > 10_000);
}

#[test]
fn forms_are_those_of_mlir() {
    let x = || AffineExpr::dim(0);
    let y = || AffineExpr::dim(1);
    let q = || AffineExpr::symbol(0);
    for (expr, text) in [
        (y() + 2 + x() - 3, "d0 + d1 - 1"),
        (x() * 2 * q(), "(d0 * s0) * 2"),
        (y() * 64 + x() - x().floor_div(4) * 4, "d1 * 64 + d0 mod 4"),
        (x() * 3 - x(), "d0 * 2"),
        (x() - (y() + q()), "d0 - (d1 + s0)"),
        ((x() * 6 + y()).floor_div(3), "d0 * 2 + d1 floordiv 3"),
        ((x() * 6 + y() % 6) % 3, "d1 mod 3"),
        (x() - x().floor_div(q()) * q(), "d0 mod s0"),
        (x() - x().floor_div(4) * 4, "d0 mod 4"),
        (x() - x().ceil_div(q()) * q(), "d0 - (d0 ceildiv s0) * s0"),
        (x() + (x().floor_div(q()) * q() - 1), "d0 + (d0 floordiv s0) * s0 - 1"),
        (x() - i64::MAX - 1, "d0 + -9223372036854775808"),
    ] {
        assert_eq!(expr.to_string(), text);
    }
}
