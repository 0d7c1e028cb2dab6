//! The module, its globals and its metadata.

use irlab_dialects::declare::records::Record;
use irlab_dialects::llvm::{self, PointerType};
use irlab_dialects::prelude::*;

use super::Exporter;
use super::constants::{Known, ZERO};

/// The template of what all symbols say first.
pub const LINKED: &str = "<linkage| $><dso_local| dso_local><visibility_| $>";
const BEHAVIOURS: [&str; 8] =
    ["error", "warning", "require", "override", "append", "append_unique", "max", "min"];

impl Exporter<'_, '_> {
    pub fn module(&mut self, root: Op) -> Result {
        let ir = self.ir;
        root.pre_order(ir).for_each(|op| self.survey(op));
        let members: Vec<Op> = root.regions(ir).iter().flat_map(|body| body.ops(ir)).collect();
        for is_function in [false, true] {
            for &op in members.iter().filter(|op| op.is::<llvm::Func>(ir) == is_function) {
                self.member(op).map_err(|error| error.at(op.span(ir)))?;
            }
        }
        self.structors(&members, "ctors")?;
        self.structors(&members, "dtors")?;
        for list in ["llvm.ident", "llvm.commandline", "llvm.dependent_libraries"] {
            let Some(attr) = root.attribute(ir, list) else { continue };
            let texts = attr.get::<Record>(ir).map(|record| record.attrs(ir, "libs").collect());
            for text in texts.or_else(|| Array::decode(ir, attr).map(Vec::from)).unwrap_or(vec![attr]) {
                self.metadata(&list.replace('_', "-"), &[text])?;
            }
        }
        // LLVM must know a struct before the first constant of it.
        let body = std::mem::take(&mut self.out);
        let layout = super::layout::data_layout(ir, root);
        if !layout.is_empty() && root.attribute(ir, "llvm.data_layout").is_none() {
            self.put("target datalayout = ").string(layout.as_bytes()).put("\n");
        }
        self.fill(
            root,
            "<llvm.data_layout|target datalayout = $\n><llvm.target_triple|target triple = $\n>",
        )?;
        for &line in
            root.attribute(ir, "llvm.module_asm").and_then(|all| Array::decode(ir, all)).unwrap_or_default()
        {
            self.put("module asm ").spell(line)?;
            self.put("\n");
        }
        self.struct_definitions()?;
        self.put(if self.out.is_empty() { body.trim_start() } else { &body });
        Ok(())
    }

    /// Numbers the blocks of a function, and notes tags and hints.
    fn survey(&mut self, op: Op) {
        let ir = self.ir;
        self.note_hints(op);
        if let Some(function) = op.cast::<llvm::Func>(ir) {
            self.labels.extend(function.body(ir).blocks(ir).zip(0..));
        }
        if let Some((tag, function)) =
            op.cast::<llvm::BlockTag>(ir).zip(op.parent(ir).and_then(|it| it.symbol_name(ir)))
        {
            let function = SymbolRefAttr { root: function, nested: List::new() }.intern(ir);
            self.tagged.extend(
                Record::from_attrs(ir, "llvm.blockaddress", &[function, tag.tag(ir)]).ok().zip(op.block(ir)),
            );
        }
    }

    fn member(&mut self, op: Op) -> Result {
        let ir = self.ir;
        match () {
            _ if let Some(function) = op.cast(ir) => self.function(function),
            _ if let Some(global) = op.cast(ir) => self.global(global),
            _ if let Some(alias) = op.cast::<llvm::Alias>(ir) => {
                let Some((known, ty)) = self.initializer(*alias)? else { bail!("the alias has no value") };
                self.symbol(op, "")?;
                self.fill(op, " alias <alias_type|$>,")?;
                // The type of an expression is implied.
                if !matches!(&known, Known::Text(text) if !text.starts_with('@')) {
                    self.put(" ").ty(ty)?;
                }
                self.put(" ").constant(&known, ty, 0).map(|()| _ = self.put("\n"))
            }
            _ if op.is::<llvm::IFunc>(ir) => {
                self.symbol(op, "")?;
                self.fill(op, " ifunc <i_func_type|$>, <resolver_type|$> <resolver|$>\n")
            }
            _ if let Some(comdat) = op.cast::<llvm::Comdat>(ir) => {
                comdat.body(ir).ops(ir).try_for_each(|selector| {
                    selector.symbol_name(ir).into_iter().for_each(|name| _ = self.name("$", name));
                    self.fill(selector, " = comdat <comdat|$>\n")
                })
            }
            _ if let Some(options) = op.cast::<llvm::LinkerOptions>(ir) => {
                self.metadata("llvm.linker.options", options.options(ir))
            }
            _ if let Some(flags) = op.cast::<llvm::ModuleFlags>(ir) => flags
                .flags(ir)
                .iter()
                .filter_map(|flag| flag.get(ir))
                .try_for_each(|flag| self.module_flag(flag)),
            _ if op.is::<llvm::GlobalCtors>(ir) || op.is::<llvm::GlobalDtors>(ir) => Ok(()),
            _ => bail!("`{}` cannot stand outside a function in LLVM IR", op.name(ir)),
        }
    }

