//! The folds and the canonical patterns of the integer ops against the interpreter, on every value of three bits.

use crate::generate::{Statement, Writer};

#[rustfmt::skip]
const STATEMENTS: &[Statement] = &[
    ("narrow", "[arith.addi|arith.subi|arith.muli] $narrow , $narrow [||overflow<nsw>|overflow<nuw>] : i3"),
    ("narrow", "[arith.addi|arith.subi|arith.muli] $narrow , $narrow-constant : i3"),
    ("narrow", "arith.subi $narrow-constant , $narrow : i3"),
    ("narrow", "[arith.andi|arith.ori|arith.xori|arith.shli|arith.shrsi|arith.shrui] $narrow , $narrow : i3"),
    ("narrow", "[arith.divsi|arith.divui|arith.remsi|arith.remui|arith.ceildivsi|arith.ceildivui|arith.floordivsi] $narrow , $narrow : i3"),
    ("narrow", "[arith.maxsi|arith.maxui|arith.minsi|arith.minui|math.ipowi] $narrow , $narrow : i3"),
    ("narrow", "[math.absi|math.ctlz|math.cttz|math.ctpop] $narrow : i3"),
    ("narrow narrow", "[arith.mulsi_extended|arith.mului_extended] $narrow , $narrow : i3"),
    ("narrow truth", "arith.addui_extended $narrow , $narrow : i3, i1"),
    ("narrow", "arith.select $truth , $narrow , $narrow : i3"),
    ("narrow", "[arith.extsi|arith.extui] $truth : i1 to i3"),
    ("narrow", "arith.trunci $wide : i6 to i3"),
    ("narrow", "[arith.index_cast|arith.index_castui] $index : index to i3"),
    ("wide", "[arith.extsi|arith.extui] $narrow : i3 to i6"),
    ("wide", "[arith.extsi|arith.extui] $narrow : i3 to i6"),
    ("wide", "[arith.andi|arith.ori|arith.xori|arith.muli|arith.shrsi|arith.shrui] $wide , $wide : i6"),
    ("index", "[arith.index_cast|arith.index_castui] $narrow : i3 to index"),
    ("index", "[arith.index_cast|arith.index_castui] $wide : i6 to index"),
    ("truth", "arith.cmpi [eq|ne|slt|sle|sgt|sge|ult|ule|ugt|uge] , $narrow , $narrow : i3"),
    ("truth", "arith.cmpi [eq|ne|slt|ult] , $wide , $wide : i6"),
    ("truth", "[arith.andi|arith.ori|arith.xori] $truth , $truth : i1"),
    ("truth", "arith.select $truth , $truth , $truth : i1"),
    ("truth", "arith.trunci $wide : i6 to i1"),
];

const FUNCTION: &str = "<< ( +narrow : i3, +narrow : i3, +truth : i1) -> (i3, i6, i1, index) {
 +narrow-constant = arith.constant [-4|-3|-2|-1|0|1|2|3] : i3
 +narrow-constant = arith.constant [-1|0|1] : i3
 +wide = arith.constant 3 : i6
 +index = arith.constant 1 : index
 +truth = arith.constant [true|false] ... return $narrow , $wide , $truth , $index : i3, i6, i1, index } >>";

/// Shapes that chance is too slow to find. Each gives a value of three bits from `%x`, `%y` and `%t`.
#[rustfmt::skip]
const RARE: &[&str] = &[
    "%a = [arith.addi|arith.subi] [%x,%k|%k,%x] [|overflow<nsw>|overflow<nuw>] : i3 %r = [arith.addi|arith.subi] [%a,%l|%l,%a] [|overflow<nsw>|overflow<nuw>] : i3",
    "%a = arith.muli %x, %k [|overflow<nsw>|overflow<nuw>] : i3 %r = arith.muli %a, %l [|overflow<nsw>|overflow<nuw>] : i3",
    "%a = [arith.index_cast|arith.index_castui] %x : i3 to index %r = [arith.index_cast|arith.index_castui] %a : index to i3",
    "%m = arith.constant -1 : i3 %a = arith.muli %y, %m : i3 %r = arith.addi [%x,%a|%a,%x] : i3",
    "%a = arith.subi %x, %y : i3 %r = arith.subi %a, %x : i3",
    "%a = [arith.extsi|arith.extui] %t : i1 to i6 %r = arith.trunci %a : i6 to i3",
    "%a = arith.extsi %x : i3 to i6 %n = arith.constant 3 : i6 %b = arith.shrsi %a, %n : i6 %r = arith.trunci %b : i6 to i3",
    "%a = [arith.extsi|arith.extui] %x : i3 to i6 %b = [arith.extsi|arith.extui] %y : i3 to i6 %c = arith.cmpi [eq|ne] , %a, %b : i6 %r = arith.extui %c : i1 to i3",
    "%a = [arith.extsi|arith.extui] %t : i1 to i3 %u = arith.cmpi eq, %x, %y : i3 %b = [arith.extsi|arith.extui] %u : i1 to i3 %r = [arith.andi|arith.ori|arith.xori] %a, %b : i3",
    "%yes = arith.constant true %a = arith.xori %t, %yes : i1 %r = arith.select %a, %x, %y : i3",
];

const RARE_FUNCTION: &str = "(%x: i3, %y: i3, %t: i1) -> i3 {
 %k = arith.constant [-4|-3|-2|-1|1|2|3] : i3
 %l = arith.constant [-4|-3|-2|-1|1|2|3] : i3 SHAPE return %r : i3 }";

/// These are rooted at ops on integers, and are about other values.
const ON_FLOATS: [&str; 3] = ["merge_bitcasts", "merge_complex_bitcasts", "add_into_contraction"];

#[test]
fn every_integer_pattern_keeps_the_meaning() {
    let rare = RARE.iter().map(|shape| RARE_FUNCTION.replace("SHAPE", shape));
    let templates = Vec::from_iter(rare.chain(std::iter::repeat_n(FUNCTION.into(), 10)));
    let mut trace = String::new();
    for seed in crate::seeds(120) {
        let mut writer = Writer::new(seed, STATEMENTS, 8);
        let function = |(number, template): (usize, &String)| {
            format!("func.func @f{number}{}\n", writer.write(template))
        };
        trace +=
            &crate::check(&String::from_iter(templates.iter().enumerate().map(function)), "canonicalize").0;
    }

    let arith = irlab::reference().into_iter().find(|dialect| dialect.name == "arith").unwrap();
    let is_on_integers = |op: &&irlab::OpInfo| !op.name.ends_with('f') && !op.name.contains("fp");
    let patterns = arith
        .ops
        .iter()
        .filter(is_on_integers)
        .flat_map(|op| &op.patterns)
        .filter(|pattern| !ON_FLOATS.contains(&&*pattern.name));
    let untried = Vec::from_iter(
        patterns.map(|pattern| &pattern.name).filter(|name| !trace.contains(&format!(": {name} "))),
    );
    assert!(untried.is_empty(), "no function has made these patterns fire: {untried:?}");
}
