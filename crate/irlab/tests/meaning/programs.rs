//! Random programs through random pipelines. The IR must stay valid, and keep its meaning.

use fastrand::Rng;

use crate::generate::{Statement, Writer};

/// An `index` is always below 4, and an `index-affine` can be a subscript too.
#[rustfmt::skip]
const STATEMENTS: &[Statement] = &[
    ("int", "[arith.addi|arith.subi|arith.muli|arith.xori|arith.maxsi|arith.minui] $int , $int : i32"),
    ("int", "[arith.divsi|arith.remui|arith.floordivsi|arith.ceildivsi|arith.shrsi] $int , $int-positive : i32"),
    ("int", "arith.select $truth , $int , $int : i32"),
    ("int", "arith.index_cast $index : index to i32"),
    ("int", "func.call @helper( $int , $buffer ) : (i32, BUFFER) -> i32"),
        ("int", "math.ctlz $int : i32"),
    ("int", "math.ipowi $int , $int-positive : i32"),
    ("float", "[arith.mulf|arith.addf] $float , $float fastmath<contract> : f32"),
    ("truth", "arith.cmpi [eq|ne|slt|uge] , $int , $int : i32"),
    ("truth", "arith.cmpf [oeq|ult|oge] , $float , $float : f32"),
    ("float", "[arith.addf|arith.subf|arith.mulf|arith.maximumf] $float , $float : f32"),
        ("", "%z# = complex.create $float , $float : complex<f32> %w# = complex.sub %z#, %z# : complex<f32> +float = complex.im %w# : complex<f32>"),
    ("float", "arith.sitofp $int : i32 to f32"),
    ("index-affine", "affine.apply affine_map<(i, j) -> ( [(i~+~j)~mod~4|3~-~i|(i~+~j)~floordiv~2|i~ceildiv~2] )>( $index-affine , $index-affine )"),
    ("", "func.call @observe( $int ) : (i32) -> ()"),

    ("int", "scf.if $truth -> i32 { << ... scf.yield $int : i32 >> } else { << ... scf.yield $int : i32 >> }"),
    ("", "scf.if $truth { << ... >> }"),
    ("int", "scf.for << %i# = $index to $index step %one iter_args(%a# = $int ) -> i32 { +index = arith.minui %i#, %i# : index +int = arith.ori %a#, %a# : i32 ... scf.yield $int : i32 >> }"),
    ("int", "scf.index_switch $index -> i32 case 1 { << ... scf.yield $int : i32 >> } default { scf.yield $int : i32 }"),
    ("int", "scf.execute_region -> i32 { << cf.cond_br $truth , ^a, ^b( $int : i32) ^a: << ... cf.br ^b( $int : i32) >> ^b( +int : i32): scf.yield $int : i32 >> }"),
    ("", "affine.for << +index-affine = [0|0|1] to [4|4|3] { ... affine.store $int , $buffer [ $index-affine , $index-affine ] : BUFFER >> }"),
    ("", "affine.for << %i# = 0 to 4 { +int = affine.load $buffer [%i#, $index-affine ] : BUFFER affine.store $int , $buffer [ [%i#|3~-~%i#] , $index-affine ] : BUFFER >> }"),

        ("int", "scf.for << %i# = $index to $index step %one iter_args(%a# = $int ) -> i32 { %r# = scf.for %j# = %one to $index-affine step %one iter_args(%b# = %a# ) -> i32 { +index = arith.minui %i#, %j# : index +int = arith.ori %b#, %b# : i32 ... scf.yield $int : i32 } scf.yield %r# : i32 >> }"),
    ("", "affine.for << +index-affine = 0 to [4|3] { affine.for +index-affine = 0 to [4|3] { +int = affine.load $buffer [ $index-affine , $index-affine ] : BUFFER affine.store $int , $buffer [ $index-affine , $index-affine ] : BUFFER >> } }"),
    ("", "scf.forall << ( +index ) in (4) { +int = memref.load $row [ $index ] : ROW >> }"),
    ("index-affine index-affine", "affine.delinearize_index $index-affine into (2, 2) : index, index"),

    ("int", "memref.load $buffer [ $index , $index ] : BUFFER"),
    ("", "memref.store $int , $buffer [ $index , $index ] : BUFFER"),
    ("int", "affine.load $buffer [ $index-affine , $index-affine ] : BUFFER"),
    ("", "affine.store $int , $buffer [ $index-affine , $index-affine ] : BUFFER"),
    ("int", "memref.load $cell [] : memref<i32>"),
    ("", "memref.store $int , $cell [] : memref<i32>"),
    ("buffer", "arith.select $truth , $buffer , $buffer : BUFFER"),
    ("row", "memref.subview $buffer [ $index , 0] [1, 4] [1, 1] : BUFFER to ROW"),
    ("int", "memref.load $row [ $index ] : ROW"),
    ("", "affine.store $int , $row [ $index-affine ] : ROW"),
    ("", "linalg.fill ins( $int : i32) outs( $row : ROW)"),

    ("tensor", "tensor.insert $int into $tensor [ $index , $index ] : TENSOR"),
    ("int", "tensor.extract $tensor [ $index , $index ] : TENSOR"),
    ("slice", "tensor.extract_slice $tensor [ [0|1|2] , [0|2] ] [2, 2] [1, 1] : TENSOR to SLICE"),
    ("tensor", "tensor.insert_slice $slice into $tensor [ [0|1|2] , [0|2] ] [2, 2] [1, 1] : SLICE into TENSOR"),
    ("slice", "linalg.fill ins( $int : i32) outs( $slice : SLICE) -> SLICE"),
    ("tensor", "tensor.pad $slice low[1, 0] high[1, 2] { ^bb0(%i#: index, %j#: index): tensor.yield $int : i32 } : SLICE to TENSOR"),
    ("tensor", "[linalg.add|linalg.mul] ins( $tensor , $tensor : TENSOR, TENSOR) outs( $tensor : TENSOR) -> TENSOR"),
    ("slice", "linalg.matmul ins( $slice , $slice : SLICE, SLICE) outs( $slice : SLICE) -> SLICE"),
    ("tensor", "linalg.transpose ins( $tensor : TENSOR) outs( $tensor : TENSOR) permutation = [1, 0]"),
    ("tensor", "arith.subi $tensor , $tensor : TENSOR"),
    ("tensor", "scf.if $truth -> TENSOR { << ... scf.yield $tensor : TENSOR >> } else { scf.yield $tensor : TENSOR }"),

        ("tensor", "scf.for << %i# = $index to $index step %one iter_args(%t# = $tensor ) -> TENSOR { %s# = tensor.extract_slice %t#[1, 0] [2, 2] [1, 1] : TENSOR to SLICE +slice = arith.addi %s#, %s# : SLICE ... %u# = tensor.insert_slice $slice into %t#[ [1|1|0] , 0] [2, 2] [1, 1] : SLICE into TENSOR scf.yield %u# : TENSOR >> }"),
    ("slice", "linalg.add ins( $slice , $slice : SLICE, SLICE) outs(%blank : SLICE) -> SLICE"),
    ("line", "tensor.extract_slice $tensor [ $index , 0] [1, 4] [1, 1] : TENSOR to LINE"),
    ("line", "linalg.mul ins( $line , $line : LINE, LINE) outs( $line : LINE) -> LINE"),
    ("tensor", "tensor.insert_slice $line into $tensor [ $index , 0] [1, 4] [1, 1] : LINE into TENSOR"),

    ("vector", "vector.broadcast $int : i32 to VECTOR"),
    ("vector", "[arith.addi|arith.muli] $vector , $vector : VECTOR"),
    ("vector", "vector.insert $int , $vector [ $index ] : i32 into VECTOR"),
    ("int", "vector.extract $vector [ [0|3] ] : i32 from VECTOR"),
    ("int", "vector.reduction [<add>|<maxsi>|<xor>] , $vector : VECTOR into i32"),
    ("vector", "vector.shuffle $vector , $vector [ [0|5] , [1|4] , [2|7] , 3] : VECTOR, VECTOR"),
    ("vector", "vector.transfer_read $buffer [ $index , $index ], $int : BUFFER, VECTOR"),
    ("", "vector.transfer_write $vector , $buffer [ $index , $index ] : VECTOR, BUFFER"),
    ("vector", "vector.transfer_read $tensor [ $index , $index ], $int : TENSOR, VECTOR"),
    ("tensor", "vector.transfer_write $vector , $tensor [ $index , $index ] : VECTOR, TENSOR"),
];

