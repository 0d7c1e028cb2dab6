//! How the shapes of an op's results follow from those of its operands.

use irlab_ir::affine::AffineMap;
use irlab_ir::{OpDef, Stage};
use irlab_kit::prelude::*;
use irlab_structured::memref::have_one_shape;

use super::extras::{self, SHAPE};
use crate::dialects::irdl::Definition;

pub enum ShapeRule {
    /// All its operands and results have one shape.
    Alike,
    /// From the sizes of all operands in a row to those of a result. The first that takes so many applies.
    Maps(Vec<AffineMap>),
}

pub fn make_alike(def: &mut OpDef, _: &str) -> Result {
    set(def, ShapeRule::Alike)
}

pub fn add_maps(ir: &Ir, op: Definition, def: &mut OpDef) -> Result {
    let mut maps = Vec::new();
    for attr in extras::one_or_more(ir, op, SHAPE) {
        let Some(map) = Map::decode(ir, attr).filter(|map| map.symbols == 0) else {
            bail!(
                "`{}` must be affine maps without symbols, as in `affine_map<(m, n) -> (n, m)>`, but has {}",
                SHAPE,
                attr
            )
        };
        maps.push(map.clone());
    }
    if maps.is_empty() { Ok(()) } else { set(def, ShapeRule::Maps(maps)) }
}

fn set(def: &mut OpDef, rule: ShapeRule) -> Result {
    ensure!(!def.interfaces.has::<ShapeRule>(), "an op can have one rule for its shapes");
    def.interfaces.attach(rule);
    def.add_check(Stage::Op, check);
    Ok(())
}

/// The shape of the results, if the operands tell. A size may be dynamic.
pub fn inferred(ir: &Ir, op: Op) -> Option<List<i64>> {
    let shaped = ir.types(op.operand_slice(ir)).into_iter().filter(|ty| ty.element(ir).is_some());
    match op.interface(ir)? {
        ShapeRule::Alike => {
            let merge = |a: List<i64>, b: List<i64>| a.iter().zip(&b).map(|(&a, &b)| a.max(b)).collect();
            shaped.filter_map(|ty| ty.shape(ir)).map(List::from_slice).reduce(merge)
        }
        ShapeRule::Maps(maps) => {
            let sizes = shaped.map(|ty| ty.shape(ir)).collect::<Option<Vec<_>>>()?.concat();
            let map = maps.iter().find(|map| map.inputs() == sizes.len())?;
            let size = |variable| Some(sizes[map.position(variable)]).filter(|&size| size != DYNAMIC);
            Some(map.results.iter().map(|result| result.evaluate(&size).unwrap_or(DYNAMIC)).collect())
        }
    }
}

pub fn check(ir: &Ir, op: Op) -> Result {
    let Some(wanted) = inferred(ir, op) else { return Ok(()) };
    let is_alike = matches!(op.interface(ir), Some(ShapeRule::Alike));
    let operands = op.operand_slice(ir).iter().copied().filter(|_| is_alike);
    for ty in operands.chain(op.results(ir)).map(|value| value.ty(ir)) {
        if ty.shape(ir).is_some_and(|shape| !have_one_shape(shape, &wanted)) {
            let sizes =
                wanted.iter().map(|&size| if size == DYNAMIC { "?".into() } else { size.to_string() });
            bail!("needs the shape [{}], which {} does not have", Vec::from_iter(sizes).join(", "), ty);
        }
    }
    Ok(())
}
