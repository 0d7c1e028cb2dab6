//! Each integer fold against plain arithmetic, for every value of a small width.

/// An op on two numbers that are read as signed or not, at a width. `None` where it has no defined result.
type Model = fn(i128, i128, u32) -> Option<i128>;

fn divided(a: i128, b: i128, width: u32, round: fn(i128, i128) -> i128) -> Option<i128> {
    (b != 0 && (a, b) != (-1 << (width - 1), -1)).then(|| round(a, b))
}

fn floor(a: i128, b: i128) -> i128 {
    (a * b.signum()).div_euclid(b.abs())
}

fn amount(b: i128, width: u32) -> Option<i128> {
    (0..width.into()).contains(&b).then_some(b)
}

/// The names in `arith` and in `index`, whether the operands are signed, and the meaning.
const BINARY: &[(&str, &str, bool, Model)] = &[
    ("addi", "add", true, |a, b, _| Some(a + b)),
    ("subi", "sub", true, |a, b, _| Some(a - b)),
    ("muli", "mul", true, |a, b, _| Some(a * b)),
    ("divsi", "divs", true, |a, b, w| divided(a, b, w, |a, b| a / b)),
    ("divui", "divu", false, |a, b, _| a.checked_div(b)),
    ("ceildivsi", "ceildivs", true, |a, b, w| divided(a, b, w, |a, b| -floor(-a, b))),
    ("ceildivui", "ceildivu", false, |a, b, _| (a + b - 1).checked_div(b)),
    ("floordivsi", "floordivs", true, |a, b, w| divided(a, b, w, floor)),
    ("remsi", "rems", true, |a, b, _| a.checked_rem(b)),
    ("remui", "remu", false, |a, b, _| a.checked_rem(b)),
    ("maxsi", "maxs", true, |a, b, _| Some(a.max(b))),
    ("maxui", "maxu", false, |a, b, _| Some(a.max(b))),
    ("minsi", "mins", true, |a, b, _| Some(a.min(b))),
    ("minui", "minu", false, |a, b, _| Some(a.min(b))),
    ("shli", "shl", true, |a, b, w| Some(a << amount(b, w)?)),
    ("shrsi", "shrs", true, |a, b, w| Some(a >> amount(b, w)?)),
    ("shrui", "shru", false, |a, b, w| Some(a >> amount(b, w)?)),
    ("andi", "and", true, |a, b, _| Some(a & b)),
    ("ori", "or", true, |a, b, _| Some(a | b)),
    ("xori", "xor", true, |a, b, _| Some(a ^ b)),
];

fn wrap(value: i128, width: u32, signed: bool) -> i128 {
    if signed { value << (128 - width) >> (128 - width) } else { value & ((1 << width) - 1) }
}

fn evaluate(model: Model, signed: bool, (a, b): (i128, i128), width: u32) -> Option<i128> {
    model(wrap(a, width, signed), wrap(b, width, signed), width).map(|result| wrap(result, width, true))
}

fn pairs(values: &[i128]) -> Vec<(i128, i128)> {
    values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))).collect()
}

/// What `op`, which uses `%a` and `%b`, folds to for each pair.
fn folded(op: &str, ty: &str, pairs: &[(i128, i128)]) -> Vec<Option<i128>> {
    let function = |(index, (a, b))| {
        let constants = format!("%a = arith.constant {a} : {ty}\n%b = arith.constant {b} : {ty}");
        format!("func.func @f{index}() -> {ty} {{\n{constants}\n%r = {op}\nreturn %r : {ty}\n}}\n")
    };
    let mut options = irlab::Options::default();
    options.pipeline = "canonicalize".into();
    let output =
        irlab::run(&String::from_iter(pairs.iter().copied().enumerate().map(function)), &options).output;
    let result = |text: &str| {
        let (_, rest) = text.split_once(".constant ").filter(|_| text.matches(" = ").count() == 1)?;
        Some(rest.split_whitespace().next()?.parse().unwrap())
    };
    let results: Vec<_> = output.unwrap().split("func.func").skip(1).map(result).collect();
    assert_eq!(results.len(), pairs.len());
    results
}

fn check_narrow(op: &str, signed: bool, model: Model) {
    let pairs = pairs(&Vec::from_iter(-8..8));
    for (&pair, found) in pairs.iter().zip(folded(&format!("{op} : i4"), "i4", &pairs)) {
        let is_left_alone = op.contains("ceildivsi") && (pair.0 == -8 || pair.1 == -8) && found.is_none();
        assert!(
            is_left_alone || found == evaluate(model, signed, pair, 4),
            "{op} on {pair:?} gives {found:?}"
        );
    }
}

#[test]
fn arith() {
    for &(name, _, signed, model) in BINARY.iter() {
        check_narrow(&format!("arith.{name} %a, %b"), signed, model);
    }
}

#[test]
fn math() {
    check_narrow("math.absi %a", true, |a, _, _| Some(a.abs()));
    check_narrow("math.ctlz %a", false, |a, _, w| Some((a.leading_zeros() + w - 128).into()));
    check_narrow("math.cttz %a", false, |a, _, w| Some(a.trailing_zeros().min(w).into()));
    check_narrow("math.ctpop %a", false, |a, _, _| Some(a.count_ones().into()));
    check_narrow("math.ipowi %a, %b", true, |a, b, _| {
        let power = a.pow(b.unsigned_abs() as u32);
        if b < 0 { 1i128.checked_div(power) } else { Some(power) }
    });
}

#[test]
fn index_folds_only_what_holds_at_both_widths() {
    let edges = [31, 32, 63, 64, -1 << 31, 1 << 31, 1 << 32, (1 << 32) + 2, -1 << 63, (1 << 63) - 1];
    let pairs = pairs(&Vec::from_iter((-4..4).chain(edges)));
    for &(_, name, signed, model) in BINARY {
        for (&pair, found) in pairs.iter().zip(folded(&format!("index.{name} %a, %b"), "index", &pairs)) {
            let [wide, narrow] = [64, 32].map(|width| evaluate(model, signed, pair, width));
            assert_eq!(
                found,
                wide.filter(|&wide| Some(wrap(wide, 32, true)) == narrow),
                "{name} on {pair:?}"
            );
        }
    }
}
