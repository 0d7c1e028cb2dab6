//! The context: names, dialects and their definitions, types and attributes.
//!
//! It only grows, and does so through `&self`, so that a verifier or a fold can make a type while
//! it reads the IR.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

use elsa::FrozenVec;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::arena::ids;
use crate::builtin::Resources;
use crate::element::Interner;
use crate::source::Lines;
use crate::{Attachments, Dialect, File, Id, Kind, KindDef, OpDef, OpKind, Result, Sort, Span, ensure};

ids! {
    /// An interned string. As in MLIR, it may hold any bytes.
    pub struct Name;
}

impl Name {
    pub fn bytes(self, cx: &Context) -> &[u8] {
        cx.names.get(self.index())
    }

    pub fn text(self, cx: &Context) -> Cow<'_, str> {
        str::from_utf8(self.bytes(cx)).map_or_else(|_| String::from_utf8_lossy(self.bytes(cx)), Cow::Borrowed)
    }
}

#[derive(Default)]
pub struct Context {
    names: Table<[u8]>,
    files: FrozenVec<Box<Lines>>,
    dialects: Table<Dialect>,
    ops: Table<OpDef>,
    recent_ops: [Cell<Option<OpKind>>; 32],
    kinds: Table<KindDef>,
    pub(crate) elements: Interner,
    pub(crate) common_types: crate::builtin::CommonTypes,
    pub(crate) resources: RefCell<Resources>,
    attachments: std::rc::Rc<Attachments>,
    is_lenient: bool,
    pub(crate) has_recursive_types: Cell<bool>,
}

impl Context {
    /// A context in which ops and dialects get these interfaces as well as their own.
    pub fn with_attachments(attachments: std::rc::Rc<Attachments>) -> Self {
        Self { attachments, ..Self::default() }
    }
    /// Gives what is unregistered or undefined the benefit of the doubt, in the parser, in the
    /// checks of types and in the verifier.
    pub fn lenient(self, is_lenient: bool) -> Self {
        Self { is_lenient, ..self }
    }

    #[inline]
    pub fn is_lenient(&self) -> bool {
        self.is_lenient
    }

    /// Whether this dialect may have ops, types and attributes that the context does not know.
    pub fn is_open(&self, dialect: &str) -> bool {
        self.dialect(dialect)
            .is_none_or(|known| self.is_lenient && known.interfaces.has::<crate::Unfinished>())
    }

    pub fn name(&self, text: impl AsRef<[u8]>) -> Name {
        fn intern(names: &Table<[u8]>, bytes: &[u8]) -> usize {
            names.find(bytes, |name| name == bytes).unwrap_or_else(|| names.add(bytes.into(), |name| name))
        }
        Name::from_index(intern(&self.names, text.as_ref()))
    }

    /// Notes the lines of a text that starts at `origin`, a line and a column, in the named file.
    pub fn add_file(&self, name: &str, text: &str, origin: (u32, u32)) -> File {
        self.files.push(Box::new(Lines::new(self.name(name), text, origin)));
        File::from_index(self.files.len() - 1)
    }

    /// The file's name, the line and the column at which a span starts.
    pub fn position(&self, span: Span) -> (Name, u32, u32) {
        let lines = &self.files[span.file.index()];
        let (line, column) = lines.position(span.start);
        (lines.name, line, column)
    }

    /// Makes a dialect known. Its definitions are loaded when it is first named.
    pub fn register(&self, mut dialect: Dialect) -> Result {
        ensure!(self.find_dialect(&dialect.name).is_none(), "the dialect name `{}` is taken", &*dialect.name);
        dialect.interfaces.adopt(&dialect.name, &self.attachments);
        self.dialects.add(Box::new(dialect), |dialect| dialect.name.as_bytes());
        Ok(())
    }

    /// The registered dialects, loaded or not.
    pub fn dialects(&self) -> impl Iterator<Item = &Dialect> {
        self.dialects.items.iter()
    }

    /// Loads every dialect, so that [`Self::op_defs`] has all ops.
    pub fn load_dialects(&self) {
        for dialect in self.dialects() {
            dialect.load(self);
        }
    }

    /// The dialect of this name, loaded.
    pub fn dialect(&self, name: &str) -> Option<&Dialect> {
        let dialect = self.find_dialect(name)?;
        dialect.load(self);
        Some(dialect)
    }

    fn find_dialect(&self, name: &str) -> Option<&Dialect> {
        self.dialects.find(name.as_bytes(), |dialect| dialect.name == name).map(|at| self.dialects.get(at))
    }

    /// Adds an op to its dialect, from the function that loads the dialect.
    pub fn define_op(&self, mut def: OpDef) -> OpKind {
        if def.is_registered() {
            def.interfaces.adopt(&def.name, &self.attachments);
        }
        OpKind::from_index(self.ops.add(self.numbered(def.finish()), |def| def.name.as_bytes()))
    }

