// RUN: irlab-opt %s | FileCheck %s
// RUN: irlab-opt %s --mlir-print-op-generic | irlab-opt | FileCheck %s
// Debug info, alias scopes, TBAA and loop hints: fields in any order, written in one.

// CHECK: #access_group = #llvm.access_group<id = distinct[0]<>>
// CHECK-NEXT: #alias_scope_domain = #llvm.alias_scope_domain<id = distinct[1]<>, description = "main">
// CHECK-NEXT: #di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
// CHECK-NEXT: #di_composite_type = #llvm.di_composite_type<recId = distinct[2]<>, isRecSelf = true>
// CHECK-NEXT: #di_file = #llvm.di_file<"list.c" in "/src">
// CHECK-NEXT: #di_module = #llvm.di_module<name = "m", isDecl = true>
// CHECK-NEXT: #di_null_type = #llvm.di_null_type
// CHECK-NEXT: #loop_annotation = #llvm.loop_annotation<mustProgress = true>
// CHECK-NEXT: #tbaa_root = #llvm.tbaa_root
// CHECK-NEXT: #alias_scope = #llvm.alias_scope<id = distinct[3]<>, domain = #alias_scope_domain>
// CHECK-NEXT: #alias_scope1 = #llvm.alias_scope<id = distinct[4]<>, domain = #alias_scope_domain>
// CHECK-NEXT: #di_compile_unit = #llvm.di_compile_unit<id = distinct[5]<>, sourceLanguage = DW_LANG_C11, file = #di_file, isOptimized = false, emissionKind = Full>
// CHECK-NEXT: #di_derived_type = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_composite_type, dwarfAddressSpace = 0>
// CHECK-NEXT: #di_namespace = #llvm.di_namespace<scope = #di_module, exportSymbols = false>
// CHECK-NEXT: #loop_vectorize = #llvm.loop_vectorize<disable = false, width = 4 : i32, followupAll = #loop_annotation>
// CHECK-NEXT: #di_composite_type1 = #llvm.di_composite_type<recId = distinct[2]<>, tag = DW_TAG_structure_type, flags = "Public|NonTrivial", rank = <[DW_OP_deref]>, elements = #di_basic_type, #di_derived_type, #llvm.di_subrange<count = 4 : i64>>
// CHECK-NEXT: #loop_annotation1 = #llvm.loop_annotation<vectorize = #loop_vectorize, parallelAccesses = #access_group>
// CHECK-NEXT: #tbaa_type_desc = #llvm.tbaa_type_desc<id = "char", members = {<#tbaa_root, 0>}>
// CHECK-NEXT: #di_subroutine_type = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #di_null_type, #di_composite_type1>
// CHECK-NEXT: #di_subprogram = #llvm.di_subprogram<id = distinct[6]<>, compileUnit = #di_compile_unit, scope = #di_namespace, name = "main", subprogramFlags = Definition, type = #di_subroutine_type, annotations = #llvm.di_annotation<name = "a", value = "b">>
// CHECK-NEXT: #tbaa_type_desc1 = #llvm.tbaa_type_desc<id = "pair", members = {<#tbaa_type_desc, 0>, <#tbaa_type_desc, 1>}>
// CHECK-NEXT: #di_label = #llvm.di_label<scope = #di_subprogram, name = "again">
// CHECK-NEXT: #di_lexical_block = #llvm.di_lexical_block<scope = #di_subprogram, line = 2>
// CHECK-NEXT: #tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc1, access_type = #tbaa_type_desc, offset = 1, constant = true>
// CHECK-NEXT: #di_local_variable = #llvm.di_local_variable<scope = #di_lexical_block, name = "x", type = #di_basic_type>
// CHECK-NEXT: #di_string_type = #llvm.di_string_type<name = "s", stringLength = #di_local_variable>
// CHECK-NEXT: #di_global_variable = #llvm.di_global_variable<file = #di_file, line = 0, type = #di_string_type>
// CHECK-NEXT: #di_global_variable_expression = #llvm.di_global_variable_expression<var = #di_global_variable, expr = <>>
#file = #llvm.di_file<"list.c" in "/src">
#unit = #llvm.di_compile_unit<file = #file, id = distinct[7]<>, sourceLanguage = DW_LANG_C11, isOptimized = false, emissionKind = Full, nameTableKind = Default>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#self = #llvm.di_composite_type<recId = distinct[3]<>, isRecSelf = true>
#next = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self, offsetInBits = 0, dwarfAddressSpace = 0>
#list = #llvm.di_composite_type<recId = distinct[3]<>, tag = DW_TAG_structure_type, flags = "NonTrivial|Bit0|Bit1", rank = <[DW_OP_deref]>, elements = #int, #next, #llvm.di_subrange<count = 4>>
#space = #llvm.di_namespace<scope = #llvm.di_module<name = "m", isDecl = true>, exportSymbols = false>
#main = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #space, name = "main", subprogramFlags = Definition, type = <callingConvention = DW_CC_normal, types = #llvm.di_null_type, #list>, annotations = #llvm.di_annotation<name = "a", value = "b">>
#local = #llvm.di_local_variable<scope = #llvm.di_lexical_block<scope = #main, line = 2>, name = "x", type = #int, flags = Zero>
#global = #llvm.di_global_variable<file = #file, line = 0, type = #llvm.di_string_type<name = "s", stringLength = #local>>
#domain = #llvm.alias_scope_domain<id = distinct[2]<>, description = "main">
#first = #llvm.alias_scope<id = distinct[4]<>, domain = #domain>
#second = #llvm.alias_scope<id = distinct[5]<>, domain = #domain>
#group = #llvm.access_group<id = distinct[6]<>>
#char = #llvm.tbaa_type_desc<id = "char", members = {<#llvm.tbaa_root, 0>}>
#tag = #llvm.tbaa_tag<base_type = <id = "pair", members = {<#char, 0>, <#char, 1>}>, access_type = #char, offset = 1, constant = true>
#loop = #llvm.loop_annotation<vectorize = <disable = false, width = 4 : i32, followupAll = <mustProgress = true>>, parallelAccesses = #group>

