use std::any::Any;

use crate::arena::ids;
use crate::definition::Outline;
use crate::{
    Arity, AttrRule, Context, Field, Interfaces, Ir, Op, Property, Result, Role, Rule, Slot, Spelling, Text,
    Trait, Type,
};

ids! {
    /// The identity of an op's definition.
    pub struct OpKind;
}

/// The property that holds the size of each operand field, where the total does not tell.
pub const OPERAND_SIZES: &str = "operandSegmentSizes";
pub const RESULT_SIZES: &str = "resultSegmentSizes";

/// When a check of an op runs, and so what it may rely on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// As [`Stage::Op`], for a check that looks at nothing but the op's own attributes and the types of its
    /// operands and results. It is not repeated while those stay the same.
    Local,
    /// Before the ops in its regions are checked. All ops nearby have their declared shape.
    Op,
    /// After the ops in its regions are found valid.
    Regions,
}

/// Its error continues a sentence that starts with the op's name.
pub type Check = fn(&Ir, Op) -> Result;

/// What every op of a kind has and does.
#[non_exhaustive]
pub struct OpDef {
    pub name: Text,
    pub summary: Text,
    pub properties: Vec<Property>,
    pub interfaces: Interfaces,
    /// Set when the context takes the definition.
    pub(crate) kind: OpKind,
    /// The [`identity`] of an op that is declared in Rust, and else zero.
    pub(crate) identity: u64,
    pub(crate) checks: Vec<(Stage, Check)>,
    fields: [Vec<Field>; 4],
    pub(crate) outlines: [Outline; 4],
    traits: u64,
    dialect_length: usize,
    registered: bool,
}

impl OpDef {
    pub fn new(name: impl Into<Text>, summary: impl Into<Text>) -> Self {
        let name = name.into();
        Self {
            dialect_length: crate::namespace(&name).len(),
            name,
            summary: summary.into(),
            properties: Vec::new(),
            interfaces: Interfaces::default(),
            kind: crate::Id::from_index(0),
            identity: 0,
            checks: Vec::new(),
            fields: Default::default(),
            outlines: [Outline::of(&[], None); 4],
            traits: 0,
            registered: true,
        }
    }

    /// An op of which nothing is known. Its one property is whatever stood between `<` and `>`.
    pub(crate) fn unregistered(name: &str) -> Self {
        const ANYTHING: AttrRule = AttrRule {
            summary: "an attribute",
            accepts: |_, _| true,
            spelling: Spelling::Full,
            default: None,
        };
        let mut def = Self { registered: false, ..Self::new(name.to_owned(), "") };
        def.add_property("".into(), &ANYTHING, true);
        def
    }

    pub fn is_registered(&self) -> bool {
        self.registered
    }

    pub fn dialect(&self) -> &str {
        self.name.get(..self.dialect_length).unwrap_or_default()
    }

