//! Writes a module of the `llvm` dialect as the text of LLVM IR.

mod attributes;
mod constants;
mod function;
mod initializer;
mod instructions;
mod layout;
mod module;
mod template;
mod types;

use irlab_dialects::builtin::Module;
use irlab_dialects::prelude::*;
use irlab_ir::{MAX_ERRORS, MAX_OUTPUT, OUTPUT_TOO_LONG, Severity, namespace};
use rustc_hash::{FxHashMap, FxHashSet};

use constants::Known;

/// The most members that constants are taken apart into.
const MAX_MEMBERS: u64 = 1 << 25;

/// The text of a module, and a remark on the hints that it lacks.
pub struct LlvmIr {
    pub text: String,
    pub remark: Option<Error>,
}

struct Exporter<'a, 'c> {
    ir: &'a Ir<'c>,
    out: String,
    /// What stands for each value of the function or the initializer at hand.
    values: FxHashMap<Value, Known>,
    /// Whether ops are written as constant expressions, as they are in an initializer.
    is_constant: bool,
    /// The number of each block in its function, and of the one that each `#llvm.blockaddress` names.
    labels: FxHashMap<Block, usize>,
    tagged: FxHashMap<Attr, Block>,
    /// The structs that have a name, in the order in which they were met.
    structs: (Vec<Type>, FxHashSet<Type>),
    /// The kinds of hint that were left out.
    hints: Vec<&'static str>,
    metadata_nodes: i64,
    members: u64,
}

/// Fails with an error for each pass that is still to be run, or for the first thing that LLVM IR cannot say.
pub fn to_llvm_ir(ir: &Ir, root: Op) -> std::result::Result<LlvmIr, Vec<Error>> {
    let errors = unlowered(ir, root);
    if !errors.is_empty() {
        return Err(errors);
    }
    let (out, values, labels, tagged, structs, hints) = Default::default();
    let mut x = Exporter {
        ir,
        out,
        values,
        is_constant: false,
        labels,
        tagged,
        structs,
        hints,
        metadata_nodes: 0,
        members: 0,
    };
    x.module(root).map_err(|error| vec![error])?;
    let remark = (!x.hints.is_empty()).then(|| {
        let mut remark = error!("the LLVM IR leaves out what is only a hint: {}", x.hints.join(", "));
        remark.severity = Severity::Remark;
        remark
    });
    Ok(LlvmIr { text: x.out, remark })
}

fn unlowered(ir: &Ir, root: Op) -> Vec<Error> {
    let (mut errors, mut reported) = (Vec::new(), Vec::new());
    if !root.is::<Module>(ir) {
        return vec![error!("only a module can be printed as LLVM IR").at(root.span(ir))];
    }
    for op in
        root.pre_order(ir).skip(1).filter(|op| op.def(ir).dialect() != "llvm" || !op.def(ir).is_registered())
    {
        let name = op.name(ir);
        let has_tensor = op.results(ir).any(|result| is_tensor(ir, result.ty(ir)));
        let lowering = |name: &str| {
            crate::all().filter(|pass| pass.consumes.contains(&name)).min_by_key(|pass| pass.consumes.len())
        };
        let kinds = [name, if has_tensor { "tensor" } else { "" }, namespace(name)];
        let pass = kinds.into_iter().find_map(lowering).map(|pass| pass.name);
        let cause = pass.unwrap_or(namespace(name));
        if !reported.contains(&cause) && errors.len() < MAX_ERRORS {
            reported.push(cause);
            let error = match pass {
                Some(pass) => error!("`{}` is not in the `llvm` dialect: lower it with `--{}`", name, pass),
                None => error!("`{}` has no form in LLVM IR, and no pass of irlab lowers it", name),
            };
            errors.push(error.at(op.span(ir)));
        }
    }
    errors
}

impl Exporter<'_, '_> {
    fn put(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    fn number(&mut self, number: i64) -> &mut Self {
        irlab_ir::number::write_i64(number, &mut self.out);
        self
    }

    fn string(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.push('"');
        for &byte in bytes {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => self.out.push(byte.into()),
                _ => _ = self.put("\\").hex(&[byte]),
            }
        }
        self.put("\"")
    }

    /// The digits of a little-endian number.
    fn hex(&mut self, bytes: &[u8]) -> &mut Self {
        let digits = bytes.iter().rev().flat_map(|byte| [byte >> 4, byte & 15]);
        self.out.extend(digits.map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)])));
        self
    }

    /// A name after its sigil, in quotes if it needs them.
    fn name(&mut self, sigil: &str, name: Name) -> &mut Self {
        let bytes = name.bytes(self.ir);
        let is_plain = bytes.first().is_some_and(|first| !first.is_ascii_digit())
            && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._-$".contains(byte));
        let text = name.text(self.ir);
        if is_plain { self.put(sigil).put(&text) } else { self.put(sigil).string(bytes) }
    }

    /// Writes so many items, with commas between them.
    fn list(&mut self, count: usize, item: &mut dyn FnMut(&mut Self, usize) -> Result) -> Result {
        (0..count).try_for_each(|index| item(self.put(if index == 0 { "" } else { ", " }), index))
    }

    /// The text that `write` would add.
    fn captured(&mut self, write: &mut dyn FnMut(&mut Self) -> Result) -> Result<String> {
        let start = self.out.len();
        write(self).map(|()| self.out.split_off(start))
    }

    fn check_length(&self) -> Result {
        ensure!(self.out.len() <= MAX_OUTPUT, "{}", OUTPUT_TOO_LONG);
        Ok(())
    }

    fn leave_out(&mut self, hint: &'static str) {
        if !self.hints.contains(&hint) {
            self.hints.push(hint);
        }
    }
}

/// The entry of a table whose key has this among its words.
fn look_up(table: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    table.iter().find(|(words, _)| is_among(words, word)).map(|entry| entry.1)
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|other| other == word)
}
