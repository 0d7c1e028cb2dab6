//! The data layout that a `dlti.dl_spec` describes.

use irlab_dialects::dlti::DataLayout;
use irlab_dialects::llvm::PointerType;
use irlab_dialects::prelude::*;

const NAMED: [(&str, &str); 6] = [
    ("m:", "dlti.mangling_mode"),
    ("P", "dlti.program_memory_space"),
    ("G", "dlti.global_memory_space"),
    ("A", "dlti.alloca_memory_space"),
    ("S", "dlti.stack_alignment"),
    ("n", "dlti.legal_int_widths"),
];

/// A string as it is, or some numbers with colons between them.
fn spell(cx: &Context, attr: Attr) -> Option<String> {
    let dense = || {
        let dense = attr.get::<DenseElementsAttr>(cx)?;
        (0..dense.ty.element_count(cx)?.min(4))
            .map(|index| dense.value(cx, index)?.int(cx)?.to_i64())
            .collect()
    };
    let numbers: Option<Vec<i64>> = attr.int_array(cx, 32).map(Vec::from_iter).or_else(dense);
    let numbers = numbers.or_else(|| Some(vec![attr.int(cx)?.to_i64()?]));
    let numbers = numbers.map(|numbers| numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(":"));
    numbers.or_else(|| Some(attr.string(cx)?.text(cx).into()))
}

/// Such as `E-p0:32:32:32-i64:64`, or nothing if the module says nothing.
pub fn data_layout(ir: &Ir, module: Op) -> String {
    let layout = DataLayout::at(ir, module);
    let order =
        layout.named("dlti.endianness").map(|_| if layout.is_big_endian() { "E" } else { "e" }.to_owned());
    let named =
        NAMED.iter().filter_map(|(key, name)| Some(format!("{key}{}", spell(ir, layout.named(name)?)?)));
    let typed = layout.typed_entries().filter_map(|(ty, entry)| {
        let key = match ty.get::<PointerType>(ir) {
            Some(pointer) => format!("p{}", pointer.address_space),
            None if ty.is::<FloatType>(ir) => format!("f{}", ty.scalar_width(ir)?),
            None => format!("i{}", ty.signless_width(ir)?),
        };
        Some(format!("{key}:{}", spell(ir, entry)?))
    });
    order.into_iter().chain(named).chain(typed).collect::<Vec<_>>().join("-")
}
