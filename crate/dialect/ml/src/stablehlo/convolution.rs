//! The convolution, and how the ops of StableHLO state their windows.

use irlab_kit::prelude::*;

use super::attributes::read_fields;
use super::dot::Product;
use super::layout::{self, ConvNumbersAttr};
use super::rules::*;
use super::syntax::{expect_key, parse_end, parse_integers, print_end};
use crate::constants::{dense_integers, integers};
use crate::shape::*;
use crate::window::{Padding, Window};

/// The keywords in `window = {…}`, and their properties.
const KEYWORDS: [&str; 5] = ["stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"];
const PROPERTIES: [&str; 5] =
    ["window_strides", "padding", "lhs_dilation", "rhs_dilation", "window_reversal"];

families! {
    /// Multiplies each window of an input with a kernel.
    Convolving: Product {
        properties: {
            window_strides: Optional(I64Array),
            lhs_dilation: Optional(I64Array),
            rhs_dilation: Optional(I64Array),
            window_reversal: Optional(BoolArray),
            numbers as "dimension_numbers": ConvNumbersAttr,
            feature_group_count: Groups,
            batch_group_count: Groups,
        }
        verify_local: verify,
    }
}

ops! {
    /// Multiplies each window of an input with a kernel, and sums over the window and the input's features.
    Convolution = "stablehlo.convolution": Convolving {
        properties: { padding: Optional(DenseI64) }
        syntax: (parse, print),
    }
}

/// The properties that say how a window moves. One that is absent or empty has its neutral value.
pub struct Sliding<'c> {
    pub strides: Option<List<i64>>,
    pub padding: Option<&'c DenseElementsAttr>,
    pub input_dilations: Option<List<i64>>,
    pub dilations: Option<List<i64>>,
}

impl Sliding<'_> {
    /// The windows of these sizes, if all is valid.
    pub fn windows(self, cx: &Context, sizes: &[i64]) -> Result<List<Window>> {
        let complete = |name: &str, list: Option<List<i64>>| -> Result<List<i64>> {
            let list = list.filter(|list| !list.is_empty()).unwrap_or(List::from_elem(1, sizes.len()));
            check_length(name, list.len(), sizes.len())?;
            Ok(list)
        };
        let strides = complete("its strides", self.strides)?;
        let input_dilations = complete("the dilations of its input", self.input_dilations)?;
        let dilations = complete("the dilations of its window", self.dilations)?;
        let mut edges = List::from_elem(0, 2 * sizes.len());
        if let Some(padding) = self.padding {
            let &[rows, 2] = padding.ty.shape(cx).unwrap_or_default() else {
                bail!("expects padding of the shape [N, 2], not {}", padding.ty)
            };
            if rows != 0 {
                ensure!(
                    rows == sizes.len() as i64,
                    "has padding for {} dimensions, but needs it for {}",
                    rows,
                    sizes.len()
                );
                edges = integers(cx, padding).unwrap_or(edges);
            }
        }
        let window = |at: usize| {
            let interior = input_dilations[at].saturating_sub(1);
            let padding = Padding { low: edges[2 * at], high: edges[2 * at + 1], interior };
            let window = Window { size: sizes[at], stride: strides[at], dilation: dilations[at], padding };
            window.check().and(Ok(window))
        };
        (0..sizes.len()).map(window).collect()
    }
}

impl Convolving {
    /// One for each spatial dimension.
    pub fn windows(self, ir: &Ir) -> Result<List<Window>> {
        let sliding = Sliding {
            strides: self.window_strides(ir),
            padding: self.cast::<Convolution>(ir).and_then(|op| op.padding(ir)),
            input_dilations: self.lhs_dilation(ir),
            dilations: self.rhs_dilation(ir),
        };
        sliding.windows(ir, &pick(shape_of(ir, self.rhs(ir)), &self.numbers(ir).kernel[2..]))
    }
}

/// `(%x, %k) dim_numbers = …, window = {stride = […], pad = [[…], …], …} {…} : types`
fn parse(p: &mut Parser, state: &mut OpState) -> Result {
    let cx = p.cx;
    let operands = p.operands_in("(", ")")?;
    expect_key(p, "dim_numbers")?;
    state.set(cx, "dimension_numbers", layout::read(p)?);
    p.expect(",")?;
    expect_key(p, "window")?;
    p.expect("{")?;
    read_fields(p, &KEYWORDS, "}", &mut |r, field| {
        let value = match KEYWORDS[field] {
            "pad" => read_padding(r)?,
            "reverse" => bool_array(cx, &r.list("[", "]", read_flag)?),
            _ => cx.int_array(64, parse_integers(r)?),
        };
        state.set(cx, PROPERTIES[field], value);
        Ok(())
    })?;
    parse_end(p, state, &operands)
}

