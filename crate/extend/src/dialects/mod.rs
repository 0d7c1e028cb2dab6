//! The dialects whose ops describe other ops.

pub mod irdl;
pub mod meta;
pub mod pdl;
