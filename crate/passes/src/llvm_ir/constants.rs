//! Constants, which LLVM IR writes in place.

use std::rc::Rc;

use irlab_dialects::declare::records::Record;
use irlab_dialects::llvm::{self, ArrayType, PointerType, StructType};
use irlab_dialects::prelude::*;
use irlab_dialects::vector::{is_fixed, linear};
use irlab_ir::MAX_NESTING;
use irlab_ir::number::{FloatFormat, Rounding};

use super::{Exporter, MAX_MEMBERS, look_up};

/// What stands for a value, without its type.
#[derive(Clone)]
pub enum Known {
    /// A name, or a constant expression.
    Text(Rc<str>),
    /// A keyword that fits any type, such as `poison`.
    Filled(&'static str),
    /// The bytes of some scalars, which repeat for as long as need be; their type; and how many to skip.
    Numbers(Rc<[u8]>, Type, u64),
    /// An array attribute, with an item for each member.
    Listed(Attr),
    Members(Rc<Vec<Known>>),
}

pub const ZERO: Known = Known::Filled("zeroinitializer");
const FILLINGS: &[(&str, &str)] = &[
    ("llvm.undef llvm.mlir.undef", "undef"),
    ("llvm.poison llvm.mlir.poison", "poison"),
    ("llvm.zero llvm.mlir.zero", "zeroinitializer"),
    ("llvm.mlir.none", "none"),
];

/// How many members an aggregate or a vector has, and the type of one of them.
pub fn member(cx: &Context, ty: Type, index: usize) -> Option<(u64, Option<Type>)> {
    let array = ty.get::<ArrayType>(cx).map(|array| (array.count, Some(array.element)));
    let fields =
        StructType::contents(cx, ty).map(|it| (it.elements.len() as u64, it.elements.get(index).copied()));
    let lanes = llvm::vector_element(cx, ty)
        .map(|lane| (irlab_dialects::vector::dims(cx, ty)[0].0 as u64, Some(lane)));
    array.or(fields).or(lanes)
}

/// How many scalars a value holds, if its members are alike.
fn scalar_count(cx: &Context, ty: Type) -> u64 {
    let levels = std::iter::successors(member(cx, ty, 0), |level| member(cx, level.1?, 0));
    levels.take(MAX_NESTING).fold(1, |product, level| product.saturating_mul(level.0))
}

fn bytes_of(cx: &Context, scalar: Type) -> usize {
    scalar.scalar_width(cx).unwrap_or(8).div_ceil(8).max(1) as usize
}

/// The bits of one of some [`Known::Numbers`], at the width of the type that holds it.
pub fn bits_as(cx: &Context, data: &[u8], scalar: Type, skipped: u64, width: u32) -> Option<Int> {
    let mut stored = data.chunks_exact(bytes_of(cx, scalar));
    let bytes = stored.nth(skipped.checked_rem(stored.len() as u64)? as usize)?;
    let bits = Int::from_le_bytes(scalar.scalar_width(cx)?, bytes);
    Some(bits.resize(width, if bits.width() == 1 { Reading::Unsigned } else { scalar.reading(cx) }))
}

/// All elements of a sparse attribute.
fn spread(cx: &Context, sparse: &SparseElementsAttr) -> Option<Vec<u8>> {
    let (indices, values) =
        (sparse.indices.get::<DenseElementsAttr>(cx)?, sparse.values.get::<DenseElementsAttr>(cx)?);
    let (shape, stored) = (sparse.ty.shape(cx)?, Vec::from_iter(values.stored(cx)));
    let (total, size) = (sparse.ty.element_count(cx)?, stored.first().map_or(0, |first| first.len()));
    let length = (total as u64).checked_mul(size as u64).filter(|&length| length <= MAX_MEMBERS)?;
    let mut data = vec![0; length as usize];
    for entry in 0..values.ty.element_count(cx)?.min(total) {
        let index = |axis| indices.value(cx, entry * shape.len() as i64 + axis)?.int(cx)?.to_i64();
        let position = (0..shape.len() as i64).map(index).collect::<Option<List<i64>>>()?;
        let place = data.chunks_exact_mut(size.max(1)).nth(linear(&position, shape).try_into().ok()?)?;
        place.copy_from_slice(stored.get(entry as usize).or(stored.first())?);
    }
    Some(data)
}

impl Exporter<'_, '_> {
    pub fn of_attr(&mut self, attr: Attr) -> Result<Known> {
        let cx = self.ir.cx();
        let (mut data, mut scalar) =
            (Vec::new(), attr.ty(cx).map(|ty| scalars_of(cx, ty.element_or_self(cx)).0));
        match () {
            _ if let Some(keyword) = look_up(FILLINGS, &attr.def(cx).name) => {
                return Ok(Known::Filled(keyword));
            }
            _ if attr.is::<ArrayAttr>(cx) => return Ok(Known::Listed(attr)),
            _ if let Some(symbol) = FlatSymbolRef::decode(cx, attr) => {
                return self.text_of(&mut |x| Ok(_ = x.name("@", symbol.root)));
            }
            _ if let Some(int) = attr.int(cx) => int.write_le_bytes(&mut data),
            _ if let Some(float) = attr.float(cx) => float.write_le_bytes(&mut data),
            _ if let Some(text) = attr.string(cx) => {
                (data, scalar) = (text.bytes(cx).into(), Some(cx.int_type(8)))
            }
            _ if let Some(dense) = attr.get::<DenseElementsAttr>(cx) => data = dense.data.to_vec(),
            _ if let Some(all) = attr.get(cx).and_then(|sparse| spread(cx, sparse)) => data = all,
            _ if let Some(&DenseResourceAttr { key, ty }) = attr.get(cx) => {
                let (each, count) = scalars_of(cx, ty.element_or_self(cx));
                let wanted =
                    ty.element_count(cx).and_then(|all| all.checked_mul((count * bytes_of(cx, each)) as i64));
                data =
                    cx.resources().borrow().blobs.get(&key).map(|blob| blob.data.clone()).unwrap_or_default();
                ensure!(
                    wanted == Some(data.len() as i64),
                    "the resource `{}` does not hold the data of {}",
                    key,
                    ty
                );
            }
            _ => scalar = None,
        }
        let Some(scalar) = scalar else { bail!("LLVM IR has no constant for {}", attr) };
        Ok(if data.iter().all(|&byte| byte == 0) { ZERO } else { Known::Numbers(data.into(), scalar, 0) })
    }

