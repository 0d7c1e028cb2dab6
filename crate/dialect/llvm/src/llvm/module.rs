//! What a module says to the linker and the loader.

use irlab_kit::declare::records::Record;

use super::*;

keywords! {
    /// how the linker picks among sections of one name
    Selection: 64 { Any: "any", ExactMatch: "exactmatch", Largest: "largest", NoDeduplicate: "nodeduplicate", SameSize: "samesize" }
}

families! {
    /// Lists functions that run by themselves, each with a priority and a symbol that it belongs to.
    Structors {
        properties: { priorities: Int32s, data: Array }
        verify_symbols: verify_structors,
    }
}

ops! {
    /// The functions that run before the program.
    GlobalCtors = "llvm.mlir.global_ctors": Structors {
        properties: { ctors: FlatSymbolRefs }
        format: "`ctors` `=` $ctors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict",
    }

    /// The functions that run after the program.
    GlobalDtors = "llvm.mlir.global_dtors": Structors {
        properties: { dtors: FlatSymbolRefs }
        format: "`dtors` `=` $dtors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict",
    }

    /// Holds comdat selectors.
    Comdat = "llvm.comdat": Symbol + SymbolTable + NoTerminator {
        properties: { sym_name: SymbolName }
        regions: { body: OneBlock }
        format: "$sym_name $body attr-dict",
        verify_regions: verify_selectors,
    }

    /// Names a group of symbols of which the linker keeps one copy, and says which.
    ComdatSelector = "llvm.comdat_selector": Symbol {
        properties: { sym_name: SymbolName, comdat: Selection }
        format: "$sym_name $comdat attr-dict",
    }

    /// Options for the linker.
    LinkerOptions = "llvm.linker_options" {
        properties: { options: Strings }
        format: "$options attr-dict",
        verify: verify_module_level,
    }

    /// Facts about the whole module, each with the way to merge it with those of another.
    ModuleFlags = "llvm.module_flags" {
        properties: { flags: ModuleFlagList }
        format: "$flags attr-dict",
        verify: verify_module_level,
    }
}

pub(super) fn verify_module_level(ir: &Ir, op: Op) -> Result {
    let is_module =
        |parent: Op| parent.has(ir, Trait::SymbolTable) && parent.has(ir, Trait::IsolatedFromAbove);
    ensure!(op.parent(ir).is_none_or(is_module), "must appear at the module level");
    Ok(())
}

/// Checks the `comdat` of a function or a global.
pub(super) fn verify_comdat(ir: &Ir, op: Op, symbols: &mut Symbols) -> Result {
    let Some(name) = op.attribute(ir, "comdat") else { return Ok(()) };
    let selector = name.get(ir).and_then(|name| symbols.resolve(ir, op, name));
    ensure!(
        selector.is_some_and(|it| it.is::<ComdatSelector>(ir)),
        "expected comdat symbol, which {} is not",
        name
    );
    Ok(())
}

fn verify_selectors(ir: &Ir, comdat: Comdat) -> Result {
    let body = comdat.body(ir);
    ensure!(
        body.blocks(ir).all(|block| block.argument_slice(ir).is_empty()),
        "region should have no arguments"
    );
    match body.ops(ir).find(|op| !op.is::<ComdatSelector>(ir)) {
        Some(op) => bail!(at op.span(ir), "only comdat selector symbols can appear in a comdat region"),
        None => Ok(()),
    }
}

fn verify_structors(ir: &Ir, list: Structors, symbols: &mut Symbols) -> Result {
    let names =
        list.property::<Array>(ir, "ctors").or(list.property::<Array>(ir, "dtors")).unwrap_or_default();
    let data = list.data(ir);
    let is_even = names.len() == list.priorities(ir).len() && names.len() == data.len();
    ensure!(is_even, "must have the same number of functions, priorities and data");
    for (&name, &datum) in names.iter().zip(data) {
        let is_valid =
            FlatSymbolRef::decode(ir, datum).is_some() || Record::named(ir, datum, "llvm.zero").is_some();
        ensure!(is_valid, "data element must be a symbol or `#llvm.zero`, not {}", datum);
        let func = name.get(ir).and_then(|name| symbols.resolve(ir, list.op(), name)?.cast::<Func>(ir));
        let Some(func) = func else { bail!("{} does not reference a valid LLVM function", name) };
        ensure!(!func.is_declaration(ir), "{} does not have a definition", name);
    }
    Ok(())
}

/// Checks the form of `llvm.data_layout`, such as `"e-m:e-p:64:64-i64:64-n8:16:32:64-S128"`.
pub(super) fn verify_attribute(ir: &Ir, _: Op, name: &str, value: Attr) -> Result {
    if name != "llvm.data_layout" {
        return Ok(());
    }
    let Some(layout) = value.string(ir) else { bail!("expected `llvm.data_layout` to be a string") };
    let is_numbers = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b':');
    for part in layout.text(ir).split('-').filter(|_| !layout.bytes(ir).is_empty()) {
        let (key, rest) = part.split_at_checked(1).unwrap_or_default();
        let is_valid = match key {
            "e" | "E" => rest.is_empty(),
            "m" => matches!(rest.as_bytes(), [b':', style] if b"elomxwa".contains(style)),
            "i" | "f" | "v" | "a" | "p" => {
                rest.contains(':') && is_numbers(rest.trim_start_matches(['u', 'e']))
            }
            "n" | "F" => !rest.is_empty() && is_numbers(rest.trim_start_matches(['i', 'n'])),
            "S" | "P" | "A" | "G" => !rest.is_empty() && is_numbers(rest),
            _ => key == "s",
        };
        ensure!(is_valid, "has an invalid data layout descriptor: `{}` is no specification", part);
    }
    Ok(())
}
