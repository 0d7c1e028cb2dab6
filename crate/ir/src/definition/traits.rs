macro_rules! traits {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A fact about every op of a kind. A trait that needs data, or that a dialect adds, is an entry
        /// of the interface map instead.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        #[non_exhaustive]
        pub enum Trait { $($(#[$doc])* $name),* }

        impl Trait {
            pub const ALL: &[Trait] = &[$(Trait::$name),*];
        }
    };
}

traits! {
    /// Ends a block.
    Terminator,
    /// Its single-block regions need no terminator.
    NoTerminator,
    /// Its regions use no value from outside.
    IsolatedFromAbove,
    /// In its regions, a value may be used before its definition.
    GraphRegions,
    /// Its body defines symbols, each name once.
    SymbolTable,
    /// Defines the symbol that its `sym_name` names.
    Symbol,
    /// What its regions allocate on the stack is freed when they end.
    AllocationScope,
    /// Has no operands, and folds to an attribute.
    ConstantLike,
    /// The order of its operands does not matter.
    Commutative,
    /// `f(x, x)` is `x`, or `f(f(x))` is `f(x)`.
    Idempotent,
    /// Works on each element of vectors and tensors alike.
    Elementwise,
    /// Neither reads nor writes memory.
    NoMemoryEffect,
    /// Has the effects of the ops in its regions.
    RecursiveMemoryEffects,
    /// Its meaning depends on the op that holds it, so it stays in its block.
    BoundToParent,
    /// Its operands must be the very values that they are, such as constants, and cannot become block arguments.
    FixedOperands,
    /// The generic form has its properties in its dictionary, as MLIR has those of an IRDL op.
    PropertiesInDictionary,
}

/// The op that ends each region, and that the custom syntax may leave out.
pub struct ImplicitTerminator(pub crate::Text);

/// The ops that this one may stand in directly.
pub struct Parents(pub &'static [&'static str]);
