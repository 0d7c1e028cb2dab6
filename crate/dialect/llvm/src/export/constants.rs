//! Constants, which LLVM IR writes in place.

use std::rc::Rc;

use irlab_ir::MAX_NESTING;
use irlab_ir::number::{FloatFormat, Rounding};
use irlab_kit::declare::records::Record;
use irlab_kit::prelude::*;
use irlab_structured::vector::{is_fixed, linear};

use super::text::{identifier, quoted, signed};
use super::{Exporter, MAX_MEMBERS, look_up};
use crate::llvm::{self, ArrayType, PointerType, StructType};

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

pub const ZEROS: &str = "zeroinitializer";
pub const ZERO: Known = Known::Filled(ZEROS);
pub const POISON: Known = Known::Filled("poison");
pub const UNDEF: Known = Known::Filled("undef");

/// The attributes and the ops that stand for a keyword.
const FILLINGS: &[(&str, &str)] = &[
    ("llvm.undef", "undef"),
    ("llvm.poison", "poison"),
    ("llvm.zero", ZEROS),
    (llvm::Undef::NAME, "undef"),
    (llvm::Poison::NAME, "poison"),
    (llvm::Zero::NAME, ZEROS),
    (llvm::NoToken::NAME, "none"),
];

/// How many members an aggregate or a vector has, and the type of one of them.
pub fn member(cx: &Context, ty: Type, index: usize) -> Option<(u64, Option<Type>)> {
    let array = ty.get::<ArrayType>(cx).map(|array| (array.count, Some(array.element)));
    let fields =
        StructType::contents(cx, ty).map(|it| (it.elements.len() as u64, it.elements.get(index).copied()));
    let lanes = llvm::vector_element(cx, ty)
        .map(|lane| (irlab_structured::vector::dims(cx, ty)[0].0 as u64, Some(lane)));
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
    let indices = sparse.indices.get::<DenseElementsAttr>(cx)?;
    let values = sparse.values.get::<DenseElementsAttr>(cx)?;
    let shape = sparse.ty.shape(cx)?;
    let stored = Vec::from_iter(values.stored(cx));
    let total = sparse.ty.element_count(cx)?;
    let size = stored.first().map_or(0, |first| first.len());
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

/// The data of a resource, which must be as long as its type says.
fn resource(cx: &Context, &DenseResourceAttr { key, ty }: &DenseResourceAttr) -> Result<Vec<u8>> {
    let (scalar, count) = scalars_of(cx, ty.element_or_self(cx));
    let wanted = ty.element_count(cx).and_then(|all| all.checked_mul((count * bytes_of(cx, scalar)) as i64));
    let data = cx.resources().borrow().blobs.get(&key).map(|blob| blob.data.clone()).unwrap_or_default();
    ensure!(wanted == Some(data.len() as i64), "the resource `{}` does not hold the data of {}", key, ty);
    Ok(data)
}

/// The bytes of the numbers in an attribute, and the type of one of them.
fn numbers(cx: &Context, attr: Attr) -> Result<(Vec<u8>, Type)> {
    if let Some(text) = attr.string(cx) {
        return Ok((text.bytes(cx).into(), cx.int_type(8)));
    }
    let unfit = || error!("LLVM IR has no constant for {}", attr);
    let mut data = Vec::new();
    if let Some(int) = attr.int(cx) {
        int.write_le_bytes(&mut data);
    } else if let Some(float) = attr.float(cx) {
        float.write_le_bytes(&mut data);
    } else if let Some(dense) = attr.get::<DenseElementsAttr>(cx) {
        data = dense.data.to_vec();
    } else if let Some(stored) = attr.get(cx) {
        data = resource(cx, stored)?;
    } else {
        data = attr.get(cx).and_then(|sparse| spread(cx, sparse)).ok_or_else(unfit)?;
    }
    let ty = attr.ty(cx).ok_or_else(unfit)?;
    Ok((data, scalars_of(cx, ty.element_or_self(cx)).0))
}

/// The text of an integer or a float.
fn scalar_text(cx: &Context, bits: &Int, ty: Type) -> String {
    let Some(format) = ty.float_format(cx) else {
        return if bits.width() == 1 { (!bits.is_zero()).to_string() } else { signed(bits) };
    };
    let value = Float::from_int_bits(format, bits);
    match format {
        FloatFormat::F80 => format!("0xK{:020X}", value.bits()),
        FloatFormat::F128 => format!("0xL{:016X}{:016X}", value.bits() as u64, value.bits() >> 64),
        // The others are written as the `double` of the same value, or with the same payload.
        _ if value.is_nan() => {
            let payload = (value.bits() as u64) << (65 - format.precision()) >> 12;
            format!("0x{:016X}", u64::from(value.is_negative()) << 63 | 0x7FF << 52 | payload)
        }
        _ => {
            let mut text = String::new();
            value.convert(FloatFormat::F64, Rounding::NearestEven).value.write(&mut text);
            text
        }
    }
}

/// The text of a constant whose members are not listed, if it has such a form.
fn short_text(cx: &Context, known: &Known, ty: Type) -> Result<Option<String>> {
    let byte = cx.int_type(8);
    Ok(Some(match *known {
        Known::Text(ref text) => text.to_string(),
        Known::Filled(ZEROS) if ty.is::<PointerType>(cx) => "null".into(),
        Known::Filled(ZEROS) if ty.is::<llvm::TokenType>(cx) => "none".into(),
        Known::Filled(ZEROS) if let Some(width) = ty.scalar_width(cx) => {
            scalar_text(cx, &Int::new(width, 0), ty)
        }
        Known::Filled(keyword) => keyword.into(),
        Known::Numbers(ref data, scalar, skipped) if member(cx, ty, 0).is_none() => {
            let is_alike = scalar == ty || ty.is::<IntegerType>(cx);
            let width = ty.scalar_width(cx).filter(|_| is_alike);
            let Some(bits) = width.and_then(|width| bits_as(cx, data, scalar, skipped, width)) else {
                bail!("its constant of type {} is not one of {}", scalar, ty)
            };
            scalar_text(cx, &bits, ty)
        }
        Known::Numbers(ref data, scalar, 0)
            if scalar == byte
                && ty.get(cx) == Some(&ArrayType { count: data.len() as u64, element: byte }) =>
        {
            format!("c{}", quoted(data))
        }
        _ => return Ok(None),
    }))
}

impl Exporter<'_, '_> {
    pub fn of_attr(&mut self, attr: Attr) -> Result<Known> {
        let cx = self.ir.cx();
        if let Some(keyword) = look_up(FILLINGS, &attr.def(cx).name) {
            return Ok(Known::Filled(keyword));
        }
        if attr.is::<ArrayAttr>(cx) {
            return Ok(Known::Listed(attr));
        }
        if let Some(symbol) = FlatSymbolRef::decode(cx, attr) {
            return self.of_text(identifier(cx, '@', symbol.root));
        }
        let (data, scalar) = numbers(cx, attr)?;
        Ok(if data.iter().all(|&byte| byte == 0) { ZERO } else { Known::Numbers(data.into(), scalar, 0) })
    }

    pub fn of_text(&mut self, text: String) -> Result<Known> {
        self.spend(text.len() as u64 / 8)?;
        Ok(Known::Text(text.into()))
    }

    pub fn spend(&mut self, members: u64) -> Result {
        self.members = self.members.saturating_add(members);
        ensure!(self.members <= MAX_MEMBERS, "the constants have more than {} members", MAX_MEMBERS as usize);
        Ok(())
    }

    /// The constant that an op gives by itself, if it is one of those.
    pub fn of_constant_op(&mut self, op: Op) -> Result<Option<Known>> {
        let ir = self.ir;
        if let Some(keyword) = look_up(FILLINGS, op.name(ir)) {
            return Ok(Some(Known::Filled(keyword)));
        }
        if let Some(constant) = op.cast::<llvm::Constant>(ir) {
            return self.of_attr(constant.value(ir)).map(Some);
        }
        let text = if let Some(address) = op.cast::<llvm::AddressOf>(ir) {
            identifier(ir, '@', address.global_name(ir).root)
        } else if let Some(address) = op.cast::<llvm::DsoLocalEquivalent>(ir) {
            format!("dso_local_equivalent {}", identifier(ir, '@', address.function_name(ir).root))
        } else if let Some(address) = op.cast::<llvm::BlockAddress>(ir) {
            self.block_address(address.block_addr(ir))?
        } else {
            return Ok(None);
        };
        self.of_text(text).map(Some)
    }

    fn block_address(&self, address: Attr) -> Result<String> {
        let ir = self.ir;
        let function = address.get::<Record>(ir).and_then(|record| record.attr(ir, "function"));
        let function = function.and_then(|function| FlatSymbolRef::decode(ir, function));
        let (Some(function), Some(&block)) = (function, self.tagged.get(&address)) else {
            bail!("no block has the tag of {}", address)
        };
        Ok(format!("blockaddress({}, %{})", identifier(ir, '@', function.root), self.label(block)))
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

    /// Writes a type, and then a value of it.
    pub fn write_typed(&mut self, known: &Known, ty: Type, depth: usize) -> Result {
        self.write_type(ty)?;
        self.put(" ").write_constant(known, ty, depth)
    }

    /// Writes a value that has type `ty`, `depth` levels inside another.
    pub fn write_constant(&mut self, known: &Known, ty: Type, depth: usize) -> Result {
        let cx = self.ir.cx();
        ensure!(depth < MAX_NESTING, "its constant is nested too deeply");
        self.check_length()?;
        if let Some(text) = short_text(cx, known, ty)? {
            self.put(&text);
            return Ok(());
        }
        if let Known::Numbers(data, scalar, _) = known
            && let Some(lane) = llvm::vector_element(cx, ty)
            && data.len() == bytes_of(cx, *scalar)
        {
            self.put("splat (").write_typed(known, lane, depth + 1)?;
            self.put(")");
            return Ok(());
        }
        let unfit = || error!("its constant is not one of {}", ty);
        if member(cx, ty, 0).is_none() || !is_fixed(cx, ty) {
            return Err(unfit());
        }
        let members = self.members_of(known, ty)?;
        let write = &mut |x: &mut Self, index: usize| {
            let inner = member(cx, ty, index).and_then(|(_, inner)| inner).ok_or_else(unfit)?;
            x.write_typed(&members[index], inner, depth + 1)
        };
        if let Some(fields) = StructType::contents(cx, ty) {
            return self.write_braces(fields, write);
        }
        let (open, close) = if ty.is::<VectorType>(cx) { ("<", ">") } else { ("[", "]") };
        self.put(open).list(members.len(), write)?;
        self.put(close);
        Ok(())
    }
}
