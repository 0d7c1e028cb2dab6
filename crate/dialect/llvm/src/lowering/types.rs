//! What each type becomes in LLVM.

use std::cell::RefCell;

use irlab_base::dlti::DataLayout;
use irlab_ir::SideTable;
use irlab_kit::prelude::*;
use irlab_rewrite::{PassOptions, TypeConverter};
use irlab_structured::memref::{Layout, memory_space};
use rustc_hash::{FxHashMap, FxHashSet};

use super::emit::Emitter;
use crate::llvm::{self, ArrayType, FuncType, StructType, pointer_type};

#[derive(Clone, Copy)]
pub struct Settings {
    index_width: u32,
    lowers_functions: bool,
    bare_pointers: bool,
    pub aligned_alloc: bool,
    pub generic_functions: bool,
    pub reassociate: bool,
    pub approximate_log1p: bool,
    pub basic_complex_range: bool,
    pub narrow_indices: bool,
    pub vector_alignment: bool,
}

impl Settings {
    pub fn new(options: &PassOptions, dialects: &[&str]) -> Result<Self> {
        let width = options.integer("index-bitwidth");
        ensure!((0..=1024).contains(&width), "`index-bitwidth` must be from 0 to 1024, not {}", width);
        Ok(Self {
            index_width: width as u32,
            lowers_functions: dialects.contains(&"func"),
            bare_pointers: options.switch("use-bare-ptr-memref-call-conv"),
            aligned_alloc: options.switch("use-aligned-alloc"),
            generic_functions: options.switch("use-generic-functions"),
            reassociate: options.switch("reassociate-fp-reductions"),
            approximate_log1p: options.switch("approximate-log1p"),
            basic_complex_range: matches!(options.text("complex-range"), "basic" | "none"),
            narrow_indices: options.switch(super::vector::NARROW_INDICES.name),
            vector_alignment: options.switch(super::vector::VECTOR_ALIGNMENT.name),
        })
    }
}

pub struct LlvmTypes {
    pub settings: Settings,
    /// What `index` becomes.
    pub index: Type,
    /// The functions that ask for bare pointers by themselves.
    bare_functions: FxHashSet<Name>,
    known: RefCell<SideTable<Type, Option<Option<Type>>>>,
    runtime: RefCell<Vec<Op>>,
    /// The symbols that were there before.
    symbols: RefCell<Symbols>,
    /// For a symbol table and a prefix, how many names with it were tried there.
    tried_names: RefCell<FxHashMap<(Op, &'static str), u64>>,
}

impl LlvmTypes {
    pub fn new(ir: &Ir, root: Op, settings: Settings) -> Self {
        let width = if settings.index_width == 0 {
            DataLayout::at(ir, root).index_width().clamp(1, 1024)
        } else {
            settings.index_width
        };
        let bare = root
            .pre_order(ir)
            .take_while(|_| settings.lowers_functions)
            .filter(|op| op.has(ir, Trait::Symbol) && op.attribute(ir, "llvm.bareptr").is_some());
        Self {
            settings,
            index: ir.int_type(width),
            bare_functions: bare.filter_map(|op| op.symbol_name(ir)).collect(),
            known: RefCell::default(),
            runtime: RefCell::default(),
            symbols: RefCell::default(),
            tried_names: RefCell::default(),
        }
    }

    /// The symbol of this name in a table. It is remembered, since strings pile up before it.
    pub fn runtime_function(&self, ir: &Ir, top: Block, name: Name) -> Option<Op> {
        let mut found = self.runtime.borrow_mut();
        let is_it = |op: &Op| op.symbol_name(ir) == Some(name);
        found.retain(|op| op.is_alive(ir) && op.block(ir) == Some(top));
        found.iter().copied().find(is_it).or_else(|| top.ops(ir).find(is_it).inspect(|&op| found.push(op)))
    }

