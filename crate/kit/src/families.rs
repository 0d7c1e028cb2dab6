//! The traits, and the families that several dialects use.

use irlab_ir::{Clause, Effect, EffectKind, Ir, List, Op, Trait};

use crate::declare::Base;
use crate::type_rules::Any;

macro_rules! traits {
    ($($name:ident: $($implied:ident),+;)*) => {$(
        #[doc = concat!("Gives an op" $(, " [`Trait::", stringify!($implied), "`]")+, ".")]
        pub struct $name;

        impl Base for $name {
            type View = Op;
            type Setters<T> = irlab_ir::NoSetters<T>;
            const CLAUSES: &'static [Clause] = &[$(Clause::Trait(Trait::$implied)),+];
        }
    )*};
}

traits! {
    AllocationScope: AllocationScope;
    BoundToParent: BoundToParent;
    Commutative: Commutative;
    FixedOperands: FixedOperands;
    ConstantLike: ConstantLike, NoMemoryEffect;
    Elementwise: Elementwise;
    GraphRegions: GraphRegions;
    Idempotent: Idempotent;
    IsolatedFromAbove: IsolatedFromAbove;
    NoTerminator: NoTerminator;
    PropertiesInDictionary: PropertiesInDictionary;
    Pure: NoMemoryEffect;
    RecursiveMemoryEffects: RecursiveMemoryEffects;
    Symbol: Symbol;
    SymbolTable: SymbolTable;
    Terminator: Terminator;
}

/// For `names`: suggests this name for an op's first result.
pub fn named(name: &'static str) -> impl Fn(&Ir, Op, usize, &mut String) {
    move |_, _, index, out| out.push_str(if index == 0 { name } else { "" })
}

/// Names each result as its field is named.
pub const NAMED_BY_FIELD: irlab_syntax::ResultNames = irlab_syntax::ResultNames(|ir, op, index, name| {
    name.push_str(&op.def(ir).fields(irlab_ir::Role::Result)[index].name)
});

crate::families! {
    /// Ends a region, and hands values to the op that holds it.
    ReturnLike: Pure + Terminator {
        operands: { values: [Any] }
        format: "attr-dict ($values^ `:` type($values))?",
    }
}

/// For `effects`: what an op does to the buffers that are its operands at these positions.
pub fn effects_on(effects: &'static [(EffectKind, usize)]) -> impl Fn(&Ir, Op) -> List<Effect> {
    move |ir, op| {
        effects.iter().map(|&(kind, index)| Effect { kind, on: Some(op.operand(ir, index)) }).collect()
    }
}
