//! The attributes of LLVM that are given as text: `"name"` or `["name", "value"]`.

use irlab_kit::prelude::*;

use super::attributes::{OF_PARAMETERS, memory};
use super::text::{joined, quoted};

/// The keywords that take no value.
#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "alwaysinline", "builtin", "cold", "convergent", "coro_elide_safe", "coro_only_destroy_when_complete",
    "disable_sanitizer_instrumentation", "fn_ret_thunk_extern", "hot", "hybrid_patchable", "inlinehint",
    "jumptable", "minsize", "mustprogress", "naked", "nobuiltin", "nocallback", "nocf_check",
    "nocreateundeforpoison", "nodivergencesource", "noduplicate", "nofree", "noimplicitfloat", "noinline",
    "nomerge", "nonlazybind", "noprofile", "norecurse", "noredzone", "noreturn", "nosanitize_bounds",
    "nosanitize_coverage", "nosync", "nounwind", "null_pointer_is_valid", "optdebug", "optforfuzzing",
    "optnone", "optsize", "presplitcoroutine", "readnone", "readonly", "returns_twice", "safestack",
    "sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag",
    "sanitize_numerical_stability", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread",
    "sanitize_type", "shadowcallstack", "skipprofile", "speculatable", "speculative_load_hardening", "ssp",
    "sspreq", "sspstrong", "strictfp", "willreturn", "writeonly",
];

/// The keywords that only a parameter can have, beside those that the dialect has an attribute for.
#[rustfmt::skip]
const OTHERS_OF_PARAMETERS: &[&str] = &[
    "captures", "dead_on_return", "dead_on_unwind", "initializes", "noext", "nofpclass", "swiftasync",
    "swifterror", "swiftself", "writable",
];

/// The bits of `allockind`, from the lowest.
const ALLOCATION_KINDS: [&str; 6] = ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];

/// Writes a keyword whose value is packed into a number, or gives `None` if the number is no such value.
type Unpack = fn(u64) -> Option<String>;

fn unpacker(keyword: &str) -> Option<Unpack> {
    Some(match keyword {
        "alignstack" => |bytes| bytes.is_power_of_two().then(|| format!("alignstack({bytes})")),
        "allockind" => allocation_kind,
        "allocsize" => allocation_size,
        "memory" => memory_effects,
        "uwtable" => |kind| match kind {
            0 => Some(String::new()),
            1 => Some("uwtable(sync)".into()),
            2 => Some("uwtable".into()),
            _ => None,
        },
        "vscale_range" => |bounds| Some(format!("vscale_range({},{})", bounds >> 32, bounds as u32)),
        _ => return None,
    })
}

fn allocation_kind(bits: u64) -> Option<String> {
    let set = ALLOCATION_KINDS.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
    let kinds: Vec<&str> = set.map(|(_, kind)| *kind).collect();
    (1..64).contains(&bits).then(|| format!("allockind(\"{}\")", kinds.join(",")))
}

/// The high half is the argument with the size, and the low half any with the count.
fn allocation_size(halves: u64) -> Option<String> {
    let mut arguments = vec![(halves >> 32) as i64];
    if halves as u32 != u32::MAX {
        arguments.push((halves as u32).into());
    }
    Some(format!("allocsize({})", joined(&arguments, ",")))
}

/// Each kind of memory has two bits, and the fourth is that of all other memory.
fn memory_effects(bits: u64) -> Option<String> {
    let access = |place: u64| ["none", "read", "write", "readwrite"][(bits >> (2 * place) & 3) as usize];
    (bits < 1 << 12).then(|| memory([3, 0, 1, 2, 4, 5].map(access)))
}

/// An integer as C writes it.
fn read_number(text: &str) -> Option<u64> {
    let prefixes = [("0x", 16), ("0X", 16), ("0b", 2), ("0B", 2), ("0o", 8), ("0", 8), ("", 10)];
    prefixes
        .into_iter()
        .find_map(|(prefix, radix)| u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok())
}

/// The attributes of a function or a global, each after a space.
pub fn passthrough(cx: &Context, list: Option<&[Attr]>) -> Result<String> {
    let mut text = String::new();
    for entry in list.unwrap_or_default() {
        let parts = Array::decode(cx, *entry).unwrap_or(std::slice::from_ref(entry));
        let parts: Option<Vec<Name>> = parts.iter().map(|part| part.string(cx)).collect();
        let attribute = match parts.as_deref() {
            Some(&[name]) => attribute(cx, name, cx.name(""))?,
            Some(&[name, value]) => attribute(cx, name, value)?,
            _ => bail!("expected a string or a pair of strings as an attribute of LLVM, not {}", *entry),
        };
        text += &super::text::spaced(&attribute);
    }
    Ok(text)
}

fn attribute(cx: &Context, name: Name, value: Name) -> Result<String> {
    let keyword = &*name.text(cx);
    let has_value = !value.bytes(cx).is_empty();
    let unfit = || error!("the LLVM attribute `{}` cannot have the value `{}`", name, value);
    if FLAGS.contains(&keyword) {
        return if has_value { Err(unfit()) } else { Ok(keyword.into()) };
    }
    if let Some(unpack) = unpacker(keyword) {
        if !has_value {
            ensure!(keyword == "uwtable", "the LLVM attribute `{}` expects a value", name);
            return Ok(keyword.into());
        }
        // With a value that is no number, it is a string like any other, as it is to MLIR.
        if let Some(number) = read_number(&value.text(cx)) {
            return unpack(number).ok_or_else(unfit);
        }
    } else if OF_PARAMETERS.contains(&keyword) || OTHERS_OF_PARAMETERS.contains(&keyword) {
        bail!("the LLVM attribute `{}` is for parameters, and cannot be passed through", name);
    }
    let key = quoted(name.bytes(cx));
    Ok(if has_value { format!("{key}={}", quoted(value.bytes(cx))) } else { key })
}
