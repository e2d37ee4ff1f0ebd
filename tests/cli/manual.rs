//! The examples in the manual and in `--help` do what they say.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::{Run, Scratch};

/// A directory with what the examples take for granted: the demo's files, and a small ASER release.
fn stocked() -> Scratch {
    let scratch = crate::reader::aser::indexed();
    fs::rename(scratch.path("KG #1?.db"), scratch.path("KG.db")).unwrap();
    scratch.ok(&["demo", "-o", "sample"]);
    for name in ["corpus.conllu", "seeds.tsv", "corpus.idx"] {
        fs::rename(scratch.path("sample").join(name), scratch.path(name)).unwrap();
    }
    fs::remove_dir(scratch.path("sample")).unwrap();
    scratch
}

fn shell(scratch: &Scratch, script: &str) -> Run {
    let binaries = Path::new(env!("CARGO_BIN_EXE_aserdex")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-euo", "pipefail", "-c", script])
        .current_dir(scratch.path("."))
        .env("PATH", path)
        .output()
        .unwrap()
        .into()
}

/// The fenced blocks of a page that are in a language.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn the_examples_of_the_manual_run() {
    let (scratch, root) = (stocked(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let mut pages: Vec<_> =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.sort();
    let mut ran = 0;
    for page in pages.iter().chain([&root.join("README.md")]) {
        // What needs Python, a download or the wiki corpus is run by the tests of those.
        let is_ours = |block: &&str| {
            block.starts_with("aserdex")
                && !["python", "wiki", "neural", "tools/"].iter().any(|word| block.contains(word))
        };
        for block in blocks(&fs::read_to_string(page).unwrap(), "sh").filter(is_ours) {
            let run = shell(&scratch, block);
            assert!(
                run.code == Some(0) && !run.stderr.contains("is not in this index"),
                "{}:\n{block}\n{}",
                page.display(),
                run.stderr
            );
            ran += 1;
        }
    }
    assert!(ran >= 8, "only {ran} examples were found");
}

#[test]
fn the_readme_shows_what_the_demo_prints() {
    let words = |text: &str| {
        text.lines()
            .map(|line| line.split_whitespace().take(3).collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
    };
    let printed = words(&Scratch::new().ok(&["demo"]));
    let shown = words(blocks(include_str!("../../README.md"), "text").next().unwrap());
    assert!(shown.len() > 8 && shown.iter().all(|line| printed.contains(line)), "{shown:#?}\n{printed:#?}");
}

#[test]
fn every_command_has_an_example_and_a_place_in_the_manual() {
    let scratch = Scratch::new();
    let help = scratch.ok(&["--help"]);
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.len() >= 17, "{commands:?}");
    for command in commands {
        let help = scratch.ok(&[command, "--help"]);
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, examples)| examples.contains(&format!("aserdex {command}"))),
            "{help}"
        );
        assert!(include_str!("../../docs/commands.md").contains(&format!("| `{command}")), "{command}");
        assert!(scratch.ok(&["completions", "bash"]).contains(command));
    }
}
