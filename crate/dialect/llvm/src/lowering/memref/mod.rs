//! The lowering of `memref` ops. Subviews, and expansions and collapses of a shape, have none of their
//! own: they stay until something has turned them into `reinterpret_cast`.

mod access;
mod allocation;
mod atomic;
mod casts;
mod copy;
mod views;

pub const PATTERNS: super::Tables = &[
    access::PATTERNS,
    allocation::PATTERNS,
    atomic::PATTERNS,
    casts::PATTERNS,
    copy::PATTERNS,
    views::PATTERNS,
];
