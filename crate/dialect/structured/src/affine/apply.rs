//! The ops that compute an index from a map.

use irlab_base::ub::PoisonAttr;
use irlab_ir::View as _;
use irlab_ir::affine::{AffineExpr, AffineKind, AffineOp};
use irlab_kit::motion::Precondition;
use irlab_kit::prelude::*;

use super::Applied;
use super::applied::Inputs;
use super::scope::is_only_dim;
use super::syntax::{parse_applied, print_applied};

families! {
    /// Computes an index from a map and its operands.
    Evaluation: Pure {
        operands: { inputs: [Index] }
        results: { result: Index }
        properties: { map: Map }
        syntax: (parse, print),
        verify: verify,
        implements: Precondition(|ir, op| Evaluation::wrap(op).applied(ir).is_defined(ir)),
    }
}

ops! {
    /// The one result of a map.
    Apply = "affine.apply": Evaluation { verify: verify_apply, fold: fold_apply, implements: irlab_rewrite::Repair(repair_apply) }
    /// The least result of a map.
    Min = "affine.min": Evaluation { fold: fold_extreme }
    /// The greatest result of a map.
    Max = "affine.max": Evaluation { fold: fold_extreme }
}

impl Evaluation {
    pub fn applied(self, ir: &Ir) -> Applied {
        Applied::new(self.map(ir), self.operand_slice(ir))
    }
}

impl Apply {
    pub fn new(applied: Applied) -> Draft<Self> {
        Self::of(applied.operands).map(applied.map)
    }
}

fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let Applied { map, operands } = parse_applied(p)?;
    state.set(p.cx, "map", map.into_attr(p.cx));
    state.operands = operands;
    state.results = List::from_slice(&[p.cx.index_type()]);
    p.attr_dict(state)
}

fn print(p: &mut Printer, ir: &Ir, op: Evaluation) {
    print_applied(p.put(" "), op.map(ir).clone().into_attr(ir), op.map(ir).dims, op.operand_slice(ir));
    p.attr_dict(op.op(), &["map"]);
}

fn verify(ir: &Ir, op: Evaluation) -> Result {
    ensure!(!op.map(ir).results.is_empty(), "expects its affine map to have at least one result");
    op.applied(ir).verify_count()
}

fn verify_apply(ir: &Ir, op: Apply) -> Result {
    let map = op.map(ir);
    ensure!(map.results.len() == 1, "mapping must produce one value, not {}", map.results.len());
    let mut symbols = op.operand_slice(ir).iter().skip(map.dims as usize);
    ensure!(
        !symbols.any(|&symbol| is_only_dim(ir, symbol)),
        "has a dimensional operand that cannot be used as a symbol"
    );
    Ok(())
}

/// Any index will do as a symbol here but a dimension, and a pass may find that an index is one.
fn repair_apply(rw: &mut Rewriter, op: Op) -> Matched {
    let apply: Apply = irlab_ir::View::wrap(op);
    require(verify(rw, *apply).is_ok() && verify_apply(rw, apply).is_err(), "no symbol is a dimension")?;
    replace_map(rw, op, 0, apply.applied(rw).canonical(rw))
}

fn fold_apply(f: &Folder, op: Apply) -> Option<Folded> {
    let applied = op.applied(f);
    let expr = &op.map(f).results[0];
    let poison = || is_undefined(f, &applied, expr).then(|| PoisonAttr {}.intern(f).into());
    applied.known(f, expr).map(|known| known.known(f).into()).or_else(poison)
}

/// Whether it divides a constant by zero, or takes one modulo what is not positive.
fn is_undefined(ir: &Ir, applied: &Applied, expr: &AffineExpr) -> bool {
    let AffineKind::Binary(op, left, right) = expr.kind() else { return false };
    let is_bad = |divisor: i64| divisor == 0 || divisor < 0 && *op == AffineOp::Mod;
    !matches!(op, AffineOp::Add | AffineOp::Mul)
        && applied.evaluate(ir, right).is_some_and(is_bad)
        && applied.evaluate(ir, left).is_some()
        || is_undefined(ir, applied, left)
        || is_undefined(ir, applied, right)
}

