//! What `mlir-opt` has and a registry does not.

use irlab_engine::Registry;
use irlab_engine::pipeline::lacking::{mlir_dialects, mlir_flags, mlir_passes};

crate::records! {
    pub struct Lacking {
        dialects: Vec<String>,
        passes: Vec<String>,
        /// A name that ends in `-` stands for all that start so.
        flags: Vec<String>,
    }
}

/// `is_flag` says whether the command has a flag.
pub fn lacking(registry: &Registry, is_flag: &dyn Fn(&str) -> bool) -> Lacking {
    let dialects = registry.dialect_names();
    let is_dialect = |name: &str| dialects.iter().any(|own| *own == name);
    Lacking {
        dialects: mlir_dialects().filter(|name| !is_dialect(name)).map(String::from).collect(),
        passes: mlir_passes().filter(|name| registry.pass(name).is_none()).map(String::from).collect(),
        flags: mlir_flags().filter(|name| !is_flag(name)).map(String::from).collect(),
    }
}
