//! Metadata nodes, and the hints whose metadata is left out.

use irlab_kit::declare::records::Record;
use irlab_kit::prelude::*;
use rustc_hash::FxHashMap;

use super::text::{quoted, signed};
use super::{Exporter, look_up};
use crate::llvm;

/// The properties that a program means the same without, and their kinds.
const HINTS: &[(&str, &str)] = &[
    ("tbaa", "TBAA"),
    ("alias_scopes", "alias scopes"),
    ("noalias_scopes", "alias scopes"),
    ("scope", "alias scopes"),
    ("loop_annotation", "loop options"),
    ("access_groups", "loop options"),
    ("branch_weights", "profile data"),
    ("function_entry_count", "profile data"),
    ("dbg_exprs", "debug info"),
    ("varInfo", "debug info"),
    ("label", "debug info"),
    ("nontemporal", "hints on memory"),
    ("invariant", "hints on memory"),
    ("invariantGroup", "hints on memory"),
    ("dereferenceable", "hints on memory"),
    ("vec_type_hint", "OpenCL hints"),
    ("work_group_size_hint", "OpenCL hints"),
];

/// How module flags are merged, in the order of LLVM's numbers, from 1.
const BEHAVIOURS: [&str; 8] =
    ["error", "warning", "require", "override", "append", "append_unique", "max", "min"];

/// The lines at the end of the module.
#[derive(Default)]
pub struct Metadata {
    pub text: String,
    numbers: FxHashMap<String, usize>,
}

impl Metadata {
    /// The name of the node of these items, such as `!3`.
    pub fn node(&mut self, items: &[String]) -> String {
        let next = self.numbers.len();
        let number = self.numbers.entry(items.join(", ")).or_insert_with_key(|items| {
            self.text += &format!("!{next} = !{{{items}}}\n");
            next
        });
        format!("!{number}")
    }

    /// A node of `i32`s.
    pub fn integers(&mut self, numbers: &[i64]) -> String {
        self.node(&numbers.iter().map(|number| format!("i32 {number}")).collect::<Vec<_>>())
    }

    /// A node of string and integer attributes.
    fn of_attrs(&mut self, cx: &Context, attrs: &[Attr]) -> Result<String> {
        let item = |&attr: &Attr| match (attr.int(cx), attr.string(cx)) {
            (Some(number), _) => Ok(format!("i32 {}", signed(&number.resize(32, Reading::Signed)))),
            (_, Some(text)) => Ok(format!("!{}", quoted(text.bytes(cx)))),
            _ => Err(error!("LLVM IR has no metadata for {}", attr)),
        };
        Ok(self.node(&attrs.iter().map(item).collect::<Result<Vec<_>>>()?))
    }

    /// Adds a node of string and integer attributes to a named list.
    pub fn append(&mut self, cx: &Context, list: &str, attrs: &[Attr]) -> Result {
        let node = self.of_attrs(cx, attrs)?;
        self.text += &format!("!{list} = !{{{node}}}\n");
        Ok(())
    }
}

impl Exporter<'_, '_> {
    pub fn note_hints(&mut self, op: Op) {
        let ir = self.ir;
        for (property, value) in op.def(ir).properties.iter().zip(op.properties(ir)) {
            if value.is_some()
                && let Some(kind) = look_up(HINTS, &property.name)
            {
                self.leave_out(kind);
            }
        }
    }

    pub fn module_flag(&mut self, flag: &Record) -> Result {
        let ir = self.ir;
        let place = BEHAVIOURS.iter().position(|&word| flag.keyword(ir) == Some(word)).unwrap_or(0);
        let behaviour = ir.int_attr(ir.int_type(32), place as i64 + 1);
        match (flag.attr(ir, "key"), flag.attr(ir, "value")) {
            (Some(key), Some(value)) if value.int(ir).is_some() || value.string(ir).is_some() => {
                self.metadata.append(ir, "llvm.module.flags", &[behaviour, key, value])?
            }
            _ => self.leave_out("profile data"),
        }
        Ok(())
    }

    /// What an OpenCL kernel demands of its launch: ` !reqd_work_group_size !0`.
    pub fn kernel_metadata(&mut self, function: llvm::Func) -> String {
        let mut text = String::new();
        if let Some(sizes) = function.reqd_work_group_size(self.ir) {
            text += &format!(" !reqd_work_group_size {}", self.metadata.integers(&sizes));
        }
        if let Some(size) = function.intel_reqd_sub_group_size(self.ir) {
            text += &format!(" !intel_reqd_sub_group_size {}", self.metadata.integers(&[size]));
        }
        text
    }

    /// The tags that relax the memory model for an instruction: `, !mmra !0`.
    pub fn relaxations(&mut self, op: Op) -> Result<String> {
        let ir = self.ir;
        let Some(attr) = op.attribute(ir, "llvm.mmra") else { return Ok(String::new()) };
        let mut nodes = Vec::new();
        for &tag in Array::decode(ir, attr).unwrap_or(std::slice::from_ref(&attr)) {
            let Some(tag) = Record::named(ir, tag, "llvm.mmra_tag") else {
                bail!("`llvm.mmra` must be a `#llvm.mmra_tag` or an array of them, not {}", attr)
            };
            let parts: Vec<Attr> = tag.attrs(ir, "prefix").chain(tag.attrs(ir, "suffix")).collect();
            nodes.push(self.metadata.of_attrs(ir, &parts)?);
        }
        Ok(match &nodes[..] {
            [] => String::new(),
            [only] => format!(", !mmra {only}"),
            _ => format!(", !mmra {}", self.metadata.node(&nodes)),
        })
    }
}
