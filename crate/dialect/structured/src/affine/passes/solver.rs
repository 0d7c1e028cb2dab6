//! Whether linear constraints can hold together over the integers.

use irlab_ir::affine::gcd;

/// A constant, and then a factor for each variable. It may end early where the rest is zero.
pub type Row = Vec<i64>;

/// Eliminating a variable can square the number of rows.
const MAX_ROWS: usize = 400;

/// The row that is just the variable at a position.
pub fn unit(position: usize) -> Row {
    let mut row = vec![0; position + 2];
    row[position + 1] = 1;
    row
}

/// `a * x + b * y`, unless that overflows.
pub fn sum(a: &[i64], x: i64, b: &[i64], y: i64) -> Option<Row> {
    let term = |row: &[i64], at: usize, factor: i64| row.get(at).unwrap_or(&0).checked_mul(factor);
    (0..a.len().max(b.len())).map(|at| term(a, at, x)?.checked_add(term(b, at, y)?)).collect()
}

/// Whether it is proved that no integers make all `zeros` zero and leave no `bounds` negative.
pub fn is_impossible(zeros: Vec<Row>, mut bounds: Vec<Row>, variables: usize) -> bool {
    let inequalities = bounds.len();
    bounds.extend(zeros);
    for row in bounds.iter_mut() {
        row.resize(variables + 1, 0);
    }
    refute(bounds, inequalities) == Some(true)
}

/// The rows after the first `inequalities` are equalities. `None` if a number or the system grows too large.
fn refute(mut rows: Vec<Row>, inequalities: usize) -> Option<bool> {
    while rows.len() > inequalities {
        if !solve_last(&mut rows)? {
            return Some(true);
        }
    }
    loop {
        let mut tight: Vec<Row> = Vec::new();
        for mut row in rows {
            let common =
                i64::try_from(row[1..].iter().fold(0, |common, n| gcd(common, n.unsigned_abs()))).ok()?;
            if common == 0 && row[0] < 0 {
                return Some(true);
            } else if common > 0 {
                for number in row.iter_mut() {
                    *number = number.div_euclid(common);
                }
                match tight.iter_mut().find(|other| other[1..] == row[1..]) {
                    Some(other) => other[0] = other[0].min(row[0]),
                    None => tight.push(row),
                }
            }
        }
        let Some(first) = tight.first() else { return Some(false) };
        let growth = |at: usize| {
            let [lower, upper] =
                [1, -1].map(|sign| tight.iter().filter(|row| row[at].signum() == sign).count());
            (lower + upper > 0).then_some((lower * upper, at))
        };
        let (_, at) = (1..first.len())
            .filter_map(growth)
            .min()
            .filter(|&(pairs, _)| pairs + tight.len() <= MAX_ROWS)?;
        // Fourier and Motzkin: each lower bound of the variable must be below each upper one.
        rows = tight.iter().filter(|row| row[at] == 0).cloned().collect();
        for lower in tight.iter().filter(|row| row[at] > 0) {
            for upper in tight.iter().filter(|row| row[at] < 0) {
                rows.push(sum(lower, upper[at].checked_neg()?, upper, lower[at])?);
            }
        }
    }
}

/// Takes away the last row, an equality, and says whether it has a solution. As in Euclid's algorithm, the
/// variables are changed until only one is left in it.
fn solve_last(rows: &mut Vec<Row>) -> Option<bool> {
    loop {
        let last = rows.last()?.clone();
        let mentioned = || (1..last.len()).filter(|&at| last[at] != 0);
        let Some(pivot) = mentioned().min_by_key(|&at| last[at].unsigned_abs()) else {
            return rows.pop().map(|row| row[0] == 0);
        };
        for at in (0..last.len()).filter(|&at| at != pivot && last[at] != 0) {
            let quotient = last[at].checked_div(last[pivot])?;
            for row in rows.iter_mut() {
                row[at] = row[at].checked_sub(quotient.checked_mul(row[pivot])?)?;
            }
        }
        if mentioned().count() == 1 {
            for row in rows.iter_mut() {
                row[pivot] = 0;
            }
        }
    }
}

#[test]
fn refutes_only_what_has_no_solution() {
    let mut seed = 1u64;
    let mut empty = 0;
    let mut refuted = 0;
    let mut row = || -> Row {
        let next = |_| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (seed >> 40) as i64 % 9 - 4
        };
        (0..4).map(next).collect()
    };
    for _ in 0..2000 {
        let zero = row();
        let mut bounds = vec![row(), row(), row()];
        for at in 1..4 {
            bounds
                .extend([1, -1].map(|sign| {
                    (0..4).map(|n| if n == 0 { 3 } else { sign * i64::from(n == at) }).collect()
                }));
        }
        let has_solution = (0..343).map(|n| [1, n % 7 - 3, n / 7 % 7 - 3, n / 49 - 3]).any(|point| {
            let value = |row: &Row| row.iter().zip(point).map(|(factor, x)| factor * x).sum::<i64>();
            value(&zero) == 0 && bounds.iter().all(|bound| value(bound) >= 0)
        });
        let is_refuted = is_impossible(vec![zero], bounds, 3);
        assert!(!(has_solution && is_refuted));
        empty += i32::from(!has_solution);
        refuted += i32::from(is_refuted);
    }
    assert!(refuted * 100 > empty * 95, "{refuted} of {empty}");
}
