//! Why a transformation of loops leaves them as they are.

use irlab_kit::prelude::*;
use irlab_rewrite::Miss;

use super::dependence::Obstacle;

pub enum Refusal {
    /// The loops do not have the form that is needed.
    Miss(Miss),
    /// Two accesses would change their order.
    Obstacle(Obstacle),
    /// This op, between two loops to be fused, can go neither before both nor after both.
    StaysBetween(Op, Obstacle),
    /// This op must follow the first of two loops to be fused, and the second uses its result.
    NeededBetween(Op),
}

impl From<Miss> for Refusal {
    fn from(miss: Miss) -> Self {
        Self::Miss(miss)
    }
}

impl From<Obstacle> for Refusal {
    fn from(obstacle: Obstacle) -> Self {
        Self::Obstacle(obstacle)
    }
}

impl Refusal {
    /// Tells the listeners why one or two `ops` are left alone. The `outcome` names them `{0}` and `{1}`.
    pub fn explain(&self, rw: &mut Rewriter, ops: &[Op], outcome: &str) {
        match self {
            Self::Miss(miss) => miss.explain(rw, ops, outcome),
            Self::Obstacle(obstacle) => {
                // The two accesses are named first.
                obstacle.explain(rw, ops, &outcome.replace("{1}", "{3}").replace("{0}", "{2}"));
            }
            Self::StaysBetween(op, obstacle) => {
                obstacle.explain(rw, &[ops, &[*op]].concat(), "{4} must stay between {2} and {3}");
            }
            Self::NeededBetween(op) => rw.explain(&[ops, &[*op]].concat(), &|| {
                [outcome, ", which needs the result of {2} between them"].concat()
            }),
        }
    }
}
