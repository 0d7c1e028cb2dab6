//! Expands one field of a declaration to its clause, its accessor, or the method of a draft that sets it.

use irlab_ir::{Arity, Attr, Block, Clause, Ir, List, Op, Region, Role, Slot, Value};

#[doc(hidden)]
#[macro_export]
macro_rules! __field {
    ($what:ident $role:ident $name:ident [] $($rule:tt)*) => { $crate::__field! { @role $what $role $name (stringify!($name)) $($rule)* } };
    ($what:ident $role:ident $name:ident [$text:literal] $($rule:tt)*) => { $crate::__field! { @role $what $role $name ($text) $($rule)* } };

    (@role setter operands $name:ident $text:tt [$($rule:tt)*]) => {
        pub fn $name(&mut self, values: &[$crate::declare::ir::Value]) -> $crate::declare::ir::Draft<T> {
            let field = const { $crate::declare::Located::operand_field(T::SPEC.clauses, $text) };
            self.innermost().with_operands(field, values)
        }
    };
    (@role setter operands $name:ident $text:tt Optional $rule:tt) => {
        pub fn $name(&mut self, value: Option<$crate::declare::ir::Value>) -> $crate::declare::ir::Draft<T> {
            let field = const { $crate::declare::Located::operand_field(T::SPEC.clauses, $text) };
            self.innermost().with_operands(field, value.as_slice())
        }
    };
    (@role setter operands $name:ident $text:tt $($rule:tt)*) => {
        pub fn $name(&mut self, value: $crate::declare::ir::Value) -> $crate::declare::ir::Draft<T> {
            let field = const { $crate::declare::Located::operand_field(T::SPEC.clauses, $text) };
            self.innermost().with_operands(field, &[value])
        }
    };
    (@role setter properties $name:ident $text:tt Flag) => {
        pub fn $name(&mut self) -> $crate::declare::ir::Draft<T> {
            self.innermost().with_property($text, $crate::properties::Flag)
        }
    };
    (@role setter properties $name:ident $text:tt $($kind:tt)*) => {
        pub fn $name(&mut self, value: impl $crate::declare::ir::IntoAttr + 'static) -> $crate::declare::ir::Draft<T> {
            self.innermost().with_property($text, value)
        }
    };
    (@role setter $($other:tt)*) => {};

(@role $what:ident operands $($rest:tt)*) => { $crate::__field! { @arity $what Operand Value value values $($rest)* } };
    (@role $what:ident results $($rest:tt)*) => { $crate::__field! { @arity $what Result Value value values $($rest)* } };
    (@role $what:ident regions $($rest:tt)*) => { $crate::__field! { @arity $what Region Region region regions $($rest)* } };
    (@role $what:ident successors $($rest:tt)*) => { $crate::__field! { @arity $what Successor Block block blocks $($rest)* } };

    (@role clause properties $name:ident $text:tt Flag) => { $crate::__field! { @role clause properties $name $text Optional(Flag) } };
    (@role clause properties $name:ident $text:tt Optional($kind:ty)) => {
        Clause::Property($text, &<$kind as $crate::declare::PropertyKind>::RULE, true)
    };
    (@role clause properties $name:ident $text:tt $kind:ty) => {
        Clause::Property($text, &<$kind as $crate::declare::PropertyKind>::RULE, false)
    };
    (@role accessor properties $name:ident $text:tt Flag) => {
        pub fn $name(self, ir: &$crate::declare::ir::Ir) -> bool {
            $crate::__field!(@locate Property $text).property(ir, self.into()).is_some()
        }
    };
    (@role accessor properties $name:ident $text:tt Optional($kind:ty)) => {
        pub fn $name<'c>(self, ir: &$crate::declare::ir::Ir<'c>) -> Option<<$kind as $crate::declare::PropertyKind>::Value<'c>> {
            let attr = $crate::__field!(@locate Property $text).property(ir, self.into())?;
            <$kind as $crate::declare::PropertyKind>::decode(ir.cx(), attr)
        }
    };
    (@role accessor properties $name:ident $text:tt $kind:ty) => {
        pub fn $name<'c>(self, ir: &$crate::declare::ir::Ir<'c>) -> <$kind as $crate::declare::PropertyKind>::Value<'c> {
            let attr = $crate::__field!(@locate Property $text).property(ir, self.into());
            let value = attr.and_then(|attr| <$kind as $crate::declare::PropertyKind>::decode(ir.cx(), attr));
            value.unwrap_or_else(|| $crate::declare::Located::unverified())
        }
    };

    (@arity clause $role:ident $item:ident $one:ident $all:ident $name:ident $text:tt [$($rule:tt)*]) => { $crate::__field!(@clause $role $text Many $($rule)*) };
    (@arity clause $role:ident $item:ident $one:ident $all:ident $name:ident $text:tt Optional($($rule:tt)*)) => { $crate::__field!(@clause $role $text Optional $($rule)*) };
    (@arity clause $role:ident $item:ident $one:ident $all:ident $name:ident $text:tt $($rule:tt)*) => { $crate::__field!(@clause $role $text One $($rule)*) };
    (@clause $role:ident $text:tt $arity:ident $rule:ident $(($($field:ident),*))?) => {
        Clause::Field($crate::declare::ir::Role::$role, $text, $crate::declare::ir::Arity::$arity, $rule $(($(stringify!($field)),*))?)
    };

    (@arity accessor $role:ident $item:ident $one:ident $all:ident $name:ident $text:tt [$($rule:tt)*]) => {
        pub fn $name(self, ir: &$crate::declare::ir::Ir) -> $crate::declare::ir::List<$crate::declare::ir::$item> {
            $crate::__field!(@locate $role $text).$all(ir, self.into())
        }
    };
    (@arity accessor $role:ident $item:ident $one:ident $all:ident $name:ident $text:tt Optional $rule:tt) => {
        pub fn $name(self, ir: &$crate::declare::ir::Ir) -> Option<$crate::declare::ir::$item> {
            $crate::__field!(@locate $role $text).$all(ir, self.into()).first().copied()
        }
    };
    (@arity accessor $role:ident $item:ident $one:ident $all:ident $name:ident $text:tt $($rule:tt)*) => {
        pub fn $name(self, ir: &$crate::declare::ir::Ir) -> $crate::declare::ir::$item {
            $crate::__field!(@locate $role $text).$one(ir, self.into())
        }
    };

    (@locate $role:ident $text:tt) => {
        const { $crate::declare::Located::new(<Self as $crate::declare::Base>::CLAUSES, $crate::declare::ir::Role::$role, $text) }
    };
}