fn fold_extreme(f: &Folder, op: Evaluation) -> Option<Folded> {
    let applied = op.applied(f);
    let map = applied.map.with_each(&|result| {
        applied.evaluate(f, result).map_or_else(|| result.clone(), AffineExpr::constant)
    });
    if map.inputs() == 1 && map.results == [AffineExpr::symbol(0)] {
        return Some(applied.operands[0].into());
    }
    let Some(values) = map.results.iter().map(AffineExpr::as_constant).collect::<Option<List<i64>>>() else {
        return (map != applied.map)
            .then(|| Folded::InPlace(applied.operands, vec![("map", map.into_attr(f))]));
    };
    let extreme = if op.is::<Min>(f) { values.into_iter().min() } else { values.into_iter().max() };
    Some(f.int_attr(f.index_type(), extreme?).into())
}

/// Replaces an op by one with another map, whose operands follow the first `kept`.
pub(super) fn replace_map(rw: &mut Rewriter, op: Op, kept: usize, applied: Applied) -> Matched {
    let mut state = op.state(rw);
    let map = applied.map.into_attr(rw);
    let is_same = op.attribute(rw, "map") == Some(map) && state.operands[kept..] == *applied.operands;
    require(!is_same, "its map is as simple as it gets")?;
    state.set(rw, "map", map);
    state.attributes.clear();
    state.operands.truncate(kept);
    state.operands.extend(applied.operands);
    let new = rw.create_op(&state);
    rw.replace(op, new.results(rw))
}

patterns!(
    /// min(x)  =>  apply(x), and the same for max
    #[roots(Min, Max)]
    fn apply_only_result(rw: &mut Rewriter, op: Evaluation) -> Matched {
        require(op.map(rw).results.len() == 1, "it has several results")?;
        rw.replace_with(op, Apply::new(op.applied(rw)))
    }

    /// min(x, y, x)  =>  min(x, y), and the same for max
    #[roots(Min, Max)]
    fn drop_repeated_results(rw: &mut Rewriter, op: Evaluation) -> Matched {
        let mut applied = op.applied(rw);
        let mut seen = rustc_hash::FxHashSet::default();
        applied.map.results.retain(|result| seen.insert(result.clone()));
        replace_map(rw, op.op(), 0, applied)
    }

    /// min(x, min(y, z))  =>  min(x, y, z), and the same for max
    #[roots(Min, Max)]
    fn merge_extremes(rw: &mut Rewriter, op: Evaluation) -> Matched {
        let applied = op.applied(rw);
        let mut inputs = Inputs::default();
        let mut inner = Vec::new();
        let mut results = Vec::new();
        for (result, taken) in applied.map.results.iter().zip(inputs.take(&applied)) {
            let producer =
                result.as_variable().and_then(|variable| applied.operand(variable).defining_op(rw));
            match producer.filter(|producer| producer.kind(rw) == op.kind(rw)) {
                Some(producer) => inner.extend(inputs.take(&Evaluation::wrap(producer).applied(rw))),
                None => results.push(taken),
            }
        }
        require(!inner.is_empty(), "no result is of an op of the same kind")?;
        results.extend(inner);
        replace_map(rw, op.op(), 0, inputs.finish(results))
    }

    /// f(g(x))  =>  (f ∘ g)(x), with constants put in and like terms gathered
    #[export(COMPOSE_MAPS)]
    fn compose_maps(rw: &mut Rewriter, op: Apply) -> Matched {
        replace_map(rw, op.op(), 0, op.applied(rw).simplified(rw))
    }

    /// min(f(g(x)))  =>  min((f ∘ g)(x)), and the same for max
    #[roots(Min, Max)]
    fn compose_into_extreme(rw: &mut Rewriter, op: Evaluation) -> Matched {
        replace_map(rw, op.op(), 0, op.applied(rw).simplified(rw))
    }

    /// min(y, x)  =>  min(x, y), in the order of their factors, and the same for max
    #[roots(Min, Max)]
    fn order_results(rw: &mut Rewriter, op: Evaluation) -> Matched {
        let mut applied = op.applied(rw);
        let mut keyed = Vec::new();
        for result in &applied.map.results {
            let key = applied.map.linear(result).or_miss("a result is not linear")?;
            keyed.push((key, result.clone()));
        }
        keyed.sort_by(|(a, _), (b, _)| a.cmp(b));
        applied.map.results = keyed.into_iter().map(|(_, result)| result).collect();
        replace_map(rw, op.op(), 0, applied)
    }
);
