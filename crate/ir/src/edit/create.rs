//! Making ops, blocks and regions.

use crate::arena::Run;
use crate::graph::{ArgumentData, BlockData, Flow, Links, OpData, RegionData, Source, ValueData};
use crate::{
    Arity, Attr, Block, Builder, Change, Context, Id, ImplicitTerminator, List, Loc, Name, Op, OpKind, Place,
    Region, Role, Swap, Trait, Type, Value,
};

/// Everything that an op is made from.
#[derive(Clone)]
#[non_exhaustive]
pub struct OpState {
    pub kind: OpKind,
    pub operands: List<Value>,
    pub results: List<Type>,
    pub successors: List<Block>,
    /// Regions that have no op yet.
    pub regions: List<Region>,
    /// A slot for each property of the definition.
    pub properties: List<Option<Attr>>,
    /// The other attributes.
    pub attributes: List<(Name, Attr)>,
}

impl OpState {
    #[inline]
    pub fn new(cx: &Context, kind: OpKind) -> Self {
        Self {
            kind,
            operands: List::new(),
            results: List::new(),
            successors: List::new(),
            regions: List::new(),
            properties: match kind.def(cx).properties.len() {
                count @ ..=4 => List::from_buf_and_len([None; 4], count),
                count => List::from_vec(vec![None; count]),
            },
            attributes: List::new(),
        }
    }

    /// Sets the property of this name, or else adds an entry to the dictionary.
    pub fn set(&mut self, cx: &Context, name: impl AsRef<[u8]>, value: Attr) {
        match self.kind.def(cx).property_index(name.as_ref()) {
            Some(index) => self.properties[index] = Some(value),
            None => self.attributes.push((cx.name(name), value)),
        }
    }
}

impl Builder<'_> {
    /// Makes an op at the current place, with the current location.
    pub fn create_op(&mut self, state: &OpState) -> Op {
        let cx = self.cx();
        let ir = &mut self.ir;
        let def = state.kind.def(cx);
        let op = Op::from_index(ir.ops.len());
        let flow = (state.successors.len() + state.regions.len() > 0).then(|| {
            let successors = ir.successors.add(op, &state.successors);
            ir.flows.push(Flow { successors, regions: Run::new(ir.region_lists.len(), state.regions.len()) })
        });
        let data = OpData {
            def,
            links: Links::NONE,
            order: 0,
            operands: ir.operands.add(op, &state.operands),
            results: Run::new(ir.values.len(), state.results.len()),
            flow,
            properties: ir.properties.len() as u32,
            attributes: (!state.attributes.is_empty()).then(|| cx.dictionary(state.attributes.clone())),
            loc: self.loc,
            alive: true,
            verified: Default::default(),
        };
        ir.ops.push(data);
        ir.live_ops += 1;
        for &ty in &state.results {
            ir.values.push(ValueData { ty, source: Source::Result(op, Default::default()) });
        }
        for (index, &region) in (0..).zip(&state.regions) {
            ir.regions[region].parent = Some(op);
            ir.regions[region].index = index;
            ir.region_lists.push(region);
        }
        for (index, property) in def.properties.iter().enumerate() {
            let given = state.properties.get(index).copied().flatten();
            ir.properties.push(given.or_else(|| property.default(cx).filter(|_| !property.optional)));
        }
        if let Some(place) = self.place.resolve(self) {
            self.ir.place_op(op, Some(place));
            self.record(Change::OpPlace(op, Swap { old: None, new: Some(place) }));
        }
        self.record(Change::Alive(op, Swap { old: false, new: true }));
        op
    }

    /// Makes an empty region, for an op that is yet to be made.
    pub fn create_region(&mut self) -> Region {
        self.ir.regions.push(RegionData::default())
    }

    /// Makes a block that is in no region.
    pub fn create_block(&mut self) -> Block {
        let data =
            BlockData { links: Links::NONE, first: None, last: None, arguments: List::new(), name: None };
        self.ir.blocks.push(data)
    }

    /// Makes a block at the end of a region, with arguments at the current location.
    pub fn append_block(&mut self, region: Region, arguments: &[Type]) -> Block {
        let block = self.create_block();
        self.move_block(block, region, None);
        for &ty in arguments {
            self.add_argument(block, ty, self.loc);
        }
        block
    }

    pub fn add_argument(&mut self, block: Block, ty: Type, loc: Loc) -> Value {
        let value = self.create_placeholder(ty, loc);
        let position = block.argument_slice(self).len() as u32;
        self.change(Change::Argument(block, value, Swap { old: None, new: Some(position) }));
        value
    }

    /// Makes a value that nothing defines, to be used until the real one exists.
    pub fn create_placeholder(&mut self, ty: Type, loc: Loc) -> Value {
        let id = self.ir.arguments.push(ArgumentData { block: None, position: 0, loc });
        self.ir.values.push(ValueData { ty, source: Source::Argument(id) })
    }

    /// Gives a region of an op of `kind` its block and its implicit terminator, if it lacks them.
    pub fn ensure_terminator(&mut self, kind: OpKind, region: Region) {
        let cx = self.cx();
        let last = self.ir.regions[region].last;
        let block = last.unwrap_or_else(|| self.append_block(region, &[]));
        if let Some(ImplicitTerminator(name)) = kind.def(cx).interfaces.get()
            && !block.last(self).is_some_and(|op| op.has(self, Trait::Terminator))
        {
            let mut state = OpState::new(cx, cx.op_kind(name));
            for _ in state.kind.def(cx).fields(Role::Region).iter().filter(|field| field.arity == Arity::One)
            {
                let region = self.create_region();
                self.append_block(region, &[]);
                state.regions.push(region);
            }
            let place = std::mem::replace(&mut self.place, Place::End(block));
            self.create_op(&state);
            self.place = place;
        }
    }
}
