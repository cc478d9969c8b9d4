//! Passes libFuzzer's inputs to the target that `TREEWRIGHT_FUZZ_TARGET` names.
#![no_main]

use std::sync::LazyLock;

use treewright_fuzz::{FuzzTarget, TARGETS};

static TARGET: LazyLock<FuzzTarget> = LazyLock::new(|| {
    let name = std::env::var("TREEWRIGHT_FUZZ_TARGET").unwrap_or_default();
    let target = TARGETS.into_iter().find(|target| target.name == name);
    target.unwrap_or_else(|| panic!("TREEWRIGHT_FUZZ_TARGET is `{name}`, which is not a target"))
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| (TARGET.check_input)(input));
