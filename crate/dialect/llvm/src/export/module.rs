//! The module and its globals.

use irlab_ir::View;
use irlab_kit::declare::records::Record;
use irlab_kit::prelude::*;

use super::Exporter;
use super::constants::{Known, UNDEF, ZERO};
use super::passthrough::passthrough;
use super::text::{address_space, flag, identifier, quoted, spaced};
use crate::llvm::{self, PointerType, UnnamedAddr, Visibility};

/// The attributes of a module that hold strings, and the lists of metadata that those go to.
const LISTS: [(&str, &str); 3] = [
    ("llvm.ident", "llvm.ident"),
    ("llvm.commandline", "llvm.commandline"),
    ("llvm.dependent_libraries", "llvm.dependent-libraries"),
];

/// What every symbol says first: ` internal dso_local hidden`.
pub fn linkage(linkage: &str, is_local: bool, visibility: Visibility) -> String {
    flag(linkage != "external", linkage) + &flag(is_local, "dso_local") + &spaced(visibility.keyword())
}

pub fn unnamed_address(kind: Option<UnnamedAddr>) -> String {
    spaced(kind.map_or("", UnnamedAddr::keyword))
}

/// `comdat($name)`
pub fn comdat(cx: &Context, selector: &SymbolRefAttr) -> String {
    format!("comdat({})", identifier(cx, '$', *selector.nested.last().unwrap_or(&selector.root)))
}

/// `@name = internal`. A declaration of a variable must say even its default linkage.
fn symbol(ir: &Ir, symbol: llvm::Linked, is_declaration: bool) -> String {
    let name = identifier(ir, '@', symbol.sym_name(ir));
    let external = flag(is_declaration && symbol.linkage(ir) == "external", "external");
    let linkage = linkage(symbol.linkage(ir), symbol.dso_local(ir), symbol.link_visibility(ir));
    format!("{name} ={external}{linkage}")
}

/// `@name = internal thread_local unnamed_addr`
fn variable(ir: &Ir, variable: llvm::Initialized, is_declaration: bool) -> String {
    symbol(ir, *variable, is_declaration)
        + &flag(variable.thread_local(ir), "thread_local")
        + &unnamed_address(variable.unnamed_addr(ir))
}

/// The strings in an attribute of the module.
fn strings(ir: &Ir, module: Op, name: &str) -> Result<Vec<Name>> {
    let Some(attr) = module.attribute(ir, name) else { return Ok(Vec::new()) };
    let items = match Record::named(ir, attr, "llvm.dependent_libraries") {
        Some(record) => record.attrs(ir, "libs").collect(),
        None => Array::decode(ir, attr).map_or(vec![attr], Vec::from),
    };
    let strings: Option<Vec<Name>> = items.iter().map(|item| item.string(ir)).collect();
    strings.ok_or_else(|| error!("`{}` must hold strings, not {}", name, attr).at(module.span(ir)))
}

impl Exporter<'_, '_> {
    pub fn module(&mut self, root: Op, layout: &str) -> Result {
        let ir = self.ir;
        for op in root.pre_order(ir) {
            self.survey(op).map_err(|error| error.at(op.span(ir)))?;
        }
        let members: Vec<Op> = root.regions(ir).iter().flat_map(|body| body.ops(ir)).collect();
        let (functions, others): (Vec<Op>, Vec<Op>) = members.iter().partition(|op| op.is::<llvm::Func>(ir));
        for op in others.into_iter().chain(functions) {
            self.member(op).map_err(|error| error.at(op.span(ir)))?;
        }
        let constructors = members.iter().filter_map(|op| op.cast::<llvm::GlobalCtors>(ir));
        self.structors("llvm.global_ctors", constructors.map(|list| (*list, list.ctors(ir))).collect())?;
        let destructors = members.iter().filter_map(|op| op.cast::<llvm::GlobalDtors>(ir));
        self.structors("llvm.global_dtors", destructors.map(|list| (*list, list.dtors(ir))).collect())?;
        for (name, list) in LISTS {
            for text in strings(ir, root, name)? {
                self.metadata.append(ir, list, &[ir.string_attr(text)])?;
            }
        }
        // LLVM must know a struct before the first constant of it.
        let body = std::mem::take(&mut self.out);
        self.header(root, layout)?;
        self.put(if self.out.is_empty() { body.trim_start() } else { &body });
        if !self.metadata.text.is_empty() {
            self.out += &format!("\n{}", self.metadata.text);
        }
        self.check_length()
    }

    fn header(&mut self, root: Op, layout: &str) -> Result {
        let ir = self.ir;
        if !layout.is_empty() {
            self.line(&format!("target datalayout = {}", quoted(layout.as_bytes())))?;
        }
        for triple in strings(ir, root, "llvm.target_triple")? {
            self.line(&format!("target triple = {}", quoted(triple.bytes(ir))))?;
        }
        for code in strings(ir, root, "llvm.module_asm")? {
            self.line(&format!("module asm {}", quoted(code.bytes(ir))))?;
        }
        self.struct_definitions()
    }

