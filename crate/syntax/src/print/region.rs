use irlab_ir::{Block, ImplicitTerminator, List, Op, Region, Role};

use crate::lenient::is_unwritten;
use crate::{DefaultDialect, Printer};

/// Which parts of a region are printed.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegionStyle {
    /// All of it, even the label of an empty entry block.
    Generic,
    /// Without an implicit terminator that says nothing.
    Custom,
    /// The same, and without the entry block's arguments, which the op has declared.
    Declared,
    /// Without the entry block's arguments, but with every terminator.
    Terminated,
}

impl Printer<'_> {
    pub fn region(&mut self, region: Region, style: RegionStyle) -> &mut Self {
        if self.options.skip_regions {
            return self.put("{...}");
        }
        let ir = self.ir;
        let parent = region.parent(ir);
        let dialect = parent.and_then(|op| op.interface(ir)).map_or("", |DefaultDialect(name)| name);
        let outer = std::mem::replace(&mut self.default_dialect, dialect);
        let implicit = parent
            .filter(|_| matches!(style, RegionStyle::Custom | RegionStyle::Declared))
            .and_then(|op| op.interface(ir));
        self.text("{");
        for block in region.blocks(ir) {
            let has_arguments = matches!(style, RegionStyle::Generic | RegionStyle::Custom)
                && !block.argument_slice(ir).is_empty();
            if !block.is_entry(ir)
                || has_arguments
                || style == RegionStyle::Generic && block.first(ir).is_none()
            {
                self.block_header(block);
            }
            self.indent += 2;
            if self.options.value_users {
                self.users_of_arguments(block);
            }
            for op in block.ops(ir) {
                if self.is_full() || op.next(ir).is_none() && self.goes_without_saying(op, implicit) {
                    break;
                }
                match self.snapshot {
                    _ if is_unwritten(ir, op) => {}
                    None if self.is_member(op) => self.member(op),
                    None => self.newline().operation(op),
                    Some(snapshot) if snapshot.hidden.contains(&op) => {}
                    Some(_) => self.newline().measured_operation(op),
                }
            }
            self.indent -= 2;
        }
        self.default_dialect = outer;
        self.newline().put("}")
    }

    fn goes_without_saying(&self, op: Op, implicit: Option<&ImplicitTerminator>) -> bool {
        let ir = self.ir;
        implicit.is_some_and(|ImplicitTerminator(name)| op.name(ir) == name)
            && op.dictionary(ir).is_none()
            && op.count(ir, Role::Operand) == 0
            && op.pre_order(ir).nth(1).is_none()
    }

    /// `^bb1(%0: i32):  // pred: ^bb0`
    fn block_header(&mut self, block: Block) {
        let ir = self.ir;
        self.newline().put(block);
        let arguments = block.argument_slice(ir);
        if !arguments.is_empty() {
            self.put("(")
                .each(arguments, |p, &argument| {
                    p.argument(argument, None);
                })
                .put(")");
        }
        self.text(":");
        let mut predecessors: List<Block> = block.predecessors(ir).collect();
        predecessors.sort_by_key(|&predecessor| self.names.position(predecessor));
        match predecessors.len() {
            0 if block.is_entry(ir) => self,
            0 => self.put("  // no predecessors"),
            1 => self.put("  // pred: "),
            many => self.put("  // ").put(many as i64).put(" preds: "),
        }
        .put(predecessors);
    }
}
