//! The global symbols that are not functions.

use super::syntax::*;
use super::*;

families! {
    /// A symbol that the linker sees.
    Linked: IsolatedFromAbove + Symbol {
        properties: {
            sym_name: SymbolName,
            linkage: Linkage,
            link_visibility as "visibility_": VisibilityOrDefault,
            dso_local: Flag,
        }
    }

    /// A symbol whose value a region of constant ops may compute.
    Initialized: Linked {
        properties: { unnamed_addr: Optional(UnnamedAddr), thread_local as "thread_local_": Flag }
        regions: { initializer: AtMostOneBlock }
        terminator: Return,
    }
}

ops! {
    /// Defines or declares a global variable.
    Global = "llvm.mlir.global": Initialized {
        properties: {
            global_type: TypeValue,
            constant: Flag,
            externally_initialized: Flag,
            value: Optional(AnyAttr),
            alignment: Optional(Int64),
            addr_space: AddressSpace,
            section: Optional(Str),
            comdat: Optional(NestedSymbolRef),
            dbg_exprs: Optional(GlobalVariables),
            target_specific_attrs: Optional(Array),
        }
        syntax: (parse_global, print_global),
        verify: verify_global,
        verify_regions: verify_initial_value,
        verify_symbols: verify_comdat,
    }

    /// A second name for the address that its region gives.
    Alias = "llvm.mlir.alias": Initialized {
        properties: { alias_type: TypeValue }
        regions: { initializer: OneBlock }
        syntax: (parse_alias, print_alias),
        verify: verify_alias,
        verify_regions: verify_aliased,
    }

    /// A function whose address a resolver picks when the program is loaded.
    IFunc = "llvm.mlir.ifunc": Linked {
        properties: {
            i_func_type: TypeValue,
            resolver: FlatSymbolRef,
            resolver_type: TypeValue,
            address_space: AddressSpace,
            unnamed_addr: UnnamedAddrOrNone,
        }
        format: "custom<Symbol>($linkage, $visibility_, $unnamed_addr, $sym_name) \
                 `:` $i_func_type `,` $resolver_type $resolver attr-dict",
        implements: irlab_syntax::CustomDirectives(&[("Symbol", irlab_syntax::Syntax { parse: parse_symbol, print: print_symbol })]),
        verify: verify_definition_linkage,
        verify_symbols: verify_resolver,
    }
}

impl Global {
    /// A variable with external linkage and no value.
    pub fn new(name: Name, ty: Type) -> Draft<Self> {
        Self::draft().sym_name(string(name)).global_type(type_attr(ty))
    }
}

impl Initialized {
    /// The value that its region gives.
    pub fn computed(self, ir: &Ir) -> Option<Value> {
        self.initializer(ir).entry(ir)?.last(ir)?.cast::<Return>(ir)?.value(ir)
    }
}

/// `internal constant @name(value) comdat(@a::@b) {…} : type {…}`
fn parse_global(p: &mut Parser, state: &mut OpState) -> Result {
    parse_symbol(p, state)?;
    p.expect("(")?;
    let value = if p.at(")") { None } else { Some(p.attr()?) };
    if let Some(value) = value {
        state.set(p.cx, "value", value);
    }
    p.expect(")")?;
    parse_comdat(p, state)?;
    p.attr_dict(state)?;
    if p.eat(":") {
        return parse_initializer(p, state, "global_type");
    }
    let Some(text) = value.and_then(|value| value.string(p.cx)) else {
        return Err(p.expected("`:` and a type, which can only be omitted for string globals"));
    };
    state.set(p.cx, "global_type", type_attr(string_type(p.cx, text)).into_attr(p.cx));
    p.absent_region(state);
    Ok(())
}

/// `type {…}`
fn parse_initializer(p: &mut Parser, state: &mut OpState, property: &str) -> Result {
    parse_type_property(p, state, property)?;
    ensure!(!p.at(","), at p.span(), "expected only one type");
    if p.at("{") {
        return p.region(state, &[]).map(drop);
    }
    p.absent_region(state);
    Ok(())
}

fn print_initializer(p: &mut Printer, ir: &Ir, symbol: Initialized, ty: Type) {
    p.put(" : ").put(ty);
    if !symbol.initializer(ir).is_empty(ir) {
        p.put(" ").region(symbol.initializer(ir), RegionStyle::Terminated);
    }
}

fn print_global(p: &mut Printer, ir: &Ir, global: Global) {
    let value = global.value(ir);
    print_symbol(p, ir, global.op());
    p.put("(").put(value.as_slice()).put(")");
    print_comdat(p, ir, global.op());
    // Unlike `attr_dict`, this shows `addr_space` even if it has its default.
    let shown = shown_with_symbol(&["value", "comdat", "global_type"]);
    let properties = global.def(ir).properties.iter().zip(global.properties(ir));
    let properties = properties.filter(|(property, _)| !shown.contains(&&*property.name));
    let properties = properties.filter_map(|(property, &value)| Some((ir.name(&*property.name), value?)));
    p.put(" ").put(ir.dictionary(properties.chain(global.attributes(ir).iter().copied()).collect()));
    if value.is_none_or(|value| value.string(ir).is_none()) {
        print_initializer(p, ir, *global, global.global_type(ir));
    }
}

/// `internal @name {…} : type {…}`
fn parse_alias(p: &mut Parser, state: &mut OpState) -> Result {
    parse_symbol(p, state)?;
    p.attr_dict(state)?;
    p.expect(":")?;
    parse_initializer(p, state, "alias_type")
}

