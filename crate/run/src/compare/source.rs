//! Makes up values: small ones, edges, and the neighbours of the numbers that a function spells.

use std::collections::BTreeSet;
use std::rc::Rc;

use fastrand::Rng;
use irlab_ir::List;
use irlab_ir::builtin::DYNAMIC;
use irlab_ir::number::{Float, FloatFormat, Int, Reading, Rounding};

use crate::show::{item_text, type_text, with_short_floats};
use crate::{Datum, Fallible, Form, IntKind, Limits, Machine, Program, round_to, show, unsupported};

/// The most elements of a sample that are spelled one by one.
const MAX_SPELLED: i64 = 64;

/// How many numbers of each kind a pool keeps.
const POOL_SIZE: usize = 64;

/// The largest size of a dynamic dimension.
const MAX_SIZE: i64 = 300;

/// How many bytes a pointer is given.
pub(super) const POINTEE_BYTES: i64 = 512;

/// The numbers that a function spells, in its constants and its types.
#[derive(Default)]
pub(crate) struct Pool {
    ints: BTreeSet<i64>,
    floats: Vec<Float>,
}

impl Pool {
    pub fn add_sizes(&mut self, numbers: &[i64]) {
        for &number in numbers {
            if number != DYNAMIC && self.ints.len() < POOL_SIZE {
                self.ints.insert(number);
            }
        }
    }

    pub fn add_float(&mut self, float: Float) {
        if self.floats.len() < POOL_SIZE {
            self.floats.push(float);
        }
    }

    pub(super) fn joined<'a>(pools: impl Iterator<Item = &'a Pool>) -> Self {
        let mut all = Self::default();
        for pool in pools {
            all.ints.extend(&pool.ints);
            all.floats.extend(&pool.floats);
        }
        all
    }
}

/// Where the numbers of one input come from.
#[derive(Clone)]
pub(super) struct Source {
    pub seed: u64,
    style: Style,
    /// The size of most dynamic dimensions.
    size: i64,
    pool: Rc<Pool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Every index is this one, which is most likely in range.
    Indices(i64),
    /// Small numbers.
    Tame,
    /// Any edge, any constant of the program or its neighbour, or any bits.
    Wild,
}

fn choose<T: Copy>(rng: &mut Rng, mut items: impl ExactSizeIterator<Item = T>) -> Option<T> {
    let count = items.len() as u32;
    items.nth(rng.u32(..count.max(1)) as usize)
}

impl Source {
    pub fn new(pool: &Rc<Pool>, number: u64, rng: &mut Rng) -> Self {
        let style = match number % 8 {
            0 => Style::Indices(0),
            1 => Style::Indices(1),
            2 | 4 => Style::Tame,
            _ => Style::Wild,
        };
        let spelled = Vec::from_iter(pool.ints.iter().copied().filter(|size| (1..=MAX_SIZE).contains(size)));
        let size = match rng.u32(..4) {
            _ if number < 8 => 2 + number as i64 / 2,
            0 | 1 if let Some(size) = choose(rng, spelled.iter().copied()) => {
                size + i64::from(rng.u32(..4) == 0)
            }
            2 => [0, 1, 9, 16, 17, 33][rng.u32(..6) as usize],
            _ => rng.i64(1..=8),
        };
        Self { seed: number, style, size, pool: Rc::clone(pool) }
    }

    pub fn is_tame(&self) -> bool {
        self.style != Style::Wild
    }

    /// A value of a form. A memref or a pointer is given by what is in it.
    pub fn value(&self, m: &mut Machine, rng: &mut Rng, form: &Form) -> Fallible<Datum> {
        match form {
            Form::Pointer => m.sequence(&[POINTEE_BYTES], &mut |_, _| Ok(i64::from(rng.i8(..)).into())),
            Form::Tensor(..) | Form::MemRef(_) => {
                if matches!(form.element(), Form::MemRef(_) | Form::Tensor(..)) {
                    return unsupported("needs an array of arrays, which irlab does not make up");
                }
                let unranked = List::from_elem(DYNAMIC, rng.u32(..4) as usize);
                // Arrays fit together most often if their sizes are all equal, and next if they go by position.
                let size = |(position, &size): (i64, &i64)| match (size, self.seed % 5) {
                    (DYNAMIC, 3) => self.size + position,
                    (DYNAMIC, 4) if self.seed >= 8 => rng.i64(1..=self.size.max(1)),
                    (DYNAMIC, _) => self.size,
                    _ => size,
                };
                let shape: List<i64> = (0..).zip(form.shape().unwrap_or(&unranked)).map(size).collect();
                // In a large array, one NaN would reach every result.
                let wild_share =
                    if rng.bool() { 1 } else { crate::shapes::volume(&shape).clamp(1, 1 << 20) as u32 };
                m.sequence(&shape, &mut |m, _| {
                    let style = if self.style != Style::Wild || rng.u32(..wild_share) == 0 {
                        self.style
                    } else {
                        Style::Tame
                    };
                    m.filled(form.element(), &mut |scalar| self.scalar(rng, scalar, style))
                })
            }
            _ => m.filled(form, &mut |scalar| self.scalar(rng, scalar, self.style)),
        }
    }

