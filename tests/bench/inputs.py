"""The programs that the benchmark generates. Each grows in step with `size`."""


def kernels(rng, size):
    """Many small loop nests over memrefs: what a lowering pipeline carries."""
    for n in range(3000 * size // 10):
        rows, cols = rng.randrange(8, 99), rng.randrange(8, 99)
        ty = f"memref<{rows}x{cols}xf32>"
        yield f"func.func @kernel{n}(%a: {ty}, %b: {ty}, %k: f32) -> f32 {{"
        for name, value in (("c0", 0), ("c1", 1), ("m", rows), ("n", cols)):
            yield f"  %{name} = arith.constant {value} : index"
        yield "  %one = arith.constant 1.0 : f32"
        yield "  %sum = scf.for %i = %c0 to %m step %c1 iter_args(%s = %k) -> (f32) {"
        yield "    %row = scf.for %j = %c0 to %n step %c1 iter_args(%t = %s) -> (f32) {"
        yield f"      %v0 = memref.load %a[%i, %j] : {ty}"
        yield f"      %v1 = memref.load %b[%i, %j] : {ty}"
        for v in range(2, 14):
            op = rng.choice(["addf", "mulf", "subf"])
            rhs = rng.choice([f"%v{rng.randrange(v)}", "%one", "%k"])
            yield f"      %v{v} = arith.{op} %v{v - 1}, {rhs} : f32"
        yield f"      memref.store %v13, %b[%i, %j] : {ty}"
        yield "      %next = arith.addf %t, %v13 : f32"
        yield "      scf.yield %next : f32\n    }\n    scf.yield %row : f32\n  }"
        yield "  return %sum : f32\n}"


def straight(rng, size):
    """One long block with constants to fold and repeats to merge: an unrolled loop."""
    yield "func.func @straight(%x: i32, %y: i32) -> i32 {"
    yield "  %v0 = arith.addi %x, %y : i32"
    steps = 30000 * size // 10
    for v in range(1, steps):
        yield f"  %a{v} = arith.constant {rng.randrange(1, 60)} : i32"
        yield f"  %b{v} = arith.muli %a{v}, %a{max(1, v - 1)} : i32"
        yield f"  %c{v} = arith.muli %{rng.choice('xy')}, %b{v} : i32"
        yield f"  %v{v} = arith.{'xori' if v % 2 else 'addi'} %v{v - 1}, %c{v} : i32"
    yield f"  return %v{steps - 1} : i32\n}}"


def branches(rng, size):
    """Functions of many blocks: dominance and block arguments."""
    for n in range(100 * size // 10):
        yield f"func.func @branches{n}(%x: i32) -> i32 {{\n  cf.br ^b0(%x : i32)"
        for b in range(200):
            yield f"^b{b}(%p{b}: i32):"
            yield f"  %q{b} = arith.muli %p{b}, %x : i32"
            yield f"  %c{b} = arith.cmpi slt, %q{b}, %x : i32"
            other = rng.randrange(201)
            yield f"  cf.cond_br %c{b}, ^b{b + 1}(%q{b} : i32), ^b{other}(%p{b} : i32)"
        yield "^b200(%r: i32):\n  return %r : i32\n}"


def weights(rng, size):
    """Dense float literals: a model exported with its parameters."""
    for n in range(10000 * size // 10):
        values = ", ".join(f"{rng.gauss(0, 1):.7e}" for _ in range(64))
        yield f"func.func @w{n}() -> tensor<64xf32> {{"
        yield f"  %0 = arith.constant dense<[{values}]> : tensor<64xf32>"
        yield "  return %0 : tensor<64xf32>\n}"


def foreign(rng, size):
    """Generic ops of a dialect that nobody registered, with attributes and locations."""
    ty = "tensor<8x128x768xbf16>"
    for n in range(100 * size // 10):
        yield f"func.func @layer{n}(%v0: {ty}) -> {ty} {{"
        for v in range(1, 400):
            op = rng.choice(["add", "dot", "reduce", "transpose"])
            attrs = f'{{dims = array<i64: {rng.randrange(4)}, 2>, layout = #ml.tiled<{v % 7}>}}'
            where = f'loc("layer{n}/{op}"("model.py":{rng.randrange(1, 900)}:8))'
            operands = f"%v{v - 1}, %v{rng.randrange(v)}"
            yield f'  %v{v} = "ml.{op}"({operands}) {attrs} : ({ty}, {ty}) -> {ty} {where}'
        yield f"  return %v399 : {ty}\n}}"


def scheduled(rng, size):
    """Layers of a convolution, a bias and a ReLU, each tiled, fused, and vectorized by one schedule."""
    op = "!transform.any_op"
    image, weights, bias, out = (f"tensor<{s}xf32>" for s in ("5x82x102x128", "3x3x128x128", "128", "5x80x100x128"))
    same = "affine_map<(n, y, x, c) -> (n, y, x, c)>"
    loops = '["parallel", "parallel", "parallel", "parallel"]'
    yield "module attributes {transform.with_named_sequence} {"
    for n in range(4 * size):
        yield f"""func.func @layer{n}(%image: {image}, %weights: {weights}, %bias: {bias}, %out: {out}) -> {out} {{
  %floor = arith.constant {rng.randrange(9)}.0 : f32
  %biased = linalg.broadcast ins(%bias : {bias}) outs(%out : {out}) dimensions = [0, 1, 2]
  %sum = linalg.conv_2d_nhwc_hwcf ins(%image, %weights : {image}, {weights}) outs(%biased : {out}) -> {out}
  %relu = linalg.generic {{indexing_maps = [{same}, {same}], iterator_types = {loops}}}
      ins(%sum : {out}) outs(%out : {out}) {{
  ^bb0(%in: f32, %old: f32):
    %max = arith.maxnumf %in, %floor : f32
    linalg.yield %max : f32
  }} -> {out}
  return %relu : {out}
}}"""
    two = f"({op}, {op})"
    yield f"""transform.named_sequence @__transform_main(%root: {op} {{transform.readonly}}) {{
  %all = transform.structured.match ops{{["func.func"]}} in %root : ({op}) -> {op}
  transform.foreach %all : {op} {{
  ^bb0(%f: {op}):
    %bias = transform.structured.match ops{{["linalg.broadcast"]}} in %f : ({op}) -> {op}
    %conv = transform.structured.match ops{{["linalg.conv_2d_nhwc_hwcf"]}} in %f : ({op}) -> {op}
    %relu = transform.structured.match ops{{["linalg.generic"]}} in %f : ({op}) -> {op}
    %tile, %loop = transform.structured.tile_using_forall %relu tile_sizes [1, 1, 5, 64] : ({op}) -> {two}
    %conv2, %loop2 = transform.structured.fuse_into_containing_op %conv into %loop : {two} -> {two}
    %bias2, %loop3 = transform.structured.fuse_into_containing_op %bias into %loop2 : {two} -> {two}
    %row, %inner:3 = transform.structured.tile_using_for %conv2 tile_sizes [0, 0, 0, 0, 1, 1, 1]
      : ({op}) -> ({op}, {op}, {op}, {op})
    %generic = transform.structured.generalize %row : ({op}) -> {op}
    transform.apply_patterns to %f {{
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes
    }} : {op}
    %vectorized = transform.structured.vectorize_children_and_apply_patterns %f : ({op}) -> {op}
  }}
  transform.yield
}}
}}"""


def layers(rng, size):
    """Dense layers with a softmax, as JAX exports them."""
    for n in range(100 * size):
        width = 8 * rng.randrange(1, 9)
        rows, square, column, one = (f"tensor<{shape}f32>" for shape in (f"16x{width}x", f"{width}x{width}x", "16x", ""))
        yield f"""func.func @layer{n}(%x: {rows}, %weights: {square}, %bias: {rows}) -> {rows} {{
  %zero = stablehlo.constant dense<0.0> : {one}
  %product = stablehlo.dot_general %x, %weights, contracting_dims = [1] x [0] : ({rows}, {square}) -> {rows}
  %biased = stablehlo.add %product, %bias : {rows}
  %floor = stablehlo.broadcast_in_dim %zero, dims = [] : ({one}) -> {rows}
  %relu = stablehlo.maximum %biased, %floor : {rows}
  %exp = stablehlo.exponential %relu : {rows}
  %sum = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [1] : ({rows}, {one}) -> {column}
  %sums = stablehlo.broadcast_in_dim %sum, dims = [0] : ({column}) -> {rows}
  %softmax = stablehlo.divide %exp, %sums : {rows}
  return %softmax : {rows}
}}"""


def tensors(rng, size):
    """Dense layers in `linalg` on tensors, with a buffer to allocate and to free."""
    for n in range(30 * size):
        width = 8 * rng.randrange(1, 9)
        rows, square = f"tensor<16x{width}xf32>", f"tensor<{width}x{width}xf32>"
        yield f"""func.func @layer{n}(%x: {rows}, %weights: {square}, %bias: {rows}, %out: {rows}) -> {rows} {{
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : {rows}
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : {rows}) -> {rows}
  %product = linalg.matmul ins(%x, %weights : {rows}, {square}) outs(%zeros : {rows}) -> {rows}
  %biased = linalg.add ins(%product, %bias : {rows}, {rows}) outs(%out : {rows}) -> {rows}
  return %biased : {rows}
}}"""
