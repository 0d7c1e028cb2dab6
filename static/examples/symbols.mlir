// Nothing public reaches @ping and @pong, though each
// calls the other.
func.func @main() {
  call @used() : () -> ()
  return
}

func.func private @used()

func.func private @ping() {
  call @pong() : () -> ()
  return
}

func.func private @pong() {
  call @ping() : () -> ()
  return
}
