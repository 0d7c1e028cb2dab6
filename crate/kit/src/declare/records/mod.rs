//! Attributes that are a list of named fields, declared as data.
//!
//! All of them share one Rust type, one check, one reader and one writer, so that a dialect can
//! have dozens at the cost of their tables.

mod syntax;

use std::any::Any;

use irlab_ir::{Element, Kind, KindDef, Parameters, Sort};
use irlab_syntax::Alias;

use super::FlagSet;
use crate::prelude::*;
pub use syntax::{read_unsigned, write_unsigned};

/// Declares kinds of [`Record`], and lists them as `RECORDS`.
///
/// ```
/// # use irlab_kit::{declare::records::Holds::*, records};
/// records! {
///     /// `#demo.point<x = 1, label = "a">`, which gets an alias.
///     "demo.point" { x: Signed, label?: Text } aliased: true;
///     /// `#demo.range<1 to 9>`
///     "demo.range" { low: Signed, high: Signed } template: Some("<$ to $>");
/// }
/// ```
///
/// A field with `?` may be left out. Other members of the [`Schema`] follow the braces.
#[macro_export]
macro_rules! records {
    ($(
        $(#[doc = $doc:literal])+
        $name:literal { $($field:ident $(? $($optional:lifetime)?)?: $holds:expr),* $(,)? } $($member:ident: $value:expr),*;
    )*) => {
        pub const RECORDS: &[$crate::declare::records::Schema] = &[$($crate::declare::records::Schema {
            name: $name,
            summary: concat!($($doc),+),
            fields: &[$($crate::declare::records::Field {
                name: stringify!($field),
                holds: &$holds,
                optional: $crate::__or!($(true $($optional)?)?, false),
            }),*],
            $($member: $value,)*
            ..$crate::declare::records::Schema::PLAIN
        }),*];
    };
}

/// The interface of a dialect that has records. [`dialect_of`] defines them.
pub struct Records(pub &'static [&'static [Schema]]);

/// The definition of one kind of record.
pub struct Schema {
    pub name: &'static str,
    pub summary: &'static str,
    pub fields: &'static [Field],
    /// The text after the name, with a `$` for each field. Without it, that is `<a = 1, b = 2>`.
    pub template: Option<&'static str>,
    /// It is written under an alias, which is its name without the dialect.
    pub aliased: bool,
    /// With no field present, it is written without brackets.
    pub may_be_bare: bool,
    pub check: Option<fn(&Context, &Record) -> Result>,
}

pub struct Field {
    pub name: &'static str,
    pub holds: &'static Holds,
    pub optional: bool,
}