    /// `@name = internal`, with any keyword that must stand for a default linkage.
    fn symbol(&mut self, op: Op, keyword: &str) -> Result {
        op.symbol_name(self.ir).into_iter().for_each(|name| _ = self.name("@", name));
        self.put(" =").put(keyword).fill(op, LINKED)?;
        self.fill(op, "<thread_local_| thread_local><unnamed_addr| $>")
    }

    fn global(&mut self, global: llvm::Global) -> Result {
        let (ir, op) = (self.ir, global.op());
        let given = global.value(ir).map(|value| self.of_attr(value)).transpose()?;
        let known = match (global.linkage(ir), given.or(self.initializer(*global)?.map(|(known, _)| known))) {
            ("extern_weak", _) | ("external", None) => None,
            ("common", None) => Some(ZERO),
            (_, known) => known.or(Some(Known::Filled("undef"))),
        };
        self.symbol(op, if known.is_none() && global.linkage(ir) == "external" { " external" } else { "" })?;
        self.fill(op, "<addr_space| addrspace($)><externally_initialized| externally_initialized>")?;
        self.put(if global.constant(ir) { " constant " } else { " global " }).ty(global.global_type(ir))?;
        known.map_or(Ok(()), |known| self.put(" ").constant(&known, global.global_type(ir), 0))?;
        self.fill(op, "<section|, section $><comdat|, comdat($)><alignment|, align $>")?;
        self.passthrough(global.target_specific_attrs(ir), false)?;
        self.put("\n");
        Ok(())
    }

    /// One array of all constructors, or of all destructors.
    fn structors(&mut self, members: &[Op], kind: &str) -> Result {
        let (ir, mut entries) = (self.ir, Vec::new());
        for op in members.iter().filter(|op| op.name(ir).strip_prefix("llvm.mlir.global_") == Some(kind)) {
            let [priorities, functions, data] = ["priorities", kind, "data"]
                .map(|list| op.attribute(ir, list).and_then(|all| Array::decode(ir, all)));
            let pairs = priorities.unwrap_or_default().iter().zip(functions.unwrap_or_default());
            for ((&priority, &function), &data) in pairs.zip(data.unwrap_or_default()) {
                let fields = [priority, function, data].map(|field| self.of_attr(field));
                entries.push(Known::Members(fields.into_iter().collect::<Result<Vec<_>>>()?.into()));
            }
        }
        if entries.is_empty() {
            return Ok(());
        }
        let pointer = PointerType { address_space: 0 }.intern(ir);
        let element = llvm::StructType::literal([ir.int_type(32), pointer, pointer]).intern(ir);
        let ty = llvm::ArrayType { count: entries.len() as u64, element }.intern(ir);
        self.put("\n@llvm.global_").put(kind).put(" = appending global ").ty(ty)?;
        self.put(" ").constant(&Known::Members(entries.into()), ty, 0).map(|()| _ = self.put("\n"))
    }

    fn module_flag(&mut self, flag: &Record) -> Result {
        let ir = self.ir;
        let behaviour =
            (1..).zip(BEHAVIOURS).find(|(_, word)| flag.keyword(ir) == Some(word)).map_or(1, |it| it.0);
        match [flag.attr(ir, "key"), flag.attr(ir, "value")] {
            [Some(key), Some(value)] if value.int(ir).is_some() || value.string(ir).is_some() => {
                self.metadata("llvm.module.flags", &[ir.int_attr(ir.int_type(32), behaviour), key, value])
            }
            _ => {
                self.leave_out("profile data");
                Ok(())
            }
        }
    }

    /// Adds a node of strings and integers to a named list.
    fn metadata(&mut self, list: &str, items: &[Attr]) -> Result {
        let (ir, node) = (self.ir, self.metadata_nodes);
        self.metadata_nodes += 1;
        self.put("!").put(list).put(" = !{!").number(node).put("}\n!").number(node).put(" = !{");
        self.list(items.len(), &mut |x, index| {
            x.put(if items[index].int(ir).is_some() { "i32 " } else { "!" }).spell(items[index])
        })?;
        self.put("}\n");
        Ok(())
    }
}
