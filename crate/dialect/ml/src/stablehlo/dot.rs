//! Products of tensors.

use irlab_kit::prelude::*;

use super::attributes::*;
use super::rules::*;
use super::syntax::{expect_key, parse_end, parse_integers, parse_operands, print_end};
use crate::shape::*;

families! {
    /// Sums products of the elements of two tensors.
    Product: Computation {
        operands: { lhs: Tensor, rhs: Tensor }
        properties: { precision_config: Optional(Precisions) }
        verify_local: verify_precisions,
    }

    /// A product that pairs whole dimensions.
    Contraction: Product { syntax: (parse, print), verify_local: verify }
}

ops! {
    /// The product of vectors or matrices.
    Dot = "stablehlo.dot": Contraction {}

    /// Sums products over the contracting dimensions, for each index of the batching ones.
    DotGeneral = "stablehlo.dot_general": Contraction {
        properties: { numbers as "dot_dimension_numbers": DotNumbersAttr, algorithm: Optional(AlgorithmAttr) }
    }
}

impl Contraction {
    pub fn pairing(self, ir: &Ir) -> DotNumbers {
        match self.cast::<DotGeneral>(ir) {
            Some(general) => general.numbers(ir).clone(),
            None => DotNumbers {
                lhs_batching_dimensions: List::new(),
                rhs_batching_dimensions: List::new(),
                lhs_contracting_dimensions: List::from_slice(&[rank_of(ir, self.lhs(ir)) as i64 - 1]),
                rhs_contracting_dimensions: List::from_slice(&[0]),
            },
        }
    }
}

/// `keyword = [0] x [1]`
fn parse_pair(p: &mut Parser, keyword: &str) -> Result<[List<i64>; 2]> {
    expect_key(p, keyword)?;
    let lhs = parse_integers(p)?;
    p.expect("x")?;
    Ok([lhs, parse_integers(p)?])
}

/// `%a, %b, batching_dims = […] x […], contracting_dims = […] x […], precision = […], algorithm = <…> : types`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let (operands, mut has_more) = parse_operands(p)?;
    if state.kind.def(cx).name == DotGeneral::NAME {
        let mut batching = <[List<i64>; 2]>::default();
        if p.at("batching_dims") {
            batching = parse_pair(p, "batching_dims")?;
            p.expect(",")?;
        }
        let [lhs_batching_dimensions, rhs_batching_dimensions] = batching;
        let [lhs_contracting_dimensions, rhs_contracting_dimensions] = parse_pair(p, "contracting_dims")?;
        let numbers = DotNumbers {
            lhs_batching_dimensions,
            rhs_batching_dimensions,
            lhs_contracting_dimensions,
            rhs_contracting_dimensions,
        };
        state.set(cx, "dot_dimension_numbers", numbers.intern(cx));
        has_more = p.eat(",");
    }
    if has_more && !p.at("algorithm") {
        expect_key(p, "precision")?;
        let elements = p.list("[", "]", |r| r.stripped_attr(Precision::SCHEMA.name))?;
        state.set(cx, "precision_config", ArrayAttr { elements }.intern(cx));
        has_more = p.eat(",");
    }
    if has_more {
        expect_key(p, "algorithm")?;
        state.set(cx, "algorithm", p.stripped_attr(Algorithm::NAME)?);
    }
    parse_end(p, state, &operands)
}

fn print(p: &mut Printer, ir: &Ir, op: Contraction) {
    p.put(" ").put(op.operands(ir));
    if let Some(numbers) = op.cast::<DotGeneral>(ir).map(|general| general.numbers(ir)) {
        let mut print_pair = |keyword: &str, lhs: &[i64], rhs: &[i64]| {
            p.put(keyword).put(" = [").put(lhs).put("] x [").put(rhs).put("]");
        };
        if !numbers.lhs_batching_dimensions.is_empty() {
            print_pair(", batching_dims", &numbers.lhs_batching_dimensions, &numbers.rhs_batching_dimensions);
        }
        print_pair(
            ", contracting_dims",
            &numbers.lhs_contracting_dimensions,
            &numbers.rhs_contracting_dimensions,
        );
    }
    if let Some(precisions) = op.precision_config(ir) {
        p.put(", precision = [").put(List::from_iter(precisions.iter().map(|each| each.keyword()))).put("]");
    }
    if let Some(algorithm) = op.attribute(ir, "algorithm") {
        p.put(", algorithm = ").stripped_attr(algorithm);
    }
    print_end(p, ir, op.op(), &["dot_dimension_numbers", "precision_config", "algorithm"]);
}

fn verify_precisions(ir: &Ir, op: Product) -> Result {
    let precisions = op.precision_config(ir).unwrap_or_default();
    ensure!(precisions.len() <= 2, "has {} for its two operands", count(precisions.len(), "precision"));
    let are_default = precisions.iter().all(|&precision| precision == Precision::Default);
    ensure!(
        are_default || op.attribute(ir, "algorithm").is_none(),
        "must have DEFAULT precision if it has an algorithm"
    );
    Ok(())
}

fn verify(ir: &Ir, op: Contraction) -> Result {
    let lhs = shape_of(ir, op.lhs(ir));
    let rhs = shape_of(ir, op.rhs(ir));
    let are_small = matches!((lhs.len(), rhs.len()), (1 | 2, 1 | 2));
    ensure!(are_small || op.is::<DotGeneral>(ir), "expects operands of rank 1 or 2");
    let numbers = op.pairing(ir);
    let batching = [&numbers.lhs_batching_dimensions, &numbers.rhs_batching_dimensions];
    let contracting = [&numbers.lhs_contracting_dimensions, &numbers.rhs_contracting_dimensions];
    check_dimensions("those of its left operand", &joined(&[batching[0], contracting[0]]), lhs.len())?;
    check_dimensions("those of its right operand", &joined(&[batching[1], contracting[1]]), rhs.len())?;
    for (name, [left, right]) in [("batching", batching), ("contracting", contracting)] {
        let left = pick(lhs, left);
        let right = pick(rhs, right);
        ensure!(
            compatible(&left, &right),
            "has the {} dimension sizes {} and {}, which must match",
            name,
            show(&left),
            show(&right)
        );
    }
    let [lhs_free, rhs_free] = numbers.free(lhs.len(), rhs.len());
    let shape = joined(&[&pick(lhs, batching[0]), &pick(lhs, &lhs_free), &pick(rhs, &rhs_free)]);
    check_shape(ir, "result", op.result(ir), &shape)
}