/// What a field can hold. An optional number that is zero counts as absent.
pub enum Holds {
    Boolean,
    /// An unsigned integer of so many bits.
    Unsigned(u32),
    /// An unsigned integer for which zero differs from absence.
    Count,
    Signed,
    /// One of these words, which have spaces between them. The first is zero.
    Keyword(&'static str),
    Flags(FlagSet),
    /// Any word with this prefix.
    Prefixed(&'static str),
    /// A string attribute.
    Text,
    /// A string attribute that a `:` may follow, since no type can.
    UntypedText,
    /// An attribute that passes the test. The text completes "must be …".
    Such(&'static str, fn(&Context, Attr) -> bool),
    /// An attribute of the named kind, which may be written without that name.
    Nested(&'static str),
    /// Any number of these, with commas between them.
    Several(&'static Holds),
    /// The same, in braces.
    Braced(&'static Holds),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Number(u64),
    Word(Name),
    Attr(Attr),
}

/// The parameters of an attribute that [`records!`](crate::records) declared.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Record {
    kind: Kind,
    /// Each with the number of its field, in that order.
    items: Vec<(usize, Item)>,
}

impl Schema {
    pub const PLAIN: Self = Self {
        name: "",
        summary: "",
        fields: &[],
        template: None,
        aliased: false,
        may_be_bare: false,
        check: None,
    };

    pub(super) fn define(&'static self, cx: &Context) {
        const ALIAS: Alias = Alias {
            name: |cx, element| Some(element.def(cx).interfaces.get::<Schema>()?.name.split_once('.')?.1),
        };
        let mut def = KindDef::new(Sort::Attr, self.name.into(), self.summary.trim().into());
        def.interfaces.declare(self);
        def.interfaces.declare(&AttrSyntax { read: syntax::read, write: syntax::write });
        if self.aliased {
            def.interfaces.declare(&ALIAS);
        }
        cx.define_kind(def);
    }

    fn of(cx: &Context, kind: Kind) -> &Schema {
        kind.def(cx).interfaces.get().unwrap_or(&Self::PLAIN)
    }

    fn keywords(&self) -> impl Iterator<Item = &'static str> + use<> {
        let first = self.fields.first().map(|field| field.holds);
        let words = if let Some(Holds::Keyword(words)) = first { *words } else { "" };
        words.split_whitespace()
    }
}

impl Holds {
    fn check(&self, cx: &Context, field: &str, attr: Attr) -> Result {
        let wanted = match *self {
            Holds::Text | Holds::UntypedText if attr.string(cx).is_none() => message!("a string"),
            Holds::Such(summary, accepts) if !accepts(cx, attr) => message!("{}", summary),
            Holds::Nested(name) if attr.def(cx).name != name => message!("a `#{}`", name),
            Holds::Several(each) | Holds::Braced(each) => return each.check(cx, field, attr),
            _ => return Ok(()),
        };
        bail!("invalid kind of attribute: `{}` must be {}, but is {}", field, wanted, attr)
    }
}

impl Record {
    /// The parameters of `attr`, if it is a record of the kind with this name.
    pub fn named<'c>(cx: &'c Context, attr: Attr, name: &str) -> Option<&'c Record> {
        attr.get::<Record>(cx).filter(|record| record.kind.def(cx).name == name)
    }

    /// The record of a kind whose only field is a keyword, if this is one of those.
    pub fn from_keyword(cx: &Context, name: &str, keyword: &str) -> Option<Attr> {
        let kind = cx.kind(Sort::Attr, name)?;
        let number = Schema::of(cx, kind).keywords().position(|word| word == keyword)?;
        Some(Record { kind, items: vec![(0, Item::Number(number as u64))] }.intern(cx))
    }

    /// The record of a kind whose fields hold one attribute each.
    pub fn from_attrs(cx: &Context, name: &str, attrs: &[Attr]) -> Result<Attr> {
        let kind = cx.kind(Sort::Attr, name).filter(|&kind| {
            Schema::of(cx, kind)
                .fields
                .get(attrs.len()..)
                .is_some_and(|rest| rest.iter().all(|field| field.optional))
        });
        let Some(kind) = kind else {
            bail!("`#{}` is not a record of {}", name, count(attrs.len(), "field"))
        };
        Record { kind, items: attrs.iter().map(|&attr| Item::Attr(attr)).enumerate().collect() }.checked(cx)
    }

    /// The keyword in the first field.
    pub fn keyword(&self, cx: &Context) -> Option<&'static str> {
        self.keyword_at(cx, 0)
    }

    pub fn keyword_at(&self, cx: &Context, field: usize) -> Option<&'static str> {
        let (Item::Number(number), Holds::Keyword(words)) =
            (self.at(field).next()?, Schema::of(cx, self.kind).fields[field].holds)
        else {
            return None;
        };
        words.split_whitespace().nth(number as usize)
    }

    /// The attribute in the named field.
    pub fn attr(&self, cx: &Context, field: &str) -> Option<Attr> {
        self.attrs(cx, field).next()
    }

    pub fn attrs(&self, cx: &Context, field: &str) -> impl Iterator<Item = Attr> {
        let index = Schema::of(cx, self.kind).fields.iter().position(|other| other.name == field);
        self.at(index.unwrap_or(usize::MAX)).filter_map(Item::attr)
    }

    fn at(&self, index: usize) -> impl Iterator<Item = Item> {
        self.items.iter().filter(move |item| item.0 == index).map(|item| item.1)
    }
}

impl Item {
    fn attr(self) -> Option<Attr> {
        if let Item::Attr(attr) = self { Some(attr) } else { None }
    }
}

/// Each record has the kind of its schema, so these name none.
impl Declared for Record {
    type Handle = Attr;
    const SORT: Sort = Sort::Attr;
    const NAME: &'static str = "";
    const SUMMARY: &'static str = "";
    const INTERFACES: &'static [&'static dyn Any] = &[];
}

impl Parameters for Record {
    fn kind(&self, _: &Context) -> Kind {
        self.kind
    }

    fn check(&self, cx: &Context) -> Result {
        let schema = Schema::of(cx, self.kind);
        for &(index, item) in &self.items {
            let Field { name, holds, .. } = schema.fields[index];
            if let Some(attr) = item.attr() {
                holds.check(cx, name, attr)?;
            }
        }
        if let Some(check) = schema.check {
            check(cx, self)?;
        }
        Ok(())
    }

    fn ty(&self) -> Option<Type> {
        None
    }

    fn each_element(&self, visit: &mut dyn FnMut(Element)) {
        for attr in self.items.iter().filter_map(|(_, item)| item.attr()) {
            visit(attr.into());
        }
    }

    fn rebuilt(&self, cx: &Context, map: &mut dyn FnMut(Element) -> Element) -> Option<Result<Element>> {
        let mut copy = self.clone();
        for (_, item) in &mut copy.items {
            if let Item::Attr(attr) = item {
                irlab_ir::Parameter::replace(attr, map);
            }
        }
        Some(copy.checked(cx).map(Element::Attr))
    }

    fn digest(&self) -> u64 {
        irlab_ir::digest("", self)
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}
