//! Names the values and blocks that are printed, as MLIR does: `%arg0`, `%1#2`, `%c0_i32_3`, `^bb4`.

use irlab_ir::number::write_u64;
use irlab_ir::{Block, Ir, Name, Op, Region, SideTable, Value};

use super::kept_names::Kept;
use super::location_names::name_in_location;
use crate::{PrintOptions, ResultNames, Snapshot};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(super) enum Label {
    #[default]
    Unknown,
    Number(u32),
    Argument(u32),
    Text(Name),
    /// A name and the number that tells it from others: `%cst_0`.
    Suffixed(Name, u32),
}

#[derive(Default)]
pub(super) struct Names {
    /// Results in a row that have one label form a group.
    pub labels: SideTable<Value, Label>,
    /// For a result in a group of several, its place there.
    places_in_group: SideTable<Value, Option<u32>>,
    positions: SideTable<Block, Option<u32>>,
    pub block_labels: SideTable<Block, Label>,
    /// The numbers of the ops without results, for the comments that name users.
    pub ids: SideTable<Op, u32>,
    /// The top-level ops in which a kept name got a suffix. Those are counted through the whole text.
    pub renamed_in: rustc_hash::FxHashSet<Op>,
}

impl Names {
    /// In generic form ops suggest no names, and no number is used twice.
    pub fn new(ir: &Ir, root: Op, options: &PrintOptions, snapshot: Option<&Snapshot>) -> Self {
        let mut names = Self::default();
        let kept = Kept::assign(ir, root, &mut names, snapshot.and_then(|snapshot| snapshot.name));
        let mut namer = Namer {
            ir,
            names,
            kept,
            options,
            next: Counters::default(),
            taken: Default::default(),
            claims: Default::default(),
            hint: Default::default(),
        };
        namer.name_all(root);
        namer.names
    }

    pub fn position(&self, block: Block) -> Option<u32> {
        self.positions.get(block)
    }

    pub fn write_block(&self, ir: &Ir, block: Block, out: &mut String) {
        out.push('^');
        match self.block_labels.get(block) {
            Label::Number(number) => {
                out.push_str("bb");
                write_u64(number.into(), out);
            }
            label => label.write(ir, out),
        }
    }

    pub fn write_value(&self, ir: &Ir, value: Value, out: &mut String) {
        out.push('%');
        self.labels.get(value).write(ir, out);
        if let Some(place) = self.places_in_group.get(value) {
            out.push('#');
            write_u64(place.into(), out);
        }
    }

    /// `%a, %0:2 = `
    pub fn write_results(&self, ir: &Ir, op: Op, out: &mut String) {
        if op.results(ir).len() == 1 {
            self.write_value(ir, op.result_at(ir, 0), out);
            return out.push_str(" = ");
        }
        let mut results = op.results(ir).peekable();
        while let Some(first) = results.next() {
            let label = self.labels.get(first);
            out.push('%');
            label.write(ir, out);
            let others =
                std::iter::from_fn(|| results.next_if(|&next| self.labels.get(next) == label)).count();
            if others > 0 {
                out.push(':');
                write_u64(others as u64 + 1, out);
            }
            out.push_str(if results.peek().is_some() { ", " } else { " = " });
        }
    }
}

impl Label {
    #[inline]
    pub fn write(self, ir: &Ir, out: &mut String) {
        match self {
            Label::Number(number) => write_u64(number.into(), out),
            Label::Argument(number) => {
                out.push_str("arg");
                write_u64(number.into(), out);
            }
            _ => self.write_text(ir, out),
        }
    }

    #[inline(never)]
    fn write_text(self, ir: &Ir, out: &mut String) {
        let (Label::Text(name) | Label::Suffixed(name, _)) = self else { return out.push_str("<<UNKNOWN>>") };
        // The parser and the ops that suggest names give only ASCII.
        for byte in name.bytes(ir).iter() {
            out.push((byte & 127).into());
        }
        if let Label::Suffixed(_, number) = self {
            out.push('_');
            write_u64(number.into(), out);
        }
    }

    /// The label in the one form that all labels with its text share.
    pub fn of(ir: &Ir, text: &str) -> Label {
        let number = |digits: &str| {
            let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit())
                && (digits == "0" || !digits.starts_with('0'));
            digits.parse().ok().filter(|_| is_plain)
        };
        let suffixed = || {
            let (stem, suffix) = text.rsplit_once('_')?;
            number(suffix).map(|suffix| Label::Suffixed(ir.name(stem), suffix))
        };
        (number(text).map(Label::Number))
            .or_else(|| number(text.strip_prefix("arg")?).map(Label::Argument))
            .or_else(suffixed)
            .unwrap_or_else(|| Label::Text(ir.name(text)))
    }
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

struct Namer<'a> {
    ir: &'a Ir<'a>,
    names: Names,
    kept: Kept,
    options: &'a PrintOptions,
    next: Counters,
    /// The suggested names in use in this region and those around it, as a set and in order.
    taken: rustc_hash::FxHashSet<Label>,
    claims: Vec<Label>,
    hint: String,
}

