//! Parses arguments, calls the library and renders what it returns. Nothing else knows of terminals.

mod aser;
mod build;
mod demo;
mod export;
mod extract;
mod find;
mod god;
mod info;
mod lines;
mod mine;
mod output;
mod search;
mod terminal;
mod tuples;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::num::NonZeroUsize;

use aserdex::{Error, Result};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// Index dependency graphs once; search them, find a domain's relations and mine commonsense.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "Start with `aserdex demo`. Every command's --help has an example."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Build the embedded sample, then show god and mine on it
    #[command(after_help = "Example:\n  aserdex demo -o sample && aserdex find sample/corpus.idx bee nectar")]
    Demo(demo::Demo),
    #[command(flatten)]
    Build(build::Command),
    #[command(flatten)]
    Info(info::Command),
    #[command(flatten)]
    Extract(extract::Command),
    #[command(flatten)]
    Find(find::Command),
    #[command(flatten)]
    Search(search::Command),
    #[command(flatten)]
    Aser(aser::Command),
    #[command(flatten)]
    Export(export::Command),
    #[command(flatten)]
    God(god::Command),
    #[command(flatten)]
    Mine(mine::Command),
    #[command(flatten)]
    Tuples(tuples::Command),
    /// Print a script that completes commands and options in a shell
    #[command(
        after_help = "Example:\n  aserdex completions bash > ~/.local/share/bash-completion/completions/aserdex"
    )]
    Completions { shell: Shell },
}

fn run(Cli { command, threads }: Cli) -> Result<()> {
    if let Some(threads) = threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get());
        pool.build_global().map_err(|cause| Error::Invalid(format!("--threads {threads}: {cause}")))?;
    }
    command.run()
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Demo(command) => command.run(),
            Self::Build(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Extract(command) => command.run(),
            Self::Find(command) => command.run(),
            Self::Search(command) => command.run(),
            Self::Aser(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::God(command) => command.run(),
            Self::Mine(command) => command.run(),
            Self::Tuples(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "aserdex", &mut script);
                Ok(std::io::stdout().write_all(&script)?)
            }
        }
    }
}

/// Huge pages speed up work on a large heap, but would triple the memory that a query keeps to itself.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn allow_huge_pages(allowed: bool) {
    // SAFETY: the call takes only integers, and changes no memory.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, libc::c_ulong::from(!allowed), 0_usize, 0_usize, 0_usize);
    }
}

/// Runs a command line and returns its exit status, for the binary and for the Python package's command.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    allow_huge_pages(false);
    let cli = Cli::parse_from(arguments);
    allow_huge_pages(match &cli.command {
        Command::Info(_) | Command::Find(_) | Command::Search(_) | Command::Aser(_) | Command::God(_) => {
            false
        }
        Command::Mine(command) => !command.is_query(),
        _ => true,
    });
    match run(cli) {
        Ok(()) => 0,
        Err(Error::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            terminal::say(format_args!("error: {error}"));
            if matches!(error, Error::Interrupted) { 130 } else { 1 }
        }
    }
}