    /// Numbers the blocks of a function, and notes tags and what is left out.
    fn survey(&mut self, op: Op) -> Result {
        let ir = self.ir;
        self.note_hints(op);
        self.check_discardable(op)?;
        if let Some(function) = op.cast::<llvm::Func>(ir) {
            self.labels.extend(function.body(ir).blocks(ir).zip(0..));
        }
        if let Some(tag) = op.cast::<llvm::BlockTag>(ir)
            && let Some(function) = llvm::Func::around(ir, op)
            && let Some(block) = op.block(ir)
        {
            let function = SymbolRefAttr { root: function.sym_name(ir), nested: List::new() }.intern(ir);
            self.tagged.insert(Record::from_attrs(ir, "llvm.blockaddress", &[function, tag.tag(ir)])?, block);
        }
        Ok(())
    }

    fn member(&mut self, op: Op) -> Result {
        let ir = self.ir;
        match op.name(ir) {
            llvm::Func::NAME => self.function(View::wrap(op)),
            llvm::Global::NAME => self.global(View::wrap(op)),
            llvm::Alias::NAME => self.alias(View::wrap(op)),
            llvm::IFunc::NAME => self.indirect_function(View::wrap(op)),
            llvm::Comdat::NAME => self.selectors(View::wrap(op)),
            llvm::GlobalCtors::NAME | llvm::GlobalDtors::NAME | irlab_base::builtin::Module::NAME => Ok(()),
            _ if let Some(options) = op.cast::<llvm::LinkerOptions>(ir) => {
                self.metadata.append(ir, "llvm.linker.options", options.options(ir))
            }
            _ if let Some(flags) = op.cast::<llvm::ModuleFlags>(ir) => {
                let mut flags = flags.flags(ir).iter().filter_map(|flag| flag.get(ir));
                flags.try_for_each(|flag| self.module_flag(flag))
            }
            name => bail!("`{}` cannot stand outside a function in LLVM IR", name),
        }
    }

    fn global(&mut self, global: llvm::Global) -> Result {
        let ir = self.ir;
        let given = match global.value(ir) {
            Some(value) => Some(self.of_attr(value)?),
            None => self.initializer(*global)?,
        };
        let known = match (global.linkage(ir), given) {
            ("extern_weak", _) | ("external", None) => None,
            ("common", None) => Some(ZERO),
            (_, given) => given.or(Some(UNDEF)),
        };
        self.put(&variable(ir, *global, known.is_none()));
        self.put(&address_space(global.addr_space(ir)));
        self.put(&flag(global.externally_initialized(ir), "externally_initialized"));
        self.put(if global.constant(ir) { " constant " } else { " global " });
        match known {
            Some(known) => self.write_typed(&known, global.global_type(ir), 0)?,
            None => self.write_type(global.global_type(ir))?,
        }
        if let Some(section) = global.section(ir) {
            self.put(", section ").put(&quoted(section.bytes(ir)));
        }
        if let Some(selector) = global.comdat(ir) {
            self.put(", ").put(&comdat(ir, selector));
        }
        if let Some(bytes) = global.alignment(ir) {
            self.put(&format!(", align {bytes}"));
        }
        self.line(&passthrough(ir, global.target_specific_attrs(ir))?)
    }

    fn alias(&mut self, alias: llvm::Alias) -> Result {
        let ir = self.ir;
        let (Some(known), Some(value)) = (self.initializer(*alias)?, alias.computed(ir)) else {
            bail!("the alias has no value")
        };
        // The type of an expression is implied.
        let is_expression = matches!(&known, Known::Text(text) if !text.starts_with('@'));
        let address = if is_expression { self.value(value)? } else { self.typed(value)? };
        let ty = self.ty(alias.alias_type(ir))?;
        self.line(&format!("{} alias {ty}, {address}", variable(ir, *alias, false)))
    }

    fn indirect_function(&mut self, function: llvm::IFunc) -> Result {
        let ir = self.ir;
        let start = symbol(ir, *function, false) + &unnamed_address(Some(function.unnamed_addr(ir)));
        let ty = self.ty(function.i_func_type(ir))?;
        let pointer = self.ty(function.resolver_type(ir))?;
        let resolver = identifier(ir, '@', function.resolver(ir).root);
        self.line(&format!("{start} ifunc {ty}, {pointer} {resolver}"))
    }

    fn selectors(&mut self, comdat: llvm::Comdat) -> Result {
        let ir = self.ir;
        for selector in comdat.body(ir).ops(ir).filter_map(|op| op.cast::<llvm::ComdatSelector>(ir)) {
            let name = identifier(ir, '$', selector.sym_name(ir));
            self.line(&format!("{name} = comdat {}", selector.comdat(ir).keyword()))?;
        }
        Ok(())
    }

    /// One array of all constructors, or of all destructors. Each list comes with its functions.
    fn structors(&mut self, name: &str, lists: Vec<(llvm::Structors, &[Attr])>) -> Result {
        let ir = self.ir;
        let mut entries = Vec::new();
        for (list, functions) in lists {
            for ((&priority, &function), &data) in
                list.priorities(ir).iter().zip(functions).zip(list.data(ir))
            {
                let fields = vec![self.of_attr(priority)?, self.of_attr(function)?, self.of_attr(data)?];
                entries.push(Known::Members(fields.into()));
            }
        }
        if entries.is_empty() {
            return Ok(());
        }
        let pointer = PointerType { address_space: 0 }.intern(ir);
        let element = llvm::StructType::literal([ir.int_type(32), pointer, pointer]).intern(ir);
        let ty = llvm::ArrayType { count: entries.len() as u64, element }.intern(ir);
        self.put(&format!("\n@{name} = appending global "));
        self.write_typed(&Known::Members(entries.into()), ty, 0)?;
        self.line("")
    }
}
