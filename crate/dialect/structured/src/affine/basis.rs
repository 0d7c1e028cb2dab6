//! Between one index and several, which are its digits in a mixed radix. The size of the outermost
//! digit may be left out.

use irlab_base::arith::ToValue;
use irlab_ir::{OPERAND_SIZES, Spelling};
use irlab_kit::motion::Precondition;
use irlab_kit::prelude::*;

use super::compute;

property_kinds! {
    /// a unit attribute, or `false`
    Promise -> bool = |cx, attr| if attr.is::<UnitAttr>(cx) { Some(true) } else { BoolOrFalse::decode(cx, attr) },
        spelling: Spelling::Presence, default: |cx| cx.bool_attr(false);
}

ops! {
    /// Splits an index into its digits.
    Delinearize = "affine.delinearize_index": Pure {
        operands: { index: Index, dynamic_basis: [Index] }
        results: { digits: [Index] }
        properties: { static_basis: I64Array }
        format: "$index `into` ` ` `(` mixed($dynamic_basis, $static_basis) `)` attr-dict `:` type($digits)",
        verify: verify_split,
        fold: fold_split,
        implements: Precondition(|ir, op| op.operand_slice(ir)[1..].iter().all(|size| size.constant_int(ir) > Some(0))),
    }

    /// Puts an index together from its digits. If it is `disjoint`, each is known to lie below its size.
    Linearize = "affine.linearize_index": Pure {
        operands: { digits: [Index], dynamic_basis: [Index] }
        results: { index: Index }
        properties: { static_basis: I64Array, disjoint: Promise }
        format: "(`disjoint` $disjoint^)? ` ` `[` $digits `]` `by` ` ` `(` mixed($dynamic_basis, $static_basis) `)` attr-dict `:` type($index)",
        verify: |ir, op: Linearize| verify_basis(op.digits(ir).len(), &op.static_basis(ir), &op.dynamic_basis(ir)),
        fold: fold_join,
    }
}

/// A digit, and its size if that is given.
type Digit = (Value, Option<OpFoldResult>);

fn with_sizes(digits: List<Value>, basis: List<OpFoldResult>) -> List<Digit> {
    let unsized_digit = (basis.len() < digits.len()).then_some(None);
    digits.into_iter().zip(unsized_digit.into_iter().chain(basis.into_iter().map(Some))).collect()
}

fn sizes(digits: &[Digit]) -> List<Option<OpFoldResult>> {
    digits.iter().map(|&(_, size)| size).collect()
}

impl Delinearize {
    pub fn sized_digits(self, ir: &Ir) -> List<Digit> {
        with_sizes(self.digits(ir), OpFoldResult::list(&self.static_basis(ir), &self.dynamic_basis(ir)))
    }
}

impl Linearize {
    pub fn sized_digits(self, ir: &Ir) -> List<Digit> {
        with_sizes(self.digits(ir), OpFoldResult::list(&self.static_basis(ir), &self.dynamic_basis(ir)))
    }

    fn new(cx: &Context, digits: &[Digit], is_disjoint: bool) -> Draft<Self> {
        let (integers, values) = OpFoldResult::split(&List::from_iter(sizes(digits).into_iter().flatten()));
        let mut draft = Self::draft()
            .digits(&List::from_iter(digits.iter().map(|&(digit, _)| digit)))
            .dynamic_basis(&values);
        let promise = if is_disjoint { UnitAttr {}.intern(cx) } else { cx.bool_attr(false) };
        draft.static_basis(Integers(integers)).with("disjoint", promise)
    }
}

/// Makes the digits of an index.
fn split(rw: &mut Rewriter, index: Value, sizes: &[Option<OpFoldResult>]) -> List<Value> {
    if sizes.is_empty() {
        return List::new();
    }
    let (integers, values) = OpFoldResult::split(&List::from_iter(sizes.iter().copied().flatten()));
    let draft = Delinearize::of([index]).dynamic_basis(&values).static_basis(Integers(integers));
    rw.create(draft.results(&vec![rw.index_type(); sizes.len()])).digits(rw)
}

fn verify_basis(digits: usize, integers: &[i64], values: &[Value]) -> Result {
    ensure!(
        digits == integers.len() || digits == integers.len() + 1,
        "has {} and {}, but needs a basis element for each index, except perhaps the first",
        count(digits, "digit"),
        count(integers.len(), "basis element")
    );
    OpFoldResult::verify_list("basis", integers.len(), integers, values)
}

fn verify_split(ir: &Ir, op: Delinearize) -> Result {
    let basis = op.static_basis(ir);
    ensure!(
        basis.iter().all(|&size| size > 0 || size == DYNAMIC),
        "may have no basis element that is statically non-positive"
    );
    verify_basis(op.digits(ir).len(), &basis, &op.dynamic_basis(ir))
}

