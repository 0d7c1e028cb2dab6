/// Declares sets of types, for operands and results. The doc comment completes "must be …" in an
/// error. A set of one type names it after `only`, so that formats and builders can leave it out.
#[macro_export]
macro_rules! type_rules {
    ($(#[doc = $summary:literal] $rule:ident = $accepts:expr $(, only $only:expr)?;)*) => {$(
        #[doc = $summary]
        #[allow(non_upper_case_globals)]
        pub const $rule: $crate::declare::ir::Rule = $crate::declare::ir::Rule::Type(&$crate::declare::ir::TypeRule {
            summary: $summary.trim_ascii(),
            accepts: $accepts,
            only: $crate::__or!($(Some($only))?, None),
        });
    )*};
}

/// Declares kinds of property: each with the Rust value that its accessor gives, and a function that
/// finds that value in an attribute. The doc comment completes "must be …" in an error.
#[macro_export]
macro_rules! property_kinds {
    ($(
        #[doc = $summary:literal]
        $kind:ident -> $value:ty = $decode:expr $(, spelling: $spelling:expr)? $(, default: $default:expr)?;
    )*) => {$(
        #[doc = $summary]
        pub struct $kind;

        $crate::__property_kind!($kind, $summary, $value, $decode, [$($spelling)?], [$($default)?]);
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __property_kind {
    ($kind:ident, $summary:expr, $value:ty, $decode:expr, [$($spelling:expr)?], [$($default:expr)?]) => {
        impl $crate::declare::PropertyKind for $kind {
            type Value<'c> = $value;
            const RULE: $crate::declare::ir::AttrRule = $crate::declare::ir::AttrRule {
                summary: $summary.trim_ascii(),
                accepts: |cx, attr| Self::decode(cx, attr).is_some(),
                spelling: $crate::__or!($($spelling)?, $crate::declare::ir::Spelling::Full),
                default: $crate::__or!($(Some($default))?, None),
            };

            fn decode<'c>(cx: &'c $crate::declare::ir::Context, attr: $crate::declare::ir::Attr) -> Option<Self::Value<'c>> {
                let decode: fn(&'c $crate::declare::ir::Context, $crate::declare::ir::Attr) -> Option<Self::Value<'c>> = $decode;
                decode(cx, attr)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __or {
    (, $otherwise:expr) => {
        $otherwise
    };
    ($given:expr, $otherwise:expr) => {
        $given
    };
}