impl Namer<'_> {
    /// A region goes on from the numbers that the whole region around it has used. The last region
    /// is named first, which shows in generic form.
    fn name_all(&mut self, root: Op) {
        let ir = self.ir;
        self.name_results(root);
        let mut pending: Vec<_> =
            root.regions(ir).iter().map(|&region| (region, self.next, self.claims.len())).collect();
        self.give_id(root);
        while let Some((region, counters, claims)) = pending.pop() {
            if !self.options.generic && !self.options.unique_ids {
                self.next = counters;
            }
            for label in self.claims.drain(claims..) {
                self.taken.remove(&label);
            }
            self.kept.enter(ir, root, region);
            let first_inner = pending.len();
            self.name_region(region, &mut |inner| pending.push((inner, counters, claims)));
            for (_, counters, claims) in &mut pending[first_inner..] {
                *counters = self.next;
                *claims = self.claims.len();
            }
        }
    }

    fn name_region(&mut self, region: Region, defer: &mut dyn FnMut(Region)) {
        let ir = self.ir;
        let mut block_number = 0;
        for (position, block) in (0..).zip(region.blocks(ir)) {
            self.names.positions.set(block, Some(position));
            if self.names.block_labels.get(block) == Label::Unknown {
                block_number =
                    (block_number.max(position)..).find(|&n| !self.kept.has_block(region, n)).unwrap_or(0);
                self.names.block_labels.set(block, Label::Number(block_number));
                block_number += 1;
            }
            for &argument in block.argument_slice(ir) {
                if self.names.labels.get(argument) == Label::Unknown {
                    let label = self.name_argument(argument, region, position == 0);
                    self.names.labels.set(argument, label);
                }
            }
            for op in block.ops(ir) {
                self.name_results(op);
                self.give_id(op);
                for &inner in op.regions(ir).iter() {
                    defer(inner);
                }
            }
        }
    }

    fn name_argument(&mut self, argument: Value, region: Region, is_entry: bool) -> Label {
        let ir = self.ir;
        let parent = region.parent(ir).filter(|_| is_entry && !self.options.generic);
        if let Some(op) = parent
            && let Some(crate::ArgumentNames(suggest)) = op.interface(ir)
        {
            self.hint.replace_range(.., suggest(ir, op, argument.position(ir)));
            self.hint_from_location(argument);
            return self.claim_hint();
        }
        // An argument of an entry block uses up its number even if it gets a name.
        let numbered = is_entry.then(|| self.next_argument());
        if self.hint_from_location(argument) {
            return self.claim_hint();
        }
        numbered.unwrap_or_else(|| self.next_number())
    }

    /// Whether the value's location has given the hint.
    #[inline]
    fn hint_from_location(&mut self, value: Value) -> bool {
        if self.options.names_from_locations
            && let Some(name) = name_in_location(self.ir, value)
        {
            self.hint = name;
            return true;
        }
        false
    }

    #[inline]
    fn give_id(&mut self, op: Op) {
        if self.options.value_users
            && op.results(self.ir).len() == 0
            && let Label::Number(id) = self.next_number()
        {
            self.names.ids.set(op, id);
        }
    }

    fn name_results(&mut self, op: Op) {
        let ir = self.ir;
        let suggest = op.interface(ir).filter(|_| !self.options.generic);
        let may_have_name = ir.has_names() || self.kept.is_given || self.options.names_from_locations;
        if suggest.is_none() && !may_have_name && op.results(ir).len() == 1 {
            let label = self.next_number();
            self.names.labels.set(op.result_at(ir, 0), label);
            return;
        }
        let mut group = None;
        for (index, result) in op.results(ir).enumerate() {
            if self.names.labels.get(result) != Label::Unknown {
                group = None;
                continue;
            }
            self.hint.clear();
            if let Some(ResultNames(suggest)) = suggest {
                suggest(ir, op, index, &mut self.hint);
            }
            if index == 0 || !self.hint.is_empty() {
                self.hint_from_location(result);
            }
            let label = if self.hint.is_empty() {
                group.unwrap_or_else(|| self.next_number())
            } else {
                self.claim_hint()
            };
            self.names.labels.set(result, label);
            group = Some(label);
        }
        for (previous, result) in op.results(ir).zip(op.results(ir).skip(1)) {
            if self.names.labels.get(previous) == self.names.labels.get(result) {
                let place = self.names.places_in_group.get(previous).unwrap_or(0);
                self.names.places_in_group.set(previous, Some(place));
                self.names.places_in_group.set(result, Some(place + 1));
            }
        }
    }

    #[inline]
    fn next_number(&mut self) -> Label {
        if self.kept.is_empty() {
            self.next.value += 1;
            return Label::Number(self.next.value - 1);
        }
        self.next_free(|next| &mut next.value, Label::Number)
    }

    fn next_argument(&mut self) -> Label {
        self.next_free(|next| &mut next.argument, Label::Argument)
    }

    fn next_free(&mut self, counter: fn(&mut Counters) -> &mut u32, label: impl Fn(u32) -> Label) -> Label {
        loop {
            let counter = counter(&mut self.next);
            let label = label(std::mem::replace(counter, *counter + 1));
            if !self.kept.reserves(label)
                && (matches!(label, Label::Number(_)) || !self.taken.contains(&label))
            {
                return label;
            }
        }
    }

    fn claim_hint(&mut self) -> Label {
        let ir = self.ir;
        let mut label = Label::of(ir, &self.hint);
        if self.kept.reserves(label) || self.taken.contains(&label) {
            let stem = ir.name(&self.hint);
            label = self.next_free(|next| &mut next.conflict, |suffix| Label::Suffixed(stem, suffix));
        }
        self.taken.insert(label);
        self.claims.push(label);
        label
    }
}