    pub fn text_of(&mut self, write: &mut dyn FnMut(&mut Self) -> Result) -> Result<Known> {
        let text = self.captured(write)?;
        self.spend(text.len() as u64 / 8).map(|()| Known::Text(text.into()))
    }

    pub fn spend(&mut self, members: u64) -> Result {
        self.members = self.members.saturating_add(members);
        ensure!(self.members <= MAX_MEMBERS, "the constants have more than {} members", MAX_MEMBERS as usize);
        Ok(())
    }

    /// The constant that an op gives by itself, if it is one of those.
    pub fn of_constant_op(&mut self, op: Op) -> Result<Option<Known>> {
        let (ir, name) = (self.ir, op.name(self.ir));
        Ok(Some(match () {
            _ if let Some(keyword) = look_up(FILLINGS, name) => Known::Filled(keyword),
            _ if let Some(constant) = op.cast::<llvm::Constant>(ir) => self.of_attr(constant.value(ir))?,
            _ if let Some(address) = op.cast::<llvm::BlockAddress>(ir) => {
                let attr = address.block_addr(ir);
                let function = attr.get::<Record>(ir).and_then(|record| record.attr(ir, "function"));
                let Some((function, &block)) = function.zip(self.tagged.get(&attr)) else {
                    bail!("no block has the tag of {}", attr)
                };
                self.text_of(&mut |x| {
                    x.put("blockaddress(").spell(function)?;
                    Ok(_ = x.put(", %").label(block).put(")"))
                })?
            }
            _ if op.has(ir, Trait::ConstantLike) => {
                self.text_of(&mut |x| x.fill(op, "<global_name|$><function_name|dso_local_equivalent $>"))?
            }
            _ => return Ok(None),
        }))
    }

    pub fn known(&self, value: Value) -> Result<Known> {
        self.values.get(&value).cloned().ok_or_else(|| error!("it uses a value that LLVM IR has no name for"))
    }

