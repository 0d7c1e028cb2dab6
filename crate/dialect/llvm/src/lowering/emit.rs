//! Short ways to make the LLVM ops that all lowerings need.

use std::ops::{Deref, DerefMut};

use irlab_kit::prelude::*;

use super::types::LlvmTypes;
use crate::llvm::{self, ArrayType, FuncType, GepIndex, GetElementPtr, pointer_type, void_type};

/// A rewriter that knows what `index` becomes.
pub struct Emitter<'a, 'c> {
    pub rw: &'a mut Rewriter<'c>,
    pub index: Type,
}

impl<'c> Deref for Emitter<'_, 'c> {
    type Target = Rewriter<'c>;

    fn deref(&self) -> &Rewriter<'c> {
        self.rw
    }
}

impl DerefMut for Emitter<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.rw
    }
}

impl<'a, 'c> Emitter<'a, 'c> {
    pub fn new(rw: &'a mut Rewriter<'c>) -> Matched<Self> {
        let index = rw.converter::<LlvmTypes>()?.index;
        Ok(Self { rw, index })
    }

    pub fn with(rw: &'a mut Rewriter<'c>, index: Type) -> Self {
        Self { rw, index }
    }

    pub fn ty(&mut self, ty: Type) -> Matched<Type> {
        Ok(self.rw.converted_types(ty)?[0])
    }

    /// The converted type of a value.
    pub fn type_of(&mut self, value: Value) -> Matched<Type> {
        self.ty(value.ty(self))
    }

    /// The converted element type of a memref.
    pub fn element_of(&mut self, memref: Value) -> Matched<Type> {
        self.ty(memref.ty(self).element_or_self(self))
    }

    pub fn operand(&mut self, value: Value) -> Matched<Value> {
        self.rw.converted(value)
    }

    pub fn operands(&mut self, values: &[Value]) -> Matched<List<Value>> {
        values.iter().map(|&value| self.rw.converted(value)).collect()
    }

    pub fn make<T: TypedOp>(&mut self, draft: Draft<T>) -> Value {
        self.rw.value(draft)
    }

    /// Makes an op that has no Rust type of its own, such as an intrinsic.
    pub fn named(&mut self, name: &str, operands: &[Value], ty: Type, properties: &[(&str, Attr)]) -> Value {
        self.op_named(name, operands, &[ty], properties).result_at(self, 0)
    }

    pub fn op_named(
        &mut self,
        name: &str,
        operands: &[Value],
        results: &[Type],
        properties: &[(&str, Attr)],
    ) -> Op {
        let mut state = OpState::new(self, self.op_kind(name));
        state.operands = List::from_slice(operands);
        state.results = List::from_slice(results);
        for &(name, value) in properties.iter() {
            state.set(self, name, value);
        }
        self.rw.create_op(&state)
    }

    pub fn number(&mut self, value: i64) -> Value {
        self.make(llvm::Constant::new(self.index, self.int_attr(self.index_type(), value)))
    }

    pub fn constant(&mut self, ty: Type, value: i64) -> Matched<Value> {
        let value = splat(self, ty, value).or_miss("there is no constant of this type")?;
        Ok(self.make(llvm::Constant::new(ty, value)))
    }

    pub fn add(&mut self, lhs: Value, rhs: Value) -> Value {
        self.make(llvm::Add::of([lhs, rhs]))
    }

    pub fn sub(&mut self, lhs: Value, rhs: Value) -> Value {
        self.make(llvm::Sub::of([lhs, rhs]))
    }

    pub fn mul(&mut self, lhs: Value, rhs: Value) -> Value {
        self.make(llvm::Mul::of([lhs, rhs]))
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.make(llvm::Poison::draft().result(ty))
    }

    pub fn extract(&mut self, container: Value, position: &[i64]) -> Value {
        self.make(llvm::ExtractValue::new(self, container, position))
    }

    pub fn insert(&mut self, container: &mut Value, position: &[i64], value: Value) {
        *container = self.make(llvm::InsertValue::new(*container, value, position));
    }

    /// The address of item `index` of an array of `element`s.
    pub fn offset(&mut self, element: Type, base: Value, index: Value) -> Value {
        self.make(GetElementPtr::new(self, element, base, &[GepIndex::Dynamic(index)]))
    }

    /// The address of a member, by constant indices.
    pub fn member(&mut self, element: Type, base: Value, indices: &[i32]) -> Value {
        let indices: List<_> = indices.iter().map(|&index| GepIndex::Constant(index)).collect();
        self.make(GetElementPtr::new(self, element, base, &indices))
    }

    pub fn load(&mut self, ty: Type, address: Value) -> Value {
        self.make(llvm::Load::of([address]).result(ty))
    }

    pub fn store(&mut self, value: Value, address: Value) {
        self.rw.create(llvm::Store::of([value, address]));
    }

