//! What the ops of `vector` do that compute. Sums go in row-major order.

use irlab_ir::number::Reading::{Signed, Unsigned};
use irlab_ir::number::Rounding;
use irlab_kit::prelude::*;
use irlab_run::shapes::{each_point, pick, volume};
use irlab_run::{Compiler, Datum, Fallible, Form, Machine, Operation, Promises, meanings, unsupported};

use super::Lanes;
use crate::vector::{Combiner, Contract, Fma, MultiReduction, OuterProduct, Reduction, Scan};

meanings! { |c, op|
    Fma => c.multiply_add(op.op(), Promises::default());
    Reduction => reduction(c, op);
    MultiReduction => multi_reduction(c, op);
    Scan => scan(c, op);
    Contract => contract(c, op);
    OuterProduct => outer_product(c, op);
}

impl From<Combiner> for Operation {
    fn from(combiner: Combiner) -> Self {
        match combiner {
            Combiner::Add => Self::Add,
            Combiner::Mul => Self::Mul,
            Combiner::And => Self::And,
            Combiner::Or => Self::Or,
            Combiner::Xor => Self::Xor,
            Combiner::MinUI => Self::Min(Unsigned),
            Combiner::MinSI => Self::Min(Signed),
            Combiner::MaxUI => Self::Max(Unsigned),
            Combiner::MaxSI => Self::Max(Signed),
            Combiner::MinNumF => Self::MinNum,
            Combiner::MaxNumF => Self::MaxNum,
            Combiner::MinimumF => Self::Minimum,
            Combiner::MaximumF => Self::Maximum,
        }
    }
}

/// How an op combines lanes.
struct Combination {
    operation: Operation,
    form: Form,
    lanes: Lanes,
}

impl Combination {
    fn of(c: &mut Compiler, op: Op, combiner: Combiner) -> Self {
        let result = op.result_at(c, 0);
        c.leave_room_in_sums(&[result]);
        Self { operation: combiner.into(), form: c.lane(result), lanes: Lanes::of(c, op, None) }
    }

    fn combine(&self, a: &Datum, b: &Datum) -> Fallible<Datum> {
        self.operation.plain(&self.form, a, b)
    }

    /// Combines a term for each point that is on into a total, at the indices that `kept` picks of the point.
    fn accumulate(
        &self,
        m: &mut Machine,
        mut total: Datum,
        sizes: &[i64],
        kept: &[usize],
        term: &dyn Fn(&[i64]) -> Fallible<Datum>,
    ) -> Fallible<Datum> {
        m.spend(volume(sizes))?;
        each_point(sizes, &mut |point| {
            if !self.lanes.has(m, point)? {
                return Ok(());
            }
            if let Datum::Elements(_) = total {
                let place = pick(point, kept);
                let sum = self.combine(&total.lane(&place)?, &term(point)?)?;
                return m.own(&mut total)?.set(&place, sum);
            }
            total = self.combine(&total, &term(point)?)?;
            Ok(())
        })?;
        Ok(total)
    }
}

fn reduction(c: &mut Compiler, op: Reduction) -> Fallible {
    let how = Combination::of(c, op.op(), op.combiner(c));
    let promises = Promises::from(op.fastmath(c));
    c.view(op.op(), move |m, x| {
        let is_allowed = |lane: &Datum| {
            how.form
                .float_format()
                .and_then(|format| lane.float(format))
                .is_none_or(|float| promises.allow(float))
        };
        let start = x.get(1).cloned().or_else(|| how.operation.identity(&how.form)).into();
        let total = how.accumulate(m, start, x[0].shape()?, &[], &|point| {
            Ok(Some(x[0].lane(point)?).filter(is_allowed).into())
        })?;
        Ok(Some(total).filter(is_allowed).into())
    })
}

fn multi_reduction(c: &mut Compiler, op: MultiReduction) -> Fallible {
    let how = Combination::of(c, op.op(), op.combiner(c));
    let reduced = op.reduction_dims(c);
    c.view(op.op(), move |m, x| {
        let total = x[1].take();
        let sizes = x[0].shape()?;
        let kept = List::from_iter((0..sizes.len()).filter(|&at| !reduced.contains(&(at as i64))));
        how.accumulate(m, total, sizes, &kept, &|point| x[0].lane(point))
    })
}

/// A lane as one of a form that may be wider. An integer is already extended with its sign.
fn promote(lane: Datum, from: &Form, to: &Form) -> Datum {
    match from.float_format().zip(to.float_format()) {
        Some((from, to)) => {
            lane.float(from).map(|float| float.convert(to, Rounding::NearestEven).value).into()
        }
        None => lane,
    }
}

fn contract(c: &mut Compiler, op: Contract) -> Fallible {
    let Ok((loops, picks)) = op.loops(c) else { return unsupported("has maps that irlab cannot run") };
    let mut sizes = List::from_elem(1, loops.len());
    let factors = [op.lhs(c), op.rhs(c)].map(|factor| c.form(factor));
    for (factor, picks) in factors.iter().zip(&picks) {
        for (&at, &size) in picks.iter().zip(factor.shape().unwrap_or_default()) {
            sizes[at] = size;
        }
    }
    let how = Combination::of(c, op.op(), op.combiner(c));
    c.view(op.op(), move |m, x| {
        how.accumulate(m, x[2].clone(), &sizes, &picks[2], &|point| {
            let factor = |side: usize| {
                x[side]
                    .lane(&pick(point, &picks[side]))
                    .map(|lane| promote(lane, factors[side].lane(), &how.form))
            };
            Operation::Mul.plain(&how.form, &factor(0)?, &factor(1)?)
        })
    })
}

fn outer_product(c: &mut Compiler, op: OuterProduct) -> Fallible {
    let how = Combination::of(c, op.op(), op.combiner(c));
    c.each_lane(op.op(), move |m, x, point| {
        let total = x.get(2).map(|totals| totals.lane(point)).transpose()?;
        if !how.lanes.has(m, point)? {
            return Ok(total.into());
        }
        let factor = if point.len() == 1 { x[1].clone() } else { x[1].lane(&point[1..])? };
        let product = Operation::Mul.plain(&how.form, &x[0].lane(&point[..1])?, &factor)?;
        total.map_or(Ok(product.clone()), |total| how.combine(&total, &product))
    })
}

/// An inclusive scan has no use for its initial value.
fn scan(c: &mut Compiler, op: Scan) -> Fallible {
    let how = Combination::of(c, op.op(), op.combiner(c));
    let along = op.reduction_dim(c) as usize;
    let is_inclusive = op.inclusive(c);
    c.apply_all(op.op(), move |m, x| {
        let mut totals = x[1].take();
        let scanned = m.tabulate(x[0].shape()?, &mut |m, point| {
            let line = [&point[..along], &point[along + 1..]].concat();
            let mut term = List::from_slice(point);
            term[along] -= i64::from(!is_inclusive);
            let total = match term[along] {
                -1 => totals.lane(&line)?,
                0 if is_inclusive => x[0].lane(&term)?,
                _ => how.combine(&totals.lane(&line)?, &x[0].lane(&term)?)?,
            };
            m.own(&mut totals)?.set(&line, total.clone()).and(Ok(total))
        })?;
        Ok(List::from_iter([scanned, totals]))
    })
}
