//! The choice between two regions, by an integer set.

use irlab_ir::affine::{AffineMap, Constraint, IntegerSet};
use irlab_kit::body::parse_branches;
use irlab_kit::flow::{self, Edge, RegionBranch};
use irlab_kit::motion::{EARLY_WITH_CONTENTS, Precondition};
use irlab_kit::prelude::*;

use super::syntax::{parse_operands, print_applied};
use super::{Applied, Apply, Yield};

property_kinds! {
    /// an integer set
    Set -> &'c IntegerSet = |cx, attr| Some(&attr.get::<IntegerSetAttr>(cx)?.set);
}

ops! {
    /// Runs one of two regions, by whether its operands lie in a set.
    If = "affine.if": RecursiveMemoryEffects {
        operands: { inputs: [Any] }
        results: { results: [Any] }
        properties: { condition: Set }
        regions: { then_region: OneBlock, else_region: AtMostOneBlock }
        terminator: Yield,
        implements: EARLY_WITH_CONTENTS,
        implements: Precondition(|ir, op| op.cast::<If>(ir).is_some_and(|op| op.applied(ir).is_defined(ir))),
        syntax: (parse, print),
        verify: verify,
        fold: fold,
        implements: RegionBranch(|ir, op| {
            let bodies = op.regions(ir).iter().filter_map(|&region| Body::of(ir, region));
            bodies.map(|body| Edge::new(body.end, 0, op.results(ir))).collect()
        }),
    }
}

impl If {
    /// The expressions that its constraints compare with zero.
    pub fn applied(self, ir: &Ir) -> Applied {
        let &IntegerSet { dims, symbols, ref constraints } = self.condition(ir);
        let results = constraints.iter().map(|constraint| constraint.expr.clone()).collect();
        Applied { map: AffineMap { dims, symbols, results }, operands: self.operands(ir) }
    }
}

/// `#set(%i)[%n] -> f32 {…} else {…}`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let start = p.span();
    let attr = p.attr()?;
    let Some(set) = Set::decode(p.cx, attr) else {
        bail!(at p.span_since(start), "expected an integer set, not {}", attr)
    };
    state.set(p.cx, "condition", attr);
    parse_operands(p, set.dims, set.symbols, &mut state.operands)?;
    parse_branches(p, state)
}

fn print(p: &mut Printer, ir: &Ir, op: If) {
    let set = op.condition(ir);
    print_applied(p.put(" "), IntegerSetAttr { set: set.clone() }.intern(ir), set.dims, op.operand_slice(ir));
    if !op.results(ir).is_empty() {
        p.put(" -> ").result_types(&op.result_types(ir));
    }
    p.put(" ").region(op.then_region(ir), RegionStyle::Custom);
    if !op.else_region(ir).is_empty(ir) {
        p.put(" else ").region(op.else_region(ir), RegionStyle::Custom);
    }
    p.attr_dict(op.op(), &["condition"]);
}

fn verify(ir: &Ir, op: If) -> Result {
    flow::has_no_arguments(ir, op.op())?;
    ensure!(
        op.results(ir).is_empty() || !op.else_region(ir).is_empty(ir),
        "must have an else block if defining values"
    );
    op.applied(ir).verify(ir, false)
}

fn fold(f: &Folder, op: If) -> Option<Folded> {
    let has_apply = op.operand_slice(f).iter().any(|operand| operand.producer::<Apply>(f).is_some());
    let Applied { map, operands } =
        if has_apply { op.applied(f).composed(f) } else { op.applied(f) }.canonical(f);
    let constraints = map.results.into_iter().zip(&op.condition(f).constraints);
    let constraints =
        constraints.map(|(expr, old)| Constraint { expr, is_equality: old.is_equality }).collect();
    let set = IntegerSet { dims: map.dims, symbols: map.symbols, constraints };
    (set != *op.condition(f) || *operands != *op.operand_slice(f))
        .then(|| Folded::InPlace(operands, vec![("condition", IntegerSetAttr { set }.intern(f))]))
}

patterns!(
    /// if c {a} else {}  =>  if c {a}
    fn erase_empty_affine_else(rw: &mut Rewriter, op: If) -> Matched {
        let is_idle = |body: &Body| body.is_empty(rw) && op.results(rw).is_empty();
        let otherwise =
            Body::of(rw, op.else_region(rw)).filter(is_idle).or_miss("it has no empty else branch")?;
        rw.erase_block(otherwise.block);
        Ok(())
    }

    /// if (0 == 0) {a} else {b}  =>  a, and if (1 == 0) {a} else {b}  =>  b
    fn take_certain_side(rw: &mut Rewriter, op: If) -> Matched {
        let side = match &op.condition(rw).constraints[..] {
            [Constraint { expr, is_equality: true }] if let Some(side @ 0..=1) = expr.as_constant() => side,
            _ => return miss("the set is neither everything nor empty"),
        };
        match Body::of(rw, op.regions(rw)[side as usize]) {
            Some(taken) => taken.replace(rw, op, &[]),
            None => rw.replace(op, []),
        }
    }
);
