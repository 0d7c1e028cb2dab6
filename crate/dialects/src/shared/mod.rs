//! What several dialects have in common.

pub mod calls;
pub mod checks;
pub mod destination;
pub mod families;
pub mod flow;
pub mod function;
pub mod loops;
pub mod meta;
pub mod mixed;
pub mod motion;
pub mod numbers;
pub mod properties;
pub mod reassociation;
pub mod regroup;
pub mod slice;
pub mod slots;
pub mod stack;
pub mod type_rules;
pub mod views;
