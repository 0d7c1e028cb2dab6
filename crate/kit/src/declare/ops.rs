/// Declares ops, and lists them as `OPS`. Each gets a struct with an accessor for each field, and a
/// builder with a method for each operand and property. All else is static data, from which the verifier, the parser and the printer work.
///
/// ```
/// # use irlab_kit::prelude::*;
/// ops! {
///     /// Picks the larger of two integers.
///     Max = "demo.max": Pure + Commutative {
///         operands: { lhs: SignlessIntLike, rhs: SameAs(lhs) }
///         results: { result: SameAs(lhs) }
///         format: "$lhs `,` $rhs attr-dict `:` type($result)",
///         fold: fold_max,
///     }
/// }
///
/// fn fold_max(f: &Folder, max: Max) -> Option<Folded> {
///     (max.lhs(f) == max.rhs(f)).then(|| max.lhs(f).into())
/// }
/// ```
///
/// After the colon come families and traits. In `Max = "demo.max": Binary + Commutative`, `Max` would get the
/// accessors and the builder's methods of `Binary`, the first family. Later ones add only traits and hooks.
///
/// The body has any of these, and may redefine a field of a family:
///
/// | Entry | Meaning |
/// |---|---|
/// | `operands`, `results`, `regions`, `successors` | `{ name: Rule }`, with `[Rule]` for any number and `Optional(Rule)` for at most one |
/// | `properties` | `{ name: Kind }`, `Optional(Kind)` or `Flag`; `name as "mlirName"` where the two differ |
/// | `format` | The assembly format |
/// | `syntax` | `(parse, print)`, where no format will do |
/// | `verify`, `verify_regions`, `verify_symbols` | Checks before its regions, after them, and of its references |
/// | `verify_local` | A check of only its attributes and of the types of its operands and results, which is not repeated while those stay the same |
/// | `fold`, `effects`, `names` | Its fold, its effects on memory, and names for its results |
/// | `parents`, `terminator` | The ops it may stand in, and the implicit end of its regions |
/// | `implements` | Any other interface |
#[macro_export]
macro_rules! ops {
    ($($(#[doc = $doc:literal])+ $op:ident = $name:literal $(: $first:ident $(+ $rest:ident)*)? { $($body:tt)* })*) => {
        $(
            $crate::families! { $(#[doc = $doc])+ $op $(: $first $(+ $rest)*)? { $($body)* } }

            impl $crate::declare::ir::TypedOp for $op {
                const NAME: &'static str = $name;
                const SPEC: $crate::declare::ir::OpSpec = $crate::declare::ir::OpSpec {
                    name: $name,
                    summary: concat!($($doc),+),
                    clauses: <$op as $crate::declare::Base>::CLAUSES,
                };
                type Setters = <$op as $crate::declare::Base>::Setters<$op>;
            }

            impl $op {
                /// Starts a new op of this kind, whose fields are then given by name.
                #[allow(dead_code)]
                pub fn draft() -> $crate::declare::ir::Draft<Self> {
                    $crate::declare::ir::Draft::new([])
                }

/// Starts a new op of this kind, with its first operands.
                #[allow(dead_code)]
                pub fn of(operands: impl IntoIterator<Item = $crate::declare::ir::Value>) -> $crate::declare::ir::Draft<Self> {
                    $crate::declare::ir::Draft::new(operands)
                }
            }
        )*

        pub const OPS: &[$crate::declare::ir::OpSpec] = &[$(<$op as $crate::declare::ir::TypedOp>::SPEC),*];
    };
}

/// Declares what like ops share, in the syntax of [`ops!`](crate::ops) without the name.
#[macro_export]
macro_rules! families {
    ($($(#[doc = $doc:literal])+ $family:ident $(: $first:ident $(+ $rest:ident)*)? { $($body:tt)* })*) => {$(
        $(#[doc = $doc])+
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub struct $family($crate::__view!($($first)?));

        const _: () = {
            use $crate::declare::ir::{Clause, NoSetters, Op, Setters, TypedOp};

            pub struct OwnSetters<T>($crate::__setters!(T $($first)?));

            impl<T> Setters<T> for OwnSetters<T> {
                fn wrap(inner: NoSetters<T>) -> Self {
                    Self(Setters::wrap(inner))
                }

                fn innermost(&mut self) -> &mut NoSetters<T> {
                    self.0.innermost()
                }
            }

            impl<T> std::ops::Deref for OwnSetters<T> {
                type Target = $crate::__setters!(T $($first)?);

                fn deref(&self) -> &Self::Target {
                    &self.0
                }
            }

            impl<T> std::ops::DerefMut for OwnSetters<T> {
                fn deref_mut(&mut self) -> &mut Self::Target {
                    &mut self.0
                }
            }

            #[allow(dead_code)]
            impl<T: TypedOp> OwnSetters<T> {
                $crate::__each_field!(setter $($body)*);
            }

            impl $crate::declare::Base for $family {
                type View = Self;
                type Setters<T> = OwnSetters<T>;
                const CLAUSES: &'static [Clause] = $crate::__clauses!(
                    [$(Clause::Family(<$first as $crate::declare::Base>::CLAUSES), $(Clause::Family(<$rest as $crate::declare::Base>::CLAUSES),)*)?]
                    $($body)*
                );
            }

            impl $crate::declare::ir::View for $family {
                #[inline]
                fn wrap(op: Op) -> Self {
                    Self($crate::declare::ir::View::wrap(op))
                }
            }

            impl From<$family> for Op {
                #[inline]
                fn from(view: $family) -> Op {
                    view.0.into()
                }
            }

            impl std::ops::Deref for $family {
                type Target = $crate::__view!($($first)?);

                #[inline]
                fn deref(&self) -> &Self::Target {
                    &self.0
                }
            }

            #[allow(dead_code)]
            impl $family {
                /// The same op, untyped.
                #[inline]
                pub fn op(self) -> Op {
                    self.into()
                }

                $crate::__each_field!(accessor $($body)*);
            }
        };
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __view {
    () => {
        $crate::declare::ir::Op
    };
    ($base:ident) => {
        <$base as $crate::declare::Base>::View
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __clauses {
    ([$($done:tt)*]) => { &[$($done)*] };
    ([$($done:tt)*] $role:ident: { $($name:ident $(as $text:literal)?: $rule:tt $(($($with:tt)*))?),* $(,)? } $($rest:tt)*) => {
        $crate::__clauses!([$($done)* $($crate::__field!(clause $role $name [$($text)?] $rule $(($($with)*))?),)*] $($rest)*)
    };
    ([$($done:tt)*] parents: [$($parent:ty),+] $(, $($rest:tt)*)?) => {
        $crate::__clauses!(
            [$($done)*] implements: $crate::declare::ir::Parents(&[$(<$parent as $crate::declare::ir::TypedOp>::NAME),+]), $($($rest)*)?
        )
    };
    ([$($done:tt)*] terminator: $end:ty $(, $($rest:tt)*)?) => {
        $crate::__clauses!(
            [$($done)*]
            implements: $crate::declare::ir::ImplicitTerminator(std::borrow::Cow::Borrowed(<$end as $crate::declare::ir::TypedOp>::NAME)),
            $($($rest)*)?
        )
    };
    ([$($done:tt)*] syntax: ($parse:expr, $print:expr) $(, $($rest:tt)*)?) => {
        $crate::__clauses!(
            [$($done)*]
            implements: $crate::declare::syntax::Syntax { parse: $parse, print: |p, ir, op| $print(p, ir, $crate::declare::ir::View::wrap(op)) },
            $($($rest)*)?
        )
    };
    ([$($done:tt)*] $key:ident: $value:expr $(, $($rest:tt)*)?) => {
        $crate::__clauses!([$($done)* $crate::__entry!($key $value),] $($($rest)*)?)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __entry {
    (implements $interface:expr) => {
        Clause::Interface(&$interface)
    };
    (format $text:expr) => {
        Clause::Interface(&$crate::declare::syntax::Format(std::borrow::Cow::Borrowed($text)))
    };
    (verify_local $check:expr) => {
        Clause::Check($crate::declare::ir::Stage::Local, |ir, op| {
            $check(ir, $crate::declare::ir::View::wrap(op))
        })
    };
    (verify $check:expr) => {
        Clause::Check($crate::declare::ir::Stage::Op, |ir, op| {
            $check(ir, $crate::declare::ir::View::wrap(op))
        })
    };
    (verify_regions $check:expr) => {
        Clause::Check($crate::declare::ir::Stage::Regions, |ir, op| {
            $check(ir, $crate::declare::ir::View::wrap(op))
        })
    };
    (verify_symbols $check:expr) => {
        Clause::Interface(&$crate::declare::ir::VerifySymbolUses(|ir, op, symbols| {
            $check(ir, $crate::declare::ir::View::wrap(op), symbols)
        }))
    };
    (fold $fold:expr) => {
        Clause::Interface(&$crate::declare::rewrite::Fold(|f, op| {
            $fold(f, $crate::declare::ir::View::wrap(op))
        }))
    };
    (effects $list:expr) => {
        Clause::Interface(&$crate::declare::ir::MemoryEffects(|ir, op| {
            $list(ir, $crate::declare::ir::View::wrap(op))
        }))
    };
    (names $write:expr) => {
        Clause::Interface(&$crate::declare::syntax::ResultNames(|ir, op, index, out| {
            $write(ir, $crate::declare::ir::View::wrap(op), index, out)
        }))
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __setters {
    ($op:ident) => { $crate::declare::ir::NoSetters<$op> };
    ($op:ident $base:ident) => { <$base as $crate::declare::Base>::Setters<$op> };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __each_field {
    ($what:ident $role:ident: { $($name:ident $(as $text:literal)?: $rule:tt $(($($with:tt)*))?),* $(,)? } $($rest:tt)*) => {
        $($crate::__field!($what $role $name [$($text)?] $rule $(($($with)*))?);)*
        $crate::__each_field!($what $($rest)*);
    };
    // Fields come first, so the rest has none.
    ($($rest:tt)*) => {};
}