    #[inline]
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits & (1 << wanted as u32) != 0
    }

    /// Whether the op has the trait, or is unregistered and so could.
    pub fn might_have(&self, wanted: Trait) -> bool {
        !self.registered || self.has(wanted)
    }

    /// The operand, result, region or successor fields.
    #[inline]
    pub fn fields(&self, role: Role) -> &[Field] {
        self.fields.get(role as usize).map_or(&[], Vec::as_slice)
    }

    pub fn field(&self, slot: Slot) -> &Field {
        &self.fields(slot.role)[slot.index]
    }

    /// The property that holds the sizes of the fields of `role`, if it takes one.
    #[inline]
    pub fn sizes_property(&self, role: Role) -> Option<usize> {
        self.outlines.get(role as usize)?.sizes
    }

    pub fn property_index(&self, name: &[u8]) -> Option<usize> {
        self.properties
            .iter()
            .position(|property| property.name.as_bytes() == name)
            .filter(|_| self.registered)
    }

    /// The field or property of this name.
    pub fn slot(&self, name: &str) -> Option<Slot> {
        let find = |role| Some(Slot { role, index: self.fields(role).iter().position(|f| f.name == name)? });
        let property = || Some(Slot { role: Role::Property, index: self.property_index(name.as_bytes())? });
        [Role::Operand, Role::Result, Role::Region, Role::Successor]
            .into_iter()
            .find_map(find)
            .or_else(property)
    }

    /// The type that a field's own rule gives it, when `known` has the types of other fields.
    pub fn implied_type(
        &self,
        cx: &Context,
        slot: Slot,
        known: &dyn Fn(Slot) -> Option<Type>,
    ) -> Option<Type> {
        let field = self.field(slot);
        match field.rule {
            Rule::Type(rule) => rule.only.map(|make| make(cx)),
            Rule::Solved(solver) => (solver.solve)(cx, self, slot, known),
            Rule::SameAs(_) => known(field.tie?),
            Rule::Derived(_, how) => (how.derive)(cx, known(field.tie?)?),
            _ => None,
        }
    }

    pub fn add_trait(&mut self, added: Trait) {
        self.traits |= 1 << added as u32;
    }

    /// Adds a field, or redefines the one of this name.
    pub fn add_field(&mut self, role: Role, name: Text, arity: Arity, rule: Rule) {
        let Some(fields) = self.fields.get_mut(role as usize) else { return };
        let field = Field { name, arity, rule, tie: None, accepted: Default::default() };
        match fields.iter_mut().find(|other| other.name == field.name) {
            Some(other) => *other = field,
            None => fields.push(field),
        }
    }

    pub fn add_property(&mut self, name: Text, rule: &'static AttrRule, optional: bool) {
        let property = Property::new(name, rule, optional);
        match self.property_index(property.name.as_bytes()) {
            Some(index) => self.properties[index] = property,
            None => self.properties.push(property),
        }
    }

    pub fn add_check(&mut self, stage: Stage, check: Check) {
        self.checks.push((stage, check));
    }

    /// Completes a definition: finds the fields that rules name, and adds the properties for sizes.
    /// [`Context::define_op`] does so too.
    pub fn finish(mut self) -> Self {
        const SIZES: AttrRule = AttrRule {
            summary: "an `array<i32: …>` of sizes",
            accepts: |cx, attr| attr.int_array(cx, 32).is_some_and(|mut sizes| sizes.all(|size| size >= 0)),
            spelling: Spelling::Integers(32),
            default: None,
        };
        for (role, name) in [(Role::Operand, OPERAND_SIZES), (Role::Result, RESULT_SIZES)] {
            let open = self.fields(role).iter().filter(|field| field.arity != Arity::One).count();
            if open > 1 || self.property_index(name.as_bytes()).is_some() {
                self.add_property(name.into(), &SIZES, false);
                self.outlines[role as usize].sizes = self.property_index(name.as_bytes());
            }
        }
        for role in 0..self.fields.len() {
            self.outlines[role] = Outline::of(&self.fields[role], self.outlines[role].sizes);
            for index in 0..self.fields[role].len() {
                if let Rule::SameAs(name) | Rule::Derived(name, _) | Rule::Receives(name, _) =
                    self.fields[role][index].rule
                {
                    self.fields[role][index].tie = self.slot(name);
                }
            }
        }
        self
    }

    /// Adds all that a family declares.
    pub fn apply(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            match *clause {
                Clause::Family(clauses) => self.apply(clauses),
                Clause::Trait(added) => self.add_trait(added),
                Clause::Field(role, name, arity, rule) => self.add_field(role, name.into(), arity, rule),
                Clause::Property(name, rule, optional) => self.add_property(name.into(), rule, optional),
                Clause::Check(stage, check) => self.add_check(stage, check),
                Clause::Interface(interface) => self.interfaces.declare(interface),
            }
        }
    }
}

/// A definition as static data, which is all that a declaration in Rust expands to.
pub struct OpSpec {
    pub name: &'static str,
    pub summary: &'static str,
    pub clauses: &'static [Clause],
}

/// One call on an [`OpDef`].
#[derive(Clone, Copy)]
pub enum Clause {
    Family(&'static [Clause]),
    Trait(Trait),
    Field(Role, &'static str, Arity, Rule),
    Property(&'static str, &'static AttrRule, bool),
    Check(Stage, Check),
    Interface(&'static dyn Any),
}

impl From<&OpSpec> for OpDef {
    fn from(spec: &OpSpec) -> Self {
        let mut def = OpDef::new(spec.name, spec.summary.trim());
        def.apply(spec.clauses);
        Self { identity: identity(spec.name), ..def }
    }
}

/// Stands for the name of an op that is declared in Rust, and is quicker to compare. It is FNV-1a.
pub(crate) const fn identity(name: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325;
    let mut bytes = name.as_bytes();
    while let [first, rest @ ..] = bytes {
        hash = (hash ^ *first as u64).wrapping_mul(0x100_0000_01b3);
        bytes = rest;
    }
    hash
}
