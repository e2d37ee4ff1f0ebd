//! Parses arguments, calls the library and renders what it returns. Nothing else knows of terminals.

mod build;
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

use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use aserdex::{Error, Result};
use clap::{Parser, Subcommand};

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
    Export(export::Command),
    #[command(flatten)]
    God(god::Command),
    #[command(flatten)]
    Mine(mine::Command),
    #[command(flatten)]
    Tuples(tuples::Command),
}

fn run(Cli { command, threads }: Cli) -> Result<()> {
    if let Some(threads) = threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get());
        pool.build_global().map_err(|cause| Error::Invalid(format!("--threads {threads}: {cause}")))?;
    }
    match command {
        Command::Build(command) => command.run(),
        Command::Info(command) => command.run(),
        Command::Extract(command) => command.run(),
        Command::Find(command) => command.run(),
        Command::Search(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::God(command) => command.run(),
        Command::Mine(command) => command.run(),
        Command::Tuples(command) => command.run(),
    }
}

pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            terminal::say(format_args!("error: {error}"));
            ExitCode::from(if matches!(error, Error::Interrupted) { 130 } else { 1 })
        }
    }
}
