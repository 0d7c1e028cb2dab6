//! `infer-shapes`: gives the results of loaded ops the shapes that their definitions imply.

use irlab_ir::verify;
use irlab_kit::prelude::*;
use irlab_rewrite::PassDef;
use rustc_hash::FxHashMap;

use crate::body::more_static;
use crate::irdl::{calls, is_loaded_op, shapes};

pub const PASS: PassDef = PassDef::new(
    "infer-shapes",
    "Give the results of the loaded dialects' ops the shapes that follow from their operands.",
    |_, _| Ok(Box::new(|rw, root, _| run(rw, root))),
)
.titled("InferShapes");

fn run(rw: &mut Rewriter, root: Op) -> Result {
    // Each value whose type has changed, with its former one and the dialect of its op.
    let mut former = FxHashMap::default();
    let ops = Vec::from_iter(root.pre_order(rw));
    for &op in &ops {
        let before = op.result_types(rw);
        let law = "A result of unknown shape  =>  one of the shape that follows from the operands";
        if rw.lawful_transaction("infer-shape", law, |rw| infer(rw, op)).is_ok() {
            let dialect = op.def(rw).dialect();
            former.extend(op.results(rw).zip(before).map(|(result, ty)| (result, (ty, dialect))));
        }
    }
    // An op may rely on the very types that it had, as `func.return` does.
    for op in ops {
        let is_touched = op.operand_slice(rw).iter().any(|operand| former.contains_key(operand));
        if !is_touched || is_loaded_op(rw, op.def(rw)) && verify(rw, op).is_empty() {
            continue;
        }
        if let Err(clash) = shapes::check(rw, op) {
            bail!(at op.span(rw), "with the shapes that are inferred, this `{}` {}", op.name(rw), clash.message);
        }
        rw.step("cast-back", |rw| {
            rw.focus(op);
            for (index, operand) in op.operands(rw).into_iter().enumerate() {
                if let Some(&(ty, dialect)) = former.get(&operand)
                    && let Ok(cast) = calls::cast(rw, dialect, operand, ty)
                {
                    rw.set_operand(op, index, cast);
                }
            }
        });
    }
    Ok(())
}

fn infer(rw: &mut Rewriter, op: Op) -> Matched {
    let is_open =
        op.results(rw).any(|result| is_tensor(rw, result.ty(rw)) && result.ty(rw).static_shape(rw).is_none());
    require(is_open && is_loaded_op(rw, op.def(rw)), "there is no shape to infer")?;
    let Some(shape) = shapes::inferred(rw, op) else {
        let has_rule = op.interface::<shapes::ShapeRule>(rw).is_some();
        let why = if has_rule {
            "those of its operands do not tell it"
        } else {
            "its definition has no rule for that"
        };
        rw.explain(&[op], &|| format!("the shape of {{0}} is not inferred, since {why}"));
        return miss(why);
    };
    let before = rw.revision();
    for result in op.results(rw) {
        rw.set_type(result, more_static(rw, result.ty(rw), &shape));
    }
    require(rw.revision() != before, "its operands tell nothing new")?;
    require(verify(rw, op).is_empty(), "it would not be valid with that shape")
}
