//! Which dimension of each tensor of a convolution is which: `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`.

use irlab_kit::prelude::*;

use super::attributes::read_fields;
use super::syntax::parse_integers;
use crate::shape::position;

attributes! {
    /// The dimensions of a convolution. Each list has the two that go by a letter, and then the spatial ones.
    ConvNumbers = "stablehlo.conv" {
        /// Batch and feature first.
        input: List<i64>,
        /// Input feature and output feature first.
        kernel: List<i64>,
        /// Batch and feature first.
        output: List<i64>,
    } check(check) implements(AttrSyntax { read: |r, _| read_attribute(r), write: write_attribute });
}

property_kinds! {
    /// a `#stablehlo.conv`
    ConvNumbersAttr -> &'c ConvNumbers = |cx, attr| attr.get(cx);
}

const IMAGE: [&str; 2] = ["b", "f"];
const KERNEL: [&str; 2] = ["i", "o"];

/// The parameters in the form `<raw name = …>`: three for each tensor.
const RAW: &[&str] = &[
    "input_batch_dimension",
    "input_feature_dimension",
    "input_spatial_dimensions",
    "kernel_input_feature_dimension",
    "kernel_output_feature_dimension",
    "kernel_spatial_dimensions",
    "output_batch_dimension",
    "output_feature_dimension",
    "output_spatial_dimensions",
];

fn check(_: &Context, numbers: &ConvNumbers) -> Result {
    let lists = [&numbers.input, &numbers.kernel, &numbers.output];
    ensure!(
        lists.iter().all(|list| list.len() >= 2),
        "each tensor of a convolution has at least two dimensions"
    );
    Ok(())
}

fn read_attribute(r: &mut Reader) -> Result<Attr> {
    r.expect("<")?;
    if !r.eat("raw") {
        let numbers = read(r)?;
        r.expect(">")?;
        return Ok(numbers);
    }
    let mut lists: [List<i64>; 3] = std::array::from_fn(|_| List::from_slice(&[0, 0]));
    read_fields(r, RAW, ">", &mut |r, field| {
        match field % 3 {
            2 => lists[field / 3].extend(parse_integers(r)?),
            letter => lists[field / 3][letter] = r.integer()?,
        }
        Ok(())
    })?;
    let [input, kernel, output] = lists;
    ConvNumbers { input, kernel, output }.checked(r.cx)
}

pub fn read(r: &mut Reader) -> Result<Attr> {
    let input = read_list(r, IMAGE)?;
    r.expect("x")?;
    let kernel = read_list(r, KERNEL)?;
    r.expect("->")?;
    ConvNumbers { input, kernel, output: read_list(r, IMAGE)? }.checked(r.cx)
}

/// `[b, 0, 1, f]`, where a `?` stands for a dimension without a role.
fn read_list(r: &mut Reader, letters: [&str; 2]) -> Result<List<i64>> {
    const NO_ROLE: i64 = -1;
    let start = r.span();
    let roles = r.list("[", "]", |r| match r.token() {
        Token::Integer => Ok(r.integer()?.saturating_add(2)),
        _ => r.keyword_of(&[(letters[0], 0), (letters[1], 1), ("?", NO_ROLE)]),
    })?;
    let count = roles.iter().filter(|&&role| role != NO_ROLE).count().max(2);
    let dimensions = (0..count as i64).map(|role| position(&roles, role).map(|at| at as i64));
    dimensions.collect::<Option<_>>().ok_or_else(|| {
        error!("expected `{}`, `{}` and the spatial dimensions from 0 on, each once", letters[0], letters[1])
            .at(r.span_since(start))
    })
}

fn write_attribute(w: &mut Writer, attr: Attr) {
    let Some(numbers) = attr.get::<ConvNumbers>(w.cx) else { return };
    let lists = [&numbers.input, &numbers.kernel, &numbers.output];
    if lists.iter().all(|list| crate::shape::check_dimensions("", list, list.len() + 8).is_ok()) {
        write(w.text("<"), numbers);
    } else {
        w.text("<raw ").separated(RAW.iter().enumerate(), |w, (field, name)| {
            w.text(name).text(" = ");
            match field % 3 {
                2 => super::attributes::write_integers(w, &lists[field / 3][2..]),
                letter => {
                    w.integer(lists[field / 3][letter]);
                }
            }
        });
    }
    w.text(">");
}

pub fn write(w: &mut Writer, numbers: &ConvNumbers) {
    write_list(w, &numbers.input, IMAGE);
    write_list(w.text("x"), &numbers.kernel, KERNEL);
    write_list(w.text("->"), &numbers.output, IMAGE);
}

fn write_list(w: &mut Writer, dimensions: &[i64], letters: [&str; 2]) {
    let last = dimensions.iter().copied().max().unwrap_or_default();
    w.text("[").separated(0..=last, |w, dimension| {
        match position(dimensions, dimension) {
            Some(role @ 0..2) => w.text(letters[role]),
            Some(role) => w.integer(role as i64 - 2),
            None => w.text("?"),
        };
    });
    w.text("]");
}
