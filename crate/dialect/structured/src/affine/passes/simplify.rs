//! `affine-simplify-structures`: simplifies the maps and the sets in attributes.

use irlab_ir::affine::{AffineExpr, AffineKind, AffineMap, AffineOp, Constraint, IntegerSet, gcd};
use irlab_kit::passes::apply_to_ops;
use irlab_kit::prelude::*;
use irlab_rewrite::{PassDef, PassOptions, PatternSet, Runner};

use super::solver::{Row, is_impossible, sum, unit};
use crate::affine::{Access, Apply, For, If};

pub const PASS: PassDef =
    PassDef::new("affine-simplify-structures", "Simplify affine maps and integer sets.", prepare)
        .titled("SimplifyAffineStructures");

fn prepare(cx: &Context, _: &PassOptions) -> Result<Runner> {
    let is_wanted = |pattern: &&irlab_rewrite::Pattern| {
        pattern.is_fold_like || [Apply::NAME, For::NAME, If::NAME].contains(&&*pattern.root)
    };
    let patterns: PatternSet = PatternSet::canonical(cx).filter(is_wanted).cloned().collect();
    Ok(Box::new(move |rw, root, _| {
        for op in Vec::from_iter(root.post_order(rw)) {
            let properties = op
                .def(rw)
                .properties
                .iter()
                .zip(op.properties(rw))
                .filter_map(|(it, &value)| Some((rw.name(&*it.name), value?)));
            let all: List<(Name, Attr)> = properties.chain(op.attributes(rw).iter().copied()).collect();
            for (name, old) in all {
                if let Some(new) = simplified(rw, old).filter(|&new| new != old) {
                    rw.step("simplify-structure", |rw| rw.set_attribute(op, &name.text(rw.cx()), Some(new)));
                }
            }
        }
        let is_affine = |ir: &Ir, op: Op| {
            op.is::<Apply>(ir)
                || op.is::<For>(ir)
                || op.is::<If>(ir)
                || Access::of(ir, op).is_some_and(|op| op.moved(ir).is_some())
        };
        apply_to_ops(rw, root, &patterns, &is_affine);
        Ok(())
    }))
}

fn simplified(cx: &Context, attr: Attr) -> Option<Attr> {
    match attr.get::<IntegerSetAttr>(cx) {
        Some(IntegerSetAttr { set }) => Some(IntegerSetAttr { set: simplified_set(set)? }.intern(cx)),
        None => Some(attr.get::<AffineMapAttr>(cx)?.map.simplified().into_attr(cx)),
    }
}

/// Constraints as rows for the solver, with a variable for each quotient.
struct System<'a> {
    map: &'a AffineMap,
    variables: usize,
    bounds: Vec<Row>,
}

impl System<'_> {
    fn row(&mut self, expr: &AffineExpr) -> Option<Row> {
        let (op, left, right) = match expr.kind() {
            AffineKind::Constant(number) => return Some(vec![*number]),
            AffineKind::Variable(variable) => return Some(unit(self.map.position(*variable))),
            AffineKind::Binary(op, left, right) => (*op, self.row(left)?, right),
        };
        let divisor = match op {
            AffineOp::Add => return sum(&left, 1, &self.row(right)?, 1),
            AffineOp::Mul => return sum(&left, right.as_constant()?, &[], 0),
            _ => right.as_constant().filter(|&divisor| divisor > 0)?,
        };
        let quotient = unit(self.variables);
        self.variables += 1;
        let dividend = sum(&left, 1, &[divisor - 1], (op == AffineOp::CeilDiv).into())?;
        let rest = sum(&dividend, 1, &quotient, -divisor)?;
        self.bounds.extend([rest.clone(), sum(&[divisor - 1], 1, &rest, -1)?]);
        Some(if op == AffineOp::Mod { rest } else { quotient })
    }
}

fn simplified_set(set: &IntegerSet) -> Option<IntegerSet> {
    let map = AffineMap { dims: set.dims, symbols: set.symbols, results: Vec::new() };
    let only = |number: i64| IntegerSet {
        constraints: vec![Constraint { expr: number.into(), is_equality: true }],
        ..*set
    };
    let mut system = System { map: &map, variables: map.inputs(), bounds: Vec::new() };
    let mut zeros = Vec::new();
    for Constraint { expr, is_equality } in &set.constraints {
        let row = system.row(expr)?;
        if *is_equality { zeros.push(row) } else { system.bounds.push(row) }
    }
    if is_impossible(zeros, system.bounds, system.variables) {
        return Some(only(1));
    }
    let mut kept = Vec::<(bool, Vec<i64>)>::new();
    for &Constraint { ref expr, is_equality } in &set.constraints {
        let mut factors = map.linear(expr)?;
        let last = factors.len() - 1;
        let Ok(common @ 1..) =
            i64::try_from(factors[..last].iter().fold(0, |all, factor| gcd(all, factor.unsigned_abs())))
        else {
            continue;
        };
        factors.iter_mut().for_each(|factor| *factor = factor.div_euclid(common));
        match kept.iter_mut().find(|other| !is_equality && !other.0 && other.1[..last] == factors[..last]) {
            Some((_, other)) => other[last] = other[last].min(factors[last]),
            None => kept.push((is_equality, factors)),
        }
    }
    kept.sort_by_cached_key(|&(is_equality, _)| !is_equality);
    let constraint = |(is_equality, factors): (bool, Vec<i64>)| {
        let variables = (0..set.dims)
            .map(AffineExpr::dim)
            .chain((0..set.symbols).map(AffineExpr::symbol))
            .chain([1.into()]);
        Constraint {
            expr: variables
                .zip(factors)
                .fold(0.into(), |all: AffineExpr, (term, factor)| all + term * factor),
            is_equality,
        }
    };
    Some(if kept.is_empty() {
        only(0)
    } else {
        IntegerSet { constraints: kept.into_iter().map(constraint).collect(), ..*set }
    })
}
