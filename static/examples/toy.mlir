// A program in Toy, which the tabs "Dialect" and
// "Patterns" define. The passes inline its function,
// infer the shapes, and lower it to linalg. "Run"
// shows what it prints before and after.
toy.func private @scale_flipped(%table: tensor<*xf64>, %factors: tensor<*xf64>) -> tensor<*xf64> {
  %flipped = toy.transpose(%table : tensor<*xf64>) to tensor<*xf64>
  %scaled = toy.mul %flipped, %factors : tensor<*xf64>
  toy.return %scaled : tensor<*xf64>
}

toy.func @main() {
  %row = toy.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf64>
  %table = toy.reshape(%row : tensor<6xf64>) to tensor<3x2xf64>
  %factors = toy.constant dense<[[1.0, 1.0, 1.0], [0.5, 0.5, 0.5]]> : tensor<2x3xf64>
  %scaled = toy.generic_call @scale_flipped(%table, %factors) : (tensor<3x2xf64>, tensor<2x3xf64>) -> tensor<*xf64>
  %sum = toy.add %scaled, %factors : (tensor<*xf64>, tensor<2x3xf64>) -> tensor<*xf64>
  toy.print %sum : tensor<*xf64>
  toy.return
}