const PROGRAM: &str = "func.func private @observe(i32)
func.func private @helper(%x: i32, %m: BUFFER) -> i32 {
 %old = affine.load %m[1, 1] : BUFFER
 affine.store %x, %m[1, 1] : BUFFER
 return %old : i32
}
func.func @f( << +int : i32, +truth : i1, +float : f32, +buffer : BUFFER, +tensor : TENSOR, +slice : SLICE, +vector : VECTOR, %n: index) -> (i32, f32, TENSOR, VECTOR) {
 %one = arith.constant 1 : index
 +index-affine = arith.constant [0|1|3] : index
 +index-affine = affine.apply affine_map<(i) -> (i mod 4)>(%n)
 +int-positive = arith.constant [1|2|7] : i32
 +int = arith.constant [0|-1|5] : i32
 +float = arith.constant [0.0|-0.0|1.0] : f32
 +tensor = arith.constant dense<2> : TENSOR
 +row = memref.subview $buffer [ $index , 0] [1, 4] [1, 1] : BUFFER to ROW
  +line = tensor.extract_slice $tensor [0, 0] [1, 4] [1, 1] : TENSOR to LINE
 %blank = tensor.empty() : SLICE
 +cell = memref.alloca() : memref<i32> memref.store $int , $cell [] : memref<i32>
 %own = memref.alloc() : BUFFER linalg.fill ins( $int : i32) outs(%own : BUFFER)
 +buffer = memref.cast %own : BUFFER to BUFFER ... return $int , $float , $tensor , $vector : i32, f32, TENSOR, VECTOR >> }";

