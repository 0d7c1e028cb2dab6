//! Facts about the target, as attributes that hold for all inside the op that has them.

mod layout;

use irlab_ir::{Element, VerifyAttribute};
use irlab_kit::prelude::*;

pub use layout::{DataLayout, Footprint, TypeLayout, VerifyLayoutEntry};

pub fn dialect() -> Dialect {
    const KINDS: &[fn(&Context) -> irlab_ir::Kind] = &[
        Entry::define,
        Spec::define,
        Map::define,
        SystemSpec::define,
        DeviceSpec::define,
        FunctionPointerAlignment::define,
    ];
    dialect_of(
        "dlti",
        "Data layout and other facts about the target.",
        &[],
        KINDS,
        &[&VerifyAttribute(verify_attribute)],
    )
}

/// The syntax of a list of entries: `<i32 = 4, "key" = 1>`.
macro_rules! entry_list {
    ($list:ident) => {
        AttrSyntax {
            read: |r, _| $list { entries: r.list("<", ">", read_listed)? }.checked(r.cx),
            write: |w, attr| write_entries(w, attr.get::<$list>(w.cx).map_or(&[], |list| &list.entries)),
        }
    };
}

attributes! {
    /// A value for a key.
    Entry = "dlti.dl_entry" {
        /// A string, or a type as an attribute.
        key: Attr,
        value: Attr,
    } implements(AttrSyntax { read: read_entry, write: write_entry });
    /// The sizes and alignments of types, and other facts of the data layout.
    Spec = "dlti.dl_spec" { entries: List<Attr> } check(check_spec) implements(entry_list!(Spec), DescribesTypes);
    /// Any facts, by key.
    Map = "dlti.map" { entries: List<Attr> } check(check_map) implements(entry_list!(Map));
    /// The devices of a system, by name.
    SystemSpec = "dlti.target_system_spec" { entries: List<Attr> } check(check_system) implements(entry_list!(SystemSpec));
    /// Facts about one device.
    DeviceSpec = "dlti.target_device_spec" { entries: List<Attr> } check(check_device) implements(entry_list!(DeviceSpec));
    /// The alignment of pointers to functions.
    FunctionPointerAlignment = "dlti.function_pointer_alignment" { alignment: i64, function_dependent: bool }
        implements(AttrSyntax { read: read_alignment, write: write_alignment });
}

fn entries<'c>(cx: &'c Context, list: &'c [Attr]) -> impl Iterator<Item = &'c Entry> + Clone {
    list.iter().filter_map(|entry| entry.get(cx))
}

fn read_key(r: &mut Reader) -> Result<Attr> {
    match r.token() {
        Token::String => Ok(r.cx.string_attr(r.cx.name(r.string()?))),
        _ if r.at_type() => TypeAttr { value: r.ty()? }.checked(r.cx),
        _ if r.at_attr() => Err(r.unexpected(message!("a type or a quoted string as the key"))),
        _ => Err(r.expected("a type or a quoted string as the key")),
    }
}

/// `<i32, 4>`
fn read_entry(r: &mut Reader, _: irlab_ir::Kind) -> Result<Attr> {
    r.expect("<")?;
    let key = read_key(r)?;
    r.expect(",")?;
    let value = r.attr()?;
    r.expect(">")?;
    Entry { key, value }.checked(r.cx)
}

fn write_entry(w: &mut Writer, attr: Attr) {
    if let Some(&Entry { key, value }) = attr.get(w.cx) {
        w.text("<").attr(key).text(", ").attr(value).text(">");
    }
}

/// `i32 = 4`, or a whole entry.
fn read_listed(r: &mut Reader) -> Result<Attr> {
    if r.token() == Token::Hash {
        return r.attr();
    }
    let key = read_key(r)?;
    r.expect("=")?;
    Entry { key, value: r.attr()? }.checked(r.cx)
}

fn write_entries(w: &mut Writer, list: &[Attr]) {
    w.text("<");
    for (index, entry) in entries(w.cx, list).enumerate() {
        w.text(if index == 0 { "" } else { ", " }).attr(entry.key).text(" = ").attr(entry.value);
    }
    w.text(">");
}

/// `<32, function_dependent = true>`
fn read_alignment(r: &mut Reader, _: irlab_ir::Kind) -> Result<Attr> {
    r.expect("<")?;
    let alignment = r.integer()?;
    [",", "function_dependent", "="].into_iter().try_for_each(|text| r.expect(text))?;
    let function_dependent = r.keyword_of(&[("false", 0), ("true", 1)])? == 1;
    r.expect(">")?;
    Ok(FunctionPointerAlignment { alignment, function_dependent }.intern(r.cx))
}

fn write_alignment(w: &mut Writer, attr: Attr) {
    let Some(&FunctionPointerAlignment { alignment, function_dependent }) = attr.get(w.cx) else { return };
    w.text("<").integer(alignment).text(", function_dependent = ").text(if function_dependent {
        "true>"
    } else {
        "false>"
    });
}

fn check_entries(cx: &Context, list: &[Attr], allows_types: bool) -> Result {
    let mut keys = rustc_hash::FxHashSet::default();
    for &entry in list {
        let Some(&Entry { key, .. }) = entry.get(cx) else {
            bail!("expected a `#dlti.dl_entry`, but found {}", entry)
        };
        ensure!(
            allows_types || key.is::<StringAttr>(cx),
            "the keys here must be strings, and {} is a type",
            key
        );
        ensure!(
            key.string(cx).is_none_or(|name| !name.bytes(cx).is_empty()),
            "empty string as DLTI key is not allowed"
        );
        ensure!(keys.insert(key), "repeated DLTI key: {}", key);
    }
    Ok(())
}

fn check_spec(cx: &Context, spec: &Spec) -> Result {
    check_entries(cx, &spec.entries, true)
}

fn check_map(cx: &Context, map: &Map) -> Result {
    check_entries(cx, &map.entries, true)
}

fn check_device(cx: &Context, device: &DeviceSpec) -> Result {
    check_entries(cx, &device.entries, false)
}

fn check_system(cx: &Context, system: &SystemSpec) -> Result {
    let other = entries(cx, &system.entries).find(|entry| !entry.value.is::<DeviceSpec>(cx));
    if let Some(entry) = other {
        bail!("the value for {} must be a `#dlti.target_device_spec`", entry.key);
    }
    check_entries(cx, &system.entries, false)
}

fn verify_attribute(ir: &Ir, op: Op, name: &str, value: Attr) -> Result {
    ensure!(
        [Spec::NAME, Map::NAME, SystemSpec::NAME].contains(&name),
        "has the attribute `{}`, which is not supported by dialect `dlti`",
        name
    );
    ensure!(
        Element::Attr(value).def(ir).name == name,
        "has `{}`, which is expected to be a `#{}` attribute",
        name,
        name
    );
    match value.get::<Spec>(ir) {
        Some(spec) if op.def(ir).is_registered() => layout::verify_spec(ir, op, spec),
        _ => Ok(()),
    }
}
