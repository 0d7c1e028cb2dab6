use irlab_syntax::PrintOptions;

/// What to do with a program. The defaults are those of `mlir-opt`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "typescript", derive(serde::Deserialize, serde::Serialize, tsify::Tsify))]
#[cfg_attr(feature = "typescript", serde(default, rename_all = "camelCase"))]
pub struct Options {
    /// The passes to run: a bare list such as `canonicalize{top-down=false},func.func(cse)`, or one
    /// that is anchored, such as `builtin.module(cse)`.
    pub pipeline: String,
    /// Dialects to load, in IRDL.
    pub dialect: Option<String>,
    /// The name of `dialect` in diagnostics, and the file to read it from if it is not given.
    pub dialect_file: Option<String>,
    /// The patterns for `apply-patterns` and `apply-conversion`, in PDLL or as `pdl` ops.
    pub patterns: Option<String>,
    /// The name of `patterns` in diagnostics, and the file to read them from if they are not given.
    pub patterns_file: Option<String>,
    /// First run the pipeline that the input carries, if it is a reproducer.
    pub run_reproducer: bool,
    /// Accept ops, types and attributes of unknown dialects, in generic form.
    pub allow_unregistered_dialect: bool,
    /// Read the custom syntax of unknown dialects, and fragments. Implies `allow_unregistered_dialect`.
    pub lenient: bool,
    /// Let passes remove and merge those ops of these unknown dialects that have results and no
    /// regions. Implies `lenient`.
    pub assume_pure: Vec<String>,
    /// Do not wrap the top-level ops in a module.
    pub no_implicit_module: bool,
    /// Keep the source's value and block names through passes.
    pub keep_names: bool,
    /// Verify the IR after each pass.
    pub verify_each: bool,
    /// Cut the input at this marker, and process each chunk by itself.
    pub split_marker: Option<String>,
    /// Without a marker, cut the input at lines that are just `// -----`, or into the dumps of a log.
    pub split_as_pasted: bool,
    /// The line between the outputs of two chunks.
    pub output_split_marker: String,
    /// Hold diagnostics against the input's `expected-*` comments, and report only what differs.
    pub verify_diagnostics: Option<VerifyDiagnostics>,

    /// After the passes, run the function of this name. The output is what it prints and gives, in place of the IR.
    pub run: Option<String>,
    /// The arguments for `run`, as attributes with commas.
    pub args: String,
    /// How many steps `run` may take, if that is not the usual limit.
    pub max_steps: Option<u64>,
    /// Compare what the program does before and after each pass, or in the stages of a log.
    pub check_meaning: bool,
    /// A program that should do what the input does.
    pub compare: Option<String>,
    /// The name of `compare` in diagnostics, and the file to read it from if it is not given.
    pub compare_file: Option<String>,
    /// Hold the output against the input's lines that have one of these prefixes, such as `CHECK`.
    pub file_check: Vec<String>,
    /// Print the result as LLVM IR. Every op in it must be of the `llvm` dialect.
    pub print_llvm_ir: bool,
    /// Print every op in generic form.
    pub print_generic: bool,
    /// Print locations.
    pub print_debuginfo: bool,
    /// Print no aliases.
    pub print_local_scope: bool,
    /// Leave out the data of constants that have more elements than this.
    pub elide_elements_above: Option<u64>,
    /// Print constants that have more elements than this as hex strings. The default is 100.
    pub hex_elements_above: Option<u64>,
    /// Leave out the resources whose text is longer than this.
    pub elide_resources_above: Option<u64>,
    /// Print each region as `{...}`.
    pub print_skip_regions: bool,
    /// Print comments that say who uses each value.
    pub print_value_users: bool,
    /// Use no value's number twice.
    pub print_unique_ids: bool,
    /// Name values after the names in their locations.
    pub print_location_names: bool,
    /// Log the pipeline, with every option of its passes.
    pub dump_pipeline: bool,
    /// Check that the input, once printed in generic form, reads back as the same.
    pub verify_roundtrip: bool,

    /// Log the IR before each of these passes.
    pub print_ir_before: Vec<String>,
    /// Log the IR after each of these passes.
    pub print_ir_after: Vec<String>,
    /// Log the IR before every pass.
    pub print_ir_before_all: bool,
    /// Log the IR after every pass.
    pub print_ir_after_all: bool,
    /// Log the IR after a pass only if the pass changed it.
    pub print_ir_after_change: bool,
    /// Log the IR after a pass only if the pass failed.
    pub print_ir_after_failure: bool,
    /// Log the top-level op, whichever op a pass runs on.
    pub print_ir_module_scope: bool,
    /// Log each fold, pattern and rollback.
    pub trace_rewrites: bool,
    /// Log the time that each pass takes.
    pub timing: bool,
    /// Log what each pass counts.
    pub pass_statistics: bool,
}

/// What `--verify-diagnostics` asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "typescript", derive(serde::Deserialize, serde::Serialize, tsify::Tsify))]
#[cfg_attr(feature = "typescript", serde(rename_all = "kebab-case"))]
pub enum VerifyDiagnostics {
    /// Each expected diagnostic occurs, and no other.
    All,
    /// Each expected diagnostic occurs.
    OnlyExpected,
}

/// The line at which an input is split, unless another is given.
pub const SPLIT_MARKER: &str = "// -----";

impl Default for Options {
    fn default() -> Self {
        Self {
            pipeline: String::new(),
            dialect: None,
            dialect_file: None,
            patterns: None,
            patterns_file: None,
            run_reproducer: false,
            allow_unregistered_dialect: false,
            lenient: false,
            assume_pure: Vec::new(),
            no_implicit_module: false,
            keep_names: false,
            verify_each: true,
            split_marker: None,
            split_as_pasted: false,
            output_split_marker: SPLIT_MARKER.into(),
            verify_diagnostics: None,
            run: None,
            args: String::new(),
            max_steps: None,
            check_meaning: false,
            compare: None,
            compare_file: None,
            file_check: Vec::new(),
            print_llvm_ir: false,
            print_generic: false,
            print_debuginfo: false,
            print_local_scope: false,
            elide_elements_above: None,
            hex_elements_above: None,
            elide_resources_above: None,
            print_skip_regions: false,
            print_value_users: false,
            print_unique_ids: false,
            print_location_names: false,
            dump_pipeline: false,
            verify_roundtrip: false,
            print_ir_before: Vec::new(),
            print_ir_after: Vec::new(),
            print_ir_before_all: false,
            print_ir_after_all: false,
            print_ir_after_change: false,
            print_ir_after_failure: false,
            print_ir_module_scope: false,
            trace_rewrites: false,
            timing: false,
            pass_statistics: false,
        }
    }
}

impl Options {
    #[doc(hidden)]
    pub fn for_printer(&self) -> PrintOptions {
        let mut print = PrintOptions::default();
        print.generic = self.print_generic;
        print.locations = self.print_debuginfo;
        print.local_scope = self.print_local_scope;
        print.elide_elements_above = self.elide_elements_above;
        print.hex_elements_above = self.hex_elements_above;
        print.elide_resources_above = self.elide_resources_above;
        print.skip_regions = self.print_skip_regions;
        print.value_users = self.print_value_users;
        print.unique_ids = self.print_unique_ids;
        print.names_from_locations = self.print_location_names;
        print
    }
}
