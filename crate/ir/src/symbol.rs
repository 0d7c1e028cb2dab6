//! Symbols: ops that are referred to by name, through attributes.

use rustc_hash::FxHashMap;

use crate::builtin::SymbolRefAttr;
use crate::{Ir, Name, Op, Result, Trait};

pub const SYMBOL_NAME: &str = "sym_name";
pub const SYMBOL_VISIBILITY: &str = "sym_visibility";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    /// May be referred to from outside the IR.
    Public,
    /// May be referred to from outside its table, but not from outside the IR.
    Nested,
    Private,
}

impl Visibility {
    pub fn from_keyword(keyword: &[u8]) -> Option<Self> {
        match keyword {
            b"public" => Some(Self::Public),
            b"nested" => Some(Self::Nested),
            b"private" => Some(Self::Private),
            _ => None,
        }
    }
}

/// Checks the symbols that an op refers to. It runs once all ops around are found valid.
pub struct VerifySymbolUses(pub fn(&Ir, Op, &mut Symbols) -> Result);

impl Op {
    pub fn symbol_name(self, ir: &Ir) -> Option<Name> {
        self.attribute(ir, SYMBOL_NAME)?.string(ir)
    }

    pub fn visibility(self, ir: &Ir) -> Visibility {
        let keyword = self.attribute(ir, SYMBOL_VISIBILITY).and_then(|attr| attr.string(ir));
        keyword.and_then(|keyword| Visibility::from_keyword(keyword.bytes(ir))).unwrap_or(Visibility::Public)
    }

    /// Whether this is an unregistered op that could be a symbol table, and so hide any symbol.
    pub fn might_hide_symbols(self, ir: &Ir) -> bool {
        !self.def(ir).is_registered() && self.regions(ir).len() == 1
    }
}

/// Finds symbols by name. It indexes each table when first asked, and is stale once one changes.
#[derive(Default)]
pub struct Symbols {
    tables: FxHashMap<Op, FxHashMap<Name, Op>>,
}

impl Symbols {
    /// The first symbol of this name directly in `table`.
    pub fn lookup(&mut self, ir: &Ir, table: Op, name: Name) -> Option<Op> {
        let index = self.tables.entry(table).or_insert_with(|| {
            let mut index = FxHashMap::default();
            for op in table.regions(ir).iter().flat_map(|region| region.ops(ir)) {
                if let Some(name) = op.symbol_name(ir) {
                    index.entry(name).or_insert(op);
                }
            }
            index
        });
        index.get(&name).copied()
    }

    /// The table in which the references of `op` and of the ops inside it are looked up.
    pub fn nearest_table(ir: &Ir, op: Op) -> Option<Op> {
        op.ancestors(ir).take_while(|op| !op.might_hide_symbols(ir)).find(|op| op.has(ir, Trait::SymbolTable))
    }

    /// The symbol that each part of a reference names, as far as they resolve.
    pub fn path(&mut self, ir: &Ir, table: Op, reference: &SymbolRefAttr) -> impl Iterator<Item = Op> {
        std::iter::once(&reference.root).chain(&reference.nested).scan(table, |table, &name| {
            if !table.has(ir, Trait::SymbolTable) && !table.might_hide_symbols(ir) {
                return None;
            }
            *table = self.lookup(ir, *table, name)?;
            Some(*table)
        })
    }

    /// A reference among the properties of `user` that leads to no registered op.
    pub fn unknown_reference<'c>(&mut self, ir: &Ir<'c>, user: Op) -> Option<&'c SymbolRefAttr> {
        let mut references =
            user.properties(ir).iter().filter_map(|property| property.as_ref()?.get(ir.cx()));
        references
            .find(|reference| self.resolve(ir, user, reference).is_none_or(|op| !op.def(ir).is_registered()))
    }

    /// The symbol that a reference in `user` names, looking out through any unregistered ops around it. Such an
    /// op could be a table, so only a name that it does not define is looked up further out.
    pub fn resolve_through_unknown(&mut self, ir: &Ir, user: Op, reference: &SymbolRefAttr) -> Option<Op> {
        let mut scopes = user.ancestors(ir);
        let table = scopes.find(|&op| {
            op.has(ir, Trait::SymbolTable)
                || op != user && op.might_hide_symbols(ir) && self.lookup(ir, op, reference.root).is_some()
        })?;
        self.path(ir, table, reference).nth(reference.nested.len())
    }

    /// The symbol that a reference in `user` names.
    pub fn resolve(&mut self, ir: &Ir, user: Op, reference: &SymbolRefAttr) -> Option<Op> {
        self.path(ir, Self::nearest_table(ir, user)?, reference).nth(reference.nested.len())
    }
}