    /// The first of `prefix`, `prefix_0`, `prefix_1`, … that the table neither has nor was given yet.
    pub fn fresh_name(&self, ir: &Ir, table: Op, prefix: &'static str) -> Name {
        let mut tried_names = self.tried_names.borrow_mut();
        let tried = tried_names.entry((table, prefix)).or_default();
        loop {
            let name =
                if *tried == 0 { ir.name(prefix) } else { ir.name(format!("{prefix}_{}", *tried - 1)) };
            *tried += 1;
            if self.symbols.borrow_mut().lookup(ir, table, name).is_none() {
                return name;
            }
        }
    }

    /// Whether the function of this name takes and gives a memref as just a pointer.
    pub fn is_bare(&self, function: Option<Name>) -> bool {
        self.settings.bare_pointers || function.is_some_and(|name| self.bare_functions.contains(&name))
    }

    pub fn one(&self, cx: &Context, ty: Type) -> Option<Type> {
        let known = self.known.borrow().get(ty);
        known.unwrap_or_else(|| {
            let converted = self.compute(cx, ty);
            self.known.borrow_mut().set(ty, Some(converted));
            converted
        })
    }

    fn compute(&self, cx: &Context, ty: Type) -> Option<Type> {
        let all = |types: &[Type]| types.iter().map(|&ty| self.one(cx, ty)).collect::<Option<List<_>>>();
        let converted = if llvm::is_compatible(cx, ty) {
            ty
        } else if ty.is_index(cx) {
            self.index
        } else if let Some(int) = ty.get::<IntegerType>(cx) {
            cx.int_type(int.width)
        } else if let Some(format) = ty.float_format(cx) {
            // LLVM has no floats this narrow, so their bits are carried as integers.
            if format.width() > 8 {
                return None;
            }
            cx.int_type(format.width())
        } else if let Some(complex) = ty.get::<ComplexType>(cx) {
            StructType::literal([self.one(cx, complex.element)?; 2]).intern(cx)
        } else if let Some(vector) = ty.get(cx) {
            self.vector(cx, vector)?
        } else if ty.is::<FunctionType>(cx) {
            pointer_type(cx, 0)
        } else if ty.is::<UnrankedMemRefType>(cx) {
            StructType::literal(self.parts(cx, ty)?).intern(cx)
        } else if let Some(memref) = ty.get::<MemRefType>(cx) {
            let list = ArrayType { count: memref.shape.len() as u64, element: self.index }.intern(cx);
            let lists = [list; 2].into_iter().filter(|_| !memref.shape.is_empty());
            StructType::literal(self.parts(cx, ty)?.into_iter().take(3).chain(lists)).intern(cx)
        } else if let Some(array) = ty.get::<ArrayType>(cx) {
            ArrayType { element: self.one(cx, array.element)?, ..*array }.checked(cx).ok()?
        } else if let Some(fields @ StructType { name: None, .. }) = ty.get(cx) {
            StructType { elements: all(&fields.elements)?, ..*fields }.checked(cx).ok()?
        } else if let Some(function) = ty.get::<FuncType>(cx) {
            FuncType { result: self.one(cx, function.result)?, params: all(&function.params)?, ..*function }
                .checked(cx)
                .ok()?
        } else {
            return None;
        };
        Some(converted)
    }

    /// LLVM's vectors have one dimension, so the others become arrays.
    fn vector(&self, cx: &Context, vector: &VectorType) -> Option<Type> {
        let (&lanes, outer) = vector.shape.split_last().unwrap_or((&1, &[]));
        let (&is_scalable, others) = vector.scalable.split_last().unwrap_or((&false, &[]));
        let row = VectorType {
            shape: List::from_slice(&[lanes]),
            scalable: List::from_slice(&[is_scalable]),
            element: self.one(cx, vector.element)?,
        };
        nested_arrays(cx, outer, row.checked(cx).ok().filter(|_| !others.contains(&true))?)
    }

