//! The attributes that any op may carry beside its properties. Each is exported, refused or named
//! in the remark.

use irlab_base::builtin::Module;
use irlab_ir::namespace;
use irlab_kit::prelude::*;

use super::text::joined;
use super::{Exporter, look_up};
use crate::llvm;

/// The dialects whose attributes change the LLVM IR that MLIR makes.
const TARGETS: &[&str] = &["nvvm", "rocdl", "omp", "acc", "xevm"];

/// These have done their work by the time of the export.
const SPENT: &[&str] = &["llvm.emit_c_interface", "llvm.bareptr", irlab_ir::SYMBOL_VISIBILITY];

const OF_MODULES: &[&str] = &[
    "dlti.dl_spec",
    "llvm.commandline",
    "llvm.data_layout",
    "llvm.dependent_libraries",
    "llvm.ident",
    "llvm.module_asm",
    "llvm.target_triple",
];

/// What makes a function a kernel, and the calling convention that says so.
const KERNELS: &[(&str, &str)] = &[("nvvm.kernel", "ptx_kernel"), ("rocdl.kernel", "amdgpu_kernel")];

/// The bounds on the launch of a kernel, and their names in LLVM.
const LAUNCH_BOUNDS: &[(&str, &str)] = &[
    ("nvvm.cluster_dim", "nvvm.cluster_dim"),
    ("nvvm.cluster_max_blocks", "nvvm.maxclusterrank"),
    ("nvvm.maxnreg", "nvvm.maxnreg"),
    ("nvvm.maxntid", "nvvm.maxntid"),
    ("nvvm.minctasm", "nvvm.minctasm"),
    ("nvvm.reqntid", "nvvm.reqntid"),
];

fn is_exported(ir: &Ir, op: Op, name: &str) -> bool {
    if op.is::<Module>(ir) {
        OF_MODULES.contains(&name)
    } else if op.is::<llvm::Func>(ir) {
        look_up(KERNELS, name).or(look_up(LAUNCH_BOUNDS, name)).is_some()
    } else {
        name == "llvm.mmra"
    }
}

pub fn kernel_convention(ir: &Ir, function: llvm::Func) -> Option<&'static str> {
    KERNELS.iter().find(|(name, _)| function.attribute(ir, name).is_some()).map(|(_, convention)| *convention)
}

/// The attributes that say how a kernel is launched, each after a space.
pub fn launch_attributes(ir: &Ir, function: llvm::Func) -> Result<String> {
    let mut text = String::new();
    if function.attribute(ir, "rocdl.kernel").is_some() {
        text += r#" "amdgpu-flat-work-group-size"="1,256" "uniform-work-group-size"="true""#;
    }
    for (name, key) in LAUNCH_BOUNDS {
        let Some(value) = function.attribute(ir, name) else { continue };
        let one = value.int(ir).and_then(Int::to_i64).map(|number| List::from_slice(&[number]));
        let Some(numbers) = one.or_else(|| I32Array::decode(ir, value)) else {
            bail!("`{}` must be an integer or an `array<i32: …>`, not {}", *name, value)
        };
        text += &format!(r#" "{key}"="{}""#, joined(&numbers, ","));
    }
    Ok(text)
}

impl Exporter<'_, '_> {
    pub fn check_discardable(&mut self, op: Op) -> Result {
        let ir = self.ir;
        for (name, _) in op.attributes(ir) {
            let name = name.text(ir);
            if !SPENT.contains(&&*name) && !is_exported(ir, op, &name) {
                self.discard(&name)?;
            }
        }
        Ok(())
    }

    /// Leaves out an attribute, unless it means something to LLVM.
    pub fn discard(&mut self, name: &str) -> Result {
        ensure!(
            !TARGETS.contains(&namespace(name)),
            "irlab cannot export the attribute `{}` to LLVM IR",
            name
        );
        self.leave_out(&format!("the attribute `{name}`"));
        Ok(())
    }
}
