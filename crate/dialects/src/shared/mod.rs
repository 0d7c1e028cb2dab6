//! What several dialects have in common.

pub mod checks;
pub mod families;
pub mod function;
pub mod numbers;
pub mod properties;
pub mod type_rules;
