use irlab_ir::{Context, Result, ensure, error};
use irlab_rewrite::{
    DISABLE_PATTERNS, GreedyConfig, OptionDef, OptionKind, Outcome, PassDef, PassOptions, PatternSet, Runner,
    Simplify, apply_greedily,
};

pub const PASS: PassDef = PassDef::new(
    "canonicalize",
    "Fold constants, simplify ops and control flow, and erase what is dead.",
    prepare,
)
.titled("Canonicalizer")
.function_local()
.with_options(OPTIONS);

const OPTIONS: &[OptionDef] = &[
    DISABLE_PATTERNS,
    OptionDef {
        name: "enable-patterns",
        summary: "The names of the only patterns to apply.",
        kind: OptionKind::Text,
        default: "",
    },
    OptionDef {
        name: "max-iterations",
        summary: "How many times to go over all ops, at most; -1 for no limit.",
        kind: OptionKind::Integer,
        default: "10",
    },
    OptionDef {
        name: "max-num-rewrites",
        summary: "How many patterns to apply in one iteration, at most; -1 for no limit.",
        kind: OptionKind::Integer,
        default: "-1",
    },
    OptionDef {
        name: "region-simplify",
        summary: "`normal` erases dead blocks and arguments, `aggressive` also merges like blocks, `disabled` does neither.",
        kind: OptionKind::Choice(&["disabled", "normal", "aggressive"]),
        default: "normal",
    },
    OptionDef {
        name: "test-convergence",
        summary: "Fail if the IR still changes when a limit is reached.",
        kind: OptionKind::Switch,
        default: "false",
    },
    OptionDef {
        name: "top-down",
        summary: "Start with the first op rather than the last.",
        kind: OptionKind::Switch,
        default: "true",
    },
];

fn prepare(cx: &Context, options: &PassOptions) -> Result<Runner> {
    let mut config = GreedyConfig::default();
    config.top_down = options.switch("top-down");
    config.max_iterations = options.integer("max-iterations").try_into().ok();
    config.max_rewrites = options.integer("max-num-rewrites").try_into().ok();
    config.simplify = match options.text("region-simplify") {
        "disabled" => Simplify::Disabled,
        "aggressive" => Simplify::Aggressive,
        _ => Simplify::Normal,
    };
    let patterns = chosen_patterns(cx, options)?;
    let must_settle = options.switch("test-convergence");
    Ok(Box::new(move |rw, op, _| {
        let outcome = apply_greedily(rw, op, &patterns, &config);
        ensure!(
            outcome == Outcome::Settled || !must_settle,
            "`canonicalize` did not converge within its limits"
        );
        Ok(())
    }))
}

pub(crate) fn chosen_patterns(cx: &Context, options: &PassOptions) -> Result<PatternSet> {
    let [enabled, disabled] =
        ["enable-patterns", DISABLE_PATTERNS.name].map(|name| Vec::from_iter(options.list(name)));
    let known = || PatternSet::canonical(cx).map(|pattern| &*pattern.name);
    if let Some(&name) = enabled.iter().chain(&disabled).find(|&&name| known().all(|other| other != name)) {
        return Err(error!("irlab has no pattern named `{}`", name).suggest(name, known()));
    }
    let is_chosen = |name: &str| (enabled.is_empty() || enabled.contains(&name)) && !disabled.contains(&name);
    Ok(PatternSet::canonical(cx).filter(|pattern| is_chosen(&pattern.name)).cloned().collect())
}
