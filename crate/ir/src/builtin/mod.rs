//! The builtin types, attributes and locations.

mod attributes;
mod locations;
mod types;

pub use attributes::*;
pub use locations::*;
pub use types::*;