    pub fn members_of(&mut self, known: &Known, ty: Type) -> Result<Rc<Vec<Known>>> {
        let cx = self.ir.cx();
        let (count, first) = member(cx, ty, 0).unwrap_or_default();
        if !matches!(known, Known::Members(_)) {
            self.spend(count)?;
        }
        let members = match *known {
            Known::Members(ref members) => return Ok(members.clone()),
            Known::Filled(_) => vec![known.clone(); count as usize],
            Known::Numbers(ref data, scalar, skipped) => {
                let each = first.map_or(0, |first| scalar_count(cx, first));
                let at = |index: u64| {
                    Known::Numbers(data.clone(), scalar, skipped.wrapping_add(index.wrapping_mul(each)))
                };
                (0..count).map(at).collect()
            }
            Known::Listed(attr) => {
                let items = Array::decode(cx, attr).unwrap_or_default();
                items.iter().map(|&item| self.of_attr(item)).collect::<Result<_>>()?
            }
            Known::Text(_) => Vec::new(),
        };
        ensure!(members.len() as u64 == count, "its constant does not have the members of {}", ty);
        Ok(Rc::new(members))
    }

    /// Writes a value that has type `ty`, `depth` levels inside another.
    pub fn constant(&mut self, known: &Known, ty: Type, depth: usize) -> Result {
        let cx = self.ir.cx();
        ensure!(depth < MAX_NESTING, "its constant is nested too deeply");
        self.check_length()?;
        let typed = |x: &mut Self, known: &Known, index| {
            let Some((_, Some(ty))) = member(cx, ty, index) else {
                bail!("its constant is not one of {}", ty)
            };
            x.ty(ty)?;
            x.put(" ").constant(known, ty, depth + 1)
        };
        let is_bytes =
            ty.get::<ArrayType>(cx).filter(|array| array.element == cx.int_type(8)).map(|array| array.count);
        match *known {
            Known::Text(ref text) => self.put(text),
            Known::Filled("zeroinitializer") if ty.is::<PointerType>(cx) => self.put("null"),
            Known::Filled("zeroinitializer") if ty.is::<llvm::TokenType>(cx) => self.put("none"),
            Known::Filled("zeroinitializer") if let Some(width) = ty.scalar_width(cx) => {
                self.scalar(&Int::new(width, 0), ty)
            }
            Known::Filled(keyword) => self.put(keyword),
            Known::Numbers(ref data, scalar, skipped) if member(cx, ty, 0).is_none() => {
                let is_alike = scalar == ty || ty.is::<IntegerType>(cx);
                let width = ty.scalar_width(cx).filter(|_| is_alike);
                let bits = width.and_then(|width| bits_as(cx, data, scalar, skipped, width));
                self.scalar(
                    &bits.ok_or_else(|| error!("its constant of type {} is not one of {}", scalar, ty))?,
                    ty,
                )
            }
            Known::Numbers(ref data, scalar, _)
                if ty.is::<VectorType>(cx) && data.len() == bytes_of(cx, scalar) =>
            {
                typed(self.put("splat ("), known, 0)?;
                self.put(")")
            }
            Known::Numbers(ref data, scalar, 0)
                if is_bytes == Some(data.len() as u64) && scalar == cx.int_type(8) =>
            {
                self.put("c").string(data)
            }
            _ => {
                ensure!(member(cx, ty, 0).is_some() && is_fixed(cx, ty), "its constant is not one of {}", ty);
                let members = self.members_of(known, ty)?;
                let write = &mut |x: &mut Self, index: usize| typed(x, &members[index], index);
                if let Some(fields) = StructType::contents(cx, ty) {
                    return self.fields(fields, write);
                }
                let [open, close] = if ty.is::<VectorType>(cx) { ["<", ">"] } else { ["[", "]"] };
                self.put(open).list(members.len(), write)?;
                self.put(close)
            }
        };
        Ok(())
    }

    fn scalar(&mut self, bits: &Int, ty: Type) -> &mut Self {
        let Some(format) = ty.float_format(self.ir) else {
            if bits.width() == 1 {
                return self.put(if bits.is_zero() { "false" } else { "true" });
            }
            bits.write(Reading::Signed, &mut self.out);
            return self;
        };
        let value = Float::from_int_bits(format, bits);
        let bytes = value.bits().to_le_bytes();
        match format {
            FloatFormat::F80 => _ = self.put("0xK").hex(&bytes[..10]),
            FloatFormat::F128 => _ = self.put("0xL").hex(&bytes[..8]).hex(&bytes[8..]),
            // The others are written as the `double` of the same value, or with the same payload.
            _ if value.is_nan() => {
                let payload = (value.bits() as u64) << (65 - format.precision()) >> 12;
                self.put("0x")
                    .hex(&(u64::from(value.is_negative()) << 63 | 0x7FF << 52 | payload).to_le_bytes());
            }
            _ => _ = value.convert(FloatFormat::F64, Rounding::NearestEven).value.write(&mut self.out),
        }
        self
    }
}