// CHECK: llvm.mlir.global external @g() {addr_space = 0 : i32, dbg_exprs = [#di_global_variable_expression]} : i32
llvm.mlir.global @g() {dbg_exprs = [#llvm.di_global_variable_expression<var = #global, expr = <>>]} : i32

// CHECK: llvm.func @main(%arg0: !llvm.ptr {llvm.range = #llvm.constant_range<i8, -3, 100>}) {
// CHECK-NEXT: llvm.intr.dbg.declare #di_local_variable = %arg0 : !llvm.ptr
// CHECK-NEXT: llvm.intr.dbg.label #di_label
// CHECK-NEXT: llvm.intr.experimental.noalias.scope.decl #alias_scope
// CHECK-NEXT: llvm.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %0 = llvm.load %arg0 {access_groups = [#access_group], alias_scopes = [#alias_scope], noalias_scopes = [#alias_scope1], tbaa = [#tbaa_tag]} : !llvm.ptr -> i8
// CHECK-NEXT: llvm.intr.dbg.value #di_local_variable #llvm.di_expression<[DW_OP_LLVM_convert(8, DW_ATE_signed), DW_OP_stack_value]> = %0 : i8
// CHECK-NEXT: llvm.br ^bb1 {loop_annotation = #loop_annotation1}
// CHECK-NEXT: }
llvm.func @main(%p: !llvm.ptr {llvm.range = #llvm.constant_range<i8, -3, 100>}) {
  llvm.intr.dbg.declare #local = %p : !llvm.ptr
  llvm.intr.dbg.label #llvm.di_label<scope = #main, name = "again">
  llvm.intr.experimental.noalias.scope.decl #first
  llvm.br ^again
^again:
  %x = llvm.load %p {access_groups = [#group], alias_scopes = [#first], noalias_scopes = [#second], tbaa = [#tag]} : !llvm.ptr -> i8
  llvm.intr.dbg.value #local #llvm.di_expression<[DW_OP_LLVM_convert(8, DW_ATE_signed), DW_OP_stack_value]> = %x : i8
  llvm.br ^again {loop_annotation = #loop}
}