/// Where a field is in its op, worked out at compile time.
#[derive(Clone, Copy)]
pub struct Located {
    slot: Slot,
    /// All fields up to this one have exactly one item, so its index is its position.
    is_direct: bool,
}

impl Located {
    pub const fn new(clauses: &[Clause], role: Role, name: &str) -> Self {
        let mut fields = Fields { names: [""; 64], count: 0, first_open: usize::MAX };
        fields.collect(clauses, role);
        let index = fields.position(name);
        Self { slot: Slot { role, index }, is_direct: index < fields.first_open }
    }

    pub const fn operand_field(clauses: &[Clause], name: &str) -> usize {
        Self::new(clauses, Role::Operand, name).slot.index
    }

    #[inline]
    fn first(self, ir: &Ir, op: Op) -> usize {
        if self.is_direct { self.slot.index } else { op.field_range(ir, self.slot).start }
    }

    /// Each accessor comes down to one short call, even in a build for size.
    #[inline(always)]
    pub fn value(self, ir: &Ir, op: Op) -> Value {
        match self.slot.role {
            Role::Operand if self.is_direct => op.operand(ir, self.slot.index),
            Role::Result if self.is_direct => op.result_at(ir, self.slot.index),
            _ => op.field_value(ir, self.slot).unwrap_or_else(|| Self::unverified()),
        }
    }

    pub fn values(self, ir: &Ir, op: Op) -> List<Value> {
        op.field_values(ir, self.slot)
    }

    pub fn region(self, ir: &Ir, op: Op) -> Region {
        op.regions(ir)[self.first(ir, op)]
    }

    pub fn regions(self, ir: &Ir, op: Op) -> List<Region> {
        List::from_slice(&op.regions(ir)[op.field_range(ir, self.slot)])
    }

    pub fn block(self, ir: &Ir, op: Op) -> Block {
        op.successors(ir)[self.first(ir, op)]
    }

    pub fn blocks(self, ir: &Ir, op: Op) -> List<Block> {
        List::from_slice(&op.successors(ir)[op.field_range(ir, self.slot)])
    }

    #[inline(always)]
    pub fn property(self, ir: &Ir, op: Op) -> Option<Attr> {
        op.properties(ir)[self.slot.index]
    }

    /// Input cannot lead here: nothing uses an accessor before the verifier has checked the op's shape.
    #[cold]
    pub fn unverified() -> ! {
        panic!("an op was made without a part that its definition requires")
    }
}

struct Fields {
    names: [&'static str; 64],
    count: usize,
    first_open: usize,
}

impl Fields {
    const fn collect(&mut self, mut clauses: &[Clause], wanted: Role) {
        while let [clause, rest @ ..] = clauses {
            clauses = rest;
            let (role, name, arity) = match *clause {
                Clause::Field(role, name, arity, _) => (role, name, arity),
                Clause::Property(name, ..) => (Role::Property, name, Arity::One),
                Clause::Family(inner) => {
                    self.collect(inner, wanted);
                    continue;
                }
                _ => continue,
            };
            if role as u8 == wanted as u8 {
                let index = self.position(name);
                self.names[index] = name;
                self.count += (index == self.count) as usize;
                if !matches!(arity, Arity::One) && index < self.first_open {
                    self.first_open = index;
                }
            }
        }
    }

    /// The index of a name, or the next free one.
    const fn position(&self, name: &str) -> usize {
        let mut index = 0;
        while index < self.count && !self.names[index].eq_ignore_ascii_case(name) {
            index += 1;
        }
        index
    }
}