fn print_alias(p: &mut Printer, ir: &Ir, alias: Alias) {
    print_symbol(p, ir, alias.op());
    p.attr_dict(alias.op(), &shown_with_symbol(&["alias_type"]));
    print_initializer(p, ir, *alias, alias.alias_type(ir));
}

fn verify_type(ir: &Ir, ty: Type) -> Result {
    let is_valid = is_outwardly_compatible(ir, ty) && !is_immaterial(ir, ty);
    ensure!(is_valid, "expects a valid element type for an LLVM global, not {}", ty);
    Ok(())
}

fn is_zero(cx: &Context, value: Attr) -> bool {
    let mut pending = vec![value];
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(value) = pending.pop() {
        if let Some(ArrayAttr { elements }) = value.get(cx) {
            pending.extend(elements.iter().filter(|&&element| seen.insert(element)));
        } else if let Some(sparse) = value.get::<SparseElementsAttr>(cx) {
            pending.push(sparse.values);
        } else if let Some(dense) = value.get::<DenseElementsAttr>(cx) {
            let floats = dense.floats(cx).map(|mut floats| floats.all(Float::is_zero));
            if !floats.unwrap_or_else(|| dense.data.iter().all(|&byte| byte == 0)) {
                return false;
            }
        } else if !value.int(cx).is_some_and(Int::is_zero) && !value.float(cx).is_some_and(Float::is_zero) {
            return false;
        }
    }
    true
}

fn verify_global(ir: &Ir, global: Global) -> Result {
    let ty = global.global_type(ir);
    let value = global.value(ir);
    let linkage = global.linkage(ir);
    verify_type(ir, ty)?;
    verify_module_level(ir, global.op())?;
    if let Some(text) = value.and_then(|value| value.string(ir)) {
        verify_string(ir, text, ty)?;
    }
    if let Some(target) = ty.get::<TargetType>(ir) {
        ensure!(target.is_spirv(ir), "has a target extension type that cannot be used in a global");
        ensure!(
            value.is_none(),
            "with a target extension type can only be initialized with a zero-initializer"
        );
    }
    ensure!(
        linkage != "common" || value.is_none_or(|value| is_zero(ir, value)),
        "expected zero value for `common` linkage"
    );
    ensure!(linkage != "appending" || ty.is::<ArrayType>(ir), "expected array type for `appending` linkage");
    let is_aligned = global.alignment(ir).is_none_or(|alignment| (alignment as u64).is_power_of_two());
    ensure!(is_aligned, "has an alignment that is not a power of 2");
    Ok(())
}

/// The type that the region gives. It must do nothing else.
fn computed_type(ir: &Ir, symbol: Initialized) -> Result<Type> {
    let Some(value) = symbol.computed(ir) else { bail!("initializer region cannot return void") };
    if let Some(op) = symbol.initializer(ir).ops(ir).find(|op| !op.is_effect_free(ir)) {
        bail!(at op.span(ir), "ops with side effects are not allowed in initializers");
    }
    Ok(value.ty(ir))
}

fn verify_initial_value(ir: &Ir, global: Global) -> Result {
    if !global.initializer(ir).is_empty(ir) {
        let found = computed_type(ir, *global)?;
        let wanted = global.global_type(ir);
        ensure!(found == wanted, "initializer region type {} does not match global type {}", found, wanted);
        ensure!(global.value(ir).is_none(), "cannot have both initializer value and region");
    }
    Ok(())
}

fn verify_definition_linkage(ir: &Ir, symbol: Linked) -> Result {
    let linkage = symbol.linkage(ir);
    let is_unfit = matches!(linkage, "appending" | "extern_weak" | "common")
        || linkage == "available_externally" && symbol.is::<IFunc>(ir);
    ensure!(!is_unfit, "cannot have `{}` linkage", linkage);
    Ok(())
}

fn verify_alias(ir: &Ir, alias: Alias) -> Result {
    verify_type(ir, alias.alias_type(ir))?;
    verify_definition_linkage(ir, **alias)
}

fn verify_aliased(ir: &Ir, alias: Initialized) -> Result {
    let ty = computed_type(ir, alias)?;
    ensure!(ty.is::<PointerType>(ir), "initializer region must always return a pointer, not {}", ty);
    Ok(())
}

/// The symbol whose address an alias takes.
pub(super) fn aliased(ir: &Ir, alias: Alias, symbols: &mut Symbols) -> Option<Op> {
    let address = alias.initializer(ir).ops(ir).find_map(|op| op.cast::<AddressOf>(ir))?;
    symbols.resolve(ir, alias.op(), address.global_name(ir))
}

fn verify_resolver(ir: &Ir, ifunc: IFunc, symbols: &mut Symbols) -> Result {
    let mut symbol = symbols.resolve(ir, ifunc.op(), ifunc.resolver(ir));
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(alias) = symbol.filter(|&symbol| seen.insert(symbol)).and_then(|symbol| symbol.cast(ir)) {
        symbol = aliased(ir, alias, symbols);
    }
    let Some(resolver) = symbol.and_then(|symbol| symbol.cast::<Func>(ir)) else {
        bail!("must have a function resolver")
    };
    let is_defined = !resolver.is_declaration(ir) && resolver.linkage(ir) != "available_externally";
    ensure!(is_defined, "resolver must be a definition");
    ensure!(resolver.function_type(ir).result.is::<PointerType>(ir), "resolver must return a pointer");
    let wanted = pointer_type(ir, ifunc.address_space(ir));
    ensure!(ifunc.resolver_type(ir) == wanted, "resolver has incorrect type: it must be {}", wanted);
    Ok(())
}
