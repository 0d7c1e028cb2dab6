//! The traits, and the families that several dialects use.

use irlab_ir::{Clause, Op, Trait};

use crate::declare::Base;

macro_rules! traits {
    ($($name:ident: $($implied:ident),+;)*) => {$(
        #[doc = concat!("Gives an op" $(, " [`Trait::", stringify!($implied), "`]")+, ".")]
        pub struct $name;

        impl Base for $name {
            type View = Op;
            const CLAUSES: &'static [Clause] = &[$(Clause::Trait(Trait::$implied)),+];
        }
    )*};
}

traits! {
    Commutative: Commutative;
    ConstantLike: ConstantLike, NoMemoryEffect;
    Elementwise: Elementwise;
    GraphRegions: GraphRegions;
    Idempotent: Idempotent;
    IsolatedFromAbove: IsolatedFromAbove;
    NoTerminator: NoTerminator;
    Pure: NoMemoryEffect;
    RecursiveMemoryEffects: RecursiveMemoryEffects;
    Symbol: Symbol;
    SymbolTable: SymbolTable;
    Terminator: Terminator;
}

use super::type_rules::Any;

crate::families! {
    /// Ends a region, and hands values to the op that holds it.
    ReturnLike: Pure + Terminator {
        operands: { values: [Any] }
        format: "attr-dict ($values^ `:` type($values))?",
    }
}
