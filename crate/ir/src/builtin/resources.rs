//! Data that a file keeps outside its ops, between `{-#` and `#-}`.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::{Context, Name};

#[derive(Default)]
#[non_exhaustive]
pub struct Resources {
    /// What each `dense_resource<key>` stands for.
    pub blobs: FxHashMap<Name, Blob>,
    /// Groups of entries that belong to other tools, in the order in which they were read.
    pub external: Vec<(Name, Vec<(Name, Resource)>)>,
    /// The source's aliases, if it has foreign text that could name them.
    pub aliases: Option<Vec<SourceAlias>>,
}

/// An alias as the source defined it.
#[derive(Clone, Copy)]
pub struct SourceAlias {
    /// With its sigil.
    pub name: Name,
    /// The whole of `#name = …`.
    pub definition: Name,
    pub value: crate::Element,
}

pub struct Blob {
    pub alignment: u32,
    pub data: Vec<u8>,
}

pub enum Resource {
    Bool(bool),
    String(Vec<u8>),
    Blob(Blob),
}

impl Context {
    pub fn resources(&self) -> &RefCell<Resources> {
        &self.resources
    }
}
