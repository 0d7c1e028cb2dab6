//! The attributes of StableHLO, but for the layout of a convolution.

use irlab_kit::prelude::*;

use crate::shape::{joined, others};

choices! {
    /// How accurately an operand of a product is taken.
    Precision = "stablehlo.precision", " $" { Default: "DEFAULT", High: "HIGH", Highest: "HIGHEST" }
    /// What a comparison asks.
    Direction = "stablehlo.comparison_direction", " $" { Eq: "EQ", Ne: "NE", Ge: "GE", Gt: "GT", Le: "LE", Lt: "LT" }
    /// How a comparison orders its operands.
    Order = "stablehlo.comparison_type", " $" {
        NoType: "NOTYPE", Float: "FLOAT", TotalOrder: "TOTALORDER", Signed: "SIGNED", Unsigned: "UNSIGNED",
    }
    /// How the accuracy of a function is stated.
    AccuracyMode = "stablehlo.result_accuracy_mode", "<$>" {
        Default: "DEFAULT",
        Highest: "HIGHEST",
        Tolerance: "TOLERANCE",
    }
}

/// A parameter of an attribute that is written as `<name = value, …>`.
trait Field: Default + PartialEq {
    fn read(r: &mut Reader) -> Result<Self>;
    fn write(&self, w: &mut Writer);
}

impl Field for i64 {
    fn read(r: &mut Reader) -> Result<Self> {
        r.integer()
    }

    fn write(&self, w: &mut Writer) {
        w.integer(*self);
    }
}

impl Field for bool {
    fn read(r: &mut Reader) -> Result<Self> {
        Ok(r.keyword_of(&[("false", 0), ("true", 1)])? == 1)
    }

    fn write(&self, w: &mut Writer) {
        w.text(if *self { "true" } else { "false" });
    }
}

impl Field for List<i64> {
    fn read(r: &mut Reader) -> Result<Self> {
        r.list("[", "]", |r| r.integer())
    }

    fn write(&self, w: &mut Writer) {
        write_integers(w, self);
    }
}

impl Field for Option<Type> {
    fn read(r: &mut Reader) -> Result<Self> {
        r.ty().map(Some)
    }

    fn write(&self, w: &mut Writer) {
        w.types(self.as_slice());
    }
}

impl Field for Option<Attr> {
    fn read(r: &mut Reader) -> Result<Self> {
        // A tolerance of zero is as good as none.
        Ok(Some(r.attr()?).filter(|attr| !attr.float(r.cx).is_some_and(Float::is_zero)))
    }

    fn write(&self, w: &mut Writer) {
        if let Some(attr) = *self {
            w.attr_without_type(attr);
        }
    }
}

pub fn write_integers(w: &mut Writer, integers: &[i64]) {
    w.text("[").separated(integers, |w, &integer| {
        w.integer(integer);
    });
    w.text("]");
}

/// Reads `name = …` for some of the `names`, in any order, up to `close`. It gives `read` the position of each.
pub fn read_fields(
    r: &mut Reader,
    names: &[&str],
    close: &str,
    read: &mut dyn FnMut(&mut Reader, usize) -> Result,
) -> Result {
    let cases = Vec::from_iter(names.iter().copied().zip(0..));
    let mut seen = List::new();
    while !r.eat(close) {
        let span = r.span();
        let position = r.keyword_of(&cases)? as usize;
        ensure!(!seen.contains(&position), at span, "duplicated `{}` entry", names[position]);
        seen.push(position);
        r.expect("=")?;
        read(r, position)?;
        if !r.eat(",") {
            return r.expect(close);
        }
    }
    Ok(())
}

/// Declares attributes whose parameters are [`Field`]s. Each is a kind of property. Unless it is `complete`, a
/// field that is zero or empty is not written.
macro_rules! structs {
    ($(
        #[doc = $doc:literal]
        $name:ident = $mnemonic:literal, $kind:ident { $($field:ident: $ty:ty),+ $(,)? }
        complete: $complete:literal $(, check: $check:expr)? $(, default: $default:expr)?;
    )*) => {$(
        attributes! {
            #[doc = $doc]
            $name = $mnemonic { $($field: $ty),+ } $(check($check))? implements(AttrSyntax {
                read: |r, _| {
                    const NAMES: &[&str] = &[$(stringify!($field)),+];
                    let mut value = $name { $($field: Default::default()),+ };
                    let start = r.span();
                    r.expect("<")?;
                    read_fields(r, NAMES, ">", &mut |r, position| {
                        $(if NAMES[position] == stringify!($field) {
                            value.$field = Field::read(r)?;
                        })+
                        Ok(())
                    })?;
                    value.checked(r.cx).map_err(|error| error.at(start))
                },
                write: |w, attr| {
                    let Some(value) = attr.get::<$name>(w.cx) else { return };
                    let mut separator = "";
                    w.text("<");
                    $(if $complete || value.$field != <$ty>::default() {
                        w.text(std::mem::replace(&mut separator, ", ")).text(concat!(stringify!($field), " = "));
                        value.$field.write(w);
                    })+
                    w.text(">");
                },
            });
        }

        irlab_kit::__property_kind!(
            $kind, concat!("a `#", $mnemonic, "`"), &'c $name, |cx, attr| attr.get(cx), [], [$($default)?]
        );

        #[doc = $doc]
        pub struct $kind;
    )*};
}