    pub fn alloca(&mut self, element: Type, count: Value) -> Value {
        self.make(llvm::Alloca::new(pointer_type(self, 0), element, count))
    }

    /// Puts a value on the stack, and gives its address.
    pub fn spill(&mut self, value: Value) -> Value {
        let one = self.number(1);
        let slot = self.alloca(value.ty(self), one);
        self.store(value, slot);
        slot
    }

    /// The bytes of so many `element`s, or of one: the address of the next if the first is at null.
    pub fn bytes_of(&mut self, element: Type, count: Option<Value>) -> Value {
        let null = self.make(llvm::Zero::draft().result(pointer_type(self, 0)));
        let end = self.make(GetElementPtr::new(
            self,
            element,
            null,
            &[count.map_or(GepIndex::Constant(1), GepIndex::Dynamic)],
        ));
        self.address(end)
    }

    pub fn address(&mut self, pointer: Value) -> Value {
        self.make(llvm::PtrToInt::of([pointer]).result(self.index))
    }

    /// The same address as a pointer of type `ty`.
    pub fn in_space(&mut self, pointer: Value, ty: Type) -> Value {
        if pointer.ty(self) == ty {
            pointer
        } else {
            self.make(llvm::AddrSpaceCast::of([pointer]).result(ty))
        }
    }

    /// Makes an op at the start of the symbol table around `near`.
    pub fn define<T: TypedOp>(&mut self, near: Op, draft: Draft<T>) -> Matched<T> {
        let place = self.place();
        let top = top_block(self, near)?;
        self.rw.set_place(Place::Start(top));
        let op = self.rw.create(draft);
        self.rw.set_place(place);
        Ok(op)
    }

    /// Makes a global that holds `text` as a C string, and gives a pointer to its first character.
    pub fn c_string(&mut self, near: Op, prefix: &'static str, text: Name) -> Matched<Value> {
        let cx = self.cx();
        let table = top_block(self, near)?.parent(self).or_miss("it is in no symbol table")?;
        let name = self.rw.converter::<LlvmTypes>()?.fresh_name(self, table, prefix);
        let bytes = [text.bytes(cx), &[0]].concat();
        let element = cx.int_type(8);
        let array = ArrayType { count: bytes.len() as u64, element }.intern(cx);
        let tensor =
            TensorType { shape: List::from_slice(&[bytes.len() as i64]), element, encoding: None }.intern(cx);
        let mut global =
            llvm::Global::new(name, array).value(DenseElementsAttr::new(cx, tensor, bytes).intern(cx));
        self.define(near, global.constant().linkage(llvm::linkage(cx, "private")))?;
        let address = self.make(llvm::AddressOf::new(pointer_type(cx, 0), name));
        Ok(self.member(array, address, &[0]))
    }

    /// Calls a function of the C library or of MLIR's runtime, and declares it if that is not done yet.
    pub fn call_runtime(
        &mut self,
        near: Op,
        name: &str,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Matched<Op> {
        let cx = self.cx();
        let ty = FuncType {
            result: result.unwrap_or(void_type(cx)),
            params: self.types(arguments),
            variadic: false,
        }
        .intern(cx);
        let name = cx.name(name);
        let declared = self.rw.converter::<LlvmTypes>()?.runtime_function(self, top_block(self, near)?, name);
        match declared {
            Some(op) => {
                let is_same = op.attribute(self, "function_type") == Some(TypeAttr { value: ty }.intern(cx));
                require(
                    op.is::<llvm::Func>(self) && is_same,
                    "the runtime function that it needs is declared otherwise",
                )?;
            }
            None => {
                self.define(near, llvm::Func::new(name, ty))?;
            }
        }
        Ok(self.rw.create(llvm::Call::direct(name, arguments, result.as_slice())).op())
    }
}

/// The region of an op that is to become several blocks.
pub fn branching_region(ir: &Ir, op: Op) -> Matched<Region> {
    op.region(ir).filter(|region| region.may_branch(ir)).or_miss("the op around it allows only one block")
}

/// The body of the symbol table around an op.
pub fn top_block(ir: &Ir, op: Op) -> Matched<Block> {
    let member =
        op.ancestors(ir).find(|op| op.parent(ir).is_some_and(|parent| parent.has(ir, Trait::SymbolTable)));
    member.and_then(|op| op.block(ir)).or_miss("it is in no symbol table")
}

/// Gives `new` the attributes of `old` that are not properties, but for some. They may be properties there.
pub fn pass_on_attributes(rw: &mut Rewriter, old: Op, new: Op, except: &[&str]) {
    for &(name, value) in old.attributes(rw) {
        let name = name.text(rw.cx());
        if !except.contains(&&*name) {
            rw.set_attribute(new, &name, Some(value));
        }
    }
}
