//! The choice between two regions, by a condition.

use irlab_kit::body::parse_branches;
use irlab_kit::motion::{BY_CONDITION, EARLY_WITH_CONTENTS};
use irlab_kit::prelude::*;

use super::{Choice, Yield};

ops! {
    /// Runs one of two regions, by a condition.
    If = "scf.if": Choice {
        operands: { condition: Bool }
        regions: { then_region: OneBlock, else_region: AtMostOneBlock }
        terminator: Yield,
        implements: BY_CONDITION,
        implements: EARLY_WITH_CONTENTS,
        syntax: (parse, print),
        verify: verify,
    }
}

impl If {
    /// The region that runs when the condition has this value.
    pub fn side(self, ir: &Ir, condition: bool) -> Region {
        if condition { self.then_region(ir) } else { self.else_region(ir) }
    }

    /// The body of that region, unless it is left out.
    pub fn branch(self, ir: &Ir, condition: bool) -> Option<Body> {
        Body::of(ir, self.side(ir, condition))
    }

    /// The values that it has when the condition has this value.
    pub fn yielded(self, ir: &Ir, condition: bool) -> List<Value> {
        self.branch(ir, condition).map(|body| body.end.operands(ir)).unwrap_or_default()
    }
}

/// `%c -> (i32) {…} else {…}`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let condition = p.operand()?;
    state.operands.push(p.resolve(condition, p.cx.bool_type())?);
    parse_branches(p, state)
}

fn print(p: &mut Printer, ir: &Ir, op: If) {
    p.put(" ").put(op.condition(ir));
    if !op.results(ir).is_empty() {
        p.put(" -> (").put(op.result_types(ir)).put(")");
    }
    p.put(" ").region(op.then_region(ir), RegionStyle::Custom);
    if !op.else_region(ir).is_empty(ir) {
        p.put(" else ").region(op.else_region(ir), RegionStyle::Custom);
    }
    p.attr_dict(op.op(), &[]);
}

fn verify(ir: &Ir, op: If) -> Result {
    ensure!(
        op.results(ir).is_empty() || !op.else_region(ir).is_empty(ir),
        "must have an else block if defining values"
    );
    Ok(())
}
