//! Gives values and blocks the names that they had in the source, where the parser would read the
//! text back the same. After a rewrite two may clash; the later one then gets a suffix.

use irlab_ir::{Ir, Name, Op, Region, Step, Value, Walk};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Label, Names};
use super::snapshot::Naming;

/// The names that were kept, which made-up ones must stay clear of.
#[derive(Default)]
pub(super) struct Kept {
    /// Each label under the top-level op that it is in, or under `None` if it is directly in the root.
    labels: FxHashSet<(Option<Op>, Label)>,
    anywhere: FxHashSet<Label>,
    block_numbers: FxHashSet<(Region, u32)>,
    /// The top-level op in which names are being made up.
    within: Option<Op>,
    /// Whether all values were given their names from outside.
    pub is_given: bool,
}

impl Kept {
    pub fn assign(ir: &Ir, root: Op, names: &mut Names, given: Option<Naming>) -> Self {
        let mut keeper = Keeper {
            ir,
            root,
            names,
            given,
            top: root,
            kept: Kept::default(),
            holders: FxHashMap::default(),
            suffix: 0,
        };
        keeper.kept.is_given = given.is_some();
        if ir.has_names() || given.is_some() {
            keeper.walk();
        }
        keeper.kept
    }

    pub fn is_empty(&self) -> bool {
        self.anywhere.is_empty()
    }

    pub fn enter(&mut self, ir: &Ir, root: Op, region: Region) {
        if !self.is_empty() {
            self.within = top_level_op(ir, root, region);
        }
    }

    pub fn reserves(&self, label: Label) -> bool {
        let is_near = |top| self.labels.contains(&(Some(top), label)) || self.labels.contains(&(None, label));
        self.anywhere.contains(&label) && self.within.is_none_or(is_near)
    }

    pub fn has_block(&self, region: Region, number: u32) -> bool {
        self.block_numbers.contains(&(region, number))
    }
}

fn top_level_op(ir: &Ir, root: Op, region: Region) -> Option<Op> {
    region.parent(ir)?.ancestors(ir).take_while(|&op| op != root).last()
}

struct Keeper<'a> {
    ir: &'a Ir<'a>,
    root: Op,
    names: &'a mut Names,
    given: Option<Naming<'a>>,
    /// The top-level op that the walk is in.
    top: Op,
    kept: Kept,
    /// The region of the value that last took each label.
    holders: FxHashMap<Label, Option<Region>>,
    suffix: u32,
}

impl Keeper<'_> {
    /// Goes through the text in order. As in the parser, a name is held from its first mention to
    /// the end of the region that defines it.
    fn walk(&mut self) {
        let ir = self.ir;
        let mut walk = Walk::new(self.root);
        while let Some(step) = walk.step(ir) {
            match step {
                Step::Enter(op) => {
                    if op.parent(ir) == Some(self.root) {
                        self.top = op;
                    }
                    if let Some(block) = op.block(ir).filter(|block| block.first(ir) == Some(op)) {
                        for &argument in block.argument_slice(ir).iter() {
                            self.keep(argument, op);
                        }
                    }
                    for &operand in op.operand_slice(ir).iter() {
                        self.keep(operand, op);
                    }
                    for &region in op.regions(ir).iter() {
                        self.keep_labels(region);
                    }
                    let entries = op.regions(ir).iter().filter_map(|region| region.entry(ir));
                    for empty in entries.filter(|entry| entry.first(ir).is_none()) {
                        for &argument in empty.argument_slice(ir).iter() {
                            self.keep(argument, op);
                        }
                    }
                }
                Step::Exit(op) => {
                    for result in op.results(ir) {
                        self.keep(result, op);
                    }
                }
            }
        }
    }

    /// Labels `value`, which is mentioned at the op `here`, and the rest of its group.
    fn keep(&mut self, value: Value, here: Op) {
        let ir = self.ir;
        if let Some(given) = self.given {
            self.names.labels.set(value, Label::Text(given(value, self.top)));
            return;
        }
        let Some(name) = value.name(ir).filter(|_| self.names.labels.get(value) == Label::Unknown) else {
            return;
        };
        let is_held = |holder: &Option<Region>| here.ancestors(ir).any(|op| op.region(ir) == *holder);
        let mut label = Label::of(ir, &name.text(ir));
        while self.holders.get(&label).is_some_and(is_held) {
            if name.bytes(ir).first().is_some_and(u8::is_ascii_digit) {
                return;
            }
            label = Label::Suffixed(name, self.suffix);
            self.suffix += 1;
            self.names.renamed_in.insert(self.top);
        }
        self.holders.insert(label, value.region(ir));
        self.kept.anywhere.insert(label);
        self.kept.labels.insert((
            value.region(ir).filter(|region| region.parent(ir) != Some(self.root)).map(|_| self.top),
            label,
        ));
        self.names.labels.set(value, label);
        if let Some(op) = value.defining_op(ir) {
            let is_alike = |other: &Value| other.name(ir) == Some(name);
            let before = op.results(ir).take(value.position(ir)).rev();
            let after = op.results(ir).skip(value.position(ir));
            for other in before.take_while(is_alike).chain(after.take_while(is_alike)) {
                self.names.labels.set(other, label);
            }
        }
    }

    fn keep_labels(&mut self, region: Region) {
        let ir = self.ir;
        let mut seen = FxHashSet::<Name>::default();
        for block in region.blocks(ir) {
            let Some(name) = block.name(ir).filter(|&name| seen.insert(name)) else { continue };
            self.names.block_labels.set(block, Label::Text(name));
            if let Some(Ok(number)) = name.text(ir).strip_prefix("bb").map(str::parse) {
                self.kept.block_numbers.insert((region, number));
            }
        }
    }
}
