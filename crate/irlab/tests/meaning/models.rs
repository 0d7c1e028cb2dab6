//! Random models through their simplifications. Each op runs as what it lowers to, which the folds do not use.

use crate::generate::{Statement, Writer};

#[rustfmt::skip]
const STABLEHLO: &[Statement] = &[
    ("ints", "stablehlo.constant [dense<0>|dense<1>|dense<-1>|dense<40>|LISTED] : INTS"),
    ("ints", "[stablehlo.add|stablehlo.subtract|stablehlo.multiply|stablehlo.divide|stablehlo.remainder|stablehlo.maximum] $ints , $ints : INTS"),
    ("ints", "[stablehlo.and|stablehlo.or|stablehlo.xor|stablehlo.shift_left|stablehlo.shift_right_arithmetic] $ints , $ints : INTS"),
    ("ints", "[stablehlo.negate|stablehlo.not|stablehlo.abs|stablehlo.sign] $ints : INTS"),
    ("ints", "stablehlo.iota dim = [0|1] : INTS"),
    ("ints", "stablehlo.select $bools , $ints , $ints : BOOLS, INTS"),
    ("ints", "[stablehlo.transpose|stablehlo.broadcast_in_dim] $ints , dims = [ [0,~1|1,~0] ] : (INTS) -> INTS"),
    ("ints", "stablehlo.reverse $ints , dims = [ [0|1] ] : INTS"),
    ("ints", "stablehlo.concatenate $row , $row , dim = 0 : (ROW, ROW) -> INTS"),
    ("ints", "stablehlo.broadcast_in_dim $row , dims = [ [0,~1|1,~0] ] : (ROW) -> INTS"),
    ("ints", "stablehlo.convert $floats : (FLOATS) -> INTS"),
    ("row", "stablehlo.slice $ints [ [0:1|1:2] , 0:2 ] : (INTS) -> ROW"),
    ("bools", "stablehlo.compare [EQ|NE|LT|GE] , $ints , $ints : (INTS, INTS) -> BOOLS"),
    ("bools", "stablehlo.not $bools : BOOLS"),
    ("floats", "stablehlo.constant [dense<0.0>|dense<-0.0>|dense<1.0>|dense<0xFF800000>] : FLOATS"),
    ("floats", "[stablehlo.add|stablehlo.subtract|stablehlo.multiply|stablehlo.maximum|stablehlo.minimum] $floats , $floats : FLOATS"),
];

#[rustfmt::skip]
const TOSA: &[Statement] = &[
    ("ints", "\"tosa.const\"() {values = [dense<0>|dense<1>|dense<-7>|LISTED] : INTS} : () -> INTS"),
    ("ints", "[tosa.add|tosa.sub|tosa.maximum] $ints , $ints : (INTS, INTS) -> INTS"),
    ("ints", "tosa.add $ints , $row : (INTS, ROW) -> INTS"),
    ("ints", "tosa.abs $ints : (INTS) -> INTS"),
    ("ints", "tosa.clamp $ints {min_val = [-9|0] : i32, max_val = [1|5] : i32} : (INTS) -> INTS"),
    ("ints", "tosa.select $bools , $ints , $ints : (BOOLS, INTS, INTS) -> INTS"),
    ("ints", "tosa.transpose $ints {perms = array<i32: [0,~1|1,~0] >} : (INTS) -> INTS"),
    ("ints", "tosa.reverse $ints {axis = [0|1] : i32} : (INTS) -> INTS"),
    ("ints", "tosa.concat $row , $row {axis = 0 : i32} : (ROW, ROW) -> INTS"),
    ("ints", "tosa.cast $bools : (BOOLS) -> INTS"),
    ("row", "[tosa.reduce_sum|tosa.reduce_max|tosa.reduce_product] $ints {axis = 0 : i32} : (INTS) -> ROW"),
    ("bools", "[tosa.equal|tosa.greater|tosa.greater_equal] $ints , $ints : (INTS, INTS) -> BOOLS"),
    ("bools", "tosa.logical_not $bools : (BOOLS) -> BOOLS"),
    ("floats", "\"tosa.const\"() {values = [dense<0.0>|dense<-0.0>|dense<2.5>] : FLOATS} : () -> FLOATS"),
    ("floats", "[tosa.add|tosa.sub] $floats , $floats : (FLOATS, FLOATS) -> FLOATS"),
    ("floats", "tosa.cast $ints : (INTS) -> FLOATS"),
];

const PROGRAM: &str = "func.func @f( << +ints : INTS, +row : ROW, +bools : BOOLS, +floats : FLOATS) -> (INTS, INTS, BOOLS, FLOATS) {
 ... ... ... return $ints , $ints , $bools , $floats : INTS, INTS, BOOLS, FLOATS >> }";

const WORDS: [(&str, &str); 5] = [
    ("INTS", "tensor<2x2xi32>"),
    ("ROW", "tensor<1x2xi32>"),
    ("BOOLS", "tensor<2x2xi1>"),
    ("FLOATS", "tensor<2x2xf32>"),
    ("LISTED", "dense<[[3, -2147483648], [0, 5]]>"),
];

fn check_all(statements: &'static [Statement], pipeline: &str) {
    for seed in crate::seeds(15) {
        let program = Writer::new(seed, statements, 24).write(PROGRAM);
        let program = WORDS.iter().fold(program, |program, (word, text)| program.replace(word, text));
        assert_eq!(crate::check(&format!("// Seed {seed}\n{program}"), pipeline).1, 1, "{program}");
    }
}

#[test]
fn stablehlo_keeps_its_meaning() {
    check_all(
        STABLEHLO,
        "stablehlo-aggressive-simplification,stablehlo-aggressive-folder,stablehlo-legalize-to-linalg,canonicalize",
    );
}

#[test]
fn tosa_keeps_its_meaning() {
    check_all(TOSA, "canonicalize,tosa-layerwise-constant-fold,tosa-to-linalg-pipeline");
}
