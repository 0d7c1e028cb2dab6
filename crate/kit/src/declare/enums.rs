//! Properties that are one of a few keywords, or a set of them.

use irlab_ir::Result;
use irlab_syntax::{Reader, Writer};

/// Declares an enum that is stored as an integer attribute of some width, counted from zero unless
/// a case gives its number, and is written as a keyword. It is a kind of property.
#[macro_export]
macro_rules! keywords {
    ($(#[doc = $summary:literal] $name:ident: $width:literal { $($case:ident $(= $number:literal)?: $keyword:literal),+ $(,)? })*) => {$(
        #[doc = $summary]
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum $name { $($case $(= $number)?),+ }

        impl $name {
            pub fn keyword(self) -> &'static str {
                match self { $($name::$case => $keyword),+ }
            }
        }

        impl $crate::declare::ir::IntoAttr for $name {
            fn into_attr(self, cx: &$crate::declare::ir::Context) -> $crate::declare::ir::Attr {
                cx.int_attr(cx.int_type($width), self as i64)
            }
        }

        $crate::__property_kind!(
            $name,
            $summary,
            $name,
            |cx, attr| {
                let number = attr.int(cx).filter(|_| attr.ty(cx).and_then(|ty| ty.signless_width(cx)) == Some($width))?.to_i64()?;
                [$($name::$case),+].into_iter().find(|&case| case as i64 == number)
            },
            [$crate::declare::ir::Spelling::Keyword($width, &[$(($keyword, $name::$case as i64)),+])],
            []
        );
    )*};
}

/// Declares an attribute that is a set of flags, such as `#arith.overflow<nsw, nuw>`. It is a kind of
/// property, which is empty by default. Keywords that stand for several flags come first.
#[macro_export]
macro_rules! flags {
    ($(#[doc = $summary:literal] $name:ident = $mnemonic:literal, joined by $separator:literal { $($flag:ident = $bits:literal: $keyword:literal),+ $(,)? })*) => {$(
        $crate::declare::ir::attributes! {
            #[doc = $summary]
            $name = $mnemonic { bits: u32 } implements($crate::declare::syntax::AttrSyntax {
                read: |r, _| $name::SET.read(r).map(|bits| $crate::declare::ir::Declared::intern($name { bits }, r.cx)),
                write: |w, attr| $name::SET.write(w, attr.get::<$name>(w.cx).map_or(0, |flags| flags.bits)),
            });
        }

        impl Copy for $name {}

        impl $name {
            $(pub const $flag: Self = Self { bits: $bits };)+
            const SET: $crate::declare::FlagSet = $crate::declare::FlagSet { separator: $separator, keywords: &[$(($keyword, $bits)),+] };

            pub fn contains(self, other: Self) -> bool {
                self.bits & other.bits == other.bits
            }

            pub fn without(self, other: Self) -> Self {
                Self { bits: self.bits & !other.bits }
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self { bits: self.bits & other.bits }
            }
        }

        impl $crate::declare::ir::IntoAttr for $name {
            fn into_attr(self, cx: &$crate::declare::ir::Context) -> $crate::declare::ir::Attr {
                $crate::declare::ir::Declared::intern(self, cx)
            }
        }

        $crate::__property_kind!(
            $name,
            concat!("a `#", $mnemonic, "<…>` with any of" $(, " `", $keyword, "`")+),
            $name,
            |cx, attr| attr.get(cx).copied(),
            [$crate::declare::ir::Spelling::Parameters($mnemonic)],
            [|cx| $crate::declare::ir::Declared::intern($name { bits: 0 }, cx)]
        );
    )*};
}

/// The syntax of a set of flags.
pub struct FlagSet {
    pub separator: &'static str,
    pub keywords: &'static [(&'static str, i64)],
}

impl FlagSet {
    /// `<a, b>`
    pub fn read(&self, r: &mut Reader) -> Result<u32> {
        r.expect("<")?;
        let bits = self.read_bare(r)?;
        r.expect(">")?;
        Ok(bits)
    }

    pub fn read_bare(&self, r: &mut Reader) -> Result<u32> {
        let mut bits = r.keyword_of(self.keywords)?;
        while r.eat(self.separator.trim()) {
            bits |= r.keyword_of(self.keywords)?;
        }
        Ok(bits as u32)
    }

    pub fn write(&self, w: &mut Writer, bits: u32) {
        w.text("<").text(&self.text(bits)).text(">");
    }

    /// The keywords for these flags, with separators between them.
    pub fn text(&self, bits: u32) -> String {
        let mut left = i64::from(bits);
        let mut text = String::new();
        for &(keyword, flags) in self.keywords {
            if left & flags == flags && (flags != 0 || bits == 0) {
                text.push_str(if text.is_empty() { "" } else { self.separator });
                text.push_str(keyword);
                left &= !flags;
            }
        }
        text
    }
}

/// Declares an enum that is stored as a dialect attribute, such as `#vector.kind<add>`, whose text after
/// the name is the template. It is a kind of property. Its dialect lists its `SCHEMA` among its records.
#[macro_export]
macro_rules! choices {
    ($(#[doc = $summary:literal] $name:ident = $mnemonic:literal, $template:literal { $($case:ident: $keyword:literal),+ $(,)? })*) => {$(
        #[doc = $summary]
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum $name { $($case),+ }

        impl $name {
            pub const SCHEMA: $crate::declare::records::Schema = $crate::declare::records::Schema {
                name: $mnemonic,
                summary: $summary,
                fields: &[$crate::declare::records::Field {
                    name: "value",
                    holds: &$crate::declare::records::Holds::Keyword(concat!($($keyword, " "),+)),
                    optional: false,
                }],
                template: Some($template),
                ..$crate::declare::records::Schema::PLAIN
            };
            const KEYWORDS: &[&str] = &[$($keyword),+];

            pub fn keyword(self) -> &'static str {
                Self::KEYWORDS[self as usize]
            }

            pub fn from_keyword(keyword: &str) -> Option<Self> {
                Self::KEYWORDS.iter().position(|&other| other == keyword).map(|index| [$(Self::$case),+][index])
            }
        }

        impl $crate::declare::ir::IntoAttr for $name {
            fn into_attr(self, cx: &$crate::declare::ir::Context) -> $crate::declare::ir::Attr {
                $crate::declare::records::Record::from_keyword(cx, $mnemonic, self.keyword())
                    .unwrap_or_else(|| cx.string_attr(cx.name(self.keyword())))
            }
        }

        $crate::__property_kind!(
            $name, concat!("a `#", $mnemonic, "` with one of" $(, " `", $keyword, "`")+), $name,
            |cx, attr| $name::from_keyword($crate::declare::records::Record::named(cx, attr, $mnemonic)?.keyword(cx)?),
            [$crate::declare::ir::Spelling::Parameters($mnemonic)], []
        );
    )*};
}
