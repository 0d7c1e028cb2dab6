//! The addresses of global symbols and of blocks.

use irlab_kit::declare::records::Record;

use super::rules::*;
use super::*;

families! {
    /// An address that is known when the program is linked.
    Address: ConstantLike { results: { res: Pointer } }
}

ops! {
    /// The address of a global variable or a function.
    AddressOf = "llvm.mlir.addressof": Address {
        properties: { global_name: FlatSymbolRef }
        format: "$global_name attr-dict `:` type($res)",
        verify_symbols: verify_address,
        fold: |f, op: Op| op.attribute(f, "global_name").map(Folded::from),
    }

    /// The address of something in this library that acts as the named function.
    DsoLocalEquivalent = "llvm.dso_local_equivalent": Address {
        properties: { function_name: FlatSymbolRef }
        format: "$function_name attr-dict `:` type($res)",
        verify_symbols: verify_equivalent,
        fold: |f: &Folder, op: Op| Some(Record::from_attrs(f, Self::NAME, &[op.attribute(f, "function_name")?]).ok()?.into()),
    }

    /// The address of the block that has a tag.
    BlockAddress = "llvm.blockaddress": Address {
        properties: { block_addr: BlockAddressAttr }
        format: "$block_addr attr-dict `:` type($res)",
        verify_symbols: verify_block_address,
        fold: |f, op: BlockAddress| Some(op.block_addr(f).into()),
    }
}

impl AddressOf {
    pub fn new(pointer: Type, name: Name) -> Draft<Self> {
        Self::draft().global_name(symbol_ref(name)).result(pointer)
    }
}

fn verify_address(ir: &Ir, address: AddressOf, symbols: &mut Symbols) -> Result {
    let name = address.global_name(ir);
    let ty = address.res(ir).ty(ir);
    let wanted = match symbols.resolve(ir, address.op(), name) {
        Some(symbol) if let Some(global) = symbol.cast::<Global>(ir) => {
            pointer_type(ir, global.addr_space(ir))
        }
        Some(symbol) if let Some(alias) = symbol.cast::<Alias>(ir) => {
            alias.computed(ir).map_or(ty, |value| value.ty(ir))
        }
        Some(symbol) if symbol.is::<Func>(ir) || symbol.is::<IFunc>(ir) => ty,
        _ => bail!("must reference an LLVM global, alias, function or ifunc, which `@{}` is not", name.root),
    };
    ensure!(ty == wanted, "must be in the address space of `@{}`: {}, not {}", name.root, wanted, ty);
    Ok(())
}

fn verify_equivalent(ir: &Ir, address: DsoLocalEquivalent, symbols: &mut Symbols) -> Result {
    let mut symbol = symbols.resolve(ir, address.op(), address.function_name(ir));
    if let Some(alias) = symbol.and_then(|symbol| symbol.cast(ir)) {
        symbol = aliased(ir, alias, symbols);
        ensure!(
            symbol.is_none_or(|symbol| !symbol.is::<Global>(ir)),
            "must reference an alias to a function"
        );
        return Ok(());
    }
    let Some(func) = symbol.and_then(|symbol| symbol.cast::<Func>(ir)) else {
        bail!("must reference a global defined by `llvm.func` or `llvm.mlir.alias`")
    };
    ensure!(func.linkage(ir) != "extern_weak", "cannot reference a function with `extern_weak` linkage");
    Ok(())
}

fn verify_block_address(ir: &Ir, address: BlockAddress, symbols: &mut Symbols) -> Result {
    let field = |name| address.block_addr(ir).get::<Record>(ir)?.attr(ir, name);
    let func =
        field("function").and_then(|name| symbols.resolve(ir, address.op(), name.get(ir)?)?.cast::<Func>(ir));
    let Some(func) = func else { bail!("must reference a function defined by `llvm.func`") };
    let mut tags = func.body(ir).ops(ir).filter_map(|op| op.cast::<BlockTag>(ir));
    ensure!(
        tags.any(|op| Some(op.tag(ir)) == field("tag")),
        "expects an existing block label target in the referenced function"
    );
    Ok(())
}