const TYPES: [(&str, &str); 6] = [
    ("LINE", "tensor<1x4xi32>"),
    ("BUFFER", "memref<4x4xi32>"),
    ("ROW", "memref<4xi32, strided<[1], offset: ?>>"),
    ("TENSOR", "tensor<4x4xi32>"),
    ("SLICE", "tensor<2x2xi32>"),
    ("VECTOR", "vector<4xi32>"),
];

/// These can run at any point.
const OPTIMIZATIONS: &str = "canonicalize canonicalize cse sccp inline mem2reg loop-invariant-code-motion control-flow-sink \
    symbol-dce linalg-generalize-named-ops linalg-fuse-elementwise-ops affine-loop-fusion affine-scalrep affine-parallelize \
    affine-loop-normalize affine-loop-unroll affine-loop-tile{tile-size=2} affine-loop-invariant-code-motion \
    arith-expand memref-expand scf-for-loop-peeling scf-for-loop-canonicalization \
    int-range-optimizations arith-unsigned-when-equivalent remove-dead-values sroa symbol-privatize{exclude=f} \
    duplicate-function-elimination math-uplift-to-fma convert-math-to-funcs{convert-ctlz} convert-math-to-libm \
    fold-memref-alias-ops normalize-memrefs fold-tensor-subset-ops loop-invariant-subset-hoisting \
    affine-loop-coalescing affine-expand-index-ops affine-simplify-structures affine-loop-unroll-jam{unroll-jam-factor=2} \
    affine-loop-tile{tile-size=3~separate} linalg-fold-unit-extent-dims linalg-specialize-generic-ops \
    eliminate-empty-tensors resolve-shaped-type-result-dims resolve-ranked-shaped-type-result-dims \
    lower-vector-mask lower-vector-multi-reduction expand-realloc scf-forall-to-for scf-forall-to-parallel \
    drop-equivalent-buffer-results buffer-results-to-out-params math-expand-ops{ops=ctlz} convert-complex-to-standard";

/// Each step is one of the choices between bars.
const LOWERING: &[&str] = &[
    "convert-elementwise-to-linalg",
    "empty-tensor-to-alloc-tensor,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map}",
    "buffer-hoisting,buffer-loop-hoisting,promote-buffers-to-stack|buffer-deallocation-pipeline,convert-bufferization-to-memref",
    "convert-linalg-to-affine-loops|convert-linalg-to-parallel-loops|convert-linalg-to-affine-loops,affine-super-vectorize{virtual-vector-size=4}",
    "convert-vector-to-scf|convert-vector-to-scf{full-unroll}",
    "expand-strided-metadata",
    "lower-affine",
    "scf-parallel-loop-fusion,scf-parallel-loop-tiling{parallel-loop-tile-sizes=3},scf-for-to-while,lower-affine",
    "convert-scf-to-cf",
    "convert-math-to-funcs,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts|\
     convert-math-to-funcs,convert-complex-to-llvm,test-lower-to-llvm",
];

fn pipeline(rng: &mut Rng) -> String {
    let mut passes = Vec::new();
    for &lowering in &LOWERING[..rng.usize(1..=LOWERING.len())] {
        for _ in 0..rng.usize(..3) {
            passes.extend(rng.choice(Vec::from_iter(OPTIMIZATIONS.split_whitespace())));
        }
        passes.extend(rng.choice(Vec::from_iter(lowering.split('|'))));
    }
    passes.join(",").replace('~', " ")
}

#[test]
fn random_pipelines_keep_the_meaning() {
    let seeds = crate::seeds(25);
    let mut compared = 0;
    for seed in seeds.clone() {
        let program = Writer::new(seed, STATEMENTS, 16).write(PROGRAM);
        let program = TYPES.iter().fold(program, |program, (name, ty)| program.replace(name, ty));
        compared += crate::check(&format!("// Seed {seed}\n{program}"), &pipeline(&mut Rng::with_seed(seed)))
            .1
            .min(1);
    }
    assert!(compared * 10 >= seeds.count() * 9, "only {compared} programs were compared");
}
