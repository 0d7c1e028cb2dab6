//! Links the binding into a module.
//!
//! The level at which the last crate is built is also that of link-time optimisation. This one has no code, so
//! that level can be for speed while the binding is built for size.

#![cfg(target_family = "wasm")]

pub use irlab_wasm::*;