    fn numbered(&self, mut def: OpDef) -> Box<OpDef> {
        def.kind = OpKind::from_index(self.ops.items.len());
        Box::new(def)
    }

    /// The op of this name. If no dialect defines it, it is an unregistered op.
    pub fn op_kind(&self, name: &str) -> OpKind {
        self.find_op(name).unwrap_or_else(|| self.define_op(OpDef::unregistered(name)))
    }

    /// The same as [`Self::op_kind`], for an op that is declared in Rust and has this identity.
    pub(crate) fn declared_op(&self, name: &str, identity: u64) -> OpKind {
        let recent = &self.recent_ops[identity as usize % self.recent_ops.len()];
        let kind = recent.get().filter(|kind| kind.def(self).identity == identity);
        let kind = kind.unwrap_or_else(|| self.op_kind(name));
        recent.set(Some(kind));
        kind
    }

    /// A new kind of unregistered op, which is not found by its name. No dialect may define that name.
    pub fn unlisted_op(&self, name: &str, traits: &[crate::Trait]) -> OpKind {
        let mut def = OpDef::unregistered(name);
        for &added in traits.iter() {
            def.add_trait(added);
        }
        self.ops.items.push(self.numbered(def));
        OpKind::from_index(self.ops.items.len() - 1)
    }

    /// The op of this name, if a dialect defines it.
    pub fn registered_op(&self, name: &str) -> Option<OpKind> {
        self.find_op(name).filter(|kind| kind.def(self).is_registered())
    }

    fn find_op(&self, name: &str) -> Option<OpKind> {
        let find = || self.ops.find(name.as_bytes(), |def| def.name == name);
        find().or_else(|| self.dialect(namespace(name)).and_then(|_| find())).map(OpKind::from_index)
    }

    /// The ops of the dialects that are loaded.
    pub fn op_defs(&self) -> impl Iterator<Item = &OpDef> {
        self.ops.items.iter().filter(|def| def.is_registered())
    }

    /// The names of the ops of one dialect, if that is loaded.
    pub fn op_names_of(&self, dialect: &str) -> impl Iterator<Item = &str> {
        self.op_defs().filter(move |def| def.dialect() == dialect).map(|def| &*def.name)
    }

    /// The kinds of type and attribute of the dialects that are loaded.
    pub fn kind_defs(&self) -> impl Iterator<Item = &KindDef> {
        self.kinds.items.iter()
    }

    /// Adds a kind of type or attribute to its dialect.
    pub fn define_kind(&self, def: KindDef) -> Kind {
        Kind::from_index(self.kinds.add(Box::new(def), |def| def.name.as_bytes()))
    }

    /// The kind of type or attribute with this full name, such as `arith.fastmath`.
    pub fn kind(&self, sort: Sort, name: &str) -> Option<Kind> {
        let find = || self.kinds.find(name.as_bytes(), |def| def.sort == sort && def.name == name);
        find().or_else(|| self.dialect(namespace(name)).and_then(|_| find())).map(Kind::from_index)
    }
}

impl OpKind {
    #[inline]
    pub fn def(self, cx: &Context) -> &OpDef {
        cx.ops.get(self.index())
    }
}

impl Kind {
    pub fn def(self, cx: &Context) -> &KindDef {
        cx.kinds.get(self.index())
    }
}

/// The dialect's part of a name such as `arith.addi`.
pub fn namespace(name: &str) -> &str {
    name.split_once('.').map_or(name, |(dialect, _)| dialect)
}

/// Items that are found by a key of bytes, and never move.
struct Table<T: ?Sized> {
    items: FrozenVec<Box<T>>,
    index: RefCell<HashTable<u32>>,
}

impl<T: ?Sized> Table<T> {
    #[inline]
    fn get(&self, at: usize) -> &T {
        &self.items[at]
    }

    fn find(&self, key: &[u8], matches: impl Fn(&T) -> bool) -> Option<usize> {
        let hash = FxBuildHasher.hash_one(key);
        self.index.borrow().find(hash, |&at| matches(self.get(at as usize))).map(|&at| at as usize)
    }

    fn add(&self, item: Box<T>, key: fn(&T) -> &[u8]) -> usize {
        let at = self.items.len() as u32;
        self.items.push(item);
        let hash = |&at: &u32| FxBuildHasher.hash_one(key(self.get(at as usize)));
        self.index.borrow_mut().insert_unique(hash(&at), at, hash);
        at as usize
    }
}

impl<T: ?Sized> Default for Table<T> {
    fn default() -> Self {
        Self { items: FrozenVec::new(), index: RefCell::default() }
    }
}
