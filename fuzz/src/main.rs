//! Runs the target that `FUZZ_TARGET` names under libFuzzer, in the current directory. See `run`.

#![no_main]

#[path = "../../tests/cli/trust/forgery.rs"]
mod forgery;
#[path = "../../tests/cli/trust/sample.rs"]
mod sample;
#[path = "../../tests/cli/trust/targets.rs"]
mod targets;

use std::sync::OnceLock;
use std::{env, fs};

use targets::{Bed, TARGETS, Target};

static FUZZED: OnceLock<(Target, Bed)> = OnceLock::new();

fn prepare() -> (Target, Bed) {
    let name = env::var("FUZZ_TARGET").expect("FUZZ_TARGET names the target");
    let (_, target, starts) = TARGETS.into_iter().find(|(known, ..)| *known == name).expect("no such target");
    let bed = Bed::new(&env::temp_dir().join("bed"));
    for (number, input) in starts(&bed).iter().enumerate() {
        fs::write(format!("corpus/start-{number}"), input).expect("the corpus is writable");
    }
    (target, bed)
}

libfuzzer_sys::fuzz_target!(init: { FUZZED.get_or_init(prepare); }, |bytes: &[u8]| {
    let (target, bed) = FUZZED.get_or_init(prepare);
    target(bed, bytes);
});
