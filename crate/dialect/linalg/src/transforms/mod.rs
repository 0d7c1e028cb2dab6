//! The transformations that a schedule asks for: tiling, fusion, padding, packing and vectorization.
//!
//! Each is a function that gives what it made. It may miss halfway, so call it in a transaction.

pub mod bounds;
pub mod decompose;
pub mod destination;
pub mod fuse;
mod indices;
pub mod interchange;
pub mod lower_pack;
pub mod pack;
pub mod pad;
pub mod promote;
pub mod reduction;
pub(crate) mod slices;
pub mod split;
pub mod tile;
pub mod tiling;
pub mod vectorize;