fn read_flag(r: &mut Reader) -> Result<bool> {
    Ok(r.keyword_of(&[("false", 0), ("true", 1), ("0", 0), ("1", 1)])? == 1)
}

fn read_padding(r: &mut Reader) -> Result<Attr> {
    let mut edges = Vec::new();
    let rows = r.list("[", "]", |r| {
        let start = r.span();
        let pair = parse_integers(r)?;
        ensure!(pair.len() == 2, at r.span_since(start), "expected the padding at two edges");
        edges.extend(pair);
        Ok(())
    })?;
    Ok(dense_integers(r.cx, &[rows.len() as i64, 2], r.cx.int_type(64), &edges))
}

fn print(p: &mut Printer, ir: &Ir, op: Convolution) {
    layout::write(p.put("(").put(op.operands(ir)).put(") dim_numbers = "), op.numbers(ir));
    let given = KEYWORDS
        .into_iter()
        .zip(PROPERTIES)
        .filter_map(|(keyword, name)| Some((keyword, op.attribute(ir, name)?)));
    p.put(", window = {").each(given, |p, (keyword, value)| {
        p.put(keyword).put(" = [");
        if let Some(edges) = DenseI64::decode(ir, value).and_then(|dense| integers(ir, dense)) {
            p.each(edges.chunks(2), |p, pair| {
                p.put("[").put(pair).put("]");
            });
        } else if let Some(flags) = BoolArray::decode(ir, value) {
            p.put(List::from_iter(flags.into_iter().map(|flag| if flag { "true" } else { "false" })));
        } else {
            p.put(I64Array::decode(ir, value).unwrap_or_default());
        }
        p.put("]");
    });
    print_end(p.put("}"), ir, op.op(), &joined(&[&PROPERTIES, &["dimension_numbers"]]));
}

fn verify(ir: &Ir, op: Convolving) -> Result {
    let numbers = op.numbers(ir);
    let rank = rank_of(ir, op.lhs(ir));
    ensure!(rank_of(ir, op.rhs(ir)) == rank, "expects operands of the same rank");
    check_permutation("the dimension numbers of its input", &numbers.input, rank)?;
    check_permutation("the dimension numbers of its kernel", &numbers.kernel, rank)?;
    check_permutation("the dimension numbers of its output", &numbers.output, rank)?;
    let [lhs, rhs] = [op.lhs(ir), op.rhs(ir)].map(|side| element_of(ir, side));
    let are_floats = lhs.is::<FloatType>(ir) && rhs.is::<FloatType>(ir);
    ensure!(
        are_floats || same_elements(ir, lhs, rhs),
        "has the incompatible element types {} and {}",
        lhs,
        rhs
    );

    let input = pick(shape_of(ir, op.lhs(ir)), &numbers.input);
    let kernel = pick(shape_of(ir, op.rhs(ir)), &numbers.kernel);
    let feature_groups = op.feature_group_count(ir);
    let batch_groups = op.batch_group_count(ir);
    ensure!(feature_groups == 1 || batch_groups == 1, "cannot have groups of both features and batches");
    let per_group = |name: &str, size: i64, groups: i64| -> Result<i64> {
        ensure!(
            size == DYNAMIC || size % groups == 0,
            "cannot divide {} of size {} into {} groups",
            name,
            size,
            groups
        );
        Ok(if size == DYNAMIC { DYNAMIC } else { size / groups })
    };
    let batch = per_group("the batch", input[0], batch_groups)?;
    let features = per_group("the input's features", input[1], feature_groups)?;
    per_group("the kernel's output features", kernel[1], feature_groups.max(batch_groups))?;
    ensure!(
        agree(features, kernel[0]),
        "has {} input features in each group, but its kernel takes {}",
        features,
        kernel[0]
    );

    let windows = op.windows(ir)?;
    if let Some(reversal) = op.window_reversal(ir).filter(|flags| !flags.is_empty()) {
        check_length("`reverse`", reversal.len(), windows.len())?;
    }
    let mut output = List::from_slice(&[batch, kernel[1]]);
    let has_padding = op.is::<Convolution>(ir);
    output.extend(
        windows
            .iter()
            .zip(&input[2..])
            .map(|(window, &size)| if has_padding { window.count(size) } else { DYNAMIC }),
    );
    check_shape(ir, "result", op.result(ir), &pick(&output, &inverse(&numbers.output)))
}
