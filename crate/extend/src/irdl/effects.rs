//! The traits that say what an op does to memory.

use irlab_ir::{Effect, EffectKind, MemoryEffects, OpDef, Role, Slot};
use irlab_kit::prelude::*;

/// Each effect of an op, with the field that it is on.
#[derive(Clone, Default)]
struct Effects(Vec<(EffectKind, Option<Slot>)>);

pub fn add(def: &mut OpDef, kind: EffectKind, field: Option<&str>) -> Result {
    let slot = |name: &str| {
        let slot = def.slot(name).filter(|slot| matches!(slot.role, Role::Operand | Role::Result));
        slot.ok_or_else(|| error!("the op has no operand or result `{}` to have an effect on", name))
    };
    let mut all: Effects = def.interfaces.get().cloned().unwrap_or_default();
    all.0.push((kind, field.map(slot).transpose()?));
    def.interfaces.attach(all);
    def.interfaces.declare(&MemoryEffects(effects));
    Ok(())
}

fn effects(ir: &Ir, op: Op) -> List<Effect> {
    let mut all = List::new();
    for &(kind, slot) in op.interface(ir).into_iter().flat_map(|Effects(declared)| declared) {
        match slot {
            Some(slot) => all
                .extend(op.field_values(ir, slot).into_iter().map(|value| Effect { kind, on: Some(value) })),
            None => all.push(Effect { kind, on: None }),
        }
    }
    all
}
