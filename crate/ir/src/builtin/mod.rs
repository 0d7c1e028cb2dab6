//! The builtin types, attributes and locations.

mod attributes;
mod elements;
mod locations;
mod memref;
mod resources;
mod shaped;
mod types;

pub use attributes::*;
pub use elements::*;
pub use locations::*;
pub use memref::*;
pub use resources::*;
pub use shaped::*;
pub use types::*;

use crate::{Context, Element};

/// Whether a type or an attribute is one of these, rather than of some dialect.
pub fn is_builtin(cx: &Context, element: impl Into<Element>) -> bool {
    element.into().def(cx).name.starts_with("builtin.")
}
