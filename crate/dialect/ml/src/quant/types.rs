//! Types whose integers stand for real numbers.

use irlab_ir::number::{FloatFormat, Rounding};
use irlab_ir::plain_parameters;
use irlab_kit::prelude::*;

/// The integers that hold the values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Storage {
    pub width: u32,
    pub is_signed: bool,
    pub min: i64,
    pub max: i64,
}

/// Which elements share a scale.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Granularity {
    PerTensor,
    PerAxis(i64),
    /// Blocks of a size along each of some axes, and the shape in which their scales are listed.
    Blocks(List<(i64, i64)>, List<i64>),
}

plain_parameters!(Storage, Granularity);

types! {
    /// Each integer stands for its distance from a zero point, times a scale.
    Uniform = "quant.uniform" {
        storage: Storage,
        expressed: Type,
        granularity: Granularity,
        /// Each scale with its zero point.
        scales: Vec<(Float, i64)>,
    } check(check_uniform) implements(TypeSyntax { read: |r, _| read_uniform(r), write: write_uniform });

    /// Is quantized in a way that is not stated.
    AnyQuantized = "quant.any" { storage: Storage, expressed: Option<Type> }
        check(check_any) implements(TypeSyntax { read: |r, _| read_any(r), write: write_any });

    /// Floats whose range has been measured.
    Calibrated = "quant.calibrated" { expressed: Type, min: Float, max: Float }
        check(check_calibrated) implements(TypeSyntax { read: |r, _| read_calibrated(r), write: write_calibrated });
}

pub fn is_quantized(cx: &Context, ty: Type) -> bool {
    storage_of(cx, ty).is_some() || ty.is::<Calibrated>(cx)
}

pub fn storage_of(cx: &Context, ty: Type) -> Option<Storage> {
    ty.get::<Uniform>(cx)
        .map(|uniform| uniform.storage)
        .or_else(|| ty.get::<AnyQuantized>(cx).map(|any| any.storage))
}

/// The same type with the integers that store its elements, if those are quantized.
pub fn stored_type(cx: &Context, ty: Type) -> Type {
    let Some(Storage { width, is_signed, .. }) = storage_of(cx, ty.element_or_self(cx)) else { return ty };
    let signedness = if is_signed { Signedness::Signless } else { Signedness::Unsigned };
    ty.with_element(cx, IntegerType { width, signedness }.intern(cx)).unwrap_or(ty)
}

/// The float type that a quantized type stands for.
pub fn expressed_of(cx: &Context, ty: Type) -> Option<Type> {
    let of_uniform = ty.get::<Uniform>(cx).map(|uniform| uniform.expressed);
    of_uniform
        .or_else(|| ty.get::<AnyQuantized>(cx)?.expressed)
        .or_else(|| Some(ty.get::<Calibrated>(cx)?.expressed))
}

impl Storage {
    fn whole(width: u32, is_signed: bool) -> Result<Self> {
        ensure!((1..=32).contains(&width), "illegal storage type size: {}", width);
        let min = if is_signed { -1 << (width - 1) } else { 0 };
        Ok(Self { width, is_signed, min, max: min + (1 << width) - 1 })
    }

    fn check(self) -> Result {
        let whole = Self::whole(self.width, self.is_signed)?;
        let fits = whole.min <= self.min && self.min < self.max && self.max <= whole.max;
        ensure!(
            fits,
            "illegal storage min and storage max: {}:{} is no range within {}:{}",
            self.min,
            self.max,
            whole.min,
            whole.max
        );
        Ok(())
    }

    /// `i8`, `u4`, or with a range `i8<-127:127>`
    fn read(r: &mut Reader) -> Result<Self> {
        let span = r.span();
        let word = r.take(Token::Word, "a storage type such as `i8` or `u8`")?;
        let width =
            ["i", "u", "si", "ui"].into_iter().find_map(|prefix| word.strip_prefix(prefix)?.parse().ok());
        let Some(width) = width else {
            bail!(at span, "illegal storage type `{}`: expected one such as `i8` or `u8`", word)
        };
        let mut storage = Self::whole(width, !word.starts_with('u')).map_err(|error| error.at(span))?;
        if r.eat("<") {
            storage.min = r.integer()?;
            r.expect(":")?;
            storage.max = r.integer()?;
            r.expect(">")?;
        }
        Ok(storage)
    }