    /// The scalars of a memref's descriptor: two pointers, the offset, the sizes and the strides; or,
    /// if it is unranked, the rank and a pointer to all that.
    pub fn parts(&self, cx: &Context, ty: Type) -> Option<List<Type>> {
        self.one(cx, ty.element(cx)?)?;
        let pointer = data_pointer(cx, ty)?;
        let Some(memref) = ty.get::<MemRefType>(cx) else {
            return Some(List::from_slice(&[self.index, pointer_type(cx, 0)]));
        };
        Layout::of(cx, memref)?;
        Some(
            [pointer; 2]
                .into_iter()
                .chain(std::iter::repeat_n(self.index, 1 + 2 * memref.shape.len()))
                .collect(),
        )
    }

    /// What a function takes for an argument.
    pub fn argument(&self, cx: &Context, ty: Type, is_bare: bool) -> Option<List<Type>> {
        if ty.is_memref(cx) && !is_bare {
            self.parts(cx, ty)
        } else {
            Some(List::from_slice(&[self.result(cx, ty, is_bare)?]))
        }
    }

    /// What a function gives for a result.
    pub fn result(&self, cx: &Context, ty: Type, is_bare: bool) -> Option<Type> {
        let converted = self.one(cx, ty)?;
        if ty.is_memref(cx) && is_bare {
            static_layout(cx, ty).and(data_pointer(cx, ty))
        } else {
            Some(converted)
        }
    }

    /// What a function gives for all its results: nothing, one value, or a struct.
    pub fn results(&self, cx: &Context, types: &[Type], is_bare: bool) -> Option<List<Type>> {
        let all: List<Type> = types.iter().map(|&ty| self.result(cx, ty, is_bare)).collect::<Option<_>>()?;
        Some(if all.len() > 1 {
            List::from_slice(&[StructType::literal(all).checked(cx).ok()?])
        } else {
            all
        })
    }
}

impl TypeConverter for LlvmTypes {
    fn convert(&self, cx: &Context, ty: Type) -> Option<List<Type>> {
        self.one(cx, ty).map(|ty| List::from_slice(&[ty]))
    }

    /// Puts a descriptor together from the arguments that a function takes for it.
    fn materialize(
        &self,
        rw: &mut Rewriter,
        inputs: &[Value],
        to: &[Type],
        original: Type,
    ) -> Option<List<Value>> {
        let &[to] = to else { return None };
        let cx = rw.cx();
        let given = rw.types(inputs);
        let descriptor = self.one(cx, original).filter(|_| original.is_memref(cx))?;
        let mut emitter = Emitter::with(rw, self.index);
        let packed = match *inputs {
            _ if to != original && to != descriptor => return None,
            [pointer] if Some(given[0]) == data_pointer(cx, original) => {
                emitter.describe_static(descriptor, original, pointer).ok()?
            }
            _ if Some(given) == self.parts(cx, original) => emitter.pack(descriptor, inputs),
            _ => return None,
        };
        Some(List::from_slice(&[if to == descriptor {
            packed
        } else {
            rw.value(irlab_base::builtin::UnrealizedCast::of([packed]).result(to))
        }]))
    }
}

/// The layout of a memref of which nothing is dynamic.
pub fn static_layout(cx: &Context, ty: Type) -> Option<Layout> {
    ty.static_shape(cx).and(Layout::of(cx, ty.get(cx)?)).filter(Layout::is_static)
}

pub fn address_space(cx: &Context, memref: Type) -> Option<u32> {
    memory_space(cx, memref).map_or(Some(0), |space| space.int(cx)?.to_u64()?.try_into().ok())
}

/// The type of a pointer to the elements of a memref.
pub fn data_pointer(cx: &Context, memref: Type) -> Option<Type> {
    address_space(cx, memref).map(|space| pointer_type(cx, space))
}

pub fn nested_arrays(cx: &Context, shape: &[i64], element: Type) -> Option<Type> {
    shape
        .iter()
        .rev()
        .try_fold(element, |element, &count| ArrayType { count: count as u64, element }.checked(cx).ok())
}
