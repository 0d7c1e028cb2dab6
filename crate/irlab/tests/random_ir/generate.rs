//! Builds random valid programs.

use fastrand::Rng;
use irlab_base::{arith, builtin, cf, func};
use irlab_ir::Builder;
use irlab_ir::number::FloatFormat;
use irlab_kit::prelude::*;
use irlab_structured::scf;

pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn name(cx: &Context, rng: &mut Rng) -> Name {
    cx.name(pick(
        rng,
        &[&b"a"[..], b"b.c", b"two words", b"\"\\\n", b"\xFF\x00", "é".as_bytes(), b"0", b"loc"],
    ))
}

pub fn ty(cx: &Context, rng: &mut Rng, depth: usize) -> Type {
    let shape = |rng: &mut Rng| (0..rng.usize(..3)).map(|_| pick(rng, &[0, 1, 7, DYNAMIC])).collect();
    match rng.u8(..if depth == 0 { 3 } else { 7 }) {
        0 => cx.int_type(pick(rng, &[1, 8, 32, 65])),
        1 => cx.index_type(),
        2 => cx.float_type(pick(rng, &FloatFormat::ALL[..])),
        3 => TensorType { shape: shape(rng), element: ty(cx, rng, 0), encoding: None }.intern(cx),
        4 => MemRefType::new(cx, shape(rng), ty(cx, rng, 0), None, None).intern(cx),
        5 => TupleType { elements: types(cx, rng, depth - 1) }.intern(cx),
        _ => {
            FunctionType { inputs: types(cx, rng, depth - 1), results: types(cx, rng, depth - 1) }.intern(cx)
        }
    }
}

fn types(cx: &Context, rng: &mut Rng, depth: usize) -> List<Type> {
    (0..rng.usize(..3)).map(|_| ty(cx, rng, depth)).collect()
}

pub fn attr(cx: &Context, rng: &mut Rng, depth: usize) -> Attr {
    match rng.u8(..if depth == 0 { 7 } else { 10 }) {
        0 => cx.int_attr(cx.int_type(pick(rng, &[1, 7, 64, 100])), rng.i64(..)),
        1 => cx.float_attr(Float::from_bits(FloatFormat::F32, rng.u32(..).into())),
        2 => cx.string_attr(name(cx, rng)),
        3 => TypeAttr { value: ty(cx, rng, 2) }.intern(cx),
        4 => SymbolRefAttr {
            root: name(cx, rng),
            nested: (0..rng.usize(..2)).map(|_| name(cx, rng)).collect(),
        }
        .intern(cx),
        5 => AffineMapAttr { map: irlab_ir::affine::AffineMap::identity(rng.u32(..3)) }.intern(cx),
        6 => {
            let ty =
                TensorType { shape: List::from_slice(&[2, 2]), element: cx.int_type(16), encoding: None }
                    .intern(cx);
            DenseElementsAttr::from_ints(cx, ty, (0..4).map(|_| Int::new(16, rng.i64(-1..1)))).intern(cx)
        }
        7 => {
            ArrayAttr { elements: (0..rng.usize(..3)).map(|_| attr(cx, rng, depth - 1)).collect() }.intern(cx)
        }
        8 => cx.dictionary(List::from_slice(&[(name(cx, rng), attr(cx, rng, depth - 1))])),
        _ => cx.distinct_attr(attr(cx, rng, depth - 1)).unwrap(),
    }
}

pub fn program<'c>(cx: &'c Context, rng: &mut Rng) -> (Builder<'c>, Op) {
    let mut b = Builder::new(cx);
    let module = b.create(builtin::Module::draft());
    let top = b.append_block(module.body(&b), &[]);
    for index in 0..rng.usize(1..3) {
        let inputs = List::from_slice(&[cx.bool_type(), cx.int_type(32), ty(cx, rng, 2)]);
        let signature =
            TypeAttr { value: FunctionType { inputs: inputs.clone(), results: List::new() }.intern(cx) }
                .intern(cx);
        b.set_place(Place::End(top));
        let function =
            b.create(func::Func::draft().sym_name(cx.name(format!("f {index}"))).function_type(signature));
        let entry = b.append_block(function.body(&b), &inputs);
        let others: Vec<Block> =
            (0..rng.usize(..7)).map(|_| b.append_block(function.body(&b), &inputs[1..2])).collect();
        for &block in [entry].iter().chain(&others) {
            let mut values = [entry.arguments(&b), block.arguments(&b)].concat();
            fill(&mut b, rng, block, &mut values, 2);
            let passed = [of_type(&b, rng, &values, inputs[1])];
            match rng.u8(..6) {
                _ if others.is_empty() => _ = b.create(func::Return::draft()),
                0 => _ = b.create(func::Return::draft()),
                1 => _ = b.create(cf::Br::of(passed).successors(&[pick(rng, &others)])),
                _ => {
                    _ = b.create(
                        cf::CondBr::of([values[0]])
                            .true_values(&passed)
                            .false_values(&passed)
                            .successors(&[pick(rng, &others), pick(rng, &others)]),
                    )
                }
            }
        }
    }
    (b, module.op())
}

fn of_type(ir: &Ir, rng: &mut Rng, values: &[Value], ty: Type) -> Value {
    pick(rng, &values.iter().copied().filter(|value| value.ty(ir) == ty).collect::<Vec<_>>())
}

/// Appends ops to a block, and leaves the builder at its end. The first two values are an `i1` and an `i32`.
fn fill(b: &mut Builder, rng: &mut Rng, block: Block, values: &mut Vec<Value>, depth: usize) {
    let cx = b.cx();
    let int = b.int_type(32);
    for _ in 0..rng.usize(1..5) {
        b.set_place(Place::End(block));
        b.use_loc(b.current_loc().with_attribute(FileLoc::point(name(cx, rng), rng.u32(1..4), 1).intern(cx)));
        let [x, y] = [0; 2].map(|_| of_type(b, rng, values, int));
        let op = match rng.u8(..if depth == 0 { 3 } else { 5 }) {
            0 => b.create(arith::Constant::new(cx.int_attr(int, rng.i64(-2..2)))).op(),
            1 => b.create(arith::AddI::of([x, y]).overflow(arith::Overflow { bits: rng.u32(..4) })).op(),
            2 => {
                let mut state = OpState::new(cx, cx.op_kind("demo.op"));
                state.operands = List::from_slice(&[x, pick(rng, values)]);
                state.results = types(cx, rng, 2);
                state.attributes.push((name(cx, rng), attr(cx, rng, 2)));
                b.create_op(&state)
            }
            3 => b.create(scf::If::of([values[0]]).result(int)).op(),
            _ => b.create(scf::For::of([x, y, x, y]).result(int)).op(),
        };
        for region in op.regions(b).to_vec() {
            let inner = b.append_block(region, &vec![int; if op.is::<scf::For>(b) { 2 } else { 0 }]);
            let mut values = [&values[..], inner.argument_slice(b)].concat();
            fill(b, rng, inner, &mut values, depth - 1);
            let yielded = of_type(b, rng, &values, int);
            b.create(scf::Yield::of([yielded]));
        }
        values.extend(op.results(b));
    }
    b.set_place(Place::End(block));
}