    fn write(self, w: &mut Writer) {
        w.text(if self.is_signed { "i" } else { "u" }).integer(self.width.into());
        if Self::whole(self.width, self.is_signed).ok() != Some(self) {
            w.text("<").integer(self.min).text(":").integer(self.max).text(">");
        }
    }
}

fn float_format(cx: &Context, expressed: Type) -> Result<FloatFormat> {
    expressed.float_format(cx).ok_or_else(|| error!("the expressed type must be a float, not {}", expressed))
}

fn check_any(cx: &Context, any: &AnyQuantized) -> Result {
    any.expressed.map(|expressed| float_format(cx, expressed)).transpose()?;
    any.storage.check()
}

fn check_calibrated(cx: &Context, calibrated: &Calibrated) -> Result {
    float_format(cx, calibrated.expressed)?;
    ensure!(calibrated.min.to_f64() < calibrated.max.to_f64(), "illegal min and max: the range is empty");
    Ok(())
}

fn check_uniform(cx: &Context, uniform: &Uniform) -> Result {
    uniform.storage.check()?;
    let format = float_format(cx, uniform.expressed)?;
    let range = Float::from_bits(format, 1).to_f64()..=Float::largest(format, false).to_f64();
    let are_in_range = uniform.scales.iter().all(|(scale, _)| range.contains(&scale.to_f64()));
    ensure!(
        are_in_range,
        "a scale is out of the range of positive numbers of the expressed type {}",
        uniform.expressed
    );
    match &uniform.granularity {
        Granularity::PerTensor => {}
        &Granularity::PerAxis(axis) => ensure!(axis >= 0, "illegal quantized dimension: {}", axis),
        Granularity::Blocks(blocks, _) => {
            for &(axis, size) in blocks {
                ensure!(axis >= 0, "illegal quantized dimension: {}", axis);
                ensure!(size > 0, "illegal block size: {}", size);
            }
        }
    }
    Ok(())
}

fn read_float(r: &mut Reader) -> Result<Float> {
    let span = r.span();
    let attr = r.attr_of_type(r.cx.float_type(FloatFormat::F64))?;
    attr.float(r.cx).ok_or_else(|| error!("expected a floating point literal").at(span))
}

fn write_float(w: &mut Writer, float: Float) {
    w.attr_without_type(w.cx.float_attr(float));
}

/// `0.5`, or with a zero point `0.5:3`
fn read_scale(r: &mut Reader) -> Result<(Float, i64)> {
    Ok((read_float(r)?, if r.eat(":") { r.integer()? } else { 0 }))
}

/// Scales in nested braces. It gives their shape.
fn read_scales(r: &mut Reader, scales: &mut Vec<(Float, i64)>) -> Result<List<i64>> {
    if !r.at("{") {
        scales.push(read_scale(r)?);
        return Ok(List::new());
    }
    let start = r.span();
    let rows = r.nested(|r| r.list("{", "}", |r| read_scales(r, scales)))?;
    let is_regular = !rows.is_empty() && rows.iter().all(|row| *row == rows[0]);
    ensure!(is_regular, at r.span_since(start), "expected lists of scales that have one shape, and are not empty");
    Ok([rows.len() as i64].into_iter().chain(rows[0].iter().copied()).collect())
}

fn write_scales(w: &mut Writer, scales: &[(Float, i64)], shape: &[i64], separator: &str) {
    if let Some((&rows, inner)) = shape.split_first() {
        for (index, row) in scales.chunks((scales.len() / rows as usize).max(1)).enumerate() {
            write_scales(w.text(if index == 0 { "{" } else { separator }), row, inner, separator);
        }
        w.text("}");
    } else if let Some(&(scale, zero_point)) = scales.first() {
        write_float(w, scale);
        if zero_point != 0 {
            w.text(":").integer(zero_point);
        }
    }
}