structs! {
    /// Which dimensions of the operands of a product are paired.
    DotNumbers = "stablehlo.dot", DotNumbersAttr {
        lhs_batching_dimensions: List<i64>,
        rhs_batching_dimensions: List<i64>,
        lhs_contracting_dimensions: List<i64>,
        rhs_contracting_dimensions: List<i64>,
    } complete: false;

    /// How the dimensions of a gather's operand, indices and result are related.
    GatherNumbers = "stablehlo.gather", GatherNumbersAttr {
        offset_dims: List<i64>,
        collapsed_slice_dims: List<i64>,
        operand_batching_dims: List<i64>,
        start_indices_batching_dims: List<i64>,
        start_index_map: List<i64>,
        index_vector_dim: i64,
    } complete: false;

    /// How the dimensions of a scatter's inputs, indices and updates are related.
    ScatterNumbers = "stablehlo.scatter", ScatterNumbersAttr {
        update_window_dims: List<i64>,
        inserted_window_dims: List<i64>,
        input_batching_dims: List<i64>,
        scatter_indices_batching_dims: List<i64>,
        scatter_dims_to_operand_dims: List<i64>,
        index_vector_dim: i64,
    } complete: false;

    /// Says that a part of a result may share the buffer of a part of an operand.
    Aliasing = "stablehlo.output_operand_alias", AliasingAttr {
        output_tuple_indices: List<i64>,
        operand_index: i64,
        operand_tuple_indices: List<i64>,
    } complete: true;

    /// The precision in which hardware is to compute a product.
    Algorithm = "stablehlo.dot_algorithm", AlgorithmAttr {
        lhs_precision_type: Option<Type>,
        rhs_precision_type: Option<Type>,
        accumulation_type: Option<Type>,
        lhs_component_count: i64,
        rhs_component_count: i64,
        num_primitive_operations: i64,
        allow_imprecise_accumulation: bool,
    } complete: true, check: check_algorithm;

    /// How accurate the result of a function must be.
    Accuracy = "stablehlo.result_accuracy", AccuracyAttr {
        atol: Option<Attr>,
        rtol: Option<Attr>,
        ulps: i64,
        mode: Option<Attr>,
    } complete: false, check: check_accuracy, default: |cx| {
        Accuracy { atol: None, rtol: None, ulps: 0, mode: Some(AccuracyMode::Default.into_attr(cx)) }.intern(cx)
    };
}

property_kinds! {
    /// an array of `#stablehlo<precision …>`
    Precisions -> List<Precision> = |cx, attr| {
        Array::decode(cx, attr)?.iter().map(|&each| Precision::decode(cx, each)).collect()
    };
}

fn check_algorithm(cx: &Context, algorithm: &Algorithm) -> Result {
    /// The type of both operands, that of the sum, and the possible numbers of primitive operations.
    const KNOWN: &[(&str, &str, &[i64])] = &[
        ("f16", "f16", &[1]),
        ("f16", "f32", &[1]),
        ("bf16", "bf16", &[1]),
        ("bf16", "f32", &[1, 3, 6, 9]),
        ("tf32", "f32", &[1, 3]),
        ("f32", "f32", &[1]),
        ("f64", "f64", &[1]),
    ];
    let types = [algorithm.lhs_precision_type, algorithm.rhs_precision_type, algorithm.accumulation_type];
    let [Some(lhs), Some(rhs), Some(sum)] = types.map(|ty| ty?.float_format(cx)) else {
        bail!("a dot algorithm needs three float types")
    };
    let steps = algorithm.num_primitive_operations;
    let is_known = if lhs.width() == 8 && rhs.width() == 8 {
        sum.name() == "f32" && steps == 1
    } else {
        let is_listed =
            KNOWN.iter().any(|row| (row.0, row.1) == (lhs.name(), sum.name()) && row.2.contains(&steps));
        is_listed && lhs == rhs && !algorithm.allow_imprecise_accumulation
    };
    let is_whole = algorithm.lhs_component_count == 1 && algorithm.rhs_component_count == 1;
    ensure!(is_known && is_whole, "this dot algorithm is not known to be supported on any hardware");
    Ok(())
}

fn check_accuracy(cx: &Context, accuracy: &Accuracy) -> Result {
    let Some(mode) = accuracy.mode.and_then(|mode| AccuracyMode::decode(cx, mode)) else {
        bail!("a result accuracy needs a `mode = #stablehlo.result_accuracy_mode<…>`")
    };
    let mut is_exact = accuracy.ulps == 0;
    for tolerance in accuracy.atol.into_iter().chain(accuracy.rtol) {
        let Some(tolerance) = tolerance.float(cx).filter(|float| !float.is_negative()) else {
            bail!("a tolerance must be a float that is not negative")
        };
        is_exact &= tolerance.is_zero();
    }
    ensure!(accuracy.ulps >= 0, "a tolerance cannot be negative");
    ensure!(
        is_exact || mode == AccuracyMode::Tolerance,
        "the tolerances must be all zero in mode {}",
        mode.keyword()
    );
    ensure!(
        !is_exact || mode != AccuracyMode::Tolerance,
        "at least one tolerance must be set in mode TOLERANCE"
    );
    Ok(())
}

impl DotNumbers {
    /// The dimensions of the left and of the right operand that are paired with none.
    pub fn free(&self, lhs_rank: usize, rhs_rank: usize) -> [List<i64>; 2] {
        [
            others(lhs_rank, &joined(&[&self.lhs_batching_dimensions, &self.lhs_contracting_dimensions])),
            others(rhs_rank, &joined(&[&self.rhs_batching_dimensions, &self.rhs_contracting_dimensions])),
        ]
    }
}