    fn scalar(&self, rng: &mut Rng, form: &Form, style: Style) -> Datum {
        match (form, style) {
            (Form::Int(_, IntKind::Index), Style::Indices(index)) => index.into(),
            (Form::Int(_, IntKind::Index), Style::Tame) => rng.i64(0..=self.size).into(),
            (Form::Int(_, IntKind::Index), Style::Wild) if rng.bool() => rng.i64(0..=self.size + 1).into(),
            (&Form::Int(width, _), Style::Wild) => self.wild_int(rng, width).into(),
            (&Form::Int(width, _), Style::Indices(least)) => Int::new(width, rng.i64(least..4)).into(),
            (&Form::Int(width, _), Style::Tame) => Int::new(width, rng.i64(-4..=9)).into(),
            (&Form::Float(format), Style::Wild) => self.wild_float(rng, format).into(),
            (&Form::Float(format), _) => {
                round_to(format, [1.0, 2.0, 3.0, -1.0, 0.5, -2.0, 4.0, 5.0][rng.u32(..8) as usize]).into()
            }
            (Form::Opaque, _) => Datum::Bits(rng.u64(..)),
            _ => Datum::Bits(0),
        }
    }

    fn wild_int(&self, rng: &mut Rng, width: u32) -> Int {
        let near = Int::new(width, [0, 0, 1, -1][rng.u32(..4) as usize]);
        match rng.u32(..8) {
            0..=2 if let Some(spelled) = choose(rng, self.pool.ints.iter().copied()) => {
                &Int::new(width, spelled) + &near
            }
            3 => &Int::min_value(width, Reading::Signed) + &near,
            4 => &Int::new(width, 1).shift_left(rng.u32(..width)) + &near,
            5 => random_bits(rng, width),
            6 => near,
            _ => Int::new(width, rng.i64(-9..=9)),
        }
    }

    fn wild_float(&self, rng: &mut Rng, format: FloatFormat) -> Option<Float> {
        let with_bits = |bits: &Int| Float::from_int_bits(format, bits);
        let float = match rng.u32(..12) {
            0..=2 if let Some(spelled) = choose(rng, self.pool.floats.iter().copied()) => {
                let bits = spelled.convert(format, Rounding::NearestEven).value.to_int_bits();
                let near =
                    with_bits(&(&bits + &Int::new(format.width(), [0, 0, 1, -1][rng.u32(..4) as usize])));
                return if near.is_nan() { Float::nan(format) } else { Some(near) };
            }
            3 | 4 => round_to(format, 0.0)?,
            5 => Float::infinity(format, false).unwrap_or(Float::largest(format, false)),
            6 => Float::nan(format).unwrap_or(Float::largest(format, false)),
            7 => Float::largest(format, false),
            8 => with_bits(&Int::new(format.width(), 1)),
            9 if format.width() <= 64 => with_bits(&random_bits(rng, format.width())),
            _ => round_to(format, rng.f64() * 10.0)?,
        };
        // MLIR does not keep apart the NaNs.
        if float.is_nan() { Float::nan(format) } else { Some(float.with_sign(rng.bool())) }
    }
}

fn random_bits(rng: &mut Rng, width: u32) -> Int {
    Int::from_le_bytes(width, &Vec::from_iter((0..width.div_ceil(8)).map(|_| rng.u8(..))))
}

impl Program {
    /// Plain arguments that fit a function, as attributes. A large array has one element throughout.
    /// There are none if one cannot be written.
    pub fn sample_arguments(self: &Rc<Self>, name: &str) -> Vec<String> {
        let forms = self
            .find(name)
            .and_then(|symbol| self.function(symbol))
            .map_or(&[][..], |function| &function.inputs);
        if forms.iter().any(|form| *form.element() == Form::Opaque) {
            return Vec::new();
        }
        let mut rng = Rng::with_seed(1);
        let source = Source { seed: 0, style: Style::Indices(1), size: 3, pool: Rc::default() };
        let mut m = Machine::new(self, Limits::default());
        let sample = |form: &Form| {
            let sizes = form.shape().map(|shape| {
                List::from_iter(shape.iter().map(|&size| if size == DYNAMIC { source.size } else { size }))
            });
            match sizes.filter(|sizes| crate::shapes::volume(sizes) > MAX_SPELLED) {
                Some(sizes) => {
                    let item = source.scalar(&mut rng, form.element(), source.style);
                    format!("dense<{}> : {}", item_text(&item, form.element()), type_text(form, Some(&sizes)))
                }
                None if *form == Form::Pointer => "0".into(),
                None => source
                    .value(&mut m, &mut rng, form)
                    .map_or_else(|_| "0".into(), |value| show(&value, form)),
            }
        };
        forms.iter().map(sample).map(|text| with_short_floats(&text)).collect()
    }
}
