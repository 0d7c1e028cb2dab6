//! The float formats, and how each lays out its bits.

/// What a format has besides finite numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Specials {
    /// Infinities and NaNs take the greatest exponent.
    Ieee,
    /// No infinity; a NaN has all bits of exponent and fraction set.
    NanIsAllOnes,
    /// No infinity; the one NaN stands in the place of negative zero.
    NanIsNegativeZero,
    FiniteOnly,
}

pub(super) struct Layout {
    name: &'static str,
    pub width: u32,
    pub precision: u32,
    /// The exponent of the least normal number.
    pub min_exponent: i32,
    pub specials: Specials,
}

macro_rules! formats {
    ($($format:ident = $name:literal, $width:literal, $precision:literal, $min:literal, $specials:ident;)*) => {
        /// One of MLIR's float types.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[non_exhaustive]
        pub enum FloatFormat {
            $($format),*
        }

        impl FloatFormat {
            pub const ALL: [FloatFormat; 18] = [$(FloatFormat::$format),*];
        }

        static LAYOUTS: [Layout; 18] = [$(Layout {
            name: $name,
            width: $width,
            precision: $precision,
            min_exponent: $min,
            specials: Specials::$specials,
        }),*];
    };
}

formats! {
    // name, width, precision, least exponent, specials
    F32 = "f32", 32, 24, -126, Ieee;
    F64 = "f64", 64, 53, -1022, Ieee;
    F16 = "f16", 16, 11, -14, Ieee;
    BF16 = "bf16", 16, 8, -126, Ieee;
    TF32 = "tf32", 19, 11, -126, Ieee;
    F80 = "f80", 80, 64, -16382, Ieee;
    F128 = "f128", 128, 113, -16382, Ieee;
    F8E5M2 = "f8E5M2", 8, 3, -14, Ieee;
    F8E4M3 = "f8E4M3", 8, 4, -6, Ieee;
    F8E3M4 = "f8E3M4", 8, 5, -2, Ieee;
    F8E4M3FN = "f8E4M3FN", 8, 4, -6, NanIsAllOnes;
    F8E5M2FNUZ = "f8E5M2FNUZ", 8, 3, -15, NanIsNegativeZero;
    F8E4M3FNUZ = "f8E4M3FNUZ", 8, 4, -7, NanIsNegativeZero;
    F8E4M3B11FNUZ = "f8E4M3B11FNUZ", 8, 4, -10, NanIsNegativeZero;
    F8E8M0FNU = "f8E8M0FNU", 8, 1, -127, NanIsAllOnes;
    F6E2M3FN = "f6E2M3FN", 6, 4, 0, FiniteOnly;
    F6E3M2FN = "f6E3M2FN", 6, 3, -2, FiniteOnly;
    F4E2M1FN = "f4E2M1FN", 4, 2, 0, FiniteOnly;
}

impl FloatFormat {
    /// The name of the type, such as `f32`.
    pub fn name(self) -> &'static str {
        self.layout().name
    }

    pub fn from_name(name: &str) -> Option<FloatFormat> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    /// The number of bits: 19 for `tf32`.
    pub fn width(self) -> u32 {
        self.layout().width
    }

    /// The number of bits of the significand, counting the leading one.
    pub fn precision(self) -> u32 {
        self.layout().precision
    }

    pub(super) fn layout(self) -> &'static Layout {
        &LAYOUTS[self as usize]
    }

    /// `f8E8M0FNU` is an exponent alone. It has no sign, no zero and no subnormal numbers.
    pub(super) fn is_exponent_only(self) -> bool {
        self == Self::F8E8M0FNU
    }

    pub(super) fn sign_bit(self) -> u128 {
        u128::from(!self.is_exponent_only()) << (self.width() - 1)
    }

    pub(super) fn fraction_bits(self) -> u32 {
        self.precision() - 1
    }

    /// The greatest *ordinal*: the exponent field followed by the fraction, which counts up through the
    /// magnitudes. It is a float's bits without the sign, and without the leading bit that `f80` stores.
    pub(super) fn all_ones(self) -> u128 {
        let other_bits = u32::from(!self.is_exponent_only()) + u32::from(self == Self::F80);
        low_bits(self.width() - other_bits)
    }

    /// The ordinal of the greatest finite number.
    pub(super) fn largest(self) -> u128 {
        match self.layout().specials {
            Specials::Ieee => self.all_ones() - (1 << self.fraction_bits()),
            Specials::NanIsAllOnes => self.all_ones() - 1,
            Specials::NanIsNegativeZero | Specials::FiniteOnly => self.all_ones(),
        }
    }
}

/// A mask of `count` bits, at most 128.
pub(super) fn low_bits(count: u32) -> u128 {
    !u128::MAX.unbounded_shl(count)
}