/// Makes the constants of a basis static, which follows the operands `leading`.
fn fold_basis(f: &Folder, op: Op, leading: &[Value], digits: &[Digit]) -> Option<Folded> {
    let fold =
        |size: OpFoldResult| size.constant(f).filter(|&size| size > 0).map_or(size, OpFoldResult::Static);
    let (integers, values) =
        OpFoldResult::split(&List::from_iter(sizes(digits).into_iter().flatten().map(fold)));
    (leading.len() + values.len() < op.operand_slice(f).len()).then(|| {
        let mut properties = vec![("static_basis", f.int_array(64, integers))];
        let sizes = f.int_array(32, [leading.len() as i64, values.len() as i64]);
        if op.is::<Linearize>(f) {
            properties.push((OPERAND_SIZES, sizes));
        }
        Folded::InPlace([leading, &values].concat().into(), properties)
    })
}

fn fold_split(f: &Folder, op: Delinearize) -> Option<Folded> {
    let digits = op.sized_digits(f);
    fold_basis(f, op.op(), &[op.index(f)], &digits).or_else(|| {
        if digits.len() == 1 {
            return Some(op.index(f).into());
        }
        let index = op.index(f).constant_int(f).filter(|_| op.dynamic_basis(f).is_empty());
        let mut rest = index?;
        let mut results = List::new();
        for (_, size) in digits.get(1..)?.iter().rev() {
            let size = size.as_ref()?.size();
            if size <= 0 {
                return None;
            }
            results.push(rest.rem_euclid(size));
            rest = rest.div_euclid(size);
        }
        Some(Folded::results(
            results.into_iter().chain([rest]).rev().map(|digit| OpFoldResult::Static(digit).known(f)),
        ))
    })
}

fn fold_join(f: &Folder, op: Linearize) -> Option<Folded> {
    let digits = op.sized_digits(f);
    fold_basis(f, op.op(), &op.digits(f), &digits).or_else(|| match digits[..] {
        [] => Some(OpFoldResult::Static(0).known(f).into()),
        [(only, _)] => Some(only.into()),
        _ if !op.dynamic_basis(f).is_empty() => None,
        [(first, _), ref rest @ ..] => {
            let add = |sum: i64, &(digit, size): &Digit| {
                Some(sum.wrapping_mul(size?.constant(f)?).wrapping_add(digit.constant_int(f)?))
            };
            Some(OpFoldResult::Static(rest.iter().try_fold(first.constant_int(f)?, add)?).known(f).into())
        }
    })
}

fn is_unit(ir: &Ir, size: Option<OpFoldResult>) -> bool {
    size.and_then(|size| size.constant(ir)) == Some(1)
}

