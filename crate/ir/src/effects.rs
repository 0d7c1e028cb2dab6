//! What ops do besides giving results.

use crate::{Ir, List, Op, Step, Trait, Value, Walk};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EffectKind {
    Allocate,
    Free,
    Read,
    Write,
}

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub kind: EffectKind,
    /// The buffer, if it is a known one.
    pub on: Option<Value>,
}

/// The interface of an op whose effects on memory are known.
pub struct MemoryEffects(pub fn(&Ir, Op) -> List<Effect>);

impl Op {
    /// Whether all effects of this op and of those inside it are known, and `allow` accepts each.
    pub fn has_only_effects(self, ir: &Ir, allow: &dyn Fn(Op, Effect) -> bool) -> bool {
        if self.has(ir, Trait::NoMemoryEffect) {
            return true;
        }
        let is_recursive = |op: Op| op.has(ir, Trait::RecursiveMemoryEffects);
        let is_acceptable = |op: Op| match op.interface(ir) {
            Some(MemoryEffects(effects)) => effects(ir, op).into_iter().all(|effect| allow(op, effect)),
            None => is_recursive(op) || op.has(ir, Trait::NoMemoryEffect),
        };
        // A loop is asked again after each change inside it, and a long body mostly ends in a write.
        let last_inside =
            |&op: &Op| op.regions(ir).first().filter(|_| is_recursive(op))?.entry(ir)?.last(ir)?.previous(ir);
        if !std::iter::successors(last_inside(&self), last_inside).all(is_acceptable) {
            return false;
        }
        let mut walk = Walk::new(self);
        while let Some(step) = walk.step(ir) {
            let Step::Enter(op) = step else { continue };
            if !is_acceptable(op) {
                return false;
            }
            if !is_recursive(op) {
                walk.skip_regions(op);
            }
        }
        true
    }

    pub fn is_effect_free(self, ir: &Ir) -> bool {
        self.has_only_effects(ir, &|_, _| false)
    }

    /// Whether the op could be erased if its results had no uses.
    pub fn is_removable(self, ir: &Ir) -> bool {
        let def = self.def(ir);
        if def.has(Trait::NoMemoryEffect) {
            return !def.has(Trait::Terminator) && !def.has(Trait::Symbol);
        }
        let is_unseen = |op: Op, effect: Effect| match effect.kind {
            EffectKind::Read => true,
            _ => effect
                .on
                .is_some_and(|buffer| buffer.defining_op(ir) == Some(op) && allocates(ir, op, buffer)),
        };
        !def.might_have(Trait::Terminator) && !def.has(Trait::Symbol) && self.has_only_effects(ir, &is_unseen)
    }

    #[inline]
    pub fn is_dead(self, ir: &Ir) -> bool {
        !self.is_used(ir) && self.is_removable(ir)
    }
}

fn allocates(ir: &Ir, op: Op, buffer: Value) -> bool {
    let is_allocation = |effect: &Effect| effect.kind == EffectKind::Allocate && effect.on == Some(buffer);
    op.interface(ir).is_some_and(|MemoryEffects(effects)| effects(ir, op).iter().any(is_allocation))
}