/// `<i8:f32, 0.5:3>`, `<i8:f32:1, {0.5, 0.25}>`, or `<i8:f32:{0:1, 1:2}, {{…}, {…}}>`
fn read_uniform(r: &mut Reader) -> Result<Type> {
    r.expect("<")?;
    let storage = Storage::read(r)?;
    r.expect(":")?;
    let expressed = r.ty()?;
    let mut granularity = Granularity::PerTensor;
    if r.eat(":") {
        let block = |r: &mut Reader| Ok((r.integer()?, r.expect(":").and_then(|()| r.integer())?));
        granularity = if r.at("{") {
            Granularity::Blocks(r.list("{", "}", block)?, List::new())
        } else {
            Granularity::PerAxis(r.integer()?)
        };
    }
    r.expect(",")?;
    let start = r.span();
    let mut scales = Vec::new();
    let shape = read_scales(r, &mut scales)?;
    match &mut granularity {
        Granularity::PerTensor => {
            ensure!(shape.is_empty(), at start, "expected one scale, since no axis is given")
        }
        Granularity::PerAxis(_) => {
            ensure!(shape.len() == 1, at start, "expected one list of scales in braces")
        }
        Granularity::Blocks(_, own) => {
            ensure!(!shape.is_empty(), at start, "expected scales in braces");
            *own = shape;
            // These scales are kept in the expressed type.
            let format = float_format(r.cx, expressed)?;
            for (scale, _) in &mut scales {
                *scale = Float::from_f64(
                    FloatFormat::F64,
                    scale.convert(format, Rounding::NearestEven).value.to_f64(),
                );
            }
        }
    }
    r.expect(">")?;
    Uniform { storage, expressed, granularity, scales }.checked(r.cx)
}

fn write_uniform(w: &mut Writer, ty: Type) {
    let Some(Uniform { storage, expressed, granularity, scales }) = ty.get(w.cx) else { return };
    storage.write(w.text("<"));
    w.text(":").ty(*expressed);
    match granularity {
        Granularity::PerTensor => write_scales(w.text(", "), scales, &[], ""),
        Granularity::PerAxis(axis) => {
            write_scales(w.text(":").integer(*axis).text(", "), scales, &[scales.len() as i64], ",")
        }
        Granularity::Blocks(blocks, shape) => {
            w.text(":{").separated(blocks, |w, &(axis, size)| {
                w.integer(axis).text(":").integer(size);
            });
            write_scales(w.text("}, "), scales, shape, ", ");
        }
    }
    w.text(">");
}

/// `<i8:f32>` or `<i8>`
fn read_any(r: &mut Reader) -> Result<Type> {
    r.expect("<")?;
    let storage = Storage::read(r)?;
    let expressed = if r.eat(":") { Some(r.ty()?) } else { None };
    r.expect(">")?;
    AnyQuantized { storage, expressed }.checked(r.cx)
}

fn write_any(w: &mut Writer, ty: Type) {
    let Some(&AnyQuantized { storage, expressed }) = ty.get(w.cx) else { return };
    storage.write(w.text("<"));
    if let Some(expressed) = expressed {
        w.text(":").ty(expressed);
    }
    w.text(">");
}

/// `<f32<-1.0:1.0>>`
fn read_calibrated(r: &mut Reader) -> Result<Type> {
    r.expect("<")?;
    let expressed = r.ty()?;
    r.expect("<")?;
    let min = read_float(r)?;
    r.expect(":")?;
    let max = read_float(r)?;
    r.expect(">")?;
    r.expect(">")?;
    Calibrated { expressed, min, max }.checked(r.cx)
}

fn write_calibrated(w: &mut Writer, ty: Type) {
    let Some(&Calibrated { expressed, min, max }) = ty.get(w.cx) else { return };
    write_float(w.text("<").ty(expressed).text("<"), min);
    write_float(w.text(":"), max);
    w.text(">>");
}
