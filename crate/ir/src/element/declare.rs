//! Declares kinds of types and attributes in Rust.

use std::any::Any;
use std::hash::{BuildHasher, Hash, Hasher};

use crate::{Context, Id, Kind, KindDef, Parameters, Result, Sort};

/// The parameters of a kind that [`types!`](crate::types) or [`attributes!`](crate::attributes) declared.
pub trait Declared: Parameters + Sized {
    /// [`Type`](crate::Type) or [`Attr`](crate::Attr).
    type Handle: Id;
    const SORT: Sort;
    const NAME: &'static str;
    const SUMMARY: &'static str;
    const INTERFACES: &'static [&'static dyn Any];

    /// Makes the type or attribute, from parameters that are valid by construction.
    fn intern(self, cx: &Context) -> Self::Handle {
        cx.intern(self)
    }

    /// Makes the type or attribute, or says why there is none with these parameters.
    fn checked(self, cx: &Context) -> Result<Self::Handle> {
        cx.intern_checked(self)
    }

    /// Defines the kind if it is new to the context. A dialect calls this as it loads, so that the
    /// parser finds the kind by name.
    fn define(cx: &Context) -> Kind {
        define(cx, Self::SORT, Self::NAME, Self::SUMMARY, Self::INTERFACES)
    }
}

fn define(
    cx: &Context,
    sort: Sort,
    name: &'static str,
    summary: &'static str,
    interfaces: &[&'static dyn Any],
) -> Kind {
    cx.kind(sort, name).unwrap_or_else(|| {
        let mut def = KindDef::new(sort, name.into(), summary.trim().into());
        for &interface in interfaces.iter() {
            def.interfaces.declare(interface);
        }
        cx.define_kind(def)
    })
}

#[doc(hidden)]
pub fn digest(name: &str, parameters: &impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one((name.len(), parameters))
}

/// Measures parameters of any Rust type, by how much they feed a hasher.
#[doc(hidden)]
pub fn hashed_bytes(parameters: &impl Hash) -> usize {
    struct Counter(usize);

    impl Hasher for Counter {
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len();
        }

        /// A length or a discriminant, whose size depends on the platform.
        fn write_usize(&mut self, _: usize) {}

        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }

    let mut counter = Counter(0);
    parameters.hash(&mut counter);
    counter.0
}

/// Declares kinds of types. Each becomes a struct with public fields.
///
/// ```
/// # use irlab_ir::*;
/// types! {
///     /// A box around a value.
///     BoxType = "demo.box" { content: Type } check(not_nested);
/// }
///
/// fn not_nested(cx: &Context, boxed: &BoxType) -> Result {
///     ensure!(!boxed.content.is::<BoxType>(cx), "a box cannot hold a box");
///     Ok(())
/// }
///
/// let cx = Context::default();
/// let boxed = BoxType { content: cx.index_type() }.checked(&cx).unwrap();
/// assert_eq!(boxed.get::<BoxType>(&cx).unwrap().content, cx.index_type());
/// assert!(BoxType { content: boxed }.checked(&cx).is_err());
/// ```
///
/// After the fields come, each if needed: `typed(field)` for the type of an attribute,
/// `check(function)`, and `implements(interface, …)`.
#[macro_export]
macro_rules! types {
    ($($declarations:tt)*) => { $crate::kinds!(Type: $($declarations)*); };
}

/// Declares kinds of attributes, as [`types!`](crate::types) does for types.
#[macro_export]
macro_rules! attributes {
    ($($declarations:tt)*) => { $crate::kinds!(Attr: $($declarations)*); };
}

#[doc(hidden)]
#[macro_export]
macro_rules! kinds {
    ($sort:ident: $(
        $(#[doc = $doc:literal])*
        $kind:ident = $name:literal { $($(#[$field_doc:meta])* $field:ident: $parameter:ty),* $(,)? }
        $(typed($typed:ident))? $(check($check:expr))? $(implements($($interface:expr),* $(,)?))?;
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, PartialEq, Eq, Hash)]
        pub struct $kind { $($(#[$field_doc])* pub $field: $parameter),* }

        impl $crate::Declared for $kind {
            type Handle = $crate::$sort;
            const SORT: $crate::Sort = $crate::Sort::$sort;
            const NAME: &'static str = $name;
            const SUMMARY: &'static str = concat!($($doc),*);
            const INTERFACES: &'static [&'static dyn std::any::Any] = &[$($(&$interface),*)?];
        }

        impl $crate::Parameters for $kind {
            fn kind(&self, cx: &$crate::Context) -> $crate::Kind {
                <Self as $crate::Declared>::define(cx)
            }

            fn check(&self, _cx: &$crate::Context) -> $crate::Result {
                $($check(_cx, self)?;)?
                Ok(())
            }

            fn ty(&self) -> Option<$crate::Type> {
                None $(.or(self.$typed.into()))?
            }

            fn each_element(&self, _visit: &mut dyn FnMut($crate::Element)) {
                $($crate::Parameter::each_element(&self.$field, _visit);)*
            }

            fn rebuilt(
                &self,
                cx: &$crate::Context,
                _map: &mut dyn FnMut($crate::Element) -> $crate::Element,
            ) -> Option<$crate::Result<$crate::Element>> {
                const HOLDS_ELEMENTS: bool = false $(|| <$parameter as $crate::Parameter>::HOLDS_ELEMENTS)*;
                HOLDS_ELEMENTS.then(|| {
                    let mut _copy = self.clone();
                    $($crate::Parameter::replace(&mut _copy.$field, _map);)*
                    $crate::Declared::checked(_copy, cx).map($crate::Element::$sort)
                })
            }

            fn digest(&self) -> u64 {
                $crate::digest($name, self)
            }

            fn equals(&self, other: &dyn std::any::Any) -> bool {
                other.downcast_ref() == Some(self)
            }

            fn bytes(&self) -> usize {
                $crate::hashed_bytes(self)
            }
        }
    )*};
}