patterns!(
    /// delinearize(linearize disjoint [a, b] by (x, y)) into (z, y)  =>  delinearize(linearize [a] by (x)) into (z), and b
    fn cancel_last_digits(rw: &mut Rewriter, op: Delinearize) -> Matched {
        let join: Linearize = rw.producer(op.index(rw), "the index is not a linearization")?;
        require(join.disjoint(rw), "the linearization is not disjoint")?;
        let given = join.sized_digits(rw);
        let wanted = sizes(&op.sized_digits(rw));
        let common = given
            .iter()
            .rev()
            .zip(wanted.iter().rev())
            .take_while(|(given, wanted)| given.1 == **wanted)
            .count();
        require(common > 0, "their last sizes differ")?;
        let (head, tail) = given.split_at(given.len() - common);
        let index = rw.value(Linearize::new(rw, head, true));
        let digits = split(rw, index, &wanted[..wanted.len() - common]);
        rw.replace(op, digits.into_iter().chain(tail.iter().map(|&(digit, _)| digit)))
    }

    /// A digit of size 1  =>  0
    fn drop_unit_sizes(rw: &mut Rewriter, op: Delinearize) -> Matched {
        let all = sizes(&op.sized_digits(rw));
        let kept: List<_> = all.iter().copied().filter(|&size| !is_unit(rw, size)).collect();
        require(kept.len() < all.len(), "no size is 1")?;
        let zero = OpFoldResult::Static(0).value(rw);
        let mut digits = split(rw, op.index(rw), &kept).into_iter();
        let results =
            all.iter().map(|&size| if is_unit(rw, size) { zero } else { digits.next().unwrap_or(zero) });
        rw.replace(op, List::from_iter(results))
    }

    /// delinearize(linearize disjoint [a, b] by (x, y * z)) into (w, y, z)  =>  one for a, and one for b
    fn split_last_digit(rw: &mut Rewriter, op: Delinearize) -> Matched {
        let join: Linearize = rw.producer(op.index(rw), "the index is not a linearization")?;
        require(join.disjoint(rw), "the linearization is not disjoint")?;
        let mut given = join.sized_digits(rw);
        let wanted = sizes(&op.sized_digits(rw));
        let Some((last, Some(OpFoldResult::Static(size)))) = given.pop() else {
            return miss("its last size is not static");
        };
        let mut products = wanted.iter().rev().scan(1i64, |product, size| {
            *product = product.checked_mul(size.as_ref()?.constant(rw)?)?;
            Some(*product)
        });
        let spanned = products.position(|product| product == size).filter(|&index| index > 0);
        let (head, tail) =
            wanted.split_at(wanted.len() - 1 - spanned.or_miss("its last size is no product of several")?);
        let index = rw.value(Linearize::new(rw, &given, true));
        let digits = [split(rw, index, head), split(rw, last, tail)];
        rw.replace(op, digits.concat())
    }

    /// Adjacent digits of one delinearization, linearized with their own sizes  =>  one digit
    fn merge_adjacent_digits(rw: &mut Rewriter, op: Linearize) -> Matched {
        let digits = op.sized_digits(rw);
        for (start, &(first, size)) in digits.iter().enumerate() {
            let Some(source) = first.producer::<Delinearize>(rw) else { continue };
            let made = source.sized_digits(rw);
            let from = first.position(rw);
            let is_free =
                size == made[from].1 || from == 0 && (start == 0 || op.disjoint(rw) && made[0].1.is_none());
            let length =
                1 + digits[start + 1..].iter().zip(&made[from + 1..]).take_while(|(a, b)| a == b).count();
            if !is_free || length == 1 {
                continue;
            }
            let is_early = |size: &Value| irlab_ir::Dominance::default().is_available(rw, *size, source.op());
            require(
                OpFoldResult::split(size.as_slice()).1.iter().all(is_early),
                "a size is computed after the digits",
            )?;
            rw.set_place(Place::Before(source.op()));
            let product = |rw: &mut Rewriter, run: &[Digit]| {
                let factors: List<OpFoldResult> = sizes(run).into_iter().collect::<Option<_>>()?;
                Some(compute(rw, &factors, &|all| {
                    all.iter().fold(1.into(), |product, size| product * size.clone())
                }))
            };
            let size = product(rw, &digits[start..start + length]);
            let mut coarser = sizes(&made);
            coarser.drain(from + 1..from + length);
            // A digit of size 1 would be taken to be 0, which the linearization need not promise.
            coarser[from] = size.filter(|_| from > 0 || !is_unit(rw, size));
            let mut parts = if length == made.len() {
                List::from_slice(&[source.index(rw)])
            } else {
                split(rw, source.index(rw), &coarser)
            };
            let merged = parts[from];
            if length < made.len() {
                let finer = split(rw, merged, &sizes(&made[from..from + length]));
                parts.remove(from);
                parts.insert_from_slice(from, &finer);
            }
            rw.focus(op.op());

            let shorter = [&digits[..start], &[(merged, size)], &digits[start + length..]].concat();
            rw.replace_with(op, Linearize::new(rw, &shorter, op.disjoint(rw)))?;
            return if length < made.len() { rw.replace(source, parts) } else { Ok(()) };
        }
        miss("no adjacent digits come from one delinearization")
    }

    /// linearize [0, a, b]  =>  linearize [a, b]
    fn drop_leading_zero(rw: &mut Rewriter, op: Linearize) -> Matched {
        let digits = op.sized_digits(rw);
        require(
            digits.first().is_some_and(|(first, _)| first.constant_int(rw) == Some(0)),
            "the first digit is not 0",
        )?;
        let mut rest = digits[1..].to_vec();
        // The size of a first digit is a promise about it, which only `disjoint` has made.
        if let Some((_, size)) = rest.first_mut().filter(|_| !op.disjoint(rw)) {
            *size = None;
        }
        rw.replace_with(op, Linearize::new(rw, &rest, op.disjoint(rw)))
    }

    /// A digit of size 1 that is sure to be 0  =>  nothing
    fn drop_unit_digits(rw: &mut Rewriter, op: Linearize) -> Matched {
        let mut digits = op.sized_digits(rw);
        digits.retain(|&mut (digit, size)| {
            !(is_unit(rw, size) && (op.disjoint(rw) || digit.constant_int(rw) == Some(0)))
        });
        require(digits.len() < op.digits(rw).len(), "no digit of size 1 is sure to be 0")?;
        rw.replace_with(op, Linearize::new(rw, &digits, op.disjoint(rw)))
    }
);
