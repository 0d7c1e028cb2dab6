// Two alias scopes that look alike are still two:
// each `distinct` is its own identity. So cse keeps
// the loads apart, and the numbers are given anew in
// the order of the output.
#domain = #llvm.alias_scope_domain<id = distinct[40]<>>
#first = #llvm.alias_scope<id = distinct[7]<>, domain = #domain>
#second = #llvm.alias_scope<id = distinct[3]<>, domain = #domain>

llvm.func @twice(%p: !llvm.ptr) -> i32 {
  %a = llvm.load %p {alias_scopes = [#first]} : !llvm.ptr -> i32
  %b = llvm.load %p {alias_scopes = [#second]} : !llvm.ptr -> i32
  %c = llvm.load %p {alias_scopes = [#first]} : !llvm.ptr -> i32
  %ab = llvm.add %a, %b : i32
  %abc = llvm.add %ab, %c : i32
  llvm.return %abc : i32
}
